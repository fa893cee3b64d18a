//! Decides which statics must keep their values from one call of an exported function to the next.
//!
//! Those are marked `persistent`. All others become variables of each entry point, which runs the initializer anew.
//! Where running it again would show, it is put behind a flag that is persistent too.

use crate::names::Names;
use hlsl_dialect::{Builder, Hlsl, INITIALIZER, PATCH_FUNCTION, PERSISTENT, SPACE, STAGE, SYMBOL, is_step};
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Effects, Module, Op, Result, Role, Space, Type, Value};
use hlsl_language::{Scalar, Stage};
use rustc_hash::{FxHashMap, FxHashSet};

type Symbols<'c> = FxHashMap<&'c str, Op<'c>>;

/// The functions that some entry points call, at any depth.
pub(super) fn reached<'c>(
    symbols: &Symbols<'c>,
    entry_points: impl Iterator<Item = Op<'c>>,
    with_initializers: bool,
) -> FxHashSet<Op<'c>> {
    let roots = |op: Op<'c>| {
        [op.try_get(SYMBOL), op.try_get(PATCH_FUNCTION), op.try_get(INITIALIZER).filter(|_| with_initializers)]
    };
    callees(symbols, entry_points.flat_map(roots).flatten().collect())
}

fn callees<'c>(symbols: &Symbols<'c>, mut pending: Vec<&'c str>) -> FxHashSet<Op<'c>> {
    let mut found = FxHashSet::default();
    while let Some(function) = pending.pop().map(|name| symbols[name]) {
        if found.insert(function) {
            function.walk(&mut |op| pending.extend(op.try_get(SYMBOL).filter(|_| op.is(Hlsl::Call))));
        }
    }
    found
}

/// What some functions do with statics, and whether they do anything else that shows.
#[derive(Default)]
struct Footprint<'c> {
    named: FxHashSet<&'c str>,
    written: FxHashSet<&'c str>,
    has_effects: bool,
}

fn is_only_read(pointer: Value<'_>) -> bool {
    pointer.uses().iter().all(|user| user.op.is(Hlsl::Load) || is_step(user.op) && is_only_read(user.op.value()))
}

impl<'c> Footprint<'c> {
    fn of(functions: FxHashSet<Op<'c>>) -> Self {
        let has_external = functions.iter().any(|function| function.is(Hlsl::External));
        let mut footprint = Self { has_effects: has_external, ..Self::default() };
        functions.into_iter().for_each(|function| function.walk(&mut |op| footprint.note(op)));
        footprint
    }

    fn note(&mut self, op: Op<'c>) {
        match op.kind() {
            Some(Hlsl::AddressOf) if op.value().ty().space() == Some(Space::Private) => {
                self.named.insert(op.get(SYMBOL));
                self.written.extend((!is_only_read(op.value())).then(|| op.get(SYMBOL)));
            }
            Some(Hlsl::Store) if matches!(op.operand(0).ty().space(), Some(Space::Function | Space::Private)) => {}
            Some(Hlsl::Call) => {}
            _ => self.has_effects |= op.role() == Role::Plain && op.info().effects == Effects::Write,
        }
    }
}

pub(super) fn keep_between_calls(module: Module<'_>, names: &mut Names) -> Result {
    let entry_points = || module.declarations(Hlsl::EntryPoint);
    let exports = || entry_points().filter(|op| op.get(STAGE) == Stage::Library);
    if exports().next().is_none() {
        return Ok(());
    }
    let symbols = module.symbols();
    let exported = Footprint::of(reached(&symbols, exports(), false));
    let mut changing = Footprint::of(reached(&symbols, entry_points(), false)).written;
    changing.retain(|name| exported.named.contains(name));

    if let Some(initializer) = exports().find_map(|op| op.try_get(INITIALIZER)) {
        let start = Footprint::of(callees(&symbols, vec![initializer]));
        if start.has_effects || !start.named.is_disjoint(&changing) {
            changing.extend(start.written.intersection(&exported.named));
            let once = run_once(module, symbols[initializer], names);
            entry_points().for_each(|op| op.set(INITIALIZER, once.get(NAME)));
        }
    }
    for global in module.declarations(Hlsl::Global).filter(|global| changing.contains(global.get(NAME))) {
        if global.get(TYPE).contains(&Type::is_handle) {
            return Err(
                global.error("a static that holds a resource cannot be kept between calls of exported functions")
            );
        }
        global.set(PERSISTENT, true);
    }
    Ok(())
}

/// A function that calls `initializer` only the first time that it is called.
fn run_once<'c>(module: Module<'c>, initializer: Op<'c>, names: &mut Names) -> Op<'c> {
    let (declarations, boolean) = (hlsl_ir::Builder::before(initializer), module.context().scalar(Scalar::Bool));
    let flag = names.unique("statics.initialized".to_owned());
    let global = declarations.create(Hlsl::Global, &[], &[]);
    global.with(NAME, &flag).with(TYPE, boolean).with(SPACE, Space::Private).set(PERSISTENT, true);
    let once = declarations.create(Hlsl::Func, &[], &[]);
    let mut builder = Builder::new(once.with(NAME, &names.unique(format!("{}.once", initializer.get(NAME)))));

    let pointer = builder.address_of(global);
    let (is_done, done) = (builder.load(pointer), builder.boolean(true));
    let [_, first_time] = builder.branch(is_done);
    builder.at(first_time.start(), |builder| {
        builder.store(pointer, done);
        builder.create(Hlsl::Call, &[], &[]).set(SYMBOL, initializer.get(NAME));
    });
    builder.create(Hlsl::Return, &[], &[]);
    once
}
