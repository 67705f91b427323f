// Ordinary CUDA code for the interop tests. It is built once for each default-stream mode, and all
// its work goes to "the default stream", whatever that mode makes of it.
#pragma once

// Spins until `*gate` is not 0, and then sets `*value` to `*value * 10 + digit`. Returns a cudaError_t.
extern "C" int append_digit(int *value, int digit, const volatile int *gate);
