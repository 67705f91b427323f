//! The call graph, and the calls that the device library answers.

use std::collections::HashMap;

use rspirv::spirv::Op;

use super::body::Body;
use super::cpp::{blob, list};
use super::library::Feature;
use super::step::Effect;
use crate::error::{Result, bail, ensure};
use crate::limits;
use crate::link::{Linked, Symbol};
use crate::spirv::{Id, Instruction, Specialized};

pub struct Reached {
    pub function: Symbol,
    pub call_sites: u32,
}

/// What a call leads to.
enum Callee {
    Function(Symbol),
    /// A hook for Intel's profiler. It does nothing, yet would seem to observe the work-group.
    Ignored,
    /// DPC++'s own version only writes a record that nobody reads by default.
    Assert,
    /// A product and whether it overflowed. DPC++'s own version says so of nearly every product.
    CheckedProduct,
    /// An LLVM intrinsic that was left as an import, as a formula for [`Body::formula`].
    Intrinsic(&'static str),
}

const INTRINSICS: [(&str, &str); 7] = [
    ("llvm.uadd.sat.", "cl::add_sat(@0, @1)"),
    ("llvm.usub.sat.", "cl::sub_sat(@0, @1)"),
    ("llvm.sadd.sat.", "cl::add_sat(#0, #1)"),
    ("llvm.ssub.sat.", "cl::sub_sat(#0, #1)"),
    ("llvm.ucmp.", "i64($0 > $1) - i64($0 < $1)"),
    ("llvm.scmp.", "i64(#0 > #1) - i64(#0 < #1)"),
    ("llvm.is.fpclass.", "(float_class(@0) & $1) != 0"),
];

fn callee(linked: &Linked, symbol: Symbol) -> Result<Callee> {
    let name = linked.modules[symbol.module].name(symbol.id).unwrap_or_default();
    Ok(match INTRINSICS.iter().find(|(prefix, _)| name.starts_with(prefix)) {
        Some((_, formula)) if linked.modules[symbol.module].decorations(symbol.id).imported => {
            Callee::Intrinsic(formula)
        }
        _ if name.starts_with("__itt_offload_") => Callee::Ignored,
        _ if name.starts_with("spirv.llvm_umul_with_overflow_") => Callee::CheckedProduct,
        _ if name == "__assert_fail" || name == "__devicelib_assert_fail" => Callee::Assert,
        _ => Callee::Function(linked.resolve(symbol)?),
    })
}

/// A function's instructions after its `OpFunction`, without those that only serve a debugger.
pub fn instructions(module: &Specialized, function: Id) -> Result<impl Iterator<Item = Instruction<'_>>> {
    let header = module.definition(function)?;
    ensure!(header.op == Op::Function, "{header} is not a function");
    let rest =
        module.instructions_from(header.end).take_while(|instruction| instruction.op != Op::FunctionEnd);
    Ok(rest.filter(|instruction| !module.is_for_debuggers(instruction)))
}

/// An entry point often only passes its parameters on, which would copy those passed by value.
pub fn skip_wrapper(linked: &Linked, entry_point: Symbol) -> Result<Symbol> {
    let module = &linked.modules[entry_point.module];
    let (parameters, body): (Vec<_>, Vec<_>) = instructions(module, entry_point.id)?
        .partition(|instruction| instruction.op == Op::FunctionParameter);
    if let [_, call, end] = &body[..]
        && (call.op, end.op) == (Op::FunctionCall, Op::Return)
        && parameters.iter().map(|parameter| &parameter.result).eq(call.operands_from(1))
        && let Callee::Function(inner) = callee(linked, Symbol { id: call.operand(0)?, ..entry_point })?
        && inner.module == entry_point.module
    {
        let passing =
            |parameter: &Instruction| (parameter.result_type, module.decorations(parameter.result).by_value);
        let inner_parameters =
            instructions(module, inner.id)?.take_while(|next| next.op == Op::FunctionParameter);
        if inner_parameters.map(|parameter| passing(&parameter)).eq(parameters.iter().map(passing)) {
            return Ok(inner);
        }
    }
    Ok(entry_point)
}

