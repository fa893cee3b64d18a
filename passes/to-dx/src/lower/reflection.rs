//! Keeps what reflection reports of a resource, and its code does not need.

use super::Lowering;
use crate::registers;
use hlsl_dialect::constant_index;
use hlsl_dx_dialect::{Operation, keys};
use hlsl_ir::property::TYPE;
use hlsl_ir::{Op, Value};
use hlsl_resource_dialect::{BLOCK, DECLARATION};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// A read of a member of a block of constants.
pub(super) struct Read<'c> {
    block: Op<'c>,
    member: u32,
    /// The component of a register that it gives. If nothing uses that in the end, the read does not count.
    scalar: Option<Value<'c>>,
}

/// `new` is the `dx.resource` of the declaration `old`.
pub(super) fn describe<'c>(old: Op<'c>, new: Op<'c>) {
    let kind = registers::handle(old).kind;
    new.with_optional(keys::DECLARED_TYPE, (kind.is_structured() || kind.is_constant_block()).then(|| old.get(TYPE)))
        .with(keys::BLOCK, old.has(BLOCK));
}

impl<'c> Lowering<'_, 'c> {
    pub(super) fn note_read(&mut self, load: Op<'c>, scalars: &[Value<'c>]) {
        let name = load.operand(0).definition().and_then(|handle| handle.try_get(DECLARATION));
        let block = name.map(|name| self.declared[name][0]).filter(|resource| resource.has(keys::BLOCK));
        if let Some((block, member)) = block.zip(load.rest().first().and_then(|&step| constant_index(step))) {
            let loaded = |scalar: Value<'c>| scalar.defined_by(Operation::CBufferLoadLegacy).map(|_| scalar);
            self.reads.extend(scalars.iter().map(|&scalar| Read { block, member, scalar: loaded(scalar) }));
        }
    }

    /// Call it when the unused code is gone.
    pub(super) fn record_reads(&self) {
        let mut blocks = FxHashMap::<_, BTreeSet<u64>>::default();
        for read in self.reads.iter().filter(|read| read.scalar.is_none_or(Value::is_used)) {
            blocks.entry(read.block).or_default().insert(read.member.into());
        }
        blocks.into_iter().for_each(|(block, members)| block.set(keys::USED, &Vec::from_iter(members)));
    }
}
