//! Images. In a kernel an image is the address of its argument, and a sampler is its bits and number.

use rspirv::spirv::Op;

use super::body::Body;
use super::cpp::{Lane, list};
use super::library::Feature;
use crate::error::{Result, bail, ensure};
use crate::spirv::{Id, Image, Instruction, Kind, Scalar};

impl Body<'_, '_> {
    pub fn image(&mut self, instruction: &Instruction) -> Option<Result<()>> {
        let result = match instruction.op {
            Op::SampledImage => self.pair_with_sampler(instruction),
            Op::ImageRead => self.read_texel(instruction, "read"),
            Op::ImageSampleExplicitLod => self.read_texel(instruction, "sample"),
            Op::ImageWrite => self.write_texel(instruction),
            Op::ImageQuerySize | Op::ImageQuerySizeLod | Op::ImageQueryFormat | Op::ImageQueryOrder => {
                self.query(instruction)
            }
            _ => return None,
        };
        self.uses(Feature::Image);
        Some(result)
    }

    /// An image, sampled or not, as the library's view of it.
    fn view(&mut self, id: Id) -> Result<(Image, String)> {
        let value = self.value(id)?;
        let (Kind::Image(image) | Kind::SampledImage(image)) = value.ty.kind else {
            bail!("%{id} is not an image")
        };
        Ok((image, format!("view<{}, {}>({value})", image.dimensions, image.arrayed)))
    }

    /// The coordinates as three of one type. A layer comes last.
    fn coordinates(&mut self, image: Image, id: Id, may_be_float: bool) -> Result<String> {
        let value = self.value(id)?;
        let float = value.lane(0)?.scalar.is_float();
        ensure!(!float || may_be_float, "the coordinates are not integers");
        let source = |axis| {
            if image.arrayed && axis == 2 {
                Some(image.dimensions)
            } else {
                (axis < image.dimensions).then_some(axis)
            }
        };
        let text =
            |lane: Lane| if float { format!("f32({lane})") } else { format!("i32({})", lane.signed()) };
        let axes = (0..3).map(|axis| source(axis).map_or(Ok("0".into()), |lane| value.lane(lane).map(text)));
        Ok(format!(
            "vec<{}, 3>{{{{{}}}}}",
            if float { "f32" } else { "i32" },
            list(axes.collect::<Result<Vec<_>>>()?)
        ))
    }

    fn pair_with_sampler(&mut self, instruction: &Instruction) -> Result<()> {
        let [image, sampler] = instruction.leading()?;
        let (image, sampler) = (self.pointer(image)?, self.integer(sampler)?);
        let is_pair = matches!(self.result_type(instruction)?.kind, Kind::SampledImage(_));
        ensure!(is_pair, "the result is of the wrong type");
        self.define(instruction, format_args!("SampledImage{{{{u64({image}), {sampler}}}}}"))
    }

    fn read_texel(&mut self, instruction: &Instruction, function: &str) -> Result<()> {
        let ((image, view), ty) = (self.view(instruction.operand(0)?)?, self.result_type(instruction)?);
        ensure!(ty.lanes() == 4, "only results of four channels are supported");
        let (coordinates, scalar) = (
            self.coordinates(image, instruction.operand(1)?, function == "sample")?,
            self.result_scalar(instruction)?,
        );
        let channel = if scalar.is_float() { Scalar::Float(32) } else { Scalar::Int(32) };
        self.define(
            instruction,
            format_args!("convert_lanes<{scalar}>({function}<{channel}>({view}, {coordinates}))"),
        )
    }

    fn write_texel(&mut self, instruction: &Instruction) -> Result<()> {
        let [image, coordinates, texel] = instruction.leading()?;
        let ((image, view), texel) = (self.view(image)?, self.value(texel)?);
        ensure!(texel.ty.lanes() == 4, "only texels of four channels are supported");
        let channel = if texel.lane(0)?.scalar.is_float() { Scalar::Float(32) } else { Scalar::Int(32) };
        let coordinates = self.coordinates(image, coordinates, false)?;
        self.statement(format_args!("write({view}, {coordinates}, convert_lanes<{channel}>({texel}))"));
        Ok(())
    }

    fn query(&mut self, instruction: &Instruction) -> Result<()> {
        let (image, view) = self.view(instruction.operand(0)?)?;
        self.lanewise(instruction, &[], |_, index| {
            Ok(match instruction.op {
                Op::ImageQueryFormat => format!("u32({view}.image.type)"),
                Op::ImageQueryOrder => format!("u32({view}.image.order)"),
                _ => format!("{view}.image.size[{}]", if index < image.dimensions { index } else { 2 }),
            })
        })
    }
}
