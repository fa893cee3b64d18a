//! Textures: their types, and reading, writing and measuring them.

use crate::Expression;
use crate::function::Function;
use crate::unit::Unit;
use hlsl_ir::{Op, Result, Type, Value};
use hlsl_language::{Access, Intrinsic as I, Normalization, ResourceKind as K, Scalar};
use hlsl_resource_dialect::{self as resource, Handle, Resource};
use naga::{AtomicFunction, Expression as E, ImageClass, ImageDimension, ImageQuery, SampleLevel, StorageFormat as F};

/// A position in a texture, and the layer if it has them.
type Coordinate = (Expression, Option<Expression>);

/// Gives the declaration of a storage texture its format. WebGPU's names differ from Vulkan's only in their endings.
pub(crate) fn describe_format(declaration: Op<'_>, format: F) {
    let name = format!("{format:?}").to_lowercase();
    let endings = [("unorm", ""), ("uint", "ui"), ("sint", "i"), ("float", "f")];
    let vulkan = match format {
        F::Bgra8Unorm => "unknown".to_owned(),
        F::Rg11b10Ufloat => "r11g11b10f".to_owned(),
        _ => endings.iter().fold(name.clone(), |name, (theirs, ours)| name.replace(theirs, ours)),
    };
    let ranges = [("unorm", Normalization::Unsigned), ("snorm", Normalization::Signed)];
    let range = ranges.into_iter().find_map(|(ending, range)| name.ends_with(ending).then_some(range));
    declaration.with(resource::IMAGE_FORMAT, &vulkan).with_optional(resource::NORMALIZATION, range);
}

impl<'c> Unit<'c, '_> {
    pub(crate) fn texture_type(&mut self, axes: ImageDimension, layered: bool, class: ImageClass) -> Result<Type<'c>> {
        let (scalar, lanes, access, multisampled) = match class {
            ImageClass::Sampled { kind, multi } => (naga::Scalar { kind, width: 4 }, 4, Access::Read, multi),
            ImageClass::Depth { multi } => (naga::Scalar::F32, 1, Access::Read, multi),
            ImageClass::Storage { format, .. } => {
                // Atomics need a scalar, and every device can load one.
                let is_scalar = matches!(format, F::R32Uint | F::R32Sint | F::R32Float | F::R64Uint);
                (format.into(), if is_scalar { 1 } else { 4 }, Access::Write, false)
            }
            ImageClass::External => return Err(self.unsupported("texture_external")),
        };
        let (single, array) = match axes {
            ImageDimension::D1 => (K::Texture1D, K::Texture1DArray),
            ImageDimension::D2 if multisampled => (K::Texture2DMultisampled, K::Texture2DMultisampledArray),
            ImageDimension::D2 => (K::Texture2D, K::Texture2DArray),
            ImageDimension::D3 => (K::Texture3D, K::Texture3D),
            ImageDimension::Cube => (K::TextureCube, K::TextureCubeArray),
        };
        let texel = self.context.vector(self.scalar(scalar)?, lanes);
        Ok(Handle::new(if layered { array } else { single }, access, Some(texel)).ty(self.context))
    }
}

fn texel_of<'c>(texture: Value<'c>) -> Type<'c> {
    Handle::of_value(texture).texel().expect("a texture has texels")
}

