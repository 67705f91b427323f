//! The kernel that the driver launches: it takes native arguments and calls the translated function.

use std::collections::HashSet;

use rspirv::spirv::{Op, StorageClass};

use super::cpp::{blob, list};
use super::function::Summary;
use super::library::Feature;
use super::{Unit, calls};
use crate::error::{Result, bail, ensure};
use crate::kernel::{Description, ImageArgument, Parameter};
use crate::limits;
use crate::link::Symbol;
use crate::spirv::{Id, Instruction, Kind, Specialized};

/// The host backend aligns arguments to no more than this.
const HOST_ALIGNMENT: u64 = 16;

/// The most instructions in a kernel that is quick next to starting a group on a GPU.
const SHORT_COST: u64 = 200;

pub struct Entry {
    pub name: String,
    pub code: String,
}

/// One parameter, whose native form is the variable `a<index>`.
struct Native {
    kind: Parameter,
    ty: String,
    /// What the translated function gets.
    argument: String,
    /// The alignment of the copy that each work-item needs, if it cannot use the argument where it lies.
    own_copy: Option<u64>,
}

pub fn write(unit: &mut Unit, kernel: Symbol, name: &str, description: &mut Description) -> Result<Entry> {
    let (module, function) = (&unit.linked.modules[kernel.module], unit.functions[&kernel].clone());
    ensure!(function.result == "void", "a kernel cannot return a value");
    let instructions: Vec<_> = calls::instructions(module, kernel.id)?.collect();
    let mut natives: Vec<Native> = Vec::new();
    for parameter in instructions.iter().take_while(|instruction| instruction.op == Op::FunctionParameter) {
        ensure!(natives.len() < limits::PARAMETERS, "it has over {} parameters", limits::PARAMETERS);
        let native = native(module, parameter.result, &natives, &instructions, unit.is_for_host);
        natives.push(native.map_err(|error| error.within(parameter))?);
    }
    description.parameters = natives.iter().map(|native| native.kind).collect();

    // A parameter that the kernel writes to would carry over from one work-item to the next.
    let may_stride =
        description.padded_dimensions > 0 && natives.iter().all(|native| native.own_copy.is_none());
    description.strides = !unit.is_for_host && may_stride && is_short(unit, name);
    unit.features.extend(description.strides.then_some(Feature::Strides));

    // Profilers show this name, so keep DPC++'s where it cannot be anything but a name.
    let plain =
        name.starts_with("_ZTS") && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let name = if plain { name } else { "syclone_kernel_entry" };
    let context = ["item"].into_iter().chain((function.sites > 0).then_some("0"));
    let arguments = list(context.chain(natives.iter().map(|native| &*native.argument)));
    let code = if unit.is_for_host {
        host_entry(unit, name, &natives, function, &arguments)
    } else {
        gpu_entry(name, &natives, &format!("{}({arguments})", function.name), description)
    };
    Ok(Entry { name: name.into(), code })
}

fn is_short(unit: &Unit, name: &str) -> bool {
    // DPC++ wraps a kernel in loops that run once, and launches that when the range is not round.
    let is_wrapper = ["RoundedRangeKernel", "__pf_kernel_wrapper"].iter().any(|part| name.contains(part));
    let wrappers_loops = if !is_wrapper {
        0
    } else if unit.dimensions == 1 {
        1
    } else {
        3
    };
    let functions = || unit.functions.values();
    functions().all(|function| function.cost <= SHORT_COST)
        && functions().map(|function| function.loops).sum::<usize>() <= wrappers_loops
}

