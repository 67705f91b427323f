//! Types, and where their parts lie in memory.

use rspirv::spirv::{AccessQualifier, Dim, Op, StorageClass};

use super::{Id, Instruction, Specialized};
use crate::error::{Result, bail, ensure, invalid};
use crate::limits;

/// What one lane of a value holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Bool,
    /// Of 1 to 64 bits: LLVM narrows switches and loop counts to odd widths.
    Int(u32),
    Float(u32),
    Pointer,
}

impl Scalar {
    pub fn size(self) -> u64 {
        match self {
            Self::Bool => 1,
            Self::Int(bits) | Self::Float(bits) => u64::from(bits.div_ceil(8).next_power_of_two()),
            Self::Pointer => 8,
        }
    }

    /// The bits that a value may set.
    pub fn mask(self) -> u64 {
        match self {
            Self::Bool => 1,
            Self::Int(bits) | Self::Float(bits) => u64::MAX >> (64 - bits),
            Self::Pointer => u64::MAX,
        }
    }

    pub fn sign_extend(self, value: u64) -> i64 {
        let spare = self.mask().leading_zeros();
        (value << spare) as i64 >> spare
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Image {
    pub dimensions: u32,
    pub arrayed: bool,
    pub written: bool,
}

#[derive(Debug)]
pub enum Kind {
    Void,
    Scalar(Scalar),
    Pointer {
        class: StorageClass,
        pointee: Id,
    },
    Vector {
        element: Id,
        scalar: Scalar,
        count: u32,
    },
    Array {
        element: Id,
        count: u64,
    },
    /// Each member's type and offset.
    Struct(Vec<(Id, u64)>),
    Image(Image),
    Sampler,
    SampledImage(Image),
    Event,
}

#[derive(Debug)]
pub struct Type {
    pub kind: Kind,
    pub size: u64,
    pub alignment: u64,
    depth: u32,
}

impl Type {
    fn leaf(kind: Kind, size: u64) -> Self {
        Self { kind, size, alignment: size.max(1), depth: 0 }
    }

    fn of_scalar(scalar: Scalar) -> Self {
        Self::leaf(Kind::Scalar(scalar), scalar.size())
    }

    /// What a lane holds, unless this is an aggregate. Handles are a pointer or an integer.
    pub fn scalar(&self) -> Option<Scalar> {
        match self.kind {
            Kind::Scalar(scalar) | Kind::Vector { scalar, .. } => Some(scalar),
            Kind::Pointer { .. } | Kind::Image(_) | Kind::Event => Some(Scalar::Pointer),
            Kind::Sampler => Some(Scalar::Int(64)),
            Kind::Void | Kind::Array { .. } | Kind::Struct(_) | Kind::SampledImage(_) => None,
        }
    }

    /// The number of lanes, if this is a vector.
    pub fn vector_length(&self) -> Option<u32> {
        match self.kind {
            Kind::Vector { count, .. } => Some(count),
            _ => None,
        }
    }

    pub fn lanes(&self) -> u32 {
        self.vector_length().unwrap_or(1)
    }

    pub fn pointer(&self) -> Result<(StorageClass, Id)> {
        match self.kind {
            Kind::Pointer { class, pointee } => Ok((class, pointee)),
            _ => Err(invalid!("a pointer is expected")),
        }
    }
}

/// An address as a base, a fixed offset, and indices that are known only at run time.
#[derive(Default)]
pub struct Chain {
    pub offset: u64,
    /// Each index with its stride.
    pub steps: Vec<(Id, u64)>,
}

impl Specialized {
    pub(super) fn lay_out(&self, instruction: &Instruction) -> Result<Type> {
        let pointer = |class, pointee| match StorageClass::from_u32(class) {
            Some(class) => Ok(Type::leaf(Kind::Pointer { class, pointee }, 8)),
            None => Err(invalid!("storage class {class} is not supported")),
        };
        let laid_out = match (instruction.op, instruction.operands) {
            (Op::TypeVoid, _) => Type::leaf(Kind::Void, 0),
            (Op::TypeBool, _) => Type::of_scalar(Scalar::Bool),
            (Op::TypeInt, &[bits @ 1..=64, _]) => Type::of_scalar(Scalar::Int(bits)),
            (Op::TypeFloat, &[bits @ (16 | 32 | 64)]) => Type::of_scalar(Scalar::Float(bits)),
            (Op::TypePointer, &[class, pointee]) => pointer(class, pointee)?,
            (Op::TypeForwardPointer, &[_, class]) => pointer(class, 0)?,
            (Op::TypeVector, &[element, count @ 1..=64]) => {
                let scalar = match self.ty(element)?.kind {
                    Kind::Scalar(scalar) => scalar,
                    Kind::Pointer { .. } => Scalar::Pointer,
                    _ => bail!("its element is not a scalar"),
                };
                let size = scalar.size() * u64::from(count.next_power_of_two());
                Type::leaf(Kind::Vector { element, scalar, count }, size)
            }
            (Op::TypeArray, &[element, length]) => {
                let (count, of) = (self.integer(length)?, self.ty(element)?);
                let kind = Kind::Array { element, count };
                Type {
                    kind,
                    size: of.size.saturating_mul(count),
                    alignment: of.alignment,
                    depth: of.depth + 1,
                }
            }
            (Op::TypeStruct, _) => self.lay_out_struct(instruction)?,
            (Op::TypeImage, &[_, dim, 0, arrayed, 0, _, _, access]) => {
                ensure!(dim <= Dim::Dim3D as u32 && dim + arrayed.min(1) < 3, "this shape is not supported");
                let written = access != AccessQualifier::ReadOnly as u32;
                Type::leaf(Kind::Image(Image { dimensions: dim + 1, arrayed: arrayed != 0, written }), 8)
            }
            (Op::TypeSampledImage, &[image]) => match self.ty(image)?.kind {
                Kind::Image(image) => Type { alignment: 8, ..Type::leaf(Kind::SampledImage(image), 16) },
                _ => bail!("its operand is not an image"),
            },
            (Op::TypeSampler, _) => Type::leaf(Kind::Sampler, 8),
            (Op::TypeEvent, _) => Type::leaf(Kind::Event, 8),
            (_, operands) => {
                bail!("this type, with operands {:?}, is not supported", &operands[..operands.len().min(8)])
            }
        };
        ensure!(laid_out.size <= limits::TYPE_BYTES, "the type is over {} bytes", limits::TYPE_BYTES);
        ensure!(laid_out.depth <= limits::NESTING, "types nest more than {} deep", limits::NESTING);
        Ok(laid_out)
    }

    fn lay_out_struct(&self, instruction: &Instruction) -> Result<Type> {
        let packed = self.decorations(instruction.result).packed;
        let (mut members, mut size, mut alignment, mut depth) = (Vec::new(), 0u64, 1, 0);
        for id in self.members(instruction) {
            let member = self.ty(id)?;
            let member_alignment = if packed { 1 } else { member.alignment };
            let offset = size.next_multiple_of(member_alignment);
            members.push((id, offset));
            size = (offset + member.size).min(limits::TYPE_BYTES + 1);
            alignment = alignment.max(member_alignment);
            depth = depth.max(member.depth + 1);
        }
        Ok(Type { kind: Kind::Struct(members), size: size.next_multiple_of(alignment), alignment, depth })
    }

    /// The type and offset of one part of a composite.
    pub fn part(&self, composite: &Type, index: u64) -> Result<(&Type, u64)> {
        let found = match composite.kind {
            Kind::Struct(ref members) => members.get(index as usize).copied(),
            Kind::Array { element, count } if index < count => {
                Some((element, index * self.ty(element)?.size))
            }
            Kind::Vector { element, scalar, count } if index < count.into() => {
                Some((element, index * scalar.size()))
            }
            _ => None,
        };
        let (id, offset) = found.ok_or_else(|| invalid!("the composite has no part {index}"))?;
        Ok((self.ty(id)?, offset))
    }

    /// Follows the `indices` of an access chain from a pointer to `pointee`.
    pub fn chain(&self, op: Op, pointee: Id, indices: &[Id]) -> Result<Chain> {
        let mut chain = Chain::default();
        let mut current = self.ty(pointee)?;
        let first_steps_over_pointees = matches!(op, Op::PtrAccessChain | Op::InBoundsPtrAccessChain);
        for (position, &index) in indices.iter().enumerate() {
            current = match current.kind {
                _ if position == 0 && first_steps_over_pointees => current,
                Kind::Array { element, .. } | Kind::Vector { element, .. } => self.ty(element)?,
                _ => {
                    let (member, offset) = self.part(current, self.integer(index)?)?;
                    chain.offset = chain.offset.wrapping_add(offset);
                    current = member;
                    continue;
                }
            };
            match self.signed_literal(index) {
                Some(index) => {
                    chain.offset = chain.offset.wrapping_add((index as u64).wrapping_mul(current.size))
                }
                None => chain.steps.push((index, current.size)),
            }
        }
        Ok(chain)
    }
}
