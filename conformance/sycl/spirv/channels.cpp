// Every channel type of an image, read directly, read through every sampler, and written.
// ../images.cpp has the geometry of sampling in one to three dimensions.
#include <array>

#include "compare.hpp"

#pragma clang diagnostic ignored "-Wdeprecated-declarations"

namespace {

using Addressing = sycl::addressing_mode;
using Channel = sycl::image_channel_type;
using Order = sycl::image_channel_order;
using Filter = sycl::filtering_mode;
using Coordinates = sycl::coordinate_normalization_mode;
constexpr int width = 8, height = 4, pixels = width * height, points = 4 * pixels;

template <typename Read>
struct Seen {
  std::vector<sycl::vec<Read, 4>> read, sampled;
};

// Points lie a quarter of a pixel past the centres. They run over four widths, if the mode allows it.
float abscissa(int point, Addressing mode) {
  const int step = point / height;
  return 0.75f + (mode == Addressing::none ? step % (width - 1) : step - 12);
}

// One kernel for each type of result. It copies `source` to `target` on the way.
template <typename Read>
Seen<Read> look(sycl::queue &queue, sycl::image<2> &source, sycl::image<2> &target, sycl::sampler sampler) {
  using Pixel = sycl::vec<Read, 4>;
  const Addressing mode = sampler.get_addressing_mode();
  const bool normalized = sampler.get_coordinate_normalization_mode() == Coordinates::normalized;
  const sycl::float2 scale = normalized ? sycl::float2(1.f / width, 1.f / height) : sycl::float2(1);
  auto read = test::allocate<Pixel>(queue, pixels), sampled = test::allocate<Pixel>(queue, points);
  queue.submit([&](sycl::handler &handler) {
    auto from = source.get_access<Pixel, sycl::access::mode::read>(handler);
    auto to = target.get_access<Pixel, sycl::access::mode::write>(handler);
    handler.parallel_for(sycl::nd_range<1>(points, 32), [=, read = read.get(),
                                                         sampled = sampled.get()](sycl::nd_item<1> item) {
      const int i = item.get_global_id(0);
      const sycl::int2 at(i % width, i / width);
      if (i < pixels) to.write(at, read[i] = from.read(at));
      sampled[i] = from.read(sycl::float2(abscissa(i, mode), i % height + 0.5f) * scale, sampler);
    });
  });
  return {test::download(queue, read.get(), pixels), test::download(queue, sampled.get(), points)};
}

// The column that `x` stands for, or -1 for the border.
int column(int x, Addressing mode) {
  const int period = x & (2 * width - 1);
  if (mode == Addressing::repeat) return period % width;
  if (mode == Addressing::mirrored_repeat) return std::min(period, 2 * width - 1 - period);
  return mode == Addressing::clamp_to_edge ? std::clamp(x, 0, width - 1) : x >= 0 && x < width ? x : -1;
}

std::vector<sycl::sampler> samplers(bool filters) {
  std::vector<sycl::sampler> all;
  for (Filter filter : {Filter::nearest, Filter::linear}) {
    if (filter == Filter::linear && !filters) break;
    for (Addressing mode : {Addressing::none, Addressing::clamp, Addressing::clamp_to_edge}) {
      all.emplace_back(Coordinates::unnormalized, mode, filter);
      all.emplace_back(Coordinates::normalized, mode, filter);
    }
    all.emplace_back(Coordinates::normalized, Addressing::repeat, filter);
    all.emplace_back(Coordinates::normalized, Addressing::mirrored_repeat, filter);
  }
  return all;
}

// `places` says which stored channel gives red, green, blue and alpha; -1 is none.
template <typename Stored, typename Read>
void check(Channel type, Order order = Order::rgba, std::array<int, 4> places = {0, 1, 2, 3}) {
  REQUIRE_ASPECT(ext_intel_legacy_image);
  constexpr bool filters = !std::is_integral_v<Read>, normalized = filters && std::is_integral_v<Stored>;
  const int channels = *std::max_element(places.begin(), places.end()) + 1;
  std::vector<Stored> stored(pixels * channels);
  for (size_t i = 0; i < stored.size(); ++i) {
    stored[i] =
        std::is_integral_v<Stored> ? Stored(test::hash(i) | 1) : Stored(test::hash(i) % 512 / 256.f - 1);
  }
  auto value = [&](int x, int y, int channel) -> double {
    if (places[channel] < 0) return channel == 3;
    if (x < 0) return 0;
    const double raw = test::real(stored[(y * width + x) * channels + places[channel]]);
    return normalized ? raw / test::real(std::numeric_limits<Stored>::max()) : raw;
  };

  sycl::queue queue = test::queue();
  for (const sycl::sampler &sampler : samplers(filters)) {
    const Addressing mode = sampler.get_addressing_mode();
    const bool linear = sampler.get_filtering_mode() == Filter::linear;
    std::vector<Stored> copied(stored.size());
    Seen<Read> seen;
    {
      sycl::image<2> source(stored.data(), order, type, {width, height});
      sycl::image<2> target(copied.data(), order, type, {width, height});
      seen = look<Read>(queue, source, target, sampler);
    }
    CHECK_EACH(copied, stored.size(), [&](size_t i) { return stored[i]; });
    // Texture hardware filters narrow channels in fixed point.
    const double tolerance = !filters ? 0 : linear || sizeof(Read) == 2 ? 2e-3 : 1e-6;
    for (int channel = 0; channel < 4; ++channel) {
      for (int i = 0; i < pixels; ++i) {
        CHECK_EQ(Read(seen.read[i][channel]), value(i % width, i / width, channel), tolerance);
      }
      for (int i = 0; i < points; ++i) {
        const int x = std::floor(abscissa(i, mode)), left = column(x, mode), right = column(x + linear, mode);
        const double expected =
            0.75 * value(left, i % height, channel) + 0.25 * value(right, i % height, channel);
        const auto what = test::text("channel ", channel, " at x = ", abscissa(i, mode), " in mode ",
                                     int(mode) % 16, linear ? ", linear," : "");
        test::check_equal(__LINE__, what, Read(seen.sampled[i][channel]), expected, tolerance);
      }
    }
  }
}

}  // namespace

