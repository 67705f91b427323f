// NVIDIA's relaxed atomics.

#if __CUDA_ARCH__ >= 600
#define SCOPED(function, ...)                               \
  (scope == system_scope   ? function##_system(__VA_ARGS__) \
   : scope == device_scope ? function(__VA_ARGS__)          \
                           : function##_block(__VA_ARGS__))
#else
#define SCOPED(function, ...) function(__VA_ARGS__)
#endif

// PTX defines a volatile access as a relaxed one at system scope.
template <class T>
INLINE T relaxed_load(T *address, u32) {
  return *(volatile T *)address;
}

template <class T>
INLINE void relaxed_store(T *address, u32, T value) {
  *(volatile T *)address = value;
}

template <class T>
INLINE T relaxed_compare_swap(const Item &, T *address, u32 scope, T expected, T desired) {
  return SCOPED(atomicCAS, address, expected, desired);
}

template <class Operator, class T>
constexpr bool has_relaxed_update = sizeof(T) >= 4 && !is_float<T>;
template <>
constexpr bool has_relaxed_update<Add, f32> = true;
template <>
constexpr bool has_relaxed_update<Add, f64> = __CUDA_ARCH__ >= 600;

#define RELAXED_UPDATE(Operator, function)                                            \
  template <class T>                                                                  \
  INLINE T relaxed_update(const Item &, T *address, u32 scope, Operator, T operand) { \
    return SCOPED(function, address, operand);                                        \
  }

RELAXED_UPDATE(Replace, atomicExch)
RELAXED_UPDATE(Add, atomicAdd)
RELAXED_UPDATE(Min, atomicMin)
RELAXED_UPDATE(Max, atomicMax)
RELAXED_UPDATE(And, atomicAnd)
RELAXED_UPDATE(Or, atomicOr)
RELAXED_UPDATE(Xor, atomicXor)
