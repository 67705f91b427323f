// Reading, sampling and writing images, as the OpenCL specification defines them.

// An image's address, and a sampler's bits with its number among the kernel's samplers above them.
using SampledImage = blob<16, 8>;

enum class Addressing { none, clamp_to_edge, clamp, repeat, mirrored_repeat };

template <u32 dimensions, bool arrayed>
struct View {
  const Image &image;
  bool is_normalized, is_linear;
  Addressing addressing;
  u32 sampler_number;
};

template <u32 dimensions, bool arrayed>
INLINE View<dimensions, arrayed> view(ptr image, u64 sampler = 0) {
  return {*(Image *)image, bool(sampler & 1), bool(sampler & 2), Addressing(sampler >> 2 & 7),
          u32(sampler >> 32)};
}

template <u32 dimensions, bool arrayed>
INLINE View<dimensions, arrayed> view(SampledImage pair) {
  return view<dimensions, arrayed>(ptr(pair.units[0]), pair.units[1]);
}

template <class To, class From>
INLINE vec<To, 4> convert_lanes(vec<From, 4> from) {
  return {{To(from.e[0]), To(from.e[1]), To(from.e[2]), To(from.e[3])}};
}

INLINE bool contains(const Image &image, vec<i32, 3> at) {
  return u32(at.e[0]) < image.size[0] && u32(at.e[1]) < image.size[1] && u32(at.e[2]) < image.size[2];
}

// Orders such as Rx differ from their plain twins only in a border that is transparent.
INLINE bool has_clear_border(const Image &image) {
  return image.order >= Order::rx && image.order <= Order::rgbx;
}

// Outside the image this gives the border colour.
template <u32 dimensions, bool arrayed>
OUTLINE Texel colour_at(const Image &image, vec<i32, 3> at) {
  if (contains(image, at)) return to_colour(image, load_channels<dimensions, arrayed>(image, at));
  return has_clear_border(image) ? Texel{} : arrange(image, Texel{});
}

template <class T, u32 dimensions, bool arrayed>
INLINE vec<T, 4> read(View<dimensions, arrayed> view, vec<i32, 3> at) {
  if (arrayed) at.e[2] = cl::clamp(at.e[2], 0, i32(view.image.size[2]) - 1);
  return bit_cast<vec<T, 4>>(colour_at<dimensions, arrayed>(view.image, at));
}

template <class T, u32 dimensions, bool arrayed>
INLINE void write(View<dimensions, arrayed> view, vec<i32, 3> at, vec<T, 4> colour) {
  if (!contains(view.image, at)) return;
  store_channels<dimensions, arrayed>(view.image, at, from_colour(view.image, bit_cast<Texel>(colour)));
}

// Along one axis, the two pixels around a coordinate and the share of the second.
struct Neighbours {
  i32 pixels[2];
  f32 share;
};

template <class Sampler>
INLINE Neighbours locate(const Sampler &sampler, bool is_linear, f32 coordinate, i32 size) {
  if (sampler.addressing == Addressing::repeat) coordinate -= cl::floor(coordinate);
  if (sampler.addressing == Addressing::mirrored_repeat) coordinate = cl::fabs(cl::within_turn(coordinate));
  if (sampler.is_normalized) coordinate *= f32(size);
  coordinate = cl::fclamp(is_linear ? coordinate - 0.5f : coordinate, -2.0f, f32(size + 1));

  const i32 first = i32(cl::floor(coordinate));
  Neighbours around{{first, first + 1}, coordinate - f32(first)};
  for (i32 &pixel : around.pixels) {
    if (sampler.addressing == Addressing::repeat) pixel = (pixel + size) % size;
    if (sampler.addressing != Addressing::clamp) pixel = cl::clamp(pixel, 0, size - 1);
  }
  return around;
}

template <u32 dimensions, bool arrayed>
OUTLINE Texel sample_in_software(View<dimensions, arrayed> view, vec<f32, 3> at, i32 layer) {
  const bool is_linear = view.is_linear && !is_integral(view.image);
  Neighbours axes[dimensions];
  for (u32 d = 0; d < dimensions; ++d) axes[d] = locate(view, is_linear, at.e[d], view.image.size[d]);

  vec<f32, 4> blend{};
  for (u32 corner = 0; corner < 1 << dimensions; ++corner) {
    vec<i32, 3> pixel{{0, 0, layer}};
    f32 weight = 1;
    for (u32 d = 0; d < dimensions; ++d) {
      pixel.e[d] = axes[d].pixels[corner >> d & 1];
      weight *= corner >> d & 1 ? axes[d].share : 1 - axes[d].share;
    }
    const Texel colour = colour_at<dimensions, arrayed>(view.image, pixel);
    if (!is_linear) return colour;
    for (u32 c = 0; c < 4; ++c) blend.e[c] += weight * bit_cast<f32>(colour.e[c]);
  }
  return bit_cast<Texel>(blend);
}

template <class T, u32 dimensions, bool arrayed>
INLINE vec<T, 4> sample(View<dimensions, arrayed> view, vec<f32, 3> at) {
  const Image &image = view.image;
  const i32 layer = arrayed ? i32(cl::fclamp(cl::rint(at.e[2]), 0.0f, f32(image.size[2] - 1))) : 0;
#if HAS_TEXTURES
  // A texture knows nothing of channel orders, and two of them matter before filtering.
  const bool may_use_texture =
      view.sampler_number < 8 && image.order != Order::srgba && !has_clear_border(image);
  if (const u64 texture = may_use_texture ? image.textures[view.sampler_number] : 0) {
    return bit_cast<vec<T, 4>>(arrange(image, fetch_texture<T, dimensions, arrayed>(texture, at, layer)));
  }
#endif
  return bit_cast<vec<T, 4>>(sample_in_software(view, at, layer));
}

// A whole coordinate means the middle of a pixel.
template <class T, u32 dimensions, bool arrayed>
INLINE vec<T, 4> sample(View<dimensions, arrayed> view, vec<i32, 3> at) {
  return sample<T>(view, vec<f32, 3>{{at.e[0] + 0.5f, at.e[1] + 0.5f, at.e[2] + (arrayed ? 0 : 0.5f)}});
}
