// The host's primitives.

// What one thread keeps while it runs a range of groups.
struct Runner {
#if USES_WAITS
  Fibers fibers;
#endif
  // The fibers' stacks, if there are any.
  ptr stacks;
  u64 stacks_size;
  // Where a failed assertion leaves to.
  void *escape[5];
};

// Scaling by a power of two moves the exponent and takes care of subnormals. Nothing here stops a loop
// from being vectorised.
INLINE f32 half_to_float(u16 half) {
  const u32 sign = u32(half & 0x8000) << 16, rest = u32(half & 0x7fff) << 13;
  const u32 finite = bit_cast<u32>(bit_cast<f32>(rest) * 0x1p112f);
  return bit_cast<f32>(sign | (rest >= 0x7c00 << 13 ? rest | 0x7f800000 : finite));
}

INLINE u16 float_to_half(f32 value) {
  const u32 bits = bit_cast<u32>(value), size = bits & 0x7fffffff;
  // The floats just above 1/2 are as far apart as the subnormal halves.
  const u32 subnormal = bit_cast<u32>(bit_cast<f32>(size) + 0.5f) - bit_cast<u32>(0.5f);
  const u32 normal = (size - (112 << 23) + 0xfff + (size >> 13 & 1)) >> 13;
  const u32 finite = size < bit_cast<u32>(0x1p-14f) ? subnormal : normal;
  return (bits >> 16 & 0x8000) | (size > 0x7f800000                ? 0x7e00
                                  : size >= bit_cast<u32>(0x1p16f) ? 0x7c00
                                                                   : finite);
}

INLINE f32 quick_divide(f32 x, f32 y) { return x / y; }
INLINE u32 count_word_ones(u32 x) { return __builtin_popcount(x); }
INLINE u32 count_word_ones(u64 x) { return __builtin_popcountll(x); }
INLINE u32 leading_word_zeros(u32 x) { return x ? __builtin_clz(x) : 32; }
INLINE u32 leading_word_zeros(u64 x) { return x ? __builtin_clzll(x) : 64; }
INLINE u64 multiply_high(u64 x, u64 y) { return (unsigned __int128)x * y >> 64; }

INLINE bool is_local(const Item &item, ptr address) {
  return u64(address) - u64(item.local_memory) < item.launch->local_memory_size;
}

// The thread's own stack grows down from its runner, and holds the kernel's arguments in any case.
INLINE bool is_private(const Item &item, ptr address) {
  const Runner &runner = *item.runner;
  return u64(&runner) - u64(address) < STACK_SIZE || u64(address) - u64(runner.stacks) < runner.stacks_size;
}

// A work-group has one thread, so within it only the compiler could reorder anything.
INLINE void fence(u32 scope, u32 semantics) {
  if (scope >= work_group_scope) {
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
  } else if (semantics & sequential) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
  } else {
    __atomic_thread_fence(__ATOMIC_ACQ_REL);
  }
}

#if USES_WAITS
INLINE void wait_at(Item &item, u32 site) { item.runner->fibers.wait(site); }
INLINE void work_group_barrier(Item &item) { wait_at(item, at_barrier); }
INLINE void sub_group_barrier(Lanes lanes) { wait_at(lanes.item, lanes.site); }

INLINE Lanes active_lanes(Item &item, u32 site) {
  wait_at(item, site);
  return {item, site, item.runner->fibers.met, false};
}

// The word that each lane offers.
INLINE const u32 *gather(Lanes lanes, u32 word) {
  Fibers &fibers = lanes.item.runner->fibers;
  fibers.offers[fibers.running] = word;
  sub_group_barrier(lanes);
  return fibers.words;
}

INLINE u32 shuffle_word(Lanes lanes, u32 word, u32 source) { return gather(lanes, word)[source]; }

INLINE Mask ballot(Lanes lanes, bool predicate) {
  const u32 *const votes = gather(lanes, predicate);
  Mask mask = 0;
  for (u32 lane = 0; lane < WIDTH; ++lane) mask |= Mask(votes[lane] != 0) << lane;
  return mask & lanes.members;
}
#endif

INLINE void reconverge(Item &item, u32 site) {
#if USES_DIVERGENCE
  wait_at(item, site);
#endif
}

#if USES_ASSERT
[[noreturn]] OUTLINE void assertion_failed(const Item &item, ptr expression, ptr file, u32 line,
                                           ptr function) {
  const auto &global = item.global_id;
  const auto &local = item.local_id;
  dprintf(2, "%s:%u: %s: global id: [%llu,%llu,%llu], local id: [%u,%u,%u] Assertion `%s` failed.\n", file,
          line, function, u64(global[0]), u64(global[1]), u64(global[2]), local[0], local[1], local[2],
          expression);
  __builtin_longjmp(item.runner->escape, 1);
}
#endif
