//! The records of entry points and of the elements of their signatures.

use super::node::{Node, corrupt};
use super::{component, decode, nth};
use crate::bitcode::{Attribute, Module};
use crate::error::Result;
use crate::flags::ShaderFlags;
use crate::metadata::tag;
use crate::numbers;
use hlsl_dx_dialect::{EntryPoint, Place, SIGNATURE_REGISTERS, STREAMS, SignatureElement, WaveSize};
use hlsl_language::{Keyword, Stage};

/// An entry point, with its signatures.
#[derive(Clone, Debug)]
pub struct Entry {
    /// A place in the module's functions.
    pub function: Option<u32>,
    pub stage: Stage,
    /// All but the root signature, whose text is not stored.
    pub properties: EntryPoint,
    /// A hull shader's, as a place in the module's functions.
    pub patch_function: Option<u32>,
    /// The inputs, the outputs, and the patch constants or a mesh shader's outputs for each primitive. The code names
    /// an element by its place.
    pub signatures: [Vec<Element>; 3],
    /// Of a ray, of a callable shader's parameter, or of what goes from an amplification shader to a mesh shader.
    pub payload_bytes: u32,
    /// Of a hit's attributes.
    pub attribute_bytes: u32,
}

/// An element of a signature, with a bit for each of its columns that the code touches.
#[derive(Clone, Debug)]
pub struct Element {
    pub declared: SignatureElement,
    pub used: u8,
    /// The columns that are accessed at a row which is not constant.
    pub indexed: u8,
}

impl Entry {
    pub(super) fn read(module: &Module, stage: Stage, node: Node) -> Result<Self> {
        let (function, tags) = (node.function(0), node.node(4));
        let stage = tags.tagged_word(tag::STAGE)?.map_or(Ok(stage), |number| nth(number, "the stage"))?;
        let signature = |index| node.node(2).node(index).nodes().map(Element::read).collect::<Result<_>>();
        let flags = tags.tagged(tag::FLAGS).map_or(Ok(0), |flags| flags.bits(0))?;
        let attributes = function.and_then(|place| module.functions[place as usize].attributes);
        let has_helpers = |attribute: &Attribute| matches!(attribute, Attribute::Text(key, _) if key == "waveops-include-helper-lanes");
        let mut entry = Self {
            function,
            stage,
            properties: EntryPoint {
                name: node.text(1)?.to_owned(),
                early_depth_stencil: ShaderFlags(flags).contains(ShaderFlags::EARLY_DEPTH_STENCIL),
                waves_include_helper_lanes: module.function_attributes(attributes).iter().any(has_helpers),
                wave_size: wave_size(tags)?,
                instances: 1,
                max_tessellation_factor: 64.0,
                ..EntryPoint::default()
            },
            patch_function: None,
            signatures: [signature(0)?, signature(1)?, signature(2)?],
            payload_bytes: tags.tagged_word(tag::PAYLOAD_BYTES)?.unwrap_or(0),
            attribute_bytes: tags.tagged_word(tag::ATTRIBUTE_BYTES)?.unwrap_or(0),
        };
        for tag in [tag::THREADS, tag::GEOMETRY, tag::DOMAIN, tag::HULL, tag::MESH, tag::AMPLIFICATION] {
            tags.tagged(tag).map_or(Ok(()), |state| entry.read_state(tag, state.node(0)))?;
        }
        Ok(entry)
    }

