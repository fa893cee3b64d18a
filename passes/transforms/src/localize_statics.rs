//! With no calls left, a `static` global is just a variable of the entry point.
//!
//! ```text
//! global @g private initial(1)
//! func { %p = address_of @g; … }     =>     func { %p = variable; store %p, 1; … }
//! ```

use crate::structure::{functions, refuse};
use hlsl_dialect::{Builder, Hlsl, INITIAL, PERSISTENT, SPACE, SYMBOL, retype_steps};
use hlsl_ir::debug::{Holding, Record, STATIC};
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Module, Op, Result, Space, Value};
use hlsl_language::Options;
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;

/// A static's initial value is spelt out, so it takes the compiler as much memory as it would take each thread.
const MOST_SCALARS: u64 = 1 << 22;

pub fn run(module: Module<'_>, _: &Options) -> Result {
    let statics: Vec<_> = module.body().ops().filter(|&op| is_static(op)).collect();
    if statics.is_empty() {
        return Ok(());
    }
    let by_name: FxHashMap<_, _> = statics.iter().map(|&global| (global.get(NAME), global)).collect();
    for function in functions(module) {
        let mut addresses = Vec::new();
        function.walk(&mut |op| {
            if op.is(Hlsl::AddressOf) {
                addresses.extend(by_name.get(op.get(SYMBOL)).map(|&global| (op, global)));
            }
        });
        let mut builder = Builder::new(function);
        builder.point = function.block(0).start();
        let mut variables = FxHashMap::default();
        for &(_, global) in &addresses {
            if let Entry::Vacant(entry) = variables.entry(global) {
                entry.insert(declare(&mut builder, global)?);
            }
        }
        addresses.into_iter().for_each(|(address, global)| address.replace_with(&[variables[&global]]));
        variables.into_values().for_each(retype_steps);
    }
    statics.into_iter().for_each(Op::erase);
    Ok(())
}

pub fn check(module: Module<'_>, _: &Options) -> Result {
    refuse(module, "a static is still a global", is_static)
}

fn is_static(op: Op<'_>) -> bool {
    op.is(Hlsl::Global) && op.get(SPACE) == Space::Private && !op.has(PERSISTENT)
}

fn declare<'c>(builder: &mut Builder<'c>, global: Op<'c>) -> Result<Value<'c>> {
    let ty = global.get(TYPE);
    if ty.scalar_count() > MOST_SCALARS {
        return Err(global.error(format!("a static variable cannot hold more than {MOST_SCALARS} scalars")));
    }
    builder.location = global.location();
    let initial = match global.try_get(INITIAL) {
        Some(bits) => builder.constant(ty, bits),
        None => builder.zero(ty),
    };
    let variable = builder.variable(ty);
    let is_debugged = variable.block().parent().location().scope().is_some();
    if is_debugged {
        let name = global.get(NAME).split('.').next().unwrap_or_default();
        if let Some(record) = Record::new(builder, Hlsl::DebugVariable, name, ty) {
            record.hold(Holding::Memory(variable)).op().set(STATIC, true);
        }
    }
    builder.store(variable, initial);
    Ok(variable)
}
