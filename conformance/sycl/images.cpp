// Images and samplers, through the SYCL 1.2.1 classes: the only ones that DPC++ runs in kernels.
#include <array>

#include "harness.hpp"

#pragma clang diagnostic ignored "-Wdeprecated-declarations"

namespace {

using sycl::addressing_mode;
using sycl::filtering_mode;
using Channel = sycl::image_channel_type;
using Coordinates = sycl::coordinate_normalization_mode;
constexpr auto rgba = sycl::image_channel_order::rgba;
constexpr auto reading = sycl::access::mode::read;
constexpr auto writing = sycl::access::mode::write;

using Position = std::array<int, 3>;
using Point = std::array<float, 3>;

template <int Dimensions>
struct Shape {
  // Powers of two, so that normalised coordinates are exact. Unused extents are 1.
  static constexpr Position extents{8, Dimensions > 1 ? 4 : 1, Dimensions > 2 ? 2 : 1};
  static constexpr int pixels = extents[0] * extents[1] * extents[2];

  static sycl::range<Dimensions> range() {
    sycl::range<Dimensions> range;
    for (int axis = 0; axis < Dimensions; ++axis) range[axis] = extents[axis];
    return range;
  }
  static Position position(int i) {
    return {i % extents[0], i / extents[0] % extents[1], i / extents[0] / extents[1]};
  }
  static int index(Position at) { return (at[2] * extents[1] + at[1]) * extents[0] + at[0]; }