/// Every function that `kernel` reaches, each after all that it calls.
pub fn reached_from(linked: &Linked, kernel: Symbol) -> Result<Vec<Reached>> {
    let mut size = 0;
    let mut callees_of = |function: Symbol| {
        let mut callees = Vec::new();
        for instruction in instructions(&linked.modules[function.module], function.id)? {
            size += 1;
            ensure!(
                size <= limits::KERNEL_INSTRUCTIONS,
                "it has over {} instructions",
                limits::KERNEL_INSTRUCTIONS
            );
            if instruction.op == Op::FunctionCall {
                let called = instruction.operand(0).and_then(|id| callee(linked, Symbol { id, ..function }));
                if let Callee::Function(symbol) = called.map_err(|error| error.within(instruction))? {
                    callees.push(symbol);
                }
            }
        }
        Ok(callees)
    };

    let mut call_sites = HashMap::from([(kernel, 1)]);
    let mut path = vec![(kernel, callees_of(kernel)?)];
    let mut order = Vec::new();
    while let Some((function, callees)) = path.last_mut() {
        let Some(next) = callees.pop() else {
            order.push(*function);
            path.pop();
            continue;
        };
        let sites = call_sites.entry(next).or_insert(0);
        *sites += 1;
        if path.iter().any(|&(caller, _)| caller == next) {
            let name = linked.modules[next.module].name(next.id).unwrap_or_default();
            bail!("OpFunctionCall: {name:?} is recursive, which SYCL does not allow");
        } else if *sites == 1 {
            ensure!(path.len() < limits::NESTING as usize, "calls nest more than {} deep", limits::NESTING);
            path.push((next, callees_of(next)?));
        }
    }
    Ok(order.into_iter().map(|function| Reached { function, call_sites: call_sites[&function] }).collect())
}

impl Body<'_, '_> {
    pub fn call(&mut self, instruction: &Instruction) -> Result<Effect> {
        let arguments = instruction.operands_from(1);
        match callee(self.unit.linked, self.symbol(instruction.operand(0)?))? {
            Callee::Function(function) => {
                self.call_function(instruction, function, arguments)?;
                let callee = &self.unit.functions[&function];
                let copies = callee.parameters.iter().any(|parameter| parameter.by_value.is_some());
                Ok(if callee.is_pure && !copies { Effect::Costly } else { Effect::Unknown })
            }
            Callee::Ignored => Ok(Effect::None),
            Callee::Assert => {
                let [_, expression, file, line, function] = instruction.leading()?;
                let arguments = list([
                    self.pointer(expression)?,
                    self.pointer(file)?,
                    self.integer(line)?,
                    self.pointer(function)?,
                ]);
                self.uses(Feature::Assert);
                self.statement(format_args!("assertion_failed(item, {arguments})"));
                Ok(Effect::Unknown)
            }
            Callee::CheckedProduct => {
                self.two_results(instruction, 1, "$0 * $1", "cl::mul_hi(@0, @1) != 0").map(|()| Effect::None)
            }
            Callee::Intrinsic(formula) => {
                self.uses(Feature::Integer);
                self.formula(instruction, arguments, formula, |scalar| !scalar.is_odd())
                    .map(|()| Effect::None)
            }
        }
    }

    fn call_function(&mut self, instruction: &Instruction, function: Symbol, arguments: &[Id]) -> Result<()> {
        let callee = self.unit.functions[&function].clone();
        let (result, values) =
            (self.module.ty(instruction.result_type)?.to_string(), self.values(arguments)?);
        let types = values.iter().map(|value| value.ty.to_string());
        ensure!(
            result == callee.result && types.eq(callee.parameters.iter().map(|parameter| &*parameter.ty)),
            "the call does not match the function's type"
        );

        let mut texts = vec!["item".to_owned()];
        texts.extend((callee.sites > 0).then(|| self.take_sites(callee.sites)));
        for (value, parameter) in values.into_iter().zip(&callee.parameters) {
            texts.push(match parameter.by_value {
                Some((size, alignment)) => {
                    let copy = self.private_storage(blob(size, alignment), size, alignment);
                    self.copy(&copy, &value.text, size, alignment);
                    copy
                }
                None => value.text,
            });
        }
        self.summary.add_call(&callee);
        let call = format!("{}({})", callee.name, list(texts));
        if result == "void" {
            self.statement(call);
            return Ok(());
        }
        self.define(instruction, call)
    }
}
