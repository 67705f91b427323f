// The floating-point functions of OpenCL.std, for floats and doubles.
//
// The target's own file has the few for which it has a quick way. Most others come from its C library,
// which is within SYCL's limits on all three.

namespace cl {

#define FLOAT_FUNCTION \
  template <class T>   \
  INLINE T

#define FROM_C_1(name)                                  \
  INLINE f32 name(f32 x) { return C_MATH(name##f)(x); } \
  INLINE f64 name(f64 x) { return C_MATH(name)(x); }
#define FROM_C_2(name)                                            \
  INLINE f32 name(f32 x, f32 y) { return C_MATH(name##f)(x, y); } \
  INLINE f64 name(f64 x, f64 y) { return C_MATH(name)(x, y); }

// The host may have these for vectors too.
#ifndef ELEMENTARY_1
#define ELEMENTARY_1 FROM_C_1
#define ELEMENTARY_2 FROM_C_2
#endif

// clang-format off
FROM_C_1(ceil) FROM_C_1(floor) FROM_C_1(rint) FROM_C_1(round) FROM_C_1(trunc) FROM_C_1(fabs) FROM_C_1(logb)
FROM_C_1(sqrt) FROM_C_1(lgamma) FROM_C_1(tgamma)
FROM_C_2(copysign) FROM_C_2(fdim) FROM_C_2(fmod) FROM_C_2(remainder)
ELEMENTARY_1(cos) ELEMENTARY_1(cosh) ELEMENTARY_1(acos) ELEMENTARY_1(acosh)
ELEMENTARY_1(sin) ELEMENTARY_1(sinh) ELEMENTARY_1(asin) ELEMENTARY_1(asinh)
ELEMENTARY_1(tan) ELEMENTARY_1(tanh) ELEMENTARY_1(atan) ELEMENTARY_1(atanh)
ELEMENTARY_1(exp) ELEMENTARY_1(exp2) ELEMENTARY_1(expm1) ELEMENTARY_1(erfc)
ELEMENTARY_1(log2) ELEMENTARY_1(log10) ELEMENTARY_1(log1p)
ELEMENTARY_2(atan2) ELEMENTARY_2(hypot) ELEMENTARY_2(pow);
// clang-format on

INLINE f16 copysign(f16 x, f16 y) { return bit_cast<f16>(u16(magnitude_bits(x) | y.bits & top_bit<f16>)); }

INLINE f32 fma(f32 x, f32 y, f32 z) { return C_MATH(fmaf)(x, y, z); }
INLINE f64 fma(f64 x, f64 y, f64 z) { return C_MATH(fma)(x, y, z); }
INLINE f16 fma(f16 x, f16 y, f16 z) { return f16(f64(x) * f64(y) + f64(z)); }
INLINE f32 ldexp(f32 x, i32 exponent) { return C_MATH(ldexpf)(x, exponent); }
INLINE f64 ldexp(f64 x, i32 exponent) { return C_MATH(ldexp)(x, exponent); }
INLINE f32 frexp(f32 x, i32 *exponent) { return C_MATH(frexpf)(x, exponent); }
INLINE f64 frexp(f64 x, i32 *exponent) { return C_MATH(frexp)(x, exponent); }

constexpr f64 pi = 3.14159265358979323846;

FLOAT_FUNCTION mad(T x, T y, T z) { return HAS_FMA ? fma(x, y, z) : x * y + z; }
FLOAT_FUNCTION acospi(T x) { return acos(x) / T(pi); }
FLOAT_FUNCTION asinpi(T x) { return asin(x) / T(pi); }
FLOAT_FUNCTION atanpi(T x) { return atan(x) / T(pi); }
FLOAT_FUNCTION atan2pi(T y, T x) { return atan2(y, x) / T(pi); }
FLOAT_FUNCTION degrees(T x) { return x * T(180 / pi); }
FLOAT_FUNCTION radians(T x) { return x * T(pi / 180); }
FLOAT_FUNCTION fclamp(T x, T low, T high) { return fmin(fmax(x, low), high); }
FLOAT_FUNCTION maxmag(T x, T y) { return fabs(x) > fabs(y) ? x : fabs(y) > fabs(x) ? y : fmax(x, y); }
FLOAT_FUNCTION minmag(T x, T y) { return fabs(x) < fabs(y) ? x : fabs(y) < fabs(x) ? y : fmin(x, y); }
FLOAT_FUNCTION mix(T x, T y, T share) { return mad(y - x, share, x); }
FLOAT_FUNCTION sign(T x) { return is_nan(x) ? 0 : x == 0 ? x : copysign(T(1), x); }
FLOAT_FUNCTION step(T edge, T x) { return x < edge ? 0 : 1; }

FLOAT_FUNCTION smoothstep(T low, T high, T x) {
  const T t = fclamp((x - low) / (high - low), T(0), T(1));
  return t * t * (3 - 2 * t);
}

FLOAT_FUNCTION nextafter(T x, T y) {
  return is_nan(x) || is_nan(y) ? T(x + y) : x == y ? y : neighbour(x, y > x);
}

template <class T>
INLINE i32 ilogb(T x) {
  return !is_finite(x) ? highest<i32>() : x == 0 ? lowest<i32>() : i32(logb(x));
}

// The distance from x to the nearest even number, which is exact.
FLOAT_FUNCTION within_turn(T x) { return x - 2 * rint(x / 2); }

// For x from 0 to 1/2.
FLOAT_FUNCTION first_quadrant_sinpi(T x) { return x > T(0.25) ? cos(T(pi) * (T(0.5) - x)) : sin(T(pi) * x); }

FLOAT_FUNCTION sinpi(T x) {
  const T turn = within_turn(x), size = fabs(turn);
  const T result = first_quadrant_sinpi(size > T(0.5) ? 1 - size : size);
  return copysign(result, result == 0 ? x : turn);
}

FLOAT_FUNCTION cospi(T x) {
  const T size = fabs(within_turn(x)), from_zero = T(0.5) - size;
  return size < T(0.25) ? cos(T(pi) * size) : copysign(first_quadrant_sinpi(fabs(from_zero)), from_zero);
}

FLOAT_FUNCTION tanpi(T x) { return sinpi(x) / cospi(x); }

// A float holds the parity of no number past 2^24.
FLOAT_FUNCTION pown(T x, i32 n) { return f64(T(n)) == n ? pow(x, T(n)) : T(pow(f64(x), f64(n))); }

FLOAT_FUNCTION powr(T x, T y) {
  const bool is_indeterminate = (y == 0 && (x == 0 || is_infinite(x))) || (x == 1 && is_infinite(y));
  return !(x >= 0) || is_nan(y) || is_indeterminate ? quiet_nan<T>() : pow(fabs(x), y);
}

FLOAT_FUNCTION rootn(T x, i32 n) {
  if (n == 0 || (x < 0 && n % 2 == 0)) return quiet_nan<T>();
  const f64 size = fabs(x), exponent = 1.0 / n;
  f64 root = pow(size, exponent);
  // The power magnifies what rounding took from the exponent.
  if (sizeof(T) == 8 && is_normal(root)) root += root * (fma(-exponent, f64(n), 1.0) / n * log(size));
  return n % 2 ? copysign(T(root), x) : T(root);
}

// In the functions with a second result, that may be a half while T is a float.

template <class T, class Second>
INLINE T sincos(T x, Second *cosine) {
  *cosine = Second(cos(x));
  return sin(x);
}

template <class T, class Second>
INLINE T modf(T x, Second *whole) {
  *whole = Second(trunc(x));
  return copysign(is_infinite(x) ? 0 : x - trunc(x), x);
}

FLOAT_FUNCTION fract(T x, T *whole) {
  const auto value = +x, below = floor(value);
  *whole = T(below);
  if (value == 0 || !is_finite(value)) return is_infinite(value) ? T(1 / value) : x;
  const T part = T(value - below);
  return part < 1 ? part : neighbour(T(1), false);
}

FLOAT_FUNCTION lgamma_r(T x, i32 *sign) {
  *sign = x <= 0 && x == floor(x) ? 0 : x < 0 && within_turn(floor(x)) != 0 ? -1 : 1;
  return lgamma(x);
}

// C promises three bits of the quotient, and OpenCL seven.
FLOAT_FUNCTION remquo(T x, T y, i32 *quotient) {
  const T unit = fabs(y), reduced = fmod(fabs(x), 128 * unit), rest = remainder(reduced, unit);
  const i32 low_bits = is_nan(rest) ? 0 : i32(rint(reduced / unit - rest / unit)) % 128;
  *quotient = sign_bit(x) != sign_bit(y) ? -low_bits : low_bits;
  return sign_bit(x) ? -rest : rest;
}

// The target may have a quicker overload of each of these.
FLOAT_FUNCTION native_cos(T x) { return cos(x); }
FLOAT_FUNCTION native_sin(T x) { return sin(x); }
FLOAT_FUNCTION native_exp2(T x) { return exp2(x); }
FLOAT_FUNCTION native_log2(T x) { return log2(x); }
FLOAT_FUNCTION native_sqrt(T x) { return sqrt(x); }
FLOAT_FUNCTION native_rsqrt(T x) { return rsqrt(x); }
FLOAT_FUNCTION native_divide(T x, T y) { return quick_divide(x, y); }

FLOAT_FUNCTION native_recip(T x) { return native_divide(T(1), x); }
FLOAT_FUNCTION native_tan(T x) { return native_divide(native_sin(x), native_cos(x)); }
FLOAT_FUNCTION native_exp(T x) { return native_exp2(x * T(1.4426950408889634074)); }
FLOAT_FUNCTION native_exp10(T x) { return native_exp2(x * T(3.3219280948873623479)); }
FLOAT_FUNCTION native_log(T x) { return native_log2(x) * T(0.69314718055994530942); }
FLOAT_FUNCTION native_log10(T x) { return native_log2(x) * T(0.30102999566398119521); }
FLOAT_FUNCTION native_powr(T x, T y) { return native_exp2(y * native_log2(x)); }

}  // namespace cl
