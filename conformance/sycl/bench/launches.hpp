// What launches cost: in bursts, in solvers, from threads, and alone.
#pragma once

#include <cmath>
#include <numeric>
#include <random>
#include <thread>

#include "timing.hpp"

namespace bench {

constexpr size_t burst = 2000;

// The smallest kernel whose every launch shows in a result.
template <int variant = 0>
struct Count {
  unsigned *total;
  void operator()(sycl::item<1> item) const {
    if (item[0] == 0) add(*total, 1u);
  }
};

// Times bursts of `launch(queue, kernel, index)` on a queue with these properties.
template <typename Launch>
void burst_row(const std::string &name, const sycl::property_list &properties, Launch launch,
               size_t length = burst) {
  if (!wanted(name)) return;
  sycl::queue queue(properties);
  Array<unsigned> total(queue, 1);
  auto round = [&] {
    for (size_t index = 0; index < length; ++index) launch(queue, Count<>{total.data}, index);
    queue.wait();
  };
  row(name, length, round, [&](size_t launches) { return total.at(0) == launches; });
}

inline void bursts() {
  const sycl::range<1> one(1);
  const sycl::property::queue::enable_profiling profiling;
  auto plain = [&](sycl::queue &queue, Count<> kernel, size_t) { queue.parallel_for(one, kernel); };
  burst_row("burst, in order", {in_order}, plain);
  burst_row("burst, in order, no events", {in_order}, [&](sycl::queue &queue, Count<> kernel, size_t) {
    sycl::ext::oneapi::experimental::parallel_for(queue, one, kernel);
  });
  burst_row("burst, out of order, independent", {}, plain);
  sycl::event last;
  burst_row("burst, out of order, chained", {}, [&](sycl::queue &queue, Count<> kernel, size_t) {
    last = queue.parallel_for(one, last, kernel);
  });
  burst_row("burst, profiling", {in_order, profiling}, plain);

  std::vector<sycl::event> events(burst);
  auto keep = [&](sycl::queue &queue, Count<> kernel, size_t index) {
    events[index % events.size()] = queue.parallel_for(one, kernel);
  };
  burst_row("burst, profiling, every event kept", {in_order, profiling}, keep);
  burst_row("burst, every event kept", {in_order}, keep);
  events.resize(100000);
  burst_row("100,000 live events", {in_order}, keep, events.size());
  events.resize(1000);
  burst_row("wait lists of 1,000", {}, [&](sycl::queue &queue, Count<> kernel, size_t index) {
    if (index % 1000 < 999) return keep(queue, kernel, index);
    queue.parallel_for(one, std::vector(events.begin(), events.end() - 1), kernel);
  });

  std::minstd_rand random;
  burst_row("burst that never repeats", {in_order}, [&](sycl::queue &queue, Count<> kernel, size_t) {
    const sycl::range<1> range(32 * (1 + random() % 24));
    random() % 2 ? queue.parallel_for(range, kernel) : queue.parallel_for(range, Count<1>{kernel.total});
  });
  burst_row(
      "launch and wait", {in_order},
      [&](sycl::queue &queue, Count<> kernel, size_t) { queue.parallel_for(one, kernel).wait(); }, 300);
  for (const size_t group : {3, 7}) {
    auto launch = [&](sycl::queue &queue, Count<> kernel, size_t index) {
      queue.parallel_for(one, kernel);
      if (index % group == group - 1) queue.wait();
    };
    burst_row("a wait after every " + std::to_string(group) + " launches", {in_order}, launch, 840);
  }
  burst_row(
      "make a queue, launch, wait, drop it", {},
      [&](sycl::queue &queue, Count<> kernel, size_t) {
        sycl::queue(queue.get_context(), queue.get_device(), in_order).parallel_for(one, kernel).wait();
      },
      300);
  burst_row(
      "launch and host task", {in_order},
      [&](sycl::queue &queue, Count<> kernel, size_t) {
        queue.parallel_for(one, kernel);
        queue.submit([](sycl::handler &group) { group.host_task([] {}); });
      },
      100);
}

inline void accessors() {
  sycl::queue queue;
  sycl::buffer<unsigned> total(1);
  sycl::host_accessor{total}[0] = 0;
  auto round = [&] {
    for (size_t index = 0; index < burst; ++index) {
      queue.submit([&](sycl::handler &group) {
        group.single_task([sum = sycl::accessor(total, group)] { ++sum[0]; });
      });
    }
    queue.wait();
  };
  row("burst through a buffer accessor", burst, round,
      [&](size_t launches) { return sycl::host_accessor(total)[0] == launches; });
}

inline void threads(size_t count) {
  const std::string name = std::to_string(count) + " threads, a queue each";
  std::vector<sycl::queue> queues;
  for (size_t index = 0; index < count; ++index) queues.emplace_back(in_order);
  Array<unsigned> total(queues[0], 1);
  auto round = [&] {
    std::vector<std::thread> workers;
    for (sycl::queue &queue : queues) {
      workers.emplace_back([&] {
        for (size_t index = 0; index < burst; ++index)
          queue.parallel_for(sycl::range<1>(1), Count<>{total.data});
        queue.wait();
      });
    }
    for (std::thread &worker : workers) worker.join();
  };
  row(name, count * burst, round, [&](size_t launches) { return total.at(0) == launches; });
}

// Diffusion on a torus with a moving source. Heat is conserved, so its sum checks every step.
inline void heat_equation() {
  constexpr size_t side = 128, steps = 500, steps_per_reading = 25;
  sycl::queue queue(in_order);
  Array<double> first(queue, side * side), second(queue, side * side), probes(queue, side);
  double *now = first.data, *next = second.data, *probe = probes.data;
  auto round = [&] {
    for (size_t step = 0; step < steps; ++step) {
      queue.single_task([=] { now[step * 131 % (side * side)] += 1; });
      queue.parallel_for(sycl::range<2>(side, side), [=](sycl::id<2> cell) {
        auto at = [&](size_t y, size_t x) { return now[(cell[0] + y) % side * side + (cell[1] + x) % side]; };
        next[cell[0] * side + cell[1]] =
            0.2 * (at(0, 0) + at(0, 1) + at(1, 0) + at(0, side - 1) + at(side - 1, 0));
      });
      queue.parallel_for(sycl::range<1>(side), [=](size_t x) { probe[x] = next[step % side * side + x]; });
      std::swap(now, next);
      if (step % steps_per_reading == steps_per_reading - 1) require(probes.at(0) >= 0, "heat");
    }
  };
  row("heat equation, a step", steps, round, [&](size_t all_steps) {
    std::vector<double> field(side * side);
    queue.copy(now, field.data(), field.size()).wait();
    return std::abs(std::accumulate(field.begin(), field.end(), 0.0) - all_steps) < 1e-6;
  });
}

// Solves a shifted Laplacian in one dimension, whose answer is 1 far from the ends.
inline void conjugate_gradients() {
  constexpr size_t n = 4096, iterations = 300, iterations_per_reading = 20;
  constexpr double shift = 0.001;
  sycl::queue queue(in_order);
  Array<double> vectors(queue, 4 * n), sums(queue, 2 * iterations + 1);
  double *x = vectors.data, *r = x + n, *p = r + n, *q = p + n, *rr = sums.data, *pq = rr + iterations + 1;
  auto dot = [&](const double *a, const double *b, double *sum) {
    queue.parallel_for(sycl::nd_range<1>(n, 256), [=](sycl::nd_item<1> item) {
      const size_t i = item.get_global_id(0);
      const double part = sycl::reduce_over_group(item.get_sub_group(), a[i] * b[i], sycl::plus<>());
      if (item.get_sub_group().leader()) add(*sum, part);
    });
  };
  auto round = [&] {
    queue.memset(sums.data, 0, sums.length * sizeof(double));
    queue.parallel_for(sycl::range<1>(n), [=](size_t i) { x[i] = 0, r[i] = p[i] = shift; });
    dot(r, r, rr);
    for (size_t k = 0; k < iterations; ++k) {
      queue.parallel_for(sycl::range<1>(n), [=](size_t i) {
        q[i] = (2 + shift) * p[i] - (i ? p[i - 1] : 0) - (i + 1 < n ? p[i + 1] : 0);
      });
      dot(p, q, pq + k);
      queue.parallel_for(sycl::range<1>(n),
                         [=](size_t i) { x[i] += rr[k] / pq[k] * p[i], r[i] -= rr[k] / pq[k] * q[i]; });
      dot(r, r, rr + k + 1);
      queue.parallel_for(sycl::range<1>(n), [=](size_t i) { p[i] = r[i] + rr[k + 1] / rr[k] * p[i]; });
      if (k % iterations_per_reading == iterations_per_reading - 1) require(sums.at(k + 1) > 0, "residual");
    }
  };
  row("conjugate gradients, an iteration", iterations, round,
      [&](size_t) { return std::abs(vectors.at(n / 2) - 1) < 1e-3; });
}

// Kernels that take longer than their launch.
inline void long_kernels() {
  constexpr size_t large = 64 * MiB;
  sycl::queue unordered, ordered(in_order);
  Array<float> values(ordered, large);
  size_t additions = 0;
  for (const auto &[name, length, count] :
       {std::tuple("large kernels", large, 10), {"10 kernels of 10 us and a wait", large / 16, 10}}) {
    auto round = [&, length = length, count = count, data = values.data] {
      for (int index = 0; index < count; ++index)
        ordered.parallel_for(sycl::nd_range<1>(length, 256),
                             [=](sycl::nd_item<1> item) { data[item.get_global_id(0)] += 1; });
      ordered.wait();
    };
    row(name, count, round, [&](size_t launches) { return values.at(0) == (additions += launches); });
  }

  Array<unsigned> states(unordered, 4);
  auto advance = [](unsigned state) {
    for (int step = 0; step < 100000; ++step) state = (state ^ state >> 7) * 1664525 + 1013904223;
    return state;
  };
  auto overlap = [&] {
    for (unsigned index = 0; index < 4; ++index)
      unordered.single_task([=, data = states.data] { data[index] = advance(index); });
    unordered.wait();
  };
  row("4 long kernels that overlap", 1, overlap, [&](size_t) { return states.at(3) == advance(3); });

  for (const size_t length : {size_t(1000), 10000019 * size_t(1)}) {
    Array<unsigned long long> sum(ordered, 1);
    auto round = [&] {
      for (int index = 0; index < 20; ++index) {
        ordered.parallel_for(sycl::range<1>(length), sycl::reduction(sum.data, sycl::plus<>()),
                             [](sycl::id<1> i, auto &total) { total += i[0]; });
      }
      ordered.wait();
    };
    row("reduction of " + std::to_string(length), 20, round,
        [&](size_t count) { return sum.at(0) == count * (length * (length - 1) / 2); });
  }
}

}  // namespace bench
