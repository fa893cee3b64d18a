//! Makes every handle name its resource directly, since neither target can hold a resource in a value.
//!
//! ```text
//! %all = resource.handle @Buffers : !hlsl.array<4 x !B>
//! %one = hlsl.if %c -> !B { yield (hlsl.extract %all part(0)) } else { yield (hlsl.index %all, %i) }
//! ```
//! becomes
//! ```text
//! hlsl.if %c { hlsl.store %index, %zero } else { hlsl.store %index, %i }
//! %one = resource.handle @Buffers index (hlsl.load %index) : !B
//! ```
//!
//! What carried the handles is left dead, and promotion turns the variables into values.

mod non_uniform;
mod resolver;

use hlsl_dialect::{Hlsl, NodeOperation, is_undefined};
use hlsl_ir::{Module, Op, Result, Role, Type, Use, Value};
use hlsl_language::Options;
use hlsl_resource_dialect::{NodeObject, Resource};
use resolver::Resolver;

/// Whether an operation only passes its operands on.
fn is_carrier(op: Op<'_>) -> bool {
    op.role() != Role::Plain || matches!(op.kind(), Some(Hlsl::Construct | Hlsl::Extract | Hlsl::Insert | Hlsl::Index))
}

fn is_direct(handle: Value<'_>) -> bool {
    let is_node_object = handle.definition().and_then(Op::kind::<NodeOperation>).is_some();
    is_node_object || matches!(handle.definition().and_then(Op::kind), Some(Resource::Handle | Resource::HeapHandle))
}

/// DXIL cannot choose among the objects of a node, so simplification must have found each one.
fn refuse_node_object(object: Value<'_>, user: Op<'_>) -> Result {
    match NodeObject::of(object.ty()) {
        None => Ok(()),
        Some(_) if is_undefined(object) => Err(user.error("this node object is used before it is given a value")),
        Some(_) => Err(user.error("which node object this is must be known when compiling")),
    }
}

/// The places where a resource is used through a handle that does not name it, in order.
fn indirect_uses(function: Op<'_>) -> Result<Vec<Use<'_>>> {
    let mut uses = Vec::new();
    function.try_walk(&mut |op| {
        if op.is(Hlsl::Load) && op.value().ty().contains(&Type::is_handle) {
            return Err(op.error(
                "a resource is taken from a struct or array that is indexed at run time; \
                 index an array of the resources themselves",
            ));
        }
        if !is_carrier(op) && !op.is(Hlsl::Store) && !op.is_record() {
            let indirect =
                op.each_operand().enumerate().filter(|&(_, value)| value.ty().is_handle() && !is_direct(value));
            uses.extend(indirect.map(|(operand, _)| Use { op, operand }));
        }
        Ok(())
    })?;
    Ok(uses)
}

pub(crate) fn check(module: Module<'_>, _: &Options) -> Result {
    module.functions().try_for_each(|function| {
        let left = indirect_uses(function)?.first().map(|user| user.op).or(non_uniform::markers(function).pop());
        left.map_or(Ok(()), |op| Err(op.error("this uses a handle that does not name its resource")))
    })
}

pub(crate) fn run(module: Module<'_>, _: &Options) -> Result {
    for function in module.functions() {
        let markers = non_uniform::markers(function);
        let varying = non_uniform::dependents(&markers);
        non_uniform::flag_handles(&varying);
        let mut resolver = Resolver::new(function, varying);
        for Use { op, operand } in indirect_uses(function)? {
            // As in DXC, completing records that were never allocated does nothing.
            if op.is(NodeOperation::Complete) && is_undefined(op.operand(0)) {
                op.erase();
                continue;
            }
            refuse_node_object(op.operand(operand), op)?;
            op.set_operand(operand, resolver.direct_handle(op.operand(operand), op)?);
        }
        markers.into_iter().for_each(|marker| marker.replace_with(&marker.operands()));
    }
    Ok(())
}
