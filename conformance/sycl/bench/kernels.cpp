// Times kernels and checks their results. Build it for spir64 and for a native target to compare the two.
//
// A figure is the best of several rounds, each a burst of runs and one wait. Processor time, which other
// load on the machine disturbs less, is given for CPU devices.
#include <chrono>
#include <filesystem>
#include <numeric>

#include "harness.hpp"

namespace {

using Clock = std::chrono::steady_clock;

double microseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::micro>(Clock::now() - start).count();
}

struct Bench {
  sycl::queue queue = test::queue(sycl::property::queue::in_order());
  const bool on_gpu = queue.get_device().is_gpu();
  std::vector<std::shared_ptr<void>> allocations;

  size_t size(size_t for_gpu, size_t for_cpu) const { return on_gpu ? for_gpu : for_cpu; }

  template <typename T, typename Value>
  T *array(size_t count, Value value) {
    std::vector<T> values(count);
    for (size_t i = 0; i < count; ++i) values[i] = value(i);
    T *memory = sycl::malloc_device<T>(count, queue);
    allocations.emplace_back(memory, [queue = queue](void *memory) { sycl::free(memory, queue); });
    queue.copy(values.data(), memory, count).wait();
    return memory;
  }

  template <typename T>
  T *zeros(size_t count) {
    return array<T>(count, [](size_t) { return T(); });
  }

  // Returns how often `run` ran.
  int time(const std::function<void()> &run) {
    const int rounds = 12, burst = on_gpu ? 10 : 1;
    double wall = 1e30, processor = 1e30;
    for (int round = 0; round < rounds; ++round) {
      const auto start = Clock::now();
      const std::clock_t ticks = std::clock();
      for (int i = 0; i < burst; ++i) run();
      queue.wait_and_throw();
      wall = std::min(wall, microseconds_since(start) / burst);
      processor = std::min(processor, 1e6 * (std::clock() - ticks) / CLOCKS_PER_SEC / burst);
    }
    std::printf(on_gpu ? "%.1f us\n" : "%.0f us, %.0f us of processor time\n", wall, processor);
    return rounds * burst;
  }
};

uint32_t noise(size_t i) { return (i * 0x9e3779b97f4a7c15 ^ i * i * 0xbf58476d1ce4e5b9) >> 32; }

// Small integers, whose sums and products are exact as floats.
float digit(size_t i) { return noise(i) % 8; }

template <int Dimensions>
void add_one(sycl::range<Dimensions> range) {
  Bench bench;
  float *values = bench.zeros<float>(range.size());
  const int runs = bench.time([&] {
    bench.queue.parallel_for(range, [=](sycl::item<Dimensions> item) { values[item.get_linear_id()] += 1; });
  });
  CHECK_EACH(test::download(bench.queue, values, range.size()), range.size(), [&](size_t) { return runs; });
}

// Times the first launch of two kernels. The first also pays for loading a compiler, if it needs one.
void time_first_launches(const char *label) {
  Bench bench;
  constexpr size_t count = 1024;
  float *x = bench.array<float>(count, digit), *y = bench.zeros<float>(count);
  auto first = [&](auto kernel) {
    const auto start = Clock::now();
    bench.queue.parallel_for(sycl::nd_range<1>(count, 256), kernel).wait_and_throw();
    return microseconds_since(start) / 1000;
  };
  const double one =
      first([=](sycl::nd_item<1> item) { y[item.get_global_id(0)] += 2 * x[item.get_global_id(0)]; });
  const double other = first([=](sycl::nd_item<1> item) {
    const size_t i = item.get_global_id(0);
    for (size_t j = 0; j < count; ++j) y[i] = sycl::fmax(y[i], x[j] + x[i]);
  });
  std::printf("%s: %.2f ms, then %.2f ms for another kernel\n", label, one, other);
  CHECK_EACH(test::download(bench.queue, y, count), count, [](size_t i) { return digit(i) + 7; });
}

}  // namespace

TEST(triad) {
  Bench bench;
  const size_t count = bench.size(1 << 26, 1 << 23);
  float *a = bench.zeros<float>(count), *b = bench.array<float>(count, digit);
  float *c = bench.array<float>(count, [](size_t i) { return i % 100; });
  bench.time([&] { bench.queue.parallel_for(count, [=](size_t i) { a[i] = b[i] + 3 * c[i]; }); });
  CHECK_EACH(test::download(bench.queue, a, count), count, [](size_t i) { return digit(i) + 3 * (i % 100); });
}

