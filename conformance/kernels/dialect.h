// What differs between CUDA, HIP, the host shim and OpenCL C, so that the kernels are written once.

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long u64;

#ifdef __OPENCL_VERSION__

#define KERNEL(name, ...) __kernel void name(__VA_ARGS__)
#define GLOBAL __global
#define LOCAL __local
#define LOCAL_PARAMETER(name) __local u8 *name
#define LOCAL_MEMORY(name) name
#define REQUIRED_GROUP(x, y, z) __attribute__((reqd_work_group_size(x, y, z)))
#define OFFSET(dimension) get_global_offset(dimension)

#define EACH_DIMENSION(query) ((uint3)(query(0), query(1), query(2)))
#define threadIdx EACH_DIMENSION(get_local_id)
#define blockIdx EACH_DIMENSION(get_group_id)
#define blockDim EACH_DIMENSION(get_local_size)
#define gridDim EACH_DIMENSION(get_num_groups)
#define __device__
#define __syncthreads() barrier(CLK_LOCAL_MEM_FENCE)
#define __threadfence_system() mem_fence(CLK_GLOBAL_MEM_FENCE)
#define atomicAdd atomic_add

#define IMAGE_IN(dimensions) read_only image##dimensions##d_t
#define IMAGE_OUT write_only image2d_t
#define LOAD_2D(pixel, image, x, y) (pixel = read_imagef(image, (int2)(x, y)))
#define LOAD_3D(pixel, image, x, y, z) (pixel = read_imagef(image, (int4)(x, y, z, 0)))
#define STORE_2D(pixel, image, x, y) write_imagef(image, (int2)(x, y), pixel)

#else

#ifndef SYCLONE_HOST_SHIM_HPP
#define SYCLONE_EXPORT_KERNEL(name)
#define SYCLONE_EXPORT_GLOBAL(name)
#endif

#define KERNEL(name, ...)                       \
  extern "C" __global__ void name(__VA_ARGS__); \
  SYCLONE_EXPORT_KERNEL(name);                  \
  extern "C" __global__ void name(__VA_ARGS__)
#define GLOBAL
#define LOCAL
#define LOCAL_PARAMETER(name) u32 name
#define LOCAL_MEMORY(name) (dynamic_shared + name)
// Both reach the plugin by other ways: as program metadata, and as the last argument of a twin kernel.
#define REQUIRED_GROUP(x, y, z)
#define OFFSET(dimension) 0

extern __shared__ __align__(128) unsigned char dynamic_shared[];

#ifdef __HIPCC_RTC__
#define cudaSurfaceObject_t hipSurfaceObject_t
#undef assert
#define assert(condition) ((condition) ? void() : __builtin_trap())
#endif
#define IMAGE_IN(dimensions) cudaSurfaceObject_t
#define IMAGE_OUT cudaSurfaceObject_t
#define LOAD_2D(pixel, image, x, y) surf2Dread(&pixel, image, x * sizeof pixel, y)
#define LOAD_3D(pixel, image, x, y, z) surf3Dread(&pixel, image, x * sizeof pixel, y, z)
#define STORE_2D(pixel, image, x, y) surf2Dwrite(pixel, image, x * sizeof pixel, y)

#endif

// Roughly the time, for a loop that has gone round `polls` times.
__device__ u64 nanoseconds(u64 polls) {
#if defined(__OPENCL_VERSION__)
  return polls;
#else
  (void)polls;
#if defined(SYCLONE_HOST_SHIM_HPP)
  // The thread that will end the wait may need this core.
  __nanosleep(20000);
  return clock64();
#elif defined(__HIPCC_RTC__)
  return wall_clock64() * 10;
#else
  u64 now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
#endif
#endif
}
