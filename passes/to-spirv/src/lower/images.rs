//! Textures and typed buffers: texels, sampling, gathers and queries.

use super::Lowering;
use super::bindings::Role;
use super::build::{constant_bits, is_non_uniform, pointee};
use hlsl_ir::{Op, Result, Type, Value, Values};
use hlsl_language::{Constant, Scalar};
use hlsl_resource_dialect::{self as resource, Handle, Resource};
use hlsl_spirv_dialect::{Core, Image, NON_UNIFORM, SpirvType, StructMember};
use smallvec::smallvec;

type Operands<'a, 'c> = &'a [(&'a str, Option<Value<'c>>)];

/// Direct3D's standard patterns of 1, 2, 4, 8 and 16 samples, one after another, in sixteenths of a pixel.
#[rustfmt::skip]
const SAMPLE_POSITIONS: [[i8; 2]; 31] = [
    [0, 0],
    [4, 4], [-4, -4],
    [-2, -6], [6, -2], [-6, 2], [2, 6],
    [1, -3], [-1, 3], [5, 1], [-3, -5], [-5, 5], [-7, -1], [3, 7], [7, -7],
    [1, 1], [-1, -3], [-3, 2], [4, -1], [-5, -2], [2, 5], [5, 3], [3, -5],
    [-2, 6], [0, -7], [-4, -6], [-6, 4], [-8, 0], [7, -4], [6, 7], [-7, -8],
];

fn image_type(image: Value<'_>) -> Image {
    Image::of(image.ty()).expect("the value is an image")
}

