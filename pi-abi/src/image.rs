//! Images and samplers.

use crate::*;

pub type pi_image_info = u32;
pub const PI_IMAGE_INFO_FORMAT: pi_image_info = 0x1110;
pub const PI_IMAGE_INFO_ELEMENT_SIZE: pi_image_info = 0x1111;
pub const PI_IMAGE_INFO_ROW_PITCH: pi_image_info = 0x1112;
pub const PI_IMAGE_INFO_SLICE_PITCH: pi_image_info = 0x1113;
pub const PI_IMAGE_INFO_WIDTH: pi_image_info = 0x1114;
pub const PI_IMAGE_INFO_HEIGHT: pi_image_info = 0x1115;
pub const PI_IMAGE_INFO_DEPTH: pi_image_info = 0x1116;

pub type pi_image_channel_order = u32;
pub const PI_IMAGE_CHANNEL_ORDER_A: pi_image_channel_order = 0x10B1;
pub const PI_IMAGE_CHANNEL_ORDER_R: pi_image_channel_order = 0x10B0;
pub const PI_IMAGE_CHANNEL_ORDER_RG: pi_image_channel_order = 0x10B2;
pub const PI_IMAGE_CHANNEL_ORDER_RA: pi_image_channel_order = 0x10B3;
pub const PI_IMAGE_CHANNEL_ORDER_RGB: pi_image_channel_order = 0x10B4;
pub const PI_IMAGE_CHANNEL_ORDER_RGBA: pi_image_channel_order = 0x10B5;
pub const PI_IMAGE_CHANNEL_ORDER_BGRA: pi_image_channel_order = 0x10B6;
pub const PI_IMAGE_CHANNEL_ORDER_ARGB: pi_image_channel_order = 0x10B7;
pub const PI_IMAGE_CHANNEL_ORDER_ABGR: pi_image_channel_order = 0x10C3;
pub const PI_IMAGE_CHANNEL_ORDER_INTENSITY: pi_image_channel_order = 0x10B8;
pub const PI_IMAGE_CHANNEL_ORDER_LUMINANCE: pi_image_channel_order = 0x10B9;
pub const PI_IMAGE_CHANNEL_ORDER_Rx: pi_image_channel_order = 0x10BA;
pub const PI_IMAGE_CHANNEL_ORDER_RGx: pi_image_channel_order = 0x10BB;
pub const PI_IMAGE_CHANNEL_ORDER_RGBx: pi_image_channel_order = 0x10BC;
pub const PI_IMAGE_CHANNEL_ORDER_sRGBA: pi_image_channel_order = 0x10C1;

pub type pi_image_channel_type = u32;
pub const PI_IMAGE_CHANNEL_TYPE_SNORM_INT8: pi_image_channel_type = 0x10D0;
pub const PI_IMAGE_CHANNEL_TYPE_SNORM_INT16: pi_image_channel_type = 0x10D1;
pub const PI_IMAGE_CHANNEL_TYPE_UNORM_INT8: pi_image_channel_type = 0x10D2;
pub const PI_IMAGE_CHANNEL_TYPE_UNORM_INT16: pi_image_channel_type = 0x10D3;
pub const PI_IMAGE_CHANNEL_TYPE_UNORM_SHORT_565: pi_image_channel_type = 0x10D4;
pub const PI_IMAGE_CHANNEL_TYPE_UNORM_SHORT_555: pi_image_channel_type = 0x10D5;
pub const PI_IMAGE_CHANNEL_TYPE_UNORM_INT_101010: pi_image_channel_type = 0x10D6;
pub const PI_IMAGE_CHANNEL_TYPE_SIGNED_INT8: pi_image_channel_type = 0x10D7;
pub const PI_IMAGE_CHANNEL_TYPE_SIGNED_INT16: pi_image_channel_type = 0x10D8;
pub const PI_IMAGE_CHANNEL_TYPE_SIGNED_INT32: pi_image_channel_type = 0x10D9;
pub const PI_IMAGE_CHANNEL_TYPE_UNSIGNED_INT8: pi_image_channel_type = 0x10DA;
pub const PI_IMAGE_CHANNEL_TYPE_UNSIGNED_INT16: pi_image_channel_type = 0x10DB;
pub const PI_IMAGE_CHANNEL_TYPE_UNSIGNED_INT32: pi_image_channel_type = 0x10DC;
pub const PI_IMAGE_CHANNEL_TYPE_HALF_FLOAT: pi_image_channel_type = 0x10DD;
pub const PI_IMAGE_CHANNEL_TYPE_FLOAT: pi_image_channel_type = 0x10DE;