fn native(
    module: &Specialized,
    id: Id,
    earlier: &[Native],
    function: &[Instruction],
    on_host: bool,
) -> Result<Native> {
    let (ty, name) = (module.type_of(id)?, format!("a{}", earlier.len()));
    let plain = |kind, ty: &str, argument| Native { kind, ty: ty.into(), argument, own_copy: None };
    Ok(match ty.kind {
        Kind::Pointer { .. } if module.decorations(id).by_value => {
            let (size, alignment) = (module.pointee_of(id)?.size, module.alignment_of(id)?);
            ensure!(size <= limits::PRIVATE_BYTES, "it is over {} bytes", limits::PRIVATE_BYTES);
            let needs_copy = (on_host && alignment > HOST_ALIGNMENT) || may_write(id, function);
            Native {
                kind: Parameter::Value,
                ty: blob(size, if on_host { alignment.min(HOST_ALIGNMENT) } else { alignment }),
                argument: format!("ptr(&{name})"),
                own_copy: needs_copy.then_some(alignment),
            }
        }
        Kind::Pointer { class: StorageClass::Workgroup, .. } => {
            plain(Parameter::Local, "u32", format!("local_argument(item, {name})"))
        }
        Kind::Pointer { .. } => plain(Parameter::Pointer, "ptr", name),
        Kind::Image(image) => {
            let kind = if image.written { Parameter::WrittenImage } else { Parameter::ReadImage };
            plain(kind, &blob(size_of::<ImageArgument>() as u64, 8), format!("ptr(&{name})"))
        }
        Kind::Sampler => {
            let number = earlier.iter().filter(|native| native.kind == Parameter::Sampler).count();
            plain(Parameter::Sampler, "u32", format!("{name} % 32 | u64({number}) << 32"))
        }
        Kind::Void | Kind::Event | Kind::SampledImage(_) => bail!("a kernel cannot take this type"),
        _ if on_host && ty.alignment > HOST_ALIGNMENT => {
            plain(Parameter::Value, &blob(ty.size, HOST_ALIGNMENT), format!("bit_cast<{ty}>({name})"))
        }
        _ => plain(Parameter::Value, &ty.to_string(), name),
    })
}

/// Whether `function` does anything with `pointer` but read through it.
fn may_write(pointer: Id, function: &[Instruction]) -> bool {
    let derives = |op| {
        matches!(op, Op::Bitcast | Op::PtrCastToGeneric | Op::PtrAccessChain | Op::InBoundsPtrAccessChain)
    };
    let mut derived = HashSet::from([pointer]);
    for instruction in function.iter().filter(|instruction| derives(instruction.op)) {
        if instruction.operands.first().is_some_and(|base| derived.contains(base)) {
            derived.insert(instruction.result);
        }
    }
    function.iter().any(|instruction| {
        let exposed = match instruction.op {
            Op::Load => 0,
            Op::CopyMemory | Op::CopyMemorySized => 1,
            Op::Store => 2,
            _ if derived.contains(&instruction.result) => 0,
            _ => usize::MAX,
        };
        instruction.operands.iter().take(exposed).any(|operand| derived.contains(operand))
    })
}

fn gpu_entry(name: &str, natives: &[Native], call: &str, description: &Description) -> String {
    let bounds =
        description.required_group_size.map(|[x, y, z]| format!("__launch_bounds__({}) ", x * y * z));
    let declare = |(index, native): (usize, &Native)| {
        format!("{}{} a{index}, ", if native.own_copy.is_some() { "" } else { "IN_PLACE " }, native.ty)
    };
    let (bounds, parameters) =
        (bounds.unwrap_or_default(), natives.iter().enumerate().map(declare).collect::<String>());
    format!(
        r#"extern "C" __global__ void {bounds}{name}({parameters}IN_PLACE Launch launch) {{
  Item item;
  if (!enter(item, launch)) return;
  UNROLL(1) do {call}; while (advance(item));
}}
"#
    )
}

fn host_entry(unit: &mut Unit, name: &str, natives: &[Native], function: Summary, arguments: &str) -> String {
    let (mut members, mut names, mut parameters) = (String::new(), String::new(), String::new());
    for (index, native) in natives.iter().enumerate() {
        let ty =
            native.own_copy.map_or("const auto &".into(), |alignment| format!("alignas({alignment}) auto "));
        members += &format!("    {} a{index};\n", native.ty);
        names += &format!("    {ty}a{index} = arguments.a{index};\n");
        parameters += &format!("PARAMETER(a{index}), ");
    }
    let makes_copies = natives.iter().any(|native| native.own_copy.is_some());
    let batched = function.batched.filter(|_| !makes_copies);
    unit.features.extend(makes_copies.then_some(Feature::PrivateMemory));
    unit.features.extend(batched.is_some().then_some(Feature::Batches));
    let (batched, function) = (batched.unwrap_or_default(), function.name);
    format!(
        r#"{batched}struct Kernel {{
  struct Arguments {{
{members}    Launch launch;
  }};

  template <class... OptionalBatch>
  INLINE void run(Item &item, const Arguments &arguments, OptionalBatch... batch) {{
{names}    {function}(batch..., {arguments});
  }}
}};

EXPORT_KERNEL("{name}", {parameters}PARAMETER(launch))
"#
    )
}
