// Runs one function twice for each of many inputs: in a kernel that records its results, and on the
// host, where they are checked. One kernel can so hold hundreds of operations.
//
//   test::compare(inputs, [](auto &out, Input input) { SAME(input.a + input.b); ... });
//
// The function must give the same number of results for every input.
#pragma once

#include <map>
#include <optional>

#include "harness.hpp"

// The device computes what the host does, bit for bit. Vectors are compared by lane.
#define SAME(...) out.same(#__VA_ARGS__, (__VA_ARGS__))

// The device's result is within `ulps` of `exact`, which only the host computes, as a test::Exact.
#define NEAR(ulps, computed, exact) \
  out.near(#computed, ulps, [&] { return computed; }, [&]() -> test::Exact { return exact; })

// The device's result is `exact`, rounded to nearest.
#define IS(computed, exact) \
  out.near(#computed, 0, [&] { return computed; }, [&]() -> test::Exact { return exact; })

namespace test {

// Holds every 64-bit integer, and 11 bits more than a double.
using Real = long double;

// Empty where SYCL allows any result.
using Exact = std::optional<Real>;

inline Exact only_if(bool defined, Real value) { return defined ? Exact(value) : std::nullopt; }

// Intel's CPU device checks these programs. Where it strays from the specification, only it is excused.
inline bool on_syclone() {
  static const bool found = contains(describe(device()), "Syclone");
  return found;
}

// Moves the calling kernel to a module of its own, since Intel's device builds a module whole or not at all.
[[sycl::device_has(sycl::aspect::usm_device_allocations)]] inline void keep_apart() {}

constexpr uint64_t hash(uint64_t value) {
  for (int round = 0; round < 3; ++round) value = (value ^ value >> 29) * 0x9e3779b97f4a7c15 + 1;
  return value ^ value >> 32;
}

template <typename T>
using Bits = std::conditional_t<
    sizeof(T) == 1, uint8_t,
    std::conditional_t<sizeof(T) == 2, uint16_t, std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>>;

template <typename T>
uint64_t bits_of(T value) {
  return sycl::bit_cast<Bits<T>>(value);
}

template <typename T>
T from_bits(uint64_t bits) {
  return sycl::bit_cast<T>(Bits<T>(bits));
}

template <typename T>
Real real(T value) {
  if constexpr (std::is_arithmetic_v<T>) {
    return value;
  } else {
    return float(value);
  }
}

// A binary floating-point format, in the terms of std::numeric_limits.
struct Format {
  int digits, min_exponent, max_exponent;

  Real ulp(Real value) const {
    return std::ldexp(1.0L, std::clamp(std::ilogb(value), min_exponent - 1, max_exponent - 1) + 1 - digits);
  }
  Real overflow() const { return std::ldexp(1.0L, max_exponent); }
  Real largest() const { return overflow() - ulp(overflow()); }
};

template <typename T>
constexpr Format format{std::numeric_limits<T>::digits, std::numeric_limits<T>::min_exponent,
                        std::numeric_limits<T>::max_exponent};
template <>
inline constexpr Format format<sycl::half>{11, -13, 16};
template <>
inline constexpr Format format<sycl::ext::oneapi::bfloat16>{8, -125, 128};

inline Real round_to_integer(Real value, sycl::rounding_mode mode) {
  using Mode = sycl::rounding_mode;
  return mode == Mode::rtz   ? std::trunc(value)
         : mode == Mode::rtp ? std::ceil(value)
         : mode == Mode::rtn ? std::floor(value)
                             : std::nearbyint(value);
}

inline Real round_to(Format format, Real value, sycl::rounding_mode mode = sycl::rounding_mode::rte) {
  if (!std::isfinite(value)) return value;
  const Real rounded = round_to_integer(value / format.ulp(value), mode) * format.ulp(value);
  if (std::abs(rounded) <= format.largest()) return rounded;
  const bool inward = round_to_integer(std::copysign(0.75L, value), mode) == 0;
  return std::copysign(inward ? format.largest() : INFINITY, value);
}

// Zeros, infinities and NaNs are owed exactly. A finite result may overflow by rounding.
inline bool is_near(Format format, Real actual, Real exact, double ulps) {
  if (std::isnan(actual) || std::isnan(exact)) return std::isnan(actual) && std::isnan(exact);
  if (ulps == 0 || exact == 0 || std::isinf(exact)) {
    return actual == round_to(format, exact) && std::signbit(actual) == std::signbit(exact);
  }
  auto bounded = [&](Real value) { return std::clamp(value, -format.overflow(), format.overflow()); };
  return std::abs(bounded(actual) - bounded(exact)) <= ulps * format.ulp(exact);
}

// The device's side.
struct Recorder {
  uint64_t *next;

  template <typename T>
  void same(const char *, T value) {
    *next++ = bits_of(value);
  }
  template <typename T, int Lanes>
  void same(const char *, const sycl::vec<T, Lanes> &vector) {
    for (int lane = 0; lane < Lanes; ++lane) *next++ = bits_of<T>(vector[lane]);
  }
  template <typename Compute, typename Expect>
  void near(const char *, double, Compute compute, Expect) {
    *next++ = bits_of(compute());
  }
};

// The host's side. With no results it only counts.
struct Checker {
  const uint64_t *results = nullptr;
  size_t count = 0;
  std::function<std::string()> describe_input;
  // The first failure of each expression.
  std::map<std::string, std::string> failures;

  template <typename T>
  void same(const char *what, T value) {
    check<T>(what, 0, real(value));
  }
  template <typename T, int Lanes>
  void same(const char *what, const sycl::vec<T, Lanes> &vector) {
    for (int lane = 0; lane < Lanes; ++lane) same<T>(what, vector[lane]);
  }
  template <typename Compute, typename Expect>
  void near(const char *what, double ulps, Compute compute, Expect expect) {
    check<decltype(compute())>(what, ulps, expect());
  }

  template <typename T>
  [[gnu::noinline]] void check(const char *what, double ulps, Exact exact) {
    const size_t index = count++;
    if (!results || !exact) return;
    const Real actual = real(from_bits<T>(results[index]));
    if (std::is_integral_v<T> ? actual == *exact : is_near(format<T>, actual, *exact, ulps)) return;
    if (failures.count(what)) return;
    failures[what] = text(" of ", 8 * sizeof(T), " bits is ", actual, ", expected ", *exact, ", for ",
                          describe_input(), "\n");
  }

  void report() const {
    std::string all;
    for (const auto &[what, failure] : failures) all += what + failure;
    if (!all.empty()) fail(all);
  }
};

template <typename Input, typename Body>
void compare(const std::vector<Input> &inputs, Body body) {
  Checker checker;
  body(checker, inputs[0]);
  const size_t width = checker.count;

  sycl::queue queue = test::queue();
  auto source = allocate<Input>(queue, inputs.size());
  auto target = allocate<uint64_t>(queue, inputs.size() * width);
  queue.copy(inputs.data(), source.get(), inputs.size()).wait();
  // An nd_range, since DPC++ builds a second kernel for each plain range.
  queue.parallel_for(sycl::nd_range<1>(inputs.size(), 1 + (inputs.size() % 32 == 0) * 31),
                     [=, source = source.get(), target = target.get()](sycl::nd_item<1> item) {
                       Recorder recorder{target + item.get_global_id(0) * width};
                       body(recorder, source[item.get_global_id(0)]);
                     });
  const auto results = download(queue, target.get(), inputs.size() * width);

  checker.results = results.data();
  checker.count = 0;
  for (const Input &input : inputs) {
    checker.describe_input = [&] { return text(input); };
    body(checker, input);
  }
  CHECK_EQ(checker.count, results.size());
  checker.report();
}

template <typename T>
struct Operands {
  T x, y, z;
  int n;

  friend std::ostream &operator<<(std::ostream &stream, const Operands &in) {
    return stream << "x = " << real(in.x) << ", y = " << real(in.y) << ", z = " << real(in.z)
                  << ", n = " << in.n;
  }
};

template <typename T>
std::vector<T> special_values() {
  std::vector<T> values;
  if constexpr (std::is_integral_v<T>) {
    constexpr int bits = 8 * sizeof(T);
    for (int power : {0, 1, bits / 2 - 1, bits / 2, bits - 2, bits - 1}) {
      for (uint64_t value : {(1ull << power) - 1, 1ull << power, (1ull << power) + 1}) {
        values.insert(values.end(), {T(value), T(-value)});
      }
    }
  } else {
    constexpr Format kind = format<T>;
    for (Real value : {0.0L, kind.ulp(0), std::ldexp(0.5L, kind.min_exponent), 0.5L - kind.ulp(0.25L), 0.5L,
                       1 - kind.ulp(0.5L), 1.0L, 1 + kind.ulp(1), 1.5L, M_PIl / 2, 2.0L, 2.5L, 3.0L, 100.25L,
                       std::ldexp(1.0L, kind.digits) - 1, kind.largest(), Real(INFINITY), Real(NAN)}) {
      values.insert(values.end(), {T(double(value)), T(double(-value))});
    }
  }
  return values;
}

// Any bits, or a number of modest size.
template <typename T>
T random_value(uint64_t seed) {
  const uint64_t bits = hash(seed), choice = hash(bits);
  if constexpr (std::is_integral_v<T>) {
    return T(choice % 2 ? bits : int64_t(bits) >> (choice >> 8) % 64);
  } else {
    return choice % 4 ? T(std::ldexp(double(int64_t(bits)), int((choice >> 8) % 8) - 64))
                      : from_bits<T>(bits);
  }
}

// Every pair of special values as x and y, and then random values.
template <typename T>
std::vector<Operands<T>> operands() {
  const std::vector<T> special = special_values<T>();
  const size_t count = special.size();
  std::vector<Operands<T>> all;
  for (size_t i = 0; i < 3072; ++i) {
    const int n = int(hash(i) % 15) - 7;
    if (i < count * count) {
      all.push_back({special[i / count], special[i % count], special[hash(~i) % count], n});
    } else {
      all.push_back({random_value<T>(3 * i), random_value<T>(3 * i + 1), random_value<T>(3 * i + 2), n});
    }
  }
  return all;
}

}  // namespace test
