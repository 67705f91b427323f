//! From PI's arguments to UR's. Flags of memory, maps and queues have the same bits in both.

use std::ptr;

use pi_abi::*;
use ur_abi::*;

pub trait Convert<T> {
    fn convert(self) -> T;
}

macro_rules! conversions {
    ($([$($generics:tt)*] $from:ty => $to:ty, |$value:pat_param| $body:expr;)*) => {$(
        impl<$($generics)*> Convert<$to> for $from {
            #[inline]
            fn convert(self) -> $to {
                let $value = self;
                $body
            }
        }
    )*};
}

conversions! {
    [A, B] *mut A => *mut B, |pointer| pointer.cast();
    [A, B] *mut A => *const B, |pointer| pointer.cast();
    [A, B] *const A => *mut B, |pointer| pointer.cast_mut().cast();
    [A, B] *const A => *const B, |pointer| pointer.cast();
    [T] &T => *const T, |reference| reference;
    [T] &mut T => *mut T, |reference| reference;
    [T] Null => *const T, |_| ptr::null();
    [T] Null => *mut T, |_| ptr::null_mut();
    [F] Option<F> => Option<F>, |callback| callback;
    [] usize => usize, |number| number;
    [] u32 => u32, |number| number;
    [] i32 => u32, |number| number.cast_unsigned();
    [] u32 => bool, |flag| flag != PI_FALSE;
    [] u64 => u32, |flags| flags.try_into().unwrap_or(UNKNOWN);
    [T] *mut T => ur_rect_offset_t, |triple| { let [x, y, z] = read(triple.cast()); ur_rect_offset_t { x, y, z } };
    [T] *mut T => ur_rect_region_t, |triple| { let [width, height, depth] = read(triple.cast()); ur_rect_region_t { width, height, depth } };
}

pub struct Null;

/// No flag, query or member of an enum has this number.
pub const UNKNOWN: u32 = 1 << 30;

/// What a pointer from the client, which makes them from references, points to.
pub fn read<T>(pointer: *const T) -> T {
    // SAFETY: as said above.
    unsafe { pointer.read() }
}

/// A list of pairs of a PI constant and UR's, from their prefixes and the endings that they share.
macro_rules! pairs {
    ($pi:ident $ur:ident: $($name:ident)* $(; $($own_pi:ident = $own_ur:ident),*)?) => {
        pastey::paste! { &[$(([<$pi $name>] as u64, [<$ur $name>]),)* $($(($own_pi as u64, $own_ur)),*)?] }
    };
}

pub(super) use pairs;

pub type Pairs = &'static [(u64, u32)];

pub fn to_ur(pairs: Pairs, value: impl Into<u64>) -> u32 {
    let value = value.into();
    pairs.iter().find(|pair| pair.0 == value).map_or(UNKNOWN, |pair| pair.1)
}

pub fn to_pi(pairs: Pairs, value: u32) -> u64 {
    pairs.iter().find(|pair| pair.1 == value).map_or(UNKNOWN.into(), |pair| pair.0)
}

/// Unknown bits are dropped.
pub fn bits_to_ur(pairs: Pairs, bits: u32) -> u32 {
    pairs.iter().filter(|pair| u64::from(bits) & pair.0 != 0).map(|pair| pair.1).sum()
}

pub const DEVICE_TYPES: Pairs =
    pairs!(PI_DEVICE_TYPE_ UR_DEVICE_TYPE_: DEFAULT ALL CPU GPU; PI_DEVICE_TYPE_ACC = UR_DEVICE_TYPE_FPGA);
pub const IMAGE_KINDS: Pairs =
    pairs!(PI_MEM_TYPE_ UR_MEM_TYPE_: IMAGE1D IMAGE1D_ARRAY IMAGE2D IMAGE2D_ARRAY IMAGE3D);
