//! Globals and functions, and the operations that refer to them.

use super::{is_declared_by, value_type};
use crate::ops::*;
use hlsl_ir::control::RESULT;
use hlsl_ir::property::TYPE;
use hlsl_ir::verify::{Verdict, has_type, have_types, literal};
use hlsl_ir::{Op, Space, Type, require};

pub fn global(op: Op<'_>) -> Verdict {
    let (ty, space) = (op.get(TYPE), op.get(SPACE));
    value_type(ty)?;
    require!(
        matches!(space, Space::Private | Space::Constant | Space::Groupshared | Space::Payload | Space::Spirv),
        "cannot be in the space '{space}'"
    );
    require!(
        space == Space::Private || !ty.contains(&Type::is_handle),
        "cannot hold a resource in the space '{space}'"
    );
    require!(
        op.has(STORAGE_CLASS) == (space == Space::Spirv),
        "needs a storage class in the space 'spirv', and in no other"
    );
    let Some(initial) = op.try_get(INITIAL) else { return Ok(()) };
    require!(matches!(space, Space::Private | Space::Constant), "cannot have an initial value in the space '{space}'");
    literal(initial, ty)
}

pub fn specialization_constant(op: Op<'_>) -> Verdict {
    require!(op.get(TYPE).as_scalar().is_some(), "needs a scalar type, not {}", op.get(TYPE));
    literal(op.get(VALUE), op.get(TYPE))
}

pub fn call<'c>(op: Op<'c>, callee: Op<'c>) -> Verdict {
    let parameters = if callee.is(Hlsl::External) {
        crate::parameter_types(callee)
    } else {
        is_declared_by(callee, Hlsl::Func)?;
        callee.block(0).arguments().iter().map(|parameter| parameter.ty()).collect()
    };
    let arguments = op.operands();
    let expected = parameters.iter().enumerate().map(|(index, parameter)| {
        let space = arguments.get(index).and_then(|argument| argument.ty().space());
        parameter.pointee().zip(space).map_or(*parameter, |(pointee, space)| op.context().pointer(pointee, space))
    });
    have_types("arguments", &arguments, expected).and(have_types("results", &op.results(), callee.try_get(RESULT)))
}

pub fn specialized<'c>(op: Op<'c>, constant: Op<'c>) -> Verdict {
    is_declared_by(constant, Hlsl::SpecializationConstant)?;
    has_type("result", op.value(), constant.get(TYPE))
}

pub fn address_of<'c>(op: Op<'c>, global: Op<'c>) -> Verdict {
    is_declared_by(global, Hlsl::Global)?;
    has_type("result", op.value(), op.context().pointer(global.get(TYPE), global.get(SPACE)))
}