TEST(tiled_matrix_product) {
  Bench bench;
  constexpr int tile = 16;
  const int n = bench.size(2048, 256);
  float *a = bench.array<float>(n * n, digit), *c = bench.zeros<float>(n * n);
  float *b = bench.array<float>(n * n, [](size_t i) { return digit(~i); });
  bench.time([&] {
    bench.queue.submit([&](sycl::handler &handler) {
      sycl::local_accessor<float, 2> left({tile, tile}, handler), right({tile, tile}, handler);
      handler.parallel_for(sycl::nd_range<2>(sycl::range<2>(n, n), {tile, tile}), [=](sycl::nd_item<2> item) {
        const int row = item.get_global_id(0), column = item.get_global_id(1);
        const int y = item.get_local_id(0), x = item.get_local_id(1);
        float sum = 0;
        for (int start = 0; start < n; start += tile) {
          left[y][x] = a[row * n + start + x];
          right[y][x] = b[(start + y) * n + column];
          sycl::group_barrier(item.get_group());
          for (int k = 0; k < tile; ++k) sum += left[y][k] * right[k][x];
          sycl::group_barrier(item.get_group());
        }
        c[row * n + column] = sum;
      });
    });
  });
  const auto product = test::download(bench.queue, c, n * n);
  for (size_t i = 0; i < product.size(); i += 997) {
    float sum = 0;
    for (size_t k = 0; k < size_t(n); ++k) sum += digit(i / n * n + k) * digit(~(k * n + i % n));
    CHECK_EQ(product[i], sum);
  }
}

TEST(stencil) {
  Bench bench;
  const size_t n = bench.size(8192, 2048), pitch = n + 2;
  float *in = bench.array<float>(pitch * pitch, digit), *out = bench.zeros<float>(n * n);
  auto laplacian = [=](auto at, size_t row, size_t column) {
    const size_t centre = (row + 1) * pitch + column + 1;
    return at(centre - 1) + at(centre + 1) + at(centre - pitch) + at(centre + pitch) - 4 * at(centre);
  };
  bench.time([&] {
    bench.queue.parallel_for(sycl::range(n, n), [=](sycl::item<2> item) {
      out[item.get_linear_id()] = laplacian([=](size_t i) { return in[i]; }, item[0], item[1]);
    });
  });
  CHECK_EACH(test::download(bench.queue, out, n * n), n * n,
             [&](size_t i) { return laplacian(digit, i / n, i % n); });
}

TEST(reduction) {
  Bench bench;
  const size_t count = bench.size(1 << 26, 1 << 22), each = 16;
  uint32_t *values = bench.array<uint32_t>(count, noise), *total = bench.zeros<uint32_t>(1);
  const int runs = bench.time([&] {
    bench.queue.parallel_for(sycl::nd_range<1>(count / each, 256), sycl::reduction(total, sycl::plus<>()),
                             [=](sycl::nd_item<1> item, auto &sum) {
                               for (size_t i = item.get_global_id(0); i < count; i += count / each)
                                 sum += values[i];
                             });
  });
  uint32_t sum = 0;
  for (size_t i = 0; i < count; ++i) sum += noise(i);
  CHECK_EQ(test::download(bench.queue, total, 1)[0], runs * sum);
}

TEST(scan) {
  Bench bench;
  const size_t count = bench.size(1 << 24, 1 << 20), width = 256, groups = count / width;
  uint32_t *in = bench.array<uint32_t>(count, noise), *out = bench.zeros<uint32_t>(count);
  uint32_t *totals = bench.zeros<uint32_t>(groups), *before = bench.zeros<uint32_t>(groups);
  bench.time([&] {
    bench.queue.parallel_for(sycl::nd_range<1>(count, width), [=](sycl::nd_item<1> item) {
      const size_t i = item.get_global_id(0);
      const uint32_t sum = out[i] = sycl::inclusive_scan_over_group(item.get_group(), in[i], sycl::plus<>());
      if (item.get_local_id(0) == width - 1) totals[item.get_group(0)] = sum;
    });
    bench.queue.parallel_for(sycl::nd_range<1>(width, width), [=](sycl::nd_item<1> item) {
      sycl::joint_exclusive_scan(item.get_group(), totals, totals + groups, before, sycl::plus<>());
    });
    bench.queue.parallel_for(count, [=](size_t i) { out[i] += before[i / width]; });
  });
  uint32_t sum = 0;
  CHECK_EACH(test::download(bench.queue, out, count), count, [&](size_t i) { return sum += noise(i); });
}

