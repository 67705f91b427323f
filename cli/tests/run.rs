//! `syclone run`, on a stand-in runtime and on the real ones.

use std::ffi::OsStr;
use std::fs::{self, File, Permissions};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};
use std::{env, thread};

use tempfile::TempDir;

const LOADED: &str = "opencl=intel cuda=syclone hip=syclone ";
const MAIN: &str = "void list_plugins(void); int main(void) { list_plugins(); }";

/// An installed Syclone, a toolkit in `lib`, and `program`, which finds it through `RPATH`.
struct Machine {
    scratch: TempDir,
    home: PathBuf,
}

impl Machine {
    fn new() -> Self {
        Self::in_folder("home".as_ref())
    }

    fn in_folder(name: &OsStr) -> Self {
        let scratch = TempDir::with_prefix_in("syclone-test", "/tmp").unwrap();
        let machine = Self { home: scratch.path().join(name), scratch };
        fs::create_dir_all(machine.home.join(".cache")).unwrap();
        fs::create_dir(machine.home.join("bin")).unwrap();
        // A file that this process wrote could still be open in a child that another test has forked.
        succeeds(machine.command("cp").args([env!("CARGO_BIN_EXE_syclone"), "bin"]));
        machine.write("bin/libsyclone.so", "syclone");
        machine.toolkit("lib", 7, "15.47", "intel");
        machine.link("program", MAIN, "lib/libsycl.so.7 -Wl,--disable-new-dtags,-rpath,$ORIGIN/lib");
        machine
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.home.join(name), text).unwrap();
    }

    fn toolkit(&self, folder: &str, major: u32, pi_version: &str, opencl_plugin: &str) {
        fs::create_dir_all(self.home.join(folder)).unwrap();
        let options = format!("-shared -Wl,-soname,libsycl.so.{major} -DPI_VERSION=\"{pi_version}\" -ldl");
        self.link(&format!("{folder}/libsycl.so.{major}"), include_str!("runtime.c"), &options);
        self.write(&format!("{folder}/libpi_opencl.so"), opencl_plugin);
    }

    fn link(&self, output: &str, source: &str, options: &str) {
        self.write("source.c", source);
        succeeds(self.command("cc").args(["-fPIC", "source.c", "-o", output]).args(options.split(' ')));
    }

    fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.home).env_clear().env("PATH", env::var_os("PATH").unwrap());
        command.env("HOME", &self.home).env("TMPDIR", self.scratch.path());
        command
    }

    fn run(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(self.home.join("bin/syclone"));
        command.arg("run").args(arguments);
        command
    }

    fn shell(&self, script: &str) -> Command {
        let mut command = self.run(&["--", "sh", "-c", script]);
        command.env("LD_LIBRARY_PATH", "/nowhere::lib");
        command
    }

    fn private_root(&self) -> PathBuf {
        self.home.join(format!(".cache/syclone-run-{}", rustix::process::geteuid().as_raw()))
    }
}

