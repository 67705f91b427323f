// The types that translated code is written in, and how they move to and from memory.

using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned int;
using u64 = unsigned long long;
using i8 = signed char;
using i16 = short;
using i32 = int;
using i64 = long long;
using f32 = float;
using f64 = double;
using ptr = char *;

template <bool condition, class A, class B>
struct Choice {
  using Type = A;
};
template <class A, class B>
struct Choice<false, A, B> {
  using Type = B;
};
template <bool condition, class A, class B>
using Choose = typename Choice<condition, A, B>::Type;

template <class A, class B>
constexpr bool is_same = false;
template <class A>
constexpr bool is_same<A, A> = true;

// The widest unsigned integer of at most `size` bytes.
template <u64 size>
using Unsigned = Choose<size >= 8, u64, Choose<size >= 4, u32, Choose<size >= 2, u16, u8>>>;

template <u64 count>
constexpr u64 power_of_two_from = 2 * power_of_two_from<(count + 1) / 2>;
template <>
constexpr u64 power_of_two_from<1> = 1;

template <class T, u32 count>
struct alignas(sizeof(T) * power_of_two_from<count>) vec {
  T e[count];
};

// Bytes with no meaning of their own.
template <u64 size, u64 alignment>
struct alignas(alignment) blob {
  Unsigned<alignment> units[size / sizeof(Unsigned<alignment>)];
};

// Where the sizes differ, it cuts the bits short or adds zeros.
template <class To, class From>
INLINE To bit_cast(From from) {
  To to{};
  COPY_BYTES(&to, &from, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
  return to;
}

// The bytes of a T at an address that is known to have only this alignment.
template <class T, u64 alignment>
using BytesOf = blob<sizeof(T), (alignment < alignof(T) ? alignment : alignof(T))>;

template <class T, u64 alignment>
INLINE T load(ptr address) {
  if constexpr (alignment >= alignof(T)) {
    return *(T *)ASSUME_ALIGNED(address, alignment);
  } else {
    return bit_cast<T>(*(BytesOf<T, alignment> *)address);
  }
}

template <u64 alignment, class T>
INLINE void store(ptr address, T value) {
  if constexpr (alignment >= alignof(T)) {
    *(T *)ASSUME_ALIGNED(address, alignment) = value;
  } else {
    *(BytesOf<T, alignment> *)address = bit_cast<BytesOf<T, alignment>>(value);
  }
}

template <class T, u64 alignment>
INLINE T load_volatile(ptr address) {
  BytesOf<T, alignment> bytes;
  auto *source = (volatile Unsigned<alignof(BytesOf<T, alignment>)> *)address;
  for (auto &unit : bytes.units) unit = *source++;
  return bit_cast<T>(bytes);
}

template <u64 alignment, class T>
INLINE void store_volatile(ptr address, T value) {
  const auto bytes = bit_cast<BytesOf<T, alignment>>(value);
  auto *target = (volatile Unsigned<alignof(BytesOf<T, alignment>)> *)address;
  for (const auto unit : bytes.units) *target++ = unit;
}

template <u64 stride>
INLINE ptr step(ptr address, u64 index) {
  return address + i64(index * stride);
}

template <u64 unit>
INLINE void copy(ptr target, ptr source, u64 size) {
  using Unit = blob<unit, unit>;
  for (u64 index = 0; index < size / unit; ++index) ((Unit *)target)[index] = ((Unit *)source)[index];
}
