//! Image formats, and how a colour becomes a pixel.

use half::f16;

use crate::backend::ChannelClass;
use crate::error::{Result, bail};

/// Numbered as in SPIR-V.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChannelOrder {
    R,
    A,
    Rg,
    Ra,
    Rgb,
    Rgba,
    Bgra,
    Argb,
    Intensity,
    Luminance,
    Rx,
    Rgx,
    Rgbx,
    Srgba = 17,
    Abgr = 19,
}

/// Numbered as in SPIR-V.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChannelType {
    Snorm8,
    Snorm16,
    Unorm8,
    Unorm16,
    Unorm565,
    Unorm555,
    Unorm101010,
    Int8,
    Int16,
    Int32,
    Uint8,
    Uint16,
    Uint32,
    Half,
    Float,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageFormat {
    pub order: ChannelOrder,
    pub channel: ChannelType,
}

impl ChannelOrder {
    /// Which component of an RGBA colour each stored channel holds.
    fn components(self) -> &'static [usize] {
        match self {
            Self::R | Self::Rx | Self::Intensity | Self::Luminance => &[0],
            Self::A => &[3],
            Self::Rg | Self::Rgx => &[0, 1],
            Self::Ra => &[0, 3],
            Self::Rgb | Self::Rgbx => &[0, 1, 2],
            Self::Rgba | Self::Srgba => &[0, 1, 2, 3],
            Self::Bgra => &[2, 1, 0, 3],
            Self::Argb => &[3, 0, 1, 2],
            Self::Abgr => &[3, 2, 1, 0],
        }
    }
}

impl ChannelType {
    /// The bits of red, green and blue in a type that packs them into one word.
    fn packing(self) -> Option<[u32; 3]> {
        match self {
            Self::Unorm565 => Some([5, 6, 5]),
            Self::Unorm555 => Some([5, 5, 5]),
            Self::Unorm101010 => Some([10, 10, 10]),
            _ => None,
        }
    }

    /// The class and the size of one stored channel.
    pub(super) fn storage(self) -> (ChannelClass, usize) {
        match self {
            Self::Snorm8 => (ChannelClass::SignedNormalized, 1),
            Self::Snorm16 => (ChannelClass::SignedNormalized, 2),
            Self::Unorm8 => (ChannelClass::Normalized, 1),
            Self::Unorm16 => (ChannelClass::Normalized, 2),
            Self::Int8 => (ChannelClass::Signed, 1),
            Self::Int16 => (ChannelClass::Signed, 2),
            Self::Int32 => (ChannelClass::Signed, 4),
            Self::Uint8 => (ChannelClass::Unsigned, 1),
            Self::Uint16 | Self::Unorm565 | Self::Unorm555 => (ChannelClass::Unsigned, 2),
            Self::Uint32 | Self::Unorm101010 => (ChannelClass::Unsigned, 4),
            Self::Half => (ChannelClass::Float, 2),
            Self::Float => (ChannelClass::Float, 4),
        }
    }
}

impl ImageFormat {
    /// How many channels are stored, if the order and the type go together.
    pub(super) fn channels(self) -> Result<usize> {
        let is_srgb_mismatch = self.order == ChannelOrder::Srgba && self.channel != ChannelType::Unorm8;
        match (self.order.components().len(), self.channel.packing()) {
            (3, Some(_)) => Ok(1),
            (count @ (1 | 2 | 4), None) if !is_srgb_mismatch => Ok(count),
            _ => bail!(
                InvalidImageFormat,
                "the order {:?} does not go with the type {:?}",
                self.order,
                self.channel
            ),
        }
    }

    pub(super) fn is_packed(self) -> bool {
        self.channel.packing().is_some()
    }

    /// The pixel for an RGBA colour: four `i32` or `u32` for integer types, and else four `f32`.
    pub(in crate::runtime) fn encode(self, color: [u32; 4]) -> Vec<u8> {
        let (class, size) = self.channel.storage();
        let scale = |value: f32, lowest: f32, top: u32| {
            (value.clamp(lowest, 1.0) * top as f32).round_ties_even() as i32
        };
        let float = |component: usize| match f32::from_bits(color[component]) {
            linear if self.order == ChannelOrder::Srgba && component < 3 => to_srgb(linear),
            value => value,
        };
        if let Some(widths) = self.channel.packing() {
            let pack = |word: u32, (component, width): (usize, u32)| {
                word << width | scale(float(component), 0.0, (1 << width) - 1) as u32
            };
            return widths.into_iter().enumerate().fold(0, pack).to_le_bytes()[..size].to_vec();
        }
        let top = u32::MAX >> (32 - 8 * size);
        let signed_top = (top / 2) as i32;
        let encode = |&component: &usize| match class {
            ChannelClass::Normalized => scale(float(component), 0.0, top) as u32,
            ChannelClass::SignedNormalized => scale(float(component), -1.0, top / 2) as u32,
            ChannelClass::Unsigned => color[component].min(top),
            ChannelClass::Signed => (color[component] as i32).clamp(-signed_top - 1, signed_top) as u32,
            ChannelClass::Float if size == 2 => f16::from_f32(float(component)).to_bits().into(),
            ChannelClass::Float => color[component],
        };
        self.order
            .components()
            .iter()
            .map(encode)
            .flat_map(|word| word.to_le_bytes().into_iter().take(size))
            .collect()
    }
}

fn to_srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

#[cfg(test)]
mod tests {
    use super::{ChannelOrder::*, ChannelType::*, *};

    fn pixel(order: ChannelOrder, channel: ChannelType, color: [f32; 4]) -> Vec<u8> {
        ImageFormat { order, channel }.encode(color.map(f32::to_bits))
    }

    #[test]
    fn colours_are_scaled_saturated_and_reordered() {
        assert_eq!(pixel(Bgra, Unorm8, [1.0, 0.5, -3.0, 7.0]), [0, 128, 255, 255]);
        assert_eq!(pixel(Ra, Snorm8, [-2.0, 0.0, 0.0, 1.0]), [0x81, 0x7f]);
        assert_eq!(pixel(Rgb, Unorm565, [1.0, 0.0, 1.0, 0.0]), 0xf81f_u16.to_le_bytes());
        assert_eq!(pixel(A, Half, [0.0, 0.0, 0.0, 1.0]), 0x3c00_u16.to_le_bytes());
        assert_eq!(pixel(Srgba, Unorm8, [0.5, 0.0, 1.0, 0.5]), [188, 0, 255, 128]);
        let integers = [-300_i32 as u32, 300, 5, 0];
        assert_eq!(ImageFormat { order: Rg, channel: Int8 }.encode(integers), [0x80, 0x7f]);
    }
}
