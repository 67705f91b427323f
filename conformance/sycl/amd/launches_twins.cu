// Host twins of the kernels in launches.cpp, with the names and parameters that DPC++ 2024.2 gives them.
#include "twin.h"

// An accessor is its memory followed by an access range, a memory range and an offset.
#define ACCESSOR(memory, offset) memory, size_t, size_t, size_t offset

TWIN(_ZTS5Scale, char bias, float *data, float factor) {
  data[GLOBAL_ID(x)] = data[GLOBAL_ID(x)] * factor + bias;
}

// SYCL's last dimension is x.
TWIN(_ZTS3Ids_with_offset, size_t *out, uint3 offset) {
  const size_t linear_id = GLOBAL_ID(y) * gridDim.x * blockDim.x + GLOBAL_ID(x);
  out[linear_id] = (GLOBAL_ID(y) + offset.y) * 100 + GLOBAL_ID(x) + offset.x + offset.z;
}

TWIN(_ZTS3Ids, size_t *out) { _ZTS3Ids_with_offset(out, {}); }

TWIN(_ZTS7Reverse, long *out, ACCESSOR(unsigned tags_at, ), ACCESSOR(unsigned ids_at, )) {
  assert(ids_at % alignof(long) == 0);
  unsigned char *tags = dynamic_shared + tags_at;
  long *ids = reinterpret_cast<long *>(dynamic_shared + ids_at);
  const size_t mine = threadIdx.x, opposite = blockDim.x - 1 - mine;
  tags[mine] = mine;
  ids[mine] = GLOBAL_ID(x);
  __syncthreads();
  out[GLOBAL_ID(x)] = ids[opposite] * 100 + tags[opposite];
}

TWIN(_ZTS9Increment, ACCESSOR(int *data, offset)) { ++data[offset + GLOBAL_ID(x)]; }

int total;
SYCLONE_EXPORT_GLOBAL(total);

TWIN(_ZTS10Accumulate, int amount) { total += amount; }
