//! The `ISG1`, `OSG1` and `PSG1` parts: a record for each row of a signature, by which Direct3D links stages.

use super::Bytes;
use super::order::sort_as_dxc;
use crate::numbers::{self, NO_REGISTER};
use crate::shader::Shader;
use hlsl_dx_dialect::{Declaration, SystemValue};
use hlsl_language::{Stage, ValidatorVersion};

const HEADER_SIZE: u32 = 8;
const RECORD_SIZE: u32 = 32;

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
    // That validator gives each element of the program's own a copy of its name, and adds no padding.
    let is_before_1_7 = shader.validator == ValidatorVersion::V16;
    let mut records = Vec::new();
    for element in &signature.elements {
        let declared = &element.declared;
        if is_before_1_7 && declared.system_value == SystemValue::Arbitrary {
            offsets.remove(&declared.semantic);
        }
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
            system_value: numbers::system_value(declared.system_value, shader.entry.domain, row),
            ty: numbers::register_type(declared.scalar),
            masks: present | usage << 8,
            precision: if shader.native_16bit { 0 } else { numbers::minimum_precision(declared.scalar) },
        }));
    }
    sort_as_dxc(&mut records, |record| (record.stream, record.register, record.name));

    let mut part = Bytes::default();
    part.words([count, HEADER_SIZE]);
    for Record { stream, register, name, index, system_value, ty, masks, precision } in records {
        part.words([stream, name, index, system_value, ty, register, masks, precision]);
    }
    part.bytes(&names.0);
    if !is_before_1_7 {
        part.pad_to_word();
    }
    part
}
