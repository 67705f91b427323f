// What allocations, copies and fills cost.
#pragma once

#include <array>
#include <numeric>

#include "timing.hpp"

namespace bench {

using sycl::usm::alloc;

inline std::string size_name(size_t size) {
  if (size >= MiB) return std::to_string(size / MiB) + " MiB";
  return size >= KiB ? std::to_string(size / KiB) + " KiB" : std::to_string(size) + " bytes";
}

inline void allocations() {
  const sycl::queue queue;
  auto time = [&](const std::string &name, alloc kind, size_t size, size_t count) {
    size_t served = 0;
    auto round = [&] {
      for (size_t index = 0; index < count; ++index) {
        void *memory = sycl::malloc(size, queue, kind);
        served += memory != nullptr;
        sycl::free(memory, queue);
      }
    };
    row(name, count, round, [&](size_t asked) { return served == asked; });
  };
  time("allocate and free 4 KiB, device", alloc::device, 4 * KiB, 1000);
  time("allocate and free 4 KiB, shared", alloc::shared, 4 * KiB, 200);
  time("allocate and free 4 KiB, host", alloc::host, 4 * KiB, 20);
  time("allocate and free 256 MiB, device", alloc::device, 256 * MiB, 20);
  time("allocate and free 256 MiB, shared", alloc::shared, 256 * MiB, 20);
  time("allocate and free 256 MiB, host", alloc::host, 256 * MiB, 1);

  const std::string crowded = "allocate and free among 100,000 live";
  std::vector<void *> live(wanted(crowded) ? 100000 : 0);
  for (void *&memory : live) memory = sycl::malloc_device(256, queue);
  time(crowded, alloc::device, 4 * KiB, 1000);
  for (void *memory : live) sycl::free(memory, queue);
}

inline void copies(size_t size) {
  sycl::queue queue(in_order);
  const std::string prefix = "copy " + size_name(size);
  if (!wanted(prefix + " from pageable, to pageable, from pinned, to pinned")) return;
  Array<char> device(queue, size), pinned(queue, size, alloc::host);
  std::vector<char> pageable(size);
  const size_t count = std::clamp<size_t>(4 * MiB / size, 1, 100);
  for (const auto &[kind, host] : {std::pair("pageable", pageable.data()), {"pinned", pinned.data}}) {
    auto repeat = [&](char *to, const char *from) {
      return [=]() mutable {
        for (size_t index = 0; index < count; ++index) queue.memcpy(to, from, size).wait();
      };
    };
    char &last = host[size - 1] = kind[1];
    row(prefix + " from " + kind, count, repeat(device.data, host),
        [&](size_t) { return device.at(size - 1) == last; });
    last = 0;
    row(prefix + " to " + kind, count, repeat(host, device.data),
        [&](size_t) { return device.at(size - 1) == last; });
  }
}

inline void rectangles() {
  constexpr size_t width = 1001, pitch = 1280, height = 3001;
  sycl::queue queue(in_order);
  Array<char> device(queue, pitch * height);
  std::vector<char> source(width * height, 7), target(width * height);
  auto round = [&] {
    queue.ext_oneapi_memcpy2d(device.data, pitch, source.data(), width, width, height);
    queue.ext_oneapi_memcpy2d(target.data(), width, device.data, pitch, width, height).wait();
  };
  row("rectangle of 1001 x 3001, there and back", 1, round, [&](size_t) { return source == target; });
}

template <size_t width>
void fills() {
  sycl::queue queue(in_order);
  using Pattern = std::array<unsigned, width / 4>;
  Pattern pattern;
  std::iota(pattern.begin(), pattern.end(), 0x01020304);
  Array<Pattern> memory(queue, 256 * MiB / width);
  row(
      "fill 256 MiB with " + size_name(width), 1,
      [&] { queue.fill(memory.data, pattern, memory.length).wait(); },
      [&](size_t) { return memory.at(memory.length - 1) == pattern; });
}

inline void buffers(size_t size) {
  sycl::queue queue;
  const size_t length = size / sizeof(unsigned), count = 50;
  Array<unsigned> total(queue, 1);
  auto make_and_drop = [&] {
    for (size_t index = 0; index < count; ++index) {
      sycl::buffer<unsigned> buffer(length);
      queue.submit([&](sycl::handler &group) {
        group.parallel_for(
            length, [words = sycl::accessor(buffer, group, sycl::no_init), sum = total.data](size_t i) {
              words[i] = i;
              if (i == 0) add(*sum, 1u);
            });
      });
    }
    // A buffer with no host memory does not wait for its kernel when it is dropped.
    queue.wait();
  };
  row("make, write and drop a buffer of " + size_name(size), count, make_and_drop,
      [&](size_t made) { return total.at(0) == made; });

  sycl::buffer<unsigned> buffer(length);
  sycl::host_accessor{buffer}[0] = 0;
  auto visit = [&] {
    for (int index = 0; index < 10; ++index) {
      queue.submit([&](sycl::handler &group) {
        group.single_task([words = sycl::accessor(buffer, group)] { ++words[0]; });
      });
      ++sycl::host_accessor(buffer)[0];
    }
  };
  row("host accessor to " + size_name(size), 10, visit,
      [&](size_t visits) { return sycl::host_accessor(buffer)[0] == 2 * visits; });
}

}  // namespace bench
