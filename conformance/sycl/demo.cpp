// Two star clusters fall through each other, by direct summation of every pair's gravity.
//
// An ordinary SYCL program: it knows nothing of Syclone and is built with plain `icpx -fsycl`.
// It checks the device's forces against the host's, and that energy is conserved.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <random>
#include <sycl/sycl.hpp>
#include <vector>

namespace {

constexpr int stars = 4096, tile = 128, steps = 200;
constexpr float star_mass = 1.0f / stars, softening_squared = 0.01f, time_step = 0.02f;

struct Star {
  sycl::float3 position, velocity, acceleration;
  float potential;
};

std::vector<Star> two_clusters() {
  std::mt19937 random(1);
  std::normal_distribution<float> normal;
  auto scatter = [&](float spread) {
    return spread * sycl::float3{normal(random), normal(random), normal(random)};
  };
  std::vector<Star> all(stars);
  for (int i = 0; i < stars; ++i) {
    const float side = i % 2 ? 1 : -1;
    all[i].position = side * sycl::float3(1.2f, 0.3f, 0) + scatter(0.25f);
    all[i].velocity = side * sycl::float3(-0.3f, 0.05f, 0) + scatter(0.4f);
  }
  return all;
}

// Each work-group walks over all stars, a tile at a time through local memory.
void compute_gravity(sycl::queue &queue, Star *all) {
  queue.submit([&](sycl::handler &handler) {
    sycl::local_accessor<sycl::float3> others(tile, handler);
    handler.parallel_for(sycl::nd_range<1>(stars, tile), [=](sycl::nd_item<1> item) {
      Star &star = all[item.get_global_id(0)];
      const sycl::float3 position = star.position;
      sycl::float3 pull(0);
      float closeness = 0;
      for (int first = 0; first < stars; first += tile) {
        others[item.get_local_id(0)] = all[first + item.get_local_id(0)].position;
        sycl::group_barrier(item.get_group());
        for (int i = 0; i < tile; ++i) {
          const sycl::float3 offset = others[i] - position;
          const float inverse = sycl::rsqrt(sycl::dot(offset, offset) + softening_squared);
          pull += offset * (inverse * inverse * inverse);
          closeness += inverse;
        }
        sycl::group_barrier(item.get_group());
      }
      star.acceleration = star_mass * pull;
      star.potential = -star_mass * (closeness - sycl::rsqrt(softening_squared));
    });
  });
}

void kick_and_drift(sycl::queue &queue, Star *all, float drift_time) {
  queue.parallel_for(stars, [=](size_t i) {
    all[i].velocity += time_step / 2 * all[i].acceleration;
    all[i].position += drift_time * all[i].velocity;
  });
}

float total_energy(sycl::queue &queue, const Star *all) {
  sycl::buffer<float> energy{sycl::range(1)};
  queue.submit([&](sycl::handler &handler) {
    auto sum =
        sycl::reduction(energy, handler, sycl::plus<>(), sycl::property::reduction::initialize_to_identity());
    handler.parallel_for(sycl::range(stars), sum, [=](sycl::id<1> i, auto &total) {
      total += star_mass / 2 * (sycl::dot(all[i].velocity, all[i].velocity) + all[i].potential);
    });
  });
  return sycl::host_accessor(energy)[0];
}

// The root mean square of the differences from the host's accelerations, relative to their size.
double force_error(const std::vector<Star> &all) {
  double error = 0, size = 0;
  for (const Star &star : all) {
    double pull[3] = {};
    for (const Star &other : all) {
      const sycl::float3 offset = other.position - star.position;
      const double squared =
          offset[0] * offset[0] + offset[1] * offset[1] + offset[2] * offset[2] + softening_squared;
      for (int axis = 0; axis < 3; ++axis)
        pull[axis] += star_mass * offset[axis] / (squared * std::sqrt(squared));
    }
    for (int axis = 0; axis < 3; ++axis) {
      error += std::pow(pull[axis] - star.acceleration[axis], 2);
      size += std::pow(pull[axis], 2);
    }
  }
  return std::sqrt(error / size);
}

void draw(const char *title, const std::vector<Star> &all) {
  constexpr int columns = 72, rows = 14;
  int counts[rows][columns] = {};
  for (const Star &star : all) {
    const float column = star.position[0] * 16 + columns / 2, row = rows / 2 - star.position[1] * 7;
    if (column >= 0 && column < columns && row >= 0 && row < rows) ++counts[int(row)][int(column)];
  }
  std::printf("\n%s\n", title);
  for (const auto &row : counts) {
    for (int count : row) std::putchar(" .:+*#@"[std::min(6, int(std::log2(count + 1)))]);
    std::putchar('\n');
  }
}

bool simulate() {
  sycl::queue queue{sycl::property::queue::in_order()};
  const sycl::device device = queue.get_device();
  std::printf("Device: %s [%s]\n", device.get_info<sycl::info::device::name>().c_str(),
              device.get_platform().get_info<sycl::info::platform::name>().c_str());

  std::vector<Star> on_host = two_clusters();
  draw("Before", on_host);
  Star *all = sycl::malloc_device<Star>(stars, queue);
  queue.copy(on_host.data(), all, stars);
  compute_gravity(queue, all);
  const float first_energy = total_energy(queue, all);

  const auto began = std::chrono::steady_clock::now();
  for (int step = 0; step < steps; ++step) {
    kick_and_drift(queue, all, time_step);
    compute_gravity(queue, all);
    kick_and_drift(queue, all, 0);
  }
  queue.copy(all, on_host.data(), stars).wait_and_throw();
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
  const double drift = std::abs(total_energy(queue, all) / first_energy - 1), error = force_error(on_host);
  sycl::free(all, queue);

  draw("After", on_host);
  std::printf("\n%d steps of %d stars took %.2f s\n", steps, stars, took.count());
  std::printf("Forces differ from the host's by %.1e, and energy changed by %.1e\n", error, drift);
  return error < 1e-4 && drift < 1e-2;
}

}  // namespace

int main() try {
  const bool right = simulate();
  std::puts(right ? "The result is right." : "The result is WRONG.");
  return !right;
} catch (const sycl::exception &error) {
  std::fprintf(stderr, "SYCL error: %s\n", error.what());
  return 1;
}
