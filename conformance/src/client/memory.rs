//! Unified shared memory, buffers, images and samplers.

use std::marker::PhantomData;
use std::ops::Add;
use std::ptr;

use bytemuck::Pod;
use pi_abi::*;

use super::{Context, Device, Handle, Query, Result, output};

/// A buffer or an image.
pub type Mem = Handle<_pi_mem>;
pub type Sampler = Handle<_pi_sampler>;

/// A place in the memory of the host or a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address(pub usize);

impl Address {
    pub const NULL: Self = Self(0);

    pub(super) fn raw(self) -> *mut c_void {
        self.0 as *mut c_void
    }
}

impl Add<usize> for Address {
    type Output = Self;

    fn add(self, bytes: usize) -> Self {
        Self(self.0 + bytes)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usm {
    Device,
    Host,
    Shared,
}

/// An allocation: USM, which a drop frees, or ordinary pageable memory, which is never freed because a
/// command may still be using it.
pub struct Array<T = u32> {
    address: Address,
    length: usize,
    on_device: bool,
    owner: Option<Context>,
    element: PhantomData<T>,
}

impl<T: Pod> Array<T> {
    pub fn pageable(values: &[T]) -> Self {
        let address = Address(values.to_vec().leak().as_mut_ptr() as usize);
        Self { address, length: values.len(), on_device: false, owner: None, element: PhantomData }
    }

    /// The `length` elements that a map command gave. The caller stops using them when it unmaps them.
    pub fn mapped(address: Address, length: usize) -> Self {
        Self { address, length, on_device: false, owner: None, element: PhantomData }
    }

    pub fn length(&self) -> usize {
        self.length
    }

    pub fn bytes(&self) -> usize {
        self.length * size_of::<T>()
    }

    pub fn at(&self, index: usize) -> Address {
        self.address + index * size_of::<T>()
    }

    fn host_pointer(&self, end: usize) -> *mut T {
        assert!(!self.on_device && end <= self.length, "not within the host's reach");
        self.address.raw().cast()
    }

    /// Reads one element, which a running kernel may be changing.
    pub fn get(&self, index: usize) -> T {
        // SAFETY: in bounds and on the host, and no reference to the memory exists.
        unsafe { self.host_pointer(index + 1).add(index).read_volatile() }
    }

    pub fn set(&self, index: usize, value: T) {
        // SAFETY: as in `get`.
        unsafe { self.host_pointer(index + 1).add(index).write_volatile(value) }
    }

    pub fn to_vec(&self) -> Vec<T> {
        // SAFETY: in bounds and on the host; callers have waited for the commands that write it.
        unsafe { std::slice::from_raw_parts(self.host_pointer(self.length), self.length) }.to_vec()
    }

    pub fn assign(&self, values: &[T]) {
        // SAFETY: as in `get`.
        unsafe { self.host_pointer(values.len()).copy_from(values.as_ptr(), values.len()) }
    }
}

impl<T> From<&Array<T>> for Address {
    fn from(array: &Array<T>) -> Self {
        array.address
    }
}

impl<T> Drop for Array<T> {
    fn drop(&mut self) {
        if let Some(context) = &self.owner {
            context.free(self.address).expect("freeing a live allocation");
        }
    }
}

/// The type and extents of an image. An array's layers are its last extent, as in a region.
#[derive(Clone, Copy, Debug)]
pub struct ImageShape {
    pub kind: pi_mem_type,
    pub extent: [usize; 3],
    pub order: pi_image_channel_order,
    pub channel: pi_image_channel_type,
    /// Of the host memory that the image is made from; 0 when packed.
    pub row_pitch: usize,
}

impl Context {
    /// An alignment of 0 asks for the default.
    #[inline]
    pub fn allocate(&self, kind: Usm, device: &Device, bytes: usize, alignment: u32) -> Result<Address> {
        let properties = ptr::null_mut();
        let pointer = output(|out| match kind {
            Usm::Device => pi!(piextUSMDeviceAlloc(out, self.0, device.0, properties, bytes, alignment)),
            Usm::Shared => pi!(piextUSMSharedAlloc(out, self.0, device.0, properties, bytes, alignment)),
            Usm::Host => pi!(piextUSMHostAlloc(out, self.0, properties, bytes, alignment)),
        })?;
        Ok(Address(pointer as usize))
    }

    #[inline]
    pub fn free(&self, address: Address) -> Result {
        pi!(piextUSMFree(self.0, address.raw()))
    }

    pub fn array<T: Pod>(&self, kind: Usm, device: &Device, length: usize) -> Result<Array<T>> {
        let address = self.allocate(kind, device, length * size_of::<T>(), 0)?;
        assert_ne!(address, Address::NULL);
        let (on_device, owner) = (kind == Usm::Device, Some(self.clone()));
        Ok(Array { address, length, on_device, owner, element: PhantomData })
    }

    pub fn pointer_info(&self, address: Address, name: pi_mem_alloc_info) -> Query<'_> {
        Query::new(move |size, value, needed| {
            pi!(piextUSMGetMemAllocInfo(self.0, address.raw(), name, size, value, needed))
        })
    }

    pub fn buffer(&self, bytes: usize) -> Result<Mem> {
        self.buffer_with(PI_MEM_FLAGS_ACCESS_RW, bytes, Address::NULL)
    }

    pub fn buffer_with(&self, flags: pi_mem_flags, bytes: usize, host: impl Into<Address>) -> Result<Mem> {
        Mem::create(|out| pi!(piMemBufferCreate(self.0, flags, bytes, host.into().raw(), out, ptr::null())))
    }

    pub fn buffer_from_native(&self, native: usize, owned: bool) -> Result<Mem> {
        Mem::create(|out| pi!(piextMemCreateWithNativeHandle(native, self.0, owned, out)))
    }

    pub fn image(&self, shape: ImageShape) -> Result<Mem> {
        self.image_with(PI_MEM_FLAGS_ACCESS_RW, shape, Address::NULL)
    }

    pub fn image_with(
        &self,
        flags: pi_mem_flags,
        shape: ImageShape,
        host: impl Into<Address>,
    ) -> Result<Mem> {
        let format =
            pi_image_format { image_channel_order: shape.order, image_channel_data_type: shape.channel };
        let [width, height, depth] = shape.extent;
        let (image_height, image_depth, image_array_size) = match shape.kind {
            PI_MEM_TYPE_IMAGE1D_ARRAY => (1, 1, height),
            PI_MEM_TYPE_IMAGE2D_ARRAY => (height, 1, depth),
            _ => (height, depth, 0),
        };
        let description = pi_image_desc {
            image_type: shape.kind,
            image_width: width,
            image_height,
            image_depth,
            image_array_size,
            image_row_pitch: shape.row_pitch,
            image_slice_pitch: 0,
            num_mip_levels: 0,
            num_samples: 0,
            buffer: ptr::null_mut(),
        };
        Mem::create(|out| pi!(piMemImageCreate(self.0, flags, &format, &description, host.into().raw(), out)))
    }

    pub fn sampler(
        &self,
        normalised: bool,
        addressing: pi_sampler_addressing_mode,
        filter: pi_sampler_filter_mode,
    ) -> Result<Sampler> {
        let properties = [
            [PI_SAMPLER_PROPERTIES_NORMALIZED_COORDS, normalised.into()],
            [PI_SAMPLER_PROPERTIES_ADDRESSING_MODE, addressing.into()],
            [PI_SAMPLER_PROPERTIES_FILTER_MODE, filter.into()],
            [0, 0],
        ];
        Sampler::create(|out| pi!(piSamplerCreate(self.0, properties.as_ptr().cast(), out)))
    }
}

impl Mem {
    pub fn part(&self, origin: usize, size: usize) -> Result<Mem> {
        let mut region = pi_buffer_region_struct { origin, size };
        let (flags, region) = (PI_MEM_FLAGS_ACCESS_RW, (&raw mut region).cast());
        Mem::create(|out| pi!(piMemBufferPartition(self.0, flags, PI_BUFFER_CREATE_TYPE_REGION, region, out)))
    }

    pub fn image_info(&self, name: pi_image_info) -> Query<'_> {
        Query::new(move |size, value, needed| pi!(piMemImageGetInfo(self.0, name, size, value, needed)))
    }

    pub fn native(&self, device: &Device) -> Result<usize> {
        output(|out| pi!(piextMemGetNativeHandle(self.0, device.0, out)))
    }
}
