// Random kernels, which templates grow from a seed. The host runs the same functions.
// Build with -DFIRST_SEED=N and -DKERNELS=N for others.
#include "compare.hpp"

#ifndef FIRST_SEED
#define FIRST_SEED 1
#endif
#ifndef KERNELS
#define KERNELS 4
#endif

namespace {

using test::hash;

constexpr uint64_t child(uint64_t seed, int number) { return hash(seed + number); }

// Every operation is defined for every value, and exact, so that any difference is a fault.
struct State {
  uint64_t words[4];
  uint8_t bytes[16];
  sycl::ushort4 lanes;
};

enum class Flow { onward, again, leave, finish };

template <uint64_t Seed>
using TypeFor = std::tuple_element_t<
    (Seed >> 32) % 8, std::tuple<int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t>>;

template <int Choice, typename T>
T operate(T a, T b) {
  const uint64_t wide = a, count = uint64_t(b) % (8 * sizeof(T));
  const T divisor = b == 0 || b == T(-1) ? 5 : b;
  if constexpr (Choice == 0) return wide + b;
  if constexpr (Choice == 1) return wide - b;
  if constexpr (Choice == 2) return wide * b;
  if constexpr (Choice == 3) return a / divisor;
  if constexpr (Choice == 4) return a % divisor;
  if constexpr (Choice == 5) return wide << count;
  if constexpr (Choice == 6) return a >> count;
  if constexpr (Choice == 7) return a ^ b;
  if constexpr (Choice == 8) return a | ~b;
  if constexpr (Choice == 9) return a < b ? a : ~wide;
  if constexpr (Choice == 10) return sycl::max(a, b);
  if constexpr (Choice == 11) return sycl::sub_sat(a, b);
  if constexpr (Choice == 12) return sycl::mul_hi(a, b);
  if constexpr (Choice == 13) return sycl::rotate(a, b);
  if constexpr (Choice == 14) return wide + sycl::popcount(b);
  if constexpr (Choice == 15) return int32_t(float(int16_t(a)) * 0.375f + float(int8_t(b)));
}

template <uint64_t Seed, int Depth>
uint64_t expression(const State &state) {
  using T = TypeFor<Seed>;
  constexpr int choice = Seed % 20;
  if constexpr (Depth == 0) {
    if constexpr (choice < 2) return child(Seed, 0) >> (Seed >> 8) % 64;
    if constexpr (choice >= 2) return state.words[Seed % 4];
  } else {
    const T a = expression<child(Seed, 1), Depth - 1>(state);
    if constexpr (choice == 16) {
      T loaded;
      std::memcpy(&loaded, state.bytes + uint8_t(a) % 9, sizeof loaded);
      return loaded;
    } else if constexpr (choice == 17) {
      return uint64_t(a) + state.lanes[a & 3];
    } else if constexpr (choice >= 18) {
      return a & 1 ? expression<child(Seed, 2), Depth - 1>(state) : a;
    } else {
      return operate<choice, T>(a, expression<child(Seed, 2), Depth - 1>(state));
    }
  }
}

template <uint64_t Seed>
void assignment(State &state) {
  constexpr int choice = Seed % 8, first = (Seed >> 8) % 4, second = (Seed >> 16) % 4;
  const uint64_t value = expression<child(Seed, 0), 2>(state);
  if constexpr (choice == 0) {
    const TypeFor<Seed> stored = value;
    std::memcpy(state.bytes + state.words[first] % 9, &stored, sizeof stored);
  } else if constexpr (choice == 1) {
    state.lanes = sycl::ushort4(state.lanes.swizzle<first, second, 3 - first, 0>()) ^ uint16_t(value);
  } else if constexpr (choice == 2) {
    std::swap(state.words[first], state.words[second]);
    state.words[first] ^= value;
  } else {
    state.words[first] = state.words[first] * 3 + value;
  }
}

template <uint64_t Seed, int Depth>
Flow block(State &state);

template <uint64_t Seed, int Depth>
[[gnu::noinline]] Flow call(State &state) {
  block<Seed, Depth>(state);
  return Flow::onward;
}

template <uint64_t Seed, int Depth>
Flow statement(State &state) {
  constexpr int choice = Depth == 0 ? Seed % 6 : 6 + Seed % 6;
  [[maybe_unused]] auto roll = [&](int sides) { return expression<child(Seed, 0), 1>(state) % 251 % sides; };
  if constexpr (choice < 5) {
    assignment<child(Seed, 1)>(state);
  } else if constexpr (choice == 5) {
    if (roll(5) == 2) return Flow(1 + (Seed >> 8) % 3);
  } else if constexpr (choice < 8) {
    return roll(2) ? block<child(Seed, 1), Depth - 1>(state) : statement<child(Seed, 2), Depth - 1>(state);
  } else if constexpr (choice < 10) {
    for (int turns = roll(5); turns >= 0; --turns) {
      const Flow flow = block<child(Seed, 1), Depth - 1>(state);
      if (flow == Flow::leave) break;
      if (flow == Flow::finish) return flow;
    }
  } else if constexpr (choice == 10) {
    switch (roll(4)) {
      case 0:
        assignment<child(Seed, 1)>(state);
        [[fallthrough]];
      case 1:
        return statement<child(Seed, 2), Depth - 1>(state);
      case 3:
        return statement<child(Seed, 3), Depth - 1>(state);
    }
  } else {
    return call<child(Seed, 1), Depth - 1>(state);
  }
  return Flow::onward;
}

template <uint64_t Seed, int Depth>
Flow block(State &state) {
  const Flow flow = statement<child(Seed, 1), Depth>(state);
  return flow == Flow::onward ? statement<child(Seed, 2), Depth>(state) : flow;
}

template <uint64_t Seed>
void check_kernel() {
  test::compare(test::operands<uint64_t>(), [](auto &out, test::Operands<uint64_t> in) {
    State state{{in.x, in.y, in.z, hash(in.n)}, {1, 2, 3, 4, 5, 6, 7, 8, 9}, {10, 200, 3000, 40000}};
    block<child(hash(Seed), 0), 3>(state);
    block<child(hash(Seed), 1), 3>(state);
    for (uint64_t word : state.words) SAME(word);
    for (uint8_t byte : state.bytes) SAME(byte);
    SAME(state.lanes);
  });
}

template <size_t... Index>
bool add_cases(std::index_sequence<Index...>) {
  return (test::add(test::text("seed_", FIRST_SEED + Index), check_kernel<FIRST_SEED + Index>) && ...);
}

[[maybe_unused]] const bool cases_added = add_cases(std::make_index_sequence<KERNELS>());

}  // namespace
