//! Checks each layout, with all that layouts share, against the headers of its release.

use header_check::{Constant, Header, items, layout, signature};
use ur_abi::*;

macro_rules! signatures {
    ($($name:ident($($parameter:ident: $type:ty),*);)*) => {
        vec![$(signature(stringify!($name), "ur_result_t", &[$(stringify!($type)),*])),*]
    };
}

/// `list` is the header that names every entry point, in the order of the dispatch table.
fn check(header: &Header, list: &str, release: &Layout, own_signatures: Vec<String>) {
    let listed = header.preprocess(&format!("#define _UR_API(name) slot:name\n#include <{list}>"));
    let listed = listed.split_whitespace().filter_map(|word| word.strip_prefix("slot:"));
    let slots: Vec<_> = listed.filter(|name| !name.starts_with("urLoader")).collect();
    assert_eq!(release.slots().flatten().collect::<Vec<_>>(), slots);

    let own_file = format!("v{}.rs", release.release.replace('.', "_"));
    let is_part = |file: &str| file == own_file || !(file.starts_with("v20") || file == "layout.rs");
    let items = items(env!("CARGO_MANIFEST_DIR"), is_part);
    let constants = items.iter().filter_map(Constant::of).filter(|constant| constant.name != "LAYOUT");
    // In C, a set of `flags` is an integer, and its members are of the enum `flag`.
    let constants = constants.map(|each| each.assertion(&each.type_name.replace("_flags_t", "_flag_t")));
    let signatures = for_each_function!(signatures).into_iter().chain(own_signatures);
    header.check(items.iter().filter_map(layout).chain(constants).chain(signatures));
}

#[test]
#[ignore = "needs the dpcpp-2025 toolchain"]
fn runtime_2025_3() {
    let header = Header { folder: "dpcpp-2025/include", prelude: "#include <ur_api.h>" };
    check(&header, "ur_api_funcs.def", &v2025_3::LAYOUT, for_each_function_of_2025_3!(signatures));
}

#[test]
#[ignore = "needs the runtime-2026 toolchain"]
fn runtime_2026_2() {
    let header = Header { folder: "runtime-2026/include", prelude: "#include <unified-runtime/ur_api.h>" };
    let list = "unified-runtime/ur_api_funcs.def";
    check(&header, list, &v2026_2::LAYOUT, for_each_function_of_2026_2!(signatures));
}
