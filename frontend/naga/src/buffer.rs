//! Reading and writing buffers in WGSL's layouts, and atomic operations.

use crate::Expression;
use crate::function::Function;
use crate::place::{Bytes, Place, stride_of};
use crate::types::ROW;
use hlsl_dialect::Hlsl;
use hlsl_ir::{OpKind, Result, Type, Value, Values};
use hlsl_language::{AtomicOperation, Intrinsic as I, Scalar};
use hlsl_resource_dialect::{Handle, OPERATION, Resource};
use naga::proc::TypeResolution;
use naga::{AtomicFunction, TypeInner};

impl<'c> Function<'_, 'c, '_> {
    pub(crate) fn offset(&mut self, bytes: Bytes<'c>) -> Value<'c> {
        match bytes.varying {
            Some(varying) => self.with(I::Add, varying, bytes.fixed),
            None => self.builder.uint(bytes.fixed),
        }
    }

    /// How many elements lie between a place and the buffer's end.
    pub(crate) fn array_length(&mut self, start: Bytes<'c>, stride: u32) -> Value<'c> {
        let size = self.builder.value(Resource::Size, &[start.buffer], self.unit.context.scalar(Scalar::U32));
        let offset = self.offset(start);
        let rest = self.apply(I::Sub, &[size, offset]);
        self.with(I::Div, rest, stride)
    }

    /// The type of what is in a buffer, and the offset and type of each part. A vector moves whole, and so has none.
    fn layout(&mut self, source: &TypeResolution) -> Result<(Type<'c>, Vec<(u32, TypeResolution)>)> {
        let inner = source.inner_with(&self.unit.source.types);
        let ty = match source.handle() {
            Some(handle) => self.unit.ty(handle)?,
            None => self.unit.unnamed_type(inner)?,
        };
        let parts = match inner {
            TypeInner::Struct { members, .. } => {
                members.iter().map(|member| (member.offset, TypeResolution::Handle(member.ty))).collect()
            }
            _ if ty.lanes().is_some() => Vec::new(),
            _ => (0..ty.part_count().unwrap_or(0))
                .filter_map(|index| Some((index * stride_of(inner), inner.component_type(0)?)))
                .collect(),
        };
        Ok((ty, parts))
    }

    pub(crate) fn load_bytes(&mut self, bytes: Bytes<'c>, source: &TypeResolution) -> Result<Value<'c>> {
        let (ty, parts) = self.layout(source)?;
        let values: Values = match ty.scalar().zip(ty.lanes()) {
            None => {
                let loaded = parts.iter().map(|(offset, part)| self.load_bytes(bytes.after(*offset), part));
                loaded.collect::<Result<_>>()?
            }
            Some((scalar, lanes)) if Handle::of_value(bytes.buffer).kind.is_constant_block() => {
                (0..lanes).map(|lane| self.uniform_scalar(bytes.after(lane * scalar.bits() / 8), scalar)).collect()
            }
            Some(_) => {
                let offset = self.offset(bytes);
                return Ok(self.builder.value(Resource::Load, &[bytes.buffer, offset], ty));
            }
        };
        Ok(self.builder.construct(ty, &values))
    }

    pub(crate) fn store_bytes(&mut self, bytes: Bytes<'c>, source: &TypeResolution, value: Value<'c>) -> Result {
        let (_, parts) = self.layout(source)?;
        if parts.is_empty() {
            let offset = self.offset(bytes);
            self.builder.create(Resource::Store, &[bytes.buffer, value, offset], &[]);
            return Ok(());
        }
        let values = self.builder.parts(value);
        parts.iter().zip(values).try_for_each(|((at, part), value)| self.store_bytes(bytes.after(*at), part, value))
    }

    pub(crate) fn uniform_scalar(&mut self, bytes: Bytes<'c>, scalar: Scalar) -> Value<'c> {
        let word = self.uniform_word(bytes);
        let bits = match scalar.bits() {
            16 => {
                let offset = self.offset_within(bytes, 4);
                let shift = self.with(I::Mul, offset, 8);
                let half = self.apply(I::Shr, &[word, shift]);
                self.builder.cast(half, Scalar::U16)
            }
            64 => {
                let high = self.uniform_word(bytes.after(4));
                self.join(&[word, high], 32, Scalar::U64)
            }
            _ => word,
        };
        self.builder.bitcast(bits, scalar)
    }

    /// The offset modulo a power of two, which is a constant if the indices cannot change it.
    fn offset_within(&mut self, bytes: Bytes<'c>, period: u32) -> Value<'c> {
        let offset = self.offset(Bytes { varying: bytes.varying.filter(|_| bytes.alignment < period), ..bytes });
        self.with(I::And, offset, period - 1)
    }

    fn uniform_word(&mut self, bytes: Bytes<'c>) -> Value<'c> {
        // Rounding the fixed part down gives the words of one row the same index, so that they share a load.
        let shared = if bytes.alignment >= ROW { Bytes { fixed: bytes.fixed / ROW * ROW, ..bytes } } else { bytes };
        let (offset, within) = (self.offset(shared), self.offset_within(bytes, ROW));
        let (rows, index) = (self.builder.uint(0), self.with(I::Shr, offset, ROW.ilog2()));
        let ty = self.unit.context.vector(Scalar::U32, 4);
        let row = self.builder.value(Resource::Load, &[bytes.buffer, rows, index], ty);
        let word = self.with(I::Shr, within, 2);
        self.builder.part_at(row, word)
    }

    /// Gives the old value of what a pointer, or a resource and a path, lead to.
    pub(crate) fn atomic_operation(
        &mut self,
        kind: impl OpKind,
        (target, path): (Value<'c>, Option<Value<'c>>),
        function: AtomicFunction,
        mut value: Value<'c>,
    ) -> Result<Value<'c>> {
        if value.scalar().bits() == 64 {
            self.unit.demand(6, "a 64-bit atomic operation")?;
        }
        let (operation, comparison) = match function {
            AtomicFunction::Exchange { compare: None } => (AtomicOperation::Exchange, None),
            AtomicFunction::Exchange { compare: Some(old) } => {
                (AtomicOperation::CompareExchange, Some(self.value(old)?))
            }
            _ if value.scalar().is_float() => return Err(self.unit.unsupported("atomic arithmetic on floats")),
            AtomicFunction::Add => (AtomicOperation::Add, None),
            AtomicFunction::Subtract => {
                value = self.apply(I::Neg, &[value]);
                (AtomicOperation::Add, None)
            }
            AtomicFunction::And => (AtomicOperation::And, None),
            AtomicFunction::ExclusiveOr => (AtomicOperation::Xor, None),
            AtomicFunction::InclusiveOr => (AtomicOperation::Or, None),
            AtomicFunction::Min => (AtomicOperation::Min, None),
            AtomicFunction::Max => (AtomicOperation::Max, None),
        };
        let operands: Values = [target, value].into_iter().chain(path).collect();
        let op = self.builder.create_with_optional(kind, &operands, &[("comparison", comparison)], &[value.ty()]);
        Ok(op.with(OPERATION, operation).value())
    }

    pub(crate) fn atomic(
        &mut self,
        pointer: Expression,
        function: AtomicFunction,
        value: Expression,
        result: Option<Expression>,
    ) -> Result {
        let value = self.value(value)?;
        let mut old = match self.place(pointer)? {
            Place::Buffer(bytes) => self.only_if(bytes.in_range, &[value.ty()], |this| {
                let target = (bytes.buffer, Some(this.offset(bytes)));
                Ok(Values::from_slice(&[this.atomic_operation(Resource::Atomic, target, function, value)?]))
            })?[0],
            _ => {
                let target = (self.value(pointer)?, None);
                self.atomic_operation(Hlsl::Atomic, target, function, value)?
            }
        };
        let Some(result) = result else { return Ok(()) };
        if let AtomicFunction::Exchange { compare: Some(expected) } = function {
            let (ty, expected) = (self.result_type(result)?, self.value(expected)?);
            let exchanged = self.apply(I::Eq, &[old, expected]);
            old = self.builder.construct(ty, &[old, exchanged]);
        }
        self.set(result, old);
        Ok(())
    }
}
