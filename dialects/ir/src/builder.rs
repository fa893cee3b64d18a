//! Creating and copying operations, of any dialect.

use crate::ffi::{self, NO_OPERATION, Raw};
use crate::handle::gather;
use crate::{Block, Context, Location, Op, OpKind, Role, Type, Value, Values};
use mlir_sys::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A place in a block: before one of its operations, or at its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InsertionPoint<'c> {
    pub(crate) block: Block<'c>,
    pub(crate) before: Option<Op<'c>>,
}

impl<'c> InsertionPoint<'c> {
    /// The block that operations go into, even if the one that they go before has moved.
    #[track_caller]
    pub fn block(self) -> Block<'c> {
        self.before.map_or(self.block, Op::parent_block)
    }

    #[track_caller]
    pub(crate) fn raw(self) -> (MlirBlock, MlirOperation) {
        (self.block().raw(), self.before.map_or(NO_OPERATION, Op::raw))
    }
}

/// What each value of an original stands for in a copy. Values that are not in it stand for themselves.
#[derive(Default)]
pub struct Mapping<'c>(FxHashMap<Value<'c>, Value<'c>>);

impl<'c> Mapping<'c> {
    /// Lets `original` stand for `copy`.
    pub fn insert(&mut self, original: Value<'c>, copy: Value<'c>) {
        self.0.insert(original, copy);
    }

    /// As [`Self::insert`], pair by pair.
    pub fn insert_all(&mut self, originals: &[Value<'c>], copies: &[Value<'c>]) {
        originals.iter().zip(copies).for_each(|(&original, &copy)| self.insert(original, copy));
    }

    /// What a value stands for.
    pub fn get(&self, original: Value<'c>) -> Value<'c> {
        self.0.get(&original).copied().unwrap_or(original)
    }

    /// What each value stands for.
    pub fn get_all(&self, originals: &[Value<'c>]) -> Values<'c> {
        gather(0..originals.len(), |index| self.get(originals[index]))
    }
}

/// Creates operations at a point, with a location.
#[derive(Clone, Copy)]
pub struct Builder<'c> {
    pub point: InsertionPoint<'c>,
    pub location: Location<'c>,
}

impl<'c> Builder<'c> {
    /// A builder whose operations go in at `point`, one after another.
    pub fn new(point: InsertionPoint<'c>, location: Location<'c>) -> Self {
        Self { point, location }
    }

    /// A builder for what is to replace `op`: before it, and with its location.
    pub fn before(op: Op<'c>) -> Self {
        Self::new(op.before(), op.location())
    }

    /// The context, which makes types and attributes.
    pub fn context(&self) -> &'c Context {
        self.location.context()
    }

    #[track_caller]
    fn insert(
        &self,
        name: Raw,
        like: MlirOperation,
        operands: &[Value<'c>],
        results: &[Type<'c>],
        regions: usize,
    ) -> Op<'c> {
        let operands: SmallVec<[_; 8]> = gather(0..operands.len(), |index| operands[index].raw());
        let results: SmallVec<[_; 4]> = gather(0..results.len(), |index| results[index].raw());
        let (block, before) = self.point.raw();
        let (location, operand_count, result_count) = (self.location.raw(), operands.len(), results.len());
        let (operands, results) = (operands.as_ptr(), results.as_ptr());
        Op::wrap(self.context(), unsafe {
            ffi::hlslOperationCreate(
                name,
                like,
                location,
                operands,
                operand_count,
                results,
                result_count,
                regions,
                block,
                before,
            )
        })
    }

    #[track_caller]
    fn insert_kind(&self, kind: impl OpKind, operands: &[Value<'c>], results: &[Type<'c>], regions: usize) -> Op<'c> {
        assert!(!kind.info().name.is_empty(), "an operation of another dialect cannot be created");
        self.insert(self.context().operation_name(kind.info()), NO_OPERATION, operands, results, regions)
    }

    /// Creates an operation; set its properties with [`Op::with`].
    ///
    /// A function, `if`, `loop` or `scope` gets its blocks, empty but for their labels, and a loop's body gets an
    /// argument for each operand. For a `switch`, see [`Self::create_switch`].
    #[track_caller]
    pub fn create(&self, kind: impl OpKind, operands: &[Value<'c>], results: &[Type<'c>]) -> Op<'c> {
        let role = kind.info().role;
        let regions = match role {
            Role::If | Role::Loop => 2,
            Role::Function | Role::Scope => 1,
            _ => return self.insert_kind(kind, operands, results, 0),
        };
        let op = self.create_with_blocks(kind, operands, results, regions);
        if role == Role::Loop {
            operands.iter().for_each(|initial| _ = op.block(0).add_argument(initial.ty()));
        }
        op
    }

