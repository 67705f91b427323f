// Fills rows with a pattern of any width at any alignment, for CUDA and HIP. See fill.rs for the launch.
// fill.ptx is this file compiled; `cargo test -p syclone --test fill_ptx -- --ignored` renews it.

typedef unsigned char u8;
typedef unsigned int u32;
typedef unsigned long long u64;

// A pattern, followed by 20 bytes of its own start.
struct Pattern {
  u32 words[262];
};

// A thread stores 16 bytes at every `stride` of a row. That is a multiple of `period`, so they are
// always the same 16. The pattern is at `stored`, unless that is null.
extern "C" __global__ void syclone_fill(u8 *start, u64 width, u64 rows, u64 pitch, u64 stride, u64 period,
                                        const u32 *stored, Pattern pattern) {
  const u64 lane = ((u64)blockIdx.x * blockDim.x + threadIdx.x) * 16;
  if (lane >= stride) return;
  for (u64 y = (u64)blockIdx.y * blockDim.y + threadIdx.y; y < rows; y += (u64)gridDim.y * blockDim.y) {
    u8 *const row = start + y * pitch;
    // Lanes count from the start of the row's first memory sector, so the first may lie before the row.
    long long at = lane - (u64)row % 32;
    const u64 phase = (at + 32 * period) % period;

    u32 words[5], value[4];
    for (int i = 0; i < 5; ++i) words[i] = stored ? stored[phase / 4 + i] : pattern.words[phase / 4 + i];
    for (int i = 0; i < 4; ++i) value[i] = ((u64)words[i + 1] << 32 | words[i]) >> (phase % 4 * 8);

    for (; at < (long long)width; at += stride) {
      if (at >= 0 && (u64)at + 16 <= width) {
        *(uint4 *)(row + at) = uint4{value[0], value[1], value[2], value[3]};
        continue;
      }
      for (int i = 0; i < 16; ++i) {
        if ((u64)(at + i) < width) row[at + i] = value[i / 4] >> (i % 4 * 8);
      }
    }
  }
}
