// AMD's primitives.

INLINE f32 half_to_float(u16 bits) { return bit_cast<_Float16>(bits); }
INLINE u16 float_to_half(f32 value) { return bit_cast<u16>(_Float16(value)); }

// The scaling keeps the reciprocal of a huge divisor, or of a tiny one, among the normal numbers.
INLINE f32 quick_divide(f32 x, f32 y) {
  const f32 size = __builtin_fabsf(y), scale = size > 0x1p96f ? 0x1p-32f : size < 0x1p-96f ? 0x1p32f : 1;
  return x * __builtin_amdgcn_rcpf(y * scale) * scale;
}

// One instruction each, which takes a subnormal number for zero.
INLINE f32 quick_sqrt(f32 x) { return __builtin_amdgcn_sqrtf(x); }
INLINE f32 quick_rsqrt(f32 x) { return __builtin_amdgcn_rsqf(x); }
INLINE f32 quick_exp2(f32 x) { return __builtin_amdgcn_exp2f(x); }

using Flat = const __attribute__((address_space(0))) void *;
INLINE bool is_local(const Item &, ptr address) { return __builtin_amdgcn_is_shared(Flat(address)); }
INLINE bool is_private(const Item &, ptr address) { return __builtin_amdgcn_is_private(Flat(address)); }

INLINE void fence(u32 scope, u32) {
  if (scope == system_scope) __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "");
  if (scope == device_scope) __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent");
  if (scope == work_group_scope) __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
  if (scope >= sub_group_scope) __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "wavefront");
}

INLINE Lanes active_lanes(Item &item, u32 site) { return {item, site, Mask(__ballot(true)), false}; }
INLINE u32 shuffle_word(Lanes, u32 word, u32 source) {
  return __builtin_amdgcn_ds_bpermute(4 * source, word);
}
INLINE Mask ballot(Lanes, bool predicate) { return __ballot(predicate); }

// A wave runs in step, so this only holds the compiler back.
INLINE void sub_group_barrier(Lanes) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

#if USES_ASSERT
INLINE void assertion_failed(const Item &, ptr expression, ptr file, u32 line, ptr function) {
  __assert_fail(expression, file, line, function);
}
#endif
