//! Checks every signature, number and struct against the vendors' headers, by restating them in C++.

use std::mem::offset_of;
use std::process::Command;

use cudarc::driver::sys::CUaddress_mode_enum::*;
use cudarc::driver::sys::CUarray_format_enum::*;
use cudarc::driver::sys::CUfilter_mode_enum::*;
use cudarc::driver::sys::CUresourcetype_enum::*;
use cudarc::driver::sys::*;

use super::super::copy::{BoxCopy, CudaBoxCopy};
use super::super::graph::KernelNode;
use super::super::hip::DeviceProperties;
use super::super::numbers::NUMBERS;
use super::super::symbols::SIGNATURES;
use super::super::vendor::Vendor;
use super::super::{cuda, hip};
use super::{compile, toolchain};
use crate::backend::ExportedMemory;

/// `passes<C, Rust>` says whether a C parameter can be passed as a Rust type.
const VOCABULARY: &str = r#"
#include <cstddef>
#include <cstdio>
#include <type_traits>
namespace rust {
template <size_t> struct Integer;
template <size_t> struct Room;
template <class> struct Pointer;
template <class> struct Shared;
struct Word;
using u8 = Integer<1>; using c_char = u8; using c_void = u8; using u16 = Integer<2>; using f32 = float;
using u32 = Integer<4>; using c_int = u32; using c_uint = u32; using Status = u32;
using u64 = Word; using usize = Word; using Handle = Word; using Address = Word;

template <class C, class Rust> constexpr bool passes = std::is_same_v<C, Rust>;
template <class C, size_t N>
constexpr bool passes<C, Integer<N>> = (std::is_integral_v<C> || std::is_enum_v<C>) && sizeof(C) == N;
template <> constexpr bool passes<void, u8> = true;
template <class C> constexpr bool passes<C, Word> = std::is_pointer_v<C> || passes<C, Integer<8>>;
template <class C, size_t N> constexpr bool passes<C, Room<N>> = std::is_class_v<C> && sizeof(C) <= N;
template <class C, class Rust> constexpr bool passes<C *, Pointer<Rust>> = passes<std::remove_const_t<C>, Rust>;
template <class C, class Rust> constexpr bool passes<const C *, Shared<Rust>> = passes<C, Rust>;

template <class Function, class... Rust> constexpr bool takes = false;
template <class Result, class... C, class... Rust>
constexpr bool takes<Result(C...), Rust...> = passes<Result, Status> && (passes<C, Rust> && ...);
}
// Some constants are pointers, which no static assertion can compare.
#define CHECK(...) if (!(__VA_ARGS__)) std::puts("not true: " #__VA_ARGS__);
"#;

fn cxx_type(rust: &str) -> String {
    let pointee = ["&mut ", "*mut ", "*const "].iter().find_map(|prefix| rust.strip_prefix(prefix));
    match (pointee, rust.strip_prefix('&')) {
        (Some(pointee), _) => format!("rust::Pointer<{}>", cxx_type(pointee)),
        (_, Some(pointee)) => format!("rust::Shared<{}>", cxx_type(pointee)),
        _ => match STRUCT_SIZES.iter().find(|&&(name, _)| name == rust) {
            Some((_, size)) => format!("rust::Room<{size}>"),
            None => format!("rust::{rust}"),
        },
    }
}

macro_rules! sizes {
    ($($type:ty),*) => { &[$((stringify!($type), size_of::<$type>())),*] };
}

const STRUCT_SIZES: &[(&str, usize)] = sizes! {
    [u8; 16], BoxCopy, CudaBoxCopy, DeviceProperties, ExportedMemory, KernelNode, CUDA_ARRAY3D_DESCRIPTOR,
    CUDA_RESOURCE_DESC, CUDA_TEXTURE_DESC, CUlaunchConfig, CUmemAllocationProp, CUmemAccessDesc,
    CUDA_EXTERNAL_MEMORY_HANDLE_DESC, CUDA_EXTERNAL_MEMORY_BUFFER_DESC,
    CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC, CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC,
    CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS, CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS, CUDA_MEMSET_NODE_PARAMS
};

/// Says that a C struct has the size of a Rust one, and each C field the offset of a Rust field.
macro_rules! layout {
    ($c:literal = $rust:ty: $($field:ident = $($own:ident).+),*) => {
        [
            format!("sizeof({}) == {}", $c, size_of::<$rust>()),
            $(format!("offsetof({}, {}) == {}", $c, stringify!($field), offset_of!($rust, $($own).+))),*
        ]
    };
}

macro_rules! box_copy_layout {
    ($c:literal = $rust:ty) => {
        layout!($c = $rust: srcXInBytes = from.origin, srcLOD = from.level, srcMemoryType = from.memory_type,
            srcHost = from.host, srcDevice = from.device, srcArray = from.array, srcPitch = from.pitch,
            srcHeight = from.height, dstXInBytes = to.origin, dstLOD = to.level, dstMemoryType = to.memory_type,
            dstHost = to.host, dstDevice = to.device, dstArray = to.array, dstPitch = to.pitch,
            dstHeight = to.height, WidthInBytes = extent)
    };
}

/// Says that HIP has CUDA's constants, with `HIP_` for `CU_`.
macro_rules! as_in_cuda {
    ($($name:ident),*) => {
        [$(format!("{} == {}", stringify!($name).replacen("CU_", "HIP_", 1), $name as u32)),*]
    };
}

