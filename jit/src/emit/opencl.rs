//! The OpenCL.std extended instructions. Most are a call to the function of the same name in `cl`.

use rspirv::grammar::OPENCL_STD_100_INSTRUCTION_TABLE;
use rspirv::spirv::OpenclStd100Op as Function;

use super::body::Body;
use super::composite::{all_lanes, pick};
use super::convert::rounding;
use super::cpp::{Lane, list};
use super::library::Feature;
use super::memory::{Access, load};
use crate::error::{Result, ensure, invalid};
use crate::spirv::{Id, Instruction, Scalar};

impl Body<'_, '_> {
    pub fn opencl(&mut self, instruction: &Instruction) -> Result<()> {
        let ([set, number], operands) = (instruction.leading()?, instruction.operands_from(2));
        ensure!(self.module.opencl_sets.contains(&set), "only the OpenCL.std instruction set is supported");
        let known = Function::from_u32(number).zip(OPENCL_STD_100_INSTRUCTION_TABLE.lookup_opcode(number));
        let (function, grammar) = known.ok_or_else(|| invalid!("OpenCL.std has no instruction {number}"))?;
        let write = |body: &mut Self| {
            let count = grammar.operands.len();
            ensure!(operands.len() == count || function == Function::printf, "it takes {count} operands");
            body.opencl_function(instruction, function, grammar.opname, operands)
        };
        write(self).map_err(|error| error.within(grammar.opname))
    }

    fn opencl_function(
        &mut self,
        instruction: &Instruction,
        function: Function,
        name: &str,
        operands: &[Id],
    ) -> Result<()> {
        use Function::*;
        match function {
            printf => self.printf(instruction, operands),
            prefetch => Ok(()),
            vloadn | vload_half | vload_halfn | vloada_halfn => {
                self.vector_load(instruction, function, operands)
            }
            vstoren | vstore_half | vstore_half_r | vstore_halfn | vstore_halfn_r | vstorea_halfn
            | vstorea_halfn_r => self.vector_store(function, operands),
            shuffle | shuffle2 => self.opencl_shuffle(instruction, operands),
            select if self.result_type(instruction)?.lanes() > 1 => {
                self.formula(instruction, operands, "#2 < 0 ? @1 : @0", |_| true)
            }
            select => self.formula(instruction, operands, "@2 ? @1 : @0", |_| true),
            bitselect => {
                self.uses(Feature::Integer);
                self.formula(instruction, operands, "cl::bitselect(@0, @1, @2)", |scalar| {
                    scalar != Scalar::Pointer
                })
            }
            cross | distance | length | normalize | fast_distance | fast_length | fast_normalize => {
                self.geometric(instruction, name, operands)
            }
            _ if function as u32 >= s_abs as u32 => self.integer_function(instruction, name, operands),
            _ => self.float_function(instruction, function, name, operands),
        }
    }

    fn integer_function(&mut self, instruction: &Instruction, name: &str, operands: &[Id]) -> Result<()> {
        let signed = name.starts_with("s_");
        let name = name.strip_prefix(if signed { "s_" } else { "u_" }).unwrap_or(name);
        let any_width = matches!(name, "abs" | "clamp" | "max" | "min" | "popcount");
        let arguments =
            list((0..operands.len()).map(|index| format!("{}{index}", if signed { '#' } else { '@' })));
        let first = self.module.type_of(operands[0])?.scalar();
        self.uses(Feature::Integer);
        self.formula(instruction, operands, &format!("cl::{name}({arguments})"), |scalar| {
            scalar.is_int() && Some(scalar) == first && (any_width || !scalar.is_odd())
        })
    }

    fn float_function(
        &mut self,
        instruction: &Instruction,
        function: Function,
        name: &str,
        operands: &[Id],
    ) -> Result<()> {
        use Function::*;
        self.uses(Feature::Math);
        let fast = self.module.decorations(instruction.result).fast_math;
        self.unit.forbids_reassociation |= !fast.reassociation();
        let ty = self.result_scalar(instruction)?;
        let name = match function {
            half_divide | half_recip => &name.replace("half", "native"),
            _ => name.trim_start_matches("half_").trim_end_matches("_common"),
        };
        // Halves are computed as floats, except where rounding that result would be wrong, or where a NaN
        // would lose its sign.
        let exact = matches!(function, copysign | fma | fract | nextafter);
        let argument = |lane: &Lane| match lane.scalar {
            Scalar::Int(32) if matches!(function, ldexp | pown | rootn) => Ok(lane.signed()),
            Scalar::Float(_) if exact => Ok(lane.text.clone()),
            Scalar::Float(_) => Ok(lane.wide()),
            _ => Err(invalid!("an operand is of the wrong type")),
        };
        let call = |lanes: &[Lane], rest: &[String]| {
            let arguments = lanes.iter().map(argument).collect::<Result<Vec<_>>>()?;
            Ok(format!("cl::{name}({})", list(arguments.iter().chain(rest))))
        };
        match function {
            nan => self.formula(instruction, operands, &format!("quiet_nan<{ty}>()"), Scalar::is_int),
            fract | frexp | lgamma_r | modf | remquo | sincos => {
                let second =
                    if matches!(function, fract | modf | sincos) { ty.to_string() } else { "i32".into() };
                let (inputs, pointer) =
                    (&operands[..operands.len() - 1], self.pointer(operands[operands.len() - 1])?);
                self.lanewise(instruction, inputs, |lanes, index| {
                    call(lanes, &[format!("({second} *){pointer} + {index}")])
                })
            }
            _ => self.lanewise(instruction, operands, |lanes, _| call(lanes, &[])),
        }
    }

