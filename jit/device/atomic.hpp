// Atomics of every type and order, made of fences and the target's relaxed ones of 32 and 64 bits.

INLINE void fence_before(u32 scope, u32 semantics) {
  if (semantics & releases) fence(scope, semantics);
}

// Sequential consistency needs its full fence on one side only.
INLINE void fence_after(u32 scope, u32 semantics) {
  if (semantics & acquires) fence(scope, semantics & ~sequential);
}

// Gives the value that was there, which is replaced if its bits are those of `expected`.
template <class T>
INLINE T relaxed_swap_if(const Item &item, T *address, u32 scope, T expected, T desired) {
  if constexpr (sizeof(T) >= 4) {
    using Word = Bits<T>;
    return bit_cast<T>(relaxed_compare_swap(item, (Word *)address, scope, bit_cast<Word>(expected),
                                            bit_cast<Word>(desired)));
  } else {
    const u32 within = u64(address) % 4, shift = 8 * within,
              change = bit_cast<u32>(expected) ^ bit_cast<u32>(desired);
    u32 *const word = (u32 *)(ptr(address) - within);
    for (u32 seen = relaxed_load(word, scope);;) {
      if (Bits<T>(seen >> shift) != bit_cast<Bits<T>>(expected)) return bit_cast<T>(seen >> shift);
      const u32 found = relaxed_compare_swap(item, word, scope, seen, seen ^ change << shift);
      if (found == seen) return expected;
      seen = found;
    }
  }
}

template <class T>
INLINE T atomic_load(const Item &, ptr address, u32 scope, u32 semantics) {
  if (semantics & sequential) fence(scope, semantics);
  const T value = bit_cast<T>(relaxed_load((Bits<T> *)address, scope));
  fence_after(scope, semantics);
  return value;
}

template <class T>
INLINE void atomic_store(const Item &, ptr address, u32 scope, u32 semantics, T value) {
  fence_before(scope, semantics);
  relaxed_store((Bits<T> *)address, scope, bit_cast<Bits<T>>(value));
}

template <class T>
INLINE T atomic_compare_exchange(const Item &item, ptr address, u32 scope, u32 if_equal, u32 if_unequal,
                                 T expected, T desired) {
  fence_before(scope, if_equal | if_unequal);
  const T old = relaxed_swap_if(item, (T *)address, scope, expected, desired);
  fence_after(scope, if_equal | if_unequal);
  return old;
}

template <class T, class Operator>
INLINE T atomic_update(const Item &item, ptr address, u32 scope, u32 semantics, Operator combine, T operand) {
  T old;
  fence_before(scope, semantics);
  if constexpr (has_relaxed_update<Operator, T>) {
    old = relaxed_update(item, (T *)address, scope, combine, operand);
  } else {
    for (old = atomic_load<T>(item, address, scope, 0);;) {
      const T found = relaxed_swap_if(item, (T *)address, scope, old, combine(old, operand));
      if (bit_cast<Bits<T>>(found) == bit_cast<Bits<T>>(old)) break;
      old = found;
    }
  }
  fence_after(scope, semantics);
  return old;
}
