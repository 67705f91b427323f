#include "native.h"

static __global__ void append(int *value, int digit, const volatile int *gate) {
  while (*gate == 0) {
  }
  *value = *value * 10 + digit;
}

extern "C" int append_digit(int *value, int digit, const volatile int *gate) {
  append<<<1, 1>>>(value, digit, gate);
  return cudaGetLastError();
}
