// AMD's relaxed atomics.

#define SCOPED(function, ...)                                                                   \
  (scope == system_scope   ? function(__VA_ARGS__, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_SYSTEM) \
   : scope == device_scope ? function(__VA_ARGS__, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT)  \
                           : function(__VA_ARGS__, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP))

template <class T>
INLINE T relaxed_load(T *address, u32 scope) {
  return SCOPED(__hip_atomic_load, address);
}

template <class T>
INLINE void relaxed_store(T *address, u32 scope, T value) {
  SCOPED(__hip_atomic_store, address, value);
}

template <class T>
INLINE T relaxed_compare_swap(const Item &, T *address, u32 scope, T expected, T desired) {
  SCOPED(__hip_atomic_compare_exchange_strong, address, &expected, desired, __ATOMIC_RELAXED);
  return expected;
}

template <class Operator, class T>
constexpr bool has_relaxed_update = sizeof(T) >= 4 && (!is_float<T> || is_same<Operator, Add>);

#define RELAXED_UPDATE(Operator, function)                                            \
  template <class T>                                                                  \
  INLINE T relaxed_update(const Item &, T *address, u32 scope, Operator, T operand) { \
    return SCOPED(function, address, operand);                                        \
  }

RELAXED_UPDATE(Replace, __hip_atomic_exchange)
RELAXED_UPDATE(Add, __hip_atomic_fetch_add)
RELAXED_UPDATE(Min, __hip_atomic_fetch_min)
RELAXED_UPDATE(Max, __hip_atomic_fetch_max)
RELAXED_UPDATE(And, __hip_atomic_fetch_and)
RELAXED_UPDATE(Or, __hip_atomic_fetch_or)
RELAXED_UPDATE(Xor, __hip_atomic_fetch_xor)
