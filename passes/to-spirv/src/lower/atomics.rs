//! Atomic operations, on group-shared memory, buffers, texels and counters.

use super::Lowering;
use super::bindings::Role;
use super::build::{is_non_uniform, pointee};
use hlsl_ir::{Op, Result, Value};
use hlsl_language::{AtomicOperation, Scalar};
use hlsl_resource_dialect::{DECREMENT, Handle, OPERATION};
use hlsl_spirv_dialect::{Core, Image, NON_UNIFORM, Storage, pointee_of};
use spirv::{ImageFormat, MemorySemantics, Scope};

impl<'c> Lowering<'c, '_> {
    /// The values are what to combine or store, and perhaps what to compare with. HLSL's atomics order nothing else.
    pub fn relaxed_atomic(&mut self, instruction: Core, pointer: Value<'c>, values: &[Value<'c>]) -> Value<'c> {
        let is_shared = matches!(pointee_of(pointer.ty()), Some((_, Storage::Workgroup | Storage::TaskPayload)));
        let scope = self.uint(if is_shared { Scope::Workgroup } else { Scope::Device } as u32);
        let semantics = [self.uint(MemorySemantics::empty().bits()); 2];
        self.emit(instruction, &[&[pointer, scope], &semantics[..values.len()], values].concat(), pointee(pointer))
    }

    pub fn atomic(&mut self, op: Op<'c>, pointer: Value<'c>) -> Result<Value<'c>> {
        let (value, stored) = (self.operand(op, 1)?, pointee(pointer));
        let is_signed = value.scalar().is_signed_integer();
        let instruction = match op.get(OPERATION) {
            AtomicOperation::Add => Core::AtomicIAdd,
            AtomicOperation::And => Core::AtomicAnd,
            AtomicOperation::Or => Core::AtomicOr,
            AtomicOperation::Xor => Core::AtomicXor,
            AtomicOperation::Min if is_signed => Core::AtomicSMin,
            AtomicOperation::Min => Core::AtomicUMin,
            AtomicOperation::Max if is_signed => Core::AtomicSMax,
            AtomicOperation::Max => Core::AtomicUMax,
            AtomicOperation::Exchange => Core::AtomicExchange,
            AtomicOperation::CompareExchange if stored.expect_scalar().is_float() => {
                return Err(
                    self.error("Vulkan cannot compare and exchange a float; use an integer or a byte-address buffer")
                );
            }
            AtomicOperation::CompareExchange => Core::AtomicCompareExchange,
        };
        if matches!(pointee_of(pointer.ty()), Some((_, Storage::Function | Storage::Private))) {
            return Err(self.error("an atomic operation needs group-shared memory or a writable resource"));
        }
        let given = [Some(value), self.optional(op, "comparison")?];
        let values: Vec<_> = given.into_iter().flatten().map(|value| self.bitcast(value, stored)).collect();
        let original = self.relaxed_atomic(instruction, pointer, &values);
        Ok(self.bitcast(original, value.ty()))
    }

    pub fn atomic_pointer(&mut self, op: Op<'c>) -> Result<Value<'c>> {
        let (handle, path) = (op.operand(0), self.values(&op.rest())?);
        match self.byte_offset(handle, &path) {
            None if Handle::of_value(handle).kind.has_texels() => self.texel_pointer(handle, path[0]),
            Some(offset) if op.value().scalar().bits() == 64 => {
                let buffer = self.descriptor(handle, Role::Wide)?;
                Ok(self.element_at(buffer, offset, 8))
            }
            Some(offset) => {
                let buffer = self.descriptor(handle, Role::Resource)?;
                Ok(self.element_at(buffer, offset, 4))
            }
            None => self.scalar_pointer(handle, &path),
        }
    }

    fn texel_pointer(&mut self, handle: Value<'c>, coordinate: Value<'c>) -> Result<Value<'c>> {
        use ImageFormat::{R32f, R32i, R32ui, R64i, R64ui};
        let (variable, sample) = (self.descriptor(handle, Role::Resource)?, self.uint(0));
        let image =
            Image::of(pointee(variable)).filter(|image| matches!(image.format, R32f | R32i | R32ui | R64i | R64ui));
        let image = image
            .ok_or_else(|| self.error("Vulkan has atomic operations only on texels of one 32- or 64-bit scalar"))?;
        let ty = self.types.pointer(Storage::Image, self.context.scalar(image.component));
        let pointer = self.create(Core::ImageTexelPointer, &[variable, coordinate, sample], Some(ty));
        Ok(pointer.with(NON_UNIFORM, is_non_uniform(variable)).value())
    }

    pub fn update_counter(&mut self, op: Op<'c>) -> Result<Value<'c>> {
        let (block, member) = (self.descriptor(op.operand(0), Role::Counter)?, self.uint(0));
        let counter = self.chain(block, &[member]);
        let step = self.filled(pointee(counter), if op.has(DECREMENT) { -1.0 } else { 1.0 });
        let before = self.relaxed_atomic(Core::AtomicIAdd, counter, &[step]);
        let count = if op.has(DECREMENT) { self.binary(Core::IAdd, before, step) } else { before };
        Ok(self.convert(count, Scalar::U32))
    }
}