TEST(unorm_int8) { check<uint8_t, float>(Channel::unorm_int8); }
TEST(unorm_int16) { check<uint16_t, float>(Channel::unorm_int16); }
TEST(snorm_int8) { check<int8_t, float>(Channel::snorm_int8); }
TEST(snorm_int16) { check<int16_t, float>(Channel::snorm_int16); }
TEST(signed_int8) { check<int8_t, int32_t>(Channel::signed_int8); }
TEST(signed_int16) { check<int16_t, int32_t>(Channel::signed_int16); }
TEST(signed_int32) { check<int32_t, int32_t>(Channel::signed_int32); }
TEST(unsigned_int8) { check<uint8_t, uint32_t>(Channel::unsigned_int8); }
TEST(unsigned_int16) { check<uint16_t, uint32_t>(Channel::unsigned_int16); }
TEST(unsigned_int32) { check<uint32_t, uint32_t>(Channel::unsigned_int32); }
TEST(fp16_as_float) { check<sycl::half, float>(Channel::fp16); }
TEST(fp16_as_half) { REQUIRE_ASPECT(fp16), check<sycl::half, sycl::half>(Channel::fp16); }
TEST(fp32) { check<float, float>(Channel::fp32); }

TEST(order_bgra) { check<uint8_t, float>(Channel::unorm_int8, Order::bgra, {2, 1, 0, 3}); }
TEST(order_r) { check<float, float>(Channel::fp32, Order::r, {0, -1, -1, -1}); }
TEST(order_rg) { check<int16_t, int32_t>(Channel::signed_int16, Order::rg, {0, 1, -1, -1}); }
