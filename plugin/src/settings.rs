//! Every setting, read once from the environment.

use std::fmt::Display;
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::sync::{LazyLock, Once};

use tracing_subscriber::filter::Targets;

use crate::backend::BackendKind;
use crate::diagnostics;

const MAX_HOST_DEVICES: usize = 64;

/// What a default-stream queue means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DefaultStream {
    #[default]
    Legacy,
    PerThread,
}

/// Which platforms a GPU appears under.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kernels {
    #[default]
    Auto,
    Native,
    SpirV,
    Both,
}

#[derive(Debug)]
pub struct Settings {
    /// `None` means every GPU, and the host when there is none.
    pub backends: Option<Vec<BackendKind>>,
    pub default_stream: DefaultStream,
    pub kernels: Kernels,
    pub host_devices: usize,
    pub host_sub_group: u32,
    pub cache_dir: Option<PathBuf>,
    /// For tests: which of the driver's calls that can fail does, counting from 1.
    pub failing_call: Option<u64>,
    log: Option<Targets>,
    trace: Option<String>,
}

/// The settings, or `None` after one line on stderr when a value is wrong. Guessing what was meant
/// could run a job on the wrong device or in the wrong order, so a mistake gives no devices.
pub fn get() -> Option<&'static Settings> {
    static COMPLAINT: Once = Once::new();
    checked().inspect_err(|mistake| COMPLAINT.call_once(|| complain(mistake))).ok()
}

/// The settings, or the mistake in them.
pub fn checked() -> Result<&'static Settings, &'static String> {
    static SETTINGS: LazyLock<Result<Settings, String>> = LazyLock::new(|| {
        let read = |name: &str| std::env::var_os(name).map(|value| value.to_string_lossy().into_owned());
        let settings = Settings::parse(read)?;
        diagnostics::start(settings.log.clone(), settings.trace.as_deref().map(create_trace).transpose()?);
        Ok(settings)
    });
    SETTINGS.as_ref()
}

/// Writes one line to stderr, for a problem that would otherwise show only as a missing device.
pub fn complain(problem: impl Display) {
    writeln!(std::io::stderr(), "syclone: {problem}").ok();
}

impl Settings {
    /// Whether `SYCLONE_LOG` asks for everything from a target.
    pub fn logs(&self, target: &str) -> bool {
        self.log.as_ref().is_some_and(|log| log.would_enable(target, &tracing::Level::TRACE))
    }

    /// The variables that are read.
    pub fn names() -> Vec<String> {
        let names = std::cell::RefCell::new(Vec::new());
        let unset = |name: &str| {
            names.borrow_mut().push(name.to_owned());
            None
        };
        Self::parse(unset).expect("the defaults are valid");
        names.take()
    }

