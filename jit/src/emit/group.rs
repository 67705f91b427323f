//! Barriers, and what work-groups and sub-groups compute together.

use rspirv::spirv::{GroupOperation, Op, Scope};

use super::arithmetic::fill;
use super::body::Body;
use super::cpp::list;
use super::library::Feature;
use super::memory::Access;
use crate::error::{Result, bail, ensure};
use crate::limits;
use crate::spirv::{Id, Instruction, Scalar};

/// Two rounds of one 8-byte result from each sub-group. See `WorkGroup` in `device/group.hpp`.
const EXCHANGE_BYTES: u64 = 2 * 8 * (limits::GROUP_ITEMS as u64 / 32);

/// The operator of a reduction or a scan, applied to operand 0.
fn operator(op: Op) -> Option<&'static str> {
    use Op::*;
    Some(match op {
        GroupIAdd | GroupFAdd | GroupNonUniformIAdd | GroupNonUniformFAdd => "Add{}, @0",
        GroupIMulKHR | GroupFMulKHR | GroupNonUniformIMul | GroupNonUniformFMul => "Multiply{}, @0",
        GroupUMin | GroupFMin | GroupNonUniformUMin | GroupNonUniformFMin => "Min{}, @0",
        GroupUMax | GroupFMax | GroupNonUniformUMax | GroupNonUniformFMax => "Max{}, @0",
        GroupSMin | GroupNonUniformSMin => "Min{}, #0",
        GroupSMax | GroupNonUniformSMax => "Max{}, #0",
        GroupBitwiseAndKHR | GroupNonUniformBitwiseAnd => "And{}, @0",
        GroupBitwiseOrKHR | GroupNonUniformBitwiseOr => "Or{}, @0",
        GroupBitwiseXorKHR | GroupNonUniformBitwiseXor => "Xor{}, @0",
        GroupLogicalAndKHR | GroupNonUniformLogicalAnd => "And{}, bool(@0)",
        GroupLogicalOrKHR | GroupNonUniformLogicalOr => "Or{}, bool(@0)",
        GroupLogicalXorKHR | GroupNonUniformLogicalXor => "Xor{}, bool(@0)",
        _ => return None,
    })
}

/// The formula for an instruction whose first operand is a scope. `GROUP` is who takes part.
fn scoped_formula(op: Op) -> Option<&'static str> {
    use Op::*;
    Some(match op {
        GroupAll | GroupNonUniformAll => "!any(GROUP, !@0)",
        GroupAny | GroupNonUniformAny => "any(GROUP, @0)",
        GroupNonUniformElect => "is_first(GROUP)",
        GroupNonUniformBroadcastFirst => "broadcast_first(GROUP, @0)",
        GroupNonUniformBroadcast | GroupNonUniformShuffle => "broadcast(GROUP, @0, u32(@1))",
        GroupNonUniformShuffleXor => "broadcast(GROUP, @0, lane_id(item) ^ u32(@1))",
        GroupNonUniformShuffleUp => "broadcast(GROUP, @0, lane_id(item) - u32(@1))",
        GroupNonUniformShuffleDown => "broadcast(GROUP, @0, lane_id(item) + u32(@1))",
        _ => return None,
    })
}

impl Body<'_, '_> {
    pub fn group(&mut self, instruction: &Instruction) -> Option<Result<()>> {
        use Op::*;
        let (op, operands) = (instruction.op, instruction.operands);
        // Shuffles that take two values are usually given the same one twice.
        let one_value = operands.first() == operands.get(1);
        Some(match op {
            ControlBarrierArriveINTEL => Ok(()),
            MemoryBarrier => self.memory_barrier(instruction),
            GroupAsyncCopy => self.async_copy(instruction),
            GroupWaitEvents => self.wait_for_copies(instruction),
            GroupBroadcast => self.broadcast(instruction),
            GroupNonUniformAllEqual => self.all_equal(instruction),
            GroupNonUniformBallot => self.ballot(instruction),
            GroupNonUniformInverseBallot
            | GroupNonUniformBallotBitExtract
            | GroupNonUniformBallotBitCount
            | GroupNonUniformBallotFindLSB
            | GroupNonUniformBallotFindMSB => self.read_ballot(instruction),
            SubgroupShuffleINTEL => self.intel_shuffle(instruction, "broadcast(GROUP, @0, @1)"),
            SubgroupShuffleXorINTEL => {
                self.intel_shuffle(instruction, "broadcast(GROUP, @0, lane_id(item) ^ @1)")
            }
            SubgroupShuffleDownINTEL if one_value => {
                self.intel_shuffle(instruction, "broadcast(GROUP, @0, lane_id(item) + @2)")
            }
            SubgroupShuffleUpINTEL if one_value => {
                self.intel_shuffle(instruction, "broadcast(GROUP, @0, lane_id(item) - @2)")
            }
            SubgroupShuffleDownINTEL => {
                self.intel_shuffle(instruction, "shuffle_two(GROUP, @0, @1, lane_id(item) + @2)")
            }
            SubgroupShuffleUpINTEL => {
                self.intel_shuffle(instruction, "shuffle_two(GROUP, @0, @1, WIDTH + lane_id(item) - @2)")
            }
            SubgroupBlockReadINTEL => self.block_read(instruction),
            SubgroupBlockWriteINTEL => self.block_write(instruction),
            _ => match (operator(op), scoped_formula(op)) {
                (Some(operator), _) => self.combine(instruction, operator),
                (_, Some(formula)) => self.collective(instruction, instruction.operands_from(1), formula),
                _ => return None,
            },
        })
    }

