//! External functions, and the parameters of exported ones.

use super::is_declared_by;
use crate::{Hlsl, INDEX, PARAMETERS, SIGNATURE, SYMBOL, is_written, split_signature};
use hlsl_ir::control::RESULT;
use hlsl_ir::property::NAME;
use hlsl_ir::verify::{Verdict, has_type, have_types};
use hlsl_ir::{Member, Module, Op, require};

pub fn external(op: Op<'_>) -> Verdict {
    require!(op.try_get(SIGNATURE).is_none_or(|ty| ty.members().is_some()), "needs a struct as its signature");
    let result = split_signature(op.try_get(SIGNATURE)).1.map(|result| result.ty);
    require!(result == op.try_get(RESULT), "needs a member 'return' in its signature for a result, and for no other");
    Ok(())
}

pub fn call_external<'c>(op: Op<'c>, callee: Op<'c>) -> Verdict {
    is_declared_by(callee, Hlsl::External)?;
    let (parameters, result) = split_signature(callee.try_get(SIGNATURE));
    let results = parameters.iter().copied().filter(|&parameter| is_written(parameter)).chain(result);
    have_types("arguments", &op.operands(), parameters.iter().map(|parameter| parameter.ty))?;
    have_types("results", &op.results(), results.map(|result| result.ty))
}

/// The parameter that an operation names, of the entry point whose function it is in.
fn named(op: Op<'_>) -> Result<Member<'_>, String> {
    let function = op.function().map(|function| function.get(NAME));
    let mut entry_points = Module::of(op).into_iter().flat_map(|module| module.declarations(Hlsl::EntryPoint));
    let signature =
        entry_points.find(|entry| entry.try_get(SYMBOL) == function).and_then(|entry| entry.try_get(PARAMETERS));
    let parameter = split_signature(signature).0.get(op.get(INDEX) as usize).copied();
    parameter.ok_or_else(|| "must be in the function of an entry point that has this parameter".to_owned())
}

pub fn parameter(op: Op<'_>) -> Verdict {
    has_type("result", op.value(), named(op)?.ty)
}

pub fn set_parameter(op: Op<'_>) -> Verdict {
    let parameter = named(op)?;
    require!(is_written(parameter), "needs a parameter that is 'out' or 'inout'");
    has_type("value", op.operand(0), parameter.ty)
}
