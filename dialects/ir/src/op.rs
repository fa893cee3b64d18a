//! Operations: reading and changing one.

use crate::handle::{gather, handle};
use crate::property::{Key, Kind, Property, PropertyKind, Reference, Slot};
use crate::{Block, Error, InsertionPoint, Location, OpInfo, OpKind, Role, Types, Value, Values, ffi, read};
use mlir_sys::*;
use smallvec::SmallVec;

handle! {
    /// An operation.
    Op(MlirOperation), mlirOperationPrint
}

static FOREIGN: OpInfo = OpInfo::FOREIGN;

impl<'c> Op<'c> {
    /// The operation's row. One of another dialect has a row with no name, and the effect `Write`.
    #[inline]
    pub fn info(self) -> &'static OpInfo {
        unsafe { read::hlslOperationInfo(self.raw()).cast::<OpInfo>().as_ref() }.unwrap_or(&FOREIGN)
    }

    /// Whether the operation has no row, as those of upstream's dialects have none.
    #[inline]
    pub fn is_foreign(self) -> bool {
        self.is(&FOREIGN)
    }

    /// Which row of the table `K` this is, if it is of that table: `match op.kind() { Some(Hlsl::Load) => … }`.
    #[inline]
    pub fn kind<K: OpKind>(self) -> Option<K> {
        K::of(self.info())
    }

    /// Whether this is of one row: `op.is(Hlsl::Load)`.
    #[inline]
    pub fn is(self, kind: impl OpKind) -> bool {
        std::ptr::eq(self.info(), kind.info())
    }

    /// The part that it plays in the structure of the module.
    #[inline]
    pub fn role(self) -> Role {
        self.info().role
    }

    /// The name, with the dialect's prefix.
    pub fn name(self) -> &'c str {
        unsafe { ffi::text(ffi::hlslOperationName(self.raw())) }
    }

    /// Where it came from.
    #[inline]
    pub fn location(self) -> Location<'c> {
        Location::wrap(self.context, unsafe { read::mlirOperationGetLocation(self.raw()) })
    }

    /// Changes where it is said to come from.
    pub fn set_location(self, location: Location<'c>) {
        unsafe { mlirOperationSetLocation(self.raw(), location.raw()) }
    }

    /// An error at the operation's place in the source.
    pub fn error(self, text: impl Into<String>) -> Error {
        Error::new(self.location(), text)
    }
}

/// Operands and results.
impl<'c> Op<'c> {
    /// How many operands there are.
    #[inline]
    pub fn operand_count(self) -> usize {
        unsafe { read::mlirOperationGetNumOperands(self.raw()) as usize }
    }

