// Makes CUDA-dialect kernels into a module of the host backend.
//
// Include this file, then the kernels, and name each export:
//
//   extern "C" __global__ void scale(float *data, float factor) { ... }
//   SYCLONE_EXPORT_KERNEL(scale);
//   SYCLONE_EXPORT_GLOBAL(table);
//
// Dynamic shared memory is declared as `extern __shared__ unsigned char dynamic_shared[];`.
#ifndef SYCLONE_HOST_SHIM_HPP
#define SYCLONE_HOST_SHIM_HPP

#include <time.h>
#include <ucontext.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

#ifndef SYCLONE_HOST_H
#include "syclone_host.h"
#endif

extern "C" {
syclone_module_info syclone_module = {SYCLONE_HOST_ABI, 0, nullptr, 0, nullptr};
}

// Nothing else is exported, so that a kernel cannot be mistaken for a library function of the same name.
#pragma GCC visibility push(hidden)

#define __global__
#define __device__
#define __host__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
// A thread runs one group at a time.
#define __shared__ __thread
#define dynamic_shared (*dynamic_shared_pointer)

struct uint3 {
  unsigned x, y, z;
};
struct __align__(16) uint4 {
  unsigned x, y, z, w;
};
struct __align__(16) float4 {
  float x, y, z, w;
};

__thread uint3 threadIdx, blockIdx, blockDim, gridDim;
__thread unsigned char (*dynamic_shared_pointer)[];

namespace shim {

struct FailedAssertion {};

// Work-items run as a plain loop until one meets a barrier. That one leads: the later ones become fibers,
// and each of its barriers runs them all to their next.
class Group {
 public:
  using Item = void (*)(const void *arguments);

  Group(Item item, const void *arguments) : item_(item), arguments_(arguments) { current = this; }
  ~Group() { std::free(fibers_); }

  // False if an assertion failed.
  bool run() {
    for (leader_ = 0, has_fibers_ = false; leader_ < size_ && !has_fibers_; ++leader_) run_item(leader_);
    while (has_fibers_ && resume_fibers(leader_)) {
    }
    return !failed_;
  }

  void barrier() {
    const uint3 id = threadIdx;
    if (running_) {
      swapcontext(&running_->context, &leader_context_);
    } else {
      if (!std::exchange(has_fibers_, true)) make_fibers(leader_ + 1);
      resume_fibers(leader_ + 1);
    }
    threadIdx = id;
  }

  static inline __thread Group *current;

 private:
  struct Fiber {
    ucontext_t context;
    bool done;
    char stack[64 << 10];
  };

  void run_item(unsigned index) {
    threadIdx = {index % blockDim.x, index / blockDim.x % blockDim.y, index / blockDim.x / blockDim.y};
    try {
      item_(arguments_);
    } catch (FailedAssertion) {
      failed_ = true;
    }
  }

  static void run_fiber() {
    current->run_item(current->running_ - current->fibers_);
    current->running_->done = true;
  }

  void make_fiber(Fiber &fiber) {
    fiber.done = false;
    getcontext(&fiber.context);
    fiber.context.uc_stack = {fiber.stack, 0, sizeof fiber.stack};
    fiber.context.uc_link = &leader_context_;
    makecontext(&fiber.context, run_fiber, 0);
  }

  void make_fibers(unsigned first) {
    if (!fibers_) fibers_ = static_cast<Fiber *>(std::malloc(size_ * sizeof(Fiber)));
    if (!fibers_) std::abort();
    for (unsigned index = first; index < size_; ++index) make_fiber(fibers_[index]);
  }

  // False when all had already ended.
  bool resume_fibers(unsigned first) {
    bool any = false;
    for (running_ = fibers_ + first; running_ < fibers_ + size_; ++running_) {
      if (running_->done) continue;
      any = true;
      swapcontext(&leader_context_, &running_->context);
    }
    running_ = nullptr;
    return any;
  }