    /// A function of whole vectors, which the library takes as `vec`s of at least 32 bits.
    pub fn geometric(&mut self, instruction: &Instruction, name: &str, operands: &[Id]) -> Result<()> {
        let first =
            self.module.type_of(*operands.first().ok_or_else(|| invalid!("an operand is missing"))?)?;
        let mut arguments = Vec::new();
        for &operand in operands {
            let lanes = self.value_like(operand, first)?.lanes()?;
            ensure!(lanes[0].scalar.is_float(), "an operand is of the wrong type");
            let wide = Scalar::Float(32.max(8 * lanes[0].scalar.size() as u32));
            arguments.push(format!(
                "vec<{wide}, {}>{{{{{}}}}}",
                lanes.len(),
                list(lanes.iter().map(Lane::wide))
            ));
        }
        self.uses(Feature::Math);
        let call = format!("cl::{name}({})", list(arguments));
        if name != "cross" && !name.ends_with("normalize") {
            return self.define_lanes(instruction, vec![call]);
        }
        let whole = format!("whole{}", instruction.result);
        self.code += &format!("  {{ const auto {whole} = {call};\n");
        self.define_lanes(
            instruction,
            (0..first.lanes()).map(|index| format!("{whole}.e[{index}]")).collect(),
        )?;
        self.code += "  }\n";
        Ok(())
    }

    /// Where vector number `operands[0]` lies in an array of `element`s at `operands[1]`.
    fn vector_address(
        &mut self,
        function: Function,
        operands: &[Id],
        element: Scalar,
        lanes: u32,
    ) -> Result<String> {
        let padded =
            matches!(function, Function::vloada_halfn | Function::vstorea_halfn | Function::vstorea_halfn_r);
        let stride = element.size() * u64::from(if padded { lanes.next_power_of_two() } else { lanes });
        Ok(format!("step<{stride}>({}, {})", self.pointer(operands[1])?, self.integer(operands[0])?))
    }

    fn vector_load(&mut self, instruction: &Instruction, function: Function, operands: &[Id]) -> Result<()> {
        let (ty, scalar) = (self.result_type(instruction)?, self.result_scalar(instruction)?);
        if function == Function::vloadn {
            let address = self.vector_address(function, operands, scalar, ty.lanes())?;
            return self.define(instruction, load(ty, &address, 0, Access::aligned(scalar.size())));
        }
        let address = self.vector_address(function, operands, Scalar::Float(16), ty.lanes())?;
        self.lanewise(instruction, &[], |_, index| {
            Ok(format!("f32(load<f16, 2>({address} + {}))", 2 * index))
        })
    }

    fn vector_store(&mut self, function: Function, operands: &[Id]) -> Result<()> {
        let value = self.value(operands[0])?;
        let scalar = value.lane(0)?.scalar;
        if function == Function::vstoren {
            let address = self.vector_address(function, &operands[1..], scalar, value.ty.lanes())?;
            return self.store(&address, 0, &value, Access::aligned(scalar.size()));
        }
        let address = self.vector_address(function, &operands[1..], Scalar::Float(16), value.ty.lanes())?;
        let mode = rounding(operands.get(3).copied().unwrap_or(0))?;
        self.uses(Feature::Convert);
        for (index, lane) in (0..).zip(value.lanes()?) {
            self.statement(Access::aligned(2).store(
                &address,
                2 * index,
                format_args!("round_to<f16>({}, {mode})", lane.wide()),
            ));
        }
        Ok(())
    }

    fn opencl_shuffle(&mut self, instruction: &Instruction, operands: &[Id]) -> Result<()> {
        let (sources, mask) = operands.split_at(operands.len() - 1);
        let sources = all_lanes(&self.values(sources)?)?;
        self.lanewise(instruction, mask, |mask, _| {
            Ok(pick(&sources, &format!("{} % {}", mask[0], sources.len())))
        })
    }
}
