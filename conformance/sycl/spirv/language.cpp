// Where SPIR-V and C++ part ways: control flow, pointers, layout, vectors, contraction and globals.
#include <array>

#include "compare.hpp"

namespace experimental = sycl::ext::oneapi::experimental;

// DPC++ 2024.2 finds a global that lives in its image only if the program has one image, as this one does.
experimental::device_global<int[4], decltype(experimental::properties(experimental::device_image_scope))>
    in_image;
experimental::device_global<uint64_t> by_pointer;

namespace {

using Space = sycl::access::address_space;
using Words = test::Operands<uint32_t>;
constexpr auto undecorated = sycl::access::decorated::no;

// A loop with two entries, which no structured statement can express.
uint32_t two_entries(uint32_t value, uint32_t turns) {
  if (value & 1) goto odd;
even:
  value = value * 5 + turns;
  if (turns-- == 0) return value;
odd:
  value ^= value >> 3;
  if (value % 7 == 0) return ~value;
  if (value & 16) goto even;
  if (turns-- > 0) goto odd;
  return value;
}

uint32_t switch_into_a_loop(uint32_t value, int count) {
  switch (count % 3) {
    do {
      case 0:
        value += 0x1234;
        [[fallthrough]];
      case 2:
        value *= 3;
        [[fallthrough]];
      default:
        value ^= count;
    } while ((count -= 3) > 0);
  }
  return value;
}

uint32_t sparse_switch(uint64_t key, uint32_t value) {
  switch (key) {
    case 0:
      return value / 3;
    case 1ull << 32:
    case 1:
      return value * value;
    case 0xffffffff:
      return value >> 1;
    case ~0ull:
      return ~value;
    default:
      return value + 1;
  }
}

[[gnu::noinline]] uint32_t leave_nested_loops(uint32_t x, uint32_t y) {
  uint32_t sum = 0;
  for (uint32_t i = 0; i < x % 9; ++i) {
    for (uint32_t j = i; j < y % 11; ++j) {
      if ((x >> j & 3) == 0) continue;
      if ((y >> i & 7) == j) goto next;
      if (sum > 300) return sum;
      sum += i * j + 1;
    }
    sum *= 2;
  next:;
  }
  return -sum;
}

struct [[gnu::packed]] Packed {
  uint8_t tag;
  uint64_t wide;
  uint16_t narrow[3];
  float real;
};

struct Fields {
  uint32_t low : 3;
  int32_t middle : 17;
  uint64_t high : 36;
};

struct Nested {
  bool flag;
  alignas(32) Packed packed[2];
  Fields fields;
  sycl::short3 vector;
};

[[gnu::noinline]] Nested changed(Nested nested, int which) {
  nested.packed[which].wide += nested.packed[1 - which].narrow[which + 1];
  nested.fields.middle = -nested.fields.middle / 2;
  nested.vector.z() = nested.flag;
  return nested;
}

// With types that may alias anything, LLVM keeps these accesses as they are, and SPIR-V has no such mark.
using AnyFloat [[gnu::may_alias]] = float;
using AnyShort [[gnu::may_alias]] = uint16_t;

[[gnu::noinline]] uint32_t overwritten(uint32_t *word, AnyFloat *real, AnyShort *part) {
  *word = 1;
  *real = 2.5f;
  part[0] += *word >> 20;
  return *word;
}

template <typename T>
[[gnu::noinline]] T exchange_unaligned(uint8_t *bytes, T value) {
  T old;
  std::memcpy(&old, bytes, sizeof old);
  std::memcpy(bytes + 1, &value, sizeof value);
  return old;
}

constexpr Packed packed_table[] = {{1, 1ull << 60, {2, 3, 4}, 0.5f}, {5, 6, {7, 8, 9}, -1.5f}};
constexpr const char *names[] = {"zero", "one \"quoted\\", "two\n?\?/"};

[[gnu::noinline]] int bump(int *pointer, int amount) { return *pointer += amount; }

struct Link {
  Link *next;
  int value;
};

}  // namespace

TEST(unstructured_control_flow_takes_the_same_paths) {
  test::compare(test::operands<uint32_t>(), [](auto &out, Words in) {
    SAME(two_entries(in.x, in.y % 20));
    SAME(switch_into_a_loop(in.x, in.y % 20));
    SAME(sparse_switch(uint64_t(in.x) << 32 | in.y, in.z));
    SAME(leave_nested_loops(in.x, in.y));

    // The phis of a block take their values at once, and one that is read after the loop keeps its own.
    uint32_t a = in.x, b = in.y, c = in.z, previous = 0;
#pragma nounroll
    for (int turn = 0; turn < in.n + 7; ++turn) {
      previous = c;
      std::swap(a, b);
      if (a & 1) std::swap(b, c);
      c += turn;
    }
    SAME(a), SAME(b), SAME(c), SAME(previous);
  });
}

