//! Checks this crate against DPC++'s `pi.h`.

use std::collections::BTreeSet;
use std::mem::offset_of;

use header_check::{Constant, Header, items, layout, signature};
use pi_abi::*;

const HEADER: Header = Header {
    folder: "dpcpp-2024/include",
    prelude: "#include <sycl/detail/pi.h>
              #include <sycl/detail/cuda_definitions.hpp>
              using FunctionTable = pi_plugin::FunctionPointers;",
};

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
        let signature = signature(name, "pi_result", &types);
        format!("static_assert(offsetof(FunctionTable, {name}) == {offset});\n{signature}")
    });
    HEADER.check(slots.chain([size]));
}

#[test]
#[ignore = "needs the dpcpp-2024 toolchain"]
fn types_have_the_sizes_and_offsets_of_the_header() {
    HEADER.check(items(env!("CARGO_MANIFEST_DIR"), |_| true).iter().filter_map(layout));
}

#[test]
#[ignore = "needs the dpcpp-2024 toolchain"]
fn constants_are_those_of_the_header() {
    let preprocessed = HEADER.preprocess("");
    let mut missing: BTreeSet<_> = preprocessed
        .split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_')
        .filter(|word| word.trim_start_matches('_').starts_with("PI_"))
        .collect();
    HEADER.check(items(env!("CARGO_MANIFEST_DIR"), |_| true).iter().filter_map(Constant::of).map(
        |constant| {
            missing.remove(constant.name.as_str());
            constant.assertion(&constant.type_name)
        },
    ));
    assert!(missing.is_empty(), "pi.h also defines {missing:?}");
}
