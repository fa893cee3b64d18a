//! Forwarding the parts of vectors, matrices, arrays and structs to where they are used.

use super::evaluate::constant_result;
use crate::{Builder, Hlsl, LANES, PART, constant_bits, constant_index, is_undefined};
use hlsl_ir::{Op, Type, TypeKind, Value, Values};
use smallvec::SmallVec;

/// An `insert` into a composite with more parts than this stays one, since a `construct` names every part.
const MOST_PARTS_TO_RESPELL: u32 = 16;

/// Whether extracting a part of the value folds, to something that was there before it.
fn has_known_parts(value: Value<'_>) -> bool {
    let kind = value.definition().and_then(Op::kind);
    matches!(
        kind,
        Some(Hlsl::Constant | Hlsl::Undefined | Hlsl::Construct | Hlsl::Insert | Hlsl::Shuffle | Hlsl::Splat)
    )
}

pub(super) fn construct<'c>(builder: &mut Builder<'c>, op: Op<'c>) -> Option<Value<'c>> {
    let (ty, parts) = (op.value().ty(), op.operands());
    if parts.iter().all(|&part| constant_bits(part).is_some()) {
        let bits: SmallVec<[u64; 16]> =
            parts.iter().filter_map(|&part| constant_bits(part)).flatten().copied().collect();
        return Some(builder.constant(ty, &bits));
    }
    if parts.iter().all(|&part| is_undefined(part)) {
        return Some(builder.undefined(ty));
    }
    let is_vector = ty.lanes().is_some();
    if is_vector && parts.iter().all(|&part| part == parts[0]) {
        return Some(builder.splat(ty, parts[0]));
    }
    let origin = |part: &Value<'c>| part.defined_by(Hlsl::Extract).map(|op| (op.operand(0), op.get(PART)));
    let origins: SmallVec<[_; 4]> = parts.iter().map(origin).collect::<Option<_>>()?;
    let first = origins[0].0;
    if first.ty() == ty && origins.iter().zip(0..).all(|(&origin, part)| origin == (first, part)) {
        return Some(first);
    }
    if !is_vector {
        return None;
    }
    let second = origins.iter().map(|&(source, _)| source).find(|&source| source != first);
    let (offset, _) = first.ty().lanes().zip(second.map_or(Some(0), |second| second.ty().lanes()))?;
    let lane = |&(source, part): &(Value<'c>, u32)| {
        if source == first { Some(part) } else { (Some(source) == second).then_some(offset + part) }
    };
    let lanes: SmallVec<[u32; 4]> = origins.iter().map(lane).collect::<Option<_>>()?;
    Some(builder.shuffle(first, second, &lanes))
}

pub(super) fn extract<'c>(builder: &mut Builder<'c>, op: Op<'c>) -> Option<Value<'c>> {
    let (source, part, ty) = (op.operand(0).definition()?, op.get(PART), op.value().ty());
    match source.kind()? {
        Hlsl::Constant => {
            let start = source.value().ty().scalars_before(part) as usize;
            let bits = &constant_bits(source.value())?[start..][..ty.scalar_count() as usize];
            Some(builder.constant(ty, bits))
        }
        Hlsl::Undefined => Some(builder.undefined(ty)),
        Hlsl::Construct => Some(source.operand(part as usize)),
        Hlsl::Splat => Some(builder.splat(ty, source.operand(0))),
        Hlsl::Insert => {
            let mut composite = source.value();
            while let Some(insert) = composite.defined_by(Hlsl::Insert) {
                if insert.get(PART) == part {
                    return Some(insert.operand(1));
                }
                composite = insert.operand(0);
            }
            Some(builder.extract(composite, part))
        }
        Hlsl::Shuffle => Some(shuffled_lane(builder, source, source.get(LANES)[part as usize] as u32)),
        Hlsl::Index => member_of_indexed(builder, source, part, ty),
        _ => None,
    }
}

