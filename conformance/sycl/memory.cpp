// Unified shared memory, buffers and device globals.
#include <array>
#include <numeric>

#include "harness.hpp"

namespace experimental = sycl::ext::oneapi::experimental;

experimental::device_global<int[4]> shared_counters;
// Needs all the kernels of this file to be in one image.
experimental::device_global<int, decltype(experimental::properties(experimental::device_image_scope))>
    image_counter;

namespace {

using sycl::usm::alloc;

void for_each_usm_kind(const std::function<void(alloc)> &body) {
  const sycl::device device = test::device();
  CHECK(device.has(sycl::aspect::usm_device_allocations));
  body(alloc::device);
  if (device.has(sycl::aspect::usm_host_allocations)) body(alloc::host);
  if (device.has(sycl::aspect::usm_shared_allocations)) body(alloc::shared);
}

std::vector<int> counting(size_t count) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

template <int Dimensions>
sycl::event add_to(sycl::queue &queue, sycl::buffer<int, Dimensions> &buffer, int amount) {
  return queue.submit([&](sycl::handler &handler) {
    sycl::accessor values(buffer, handler);
    handler.parallel_for(buffer.get_range(), [=](sycl::id<Dimensions> i) { values[i] += amount; });
  });
}

void check_taking_turns(sycl::queue first, sycl::queue second) {
  auto values = counting(3000);
  {
    sycl::buffer buffer(values);
    for (int round = 0; round < 3; ++round) {
      add_to(first, buffer, 1);
      add_to(second, buffer, 10);
    }
  }
  CHECK_EACH(values, values.size(), [](size_t i) { return i + 33; });
}

// Fills from an odd address, and checks the bytes on both sides too.
template <size_t Width>
void check_fill(sycl::queue &queue) {
  using Pattern = std::array<uint8_t, Width>;
  constexpr size_t count = 1001, margin = 3, size = count * Width + 2 * margin;
  Pattern pattern;
  std::iota(pattern.begin(), pattern.end(), 1);
  auto bytes = test::allocate<uint8_t>(queue, size);
  queue.memset(bytes.get(), 0xEE, size).wait();
  queue.fill(bytes.get() + margin, pattern, count);
  CHECK_EACH(test::download(queue, bytes.get(), size), size, [&](size_t i) {
    return i < margin || i >= size - margin ? 0xEE : pattern[(i - margin) % Width];
  });
}

}  // namespace

TEST(usm_kernels_read_and_write_every_kind) {
  sycl::queue queue = test::queue();
  constexpr size_t count = 100003;
  const auto input = counting(count);
  for_each_usm_kind([&](alloc kind) {
    auto memory = test::allocate<int>(queue, count, kind);
    int *values = memory.get();
    auto copied = queue.copy(input.data(), values, count);
    queue.parallel_for(count, copied, [=](size_t i) { values[i] = 3 * values[i] + 1; }).wait();
    auto expected = [](size_t i) { return 3 * i + 1; };
    if (kind != alloc::device) CHECK_EACH(values, count, expected);
    CHECK_EACH(test::download(queue, values, count), count, expected);
  });
}

TEST(usm_copies_between_every_pair_of_kinds) {
  sycl::queue queue = test::queue(sycl::property::queue::in_order());
  constexpr size_t count = 5000;
  const auto input = counting(count);
  for_each_usm_kind([&](alloc from) {
    for_each_usm_kind([&](alloc to) {
      auto source = test::allocate<int>(queue, count, from), target = test::allocate<int>(queue, count, to);
      queue.copy(input.data(), source.get(), count);
      queue.memset(target.get(), 0xFF, count * sizeof(int));
      queue.copy(source.get() + 7, target.get() + 1, count - 7);
      CHECK_EACH(test::download(queue, target.get(), count), count,
                 [](size_t i) { return i == 0 || i > count - 7 ? -1 : int(i + 6); });
    });
  });
}

TEST(usm_large_pageable_copies_arrive_whole) {
  sycl::queue queue = test::queue();
  constexpr size_t count = (12 << 20) + 5;
  const auto input = counting(count);
  auto values = test::allocate<int>(queue, count);
  queue.copy(input.data() + 1, values.get(), count - 1);
  CHECK_EACH(test::download(queue, values.get(), count - 1), count - 1, [](size_t i) { return i + 1; });
}