  const Item item_;
  const void *const arguments_;
  const unsigned size_ = blockDim.x * blockDim.y * blockDim.z;
  unsigned leader_ = 0;
  bool has_fibers_ = false;
  bool failed_ = false;
  Fiber *fibers_ = nullptr;
  Fiber *running_ = nullptr;
  ucontext_t leader_context_;
};

inline int32_t run_groups(Group::Item item, const void *arguments, const syclone_grid *grid, uint64_t first,
                          uint64_t end, void *local_memory) {
  gridDim = {grid->group_count[0], grid->group_count[1], grid->group_count[2]};
  blockDim = {grid->group_size[0], grid->group_size[1], grid->group_size[2]};
  dynamic_shared_pointer = static_cast<unsigned char (*)[]>(local_memory);
  Group group(item, arguments);
  for (uint64_t index = first; index < end; ++index) {
    const uint64_t row = index / gridDim.x;
    blockIdx = {unsigned(index % gridDim.x), unsigned(row % gridDim.y), unsigned(row / gridDim.y)};
    if (!group.run()) return 1;
  }
  return 0;
}

template <class T>
T load(const void *arguments, uint32_t offset) {
  T value;
  std::memcpy(&value, static_cast<const char *>(arguments) + offset, sizeof value);
  return value;
}

template <class T>
bool append(const T *&list, uint32_t &count, T entry) {
  static T entries[256];
  if (count == sizeof entries / sizeof entry) std::abort();
  entries[count++] = entry;
  list = entries;
  return true;
}

// Parameters lie in order at their natural alignment, as on a GPU.
template <auto kernel, class... Parameters, size_t... indices>
bool export_kernel(const char *name, std::index_sequence<indices...>) {
  static syclone_parameter parameters[sizeof...(Parameters) + 1];
  [[maybe_unused]] uint32_t end = 0;
  ((end += -end % alignof(Parameters), parameters[indices] = {end, sizeof(Parameters)},
    end += sizeof(Parameters)),
   ...);
  const syclone_entry entry = [](const void *arguments, auto... launch) {
    const Group::Item item = []([[maybe_unused]] const void *bytes) {
      kernel(load<Parameters>(bytes, parameters[indices].offset)...);
    };
    return run_groups(item, arguments, launch...);
  };
  return append(syclone_module.kernels, syclone_module.kernel_count,
                {name, entry, parameters, sizeof...(Parameters)});
}

template <auto kernel, class... Parameters>
bool export_kernel(const char *name, void (*)(Parameters...)) {
  return export_kernel<kernel, Parameters...>(name, std::index_sequence_for<Parameters...>());
}

[[noreturn]] inline void fail(const char *condition) {
  std::fprintf(stderr, "Assertion `%s` failed.\n", condition);
  throw FailedAssertion();
}

}  // namespace shim

#define SYCLONE_EXPORT_KERNEL(name) static const bool exported_##name = shim::export_kernel<name>(#name, name)
#define SYCLONE_EXPORT_GLOBAL(name)   \
  static const bool exported_##name = \
      shim::append(syclone_module.globals, syclone_module.global_count, {#name, &name, sizeof name})

#undef assert
#define assert(condition) ((condition) ? void() : shim::fail(#condition))

inline void __syncthreads() { shim::Group::current->barrier(); }
inline void __threadfence_system() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
inline void __threadfence() { __threadfence_system(); }

inline void __nanosleep(unsigned nanoseconds) {
  const timespec duration = {nanoseconds / 1000000000, nanoseconds % 1000000000};
  nanosleep(&duration, nullptr);
}

// Counts nanoseconds.
inline long long clock64() {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000ll + now.tv_nsec;
}

#define SYCLONE_ATOMIC(name, builtin)                     \
  template <class T, class Operand>                       \
  T name(T *target, Operand operand) {                    \
    return builtin(target, T(operand), __ATOMIC_RELAXED); \
  }
SYCLONE_ATOMIC(atomicAdd, __atomic_fetch_add)
SYCLONE_ATOMIC(atomicSub, __atomic_fetch_sub)
SYCLONE_ATOMIC(atomicAnd, __atomic_fetch_and)
SYCLONE_ATOMIC(atomicOr, __atomic_fetch_or)
SYCLONE_ATOMIC(atomicXor, __atomic_fetch_xor)
SYCLONE_ATOMIC(atomicExch, __atomic_exchange_n)

template <class T>
T atomicCAS(T *target, T expected, T desired) {
  __atomic_compare_exchange_n(target, &expected, desired, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
}

// Surfaces take x in bytes.
using cudaSurfaceObject_t = const syclone_image *;

inline char *pixel_address(cudaSurfaceObject_t image, size_t x, size_t y, size_t z) {
  return static_cast<char *>(image->pixels) + (z * image->height + y) * image->width * image->pixel_size + x;
}

template <class T>
void surf3Dread(T *pixel, cudaSurfaceObject_t image, int x, int y, int z) {
  std::memcpy(pixel, pixel_address(image, x, y, z), sizeof(T));
}

template <class T>
void surf2Dread(T *pixel, cudaSurfaceObject_t image, int x, int y) {
  surf3Dread(pixel, image, x, y, 0);
}

template <class T>
void surf2Dwrite(T pixel, cudaSurfaceObject_t image, int x, int y) {
  std::memcpy(pixel_address(image, x, y, 0), &pixel, sizeof(T));
}

#endif
