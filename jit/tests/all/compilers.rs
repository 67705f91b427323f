//! Each compiler gives a binary of its kind, and its log when it fails.

use std::assert_matches;
use std::path::PathBuf;

use syclone_jit::Device;
use syclone_jit::compiler::{self, Error, Search, Target};

use crate::assembly::{kernel, link};

/// Whether the compiler for `target` is installed. When it is not, says that the test is skipped.
fn available(target: &Target) -> bool {
    let toolchain = std::env::var_os("SYCLONE_TOOLCHAIN")
        .map_or_else(|| concat!(env!("CARGO_MANIFEST_DIR"), "/../.toolchain").into(), PathBuf::from);
    let folders = vec![toolchain.join("cuda/lib"), toolchain.join("rocm/lib")];
    compiler::configure(Search { folders, cuda_driver: None });
    compiler::describe(target).inspect_err(|error| eprintln!("skipped: {error}")).is_ok()
}

const GPU_KERNEL: &str = r#"extern "C" __global__ void store(int *p) { *p = 1; }"#;

#[test]
fn binaries_are_for_the_right_machine() {
    let amd = Target::Amd { arch: "gfx90a:sramecc+:xnack-".into() };
    for (target, source, machine) in
        [(Target::Cubin { sm: 90 }, GPU_KERNEL, 190), (amd, GPU_KERNEL, 224), (Target::Host, "int x;", 62)]
    {
        if available(&target) {
            let binary = compiler::compile(source, &target, &[]).unwrap();
            assert_eq!((&binary[..4], binary[18]), (&b"\x7fELF"[..], machine), "{target:?}");
            let error = compiler::compile("int x = no_such_name;", &target, &[]).unwrap_err();
            assert_matches!(&error, Error::Failed { log, .. } if log.contains("no_such_name"));
        }
    }
}

#[test]
fn a_gpu_newer_than_nvrtc_gets_ptx() {
    for target in [Target::Ptx { sm: 90 }, Target::Cubin { sm: 990 }] {
        if available(&target) {
            let ptx = compiler::compile(GPU_KERNEL, &target, &["-rdc=true"]).unwrap();
            assert!(String::from_utf8_lossy(&ptx).contains(".entry store"));
            assert_eq!(ptx.last(), Some(&0));
        }
    }
}

#[test]
fn a_volatile_copy_of_a_parameter_is_read_from_private_memory() {
    let declarations = "%private = TypePointer Function %words";
    let body = "%copy = Variable %private Function; Store %copy %memory 1
        %address = Load %words %copy 1; Store %address %x";
    let device = Device { target: Target::Ptx { sm: 90 }, sub_group_size: 32 };
    if available(&device.target) {
        let ptx =
            link(&[&kernel(declarations, body)]).unwrap().compile("main", &device, None).unwrap().binary;
        assert!(!String::from_utf8_lossy(&ptx).contains("ld.volatile.u64"));
    }
}

#[test]
fn a_sum_is_reordered_to_fuse_every_product_only_where_that_is_allowed() {
    let body = "%a = Load %f32 %own; %b = Bitcast %f32 %x; %aa = FMul %f32 %a %a; %bb = FMul %f32 %b %b
        %squares = FAdd %f32 %aa %bb; %sum = FAdd %f32 %squares %a; Store %own %sum";
    let device = Device { target: Target::Ptx { sm: 90 }, sub_group_size: 32 };
    for (liberties, fused) in [(0x1_0000, 1), (0x3_0004, 2)] {
        if available(&device.target) {
            let allow = |name| format!("Decorate %{name} FPFastMathMode {liberties}\n");
            let program =
                link(&[&kernel(&["aa", "bb", "squares", "sum"].map(allow).concat(), body)]).unwrap();
            let ptx = program.compile("main", &device, None).unwrap().binary;
            assert_eq!(String::from_utf8_lossy(&ptx).matches("fma.rn.f32").count(), fused);
        }
    }
}

/// A kernel that needs every part of the device library.
pub fn every_feature() -> String {
    let declarations = r#"
        Decorate %rounded FPRoundingMode 2; Decorate %rounded SaturatedConversion
        Decorate %fail LinkageAttributes "__assert_fail" Import
        %f16 = TypeFloat 16; %f64 = TypeFloat 64; %f32x2 = TypeVector %f32 2; %f32x4 = TypeVector %f32 4
        %u32x4 = TypeVector %u32 4; %halves = TypePointer CrossWorkgroup %f16
        %local = TypePointer Workgroup %u32; %shared = Variable %local Workgroup
        %pair = TypeStruct %u8 %u64; %private = TypePointer Function %pair; %field = TypePointer Function %u64
        %letters = TypeArray %u8 %#3; %constant = TypePointer UniformConstant %letters
        %percent = Constant %u8 37; %d = Constant %u8 100; %nul = Constant %u8 0
        %format = ConstantComposite %letters %percent %d %nul; %text = Variable %constant UniformConstant %format
        %image = TypeImage %void 1 0 0 0 0 0 0; %sampled = TypeSampledImage %image; %sampler = TypeSampler
        %event = TypeEvent; %no_event = ConstantNull %event
        %fail = Function %void 0 %signature; FunctionEnd"#;
    let body = "
        %picture = Load %image %memory; %mode = Load %sampler %memory; %place = Load %f32x2 %own 2 4
        %both = SampledImage %sampled %picture %mode; %colour = ImageSampleExplicitLod %f32x4 %both %place
        %whole = ConvertFToS %u32x4 %colour; ImageWrite %picture %whole %colour
        %length = ExtInst %f32 %opencl length %colour; %wide = FConvert %f64 %length
        %root = ExtInst %f64 %opencl rootn %wide %x; %rounded = ConvertFToU %u32 %root
        %half = FConvert %f16 %root; %cell = Bitcast %halves %own; %h = AtomicFAddEXT %f16 %cell %#1 %#16 %half
        %capped = ExtInst %u32 %opencl s_mad_sat %x %x %rounded; %old = AtomicSMax %u32 %shared %#2 %#0 %capped
        %record = Variable %private Function; %member = AccessChain %field %record %#1; Store %member %id
        %copy = GroupAsyncCopy %event %#2 %shared %memory %#1 %#1 %no_event
        ControlBarrier %#2 %#1 %#272; MemoryBarrier %#0 %#8
        %before = GroupIAdd %u32 %#2 2 %old; %printed = ExtInst %u32 %opencl printf %text %before
        %is_odd = IEqual %bool %before %x; BranchConditional %is_odd %odd %even
        %odd = Label; %least = GroupNonUniformFMin %f16 %#3 0 %h; Store %cell %least; Branch %done
        %even = Label; %failed = FunctionCall %void %fail %text %text %x %text; Branch %done
        %done = Label";
    kernel(declarations, body)
}

#[test]
fn the_whole_device_library_compiles_for_every_target() {
    let program = link(&[&every_feature()]).unwrap();
    let amd = |arch: &str| Target::Amd { arch: arch.into() };
    for (target, sub_group_size) in [
        (Target::Cubin { sm: 90 }, 32),
        (Target::Cubin { sm: 52 }, 32),
        (amd("gfx90a"), 64),
        (amd("gfx1100"), 32),
        (Target::Host, 64),
    ] {
        if available(&target) {
            let device = Device { target, sub_group_size };
            let kernel =
                program.compile("main", &device, None).unwrap_or_else(|error| panic!("{device:?}: {error}"));
            assert!(kernel.description.padded_dimensions == 0 && kernel.description.local_memory > 0);
        }
    }
}
