// SYCL beside CUDA code: native handles, cuBLAS, and both meanings of the default stream.
// It opens native-legacy.so and native-per-thread.so, built from native.cu, in its own folder.

// The toolkit defines the first only when it comes with a CUDA plugin.
#define SYCL_EXT_ONEAPI_BACKEND_CUDA 1
#define SYCL_EXT_ONEAPI_BACKEND_CUDA_EXPERIMENTAL 1

#include <cuda.h>
#include <dlfcn.h>

#include <filesystem>
#include <future>
#include <sycl/ext/oneapi/experimental/backend/cuda.hpp>
#include <thread>

#include "harness.hpp"
#include "native.h"

// Nothing of CUDA is linked, so that the program starts, and skips, on a machine without it.
#define QUOTED(name) #name
#define FUNCTION(library, name) symbol<decltype(name)>(library, QUOTED(name))
#define DRIVER(name) FUNCTION(open_or_skip({"libcuda.so.1"}), name)
#define CUDA(name, ...) CHECK_EQ(int(DRIVER(name)(__VA_ARGS__)), CUDA_SUCCESS)

extern "C" {
int cublasCreate_v2(void **handle);
int cublasDestroy_v2(void *handle);
int cublasSetStream_v2(void *handle, CUstream stream);
int cublasSgemm_v2(void *handle, int transpose_a, int transpose_b, int m, int n, int k, const float *alpha,
                   const float *a, int a_pitch, const float *b, int b_pitch, const float *beta, float *c,
                   int c_pitch);
}

namespace {

using namespace std::chrono_literals;
constexpr auto cuda = sycl::backend::ext_oneapi_cuda;
using sycl::property::queue::in_order;

void *open_or_skip(const std::vector<std::string> &names) {
  for (const std::string &name : names) {
    if (void *library = dlopen(name.c_str(), RTLD_NOW)) return library;
  }
  test::skip(dlerror());
}

template <typename Function>
Function *symbol(void *library, const char *name) {
  void *address = dlsym(library, name);
  if (!address) test::fail(dlerror());
  return reinterpret_cast<Function *>(address);
}

void make_context_current(const sycl::queue &queue) {
  CUDA(cuCtxSetCurrent, sycl::get_native<cuda>(queue.get_context()).at(0));
}

sycl::queue cuda_queue(const sycl::property_list &properties = {}) {
  if (test::device().get_backend() != cuda) test::skip("the device is not on a CUDA platform");
  sycl::queue queue = test::queue(properties);
  make_context_current(queue);
  return queue;
}

void on_another_thread(const std::function<void()> &body) { std::async(std::launch::async, body).get(); }

// A number to which SYCL and CUDA kernels append digits, so that it spells the order they ran in.
// A kernel can be held at a gate, to give later work every chance to overtake it.
class Digits {
 public:
  explicit Digits(sycl::queue &queue, const std::string &mode = "legacy")
      : words_(test::allocate<int>(queue, 3, sycl::usm::alloc::host)) {
    const auto folder = std::filesystem::canonical("/proc/self/exe").parent_path();
    append_digit_ = FUNCTION(open_or_skip({folder / ("native-" + mode + ".so")}), append_digit);
    // Loading a kernel can wait for the whole device, so both are loaded before any is held.
    words_[0] = 0;
    words_[1] = words_[2] = 1;
    append_with_sycl(queue, 0).wait();
    append_with_cuda(0);
    CUDA(cuCtxSynchronize);
    words_[2] = 0;
  }
  ~Digits() { *gate(true) = 1; }

  sycl::event append_with_sycl(sycl::queue &queue, int digit, bool held = false, sycl::event after = {}) {
    return queue.single_task(after, [digit, value = &words_[0], gate = gate(held)] {
      while (*gate == 0) {
      }
      *value = *value * 10 + digit;
    });
  }
  void append_with_cuda(int digit, bool held = false) {
    CHECK_EQ(append_digit_(&words_[0], digit, gate(held)), 0);
  }

  void release() {
    std::this_thread::sleep_for(50ms);
    *gate(true) = 1;
  }
  int value() const { return words_[0]; }

 private:
  volatile int *gate(bool held) { return &words_[held ? 2 : 1]; }

