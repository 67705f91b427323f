// The platforms that a GPU appears under, for a program that carries one kind of kernel.
#include "harness.hpp"

class Probe;

namespace {

struct Listing {
  std::vector<std::string> native, spirv;
};

// The names of Syclone's GPUs, with SYCLONE_KERNELS set to `mode`.
Listing list_gpus(const char *mode) {
  setenv("SYCLONE_KERNELS", mode, true);
  Listing listing;
  for (const sycl::device &device : sycl::device::get_devices(sycl::info::device_type::gpu)) {
    if (!test::contains(test::describe(device), "Syclone")) continue;
    auto &names = device.get_backend() == sycl::backend::opencl ? listing.spirv : listing.native;
    names.push_back(device.get_info<sycl::info::device::name>());
  }
  if (listing.native.empty() && listing.spirv.empty()) test::skip("there is no GPU");
  return listing;
}

// The kernel is loaded and not launched, so that a simulated GPU will do.
void check_that_the_default_device_takes_the_kernel() {
  const sycl::device device;
  CHECK(device.is_gpu() && test::contains(test::describe(device), "Syclone"));
  const sycl::kernel_id id = sycl::get_kernel_id<Probe>();
  const auto bundle = sycl::get_kernel_bundle<sycl::bundle_state::executable>(sycl::context(device), {id});
  CHECK(bundle.get_kernel(id).get_info<sycl::info::kernel_device_specific::work_group_size>(device) >= 256);
}

}  // namespace

void define_the_kernel(sycl::queue &queue, int *value) {
  queue.single_task<Probe>([=] { *value = 1; });
}

TEST(auto_shows_each_gpu_once_where_the_kernels_run) {
  const Listing listing = list_gpus("auto");
  CHECK(listing.native.empty() != listing.spirv.empty());
  check_that_the_default_device_takes_the_kernel();
}

TEST(both_shows_each_gpu_twice_and_the_default_selector_finds_the_right_one) {
  const Listing listing = list_gpus("both");
  CHECK(listing.native == listing.spirv);
  check_that_the_default_device_takes_the_kernel();
}

TEST(native_hides_the_spirv_platform) { CHECK(list_gpus("native").spirv.empty()); }

TEST(spirv_hides_the_native_platform) { CHECK(list_gpus("spirv").native.empty()); }
