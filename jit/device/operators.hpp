// The operators of atomics, reductions and scans. Each is a call, and an `identity` for a type.

#define OPERATOR(Name, identity_value, result) \
  struct Name {                                \
    template <class T>                         \
    INLINE T identity() {                      \
      return T(identity_value);                \
    }                                          \
    template <class T>                         \
    METHOD T operator()(T a, T b) const {      \
      return T(result);                        \
    }                                          \
  };

// In a type whose arithmetic wraps: C++ would promote a narrow integer to a signed one.
template <class T>
INLINE auto wide(T x) {
  return Choose<sizeof(T) >= 4, T, Choose<is_float<T>, f32, u32>>(x);
}

OPERATOR(Add, 0, wide(a) + wide(b))
OPERATOR(Multiply, 1, wide(a) * wide(b))
OPERATOR(Min, highest<T>(), b < a || is_nan(a) ? b : a)
OPERATOR(Max, lowest<T>(), b > a || is_nan(a) ? b : a)
OPERATOR(And, ~0ull, (a & b))
OPERATOR(Or, 0, a | b)
OPERATOR(Xor, 0, a ^ b)

struct Replace {
  template <class T>
  METHOD T operator()(T, T b) const {
    return b;
  }
};
