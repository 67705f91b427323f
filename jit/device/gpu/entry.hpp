// From a thread of the grid to a work-item.

extern __shared__ __attribute__((aligned(128))) char dynamic_local_memory[];

// Fills in `item`, and says whether this thread is one at all, rather than padding.
INLINE bool enter(Item &item, const Launch &launch) {
  const u32 thread[3] = {threadIdx.x, threadIdx.y, threadIdx.z};
  const u32 block[3] = {blockIdx.x, blockIdx.y, blockIdx.z};
  const u32 block_size[3] = {blockDim.x, blockDim.y, blockDim.z};
  item.launch = &launch;
  item.local_memory = dynamic_local_memory;
  item.exchanges = 0;
  bool is_padding = false;
  UNROLL()
  for (u32 d = 0; d < 3; ++d) {
    item.local_id[d] = thread[d];
    item.group_size[d] = known_group_size(d, block_size[d]);
    item.group_id[d] = Index(launch.first_group[d]) + block[d];
    const Index position = Index(block[d]) * item.group_size[d] + thread[d];
    item.global_id[d] = Index(launch.first_id[d]) + position;
    is_padding |= d < PADDED_DIMENSIONS && item.global_id[d] >= Index(launch.end_id[d]);
  }
  return !is_padding;
}

// Moves on to this thread's next work-item, if it has one.
INLINE bool advance(Item &item) {
#if USES_STRIDES
  item.global_id[0] += Index(gridDim.x) * item.group_size[0];
  return item.global_id[0] < Index(item.launch->end_id[0]);
#else
  return false;
#endif
}
