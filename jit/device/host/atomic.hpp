// The host's relaxed atomics. Only one thread can reach local memory, which therefore needs no lock.

template <class T>
INLINE T relaxed_load(T *address, u32) {
  return __atomic_load_n(address, __ATOMIC_RELAXED);
}

template <class T>
INLINE void relaxed_store(T *address, u32, T value) {
  __atomic_store_n(address, value, __ATOMIC_RELAXED);
}

template <class T>
INLINE T relaxed_compare_swap(const Item &item, T *address, u32, T expected, T desired) {
  if (is_local(item, ptr(address))) {
    const T old = relaxed_load(address, work_group_scope);
    relaxed_store(address, work_group_scope, old == expected ? desired : old);
    return old;
  }
  __atomic_compare_exchange_n(address, &expected, desired, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
}

template <class Operator, class T>
constexpr bool has_relaxed_update = is_same<Operator, Add> && !is_float<T>;

template <class T>
INLINE T relaxed_update(const Item &item, T *address, u32, Add, T operand) {
  if (!is_local(item, ptr(address))) return __atomic_fetch_add(address, operand, __ATOMIC_RELAXED);
  const T old = relaxed_load(address, work_group_scope);
  relaxed_store(address, work_group_scope, T(old + operand));
  return old;
}
