//! The faults of the image code that DPC++ 2024.2 and 2025.3 link into NVIDIA kernels. It samples in
//! software, over raw loads. Each fault is made good here or refused, so that none gives a wrong result.

use crate::backend::{Addressing, ImageKind, ImageShape, Sampling};
use crate::error::{Result, ensure};
use crate::runtime::{ChannelOrder, ChannelType, ImageFormat};

pub fn check_format(ImageFormat { order, channel }: ImageFormat) -> Result {
    use ChannelType::*;
    ensure!(
        order == ChannelOrder::Rgba && matches!(channel, Int32 | Uint32 | Half | Float),
        UnreadableImage,
        "DPC++'s NVIDIA code reads only RGBA images of 32-bit or half channels, not {order:?} {channel:?}; \
         build the program for SPIR-V, which reads every format"
    );
    Ok(())
}

/// The code takes every image's depth to be -1. Which sampler a kernel uses on which image is unknown.
pub fn check_sampling(image: &ImageShape, mut samplings: impl Iterator<Item = Sampling>) -> Result {
    ensure!(
        image.kind != ImageKind::Volume || !samplings.any(|sampling| sampling.is_normalized),
        UnreadableImage,
        "DPC++'s NVIDIA code cannot sample a 3D image with normalized coordinates; \
         use unnormalized ones, or build the program for SPIR-V, which has every sampler"
    );
    Ok(())
}

/// The repeating modes scale coordinates to the image themselves, so the code must not do it first.
pub fn sampler(sampling: Sampling) -> Sampling {
    let repeats = matches!(sampling.addressing, Addressing::Repeat | Addressing::MirroredRepeat);
    Sampling { is_normalized: sampling.is_normalized && !repeats, ..sampling }
}
