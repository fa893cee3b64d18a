//! Finds which outputs depend on which inputs and on `SV_ViewID`. Direct3D sizes the storage of view instancing by it.
//!
//! A value depends on its operands, and where control flow meets, on the conditions that chose the way there.

use crate::flags::ShaderFlags;
use crate::shader::Shader;
use hlsl_dx_dialect::{Declaration, Operation, Returns, STREAMS, SignatureElement, Structure, constant_of, keys};
use hlsl_ir::control::Join;
use hlsl_ir::property::NAME;
use hlsl_ir::{Block, Module, Op, Role, Value};
use hlsl_language::Stage;
use rustc_hash::FxHashMap;
use std::ops::BitOr;

/// One bit for each of the 32 × 4 components of a signature.
type Components = u128;

/// How the components of one signature, or of one stream, depend on those of another.
pub(crate) struct Table {
    /// The size that the metadata states before the table.
    pub(crate) size: u32,
    targets: u32,
    /// The targets that depend on the view, where that is recorded.
    on_view: Option<Components>,
    /// The targets that depend on each component of the source.
    on_sources: Vec<Components>,
}

impl Table {
    fn words(&self, mask: Components) -> impl Iterator<Item = u32> + use<> {
        (0..self.targets.div_ceil(32)).map(move |word| (mask >> (32 * word)) as u32)
    }

    pub(crate) fn view_words(&self) -> impl Iterator<Item = u32> {
        self.on_view.into_iter().flat_map(|mask| self.words(mask))
    }

    /// A mask for each source, and then empty ones until their number is a multiple of `granule`.
    pub(crate) fn source_words(&self, granule: usize) -> impl Iterator<Item = u32> {
        let masks = self.on_sources.iter().copied().chain(std::iter::repeat(0));
        masks.take(self.on_sources.len().next_multiple_of(granule)).flat_map(|mask| self.words(mask))
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Sources {
    inputs: Components,
    patch_constants: Components,
    view: bool,
}

impl BitOr for Sources {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        let (inputs, patch_constants) = (self.inputs | other.inputs, self.patch_constants | other.patch_constants);
        Self { inputs, patch_constants, view: self.view | other.view }
    }
}

/// A signature and a stream.
type Target = (Declaration, u32);

/// The tables that the stage has, in DXIL's order. The entry point comes first in `functions`.
pub(crate) fn find<'c>(module: Module<'c>, functions: &[Op<'c>], shader: &Shader) -> Vec<Table> {
    let stage = shader.profile.stage;
    if matches!(stage, Stage::Compute | Stage::Amplification) {
        return Vec::new();
    }
    let declared =
        |kind| shader.declarations(module, kind).map(|op| op.get(NAME)).zip(shader.signature(kind).declared());
    let mut analysis = Analysis {
        elements: Declaration::SIGNATURES.into_iter().flat_map(declared).collect(),
        sources: FxHashMap::default(),
        globals: FxHashMap::default(),
        stored: FxHashMap::default(),
        changed: true,
    };
    while std::mem::take(&mut analysis.changed) {
        functions.iter().for_each(|function| _ = analysis.block(function.block(0), Sources::default()));
    }

    let (inputs, third) = (shader.inputs.components()[0], shader.third.components()[0]);
    let of_inputs = |target| analysis.table(shader, target, inputs, |sources| sources.inputs);
    let streams = if stage == Stage::Geometry { STREAMS } else { 1 };
    let mut tables: Vec<_> = (0..streams).map(|stream| of_inputs((Declaration::Output, stream))).collect();
    match stage {
        Stage::Hull | Stage::Mesh => tables.push(of_inputs((Declaration::PatchOrPrimitive, 0))),
        Stage::Domain => {
            let table = analysis.table(shader, (Declaration::Output, 0), third, |sources| sources.patch_constants);
            tables.push(Table { size: third, on_view: None, ..table });
        }
        _ => {}
    }
    tables
}

struct Analysis<'a, 'c> {
    elements: FxHashMap<&'c str, &'a SignatureElement>,
    /// For a memory, the sources of all that is stored in it.
    sources: FxHashMap<Value<'c>, Sources>,
    globals: FxHashMap<&'c str, Value<'c>>,
    /// The sources of each component that is written.
    stored: FxHashMap<(Target, u32), Sources>,
    /// Whether something that may have been read already has more sources now.
    changed: bool,
}

impl<'c> Analysis<'_, 'c> {
    fn table(&self, shader: &Shader, target: Target, sources: u32, of: impl Fn(Sources) -> Components) -> Table {
        let targets = shader.signature(target.0).components()[target.1 as usize];
        let stored: Vec<_> =
            (0..targets).map(|component| self.stored.get(&(target, component)).copied().unwrap_or_default()).collect();
        let mask = |depends: &dyn Fn(Sources) -> bool| {
            stored.iter().rev().fold(0, |mask, &one| mask << 1 | Components::from(depends(one)))
        };
        Table {
            size: targets,
            targets,
            on_view: shader.flags.contains(ShaderFlags::VIEW_ID).then(|| mask(&|one| one.view)),
            on_sources: (0..sources).map(|source| mask(&|one| of(one) >> source & 1 != 0)).collect(),
        }
    }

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
            Some(Operation::ViewID) => sources.view = true,
            Some(operation) => sources = self.access(op, operation, sources, control),
            None if op.is(Structure::Store) => {
                let memory = self.memory(op);
                self.add(memory, sources | control, true);
            }
            None if op.is(Structure::Load) => {
                let memory = self.memory(op);
                sources = sources | self.of(memory);
            }
            None => {}
        }
        op.results().into_iter().for_each(|result| self.add(result, sources, false));
    }

    /// The one value that stands for the memory of an access. A global may have several pointers.
    fn memory(&mut self, access: Op<'c>) -> Value<'c> {
        let pointer = access.operand(0);
        let global = pointer.defined_by(Structure::AddressOf).map(|address| address.get(keys::SYMBOL));
        global.map_or(pointer, |name| *self.globals.entry(name).or_insert(pointer))
    }

    /// Follows a load or store of a signature element, and gives the sources of its result.
    fn access(&mut self, op: Op<'c>, operation: Operation, mut sources: Sources, control: Sources) -> Sources {
        let form = operation.form();
        let Some((signature, column)) = form.element() else { return sources };
        let element = self.elements[op.get(keys::SYMBOL)];
        let known_row = constant_of(op.operand(0));
        let rows = (0..element.rows()).filter(|&row| known_row.is_none_or(|known| known == u64::from(row)));
        for component in rows.filter_map(|row| element.component(row, op.get(column))) {
            let stored = self.stored.entry(((signature, element.stream), component));
            match signature {
                _ if form.returns == Returns::Nothing => {
                    let stored = stored.or_default();
                    *stored = *stored | sources | control;
                }
                Declaration::Input => sources.inputs |= 1 << component,
                Declaration::Output => sources = sources | *stored.or_default(),
                _ => sources.patch_constants |= 1 << component,
            }
        }
        sources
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
