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
    /// On the host, it has a form that runs a batch of work-items.
    Batches,
    Collectives,
    Convert,
    /// Collectives among only the work-items that reach them.
    Divergence,
    /// It was built with fast math throughout.
    FastMath,
    Fence,
    /// It can tell how its range is cut into groups.
    GroupShape,
    Image,
    Integer,
    /// It assumes that global ids fit an `int`.
    IntIds,
    /// Its work-items wait for each other elsewhere than at the work-group's barrier.
    Lockstep,
    Math,
    Printf,
    /// It has variables in memory, which a loop over work-items would share between its rounds.
    PrivateMemory,
    /// On a GPU, each thread may run several work-items.
    Strides,
    /// It has volatile reads.
    Volatile,
    /// Its work-items wait for each other.
    Waits,
}

macro_rules! device {
    ($($name:literal),+) => {
        concat!($(include_str!(concat!("../../device/", $name, ".hpp"))),+)
    };
}

/// One target's versions of the primitives that the rest is written over.
struct Primitives {
    /// Ahead of everything, since it says how functions are declared.
    prelude: &'static str,
    /// How work-items are suspended, where the hardware does not do it.
    fibers: &'static str,
    core: &'static str,
    entry: &'static str,
    math: &'static str,
    atomic: &'static str,
    image: &'static str,
}

const CUDA: Primitives = Primitives {
    prelude: device!("gpu/prelude"),
    fibers: "",
    core: device!("gpu/core", "cuda/core"),
    entry: device!("gpu/entry"),
    math: device!("gpu/math"),
    atomic: device!("cuda/atomic"),
    image: device!("cuda/image", "gpu/texture"),
};

const HIP: Primitives = Primitives {
    core: device!("gpu/core", "hip/core"),
    atomic: device!("hip/atomic"),
    image: device!("hip/image", "gpu/texture"),
    ..CUDA
};

const HOST: Primitives = Primitives {
    prelude: concat!(include_str!("../../../plugin/include/syclone_host.h"), device!("host/prelude")),
    fibers: device!("host/fibers"),
    core: device!("host/core"),
    entry: device!("host/entry"),
    math: device!("host/math"),
    atomic: device!("host/atomic"),
    image: device!("host/image"),
};

pub fn source(
    target: &Target,
    features: &BTreeSet<Feature>,
    description: &Description,
    stack_size: u64,
) -> String {
    use Feature::*;
    let own = match target {
        Target::Cubin { .. } | Target::Ptx { .. } => CUDA,
        Target::Amd { .. } => HIP,
        Target::Host => HOST,
    };
    // Each part, after those that it builds on, with the features that need it. None means all.
    let parts: [(&[Feature], &str); 18] = [
        (&[], device!("base", "item")),
        (&[Waits], own.fibers),
        (&[], own.core),
        (&[], device!("number")),
        (&[Batches], device!("host/batch")),
        (&[], own.entry),
        (&[Waits, Fence], device!("barrier")),
        (&[Integer, Image], device!("integer")),
        (&[Math, Convert, Image], own.math),
        (&[Math, Convert, Image], device!("math", "geometry")),
        (&[Convert], device!("convert")),
        (&[Atomic, Collectives], device!("operators")),
        (&[Atomic], own.atomic),
        (&[Atomic], device!("atomic")),
        (&[Collectives], device!("group")),
        (&[Image], device!("pixel")),
        (&[Image], own.image),
        (&[Image], device!("image")),
    ];
    let is_needed = |by: &[Feature]| by.is_empty() || by.iter().any(|feature| features.contains(feature));

    let mut source: String = features
        .iter()
        .map(|feature| format!("#define {} 1\n", format!("USES_{feature:?}").to_uppercase()))
        .collect();
    source += &format!(
        "#define WIDTH {}u\n#define REQUIRED_GROUP_SIZE {}\n#define OWN_LOCAL_MEMORY {}u\n#define PADDED_DIMENSIONS {}u\n#define STACK_SIZE {stack_size}ull\n",
        description.sub_group_size,
        list(description.required_group_size.unwrap_or_default()),
        description.local_memory,
        description.padded_dimensions,
    );
    source += own.prelude;
    source += "namespace syclone {\n";
    source.extend(parts.iter().filter(|(by, _)| is_needed(by)).map(|(_, part)| *part));
    source + "}\n"
}