    /// The operand at `index`. Panics if there is none.
    #[inline]
    #[track_caller]
    pub fn operand(self, index: usize) -> Value<'c> {
        assert!(index < self.operand_count(), "'{}' has no operand {index}", self.name());
        Value::wrap(self.context, unsafe { read::mlirOperationGetOperand(self.raw(), index as isize) })
    }

    /// The operands, for a loop that does not change their number.
    #[inline]
    pub fn each_operand(self) -> impl DoubleEndedIterator<Item = Value<'c>> + ExactSizeIterator {
        (0..self.operand_count()).map(move |index| self.operand(index))
    }

    /// A copy of the list of operands.
    #[inline]
    pub fn operands(self) -> Values<'c> {
        self.operands_from(0)
    }

    /// As [`Self::operands`], without those before `first`.
    #[inline]
    pub fn operands_from(self, first: usize) -> Values<'c> {
        let operand =
            |index| Value::wrap(self.context, unsafe { read::mlirOperationGetOperand(self.raw(), index as isize) });
        gather(first..self.operand_count(), operand)
    }

    /// One bit for each of the row's optional operands that is given.
    pub(crate) fn optional_mask(self) -> u32 {
        self.properties().map_or(0, |properties| unsafe { (*properties).optional_operands })
    }

    pub(crate) fn set_optional_mask(self, mask: u32) {
        if let Some(properties) = self.properties() {
            unsafe { (*properties).optional_operands = mask }
        }
    }

    /// The operand that the row names so, if the row has it and it is given.
    pub fn named_operand(self, name: &str) -> Option<Value<'c>> {
        let info = self.info();
        if let Some(index) = info.operands.iter().position(|&operand| operand == name) {
            return Some(self.operand(index));
        }
        let bit = 1 << info.optional_operands.iter().position(|&operand| operand == name)?;
        let mask = self.optional_mask();
        (mask & bit != 0).then(|| self.operand(info.operands.len() + (mask & (bit - 1)).count_ones() as usize))
    }

    /// The operands after the named ones: the row's list or indices.
    pub fn rest(self) -> Values<'c> {
        self.operands_from(self.info().operands.len() + self.optional_mask().count_ones() as usize)
    }

    /// Replaces the operand at `index`. Panics if there is none.
    #[track_caller]
    pub fn set_operand(self, index: usize, value: Value<'c>) {
        assert!(index < self.operand_count(), "'{}' has no operand {index}", self.name());
        unsafe { mlirOperationSetOperand(self.raw(), index as isize, value.raw()) }
    }

    /// Replaces all operands. Their number may change.
    pub fn set_operands(self, values: &[Value<'c>]) {
        let raw: SmallVec<[_; 8]> = gather(0..values.len(), |index| values[index].raw());
        unsafe { mlirOperationSetOperands(self.raw(), raw.len() as isize, raw.as_ptr()) }
    }

    /// How many results there are.
    #[inline]
    pub fn result_count(self) -> usize {
        unsafe { read::mlirOperationGetNumResults(self.raw()) as usize }
    }

    /// The result at `index`. Panics if there is none.
    #[inline]
    #[track_caller]
    pub fn result(self, index: usize) -> Value<'c> {
        assert!(index < self.result_count(), "'{}' has no result {index}", self.name());
        Value::wrap(self.context, unsafe { read::mlirOperationGetResult(self.raw(), index as isize) })
    }

    /// The first result.
    #[inline]
    #[track_caller]
    pub fn value(self) -> Value<'c> {
        self.result(0)
    }

    /// The results, without copying their list.
    #[inline]
    pub fn each_result(self) -> impl DoubleEndedIterator<Item = Value<'c>> + ExactSizeIterator {
        (0..self.result_count()).map(move |index| self.result(index))
    }

    /// A copy of the list of results.
    #[inline]
    pub fn results(self) -> Values<'c> {
        gather(0..self.result_count(), |index| self.result(index))
    }

    /// The type of each result.
    #[inline]
    pub fn result_types(self) -> Types<'c> {
        gather(0..self.result_count(), |index| self.result(index).ty())
    }

    /// Whether any result has a use.
    #[inline]
    pub fn is_used(self) -> bool {
        self.each_result().any(Value::is_used)
    }
}

/// Properties.
impl<'c> Op<'c> {
    fn properties(self) -> Option<*mut ffi::Properties> {
        (!self.is_foreign()).then(|| unsafe { read::hlslOperationProperties(self.raw()) })
    }

    #[inline]
    fn slot_index<K: Kind>(self, key: Key<K>) -> Option<usize> {
        self.info().properties.iter().position(|property| property.kind == K::KIND && property.name == key.0)
    }

    /// `index` is that of one of the row's properties.
    #[inline]
    pub(crate) fn slot(self, index: usize) -> Option<Slot> {
        unsafe {
            let properties = read::hlslOperationProperties(self.raw());
            ((*properties).present >> index & 1 != 0).then(|| Slot(*properties.add(1).cast::<u64>().add(index)))
        }
    }

    /// `index` is that of one of the row's properties, and the slot is of its kind.
    fn set_slot(self, index: usize, slot: Option<Slot>) {
        unsafe {
            let properties = read::hlslOperationProperties(self.raw());
            (*properties).present = (*properties).present & !(1 << index) | u32::from(slot.is_some()) << index;
            *properties.add(1).cast::<u64>().add(index) = slot.map_or(0, |slot| slot.0);
        }
    }

