//! Turns the record of a variable's memory into records of the values that it is given.
//!
//! ```text
//! %v = variable; debug_variable %v name("x")
//! store %v, %a                                   =>     debug_variable %a name("x")
//! ```

use super::Promoter;
use crate::pointers::scalar_offset;
use hlsl_dialect::Hlsl;
use hlsl_dialect::records::{all_of, describe};
use hlsl_ir::debug::{Holding, Record};
use hlsl_ir::{InsertionPoint, Op, Value};
use rustc_hash::FxHashMap;

/// The records that name each variable, with the scalar at which each starts. After its own come those of the
/// parameters that it, or a part of it, has been passed to.
pub type Names<'c> = FxHashMap<usize, Vec<(Record<'c>, u64)>>;

impl<'c> Promoter<'_, 'c> {
    pub(super) fn visit_record(&mut self, op: Op<'c>) {
        let Some((record, Holding::Memory(pointer))) = Record::of(op).map(|record| (record, record.holding())) else {
            return;
        };
        let Some((&variable, start)) = self.analysis.pointers.get(&pointer).zip(scalar_offset(pointer)) else { return };
        let names = self.names.entry(variable).or_default();
        // A parameter of an earlier call has gone out of scope, or is this one again.
        let mut is_own = true;
        names.retain(|(other, _)| {
            let (ours, theirs) = (op.location(), other.op().location());
            std::mem::take(&mut is_own) || ours != theirs && ours.is_in_call_of(theirs)
        });
        names.push((record, start));
        describe(record, op.before(), start as i64, self.current[variable].map(all_of));
        self.pointers.push(op);
    }

    pub(super) fn record_store(&self, variable: usize, store: Op<'c>) {
        if self.names.contains_key(&variable) {
            let part = scalar_offset(store.operand(0)).map(|start| (store.operand(1), start));
            self.record(variable, part, store, store.before());
        }
    }

    /// A variable that a construct writes and does not hand on is lost. The records of its stores cannot be relied on,
    /// since a branch that has nothing else needs no block.
    pub(super) fn record_join(&self, written: &[usize], kept: &[usize], construct: Op<'c>, point: InsertionPoint<'c>) {
        for &variable in written.iter().filter(|variable| self.names.contains_key(variable)) {
            if kept.contains(&variable) {
                self.record(variable, None, construct, point);
            } else {
                let lose =
                    |(record, _): (Record<'c>, _)| _ = record.part(point, Hlsl::DebugVariable, 0..record.count());
                self.names_at(variable, construct).for_each(lose);
            }
        }
    }

    fn names_at(&self, variable: usize, op: Op<'c>) -> impl Iterator<Item = (Record<'c>, u64)> {
        let names = self.names.get(&variable).into_iter().flatten().copied();
        names.filter(move |(record, _)| op.location().is_in_call_of(record.op().location()))
    }

    /// Records a new part of a variable with the scalar at which it starts, or else all that the variable holds.
    fn record(&self, variable: usize, part: Option<(Value<'c>, u64)>, cause: Op<'c>, point: InsertionPoint<'c>) {
        let Some((value, start)) = part.or(self.current[variable].map(|whole| (whole, 0))) else { return };
        for (record, first) in self.names_at(variable, cause) {
            describe(record, point, first as i64 - start as i64, [all_of(value)]);
        }
    }
}
