//! Arithmetic, logic and comparisons.

use rspirv::spirv::{FPRoundingMode, Op};

use super::body::Body;
use super::cpp::Lane;
use super::library::Feature;
use crate::error::{Result, bail, ensure, invalid};
use crate::options::Liberties;
use crate::spirv::{Id, Instruction, Scalar};

fn integer_formula(op: Op) -> Option<&'static str> {
    Some(match op {
        Op::IAdd => "$0 + $1",
        Op::ISub => "$0 - $1",
        Op::IMul => "$0 * $1",
        Op::SNegate => "0u - $0",
        Op::UDiv => "$0 / divisor($0, $1)",
        Op::UMod => "$0 % divisor($0, $1)",
        Op::SDiv => "#0 / divisor(#0, #1)",
        Op::SRem => "#0 % divisor(#0, #1)",
        Op::SMod => "take_sign_of_divisor(#0 % divisor(#0, #1), #1)",
        Op::Not => "~$0",
        Op::BitwiseAnd => "$0 & $1",
        Op::BitwiseOr => "$0 | $1",
        Op::BitwiseXor => "$0 ^ $1",
        Op::ShiftLeftLogical => "$0 << shift_count(@0, $1)",
        Op::ShiftRightLogical => "$0 >> shift_count(@0, $1)",
        Op::ShiftRightArithmetic => "#0 >> shift_count(@0, $1)",
        Op::BitCount => "count_ones($0)",
        Op::IEqual => "$0 == $1",
        Op::INotEqual => "$0 != $1",
        Op::ULessThan => "$0 < $1",
        Op::ULessThanEqual => "$0 <= $1",
        Op::UGreaterThan => "$0 > $1",
        Op::UGreaterThanEqual => "$0 >= $1",
        Op::SLessThan => "#0 < #1",
        Op::SLessThanEqual => "#0 <= #1",
        Op::SGreaterThan => "#0 > #1",
        Op::SGreaterThanEqual => "#0 >= #1",
        _ => return None,
    })
}

/// Those that need the library, and so a whole number of bytes.
fn bit_field_formula(op: Op) -> Option<&'static str> {
    Some(match op {
        Op::BitReverse => "cl::reverse(@0)",
        Op::BitFieldInsert => "cl::insert_field(@0, @1, $2, $3)",
        Op::BitFieldUExtract => "cl::extract_field(@0, $1, $2)",
        Op::BitFieldSExtract => "cl::extract_field(#0, $1, $2)",
        _ => return None,
    })
}

fn float_formula(op: Op) -> Option<&'static str> {
    Some(match op {
        Op::FAdd => "$0 + $1",
        Op::FSub => "$0 - $1",
        Op::FMul | Op::VectorTimesScalar => "$0 * $1",
        Op::FDiv => "$0 / $1",
        Op::FRem => "cl::fmod($0, $1)",
        Op::FMod => "take_sign_of_divisor(cl::fmod($0, $1), $1)",
        Op::FNegate => "-@0",
        Op::FOrdEqual => "$0 == $1",
        Op::FOrdNotEqual | Op::LessOrGreater => "($0 < $1) | ($0 > $1)",
        Op::FOrdLessThan => "$0 < $1",
        Op::FOrdLessThanEqual => "$0 <= $1",
        Op::FOrdGreaterThan => "$0 > $1",
        Op::FOrdGreaterThanEqual => "$0 >= $1",
        Op::FUnordEqual => "!(($0 < $1) | ($0 > $1))",
        Op::FUnordNotEqual => "$0 != $1",
        Op::FUnordLessThan => "!($0 >= $1)",
        Op::FUnordLessThanEqual => "!($0 > $1)",
        Op::FUnordGreaterThan => "!($0 <= $1)",
        Op::FUnordGreaterThanEqual => "!($0 < $1)",
        Op::Ordered => "!(is_nan($0) | is_nan($1))",
        Op::Unordered => "is_nan($0) | is_nan($1)",
        Op::IsNan => "is_nan($0)",
        Op::IsInf => "is_infinite(@0)",
        Op::IsFinite => "is_finite(@0)",
        Op::IsNormal => "is_normal(@0)",
        Op::SignBitSet => "sign_bit(@0)",
        _ => return None,
    })
}

fn logical_formula(op: Op) -> Option<&'static str> {
    Some(match op {
        Op::LogicalAnd => "$0 & $1",
        Op::LogicalOr => "$0 | $1",
        Op::LogicalNot => "!$0",
        Op::LogicalEqual => "$0 == $1",
        Op::LogicalNotEqual => "$0 != $1",
        _ => return None,
    })
}

/// Fills in a formula. `@n` is operand `n` as it is, `$n` is widened, and `#n` is signed.
pub fn fill(formula: &str, lanes: &[Lane]) -> Result<String> {
    let (mut text, mut characters) = (String::new(), formula.chars());
    while let Some(character) = characters.next() {
        if !matches!(character, '@' | '$' | '#') {
            text.push(character);
            continue;
        }
        let lane = characters.next().and_then(|digit| lanes.get(digit.to_digit(10)? as usize));
        let lane = lane.ok_or_else(|| invalid!("an operand is missing"))?;
        text += &if character == '$' { lane.wide() } else { lane.with_sign(character == '#') };
    }
    Ok(text)
}

impl Body<'_, '_> {
    /// Applies a [`fill`] formula to each lane of `operands`, whose types must be `allowed`.
    pub fn formula(
        &mut self,
        instruction: &Instruction,
        operands: &[Id],
        formula: &str,
        allowed: impl Fn(Scalar) -> bool,
    ) -> Result<()> {
        self.lanewise(instruction, operands, |lanes, _| {
            ensure!(lanes.iter().all(|lane| allowed(lane.scalar)), "an operand is of the wrong type");
            fill(formula, lanes)
        })
    }

