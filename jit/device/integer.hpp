// The integer functions of OpenCL.std, and those on bit fields. A signed one takes signed types.

namespace cl {

#define INTEGER_FUNCTION \
  template <class T>     \
  INLINE T

// Holds any sum or product of two Ts of up to 32 bits.
template <class T>
using Exact = Choose<is_signed<T>, i64, u64>;

INTEGER_FUNCTION min(T x, T y) { return y < x ? y : x; }
INTEGER_FUNCTION max(T x, T y) { return y > x ? y : x; }
INTEGER_FUNCTION clamp(T x, T low, T high) { return min(max(x, low), high); }
INTEGER_FUNCTION abs_diff(T x, T y) { return Bits<T>(max(x, y)) - Bits<T>(min(x, y)); }
INTEGER_FUNCTION abs(T x) { return x < 0 ? -Bits<T>(x) : x; }
INTEGER_FUNCTION hadd(T x, T y) { return (x >> 1) + (y >> 1) + (x & y & 1); }
INTEGER_FUNCTION rhadd(T x, T y) { return (x >> 1) + (y >> 1) + ((x | y) & 1); }
INTEGER_FUNCTION clz(T x) { return leading_zeros(x); }
INTEGER_FUNCTION ctz(T x) { return trailing_zeros(x); }
INTEGER_FUNCTION popcount(T x) { return count_ones(x); }
INTEGER_FUNCTION carries(T x, T y) { return T(x + y) < x; }
INTEGER_FUNCTION mul24(T x, T y) { return u32(x) * u32(y); }
INTEGER_FUNCTION mad24(T x, T y, T z) { return u32(x) * u32(y) + u32(z); }

INTEGER_FUNCTION rotate(T x, T count) {
  return x << shift_count(x, count) | x >> shift_count(x, -u32(count));
}

INTEGER_FUNCTION add_sat(T x, T y) {
  const T sum = Bits<T>(x) + Bits<T>(y);
  return y < 0 ? (sum > x ? lowest<T>() : sum) : (sum < x ? highest<T>() : sum);
}

INTEGER_FUNCTION sub_sat(T x, T y) {
  const T difference = Bits<T>(x) - Bits<T>(y);
  return y < 0 ? (difference < x ? highest<T>() : difference) : (difference > x ? lowest<T>() : difference);
}

INTEGER_FUNCTION mul_hi(T x, T y) {
  if constexpr (sizeof(T) < 8) {
    return Exact<T>(x) * y >> width_of<T>;
  } else {
    return multiply_high(x, y) - (x < 0 ? u64(y) : 0) - (y < 0 ? u64(x) : 0);
  }
}

INTEGER_FUNCTION mad_hi(T x, T y, T z) { return Bits<T>(mul_hi(x, y)) + Bits<T>(z); }

// The exact result has two halves. It fits if the high one only repeats the low one's sign.
INTEGER_FUNCTION mad_sat(T x, T y, T z) {
  const Bits<T> product = u64(x) * u64(y), low = product + Bits<T>(z);
  const T high = Bits<T>(mul_hi(x, y)) + (low < product) - (z < 0);
  return high == (T(low) < 0 ? T(-1) : T(0)) ? T(low) : high < 0 ? lowest<T>() : highest<T>();
}

template <class T>
INLINE u64 upsample(T high, T low) {
  return u64(high) << width_of<T> | Bits<T>(low);
}

// It takes floats too.
INTEGER_FUNCTION bitselect(T x, T y, T choice) {
  const u64 mask = bit_cast<Bits<T>>(choice);
  return bit_cast<T>(Bits<T>((bit_cast<Bits<T>>(x) & ~mask) | (bit_cast<Bits<T>>(y) & mask)));
}

INTEGER_FUNCTION reverse(T x) {
  Bits<T> bits = x, mask = ~0ull;
  UNROLL()
  for (u32 half = width_of<T> / 2; half > 0; half /= 2) {
    mask ^= mask << half;
    bits = (bits >> half & mask) | (bits & mask) << half;
  }
  return bits;
}

INTEGER_FUNCTION insert_field(T base, T field, u32 offset, u32 count) {
  const T mask = count == 0 ? 0 : ~0ull >> (64 - count) << offset;
  return bitselect(base, T(u64(field) << offset % 64), mask);
}

INTEGER_FUNCTION extract_field(T base, u32 offset, u32 count) {
  return count == 0 ? 0 : Exact<T>(u64(base) << (64 - offset - count)) >> (64 - count);
}

}  // namespace cl
