// AMD's surfaces. The hardware gives each channel a word of its own, and turns halves into floats.

using TextureObject = hipTextureObject_t;

// A surface object points to the image's hardware descriptor.
using Descriptor = unsigned int __attribute__((address_space(4))) *;
using Int2 = i32 __attribute__((ext_vector_type(2)));
using Int4 = i32 __attribute__((ext_vector_type(4)));
using Float4 = f32 __attribute__((ext_vector_type(4)));

template <u32 dimensions, bool arrayed>
INLINE Texel load_channels(const Image &image, vec<i32, 3> at) {
  const auto surface = Descriptor(image.storage);
  const i32 x = at.e[0], y = at.e[1], z = at.e[2];
  Float4 words;
  if constexpr (dimensions == 3) {
    words = __ockl_image_load_3D(surface, Int4{x, y, z, 0});
  } else if constexpr (dimensions == 2) {
    words = arrayed ? __ockl_image_load_2Da(surface, Int4{x, y, z, 0})
                    : __ockl_image_load_2D(surface, Int2{x, y});
  } else {
    words = arrayed ? __ockl_image_load_1Da(surface, Int2{x, z}) : __ockl_image_load_1D(surface, x);
  }
  Texel stored = bit_cast<Texel>(words);
  for (u32 &word : stored.e) {
    word = image.type == Channel::half ? float_to_half(bit_cast<f32>(word))
                                       : cl::extract_field(word, 0, 8 * channel_size(image));
  }
  return stored;
}

template <u32 dimensions, bool arrayed>
INLINE void store_channels(const Image &image, vec<i32, 3> at, Texel stored) {
  if (image.type == Channel::half) {
    for (u32 &word : stored.e) word = bit_cast<u32>(half_to_float(word));
  }
  const auto surface = Descriptor(image.storage);
  const auto words = bit_cast<Float4>(stored);
  const i32 x = at.e[0], y = at.e[1], z = at.e[2];
  if constexpr (dimensions == 3) {
    __ockl_image_store_3D(surface, Int4{x, y, z, 0}, words);
  } else if constexpr (dimensions == 2) {
    arrayed ? __ockl_image_store_2Da(surface, Int4{x, y, z, 0}, words)
            : __ockl_image_store_2D(surface, Int2{x, y}, words);
  } else {
    arrayed ? __ockl_image_store_1Da(surface, Int2{x, z}, words) : __ockl_image_store_1D(surface, x, words);
  }
}
