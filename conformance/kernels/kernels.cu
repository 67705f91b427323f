// The kernels of the conformance suite and the benchmark. They are compiled after dialect.h.

#define ID(axis) ((u64)blockIdx.axis * blockDim.axis + threadIdx.axis)
#define RANGE(axis) ((u64)gridDim.axis * blockDim.axis)
#define LINEAR_ID ((ID(z) * RANGE(y) + ID(y)) * RANGE(x) + ID(x))

KERNEL(store, GLOBAL u32 *out, u32 value) { out[ID(x)] = value; }

// The order of several launches can be read from the decimal digits that they leave.
KERNEL(append, GLOBAL u32 *data, u32 digit) { data[ID(x)] = data[ID(x)] * 10 + digit; }

KERNEL(combine, GLOBAL u32 *data, GLOBAL const u32 *other) { data[ID(x)] = data[ID(x)] * 31 + other[ID(x)]; }

KERNEL(count, GLOBAL u32 *counter) { atomicAdd(counter, 1u); }

KERNEL(address_of, GLOBAL u64 *out, GLOBAL u8 *pointer) { *out = (u64)pointer; }

// Runs until `gate[0]` is set, or gives up so that a failing case never hangs a GPU. `gate[1]` says which.
KERNEL(hold, GLOBAL volatile u32 *gate) {
  enum { RUNNING = 1, OPENED = 2, GAVE_UP = 3 };
  gate[1] = RUNNING;
  __threadfence_system();
  const u64 start = nanoseconds(0);
  for (u64 polls = 0; !gate[0] && nanoseconds(polls) - start < 8000000000ul; ++polls) {
  }
  gate[1] = gate[0] ? OPENED : GAVE_UP;
}

__device__ void store_ids(GLOBAL u32 *out, u32 x, u32 y, u32 z) {
  out += 3 * LINEAR_ID;
  out[0] = x + ID(x), out[1] = y + ID(y), out[2] = z + ID(z);
}

KERNEL(ids, GLOBAL u32 *out) { store_ids(out, OFFSET(0), OFFSET(1), OFFSET(2)); }

typedef struct {
  u32 x, y, z;
} Offset;

KERNEL(ids_with_offset, GLOBAL u32 *out, Offset offset) { store_ids(out, offset.x, offset.y, offset.z); }

__device__ void store_shape(GLOBAL u32 *out) {
  if (LINEAR_ID) return;
  out[0] = blockDim.x, out[1] = blockDim.y, out[2] = blockDim.z;
  out[3] = gridDim.x, out[4] = gridDim.y, out[5] = gridDim.z;
}

KERNEL(shape, GLOBAL u32 *out) { store_shape(out); }

REQUIRED_GROUP(4, 2, 1) KERNEL(shape_4x2, GLOBAL u32 *out) { store_shape(out); }

typedef struct {
  u16 parts[3];
} Odd;

// Each parameter but the first needs padding before it or leaves the next one some.
KERNEL(values, GLOBAL u64 *out, u8 a, u64 b, u8 c, Odd d, u16 e, float f) {
  out[0] = a, out[1] = b, out[2] = c, out[3] = d.parts[0], out[4] = d.parts[2], out[5] = e, out[6] = (u64)f;
}

#define ECHO_KERNEL(name, length)                                                 \
  typedef struct {                                                                \
    u32 words[length];                                                            \
  } name##_block;                                                                 \
  KERNEL(name, GLOBAL u32 *out, name##_block block) {                             \
    for (u32 index = 0; index < length; ++index) out[index] = block.words[index]; \
  }

ECHO_KERNEL(echo_2000, 500)
#if defined(SYCLONE_HOST_SHIM_HPP) || \
    (__CUDA_ARCH__ >= 700 && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1201)
ECHO_KERNEL(echo_32000, 8000)
#endif

// Each work-item reports what its mirror image in the group left in three local arguments.
KERNEL(mirror, GLOBAL u64 *out, LOCAL_PARAMETER(first), LOCAL_PARAMETER(second), LOCAL_PARAMETER(third)) {
  LOCAL u8 *bytes = LOCAL_MEMORY(first);
  LOCAL u64 *longs = (LOCAL u64 *)LOCAL_MEMORY(second);
  LOCAL u16 *shorts = (LOCAL u16 *)LOCAL_MEMORY(third);
  const u32 own = threadIdx.x, other = blockDim.x - 1 - own;
  bytes[own] = own, longs[own] = ID(x) << 32, shorts[own] = own << 8;
  __syncthreads();
  out[ID(x)] = (u64)longs % 8 ? 0 : bytes[other] + longs[other] + shorts[other];
}

// Passes `length` words through local memory, reversing them.
KERNEL(reverse, GLOBAL u32 *data, LOCAL_PARAMETER(scratch), u32 length) {
  LOCAL u32 *words = (LOCAL u32 *)LOCAL_MEMORY(scratch);
  for (u32 index = threadIdx.x; index < length; index += blockDim.x) words[index] = data[index];
  __syncthreads();
  for (u32 index = threadIdx.x; index < length; index += blockDim.x) data[index] = words[length - 1 - index];
}

KERNEL(load_2d, GLOBAL float4 *out, IMAGE_IN(2) image) {
  float4 pixel;
  LOAD_2D(pixel, image, ID(x), ID(y));
  out[LINEAR_ID] = pixel;
}

KERNEL(load_3d, GLOBAL float4 *out, IMAGE_IN(3) image) {
  float4 pixel;
  LOAD_3D(pixel, image, ID(x), ID(y), ID(z));
  out[LINEAR_ID] = pixel;
}

KERNEL(store_2d, IMAGE_OUT image, GLOBAL const float4 *in) { STORE_2D(in[LINEAR_ID], image, ID(x), ID(y)); }

KERNEL(greet, u32 number) { printf("hello from kernel %u\n", number); }

#ifndef __OPENCL_VERSION__

KERNEL(require, u32 condition) { assert(condition); }

__device__ u32 device_table[4] = {1, 2, 3, 4};
SYCLONE_EXPORT_GLOBAL(device_table);

KERNEL(append_to_table, u32 digit) { device_table[ID(x)] = device_table[ID(x)] * 10 + digit; }

#endif
