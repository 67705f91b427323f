//! A compiled kernel, and what its caller must know to launch it.

use crate::compiler::Target;

/// What a kernel is compiled for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Device {
    pub target: Target,
    /// The width of a GPU's warps or waves. The host takes either 32 or 64.
    pub sub_group_size: u32,
}

/// A binary that loads as the target's native kernels do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kernel {
    pub binary: Vec<u8>,
    /// The name of the one kernel in `binary`.
    pub entry: String,
    pub description: Description,
}

/// How an argument is passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parameter {
    Value,
    Pointer,
    /// A `u32` offset among the launch's local arguments. It must be a multiple of 16.
    Local,
    /// A `u32`: bit 0 normalised, bit 1 linear, bits 2 to 4 the addressing mode.
    Sampler,
    /// An [`ImageArgument`].
    ReadImage,
    WrittenImage,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Description {
    /// The binary takes one more after these: [`Launch::hidden`](crate::Launch::hidden).
    pub parameters: Vec<Parameter>,
    pub required_group_size: Option<[u32; 3]>,
    pub required_sub_group_size: Option<u32>,
    pub sub_group_size: u32,
    /// Along how many dimensions, from x on, the range may be padded. 0 if the kernel could tell.
    pub padded_dimensions: u32,
    /// Each thread steps along x by the width of the grid, so a grid may be narrower than the range.
    pub strides: bool,
    /// The kernel was built on the promise that every global id fits an `int`.
    pub ids_fit_int: bool,
    /// Bytes of local memory that the kernel takes besides its arguments.
    pub local_memory: usize,
    pub private_memory: usize,
    /// Bytes of stack for each work-item, where the host must suspend them. Otherwise 0.
    pub stack_size: usize,
}

/// An image as a kernel receives it, by value.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct ImageArgument {
    /// A surface object, or on the host the address of packed pixels.
    pub storage: u64,
    /// Unused extents are 1. The layers of an array, 1D or 2D, count as depth.
    pub size: [u32; 3],
    /// SPIR-V's numbers, which are OpenCL's less 0x10B0 and 0x10D0.
    pub order: u16,
    pub channel_type: u16,
    /// A texture object for each of the kernel's samplers, in order. With 0, software does the sampling.
    pub textures: [u64; 8],
}

impl ImageArgument {
    pub fn to_bytes(&self) -> [u8; size_of::<Self>()] {
        let format = u32::from(self.order) | u32::from(self.channel_type) << 16;
        let [width, height, depth] = self.size;
        let pair = |low: u32, high: u32| u64::from(low) | u64::from(high) << 32;
        to_bytes([self.storage, pair(width, height), pair(depth, format)].into_iter().chain(self.textures))
    }
}

pub(crate) fn to_bytes<const N: usize>(words: impl Iterator<Item = u64>) -> [u8; N] {
    let mut bytes = [0; N];
    bytes.as_chunks_mut().0.iter_mut().zip(words).for_each(|(slot, word)| *slot = word.to_le_bytes());
    bytes
}
