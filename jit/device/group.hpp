// What sub-groups and work-groups compute together, over the target's `shuffle_word` and `ballot`.

template <class T>
INLINE T broadcast(Lanes lanes, T value, u32 source) {
  const u64 bits = bit_cast<u64>(value);
  const u64 low = shuffle_word(lanes, u32(bits), source % WIDTH);
  const u64 high = sizeof(T) > 4 ? shuffle_word(lanes, u32(bits >> 32), source % WIDTH) : 0;
  return bit_cast<T>(high << 32 | low);
}

template <class T>
INLINE T broadcast_first(Lanes lanes, T value) {
  return broadcast(lanes, value, trailing_zeros(lanes.members));
}

// Reads from two sub-groups' worth of values, laid end to end.
template <class T>
INLINE T shuffle_two(Lanes lanes, T first, T second, u32 source) {
  first = broadcast(lanes, first, source);
  second = broadcast(lanes, second, source);
  return source < WIDTH ? first : second;
}

INLINE bool any(Lanes lanes, bool predicate) { return ballot(lanes, predicate) != 0; }
INLINE bool is_first(Lanes lanes) { return lane_id(lanes.item) == trailing_zeros(lanes.members); }

template <class T>
INLINE bool all_equal(Lanes lanes, T value) {
  return !any(lanes, !(value == broadcast_first(lanes, value)));
}

// The highest lane in `mask`, or -1.
INLINE i32 last_lane(Mask mask) { return i32(WIDTH - 1 - leading_zeros(mask)); }

// The nearest lane in `among` below this one, or a negative number.
INLINE i32 previous_lane(Lanes lanes, Mask among) {
  const u32 lane = lane_id(lanes.item);
  return lanes.is_whole_sub_group ? i32(lane) - 1 : last_lane(among & first_lanes(lane));
}

// An inclusive scan of the lanes in `among`. Each round doubles how far back a lane has gathered.
template <class Operator, class T>
INLINE T scan_among(Lanes lanes, Mask among, Operator combine, T value) {
  i32 source = previous_lane(lanes, among);
  EACH_SHUFFLE
  for (u32 reach = 1; reach < WIDTH; reach *= 2) {
    const T earlier = broadcast(lanes, value, source);
    if (source >= 0) value = combine(earlier, value);
    const i32 further = lanes.is_whole_sub_group ? source - i32(reach) : broadcast(lanes, source, source);
    if (source >= 0 || lanes.is_whole_sub_group) source = further;
  }
  return value;
}

// Turns an inclusive scan into an exclusive one.
template <class Operator, class T>
INLINE T exclude_own(Lanes lanes, Operator, T inclusive) {
  const i32 source = previous_lane(lanes, lanes.members);
  const T earlier = broadcast(lanes, inclusive, source);
  return source >= 0 ? earlier : Operator::template identity<T>();
}

template <bool inclusive, class Operator, class T>
INLINE T scan(Lanes lanes, Operator combine, T value) {
  value = scan_among(lanes, lanes.members, combine, value);
  return inclusive ? value : exclude_own(lanes, combine, value);
}

template <class Operator, class T>
INLINE T reduce(Lanes lanes, Operator combine, T value) {
  if (lanes.members != ~Mask(0))
    return broadcast(lanes, scan<true>(lanes, combine, value), last_lane(lanes.members));
  EACH_SHUFFLE
  for (u32 distance = WIDTH / 2; distance > 0; distance /= 2) {
    value = combine(value, broadcast(lanes, value, lane_id(lanes.item) ^ distance));
  }
  return value;
}

template <class Operator, class T>
INLINE T reduce_cluster(Lanes lanes, Operator combine, T value, u32 size) {
  const Mask cluster = lanes.members & first_lanes(size) << (lane_id(lanes.item) & -size);
  lanes.is_whole_sub_group = false;
  return broadcast(lanes, scan_among(lanes, cluster, combine, value), last_lane(cluster));
}

struct WorkGroup {
  Lanes lanes;
  // Local memory for two rounds of one 8-byte slot for each sub-group.
  ptr exchange;
};

// Each work-item that `posts` fills `slot`, and all get the slots. One barrier is enough, because rounds
// alternate: nobody writes to these slots again before everyone has reached the next round's barrier.
template <class T>
INLINE const u64 *exchange(WorkGroup group, bool posts, u32 slot, T value) {
  constexpr u32 slots_in_round = 32;
  u64 *const slots = (u64 *)group.exchange + group.lanes.item.exchanges++ % 2 * slots_in_round;
  if (posts) slots[slot] = bit_cast<u64>(value);
  work_group_barrier(group.lanes.item);
  return slots;
}

// Combines what the last lanes of the first `count` sub-groups hold.
template <class Operator, class T>
INLINE T combine_sub_groups(WorkGroup group, Operator combine, T value, u32 count) {
  const Item &item = group.lanes.item;
  const u64 *const slots = exchange(group, lane_id(item) == lane_count(item) - 1, sub_group_id(item), value);
  T total = count > 0 ? bit_cast<T>(slots[0]) : Operator::template identity<T>();
  UNROLL(2)
  for (u32 index = 1; index < count; ++index) total = combine(total, bit_cast<T>(slots[index]));
  return total;
}

template <class T>
INLINE T broadcast(WorkGroup group, T value, u32 source) {
  return bit_cast<T>(*exchange(group, local_linear_id(group.lanes.item) == source, 0, value));
}

INLINE bool any(WorkGroup group, bool predicate) {
  return combine_sub_groups(group, Or{}, any(group.lanes, predicate), sub_group_count(group.lanes.item));
}

template <class Operator, class T>
INLINE T reduce(WorkGroup group, Operator combine, T value) {
  value = reduce(group.lanes, combine, value);
  return combine_sub_groups(group, combine, value, sub_group_count(group.lanes.item));
}

template <bool inclusive, class Operator, class T>
INLINE T scan(WorkGroup group, Operator combine, T value) {
  value = scan<true>(group.lanes, combine, value);
  const T before = combine_sub_groups(group, combine, value, sub_group_id(group.lanes.item));
  return combine(before, inclusive ? value : exclude_own(group.lanes, combine, value));
}