TEST(usm_fills_take_any_width_at_any_alignment) {
  sycl::queue queue = test::queue();
  check_fill<1>(queue);
  check_fill<2>(queue);
  check_fill<3>(queue);
  check_fill<12>(queue);
  check_fill<64>(queue);
  check_fill<129>(queue);
}

TEST(usm_2d_operations_leave_the_padding_alone) {
  sycl::queue queue = test::queue(sycl::property::queue::in_order());
  constexpr size_t width = 13, height = 9, pitch = 17, host_pitch = 20, count = pitch * height;
  const auto input = counting(host_pitch * height);
  for_each_usm_kind([&](alloc kind) {
    auto first = test::allocate<int>(queue, count, kind), second = test::allocate<int>(queue, count);
    auto check_rows = [&](const int *values, auto inside) {
      CHECK_EACH(test::download(queue, values, count), count,
                 [&](size_t i) { return i % pitch < width ? int(inside(i / pitch, i % pitch)) : -1; });
    };
    auto copied = [](size_t row, size_t column) { return row * host_pitch + column; };
    queue.memset(first.get(), 0xFF, count * sizeof(int));
    queue.memset(second.get(), 0xFF, count * sizeof(int));

    queue.ext_oneapi_memset2d(first.get(), pitch * sizeof(int), 2, width * sizeof(int), height);
    check_rows(first.get(), [](size_t, size_t) { return 0x02020202; });
    queue.ext_oneapi_fill2d(first.get(), pitch, 0x01020304, width, height);
    check_rows(first.get(), [](size_t, size_t) { return 0x01020304; });
    queue.ext_oneapi_copy2d(input.data(), host_pitch, first.get(), pitch, width, height);
    check_rows(first.get(), copied);
    queue.ext_oneapi_copy2d(first.get(), pitch, second.get(), pitch, width, height);
    check_rows(second.get(), copied);

    std::vector<int> packed(width * height);
    queue.ext_oneapi_copy2d(first.get(), pitch, packed.data(), width, width, height).wait();
    CHECK_EACH(packed, packed.size(), [&](size_t i) { return copied(i / width, i % width); });
  });
}

TEST(a_sub_buffer_of_const_data_can_be_read) {
  const auto input = counting(1024);
  sycl::buffer<int> whole(input.data(), input.size()), part(whole, 512, 64);
  std::vector<int> output(64);
  sycl::queue queue = test::queue();
  queue.submit([&](sycl::handler &handler) {
    handler.copy(sycl::accessor(part, handler, sycl::read_only), output.data());
  });
  queue.wait_and_throw();
  CHECK_EACH(output, 64, [&](size_t i) { return input[512 + i]; });
}

TEST(usm_hints_change_no_data) {
#if UNIFIED_RUNTIME
  const int advice_kinds[] = {UR_USM_ADVICE_FLAG_SET_READ_MOSTLY, UR_USM_ADVICE_FLAG_SET_PREFERRED_LOCATION,
                              UR_USM_ADVICE_FLAG_SET_ACCESSED_BY_HOST, UR_USM_ADVICE_FLAG_DEFAULT};
#else
  const int advice_kinds[] = {PI_MEM_ADVICE_CUDA_SET_READ_MOSTLY, PI_MEM_ADVICE_CUDA_SET_PREFERRED_LOCATION,
                              PI_MEM_ADVICE_CUDA_SET_ACCESSED_BY_HOST, PI_MEM_ADVICE_RESET};
#endif
  sycl::queue queue = test::queue(sycl::property::queue::in_order());
  constexpr size_t count = 1 << 16;
  const auto input = counting(count);
  for_each_usm_kind([&](alloc kind) {
    auto values = test::allocate<int>(queue, count, kind);
    queue.copy(input.data(), values.get(), count);
    queue.prefetch(values.get() + 3, 1000).wait_and_throw();
    for (int advice : advice_kinds) {
      queue.mem_advise(values.get(), count * sizeof(int), advice).wait_and_throw();
    }
    CHECK(test::download(queue, values.get(), count) == input);
  });
}

TEST(usm_pointer_queries_know_interior_and_foreign_pointers) {
  sycl::queue queue = test::queue();
  const sycl::context context = queue.get_context();
  for_each_usm_kind([&](alloc kind) {
    auto bytes = test::allocate<char>(queue, 1000, kind);
    for (size_t offset : {0, 1, 999}) {
      CHECK(sycl::get_pointer_type(bytes.get() + offset, context) == kind);
      if (kind == alloc::host) continue;
      CHECK(sycl::get_pointer_device(bytes.get() + offset, context) == queue.get_device());
    }
  });
  const auto on_heap = counting(10);
  CHECK(sycl::get_pointer_type(on_heap.data(), context) == alloc::unknown);
  CHECK(sycl::get_pointer_type(&queue, context) == alloc::unknown);
}

