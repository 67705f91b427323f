// Host twins of the kernels in spirv.cpp, as Syclone translates them.
#include "twin.h"

// The last parameter of every translated kernel.
struct Launch {
  size_t size[3], rest[14];
};

TWIN(_ZTS6Offset, char bias, long *data, Launch launch) {
  if (GLOBAL_ID(x) < launch.size[0]) data[GLOBAL_ID(x)] = GLOBAL_ID(x) + bias;
}

// A texture object as the simulator fills it in, with HSA's numbers.
struct Texture {
  syclone_image image;
  unsigned channel_type, unused[5];
  unsigned is_normalized, is_linear, addressing;
};
constexpr unsigned unorm_int8 = 2, repeat = 3;

struct Image {
  const syclone_image *surface;
  unsigned size[3], format;
  const Texture *textures[8];
};

TWIN(_ZTS6Sample, float *out, Image image, unsigned, Launch) {
  const Texture *texture = image.textures[0];
  assert(texture && texture->image.pixels == image.surface->pixels && texture->channel_type == unorm_int8);
  assert(texture->is_normalized && texture->is_linear && texture->addressing == repeat);
  out[GLOBAL_ID(x)] = static_cast<unsigned char *>(texture->image.pixels)[GLOBAL_ID(x) * 4 + 1] / 255.0f;
}