TEST(histogram) {
  Bench bench;
  constexpr size_t bins = 256, each = 64;
  const size_t count = bench.size(1 << 26, 1 << 22);
  uint32_t *values = bench.array<uint32_t>(count, noise), *counts = bench.zeros<uint32_t>(bins);
  const int runs = bench.time([&] {
    bench.queue.submit([&](sycl::handler &handler) {
      using Order = sycl::memory_order;
      using Scope = sycl::memory_scope;
      sycl::local_accessor<uint32_t> local(bins, handler);
      handler.parallel_for(sycl::nd_range<1>(count / each, bins), [=](sycl::nd_item<1> item) {
        const size_t bin = item.get_local_id(0);
        local[bin] = 0;
        sycl::group_barrier(item.get_group());
        for (size_t i = item.get_group(0) * bins * each + bin, turn = 0; turn < each; i += bins, ++turn) {
          ++sycl::atomic_ref<uint32_t, Order::relaxed, Scope::work_group>(local[values[i] % bins]);
        }
        sycl::group_barrier(item.get_group());
        sycl::atomic_ref<uint32_t, Order::relaxed, Scope::device>{counts[bin]} += local[bin];
      });
    });
  });
  std::vector<uint32_t> expected(bins);
  for (size_t i = 0; i < count; ++i) expected[noise(i) % bins] += runs;
  CHECK(test::download(bench.queue, counts, bins) == expected);
}

TEST(n_body) {
  Bench bench;
  struct alignas(16) Body {
    float x, y, z, mass;
  };
  const size_t count = bench.size(1 << 16, 1 << 12);
  auto body_at = [](size_t i) {
    return Body{digit(4 * i), digit(4 * i + 1), digit(4 * i + 2), digit(~i) + 1};
  };
  auto pull = [=](auto at, size_t i) {
    const Body own = at(i);
    Body sum{};
    for (size_t j = 0; j < count; ++j) {
      const Body other = at(j);
      const float x = other.x - own.x, y = other.y - own.y, z = other.z - own.z;
      const float inverse = sycl::rsqrt(x * x + y * y + z * z + 0.5f),
                  scale = other.mass * inverse * inverse * inverse;
      sum = {sum.x + x * scale, sum.y + y * scale, sum.z + z * scale, 0};
    }
    return sum;
  };
  Body *bodies = bench.array<Body>(count, body_at), *forces = bench.zeros<Body>(count);
  bench.time([&] {
    bench.queue.parallel_for(sycl::nd_range<1>(count, 256), [=](sycl::nd_item<1> item) {
      forces[item.get_global_id(0)] = pull([=](size_t j) { return bodies[j]; }, item.get_global_id(0));
    });
  });
  const auto results = test::download(bench.queue, forces, count);
  for (size_t i = 0; i < count; i += 997) {
    const Body expected = pull(body_at, i);
    CHECK_EQ(results[i].x, expected.x, 1e-4 * count);
    CHECK_EQ(results[i].y + results[i].z, expected.y + expected.z, 1e-4 * count);
  }
}

// A bitonic sort. The steps that stay within a tile run in local memory.
TEST(sort) {
  Bench bench;
  constexpr uint32_t width = 256, tile = 2 * width;
  const uint32_t count = bench.size(1 << 22, 1 << 16);
  uint32_t *input = bench.array<uint32_t>(count, noise), *keys = bench.zeros<uint32_t>(count);
  auto order = [](auto &array, uint32_t pair, uint32_t stride, bool descending) {
    const uint32_t low = 2 * pair - (pair & (stride - 1)), a = array[low], b = array[low + stride];
    array[low] = descending ? sycl::max(a, b) : sycl::min(a, b);
    array[low + stride] = descending ? sycl::min(a, b) : sycl::max(a, b);
  };
  bench.time([&] {
    for (uint32_t run = tile; run <= count; run *= 2) {
      for (uint32_t stride = run / 2; stride >= tile; stride /= 2) {
        bench.queue.parallel_for(count / 2, [=](size_t pair) { order(keys, pair, stride, 2 * pair & run); });
      }
      bench.queue.submit([&](sycl::handler &handler) {
        sycl::local_accessor<uint32_t> local(tile, handler);
        const uint32_t *source = run == tile ? input : keys;
        handler.parallel_for(sycl::nd_range<1>(count / 2, width), [=](sycl::nd_item<1> item) {
          const uint32_t lane = item.get_local_id(0), pair = item.get_global_id(0), first = 2 * pair - lane;
          local[lane] = source[first], local[lane + width] = source[first + width];
          for (uint32_t length = run == tile ? 2 : run; length <= run; length *= 2) {
            for (uint32_t stride = sycl::min(length / 2, width); stride > 0; stride /= 2) {
              sycl::group_barrier(item.get_group());
              order(local, lane, stride, 2 * pair & length);
            }
          }
          sycl::group_barrier(item.get_group());
          keys[first] = local[lane], keys[first + width] = local[lane + width];
        });
      });
    }
  });
  auto expected = test::download(bench.queue, input, count);
  std::sort(expected.begin(), expected.end());
  CHECK(test::download(bench.queue, keys, count) == expected);
}

