// Launches: index spaces, arguments, local memory, collectives, and the features of programs.
#include <array>
#include <cassert>
#include <numeric>

#include "harness.hpp"

namespace experimental = sycl::ext::oneapi::experimental;
namespace info = sycl::info;

struct Line {
  int slope;
  float intercept;
};
constexpr sycl::specialization_id<int> factor(3);
constexpr sycl::specialization_id<Line> line(Line{1, 0.5f});

class Bundled;

namespace {

template <int Dimensions>
void check_every_item_runs_once(sycl::queue &queue, sycl::range<Dimensions> range) {
  const size_t count = range.size(), margin = 64;
  auto memory = test::allocate<uint32_t>(queue, count + margin);
  queue.memset(memory.get(), 0, (count + margin) * sizeof(uint32_t)).wait();
  queue.parallel_for(range, [=, marks = memory.get()](sycl::item<Dimensions> item) {
    if (item.get_range() == range) marks[item.get_linear_id()] += item.get_linear_id() + 1;
  });
  CHECK_EACH(test::download(queue, memory.get(), count + margin), count + margin,
             [&](size_t i) { return i < count ? i + 1 : 0; });
}

template <size_t Bytes>
void check_argument_of(sycl::queue &queue) {
  const size_t limit = queue.get_device().get_info<info::device::max_parameter_size>();
  if (Bytes >= limit) test::skip("the device takes ", limit, " bytes of arguments");
  constexpr size_t count = Bytes / sizeof(uint32_t);
  std::array<uint32_t, count> table;
  std::iota(table.begin(), table.end(), 1000);
  auto output = test::allocate<uint32_t>(queue, count);
  queue.parallel_for(sycl::nd_range<1>(count, 64), [=, output = output.get()](sycl::nd_item<1> item) {
    output[item.get_global_id(0)] = table[count - 1 - item.get_global_id(0)];
  });
  CHECK_EACH(test::download(queue, output.get(), count), count, [](size_t i) { return 999 + count - i; });
}

// Each group reverses its numbers through `bytes` of local memory.
void check_reversal_in_local_memory(sycl::queue &queue, size_t bytes) {
  const size_t count = bytes / sizeof(int), groups = 3, width = 128;
  auto output = test::allocate<int>(queue, groups * count);
  queue.submit([&](sycl::handler &handler) {
    sycl::local_accessor<int> scratch(count, handler);
    handler.parallel_for(sycl::nd_range<1>(groups * width, width), [=, output = output.get()](auto item) {
      const size_t base = item.get_group(0) * count;
      for (size_t i = item.get_local_id(0); i < count; i += width) scratch[i] = base + i;
      sycl::group_barrier(item.get_group());
      for (size_t i = item.get_local_id(0); i < count; i += width) output[base + i] = scratch[count - 1 - i];
    });
  });
  CHECK_EACH(test::download(queue, output.get(), groups * count), groups * count,
             [&](size_t i) { return i / count * count + count - 1 - i % count; });
}

// The launch is refused, Syclone's message holds both numbers, and the queue still works.
void check_refused(sycl::queue &queue, size_t value, size_t limit, const std::function<void()> &launch) {
  const std::string message = test::thrown_by(launch).what();
  const bool names_both =
      test::contains(message, test::text(value)) && test::contains(message, test::text(limit));
  if (!names_both && test::contains(test::describe(queue.get_device()), "Syclone")) {
    test::fail("expected ", value, " and ", limit, " in: ", message);
  }
  check_every_item_runs_once(queue, sycl::range(10));
}

// Every item writes where it is: `group * 1000 + local id`, at its global position.
void check_ids(sycl::queue &queue, sycl::range<3> groups, sycl::range<3> local) {
  const sycl::range<3> global = groups * local;
  auto output = test::allocate<size_t>(queue, global.size());
  queue.parallel_for(sycl::nd_range(global, local), [output = output.get()](sycl::nd_item<3> item) {
    output[item.get_global_linear_id()] = item.get_group_linear_id() * 1000 + item.get_local_linear_id();
  });
  CHECK_EACH(test::download(queue, output.get(), global.size()), global.size(), [&](size_t i) {
    const sycl::id<3> at(i / global[2] / global[1], i / global[2] % global[1], i % global[2]);
    auto linear = [](sycl::id<3> id, sycl::range<3> in) { return (id[0] * in[1] + id[1]) * in[2] + id[2]; };
    return linear(at / local, groups) * 1000 + linear(at % local, local);
  });
}

void launch_asserting(int value) {
  sycl::queue queue = test::queue();
  queue.parallel_for(4, [=]([[maybe_unused]] size_t i) { assert(int(i) != value && "three is out"); });
  queue.wait_and_throw();
}

}  // namespace

