//! The plugin in a process that forks before using it, and that opens and closes it again and again.

use std::path::Path;
use std::{fs, slice};

use libloading::os::unix::Library;
use syclone_conformance::client::{self, Context, Enqueue, Usm};
use syclone_conformance::{call, kernels};

fn run_a_kernel(binary: &mut Vec<u8>) -> anyhow::Result<u32> {
    let device = client::plugin().devices()?.remove(0);
    if binary.is_empty() {
        *binary = kernels::compile(&device)?;
    }
    let context = Context::new(slice::from_ref(&device))?;
    let (queue, word) = (context.queue(&device, 0)?, context.array(Usm::Device, &device, 1)?);
    let program = kernels::build(&context, slice::from_ref(&device), binary)?;
    queue.launch(&program.kernel("store", &[&word, &42])?, 1)?;
    Ok(queue.download(&word)?[0])
}

/// Does what a SYCL runtime does at its end. The client itself never closes a plugin.
fn unload(path: &Path) {
    // SAFETY: no object of the plugin is left. The second close is for the client's handle.
    unsafe {
        call!(piTearDown(std::ptr::null_mut())).unwrap();
        let handle = Library::new(path).unwrap().into_raw();
        assert_eq!([libc::dlclose(handle), libc::dlclose(handle)], [0, 0]);
    }
}

/// Threads, open files and mappings.
fn holdings() -> [usize; 3] {
    let entries = |folder| fs::read_dir(folder).unwrap().count();
    let mappings = fs::read_to_string("/proc/self/maps").unwrap().lines().count();
    [entries("/proc/self/task"), entries("/proc/self/fd"), mappings]
}

/// One test, since a process has only one first use.
#[test]
#[ignore = "needs the plugin, which `cargo build --workspace` makes"]
fn it_works_after_an_early_fork_and_after_each_of_100_loads() {
    let path = Path::new(env!("CARGO_BIN_EXE_syclone-conformance")).with_file_name("libsyclone.so");
    // SAFETY: the only other thread is the harness, which waits for this one.
    unsafe { std::env::set_var("SYCLONE_BACKEND", "host") };
    client::load(&path, None).unwrap();
    let mut binary = Vec::new();

    // SAFETY: as above, no other thread holds a lock. The child ends without returning to the harness.
    unsafe {
        let child = libc::fork();
        if child == 0 {
            libc::_exit(run_a_kernel(&mut binary).map_or(1, |result| result as i32));
        }
        let mut status = 0;
        assert_eq!(libc::waitpid(child, &mut status, 0), child);
        assert_eq!(libc::WEXITSTATUS(status), 42);
    }
    unload(&path);

    let mut warm = [0; 3];
    for round in 0..100 {
        client::Plugin::open(&path).unwrap();
        assert_eq!(run_a_kernel(&mut binary).unwrap(), 42);
        unload(&path);
        if round == 10 {
            warm = holdings();
        }
    }
    let last = holdings();
    assert!(last.iter().zip(warm).all(|(&last, warm)| last < warm + 20), "{warm:?} became {last:?}");
}
