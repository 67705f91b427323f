//! The device library, cut down to what one kernel uses so that it costs little to compile.

use std::collections::BTreeSet;

use super::cpp::list;
use crate::compiler::Target;
use crate::kernel::Description;

/// Something that a kernel does. The library sees each as a macro, `USES_<FEATURE>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    Assert,
    Atomic,
    Collectives,
    Convert,
    /// Collectives among only the work-items that reach them.
    Divergence,
    Fence,
    /// It can tell how its range is cut into groups.
    GroupShape,
    Image,
    Integer,
    /// It assumes that global ids fit an `int`.
    IntIds,
    Math,
    Printf,
    /// Its work-items wait for each other.
    Waits,
}

macro_rules! device {
    ($name:literal) => {
        include_str!(concat!("../../device/", $name, ".hpp"))
    };
}

/// One target's versions of the primitives that the rest is written over.
struct Primitives {
    /// Ahead of everything, since it says how functions are declared.
    prelude: &'static str,
    core: &'static str,
    entry: &'static str,
    image: &'static str,
}

fn primitives(target: &Target) -> Primitives {
    let (prelude, entry) = (device!("gpu/prelude"), device!("gpu/entry"));
    match target {
        Target::Cubin { .. } | Target::Ptx { .. } => Primitives {
            prelude,
            core: concat!(device!("gpu/core"), device!("gpu/cuda")),
            entry,
            image: concat!(device!("gpu/texture"), device!("gpu/cuda_surface")),
        },
        Target::Amd { .. } => Primitives {
            prelude,
            core: concat!(device!("gpu/core"), device!("gpu/hip")),
            entry,
            image: concat!(device!("gpu/texture"), device!("gpu/hip_surface")),
        },
        Target::Host => Primitives {
            prelude: concat!(include_str!("../../../plugin/include/syclone_host.h"), device!("host/prelude")),
            core: concat!(device!("host/fibers"), device!("host/core")),
            entry: device!("host/entry"),
            image: device!("host/pixels"),
        },
    }
}

pub fn source(
    target: &Target,
    features: &BTreeSet<Feature>,
    description: &Description,
    stack_size: u64,
) -> String {
    use Feature::*;
    let Primitives { prelude, core, entry, image } = primitives(target);
    let any_of = |wanted: &[Feature]| wanted.iter().any(|feature| features.contains(feature));
    let parts = [
        (true, device!("base")),
        (true, core),
        (true, device!("number")),
        (true, device!("item")),
        (true, entry),
        (any_of(&[Integer]), device!("integer")),
        (any_of(&[Convert, Image]), device!("convert")),
        (any_of(&[Math, Image]), device!("math")),
        (any_of(&[Atomic]), device!("atomic")),
        (any_of(&[Collectives]), device!("group")),
        (any_of(&[Image]), device!("pixel")),
        (any_of(&[Image]), image),
        (any_of(&[Image]), device!("image")),
    ];

    let mut source: String = features
        .iter()
        .map(|feature| format!("#define {} 1\n", format!("USES_{feature:?}").to_uppercase()))
        .collect();
    source += &format!(
        "#define WIDTH {}u\n#define REQUIRED_GROUP_SIZE {}\n#define OWN_LOCAL_MEMORY {}u\n#define STACK_SIZE {stack_size}ull\n",
        description.sub_group_size,
        list(description.required_group_size.unwrap_or_default()),
        description.local_memory,
    );
    source += prelude;
    source += "namespace syclone {\n";
    source.extend(parts.iter().filter(|(wanted, _)| *wanted).map(|(_, part)| *part));
    source + "}\n"
}
