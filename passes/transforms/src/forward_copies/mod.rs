//! Reads an array where it already is, in place of a copy that a variable holds.
//!
//! ```text
//! %v = variable; store %v, (load %p)     =>     … element %p, %i …
//! … element %v, %i …
//! ```
//!
//! The variable must be written only that once, and the original not while the copy is in use. A copy of a constant is
//! read from a constant global, and so is a constant array that is indexed directly.

mod write_back;

use crate::pointers::{Storage, all_users, is_read_only};
use crate::structure::{Symbols, ancestor_in, any_within, functions};
use hlsl_dialect::{Builder, Hlsl, INITIAL, SPACE, constant_bits, is_step, retype_steps};
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Effects, Module, Op, Result, Role, Space, Type, TypeKind, Value};
use hlsl_language::Options;
use rustc_hash::{FxHashMap, FxHashSet};

pub fn run(module: Module<'_>, _: &Options) -> Result {
    let (mut symbols, mut tables) = (module.symbols(), Tables::default());
    for function in functions(module) {
        forward(&mut Builder::new(function), function, &mut symbols, &mut tables);
    }
    Ok(())
}

/// The global that was made for each constant.
pub type Tables<'c> = FxHashMap<(Type<'c>, Vec<u64>), Op<'c>>;

/// Gives whether anything changed. New globals are added to `symbols`.
pub fn forward<'c>(
    builder: &mut Builder<'c>,
    function: Op<'c>,
    symbols: &mut Symbols<'c>,
    tables: &mut Tables<'c>,
) -> bool {
    let mut candidates = Vec::new();
    function.walk(&mut |op| {
        let array = match op.kind() {
            Some(Hlsl::Store) if op.operand(0).defined_by(Hlsl::Variable).is_some() => op.operand(1),
            Some(Hlsl::Index) => op.operand(0),
            _ => return,
        };
        candidates.extend(matches!(array.ty().kind(), TypeKind::Array { .. }).then_some(op));
    });
    let mut forwarder = Forwarder { builder, function, symbols, tables };
    let forward_one = |op: Op<'c>| match op.is(Hlsl::Store) {
        true => forwarder.forward_store(op).or_else(|| write_back::remove(op)),
        false => forwarder.index_table(op),
    };
    candidates.into_iter().filter(|op| !op.is_erased()).filter_map(forward_one).count() > 0
}

struct Forwarder<'a, 'c> {
    builder: &'a mut Builder<'c>,
    function: Op<'c>,
    symbols: &'a mut Symbols<'c>,
    tables: &'a mut Tables<'c>,
}

impl<'c> Forwarder<'_, 'c> {
    fn forward_store(&mut self, store: Op<'c>) -> Option<()> {
        let (variable, value) = (store.operand(0), store.operand(1));
        let mut readers = FxHashSet::default();
        let mut is_later_read = |user: Op<'c>| {
            let reader = ancestor_in(store.parent_block(), user).filter(|_| is_step(user) || user.is(Hlsl::Load));
            readers.extend(reader);
            user == store || reader.is_some()
        };
        all_users(variable, &mut is_later_read).then_some(())?;
        let mut later = std::iter::successors(store.next(), |op| op.next()).filter(|op| readers.contains(op));
        let last = later.nth(readers.len().checked_sub(1)?)?;

        let original = match value.defined_by(Hlsl::Load) {
            Some(load) => {
                let is_constant = |original| is_read_only(original) || self.is_given_payload(original);
                Some(load.operand(0)).filter(|&original| is_constant(original) || is_unchanged(load, last))?
            }
            None => self.table(store, value)?,
        };
        store.erase();
        variable.lose_records();
        variable.definition()?.replace_with(&[original]);
        retype_steps(original);
        Some(())
    }

    /// Whether a pointer is into a payload that the function only reads, as a mesh shader does.
    fn is_given_payload(&self, pointer: Value<'c>) -> bool {
        let is_payload = |value: Value<'c>| value.ty().space() == Some(Space::Payload);
        let writes = |op: Op<'c>| op.info().effects == Effects::Write && op.each_operand().any(is_payload);
        is_payload(pointer) && !any_within(self.function, writes)
    }

    fn index_table(&mut self, index: Op<'c>) -> Option<()> {
        let table = self.table(index, index.operand(0))?;
        let element = self.builder.element(table, index.operand(1));
        index.replace_with(&[self.builder.load(element)]);
        Some(())
    }

    /// A pointer, made before `user`, to a global that holds a constant.
    fn table(&mut self, user: Op<'c>, constant: Value<'c>) -> Option<Value<'c>> {
        let global = self.table_global(user, constant.ty(), constant_bits(constant)?);
        Some(self.builder.replace(user).address_of(global))
    }

    fn table_global(&mut self, user: Op<'c>, ty: Type<'c>, bits: &[u64]) -> Op<'c> {
        let mut names = (self.tables.len()..).map(|number| format!("table.{number}"));
        *self.tables.entry((ty, bits.to_vec())).or_insert_with(|| {
            let name = names.find(|name| !self.symbols.contains_key(name.as_str())).expect("names never run out");
            let global = hlsl_ir::Builder::new(self.function.before(), user.location()).create(Hlsl::Global, &[], &[]);
            global.with(NAME, &name).with(TYPE, ty).with(SPACE, Space::Constant).with(INITIAL, bits);
            self.symbols.insert(global.get(NAME), global);
            global
        })
    }
}

/// Whether nothing from a load to the end of what holds `last` can write what the load read.
fn is_unchanged<'c>(load: Op<'c>, last: Op<'c>) -> bool {
    let storage = Storage::of(load.operand(0));
    let is_local = matches!(storage, Some(Storage::Local(_)));
    let writes = |op: Op<'c>| match op.kind() {
        Some(Hlsl::Store) => Storage::of(op.operand(0)) == storage,
        Some(Hlsl::InlineSpirv) => true,
        _ => !is_local && op.role() == Role::Plain && op.info().effects == Effects::Write,
    };
    let Some(end) = ancestor_in(load.parent_block(), last).map(Op::next) else { return false };
    let mut between = std::iter::successors(load.next(), |op| op.next()).take_while(|&op| Some(op) != end);
    !between.any(|op| writes(op) || any_within(op, writes))
}
