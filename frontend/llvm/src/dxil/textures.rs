//! Texels, sampling, and what is asked of a resource as a whole.

use super::buffers::STATUS;
use super::calls::Invocation;
use crate::function::Importer;
use crate::types::Number;
use crate::{Result, malformed};
use hlsl_dialect::constant_bits;
use hlsl_dx_dialect::{Kind, Operation};
use hlsl_ir::{Op, Type, Value, Values};
use hlsl_language::Scalar;
use hlsl_resource_dialect::{CLAMPED, COMPONENT, Handle, Resource};

type Optional<'c> = Vec<(&'static str, Option<Value<'c>>)>;

fn texel_of(resource: Value<'_>) -> Result<Type<'_>> {
    Handle::of_value(resource).texel().ok_or_else(|| malformed("a resource without texels is accessed as a texture"))
}

impl<'m, 'c> Importer<'_, 'm, 'c> {
    pub(super) fn texture_operation(&mut self, invocation: Invocation<'m>) -> Result<Option<Values<'c>>> {
        use Operation::*;
        let import = match invocation.operation {
            TextureLoad | BufferLoad | RawBufferLoad => Self::load_texel,
            TextureStore | TextureStoreSample | BufferStore | RawBufferStore => Self::store_texel,
            GetDimensions => Self::dimensions,
            Texture2DMSGetSamplePosition => Self::sample_position,
            _ if invocation.find("sampler").is_some() => Self::filter,
            _ => return Ok(None),
        };
        let parameters = invocation.operation.form().parameters.iter().zip(invocation.call.arguments);
        let mut handles = Values::new();
        for (_, &argument) in parameters.filter(|(parameter, _)| parameter.kind == Kind::Handle) {
            let resource = self.reference(argument)?;
            handles.push(self.handle(&resource)?);
        }
        import(self, invocation, handles).map(Some)
    }

    pub(super) fn coordinate(&mut self, invocation: Invocation<'m>, count: u32, scalar: Scalar) -> Result<Value<'c>> {
        let first = if invocation.find("index").is_some() { "index" } else { "x" };
        self.gathered(invocation, &[first, "y", "z", "w"][..count as usize], scalar)
    }

    /// The offset in texels, unless it is zero.
    fn texel_offset(&mut self, invocation: Invocation<'m>, texture: Handle<'c>) -> Result<Option<Value<'c>>> {
        let offset = self.gathered(
            invocation,
            &["offset_x", "offset_y", "offset_z"][..texture.kind.axes() as usize],
            Scalar::I32,
        )?;
        let is_zero = constant_bits(offset).is_some_and(|bits| bits.iter().all(|&bits| bits == 0));
        Ok((!is_zero && !texture.kind.is_cube()).then_some(offset))
    }

    /// Makes an operation that reads a `ty`.
    fn read(&mut self, kind: Resource, operands: &[Value<'c>], optional: &Optional<'c>, ty: Type<'c>) -> Op<'c> {
        let results = self.read_results(ty, self.fields_used() >> STATUS & 1 == 1);
        self.builder.create_with_optional(kind, operands, optional, &results)
    }

    /// The five fields that DXIL gives for a read.
    fn fields_of(&mut self, invocation: Invocation<'m>, read: Op<'c>) -> Result<Values<'c>> {
        let mut fields = self.builder.flatten(read.value());
        let overload = self.unit.types.leaves(invocation.call.result()?)?.first().map(|leaf| leaf.number.bits);
        if read.value().scalar().bits() == 64 && overload == Some(32) {
            fields = fields.into_iter().flat_map(|wide| self.split(wide, Number::WORD, 2)).collect();
        }
        let lacking = self.fields_used() & 0b1111 & (!0 << fields.len().min(STATUS));
        if lacking != 0 && self.fields_used() != !0 && invocation.find("reference").is_none() {
            return Err(
                "reading more components than a resource's texels are declared with is not supported".to_owned()
            );
        }
        fields.resize(STATUS, fields[0]);
        self.append_status(&mut fields, read.results().get(1).copied());
        Ok(fields)
    }

    fn load_texel(&mut self, invocation: Invocation<'m>, mut operands: Values<'c>) -> Result<Values<'c>> {
        let (texture, texel) = (Handle::of_value(operands[0]), texel_of(operands[0])?);
        operands.push(self.coordinate(invocation, texture.kind.coordinates(), Scalar::U32)?);
        let level = self.gathered(invocation, &["level"], Scalar::U32)?;
        let has_levels = texture.kind.is_texture() && !texture.is_writable() && !texture.kind.is_multisampled();
        let optional = vec![
            ("level", has_levels.then_some(level)),
            ("sample", texture.kind.is_multisampled().then_some(level)),
            ("offset", self.texel_offset(invocation, texture)?),
        ];
        let load = self.read(Resource::LoadTexel, &operands, &optional, texel);
        self.fields_of(invocation, load)
    }

    fn store_texel(&mut self, invocation: Invocation<'m>, mut operands: Values<'c>) -> Result<Values<'c>> {
        let (kind, texel) = (Handle::of_value(operands[0]).kind, texel_of(operands[0])?);
        operands.push(self.coordinate(invocation, kind.coordinates(), Scalar::U32)?);
        let names = if invocation.find("r").is_some() { ["r", "g", "b", "a"] } else { ["x", "y", "z", "w"] };
        let (mut given, scalar) =
            (self.concatenated(&names.map(|name| invocation.get(name)))?, texel.scalar().unwrap_or(Scalar::U32));
        if scalar.bits() == 64 && given.iter().all(|&word| word.scalar().bits() == 32) {
            given = given.chunks(2).map(|words| self.joined(words, 32, Number::of(scalar))).collect();
        }
        let given = given.get(..texel.scalar_count() as usize).ok_or_else(|| malformed("a store lacks a component"))?;
        let components: Values = given.iter().map(|&value| self.reinterpreted(value, scalar)).collect();
        operands.push(self.builder.vector(&components));
        let sample = self.gathered(invocation, &["sample"], Scalar::U32)?;
        let optional = [("sample", kind.is_multisampled().then_some(sample))];
        Ok(self.builder.create_with_optional(Resource::StoreTexel, &operands, &optional, &[]).results())
    }

    /// Anything that goes through a sampler.
    fn filter(&mut self, invocation: Invocation<'m>, mut operands: Values<'c>) -> Result<Values<'c>> {
        use Operation::*;
        let (operation, context) = (invocation.operation, self.unit.context());
        let resource = operands[operands.len() - 2];
        let (texture, texel, single) = (Handle::of_value(resource), texel_of(resource)?, context.scalar(Scalar::F32));
        let count = if operation == CalculateLOD { texture.kind.axes() } else { texture.kind.coordinates() };
        operands.push(self.coordinate(invocation, count, Scalar::F32)?);
        let optional = self.filter_options(invocation, texture)?;
        let read = match operation {
            CalculateLOD => {
                let clamped = self.immediate(invocation.get("clamped"))? != 0;
                return Ok(self
                    .builder
                    .create(Resource::LevelOfDetail, &operands, &[single])
                    .with(CLAMPED, clamped)
                    .results());
            }
            _ if invocation.find("feedback").is_some() => {
                return Ok(self
                    .builder
                    .create_with_optional(Resource::WriteFeedback, &operands, &optional, &[])
                    .results());
            }
            TextureGather | TextureGatherCmp | TextureGatherRaw => {
                let four = context.vector(texel.scalar().unwrap_or(Scalar::F32), 4);
                match invocation.find("channel").map(|channel| self.immediate(channel)).transpose()? {
                    Some(channel) => self.read(Resource::Gather, &operands, &optional, four).with(COMPONENT, channel),
                    None => self.read(Resource::GatherRaw, &operands, &optional, four),
                }
            }
            _ => {
                let kind = if operation.form().has_gradient { Resource::Sample } else { Resource::SampleExplicit };
                self.read(
                    kind,
                    &operands,
                    &optional,
                    if invocation.find("reference").is_some() { single } else { texel },
                )
            }
        };
        self.fields_of(invocation, read)
    }

    fn filter_options(&mut self, invocation: Invocation<'m>, texture: Handle<'c>) -> Result<Optional<'c>> {
        let mut optional = vec![
            ("offset", self.texel_offset(invocation, texture)?),
            ("clamp", self.optional(invocation, "clamp", Scalar::F32)?),
        ];
        let axes = texture.kind.axes() as usize;
        let vectors: [(_, &[_]); 5] = [
            ("comparison", &["reference"]),
            ("bias", &["bias"]),
            ("level", &["level"]),
            ("gradient_x", &["ddx_x", "ddx_y", "ddx_z"][..axes]),
            ("gradient_y", &["ddy_x", "ddy_y", "ddy_z"][..axes]),
        ];
        for (name, parts) in vectors {
            if invocation.find(parts[0]).is_some()
                || (name, invocation.operation) == ("level", Operation::SampleCmpLevelZero)
            {
                optional.push((name, Some(self.gathered(invocation, parts, Scalar::F32)?)));
            }
        }
        Ok(optional)
    }

    fn dimensions(&mut self, invocation: Invocation<'m>, resource: Values<'c>) -> Result<Values<'c>> {
        const COUNT: usize = 3;

        let (context, kind, used) = (self.unit.context(), Handle::of_value(resource[0]).kind, self.fields_used());
        let level =
            self.optional(invocation, "level", Scalar::U32)?.filter(|_| kind.is_texture() && !kind.is_multisampled());
        let query = |this: &Self, kind, length| {
            this.builder
                .create_with_optional(kind, &resource, &[("level", level)], &[context.vector(Scalar::U32, length)])
                .value()
        };
        let mut fields = self.builder.flatten(query(self, Resource::Size, kind.size_components()));
        fields.resize(COUNT, self.unknown(Scalar::U32));
        let count = if kind.is_multisampled() { Resource::SampleCount } else { Resource::LevelCount };
        fields.extend((kind.is_texture() && used >> COUNT & 1 == 1).then(|| query(self, count, 1)));
        Ok(fields)
    }

    fn sample_position(&mut self, invocation: Invocation<'m>, mut operands: Values<'c>) -> Result<Values<'c>> {
        operands.push(self.word(invocation.get("sample"))?);
        let position =
            self.builder.value(Resource::SamplePosition, &operands, self.unit.context().vector(Scalar::F32, 2));
        Ok(self.builder.flatten(position))
    }
}