TEST(structs_keep_their_layout) {
  test::compare(test::operands<uint32_t>(), [](auto &out, Words in) {
    const int which = in.z & 1;
    Nested nested{in.n > 0, {packed_table[which], packed_table[1 - which]}, {}, sycl::short3(in.n, 2, 3)};
    nested.packed[which].narrow[in.y % 3] = in.x;
    nested.fields = {in.x & 7, int32_t(in.y) >> 15, uint64_t(in.z) * 13};
    const Nested result = changed(nested, which);
    SAME(+result.packed[0].wide), SAME(+result.packed[1].wide), SAME(+result.packed[which].real);
    SAME(+result.fields.low), SAME(+result.fields.middle), SAME(uint64_t(result.fields.high));
    SAME(result.vector), SAME(+nested.packed[which].wide), SAME(reinterpret_cast<uintptr_t>(&nested) % 32);
    SAME(reinterpret_cast<const uint8_t *>(result.packed)[in.x % sizeof result.packed]);
    SAME(names[in.x % 3][in.y % 5]), SAME(names[1 + which][4 + in.y % 4]);
  });
}

TEST(memory_may_be_punned_and_unaligned) {
  test::compare(test::operands<uint32_t>(), [](auto &out, Words in) {
    uint32_t words[12];
    for (int i = 0; i < 12; ++i) words[i] = in.x * i + in.y;
    uint32_t *word = words + in.x % 2;
    SAME(overwritten(word, reinterpret_cast<AnyFloat *>(words + in.y % 2),
                     reinterpret_cast<AnyShort *>(words) + in.z % 4));
    uint8_t *bytes = reinterpret_cast<uint8_t *>(words);
    SAME(exchange_unaligned<uint16_t>(bytes + in.x % 8, in.z));
    SAME(exchange_unaligned<uint64_t>(bytes + in.y % 8, test::hash(in.z)));
    SAME(exchange_unaligned(bytes + in.z % 8, sycl::uint4(in.x, in.y, in.z, 4)));
    std::memset(bytes + in.x % 16, in.y, in.z % 16);
    std::memcpy(bytes + 24 + in.y % 8, bytes + in.z % 8, in.x % 16);
    __builtin_memmove(bytes + in.z % 4, bytes + 2, 21);
    for (uint32_t each : words) SAME(each);
  });
}

TEST(vectors_work_by_lane) {
  test::compare(test::operands<uint32_t>(), [](auto &out, Words in) {
    const sycl::uint4 a(in.x, in.y, in.z, in.n), b = a.swizzle<3, 2, 1, 0>();
    SAME(a * b + a), SAME(a / (b | 1)), SAME(a >> (b & 31)), SAME(a < b), SAME(~a ^ b);
    SAME(sycl::any(a.as<sycl::int4>())), SAME(sycl::all(a.as<sycl::long2>())),
        SAME(sycl::select(a, b, a > b));
    const auto bytes = a.as<sycl::vec<int8_t, 16>>();
    SAME(sycl::add_sat(bytes, b.as<sycl::vec<int8_t, 16>>())), SAME(bytes.convert<int16_t>());
    SAME(sycl::vec<int8_t, 8>(bytes.odd()).as<sycl::vec<uint64_t, 1>>());
    SAME(sycl::rotate(a.as<sycl::ushort8>(), b.as<sycl::ushort8>())), SAME(sycl::clz(a.as<sycl::ulong2>()));

    sycl::float3 three(in.x % 100, in.y % 100, in.n);
    three[in.z % 3] += 0.5f;
    three.swizzle<2, 0>() = three.swizzle<0, 1>() * 2;
    SAME(three), SAME(float(three[in.x % 3])), SAME(three.convert<int, sycl::rounding_mode::rtn>());

    // Clang's own vectors reach SPIR-V whole, where SYCL's are often taken apart first.
    using Native = uint16_t __attribute__((ext_vector_type(8)));
    Native native;
    for (int lane = 0; lane < 8; ++lane) native[lane] = a[lane / 2] >> lane % 2 * 16;
    native[in.x % 8] = native[in.y % 8] + 1;
    native = native.s76543210 * native >> (native & 15);
    native = native > 100 ? native : native.s00224466;
    for (int lane = 0; lane < 8; ++lane) SAME(uint16_t(native[lane]));

    uint32_t memory[10] = {};
    const auto pointer = sycl::address_space_cast<Space::private_space, undecorated>(memory + in.x % 2);
    sycl::uint3(a.x(), a.y(), a.z()).store(1 + in.y % 2, pointer);
    sycl::uint4 loaded;
    loaded.load(1, sycl::multi_ptr<const uint32_t, Space::private_space, undecorated>(pointer));
    SAME(loaded);
  });
}