    fn waits(&mut self) {
        self.unit.features.extend([Feature::GroupShape, Feature::Waits, Feature::Lockstep]);
    }

    fn sub_group(&mut self) -> String {
        self.waits();
        self.uses(Feature::Collectives);
        format!("whole_sub_group(item, {})", self.take_sites(1))
    }

    /// Who takes part in an instruction whose first operand is a scope.
    fn participants(&mut self, instruction: &Instruction) -> Result<String> {
        let non_uniform = (Op::GroupNonUniformElect as u32..=Op::GroupNonUniformQuadSwap as u32)
            .contains(&(instruction.op as u32));
        let scope = self.module.integer(instruction.operand(0)?)?;
        let sub_group = self.sub_group();
        match Scope::from_u32(scope as u32) {
            Some(Scope::Subgroup) if non_uniform => {
                self.uses(Feature::Divergence);
                Ok(format!("active_lanes(item, {})", self.take_sites(1)))
            }
            Some(Scope::Subgroup) => Ok(sub_group),
            Some(Scope::Workgroup) if !non_uniform => {
                let exchange = match self.unit.exchange {
                    Some(offset) => offset,
                    None => self.unit.reserve_local(EXCHANGE_BYTES, 8)?,
                };
                self.unit.exchange = Some(exchange);
                Ok(format!("WorkGroup{{{sub_group}, item.local_memory + {exchange}}}"))
            }
            _ => bail!("scope {scope} is not supported"),
        }
    }

    fn collective(&mut self, instruction: &Instruction, operands: &[Id], formula: &str) -> Result<()> {
        let group = self.participants(instruction)?;
        let is_number = |scalar: Scalar| scalar != Scalar::Pointer && !scalar.is_odd();
        self.formula(instruction, operands, &formula.replace("GROUP", &group), is_number)
    }

    fn intel_shuffle(&mut self, instruction: &Instruction, formula: &str) -> Result<()> {
        let group = self.sub_group();
        self.formula(instruction, instruction.operands, &formula.replace("GROUP", &group), |_| true)
    }

    fn combine(&mut self, instruction: &Instruction, operator: &str) -> Result<()> {
        let formula = match GroupOperation::from_u32(instruction.operand(1)?) {
            Some(GroupOperation::Reduce) => format!("reduce(GROUP, {operator})"),
            Some(GroupOperation::InclusiveScan) => format!("scan<true>(GROUP, {operator})"),
            Some(GroupOperation::ExclusiveScan) => format!("scan<false>(GROUP, {operator})"),
            Some(GroupOperation::ClusteredReduce) => format!("reduce_cluster(GROUP, {operator}, @1)"),
            _ => bail!("this group operation is not supported"),
        };
        self.collective(instruction, instruction.operands_from(2), &formula)
    }

    fn broadcast(&mut self, instruction: &Instruction) -> Result<()> {
        let [_, value, source] = instruction.leading()?;
        let source = self.value(source)?.lanes()?;
        ensure!(source.len() <= 3 && source[0].scalar.is_int(), "the local id is of the wrong type");
        self.collective(
            instruction,
            &[value],
            &format!("broadcast(GROUP, @0, linear_id(item, {}))", list(source)),
        )
    }

    fn all_equal(&mut self, instruction: &Instruction) -> Result<()> {
        let group = self.participants(instruction)?;
        let lanes = self.value(instruction.operand(1)?)?.lanes()?;
        let equal: Vec<_> = lanes.iter().map(|lane| format!("all_equal({group}, {lane})")).collect();
        self.define_lanes(instruction, vec![equal.join(" && ")])
    }

    fn ballot(&mut self, instruction: &Instruction) -> Result<()> {
        let group = self.participants(instruction)?;
        let predicate = self.scalar(instruction.operand(1)?, |scalar| scalar == Scalar::Bool)?;
        self.define(instruction, format_args!("mask_words(ballot({group}, {predicate}))"))
    }

