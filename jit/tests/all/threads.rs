//! Runs the C++ for an NVIDIA GPU here, a thread at a time. That tests its entry, but no device function.

use std::io::Write;

use libloading::Library;
use syclone_jit::compiler::{self, Target};
use syclone_jit::{Device, Memory, NdRange, Program};

use crate::host::LIMITS;

const CUDA_WORDS: &str = r#"
    #define __device__
    #define __global__
    #define __shared__
    #define __builtin_assume(condition)
    #define memcpy __builtin_memcpy
    struct Triple { unsigned x, y, z; };
    static Triple threadIdx, blockIdx, blockDim, gridDim;
    namespace syclone { alignas(128) char dynamic_local_memory[128]; }
    int __popc(...), __popcll(...), __clz(...), __clzll(...), __umul64hi(...), __isShared(...), __isLocal(...),
        __syncthreads(), __threadfence(), __threadfence_block(), __threadfence_system(), __activemask(),
        __syncwarp(...), __shfl_sync(...), __ballot_sync(...);
"#;

const GRID: &str = r#"
    #define EACH(index, limit) for (index.z = 0; index.z < limit.z; ++index.z) \
        for (index.y = 0; index.y < limit.y; ++index.y) for (index.x = 0; index.x < limit.x; ++index.x)
    extern "C" void run_grid(char *memory, const void *hidden, const Triple *grid, const Triple *block) {
      syclone::Launch launch;
      memcpy(&launch, hidden, sizeof launch);
      gridDim = *grid, blockDim = *block;
      EACH(blockIdx, gridDim) EACH(threadIdx, blockDim) syclone::syclone_kernel_entry(memory, launch);
    }
"#;

type RunGrid = unsafe extern "C" fn(*mut u32, *const u8, &[u32; 3], &[u32; 3]);

/// Runs the kernel `name`, whose one parameter gets `memory`.
pub fn run(program: &Program, name: &str, range: &NdRange, memory: &mut [u32]) {
    let translation =
        program.translate(name, &Device { target: Target::Cubin { sm: 90 }, sub_group_size: 32 }).unwrap();
    let source = [CUDA_WORDS, &translation.source, GRID].concat();
    let binary = compiler::compile(&source, &Target::Host, &["-w"]).unwrap_or_else(|error| panic!("{error}"));
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(&binary).unwrap();
    // SAFETY: the binary has no initialisers, and each test's kernel stays within its `memory`.
    unsafe {
        let library = Library::new(file.path()).unwrap();
        let run_grid = library.get::<RunGrid>(b"run_grid").unwrap();
        for launch in translation.description.plan(range, &LIMITS, &Memory::default()).unwrap().launches() {
            run_grid(memory.as_mut_ptr(), launch.hidden.as_ptr(), &launch.grid, &launch.block);
        }
    }
}