TEST(products_are_fused_only_where_allowed) {
  test::compare(test::operands<float>(), [](auto &out, test::Operands<float> in) {
#pragma clang fp contract(off)
    const float product = in.x * in.y;
    // A fused subtraction would give the product's rounding error.
    SAME(in.x * in.y + in.z), SAME(in.x * in.y - sycl::fabs(product));
    SAME(in.x + in.y - in.y), SAME(in.x + in.y + in.z), SAME(in.x * 0), SAME(in.x + 0), SAME(in.x - in.x);
    SAME(sycl::fma(in.x, in.y, -product));
  });
}

TEST(generic_pointers_reach_every_address_space) {
  sycl::queue queue = test::queue();
  constexpr size_t count = 128, width = 32;
  auto shared = test::allocate<int>(queue, count);
  auto output = test::allocate<std::array<int, 5>>(queue, count);
  queue.fill(shared.get(), 1000, count).wait();
  queue.submit([&](sycl::handler &handler) {
    sycl::local_accessor<int> scratch(width, handler);
    handler.parallel_for(sycl::nd_range<1>(count, width), [=, shared = shared.get(),
                                                           output = output.get()](auto item) {
      const int id = item.get_global_id(0), lane = item.get_local_id(0);
      int own = 3000;
      scratch[lane] = 2000;
      int *choices[] = {shared + id, &scratch[lane], &own};
      int *chosen = choices[id % 3];
      const int bumped = bump(chosen, id);
      // Through an integer and back.
      bump(reinterpret_cast<int *>(reinterpret_cast<uintptr_t>(chosen + 1) - sizeof(int)), 1);
      const int spaces = (sycl::address_space_cast<Space::global_space, undecorated>(chosen) != nullptr) +
                         2 * (sycl::address_space_cast<Space::local_space, undecorated>(chosen) != nullptr) +
                         4 * (sycl::address_space_cast<Space::private_space, undecorated>(chosen) != nullptr);
      output[id] = {bumped, shared[id], scratch[lane], own, spaces};
    });
  });
  const auto results = test::download(queue, output.get(), count);
  for (int id = 0; id < int(count); ++id) {
    const int space = id % 3;
    CHECK_EQ(results[id][0], 1000 * (space + 1) + id);
    CHECK_EACH(results[id].data() + 1, 3, [&](int i) { return 1000 * (i + 1) + (i == space ? id + 1 : 0); });
    // Intel's device has one address space, and lets every cast succeed.
    if (test::on_syclone()) CHECK_EQ(results[id][4], 1 << space);
  }
}

TEST(pointers_in_memory_link_a_list) {
  sycl::queue queue = test::queue(sycl::property::queue::in_order());
  constexpr int count = 100;
  auto links = test::allocate<Link>(queue, count);
  auto output = test::allocate<int>(queue, count);
  queue.parallel_for(count, [links = links.get()](int i) { links[i] = {i ? links + i / 2 : nullptr, i}; });
  queue.parallel_for(count, [links = links.get(), output = output.get()](int i) {
    Link head{links + i, 1000};
    int sum = head.next - links;
    for (const Link *link = &head; link; link = link->next) sum += link->value;
    output[i] = sum;
  });
  CHECK_EACH(test::download(queue, output.get(), count), count,
             [](int i) { return 1000 + 3 * i - __builtin_popcount(i); });
}

TEST(device_globals_start_at_zero_and_are_shared_by_host_and_kernels) {
  sycl::queue queue = test::queue(sycl::property::queue::in_order());
  auto step = [&] {
    queue.single_task([] {
      in_image[3] += in_image[1] + 1;
      by_pointer = by_pointer * 100 + in_image[3];
    });
  };
  const int second = 20;
  int cells[4];
  uint64_t digits = 0;
  step();
  queue.copy(&second, in_image, 1, 1);
  step();
  queue.single_task([] { by_pointer += 1ull << 40; });
  queue.copy(in_image, cells);
  queue.copy(by_pointer, &digits).wait_and_throw();
  CHECK_EACH(cells, 4, [](size_t i) { return std::array{0, 20, 0, 22}[i]; });
  CHECK_EQ(digits, (1ull << 40) + 122);
}
