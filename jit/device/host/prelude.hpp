// How GCC and Clang spell what C++ has no word for. No header is included: parsing one takes longer than
// compiling most kernels.

#define METHOD inline __attribute__((always_inline))
#define INLINE static METHOD
#define FUNCTION static inline
#define OUTLINE static __attribute__((noinline))
#define CONSTANT static const
#define RESTRICT
#define ASSUME(condition)
#define ASSUME_ALIGNED(address, alignment) address
#define UNROLL(count)
// A shuffle is a switch of fibers, which is slow to compile.
#define EACH_SHUFFLE _Pragma("GCC unroll 1")
#define C_MATH(name) __builtin_##name
#define COPY_BYTES __builtin_memcpy

#ifdef __clang__
#define INDEPENDENT_ROUNDS _Pragma("clang loop vectorize(assume_safety)")
#else
#define INDEPENDENT_ROUNDS _Pragma("GCC ivdep")
#endif

#define DIVISION_TRAPS true
#define HAS_SIGNED_IDS true
#ifdef __FMA__
#define HAS_FMA true
#else
#define HAS_FMA false
#endif

extern "C" {
int printf(const char *, ...);
int dprintf(int, const char *, ...);
}