TEST(plain_matrix_product) {
  Bench bench;
  const int n = bench.size(2048, 384);
  float *a = bench.array<float>(n * n, digit), *c = bench.zeros<float>(n * n);
  auto square = [=](auto at, int row, int column) {
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += at(row * n + k) * at(k * n + column);
    return sum;
  };
  bench.time([&] {
    bench.queue.parallel_for(sycl::range<2>(n, n), [=](sycl::item<2> item) {
      c[item.get_linear_id()] = square([=](int i) { return a[i]; }, item[0], item[1]);
    });
  });
  const auto product = test::download(bench.queue, c, n * n);
  for (size_t i = 0; i < product.size(); i += 997) CHECK_EQ(product[i], square(digit, i / n, i % n));
}

// A 5 x 5 box that is cut off at the edges.
TEST(blur) {
  Bench bench;
  const int n = bench.size(8192, 1024);
  float *in = bench.array<float>(n * n, digit), *out = bench.zeros<float>(n * n);
  auto box = [=](auto at, int row, int column) {
    float sum = 0;
    for (int dy = -2; dy <= 2; ++dy) {
      for (int dx = -2; dx <= 2; ++dx) {
        const int y = row + dy, x = column + dx;
        if (y >= 0 && y < n && x >= 0 && x < n) sum += at(y * n + x);
      }
    }
    return sum;
  };
  bench.time([&] {
    bench.queue.parallel_for(sycl::nd_range<2>(sycl::range<2>(n, n), {16, 16}), [=](sycl::nd_item<2> item) {
      const int row = item.get_global_id(0), column = item.get_global_id(1);
      out[row * n + column] = box([=](int i) { return in[i]; }, row, column);
    });
  });
  const auto sums = test::download(bench.queue, out, n * n);
  for (size_t i = 0; i < sums.size(); i += 97) CHECK_EQ(sums[i], box(digit, i / n, i % n));
}

TEST(mandelbrot) {
  Bench bench;
  const int n = bench.size(4096, 512);
  int *rounds = bench.zeros<int>(n * n);
  auto escape = [=](int row, int column) {
    float x = 0, y = 0;
    int round = 0;
    for (; round < 256 && x * x + y * y < 4; ++round) {
      const float next = x * x - y * y + (3.0f * column / n - 2);
      y = 2 * x * y + (2.0f * row / n - 1);
      x = next;
    }
    return round;
  };
  bench.time([&] {
    bench.queue.parallel_for(sycl::range<2>(n, n), [=](sycl::item<2> item) {
      rounds[item.get_linear_id()] = escape(item[0], item[1]);
    });
  });
  // Rounding decides the fate of some points at the set's edge.
  const auto found = test::download(bench.queue, rounds, n * n);
  size_t differences = 0;
  for (size_t i = 0; i < found.size(); i += 97) differences += found[i] != escape(i / n, i % n);
  CHECK(differences < found.size() / 97 / 50);
}

TEST(option_prices) {
  Bench bench;
  const size_t count = bench.size(1 << 25, 1 << 20);
  float *spots = bench.array<float>(count, [](size_t i) { return 1 + digit(i); }),
        *prices = bench.zeros<float>(count);
  auto black_scholes = [](float spot) {
    const float strike = 4, rate = 0.02f, years = spot / 4, spread = 0.3f * sycl::sqrt(years);
    const float d = (sycl::log(spot / strike) + rate * years) / spread + spread / 2;
    auto normal = [](float x) { return 0.5f + 0.5f * sycl::erf(x * 0.70710678f); };
    return spot * normal(d) - strike * sycl::exp(-rate * years) * normal(d - spread);
  };
  bench.time(
      [&] { bench.queue.parallel_for(count, [=](size_t i) { prices[i] = black_scholes(spots[i]); }); });
  CHECK_EACH(
      test::download(bench.queue, prices, count), count,
      [&](size_t i) { return black_scholes(1 + digit(i)); }, 1e-4);
}

TEST(round_range) { add_one(sycl::range(1 << 25)); }
TEST(prime_range) { add_one(sycl::range(33554393)); }
TEST(square_range) { add_one(sycl::range(5791, 5791)); }

TEST(first_launch) {
  std::string cache = std::filesystem::temp_directory_path() / "syclone-XXXXXX";
  CHECK(mkdtemp(cache.data()));
  setenv("SYCLONE_CACHE_DIR", cache.c_str(), true);
  // NVIDIA's driver and NVRTC keep a cache of their own.
  setenv("CUDA_CACHE_DISABLE", "1", true);
  for (const char *label : {"cold", "cached"})
    std::cout << test::output_of([=] { time_first_launches(label); });
  std::filesystem::remove_all(cache);
}
