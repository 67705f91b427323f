// The floating-point functions that CUDA and HIP spell alike, and the host otherwise.

namespace cl {

INLINE f32 cbrt(f32 x) { return ::cbrtf(x); }
INLINE f64 cbrt(f64 x) { return ::cbrt(x); }
INLINE f32 erf(f32 x) { return ::erff(x); }
INLINE f64 erf(f64 x) { return ::erf(x); }
INLINE f32 exp10(f32 x) { return ::exp10f(x); }
INLINE f64 exp10(f64 x) { return ::exp10(x); }
INLINE f32 log(f32 x) { return ::logf(x); }
INLINE f64 log(f64 x) { return ::log(x); }
INLINE f32 fmax(f32 x, f32 y) { return ::fmaxf(x, y); }
INLINE f64 fmax(f64 x, f64 y) { return ::fmax(x, y); }
INLINE f32 fmin(f32 x, f32 y) { return ::fminf(x, y); }
INLINE f64 fmin(f64 x, f64 y) { return ::fmin(x, y); }
INLINE f64 rsqrt(f64 x) { return ::rsqrt(x); }

#if USES_FASTMATH
INLINE f32 rsqrt(f32 x) { return quick_rsqrt(x); }
#else
INLINE f32 rsqrt(f32 x) { return ::rsqrtf(x); }
#endif

INLINE f32 native_cos(f32 x) { return __cosf(x); }
INLINE f32 native_sin(f32 x) { return __sinf(x); }
INLINE f32 native_log2(f32 x) { return __log2f(x); }
INLINE f32 native_sqrt(f32 x) { return quick_sqrt(x); }
INLINE f32 native_rsqrt(f32 x) { return quick_rsqrt(x); }
INLINE f32 native_exp2(f32 x) { return quick_exp2(x); }
INLINE f32 native_divide(f32 x, f32 y) { return __fdividef(x, y); }

}  // namespace cl
