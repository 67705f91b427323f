// Barriers and fences.

#if USES_WAITS
INLINE void control_barrier(Item &item, u32 site, u32 scope, u32 memory_scope, u32 semantics) {
  // A barrier orders memory among those that it stops. Only a wider scope needs a fence.
  const bool fences = memory_scope < scope && semantics & (acquires | releases);
  if (fences) fence(memory_scope, semantics);
  if (scope <= work_group_scope) {
    work_group_barrier(item);
  } else {
    sub_group_barrier(whole_sub_group(item, site));
  }
  if (fences) fence(memory_scope, semantics);
}
#endif

INLINE void memory_barrier(Item &item, u32 site, u32 scope, u32 semantics) {
  if (semantics & (acquires | releases)) fence(scope, semantics);
#if USES_DIVERGENCE
  // DPC++ counts on lanes running in step, and makes this the barrier of a part of a sub-group.
  sub_group_barrier(active_lanes(item, site));
#endif
}

// This work-item's share of a copy that its work-group or its sub-group makes.
template <class T>
INLINE void copy_together(Item &item, u32 scope, ptr target, ptr source, u64 count, u64 target_stride,
                          u64 source_stride) {
  const bool by_lanes = scope == sub_group_scope;
  const u32 first = by_lanes ? lane_id(item) : local_linear_id(item);
  for (u64 index = first; index < count; index += by_lanes ? lane_count(item) : group_items(item)) {
    ((T *)target)[index * target_stride] = ((T *)source)[index * source_stride];
  }
}
