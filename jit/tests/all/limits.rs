//! What is past a limit is refused, with little time and memory, however short the module that spells it.

use std::env;
use std::process::Command;

use crate::assembly::{assemble, kernel, link};
use crate::host::HOST;
use crate::refusals::{assert_refused, translate};

#[test]
fn each_limit_is_kept_under_a_memory_cap() {
    const CONFINED: &str = "SYCLONE_TEST_IS_CONFINED";
    if env::var_os(CONFINED).is_some() {
        return [vast_modules, vast_types, vast_constants, vast_kernels].iter().for_each(|part| part());
    }
    // 768 MiB of addresses. The limit on processor time only ends a hang.
    let output = Command::new("sh")
        .args(["-c", r#"ulimit -v 786432 && ulimit -t 120 && exec "$@""#, "sh"])
        .arg(env::current_exe().unwrap())
        .args(["--exact", "limits::each_limit_is_kept_under_a_memory_cap"])
        .env(CONFINED, "")
        .output()
        .unwrap();
    let said = String::from_utf8_lossy_owned([output.stdout, output.stderr].concat());
    assert!(said.contains(" 1 passed"), "{}: {said}", output.status);
}

/// `count` lines, each made from its own number and the next.
fn chain(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (0..count).map(|index| line(index, index + 1) + "\n").collect()
}

fn vast_modules() {
    let refusal = |bytes: &[u8]| translate(bytes).unwrap_err().to_string();
    assert!(refusal(&vec![0; (512 << 20) + 4]).contains("the module is over"));
    let mut bytes = assemble(&kernel("", ""));
    bytes[12..16].fill(0xff);
    assert!(refusal(&bytes).contains("id bound"));
}

fn vast_constants() {
    let global = |value| {
        format!("%pointer = TypePointer CrossWorkgroup %big; %v = Variable %pointer CrossWorkgroup {value}")
    };
    let wide = "%row = TypeArray %u32 %#1000000000; %zeros = ConstantNull %row";
    assert_refused(&format!("{wide}; %big = TypeArray %row %#5; {}", global("")), "", &["globals take over"]);
    let late = "%big = TypeStruct %row %u32; %value = ConstantComposite %big %zeros %#1";
    assert_refused(&format!("{wide}; {late}; {}", global("%value")), "", &["a constant is over"]);

    let doubling = chain(30, |a, b| {
        format!("%t{b} = TypeStruct %t{a} %t{a}; %c{b} = ConstantComposite %t{b} %c{a} %c{a}")
    });
    let shared = format!(
        "%t0 = TypeInt 8 0; %c0 = ConstantNull %t0\n{doubling}
        %big = TypeStruct %t30; %value = ConstantComposite %big %c30; {}",
        global("%value")
    );
    assert_refused(&shared, "", &["constants have over"]);

    let sums = chain(5000, |a, b| format!("%c{b} = SpecConstantOp %u32 128 %c{a} %#1"));
    assert_refused(&format!("%c0 = Constant %u32 0\n{sums}"), "Store %own %c5000", &["nest more than 255"]);

    // One instruction that needs thousands of constants, each of which is long as C++.
    let constants = chain(5000, |a, _| format!("%c{a} = ConstantComposite %big %long"));
    let declarations = format!(
        "%row = TypeArray %u32 %#60000; %long = ConstantComposite %row{}; %big = TypeStruct %row\n{constants}{}",
        " %#4000000000".repeat(60000),
        call_tree(0)
    );
    let arguments: String = (0..5000).map(|index| format!(" %c{index}")).collect();
    assert_refused(&declarations, &format!("%v = FunctionCall %void %call0{arguments}"), &["C++ is over"]);
}

fn vast_kernels() {
    assert_refused(&call_tree(300), "%v = FunctionCall %void %call300 %memory", &["nest more than 255"]);

    let parameters = chain(9000, |a, _| format!("%p{a} = FunctionParameter %u32"));
    let many = kernel("", "").replace("%entry =", &format!("{parameters}%entry ="));
    assert!(translate(&assemble(&many)).unwrap_err().to_string().contains("over 8192 parameters"));

    let mut long = assemble(&kernel("", ""));
    let (before_return, nop) = (long.len() - 8, 0x0001_0000_u32.to_le_bytes());
    long.splice(before_return..before_return, nop.repeat(1 << 20));
    assert!(translate(&long).unwrap_err().to_string().contains("over 1048576 instructions"));
}

fn vast_types() {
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
fn calls_may_fan_out_without_the_code_doing_so() {
    let program = link(&[&kernel(&call_tree(100), "%v = FunctionCall %void %call100 %memory")]).unwrap();
    let source = program.translate("main", &HOST).unwrap().source;
    assert!(source.matches("OUTLINE void function").count() >= 10);
}
