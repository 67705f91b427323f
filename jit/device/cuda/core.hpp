// NVIDIA's primitives.

INLINE f32 half_to_float(u16 bits) {
  f32 value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
  return value;
}

INLINE u16 float_to_half(f32 value) {
  u16 bits;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
  return bits;
}

// Within 2 ulp over the whole range.
INLINE f32 quick_divide(f32 x, f32 y) {
  asm("div.full.f32 %0, %0, %1;" : "+f"(x) : "f"(y));
  return x;
}

// One instruction each, which takes a subnormal number for zero.
#define QUICK(name, instruction)                          \
  INLINE f32 name(f32 x) {                                \
    asm(instruction ".approx.ftz.f32 %0, %0;" : "+f"(x)); \
    return x;                                             \
  }

QUICK(quick_sqrt, "sqrt")
QUICK(quick_rsqrt, "rsqrt")
QUICK(quick_exp2, "ex2")

INLINE bool is_local(const Item &, ptr address) { return __isShared(address); }
INLINE bool is_private(const Item &, ptr address) { return __isLocal(address); }

INLINE void fence(u32 scope, u32 semantics) {
#if __CUDA_ARCH__ >= 700
  if (!(semantics & sequential)) {
    if (scope == system_scope) asm volatile("fence.acq_rel.sys;" ::: "memory");
    if (scope == device_scope) asm volatile("fence.acq_rel.gpu;" ::: "memory");
    if (scope >= work_group_scope) asm volatile("fence.acq_rel.cta;" ::: "memory");
    return;
  }
#endif
  if (scope == system_scope) __threadfence_system();
  if (scope == device_scope) __threadfence();
  if (scope >= work_group_scope) __threadfence_block();
}

// Lanes that do not exist are not waited for, and a constant mask makes quicker code.
INLINE u32 awaited(Lanes lanes) { return lanes.is_whole_sub_group ? ~0u : lanes.members; }

INLINE Lanes active_lanes(Item &item, u32 site) { return {item, site, __activemask(), false}; }
INLINE void sub_group_barrier(Lanes lanes) { __syncwarp(awaited(lanes)); }
INLINE u32 shuffle_word(Lanes lanes, u32 word, u32 source) {
  return __shfl_sync(awaited(lanes), word, source);
}
INLINE Mask ballot(Lanes lanes, bool predicate) { return __ballot_sync(awaited(lanes), predicate); }

#if USES_ASSERT
INLINE void assertion_failed(const Item &, ptr expression, ptr file, u32 line, ptr function) {
  __assertfail(expression, file, line, function, sizeof(char));
}
#endif
