// Devices, queues, events, threads and the life of a process.
#include <future>
#include <optional>
#include <thread>

#include "harness.hpp"

// DPC++ 2025 deprecates discard_events, which programs still use.
#pragma clang diagnostic ignored "-Wdeprecated-declarations"

namespace {

namespace info = sycl::info;
namespace queue_property = sycl::property::queue;
using namespace std::chrono_literals;

constexpr uint32_t step(uint32_t value, uint32_t index) { return value * 1664525 + index; }

// A value that shows whether the steps 0, 1, 2... were applied once each, and in order.
class Chain {
 public:
  // The value is set and read through a queue of its own, so that reading waits for none of the steps.
  explicit Chain(const sycl::queue &beside) : queue_(beside.get_context(), beside.get_device()) {
    queue_.memset(value_.get(), 0, sizeof(uint32_t)).wait();
  }

  // A step of many rounds takes long enough for a later command to overtake it if it could.
  sycl::event advance(sycl::queue &queue, const std::vector<sycl::event> &after = {}, uint32_t rounds = 1) {
    const uint32_t first = steps_;
    steps_ += rounds;
    return queue.single_task(after, [=, value = value_.get()] {
      uint32_t next = *value;
      for (uint32_t i = 0; i < rounds; ++i) next = step(next, first + i + 1);
      *value = next;
    });
  }

  void check() {
    uint32_t expected = 0, actual = 0;
    queue_.copy(value_.get(), &actual, 1).wait();
    for (uint32_t i = 0; i < steps_; ++i) expected = step(expected, i + 1);
    CHECK_EQ(actual, expected);
  }

 private:
  sycl::queue queue_;
  test::Allocation<uint32_t> value_ = test::allocate<uint32_t>(queue_, 1);
  uint32_t steps_ = 0;
};

constexpr uint32_t slow = 2'000'000;

void check_in_order(sycl::queue queue) {
  Chain chain(queue);
  for (int i = 0; i < 500; ++i) chain.advance(queue, {}, i % 200 ? 1 : slow);
  queue.wait_and_throw();
  chain.check();
}

void check_chained_by_events(std::vector<sycl::queue> queues) {
  Chain chain(queues[0]);
  sycl::event last;
  for (size_t i = 0; i < 200; ++i) last = chain.advance(queues[i % queues.size()], {last}, i % 67 ? 1 : slow);
  last.wait_and_throw();
  chain.check();
}

void on_8_threads(const std::function<void()> &body) {
  std::vector<std::future<void>> threads;
  for (int i = 0; i < 8; ++i) threads.push_back(std::async(std::launch::async, body));
  for (auto &thread : threads) thread.get();
}

bool is_complete(const sycl::event &event) {
  return event.get_info<info::event::command_execution_status>() == info::event_command_status::complete;
}

// Constructed before `main`, so destroyed after everything that the runtime sets up on first use.
std::optional<sycl::queue> static_queue;
std::optional<sycl::buffer<int>> static_buffer;
std::optional<sycl::event> static_event;

}  // namespace