    fn read_ballot(&mut self, instruction: &Instruction) -> Result<()> {
        let counts = instruction.op == Op::GroupNonUniformBallotBitCount;
        let words = self.value(instruction.operand(if counts { 2 } else { 1 })?)?;
        let mask = fill("((u64(@1) << 32 | @0) & all_lanes(item))", &words.lanes()?)?;
        self.uses(Feature::GroupShape);
        let expression = match instruction.op {
            Op::GroupNonUniformInverseBallot => format!("{mask} >> lane_id(item) & 1"),
            Op::GroupNonUniformBallotBitExtract => {
                format!("{mask} >> {} % 64 & 1", self.integer(instruction.operand(2)?)?)
            }
            Op::GroupNonUniformBallotFindLSB => format!("trailing_zeros({mask})"),
            Op::GroupNonUniformBallotFindMSB => format!("63 - leading_zeros({mask})"),
            _ => match GroupOperation::from_u32(instruction.operand(1)?) {
                Some(GroupOperation::Reduce) => format!("count_ones({mask})"),
                Some(GroupOperation::InclusiveScan) => {
                    format!("count_ones({mask} & first_lanes(lane_id(item) + 1))")
                }
                Some(GroupOperation::ExclusiveScan) => {
                    format!("count_ones({mask} & first_lanes(lane_id(item)))")
                }
                _ => bail!("this group operation is not supported"),
            },
        };
        self.define_lanes(instruction, vec![expression])
    }

    pub fn control_barrier(&mut self, instruction: &Instruction) -> Result<()> {
        let [execution, memory, semantics] = instruction.leading::<3>()?.map(|id| self.integer(id));
        self.unit.features.extend([Feature::GroupShape, Feature::Waits]);
        if !self.module.integer(instruction.operand(0)?).is_ok_and(|scope| scope == Scope::Workgroup as u64) {
            self.uses(Feature::Lockstep);
        }
        let site = self.take_sites(1);
        self.statement(format_args!(
            "control_barrier(item, {site}, {}, {}, {})",
            execution?, memory?, semantics?
        ));
        Ok(())
    }

    fn memory_barrier(&mut self, instruction: &Instruction) -> Result<()> {
        let [scope, semantics] = instruction.leading::<2>()?.map(|id| self.integer(id));
        self.uses(Feature::Fence);
        let site = self.take_sites(1);
        self.statement(format_args!("memory_barrier(item, {site}, {}, {})", scope?, semantics?));
        Ok(())
    }

    /// The group shares the copy out and does it at once, so waiting for it is a barrier.
    fn async_copy(&mut self, instruction: &Instruction) -> Result<()> {
        let [scope, target, source, count, stride, event] = instruction.leading()?;
        let element = self.module.pointee_of(target)?;
        let to_local = self.module.type_of(target)?.pointer()?.0 == rspirv::spirv::StorageClass::Workgroup;
        let arguments =
            [self.integer(scope)?, self.pointer(target)?, self.pointer(source)?, self.integer(count)?];
        let (arguments, stride) = (list(arguments), self.integer(stride)?);
        let strides = if to_local { format!("1, {stride}") } else { format!("{stride}, 1") };
        self.waits();
        self.statement(format_args!("copy_together<{element}>(item, {arguments}, {strides})"));
        let event = self.value_like(event, self.result_type(instruction)?)?;
        self.define(instruction, event)
    }

    fn wait_for_copies(&mut self, instruction: &Instruction) -> Result<()> {
        let scope = self.integer(instruction.operand(0)?)?;
        self.waits();
        let site = self.take_sites(1);
        self.statement(format_args!("control_barrier(item, {site}, {scope}, {scope}, 0)"));
        Ok(())
    }

    /// The address of this work-item's `index`th element in a block that its sub-group moves.
    fn block_element(&mut self, pointer: Id, scalar: Scalar, index: u32) -> Result<String> {
        self.uses(Feature::GroupShape);
        Ok(format!("step<{}>({}, lane_id(item) + {index} * WIDTH)", scalar.size(), self.pointer(pointer)?))
    }

    fn block_read(&mut self, instruction: &Instruction) -> Result<()> {
        let (pointer, scalar) = (instruction.operand(0)?, self.result_scalar(instruction)?);
        let lanes = (0..self.result_type(instruction)?.lanes()).map(|index| {
            Ok(format!("load<{scalar}, {}>({})", scalar.size(), self.block_element(pointer, scalar, index)?))
        });
        let lanes = lanes.collect::<Result<_>>()?;
        self.define_lanes(instruction, lanes)
    }

    fn block_write(&mut self, instruction: &Instruction) -> Result<()> {
        let [pointer, value] = instruction.leading()?;
        for (index, lane) in (0..).zip(self.value(value)?.lanes()?) {
            let address = self.block_element(pointer, lane.scalar, index)?;
            self.statement(Access::aligned(lane.scalar.size()).store(&address, 0, lane));
        }
        Ok(())
    }
}
