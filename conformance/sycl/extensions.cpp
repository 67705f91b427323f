// Graphs, and the extensions for memory and launches.
#include <numeric>

#include "harness.hpp"
#if UNIFIED_RUNTIME
#include <sycl/ext/oneapi/experimental/async_alloc/async_alloc.hpp>
#include <sycl/ext/oneapi/experimental/async_alloc/memory_pool.hpp>
#endif

namespace {

namespace experimental = sycl::ext::oneapi::experimental;
namespace graph_property = experimental::property::graph;

constexpr size_t length = 1024;

sycl::queue in_order() { return test::queue(sycl::property::queue::in_order()); }

void append(sycl::handler &handler, uint32_t *data, uint32_t digit) {
  handler.parallel_for(length, [=](size_t i) { data[i] = data[i] * 10 + digit; });
}

void append(sycl::queue &queue, uint32_t *data, uint32_t digit) {
  queue.submit([&](sycl::handler &handler) { append(handler, data, digit); });
}

void check_all(sycl::queue &queue, const uint32_t *data, uint32_t expected) {
  CHECK_EACH(test::download(queue, data, length), length, [=](size_t) { return expected; });
}

}  // namespace

TEST(a_recorded_graph_runs_each_time_and_not_before) {
  sycl::queue queue = in_order();
  const auto data = test::allocate<uint32_t>(queue, length);
  std::vector<uint32_t> result(length);
  queue.fill(data.get(), 0u, length).wait();

  experimental::command_graph graph(queue.get_context(), queue.get_device());
  graph.begin_recording(queue);
  append(queue, data.get(), 1);
  append(queue, data.get(), 2);
  queue.copy(data.get(), result.data(), length);
  graph.end_recording();
  auto executable = graph.finalize();
  check_all(queue, data.get(), 0);
  for (int run = 0; run < 3; ++run) queue.ext_oneapi_graph(executable);
  queue.wait_and_throw();
  CHECK_EACH(result, length, [](size_t) { return 121212; });
}

TEST(a_graph_joins_its_branches_and_uses_buffers) {
  sycl::queue queue = test::queue();
  const auto left = test::allocate<uint32_t>(queue, length), right = test::allocate<uint32_t>(queue, length);
  sycl::buffer<uint32_t> sums(length);
  {
    experimental::command_graph graph(queue.get_context(), queue.get_device(),
                                      {graph_property::assume_buffer_outlives_graph()});
    const auto branch = [&](uint32_t *data, uint32_t digit) {
      auto filled = graph.add([&](sycl::handler &handler) { handler.fill(data, digit, length); });
      return graph.add([&](sycl::handler &handler) { append(handler, data, digit); },
                       {experimental::property::node::depends_on(filled)});
    };
    const auto join = [&](sycl::handler &handler) {
      sycl::accessor sum(sums, handler, sycl::write_only);
      handler.parallel_for(length,
                           [=, a = left.get(), b = right.get()](size_t i) { sum[i] = a[i] * b[i] + i; });
    };
    graph.add(join,
              {experimental::property::node::depends_on(branch(left.get(), 1), branch(right.get(), 2))});
    queue.ext_oneapi_graph(graph.finalize()).wait_and_throw();
  }
  CHECK_EACH(sums.get_host_access(), length, [](size_t i) { return 11 * 22 + i; });
}

TEST(memory_that_is_prepared_for_copies_is_copied) {
  sycl::queue queue = in_order();
  std::vector<uint32_t> values(1 << 18);
  std::iota(values.begin(), values.end(), 0);
  const auto data = test::allocate<uint32_t>(queue, values.size());
  experimental::prepare_for_device_copy(values.data(), values.size() * sizeof(uint32_t), queue);
  queue.copy(values.data(), data.get(), values.size()).wait();
  experimental::release_from_device_copy(values.data(), queue);
  CHECK(test::download(queue, data.get(), values.size()) == values);
}

