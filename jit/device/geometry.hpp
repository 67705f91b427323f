// The geometric functions of OpenCL.std.

namespace cl {

#define VECTOR_FUNCTION         \
  template <class T, u32 count> \
  INLINE

VECTOR_FUNCTION T dot(vec<T, count> a, vec<T, count> b) {
  T sum = a.e[0] * b.e[0];
  for (u32 lane = 1; lane < count; ++lane) sum = mad(a.e[lane], b.e[lane], sum);
  return sum;
}

VECTOR_FUNCTION vec<T, count> cross(vec<T, count> a, vec<T, count> b) {
  vec<T, count> product{};
  for (u32 lane = 0; lane < 3; ++lane) {
    const u32 next = (lane + 1) % 3, last = (lane + 2) % 3;
    product.e[lane] = a.e[next] * b.e[last] - a.e[last] * b.e[next];
  }
  return product;
}

VECTOR_FUNCTION vec<T, count> scaled(vec<T, count> a, T factor) {
  for (T &lane : a.e) lane *= factor;
  return a;
}

VECTOR_FUNCTION vec<T, count> difference(vec<T, count> a, vec<T, count> b) {
  for (u32 lane = 0; lane < count; ++lane) a.e[lane] -= b.e[lane];
  return a;
}

// A power of two to scale a vector by, so that its square neither overflows nor loses precision.
VECTOR_FUNCTION T safe_scale(vec<T, count> a) {
  const T square = dot(a, a), tiny = sizeof(T) == 4 ? 0x1p-90 : 0x1p-600;
  return is_infinite(square) ? tiny : square < tiny ? 1 / tiny : 1;
}

VECTOR_FUNCTION T fast_length(vec<T, count> a) { return native_sqrt(dot(a, a)); }
VECTOR_FUNCTION T fast_distance(vec<T, count> a, vec<T, count> b) { return fast_length(difference(a, b)); }

VECTOR_FUNCTION vec<T, count> fast_normalize(vec<T, count> a) {
  const T square = dot(a, a);
  return square == 0 ? a : scaled(a, rsqrt(square));
}

VECTOR_FUNCTION T length(vec<T, count> a) {
  const T scale = safe_scale(a);
  a = scaled(a, scale);
  return sqrt(dot(a, a)) * (1 / scale);
}

VECTOR_FUNCTION T distance(vec<T, count> a, vec<T, count> b) { return length(difference(a, b)); }

VECTOR_FUNCTION vec<T, count> normalize(vec<T, count> a) {
  a = scaled(a, safe_scale(a));
  if (is_infinite(dot(a, a))) {
    for (T &lane : a.e) lane = copysign(T(is_infinite(lane)), lane);
  }
  return fast_normalize(a);
}

}  // namespace cl
