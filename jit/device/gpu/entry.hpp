// From a thread of the grid to a work-item. This undoes the padding and folding of `launch.rs`.

extern __shared__ __attribute__((aligned(128))) char dynamic_local_memory[];

// Divides `number` by `count` and gives the remainder. A real division would cost every kernel registers.
INLINE u64 divide_out(u64 &number, u64 count, u64 reciprocal) {
  const u64 estimate = multiply_high(number, reciprocal), rest = number - estimate * count;
  number = estimate + (rest >= count);
  return rest >= count ? rest - count : rest;
}

// Fills in `item`, and says whether this thread is one at all.
INLINE bool enter(Item &item, const Launch &launch) {
  const u32 local_id[3] = {threadIdx.x, threadIdx.y, threadIdx.z};
  const u32 group_size[3] = {blockDim.x, blockDim.y, blockDim.z};
  Index group_id[3] = {blockIdx.x, blockIdx.y, blockIdx.z};
  if (__builtin_expect(launch.folded, false)) {
    u64 number = (u64(blockIdx.z) * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    group_id[0] = divide_out(number, launch.groups[0], launch.reciprocals[0]);
    group_id[1] = divide_out(number, launch.groups[1], launch.reciprocals[1]);
    group_id[2] = number;
    if (number >= launch.groups[2]) return false;
  }

  item.launch = &launch;
  item.local_memory = dynamic_local_memory;
  item.exchanges = 0;
  bool is_padding = false;
  UNROLL()
  for (u32 d = 0; d < 3; ++d) {
    item.local_id[d] = local_id[d];
    item.group_id[d] = group_id[d];
    item.group_size[d] = known_group_size(d, group_size[d]);
    const Index position = group_id[d] * item.group_size[d] + local_id[d];
    item.global_id[d] = position + Index(launch.offset[d]);
    is_padding |= position >= Index(launch.size[d]);
  }
#if USES_GROUPSHAPE
  return true;
#else
  return !is_padding;
#endif
}
