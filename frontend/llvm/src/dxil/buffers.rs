//! Accesses to buffers by offsets, and atomic operations.

use super::calls::Invocation;
use crate::function::{Call, Importer};
use crate::reference::{Base, Offset, Reference};
use crate::resources::REGISTER_BYTES;
use crate::types::{Leaf, Leaves};
use crate::{Result, malformed};
use hlsl_dx_dialect::{AtomicOperation as Code, Operation};
use hlsl_dxil::bitcode;
use hlsl_ir::{Value, Values};
use hlsl_language::{AtomicOperation, Keyword, ResourceKind, Scalar};

/// The field of a load that is its residency status.
pub(super) const STATUS: usize = 4;

impl<'m, 'c> Importer<'_, 'm, 'c> {
    pub(super) fn buffer_operation(&mut self, invocation: Invocation<'m>) -> Result<Option<Values<'c>>> {
        use Operation::*;
        let Invocation { operation, call } = invocation;
        let is_typed =
            |this: &mut Self| Ok::<_, String>(this.reference(call.arguments[0])?.view()?.handle.kind.has_texels());
        Ok(Some(match operation {
            CBufferLoadLegacy => self.load_register(call, invocation.get("buffer"), invocation.get("register"))?,
            BufferLoad | RawBufferLoad if !is_typed(self)? => self.load_buffer(invocation)?,
            BufferStore | RawBufferStore if !is_typed(self)? => {
                self.store_buffer(invocation).map(|()| Values::new())?
            }
            BufferUpdateCounter => {
                let (buffer, step) =
                    (self.reference(invocation.get("buffer"))?, self.source.bits(invocation.get("step")));
                smallvec::smallvec![self.update_counter(&buffer, step)?]
            }
            AtomicBinOp | AtomicCompareExchange => smallvec::smallvec![self.atomic_operation(invocation)?],
            _ => return Ok(None),
        }))
    }

    /// A pointer into a buffer, from the two coordinates that DXIL and LLVM give.
    pub fn buffer_pointer(
        &mut self,
        buffer: bitcode::Value,
        index: bitcode::Value,
        offset: Option<bitcode::Value>,
    ) -> Result<Reference<'c>> {
        let (mut pointer, index) = (self.reference(buffer)?, self.word(index)?);
        let offset = offset.filter(|&offset| !self.is_undefined(offset)).map(|offset| self.word(offset)).transpose()?;
        let kind = match pointer.bases.first() {
            Some(Base::Resource(view)) => view.handle.kind,
            _ => pointer.view()?.handle.kind,
        };
        match kind {
            ResourceKind::ByteAddressBuffer => pointer.offset = self.advance(Offset::ZERO, index, 1),
            _ if kind.is_constant_block() => pointer.offset = self.advance(Offset::ZERO, index, REGISTER_BYTES),
            _ => {
                pointer.element = index;
                pointer.offset = offset.map_or(Offset::ZERO, |offset| self.advance(Offset::ZERO, offset, 1));
            }
        }
        Ok(pointer)
    }

    /// The fields of a call's result, up to `count`, as they would lie in a buffer.
    fn fields_in_memory(&self, call: Call<'m>, count: usize) -> Result<Leaves> {
        let fields = self.unit.types.leaves(call.result()?)?.into_iter().take(count).zip(0..);
        Ok(fields.map(|(Leaf { number, .. }, index)| Leaf { number, offset: index * number.size }).collect())
    }

    /// Reads the fields that are used of a register of a constant buffer.
    pub fn load_register(
        &mut self,
        call: Call<'m>,
        buffer: bitcode::Value,
        register: bitcode::Value,
    ) -> Result<Values<'c>> {
        let (pointer, used) = (self.buffer_pointer(buffer, register, None)?, self.fields_used());
        let fields = self.fields_in_memory(call, 8)?;
        let field = |(index, leaf): (usize, Leaf)| match used >> index & 1 {
            0 => Ok(self.unknown(leaf.number.scalar)),
            _ => Ok(self.load_leaves(&pointer, &[leaf])?[0]),
        };
        fields.into_iter().enumerate().map(field).collect()
    }

    fn load_buffer(&mut self, invocation: Invocation<'m>) -> Result<Values<'c>> {
        let pointer =
            self.buffer_pointer(invocation.get("buffer"), invocation.get("index"), invocation.find("offset"))?;
        let mask = invocation.find("mask").map_or(Ok(0b1111), |mask| self.immediate(mask))?;
        let (used, wants_status) = (self.fields_used() & mask & 0b1111, self.fields_used() >> STATUS & 1 == 1);
        let count = used.checked_ilog2().unwrap_or(0) as usize + 1;
        let (mut fields, status) =
            self.load_with_status(&pointer, &self.fields_in_memory(invocation.call, count)?, wants_status)?;
        self.append_status(&mut fields, status);
        Ok(fields)
    }

    pub(super) fn append_status(&mut self, fields: &mut Values<'c>, status: Option<Value<'c>>) {
        fields.resize(STATUS, self.unknown(Scalar::U32));
        fields.extend(status);
    }

    fn store_buffer(&mut self, invocation: Invocation<'m>) -> Result {
        let pointer =
            self.buffer_pointer(invocation.get("buffer"), invocation.get("index"), invocation.find("offset"))?;
        let (mask, mut leaves, mut values) = (self.immediate(invocation.get("mask"))?, Leaves::new(), Values::new());
        for (name, index) in ["x", "y", "z", "w"].into_iter().zip(0..).filter(|(_, index)| mask >> index & 1 == 1) {
            let number = self.unit.types.number(invocation.get(name).ty)?;
            leaves.push(Leaf { number, offset: index * number.size });
            values.push(self.scalar(invocation.get(name))?);
        }
        self.store_leaves(&pointer, &leaves, &values)
    }

    fn atomic_operation(&mut self, invocation: Invocation<'m>) -> Result<Value<'c>> {
        let code = invocation.find("operation").map(|code| self.immediate(code)).transpose()?;
        let code = code
            .map(|code| Code::ALL.get(code as usize).ok_or_else(|| malformed("an atomic operation is unknown")))
            .transpose()?;
        let operation = match code {
            Some(Code::Add) => AtomicOperation::Add,
            Some(Code::And) => AtomicOperation::And,
            Some(Code::Or) => AtomicOperation::Or,
            Some(Code::Xor) => AtomicOperation::Xor,
            Some(Code::SignedMinimum | Code::UnsignedMinimum) => AtomicOperation::Min,
            Some(Code::SignedMaximum | Code::UnsignedMaximum) => AtomicOperation::Max,
            Some(Code::Exchange) => AtomicOperation::Exchange,
            None => AtomicOperation::CompareExchange,
        };
        let mut value = self.scalar(invocation.get("value"))?;
        if matches!(code, Some(Code::SignedMinimum | Code::SignedMaximum)) {
            value = self.builder.cast(value, value.scalar().signed());
        }
        let comparison =
            invocation.find("expected").map(|expected| self.typed(expected, value.scalar())).transpose()?;
        let mut resource = self.reference(invocation.get("resource"))?;
        let mut view = resource.view()?;
        if !view.handle.kind.has_texels() {
            let pointer = self.buffer_pointer(invocation.get("resource"), invocation.get("x"), invocation.find("y"))?;
            return self.atomic(&pointer, operation, value, comparison);
        }
        // Nothing but the operation says that a texel of a heap has 64 bits.
        if view.declaration.is_none() && value.scalar().bits() == 64 {
            view.handle.element = Some(self.unit.context().scalar(Scalar::U64));
            resource.bases[0] = Base::Resource(view);
        }
        let coordinate = self.coordinate(invocation, view.handle.kind.coordinates(), Scalar::U32)?;
        self.atomic_texel(&resource, coordinate, operation, value, comparison)
    }
}