    pub fn arithmetic(&mut self, instruction: &Instruction) -> Option<Result<()>> {
        let (op, operands) = (instruction.op, instruction.operands);
        Some(if let Some(formula) = integer_formula(op) {
            self.integer_arithmetic(instruction, formula)
        } else if let Some(formula) = float_formula(op) {
            self.float_arithmetic(instruction, formula)
        } else if let Some(formula) = logical_formula(op) {
            self.formula(instruction, operands, formula, |scalar| scalar == Scalar::Bool)
        } else if let Some(formula) = bit_field_formula(op) {
            self.uses(Feature::Integer);
            self.formula(instruction, operands, formula, |scalar| scalar.is_int() && !scalar.is_odd())
        } else {
            match op {
                Op::IAddCarry => self.two_results(instruction, 0, "$0 + $1", "cl::carries(@0, @1)"),
                Op::ISubBorrow => self.two_results(instruction, 0, "$0 - $1", "$0 < $1"),
                Op::UMulExtended => self.two_results(instruction, 0, "$0 * $1", "cl::mul_hi(@0, @1)"),
                Op::SMulExtended => self.two_results(instruction, 0, "$0 * $1", "cl::mul_hi(#0, #1)"),
                Op::Dot => self.geometric(instruction, "dot", operands),
                Op::Any => self.fold(instruction, " | "),
                Op::All => self.fold(instruction, " & "),
                _ => return None,
            }
        })
    }

    fn integer_arithmetic(&mut self, instruction: &Instruction, formula: &str) -> Result<()> {
        // Signed C++ arithmetic is how a compiler learns that a 32-bit index cannot wrap.
        let cannot_wrap = self.module.decorations(instruction.result).no_signed_wrap
            && matches!(instruction.op, Op::IAdd | Op::ISub | Op::IMul)
            && self.result_scalar(instruction)? == Scalar::Int(32);
        let formula = if cannot_wrap { &formula.replace('$', "#") } else { formula };
        let first = self.module.type_of(instruction.operand(0)?)?.scalar();
        let is_shift = formula.contains("shift_count");
        self.formula(instruction, instruction.operands, formula, |scalar| {
            scalar.is_int() && (is_shift || Some(scalar) == first)
        })
    }

    fn float_arithmetic(&mut self, instruction: &Instruction, formula: &str) -> Result<()> {
        let decorations = self.module.decorations(instruction.result);
        let nearest = decorations.rounding.is_none_or(|mode| mode == FPRoundingMode::RTE as u32);
        ensure!(nearest, "only conversions may have a rounding mode");
        let fast = decorations.fast_math;
        match instruction.op {
            Op::FAdd | Op::FSub | Op::FMul | Op::VectorTimesScalar => {
                self.unit.restrict(Liberties {
                    contraction: fast.contraction(),
                    reassociation: fast.reassociation(),
                    approximation: fast.approximation(),
                });
            }
            Op::FRem | Op::FMod => self.uses(Feature::Math),
            _ => {}
        }
        let terms = self.fusable_terms(instruction).filter(|_| !self.unit.is_for_host);
        let formula = match &terms {
            Some(terms) => &(0..terms.len()).map(|index| format!("${index}")).collect::<Vec<_>>().join(" + "),
            None if instruction.op == Op::FDiv && fast.reciprocal() => "quick_divide($0, $1)",
            None => formula,
        };
        let first = self.module.type_of(instruction.operand(0)?)?.scalar();
        self.formula(instruction, terms.as_deref().unwrap_or(instruction.operands), formula, |scalar| {
            scalar.is_float() && Some(scalar) == first
        })
    }

    /// Defines a struct of two members, each shaped like the two operands that start at `from`.
    pub fn two_results(
        &mut self,
        instruction: &Instruction,
        from: usize,
        first: &str,
        second: &str,
    ) -> Result<()> {
        let (a, b) = (instruction.operand(from)?, instruction.operand(from + 1)?);
        let (a, ty) = (self.value(a)?, self.result_type(instruction)?);
        let b = self.value_like(b, a.ty)?;
        self.uses(Feature::Integer);
        self.define(instruction, format_args!("{ty}{{}}"))?;
        for (member, formula) in [(0, first), (1, second)] {
            let (member, offset) = self.module.part(ty, member)?;
            for index in 0..a.ty.lanes() {
                let lanes = [a.lane(index)?, b.lane(index)?];
                let operand = lanes[0].scalar;
                // DPC++ leaves a carry as the `bool` that it is in LLVM.
                let scalar = member.scalar().filter(|&scalar| scalar == Scalar::Bool).unwrap_or(operand);
                let fits = member.lanes() == a.ty.lanes() && member.scalar() == Some(scalar);
                ensure!(operand.is_int() && !operand.is_odd() && fits, "an operand is of the wrong type");
                let (offset, value) =
                    (offset + u64::from(index) * scalar.size(), scalar.wrap(fill(formula, &lanes)?));
                self.statement(format_args!("store<1>(ptr(&v{}) + {offset}, {value})", instruction.result));
            }
        }
        Ok(())
    }

    fn fold(&mut self, instruction: &Instruction, operator: &str) -> Result<()> {
        let lanes = self.value(instruction.operand(0)?)?.lanes()?;
        let texts: Vec<_> = match lanes[0].scalar {
            Scalar::Bool => lanes.into_iter().map(|lane| lane.text).collect(),
            // DPC++ passes integers, whose top bits count, as in OpenCL C.
            Scalar::Int(_) => lanes.iter().map(|lane| format!("({} < 0)", lane.signed())).collect(),
            _ => bail!("an operand is of the wrong type"),
        };
        self.define_lanes(instruction, vec![texts.join(operator)])
    }
}
