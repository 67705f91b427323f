// The twins that the simulator needs besides the conformance suite's.
#include "../../../plugin/src/backend/gpu/fill.cu"
#include "launches_twins.cu"
#include "spirv_twins.cu"

SYCLONE_EXPORT_KERNEL(syclone_fill);
