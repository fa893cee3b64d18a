//! Keeping the [records](hlsl_ir::debug) of variables true while values are taken apart and removed.

use crate::{Hlsl, LANES, PART, constant_bits};
use hlsl_ir::debug::{Holding, Record};
use hlsl_ir::{InsertionPoint, Op, Value};
use smallvec::{SmallVec, smallvec};
use std::ops::Range;

/// A larger value is not worth a record of each scalar. Memory of any size takes only one.
pub const MOST_RECORDED_SCALARS: u64 = 256;

/// Some neighbouring scalars of a value.
pub type Run<'c> = (Value<'c>, Range<u64>);

/// All the scalars of a value.
pub fn all_of(value: Value<'_>) -> Run<'_> {
    (value, 0..value.ty().scalar_count())
}

/// Makes records for the scalars that `runs` has one after another, of which the one at `skip` is `record`'s first.
/// A negative `skip` says that the runs start later than the record does.
pub fn describe<'c>(record: Record<'c>, point: InsertionPoint<'c>, skip: i64, runs: impl IntoIterator<Item = Run<'c>>) {
    let (mut start, count) = (-skip, record.count() as i64);
    for (value, run) in runs {
        let end = start + (run.end - run.start) as i64;
        let (from, to) = (start.max(0), end.min(count));
        if from < to {
            let holding = Holding::Value(value, run.start + (from - start) as u64);
            record.part(point, Hlsl::DebugVariable, from as u64..to as u64).hold(holding);
        }
        start = end;
    }
}

/// Replaces a record of a value by records of the runs that the value is made of.
pub fn take_apart<'c>(record: Record<'c>, runs: impl IntoIterator<Item = Run<'c>>) {
    if let Holding::Value(_, skip) = record.holding() {
        describe(record, record.op().before(), skip as i64, runs);
        record.op().erase();
    }
}

/// Lets the records of a composite, which may yet be lost, name a value that is the same as one of its parts.
pub fn add_part<'c>(whole: Value<'c>, part: u32, value: Value<'c>) {
    for record in whole.records() {
        if let Holding::Value(_, skip) = record.holding() {
            describe(
                record,
                record.op().after(),
                skip as i64 - whole.ty().scalars_before(part) as i64,
                [all_of(value)],
            );
        }
    }
}

/// Prepares for a construct to go when it is not known which of its assignments happen: what they assign to is lost.
pub fn lose_assignments(construct: Op<'_>) {
    let mut inside = Vec::new();
    construct.walk(&mut |op| inside.extend(Record::of(op)));
    inside.into_iter().for_each(|record| record.hold(Holding::Lost).op().move_to(construct.before()));
}

/// Prepares for an operation to be erased: the records of its result turn to what that was made of, where they can.
pub fn salvage(op: Op<'_>) {
    if op.role().is_construct() {
        return lose_assignments(op);
    }
    let records = if op.result_count() == 1 { op.value().records() } else { Vec::new() };
    for record in records.into_iter().filter(|record| record.count() <= MOST_RECORDED_SCALARS) {
        if let (Some(bits), Holding::Value(_, skip)) = (constant_bits(op.value()), record.holding()) {
            record.hold(Holding::Constant(&bits[skip as usize..][..record.count() as usize]));
        } else if let Some(runs) = ingredients(op) {
            take_apart(record, runs);
        }
    }
}

/// The result of an operation that only rearranges scalars, as runs of its operands.
fn ingredients(op: Op<'_>) -> Option<SmallVec<[Run<'_>; 4]>> {
    let count = op.value().ty().scalar_count();
    let before_part = || op.operand(0).ty().scalars_before(op.get(PART));
    Some(match op.kind()? {
        Hlsl::Construct => op.operands().into_iter().map(all_of).collect(),
        Hlsl::Splat => (0..count).map(|_| all_of(op.operand(0))).collect(),
        Hlsl::Extract => smallvec![(op.operand(0), before_part()..before_part() + count)],
        Hlsl::Insert => {
            let (whole, part) = (op.operand(0), all_of(op.operand(1)));
            let after = before_part() + part.1.end..count;
            smallvec![(whole, 0..before_part()), part, (whole, after)]
        }
        Hlsl::Shuffle => {
            let lane = |&lane: &u64| match lane.checked_sub(op.operand(0).ty().scalar_count()) {
                Some(lane) => (op.operand(1), lane..lane + 1),
                None => (op.operand(0), lane..lane + 1),
            };
            op.get(LANES).iter().map(lane).collect()
        }
        _ => return None,
    })
}
