//! What passes through the dispatch table.

use std::borrow::Cow;
use std::fmt;

/// A place in the address space that the host and its devices share. It comes from a backend, or from
/// the C caller, who vouches for it.
pub type Address = usize;

/// A driver's own handle, as native code knows it.
pub type NativeHandle = usize;

/// As that of the drivers, which a texture over linear memory needs.
pub const ALLOCATION_ALIGNMENT: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct StreamHandle(pub NativeHandle);

/// A driver's event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MarkerHandle(pub NativeHandle);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ModuleHandle(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FunctionHandle(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct GraphHandle(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ImageHandle {
    pub storage: NativeHandle,
    /// What a native kernel takes for the image.
    pub argument: u64,
    /// What a SPIR-V kernel takes: a surface, or the address of the pixels.
    pub pixels: u64,
}

/// Anything that a driver must destroy. Teardown goes in the order of the variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Resource {
    Stream(StreamHandle),
    Marker(MarkerHandle),
    Graph(GraphHandle),
    Module(ModuleHandle),
    Texture(u64),
    Image(ImageHandle),
    Optional(super::OptionalResource),
    Memory(MemoryKind, Address),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Priority {
    Low,
    #[default]
    Normal,
    High,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StreamKind {
    /// Ordered with no other stream.
    Independent(Priority),
    /// Ordered with the legacy default stream.
    Blocking(Priority),
    Legacy,
    /// Its handle means another stream on each thread.
    PerThread,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MemoryKind {
    Device,
    /// Pinned, and visible to every device.
    Host,
    /// Migrates on access.
    Shared,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allocation {
    pub kind: MemoryKind,
    pub base: Address,
    pub size: usize,
    /// The ordinal of its device within the backend.
    pub device: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageKind {
    Line,
    LineArray,
    Plane,
    PlaneArray,
    Volume,
}

impl ImageKind {
    /// The extent of an [`ImageShape`], from lengths of which this kind may not use all.
    pub fn extent(self, [width, height, depth]: [usize; 3], layers: usize) -> [usize; 3] {
        match self {
            Self::Line => [width, 1, 1],
            Self::LineArray => [width, 1, layers],
            Self::Plane => [width, height, 1],
            Self::PlaneArray => [width, height, layers],
            Self::Volume => [width, height, depth],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChannelClass {
    Unsigned,
    Signed,
    /// Unsigned integers that stand for 0 to 1.
    Normalized,
    SignedNormalized,
    Float,
}

/// Numbered as in a kernel's sampler argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Addressing {
    None,
    ClampToEdge,
    /// To the border colour.
    Clamp,
    Repeat,
    MirroredRepeat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sampling {
    pub is_normalized: bool,
    pub is_linear: bool,
    pub addressing: Addressing,
}

impl Sampling {
    /// The sampler as a kernel takes it.
    pub fn to_bits(self) -> u32 {
        u32::from(self.is_normalized) | u32::from(self.is_linear) << 1 | (self.addressing as u32) << 2
    }

    pub fn from_bits(bits: u32) -> Self {
        use Addressing::*;
        let addressing = [None, ClampToEdge, Clamp, Repeat, MirroredRepeat][bits as usize >> 2];
        Self { is_normalized: bits & 1 != 0, is_linear: bits & 2 != 0, addressing }
    }
}

/// How an image is stored. A packed format is one unsigned channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageShape {
    pub kind: ImageKind,
    /// In pixels. Unused extents are 1, and layers count as depth.
    pub extent: [usize; 3],
    pub class: ChannelClass,
    pub channel_size: usize,
    pub channels: usize,
}

impl ImageShape {
    pub fn pixel_size(&self) -> usize {
        self.channel_size * self.channels
    }

    /// The whole image as the extent of a [`struct@Copy`].
    pub fn byte_extent(&self) -> [usize; 3] {
        [self.extent[0] * self.pixel_size(), self.extent[1], self.extent[2]]
    }
}

/// Rows and slices in linear memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rows {
    pub address: Address,
    pub row_pitch: usize,
    pub slice_pitch: usize,
    /// `None` is ordinary, pageable host memory.
    pub memory: Option<MemoryKind>,
}

impl Rows {
    /// Rows with no gaps.
    pub fn packed(address: Address, memory: Option<MemoryKind>, [width, rows, _]: [usize; 3]) -> Self {
        Self { address, row_pitch: width, slice_pitch: width * rows, memory }
    }

    pub fn at(self, [byte, row, slice]: [usize; 3]) -> Self {
        Self { address: self.address + byte + row * self.row_pitch + slice * self.slice_pitch, ..self }
    }

    fn is_packed(&self, [width, rows, slices]: [usize; 3]) -> bool {
        (rows == 1 || self.row_pitch == width) && (slices == 1 || self.slice_pitch == width * rows)
    }
}

/// One side of a copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Linear(Rows),
    /// The origin is in bytes, rows and slices.
    Image(ImageHandle, [usize; 3]),
}

impl Place {
    pub fn at(self, offset: [usize; 3]) -> Self {
        match self {
            Self::Linear(rows) => Self::Linear(rows.at(offset)),
            Self::Image(image, origin) => Self::Image(image, std::array::from_fn(|i| origin[i] + offset[i])),
        }
    }

    pub fn is_pageable(&self) -> bool {
        matches!(self, Self::Linear(Rows { memory: None, .. }))
    }

    pub fn is_on_host(&self) -> bool {
        matches!(self, Self::Linear(Rows { memory: None | Some(MemoryKind::Host), .. }))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Copy {
    pub from: Place,
    pub to: Place,
    /// Bytes in a row, rows and slices. None is 0.
    pub extent: [usize; 3],
}

impl Copy {
    pub fn size(&self) -> usize {
        self.extent.iter().product()
    }

    /// The source and the destination, if each is one run of bytes.
    pub fn as_flat(&self) -> Option<(Rows, Rows)> {
        match (self.from, self.to) {
            (Place::Linear(from), Place::Linear(to)) => {
                (from.is_packed(self.extent) && to.is_packed(self.extent)).then_some((from, to))
            }
            _ => None,
        }
    }

    /// The same copy as two, by way of packed rows in pinned memory.
    pub fn through(&self, pinned: Address) -> [Self; 2] {
        let middle = Place::Linear(Rows::packed(pinned, Some(MemoryKind::Host), self.extent));
        [Self { to: middle, ..*self }, Self { from: middle, ..*self }]
    }

    /// The part of this copy that starts at `origin`.
    pub fn part(&self, origin: [usize; 3], extent: [usize; 3]) -> Self {
        Self { from: self.from.at(origin), to: self.to.at(origin), extent }
    }

    /// Cuts the copy into parts of at most `limit` bytes: whole slices, whole rows or runs of a row.
    pub fn split(&self, limit: usize) -> Parts {
        let whole = match self.as_flat() {
            Some(_) => Self { extent: [self.size(), 1, 1], ..*self },
            None => *self,
        };
        let mut room = limit;
        let step = whole.extent.map(|length| {
            let step = length.min(room).max(1);
            room /= length;
            step
        });
        Parts { whole, step, counts: std::array::from_fn(|i| whole.extent[i].div_ceil(step[i])) }
    }
}

#[derive(Clone, Copy)]
pub struct Parts {
    whole: Copy,
    step: [usize; 3],
    counts: [usize; 3],
}

impl Parts {
    pub fn count(&self) -> usize {
        self.counts.iter().product()
    }

    pub fn get(&self, index: usize) -> Copy {
        let [across, down, _] = self.counts;
        let position = [index % across, index / across % down, index / across / down];
        let origin: [usize; 3] = std::array::from_fn(|i| position[i] * self.step[i]);
        self.whole.part(origin, std::array::from_fn(|i| self.step[i].min(self.whole.extent[i] - origin[i])))
    }
}

/// The widest pattern that a fill carries by value.
pub const INLINE_PATTERN_SIZE: usize = 1024;

/// How many bytes of its own start follow a pattern in memory, so that a kernel can read a vector at
/// any phase without wrapping.
pub const PATTERN_OVERHANG: usize = 20;

#[derive(Clone, Debug)]
pub enum Pattern<'a> {
    Inline(Cow<'a, [u8]>),
    /// In device memory, followed by [`PATTERN_OVERHANG`] bytes.
    Stored {
        address: Address,
        size: usize,
    },
}

#[derive(Clone, Debug)]
pub struct Fill<'a> {
    pub address: Address,
    /// Bytes in a row: a multiple of the pattern's size.
    pub width: usize,
    pub rows: usize,
    pub pitch: usize,
    pub pattern: Pattern<'a>,
}

impl Fill<'_> {
    pub fn to_static(&self) -> Fill<'static> {
        let pattern = match &self.pattern {
            Pattern::Inline(bytes) => Pattern::Inline(bytes.to_vec().into()),
            &Pattern::Stored { address, size } => Pattern::Stored { address, size },
        };
        Fill { pattern, ..*self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Advice {
    Prefetch { to_host: bool },
    ReadMostly(bool),
    PreferDevice(bool),
    PreferHost(bool),
    AccessedByDevice(bool),
    AccessedByHost(bool),
    CoarseGrained(bool),
}

/// Advice on a range of shared memory.
#[derive(Clone, Debug)]
pub struct Hint {
    pub address: Address,
    pub size: usize,
    pub advice: Vec<Advice>,
}

/// Device code, which logs show by its size.
#[derive(Clone, Copy)]
pub struct Binary<'a>(pub &'a [u8]);

impl fmt::Debug for Binary<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} bytes", self.0.len())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LoadOptions {
    pub max_registers: Option<u32>,
}

/// Where a parameter lies in the argument bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub offset: usize,
    pub size: usize,
}

/// A loaded kernel. It lives as long as its module.
#[derive(Clone, Debug)]
pub struct Function {
    pub handle: FunctionHandle,
    pub parameters: Vec<Parameter>,
    pub max_group_size: usize,
    pub static_local_memory: usize,
    pub private_memory: usize,
    pub registers: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Launch<'a> {
    pub function: FunctionHandle,
    pub grid: [u32; 3],
    pub group: [u32; 3],
    pub local_memory: u32,
    pub arguments: Cow<'a, [u8]>,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn addresses(place: Place, [width, rows, slices]: [usize; 3]) -> Vec<Address> {
        let Place::Linear(start) = place else { panic!("not linear") };
        let offsets =
            (0..slices).flat_map(|z| (0..rows).flat_map(move |y| (0..width).map(move |x| [x, y, z])));
        offsets.map(|offset| start.at(offset).address).collect()
    }

    #[test]
    fn parts_cover_a_copy_once_and_keep_to_the_limit() {
        let extent = [7, 5, 3];
        let packed = Place::Linear(Rows::packed(0, None, extent));
        let pitched = Place::Linear(Rows { address: 1000, row_pitch: 9, slice_pitch: 50, memory: None });
        for from in [packed, pitched] {
            for limit in [1, 4, 7, 20, 35, 80, 105, 1000] {
                let parts = Copy { from, to: packed, extent }.split(limit);
                let parts: Vec<_> = (0..parts.count()).map(|index| parts.get(index)).collect();
                assert!(parts.iter().all(|part| part.size() <= limit));
                let read: Vec<_> = parts.iter().flat_map(|part| addresses(part.from, part.extent)).collect();
                assert_eq!(read, addresses(from, extent), "limit {limit}");
            }
        }
    }
}
