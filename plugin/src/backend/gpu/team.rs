//! Launches whose groups work together: cooperative ones, and clusters.

use std::ffi::c_void;
use std::ptr;

use cudarc::driver::sys::CUlaunchAttributeID_enum::*;
use cudarc::driver::sys::{CUlaunchAttribute, CUlaunchConfig};

use super::api::{Api, Outcome};
use super::numbers::FUNCTION_ANY_CLUSTER_SIZE;
use crate::backend::{Launch, StreamHandle, Team};

pub fn launch(api: &'static Api, stream: StreamHandle, launch: &Launch, team: &Team) -> Outcome {
    let Launch { function, grid: [x, y, z], group: [w, h, d], local_memory, .. } = *launch;
    let place = |&offset: &usize| launch.arguments[offset..].as_ptr().cast_mut().cast::<c_void>();
    let mut arguments: Vec<_> = team.offsets.iter().map(place).collect();
    let arguments = arguments.as_mut_ptr();
    let Some(cluster) = team.cluster else {
        // SAFETY: there is a pointer for each of the function's parameters.
        return unsafe {
            api.launch_cooperative(function.0, x, y, z, w, h, d, local_memory, stream.0, arguments)
        };
    };

    // Without this, a cluster has at most 8 groups.
    api.set_function_attribute(function.0, FUNCTION_ANY_CLUSTER_SIZE, 1)?;
    // SAFETY: 0 is a value of each enum in it.
    let [mut size, mut cooperation]: [CUlaunchAttribute; 2] = unsafe { std::mem::zeroed() };
    size.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION;
    (size.value.clusterDim.x, size.value.clusterDim.y, size.value.clusterDim.z) = cluster.into();
    cooperation.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE;
    cooperation.value.cooperative = team.is_cooperative.into();
    let mut attributes = [size, cooperation];
    let shape = CUlaunchConfig {
        gridDimX: x,
        gridDimY: y,
        gridDimZ: z,
        blockDimX: w,
        blockDimY: h,
        blockDimZ: d,
        sharedMemBytes: local_memory,
        hStream: stream.0 as _,
        attrs: attributes.as_mut_ptr(),
        numAttrs: 2,
    };
    // SAFETY: as above, and the attributes outlive the call.
    unsafe { api.launch_with_attributes(&shape, function.0, arguments, ptr::null_mut()) }
}