impl<'c> Lowering<'c, '_> {
    /// An instruction that takes descriptors, whose result differs between lanes if any of them does.
    fn derive(&mut self, instruction: Core, descriptors: &[Value<'c>], ty: Type<'c>) -> Value<'c> {
        let differs = descriptors.iter().any(|&descriptor| is_non_uniform(descriptor));
        self.create(instruction, descriptors, Some(ty)).with(NON_UNIFORM, differs).value()
    }

    pub fn load_descriptor(&mut self, handle: Value<'c>) -> Result<Value<'c>> {
        let pointer = self.descriptor(handle, Role::Resource)?;
        Ok(self.shared(&smallvec::smallvec![pointer], |this| this.derive(Core::Load, &[pointer], pointee(pointer))))
    }

    fn image(&mut self, handle: Value<'c>) -> Result<Value<'c>> {
        let loaded = self.load_descriptor(handle)?;
        Ok(match SpirvType::of(loaded.ty()) {
            Some(SpirvType::SampledImage(image)) => self.derive(Core::Image, &[loaded], image),
            _ => loaded,
        })
    }

    /// The texture and the sampler that are an operation's first operands, as one.
    fn sampled_image(&mut self, op: Op<'c>) -> Result<Value<'c>> {
        let combined_at = |declaration: Op<'c>| {
            let place = || (declaration.get(resource::SET), declaration.get(resource::BINDING));
            declaration.has(resource::COMBINED_IMAGE_SAMPLER).then(place)
        };
        let (texture, sampler) = (op.operand(0), op.operand(1));
        let place = combined_at(self.declaration_of(texture)?);
        if place.is_some() && place == combined_at(self.declaration_of(sampler)?) {
            return self.load_descriptor(texture);
        }
        let (image, sampler) = (self.image(texture)?, self.load_descriptor(sampler)?);
        Ok(self.derive(Core::SampledImage, &[image, sampler], SpirvType::SampledImage(image.ty()).ty(self.context)))
    }

    /// Reads an image with the first instruction, or with the second if the residency status of `op` is used.
    /// Gives the value as the image has it, and any status.
    fn read_image(
        &mut self,
        op: Op<'c>,
        forms: [Core; 2],
        operands: &[Value<'c>],
        optional: Operands<'_, 'c>,
    ) -> Values<'c> {
        let is_scalar = op.named_operand("comparison").is_some() && !op.has(resource::COMPONENT);
        let texel = self.context.vector(image_type(operands[0]).component, if is_scalar { 1 } else { 4 });
        if !op.results().get(1).is_some_and(|status| status.is_used()) {
            return self
                .latest
                .insert(self.builder.create_with_optional(forms[0], operands, optional, &[texel]))
                .results();
        }
        let members = [("status", self.context.scalar(Scalar::U32)), ("texel", texel)];
        let members = members.map(|(name, ty)| StructMember { name, ty, decorations: Vec::new() }).into();
        let ty = SpirvType::Struct { name: "SparseResult", decorations: Vec::new(), members }.ty(self.context);
        let pair = self.builder.create_with_optional(forms[1], operands, optional, &[ty]).value();
        smallvec![self.extract(pair, 1), self.extract(pair, 0)]
    }

    /// Makes the first of what was read into the result of `op`.
    fn narrow(&mut self, op: Op<'c>, mut read: Values<'c>) -> Result<Values<'c>> {
        let ty = self.result_type(op)?;
        self.keep_precision(op, read[0]);
        let wanted = self.resize(read[0], ty.lanes().unwrap_or(1));
        read[0] = self.convert(wanted, ty.expect_scalar());
        Ok(read)
    }

    /// An offset that is given and is not zero.
    fn offset(&mut self, op: Op<'c>) -> Result<Option<Value<'c>>> {
        let is_zero =
            |&offset: &Value<'c>| constant_bits(offset).is_some_and(|bits| bits.iter().all(|&bits| bits == 0));
        Ok(self.optional(op, "offset")?.filter(|offset| !is_zero(offset)))
    }

    pub fn load_texel(&mut self, op: Op<'c>) -> Result<Values<'c>> {
        let (image, mut coordinate) = (self.image(op.operand(0))?, self.operand(op, 1)?);
        let (handle, mut offset) = (Handle::of_value(op.operand(0)), self.offset(op)?);
        let is_storage = image_type(image).storage;
        if let Some(variable) = offset.take_if(|offset| constant_bits(*offset).is_none() || is_storage) {
            let layer = handle.kind.is_arrayed().then(|| self.filled(self.context.scalar(Scalar::I32), 0.0));
            let parts: Values = [variable].into_iter().chain(layer).collect();
            let whole = self.construct(coordinate.ty().with_scalar(Scalar::I32), &parts);
            coordinate = self.binary(Core::IAdd, coordinate, whole);
        }
        let has_levels = handle.kind.is_texture() && !is_storage && !handle.kind.is_multisampled();
        let level = if has_levels { Some(self.optional(op, "level")?.unwrap_or_else(|| self.uint(0))) } else { None };
        let optional = [("Lod", level), ("ConstOffset", offset), ("Sample", self.optional(op, "sample")?)];
        let forms = if is_storage {
            [Core::ImageRead, Core::ImageSparseRead]
        } else {
            [Core::ImageFetch, Core::ImageSparseFetch]
        };
        let read = self.read_image(op, forms, &[image, coordinate], &optional);
        self.narrow(op, read)
    }

    pub fn store_texel(&mut self, op: Op<'c>) -> Result {
        let (image, coordinate, value) = (self.image(op.operand(0))?, self.operand(op, 1)?, self.operand(op, 2)?);
        let mut texel = self.convert(value, image_type(image).component);
        // The texel must have all the components of the format, which may have more than the source says.
        if self.declaration_of(op.operand(0))?.has(resource::IMAGE_FORMAT)
            || image_type(image).format == spirv::ImageFormat::Unknown
        {
            texel = self.resize(texel, 4);
        }
        let sample = [("Sample", self.optional(op, "sample")?)];
        self.builder.create_with_optional(Core::ImageWrite, &[image, coordinate, texel], &sample, &[]);
        Ok(())
    }

    pub fn sample(&mut self, op: Op<'c>) -> Result<Values<'c>> {
        use Core::*;
        let mut operands: Values = smallvec![self.sampled_image(op)?, self.operand(op, 2)?];
        operands.extend(self.optional(op, "comparison")?);
        let offset = self.offset(op)?;
        if offset.is_some_and(|offset| constant_bits(offset).is_none()) {
            return Err(self.error("the offset of a sample must be a constant; only gathers take one that varies"));
        }
        self.check_comparison(op, operands[0])?;
        let is_implicit = op.is(Resource::Sample);
        if is_implicit {
            self.use_derivatives()?;
        }
        let forms = match (is_implicit, operands.len() == 3) {
            (true, false) => [ImageSampleImplicitLod, ImageSparseSampleImplicitLod],
            (true, true) => [ImageSampleDrefImplicitLod, ImageSparseSampleDrefImplicitLod],
            (false, false) => [ImageSampleExplicitLod, ImageSparseSampleExplicitLod],
            (false, true) => [ImageSampleDrefExplicitLod, ImageSparseSampleDrefExplicitLod],
        };
        let mut optional = vec![("ConstOffset", offset)];
        for (new, old) in
            [("Bias", "bias"), ("Lod", "level"), ("GradX", "gradient_x"), ("GradY", "gradient_y"), ("MinLod", "clamp")]
        {
            optional.push((new, self.optional(op, old)?));
        }
        let read = self.read_image(op, forms, &operands, &optional);
        self.narrow(op, read)
    }

    fn check_comparison(&self, op: Op<'c>, image: Value<'c>) -> Result {
        match op.try_get(resource::COMPONENT) {
            _ if op.named_operand("comparison").is_none() => Ok(()),
            Some(1..) => Err(self.error("Vulkan can gather comparisons only from the red component")),
            _ if image_type(image).dimension == spirv::Dim::Dim3D => {
                Err(self.error("Vulkan cannot compare with a 3D texture"))
            }
            _ => Ok(()),
        }
    }

    pub fn gather(&mut self, op: Op<'c>) -> Result<Values<'c>> {
        let (image, coordinate) = (self.sampled_image(op)?, self.operand(op, 2)?);
        self.check_comparison(op, image)?;
        let (forms, third) = match self.optional(op, "comparison")? {
            Some(reference) => ([Core::ImageDrefGather, Core::ImageSparseDrefGather], reference),
            None => {
                ([Core::ImageGather, Core::ImageSparseGather], self.uint(op.try_get(resource::COMPONENT).unwrap_or(0)))
            }
        };
        let gather =
            |this: &mut Self, name, offset| this.read_image(op, forms, &[image, coordinate, third], &[(name, offset)]);
        let with = |this: &mut Self, offset: Option<Value<'c>>| {
            gather(this, if offset.and_then(constant_bits).is_some() { "ConstOffset" } else { "Offset" }, offset)
        };
        let four: Option<Values> =
            ["offset", "offset1", "offset2", "offset3"].map(|name| op.named_operand(name)).into_iter().collect();
        let Some(offsets) = four.map(|old| self.values(&old)).transpose()? else {
            let offset = self.offset(op)?;
            let read = with(self, offset);
            return self.narrow(op, read);
        };
        let read = match offsets.iter().map(|&offset| constant_bits(offset)).collect::<Option<Vec<_>>>() {
            Some(bits) => {
                let ty = SpirvType::Array { element: offsets[0].ty(), length: Some(4), stride: None }.ty(self.context);
                let offsets = self.constant(ty, &bits.concat());
                gather(self, "ConstOffsets", Some(offsets))
            }
            None => {
                let mut each: Vec<_> = offsets.into_iter().map(|offset| with(self, Some(offset))).collect();
                let texels: Values = each.iter().zip(0..).map(|(read, lane)| self.extract(read[0], lane)).collect();
                each[3][0] = self.construct(each[3][0].ty(), &texels);
                each.swap_remove(3)
            }
        };
        self.narrow(op, read)
    }

    pub fn level_of_detail(&mut self, op: Op<'c>) -> Result<Value<'c>> {
        let operands = [self.sampled_image(op)?, self.operand(op, 2)?];
        self.use_derivatives()?;
        let levels = self.emit(Core::ImageQueryLod, &operands, self.context.vector(Scalar::F32, 2));
        Ok(self.extract(levels, u32::from(!op.has(resource::CLAMPED))))
    }

    pub fn size(&mut self, op: Op<'c>) -> Result<Value<'c>> {
        let handle = Handle::of_value(op.operand(0));
        if !handle.kind.has_texels() {
            return self.buffer_size(op.operand(0));
        }
        let (image, ty) = (self.image(op.operand(0))?, self.result_type(op)?);
        if handle.is_writable() || handle.kind.is_multisampled() || !handle.kind.is_texture() {
            return Ok(self.emit(Core::ImageQuerySize, &[image], ty));
        }
        let level = self.optional(op, "level")?.unwrap_or_else(|| self.uint(0));
        Ok(self.emit(Core::ImageQuerySizeLod, &[image, level], ty))
    }

    /// The number of levels, or else of samples.
    pub fn count(&mut self, op: Op<'c>) -> Result<Value<'c>> {
        let (handle, counts_levels) = (Handle::of_value(op.operand(0)), op.is(Resource::LevelCount));
        if counts_levels && (handle.is_writable() || handle.kind.is_multisampled()) {
            return Ok(self.uint(1));
        }
        let (image, word) = (self.image(op.operand(0))?, self.context.scalar(Scalar::U32));
        Ok(self.emit(if counts_levels { Core::ImageQueryLevels } else { Core::ImageQuerySamples }, &[image], word))
    }

    /// Vulkan cannot ask for a position, so this assumes the standard patterns. Any other sample is at zero.
    pub fn sample_position(&mut self, op: Op<'c>) -> Result<Value<'c>> {
        let (count, sample, ty) = (self.count(op)?, self.operand(op, 1)?, self.result_type(op)?);
        let length = Some(SAMPLE_POSITIONS.len() as u32);
        let bits = SAMPLE_POSITIONS
            .as_flattened()
            .iter()
            .map(|&steps| Constant::from_f64(Scalar::F32, f64::from(steps) / 16.0).bits());
        let table = self.constant(
            SpirvType::Array { element: ty, length, stride: None }.ty(self.context),
            &bits.collect::<Vec<_>>(),
        );

        let ([zero, one, most], boolean) =
            ([0, 1, 16].map(|number| self.uint(number)), self.context.scalar(Scalar::Bool));
        let start = self.binary(Core::ISub, count, one);
        let low_bits = self.binary(Core::BitwiseAnd, count, start);
        let tests =
            [(Core::ULessThan, sample, count), (Core::ULessThanEqual, count, most), (Core::IEqual, low_bits, zero)];
        let mut index = self.binary(Core::IAdd, start, sample);
        for (test, x, y) in tests {
            let holds = self.emit(test, &[x, y], boolean);
            index = self.emit(Core::Select, &[holds, index, zero], index.ty());
        }
        Ok(self.index(table, index, ty))
    }
}
