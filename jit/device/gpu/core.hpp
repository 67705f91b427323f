// The primitives that CUDA and HIP spell alike.

INLINE u32 count_word_ones(u32 x) { return __popc(x); }
INLINE u32 count_word_ones(u64 x) { return __popcll(x); }
INLINE u32 leading_word_zeros(u32 x) { return __clz(x); }
INLINE u32 leading_word_zeros(u64 x) { return __clzll(x); }
INLINE u64 multiply_high(u64 x, u64 y) { return __umul64hi(x, y); }

INLINE void work_group_barrier(Item &) { __syncthreads(); }

// The hardware brings lanes together at the end of a loop's round.
INLINE void reconverge(Item &, u32) {}
