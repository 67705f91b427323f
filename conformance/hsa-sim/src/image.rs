//! Images and samplers. Their hardware descriptors are plain structs here, which twins can read.

use crate::agent::Agent;
use crate::copy::Pitched;
use crate::{Out, SUCCESS, Status, fatal};

/// An `hsa_ext_image_descriptor_t`. Unused extents are 0.
#[repr(C)]
struct Shape {
    _geometry: u32,
    extent: [usize; 3],
    layers: usize,
    channel_type: u32,
    channel_order: u32,
}

impl Shape {
    fn size(&self) -> [usize; 3] {
        let [width, height, depth] = self.extent;
        [width, height.max(1), if self.layers > 0 { self.layers } else { depth.max(1) }]
    }

    fn pixel_size(&self) -> usize {
        let channel_size = match self.channel_type {
            0 | 2 | 8 | 11 => 1,
            1 | 3 | 9 | 12 | 14 => 2,
            10 | 13 | 15 => 4,
            other => fatal(format!("channel type {other} is not simulated")),
        };
        match self.channel_order {
            1 => channel_size,
            3 => channel_size * 2,
            8 => channel_size * 4,
            other => fatal(format!("channel order {other} is not simulated")),
        }
    }
}

/// The 48 bytes that a surface or a texture object starts with. It starts as a `syclone_image`.
#[repr(C)]
pub struct Image {
    pixels: usize,
    size: [u32; 3],
    pub pixel_size: u32,
    channel_type: u32,
    _unused: [u32; 5],
}

impl Image {
    /// The rows of a region, which must lie within the image. Layers count as depth.
    pub fn region(&self, origin: [u32; 3], extent: [u32; 3]) -> Pitched {
        if (0..3).any(|axis| origin[axis] + extent[axis] > self.size[axis]) {
            fatal(format!("{extent:?} pixels at {origin:?} are not within an image of {:?}", self.size));
        }
        let [x, y, z] = origin.map(|start| start as usize);
        let [pixel, width, height] = [self.pixel_size, self.size[0], self.size[1]].map(|size| size as usize);
        Pitched { address: self.pixels, row: width * pixel, slice: height * width * pixel }.at([
            x * pixel,
            y,
            z,
        ])
    }
}

#[unsafe(no_mangle)]
extern "C" fn hsa_ext_image_data_get_info(
    _: Agent,
    shape: &Shape,
    _access: u32,
    size_and_alignment: Out<[usize; 2]>,
) -> Status {
    size_and_alignment.put([shape.size().iter().product::<usize>() * shape.pixel_size(), 256])
}

#[unsafe(no_mangle)]
extern "C" fn hsa_ext_image_create(
    _: Agent,
    shape: &Shape,
    pixels: usize,
    _access: u32,
    image: Out<Box<Image>>,
) -> Status {
    let (size, pixel_size) = (shape.size().map(|length| length as u32), shape.pixel_size() as u32);
    image.put(Box::new(Image { pixels, size, pixel_size, channel_type: shape.channel_type, _unused: [0; 5] }))
}

#[unsafe(no_mangle)]
extern "C" fn hsa_ext_image_destroy(_: Agent, _: Box<Image>) -> Status {
    SUCCESS
}

/// The 32 bytes that follow the image in a texture object.
#[repr(C)]
struct Sampler {
    /// Coordinates, filter and addressing, as in `hsa_ext_sampler_descriptor_t`.
    modes: [u32; 3],
    _unused: [u32; 5],
}

#[unsafe(no_mangle)]
extern "C" fn hsa_ext_sampler_create(_: Agent, modes: &[u32; 3], sampler: Out<Box<Sampler>>) -> Status {
    sampler.put(Box::new(Sampler { modes: *modes, _unused: [0; 5] }))
}

#[unsafe(no_mangle)]
extern "C" fn hsa_ext_sampler_destroy(_: Agent, _: Box<Sampler>) -> Status {
    SUCCESS
}
