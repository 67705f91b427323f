// Work-items that wait for each other. Each has a stack of its own, and a group's take turns on one thread.
//
// Within a sub-group, the lanes that wait at the earliest site go on together, so lanes that have parted
// meet again as they do on a GPU. When all have reached the work-group's barrier, the next sub-group runs.

// Where a suspended work-item goes on.
struct Context {
  void *instruction, *stack, *frame;
};

#ifdef __AVX512F__
#define AVX512_REGISTERS                                                                             \
  "xmm16", "xmm17", "xmm18", "xmm19", "xmm20", "xmm21", "xmm22", "xmm23", "xmm24", "xmm25", "xmm26", \
      "xmm27", "xmm28", "xmm29", "xmm30", "xmm31", "k0", "k1", "k2", "k3", "k4", "k5", "k6", "k7",
#else
#define AVX512_REGISTERS
#endif

// Calling every register lost leaves it to the compiler to save just those in use. A context that has yet
// to start is a function, which gets `to` as its argument.
INLINE void switch_context(Context *from, Context *to) {
  asm volatile(
      "lea 1f(%%rip), %%rax\n"
      "mov %%rax, 0(%0)\n"
      "mov %%rsp, 8(%0)\n"
      "mov %%rbp, 16(%0)\n"
      "mov 8(%1), %%rsp\n"
      "mov 16(%1), %%rbp\n"
      "jmp *0(%1)\n"
      "1:"
      : "+S"(from), "+D"(to)
      :
      : "rax", "rbx", "rcx", "rdx", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15", "xmm0", "xmm1",
        "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13",
        "xmm14", "xmm15", AVX512_REGISTERS "cc", "memory");
}

constexpr u32 most_fibers = 1024;

// Sites that come after all of a kernel's own.
constexpr u32 at_barrier = ~1u, finished = ~0u;

struct Fibers {
  using Body = void (*)(u32 fiber, const void *argument);

  Context contexts[most_fibers];
  // Where each one waits, and the word that it offers the lanes it meets there.
  u32 sites[most_fibers], offers[most_fibers];
  Context caller;
  u32 count;
  Body body;
  const void *argument;

  // The sub-group whose turn it is: its first fiber, the lanes that last met, and their offers.
  u32 first;
  Mask met;
  u32 words[WIDTH];
  // Those of `met` that have yet to run.
  Mask ready;
  u32 running;

  // Lets the lanes that wait at the earliest site go on, if that is not after `latest`.
  METHOD bool release(u32 latest) {
    const u32 *const waiting = sites + first;
    u32 earliest = finished;
    for (u32 lane = 0; lane < WIDTH; ++lane) earliest = waiting[lane] < earliest ? waiting[lane] : earliest;
    if (earliest > latest) return false;
    Mask lanes = 0;
    for (u32 lane = 0; lane < WIDTH; ++lane) lanes |= Mask(waiting[lane] == earliest) << lane;
    COPY_BYTES(words, offers + first, sizeof(words));
    met = ready = lanes;
    return true;
  }

  // Finds lanes to run, unless all have finished.
  __attribute__((noinline)) bool schedule() {
    if (release(at_barrier - 1)) return true;
    for (u32 passed = 0; passed < count; passed += WIDTH) {
      first = first + WIDTH < count ? first + WIDTH : 0;
      if (release(at_barrier)) return true;
    }
    return false;
  }

  METHOD Context *next() {
    if (ready == 0 && !schedule()) return &caller;
    const u32 lane = __builtin_ctzll(ready);
    ready &= ready - 1;
    running = first + lane;
    return &contexts[running];
  }

  METHOD void wait(u32 site) {
    Context *const own = &contexts[running];
    sites[running] = site;
    switch_context(own, next());
  }

  // Calls `body` on each of `count` fibers. It must end by waiting at `finished`.
  METHOD void run(u32 count, ptr stacks, Body body, const void *argument) {
    this->count = count;
    this->body = body;
    this->argument = argument;
    for (u32 fiber = 0; fiber < count; ++fiber) {
      // Where a function expects its return address, a fiber finds the others.
      Fibers **const top = (Fibers **)(stacks + (fiber + 1) * STACK_SIZE) - 1;
      *top = this;
      contexts[fiber] = {(void *)start, top};
      sites[fiber] = at_barrier;
    }
    for (u32 unused = count; unused % WIDTH != 0; ++unused) sites[unused] = finished;
    first = 0;
    release(at_barrier);
    switch_context(&caller, next());
  }

  static void start(Context *context) {
    const Fibers &fibers = **(Fibers **)context->stack;
    fibers.body(fibers.running, fibers.argument);
  }
};
