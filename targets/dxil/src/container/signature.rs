//! The `ISG1`, `OSG1` and `PSG1` parts: a record for each row of a signature, by which Direct3D links stages.

use super::Bytes;
use super::order::sort_as_dxc;
use crate::numbers;
use crate::shader::Shader;
use hlsl_dx_dialect::{Declaration, SystemValue};
use hlsl_language::{Domain, Scalar, Stage};

const HEADER_SIZE: u32 = 8;
const RECORD_SIZE: u32 = 32;
const NO_REGISTER: u32 = u32::MAX;

struct Record {
    stream: u32,
    register: u32,
    name: u32,
    index: u32,
    system_value: u32,
    ty: u32,
    masks: u32,
    precision: u32,
}

pub(super) fn part(shader: &Shader, kind: Declaration) -> Bytes {
    let signature = shader.signature(kind);
    let is_input =
        kind == Declaration::Input || kind == Declaration::PatchOrPrimitive && shader.profile.stage == Stage::Domain;
    let count: u32 = signature.declared().map(|element| element.rows()).sum();
    let mut names = Bytes::default();
    let mut offsets = rustc_hash::FxHashMap::default();
    let mut records = Vec::new();
    for element in &signature.elements {
        let declared = &element.declared;
        let offset = *offsets.entry(&declared.semantic).or_insert_with(|| names.text(&declared.semantic));
        let column = declared.place.map_or(0, |place| place.column);
        let present = ((1 << declared.columns) - 1) << column;
        let used = u32::from(element.used) << column;
        // An input says what is always read, an output what is never written.
        let usage = if is_input { used } else { !used & 0xF };
        records.extend((0..).zip(&declared.indices).map(|(row, &index)| Record {
            stream: declared.stream,
            register: declared.place.map_or(NO_REGISTER, |place| place.register + row),
            name: HEADER_SIZE + count * RECORD_SIZE + offset,
            index,
            system_value: system_value(declared.system_value, shader.entry.domain, row),
            ty: numbers::register_type(declared.scalar),
            masks: present | usage << 8,
            precision: if shader.native_16bit { 0 } else { minimum_precision(declared.scalar) },
        }));
    }
    sort_as_dxc(&mut records, |record| (record.stream, record.register, record.name));

    let mut part = Bytes::default();
    part.words([count, HEADER_SIZE]);
    for Record { stream, register, name, index, system_value, ty, masks, precision } in records {
        part.words([stream, name, index, system_value, ty, register, masks, precision]);
    }
    part.bytes(&names.0);
    part.pad_to_word();
    part
}

/// Direct3D's `D3D_NAME`.
fn system_value(value: SystemValue, domain: Option<Domain>, row: u32) -> u32 {
    let is_inside = u32::from(value == SystemValue::InsideTessellationFactor);
    match value {
        SystemValue::TessellationFactor | SystemValue::InsideTessellationFactor => match domain {
            Some(Domain::Quad) => 11 + is_inside,
            Some(Domain::Triangle) => 13 + is_inside,
            // The density of the lines comes first, and then their detail.
            _ => 16 - row.min(1),
        },
        SystemValue::Position => 1,
        SystemValue::ClipDistance => 2,
        SystemValue::CullDistance => 3,
        SystemValue::RenderTargetArrayIndex => 4,
        SystemValue::ViewportArrayIndex => 5,
        SystemValue::VertexId => 6,
        SystemValue::PrimitiveId => 7,
        SystemValue::InstanceId => 8,
        SystemValue::IsFrontFace => 9,
        SystemValue::SampleIndex => 10,
        SystemValue::Barycentrics => 23,
        SystemValue::ShadingRate => 24,
        SystemValue::CullPrimitive => 25,
        SystemValue::Target => 64,
        SystemValue::Depth => 65,
        SystemValue::Coverage => 66,
        SystemValue::DepthGreaterEqual => 67,
        SystemValue::DepthLessEqual => 68,
        SystemValue::StencilRef => 69,
        SystemValue::InnerCoverage => 70,
        _ => 0,
    }
}

/// Direct3D's `D3D_MIN_PRECISION`.
fn minimum_precision(scalar: Scalar) -> u32 {
    match scalar {
        Scalar::F16 => 1,
        Scalar::I16 => 4,
        Scalar::U16 => 5,
        _ => 0,
    }
}
