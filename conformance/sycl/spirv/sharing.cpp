// Memory that work-items share: atomics, fences, local memory and asynchronous copies.
#include <array>
#include <numeric>

#include "compare.hpp"

namespace {

using Order = sycl::memory_order;
using Scope = sycl::memory_scope;
using Space = sycl::access::address_space;
constexpr size_t width = 96, groups = 20, count = width * groups;

enum Cell { sum, difference, least, greatest, swapped, retried, stored, common, either, parity, cells };

// Each work-item applies every operation once. It returns what the exchange took out.
template <Order Ordering, Scope Reach, Space Where, typename T>
T update(T *cell, int id) {
  auto at = [&](Cell which) { return sycl::atomic_ref<T, Ordering, Reach, Where>(cell[which]); };
  // Negative numbers tell signed from unsigned comparisons.
  const T value = T(id % 1000 - 500);
  at(sum) += value;
  at(difference) -= value;
  at(least).fetch_min(value);
  at(greatest).fetch_max(value);
  for (T seen = at(retried).load(); !at(retried).compare_exchange_weak(seen, seen + 2);) {
  }
  at(stored).store(7);
  if constexpr (std::is_integral_v<T>) {
    at(common) &= ~(T(1) << id % 5);
    at(either) |= T(1) << (8 * sizeof(T) - 1 - id % 5);
    at(parity) ^= T(test::hash(id));
  }
  return at(swapped).exchange(id);
}

template <typename T>
void check_cells(const T *cell, const T *taken, int first, int items, T start) {
  std::vector<T> expected(cells, start), exchanged(taken, taken + items), given{start};
  for (int id = first; id < first + items; ++id) {
    const T value = T(id % 1000 - 500);
    expected[sum] += value, expected[difference] -= value, expected[retried] += 2, expected[stored] = 7;
    expected[least] = std::min(expected[least], value);
    expected[greatest] = std::max(expected[greatest], value);
    if constexpr (std::is_integral_v<T>) {
      expected[common] &= ~(T(1) << id % 5);
      expected[either] |= T(1) << (8 * sizeof(T) - 1 - id % 5);
      expected[parity] ^= T(test::hash(id));
    }
    given.push_back(id);
  }
  exchanged.push_back(expected[swapped] = cell[swapped]);
  CHECK_EACH(cell, cells, [&](size_t i) { return expected[i]; });
  CHECK(std::is_permutation(given.begin(), given.end(), exchanged.begin()));
}

// The first cells are updated by all, in global memory. Each group then has its own, in local memory.
template <typename T, Order Ordering, Space Global, Space Local>
void check_atomics() {
  if (sizeof(T) == 8) REQUIRE_ASPECT(atomic64);
  constexpr T start = 255;
  sycl::queue queue = test::queue();
  auto memory = test::allocate<T>(queue, (1 + groups) * cells), taken = test::allocate<T>(queue, 2 * count);
  queue.fill(memory.get(), start, cells).wait();
  queue.parallel_for(
      sycl::nd_range<1>(count, width), [memory = memory.get(), taken = taken.get()](sycl::nd_item<1> item) {
        T *local = *sycl::ext::oneapi::group_local_memory_for_overwrite<T[cells]>(item.get_group());
        const size_t id = item.get_global_id(0), lane = item.get_local_id(0);
        if (lane < cells) local[lane] = start;
        sycl::group_barrier(item.get_group());
        taken[id] = update<Ordering, Scope::device, Global>(memory, id);
        taken[count + id] = update<Ordering, Scope::work_group, Local>(local, id);
        sycl::group_barrier(item.get_group());
        if (lane < cells) memory[(1 + item.get_group(0)) * cells + lane] = local[lane];
      });
  const auto results = test::download(queue, memory.get(), (1 + groups) * cells);
  const auto exchanged = test::download(queue, taken.get(), 2 * count);
  check_cells(&results[0], &exchanged[0], 0, count, start);
  for (size_t group = 0; group < groups; ++group) {
    check_cells(&results[(1 + group) * cells], &exchanged[count + group * width], group * width, width,
                start);
  }
}

constexpr Space global = Space::global_space, local = Space::local_space, generic = Space::generic_space;

}  // namespace

TEST(atomics_of_int32) { check_atomics<int32_t, Order::relaxed, global, local>(); }
TEST(atomics_of_uint32) { check_atomics<uint32_t, Order::acq_rel, generic, generic>(); }
TEST(atomics_of_int64) { check_atomics<int64_t, Order::seq_cst, generic, local>(); }
TEST(atomics_of_uint64) { check_atomics<uint64_t, Order::relaxed, global, generic>(); }
TEST(atomics_of_float) { check_atomics<float, Order::relaxed, generic, local>(); }
TEST(atomics_of_double) { REQUIRE_ASPECT(fp64), check_atomics<double, Order::acq_rel, global, generic>(); }

