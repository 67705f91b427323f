// What DPC++'s AMD images need from a plugin. On the simulator, launches_twins.cu stands in.
#include <numeric>

#include "harness.hpp"

class Scale;
class Ids;
class Reverse;
class Increment;
class Accumulate;

// No kernel uses `double`, so that there is one image: DPC++ would look for this in any of several.
sycl::ext::oneapi::experimental::device_global<int, decltype(sycl::ext::oneapi::experimental::properties(
                                                        sycl::ext::oneapi::experimental::device_image_scope))>
    total;

TEST(copies_and_launches) {
  constexpr size_t count = 1000;
  auto queue = test::queue();
  CHECK(queue.get_backend() == sycl::backend::ext_oneapi_hip);
  auto memory = test::allocate<float>(queue, count);
  std::vector<float> values(count);
  std::iota(values.begin(), values.end(), 0);
  const auto copied = queue.copy(values.data(), memory.get(), count);
  // The widths differ, so that the arguments need padding.
  queue.parallel_for<Scale>(sycl::nd_range<1>(count, 50), copied,
                            [bias = char{3}, data = memory.get(), factor = 0.5f](sycl::nd_item<1> item) {
                              data[item.get_global_id(0)] = data[item.get_global_id(0)] * factor + bias;
                            });
  CHECK_EACH(test::download(queue, memory.get(), count), count, [](size_t i) { return i * 0.5 + 3; });
}

TEST(global_offset) {
  auto queue = test::queue();
  auto memory = test::allocate<size_t>(queue, 4 * 6);
  for (const sycl::id<2> offset : {sycl::id<2>(30, 5), sycl::id<2>(0, 0)}) {
// SYCL 2020 deprecates offsets, and programs still use them.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wdeprecated-declarations"
    const sycl::nd_range<2> range({4, 6}, {2, 3}, offset);
#pragma clang diagnostic pop
    queue.parallel_for<Ids>(range, [out = memory.get()](sycl::nd_item<2> item) {
      out[item.get_global_linear_id()] = item.get_global_id(0) * 100 + item.get_global_id(1);
    });
    CHECK_EACH(test::download(queue, memory.get(), 4 * 6), 4 * 6,
               [&](size_t i) { return (offset[0] + i / 6) * 100 + offset[1] + i % 6; });
  }
}

TEST(local_memory) {
  static constexpr size_t group = 64, count = 3 * group;
  auto queue = test::queue();
  auto memory = test::allocate<long>(queue, count);
  queue.submit([&](sycl::handler &handler) {
    // The odd size leaves the second block to be aligned.
    sycl::local_accessor<char> tags(group + 1, handler);
    sycl::local_accessor<long> ids(group, handler);
    handler.parallel_for<Reverse>(sycl::nd_range<1>(count, group), [=, out = memory.get()](auto item) {
      const size_t mine = item.get_local_id(0), opposite = group - 1 - mine;
      tags[mine] = mine;
      ids[mine] = item.get_global_id(0);
      sycl::group_barrier(item.get_group());
      out[item.get_global_id(0)] = ids[opposite] * 100 + tags[opposite];
    });
  });
  CHECK_EACH(test::download(queue, memory.get(), count), count,
             [](size_t i) { return (i ^ (group - 1)) * 100 + group - 1 - i % group; });
}

TEST(buffer_migrates_between_devices) {
  constexpr size_t count = 256;
  const auto devices = test::device().get_platform().get_devices();
  if (devices.size() < 2) test::skip("the platform has one device");
  const sycl::context context(devices);
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 0);
  {
    sycl::buffer buffer(values);
    sycl::queue queues[] = {{context, devices[0]}, {context, devices[1]}};
    for (int turn = 0; turn < 5; ++turn) {
      queues[turn % 2].submit([&](sycl::handler &handler) {
        sycl::accessor data(buffer, handler);
        handler.parallel_for<Increment>(sycl::nd_range<1>(count, 64),
                                        [=](sycl::nd_item<1> item) { ++data[item.get_global_id(0)]; });
      });
    }
  }
  CHECK_EACH(values, count, [](size_t i) { return i + 5; });
}

TEST(device_global) {
  auto queue = test::queue({sycl::property::queue::in_order()});
  int value = 40;
  queue.copy(&value, total);
  queue.single_task<Accumulate>([amount = 2] { total += amount; });
  queue.copy(total, &value).wait_and_throw();
  CHECK_EQ(value, 42);
}
