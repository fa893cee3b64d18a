//! Records of variables.
//!
//! A variable is taken as the list of its scalars, in the order of a constant's. A record is about a run of them, so
//! that it survives splitting, flattening and scalarizing:
//!
//! ```text
//! hlsl.debug_variable %pointer name("ray") type(!Ray) : !hlsl.ptr<!Ray, function>     all of it is in this memory
//! hlsl.debug_variable %v name("ray") type(!Ray) scalars(3, 2) skip(1) : vector<4xf32>  scalars 3 and 4 are %v.yz
//! hlsl.debug_variable name("i") type(si32) bits(7)                                     it is this constant
//! hlsl.debug_variable name("i") type(si32)                                             its value is lost
//! ```
//!
//! A record's location is that of the variable's declaration.

use crate::property::{Flag, Key, Number, Numbers, TYPE, Text};
use crate::verify::Verdict;
use crate::{Block, Builder, Effects, InsertionPoint, Op, OpInfo, OpKind, Role, Type, Value, require};
use std::ops::Range;

/// The name of the variable.
pub const VARIABLE: Key<Text> = Key::new("name");
/// The place of a parameter, counted from 1.
pub const ARGUMENT: Key<Number> = Key::new("argument");
/// The variable is a `static` of the source, which has become local.
pub const STATIC: Key<Flag> = Key::new("static");
/// The first scalar and their number, unless the record is about all.
const SCALARS: Key<Numbers> = Key::new("scalars");
/// For scalars that are not neighbours: pairs of a distance and a number, from the outermost dimension in.
const STRIDES: Key<Numbers> = Key::new("strides");
/// How many scalars of the operand come before those that are meant.
const SKIP: Key<Number> = Key::new("skip");
const BITS: Key<Numbers> = Key::new("bits");

/// The row of `debug_variable`, which each dialect lists in its own table.
pub const RECORD: OpInfo = OpInfo {
    doc: "Tells a debugger what a variable of the source, or some of its `scalars`, holds from here on: the operand, \
          what the operand points to, constant `bits`, or nothing that is known.",
    ..OpInfo::new("debug_variable").effects(Effects::Record).results(0).list("holder").verify(verify)
}
.properties(&[
    VARIABLE.required(),
    TYPE.required(),
    ARGUMENT.optional(),
    STATIC.optional(),
    SCALARS.optional(),
    STRIDES.optional(),
    SKIP.optional(),
    BITS.optional(),
]);

fn verify(op: Op<'_>) -> Verdict {
    require!(op.try_get(SCALARS).is_none_or(|scalars| scalars.len() == 2), "needs a first scalar and a count");
    let (record, strides) = (Record(op), op.try_get(STRIDES).unwrap_or_default());
    let count = record.count();
    let covered = strides.chunks(2).try_fold(1u64, |count, pair| count.checked_mul(*pair.get(1)?));
    require!(strides.is_empty() || covered == Some(count), "needs strides for {count} scalars");
    require!(count > 0 && record.scalar(count - 1) < op.get(TYPE).scalar_count(), "names scalars that the type lacks");
    require!(op.operand_count() + usize::from(op.has(BITS)) <= 1, "can have only one holder");
    let held = match record.holding() {
        Holding::Memory(pointer) => pointer.ty().pointee().map_or(0, Type::scalar_count),
        Holding::Value(value, skip) => value.ty().scalar_count().saturating_sub(skip).min(count),
        Holding::Constant(bits) => bits.len() as u64,
        Holding::Lost => count,
    };
    require!(held == count, "needs a holder of {count} scalars, not {held}");
    Ok(())
}

/// An operation of the row [`RECORD`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record<'c>(Op<'c>);