TEST(usm_honours_alignment) {
  sycl::queue queue = test::queue();
  for_each_usm_kind([&](alloc kind) {
    for (size_t alignment : {8, 64, 128}) {
      auto neighbour = test::allocate<char>(queue, 1, kind);
      void *pointer = sycl::aligned_alloc(alignment, 24, queue, kind);
      CHECK(pointer != nullptr);
      CHECK_EQ(reinterpret_cast<uintptr_t>(pointer) % alignment, 0);
      sycl::free(pointer, queue);
    }
  });
}

TEST(usm_refuses_an_impossible_size_and_carries_on) {
  sycl::queue queue = test::queue();
  for_each_usm_kind([&](alloc kind) { CHECK(sycl::malloc(size_t(1) << 60, queue, kind) == nullptr); });
  check_fill<3>(queue);
}

TEST(usm_kernels_follow_pointers_stored_in_memory) {
  REQUIRE_ASPECT(usm_shared_allocations);
  sycl::queue queue = test::queue();
  auto leaf = test::allocate<int>(queue, 1);
  auto root = test::allocate<int *>(queue, 1, alloc::shared);
  root[0] = leaf.get();
  queue.single_task([root = root.get()] { **root = 42; });
  CHECK_EQ(test::download(queue, leaf.get(), 1)[0], 42);
}

TEST(buffer_writes_back_to_its_host_data) {
  sycl::queue queue = test::queue();
  for (const sycl::property_list &properties :
       {sycl::property_list{}, sycl::property_list{sycl::property::buffer::use_host_ptr()}}) {
    auto values = counting(10007);
    {
      sycl::buffer<int> buffer(values.data(), values.size(), properties);
      add_to(queue, buffer, 5);
      add_to(queue, buffer, 6);
    }
    CHECK_EACH(values, values.size(), [](size_t i) { return i + 11; });
  }
}

TEST(buffer_leaves_constant_host_data_alone) {
  sycl::queue queue = test::queue();
  const auto input = counting(1000);
  std::vector<int> output(input.size());
  {
    sycl::buffer<int> buffer(input.data(), input.size());
    buffer.set_final_data(output.data());
    add_to(queue, buffer, 5);
  }
  CHECK(input == counting(1000));
  CHECK_EACH(output, output.size(), [](size_t i) { return i + 5; });
}

TEST(buffer_alternates_between_host_accessors_and_kernels) {
  sycl::queue queue = test::queue();
  constexpr size_t count = 4099;
  sycl::buffer<int> buffer(count);
  {
    sycl::host_accessor values(buffer, sycl::write_only, sycl::no_init);
    std::iota(values.begin(), values.end(), 0);
  }
  for (int round = 0; round < 3; ++round) {
    add_to(queue, buffer, 1);
    sycl::host_accessor values(buffer);
    for (int &value : values) value *= 2;
  }
  CHECK_EACH(sycl::host_accessor(buffer, sycl::read_only), count, [](size_t i) { return 8 * i + 14; });
}

TEST(buffer_in_pinned_memory_is_seen_by_host_and_device) {
  sycl::queue queue = test::queue();
  sycl::buffer<int> buffer(1000, {sycl::ext::oneapi::property::buffer::use_pinned_host_memory()});
  queue.submit([&](sycl::handler &handler) { handler.fill(sycl::accessor(buffer, handler), 7); });
  sycl::host_accessor{buffer}[500] = 20;
  add_to(queue, buffer, 1);
  CHECK_EACH(sycl::host_accessor(buffer), 1000, [](size_t i) { return i == 500 ? 21 : 8; });
}

TEST(buffer_shares_its_memory_with_sub_buffers) {
  sycl::queue queue = test::queue();
  const size_t part = queue.get_device().get_info<sycl::info::device::mem_base_addr_align>();
  auto values = counting(4 * part);
  {
    sycl::buffer<int> whole(values.data(), values.size());
    sycl::buffer<int> second(whole, part, part), fourth(whole, 3 * part, part);
    add_to(queue, second, 100);
    add_to(queue, whole, 1);
    add_to(queue, fourth, 300);
    CHECK_EACH(sycl::host_accessor(second), part, [&](size_t i) { return part + i + 101; });
  }
  CHECK_EACH(values, values.size(), [&](size_t i) { return i + 1 + (i / part % 2 ? i / part * 100 : 0); });
}

