//! The records of subobjects: a kind, a name, and four words whose meaning depends on the kind.

use super::tables::{Kind, Tables};
use crate::library::Subobject;
use hlsl_language::SubobjectKind;

pub(super) fn add(tables: &mut Tables, name: &str, subobject: &Subobject) {
    let Subobject { kind, numbers, texts, root_signature } = subobject;
    let mut record = vec![number(*kind), tables.string(name)];
    record.extend(numbers);
    if let Some(bytes) = root_signature.as_ref().map(|signature| signature.to_bytes()) {
        let length = bytes.len() as u32;
        record.extend([tables.add(Kind::Bytes, bytes), length]);
    } else if *kind == SubobjectKind::Association {
        record.push(tables.string(&texts[0]));
        let exports = texts[1].split(';').filter(|export| !export.is_empty());
        let exports: Vec<_> = exports.map(|export| tables.string(export)).collect();
        record.push(tables.list(&exports));
    } else if !texts.is_empty() {
        record.push(u32::from(*kind == SubobjectKind::ProceduralHitGroup));
        record.extend(texts.iter().map(|shader| tables.string(shader)));
    }
    record.resize(6, 0);
    tables.record(Kind::Subobjects, &record);
}

/// A `D3D12_STATE_SUBOBJECT_TYPE`.
fn number(kind: SubobjectKind) -> u32 {
    match kind {
        SubobjectKind::StateObjectConfig => 0,
        SubobjectKind::GlobalRootSignature => 1,
        SubobjectKind::LocalRootSignature => 2,
        SubobjectKind::Association => 8,
        SubobjectKind::ShaderConfig => 9,
        SubobjectKind::PipelineConfig => 10,
        SubobjectKind::TriangleHitGroup | SubobjectKind::ProceduralHitGroup => 11,
        SubobjectKind::PipelineConfigWithFlags => 12,
    }
}
