//! Flat local, constant and groupshared memory. A pointer is lowered to an array and an index into it.

use super::{Lowering, scalar_of};
use hlsl_dialect::{Hlsl, INITIAL, SPACE, SYMBOL};
use hlsl_dx_dialect::{AtomicOperation, Declaration, Structure, constant_of, is_undefined, keys};
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Op, Result, Space, Type, Value, Values};
use hlsl_language::Scalar;
use hlsl_resource_dialect::OPERATION;
use smallvec::smallvec;

/// What an atomic operation on values of type `scalar` does. None for a compare and exchange.
pub(super) fn atomic_operation(op: Op<'_>, scalar: Scalar) -> Option<AtomicOperation> {
    use hlsl_language::AtomicOperation as Source;
    Some(match (op.get(OPERATION), scalar.is_signed_integer()) {
        (Source::Add, _) => AtomicOperation::Add,
        (Source::And, _) => AtomicOperation::And,
        (Source::Or, _) => AtomicOperation::Or,
        (Source::Xor, _) => AtomicOperation::Xor,
        (Source::Min, true) => AtomicOperation::SignedMinimum,
        (Source::Max, true) => AtomicOperation::SignedMaximum,
        (Source::Min, false) => AtomicOperation::UnsignedMinimum,
        (Source::Max, false) => AtomicOperation::UnsignedMaximum,
        (Source::Exchange, _) => AtomicOperation::Exchange,
        (Source::CompareExchange, _) => return None,
    })
}

impl<'c> Lowering<'_, 'c> {
    pub(super) fn memory(&mut self, op: Op<'c>, kind: Hlsl) -> Result<Values<'c>> {
        Ok(match kind {
            Hlsl::Variable => {
                let pointee = op.value().ty().pointee().expect("a variable gives a pointer");
                smallvec![self.allocate(self.array_type(pointee)), self.builder.word(0)]
            }
            Hlsl::AddressOf => smallvec![self.address_of(op)?, self.builder.word(0)],
            Hlsl::Element => smallvec![self.operand(op, 0), self.index(op)],
            _ => {
                let scalar = op.operand(0).ty().pointee().and_then(Type::as_scalar).expect("memory is flat");
                let stored = (kind == Hlsl::Store).then(|| self.operand(op, 1));
                self.access(op, &self.scalars(op.operand(0)), scalar, stored)?.into_iter().collect()
            }
        })
    }

    /// The index of a `hlsl.element`.
    pub(super) fn index(&mut self, element: Op<'c>) -> Value<'c> {
        self.builder.convert(self.operand(element, 1), scalar_of(element.operand(1)), Scalar::U32)
    }

    /// The `dx` type of flat memory.
    fn array_type(&self, flat: Type<'c>) -> Type<'c> {
        let scalar = flat.without_arrays().as_scalar().expect("memory is flat");
        self.builder.context().array(self.builder.ty(scalar), Some(flat.part_count().unwrap_or(1)))
    }

    pub(super) fn allocate(&self, array: Type<'c>) -> Value<'c> {
        self.builder.inner.value(Structure::Allocate, &[], array.context().pointer(array, Space::Function))
    }

    /// Globals are declared when they are first used, since the validator refuses unused ones.
    fn address_of(&mut self, op: Op<'c>) -> Result<Value<'c>> {
        let old = self.symbols[op.get(SYMBOL)];
        let global = match self.declared.get(old.get(NAME)) {
            Some(globals) => globals[0],
            None => self.declare_global(old)?,
        };
        let pointer = op.context().pointer(global.get(TYPE), global.get(keys::MEMORY));
        Ok(self
            .builder
            .inner
            .create(Structure::AddressOf, &[], &[pointer])
            .with(keys::SYMBOL, global.get(NAME))
            .value())
    }

    fn declare_global(&mut self, old: Op<'c>) -> Result<Op<'c>> {
        let (ty, space) = (self.array_type(old.get(TYPE)), old.get(SPACE));
        let zeros = || vec![0; ty.scalar_count() as usize];
        let initial = match space {
            Space::Groupshared => None,
            Space::Constant | Space::Private => Some(old.try_get(INITIAL).map_or_else(zeros, <[u64]>::to_vec)),
            _ => return Err(old.error(format!("a {space} global has no form in DXIL"))),
        };
        let global = self.declare(old, Declaration::Global).with(keys::LINKED, old.has(hlsl_dialect::LINK_NAME));
        Ok(global.with(TYPE, ty).with(keys::MEMORY, space).with_optional(keys::INITIAL, initial.as_deref()))
    }

    /// Does what a load, store or atomic `op` does to one number. The `pointer` is the memory, then the path into it.
    pub(super) fn access(
        &mut self,
        op: Op<'c>,
        pointer: &[Value<'c>],
        scalar: Scalar,
        stored: Option<Value<'c>>,
    ) -> Result<Option<Value<'c>>> {
        let (memory, path) = (pointer[0], &pointer[1..]);
        // An access past the end has no meaning, and a path of `dx` must name a part.
        let step = |ty: Type<'c>, &index| ty.part(constant_of(index).unwrap_or(0) as u32);
        if memory.ty().pointee().and_then(|whole| path.iter().try_fold(whole, step)).is_none() {
            return Ok(stored.is_none().then(|| self.builder.constant(scalar, 0)));
        }
        Ok(match stored {
            Some(value) if is_undefined(value) => None,
            Some(value) => {
                self.builder.inner.create(Structure::Store, &[&[memory, value], path].concat(), &[]).results().pop()
            }
            None if op.is(Hlsl::Load) => {
                Some(self.builder.inner.value(Structure::Load, pointer, self.builder.ty(scalar)))
            }
            None if !matches!(memory.ty().space(), Some(Space::Function | Space::Private)) => {
                Some(self.shared_atomic(op, memory, path))
            }
            None => return Err(op.error("an atomic operation needs groupshared memory or a writable resource")),
        })
    }

    /// The comparison, if there is one, and the value of an atomic operation, as integers.
    pub(super) fn atomic_values(&self, op: Op<'c>) -> Values<'c> {
        let word = scalar_of(op.value()).unsigned();
        let values = self.named(op, "comparison").into_iter().chain([self.operand(op, 1)]);
        values.map(|value| self.builder.bitcast(value, word)).collect()
    }

    fn shared_atomic(&self, op: Op<'c>, memory: Value<'c>, path: &[Value<'c>]) -> Value<'c> {
        let scalar = scalar_of(op.value());
        let operands = [&[memory], &self.atomic_values(op)[..], path].concat();
        let create = |kind| self.builder.inner.create(kind, &operands, &[self.builder.ty(scalar.unsigned())]);
        let atomic = match atomic_operation(op, scalar) {
            Some(operation) => create(Structure::Atomic).with(keys::ATOMIC, operation),
            None => create(Structure::CompareExchange),
        };
        self.builder.bitcast(atomic.value(), scalar)
    }
}
