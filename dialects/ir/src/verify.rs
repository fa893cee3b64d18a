//! The checks that follow from a row, and helpers for writing the others.
//!
//! For every operation:
//! - it has the operands, results and required properties of its row;
//! - a declaration or function stands directly in a module, and anything else inside a function;
//! - each region has one block, which ends in a terminator and has no other;
//! - a label is only ever the first operand of a `break` or `continue`.

use crate::{Block, Op, Rest, Role, Type, TypeKind, Value};
use mlir_sys::{mlirBlockGetNextInRegion, mlirRegionGetFirstBlock};

/// A complaint reads on from the operation's name: "'hlsl.load' op needs a pointer".
pub type Verdict = Result<(), String>;

/// Returns a formatted complaint from a verifier unless a condition holds.
#[macro_export]
macro_rules! require {
    ($condition:expr, $($complaint:tt)+) => {
        if !$condition {
            return Err(format!($($complaint)+));
        }
    };
}

/// Requires a value, which the complaint calls `what`, to have a type.
pub fn has_type<'c>(what: &str, value: Value<'c>, expected: Type<'c>) -> Verdict {
    require!(value.ty() == expected, "needs its {what} to be {expected}, not {}", value.ty());
    Ok(())
}

/// Requires values, which the complaint calls `what`, to have these types.
pub fn have_types<'c>(what: &str, values: &[Value<'c>], expected: impl IntoIterator<Item = Type<'c>>) -> Verdict {
    let expected: Vec<_> = expected.into_iter().collect();
    let actual: Vec<_> = values.iter().map(|value| value.ty()).collect();
    require!(actual == expected, "needs its {what} to be {expected:?}, not {actual:?}");
    Ok(())
}

/// Requires `bits` to be a value of `ty`, as a [`Literal`](crate::property::Literal) stores it.
pub fn literal(bits: &[u64], ty: Type<'_>) -> Verdict {
    fn check(bits: &mut std::slice::Iter<'_, u64>, ty: Type<'_>) -> Verdict {
        let width = match ty.kind() {
            TypeKind::Scalar(scalar) => scalar.bits(),
            TypeKind::Signless(width) => width,
            _ if ty.scalar_count() == 0 => return Ok(()),
            _ if ty.part_count().is_some() => return ty.parts().try_for_each(|part| check(bits, part)),
            _ => return Err(format!("cannot have a constant of type {ty}")),
        };
        require!(bits.next().is_some_and(|bits| bits.unbounded_shr(width) == 0), "has a value too wide for {ty}");
        Ok(())
    }
    require!(bits.len() as u64 == ty.scalar_count(), "needs {} values for {ty}, not {}", ty.scalar_count(), bits.len());
    check(&mut bits.iter(), ty)
}

pub(crate) fn operation(op: Op<'_>) -> Verdict {
    counts(op)?;
    placement(op)?;
    regions(op)?;
    let labels = usize::from(matches!(op.role(), Role::Break | Role::Continue));
    let label = op.context().label();
    let mut values = op.operands_from(labels).into_iter().chain(op.results());
    require!(values.all(|value| value.ty() != label), "cannot pass a label on");
    (op.info().verify)(op)
}

fn counts(op: Op<'_>) -> Verdict {
    let info = op.info();
    let (named, operands) = (info.operands.len() + op.optional_mask().count_ones() as usize, op.operand_count());
    match info.rest {
        Rest::None => require!(operands == named, "needs {named} operands, not {operands}"),
        _ => require!(operands >= named, "needs at least {named} operands, not {operands}"),
    }
    let ((least, most), results) = (info.results, op.result_count());
    require!((least..=most).contains(&results), "cannot have {results} results");
    for (index, property) in info.properties.iter().enumerate() {
        require!(!property.required || op.slot(index).is_some(), "needs the property '{}'", property.name);
    }
    require!(unsafe { mlir_sys::mlirOperationGetNumSuccessors(op.raw()) } == 0, "cannot have successors");
    Ok(())
}

fn placement(op: Op<'_>) -> Verdict {
    let parent = op.parent().ok_or("must stand in a module")?;
    if matches!(op.role(), Role::Declaration | Role::Function) {
        require!(parent.name() == "builtin.module", "must stand directly in a module");
    } else {
        require!(parent.name() != "builtin.module", "must stand in a function");
    }
    require!(!op.role().is_terminator() || op.next().is_none(), "must be the last operation of its block");
    Ok(())
}

fn regions(op: Op<'_>) -> Verdict {
    let expected = match op.role() {
        Role::If | Role::Loop => 2,
        Role::Function | Role::Scope => 1,
        Role::Switch => op.block_count().max(1),
        _ => 0,
    };
    require!(op.block_count() == expected, "needs {expected} regions, not {}", op.block_count());
    for index in 0..expected {
        let block = Block::wrap_optional(op.context(), unsafe { mlirRegionGetFirstBlock(op.region(index)) })
            .filter(|block| unsafe { mlirBlockGetNextInRegion(block.raw()) }.ptr.is_null())
            .ok_or("needs exactly one block in each region")?;
        require!(block.terminator().is_some(), "needs a terminator at the end of each region");
        let labels = usize::from(op.role().is_labelled());
        let is_label = |argument: &Value<'_>| matches!(argument.ty().kind(), TypeKind::Label);
        let arguments = block.arguments();
        require!(
            arguments.first().is_some_and(is_label) || labels == 0,
            "needs a label as each block's first argument"
        );
        require!(!arguments[labels..].iter().any(is_label), "cannot carry a label");
        let carries = matches!(op.role(), Role::Function | Role::Loop);
        require!(carries || arguments.len() == labels, "cannot have block arguments");
    }
    Ok(())
}