pub type pi_image_copy_flags = u32;
pub const PI_IMAGE_COPY_HOST_TO_DEVICE: pi_image_copy_flags = 0;
pub const PI_IMAGE_COPY_DEVICE_TO_HOST: pi_image_copy_flags = 1;
pub const PI_IMAGE_COPY_DEVICE_TO_DEVICE: pi_image_copy_flags = 2;

pub type pi_sampler_info = u32;
pub const PI_SAMPLER_INFO_REFERENCE_COUNT: pi_sampler_info = 0x1150;
pub const PI_SAMPLER_INFO_CONTEXT: pi_sampler_info = 0x1151;
pub const PI_SAMPLER_INFO_NORMALIZED_COORDS: pi_sampler_info = 0x1152;
pub const PI_SAMPLER_INFO_ADDRESSING_MODE: pi_sampler_info = 0x1153;
pub const PI_SAMPLER_INFO_FILTER_MODE: pi_sampler_info = 0x1154;
pub const PI_SAMPLER_INFO_MIP_FILTER_MODE: pi_sampler_info = 0x1155;
pub const PI_SAMPLER_INFO_LOD_MIN: pi_sampler_info = 0x1156;
pub const PI_SAMPLER_INFO_LOD_MAX: pi_sampler_info = 0x1157;

pub type pi_sampler_addressing_mode = u32;
pub const PI_SAMPLER_ADDRESSING_MODE_MIRRORED_REPEAT: pi_sampler_addressing_mode = 0x1134;
pub const PI_SAMPLER_ADDRESSING_MODE_REPEAT: pi_sampler_addressing_mode = 0x1133;
pub const PI_SAMPLER_ADDRESSING_MODE_CLAMP_TO_EDGE: pi_sampler_addressing_mode = 0x1131;
pub const PI_SAMPLER_ADDRESSING_MODE_CLAMP: pi_sampler_addressing_mode = 0x1132;
pub const PI_SAMPLER_ADDRESSING_MODE_NONE: pi_sampler_addressing_mode = 0x1130;

pub type pi_sampler_filter_mode = u32;
pub const PI_SAMPLER_FILTER_MODE_NEAREST: pi_sampler_filter_mode = 0x1140;
pub const PI_SAMPLER_FILTER_MODE_LINEAR: pi_sampler_filter_mode = 0x1141;

pub type pi_sampler_cubemap_filter_mode = u32;
pub const PI_SAMPLER_CUBEMAP_FILTER_MODE_DISJOINTED: pi_sampler_cubemap_filter_mode = 0x1142;
pub const PI_SAMPLER_CUBEMAP_FILTER_MODE_SEAMLESS: pi_sampler_cubemap_filter_mode = 0x1143;

pub type pi_sampler_properties = pi_bitfield;
pub const PI_SAMPLER_PROPERTIES_NORMALIZED_COORDS: pi_sampler_properties = 0x1152;
pub const PI_SAMPLER_PROPERTIES_ADDRESSING_MODE: pi_sampler_properties = 0x1153;
pub const PI_SAMPLER_PROPERTIES_FILTER_MODE: pi_sampler_properties = 0x1154;
pub const PI_SAMPLER_PROPERTIES_MIP_FILTER_MODE: pi_sampler_properties = 0x1155;
pub const PI_SAMPLER_PROPERTIES_CUBEMAP_FILTER_MODE: pi_sampler_properties = 0x1156;

pub type pi_image_handle = pi_uint64;
pub type pi_image_mem_handle = *mut c_void;

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct pi_image_format {
    pub image_channel_order: pi_image_channel_order,
    pub image_channel_data_type: pi_image_channel_type,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct pi_image_desc {
    pub image_type: pi_mem_type,
    pub image_width: usize,
    pub image_height: usize,
    pub image_depth: usize,
    pub image_array_size: usize,
    pub image_row_pitch: usize,
    pub image_slice_pitch: usize,
    pub num_mip_levels: pi_uint32,
    pub num_samples: pi_uint32,
    pub buffer: pi_mem,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct pi_image_offset_struct {
    pub x: usize,
    pub y: usize,
    pub z: usize,
}
pub type pi_image_offset = *mut pi_image_offset_struct;

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct pi_image_region_struct {
    pub width: usize,
    pub height: usize,
    pub depth: usize,
}
pub type pi_image_region = *mut pi_image_region_struct;
