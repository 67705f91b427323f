// Times the SYCL runtime and its backend on the default device. Arguments choose rows by parts of their
// names.

#include "launches.hpp"
#include "memory.hpp"

int main(int count, char **arguments) {
  using namespace bench;
  filters.assign(arguments + 1, arguments + count);

  const double start = microseconds();
  sycl::queue queue(in_order);
  Array<unsigned> total(queue, 1);
  queue.parallel_for(sycl::range<1>(1), Count<>{total.data});
  require(total.at(0) == 1, "start-up");
  report("start-up, to the first result", microseconds() - start);
  std::fprintf(stderr, "%s on %s\n", queue.get_device().get_info<sycl::info::device::name>().c_str(),
               queue.get_device().get_platform().get_info<sycl::info::platform::name>().c_str());

  bursts();
  accessors();
  heat_equation();
  conjugate_gradients();
  for (const size_t workers : {2, 8, 16}) threads(workers);
  long_kernels();
  allocations();
  for (const size_t size : {4 * KiB, 4 * MiB}) buffers(size);
  for (const size_t size : {size_t(4), 48 * KiB, 700 * KiB, 5 * MiB, 256 * MiB}) copies(size);
  rectangles();
  fills<4>(), fills<8>(), fills<12>(), fills<64>();
}