  template <typename T>
  static auto coordinate(std::array<T, 3> at) {
    if constexpr (Dimensions == 1) return at[0];
    if constexpr (Dimensions == 2) return sycl::vec<T, 2>(at[0], at[1]);
    if constexpr (Dimensions == 3) return sycl::vec<T, 4>(at[0], at[1], at[2], T(0));
  }
};

sycl::queue image_queue() {
  REQUIRE_ASPECT(ext_intel_legacy_image);
  return test::queue();
}

// DPC++'s NVIDIA and AMD device code reads raw pixels. SPIR-V arrives on platforms labelled OpenCL.
bool runs_native_images(const sycl::queue &queue) { return queue.get_backend() != sycl::backend::opencl; }

// Four channels for each pixel, all different, and exact in every format.
template <typename Stored>
std::vector<Stored> channels_of(int pixels) {
  std::vector<Stored> channels(4 * pixels);
  for (size_t i = 0; i < channels.size(); ++i) channels[i] = Stored(i * 37 % 127 + 1);
  return channels;
}

// A kernel reads each pixel into a buffer, and writes it to the opposite corner of another image.
template <int Dimensions, typename Stored, typename Read>
void check_format(sycl::queue &queue, Channel type, double scale = 1) {
  using S = Shape<Dimensions>;
  using Pixel = sycl::vec<Read, 4>;
  auto input = channels_of<Stored>(S::pixels);
  std::vector<Stored> mirrored(input.size());
  auto seen = test::allocate<Read>(queue, input.size());
  {
    sycl::image<Dimensions> source(input.data(), rgba, type, S::range());
    sycl::image<Dimensions> target(mirrored.data(), rgba, type, S::range());
    queue.submit([&](sycl::handler &handler) {
      auto from = source.template get_access<Pixel, reading>(handler);
      auto to = target.template get_access<Pixel, writing>(handler);
      handler.parallel_for(sycl::nd_range<1>(S::pixels, 8), [=, seen = seen.get()](sycl::nd_item<1> item) {
        const int i = item.get_global_id(0);
        const Pixel pixel = from.read(S::coordinate(S::position(i)));
        for (int channel = 0; channel < 4; ++channel) seen[4 * i + channel] = pixel[channel];
        to.write(S::coordinate(S::position(S::pixels - 1 - i)), pixel);
      });
    });
    queue.wait_and_throw();
  }
  CHECK_EACH(
      test::download(queue, seen.get(), input.size()), input.size(),
      [&](size_t i) { return input[i] * scale; }, 1e-6);
  CHECK_EACH(mirrored, input.size(), [&](size_t i) { return input[4 * (S::pixels - 1 - i / 4) + i % 4]; });
}

// The pixel that an index past the edge stands for, or -1 for the border colour.
int address(int index, int extent, addressing_mode mode) {
  auto modulo = [](int value, int period) { return (value % period + period) % period; };
  switch (mode) {
    case addressing_mode::repeat:
      return modulo(index, extent);
    case addressing_mode::mirrored_repeat:
      return std::min(modulo(index, 2 * extent), modulo(-1 - index, 2 * extent));
    case addressing_mode::clamp_to_edge:
      return std::clamp(index, 0, extent - 1);
    default:
      return index >= 0 && index < extent ? index : -1;
  }
}

// One channel at `point`, in pixels, as the OpenCL specification defines sampling.
template <int Dimensions>
float sample(const std::vector<float> &channels, int channel, Point point, addressing_mode mode,
             bool linear) {
  using S = Shape<Dimensions>;
  float sum = 0;
  for (int corner = 0; corner < (linear ? 1 << Dimensions : 1); ++corner) {
    Position at{};
    float weight = 1;
    for (int axis = 0; axis < Dimensions; ++axis) {
      const float shifted = linear ? point[axis] - 0.5f : point[axis], below = std::floor(shifted);
      const bool upper = corner >> axis & 1;
      if (linear) weight *= upper ? shifted - below : 1 - (shifted - below);
      at[axis] = address(int(below) + upper, S::extents[axis], mode);
    }
    if (*std::min_element(at.begin(), at.end()) >= 0) sum += weight * channels[4 * S::index(at) + channel];
  }
  return sum;
}

// Points a quarter of a pixel from the centres, so that none is a tie. With an addressing mode they
// reach two image sizes past each edge, and with none they stay between the outer centres.
template <int Dimensions>
std::vector<Point> points_for(addressing_mode mode) {
  std::vector<Point> points(256);
  for (int i = 0; i < int(points.size()); ++i) {
    for (int axis = 0; axis < Dimensions; ++axis) {
      const int extent = Shape<Dimensions>::extents[axis],
                turn = i * Position{1, 7, 11}[axis] + i / 40 * axis;
      const bool inside = mode == addressing_mode::none || (axis > 0 && i % 3 > 0);
      points[i][axis] =
          inside ? 0.75f + turn % (2 * extent - 2) * 0.5f : 0.25f + turn % (10 * extent) * 0.5f - 2 * extent;
    }
  }
  return points;
}

template <int Dimensions>
void check_sampling(sycl::queue &queue, sycl::sampler sampler) {
  using S = Shape<Dimensions>;
  const addressing_mode mode = sampler.get_addressing_mode();
  const bool normalized = sampler.get_coordinate_normalization_mode() == Coordinates::normalized;
  const auto channels = channels_of<float>(S::pixels);
  const auto points = points_for<Dimensions>(mode);
  sycl::image<Dimensions> image(channels.data(), rgba, Channel::fp32, S::range());
  sycl::buffer<Point> point_buffer(points.data(), points.size());
  auto seen = test::allocate<float>(queue, 4 * points.size());
  queue.submit([&](sycl::handler &handler) {
    auto pixels = image.template get_access<sycl::float4, reading>(handler);
    sycl::accessor where(point_buffer, handler, sycl::read_only);
    handler.parallel_for(sycl::nd_range<1>(points.size(), 32), [=, seen = seen.get()](sycl::nd_item<1> item) {
      const size_t i = item.get_global_id(0);
      constexpr Position extents = S::extents;
      Point point = where[i];
      for (int axis = 0; axis < 3; ++axis) point[axis] *= normalized ? 1.0f / extents[axis] : 1;
      const sycl::float4 pixel = pixels.read(S::coordinate(point), sampler);
      for (int channel = 0; channel < 4; ++channel) seen[4 * i + channel] = pixel[channel];
    });
  });
  const auto results = test::download(queue, seen.get(), 4 * points.size());
  const bool linear = sampler.get_filtering_mode() == filtering_mode::linear;
  for (size_t i = 0; i < results.size(); ++i) {
    const Point &point = points[i / 4];
    const auto what = test::text("channel ", i % 4, " at ", point[0], ", ", point[1], ", ", point[2], " in ",
                                 Dimensions, "D");
    test::check_equal(__LINE__, what, results[i], sample<Dimensions>(channels, i % 4, point, mode, linear),
                      1e-3);
  }
}

void add_sampler_case(const std::string &name, Coordinates coordinates, addressing_mode mode) {
  for (filtering_mode filter : {filtering_mode::nearest, filtering_mode::linear}) {
    test::add("sampler_" + name + (filter == filtering_mode::linear ? "_linear" : "_nearest"), [=] {
      sycl::queue queue = image_queue();
      const sycl::sampler sampler(coordinates, mode, filter);
      check_sampling<1>(queue, sampler);
      check_sampling<2>(queue, sampler);
      const auto in_3d = [&] { check_sampling<3>(queue, sampler); };
      if (runs_native_images(queue) && coordinates == Coordinates::normalized) {
        CHECK(test::contains(test::thrown_by(in_3d).what(), "cannot sample a 3D image"));
      } else {
        in_3d();
      }
    });
  }
}

[[maybe_unused]] const bool sampler_cases_added = [] {
  add_sampler_case("none", Coordinates::unnormalized, addressing_mode::none);
  add_sampler_case("clamp", Coordinates::unnormalized, addressing_mode::clamp);
  add_sampler_case("clamp_to_edge", Coordinates::unnormalized, addressing_mode::clamp_to_edge);
  add_sampler_case("normalized_none", Coordinates::normalized, addressing_mode::none);
  add_sampler_case("normalized_clamp", Coordinates::normalized, addressing_mode::clamp);
  add_sampler_case("normalized_clamp_to_edge", Coordinates::normalized, addressing_mode::clamp_to_edge);
  // The repeating modes are defined for normalised coordinates only.
  add_sampler_case("normalized_repeat", Coordinates::normalized, addressing_mode::repeat);
  add_sampler_case("normalized_mirrored_repeat", Coordinates::normalized, addressing_mode::mirrored_repeat);
  return true;
}();

}  // namespace