#[track_caller]
fn succeeds(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn fails(command: &mut Command, status: i32, message: &str) {
    let output = command.output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(status), "{stderr}");
    assert!(stderr.contains(message), "{stderr}");
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

#[test]
fn adds_the_plugin_and_leaves_the_toolkit_as_it_was() {
    let machine = Machine::new();
    machine.write("lib/libpi_cuda.so", "other");
    let before = entries(&machine.home.join("lib"));
    assert_eq!(succeeds(&mut machine.run(&["--", "./program"])), LOADED);
    assert_eq!(entries(&machine.home.join("lib")), before);
    assert_eq!(succeeds(&mut machine.command("./program")), "opencl=intel cuda=other hip=absent ");
}

#[test]
fn picks_the_runtime_that_the_loader_would() {
    let machine = Machine::new();
    machine.toolkit("second", 7, "15.47", "second");
    machine.link("runpath", MAIN, "lib/libsycl.so.7 -Wl,--enable-new-dtags,-rpath,$ORIGIN/lib");
    machine.link("libmiddle.so", MAIN, "-shared lib/libsycl.so.7 -Wl,-rpath,$ORIGIN/lib");
    machine.link("indirect", "", "-L. -lmiddle -Wl,-rpath,$ORIGIN");
    symlink("../program", machine.home.join("bin/linked")).unwrap();

    let with_second = |program| succeeds(machine.run(&[program]).env("LD_LIBRARY_PATH", "second"));
    assert_eq!(with_second("./program"), LOADED);
    assert_eq!(with_second("./runpath"), LOADED.replace("intel", "second"));
    assert_eq!(succeeds(&mut machine.run(&["./runpath"])), LOADED);
    assert_eq!(succeeds(&mut machine.run(&["./indirect"])), LOADED);
    assert_eq!(succeeds(machine.run(&["linked"]).env("PATH", "bin:/usr/bin:/bin")), LOADED);
}

#[test]
fn sees_through_wrappers_scripts_and_itself() {
    let machine = Machine::new();
    assert_eq!(succeeds(&mut machine.run(&["env", "A=1", "nice", "-n", "1", "./program"])), LOADED);
    assert_eq!(succeeds(&mut machine.shell("cd bin && ../program")), LOADED);
    machine.toolkit("second", 7, "15.47", "second");
    machine.link("other", MAIN, "second/libsycl.so.7 -Wl,--disable-new-dtags,-rpath,$ORIGIN/second");
    assert_eq!(succeeds(&mut machine.shell("bin/syclone run ./other")), LOADED.replace("intel", "second"));
}

#[test]
fn passes_on_arguments_input_status_and_signals() {
    let machine = Machine::new();
    let arguments = ["sh", "a b", "", "--backend", "$HOME"];
    assert_eq!(succeeds(machine.shell("printf '[%s]' \"$@\"").args(arguments)), "[a b][][--backend][$HOME]");
    assert_eq!(
        succeeds(&mut machine.shell("echo piped input | bin/syclone run cat /dev/stdin")),
        "piped input\n"
    );
    assert_eq!(machine.shell("exit 42").status().unwrap().code(), Some(42));
    assert_eq!(machine.shell("kill -TERM $$").status().unwrap().signal(), Some(15));
    let preloaded = succeeds(machine.shell("echo $LD_PRELOAD").env("LD_PRELOAD", "libm.so.6 libdl.so.2"));
    assert!(preloaded.starts_with("libm.so.6:libdl.so.2:/"), "{preloaded}");
}

#[test]
fn sets_the_backend_only_when_asked() {
    let machine = Machine::new();
    let backend = |options: &[&str]| {
        let mut command = machine.run(options);
        command.args(["--", "printenv", "SYCLONE_BACKEND"]);
        succeeds(command.env("LD_LIBRARY_PATH", "lib").env("SYCLONE_BACKEND", "hip"))
    };
    assert_eq!(backend(&[]), "hip\n");
    assert_eq!(backend(&["--backend", "CUDA, host"]), "cuda,host\n");
    fails(&mut machine.run(&["--backend", "metal", "./program"]), 2, "cuda, hip, host");
}

#[test]
fn works_from_odd_paths() {
    let machine = Machine::in_folder(OsStr::from_bytes(b"a b => (0x1) 'c' \xff"));
    assert_eq!(succeeds(&mut machine.run(&["./program"])), LOADED);
    assert_eq!(succeeds(&mut machine.shell("./program")), LOADED);
}

#[test]
fn concurrent_runs_share_one_folder() {
    let machine = Machine::new();
    thread::scope(|scope| {
        for _ in 0..16 {
            scope.spawn(|| assert_eq!(succeeds(&mut machine.run(&["./program"])), LOADED));
        }
    });
    let [folder] = &entries(&machine.private_root())[..] else { panic!("expected one folder") };
    assert_eq!(entries(folder).len(), 5, "{:?}", entries(folder));
}

#[test]
fn follows_changes_to_the_plugin_the_toolkit_and_its_own_folder() {
    let machine = Machine::new();
    let listing = || succeeds(&mut machine.run(&["./program"]));
    assert_eq!(listing(), LOADED);
    let folder = &entries(&machine.private_root())[0];
    for file in entries(folder) {
        fs::remove_file(file).unwrap();
        assert_eq!(listing(), LOADED);
    }

    fs::remove_file(machine.home.join("bin/libsyclone.so")).unwrap();
    fails(&mut machine.run(&["./program"]), 125, "bin/../lib/libsyclone.so");
    machine.write("bin/libsyclone.so", "rebuilt");
    assert_eq!(listing(), LOADED.replace("syclone", "rebuilt"));
    assert_eq!(entries(&machine.private_root()).len(), 1);
    fs::rename(machine.home.join("bin/libsyclone.so"), machine.home.join("lib/libsyclone.so")).unwrap();
    assert_eq!(listing(), LOADED.replace("syclone", "rebuilt"));

    machine.toolkit("lib", 7, "14.39", "intel");
    fails(&mut machine.run(&["./program"]), 125, "does not speak PI 15.47");
}

#[test]
fn avoids_a_folder_that_others_can_write() {
    let machine = Machine::new();
    fs::create_dir(machine.private_root()).unwrap();
    fs::set_permissions(machine.private_root(), Permissions::from_mode(0o777)).unwrap();
    assert_eq!(succeeds(&mut machine.run(&["./program"])), LOADED);
    assert!(entries(&machine.private_root()).is_empty());
}

#[test]
fn removes_folders_that_are_long_idle() {
    let machine = Machine::new();
    succeeds(&mut machine.run(&["./program"]));
    let folder = |days: u64| machine.private_root().join(format!("idle-{days}"));
    for days in 10..30 {
        fs::create_dir(folder(days)).unwrap();
        symlink(machine.home.join("lib"), folder(days).join("link")).unwrap();
        let used = SystemTime::now() - Duration::from_secs(days * 24 * 60 * 60);
        File::open(folder(days)).unwrap().set_modified(used).unwrap();
    }
    assert_eq!(succeeds(&mut machine.run(&["./program"])), LOADED);
    assert_eq!(Vec::from_iter((10..30).filter(|&days| folder(days).exists())), Vec::from_iter(10..17));
}

#[test]
fn says_why_a_command_cannot_run() {
    let machine = Machine::new();
    fails(&mut machine.run(&["no-such-program"]), 127, "cannot run no-such-program");
    fails(machine.run(&["./source.c"]).env("LD_LIBRARY_PATH", "lib"), 126, "Permission denied");
    machine.link("lost", MAIN, "lib/libsycl.so.7");
    fails(&mut machine.run(&["./lost"]), 125, "needs libsycl.so.7");
    machine.toolkit("old", 6, "12.27", "intel");
    fails(machine.run(&["true"]).env("LD_LIBRARY_PATH", "old:lib"), 125, "too old");
}

#[test]
fn offers_the_plugin_to_unified_runtime_before_the_users_adapters() {
    let machine = Machine::new();
    let setting = |name: &str, value: &str| {
        let list = succeeds(machine.run(&["printenv", name]).env(name, value));
        list.trim_end().split(',').map(PathBuf::from).collect::<Vec<_>>()
    };
    let folders = setting("UR_ADAPTERS_SEARCH_PATH", "/theirs");
    assert_eq!(fs::read(folders[0].join("libur_adapter_hip.so.0")).unwrap(), b"syclone");
    assert_eq!(folders[1..], [Path::new("/theirs")]);
    assert_eq!(setting("UR_ADAPTERS_SEARCH_PATH", ""), folders[..1]);
    let files = setting("UR_ADAPTERS_FORCE_LOAD", "/theirs.so");
    assert_eq!(files, [folders[0].join("libur_adapter_cuda.so.0"), "/theirs.so".into()]);
}

fn toolchain(path: &str) -> String {
    let default = concat!(env!("CARGO_MANIFEST_DIR"), "/../.toolchain");
    format!("{}/{path}", env::var("SYCLONE_TOOLCHAIN").as_deref().unwrap_or(default))
}

#[test]
#[ignore = "needs `scripts/toolchain dpcpp-2024`"]
fn dpcpp_2024_opens_the_plugin_under_every_selector() {
    let machine = Machine::new();
    // Intel's OpenCL plugin stands in for ours, so its CPU device is listed once more for each name.
    fs::copy(toolchain("dpcpp-2024/lib/libpi_opencl.so"), machine.home.join("bin/libsyclone.so")).unwrap();
    let cpus = |selector: Option<&str>| {
        let mut command = machine.run(&[&toolchain("dpcpp-2024/bin/sycl-ls")]);
        let listing = succeeds(command.envs(selector.map(|text| ("ONEAPI_DEVICE_SELECTOR", text))));
        listing.lines().filter(|line| line.starts_with("[opencl:cpu]")).count()
    };
    assert_eq!(cpus(None), 3);
    assert_eq!(cpus(Some("*:cpu")), 3);
    assert_eq!(cpus(Some("opencl:*")), 2);
    assert_eq!(cpus(Some("opencl:cpu;")), 2);
    assert_eq!(cpus(Some("cuda:*")), 0);
}