/// Where the scalars of a record are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holding<'c> {
    /// In what a pointer points to, whatever is stored there later.
    Memory(Value<'c>),
    /// In a value, after so many of its scalars.
    Value(Value<'c>, u64),
    Constant(&'c [u64]),
    Lost,
}

impl<'c> Record<'c> {
    /// A record of all of a variable, which holds nothing yet. A variable with no scalars can have none.
    pub fn new(builder: &Builder<'c>, kind: impl OpKind, name: &str, ty: Type<'c>) -> Option<Self> {
        (ty.scalar_count() > 0).then(|| Self(builder.create(kind, &[], &[]).with(VARIABLE, name).with(TYPE, ty)))
    }

    /// The record that an operation is, if any.
    pub fn of(op: Op<'c>) -> Option<Self> {
        (op.is_record() && op.accepts(SCALARS)).then_some(Self(op))
    }

    /// The operation that the record is.
    pub fn op(self) -> Op<'c> {
        self.0
    }

    /// How many scalars the record is about.
    pub fn count(self) -> u64 {
        self.0.try_get(SCALARS).map_or_else(|| self.0.get(TYPE).scalar_count(), |scalars| scalars[1])
    }

    /// Pairs of a distance and a number of scalars, from the outermost dimension in, unless they are all neighbours.
    pub fn strides(self) -> &'c [[u64; 2]] {
        self.0.try_get(STRIDES).unwrap_or_default().as_chunks().0
    }

    /// Which of the variable's scalars is the record's one at `index`.
    pub fn scalar(self, index: u64) -> u64 {
        let first = self.0.try_get(SCALARS).map_or(0, |scalars| scalars[0]);
        let step = |(scalar, index): (u64, u64), &[stride, count]: &[u64; 2]| {
            (scalar.saturating_add((index % count).saturating_mul(stride)), index / count)
        };
        let (scalar, rest) = self.strides().iter().rev().fold((first, index), step);
        scalar.saturating_add(rest)
    }

    /// Where the scalars are.
    pub fn holding(self) -> Holding<'c> {
        match (self.0.operands().pop(), self.0.try_get(BITS)) {
            (Some(pointer), _) if pointer.ty().pointee().is_some() => Holding::Memory(pointer),
            (Some(value), _) => Holding::Value(value, self.0.try_get(SKIP).unwrap_or(0).into()),
            (None, bits) => bits.map_or(Holding::Lost, Holding::Constant),
        }
    }

    /// Says where the scalars are from here on.
    pub fn hold(self, holding: Holding<'_>) -> Self {
        let (operand, skip, bits) = match holding {
            Holding::Memory(pointer) => (Some(pointer), 0, None),
            Holding::Value(value, skip) => (Some(value), skip, None),
            Holding::Constant(bits) => (None, 0, Some(bits)),
            Holding::Lost => (None, 0, None),
        };
        self.0.set_operands(operand.as_slice());
        Self(self.0.with_optional(SKIP, (skip > 0).then_some(skip as u32)).with_optional(BITS, bits))
    }

    /// A new record about some of this one's scalars, which holds nothing yet. Of scalars that are not neighbours, it
    /// can be about one or all.
    pub fn part(self, point: InsertionPoint<'c>, kind: impl OpKind, scalars: Range<u64>) -> Self {
        let op = Builder::new(point, self.0.location()).create(kind, &[], &[]).with_properties_of(self.0);
        let count = scalars.end - scalars.start;
        if count < self.count() {
            op.with(SCALARS, &[self.scalar(scalars.start), count]).with_optional(STRIDES, None);
        }
        Self(op).hold(Holding::Lost)
    }

    /// Makes a record of one scalar be about that scalar in each element of the arrays around it.
    pub fn spread(self, strides: &[[u64; 2]]) -> Self {
        let count = strides.iter().map(|&[_, count]| count).product();
        let strides = Some(strides.as_flattened()).filter(|strides| !strides.is_empty());
        Self(self.0.with(SCALARS, &[self.scalar(0), count]).with_optional(STRIDES, strides))
    }
}

impl<'c> Op<'c> {
    /// Whether the operation is only there for a debugger.
    #[inline]
    pub fn is_record(self) -> bool {
        self.info().effects == Effects::Record
    }

    /// Whether this record may follow, in the next round of a loop, one that comes later in the code.
    pub fn may_follow_later_record(self) -> bool {
        self.parent().is_some_and(|parent| parent.role() == Role::Loop)
    }

    /// The next operation that is not a record.
    pub fn next_code(self) -> Option<Self> {
        std::iter::successors(self.next(), |op| op.next()).find(|op| !op.is_record())
    }
}

impl<'c> Block<'c> {
    /// The operations that are not records.
    pub fn code(self) -> impl Iterator<Item = Op<'c>> {
        self.ops().filter(|op| !op.is_record())
    }
}

impl<'c> Value<'c> {
    /// The records that name this value, in no order that anything may depend on.
    pub fn records(self) -> Vec<Record<'c>> {
        let records = self.context().has_records.get().then(|| self.uses_and_records().map(|user| user.op));
        records.into_iter().flatten().filter(|op| op.is_record()).map(Record).collect()
    }

    /// Makes the records that name this value say that it is lost.
    pub fn lose_records(self) {
        self.records().into_iter().for_each(|record| record.0.set_operands(&[]));
    }
}

/// Each part of a composite that has any of some scalars: its index, its type and its own first scalar.
pub fn parts_within(ty: Type<'_>, scalars: Range<u64>) -> impl Iterator<Item = (u32, Type<'_>, u64)> {
    let size = ty.element().map_or(0, Type::scalar_count);
    let first = scalars.start.checked_div(size).unwrap_or(0);
    let mut end = first * size;
    let parts = (first as u32..ty.part_count().unwrap_or(0)).filter_map(move |index| {
        let part = ty.part(index)?;
        end += part.scalar_count();
        Some((index, part, end - part.scalar_count()))
    });
    let has_any =
        move |&(_, part, start): &(u32, Type<'_>, u64)| start.max(scalars.start) < start + part.scalar_count();
    parts.take_while(move |&(.., start)| start < scalars.end).filter(has_any)
}