    /// Reads what only one stage has.
    fn read_state(&mut self, tag: u32, state: Node) -> Result<()> {
        let (entry, stage) = (&mut self.properties, self.stage);
        let topology = |number| {
            let number_of =
                |topology| numbers::topology(&EntryPoint { topology: Some(topology), ..EntryPoint::default() }, stage);
            (number != 0).then(|| decode(number, "the topology", number_of)).transpose()
        };
        match tag {
            tag::THREADS => entry.threads = Some(state.words()?),
            tag::GEOMETRY => {
                let [primitive, vertices, _streams, output, instances] = state.words()?;
                (entry.output_vertices, entry.topology, entry.instances) = (vertices, topology(output)?, instances);
                entry.input_primitive = match primitive {
                    1..=3 => counted_from_one(primitive, "the primitive")?,
                    6 | 7 => counted_from_one(primitive - 2, "the primitive")?,
                    _ => None,
                };
                entry.input_vertices =
                    entry.input_primitive.map_or(primitive.saturating_sub(7), |kind| kind.vertices());
            }
            tag::DOMAIN => {
                (entry.domain, entry.input_vertices) =
                    (counted_from_one(state.word(0)?, "the domain")?, state.word(1)?);
            }
            tag::HULL => {
                let [inputs, outputs, domain, partitioning, output, factor] = state.from(1).words()?;
                self.patch_function = state.function(0);
                (entry.input_vertices, entry.output_vertices, entry.topology) = (inputs, outputs, topology(output)?);
                entry.domain = counted_from_one(domain, "the domain")?;
                entry.partitioning = counted_from_one(partitioning, "the partitioning")?;
                entry.max_tessellation_factor = f32::from_bits(factor);
            }
            tag::MESH => {
                let [vertices, primitives, output, payload] = state.from(1).words()?;
                (entry.output_vertices, entry.output_primitives) = (vertices, primitives);
                (entry.threads, entry.topology) = (Some(state.node(0).words()?), topology(output)?);
                self.payload_bytes = payload;
            }
            _ => (entry.threads, self.payload_bytes) = (Some(state.node(0).words()?), state.word(1)?),
        }
        Ok(())
    }
}

fn counted_from_one<T: Keyword>(number: u32, what: &str) -> Result<Option<T>> {
    number.checked_sub(1).map(|place| nth(place, what)).transpose()
}

fn wave_size(tags: Node) -> Result<Option<WaveSize>> {
    if let Some(range) = tags.tagged(tag::WAVE_SIZE_RANGE) {
        let [minimum, maximum, preferred] = range.node(0).words()?;
        return Ok(Some(WaveSize { minimum, maximum, preferred }));
    }
    let single = |size: Node| Ok(WaveSize { minimum: size.node(0).word(0)?, maximum: 0, preferred: 0 });
    tags.tagged(tag::WAVE_SIZE).map(single).transpose()
}

impl Element {
    fn read(node: Node) -> Result<Self> {
        let [interpolation, rows, columns, register, column] = node.from(5).words()?;
        let (indices, tags) = (node.node(4), node.node(10));
        let declared = SignatureElement {
            semantic: node.text(1)?.to_owned(),
            indices: (0..indices.len()).map(|index| indices.word(index)).collect::<Result<_>>()?,
            system_value: nth(node.word(3)?, "the system value")?,
            scalar: component(node.word(2)?)?.0,
            columns,
            interpolation: nth(interpolation, "the interpolation")?,
            place: (register != numbers::NO_REGISTER).then_some(Place { register, column }),
            stream: tags.tagged_word(tag::STREAM)?.unwrap_or(0),
        };
        let Place { register, column } = declared.place.unwrap_or(Place { register: 0, column: 0 });
        let fits = |first: u32, count: u32, limit| count > 0 && first.saturating_add(count) <= limit;
        let has_rows = rows == declared.rows() && fits(register, rows, SIGNATURE_REGISTERS);
        if !has_rows || !fits(column, columns, 4) || declared.stream >= STREAMS {
            return Err(corrupt(format!("'{}' does not fit in its signature", declared.semantic)));
        }
        let mask = |tag| tags.tagged_word(tag).map(|mask| mask.unwrap_or(0) as u8 & 0xF);
        Ok(Self { declared, used: mask(tag::USED_COLUMNS)?, indexed: mask(tag::INDEXED_COLUMNS)? })
    }
}
