//! Malformed and unsupported SPIR-V gets an error that says what and where.

use std::assert_matches;

use syclone_jit::{Error, Module, Program};

use crate::assembly::{assemble, kernel, link};
use crate::host::HOST;

pub fn translate(bytes: &[u8]) -> Result<(), Error> {
    Program::link(vec![Module::parse(bytes)?])?.translate("main", &HOST).map(drop)
}

#[track_caller]
pub fn assert_refused(declarations: &str, body: &str, words: &[&str]) {
    let message = translate(&assemble(&kernel(declarations, body))).expect_err(body).to_string();
    assert!(words.iter().all(|word| message.contains(word)) && message.len() < 1000, "{message}");
}

#[test]
fn a_bad_instruction_is_named_with_its_kernel() {
    for (declarations, body, instruction, reason) in [
        ("", "%v = DPdx %f32 %x", "OpDPdx", "not supported"),
        ("", "65000 1 2", "opcode 65000", "not supported"),
        ("", "%v = IAdd %u32 %x %nowhere", "OpIAdd", "not defined"),
        ("", "%v = IAdd %u32 %x %later; %later = Not %u32 %x", "OpIAdd", "not defined"),
        ("", "%v = IAdd %u32 %x", "OpIAdd", "missing"),
        ("", "%v = IAdd %u32 %x %id", "OpIAdd", "wrong type"),
        ("", "%v = FMul %f32 %x %x", "OpFMul", "wrong type"),
        ("", "%v = Load %u32 %x", "OpLoad", "wrong type"),
        ("", "%v = Load %u32 %own 2 3", "OpLoad", "power of two"),
        ("", "%v = Bitcast %u32 %id", "OpBitcast", "differ in size"),
        ("", "%v = CompositeExtract %u64 %all_ids 3", "OpCompositeExtract", "no part 3"),
        ("", "%v = ExtInst %f32 %opencl 999 %x", "OpExtInst", "no instruction 999"),
        ("", "%v = ExtInst %f32 %opencl sin", "sin", "takes 1"),
        ("", "Branch %x; %next = Label", "OpBranch", "bad target"),
        ("", "Switch %x %next 1 %next 1 %next; %next = Label", "OpSwitch", "same value"),
        ("", "Branch %next; %next = Label; %v = Phi %u32", "OpPhi", "lacks a value"),
        ("", "%v = FunctionCall %void %main %memory", "OpFunctionCall", "recursive"),
        ("%u128 = TypeInt 128 0", "%v = UConvert %u128 %x", "OpUConvert", "OpTypeInt"),
        ("ExecutionMode %main SubgroupSize 16", "", "sub-groups of 16", "has sub-groups of 32"),
        ("ExecutionMode %main RoundingModeRTZ 32", "", "RoundingModeRTZ", "not supported"),
        (
            r#"Decorate %f LinkageAttributes "absent" Import; %f = Function %void 0 %signature; FunctionEnd"#,
            "%v = FunctionCall %void %f %memory",
            "OpFunctionCall",
            "no module defines \"absent\"",
        ),
    ] {
        assert_refused(declarations, body, &["kernel \"main\"", instruction, reason]);
    }
}

#[test]
fn only_the_kernel_that_reaches_something_unsupported_fails() {
    let other = r#"%u128 = TypeInt 128 0; EntryPoint 6 %other "other"
        %other = Function %void 0 %signature; %start = Label; 65000; Return; FunctionEnd"#;
    let program = link(&[&kernel(other, "")]).unwrap();
    assert!(program.translate("main", &HOST).is_ok());
    assert_matches!(program.translate("other", &HOST).err(), Some(Error::Spirv(_)));
    assert_matches!(program.translate("third", &HOST).err(), Some(Error::NoSuchKernel(_)));
}
