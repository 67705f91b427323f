//! Checks this crate against DPC++'s `pi.h`, by restating its source as C++ assertions and compiling them.

use std::collections::BTreeSet;
use std::io::Write;
use std::mem::offset_of;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use pi_abi::*;
use quote::ToTokens;
use syn::{Item, Type};

const INCLUDES: &str = "#include <sycl/detail/pi.h>\n#include <sycl/detail/cuda_definitions.hpp>\n";

/// Lets C++ read Rust's primitive type names and compound types.
const VOCABULARY: &str = "
#include <string_view>
#include <type_traits>
using u8 = uint8_t; using u16 = uint16_t; using u32 = uint32_t; using u64 = uint64_t;
using i32 = int32_t; using usize = size_t; using isize = intptr_t; using f32 = float;
using c_char = char; using c_int = int; using c_uint = unsigned; using c_void = void;
using FunctionTable = pi_plugin::FunctionPointers;
template <class T> using Mut = T *;
template <class T> using Const = const T *;
template <class... T> using Option = void (*)(T...);
template <class T, size_t N> using Array = T[N];
template <class A, class B> constexpr bool same = std::is_same_v<A, B>;
template <class C, class Rust> constexpr bool stands_for =
    std::is_enum_v<C> ? sizeof(C) == sizeof(Rust) : same<C, Rust>;
";

/// Runs the C++ compiler on `source` and returns its output.
fn cxx(option: &str, source: &str) -> String {
    let toolchain = env::var_os("SYCLONE_TOOLCHAIN")
        .map_or_else(|| Path::new(env!("CARGO_MANIFEST_DIR")).join("../.toolchain"), PathBuf::from);
    let mut compiler = Command::new("c++")
        .args(["-std=c++17", "-x", "c++", "-", option, "-I"])
        .arg(toolchain.join("dpcpp-2024/include"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("c++ is installed");
    compiler.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
    let output = compiler.wait_with_output().unwrap();
    assert!(output.status.success(), "the compiler's messages say what differs from pi.h");
    String::from_utf8(output.stdout).unwrap()
}

fn compile(assertions: impl IntoIterator<Item = String>) {
    let assertions: Vec<_> = assertions.into_iter().collect();
    assert!(!assertions.is_empty());
    cxx("-fsyntax-only", &format!("{INCLUDES}{VOCABULARY}{}", assertions.join("\n")));
}

fn items() -> impl Iterator<Item = Item> {
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).unwrap();
    files.flat_map(|file| syn::parse_file(&fs::read_to_string(file.unwrap().path()).unwrap()).unwrap().items)
}

fn text(tokens: &impl ToTokens) -> String {
    tokens.to_token_stream().to_string().replace("r#", "")
}

fn cxx_type(rust: &Type) -> String {
    match rust {
        Type::Ptr(pointer) if pointer.mutability.is_some() => format!("Mut<{}>", cxx_type(&pointer.elem)),
        Type::Ptr(pointer) => format!("Const<{}>", cxx_type(&pointer.elem)),
        Type::Array(array) => format!("Array<{}, {}>", cxx_type(&array.elem), text(&array.len)),
        Type::BareFn(callback) => {
            assert_eq!((text(&callback.abi).as_str(), text(&callback.output).as_str()), ("extern \"C\"", ""));
            callback.inputs.iter().map(|input| cxx_type(&input.ty)).collect::<Vec<_>>().join(", ")
        }
        Type::Path(path) => match &path.path.segments[0].arguments {
            syn::PathArguments::AngleBracketed(inner) => {
                format!("Option<{}>", cxx_type(&syn::parse2(inner.args.to_token_stream()).unwrap()))
            }
            _ => text(path),
        },
        other => panic!("{} has no C form", text(other)),
    }
}

#[test]
#[ignore = "needs the dpcpp-2024 toolchain"]
fn slots_have_the_order_and_signatures_of_the_header() {
    macro_rules! describe {
        ($($name:ident($($parameter:ident: $type:ty),*);)*) => {
            [$((stringify!($name), offset_of!(FunctionTable, $name), vec![$(stringify!($type)),*])),*]
        };
    }
    let slots = for_each_function!(describe);
    assert_eq!(slots.len(), 159);
    let size = format!("static_assert(sizeof(FunctionTable) == {});", size_of::<FunctionTable>());
    let slots = slots.into_iter().map(|(name, offset, types)| {
        let types: Vec<_> = types.iter().map(|rust| cxx_type(&syn::parse_str(rust).unwrap())).collect();
        format!(
            "static_assert(offsetof(FunctionTable, {name}) == {offset});
             static_assert(same<decltype({name}), pi_result({})>);",
            types.join(", ")
        )
    });
    compile(slots.chain([size]));
}

#[test]
#[ignore = "needs the dpcpp-2024 toolchain"]
fn types_have_the_sizes_and_offsets_of_the_header() {
    compile(items().filter_map(|item| match item {
        Item::Type(alias) => {
            Some(format!("static_assert(stands_for<{}, {}>);", alias.ident, cxx_type(&alias.ty)))
        }
        Item::Struct(rust) => {
            let name = &rust.ident;
            assert!(rust.attrs.iter().any(|attribute| text(&attribute.meta) == "repr (C)"), "{name}");
            let mut members = String::new();
            let mut checks = format!("static_assert(sizeof({name}) == sizeof(rust_{name}));\n");
            for field in &rust.fields {
                let (member, member_type) = (text(&field.ident), cxx_type(&field.ty));
                members += &format!("{member_type} {member}; ");
                checks += &format!(
                    "static_assert(offsetof({name}, {member}) == offsetof(rust_{name}, {member}));
                     static_assert(same<decltype({name}::{member}), {member_type}>);\n"
                );
            }
            Some(format!("struct rust_{name} {{ {members} }};\n{checks}"))
        }
        _ => None,
    }));
}

#[test]
#[ignore = "needs the dpcpp-2024 toolchain"]
fn constants_are_those_of_the_header() {
    let preprocessed = cxx("-E", INCLUDES);
    let mut missing: BTreeSet<_> = preprocessed
        .split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_')
        .filter(|word| word.trim_start_matches('_').starts_with("PI_"))
        .collect();
    compile(items().filter_map(|item| {
        let Item::Const(constant) = item else { return None };
        let (name, value) = (text(&constant.ident), text(&constant.expr));
        missing.remove(name.as_str());
        if let Some(string) = value.strip_prefix('c') {
            return Some(format!("static_assert(std::string_view({name}) == {string});"));
        }
        let value = if value.starts_with("0x") { value.replace('_', "") } else { value };
        let typed = format!("static_assert(same<const decltype({name}), const {}>);", text(&constant.ty));
        Some(format!("static_assert({name} == ({value}));\n#ifndef {name}\n{typed}\n#endif"))
    }));
    assert!(missing.is_empty(), "pi.h also defines {missing:?}");
}