// Each group publishes plain stores, and whichever finishes last reads them all.
TEST(release_and_acquire_order_plain_memory_between_groups) {
  sycl::queue queue = test::queue(sycl::property::queue::in_order());
  constexpr size_t many = 2000;
  auto parts = test::allocate<uint32_t>(queue, many), state = test::allocate<uint32_t>(queue, 2);
  for (const uint32_t round : {1, 2, 3, 4}) {
    queue.memset(state.get(), 0, 2 * sizeof(uint32_t));
    queue.parallel_for(
        sycl::nd_range<1>(many * 2, 2), [=, parts = parts.get(), state = state.get()](sycl::nd_item<1> item) {
          if (item.get_local_id(0) == 0) return;
          parts[item.get_group(0)] = round;
          sycl::atomic_ref<uint32_t, Order::relaxed, Scope::device> finished(state[0]);
          const bool fences = round % 2;
          if (fences) sycl::atomic_fence(Order::release, Scope::device);
          if ((fences ? finished.fetch_add(1) : finished.fetch_add(1, Order::acq_rel)) + 1 < many) return;
          if (fences) sycl::atomic_fence(Order::acquire, Scope::device);
          state[1] = std::accumulate(parts, parts + many, 0);
        });
    CHECK_EQ(test::download(queue, state.get(), 2)[1], round * many);
  }
}

TEST(barriers_in_loops_order_local_and_global_memory) {
  sycl::queue queue = test::queue();
  auto memory = test::allocate<uint32_t>(queue, count);
  queue.submit([&](sycl::handler &handler) {
    sycl::local_accessor<uint32_t> ring(width, handler);
    handler.parallel_for(sycl::nd_range<1>(count, width), [=, memory = memory.get()](sycl::nd_item<1> item) {
      const size_t lane = item.get_local_id(0), next = (lane + 37) % width, group = item.get_group(0);
      uint32_t *own = memory + group * width;
      own[lane] = lane;
      // Each group takes its own number of turns, and some leave before any barrier.
      for (size_t turn = 0; turn < group % 7; ++turn) {
        sycl::group_barrier(item.get_group());
        ring[lane] = own[next];
        item.barrier();
        own[lane] = ring[next] + 1000;
      }
    });
  });
  CHECK_EACH(test::download(queue, memory.get(), count), count, [](size_t i) {
    const size_t turns = i / width % 7;
    return (i + 2 * 37 * turns) % width + 1000 * turns;
  });
}

TEST(asynchronous_copies_gather_and_scatter) {
  sycl::queue queue = test::queue();
  constexpr size_t length = 211, total = groups * length;
  std::vector<uint16_t> numbers(3 * total), scattered(2 * total);
  std::vector<sycl::float4> vectors(total);
  std::iota(numbers.begin(), numbers.end(), 0);
  for (size_t i = 0; i < total; ++i) vectors[i] = sycl::float4(0, 0, 0, i);
  {
    sycl::buffer number_buffer(numbers), scattered_buffer(scattered);
    sycl::buffer vector_buffer(vectors);
    queue.submit([&](sycl::handler &handler) {
      sycl::accessor number(number_buffer, handler), target(scattered_buffer, handler);
      sycl::accessor vector(vector_buffer, handler);
      sycl::local_accessor<uint16_t> narrow(length, handler);
      sycl::local_accessor<sycl::float4> wide(length, handler);
      handler.parallel_for(sycl::nd_range<1>(count, width), [=](sycl::nd_item<1> item) {
        auto at = [](auto &accessor, size_t i) {
          return accessor.template get_multi_ptr<sycl::access::decorated::yes>() + i;
        };
        const size_t first = item.get_group(0) * length;
        item.wait_for(item.async_work_group_copy(at(narrow, 0), at(number, 3 * first), length, 3),
                      item.async_work_group_copy(at(wide, 0), at(vector, first), length));
        for (size_t i = item.get_local_id(0); i < length; i += width) narrow[i] += wide[length - 1 - i].w();
        sycl::group_barrier(item.get_group());
        item.async_work_group_copy(at(target, 2 * first), at(narrow, 0), length, 2).wait();
      });
    });
  }
  CHECK_EACH(scattered, 2 * total, [](size_t at) {
    const size_t i = at / 2;
    return at % 2 ? 0 : 3 * i + (i / length * length + length - 1 - i % length);
  });
}

TEST(hierarchical_kernels_share_what_the_group_declares) {
  sycl::queue queue = test::queue();
  auto output = test::allocate<size_t>(queue, count);
  queue.submit([&](sycl::handler &handler) {
    handler.parallel_for_work_group(
        sycl::range(groups), sycl::range(width), [output = output.get()](sycl::group<1> group) {
          size_t ids[width], base = 1000 * group.get_group_id(0);
          group.parallel_for_work_item(
              [&](sycl::h_item<1> item) { ids[item.get_local_id(0)] = item.get_global_id(0); });
          base += ids[1];
          group.parallel_for_work_item([&](sycl::h_item<1> item) {
            output[item.get_global_id(0)] = base + ids[width - 1 - item.get_local_id(0)];
          });
        });
  });
  CHECK_EACH(test::download(queue, output.get(), count), count,
             [](size_t i) { return i / width * (1000 + 2 * width) + width - i % width; });
}
