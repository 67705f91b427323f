// The host's images: packed pixels, with x fastest.

INLINE ptr pixel_address(const Image &image, vec<i32, 3> at) {
  const u64 index = (u64(at.e[2]) * image.size[1] + at.e[1]) * image.size[0] + at.e[0];
  return ptr(image.storage) + index * pixel_size(image);
}

template <u32, bool>
INLINE Texel load_channels(const Image &image, vec<i32, 3> at) {
  PixelBytes bytes{};
  COPY_BYTES(&bytes, pixel_address(image, at), pixel_size(image));
  return split(image, bytes);
}

template <u32, bool>
INLINE void store_channels(const Image &image, vec<i32, 3> at, Texel stored) {
  const PixelBytes bytes = join(image, stored);
  COPY_BYTES(pixel_address(image, at), &bytes, pixel_size(image));
}
