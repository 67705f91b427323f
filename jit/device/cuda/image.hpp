// NVIDIA's surfaces, which move a pixel's bytes as they are.

using TextureObject = cudaTextureObject_t;

template <u32 dimensions, bool arrayed, class Pixel>
INLINE PixelBytes load_surface(cudaSurfaceObject_t surface, vec<i32, 3> at) {
  const i32 x = at.e[0] * sizeof(Pixel), y = at.e[1], z = at.e[2];
  if constexpr (dimensions == 3) {
    return bit_cast<PixelBytes>(surf3Dread<Pixel>(surface, x, y, z));
  } else if constexpr (dimensions == 2) {
    return bit_cast<PixelBytes>(arrayed ? surf2DLayeredread<Pixel>(surface, x, y, z)
                                        : surf2Dread<Pixel>(surface, x, y));
  } else {
    return bit_cast<PixelBytes>(arrayed ? surf1DLayeredread<Pixel>(surface, x, z)
                                        : surf1Dread<Pixel>(surface, x));
  }
}

template <u32 dimensions, bool arrayed, class Pixel>
INLINE void store_surface(cudaSurfaceObject_t surface, vec<i32, 3> at, PixelBytes bytes) {
  const i32 x = at.e[0] * sizeof(Pixel), y = at.e[1], z = at.e[2];
  const Pixel pixel = bit_cast<Pixel>(bytes);
  if constexpr (dimensions == 3) {
    surf3Dwrite(pixel, surface, x, y, z);
  } else if constexpr (dimensions == 2) {
    arrayed ? surf2DLayeredwrite(pixel, surface, x, y, z) : surf2Dwrite(pixel, surface, x, y);
  } else {
    arrayed ? surf1DLayeredwrite(pixel, surface, x, z) : surf1Dwrite(pixel, surface, x);
  }
}

// Calls `access` with a value of the type that is as large as a pixel.
template <class Access>
INLINE auto with_pixel_type(const Image &image, Access access) {
  const u32 size = pixel_size(image);
  return size == 1   ? access(u8{})
         : size == 2 ? access(u16{})
         : size == 4 ? access(u32{})
         : size == 8 ? access(uint2{})
                     : access(uint4{});
}

template <u32 dimensions, bool arrayed>
INLINE Texel load_channels(const Image &image, vec<i32, 3> at) {
  const auto load = [&](auto pixel) {
    return load_surface<dimensions, arrayed, decltype(pixel)>(image.storage, at);
  };
  return split(image, with_pixel_type(image, load));
}

template <u32 dimensions, bool arrayed>
INLINE void store_channels(const Image &image, vec<i32, 3> at, Texel stored) {
  const PixelBytes bytes = join(image, stored);
  with_pixel_type(image, [&](auto pixel) {
    store_surface<dimensions, arrayed, decltype(pixel)>(image.storage, at, bytes);
  });
}
