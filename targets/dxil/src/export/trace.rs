//! Notes which instructions come from which operations. The LLVM module itself has no debug information.

use super::Exporter;
use crate::debug::{Held, Mark, Trace};
use crate::llvm::{self, ValueKind};
use hlsl_ir::Op;
use rustc_hash::FxHashMap;

/// Where the builder stood when an operation was reached, and what its operand has become if it is a record.
pub(super) struct Note<'c, 'm> {
    op: Op<'c>,
    block: llvm::Block<'m>,
    after: Option<llvm::Value<'m>>,
    held: Option<llvm::Value<'m>>,
}

impl<'c, 'm> Exporter<'_, 'c, 'm> {
    pub(super) fn note(&mut self, op: Op<'c>) {
        if self.traces.is_some() {
            let holder = op.is_record().then(|| op.operands().pop()).flatten();
            let held =
                holder.and_then(|it| self.values.get(&it).or(self.memories.get(&it).map(|memory| &memory.address)));
            let block = self.builder.block();
            self.flow.notes.push(Note { op, block, after: block.last(), held: held.copied() });
        }
    }

    /// Counts the instructions of a finished function, whose blocks are now in their order.
    pub(super) fn finish_trace(&mut self, source: Op<'c>, function: llvm::Value<'m>) {
        let Some(traces) = &mut self.traces else { return };
        let (mut starts, mut places) = (FxHashMap::default(), FxHashMap::default());
        for block in function.blocks() {
            starts.insert(block, places.len() as u32);
            block.instructions().for_each(|instruction| _ = places.insert(instruction, places.len() as u32));
        }
        let held = |value: llvm::Value<'m>| match value.kind() {
            ValueKind::Number => Some(Held::Number(value.bits())),
            ValueKind::Instruction => Some(Held::Result(places[&value])),
            _ => function
                .parameters()
                .position(|parameter| parameter == value)
                .map(|place| Held::Parameter(place as u32)),
        };
        let mark = |note: &Note<'c, 'm>| Mark {
            op: note.op,
            next: note.after.map_or(starts[&note.block], |last| places[&last] + 1),
            held: note.held.and_then(held),
        };
        let mut marks: Vec<_> = self.flow.notes.iter().map(mark).collect();
        marks.sort_by_key(|mark| mark.next);
        traces.push(Trace { function: source, name: function.name(), marks });
    }
}