TEST(ranges_of_any_shape_run_each_item_once) {
  sycl::queue queue = test::queue();
  for (size_t count : {0, 1, 31, 1024, 1000003}) check_every_item_runs_once(queue, sycl::range(count));
  for (sycl::range<2> range : {sycl::range(1, 1), {257, 509}, {4096, 3}}) {
    check_every_item_runs_once(queue, range);
  }
  for (sycl::range<3> range : {sycl::range(7, 11, 13), {128, 1, 2}, {16, 16, 16}}) {
    check_every_item_runs_once(queue, range);
  }
}

TEST(nd_range_ids_are_consistent) {
  sycl::queue queue = test::queue();
  check_ids(queue, {2, 3, 4}, {3, 5, 7});
  check_ids(queue, {1, 1, 70000}, {1, 1, 2});
}

TEST(slow_dimensions_past_the_grid_limit_run_whole_or_are_refused) {
  sycl::queue queue = test::queue();
  try {
    check_ids(queue, {70001, 1, 1}, {1, 1, 2});
  } catch (const sycl::exception &) {
    // A native image reads its ids from the hardware, so its grid cannot be folded.
    CHECK(queue.get_backend() != sycl::backend::opencl);
    check_refused(queue, 70001, 65535, [&] { check_ids(queue, {70001, 1, 1}, {1, 1, 2}); });
  }
}

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wdeprecated-declarations"
TEST(global_offsets_shift_the_ids) {
  sycl::queue queue = test::queue(sycl::property::queue::in_order());
  const sycl::range<3> range(2, 4, 8);
  auto output = test::allocate<size_t>(queue, range.size());
  for (const sycl::id<3> offset : {sycl::id(5, 60, 700), {0, 0, 0}, {0, 1, 0}}) {
    queue.submit([&](sycl::handler &handler) {
      handler.parallel_for(sycl::nd_range(range, {1, 2, 4}, offset), [=, output = output.get()](auto item) {
        const sycl::id<3> id = item.get_global_id(), from_start = id - offset;
        output[from_start[0] * 32 + from_start[1] * 8 + from_start[2]] = id[0] << 32 | id[1] << 16 | id[2];
      });
    });
    CHECK_EACH(test::download(queue, output.get(), range.size()), range.size(), [&](size_t i) {
      return (offset[0] + i / 32) << 32 | (offset[1] + i / 8 % 4) << 16 | (offset[2] + i % 8);
    });
  }
}
#pragma clang diagnostic pop

TEST(a_required_work_group_size_is_used_and_enforced) {
  sycl::queue queue = test::queue();
  auto output = test::allocate<size_t>(queue, 1);
  auto kernel = [output = output.get()](sycl::nd_item<2> item) [[sycl::reqd_work_group_size(4, 16)]] {
    if (item.get_global_linear_id() == 0) *output = item.get_local_range(0) * 100 + item.get_local_range(1);
  };
  auto launch = [&](sycl::range<2> local) { queue.parallel_for(sycl::nd_range<2>({16, 32}, local), kernel); };
  CHECK(test::thrown_by([&] { launch({16, 4}); }).code() == sycl::errc::nd_range);
  launch({4, 16});
  CHECK_EQ(test::download(queue, output.get(), 1)[0], 416);
}

