// Conway's Game of Life on a torus, over MPI with one rank for each device.
//
// Each rank keeps a band of rows on its device, between two halo rows that mirror its neighbours' edges.
// The edges travel through pinned host memory, which suits any MPI, while the device updates the rows
// that need no halo. At the end, rank 0 checks every cell against a run on the host.
#include <mpi.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <random>
#include <sycl/sycl.hpp>
#include <vector>

namespace {

using Cell = std::uint8_t;
constexpr size_t width = 256, band_rows = 64, band_cells = band_rows * width;
constexpr int generations = 100;

Cell next_state(const Cell *above, const Cell *row, const Cell *below, size_t x) {
  const size_t left = (x + width - 1) % width, right = (x + 1) % width;
  const int neighbours =
      above[left] + above[x] + above[right] + row[left] + row[right] + below[left] + below[x] + below[right];
  return neighbours == 3 || (neighbours == 2 && row[x]);
}

// The ranks of a machine take its devices in turn.
sycl::device own_device() {
  MPI_Comm machine;
  int local_rank;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &local_rank);
  MPI_Comm_free(&machine);
  const std::vector<sycl::device> devices = sycl::device().get_platform().get_devices();
  return devices[local_rank % devices.size()];
}

// Updates `count` rows, from row `first` on and `stride` apart.
void update_rows(sycl::queue &queue, const Cell *from, Cell *to, size_t first, size_t count, size_t stride) {
  queue.parallel_for(sycl::range(count, width), [=](sycl::id<2> id) {
    const size_t start = (first + id[0] * stride) * width;
    to[start + id[1]] = next_state(from + start - width, from + start, from + start + width, id[1]);
  });
}

// Sends a row to one rank while it receives a row from another.
void shift(const Cell *outgoing, int receiver, Cell *incoming, int sender) {
  MPI_Sendrecv(outgoing, width, MPI_UINT8_T, receiver, 0, incoming, width, MPI_UINT8_T, sender, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

void evolve_band(sycl::queue &queue, Cell *band, int previous_rank, int next_rank) {
  Cell *now = sycl::malloc_device<Cell>(band_cells + 2 * width, queue);
  Cell *next = sycl::malloc_device<Cell>(band_cells + 2 * width, queue);
  Cell *top = sycl::malloc_host<Cell>(4 * width, queue);
  Cell *bottom = top + width, *above = top + 2 * width, *below = top + 3 * width;

  queue.copy(band, now + width, band_cells);
  for (int generation = 0; generation < generations; ++generation) {
    queue.copy(now + width, top, width);
    sycl::event edges_are_out = queue.copy(now + band_cells, bottom, width);
    update_rows(queue, now, next, 2, band_rows - 2, 1);

    edges_are_out.wait_and_throw();
    shift(top, previous_rank, below, next_rank);
    shift(bottom, next_rank, above, previous_rank);

    queue.copy(above, now, width);
    queue.copy(below, now + band_cells + width, width);
    update_rows(queue, now, next, 1, 2, band_rows - 1);
    std::swap(now, next);
  }
  queue.copy(now + width, band, band_cells).wait_and_throw();
  for (Cell *memory : {now, next, top}) sycl::free(memory, queue);
}

std::vector<Cell> evolve_on_host(std::vector<Cell> now) {
  std::vector<Cell> next(now.size());
  const auto row = [&](size_t start) { return &now[start % now.size()]; };
  for (int generation = 0; generation < generations; ++generation) {
    for (size_t start = 0; start < now.size(); start += width) {
      const Cell *above = row(start + now.size() - width), *below = row(start + width);
      for (size_t x = 0; x < width; ++x) next[start + x] = next_state(above, row(start), below, x);
    }
    now.swap(next);
  }
  return now;
}

bool play(int rank, int ranks) {
  sycl::queue queue(own_device(), sycl::property::queue::in_order());
  std::printf("Rank %d runs on %s\n", rank, queue.get_device().get_info<sycl::info::device::name>().c_str());

  std::vector<Cell> start(rank == 0 ? ranks * band_cells : 0), end(start.size()), band(band_cells);
  std::generate(start.begin(), start.end(), [random = std::mt19937(1)]() mutable { return random() % 2; });
  MPI_Scatter(start.data(), band_cells, MPI_UINT8_T, band.data(), band_cells, MPI_UINT8_T, 0, MPI_COMM_WORLD);
  evolve_band(queue, band.data(), (rank + ranks - 1) % ranks, (rank + 1) % ranks);
  MPI_Gather(band.data(), band_cells, MPI_UINT8_T, end.data(), band_cells, MPI_UINT8_T, 0, MPI_COMM_WORLD);
  if (rank != 0) return true;

  const bool right = end == evolve_on_host(start);
  std::printf("%td cells live after %d generations. The result is %s.\n",
              std::count(end.begin(), end.end(), 1), generations, right ? "right" : "WRONG");
  return right;
}

}  // namespace

int main(int argc, char **argv) try {
  // SYCL's threads never call MPI.
  int provided, rank, ranks;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const bool right = play(rank, ranks);
  MPI_Finalize();
  return !right;
} catch (const sycl::exception &error) {
  std::fprintf(stderr, "SYCL error: %s\n", error.what());
  MPI_Abort(MPI_COMM_WORLD, 1);
}
