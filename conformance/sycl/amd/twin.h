// A twin has the name and the parameters of a kernel. The simulator compares them with the code object's.
#pragma once

#define TWIN(name, ...)              \
  extern "C" void name(__VA_ARGS__); \
  SYCLONE_EXPORT_KERNEL(name);       \
  extern "C" void name(__VA_ARGS__)

#define GLOBAL_ID(axis) (blockIdx.axis * blockDim.axis + threadIdx.axis)