    /// The property, if the row has it and it is set.
    #[inline]
    pub fn try_get<K: Kind>(self, key: Key<K>) -> Option<K::Value<'c>> {
        Some(K::load(self.context, self.slot(self.slot_index(key)?)?))
    }

    /// A required property. Panics if it is not set.
    #[inline]
    #[track_caller]
    pub fn get<K: Kind>(self, key: Key<K>) -> K::Value<'c> {
        let Some(value) = self.try_get(key) else { panic!("'{}' lacks the property '{}'", self.name(), key.0) };
        value
    }

    /// Whether the row has the property and it is set.
    #[inline]
    pub fn has<K: Kind>(self, key: Key<K>) -> bool {
        self.slot_index(key).is_some_and(|index| self.slot(index).is_some())
    }

    /// Whether the row has the property, set or not.
    #[inline]
    pub fn accepts<K: Kind>(self, key: Key<K>) -> bool {
        self.slot_index(key).is_some()
    }

    /// Sets a property. Panics if the row lacks it.
    #[track_caller]
    pub fn set<K: Kind>(self, key: Key<K>, value: K::Value<'_>) {
        self.with_optional(key, Some(value));
    }

    /// Sets a property, in a chain of calls.
    #[inline]
    #[track_caller]
    pub fn with<K: Kind>(self, key: Key<K>, value: K::Value<'_>) -> Self {
        self.with_optional(key, Some(value))
    }

    /// Sets a property, or removes it.
    #[inline]
    #[track_caller]
    pub fn with_optional<K: Kind>(self, key: Key<K>, value: Option<K::Value<'_>>) -> Self {
        let Some(index) = self.slot_index(key) else { panic!("'{}' has no property '{}'", self.name(), key.0) };
        self.set_slot(index, value.and_then(|value| K::store(self.context, value)));
        self
    }

    /// Takes each property of `other` that this operation's row has too.
    pub fn with_properties_of(self, other: Self) -> Self {
        for (from, theirs) in other.info().properties.iter().enumerate() {
            let alike =
                |ours: &Property| (ours.kind, ours.name, ours.words) == (theirs.kind, theirs.name, theirs.words);
            if let Some(to) = self.info().properties.iter().position(alike) {
                self.set_slot(to, other.slot(from));
            }
        }
        self
    }

    /// The symbols that the operation refers to, each with the key of its property.
    #[inline]
    pub fn references(self) -> impl Iterator<Item = (Key<Reference>, &'c str)> {
        let properties = self.info().properties.iter().filter(|property| property.kind == PropertyKind::Reference);
        properties.map(|property| Key::new(property.name)).filter_map(move |key| Some((key, self.try_get(key)?)))
    }

    /// The properties as plain bits. Two operations of one row have the same properties if these are equal.
    #[inline]
    pub fn property_bits(self) -> SmallVec<[u64; 4]> {
        let Some(head) = self.properties() else { return SmallVec::new() };
        gather(0..self.info().properties.len() + 1, |index| unsafe { *head.cast::<u64>().add(index) })
    }
}

