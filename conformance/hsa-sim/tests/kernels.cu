// Kernels for client.cpp. This one source gives both the code object and the twins.

#ifdef __HIPCC_RTC__
#define assert(condition) ((condition) ? void() : __builtin_trap())
#endif

__device__ unsigned total = 100;

extern "C" __global__ void reverse_groups(unsigned char bias, unsigned *data) {
  extern __shared__ unsigned char dynamic_shared[];
  unsigned *staged = reinterpret_cast<unsigned *>(dynamic_shared);
  unsigned *group = data + (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x;
  staged[threadIdx.x] = group[threadIdx.x];
  __syncthreads();
  group[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x] + bias;
}

extern "C" __global__ void add_to_total(unsigned amount) { atomicAdd(&total, amount); }

extern "C" __global__ void await_flag(volatile unsigned *flag) {
  while (*flag == 0) {
  }
}

extern "C" __global__ void set_flag(volatile unsigned *flag) { *flag = 1; }

extern "C" __global__ void fail_assertion(unsigned zero) { assert(zero); }

#ifdef SYCLONE_EXPORT_KERNEL
extern "C" __global__ void differs_from_twin(unsigned) {}

SYCLONE_EXPORT_GLOBAL(total);
SYCLONE_EXPORT_KERNEL(reverse_groups);
SYCLONE_EXPORT_KERNEL(add_to_total);
SYCLONE_EXPORT_KERNEL(await_flag);
SYCLONE_EXPORT_KERNEL(set_flag);
SYCLONE_EXPORT_KERNEL(fail_assertion);
SYCLONE_EXPORT_KERNEL(differs_from_twin);
#else
extern "C" __global__ void differs_from_twin(unsigned *) {}
extern "C" __global__ void has_no_twin() {}
#endif
