// How CUDA and HIP spell what C++ has no word for.

#define METHOD __device__ inline __attribute__((always_inline))
#define INLINE static METHOD
#define FUNCTION static __device__ inline
#define OUTLINE static __device__ __attribute__((noinline))
#define CONSTANT static __device__ const
#define RESTRICT __restrict__
#define ASSUME(condition) __builtin_assume(condition)
// Without this, neighbouring loads and stores are not merged.
#define ASSUME_ALIGNED __builtin_assume_aligned
#define PRAGMA(words) _Pragma(#words)
#define UNROLL(count) PRAGMA(unroll count)
#define EACH_SHUFFLE UNROLL()
#define C_MATH(name) ::name

#ifdef __clang__
#define COPY_BYTES __builtin_memcpy
#else
#define COPY_BYTES memcpy
#endif

// Without this, taking a parameter's address gives each thread a copy of it. With it, NVRTC turns a volatile
// read of a parameter's copy into a read of a bad address.
#if __CUDA_ARCH__ >= 700 && defined(__grid_constant__) && !USES_VOLATILE
#define IN_PLACE const __grid_constant__
#else
#define IN_PLACE const
#endif

#define DIVISION_TRAPS false
#define HAS_FMA true
#define HAS_SIGNED_IDS false
#define HAS_TEXTURES true
