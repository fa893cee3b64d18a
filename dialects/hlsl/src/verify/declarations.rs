//! Declarations, and the operations that refer to them.

use super::value_type;
use crate::ops::*;
use crate::{decoration, numeric_of};
use hlsl_ir::control::RESULT;
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::verify::{Verdict, has_type, have_types, literal};
use hlsl_ir::{AttributeKind, Op, Role, Space, Type, TypeKind, require};
use hlsl_language::Stage;

fn is_declared_by(target: Op<'_>, kind: Hlsl) -> Verdict {
    require!(target.is(kind), "needs a 'hlsl.{}', not a '{}'", hlsl_ir::OpKind::info(kind).name, target.name());
    Ok(())
}

pub fn entry_point(op: Op<'_>) -> Verdict {
    let threads = op.try_get(THREADS);
    require!(threads.is_some() || op.get(STAGE) != Stage::Compute, "needs 'threads' for a compute shader");
    let is_size = |size: &u64| (1..=u32::MAX.into()).contains(size);
    require!(
        threads.is_none_or(|sizes| sizes.len() == 3 && sizes.iter().all(is_size)),
        "needs three positive numbers of threads"
    );
    require!(op.try_get(WAVE_SIZE).is_none_or(|sizes| (1..=3).contains(&sizes.len())), "needs one to three wave sizes");
    require!(op.try_get(SIGNATURE).is_none_or(|ty| ty.members().is_some()), "needs a struct as its signature");
    Ok(())
}

/// `function` is the entry point's own, or its initializer.
pub fn entry_point_function<'c>(op: Op<'c>, function: Op<'c>) -> Verdict {
    require!(function.role() == Role::Function, "needs a function, not a '{}'", function.name());
    let signature = op.try_get(SIGNATURE).filter(|_| op.try_get(INITIALIZER) != Some(function.get(NAME)));
    let members = signature.and_then(Type::members).into_iter().flat_map(|members| members.iter());
    let parameters = function.block(0).arguments();
    let expected = members.enumerate().map(|(index, member)| {
        let by_reference = [decoration::OUT, decoration::INOUT].iter().any(|name| member.decoration(name).is_some());
        if by_reference && index < parameters.len() {
            op.context().pointer(member.ty, Space::Function)
        } else {
            member.ty
        }
    });
    let actual = parameters.iter().map(|parameter| parameter.ty()).chain(function.try_get(RESULT));
    require!(expected.eq(actual), "has a signature that does not match @{}", function.get(NAME));
    Ok(())
}

pub fn stage_variable(op: Op<'_>) -> Verdict {
    let ty = op.get(TYPE);
    let leaf = ty.without_arrays();
    require!(numeric_of(leaf).is_some(), "needs a scalar, vector or matrix, or an array of them, not {ty}");
    let decorations = op.try_get(DECORATIONS);
    let is_dictionary = decorations.is_none_or(|decorations| matches!(decorations.kind(), AttributeKind::Dictionary));
    require!(is_dictionary, "needs a dictionary of decorations");
    let row_major = decorations.and_then(|decorations| decorations.entry(decoration::ROW_MAJOR)).is_some();
    let rows = match leaf.kind() {
        TypeKind::Matrix { rows, columns, .. } => u64::from(if row_major { rows } else { columns }),
        _ => 1,
    };
    let rows = rows * (ty.scalar_count() / leaf.scalar_count());
    require!(op.get(SEMANTIC_INDICES).len() as u64 == rows, "needs {rows} semantic indices for {ty}");
    Ok(())
}

pub fn global(op: Op<'_>) -> Verdict {
    let (ty, space) = (op.get(TYPE), op.get(SPACE));
    value_type(ty)?;
    require!(
        matches!(space, Space::Private | Space::Constant | Space::Groupshared),
        "cannot be in the space '{space}'"
    );
    require!(
        space == Space::Private || !ty.contains(&Type::is_handle),
        "cannot hold a resource in the space '{space}'"
    );
    let Some(initial) = op.try_get(INITIAL) else { return Ok(()) };
    require!(space != Space::Groupshared, "cannot have an initial value in the space '{space}'");
    literal(initial, ty)
}

pub fn specialization_constant(op: Op<'_>) -> Verdict {
    require!(op.get(TYPE).as_scalar().is_some(), "needs a scalar type, not {}", op.get(TYPE));
    literal(op.get(VALUE), op.get(TYPE))
}

pub fn call<'c>(op: Op<'c>, callee: Op<'c>) -> Verdict {
    is_declared_by(callee, Hlsl::Func)?;
    let (arguments, parameters) = (op.operands(), callee.block(0).arguments());
    let expected = parameters.iter().enumerate().map(|(index, parameter)| {
        let space = arguments.get(index).and_then(|argument| argument.ty().space());
        parameter
            .ty()
            .pointee()
            .zip(space)
            .map_or(parameter.ty(), |(pointee, space)| op.context().pointer(pointee, space))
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

fn stage_type(variable: Op<'_>, direction: Direction) -> Result<Type<'_>, String> {
    is_declared_by(variable, Hlsl::StageVariable)?;
    require!(variable.get(DIRECTION) == direction, "needs an {direction}");
    Ok(variable.get(TYPE))
}

pub fn load_input<'c>(op: Op<'c>, variable: Op<'c>) -> Verdict {
    has_type("result", op.value(), stage_type(variable, Direction::Input)?)
}

pub fn store_output<'c>(op: Op<'c>, variable: Op<'c>) -> Verdict {
    has_type("value", op.operand(0), stage_type(variable, Direction::Output)?)
}
