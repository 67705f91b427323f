//! One pass over a module's words, which notes where everything is and interprets no function.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use rspirv::spirv::{AddressingModel, ExecutionMode, ExecutionModel, MAGIC_NUMBER, Op};

use super::{Decorations, Id, Instruction};
use crate::error::{Result, bail, ensure, invalid};
use crate::limits;

const HEADER_WORDS: usize = 5;

/// What an entry point asks of its launches.
#[derive(Clone, Copy, Default)]
pub struct Modes {
    pub group_size: Option<[u32; 3]>,
    pub sub_group_size: Option<u32>,
    /// One that would change results and that we cannot honour.
    pub unsupported: Option<ExecutionMode>,
}

#[derive(Default)]
pub struct Binary {
    words: Vec<u32>,
    pub digest: u128,
    /// For each id, the position of the instruction that defines it, or 0.
    definitions: Vec<u32>,
    decorations: HashMap<Id, Decorations>,
    names: HashMap<Id, usize>,
    modes: HashMap<Id, Modes>,
    pub entry_points: Vec<(String, Id)>,
    /// Types, variables and functions at module scope, and specialization constants, each in order.
    pub types: Vec<usize>,
    pub variables: Vec<Id>,
    pub functions: Vec<Id>,
    pub specializable: HashMap<u32, Id>,
    /// The imports of `OpenCL.std`, and of the instruction sets that change no result.
    pub opencl_sets: HashSet<Id>,
    debugging_sets: HashSet<Id>,
    /// The first opcode at module scope that the grammar lacks, which may define an id.
    unknown: Option<String>,
}

impl Binary {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        ensure!(bytes.len() <= limits::MODULE_BYTES, "the module is over {} bytes", limits::MODULE_BYTES);
        let (words, excess) = bytes.as_chunks();
        let words: Vec<u32> = words.iter().map(|&word| u32::from_le_bytes(word)).collect();
        ensure!(words.len() >= HEADER_WORDS && words[0] == MAGIC_NUMBER, "this is not a SPIR-V module");
        ensure!(excess.is_empty(), "the module ends within a word");
        let bound = words[3];
        ensure!(bound <= limits::ID_BOUND, "the id bound {bound} is over {}", limits::ID_BOUND);

