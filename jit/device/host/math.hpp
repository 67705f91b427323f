// The host's own versions of floating-point functions. Most are here so that loops can be vectorised.

namespace cl {

// From 2.35 on, the GNU C library has vector versions of the elementary functions.
#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 35
#define IN_LIBRARY(symbol) asm(#symbol) __attribute__((const, nothrow, leaf, simd("notinbranch")))
#else
#define IN_LIBRARY(symbol) asm(#symbol) __attribute__((const))
#endif

#define ELEMENTARY_1(name)           \
  f32 name(f32) IN_LIBRARY(name##f); \
  f64 name(f64) IN_LIBRARY(name);
#define ELEMENTARY_2(name)                \
  f32 name(f32, f32) IN_LIBRARY(name##f); \
  f64 name(f64, f64) IN_LIBRARY(name);

f64 log(f64) IN_LIBRARY(log);

// The library's vector version is off by up to 4 ulp, and SYCL allows 3. This splits x into a power of two
// and 1 + f, and takes the logarithm of that as 2 atanh(f / (2 + f)).
INLINE f32 log(f32 x) {
  const bool is_tiny = x < 0x1p-126f;
  const u32 bits = bit_cast<u32>(is_tiny ? x * 0x1p23f : x);
  const i32 exponent = i32(bits - bit_cast<u32>(0.70710678f)) >> 23;
  const f32 f = bit_cast<f32>(bits - (u32(exponent) << 23)) - 1, s = f / (2 + f), z = s * s;
  const f32 tail = z * (2.0f / 3 + z * (2.0f / 5 + z * (2.0f / 7 + z * (2.0f / 9))));
  const f32 result = f32(exponent - (is_tiny ? 23 : 0)) * 0.69314718f + (f - s * (f - tail));
  const f32 special = x == 0 ? lowest<f32>() : x < 0 ? quiet_nan<f32>() : x;
  return (x > 0) & (x < highest<f32>()) ? result : special;
}

f64 erf(f64) IN_LIBRARY(erf);

// The library's vector version gathers from a table. This fitted ratio is within 8 ulp, and SYCL allows 16.
INLINE f32 erf(f32 x) {
  const f32 size = __builtin_fabsf(x), z = x * x;
  const f32 high_above = 3.765654e-3f + z * (2.848838e-4f + z * 2.050084e-6f);
  const f32 high_below = 1.496929e-2f + z * (1.1625449e-3f + z * 3.809174e-5f);
  const f32 above = 1.1283791f + z * (0.19040729f + z * (0.052748837f + z * high_above));
  const f32 below = 1 + z * (0.5020768f + z * (0.11410946f + z * high_below));
  const f32 ratio = size * above / below;
  return __builtin_copysignf((size >= 3.92f) | (ratio > 1) ? 1 : ratio, x);
}

f32 exp10(f32) asm("exp10f");
f64 exp10(f64) asm("exp10");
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
