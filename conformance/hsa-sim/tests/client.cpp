// An ordinary HIP program: `client CODE_OBJECT SCENARIO`.
#include <hip/hip_runtime_api.h>

#include <algorithm>
#include <cassert>
#include <cstdio>
#include <map>
#include <numeric>
#include <string>
#include <vector>

#define OK(call) assert((call) == hipSuccess)

namespace {

const char *code_object;

hipModule_t load() {
  hipModule_t module;
  OK(hipModuleLoad(&module, code_object));
  return module;
}

struct Launch {
  hipModule_t module = load();
  hipStream_t stream = nullptr;
  dim3 groups = 1;
  unsigned group_size = 1;
  unsigned local_bytes = 0;

  template <class... Arguments>
  void operator()(const char *name, Arguments... arguments) const {
    hipFunction_t function;
    OK(hipModuleGetFunction(&function, module, name));
    void *pointers[] = {&arguments..., nullptr};
    OK(hipModuleLaunchKernel(function, groups.x, groups.y, groups.z, group_size, 1, 1, local_bytes, stream,
                             pointers, nullptr));
  }
};

hipStream_t new_stream() {
  hipStream_t stream;
  OK(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
  return stream;
}

template <class T>
T *upload(const std::vector<T> &values) {
  T *device;
  OK(hipMalloc(&device, values.size() * sizeof(T)));
  OK(hipMemcpy(device, values.data(), values.size() * sizeof(T), hipMemcpyDefault));
  return device;
}

template <class T>
std::vector<T> download(const T *device, size_t count) {
  std::vector<T> values(count);
  OK(hipMemcpy(values.data(), device, count * sizeof(T), hipMemcpyDefault));
  return values;
}

template <class T>
std::vector<T> counting(size_t count) {
  std::vector<T> values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

void describe() {
  int count;
  OK(hipGetDeviceCount(&count));
  for (int device = 0; device < count; ++device) {
    hipDeviceProp_t it;
    OK(hipGetDeviceProperties(&it, device));
    std::printf("%s wave %d managed %d bus %d\n", it.gcnArchName, it.warpSize, it.managedMemory, it.pciBusID);
  }
}

void copies_and_fills() {
  auto expected = counting<unsigned char>(3'000'001);
  unsigned char *first = upload(expected);
  OK(hipMemsetD8(first + 3, 9, 1001));
  OK(hipMemcpy(first + 5001, first + 1000, 77, hipMemcpyDefault));
  std::fill_n(&expected[3], 1001, 9);
  std::copy_n(&expected[1000], 77, &expected[5001]);
  OK(hipDeviceSynchronize());

  OK(hipSetDevice(1));
  unsigned char *second = upload(std::vector<unsigned char>(expected.size()));
  OK(hipMemcpyPeer(second, 1, first, 0, expected.size()));
  assert(download(second, expected.size()) == expected);
}

// AMD's runtime takes another path for each alignment, and for pinned memory.
void rectangles() {
  const auto source = counting<unsigned char>(4096);
  unsigned char *from = upload(source), *pinned;
  OK(hipHostMalloc(&pinned, source.size()));
  for (size_t width : {3, 4, 16}) {
    for (unsigned char *to : {upload(source), pinned}) {
      auto expected = source;
      OK(hipMemcpy(to, from, source.size(), hipMemcpyDefault));
      OK(hipMemcpy2D(to + width, 2 * width, from + 64, 5 * width, width, 7, hipMemcpyDefault));
      for (size_t row = 0; row < 7; ++row) {
        std::copy_n(&source[64 + row * 5 * width], width, &expected[width + row * 2 * width]);
      }
      assert(download(to, source.size()) == expected);
    }
  }
}

void kernel_arguments_and_local_memory() {
  unsigned *data = upload(counting<unsigned>(6 * 64));
  Launch{load(), nullptr, {2, 3}, 64, 64 * sizeof *data}("reverse_groups", char{5}, data);
  const auto result = download(data, 6 * 64);
  for (unsigned index = 0; index < result.size(); ++index) assert(result[index] == (index ^ 63) + 5);
}

void globals_belong_to_one_load() {
  const Launch first, second;
  const auto total = [](const Launch &launch) {
    void *address;
    size_t size;
    OK(hipModuleGetGlobal(&address, &size, launch.module, "total"));
    return static_cast<unsigned *>(address);
  };
  OK(hipMemsetD32(total(second), 7, 1));
  first("add_to_total", 1u);
  second("add_to_total", 2u);
  assert(download(total(first), 1)[0] == 101 && download(total(second), 1)[0] == 9);
}

void streams_overlap_and_events_order_them() {
  unsigned *flags;
  OK(hipMallocManaged(&flags, 2 * sizeof *flags));
  flags[0] = flags[1] = 0;
  const Launch blocked{load(), new_stream()}, follower{load(), new_stream()}, opener{load(), new_stream()};
  hipEvent_t start, end;
  OK(hipEventCreate(&start));
  OK(hipEventCreate(&end));
  OK(hipMemPrefetchAsync(flags, sizeof *flags, 0, blocked.stream));
  OK(hipEventRecord(start, blocked.stream));
  blocked("await_flag", flags);
  OK(hipEventRecord(end, blocked.stream));
  OK(hipStreamWaitEvent(follower.stream, end, 0));
  OK(hipLaunchHostFunc(
      follower.stream, [](void *at) { static_cast<unsigned *>(at)[1] = 1 + *static_cast<unsigned *>(at); },
      flags));
  assert(hipEventQuery(end) == hipErrorNotReady);
  opener("set_flag", flags);
  OK(hipStreamSynchronize(follower.stream));
  float milliseconds;
  OK(hipEventElapsedTime(&milliseconds, start, end));
  assert(flags[1] == 2 && milliseconds > 0);
}

void memory_runs_out_and_comes_back() {
  void *first, *second;
  OK(hipMalloc(&first, 3ul << 30));
  assert(hipMalloc(&second, 3ul << 30) == hipErrorOutOfMemory);
  OK(hipFree(first));
  OK(hipMalloc(&second, 3ul << 30));
}

void use_peer_memory(bool enable) {
  unsigned *flag = upload(std::vector{0u});
  OK(hipSetDevice(1));
  if (enable) OK(hipDeviceEnablePeerAccess(0, 0));
  Launch{}("set_flag", flag);
  OK(hipDeviceSynchronize());
  assert(download(flag, 1)[0] == 1);
}

void use_after_free() {
  unsigned *flag;
  OK(hipMalloc(&flag, 64 << 20));
  OK(hipFree(flag));
  Launch{}("set_flag", flag);
}

void local_overrun() {
  Launch{load(), nullptr, 1, 64, 128}("reverse_groups", char{0}, upload(counting<unsigned>(64)));
}

}  // namespace

int main(int, char **arguments) {
  const std::map<std::string, void (*)()> scenarios = {
      {"describe", describe},
      {"copies", copies_and_fills},
      {"rectangles", rectangles},
      {"kernel", kernel_arguments_and_local_memory},
      {"globals", globals_belong_to_one_load},
      {"streams", streams_overlap_and_events_order_them},
      {"capacity", memory_runs_out_and_comes_back},
      {"open-peer", [] { use_peer_memory(true); }},
      {"closed-peer", [] { use_peer_memory(false); }},
      {"use-after-free", use_after_free},
      {"local-overrun", local_overrun},
      {"no-twin", [] { Launch{}("has_no_twin"); }},
      {"wrong-twin", [] { Launch{}("differs_from_twin", nullptr); }},
      {"trap", [] { Launch{}("fail_assertion", 0u); }},
  };
  code_object = arguments[1];
  scenarios.at(arguments[2])();
  OK(hipDeviceSynchronize());
}