  test::Allocation<int> words_;
  decltype(&append_digit) append_digit_;
};

sycl::queue default_stream_queue(const char *mode) {
  setenv("SYCLONE_DEFAULT_STREAM", mode, 1);
  return cuda_queue({sycl::ext::oneapi::cuda::property::queue::use_default_stream()});
}

void check_ordered_with_this_thread(sycl::queue queue, const char *mode) {
  for (bool cuda_first : {true, false}) {
    Digits digits(queue, mode);
    for (int digit = 1; digit <= 4; ++digit) {
      if (digit % 2 == cuda_first) {
        digits.append_with_cuda(digit, digit == 1);
      } else {
        digits.append_with_sycl(queue, digit, digit == 1);
      }
    }
    digits.release();
    CUDA(cuCtxSynchronize);
    CHECK_EQ(digits.value(), 1234);
  }
}

// Holds CUDA's 1 on another thread, and then submits SYCL's 2 here.
void check_beside_another_thread(sycl::queue queue, const char *mode, bool ordered) {
  Digits digits(queue, mode);
  std::promise<void> launched, finished;
  std::thread other([&] {
    digits.append_with_cuda(1, true);
    launched.set_value();
    finished.get_future().wait();
  });
  launched.get_future().wait();
  sycl::event second = digits.append_with_sycl(queue, 2);
  if (!ordered) second.wait();
  digits.release();
  finished.set_value();
  other.join();
  CUDA(cuCtxSynchronize);
  CHECK_EQ(digits.value(), ordered ? 12 : 21);
}

}  // namespace

TEST(native_device_and_context_are_the_drivers_own) {
  const sycl::queue queue = cuda_queue();
  const CUdevice device = sycl::get_native<cuda>(queue.get_device());
  char name[256];
  CUDA(cuDeviceGetName, name, sizeof name, device);
  CHECK(test::contains(queue.get_device().get_info<sycl::info::device::name>(), name));
  CHECK(sycl::make_device<cuda>(device) == queue.get_device());
  // This one asks the plugin, and DPC++ wraps the answer in a new object that equals no other.
  CHECK_EQ(sycl::get_native<cuda>(sycl::ext::oneapi::cuda::make_device(device)), device);
  CUcontext primary;
  CUDA(cuDevicePrimaryCtxRetain, &primary, device);
  CHECK(sycl::get_native<cuda>(queue.get_context()) == std::vector{primary});
  CUDA(cuDevicePrimaryCtxRelease, device);
}

TEST(work_runs_whatever_context_is_current_and_leaves_it_so) {
  sycl::queue queue = cuda_queue(in_order());
  Digits digits(queue);
  digits.release();
  CUcontext foreign, current;
  CUDA(cuCtxCreate, &foreign, 0, sycl::get_native<cuda>(queue.get_device()));
  digits.append_with_sycl(queue, 1).wait_and_throw();
  CUDA(cuCtxGetCurrent, &current);
  CHECK(current == foreign);
  CUDA(cuCtxDestroy, foreign);
  CUDA(cuCtxSetCurrent, nullptr);
  digits.append_with_sycl(queue, 2).wait_and_throw();
  CHECK_EQ(digits.value(), 12);
}

TEST(a_queue_made_from_a_stream_uses_it_and_leaves_it_alive) {
  sycl::queue first = cuda_queue();
  Digits digits(first);
  CUstream stream;
  CUDA(cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING);
  {
    sycl::queue queue = sycl::make_queue<cuda>(stream, first.get_context());
    CHECK(sycl::get_native<cuda>(queue) == stream);
    digits.append_with_sycl(queue, 7, true);
    CHECK_EQ(int(DRIVER(cuStreamQuery)(stream)), CUDA_ERROR_NOT_READY);
    digits.release();
  }
  CUDA(cuStreamSynchronize, stream);
  CHECK_EQ(digits.value(), 7);
  CUDA(cuStreamDestroy, stream);
}

TEST(a_native_event_holds_back_cuda_work) {
  sycl::queue queue = cuda_queue();
  Digits digits(queue, "per-thread");
  const sycl::event event = digits.append_with_sycl(queue, 1, true);
  CUDA(cuStreamWaitEvent, CU_STREAM_PER_THREAD, sycl::get_native<cuda>(event), 0);
  digits.append_with_cuda(2);
  digits.release();
  CUDA(cuStreamSynchronize, CU_STREAM_PER_THREAD);
  CHECK_EQ(digits.value(), 12);
}

TEST(an_event_made_from_cuda_holds_back_sycl_work_and_stays_alive) {
  sycl::queue queue = cuda_queue();
  Digits digits(queue, "per-thread");
  CUevent native;
  CUDA(cuEventCreate, &native, CU_EVENT_DISABLE_TIMING);
  digits.append_with_cuda(1, true);
  CUDA(cuEventRecord, native, CU_STREAM_PER_THREAD);
  {
    sycl::event last =
        digits.append_with_sycl(queue, 2, false, sycl::make_event<cuda>(native, queue.get_context()));
    digits.release();
    last.wait_and_throw();
  }
  CHECK_EQ(digits.value(), 12);
  CUDA(cuEventQuery, native);
  CUDA(cuEventDestroy, native);
}

TEST(a_host_task_gets_a_buffers_device_address) {
  sycl::queue queue = cuda_queue();
  std::vector<unsigned> values(1000, 1);
  {
    sycl::buffer buffer(values);
    queue.submit([&](sycl::handler &handler) {
      sycl::accessor data(buffer, handler);
      handler.host_task([=](sycl::interop_handle handle) {
        const CUstream stream = handle.get_native_queue<cuda>();
        CUDA(cuCtxSetCurrent, handle.get_native_context<cuda>().at(0));
        CUDA(cuMemsetD32Async, CUdeviceptr(handle.get_native_mem<cuda>(data)), 5, 600, stream);
        CUDA(cuStreamSynchronize, stream);
      });
    });
    queue.wait_and_throw();
  }
  CHECK_EACH(values, values.size(), [](size_t i) { return i < 600 ? 5 : 1; });
}