TEST(buffer_ranged_copies_move_only_their_box) {
  sycl::queue queue = test::queue();
  const sycl::range<3> from_shape(5, 6, 7), to_shape(4, 8, 9), box(2, 3, 4);
  const sycl::id<3> from_corner(1, 2, 3), to_corner(2, 1, 5);
  auto from_values = counting(from_shape.size());
  std::vector<int> to_values(to_shape.size(), -1), packed(box.size());
  auto in_box = [](size_t z, size_t y, size_t x) { return int(((z + 1) * 6 + y + 2) * 7 + x + 3); };
  auto in_target = [&](size_t i) {
    const size_t z = i / 72 - 2, y = i / 9 % 8 - 1, x = i % 9 - 5;
    return z < 2 && y < 3 && x < 4 ? in_box(z, y, x) : -1;
  };
  sycl::buffer from(from_values.data(), from_shape);
  auto check_copy_from = [&](auto source_for) {
    std::fill(to_values.begin(), to_values.end(), -1);
    {
      sycl::buffer to(to_values.data(), to_shape);
      queue.submit([&](sycl::handler &handler) {
        handler.copy(source_for(handler), sycl::accessor(to, handler, box, to_corner, sycl::write_only));
      });
    }
    CHECK_EACH(to_values, to_values.size(), in_target);
  };
  auto source_box = [&](sycl::handler &handler) {
    return sycl::accessor(from, handler, box, from_corner, sycl::read_only);
  };

  queue.submit([&](sycl::handler &handler) { handler.copy(source_box(handler), packed.data()); }).wait();
  CHECK_EACH(packed, packed.size(), [&](size_t i) { return in_box(i / 12, i / 4 % 3, i % 4); });
  check_copy_from(source_box);
  check_copy_from([&](sycl::handler &) { return packed.data(); });
}

TEST(buffer_fills_cover_only_their_range) {
  sycl::queue queue = test::queue();
  auto check = [&](auto zero, auto pattern) {
    std::vector values(1000, zero);
    {
      sycl::buffer buffer(values);
      queue.submit([&](sycl::handler &handler) {
        handler.fill(sycl::accessor(buffer, handler, sycl::range(901), sycl::id(33)), pattern);
      });
    }
    for (size_t i = 0; i < values.size(); ++i) CHECK(values[i] == (i >= 33 && i < 934 ? pattern : zero));
  };
  check(uint8_t(0), uint8_t(7));
  check(uint16_t(0), uint16_t(0x0102));
  check(uint64_t(0), uint64_t(0x0102030405060708));
  check(std::array<int, 3>{}, std::array{1, 2, 3});
  check(std::array<int, 8>{}, std::array{1, 2, 3, 4, 5, 6, 7, 8});
}

TEST(buffer_moves_between_contexts) {
  const sycl::device device = test::device();
  check_taking_turns(test::queue(), sycl::queue(sycl::context(device), device));
}

TEST(buffer_migrates_between_the_devices_of_a_context) {
  const auto devices = test::device().get_platform().get_devices();
  if (devices.size() < 2) test::skip("the platform has one device");
  const sycl::context context(devices);
  check_taking_turns(sycl::queue(context, devices[0]), sycl::queue(context, devices[1]));
}

TEST(device_globals_start_at_zero_and_persist) {
  sycl::queue queue = test::queue(sycl::property::queue::in_order());
  const int middle[2] = {20, 30};
  int counters[4], counter = 0;
  queue.memcpy(shared_counters, middle, sizeof middle, sizeof(int));
  for (int round = 0; round < 2; ++round) {
    queue.single_task([] {
      for (int i = 0; i < 4; ++i) shared_counters[i] += i + 1;
    });
  }
  queue.memcpy(counters, shared_counters).wait();
  CHECK_EACH(counters, 4, [](size_t i) { return std::array{2, 24, 36, 8}[i]; });

  auto increment = [] { image_counter.get() += 1; };
  queue.single_task(increment);
  queue.copy(image_counter, &counter).wait();
  CHECK_EQ(counter, 1);
  queue.copy(middle, image_counter);
  queue.single_task(increment);
  queue.copy(image_counter, &counter).wait();
  CHECK_EQ(counter, 21);
}
