// What the core instructions need to know of numbers.

// A half is stored as 16 bits and computed with as a float, which rounds to the same result.
struct f16 {
  u16 bits;

  f16() = default;
  METHOD explicit f16(f32 value) : bits(float_to_half(value)) {}
  METHOD explicit f16(f64 value) : f16(round_to_odd(value)) {}
  template <class Integer>
  METHOD explicit f16(Integer value) : f16(f32(value)) {}
  METHOD operator f32() const { return half_to_float(bits); }
  // A NaN may lose its sign as a float.
  METHOD f16 operator-() const { return bit_cast<f16>(u16(bits ^ 0x8000)); }

 private:
  // Truncates, and notes in the last bit what was lost, so that rounding again is as good as rounding once.
  INLINE f32 round_to_odd(f64 value) {
    const f32 nearest = f32(value);
    const bool is_inexact = nearest < value || nearest > value;
    const bool went_outwards = value > 0 ? nearest > value : nearest < value;
    return bit_cast<f32>((bit_cast<u32>(nearest) - went_outwards) | is_inexact);
  }
};

template <class T>
using Bits = Unsigned<sizeof(T)>;
template <class T>
constexpr u32 width_of = 8 * sizeof(T);
template <class T>
constexpr Bits<T> top_bit = Bits<T>(1) << (width_of<T> - 1);

template <class T>
constexpr bool is_float = is_same<T, f16> || is_same<T, f32> || is_same<T, f64>;
template <class T>
constexpr bool is_signed = is_same<T, i8> || is_same<T, i16> || is_same<T, i32> || is_same<T, i64>;

template <class T>
constexpr u32 fraction_width = sizeof(T) == 2 ? 10 : (sizeof(T) == 4 ? 23 : 52);
template <class T>
constexpr Bits<T> least_normal_bits = is_float<T> ? 1ull << fraction_width<T> : 0;
template <class T>
constexpr Bits<T> infinity_bits = top_bit<T> - least_normal_bits<T>;

template <class T>
INLINE T highest() {
  return bit_cast<T>(is_float<T> ? infinity_bits<T> : Bits<T>(is_signed<T> ? ~top_bit<T> : ~0ull));
}

template <class T>
INLINE T lowest() {
  return bit_cast<T>(Bits<T>(is_float<T> ? top_bit<T> | infinity_bits<T> : is_signed<T> * top_bit<T>));
}

template <class T>
INLINE T quiet_nan() {
  return bit_cast<T>(Bits<T>(infinity_bits<T> | least_normal_bits<T> / 2));
}

template <class T>
INLINE Bits<T> magnitude_bits(T x) {
  return bit_cast<Bits<T>>(x) & ~top_bit<T>;
}

template <class T>
INLINE bool sign_bit(T x) {
  return bit_cast<Bits<T>>(x) >= top_bit<T>;
}

template <class T>
INLINE bool is_nan(T x) {
  return x != x;
}

template <class T>
INLINE bool is_infinite(T x) {
  return magnitude_bits(x) == infinity_bits<T>;
}

template <class T>
INLINE bool is_finite(T x) {
  return magnitude_bits(x) < infinity_bits<T>;
}

template <class T>
INLINE bool is_normal(T x) {
  return is_finite(x) && magnitude_bits(x) >= least_normal_bits<T>;
}

// The bit that `llvm.is.fpclass` has for x: two kinds of NaN, then from -infinity up to +infinity.
template <class T>
INLINE u32 float_class(T x) {
  if (is_nan(x)) return magnitude_bits(x) & least_normal_bits<T> / 2 ? 2 : 1;
  const u32 rank = is_infinite(x) ? 3 : is_normal(x) ? 2 : magnitude_bits(x) != 0;
  return sign_bit(x) ? 32 >> rank : 64 << rank;
}

// The neighbour of x, which is not a NaN, above it or below it.
template <class T>
INLINE T neighbour(T x, bool above) {
  if (magnitude_bits(x) == 0) return bit_cast<T>(Bits<T>(above ? 1 : top_bit<T> | 1));
  return bit_cast<T>(Bits<T>(bit_cast<Bits<T>>(x) + (above != sign_bit(x) ? 1 : -1)));
}

INLINE f64 quick_divide(f64 x, f64 y) { return x / y; }

INLINE i64 sign_extend(u64 value, u32 width) { return i64(value << (64 - width)) >> (64 - width); }

// SPIR-V leaves a shift past the width without a value. C++ would take it as a promise.
template <class T>
INLINE u32 shift_count(T, u32 count) {
  return count % width_of<T>;
}

// A division with no result gives some value on a GPU, and must not stop the process on the host.
template <class T>
INLINE T divisor(T x, T y) {
  const bool traps = y == 0 || (is_signed<T> && x == lowest<T>() && y == T(-1));
  return DIVISION_TRAPS && traps ? T(1) : y;
}

template <class T, class U>
INLINE T take_sign_of_divisor(T remainder, U y) {
  return remainder != 0 && (remainder < 0) != (y < 0) ? remainder + y : remainder;
}

template <class T>
INLINE u32 count_ones(T x) {
  return count_word_ones(Choose<sizeof(T) == 8, u64, u32>(Bits<T>(x)));
}

template <class T>
INLINE u32 leading_zeros(T x) {
  using Word = Choose<sizeof(T) == 8, u64, u32>;
  return leading_word_zeros(Word(Bits<T>(x))) - (width_of<Word> - width_of<T>);
}

template <class T>
INLINE u32 trailing_zeros(T x) {
  return count_ones(Bits<T>(~x & (Bits<T>(x) - 1)));
}