TEST(cublas_multiplies_between_our_kernels) {
  sycl::queue queue = cuda_queue(in_order());
  void *cublas = open_or_skip({"libcublas.so.13", "libcublas.so.12"});
  constexpr int n = 256;
  auto a_at = [](int row, int column) { return (row + 2 * column) % 7; };
  auto b_at = [](int row, int column) { return (3 * row + column) % 5; };
  auto memory = test::allocate<float>(queue, 3 * n * n);
  float *a = memory.get(), *b = a + n * n, *c = b + n * n;
  const float one = 1, zero = 0;
  void *handle;
  CHECK_EQ(FUNCTION(cublas, cublasCreate_v2)(&handle), 0);
  CHECK_EQ(FUNCTION(cublas, cublasSetStream_v2)(handle, sycl::get_native<cuda>(queue)), 0);

  queue.parallel_for(n * n, [=](size_t i) {
    a[i] = a_at(i % n, i / n);
    b[i] = b_at(i % n, i / n);
  });
  CHECK_EQ(FUNCTION(cublas, cublasSgemm_v2)(handle, 0, 0, n, n, n, &one, a, n, b, n, &zero, c, n), 0);
  queue.parallel_for(n * n, [=](size_t i) { c[i] += 0.5f; });
  CHECK_EACH(test::download(queue, c, n * n), n * n, [&](size_t i) {
    float sum = 0.5f;
    for (int k = 0; k < n; ++k) sum += a_at(i % n, k) * b_at(k, i / n);
    return sum;
  });
  CHECK_EQ(FUNCTION(cublas, cublasDestroy_v2)(handle), 0);
}

TEST(legacy_default_stream_is_ordered_with_every_thread) {
  const sycl::queue queue = default_stream_queue("legacy");
  check_ordered_with_this_thread(queue, "legacy");
  check_beside_another_thread(queue, "legacy", true);
}

TEST(per_thread_default_stream_is_ordered_with_this_thread_only) {
  const sycl::queue queue = default_stream_queue("per-thread");
  check_ordered_with_this_thread(queue, "per-thread");
  on_another_thread([&] {
    make_context_current(queue);
    check_ordered_with_this_thread(queue, "per-thread");
  });
  check_beside_another_thread(queue, "per-thread", false);
}

TEST(a_queue_made_from_the_per_thread_handle_needs_no_setting) {
  const sycl::queue queue = sycl::make_queue<cuda>(CU_STREAM_PER_THREAD, cuda_queue().get_context());
  check_ordered_with_this_thread(queue, "per-thread");
  check_beside_another_thread(queue, "per-thread", false);
}

TEST(waiting_on_a_per_thread_queue_covers_the_work_of_other_threads) {
  sycl::queue queue = default_stream_queue("per-thread");
  Digits digits(queue);
  std::promise<void> submitted;
  auto other = std::async(std::launch::async, [&] {
    digits.append_with_sycl(queue, 1, true);
    submitted.set_value();
    digits.release();
  });
  submitted.get_future().wait();
  queue.wait_and_throw();
  CHECK_EQ(digits.value(), 1);
}

#if UNIFIED_RUNTIME
TEST(a_native_command_runs_between_kernels_without_waiting_for_them) {
  for (const auto &order : {sycl::property_list(in_order()), sycl::property_list()}) {
    sycl::queue queue = cuda_queue(order);
    Digits digits(queue, "per-thread");
    CUevent mark;
    CUDA(cuEventCreate, &mark, CU_EVENT_DISABLE_TIMING);
    const sycl::event first = digits.append_with_sycl(queue, 1, true);
    const sycl::event native = queue.submit([&](sycl::handler &handler) {
      handler.depends_on(first);
      handler.ext_codeplay_enqueue_native_command([&](sycl::interop_handle handle) {
        // The CUDA kernel knows only the default stream, so that is joined to the queue's at both ends.
        const CUstream stream = handle.get_native_queue<cuda>();
        CUDA(cuEventRecord, mark, stream);
        CUDA(cuStreamWaitEvent, CU_STREAM_PER_THREAD, mark, 0);
        digits.append_with_cuda(2);
        CUDA(cuEventRecord, mark, CU_STREAM_PER_THREAD);
        CUDA(cuStreamWaitEvent, stream, mark, 0);
      });
    });
    sycl::event last = digits.append_with_sycl(queue, 3, false, native);
    digits.release();
    last.wait_and_throw();
    CHECK_EQ(digits.value(), 123);
    CUDA(cuEventDestroy, mark);
  }
}
#endif
