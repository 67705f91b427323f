// Conversions with a rounding mode or with saturation.

enum class Round { nearest, zero, up, down };

// The sign of `rounded - exact`, where `rounded` is a float and the nearest one to `exact`.
template <class Float, class T>
INLINE i32 rounding_error(Float rounded, T exact) {
  if constexpr (is_float<T>) {
    return (T(rounded) > exact) - (T(rounded) < exact);
  } else {
    // These are the only values that T cannot hold.
    if (f64(rounded) >= f64(highest<T>()) + 1) return 1;
    if (is_infinite(rounded)) return -1;
    return (T(rounded) > exact) - (T(rounded) < exact);
  }
}

template <class Float, class T>
INLINE Float round_to(T x, Round mode) {
  const Float nearest = Float(x);
  if (mode == Round::nearest) return nearest;
  const bool upwards = mode == Round::up || (mode == Round::zero && x < 0);
  return rounding_error(nearest, x) == (upwards ? -1 : 1) ? neighbour(nearest, upwards) : nearest;
}

template <class T>
INLINE T round_to_whole(T x, Round mode) {
  switch (mode) {
    case Round::nearest:
      return cl::rint(x);
    case Round::up:
      return cl::ceil(x);
    case Round::down:
      return cl::floor(x);
    default:
      return x;  // The conversion that follows truncates.
  }
}

template <class Integer, class T>
INLINE Integer saturate(T x) {
  const Integer low = lowest<Integer>(), high = highest<Integer>();
  if constexpr (is_float<T>) {
    return is_nan(x) ? 0 : x <= T(low) ? low : x >= T(high) ? high : Integer(x);
  } else {
    return x < 0 ? (i64(x) < i64(low) ? low : x) : (u64(x) > u64(high) ? high : x);
  }
}

INLINE u16 to_bfloat16(f32 x) {
  const u32 bits = bit_cast<u32>(x);
  return is_nan(x) ? bits >> 16 | 0x40 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}
