//! Which variables can be promoted, and which of them each construct must carry.

use crate::pointers::all_users;
use hlsl_dialect::{Hlsl, base_pointer};
use hlsl_ir::{Block, Op, Role, Type, TypeKind, Value};
use rustc_hash::FxHashMap;

/// Times count the accesses to variables, and the starts and ends of constructs, in the order of the text.
type Time = usize;

pub struct Variable<'c> {
    pub ty: Type<'c>,
    /// How many constructs are around the declaration.
    depth: usize,
    last_write: Time,
    last_read: Time,
    /// The outermost loop that repeats the last read without making the variable anew.
    rereading_loop: Option<usize>,
}

struct Construct {
    start: Time,
    end: Time,
    /// The variables that are written inside and declared outside.
    written: Vec<usize>,
}

/// The variables that a construct writes.
pub struct Changes<'a> {
    pub all: &'a [usize],
    /// Those that may be read once it has started.
    pub live: Vec<usize>,
    /// Those that may be read after it.
    pub outliving: Vec<usize>,
}

#[derive(Default)]
pub struct Analysis<'c> {
    pub variables: Vec<Variable<'c>>,
    /// The variable that each pointer points into.
    pub pointers: FxHashMap<Value<'c>, usize>,
    constructs: Vec<Construct>,
    construct_numbers: FxHashMap<Op<'c>, usize>,
    /// The constructs around the operation that is being visited, and whether each is a loop.
    open: Vec<(usize, bool)>,
    now: Time,
}

impl<'c> Analysis<'c> {
    pub fn of(function: Op<'c>) -> Self {
        let mut analysis = Self::default();
        analysis.visit_block(function.block(0));
        analysis
    }

    /// Gives nothing for a construct that writes no variable from outside it.
    pub fn changes(&self, construct: Op<'c>) -> Option<Changes<'_>> {
        let Construct { start, end, written } = &self.constructs[*self.construct_numbers.get(&construct)?];
        let read_after =
            |time: Time| written.iter().copied().filter(|&variable| self.last_needed(variable) > time).collect();
        Some(Changes { all: written, live: read_after(*start), outliving: read_after(*end) })
    }

    fn last_needed(&self, variable: usize) -> Time {
        let variable = &self.variables[variable];
        variable.rereading_loop.map_or(variable.last_read, |number| self.constructs[number].end)
    }

    fn tick(&mut self) -> Time {
        self.now += 1;
        self.now
    }

    fn visit_block(&mut self, block: Block<'c>) {
        for op in block.ops() {
            match op.kind() {
                Some(Hlsl::Variable) => self.declare(op.value()),
                Some(kind @ (Hlsl::Member | Hlsl::Element | Hlsl::Load | Hlsl::Store)) => self.access(op, kind),
                _ if op.role().is_construct() => self.visit_construct(op),
                _ => {}
            }
        }
    }

    fn visit_construct(&mut self, op: Op<'c>) {
        let (number, start) = (self.constructs.len(), self.tick());
        self.constructs.push(Construct { start, end: start, written: Vec::new() });
        self.open.push((number, op.role() == Role::Loop));
        op.blocks().for_each(|block| self.visit_block(block));
        self.open.pop();
        self.constructs[number].end = self.tick();
        if !self.constructs[number].written.is_empty() {
            self.construct_numbers.insert(op, number);
        }
    }

    fn declare(&mut self, pointer: Value<'c>) {
        let Some(ty) = pointer.ty().pointee().filter(|_| all_users(pointer, &mut can_promote)) else { return };
        self.pointers.insert(pointer, self.variables.len());
        self.variables.push(Variable { ty, depth: self.open.len(), last_write: 0, last_read: 0, rereading_loop: None });
    }

    fn access(&mut self, op: Op<'c>, kind: Hlsl) {
        let pointer = op.operand(0);
        let Some(&variable) = self.pointers.get(&pointer) else { return };
        match kind {
            Hlsl::Load => self.read(variable),
            Hlsl::Store => {
                // Writing a part reads the rest.
                if pointer.defined_by(Hlsl::Variable).is_none() {
                    self.read(variable);
                }
                self.write(variable);
            }
            _ => _ = self.pointers.insert(op.value(), variable),
        }
    }

    fn read(&mut self, number: usize) {
        let now = self.tick();
        let variable = &mut self.variables[number];
        variable.last_read = now;
        variable.rereading_loop =
            self.open[variable.depth..].iter().find(|(_, is_loop)| *is_loop).map(|&(number, _)| number);
    }

    fn write(&mut self, number: usize) {
        let now = self.tick();
        let variable = &mut self.variables[number];
        let previous = std::mem::replace(&mut variable.last_write, now);
        for &(construct, _) in self.open[variable.depth..].iter().rev() {
            let construct = &mut self.constructs[construct];
            if construct.start < previous {
                break;
            }
            construct.written.push(number);
        }
    }
}

fn can_promote(user: Op<'_>) -> bool {
    match user.kind() {
        Some(Hlsl::Load | Hlsl::Store | Hlsl::Member) => true,
        Some(Hlsl::Element) => {
            let is_array = |ty: Type<'_>| matches!(ty.kind(), TypeKind::Array { .. });
            let holds_resources =
                |pointer: Value<'_>| pointer.ty().pointee().is_some_and(|ty| ty.contains(&Type::is_handle));
            !user.operand(0).ty().pointee().is_some_and(is_array) || holds_resources(base_pointer(user.operand(0)))
        }
        _ => false,
    }
}
