// The extensions that only native kernels have: bindless images, cooperative launches and clusters.
#include <numeric>
#include <sycl/ext/oneapi/experimental/root_group.hpp>

#include "harness.hpp"

// DPC++ 2025 deprecates properties as an argument of parallel_for, which 2024 needs.
#pragma clang diagnostic ignored "-Wdeprecated-declarations"

namespace {

namespace experimental = sycl::ext::oneapi::experimental;
using experimental::image_type;
using sycl::addressing_mode;
using sycl::filtering_mode;

constexpr auto normalized = sycl::coordinate_normalization_mode::normalized;
constexpr size_t side = 8;

// An image of one float in each pixel.
template <int Dimensions>
experimental::image_descriptor describe(sycl::range<Dimensions> range, image_type type = image_type::standard,
                                        unsigned levels = 1, unsigned layers = 1) {
#if UNIFIED_RUNTIME
  const unsigned channels = 1;
#else
  const auto channels = sycl::image_channel_order::r;
#endif
  return {range, channels, sycl::image_channel_type::fp32, type, levels, layers};
}

std::vector<float> counting(size_t count, float first = 0) {
  std::vector<float> values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

sycl::queue image_queue() {
  REQUIRE_ASPECT(ext_oneapi_bindless_images);
  return test::queue(sycl::property::queue::in_order());
}

template <typename Function>
std::vector<float> tabulate(sycl::queue &queue, size_t count, Function function) {
  const auto values = test::allocate<float>(queue, count);
  queue.parallel_for(count, [=, values = values.get()](size_t i) { values[i] = function(i); });
  return test::download(queue, values.get(), count);
}

}  // namespace

TEST(a_kernel_reads_and_writes_a_volume) {
  sycl::queue queue = image_queue();
  const auto shape = describe(sycl::range(side, 4, 2));
  std::vector<float> pixels = counting(side * 4 * 2);
  experimental::image_mem memory(shape, queue);
  CHECK(memory.get_range() == sycl::range<3>(side, 4, 2));
  auto image = experimental::create_image(memory, shape, queue);
  queue.ext_oneapi_copy(pixels.data(), memory.get_handle(), shape);
  queue.parallel_for(sycl::range(side, 4, 2), [=](sycl::id<3> id) {
    const sycl::int3 at(id[0], id[1], id[2]);
    experimental::write_image<float>(image, at, 2 * experimental::fetch_image<float>(image, at) + id[2]);
  });
  queue.ext_oneapi_copy(memory.get_handle(), pixels.data(), shape).wait_and_throw();
  CHECK_EACH(pixels, pixels.size(), [](size_t i) { return 2 * i + i / (side * 4); });
  experimental::destroy_image_handle(image, queue);
}

TEST(a_part_of_an_image_is_replaced) {
  sycl::queue queue = image_queue();
  const auto shape = describe(sycl::range(side, side));
  std::vector<float> pixels(side * side, -1), source = counting(5 * 4);
  experimental::image_mem memory(shape, queue);
  queue.ext_oneapi_copy(pixels.data(), memory.get_handle(), shape);
  queue.ext_oneapi_copy(source.data(), {1, 1, 0}, {5, 4, 0}, memory.get_handle(), {4, 5, 0}, shape,
                        {3, 2, 1});
  queue.ext_oneapi_copy(memory.get_handle(), pixels.data(), shape).wait_and_throw();
  CHECK_EACH(pixels, pixels.size(), [](size_t i) {
    const int x = int(i % side) - 4, y = int(i / side) - 5;
    return x >= 0 && x < 3 && y >= 0 && y < 2 ? (y + 1) * 5 + x + 1 : -1;
  });
}

TEST(an_array_and_pitched_memory_are_sampled_alike) {
  sycl::queue queue = image_queue();
  const auto shape = describe(sycl::range(side, side));
  std::vector<float> pixels = counting(side * side);
  addressing_mode modes[] = {addressing_mode::repeat, addressing_mode::clamp_to_edge, addressing_mode::none};
  const experimental::bindless_image_sampler sampler(modes, normalized, filtering_mode::linear);
  size_t pitch = 0;
  void *rows = experimental::pitched_alloc_device(&pitch, shape, queue);
  experimental::image_mem memory(shape, queue);
  queue.ext_oneapi_copy(pixels.data(), memory.get_handle(), shape);
  queue.ext_oneapi_copy(pixels.data(), rows, shape, pitch);
  for (auto image : {experimental::create_image(memory, sampler, shape, queue),
                     experimental::create_image(rows, pitch, sampler, shape, queue)}) {
    // Between two pixels, one period to the right and far below the last row.
    const auto sample = [=](size_t i) {
      return experimental::sample_image<float>(image, sycl::float2(1 + (i + 1.0f) / side, 3));
    };
    CHECK_EACH(tabulate(queue, side - 1, sample), side - 1,
               [](size_t i) { return side * (side - 1) + i + 0.5; });
    experimental::destroy_image_handle(image, queue);
  }
  sycl::free(rows, queue);
}

TEST(the_layers_of_an_image_lie_apart) {
  sycl::queue queue = image_queue();
  const auto shape = describe(sycl::range(side), image_type::array, 1, 3);
  std::vector<float> pixels = counting(side * 3);
  experimental::image_mem memory(shape, queue);
  auto image = experimental::create_image(memory, shape, queue);
  queue.ext_oneapi_copy(pixels.data(), memory.get_handle(), shape);
  const auto fetch = [=](size_t i) {
    return experimental::fetch_image_array<float>(image, int(i % side), i / side);
  };
  CHECK(tabulate(queue, pixels.size(), fetch) == pixels);
  experimental::destroy_image_handle(image, queue);
}

TEST(a_mipmap_blends_its_levels) {
  REQUIRE_ASPECT(ext_oneapi_mipmap);
  sycl::queue queue = image_queue();
  const auto shape = describe(sycl::range(side, side), image_type::mipmap, 2);
  experimental::image_mem memory(shape, queue);
  for (unsigned level = 0; level < 2; ++level) {
    std::vector<float> pixels(side * side, 10 + 8 * level);
    queue
        .ext_oneapi_copy(pixels.data(), memory.get_mip_level_mem_handle(level),
                         shape.get_mip_level_desc(level))
        .wait_and_throw();
  }
  const experimental::bindless_image_sampler sampler(
      addressing_mode::clamp_to_edge, normalized, filtering_mode::nearest, filtering_mode::linear, 0, 1, 1);
  auto image = experimental::create_image(memory, sampler, shape, queue);
  const auto sample = [=](size_t i) {
    return experimental::sample_mipmap<float>(image, sycl::float2(0.5f), i / 2.0f);
  };
  CHECK_EACH(tabulate(queue, 3, sample), 3, [](size_t i) { return 10 + 4 * i; });
  experimental::destroy_image_handle(image, queue);
}

TEST(a_cubemap_is_sampled_by_direction) {
  REQUIRE_ASPECT(ext_oneapi_cubemap);
  sycl::queue queue = image_queue();
  const auto shape = describe(sycl::range(side, side), image_type::cubemap, 1, 6);
  std::vector<float> pixels(side * side * 6);
  for (size_t i = 0; i < pixels.size(); ++i) pixels[i] = i / (side * side);
  experimental::image_mem memory(shape, queue);
  queue.ext_oneapi_copy(pixels.data(), memory.get_handle(), shape);
  const experimental::bindless_image_sampler sampler(addressing_mode::clamp_to_edge, normalized,
                                                     filtering_mode::linear,
                                                     experimental::cubemap_filtering_mode::seamless);
  auto image = experimental::create_image(memory, sampler, shape, queue);
  const auto sample = [=](size_t face) {
    const auto along = [&](size_t axis) { return axis != face / 2 ? 0.0f : face % 2 ? -1.0f : 1.0f; };
    return experimental::sample_cubemap<float>(image, sycl::float3(along(0), along(1), along(2)));
  };
  CHECK(tabulate(queue, 6, sample) == counting(6));
  experimental::destroy_image_handle(image, queue);
}

#if UNIFIED_RUNTIME
TEST(all_groups_meet_at_a_root_barrier) {
  sycl::queue queue = test::queue(sycl::property::queue::in_order());
  const size_t count = 64 * queue.get_device().get_info<sycl::info::device::max_compute_units>();
  const auto first = test::allocate<uint32_t>(queue, count), second = test::allocate<uint32_t>(queue, count);
  queue.parallel_for(sycl::nd_range<1>(count, 64), experimental::properties(experimental::use_root_sync),
                     [=, first = first.get(), second = second.get()](sycl::nd_item<1> item) {
                       const size_t own = item.get_global_id(0);
                       first[own] = own;
                       sycl::group_barrier(item.ext_oneapi_get_root_group());
                       second[own] = first[count - 1 - own];
                     });
  CHECK_EACH(test::download(queue, second.get(), count), count, [=](size_t i) { return count - 1 - i; });
}

TEST(groups_form_clusters_of_the_given_shape) {
  REQUIRE_ASPECT(ext_oneapi_cuda_cluster_group);
  sycl::queue queue = test::queue(sycl::property::queue::in_order());
  const auto shape = test::allocate<uint32_t>(queue, 2);
  const experimental::properties clusters(experimental::cuda::cluster_size(sycl::range(4, 2)));
  queue.parallel_for(sycl::nd_range<2>({8, 64}, {1, 32}), clusters, [shape = shape.get()](sycl::nd_item<2>) {
    uint32_t across = 0, down = 0;
#ifdef __NVPTX__
    asm("mov.u32 %0, %%cluster_nctaid.x; mov.u32 %1, %%cluster_nctaid.y;" : "=r"(across), "=r"(down));
#endif
    shape[0] = down;
    shape[1] = across;
  });
  CHECK(test::download(queue, shape.get(), 2) == std::vector<uint32_t>{4, 2});
}
#endif