    pub(crate) fn create_with_blocks(
        &self,
        kind: impl OpKind,
        operands: &[Value<'c>],
        results: &[Type<'c>],
        count: usize,
    ) -> Op<'c> {
        let op = self.insert_kind(kind, operands, results, count);
        for index in 0..count {
            let block = add_block(op, index);
            if kind.info().role.is_labelled() {
                block.add_argument(self.context().label());
            }
        }
        op
    }

    /// Creates an operation with one result, and gives that.
    #[track_caller]
    pub fn value(&self, kind: impl OpKind, operands: &[Value<'c>], result: Type<'c>) -> Value<'c> {
        self.create(kind, operands, &[result]).value()
    }

    /// Creates an operation with optional operands, given by name. `operands` has the required ones, then the rest.
    #[track_caller]
    pub fn create_with_optional(
        &self,
        kind: impl OpKind,
        operands: &[Value<'c>],
        optional: &[(&str, Option<Value<'c>>)],
        results: &[Type<'c>],
    ) -> Op<'c> {
        let info = kind.info();
        let (required, rest) = operands.split_at(info.operands.len());
        let (mut all, mut mask) = (Values::from_slice(required), 0u32);
        for (index, name) in info.optional_operands.iter().enumerate() {
            if let Some(value) = optional.iter().find_map(|(given, value)| value.filter(|_| given == name)) {
                all.push(value);
                mask |= 1 << index;
            }
        }
        let given = optional.iter().filter(|(_, value)| value.is_some()).count();
        assert_eq!(mask.count_ones() as usize, given, "'{}' is given an operand that it does not have", info.name);
        all.extend_from_slice(rest);
        let op = self.create(kind, &all, results);
        op.set_optional_mask(mask);
        op
    }

    /// Creates an operation with the kind and properties of `original`, and with blocks that have the same
    /// arguments but are empty.
    pub fn create_like(&self, original: Op<'c>, operands: &[Value<'c>], results: &[Type<'c>]) -> Op<'c> {
        let op = self.insert(std::ptr::null(), original.raw(), operands, results, original.block_count());
        for (index, block) in original.blocks().enumerate() {
            let copy = add_block(op, index);
            block.arguments().iter().for_each(|argument| _ = copy.add_argument(argument.ty()));
        }
        op
    }

    /// Creates an operation that takes over the regions of `original`, with all that is in them, and the properties
    /// that both rows have. This is how a construct changes its results or its dialect. The caller replaces and
    /// erases `original`.
    pub fn rebuild(&self, original: Op<'c>, kind: impl OpKind, operands: &[Value<'c>], results: &[Type<'c>]) -> Op<'c> {
        let op = self.insert_kind(kind, operands, results, original.block_count()).with_properties_of(original);
        if original.info().optional_operands == kind.info().optional_operands {
            op.set_optional_mask(original.optional_mask());
        }
        for index in 0..original.block_count() {
            unsafe { mlirRegionTakeBody(op.region(index), original.region(index)) }
        }
        op
    }

    /// Copies an operation and all that is inside it, and adds its values to `mapping`. Each copy's location is what
    /// `locate` makes of the original's.
    pub fn copy(
        &self,
        original: Op<'c>,
        mapping: &mut Mapping<'c>,
        locate: &mut impl FnMut(Location<'c>) -> Location<'c>,
    ) -> Op<'c> {
        let builder = Self::new(self.point, locate(original.location()));
        let operands: Values = gather(0..original.operand_count(), |index| mapping.get(original.operand(index)));
        let op = builder.create_like(original, &operands, &original.result_types());
        for (from, to) in original.blocks().zip(op.blocks()) {
            mapping.insert_all(&from.arguments(), &to.arguments());
            from.ops().for_each(|nested| _ = Self::new(to.end(), self.location).copy(nested, mapping, locate));
        }
        original.each_result().zip(op.each_result()).for_each(|(original, copy)| mapping.insert(original, copy));
        op
    }
}

fn add_block(op: Op<'_>, region: usize) -> Block<'_> {
    Block::wrap(op.context(), unsafe { ffi::hlslRegionAddBlock(op.region(region)) })
}
