// Runs a range of work-groups on one thread. A `Kernel` has its `Arguments`, and `run` for one work-item.

// Fills in which group this is, and gives how many its row of the grid has from it on.
INLINE u64 enter_group(Item &item, const syclone_grid &grid, u64 number) {
  const u64 row = number / grid.group_count[0];
  const u64 in_grid[3] = {number % grid.group_count[0], row % grid.group_count[1], row / grid.group_count[1]};
  for (u32 d = 0; d < 3; ++d) item.group_id[d] = item.launch->first_group[d] + in_grid[d];
  return grid.group_count[0] - in_grid[0];
}

// The groups of `grid` from `first` up to `end`.
struct Groups {
  syclone_grid grid;
  u64 first, end;
};

INLINE u64 group_start(const Item &item, u32 d) { return u64(item.group_id[d]) * item.group_size[d]; }

INLINE void place(Item &item, u32 d, u32 local_id) {
  item.local_id[d] = local_id;
  item.global_id[d] = global_offset(item, d) + group_start(item, d) + local_id;
}

#if USES_WAITS

// What a group's fibers start from.
struct Origin {
  const Item *group;
  const void *arguments;
};

// A fiber runs one work-item, or one batch.
#if USES_BATCHES
constexpr u32 items_in_fiber = batch_size;
#else
constexpr u32 items_in_fiber = 1;
#endif

INLINE u32 fibers_in_row(const Item &item) {
  return (item.group_size[0] + items_in_fiber - 1) / items_in_fiber;
}

template <class Kernel>
static void run_fiber(u32 fiber, const void *from) {
  const Origin &origin = *(const Origin *)from;
  const auto &arguments = *(const typename Kernel::Arguments *)origin.arguments;
  Item item = *origin.group;
  for (u32 d = 0; d < 3; ++d) item.group_size[d] = known_group_size(d, item.group_size[d]);
  const u32 x = fiber % fibers_in_row(item) * items_in_fiber, row = fiber / fibers_in_row(item);
  place(item, 0, x);
  place(item, 1, row % item.group_size[1]);
  place(item, 2, row / item.group_size[1]);
#if USES_BATCHES
  Kernel::run(item, arguments, batch_from(item.global_id[0], x, item.group_size[0] - x));
#else
  Kernel::run(item, arguments);
#endif
  wait_at(item, finished);
}

template <class Kernel>
INLINE void run_groups(Item item, const typename Kernel::Arguments &arguments, Groups groups) {
  Runner &runner = *item.runner;
  runner.stacks = item.local_memory + (item.launch->local_memory_size + 63) / 64 * 64;
  runner.stacks_size = group_items(item) * STACK_SIZE;
  const u32 count = fibers_in_row(item) * item.group_size[1] * item.group_size[2];
  const Origin origin{&item, &arguments};
  for (u64 number = groups.first; number < groups.end; ++number) {
    enter_group(item, groups.grid, number);
    runner.fibers.run(count, runner.stacks, run_fiber<Kernel>, &origin);
  }
}

#else

// How many work-items `groups` groups have along a dimension, from this one on. The last may be padded.
INLINE u64 extent(const Item &item, u32 d, u64 groups) {
  const u64 whole = groups * item.group_size[d], left = item.launch->size[d] - group_start(item, d);
  return whole < left ? whole : left;
}

template <class Kernel>
INLINE void run_row(Item &item, const typename Kernel::Arguments &arguments, u64 length) {
  const Index first = global_offset(item, 0) + group_start(item, 0), end = first + length;
  Index id = first;
#if USES_BATCHES
  while (end - id >= fewest_for_vectors) {
    if (id < 0) __builtin_unreachable();
    Kernel::run(item, arguments, batch_from(id, id - first, end - id));
    id += end - id < batch_size ? end - id : batch_size;
  }
  if (end - id >= fewest_for_vectors) __builtin_unreachable();
#endif
  if (id < 0) __builtin_unreachable();
#if !USES_PRIVATEMEMORY
  INDEPENDENT_ROUNDS
#endif
  for (; id < end; ++id) {
    item.global_id[0] = id;
    item.local_id[0] = id - first;
    Kernel::run(item, arguments);
  }
}

// Runs `count` neighbouring groups as if they were one.
template <class Kernel>
INLINE void run_together(Item &item, const typename Kernel::Arguments &arguments, u64 count) {
  for (u32 z = 0; z < extent(item, 2, 1); ++z) {
    place(item, 2, z);
    for (u32 y = 0; y < extent(item, 1, 1); ++y) {
      place(item, 1, y);
      run_row<Kernel>(item, arguments, extent(item, 0, count));
    }
  }
}

template <class Kernel>
INLINE void run_groups(Item item, const typename Kernel::Arguments &arguments, Groups groups) {
  for (u64 number = groups.first; number < groups.end;) {
    const u64 in_row = enter_group(item, groups.grid, number), left = groups.end - number;
    const u64 count = in_row < left ? in_row : left, row_end = number + count;
    // If nothing can tell where one group ends, neighbours make one long row.
    const u64 together = PADDED_DIMENSIONS > 0 ? count : 1;
    for (; number < row_end; number += together, item.group_id[0] += together) {
      run_together<Kernel>(item, arguments, together);
    }
  }
}

#endif

template <class Kernel>
OUTLINE void run_range(Runner &runner, const void *packed, Groups groups, ptr local_memory) {
  // No store can reach this copy, so the compiler keeps it in registers.
  const auto arguments = *(const typename Kernel::Arguments *)packed;
  Item item{&arguments.launch, local_memory};
  item.runner = &runner;
  for (u32 d = 0; d < 3; ++d) item.group_size[d] = known_group_size(d, groups.grid.group_size[d]);
  run_groups<Kernel>(item, arguments, groups);
}

template <class Kernel>
static int32_t entry(const void *arguments, const syclone_grid *grid, uint64_t first, uint64_t end,
                     void *local_memory) {
  Runner runner;
  runner.stacks = nullptr;
  runner.stacks_size = 0;
#if USES_ASSERT
  if (__builtin_setjmp(runner.escape)) return 1;
#endif
  run_range<Kernel>(runner, arguments, {*grid, first, end}, ptr(local_memory));
  return 0;
}

#define PARAMETER(name) {__builtin_offsetof(Kernel::Arguments, name), sizeof(Kernel::Arguments::name)}

#define EXPORT_KERNEL(name, ...)                                                \
  static const syclone_parameter parameters[] = {__VA_ARGS__};                  \
  static const syclone_kernel kernel{name, entry<Kernel>, parameters,           \
                                     sizeof(parameters) / sizeof(*parameters)}; \
  extern "C" const syclone_module_info syclone_module{SYCLONE_HOST_ABI, 1, &kernel, 0, nullptr};
