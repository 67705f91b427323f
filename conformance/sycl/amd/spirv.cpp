// A stock SPIR-V program on an AMD GPU. On the simulator, hiprtc compiles its kernels and AMD's runtime
// loads and launches them, and then spirv_twins.cu stands in.
#include <numeric>

#include "harness.hpp"

#pragma clang diagnostic ignored "-Wdeprecated-declarations"

class Offset;
class Sample;

TEST(a_prime_range_is_launched) {
  constexpr size_t count = 1009, room = 2048;
  auto queue = test::queue({sycl::property::queue::in_order()});
  CHECK(test::contains(queue.get_device().get_platform().get_info<sycl::info::platform::name>(),
                       "SPIR-V on HIP"));
  auto memory = test::allocate<long>(queue, room);
  queue.memset(memory.get(), 0, room * sizeof(long));
  queue.parallel_for<Offset>(count, [bias = char{3}, data = memory.get()](size_t i) { data[i] = i + bias; });
  CHECK_EACH(test::download(queue, memory.get(), room), room, [](size_t i) { return i < count ? i + 3 : 0; });
}

TEST(a_sampled_read_gets_a_texture) {
  constexpr size_t width = 4;
  auto queue = test::queue();
  if (!queue.get_device().has(sycl::aspect::ext_intel_legacy_image)) test::skip("the device has no images");
  std::vector<unsigned char> channels(width * 4);
  std::iota(channels.begin(), channels.end(), 100);
  sycl::image<1> image(channels.data(), sycl::image_channel_order::rgba, sycl::image_channel_type::unorm_int8,
                       sycl::range<1>(width));
  sycl::sampler sampler(sycl::coordinate_normalization_mode::normalized, sycl::addressing_mode::repeat,
                        sycl::filtering_mode::linear);
  auto memory = test::allocate<float>(queue, width);
  queue.submit([&](sycl::handler &handler) {
    auto pixels = image.get_access<sycl::float4, sycl::access::mode::read>(handler);
    // The middle of each pixel, one repeat further on.
    handler.parallel_for<Sample>(width, [=, out = memory.get()](size_t i) {
      out[i] = pixels.read(1 + (i + 0.5f) / width, sampler).y();
    });
  });
  CHECK_EACH(
      test::download(queue, memory.get(), width), width,
      [&](size_t i) { return channels[i * 4 + 1] / 255.0f; }, 1e-3);
}