fn hip_structs() -> Vec<String> {
    let array = offset_of!(CUDA_RESOURCE_DESC, res);
    [
        &box_copy_layout!("HIP_MEMCPY3D" = BoxCopy)[..],
        &layout!("hipDeviceProp_tR0600" = DeviceProperties: gcnArchName = architecture),
        &layout!("HIP_ARRAY3D_DESCRIPTOR" = CUDA_ARRAY3D_DESCRIPTOR: Width = Width, Height = Height,
            Depth = Depth, Format = Format, NumChannels = NumChannels, Flags = Flags),
        &layout!("HIP_TEXTURE_DESC" = CUDA_TEXTURE_DESC: addressMode = addressMode, filterMode = filterMode,
            flags = flags),
        &layout!("HIP_RESOURCE_DESC" = CUDA_RESOURCE_DESC: resType = resType, res = res),
        &[format!("offsetof(hipResourceDesc, res) == {array} && hipResourceTypeArray == 0")],
        &as_in_cuda![CU_RESOURCE_TYPE_ARRAY, CU_RESOURCE_TYPE_LINEAR, CU_RESOURCE_TYPE_PITCH2D],
        &layout!("hipIpcMemHandle_t" = ExportedMemory:),
        &layout!("hipMemAllocationProp" = CUmemAllocationProp: type = type_, location = location),
        &layout!("hipMemLocation" = CUmemLocation: type = type_, id = id),
        &layout!("hipMemAccessDesc" = CUmemAccessDesc: location = location, flags = flags),
        &["hipMemAllocationTypePinned == 1 && hipMemLocationTypeDevice == 1".into()],
        &["hipMemAccessFlagsProtRead == 1 && hipMemAccessFlagsProtReadWrite == 3".into()],
        &layout!("hipExternalMemoryHandleDesc" = CUDA_EXTERNAL_MEMORY_HANDLE_DESC: type = type_,
            handle = handle, size = size, flags = flags),
        &layout!("hipExternalMemoryBufferDesc" = CUDA_EXTERNAL_MEMORY_BUFFER_DESC: offset = offset, size = size),
        &["hipExternalMemoryHandleTypeOpaqueFd == 1".into()],
        &as_in_cuda![CU_AD_FORMAT_UNSIGNED_INT8, CU_AD_FORMAT_UNSIGNED_INT16, CU_AD_FORMAT_UNSIGNED_INT32],
        &as_in_cuda![CU_AD_FORMAT_SIGNED_INT8, CU_AD_FORMAT_SIGNED_INT16, CU_AD_FORMAT_SIGNED_INT32],
        &as_in_cuda![
            CU_AD_FORMAT_HALF,
            CU_AD_FORMAT_FLOAT,
            CU_TR_FILTER_MODE_POINT,
            CU_TR_FILTER_MODE_LINEAR
        ],
        &as_in_cuda![CU_TR_ADDRESS_MODE_WRAP, CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_MIRROR],
        &as_in_cuda![CU_TR_ADDRESS_MODE_BORDER],
    ]
    .concat()
}

fn check(vendor: &Vendor, folder: &str, header: &str, structs: Vec<String>) {
    let signatures = SIGNATURES.iter().map(|(names, types)| (names[vendor.column], types));
    let signatures = signatures.filter(|&(name, _)| name != "_").map(|(name, types)| {
        let types: Vec<_> = types.iter().map(|rust| cxx_type(rust)).collect();
        format!("rust::takes<decltype({name}), {}>", types.join(", "))
    });
    let numbers = NUMBERS.iter().map(|pair| pair[vendor.column]).filter(|&(name, _)| name != "_");
    let numbers = numbers.map(|(name, value)| format!("(long)({name}) == {value}"));
    let checks: String =
        signatures.chain(numbers).chain(structs).map(|fact| format!("CHECK({fact})\n")).collect();

    let scratch = tempfile::tempdir().unwrap();
    let (program, include) = (scratch.path().join("check"), toolchain(folder).join("include"));
    let flags =
        ["-w", "-D__HIP_PLATFORM_AMD__", "-D__HIP_DISABLE_CPP_FUNCTIONS__", "-I", include.to_str().unwrap()];
    compile(&format!("#include <{header}>\n{VOCABULARY}\nint main() {{\n{checks}}}"), &flags, &program);
    let output = Command::new(program).output().unwrap();
    assert!(
        output.status.success() && output.stdout.is_empty(),
        "{}",
        String::from_utf8_lossy(&output.stdout)
    );
}

fn check_hip(folder: &str, version: &str) {
    let version = format!("HIP_VERSION_MAJOR * 10 + HIP_VERSION_MINOR == {}", version.replace('.', ""));
    let [major, minor] = hip::VENDOR.version_units;
    let units = format!(
        "HIP_VERSION == HIP_VERSION_MAJOR * {major} + HIP_VERSION_MINOR * {minor} + HIP_VERSION_PATCH"
    );
    check(&hip::VENDOR, folder, "hip/hip_runtime_api.h", [hip_structs(), vec![version, units]].concat());
}

#[test]
#[ignore = "needs the hip-headers-6 toolchain"]
fn hip_6_2_agrees() {
    check_hip("hip-headers-6", "6.2");
}

#[test]
#[ignore = "needs the hip-headers-7 toolchain"]
fn hip_7_1_agrees() {
    check_hip("hip-headers-7", "7.1");
}

#[test]
#[ignore = "needs the cuda toolchain"]
fn cuda_12_4_agrees() {
    let node = layout!("CUDA_KERNEL_NODE_PARAMS" = KernelNode: func = function, gridDimX = grid,
        blockDimX = group, sharedMemBytes = local_memory, extra = extra);
    let copy = box_copy_layout!("CUDA_MEMCPY3D" = CudaBoxCopy);
    check(&cuda::VENDOR, "cuda", "cuda.h", [&node[..], &copy].concat());
}