/// The place in the IR.
impl<'c> Op<'c> {
    #[inline]
    pub(crate) fn containing_block(self) -> Option<Block<'c>> {
        Block::wrap_optional(self.context, unsafe { read::mlirOperationGetBlock(self.raw()) })
    }

    /// The block that holds this operation.
    #[inline]
    #[track_caller]
    pub fn parent_block(self) -> Block<'c> {
        self.containing_block().expect("the operation is erased")
    }

    /// The operation whose region holds this one. For a declaration that is the module, which has none.
    #[inline]
    pub fn parent(self) -> Option<Self> {
        self.containing_block().map(Block::parent)
    }

    /// The parent, its parent and so on.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |op| op.parent())
    }

    /// The function that this operation is, or is inside.
    pub fn function(self) -> Option<Self> {
        std::iter::once(self).chain(self.ancestors()).find(|op| op.role() == Role::Function)
    }

    /// How many regions there are, each of one block.
    #[inline]
    pub fn block_count(self) -> usize {
        unsafe { read::mlirOperationGetNumRegions(self.raw()) as usize }
    }

    #[track_caller]
    pub(crate) fn region(self, index: usize) -> MlirRegion {
        assert!(index < self.block_count(), "'{}' has no region {index}", self.name());
        unsafe { read::mlirOperationGetRegion(self.raw(), index as isize) }
    }

    /// The block of the region at `index`.
    #[track_caller]
    pub fn block(self, index: usize) -> Block<'c> {
        Block::wrap(self.context, unsafe { read::mlirRegionGetFirstBlock(self.region(index)) })
    }

    /// The block of each region. An operation whose regions were taken has none.
    #[inline]
    pub fn blocks(self) -> impl DoubleEndedIterator<Item = Block<'c>> {
        (0..self.block_count()).filter_map(move |index| {
            Block::wrap_optional(self.context, unsafe { read::mlirRegionGetFirstBlock(self.region(index)) })
        })
    }

    /// Visits every operation inside this one: see [`Block::walk`].
    pub fn walk(self, visit: &mut impl FnMut(Self)) {
        self.blocks().for_each(|block| block.walk(visit));
    }

    /// Like [`Self::walk`], until the first error.
    pub fn try_walk<E>(self, visit: &mut impl FnMut(Self) -> Result<(), E>) -> Result<(), E> {
        self.blocks().try_for_each(|block| block.try_walk(visit))
    }

    /// The operation after this one in its block. An erased one has none.
    #[inline]
    pub fn next(self) -> Option<Self> {
        self.containing_block()?;
        Self::wrap_optional(self.context, unsafe { read::mlirOperationGetNextInBlock(self.raw()) })
    }

    /// The operation before this one in its block. An erased one has none.
    #[inline]
    pub fn previous(self) -> Option<Self> {
        self.containing_block()?;
        Self::wrap_optional(self.context, unsafe { read::hlslOperationPrevious(self.raw()) })
    }

    /// The point just before this operation.
    #[inline]
    #[track_caller]
    pub fn before(self) -> InsertionPoint<'c> {
        InsertionPoint { block: self.parent_block(), before: Some(self) }
    }

    /// The point before the operation that now follows this one, or else the end of the block.
    #[track_caller]
    pub fn after(self) -> InsertionPoint<'c> {
        InsertionPoint { block: self.parent_block(), before: self.next() }
    }

    /// Moves the operation with all that is inside it. The caller keeps definitions before their uses.
    #[track_caller]
    pub fn move_to(self, point: InsertionPoint<'c>) {
        assert!(!self.is_erased(), "an erased '{}' is moved", self.name());
        if point.before != Some(self) {
            let (block, before) = point.raw();
            unsafe { ffi::hlslOperationMove(self.raw(), block, before) }
        }
    }

    /// Whether the operation, or one around it, has been erased.
    #[inline]
    pub fn is_erased(self) -> bool {
        self.containing_block().is_none()
    }

    /// Erases the operation and all that is inside it. Nothing else may use their results.
    #[track_caller]
    pub fn erase(self) {
        assert!(!self.is_erased(), "'{}' is erased twice", self.name());
        for block in self.blocks().rev() {
            block.walk(&mut Self::drop_operands);
        }
        self.bury();
    }

    fn drop_operands(self) {
        if self.operand_count() > 0 {
            unsafe { mlirOperationSetOperands(self.raw(), 0, std::ptr::null()) }
        }
    }

    /// Erases an operation in which nothing has operands any more.
    #[track_caller]
    fn bury(self) {
        assert!(!self.is_used(), "'{}' is erased while it has uses", self.name());
        for block in self.blocks() {
            block.ops().for_each(Self::bury);
            assert!(
                block.arguments().iter().all(|argument| !argument.is_used()),
                "an erased block's argument has uses"
            );
        }
        if self.context.has_records.get() {
            self.each_result().for_each(Value::lose_records);
        }
        self.drop_operands();
        unsafe { mlirOperationRemoveFromParent(self.raw()) }
        self.context.erased.borrow_mut().push(self.raw());
    }

    /// Makes the users of the results use `values`, and erases the operation.
    #[track_caller]
    pub fn replace_with(self, values: &[Value<'c>]) {
        assert_eq!(self.result_count(), values.len(), "'{}' is replaced by another number of values", self.name());
        values.iter().enumerate().for_each(|(index, &value)| self.result(index).replace_uses_with(value));
        self.erase();
    }
}