TEST(device_limits_meet_the_specification) {
  const sycl::device device = test::device();
  CHECK(device.is_cpu() != device.is_gpu());
  CHECK(!device.get_info<info::device::vendor>().empty());
  CHECK(!device.get_info<info::device::driver_version>().empty());
  CHECK(!device.get_info<info::device::version>().empty());
  CHECK(device.get_info<info::device::is_available>());
  CHECK(device.get_info<info::device::max_compute_units>() >= 1);
  CHECK_EQ(device.get_info<info::device::max_work_item_dimensions>(), 3);
  const size_t group_size = device.get_info<info::device::max_work_group_size>();
  const auto item_sizes = device.get_info<info::device::max_work_item_sizes<3>>();
  for (int i = 0; i < 3; ++i) CHECK(item_sizes[i] >= 1 && item_sizes[i] <= group_size);
  const auto sub_group_sizes = device.get_info<info::device::sub_group_sizes>();
  CHECK(!sub_group_sizes.empty());
  for (size_t size : sub_group_sizes) CHECK(size >= 1 && size <= group_size);
  CHECK(device.get_info<info::device::max_num_sub_groups>() >= 1);
  CHECK_EQ(device.get_info<info::device::address_bits>(), 64);
  CHECK(device.get_info<info::device::max_mem_alloc_size>() >= 128 << 20);
  CHECK(device.get_info<info::device::max_mem_alloc_size>() <=
        device.get_info<info::device::global_mem_size>());
  CHECK(device.get_info<info::device::local_mem_size>() >= 32 << 10);
  CHECK(device.get_info<info::device::max_parameter_size>() >= 1024);
  CHECK(device.get_info<info::device::mem_base_addr_align>() >= 8 * sizeof(sycl::long16));
  CHECK(device.get_info<info::device::profiling_timer_resolution>() >= 1);
  CHECK_EQ(device.get_info<info::device::double_fp_config>().empty(), !device.has(sycl::aspect::fp64));
  CHECK_EQ(device.get_info<info::device::half_fp_config>().empty(), !device.has(sycl::aspect::fp16));

  auto holds = [](const auto &list, auto item) { return std::count(list.begin(), list.end(), item) == 1; };
  CHECK(holds(device.get_info<info::device::single_fp_config>(), info::fp_config::round_to_nearest));
  CHECK(
      holds(device.get_info<info::device::atomic_memory_order_capabilities>(), sycl::memory_order::relaxed));
  CHECK(holds(device.get_info<info::device::atomic_fence_order_capabilities>(), sycl::memory_order::acq_rel));
  CHECK(holds(device.get_info<info::device::atomic_memory_scope_capabilities>(),
              sycl::memory_scope::work_group));
  CHECK(holds(device.get_info<info::device::atomic_fence_scope_capabilities>(),
              sycl::memory_scope::work_group));
  CHECK(holds(device.get_info<info::device::aspects>(),
              device.is_gpu() ? sycl::aspect::gpu : sycl::aspect::cpu));
  CHECK(holds(device.get_platform().get_devices(), device));
  CHECK(holds(sycl::device::get_devices(), device));
}

TEST(device_answers_every_other_query) {
  using namespace info::device;
  const sycl::device device = test::device();
  auto at_least_one = [&](auto... query) { return ((device.get_info<decltype(query)>() >= 1) && ...); };
  CHECK(at_least_one(vendor_id(), preferred_vector_width_char(), preferred_vector_width_short(),
                     preferred_vector_width_int(), preferred_vector_width_long(),
                     preferred_vector_width_float(), native_vector_width_char(), native_vector_width_short(),
                     native_vector_width_int(), native_vector_width_long(), native_vector_width_float(),
                     global_mem_cache_line_size(), global_mem_cache_size()));
  // Any answer is right for these, and a missing one throws.
  auto ask = [&](auto... query) { (device.get_info<decltype(query)>(), ...); };
  ask(max_clock_frequency(), preferred_vector_width_double(), preferred_vector_width_half(),
      native_vector_width_double(), native_vector_width_half(), global_mem_cache_type(), local_mem_type(),
      error_correction_support(), execution_capabilities(), built_in_kernel_ids(), backend_version(),
      sub_group_independent_forward_progress(), partition_max_sub_devices(), partition_properties(),
      partition_affinity_domains(), max_samplers(), max_read_image_args(), max_write_image_args());
  CHECK(device.get_info<partition_type_property>() == info::partition_property::no_partition);
  CHECK(!device.get_platform().get_info<info::platform::vendor>().empty());
  CHECK(!device.get_platform().get_info<info::platform::version>().empty());

  const sycl::context context(device);
  CHECK(context.get_devices() == std::vector{device});
  CHECK(context.get_platform() == device.get_platform());
  CHECK(!context.get_info<info::context::atomic_memory_order_capabilities>().empty());
}

