//! Calls between libraries. A signature keeps the types of `hlsl`, from which export works out DXC's calling convention.
//! Values cross as their scalars, in the order of a constant's.

use crate::keys::SYMBOL;
use crate::{Declaration, scalar_type};
use hlsl_dialect::{INDEX, PARAMETERS, SIGNATURE, is_written, scalars_of, split_signature};
use hlsl_ir::property::{Key, Number};
use hlsl_ir::verify::{Verdict, has_type, have_types};
use hlsl_ir::{Effects, Member, Op, OpInfo, Type, Value, operations, require};

/// A place among the scalars of a parameter.
pub const SCALAR: Key<Number> = Key::new("scalar");

operations! {
    pub enum Linkage in Dx {
        /// Reads a scalar of one of the function's `parameters`.
        LoadParameter = OpInfo::new("load_parameter").effects(Effects::Read)
            .properties(&[INDEX.required(), SCALAR.required()])
            .verify(|op| verify_scalar(op, op.value())),
        /// Writes a scalar of a parameter that is `out` or `inout`. The result counts as the last parameter, and is
        /// written in the block that returns.
        StoreParameter = OpInfo::new("store_parameter").effects(Effects::Write).operands(&["value"]).results(0)
            .properties(&[INDEX.required(), SCALAR.required()])
            .verify(|op| verify_scalar(op, op.operand(0))),
        /// Calls a `dx.external` with the scalars of all parameters. It gives those of each that is `out` or `inout`,
        /// and then those of the result.
        Call = OpInfo::new("call").effects(Effects::Write).list("arguments").results_between(0, usize::MAX)
            .properties(&[SYMBOL.required()])
            .verify_reference(verify_call),
    }
}

/// Whether a signature is a struct of nothing but numbers.
pub(crate) fn verify_signature(signature: Option<Type<'_>>) -> Verdict {
    let is_open = |part: Type<'_>| part.as_scalar().is_none() && part.part_count().is_none();
    require!(
        signature.is_none_or(|ty| ty.members().is_some() && !ty.contains(&is_open)),
        "needs a struct of numbers as its signature"
    );
    Ok(())
}

fn verify_scalar<'c>(op: Op<'c>, value: Value<'c>) -> Verdict {
    let (parameters, result) = split_signature(op.function().and_then(|function| function.try_get(PARAMETERS)));
    let index = op.get(INDEX) as usize;
    let member = match parameters.get(index).copied() {
        Some(parameter) => Some(parameter).filter(|&it| op.is(Linkage::LoadParameter) || is_written(it)),
        None => result.filter(|_| op.is(Linkage::StoreParameter) && index == parameters.len()),
    };
    let scalar = member.and_then(|member| scalars_of(member.ty).get(op.get(SCALAR) as usize).copied());
    has_type("value", value, scalar_type(op.context(), scalar.ok_or("names a scalar that it cannot access")?))
}

fn verify_call<'c>(op: Op<'c>, callee: Op<'c>) -> Verdict {
    require!(callee.is(Declaration::External), "must name an external function");
    let (parameters, result) = split_signature(callee.try_get(SIGNATURE));
    let types = |member: Member<'c>| scalars_of(member.ty).into_iter().map(move |it| scalar_type(op.context(), it));
    let results = parameters.iter().copied().filter(|&parameter| is_written(parameter)).chain(result);
    have_types("arguments", &op.operands(), parameters.iter().copied().flat_map(types))?;
    have_types("results", &op.results(), results.flat_map(types))
}