    fn parse(read: impl Fn(&str) -> Option<String>) -> Result<Self, String> {
        let text = |name: &str| read(name).map(|value| value.trim().to_owned()).filter(|v| !v.is_empty());
        let stream_modes = [("legacy", DefaultStream::Legacy), ("per-thread", DefaultStream::PerThread)];
        let kernel_modes = [
            ("auto", Kernels::Auto),
            ("native", Kernels::Native),
            ("spirv", Kernels::SpirV),
            ("both", Kernels::Both),
        ];
        let xdg_cache = || text("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
        let home_cache = || Some(std::env::home_dir()?.join(".cache"));

        Ok(Self {
            backends: text("SYCLONE_BACKEND").map(|list| parse_backends(&list)).transpose()?,
            default_stream: setting(&text, "SYCLONE_DEFAULT_STREAM", &stream_modes)?,
            kernels: setting(&text, "SYCLONE_KERNELS", &kernel_modes)?,
            host_devices: text("SYCLONE_HOST_DEVICES").map_or(Ok(1), |count| parse_host_devices(&count))?,
            host_sub_group: setting(&text, "SYCLONE_HOST_SUB_GROUP", &[("32", 32), ("64", 64)])?,
            cache_dir: text("SYCLONE_CACHE_DIR")
                .map(|path| parse_path(&path))
                .or_else(|| Some(xdg_cache().or_else(home_cache)?.join("syclone"))),
            failing_call: text("SYCLONE_FAIL_CALL")
                .map(|number| number.parse())
                .transpose()
                .map_err(|cause| format!("SYCLONE_FAIL_CALL is not a number: {cause}"))?,
            trace: text("SYCLONE_TRACE"),
            log: text("SYCLONE_LOG").map(|filter| parse_log(&filter)).transpose()?,
        })
    }
}

/// One of `choices`, of which the first is the default.
fn setting<T: Copy>(
    text: &impl Fn(&str) -> Option<String>,
    name: &str,
    choices: &[(&str, T)],
) -> Result<T, String> {
    text(name).map_or(Ok(choices[0].1), |value| choose(name, &value, choices))
}

/// Letter case, spaces, dashes and underscores do not matter: `PER_THREAD` and `SPIR-V` are right.
fn choose<T: Copy>(name: &str, value: &str, choices: &[(&str, T)]) -> Result<T, String> {
    let plain = |word: &str| word.replace(|c: char| c.is_whitespace() || "-_".contains(c), "").to_lowercase();
    choices.iter().find(|(word, _)| plain(word) == plain(value)).map(|&(_, choice)| choice).ok_or_else(|| {
        let words: Vec<_> = choices.iter().map(|&(word, _)| word).collect();
        format!("{name} has the unknown value {:?}; the valid values are {}", value.trim(), words.join(", "))
    })
}

fn parse_backends(list: &str) -> Result<Vec<BackendKind>, String> {
    let choices = BackendKind::ALL.map(|kind| (kind.name(), kind));
    let mut backends = Vec::new();
    for name in list.split_terminator(',') {
        let backend = choose("SYCLONE_BACKEND", name, &choices)?;
        if !backends.contains(&backend) {
            backends.push(backend);
        }
    }
    Ok(backends)
}

fn parse_host_devices(count: &str) -> Result<usize, String> {
    count.parse().ok().filter(|count| (1..=MAX_HOST_DEVICES).contains(count)).ok_or_else(|| {
        format!("SYCLONE_HOST_DEVICES is {count:?}; give a number from 1 to {MAX_HOST_DEVICES}")
    })
}

/// No shell expands `~` in quotes, in a job script's list of variables or in Python.
fn parse_path(path: &str) -> PathBuf {
    let in_home = || Some(std::env::home_dir()?.join(path.strip_prefix("~/")?));
    in_home().unwrap_or_else(|| path.into())
}

/// `%p` stands for the process's id, so that ranks and children get a file each.
fn create_trace(path: &str) -> Result<File, String> {
    let path = parse_path(&path.replace("%p", &std::process::id().to_string()));
    File::create(&path).map_err(|cause| format!("SYCLONE_TRACE: cannot write {}: {cause}", path.display()))
}

fn parse_log(filter: &str) -> Result<Targets, String> {
    filter.replace(' ', "").parse().map_err(|cause| {
        format!("SYCLONE_LOG is {filter:?}: {cause}; try `debug` or `syclone::driver=trace`")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(name: &str, value: &str) -> Result<Settings, String> {
        Settings::parse(|asked| (asked == name).then(|| value.to_owned()))
    }

    #[test]
    fn backends_are_read_as_people_type_them() {
        let backends = |value| parse("SYCLONE_BACKEND", value).unwrap().backends;
        assert_eq!(backends(" CUDA , Host,cuda,\r\n"), Some(vec![BackendKind::Cuda, BackendKind::Host]));
        assert_eq!(backends("  "), None);
    }

    #[test]
    fn separators_in_a_word_do_not_matter() {
        for value in ["per-thread", "PER_THREAD", "Per Thread", "perthread"] {
            assert_eq!(
                parse("SYCLONE_DEFAULT_STREAM", value).unwrap().default_stream,
                DefaultStream::PerThread
            );
        }
        assert_eq!(parse("SYCLONE_KERNELS", "SPIR-V").unwrap().kernels, Kernels::SpirV);
    }

    #[test]
    fn a_mistake_names_the_setting_and_the_valid_values() {
        assert_eq!(
            parse("SYCLONE_BACKEND", "cuda, rocm").unwrap_err(),
            "SYCLONE_BACKEND has the unknown value \"rocm\"; the valid values are cuda, hip, host"
        );
        assert!(parse("SYCLONE_HOST_DEVICES", "0").unwrap_err().contains("from 1 to 64"));
        assert!(parse("SYCLONE_LOG", "syclone=loud").unwrap_err().starts_with("SYCLONE_LOG"));
    }

    #[test]
    fn the_cache_lies_under_the_xdg_folder() {
        assert_eq!(parse("XDG_CACHE_HOME", "/var/c").unwrap().cache_dir, Some("/var/c/syclone".into()));
        assert_eq!(parse("SYCLONE_CACHE_DIR", "/k").unwrap().cache_dir, Some("/k".into()));
        assert_eq!(
            parse("SYCLONE_CACHE_DIR", "~/k").unwrap().cache_dir,
            std::env::home_dir().map(|home| home.join("k"))
        );
    }
}
