// The floating-point functions that the host's C library lacks, or that a call would keep out of vectors.

namespace cl {

INLINE f32 exp10(f32 x) { return ::exp10f(x); }
INLINE f64 exp10(f64 x) { return ::exp10(x); }
INLINE f32 rsqrt(f32 x) { return 1 / __builtin_sqrtf(x); }
INLINE f64 rsqrt(f64 x) { return 1 / __builtin_sqrt(x); }

INLINE f32 cbrt(f32 x) { return __builtin_cbrtf(x); }

// The C library's is off by up to 4 ulp, so one step of Newton's method follows.
INLINE f64 cbrt(f64 x) {
  const f64 root = __builtin_cbrt(x);
  return is_normal(root) ? root - (root - x / (root * root)) / 3 : root;
}

template <class T>
INLINE T fmax(T x, T y) {
  return (x > y) | is_nan(y) ? x : y;
}

template <class T>
INLINE T fmin(T x, T y) {
  return (x < y) | is_nan(y) ? x : y;
}

}  // namespace cl