TEST(a_work_group_past_the_limit_is_refused) {
  sycl::queue queue = test::queue();
  const size_t limit = queue.get_device().get_info<info::device::max_work_group_size>();
  auto refusal = [&](sycl::range<3> local) {
    return test::thrown_by([&] { check_ids(queue, {1, 1, 1}, local); });
  };
  CHECK(refusal({1, 2, limit}).code() == sycl::errc::nd_range);
  CHECK(test::contains(refusal({1, 1, 2 * limit}).what(), test::text(limit)));
  check_ids(queue, {1, 1, 2}, {1, 2, 8});
}

TEST(a_work_group_that_does_not_divide_the_range_is_refused) {
  sycl::queue queue = test::queue();
  const auto error = test::thrown_by([&] { queue.parallel_for(sycl::nd_range<1>(100, 32), [](auto) {}); });
  CHECK(error.code() == sycl::errc::nd_range);
}

TEST(arguments_of_mixed_sizes_keep_their_values) {
  sycl::queue queue = test::queue();
  struct alignas(16) Wide {
    uint8_t tag;
    uint64_t value;
  };
  auto output = test::allocate<int64_t>(queue, 7);
  // Variables, so that the compiler cannot fold them into the kernel.
  int8_t tiny = -5;
  Wide wide{200, 1ull << 40};
  uint16_t small = 60000;
  sycl::int3 vector(7, 8, 9);
  bool flag = true;
  float real = 2.5f;
  queue.single_task([=, output = output.get()] {
    const int64_t values[] = {tiny, wide.tag, int64_t(wide.value), small, vector.z(), flag, int(real * 2)};
    for (int i = 0; i < 7; ++i) output[i] = values[i];
  });
  CHECK(test::download(queue, output.get(), 7) == std::vector<int64_t>{-5, 200, 1ll << 40, 60000, 9, 1, 5});
}

TEST(an_argument_of_8_kib_arrives_whole) {
  sycl::queue queue = test::queue();
  check_argument_of<8 << 10>(queue);
}

TEST(an_argument_of_30_kib_arrives_whole) {
  sycl::queue queue = test::queue();
  check_argument_of<30 << 10>(queue);
}

TEST(local_accessors_are_aligned_and_apart) {
  sycl::queue queue = test::queue();
  auto output = test::allocate<int64_t>(queue, 64);
  queue.submit([&](sycl::handler &handler) {
    sycl::local_accessor<uint8_t> bytes(33, handler);
    sycl::local_accessor<sycl::long2> pairs(32, handler);
    sycl::local_accessor<int16_t> shorts(35, handler);
    handler.parallel_for(sycl::nd_range<1>(64, 32), [=, output = output.get()](sycl::nd_item<1> item) {
      int *fixed = *sycl::ext::oneapi::group_local_memory<int[32]>(item.get_group());
      const int own = item.get_local_id(0), other = 31 - own;
      bytes[own] = own;
      pairs[own] = sycl::long2(10 * own, 100 * own);
      shorts[own] = 1000 * own;
      fixed[own] = 10000 * own;
      sycl::group_barrier(item.get_group());
      const int64_t sum = bytes[other] + pairs[other].x() + pairs[other].y() + shorts[other] + fixed[other];
      output[item.get_global_id(0)] = reinterpret_cast<uintptr_t>(&pairs[0]) % 16 == 0 ? sum : -1;
    });
  });
  CHECK_EACH(test::download(queue, output.get(), 64), 64, [](size_t i) { return 11111 * (31 - i % 32); });
}

TEST(local_memory_over_48_kib_needs_no_setting) {
  sycl::queue queue = test::queue();
  const size_t limit = queue.get_device().get_info<info::device::local_mem_size>();
  check_reversal_in_local_memory(queue, 4 << 10);
  if (limit <= 48 << 10) test::skip("the device has ", limit, " bytes of local memory");
  for (size_t bytes : {size_t(49) << 10, limit, size_t(512)}) check_reversal_in_local_memory(queue, bytes);
}

TEST(local_memory_past_the_limit_is_refused) {
  sycl::queue queue = test::queue();
  const size_t limit = queue.get_device().get_info<info::device::local_mem_size>();
  check_refused(queue, 2 * limit, limit, [&] { check_reversal_in_local_memory(queue, 2 * limit); });
}