#if UNIFIED_RUNTIME
TEST(a_graph_is_updated_from_another_of_its_shape) {
  REQUIRE_ASPECT(ext_oneapi_graph);
  sycl::queue queue = in_order();
  const auto first = test::allocate<uint32_t>(queue, length),
             second = test::allocate<uint32_t>(queue, length);
  const auto record = [&](uint32_t *data, uint32_t digit) {
    queue.fill(data, 4u, length).wait();
    experimental::command_graph graph(queue.get_context(), queue.get_device());
    graph.add([&](sycl::handler &handler) { append(handler, data, digit); });
    return graph;
  };
  auto executable = record(first.get(), 1).finalize(graph_property::updatable());
  queue.ext_oneapi_graph(executable);
  executable.update(record(second.get(), 2));
  queue.ext_oneapi_graph(executable);
  check_all(queue, first.get(), 41);
  check_all(queue, second.get(), 42);
}

TEST(virtual_memory_is_mapped_and_protected) {
  REQUIRE_ASPECT(ext_oneapi_virtual_mem);
  using mode = experimental::address_access_mode;
  sycl::queue queue = in_order();
  const sycl::context context = queue.get_context();
  const size_t size = experimental::get_mem_granularity(queue.get_device(), context);
  const uintptr_t start = experimental::reserve_virtual_mem(size, context);
  experimental::physical_mem memory(queue, size);
  auto *data = static_cast<uint32_t *>(memory.map(start, size, mode::none));
  CHECK(experimental::get_access_mode(data, size, context) == mode::none);
  experimental::set_access_mode(data, size, mode::read_write, context);
  queue.fill(data, 4u, length);
  append(queue, data, 2);
  queue.wait_and_throw();
  experimental::set_access_mode(data, size, mode::read, context);
  CHECK(experimental::get_access_mode(data, size, context) == mode::read);
  check_all(queue, data, 42);
  experimental::unmap(data, size, context);
  experimental::free_virtual_mem(start, size, context);
}

TEST(memory_is_allocated_in_the_order_of_a_queue_or_a_graph) {
  REQUIRE_ASPECT(ext_oneapi_async_memory_alloc);
  sycl::queue queue = in_order();
  const auto result = test::allocate<uint32_t>(queue, length);
  const auto work = [&](uint32_t value) {
    auto *data = static_cast<uint32_t *>(
        experimental::async_malloc(queue, sycl::usm::alloc::device, length * sizeof(uint32_t)));
    queue.fill(data, value, length);
    append(queue, data, 2);
    queue.copy(data, result.get(), length);
    experimental::async_free(queue, data);
  };
  for (uint32_t value = 0; value < 5; ++value) work(value);
  check_all(queue, result.get(), 42);

  // DPC++ would make the first node wait for the queue's last event, and then refuse that.
  queue = in_order();
  experimental::command_graph graph(queue.get_context(), queue.get_device());
  graph.begin_recording(queue);
  work(7);
  graph.end_recording();
  auto executable = graph.finalize();
  queue.ext_oneapi_graph(executable);
  check_all(queue, result.get(), 72);
}

TEST(a_pool_tells_what_is_in_use) {
  REQUIRE_ASPECT(ext_oneapi_async_memory_alloc);
  sycl::queue queue = in_order();
  experimental::memory_pool pool(queue, sycl::usm::alloc::device);
  void *data = experimental::async_malloc_from_pool(queue, 4096, pool);
  queue.wait_and_throw();
  CHECK_EQ(pool.get_used_size_current(), 4096);
  experimental::async_free(queue, data);
  queue.wait_and_throw();
  CHECK_EQ(pool.get_used_size_current(), 0);
}

TEST(scratch_memory_lies_apart_from_local_accessors) {
  sycl::queue queue = in_order();
  const auto data = test::allocate<uint32_t>(queue, length);
  queue.submit([&](sycl::handler &handler) {
    sycl::local_accessor<uint32_t> local(64, handler);
    const experimental::launch_config shape(
        sycl::nd_range<1>(length, 64),
        experimental::properties(experimental::work_group_scratch_size(64 * sizeof(uint32_t))));
    experimental::nd_launch(handler, shape, [=, data = data.get()](sycl::nd_item<1> item) {
      auto *scratch = static_cast<uint32_t *>(experimental::get_work_group_scratch_memory());
      const size_t own = item.get_local_id(0);
      scratch[own] = own;
      local[own] = 100 * own;
      sycl::group_barrier(item.get_group());
      data[item.get_global_id(0)] = scratch[63 - own] + local[63 - own];
    });
  });
  CHECK_EACH(test::download(queue, data.get(), length), length, [](size_t i) { return 101 * (63 - i % 64); });
}
#endif
