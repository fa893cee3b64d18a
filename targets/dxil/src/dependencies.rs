//! Finds which outputs depend on which inputs and on `SV_ViewID`. Direct3D sizes the storage of view instancing by it.
//!
//! A value depends on its operands, and where control flow meets, on the conditions that chose the way there.

use crate::shader::{Components, Dependencies};
use hlsl_dx_dialect::{Declaration, Kind, Operation, Parameter, SignatureElement, Structure, constant_of, keys};
use hlsl_ir::control::Join;
use hlsl_ir::{Block, Module, Op, Role, Value};
use rustc_hash::FxHashMap;
use std::ops::BitOr;

#[derive(Clone, Copy, Default, PartialEq)]
struct Sources {
    inputs: Components,
    view: bool,
}

impl BitOr for Sources {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { inputs: self.inputs | other.inputs, view: self.view | other.view }
    }
}

pub(crate) fn find<'c>(module: Module<'c>, function: Op<'c>) -> Dependencies {
    let elements = module.symbols().into_iter().filter(|(_, op)| op.kind().is_some_and(is_element));
    let mut analysis = Analysis {
        elements: elements.map(|(name, op)| (name, SignatureElement::of(op))).collect(),
        sources: FxHashMap::default(),
        dependencies: Dependencies { on_view: 0, on_inputs: vec![0; Components::BITS as usize] },
        changed: true,
    };
    while std::mem::take(&mut analysis.changed) {
        analysis.block(function.block(0), Sources::default());
    }
    analysis.dependencies
}

fn is_element(declaration: Declaration) -> bool {
    matches!(declaration, Declaration::Input | Declaration::Output)
}

struct Analysis<'c> {
    elements: FxHashMap<&'c str, SignatureElement>,
    /// For a memory, the sources of all that is stored in it.
    sources: FxHashMap<Value<'c>, Sources>,
    dependencies: Dependencies,
    /// Whether something that may have been read already has more sources now.
    changed: bool,
}

impl<'c> Analysis<'c> {
    fn of(&self, value: Value<'c>) -> Sources {
        self.sources.get(&value).copied().unwrap_or_default()
    }

    fn add(&mut self, value: Value<'c>, sources: Sources, is_read_earlier: bool) {
        if sources != Sources::default() {
            let known = self.sources.entry(value).or_default();
            self.changed |= is_read_earlier && *known | sources != *known;
            *known = *known | sources;
        }
    }

    /// Visits a block that runs under `control`. Gives the sources of whether it is left early.
    fn block(&mut self, block: Block<'c>, mut control: Sources) -> Sources {
        let mut early = Sources::default();
        for op in block.ops() {
            match op.role() {
                Role::Plain => self.plain(op, control),
                role if role.is_construct() => {
                    early = early | self.construct(op, control);
                    control = control | early;
                }
                role => {
                    if let Some(join) = op.destination() {
                        self.join(join, &op.forwarded(), control);
                    }
                    early = if role == Role::Yield { early } else { control };
                }
            }
        }
        early
    }

    fn construct(&mut self, op: Op<'c>, mut control: Sources) -> Sources {
        match op.role() {
            Role::If | Role::Switch => control = control | self.of(op.operand(0)),
            Role::Loop => {
                self.join(Join::Arguments(op.block(0)), &op.operands(), Sources::default());
                // The label stands for whether another round is run.
                control = control | self.of(op.block(0).argument(0));
            }
            _ => {}
        }
        let early = op.blocks().fold(Sources::default(), |early, block| early | self.block(block, control | early));
        if op.role() == Role::Loop {
            self.add(op.block(0).argument(0), early, true);
        }
        if op.role() == Role::If || leaves_further(op) { early } else { Sources::default() }
    }

    fn join(&mut self, join: Join<'c>, values: &[Value<'c>], control: Sources) {
        for (merged, &value) in join.values().into_iter().zip(values) {
            self.add(merged, self.of(value) | control, matches!(join, Join::Arguments(_)));
        }
    }

    fn plain(&mut self, op: Op<'c>, control: Sources) {
        let mut sources = op.operands().into_iter().fold(Sources::default(), |all, operand| all | self.of(operand));
        match op.kind::<Operation>() {
            Some(Operation::StoreOutput) => self.store(self.components(op), sources | control),
            Some(Operation::ViewID) => sources.view = true,
            Some(_) => sources.inputs |= self.components(op),
            None if op.is(Structure::Store) => self.add(op.operand(0), sources | control, true),
            None => {}
        }
        op.results().into_iter().for_each(|result| self.add(result, sources, false));
    }

    fn store(&mut self, outputs: Components, sources: Sources) {
        self.dependencies.on_view |= if sources.view { outputs } else { 0 };
        for (input, dependents) in self.dependencies.on_inputs.iter_mut().enumerate() {
            *dependents |= if sources.inputs >> input & 1 != 0 { outputs } else { 0 };
        }
    }

    /// The components of a signature that an operation may access.
    fn components(&self, op: Op<'c>) -> Components {
        let parameters = op.kind::<Operation>().map_or(&[][..], |operation| operation.form().parameters);
        let [Parameter { kind: Kind::Element(_), .. }, _, column, ..] = parameters else { return 0 };
        let element = &self.elements[op.get(keys::SYMBOL)];
        let known_row = constant_of(op.operand(0));
        let rows = (0..element.rows()).filter(|&row| known_row.is_none_or(|known| known == row.into()));
        rows.filter_map(|row| element.component(row, op.get(column.key())))
            .fold(0, |all, component| all | 1 << component)
    }
}

/// Whether an exit inside a construct goes past its end.
fn leaves_further(construct: Op<'_>) -> bool {
    let mut found = false;
    construct.walk(&mut |op| {
        found |= match op.role() {
            Role::Break | Role::Continue => construct.ancestors().any(|outer| outer == op.operand(0).block().parent()),
            role => role == Role::Return,
        };
    });
    found
}
