//! Accesses to constant blocks, structured buffers and device memory.

use super::Lowering;
use super::bindings::Role;
use super::build::{constant_bits, part_at, pointee};
use super::byte_address::cell_size;
use super::types::{is_single_row, is_transposed};
use hlsl_ir::{Op, Result, Type, Value, Values};
use hlsl_language::Scalar;
use hlsl_resource_dialect::{ALIGNMENT, Handle, Place, Resource};
use hlsl_spirv_dialect::{ALIGNED, Core, INDICES, Storage};

/// A place in a buffer, with no access chain made for it yet.
#[derive(Clone)]
struct Cursor<'c> {
    block: Value<'c>,
    indices: Values<'c>,
    /// What is there, as HLSL sees it.
    place: Place<'c>,
    /// For the row of a matrix that is stored as an array of columns, its index, which must come after the column's.
    row: Option<Value<'c>>,
}

impl<'c> Cursor<'c> {
    fn step(mut self, index: Value<'c>) -> Self {
        let Place { ty, row_major, .. } = self.place;
        if is_transposed(self.place) {
            self.row = Some(index);
        } else if !is_single_row(ty) {
            self.indices.extend([index].into_iter().chain(self.row.take()));
        }
        let member = ty.members().zip(constant_bits(index)).and_then(|(members, bits)| members.get(bits[0] as usize));
        let element = || Place::new(ty.element().expect("the path is verified"), row_major);
        Self { place: member.map_or_else(element, Place::of_member), ..self }
    }

    /// Whether what is here can be read or written whole, as a value of a new type.
    fn holds(&self, ty: Type<'c>) -> bool {
        self.row.is_none() && self.indices.iter().fold(pointee(self.block), |ty, &index| part_at(ty, index)) == ty
    }
}

impl<'c> Lowering<'c, '_> {
    fn follow(&mut self, handle: Value<'c>, path: &[Value<'c>]) -> Result<Cursor<'c>> {
        let (block, ty) = (self.descriptor(handle, Role::Resource)?, Handle::of_value(handle));
        let place = Place::of_element(ty).expect("the buffer has elements");
        let (element, steps) = path.split_at(usize::from(ty.kind.is_structured()));
        let indices = element.iter().flat_map(|&index| [self.uint(0), index]).collect();
        Ok(steps.iter().fold(Cursor { block, indices, place, row: None }, |cursor, &index| cursor.step(index)))
    }

    pub fn scalar_pointer(&mut self, handle: Value<'c>, path: &[Value<'c>]) -> Result<Value<'c>> {
        let cursor = self.follow(handle, path)?;
        Ok(self.chain(cursor.block, &cursor.indices))
    }

    /// A pointer for inline SPIR-V, whose instructions see a value as it is stored.
    pub fn buffer_address(&mut self, op: Op<'c>) -> Result<Value<'c>> {
        let path = self.values(&op.rest())?;
        let cursor = self.follow(op.operand(0), &path)?;
        if cursor.row.is_some() {
            return Err(self.error("this row of a matrix has no address, since the matrix is stored column by column"));
        }
        Ok(self.chain(cursor.block, &cursor.indices))
    }

    pub fn load_buffer(&mut self, op: Op<'c>) -> Result<Value<'c>> {
        if op.results().get(1).is_some_and(|status| status.is_used()) {
            return Err(self.error("Vulkan gives a residency status only for textures and typed buffers"));
        }
        if let Some(member) = self.load_with_struct(op)? {
            return Ok(member);
        }
        let (handle, path) = (op.operand(0), self.values(&op.rest())?);
        if let Some(offset) = self.byte_offset(handle, &path) {
            let buffer = self.descriptor(handle, Role::Resource)?;
            return Ok(self.load_bytes(buffer, offset, self.result_type(op)?));
        }
        let cursor = self.follow(handle, &path)?;
        self.read(cursor, op.value().ty())
    }

    /// Reads a value of an old type, part by part where the buffer has it in another shape.
    fn read(&mut self, cursor: Cursor<'c>, old: Type<'c>) -> Result<Value<'c>> {
        let ty = self.ty(old)?;
        if cursor.holds(ty) {
            let pointer = self.chain(cursor.block, &cursor.indices);
            return Ok(self.load(pointer));
        }
        let mut parts = Values::new();
        for (part, index) in old.parts().zip(0..) {
            let index = self.uint(index);
            parts.push(self.read(cursor.clone().step(index), part)?);
        }
        Ok(self.construct(ty, &parts))
    }

    pub fn store_buffer(&mut self, op: Op<'c>) -> Result {
        if self.store_with_struct(op)? {
            return Ok(());
        }
        let (handle, value, path) = (op.operand(0), self.operand(op, 1)?, self.values(&op.rest())?);
        if let Some(offset) = self.byte_offset(handle, &path) {
            let buffer = self.descriptor(handle, Role::Resource)?;
            self.store_bytes(buffer, offset, value);
        } else {
            let cursor = self.follow(handle, &path)?;
            self.write(cursor, value);
        }
        Ok(())
    }

    fn write(&mut self, cursor: Cursor<'c>, value: Value<'c>) {
        if cursor.holds(value.ty()) {
            let pointer = self.chain(cursor.block, &cursor.indices);
            self.store(pointer, value);
            return;
        }
        let old = cursor.place.ty;
        for index in 0..old.part_count().unwrap_or(0) {
            let (part, index) = (self.part(value, old, index), self.uint(index));
            self.write(cursor.clone().step(index), part);
        }
    }

    /// The number of a structured buffer's elements, or of a byte-address buffer's bytes.
    pub fn buffer_size(&mut self, handle: Value<'c>) -> Result<Value<'c>> {
        let (block, word) = (self.descriptor(handle, Role::Resource)?, self.context.scalar(Scalar::U32));
        let length = self.create(Core::ArrayLength, &[block], Some(word)).with(INDICES, &[0]).value();
        let Handle { element: None, stride, .. } = Handle::of_value(handle) else { return Ok(length) };
        let [size, divisor] = [cell_size(block), stride].map(|number| self.uint(number));
        let bytes = self.binary(Core::IMul, length, size);
        Ok(if stride == 0 { bytes } else { self.binary(Core::UDiv, bytes, divisor) })
    }

    pub fn stride(&mut self, op: Op<'c>) -> Value<'c> {
        let handle = Handle::of_value(op.operand(0));
        self.uint(Place::of_element(handle).map_or(handle.stride, |element| self.types.layout(false).stride(element)))
    }

    pub fn access_device(&mut self, op: Op<'c>) -> Result<Values<'c>> {
        let operands = self.values(&op.operands())?;
        let ty = if op.is(Resource::LoadDevice) { self.result_type(op)? } else { operands[1].ty() };
        let pointer = self.types.pointer(Storage::PhysicalStorageBuffer, ty);
        let pointer = self.emit(Core::ConvertUToPtr, &operands[..1], pointer);
        let access = match operands.get(1) {
            Some(&value) => self.store(pointer, value),
            None => self.create(Core::Load, &[pointer], Some(ty)),
        };
        Ok(access.with(ALIGNED, op.get(ALIGNMENT)).results())
    }
}
