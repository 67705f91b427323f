// The binary format of the host backend: a shared object that exports `syclone_module`.
//
// Arguments follow DPC++'s conventions for native GPU images:
// - a buffer or a USM pointer is an address;
// - a local argument is a 4 or 8-byte offset into the group's local memory;
// - a sampler is a uint32_t: bit 0 normalised, bit 1 linear, bits 2 to 4 addressing (none, clamp to
//   edge, clamp, repeat, mirrored repeat);
// - an image is the address of a `syclone_image`;
// - a launch with a global offset goes to the kernel NAME_with_offset, whose last parameter is a
//   uint32_t[3].
#ifndef SYCLONE_HOST_H
#define SYCLONE_HOST_H

#include <stdint.h>

#define SYCLONE_HOST_ABI 1

struct syclone_grid {
  uint32_t group_count[3];
  uint32_t group_size[3];
};

// Runs every work-item of the groups `first_group` to `end_group - 1`, numbered with x fastest.
// Several threads call it at once, each with its own range and its own `local_memory`.
// `arguments` is 16-byte aligned and `local_memory` is 128-byte aligned.
// A result other than 0 reports a failed assertion, which faults the device as it does on a GPU.
typedef int32_t (*syclone_entry)(const void *arguments, const struct syclone_grid *grid, uint64_t first_group,
                                 uint64_t end_group, void *local_memory);

// Where one parameter lies in `arguments`.
struct syclone_parameter {
  uint32_t offset;
  uint32_t size;
};

struct syclone_kernel {
  const char *name;
  syclone_entry entry;
  const struct syclone_parameter *parameters;
  uint32_t parameter_count;
};

struct syclone_global {
  const char *name;
  void *address;
  uint64_t size;
};

struct syclone_module_info {
  uint32_t abi;  // SYCLONE_HOST_ABI
  uint32_t kernel_count;
  const struct syclone_kernel *kernels;
  uint32_t global_count;
  const struct syclone_global *globals;
};

// Pixels are packed, with x fastest. Unused extents are 1, and the layers of an array, 1D or 2D,
// count as depth.
struct syclone_image {
  void *pixels;
  uint32_t width;
  uint32_t height;
  uint32_t depth;
  uint32_t pixel_size;
};

#endif
