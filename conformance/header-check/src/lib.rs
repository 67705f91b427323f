//! Checks Rust declarations of a C interface, by restating their source as C++ assertions and compiling
//! those with the real header.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use quote::ToTokens;
use syn::{Field, Item, Type};

/// Lets C++ read Rust's primitive type names and compound types.
const VOCABULARY: &str = "
#include <string_view>
#include <type_traits>
using u8 = uint8_t; using u16 = uint16_t; using u32 = uint32_t; using u64 = uint64_t;
using i32 = int32_t; using usize = size_t; using isize = intptr_t; using f32 = float;
using c_char = char; using c_int = int; using c_uint = unsigned; using c_void = void;
template <class T> using Mut = T *;
template <class T> using Const = const T *;
template <class... T> using Option = void (*)(T...);
template <class T, size_t N> using Array = T[N];
template <class A, class B> constexpr bool same = std::is_same_v<A, B>;
template <class C, class Rust> constexpr bool stands_for =
    std::is_enum_v<C> || std::is_class_v<C> ? sizeof(C) == sizeof(Rust) : same<C, Rust>;
";

pub struct Header<'a> {
    /// Where it is, within the folder of the toolchains.
    pub folder: &'a str,
    /// C++ that includes it.
    pub prelude: &'a str,
}

impl Header<'_> {
    /// Fails unless there are assertions, and all hold.
    pub fn check(&self, assertions: impl IntoIterator<Item = String>) {
        let assertions: Vec<_> = assertions.into_iter().collect();
        assert!(!assertions.is_empty());
        self.compile("-fsyntax-only", &format!("{VOCABULARY}{}", assertions.join("\n")));
    }

    /// The header followed by `source`, as the compiler sees them.
    pub fn preprocess(&self, source: &str) -> String {
        self.compile("-E", source)
    }

    fn compile(&self, option: &str, source: &str) -> String {
        let mut compiler = Command::new("c++")
            .args(["-std=c++17", "-x", "c++", "-", option, "-I"])
            .arg(toolchain(self.folder))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("c++ is installed");
        write!(compiler.stdin.take().unwrap(), "{}\n{source}", self.prelude).unwrap();
        let output = compiler.wait_with_output().unwrap();
        assert!(output.status.success(), "the compiler's messages say what differs from the header");
        String::from_utf8(output.stdout).unwrap()
    }
}

/// A path within the folder that `scripts/toolchain` installs into.
pub fn toolchain(path: &str) -> PathBuf {
    let default = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../.toolchain");
    env::var_os("SYCLONE_TOOLCHAIN").map_or_else(default, PathBuf::from).join(path)
}

/// The items of the files in a crate's `src` whose names `is_wanted` accepts.
pub fn items(crate_folder: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<Item> {
    let files = fs::read_dir(Path::new(crate_folder).join("src")).unwrap().map(Result::unwrap);
    let files = files.filter(|file| is_wanted(&file.file_name().to_string_lossy()));
    files.flat_map(|file| syn::parse_file(&fs::read_to_string(file.path()).unwrap()).unwrap().items).collect()
}

/// Asserts that a function returns `result` and takes these Rust types.
pub fn signature(name: &str, result: &str, types: &[&str]) -> String {
    let types: Vec<_> = types.iter().map(|rust| cxx_type(&syn::parse_str(rust).unwrap())).collect();
    format!("static_assert(same<decltype({name}), {result}({})>);", types.join(", "))
}

/// Asserts that an alias, a struct or a union has the size, the members and the offsets of its C namesake.
pub fn layout(item: &Item) -> Option<String> {
    match item {
        Item::Type(alias) => {
            Some(format!("static_assert(stands_for<{}, {}>);", alias.ident, cxx_type(&alias.ty)))
        }
        Item::Struct(rust) => Some(record("struct", &rust.ident, &rust.attrs, &rust.fields)),
        Item::Union(rust) => Some(record("union", &rust.ident, &rust.attrs, &rust.fields.named)),
        _ => None,
    }
}

fn record<'a>(
    keyword: &str,
    name: &syn::Ident,
    attributes: &[syn::Attribute],
    fields: impl IntoIterator<Item = &'a Field>,
) -> String {
    assert!(attributes.iter().any(|attribute| text(&attribute.meta) == "repr (C)"), "{name}");
    let mut members = String::new();
    let mut checks = format!("static_assert(sizeof({name}) == sizeof(rust_{name}));\n");
    for field in fields {
        let (member, member_type) = (text(&field.ident), cxx_type(&field.ty));
        members += &format!("{member_type} {member}; ");
        checks += &format!(
            "static_assert(offsetof({name}, {member}) == offsetof(rust_{name}, {member}));
             static_assert(same<decltype({name}::{member}), {member_type}>);\n"
        );
    }
    format!("{keyword} rust_{name} {{ {members} }};\n{checks}")
}

pub struct Constant {
    pub name: String,
    pub type_name: String,
    value: String,
}

impl Constant {
    pub fn of(item: &Item) -> Option<Self> {
        let Item::Const(item) = item else { return None };
        Some(Self { name: text(&item.ident), type_name: text(&item.ty), value: text(&item.expr) })
    }

    /// Asserts the value and, unless C has it as a macro, that its type is `c_type`.
    pub fn assertion(&self, c_type: &str) -> String {
        let Self { name, value, .. } = self;
        if let Some(string) = value.strip_prefix('c') {
            return format!("static_assert(std::string_view({name}) == {string});");
        }
        let value = if value.starts_with("0x") { &value.replace('_', "") } else { value };
        let typed = format!("static_assert(same<const decltype({name}), const {c_type}>);");
        format!("static_assert({name} == ({value}));\n#ifndef {name}\n{typed}\n#endif")
    }
}

fn text(tokens: &impl ToTokens) -> String {
    tokens.to_token_stream().to_string().replace("r#", "")
}

fn cxx_type(rust: &Type) -> String {
    match rust {
        Type::Ptr(pointer) => match pointer.mutability {
            syn::PointerMutability::Mut(_) => format!("Mut<{}>", cxx_type(&pointer.elem)),
            syn::PointerMutability::Const(_) => format!("Const<{}>", cxx_type(&pointer.elem)),
        },
        Type::Array(array) => format!("Array<{}, {}>", cxx_type(&array.elem), text(&array.len)),
        Type::FnPtr(callback) => {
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
