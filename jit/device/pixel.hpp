// Image formats: between a pixel's stored channels and a colour.

// SPIR-V's numbers.
enum class Order : u16 {
  r,
  a,
  rg,
  ra,
  rgb,
  rgba,
  bgra,
  argb,
  intensity,
  luminance,
  rx,
  rgx,
  rgbx,
  srgba = 17,
  abgr = 19
};
enum class Channel : u16 {
  // clang-format off
  snorm8, snorm16, unorm8, unorm16, unorm565, unorm555, unorm101010,
  int8, int16, int32, uint8, uint16, uint32, half, single,
  // clang-format on
};

// `ImageArgument` in `kernel.rs`.
struct Image {
  u64 storage;
  u32 size[3];
  Order order;
  Channel type;
  u64 textures[8];
};

// The bits of each stored channel, or of a colour's red, green, blue and alpha.
using Texel = vec<u32, 4>;

INLINE bool is_packed(const Image &image) {
  return image.type >= Channel::unorm565 && image.type <= Channel::unorm101010;
}
INLINE bool is_integral(const Image &image) {
  return image.type >= Channel::int8 && image.type <= Channel::uint32;
}

INLINE bool has_sign(const Image &image) {
  return image.type <= Channel::snorm16 || (image.type >= Channel::int8 && image.type <= Channel::int32);
}

// In bytes. A packed pixel is stored as one channel.
INLINE u32 channel_size(const Image &image) {
  constexpr u64 digit_for_each_type = 0x424'2142'1422'2121;
  return digit_for_each_type >> 4 * u32(image.type) & 0xf;
}

// A hex digit for each of red, green, blue and alpha: the channel that holds it, or `absent`.
constexpr u32 absent = 0xf;
FUNCTION u32 channels_of_colour(Order order) {
  // clang-format off
  switch (order) {
    case Order::r: case Order::rx: return 0x0fff;
    case Order::a: return 0xfff0;
    case Order::rg: case Order::rgx: return 0x01ff;
    case Order::ra: return 0x0ff1;
    case Order::rgb: case Order::rgbx: return 0x012f;
    case Order::bgra: return 0x2103;
    case Order::argb: return 0x1230;
    case Order::abgr: return 0x3210;
    case Order::intensity: return 0x0000;
    case Order::luminance: return 0x000f;
    default: return 0x0123;
  }
  // clang-format on
}

INLINE u32 channel_of(const Image &image, u32 component) {
  return channels_of_colour(image.order) >> 4 * (3 - component) & 0xf;
}

INLINE u32 channel_count(const Image &image) {
  u32 count = 1;
  for (u32 component = 0; component < 4; ++component) {
    const u32 channel = channel_of(image, component);
    if (channel != absent && channel >= count) count = channel + 1;
  }
  return is_packed(image) ? 1 : count;
}

// The width of a channel's value, and where it lies in a packed pixel.
INLINE u32 channel_width(const Image &image, u32 channel) {
  if (!is_packed(image)) return 8 * channel_size(image);
  return image.type == Channel::unorm101010 ? 10 : 5 + (image.type == Channel::unorm565 && channel == 1);
}

INLINE u32 packed_shift(const Image &image, u32 channel) {
  return (channel < 1 ? channel_width(image, 1) : 0) + (channel < 2 ? channel_width(image, 2) : 0);
}

INLINE u32 channel_top(const Image &image, u32 channel) {
  return ~0u >> (32 - channel_width(image, channel) + has_sign(image));
}

INLINE bool is_srgb(const Image &image, u32 channel) { return image.order == Order::srgba && channel < 3; }

// The bits of the float or the 32-bit integer that a stored channel stands for.
FUNCTION u32 decode(const Image &image, u32 channel, u32 stored) {
  const u32 top = channel_top(image, channel);
  if (is_packed(image)) stored = stored >> packed_shift(image, channel) & top;
  if (has_sign(image)) stored = sign_extend(stored, channel_width(image, channel));
  if (is_integral(image) || image.type == Channel::single) return stored;
  if (image.type == Channel::half) return bit_cast<u32>(half_to_float(stored));
  const f32 value = cl::fmax(f32(i32(stored)) / f32(top), -1.0f);
  if (!is_srgb(image, channel)) return bit_cast<u32>(value);
  return bit_cast<u32>(value <= 0.04045f ? value / 12.92f : cl::pow((value + 0.055f) / 1.055f, 2.4f));
}

FUNCTION u32 encode(const Image &image, u32 channel, u32 bits) {
  const u32 top = channel_top(image, channel);
  if (is_integral(image))
    return has_sign(image) ? cl::clamp(i32(bits), i32(~top), i32(top)) : cl::min(bits, top);
  if (image.type == Channel::single) return bits;
  f32 value = bit_cast<f32>(bits);
  if (image.type == Channel::half) return float_to_half(value);
  value = is_nan(value) ? 0 : cl::fclamp(value, has_sign(image) ? -1.0f : 0.0f, 1.0f);
  if (is_srgb(image, channel))
    value = value <= 0.0031308f ? value * 12.92f : 1.055f * cl::pow(value, 1 / 2.4f) - 0.055f;
  return u32(i32(cl::rint(value * f32(top)))) << (is_packed(image) ? packed_shift(image, channel) : 0);
}

// Puts decoded channels in their places. An absent alpha is 1.
INLINE Texel arrange(const Image &image, Texel channels) {
  Texel colour{{0, 0, 0, is_integral(image) ? 1 : bit_cast<u32>(1.0f)}};
  for (u32 component = 0; component < 4; ++component) {
    for (u32 channel = 0; channel < 4; ++channel) {
      if (channel_of(image, component) == channel) colour.e[component] = channels.e[channel];
    }
  }
  return colour;
}

INLINE Texel to_colour(const Image &image, Texel stored) {
  Texel channels;
  for (u32 channel = 0; channel < 4; ++channel) {
    channels.e[channel] = decode(image, channel, stored.e[is_packed(image) ? 0 : channel]);
  }
  return arrange(image, channels);
}

INLINE Texel from_colour(const Image &image, Texel colour) {
  Texel stored{};
  // Backwards, so that red wins where components share a channel.
  for (i32 component = 3; component >= 0; --component) {
    for (u32 channel = 0; channel < 4; ++channel) {
      if (channel_of(image, component) == channel)
        stored.e[channel] = encode(image, channel, colour.e[component]);
    }
  }
  if (is_packed(image)) stored.e[0] |= stored.e[1] | stored.e[2];
  return stored;
}

// A pixel as it lies in memory.
using PixelBytes = vec<u64, 2>;

INLINE u32 pixel_size(const Image &image) { return channel_size(image) * channel_count(image); }

INLINE Texel split(const Image &image, PixelBytes bytes) {
  const u32 width = 8 * channel_size(image);
  Texel stored;
  for (u32 channel = 0; channel < 4; ++channel) {
    const u32 start = channel * width;
    stored.e[channel] = cl::extract_field(start < 64 ? bytes.e[0] : bytes.e[1], start % 64, width);
  }
  return stored;
}

INLINE PixelBytes join(const Image &image, Texel stored) {
  const u32 width = 8 * channel_size(image);
  u64 low = 0, high = 0;
  for (u32 channel = 0; channel < 4; ++channel) {
    const u32 start = channel * width;
    const u64 field = cl::insert_field(0ull, u64(stored.e[channel]), start % 64, width);
    low |= start < 64 ? field : 0;
    high |= start < 64 ? 0 : field;
  }
  return {{low, high}};
}
