//! Builds `dx` operations. Constants are shared, and so are the pure operations that lowering itself repeats: handles,
//! the arithmetic of addresses, and the registers of constant buffers.

use hlsl_dx_dialect::{
    Instruction, Kind, Linkage, Operation, Predicate, Returns, Structure, constant_of, is_undefined, keys, scalar_type,
    stored_scalar,
};
use hlsl_ir::{Block, Context, Op, OpInfo, OpKind, Role, Type, Types, Use, Value, Values};
use hlsl_language::{Keyword, Scalar};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

/// All that makes a pure operation what it is: its row, operands, first result's type and properties.
type Identity<'c> = (*const OpInfo, Values<'c>, Type<'c>, SmallVec<[u64; 4]>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Literal {
    Bits(u64),
    /// Stands for an operand that an operation has no use for.
    Unused,
    /// What the shader left undefined.
    Uninitialized,
}

pub(super) struct Builder<'c> {
    pub(super) inner: hlsl_ir::Builder<'c>,
    /// Whether what can be is marked `fast`.
    pub(super) fast: bool,
    /// The word of a payload that each `bool` was read from.
    pub(super) cells: FxHashMap<Value<'c>, Value<'c>>,
    native_16bit: bool,
    entry: Block<'c>,
    /// By [`Scalar`].
    types: [Type<'c>; Scalar::ALL.len()],
    constants: FxHashMap<(Type<'c>, Literal), Value<'c>>,
    /// The shared operations that dominate the point of building, in the order that they were made.
    available: IndexMap<Identity<'c>, Op<'c>, FxBuildHasher>,
}

impl<'c> Builder<'c> {
    pub(super) fn new(function: Op<'c>, native_16bit: bool) -> Self {
        let (entry, context) = (function.block(0), function.context());
        Self {
            inner: hlsl_ir::Builder::new(entry.end(), function.location()),
            fast: false,
            cells: FxHashMap::default(),
            native_16bit,
            entry,
            types: std::array::from_fn(|index| scalar_type(context, Scalar::ALL[index])),
            constants: FxHashMap::default(),
            available: IndexMap::default(),
        }
    }

    pub(super) fn context(&self) -> &'c Context {
        self.inner.context()
    }

    pub(super) fn ty(&self, scalar: Scalar) -> Type<'c> {
        self.types[scalar.index()]
    }

    /// A mark for [`Self::forget`].
    pub(super) fn mark(&self) -> usize {
        self.available.len()
    }

    /// Stops sharing what was made since a mark, as its region has ended.
    pub(super) fn forget(&mut self, mark: usize) {
        self.available.truncate(mark);
    }

    /// An equal operation from before if there is one, and then the pure `op`, which was just made, is erased.
    pub(super) fn shared(&mut self, op: Op<'c>) -> Op<'c> {
        let identity = (std::ptr::from_ref(op.info()), op.operands(), op.value().ty(), op.property_bits());
        let known = *self.available.entry(identity).or_insert(op);
        if known != op {
            op.erase();
        }
        known
    }

    fn literal(&mut self, ty: Type<'c>, literal: Literal) -> Value<'c> {
        *self.constants.entry((ty, literal)).or_insert_with(|| {
            let start = hlsl_ir::Builder::new(self.entry.start(), self.inner.location);
            match literal {
                Literal::Bits(bits) => start.create(Structure::Constant, &[], &[ty]).with(keys::VALUE, &[bits]).value(),
                _ => start.value(Structure::Undefined, &[], ty),
            }
        })
    }

    pub(super) fn constant(&mut self, scalar: Scalar, bits: u64) -> Value<'c> {
        self.literal(self.ty(scalar), Literal::Bits(bits))
    }

    pub(super) fn word(&mut self, value: u32) -> Value<'c> {
        self.constant(Scalar::U32, value.into())
    }

    pub(super) fn undefined(&mut self, scalar: Scalar) -> Value<'c> {
        self.literal(self.ty(scalar), Literal::Unused)
    }

    pub(super) fn uninitialized(&mut self, scalar: Scalar) -> Value<'c> {
        self.literal(self.ty(scalar), Literal::Uninitialized)
    }

    /// Makes zero of each uninitialized value that is computed with, which the validator would refuse. Whether DXC
    /// refuses such a shader depends on what its optimiser happens to remove. A value that is only passed on stays
    /// undefined, and so does one that is stored to a resource, which export then reports.
    pub(super) fn settle_uninitialized(&mut self) {
        for &scalar in Scalar::ALL {
            let Some(&value) = self.constants.get(&(self.ty(scalar), Literal::Uninitialized)) else { continue };
            let zero = self.constant(scalar, 0);
            for Use { op, operand } in value.uses() {
                let is_stored = op.kind::<Operation>().is_some_and(|operation| {
                    let form = operation.form();
                    form.returns == Returns::Nothing
                        && form.operands().nth(operand).is_some_and(|stored| stored.kind == Kind::Overloaded)
                });
                if !is_stored && op.role() != Role::Loop && !op.role().is_terminator() && !op.is(Linkage::Call) {
                    op.set_operand(operand, zero);
                }
            }
        }
    }

    /// The values, and then undefined ones until there are `count`.
    pub(super) fn padded(&mut self, values: &[Value<'c>], count: usize, scalar: Scalar) -> Values<'c> {
        (0..count).map(|index| values.get(index).copied().unwrap_or_else(|| self.undefined(scalar))).collect()
    }

    fn create(&self, kind: impl OpKind, operands: &[Value<'c>], results: &[Type<'c>]) -> Op<'c> {
        let op = self.inner.create(kind, operands, results);
        if self.fast && op.accepts(keys::FAST) { op.with(keys::FAST, true) } else { op }
    }

    /// An instruction whose result has the type of its last operand.
    pub(super) fn instruction(&self, instruction: Instruction, operands: &[Value<'c>]) -> Value<'c> {
        self.create(instruction, operands, &[operands[operands.len() - 1].ty()]).value()
    }

    /// An instruction on an integer and a constant.
    pub(super) fn with_constant(&mut self, instruction: Instruction, value: Value<'c>, bits: u64) -> Value<'c> {
        let constant = self.literal(value.ty(), Literal::Bits(bits));
        self.shared(self.create(instruction, &[value, constant], &[value.ty()])).value()
    }

    pub(super) fn compare(&self, predicate: Predicate, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        let op = self.inner.create(Instruction::Compare, &[left, right], &[self.ty(Scalar::Bool)]);
        op.with(keys::PREDICATE, predicate).with(keys::FAST, self.fast && predicate >= Predicate::FloatEqual).value()
    }

    fn cast(&self, instruction: Instruction, value: Value<'c>, to: Scalar) -> Value<'c> {
        self.inner.value(instruction, &[value], self.ty(to))
    }

    pub(super) fn bitcast(&self, value: Value<'c>, to: Scalar) -> Value<'c> {
        if value.ty() == self.ty(to) { value } else { self.cast(Instruction::Bitcast, value, to) }
    }

    /// Converts a number as HLSL does.
    pub(super) fn convert(&mut self, value: Value<'c>, from: Scalar, to: Scalar) -> Value<'c> {
        if value.ty() == self.ty(to) {
            return value;
        }
        if is_undefined(value) {
            return self.uninitialized(to);
        }
        if to == Scalar::Bool {
            return self.truth(value, from);
        }
        let narrows = to.bits() < from.bits();
        let instruction = match (from.is_float(), to.is_float()) {
            (true, true) if narrows => Instruction::FloatTruncate,
            (true, true) => Instruction::FloatExtend,
            (true, false) if to.is_signed_integer() => Instruction::FloatToSigned,
            (true, false) => Instruction::FloatToUnsigned,
            (false, true) if from.is_signed_integer() => Instruction::SignedToFloat,
            (false, true) => Instruction::UnsignedToFloat,
            (false, false) if narrows => Instruction::Truncate,
            (false, false) if from.is_signed_integer() => Instruction::SignExtend,
            (false, false) => Instruction::ZeroExtend,
        };
        self.cast(instruction, value, to)
    }

    fn truth(&mut self, value: Value<'c>, from: Scalar) -> Value<'c> {
        let widened = value.defined_by(Instruction::ZeroExtend).map(|extension| extension.operand(0));
        widened.filter(|narrow| stored_scalar(narrow.ty()) == Some(Scalar::Bool)).unwrap_or_else(|| {
            let zero = self.constant(from, 0);
            self.compare(if from.is_float() { Predicate::FloatNotEqual } else { Predicate::NotEqual }, value, zero)
        })
    }

    /// The sum of two 32-bit integers.
    pub(super) fn add(&mut self, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        match (constant_of(left), constant_of(right)) {
            (Some(left), Some(right)) => self.word((left + right) as u32),
            (Some(0), _) => right,
            (_, Some(0)) => left,
            _ => self.shared(self.create(Instruction::Add, &[left, right], &[left.ty()])).value(),
        }
    }

    /// A 32-bit integer plus a constant.
    pub(super) fn offset(&mut self, value: Value<'c>, amount: u32) -> Value<'c> {
        let amount = self.word(amount);
        self.add(value, amount)
    }

    /// A 32-bit integer times a constant.
    pub(super) fn scale(&mut self, value: Value<'c>, factor: u32) -> Value<'c> {
        match factor {
            1 => value,
            _ if factor.is_power_of_two() => self.with_constant(Instruction::ShiftLeft, value, factor.ilog2().into()),
            _ => self.with_constant(Instruction::Multiply, value, factor.into()),
        }
    }

    /// A DXIL operation with these operands and immediates. `overload` matters only if its results have that type.
    pub(super) fn operation(
        &self,
        operation: Operation,
        overload: Scalar,
        operands: &[Value<'c>],
        immediates: &[u32],
    ) -> Op<'c> {
        let form = operation.form();
        let results: Types = form.results(overload, self.native_16bit).map(|scalar| self.ty(scalar)).collect();
        let op = self.create(operation, operands, &results);
        form.immediates().zip(immediates).for_each(|(parameter, &value)| op.set(parameter.key(), value));
        op
    }

    /// The low and high words of a 64-bit number.
    pub(super) fn split(&mut self, value: Value<'c>, scalar: Scalar) -> Values<'c> {
        if is_undefined(value) {
            return Values::from_elem(self.uninitialized(Scalar::U32), 2);
        }
        if scalar.is_float() {
            return self.operation(Operation::SplitDouble, scalar, &[value], &[]).results();
        }
        let high = self.with_constant(Instruction::LogicalShiftRight, value, 32);
        [value, high].into_iter().map(|half| self.convert(half, Scalar::U64, Scalar::U32)).collect()
    }

    /// The inverse of [`Self::split`].
    pub(super) fn join(&mut self, words: &[Value<'c>], scalar: Scalar) -> Value<'c> {
        if scalar.is_float() {
            return self.operation(Operation::MakeDouble, scalar, words, &[]).value();
        }
        let [low, high] = [words[0], words[1]].map(|word| self.convert(word, Scalar::U32, Scalar::U64));
        let high = self.with_constant(Instruction::ShiftLeft, high, 32);
        self.instruction(Instruction::Or, &[low, high])
    }
}