TEST(the_default_selector_finds_a_device_that_runs_our_kernels) {
  check_in_order(sycl::queue(queue_property::in_order()));
}

TEST(in_order_queues_keep_order) { check_in_order(test::queue(queue_property::in_order())); }

TEST(in_order_queues_keep_order_without_events) {
  check_in_order(
      test::queue({queue_property::in_order(), sycl::ext::oneapi::property::queue::discard_events()}));
}

TEST(out_of_order_queues_follow_events) { check_chained_by_events({test::queue()}); }

// None is in order: DPC++ 2024.2 drops the dependencies of a kernel on such a queue before any plugin
// sees them. A barrier does carry them.
TEST(events_order_work_across_queues_of_every_priority) {
  namespace priority = sycl::ext::oneapi::property::queue;
  check_chained_by_events({test::queue(priority::priority_high()), test::queue(priority::priority_low()),
                           test::queue(priority::priority_normal())});
}

TEST(barriers_wait_for_earlier_work_and_for_listed_events) {
  sycl::queue queue = test::queue();
  Chain chain(queue);
  for (sycl::queue other : {test::queue(), test::queue(queue_property::in_order())}) {
    chain.advance(queue, {}, slow);
    queue.ext_oneapi_submit_barrier();
    other.ext_oneapi_submit_barrier({chain.advance(queue, {}, slow)});
    chain.advance(other);
    other.ext_oneapi_submit_barrier().wait_and_throw();
    chain.check();
  }
}

TEST(events_complete_by_polling_alone) {
  sycl::queue queue = test::queue();
  Chain chain(queue);
  const sycl::event event = chain.advance(queue, {}, slow);
  while (!is_complete(event)) std::this_thread::sleep_for(1ms);
  chain.check();
}

TEST(events_outlive_their_queue_and_their_thread) {
  sycl::queue queue = test::queue();
  Chain chain(queue);
  sycl::event last;
  for (int i = 0; i < 200; ++i) {
    std::thread([&] {
      sycl::queue brief(queue.get_context(), queue.get_device());
      last = chain.advance(i % 2 ? brief : queue, {last}, i % 50 ? 1 : slow);
    }).join();
  }
  last.wait_and_throw();
  chain.check();
}

TEST(host_tasks_run_between_kernels) {
  sycl::queue queue = test::queue();
  uint32_t value = 0, expected = 0;
  {
    sycl::buffer buffer(&value, sycl::range(1));
    for (uint32_t i = 1; i <= 20; ++i) {
      expected = step(expected, i);
      queue.submit([&](sycl::handler &handler) {
        if (i % 2) {
          handler.single_task([=, data = sycl::accessor(buffer, handler)] { data[0] = step(data[0], i); });
        } else {
          sycl::accessor data(buffer, handler, sycl::read_write_host_task);
          handler.host_task([=] { data[0] = step(data[0], i); });
        }
      });
    }
  }
  CHECK_EQ(value, expected);
}

TEST(a_waiting_host_task_holds_back_only_its_dependents) {
  sycl::queue queue = test::queue();
  Chain held(queue), free(queue);
  std::promise<void> release;
  const sycl::event gate = queue.submit([&](sycl::handler &handler) {
    handler.host_task([released = release.get_future().share()] { released.wait(); });
  });
  sycl::event dependent = held.advance(queue, {gate});
  free.advance(queue).wait();
  const bool ran_early = is_complete(dependent);
  release.set_value();
  dependent.wait_and_throw();
  CHECK(!ran_early);
  free.check();
  held.check();
}

