//! Malformed, unsupported and oversized SPIR-V gets an error that says what and where.

use fastrand::Rng;
use syclone_jit::{Error, Module, Program};

use crate::assembly::{assemble, kernel, link};
use crate::compilers::every_feature;
use crate::host::HOST;

fn translate(bytes: &[u8]) -> Result<(), Error> {
    Program::link(vec![Module::parse(bytes)?])?.translate("main", &HOST).map(drop)
}

#[track_caller]
fn assert_refused(declarations: &str, body: &str, words: &[&str]) {
    let message = translate(&assemble(&kernel(declarations, body))).expect_err(body).to_string();
    assert!(words.iter().all(|word| message.contains(word)) && message.len() < 1000, "{message}");
}

/// `count` lines, each made from its own number and the next.
fn chain(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (0..count).map(|index| line(index, index + 1) + "\n").collect()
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
    assert!(matches!(program.translate("other", &HOST), Err(Error::Spirv(_))));
    assert!(matches!(program.translate("third", &HOST), Err(Error::NoSuchKernel(_))));
}

#[test]
fn short_modules_that_spell_vast_things_are_refused() {
    let private = "%pointer = TypePointer Function %big";
    let variable = "%v = Variable %pointer Function";
    assert_refused(&format!("%big = TypeArray %u32 %#1000000; {private}"), variable, &["private memory"]);

    let doubling = chain(50, |a, b| format!("%t{b} = TypeStruct %t{a} %t{a}"));
    let types = format!("%t0 = TypeInt 8 0\n{doubling}%big = TypeStruct %t50; {private}");
    assert_refused(&types, variable, &["the type is over"]);

    let nesting = chain(5000, |a, b| format!("%t{b} = TypeStruct %t{a}"));
    let types = format!("%t0 = TypeInt 8 0\n{nesting}%big = TypeStruct %t5000; {private}");
    assert_refused(&types, variable, &["nest more than 255"]);

    let local = "%big = TypeArray %u32 %#1000000000; %pointer = TypePointer Workgroup %big
        %v = Variable %pointer Workgroup";
    assert_refused(local, "%w = Bitcast %words %v", &["local memory"]);
    assert_refused("ExecutionMode %main LocalSize 65536 65536 2", "", &["limit is 1024"]);
}

/// Functions `%call0` to `%call<depth>`, each of which calls the one before it twice.
fn call_tree(depth: usize) -> String {
    let head = |n| {
        format!("%call{n} = Function %void 0 %signature; %p{n} = FunctionParameter %words; %l{n} = Label")
    };
    let calls = |a, b| {
        format!("%a{b} = FunctionCall %void %call{a} %p{b}; %b{b} = FunctionCall %void %call{a} %p{b}")
    };
    let callers = chain(depth, |a, b| format!("{}; {}; Return; FunctionEnd", head(b), calls(a, b)));
    format!("{}; Store %p0 %#1; Return; FunctionEnd\n{callers}", head(0))
}

#[test]
fn calls_may_fan_out_without_the_code_doing_so_but_not_nest_without_end() {
    let program = link(&[&kernel(&call_tree(100), "%v = FunctionCall %void %call100 %memory")]).unwrap();
    let source = program.translate("main", &HOST).unwrap().source;
    assert!(source.matches("OUTLINE void function").count() >= 10);
    assert_refused(&call_tree(300), "%v = FunctionCall %void %call300 %memory", &["nest more than 255"]);
}

#[test]
fn every_truncation_is_refused() {
    let bytes = assemble(&kernel("", "Store %own %x"));
    assert!(translate(&bytes).is_ok());
    assert!((0..bytes.len()).all(|length| translate(&bytes[..length]).is_err()));
}

#[test]
fn damaged_modules_never_panic() {
    let (original, mut rng, mut refused) = (assemble(&every_feature()), Rng::with_seed(4), 0);
    for _ in 0..2000 {
        let mut bytes = original.clone();
        for _ in 0..rng.usize(1..4) {
            let word = rng.choice(bytes.as_chunks_mut::<4>().0).unwrap();
            let old = u32::from_le_bytes(*word);
            let choices =
                [0, u32::MAX, rng.u32(..100), old ^ 1 << rng.u32(..32), old & !0xffff | rng.u32(..400)];
            *word = choices[rng.usize(..choices.len())].to_le_bytes();
        }
        refused += usize::from(translate(&bytes).is_err());
    }
    assert!((1000..2000).contains(&refused), "{refused} were refused");
}