TEST(reductions_match_the_host) {
  sycl::queue queue = test::queue();
  constexpr size_t count = 300007;
  auto value_at = [](size_t i) { return int(i * 7919 % 10007) - 5000; };
  int64_t sum = 5, expected_sum = 5;
  int largest = 0, expected_largest = 0;
  float halves = 0;
  {
    sycl::buffer sum_buffer(&sum, sycl::range(1));
    sycl::buffer largest_buffer(&largest, sycl::range(1));
    sycl::buffer halves_buffer(&halves, sycl::range(1));
    queue.submit([&](sycl::handler &handler) {
      handler.parallel_for(sycl::range(count), sycl::reduction(sum_buffer, handler, sycl::plus<>()),
                           sycl::reduction(largest_buffer, handler, sycl::maximum<>()),
                           [=](sycl::id<1> i, auto &sum, auto &largest) {
                             sum += value_at(i);
                             largest.combine(value_at(i));
                           });
    });
    queue.submit([&](sycl::handler &handler) {
      handler.parallel_for(sycl::nd_range<1>(1 << 16, 128),
                           sycl::reduction(halves_buffer, handler, sycl::plus<>()),
                           [](sycl::nd_item<1>, auto &halves) { halves += 0.5f; });
    });
  }
  for (size_t i = 0; i < count; ++i) {
    expected_sum += value_at(i);
    expected_largest = std::max(expected_largest, value_at(i));
  }
  CHECK_EQ(sum, expected_sum);
  CHECK_EQ(largest, expected_largest);
  CHECK_EQ(halves, 1 << 15);
}

TEST(group_algorithms_match_the_host) {
  sycl::queue queue = test::queue();
  struct Results {
    int sum, before, through, third, any, all, lane, lanes, lane_sum, mirrored;
  };
  for (const size_t width : {64, 100, 256}) {
    const size_t count = 3 * width;
    auto output = test::allocate<Results>(queue, count);
    queue.parallel_for(sycl::nd_range<1>(count, width), [output = output.get()](sycl::nd_item<1> item) {
      const auto group = item.get_group();
      const auto sub_group = item.get_sub_group();
      const int id = item.get_global_id(0), lane = sub_group.get_local_linear_id();
      const int lanes = sub_group.get_local_linear_range();
      output[id] = {sycl::reduce_over_group(group, id, sycl::plus<>()),
                    sycl::exclusive_scan_over_group(group, id, sycl::plus<>()),
                    sycl::inclusive_scan_over_group(group, id, sycl::plus<>()),
                    sycl::group_broadcast(group, id, 2),
                    sycl::any_of_group(group, id == 5),
                    sycl::all_of_group(group, id != 5),
                    lane,
                    lanes,
                    sycl::reduce_over_group(sub_group, id, sycl::plus<>()),
                    sycl::select_from_group(sub_group, id, lanes - 1 - lane)};
    });
    const auto results = test::download(queue, output.get(), count);
    auto sum_of = [](int first, int end) { return (first + end - 1) * (end - first) / 2; };
    for (int id = 0; id < int(count); ++id) {
      const Results &result = results[id];
      const int first = id / width * width, first_lane = id - result.lane;
      CHECK_EQ(result.sum, sum_of(first, first + width));
      CHECK_EQ(result.before, sum_of(first, id));
      CHECK_EQ(result.through, sum_of(first, id + 1));
      CHECK_EQ(result.third, first + 2);
      CHECK_EQ(result.any, first == 0);
      CHECK_EQ(result.all, first != 0);
      CHECK_EQ(result.lane_sum, sum_of(first_lane, first_lane + result.lanes));
      CHECK_EQ(result.mirrored, first_lane + result.lanes - 1 - result.lane);
    }
  }
}

TEST(atomics_lose_no_update) {
  sycl::queue queue = test::queue();
  auto bins = test::allocate<int>(queue, 7);
  queue.memset(bins.get(), 0, 7 * sizeof(int)).wait();
  queue.parallel_for(70000, [bins = bins.get()](size_t i) {
    sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>{bins[i % 7]} += i % 7;
  });
  CHECK_EACH(test::download(queue, bins.get(), 7), 7, [](size_t i) { return 10000 * i; });
}

