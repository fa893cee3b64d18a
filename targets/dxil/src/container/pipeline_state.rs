//! The `PSV0` part, in its fourth version, or its third for an old validator: what Direct3D checks a pipeline
//! against without reading the program.

use super::Bytes;
use crate::flags::ShaderFlags;
use crate::numbers;
use crate::shader::{Element, Resource, Shader};
use hlsl_dx_dialect::{Declaration, SystemValue};
use hlsl_language::{Keyword, RegisterClass, ResourceKind, Stage};

/// Without the name of the entry point, which the fourth version adds.
const INFORMATION_SIZE: u32 = 48;
const RESOURCE_SIZE: u32 = 24;
const ELEMENT_SIZE: u32 = 16;

pub(super) fn part(shader: &Shader) -> Bytes {
    let mut tables = Tables::default();
    tables.strings.text("");
    for element in Declaration::SIGNATURES.into_iter().flat_map(|kind| &shader.signature(kind).elements) {
        tables.add(element);
    }
    let entry_name = (!shader.is_for_old_validator()).then(|| tables.strings.text(&shader.entry.name));
    tables.strings.pad_to_word();

    let mut part = Bytes::default();
    part.word(INFORMATION_SIZE + entry_name.map_or(0, |_| 4));
    information(&mut part, shader, entry_name);

    part.word(shader.resources.len() as u32);
    part.words((!shader.resources.is_empty()).then_some(RESOURCE_SIZE));
    part.words(numbers::BINDING_ORDER.into_iter().flat_map(|class| shader.resources(class)).flat_map(resource));

    part.word(tables.strings.length());
    part.bytes(&tables.strings.0);
    part.word(tables.indices.len() as u32);
    part.words(tables.indices);
    part.words((tables.elements.length() > 0).then_some(ELEMENT_SIZE));
    part.bytes(&tables.elements.0);
    part.words(shader.dependencies.iter().flat_map(|table| table.view_words()));
    part.words(shader.dependencies.iter().flat_map(|table| table.source_words(4)));
    part
}

fn information(part: &mut Bytes, shader: &Shader, entry_name: Option<u32>) {
    let Shader { inputs, outputs, third, entry, profile, .. } = shader;
    part.words(stage_information(shader));
    part.words(entry.wave_size.map_or([0, u32::MAX], |size| [size.minimum, size.maximum.max(size.minimum)]));
    part.bytes(&[profile.stage.index() as u8, shader.flags.contains(ShaderFlags::VIEW_ID).into()]);
    part.bytes(&match profile.stage {
        Stage::Geometry => (entry.output_vertices as u16).to_le_bytes(),
        Stage::Mesh => [third.registers()[0], numbers::topology(entry, Stage::Mesh) as u8],
        _ => [third.registers()[0], 0],
    });
    part.bytes(&[inputs, outputs, third].map(|signature| signature.elements.len() as u8));
    part.bytes(&inputs.registers()[..1]);
    part.bytes(&outputs.registers());
    part.words(entry.threads.unwrap_or_default());
    part.words(entry_name);
}

fn stage_information(shader: &Shader) -> [u32; 4] {
    let Shader { inputs, outputs, entry, profile, .. } = shader;
    let has_position = outputs.has(SystemValue::Position).into();
    let (topology, domain) = (numbers::topology(entry, profile.stage), numbers::counted_from_one(entry.domain));
    match profile.stage {
        Stage::Vertex => [has_position, 0, 0, 0],
        Stage::Hull => [numbers::hull_input_points(entry), entry.output_vertices, domain, topology],
        Stage::Domain => [entry.input_vertices, has_position, domain, 0],
        Stage::Geometry => [numbers::input_primitive(entry), topology, shader.streams, has_position],
        Stage::Pixel => {
            let has_depth = outputs.declared().any(|output| output.system_value.is_depth());
            let runs_for_each_sample = inputs.declared().any(|input| input.needs_sample_frequency());
            [u32::from(has_depth) | u32::from(runs_for_each_sample) << 8, 0, 0, 0]
        }
        Stage::Mesh => {
            [shader.groupshared_bytes, 0, shader.payload_bytes, entry.output_vertices | entry.output_primitives << 16]
        }
        Stage::Amplification => [shader.payload_bytes, 0, 0, 0],
        _ => [0; 4],
    }
}

fn resource(resource: &Resource) -> [u32; 6] {
    let Resource { binding, properties, .. } = resource;
    // Each of the two classes of views has a number for typed, raw and structured ones, in that order.
    let view = match properties.kind {
        ResourceKind::ByteAddressBuffer | ResourceKind::AccelerationStructure => 1,
        kind if kind.is_structured() => 2 + u32::from(properties.counter),
        _ => 0,
    };
    let ty = match properties.class() {
        RegisterClass::Sampler => 1,
        RegisterClass::ConstantBuffer => 2,
        RegisterClass::ShaderResource => 3 + view,
        RegisterClass::UnorderedAccess => 6 + view,
    };
    let kind = numbers::resource_kind(properties.kind);
    [ty, binding.space, binding.register, binding.last_register(), kind, resource.has_64bit_atomics.into()]
}

/// The signature elements and the tables that they point into.
#[derive(Default)]
struct Tables {
    strings: Bytes,
    indices: Vec<u32>,
    elements: Bytes,
}

impl Tables {
    fn add(&mut self, element: &Element) {
        const PACKED: u32 = 0x40;

        let declared = &element.declared;
        let name =
            if declared.system_value == SystemValue::Arbitrary { self.strings.text(&declared.semantic) } else { 0 };
        let shared = self.indices.windows(declared.indices.len()).position(|window| window == declared.indices);
        let indices = shared.unwrap_or_else(|| {
            self.indices.extend(&declared.indices);
            self.indices.len() - declared.indices.len()
        });
        self.elements.words([name, indices as u32]);
        self.elements.bytes(&[
            declared.rows() as u8,
            declared.place.map_or(0, |place| place.register) as u8,
            (declared.columns | declared.place.map_or(0, |place| PACKED | place.column << 4)) as u8,
            declared.system_value.index() as u8,
            numbers::register_type(declared.scalar) as u8,
            declared.interpolation.index() as u8,
            element.indexed | (declared.stream as u8) << 4,
            0,
        ]);
    }
}
