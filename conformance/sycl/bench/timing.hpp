// Prints rows for `syclone-compare`: microseconds, a tab, and a name. A wrong result ends the program.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <sycl/sycl.hpp>
#include <vector>

namespace bench {

constexpr size_t KiB = 1 << 10, MiB = 1 << 20;
const sycl::property::queue::in_order in_order;

// Only rows whose names contain one of these run. None means all.
inline std::vector<std::string> filters;

inline double microseconds() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration<double, std::micro>(now).count();
}

inline bool wanted(const std::string &name) {
  auto matches = [&](const std::string &filter) { return name.find(filter) != std::string::npos; };
  return filters.empty() || std::any_of(filters.begin(), filters.end(), matches);
}

inline void report(const std::string &name, double time) {
  std::printf("%.4f\t%s\n", time, name.c_str());
  std::fflush(stdout);
}

inline void require(bool is_right, const std::string &name) {
  if (is_right) return;
  std::fprintf(stderr, "wrong result: %s\n", name.c_str());
  std::exit(1);
}

// Reports the median time of one of the `count` operations in `round`, over 3 to 15 rounds after one to warm
// up. `check` is told how many operations ran in all.
template <typename Round, typename Check>
void row(const std::string &name, size_t count, Round round, Check check) {
  if (!wanted(name)) return;
  round();
  std::vector<double> times;
  for (const double start = microseconds();
       times.size() < 3 || (times.size() < 15 && microseconds() - start < 1e5);) {
    const double before = microseconds();
    round();
    times.push_back((microseconds() - before) / count);
  }
  require(check(count * (times.size() + 1)), name);
  std::sort(times.begin(), times.end());
  report(name, times[times.size() / 2]);
}

// Zeroed USM that is freed with its scope.
template <typename T>
struct Array {
  Array(sycl::queue queue, size_t length, sycl::usm::alloc kind = sycl::usm::alloc::device)
      : queue(queue), length(length), data(sycl::malloc<T>(length, queue, kind)) {
    require(data, "allocation");
    queue.memset(data, 0, length * sizeof(T)).wait();
  }
  Array(const Array &) = delete;
  ~Array() { sycl::free(data, queue); }

  T at(size_t index) {
    T value;
    queue.memcpy(&value, data + index, sizeof(T)).wait();
    return value;
  }

  sycl::queue queue;
  size_t length;
  T *data;
};

template <typename T>
void add(T &target, T amount) {
  sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device,
                   sycl::access::address_space::global_space>(target) += amount;
}

}  // namespace bench
