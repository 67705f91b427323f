// Where a work-item is in its launch.

// Every kernel's last argument, which `launch.rs` fills in.
struct Launch {
  u64 size[3];
  u64 groups[3];
  u64 end_id[3];
  // Where this grid starts, if the range takes several.
  u64 first_group[3];
  u64 first_id[3];
  ptr globals;
  u64 local_memory_size;
};

// Signed ids tell the host's compiler that neighbours' addresses are adjacent.
using LocalIndex = Choose<HAS_SIGNED_IDS, i32, u32>;

#if USES_INTIDS
using Index = LocalIndex;
#else
using Index = Choose<HAS_SIGNED_IDS, i64, u64>;
#endif

struct Item {
  const Launch *launch;
  ptr local_memory;
  Index global_id[3];
  Index group_id[3];
  LocalIndex local_id[3];
  u32 group_size[3];
  // How many work-group collectives it has been through.
  u32 exchanges;
  // On the host, what runs it.
  struct Runner *runner;
};

// SPIR-V's numbers. A lower scope is a wider one.
enum Scope : u32 { system_scope, device_scope, work_group_scope, sub_group_scope };
enum Semantics : u32 { acquires = 0x2 | 0x8 | 0x10, releases = 0x4 | 0x8 | 0x10, sequential = 0x10 };

// One bit for each lane of a sub-group.
using Mask = Unsigned<WIDTH / 8>;

// The lanes of one sub-group that do something together.
struct Lanes {
  Item &item;
  // Numbers the operation in program order, so that the host can tell which lanes have met at it.
  u32 site;
  Mask members;
  bool is_whole_sub_group;
};

// The size that the kernel requires, which the optimiser can fold, or else the one it was launched with.
INLINE u32 known_group_size(u32 dimension, u32 launched) {
  constexpr u32 required[3] = {REQUIRED_GROUP_SIZE};
  return required[0] ? required[dimension] : launched;
}

INLINE Index global_size(const Item &item, u32 dimension) { return item.launch->size[dimension]; }

INLINE Index global_offset(const Item &item, u32 dimension) {
  return Index(item.launch->end_id[dimension]) - global_size(item, dimension);
}

INLINE u64 global_linear_id(const Item &item) {
  u64 id = 0;
  for (i32 d = 2; d >= 0; --d) id = id * item.launch->size[d] + (item.global_id[d] - global_offset(item, d));
  return id;
}

INLINE u32 linear_id(const Item &item, u32 x, u32 y = 0, u32 z = 0) {
  return (z * item.group_size[1] + y) * item.group_size[0] + x;
}

INLINE u32 local_linear_id(const Item &item) {
  return linear_id(item, item.local_id[0], item.local_id[1], item.local_id[2]);
}

INLINE u32 group_items(const Item &item) {
  return item.group_size[0] * item.group_size[1] * item.group_size[2];
}

INLINE u32 sub_group_id(const Item &item) { return local_linear_id(item) / WIDTH; }
INLINE u32 sub_group_count(const Item &item) { return (group_items(item) + WIDTH - 1) / WIDTH; }
INLINE u32 lane_id(const Item &item) { return local_linear_id(item) % WIDTH; }

// The last sub-group may be short.
INLINE u32 lane_count(const Item &item) {
  const u32 left = group_items(item) - sub_group_id(item) * WIDTH;
  return group_items(item) % WIDTH == 0 || left >= WIDTH ? WIDTH : left;
}

INLINE Mask first_lanes(u32 count) { return count < WIDTH ? (Mask(1) << count) - 1 : ~Mask(0); }
INLINE Mask all_lanes(const Item &item) { return first_lanes(lane_count(item)); }
INLINE u32 mask_word(u64 mask, u32 word) { return word < 2 ? u32(mask >> 32 * word) : 0; }
INLINE vec<u32, 4> mask_words(u64 mask) { return {{u32(mask), u32(mask >> 32)}}; }

INLINE Lanes whole_sub_group(Item &item, u32 site) { return {item, site, all_lanes(item), true}; }

// Local arguments follow the kernel's own variables. Showing their alignment allows wide loads.
INLINE ptr local_argument(const Item &item, u32 offset) {
  return item.local_memory + (OWN_LOCAL_MEMORY + offset / 16 * 16);
}