TEST(specialization_constants_take_defaults_and_new_values) {
  sycl::queue queue = test::queue();
  auto output = test::allocate<float>(queue, 1);
  auto evaluate = [&](const std::function<void(sycl::handler &)> &specialize) {
    queue.submit([&](sycl::handler &handler) {
      specialize(handler);
      handler.single_task([output = output.get()](sycl::kernel_handler kernel) {
        const Line chosen = kernel.get_specialization_constant<line>();
        *output = kernel.get_specialization_constant<factor>() * chosen.slope + chosen.intercept;
      });
    });
    return test::download(queue, output.get(), 1)[0];
  };
  CHECK_EQ(evaluate([](auto &) {}), 3.5f);
  CHECK_EQ(evaluate([](sycl::handler &handler) { handler.set_specialization_constant<factor>(7); }), 7.5f);
  CHECK_EQ(evaluate([](sycl::handler &handler) { handler.set_specialization_constant<line>({10, 2}); }), 32);
  CHECK_EQ(evaluate([](auto &) {}), 3.5f);
}

TEST(kernel_bundles_build_describe_and_run_kernels) {
  sycl::queue queue = test::queue();
  const sycl::device device = queue.get_device();
  const sycl::context context = queue.get_context();
  const sycl::kernel_id id = sycl::get_kernel_id<Bundled>();
  auto output = test::allocate<size_t>(queue, 1);
  auto check = [&](const sycl::kernel_bundle<sycl::bundle_state::executable> &bundle) {
    const sycl::kernel kernel = bundle.get_kernel(id);
    const size_t widest = kernel.get_info<info::kernel_device_specific::work_group_size>(device);
    CHECK(widest <= device.get_info<info::device::max_work_group_size>());
    CHECK(kernel.get_info<info::kernel_device_specific::preferred_work_group_size_multiple>(device) >= 1);
    CHECK(kernel.get_context() == context);
    queue.memset(output.get(), 0, sizeof(size_t)).wait();
    queue.submit([&](sycl::handler &handler) {
      handler.use_kernel_bundle(bundle);
      handler.parallel_for<Bundled>(sycl::nd_range<1>(widest, widest), [output = output.get()](auto item) {
        if (item.get_local_id(0) == 0) *output = item.get_local_range(0);
      });
    });
    CHECK_EQ(test::download(queue, output.get(), 1)[0], widest);
  };
  check(sycl::get_kernel_bundle<sycl::bundle_state::executable>(context, {device}, {id}));
  // Native images are born executable.
  if (!sycl::has_kernel_bundle<sycl::bundle_state::input>(context, {device}, {id})) return;
  const auto input = sycl::get_kernel_bundle<sycl::bundle_state::input>(context, {device}, {id});
  check(sycl::build(input));
  check(sycl::link(sycl::compile(input)));
}

TEST(printf_and_streams_reach_stdout) {
  const std::string output = test::output_of([] {
    sycl::queue queue = test::queue();
    queue.parallel_for(2, [](size_t i) { experimental::printf("item %d of %lu, %c\n", int(i), 2ul, 'x'); });
    queue.submit([](sycl::handler &handler) {
      sycl::stream stream(1024, 128, handler);
      handler.single_task([=] { stream << "streamed " << 42 << sycl::endl; });
    });
    queue.wait_and_throw();
  });
  for (const char *expected : {"item 0 of 2, x\n", "item 1 of 2, x\n", "streamed 42\n"}) {
    if (!test::contains(output, expected)) test::fail("expected ", expected, "in: ", output);
  }
}

TEST(only_a_false_assertion_stops_the_program) {
  CHECK(!test::contains(test::output_of([] { launch_asserting(4); }), "three is out"));
  const test::Outcome outcome = test::in_child([] { launch_asserting(3); });
  if (!test::contains(outcome.output, "three is out")) test::fail("no assertion in: ", outcome.output);
  CHECK(outcome.status == 1 || outcome.status == 128 + SIGABRT);
}
