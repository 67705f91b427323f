//! Where C++ would do otherwise than SPIR-V, and that nothing in a module becomes code.

use syclone_jit::{Module, Program};

use crate::assembly::{assemble, kernel, link};
use crate::host::{self, HOST};

/// What one work-item leaves in memory that starts as `words`.
fn result<const N: usize>(declarations: &str, body: &str, mut words: [u32; N]) -> [u32; N] {
    host::run(&link(&[&kernel(declarations, body)]).unwrap(), "main", &host::line(1), &mut words);
    words
}

/// Loads two words as `%a` and `%b`, and stores `%first` and `%second` over them.
fn on_pair(declarations: &str, body: &str, words: [u32; 2]) -> [u32; 2] {
    let load = "%next = PtrAccessChain %words %own %#1; %a = Load %u32 %own; %b = Load %u32 %next";
    result(declarations, &format!("{load}\n{body}\nStore %own %first; Store %next %second"), words)
}

#[test]
fn signed_arithmetic_wraps_and_division_never_traps() {
    let body = "%sum = IAdd %u32 %a %#1; %grew = SGreaterThan %bool %sum %a
        %first = Select %u32 %grew %#1 %#0
        %overflows = SDiv %u32 %sum %b; %by_zero = UMod %u32 %overflows %first
        %second = BitwiseAnd %u32 %by_zero %first";
    assert_eq!(on_pair("", body, [i32::MAX as u32, u32::MAX]), [0, 0]);
}

#[test]
fn integers_of_odd_widths_wrap_and_keep_their_sign() {
    let body = "%n = UConvert %u5 %a; %square = IMul %u5 %n %n
        %first = UConvert %u32 %square; %second = SConvert %u32 %square";
    assert_eq!(on_pair("%u5 = TypeInt 5 0", body, [7, 0]), [17, -15_i32 as u32]);
}

#[test]
fn phis_see_each_others_old_values() {
    let body = "Branch %loop; %loop = Label
        %first = Phi %u32 %a %entry %second %loop; %second = Phi %u32 %b %entry %first %loop
        %round = Phi %u32 %#0 %entry %later %loop; %later = IAdd %u32 %round %#1
        %again = ULessThan %bool %later %#4; BranchConditional %again %loop %done; %done = Label";
    assert_eq!(on_pair("", body, [1, 2]), [2, 1]);
}

#[test]
fn a_product_is_rounded_unless_it_may_be_fused() {
    let body = "%f = Bitcast %f32 %a; %g = Bitcast %f32 %b; %square = FMul %f32 %f %f
        %rest = FSub %f32 %square %g; %first = Bitcast %u32 %rest; %second = CopyObject %u32 %b";
    let value = 1.0 + f32::EPSILON;
    assert_eq!(on_pair("", body, [value, value * value].map(f32::to_bits))[0], 0);
}

#[test]
fn a_global_may_start_with_the_address_of_another_in_another_module() {
    let library = r#"Decorate %value LinkageAttributes "value" Export; %u32 = TypeInt 32 0
        %words = TypePointer CrossWorkgroup %u32; %answer = Constant %u32 42
        %value = Variable %words CrossWorkgroup %answer"#;
    let declarations = r#"Decorate %value LinkageAttributes "value" Import
        %value = Variable %words CrossWorkgroup; %pointers = TypePointer CrossWorkgroup %words
        %pointer = Variable %pointers CrossWorkgroup %value"#;
    let main =
        kernel(declarations, "%address = Load %words %pointer; %v = Load %u32 %address; Store %own %v");
    let mut memory = [0];
    host::run(&link(&[&main, library]).unwrap(), "main", &host::line(1), &mut memory);
    assert_eq!(memory, [42]);
}

#[test]
fn a_specialization_constant_takes_a_value_of_its_own_size() {
    let text = kernel("Decorate %chosen SpecId 9; %chosen = SpecConstant %u32 1", "Store %own %chosen");
    let mut module = Module::parse(&assemble(&text)).unwrap();
    assert!(module.specialize(9, &[1]).unwrap_err().to_string().contains("has 4 bytes, not 1"));
    module.specialize(9, &77_u32.to_le_bytes()).unwrap();
    let mut memory = [0];
    host::run(&Program::link(vec![module]).unwrap(), "main", &host::line(1), &mut memory);
    assert_eq!(memory, [77]);
}

#[test]
fn names_and_strings_stay_out_of_the_code() {
    let (spelt, name) = (r"_ZTS\x22)\x3b\x0a#error\x20escaped\x0a*/\x5c", "_ZTS\");\n#error escaped\n*/\\");
    let bytes: String = name.bytes().map(|byte| format!("%c{byte} ")).collect();
    let mut characters: Vec<_> =
        name.bytes().map(|byte| format!("%c{byte} = Constant %u8 {byte}\n")).collect();
    characters.sort();
    characters.dedup();
    let declarations = format!(
        r#"EntryPoint 6 %main "{spelt}"; Name %main "{spelt}"; Name %text "{spelt}"; %file = String "{spelt}"
        Decorate %text LinkageAttributes "{spelt}" Export
        {} %array = TypeArray %u8 %#{}; %pointer = TypePointer UniformConstant %array
        %contents = ConstantComposite %array {bytes}; %text = Variable %pointer UniformConstant %contents"#,
        characters.concat(),
        name.len(),
    );
    let body = "Line %file 1 1; Store %own %#5; %never = IEqual %bool %x %#9
        BranchConditional %never %print %done; %print = Label
        %printed = ExtInst %u32 %opencl printf %text; Branch %done; %done = Label";
    let program = link(&[&kernel(&declarations, body)]).unwrap();
    assert!(!program.translate(name, &HOST).unwrap().source.contains("#error"));
    let mut memory = [0];
    host::run(&program, name, &host::line(1), &mut memory);
    assert_eq!(memory, [5]);
}