impl<'c> Function<'_, 'c, '_> {
    fn optional(&mut self, expression: Option<Expression>, scalar: Scalar) -> Result<Option<Value<'c>>> {
        Ok(self.values(expression)?.pop().map(|value| self.builder.cast(value, scalar)))
    }

    fn coordinate(&mut self, (position, layer): Coordinate, scalar: Scalar) -> Result<Value<'c>> {
        let mut components = Vec::new();
        for value in self.values([position].into_iter().chain(layer))? {
            let value = self.builder.cast(value, scalar);
            components.extend(self.builder.parts(value));
        }
        Ok(self.builder.vector(&components))
    }

    pub(crate) fn read_texture(&mut self, expression: &E, ty: Type<'c>) -> Result<Value<'c>> {
        match *expression {
            E::ImageQuery { image, query } => self.measure(image, query, ty),
            E::ImageLoad { image, coordinate, array_index, sample, level } => {
                let operands = [self.value(image)?, self.coordinate((coordinate, array_index), Scalar::U32)?];
                let (level, sample) = (self.optional(level, Scalar::U32)?, self.optional(sample, Scalar::U32)?);
                let (named, texel) = ([("level", level), ("sample", sample)], texel_of(operands[0]));
                let red = self.builder.create_with_optional(Resource::LoadTexel, &operands, &named, &[texel]).value();
                if texel == ty {
                    return Ok(red);
                }
                let (zero, one) = (self.number(red, 0.0), self.number(red, 1.0));
                Ok(self.builder.vector(&[red, zero, zero, one]))
            }
            _ => self.sample(expression, ty),
        }
    }

    fn sample(&mut self, expression: &E, ty: Type<'c>) -> Result<Value<'c>> {
        let E::ImageSample { image, sampler, gather, coordinate, array_index, offset, level, depth_ref, clamp_to_edge } =
            *expression
        else {
            unreachable!("the other reads of a texture are not samples")
        };
        let (texture, sampler) = (self.value(image)?, self.value(sampler)?);
        let mut coordinate = self.coordinate((coordinate, array_index), Scalar::F32)?;
        if clamp_to_edge {
            coordinate = self.clamp_to_edge(texture, coordinate);
        }
        let (comparison, offset) = (self.optional(depth_ref, Scalar::F32)?, self.optional(offset, Scalar::I32)?);
        let mut named = vec![("comparison", comparison), ("offset", offset)];
        let kind = match level {
            _ if gather.is_some() => Resource::Gather,
            SampleLevel::Auto => Resource::Sample,
            SampleLevel::Bias(bias) => {
                named.push(("bias", self.optional(Some(bias), Scalar::F32)?));
                Resource::Sample
            }
            SampleLevel::Zero => {
                named.push(("level", Some(self.builder.zero(self.unit.context.scalar(Scalar::F32)))));
                Resource::SampleExplicit
            }
            SampleLevel::Exact(level) => {
                named.push(("level", self.optional(Some(level), Scalar::F32)?));
                Resource::SampleExplicit
            }
            SampleLevel::Gradient { x, y } => {
                named.extend([("gradient_x", Some(self.value(x)?)), ("gradient_y", Some(self.value(y)?))]);
                Resource::SampleExplicit
            }
        };
        if comparison.is_some() && !matches!(level, SampleLevel::Auto | SampleLevel::Zero) {
            let minor = if matches!(level, SampleLevel::Exact(_)) { 7 } else { 8 };
            self.unit.demand(minor, "a comparison with a level, a bias or gradients")?;
        }
        let op = self.builder.create_with_optional(kind, &[texture, sampler, coordinate], &named, &[ty]);
        gather.into_iter().for_each(|component| op.set(resource::COMPONENT, component as u32));
        Ok(op.value())
    }

    /// Keeps a coordinate half a texel from the edges, so that the sampler's addressing makes no difference.
    fn clamp_to_edge(&mut self, texture: Value<'c>, coordinate: Value<'c>) -> Value<'c> {
        let size = self.size(texture, None);
        let size = self.builder.cast(size, Scalar::F32);
        let (half, one) = (self.number(size, 0.5), self.number(size, 1.0));
        let least = self.apply(I::Div, &[half, size]);
        let greatest = self.apply(I::Sub, &[one, least]);
        self.apply(I::Clamp, &[coordinate, least, greatest])
    }

    fn size(&mut self, texture: Value<'c>, level: Option<Value<'c>>) -> Value<'c> {
        let ty = self.unit.context.vector(Scalar::U32, Handle::of_value(texture).kind.size_components());
        self.builder.create_with_optional(Resource::Size, &[texture], &[("level", level)], &[ty]).value()
    }

    fn measure(&mut self, image: Expression, query: ImageQuery, ty: Type<'c>) -> Result<Value<'c>> {
        let texture = self.value(image)?;
        Ok(match query {
            ImageQuery::Size { level } => {
                let level = self.optional(level, Scalar::U32)?;
                let size = self.size(texture, level);
                self.builder.shuffle(size, None, &[0, 1, 2][..ty.scalar_count() as usize])
            }
            ImageQuery::NumLayers => {
                let size = self.size(texture, None);
                self.builder.extract(size, size.ty().scalar_count() as u32 - 1)
            }
            ImageQuery::NumLevels => self.builder.value(Resource::LevelCount, &[texture], ty),
            ImageQuery::NumSamples => self.builder.value(Resource::SampleCount, &[texture], ty),
        })
    }

    pub(crate) fn write_texture(
        &mut self,
        image: Expression,
        coordinate: Coordinate,
        atomic: Option<AtomicFunction>,
        value: Expression,
    ) -> Result {
        let (texture, coordinate) = (self.value(image)?, self.coordinate(coordinate, Scalar::U32)?);
        let value = self.value(value)?;
        if let Some(function) = atomic {
            return self.atomic_operation(Resource::Atomic, (texture, Some(coordinate)), function, value).map(drop);
        }
        if value.scalar().bits() == 64 {
            self.unit.demand(6, "a texture of 64-bit integers")?;
        }
        let texel = if texel_of(texture) == value.ty() { value } else { self.builder.extract(value, 0) };
        self.builder.create(Resource::StoreTexel, &[texture, coordinate, texel], &[]);
        Ok(())
    }
}
