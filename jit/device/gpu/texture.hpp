// The texture hardware, which CUDA and HIP spell alike.

template <class T, u32 dimensions, bool arrayed>
INLINE Texel fetch_texture(u64 handle, vec<f32, 3> at, i32 layer) {
  using Four = Choose<is_float<T>, float4, uint4>;
  const auto texture = TextureObject(handle);
  Four four;
  if constexpr (dimensions == 3) {
    four = tex3D<Four>(texture, at.e[0], at.e[1], at.e[2]);
  } else if constexpr (dimensions == 2) {
    four = arrayed ? tex2DLayered<Four>(texture, at.e[0], at.e[1], layer)
                   : tex2D<Four>(texture, at.e[0], at.e[1]);
  } else {
    four = arrayed ? tex1DLayered<Four>(texture, at.e[0], layer) : tex1D<Four>(texture, at.e[0]);
  }
  return bit_cast<Texel>(four);
}