TEST(profiling_times_are_ordered_and_in_nanoseconds) {
  using Clock = std::chrono::steady_clock;
  sycl::queue queue = test::queue({queue_property::enable_profiling(), queue_property::in_order()});
  Chain chain(queue);
  auto bytes = test::allocate<char>(queue, 1 << 20);
  const auto began = Clock::now();
  std::vector<sycl::event> events{chain.advance(queue, {}, slow), queue.memset(bytes.get(), 1, 1 << 20)};
  queue.wait();
  std::this_thread::sleep_for(20ms);
  events.push_back(chain.advance(queue));
  queue.wait();
  const uint64_t elapsed = std::chrono::nanoseconds(Clock::now() - began).count();

  std::vector<uint64_t> starts, ends;
  for (const sycl::event &event : events) {
    const uint64_t submit = event.get_profiling_info<info::event_profiling::command_submit>();
    starts.push_back(event.get_profiling_info<info::event_profiling::command_start>());
    ends.push_back(event.get_profiling_info<info::event_profiling::command_end>());
    CHECK(submit <= starts.back());
    CHECK(starts.back() <= ends.back());
  }
  CHECK(starts[0] < ends[0] && ends[0] <= starts[1]);
  CHECK(starts[2] >= ends[1] + 19'000'000);
  CHECK(ends[2] - starts[0] <= elapsed + 1'000'000);
}

TEST(threads_work_on_queues_of_their_own) {
  on_8_threads([] { check_in_order(test::queue(queue_property::in_order())); });
}

TEST(threads_share_an_out_of_order_queue) {
  sycl::queue queue = test::queue();
  on_8_threads([&] { check_chained_by_events({queue}); });
}

TEST(threads_share_an_in_order_queue) {
  sycl::queue queue = test::queue(queue_property::in_order());
  Chain chain(queue);
  std::mutex turn;
  on_8_threads([&] {
    for (int i = 0; i < 100; ++i) {
      const std::lock_guard lock(turn);
      chain.advance(queue, {}, i == 50 ? slow : 1);
    }
  });
  queue.wait_and_throw();
  chain.check();
}

TEST(static_objects_are_destroyed_cleanly_at_exit) {
  static_queue = test::queue();
  static sycl::buffer<int> local_static{sycl::range(1000)};
  static_buffer.emplace(1000);
  static_event = static_queue->submit([](sycl::handler &handler) {
    sycl::accessor first(*static_buffer, handler, sycl::no_init);
    sycl::accessor second(local_static, handler, sycl::no_init);
    handler.parallel_for(1000, [=](size_t i) { first[i] = second[i] = i; });
  });
  CHECK_EACH(sycl::host_accessor(*static_buffer), 1000, [](size_t i) { return i; });
}

TEST(a_forked_child_exits_and_the_parent_carries_on) {
  sycl::queue queue = test::queue(queue_property::in_order());
  Chain chain(queue);
  chain.advance(queue).wait();
  chain.advance(queue, {}, slow);
  // Exiting tears the runtime down, in a process that has none of its threads.
  test::output_of([] {});
  chain.advance(queue).wait_and_throw();
  chain.check();
}

#if UNIFIED_RUNTIME
namespace experimental = sycl::ext::oneapi::experimental;

TEST(launches_with_no_event_keep_their_order) {
  sycl::queue queue = test::queue(queue_property::in_order());
  auto value = test::allocate<int>(queue, 1, sycl::usm::alloc::host);
  value[0] = 0;
  for (int digit = 1; digit <= 5; ++digit) {
    experimental::single_task(queue, [digit, value = value.get()] { *value = *value * 10 + digit; });
  }
  queue.wait_and_throw();
  CHECK_EQ(value[0], 12345);
}

TEST(profiling_tags_time_a_queue_that_has_no_profiling) {
  sycl::queue queue = test::queue(queue_property::in_order());
  CHECK(queue.get_device().has(sycl::aspect::ext_oneapi_queue_profiling_tag));
  const auto now = [&] {
    return experimental::submit_profiling_tag(queue)
        .get_profiling_info<sycl::info::event_profiling::command_end>();
  };
  const uint64_t before = now();
  usleep(20'000);
  CHECK(now() - before >= 15'000'000);
}
#endif
