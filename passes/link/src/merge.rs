//! Moves the declarations of the units into one module.

use crate::{Linker, Unit, rename_references, uniforms};
use hlsl_dialect::{ENTRY_NAME, Hlsl, LINK_NAME, OWNER, SPACE, unmangled};
use hlsl_ir::property::NAME;
use hlsl_ir::{Builder, Dialect, Op, Result, Space, subobject};
use hlsl_language::Target;
use hlsl_resource_dialect::{BLOCK, Resource, SOURCE_NAME};
use rustc_hash::FxHashMap;

/// What makes declarations of different units the same one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Identity<'c> {
    operation: &'c str,
    name: &'c str,
    /// A `cbuffer` may have the name of a variable.
    is_block: bool,
}

impl<'c> Identity<'c> {
    fn of(op: Op<'c>) -> Option<Self> {
        let name = match op.kind() {
            Some(Hlsl::Global) => op.try_get(LINK_NAME)?,
            Some(Hlsl::Subobject) => op.get(subobject::NAME),
            Some(Hlsl::SpecializationConstant) => op.get(NAME),
            _ if op.is(Resource::Declare) => op.try_get(SOURCE_NAME).unwrap_or(op.get(NAME)),
            _ => return None,
        };
        Some(Self { operation: op.name(), name, is_block: op.has(BLOCK) })
    }
}

#[derive(Default)]
struct Merged<'c> {
    /// Each symbol, with how many others have wanted its name.
    symbols: FxHashMap<String, u32>,
    /// One unit may have several with the same identity, in different namespaces. They are matched in order.
    shared: FxHashMap<Identity<'c>, Vec<Op<'c>>>,
}

impl<'c> Merged<'c> {
    fn give_unique_name(&mut self, op: Op<'c>, wanted: &'c str) {
        let mut symbol = wanted.to_owned();
        while let Some(count) = self.symbols.get_mut(&symbol) {
            *count += 1;
            symbol = format!("{symbol}.{count}");
        }
        if symbol != wanted && op.accepts(SOURCE_NAME) && !op.has(SOURCE_NAME) {
            op.set(SOURCE_NAME, wanted);
        }
        op.set(NAME, &symbol);
        self.symbols.insert(symbol, 0);
    }
}

impl<'c> Linker<'_, 'c> {
    pub(crate) fn merge(&mut self) -> Result {
        for unit in self.units {
            self.origins.extend(unit.module.body().ops().map(|op| (op, *unit)));
            check_dialect(unit)?;
            give_owners(unit);
        }
        self.unite_uniforms()?;
        let mut merged = Merged::default();
        for unit in self.units {
            self.merge_unit(unit, &mut merged)?;
        }
        // For DXIL, it is the first to get a register.
        if let Some(globals) = uniforms::globals_of(self.module).filter(|_| self.options.target == Target::Dxil) {
            globals.move_to(self.module.body().start());
        }
        self.refuse_split_memory()
    }

    /// DXIL has groupshared memory under another name and in another shape, so the two would stay apart.
    fn refuse_split_memory(&self) -> Result {
        let mut firsts = FxHashMap::default();
        for global in self.module.declarations(Hlsl::Global) {
            let Some(link_name) = global.try_get(LINK_NAME) else { continue };
            let name = unmangled(link_name).trim_start_matches("global.").split('.').next().unwrap_or_default();
            let first = *firsts.entry(name).or_insert(global);
            if self.origins[&first].is_from_dxil != self.origins[&global].is_from_dxil {
                return Err(self.conflict(first, global, &format!("a unit and DXIL cannot share '{name}', as do")));
            }
        }
        Ok(())
    }

    fn merge_unit(&self, unit: &Unit<'c>, merged: &mut Merged<'c>) -> Result {
        let (mut names, mut kept) = (FxHashMap::default(), Vec::new());
        let mut counts: FxHashMap<Identity<'c>, usize> = FxHashMap::default();
        for op in unit.module.body().ops() {
            let (identity, old) = (Identity::of(op), op.try_get(NAME));
            let earlier = identity.and_then(|identity| {
                let count = counts.entry(identity).and_modify(|count| *count += 1).or_default();
                merged.shared.get(&identity)?.get(*count).map(|&earlier| (identity, earlier))
            });
            match earlier {
                Some((identity, earlier)) if !agree(earlier, op) => {
                    let name = identity.name;
                    return Err(self.conflict(earlier, op, &format!("'{name}' is declared differently in")));
                }
                Some(_) => {}
                None => {
                    if let Some(old) = old {
                        merged.give_unique_name(op, old);
                    }
                    if let Some(identity) = identity {
                        merged.shared.entry(identity).or_default().push(op);
                    }
                    kept.push(op);
                }
            }
            names.extend(old.zip(earlier.map_or(op, |(_, earlier)| earlier).try_get(NAME)));
        }
        rename_references(unit.module, &names);
        kept.into_iter().for_each(|op| op.move_to(self.module.body().end()));
        Ok(())
    }
}

/// Whether two declarations of one thing differ in nothing but their symbols.
fn agree<'c>(first: Op<'c>, second: Op<'c>) -> bool {
    let copy = Builder::before(second).create_like(second, &[], &[]);
    if copy.accepts(NAME) {
        copy.set(NAME, first.get(NAME));
    }
    if copy.accepts(SOURCE_NAME) {
        copy.with_optional(SOURCE_NAME, first.try_get(SOURCE_NAME));
    }
    let is_same = copy.property_bits() == first.property_bits();
    copy.erase();
    is_same
}

fn check_dialect(unit: &Unit<'_>) -> Result {
    let is_foreign = |op: &Op<'_>| op.is_foreign() || !matches!(op.info().dialect, Dialect::Hlsl | Dialect::Resource);
    match unit.module.body().ops().find(is_foreign) {
        Some(op) => Err(op.error(format!("'{}' is not in the hlsl dialect: it has '{}'", unit.name, op.name()))),
        None => Ok(()),
    }
}

/// The interface of a module's only shader need not say whose it is, until there are others.
fn give_owners(unit: &Unit<'_>) {
    let Some(shader) = unit.module.declarations(Hlsl::EntryPoint).next() else { return };
    for op in unit.module.body().ops() {
        if !op.has(OWNER) && (op.is(Hlsl::StageVariable) || op.try_get(SPACE) == Some(Space::Payload)) {
            op.set(OWNER, shader.get(ENTRY_NAME));
        }
    }
}