TEST(image_limits_meet_the_specification) {
  using namespace sycl::info::device;
  const sycl::device device = image_queue().get_device();
  CHECK(device.get_info<image2d_max_width>() >= 8192 && device.get_info<image2d_max_height>() >= 8192);
  CHECK(device.get_info<image3d_max_width>() >= 2048 && device.get_info<image3d_max_height>() >= 2048);
  CHECK(device.get_info<image3d_max_depth>() >= 2048 && device.get_info<image_max_array_size>() >= 2048);
  CHECK(device.get_info<max_read_image_args>() >= 128 && device.get_info<max_write_image_args>() >= 8);
  CHECK(device.get_info<max_samplers>() >= 16);
}

TEST(images_of_every_dimension_are_read_and_written) {
  sycl::queue queue = image_queue();
  check_format<1, float, float>(queue, Channel::fp32);
  check_format<2, float, float>(queue, Channel::fp32);
  check_format<3, float, float>(queue, Channel::fp32);
}

TEST(images_hold_32_bit_integers) {
  sycl::queue queue = image_queue();
  check_format<2, int32_t, int32_t>(queue, Channel::signed_int32);
  check_format<2, uint32_t, uint32_t>(queue, Channel::unsigned_int32);
}

TEST(images_hold_halves) {
  REQUIRE_ASPECT(fp16);
  sycl::queue queue = image_queue();
  check_format<2, sycl::half, sycl::half>(queue, Channel::fp16);
}

TEST(images_with_narrow_channels_are_converted_or_refused) {
  sycl::queue queue = image_queue();
  const std::function<void()> checks[] = {
      [&] { check_format<2, uint8_t, float>(queue, Channel::unorm_int8, 1.0 / 255); },
      [&] { check_format<2, uint16_t, float>(queue, Channel::unorm_int16, 1.0 / 65535); },
      [&] { check_format<2, int8_t, int32_t>(queue, Channel::signed_int8); },
      [&] { check_format<2, uint16_t, uint32_t>(queue, Channel::unsigned_int16); },
  };
  for (const auto &check : checks) {
    if (runs_native_images(queue)) {
      CHECK(test::contains(test::thrown_by(check).what(), "image"));
    } else {
      check();
    }
  }
}

TEST(images_start_from_padded_rows_and_follow_host_accessors) {
  sycl::queue queue = image_queue();
  constexpr int width = 5, height = 3;
  // DPC++ tells a plugin the pitch only if the device's memory is the host's.
  const int pitch = queue.get_device().get_info<sycl::info::device::host_unified_memory>() ? 8 : width;
  std::vector<sycl::int4> padded(pitch * height), packed(width * height);
  for (int i = 0; i < pitch * height; ++i) padded[i] = sycl::int4(i);
  auto extent = test::allocate<size_t>(queue, 1);
  auto add_1000 = [&](sycl::image<2> &source, sycl::image<2> &target) {
    queue.submit([&](sycl::handler &handler) {
      auto from = source.get_access<sycl::int4, reading>(handler);
      auto to = target.get_access<sycl::int4, writing>(handler);
      handler.parallel_for(sycl::nd_range<1>(width * height, 1), [=, extent = extent.get()](auto item) {
        const int i = item.get_global_id(0);
        const sycl::int2 at(i % width, i / width);
        to.write(at, from.read(at) + 1000);
        if (i == 0) *extent = from.get_range()[0] * 100 + from.get_range()[1];
      });
    });
  };
  {
    const sycl::range<2> range(width, height);
    const sycl::range<1> row_bytes(pitch * sizeof(sycl::int4));
    sycl::image<2> first(padded.data(), rgba, Channel::signed_int32, range, row_bytes);
    sycl::image<2> middle(rgba, Channel::signed_int32, range);
    sycl::image<2> last(packed.data(), rgba, Channel::signed_int32, range);
    add_1000(first, middle);
    CHECK_EQ((middle.get_access<sycl::int4, reading>().read(sycl::int2(4, 1)).w()), 1000 + pitch + 4);
    middle.get_access<sycl::int4, writing>().write(sycl::int2(1, 2), sycl::int4(-1000));
    add_1000(middle, last);
  }
  CHECK_EQ(test::download(queue, extent.get(), 1)[0], width * 100 + height);
  for (int i = 0; i < width * height; ++i) {
    CHECK_EQ(packed[i].z(), i == 2 * width + 1 ? 0 : 2000 + i / width * pitch + i % width);
  }
}