        let digest = xxhash_rust::xxh3::xxh3_128(bytes);
        let mut binary = Self { digest, definitions: vec![0; bound as usize], ..Self::default() };
        let (mut position, mut in_function) = (HEADER_WORDS, false);
        while position < words.len() {
            let instruction = Instruction::decode(&words, position)?;
            binary.note(&instruction, &mut in_function).map_err(|error| error.within(instruction))?;
            position = instruction.end;
        }
        ensure!(!in_function, "the module ends within a function");
        Ok(Self { words, ..binary })
    }

    fn note(&mut self, instruction: &Instruction, in_function: &mut bool) -> Result<()> {
        let id = instruction.result;
        // With -g, DPC++ repeats some instructions for debuggers, ids and all. Nothing else uses those ids.
        if id != 0 && !self.is_for_debuggers(instruction) {
            match self.definitions.get_mut(id as usize) {
                Some(slot @ 0) => *slot = instruction.start as u32,
                Some(_) => bail!("%{id} is defined twice"),
                None => bail!("%{id} is past the module's id bound"),
            }
        }
        match instruction.op {
            Op::Function => {
                ensure!(!*in_function, "the function before it has no end");
                *in_function = true;
                self.functions.push(id);
            }
            Op::FunctionEnd => *in_function = false,
            _ if *in_function => {}
            _ => self.note_at_module_scope(instruction)?,
        }
        Ok(())
    }

    fn note_at_module_scope(&mut self, instruction: &Instruction) -> Result<()> {
        match instruction.op {
            Op::MemoryModel => ensure!(
                instruction.operand(0)? == AddressingModel::Physical64 as u32,
                "only kernels with 64-bit addresses (spir64) are supported"
            ),
            Op::EntryPoint if instruction.operand(0)? == ExecutionModel::Kernel as u32 => {
                self.entry_points.push((instruction.string(2)?.0, instruction.operand(1)?));
            }
            Op::ExecutionMode | Op::ExecutionModeId => self.note_mode(instruction)?,
            Op::ExtInstImport => match &*instruction.string(0)?.0 {
                "OpenCL.std" => _ = self.opencl_sets.insert(instruction.result),
                name if name.starts_with("NonSemantic.")
                    || name.contains("DebugInfo")
                    || name == "SPIRV.debug" =>
                {
                    self.debugging_sets.insert(instruction.result);
                }
                _ => {}
            },
            Op::Name => drop(self.names.insert(instruction.operand(0)?, instruction.start)),
            Op::Decorate => self.decorations_mut(instruction.operand(0)?)?.add(instruction)?,
            Op::GroupDecorate => {
                let group = self.decorations(instruction.operand(0)?).clone();
                for &target in instruction.operands_from(1) {
                    self.decorations_mut(target)?.merge(&group);
                }
            }
            Op::Variable => self.variables.push(instruction.result),
            Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse => {
                let number = self.decorations(instruction.result).specialization_id;
                self.specializable.extend(number.map(|number| (number, instruction.result)));
            }
            op if op.is_type() => self.types.push(instruction.start),
            _ if !instruction.is_known() => drop(self.unknown.get_or_insert_with(|| instruction.to_string())),
            _ => {}
        }
        Ok(())
    }

    fn note_mode(&mut self, instruction: &Instruction) -> Result<()> {
        use ExecutionMode as Mode;
        let modes = self.modes.entry(instruction.operand(0)?).or_default();
        match Mode::from_u32(instruction.operand(1)?) {
            Some(Mode::LocalSize) => {
                let [_, _, x, y, z] = instruction.leading()?;
                modes.group_size = Some([x, y, z]);
            }
            Some(Mode::SubgroupSize) => modes.sub_group_size = Some(instruction.operand(2)?),
            mode @ Some(
                Mode::LocalSizeId
                | Mode::RoundingModeRTZ
                | Mode::RoundingModeRTPINTEL
                | Mode::RoundingModeRTNINTEL
                | Mode::DenormFlushToZero,
            ) => modes.unsupported = mode,
            _ => {}
        }
        Ok(())
    }

    fn decorations_mut(&mut self, id: Id) -> Result<&mut Decorations> {
        ensure!((id as usize) < self.definitions.len(), "%{id} is past the module's id bound");
        Ok(self.decorations.entry(id).or_default())
    }

    pub fn decorations(&self, id: Id) -> &Decorations {
        static NONE: LazyLock<Decorations> = LazyLock::new(Decorations::default);
        self.decorations.get(&id).unwrap_or(&NONE)
    }

    pub fn is_for_debuggers(&self, instruction: &Instruction) -> bool {
        match instruction.op {
            Op::ExtInst => instruction.operands.first().is_some_and(|set| self.debugging_sets.contains(set)),
            op => matches!(op, Op::Line | Op::NoLine),
        }
    }

    pub fn modes(&self, entry_point: Id) -> Modes {
        self.modes.get(&entry_point).copied().unwrap_or_default()
    }

    pub fn at(&self, position: usize) -> Result<Instruction<'_>> {
        Instruction::decode(&self.words, position)
    }

    pub fn instructions_from(&self, position: usize) -> impl Iterator<Item = Instruction<'_>> {
        let at = |position| (position < self.words.len()).then(|| self.at(position).ok()).flatten();
        std::iter::successors(at(position), move |previous| at(previous.end))
    }

    pub fn definition(&self, id: Id) -> Result<Instruction<'_>> {
        match (self.definitions.get(id as usize), &self.unknown) {
            (Some(&position), _) if position != 0 => self.at(position as usize),
            (_, Some(unknown)) => Err(invalid!("%{id} is not defined, unless by the unsupported {unknown}")),
            (_, None) => Err(invalid!("%{id} is not defined")),
        }
    }

    /// The operands of a struct or a composite, which may run on into further instructions.
    pub fn members<'m>(&'m self, instruction: &Instruction<'m>) -> impl Iterator<Item = Id> + use<'m> {
        let continuations = self.instructions_from(instruction.end).take_while(|next| {
            matches!(
                next.op,
                Op::TypeStructContinuedINTEL
                    | Op::ConstantCompositeContinuedINTEL
                    | Op::SpecConstantCompositeContinuedINTEL
            )
        });
        instruction.operands.iter().chain(continuations.flat_map(|next| next.operands)).copied()
    }

    /// The name that `id` links by, or else its debugging name.
    pub fn name(&self, id: Id) -> Option<String> {
        match &self.decorations(id).link_name {
            Some(name) => Some(name.to_string()),
            None => Some(self.at(*self.names.get(&id)?).ok()?.string(1).ok()?.0),
        }
    }
}
