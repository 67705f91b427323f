// Neighbouring work-items that run in step. `emit/batch` writes the code that uses this.

// Several vectors' worth, so that one vector's latency is hidden behind the others' work. A batch cannot
// span rows, and those of groups that work together are often only 16 long.
#if USES_WAITS
constexpr u32 batch_size = 16;
#else
constexpr u32 batch_size = 32;
#endif
constexpr u32 whole_batch = ~0u >> (32 - batch_size);

// With fewer lanes than this, it is quicker to run them one by one.
constexpr u32 fewest_for_vectors = 6;

struct Batch {
  // Of the first lane.
  Index global_id;
  i32 local_id;
  u32 mask;
};

// The first work-items of the `length` that start at these ids.
INLINE Batch batch_from(Index global_id, i32 local_id, u64 length) {
  return {global_id, local_id, length < batch_size ? (1u << length) - 1 : whole_batch};
}

INLINE void move_to(Item &item, Batch batch, i32 lane) {
  item.global_id[0] = batch.global_id + lane;
  item.local_id[0] = batch.local_id + lane;
}

// One value for each lane. Truths take a word each, as the results of vector comparisons do.
template <class T>
struct alignas(64) Column {
  Choose<is_same<T, bool>, u32, T> cells[batch_size];

  METHOD T get(i32 lane) const { return cells[lane]; }

  METHOD void set(i32 lane, T value, bool condition) {
    const auto old = cells[lane], fresh = decltype(old)(value);
    cells[lane] = condition ? fresh : old;
  }
};

// A table is quicker than a vector of shifts.
struct LaneBits {
  u32 of[batch_size]{};
  constexpr LaneBits() {
    for (u32 lane = 0; lane < batch_size; ++lane) of[lane] = 1u << lane;
  }
};
alignas(64) CONSTANT LaneBits lane_bits;

INLINE u32 vote(i32 lane, bool condition) { return lane_bits.of[lane] & -u32(condition); }

INLINE u32 take(u32 &waiting) {
  const u32 mask = waiting;
  waiting = 0;
  return mask;
}

// Moves the `chosen` lanes of `mask` on to another block.
INLINE void send(u32 &mask, u32 chosen, u32 &waiting) {
  waiting |= mask & chosen;
  mask &= ~chosen;
}

// GCC would unroll a loop of 16 before it could vectorise it.
#if USES_WAITS && !defined(__clang__)
#define VECTORISE_FIRST _Pragma("GCC unroll 8")
#else
#define VECTORISE_FIRST
#endif

// Each kind of pass runs its statements for every `lane` in `mask`.

#define SCALAR_PASS(...)                               \
  for (u32 left = mask; left != 0; left &= left - 1) { \
    const i32 lane = __builtin_ctz(left);              \
    const bool is_active = true;                       \
    __VA_ARGS__                                        \
  }

#define ALL_LANES(lane_is_active, ...)                                                    \
  VECTORISE_FIRST INDEPENDENT_ROUNDS for (i32 lane = 0; lane < i32(batch_size); ++lane) { \
    const bool is_active = lane_is_active;                                                \
    __VA_ARGS__                                                                           \
  }

// An idle lane must not touch memory.
#define VECTOR_PASS(...)                             \
  if (__builtin_expect(mask == whole_batch, true)) { \
    ALL_LANES(true, __VA_ARGS__)                     \
  } else {                                           \
    SCALAR_PASS(__VA_ARGS__)                         \
  }

// It may compute, though, if its results are dropped.
#define LIGHT_PASS(...) ALL_LANES(lane_bits.of[lane] & mask, __VA_ARGS__)

#define PURE_PASS(...)                                                 \
  if (mask != whole_batch && count_ones(mask) >= fewest_for_vectors) { \
    LIGHT_PASS(__VA_ARGS__)                                            \
  } else {                                                             \
    VECTOR_PASS(__VA_ARGS__)                                           \
  }