/// A struct that holds a resource cannot be in memory, so `array[i].member` becomes `members[i]`.
fn member_of_indexed<'c>(builder: &mut Builder<'c>, index: Op<'c>, part: u32, ty: Type<'c>) -> Option<Value<'c>> {
    let (array, element) = (index.operand(0), index.value().ty());
    if element.without_arrays().is_handle() || !element.contains(&Type::is_handle) {
        return None;
    }
    let members_type = builder.context().array(ty, Some(array.ty().part_count()?));
    let members: Values = builder.parts(array).into_iter().map(|element| builder.extract(element, part)).collect();
    let members = builder.construct(members_type, &members);
    Some(builder.index(members, index.operand(1)))
}

fn shuffled_lane<'c>(builder: &mut Builder<'c>, shuffle: Op<'c>, lane: u32) -> Value<'c> {
    match lane.checked_sub(shuffle.operand(0).ty().lanes().unwrap_or(1)) {
        Some(lane) => builder.extract(shuffle.operand(1), lane),
        None => builder.extract(shuffle.operand(0), lane),
    }
}

pub(super) fn insert<'c>(builder: &mut Builder<'c>, op: Op<'c>) -> Option<Value<'c>> {
    let (composite, value, part) = (op.operand(0), op.operand(1), op.get(PART));
    if value.defined_by(Hlsl::Extract).is_some_and(|read| read.operand(0) == composite && read.get(PART) == part) {
        return Some(composite);
    }
    let (ty, count) = (composite.ty(), composite.ty().part_count()?);
    let respell = (has_known_parts(composite) && count <= MOST_PARTS_TO_RESPELL) || ty.contains(&Type::is_handle);
    respell.then(|| {
        let parts: Values =
            (0..count).map(|at| if at == part { value } else { builder.extract(composite, at) }).collect();
        builder.construct(ty, &parts)
    })
}

pub(super) fn index<'c>(builder: &mut Builder<'c>, op: Op<'c>) -> Option<Value<'c>> {
    let (composite, ty) = (op.operand(0), op.value().ty());
    let source = composite.definition().and_then(Op::kind);
    let part = constant_index(op.operand(1));
    if composite.ty().without_arrays().is_handle() && !has_known_parts(composite) {
        // A declared array of resources keeps its index: the application may bind more than the source declares.
        return None;
    }
    match (part, source) {
        (Some(part), _) if composite.ty().part(part).is_some() => Some(builder.extract(composite, part)),
        (Some(_), _) | (_, Some(Hlsl::Undefined)) => Some(builder.undefined(ty)),
        (_, Some(Hlsl::Splat)) => Some(builder.extract(composite, 0)),
        _ => (composite.ty().part_count() == Some(1)).then(|| builder.extract(composite, 0)),
    }
}

pub(super) fn shuffle<'c>(builder: &mut Builder<'c>, op: Op<'c>) -> Option<Value<'c>> {
    let (first, ty, lanes) = (op.operand(0), op.value().ty(), op.get(LANES));
    if first.ty() == ty && lanes.iter().copied().eq(0..lanes.len() as u64) {
        return Some(first);
    }
    let boundary = u64::from(first.ty().lanes()?);
    let from_first = lanes.iter().filter(|&&lane| lane < boundary).count();
    let has_idle_source = op.operand_count() == 2 && (from_first == 0 || from_first == lanes.len());
    (has_idle_source || op.operands().into_iter().any(has_known_parts)).then(|| {
        let parts: Values = lanes.iter().map(|&lane| shuffled_lane(builder, op, lane as u32)).collect();
        builder.construct(ty, &parts)
    })
}

pub(super) fn splat<'c>(builder: &mut Builder<'c>, op: Op<'c>) -> Option<Value<'c>> {
    let ty = op.value().ty();
    match ty.kind() {
        _ if is_undefined(op.operand(0)) => Some(builder.undefined(ty)),
        TypeKind::Matrix { rows, .. } => {
            let row = builder.splat(ty.element()?, op.operand(0));
            Some(builder.construct(ty, &Values::from_elem(row, rows as usize)))
        }
        _ => constant_result(builder, op),
    }
}
