//! Splits each bounded array of resources into the elements that are used, at consecutive bindings.
//!
//! An operation on an element whose index is not constant becomes a switch over all the elements.

use super::array_length;
use hlsl_dialect::{Hlsl, VALUE, constant_index};
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Builder, Module, Op, Result, Type, Value, Values};
use hlsl_resource_dialect::{BINDING, COUNTER_BINDING, DECLARATION, Resource, SOURCE_NAME};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

/// The most elements that one switch chooses among.
const MOST_CASES: u32 = 4096;

pub(super) fn run(module: Module<'_>) -> Result {
    let mut handles = FxHashMap::<_, Vec<_>>::default();
    module.body().walk(&mut |op| {
        if op.is(Resource::Handle) && op.operand_count() == 1 {
            handles.entry(op.get(DECLARATION)).or_default().push(op);
        }
    });
    for array in module.declarations(Resource::Declare) {
        if let Some(length) = array_length(array.get(TYPE)).flatten() {
            split(array, length, &handles.remove(array.get(NAME)).unwrap_or_default())?;
            array.erase();
        }
    }
    Ok(())
}

fn split<'c>(array: Op<'c>, length: u32, handles: &[Op<'c>]) -> Result {
    let index_of = |handle: &Op<'c>| constant_index(handle.operand(0)).map(|index| index.min(length - 1));
    if let Some(handle) = handles.iter().find(|handle| length > MOST_CASES && index_of(handle).is_none()) {
        return Err(
            handle.error(format!("a flattened array of more than {MOST_CASES} resources needs a constant index"))
        );
    }
    let used: BTreeSet<_> =
        handles.iter().map(index_of).collect::<Option<_>>().unwrap_or_else(|| (0..length).collect());
    let elements: BTreeMap<_, _> = used.into_iter().map(|index| (index, declare_element(array, index))).collect();
    for &handle in handles {
        match index_of(&handle) {
            Some(index) => handle.value().replace_uses_with(handle_of(Builder::before(handle), elements[&index])),
            None => handle.value().uses().into_iter().for_each(|user| choose(user.op, user.operand, &elements)),
        }
        let index = handle.operand(0);
        handle.erase();
        index.defined_by(Hlsl::Constant).filter(|constant| !constant.is_used()).into_iter().for_each(Op::erase);
    }
    Ok(())
}

fn declare_element(array: Op<'_>, index: u32) -> Op<'_> {
    let shifted = |key| array.try_get(key).map(|binding: u32| binding.saturating_add(index));
    (Builder::before(array).create_like(array, &[], &[]))
        .with(NAME, &format!("{}[{index}]", array.get(NAME)))
        .with(TYPE, array.get(TYPE).without_arrays())
        .with_optional(SOURCE_NAME, None)
        .with_optional(BINDING, shifted(BINDING))
        .with_optional(COUNTER_BINDING, shifted(COUNTER_BINDING))
}

fn handle_of<'c>(builder: Builder<'c>, element: Op<'c>) -> Value<'c> {
    builder.create(Resource::Handle, &[], &[element.get(TYPE)]).with(DECLARATION, element.get(NAME)).value()
}

/// Replaces `user` with a copy for each element that its operand may be. Out of range, it gives zero.
fn choose<'c>(user: Op<'c>, operand: usize, elements: &BTreeMap<u32, Op<'c>>) {
    let index = user.operand(operand).definition().expect("the operand is a handle").operand(0);
    let (count, types) = (elements.len(), user.result_types());
    let cases = (0..count).map(|case| (case as u64, case));
    let switch = Builder::before(user).create_switch(Hlsl::Switch, index, cases, count, count + 1, &types);
    let default = Builder::new(switch.block(count).end(), user.location());
    let zero = |&ty: &Type<'c>| {
        default.create(Hlsl::Constant, &[], &[ty]).with(VALUE, &vec![0; ty.scalar_count() as usize]).value()
    };
    default.create(Hlsl::Yield, &types.iter().map(zero).collect::<Values>(), &[]);
    for (block, &element) in switch.blocks().zip(elements.values()) {
        let builder = Builder::new(block.end(), user.location());
        let mut operands: Values = user.operands();
        operands[operand] = handle_of(builder, element);
        builder.create(Hlsl::Yield, &builder.create_like(user, &operands, &types).results(), &[]);
    }
    user.replace_with(&switch.results());
}
