//! Calls between a unit that was read from DXIL and one that was not.
//!
//! The two know the same function by different types: DXIL has no signs and no orientations, and passes every struct
//! and array by reference. They agree on the scalars in memory, so an adapter passes those.

use hlsl_dialect::decoration::ROW_MAJOR;
use hlsl_dialect::{
    Builder, Hlsl, SIGNATURE, SYMBOL, is_passed_by_rows, is_written, parameter_types, scalars_of, split_signature,
};
use hlsl_ir::control::RESULT;
use hlsl_ir::property::NAME;
use hlsl_ir::{Member, Op, Type, TypeKind, Value, Values};

/// Makes a function with the types of `external` that calls `callee`, unless their scalars differ.
pub(crate) fn between<'c>(external: Op<'c>, callee: Op<'c>, signature: Option<Type<'c>>) -> Option<Op<'c>> {
    let ((given, wanted_result), (taken, result)) =
        (split_signature(external.try_get(SIGNATURE)), split_signature(signature));
    (given.len() == taken.len() && wanted_result.is_some() == result.is_some()).then_some(())?;

    let adapter = hlsl_ir::Builder::before(external).create(Hlsl::Func, &[], &[]);
    adapter.with(NAME, &format!("{}.adapter", external.get(NAME))).with_optional(RESULT, external.try_get(RESULT));
    let mut builder = Builder::new(adapter);
    let (mut arguments, mut written) = (Values::new(), Vec::new());
    for ((ty, given), taken) in parameter_types(external).into_iter().zip(given).zip(taken) {
        let parameter = adapter.block(0).add_argument(ty);
        let value = if is_written(given) { builder.load(parameter) } else { parameter };
        let mut argument = convert(&mut builder, value, given, taken)?;
        if is_written(taken) {
            let variable = builder.variable(taken.ty);
            builder.store(variable, std::mem::replace(&mut argument, variable));
            written.extend(is_written(given).then_some((variable, taken, parameter, given)));
        }
        arguments.push(argument);
    }
    let call = builder.create(Hlsl::Call, &arguments, callee.try_get(RESULT).as_slice()).with(SYMBOL, callee.get(NAME));
    for (variable, taken, parameter, given) in written {
        let value = builder.load(variable);
        let value = convert(&mut builder, value, taken, given)?;
        builder.store(parameter, value);
    }
    let returned = match result.zip(wanted_result) {
        Some((from, to)) => Some(convert(&mut builder, call.value(), from, to)?),
        None => None,
    };
    builder.create(Hlsl::Return, returned.as_slice(), &[]);
    Some(adapter)
}

fn convert<'c>(builder: &mut Builder<'c>, value: Value<'c>, from: Member<'c>, to: Member<'c>) -> Option<Value<'c>> {
    let (sources, targets) = (memory_order(from), memory_order(to));
    let has_handles = from.ty.contains(&Type::is_handle) || to.ty.contains(&Type::is_handle);
    (sources.len() == targets.len() && !has_handles).then_some(())?;
    let (scalars, types) = (builder.flatten(value), scalars_of(to.ty));
    let mut converted = scalars.clone();
    for (source, target) in sources.into_iter().zip(targets) {
        (scalars[source].ty().scalar()?.is_float() == types[target].is_float()).then_some(())?;
        converted[target] = builder.cast(scalars[source], types[target]);
    }
    Some(builder.assemble(to.ty, &mut converted.into_iter()))
}

/// For each scalar in memory, its place among those of the value, which has its matrices row by row.
fn memory_order(member: Member<'_>) -> Vec<usize> {
    fn add(ty: Type<'_>, row_major: bool, order: &mut Vec<usize>) {
        let first = order.len();
        match ty.kind() {
            TypeKind::Matrix { rows, columns, .. } if !row_major => {
                order.extend((0..rows * columns).map(|place| first + (place % rows * columns + place / rows) as usize))
            }
            TypeKind::Scalar(_) => order.push(first),
            TypeKind::Struct { members, .. } => {
                members.iter().for_each(|member| add(member.ty, member.decoration(ROW_MAJOR).is_some(), order))
            }
            _ => ty.parts().for_each(|part| add(part, row_major, order)),
        }
    }
    let mut order = Vec::new();
    add(member.ty, is_passed_by_rows(member), &mut order);
    order
}
