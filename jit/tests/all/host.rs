//! Runs a kernel on this thread, as the host backend would.

use std::ffi::{c_char, c_void};
use std::io::Write;

use libloading::Library;
use syclone_jit::compiler::Target;
use syclone_jit::{Device, Limits, Memory, NdRange, Program};

pub const HOST: Device = Device { target: Target::Host, sub_group_size: 32 };

/// Small enough that ordinary ranges take several grids.
pub const LIMITS: Limits = Limits {
    group_count: [5, 4, 2],
    items: [u64::MAX; 3],
    group_extent: [1024; 3],
    largest_group: 1024,
    preferred_group: 64,
};

#[repr(C)]
struct RawKernel {
    name: *const c_char,
    entry: unsafe extern "C" fn(*const c_void, *const [[u32; 3]; 2], u64, u64, *mut c_void) -> i32,
}

#[repr(C)]
struct RawModule {
    abi: u32,
    kernel_count: u32,
    kernel: *const RawKernel,
}

#[derive(Clone, Copy)]
#[repr(C, align(256))]
struct Aligned([u8; 256]);

pub fn line(length: u64) -> NdRange {
    NdRange { offset: [0; 3], size: [length, 1, 1], group_size: None }
}

/// Runs the kernel `name`, whose one parameter gets `memory`.
pub fn run(program: &Program, name: &str, range: &NdRange, memory: &mut [u32]) {
    let kernel = program.compile(name, &HOST, None).unwrap_or_else(|error| panic!("{error}"));
    let mut globals = [Aligned([0; 256])];
    let address = globals.as_mut_ptr() as u64;
    globals[0].0[..program.globals().size()].copy_from_slice(&program.globals().initial_bytes(address));
    let plan = kernel.description.plan(range, &LIMITS, &Memory { globals: address, local_arguments: 0 });

    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(&kernel.binary).unwrap();
    // SAFETY: the binary has no initialisers.
    let library = unsafe { Library::new(file.path()) }.unwrap();
    for launch in plan.unwrap().launches() {
        let packed = [&(memory.as_mut_ptr() as u64).to_le_bytes()[..], &launch.hidden].concat();
        let mut arguments = Aligned([0; 256]);
        arguments.0[..packed.len()].copy_from_slice(&packed);
        let mut local = Vec::<Aligned>::with_capacity(launch.local_memory.div_ceil(256));
        let groups = launch.grid.iter().map(|&count| u64::from(count)).product();
        // SAFETY: the binary follows `syclone_host.h`, and each test's kernel stays within its `memory`.
        let status = unsafe {
            let entry = (*(**library.get::<*const RawModule>(b"syclone_module").unwrap()).kernel).entry;
            entry(
                (&raw const arguments).cast(),
                &[launch.grid, launch.block],
                0,
                groups,
                local.as_mut_ptr().cast(),
            )
        };
        assert_eq!(status, 0);
    }
}
