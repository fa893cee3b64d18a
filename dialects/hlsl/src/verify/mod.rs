//! The verifiers that the rows in `ops.rs` name.

pub mod declarations;
pub mod linkage;
pub mod memory;
pub mod stage;
pub mod values;

use crate::Hlsl;
use crate::types::is_value_type;
use hlsl_ir::verify::Verdict;
use hlsl_ir::{Op, OpKind, Type, Value, require};
use hlsl_language::Scalar;

fn value_type(ty: Type<'_>) -> Verdict {
    require!(is_value_type(ty), "cannot have the type {ty}");
    Ok(())
}

fn is_declared_by(target: Op<'_>, kind: Hlsl) -> Verdict {
    require!(target.is(kind), "needs a 'hlsl.{}', not a '{}'", kind.info().name, target.name());
    Ok(())
}

fn integer_index(index: Value<'_>) -> Verdict {
    require!(index.ty().as_scalar().is_some_and(Scalar::is_integer), "needs an integer index, not {}", index.ty());
    Ok(())
}

fn part_of(composite: Type<'_>, index: u32) -> Result<Type<'_>, String> {
    composite.part(index).ok_or_else(|| format!("names part {index} of {composite}, which has none such"))
}

fn element_of(composite: Type<'_>) -> Result<Type<'_>, String> {
    composite.element().ok_or_else(|| format!("cannot index {composite}"))
}
