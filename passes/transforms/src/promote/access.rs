//! Reading and writing a part of a value, as a pointer into its variable would have.

use hlsl_dialect::{Builder, Hlsl, PART, constant_step, is_step};
use hlsl_ir::{Op, Value, Values};
use hlsl_language::{Constant, Intrinsic, Scalar};
use smallvec::SmallVec;

/// The steps from a variable to a pointer.
pub fn path(pointer: Value<'_>) -> SmallVec<[Op<'_>; 4]> {
    let step_to = |pointer| Value::definition(pointer).filter(|&op| is_step(op));
    let mut steps: SmallVec<[_; 4]> =
        std::iter::successors(step_to(pointer), |step| step_to(step.operand(0))).collect();
    steps.reverse();
    steps
}

pub fn read<'c>(builder: &mut Builder<'c>, whole: Value<'c>, path: &[Op<'c>]) -> Value<'c> {
    path.iter().fold(whole, |value, step| {
        if step.is(Hlsl::Member) {
            builder.extract(value, step.get(PART))
        } else {
            builder.index(value, step.operand(1))
        }
    })
}

/// `whole` with `value` at the end of the path. An index that is out of range changes nothing.
pub fn write<'c>(builder: &mut Builder<'c>, whole: Value<'c>, path: &[Op<'c>], value: Value<'c>) -> Value<'c> {
    let Some((step, rest)) = path.split_first() else { return value };
    let changed_part = |builder: &mut Builder<'c>, part| {
        let old = if rest.is_empty() { value } else { builder.extract(whole, part) };
        write(builder, old, rest, value)
    };
    let ty = whole.ty();
    match constant_step(*step) {
        Some(part) if ty.part(part).is_none() => whole,
        Some(part) => {
            let changed = changed_part(builder, part);
            builder.insert(whole, part, changed)
        }
        None if ty.lanes().is_some() => write_component(builder, whole, step.operand(1), value),
        None => {
            let index = step.operand(1);
            let part = |part: u32| {
                let (old, changed) = (builder.extract(whole, part), changed_part(builder, part));
                let number = builder.filled(index.ty(), Constant::from_u64(Scalar::U32, part.into()));
                let is_here = builder.intrinsic(Intrinsic::Eq, &[index, number]);
                choose(builder, is_here, changed, old)
            };
            let parts: Values = (0..ty.part_count().unwrap_or(0)).map(part).collect();
            builder.construct(ty, &parts)
        }
    }
}

fn write_component<'c>(builder: &mut Builder<'c>, vector: Value<'c>, index: Value<'c>, value: Value<'c>) -> Value<'c> {
    let indices_type = vector.ty().with_scalar(index.scalar());
    let lanes = builder.constant(indices_type, &[0, 1, 2, 3][..vector.ty().scalar_count() as usize]);
    let (indices, values) = (builder.splat(indices_type, index), builder.splat(vector.ty(), value));
    let is_here = builder.intrinsic(Intrinsic::Eq, &[indices, lanes]);
    builder.intrinsic(Intrinsic::Select, &[is_here, values, vector])
}

/// `condition ? chosen : otherwise`, for values of any type.
fn choose<'c>(builder: &mut Builder<'c>, condition: Value<'c>, chosen: Value<'c>, otherwise: Value<'c>) -> Value<'c> {
    let ty = chosen.ty();
    if ty.scalar().is_some() {
        let conditions = builder.splat(ty.with_scalar(Scalar::Bool), condition);
        return builder.intrinsic(Intrinsic::Select, &[conditions, chosen, otherwise]);
    }
    if ty.part_count().is_some() {
        let pairs = builder.parts(chosen).into_iter().zip(builder.parts(otherwise));
        let parts: Values = pairs.map(|(chosen, otherwise)| choose(builder, condition, chosen, otherwise)).collect();
        return builder.construct(ty, &parts);
    }
    let branch = builder.create(Hlsl::If, &[condition], &[ty]);
    for (block, value) in branch.blocks().zip([chosen, otherwise]) {
        builder.at(block.end(), |builder| builder.create(Hlsl::Yield, &[value], &[]));
    }
    branch.value()
}