pub const ORDERS: Pairs = pairs!(PI_IMAGE_CHANNEL_ORDER_ UR_IMAGE_CHANNEL_ORDER_: R RG RGB RGBA BGRA);
pub const CHANNELS: Pairs = pairs!(PI_IMAGE_CHANNEL_TYPE_ UR_IMAGE_CHANNEL_TYPE_:
    SNORM_INT8 SNORM_INT16 UNORM_INT8 UNORM_INT16 UNORM_SHORT_565 SIGNED_INT8 SIGNED_INT16 SIGNED_INT32
    UNSIGNED_INT8 UNSIGNED_INT16 UNSIGNED_INT32 HALF_FLOAT FLOAT;
    PI_IMAGE_CHANNEL_TYPE_UNORM_INT_101010 = UR_IMAGE_CHANNEL_TYPE_INT_101010);
pub const ADDRESSING: Pairs = pairs!(PI_SAMPLER_ADDRESSING_MODE_ UR_SAMPLER_ADDRESSING_MODE_: NONE CLAMP_TO_EDGE CLAMP REPEAT MIRRORED_REPEAT);
pub const FILTERS: Pairs = pairs!(PI_SAMPLER_FILTER_MODE_ UR_SAMPLER_FILTER_MODE_: NEAREST LINEAR);
pub const ADVICE: Pairs = pairs!(PI_MEM_ADVICE_CUDA_SET_ UR_USM_ADVICE_FLAG_SET_:
    READ_MOSTLY PREFERRED_LOCATION PREFERRED_LOCATION_HOST ACCESSED_BY_HOST;
    PI_MEM_ADVICE_CUDA_SET_ACCESSED_BY = UR_USM_ADVICE_FLAG_SET_ACCESSED_BY_DEVICE,
    PI_MEM_ADVICE_CUDA_UNSET_READ_MOSTLY = UR_USM_ADVICE_FLAG_CLEAR_READ_MOSTLY,
    PI_MEM_ADVICE_CUDA_UNSET_PREFERRED_LOCATION = UR_USM_ADVICE_FLAG_CLEAR_PREFERRED_LOCATION);

/// PI's values for the default stream cover other bits, of which that for profiling keeps its meaning.
pub fn queue_properties(list: *mut pi_queue_properties) -> ur_queue_properties_t {
    let [_, flags] = read(list.cast::<[u64; 2]>());
    let flags = match flags {
        __SYCL_PI_CUDA_USE_DEFAULT_STREAM => {
            UR_QUEUE_FLAG_USE_DEFAULT_STREAM | UR_QUEUE_FLAG_PROFILING_ENABLE
        }
        __SYCL_PI_CUDA_SYNC_WITH_DEFAULT => UR_QUEUE_FLAG_SYNC_WITH_DEFAULT_STREAM,
        _ => flags.convert(),
    };
    ur_queue_properties_t { stype: UR_STRUCTURE_TYPE_QUEUE_PROPERTIES, flags, ..Default::default() }
}

pub fn ownership(isNativeHandleOwned: bool) -> ur_mem_native_properties_t {
    ur_mem_native_properties_t { isNativeHandleOwned, ..Default::default() }
}

pub fn alignment(align: u32) -> ur_usm_desc_t {
    ur_usm_desc_t { stype: UR_STRUCTURE_TYPE_USM_DESC, align, ..Default::default() }
}

pub fn image_format(format: pi_image_format) -> ur_image_format_t {
    ur_image_format_t {
        channelOrder: to_ur(ORDERS, format.image_channel_order),
        channelType: to_ur(CHANNELS, format.image_channel_data_type),
    }
}

pub fn image_shape(shape: pi_image_desc) -> ur_image_desc_t {
    ur_image_desc_t {
        stype: UR_STRUCTURE_TYPE_IMAGE_DESC,
        r#type: to_ur(IMAGE_KINDS, shape.image_type),
        width: shape.image_width,
        height: shape.image_height,
        depth: shape.image_depth,
        arraySize: shape.image_array_size,
        rowPitch: shape.image_row_pitch,
        slicePitch: shape.image_slice_pitch,
        ..Default::default()
    }
}

/// The client gives these three properties, in this order.
pub fn sampler_mode([[_, normalised], [_, addressing], [_, filter]]: [[u64; 2]; 3]) -> ur_sampler_desc_t {
    ur_sampler_desc_t {
        stype: UR_STRUCTURE_TYPE_SAMPLER_DESC,
        normalizedCoords: normalised != 0,
        addressingMode: to_ur(ADDRESSING, addressing),
        filterMode: to_ur(FILTERS, filter),
        ..Default::default()
    }
}
