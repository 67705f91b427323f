//! The decorations that change what a kernel means.

use std::sync::Arc;

use rspirv::spirv::{Decoration, FPFastMathMode, FunctionParameterAttribute, LinkageType};

use super::Instruction;
use crate::error::{Result, ensure};
use crate::limits;

/// The number that DPC++ used for `HostAccessINTEL` before it was registered.
const EARLY_HOST_ACCESS: u32 = 6147;

#[derive(Clone, Default)]
pub struct Decorations {
    pub alignment: Option<u64>,
    pub built_in: Option<u32>,
    pub by_value: bool,
    pub constant: bool,
    pub fast_math: FastMath,
    /// The name by which the host reads and writes a device global.
    pub host_name: Option<Arc<str>>,
    pub imported: bool,
    pub link_name: Option<Arc<str>>,
    pub no_alias: bool,
    pub no_signed_wrap: bool,
    pub packed: bool,
    pub rounding: Option<u32>,
    pub saturated: bool,
    pub specialization_id: Option<u32>,
}

/// The liberties that a floating-point instruction allows.
#[derive(Clone, Copy, Default)]
pub struct FastMath(u32);

impl FastMath {
    fn allows(self, bits: u32) -> bool {
        self.0 & FPFastMathMode::FAST.bits() != 0 || self.0 & bits == bits
    }

    /// SPIR-V has no bit for this. DPC++'s fast math gives it along with all of these.
    pub fn approximation(self) -> bool {
        self.reciprocal() && self.contraction() && self.reassociation()
    }

    pub fn reciprocal(self) -> bool {
        self.allows(0x8)
    }

    pub fn contraction(self) -> bool {
        self.allows(0x1_0000)
    }

    /// Compilers reassociate only where the sign of a zero does not matter either.
    pub fn reassociation(self) -> bool {
        self.allows(0x2_0004)
    }
}

impl Decorations {
    /// Takes in one `OpDecorate`.
    pub fn add(&mut self, instruction: &Instruction) -> Result<()> {
        let number = instruction.operand(1)?;
        let argument = || instruction.operand(2);
        let decoration = match number {
            EARLY_HOST_ACCESS => Some(Decoration::HostAccessINTEL),
            _ => Decoration::from_u32(number),
        };
        match decoration {
            Some(Decoration::Alignment) => self.alignment = Some(alignment(argument()?)?),
            Some(Decoration::BuiltIn) => self.built_in = Some(argument()?),
            Some(Decoration::Constant) => self.constant = true,
            Some(Decoration::CPacked) => self.packed = true,
            Some(Decoration::FPFastMathMode) => self.fast_math = FastMath(argument()?),
            Some(Decoration::FPRoundingMode) => self.rounding = Some(argument()?),
            Some(Decoration::FuncParamAttr) => {
                self.by_value |= argument()? == FunctionParameterAttribute::ByVal as u32;
                self.no_alias |= argument()? == FunctionParameterAttribute::NoAlias as u32;
            }
            Some(Decoration::HostAccessINTEL) => self.host_name = Some(instruction.string(3)?.0.into()),
            Some(Decoration::LinkageAttributes) => {
                let (name, rest) = instruction.string(2)?;
                self.link_name = Some(name.into());
                self.imported = rest.first() == Some(&(LinkageType::Import as u32));
            }
            Some(Decoration::NoSignedWrap) => self.no_signed_wrap = true,
            Some(Decoration::SaturatedConversion) => self.saturated = true,
            Some(Decoration::SpecId) => self.specialization_id = Some(argument()?),
            _ => {}
        }
        Ok(())
    }

    /// Takes in those of a decoration group.
    pub fn merge(&mut self, group: &Self) {
        self.alignment = self.alignment.or(group.alignment);
        self.built_in = self.built_in.or(group.built_in);
        self.by_value |= group.by_value;
        self.constant |= group.constant;
        self.packed |= group.packed;
        self.rounding = self.rounding.or(group.rounding);
        self.saturated |= group.saturated;
    }
}

/// Checks an alignment. 0 promises nothing.
pub fn alignment(bytes: u32) -> Result<u64> {
    ensure!(bytes == 0 || bytes.is_power_of_two(), "the alignment {bytes} is not a power of two");
    Ok(u64::from(bytes).clamp(1, limits::ALIGNMENT))
}
