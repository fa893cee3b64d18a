//! Variables and globals, and the instructions that go through pointers.
//!
//! LLVM's pointers are offsets in bytes, whatever the types say. So each object is a flat array of *cells*: of its own
//! scalar type if it has only one, and else of words. Promotion later removes those whose offsets are all constant.

mod atomics;
mod cells;
mod copies;
mod objects;

pub(crate) use objects::{Object, Storage};

use crate::function::Importer;
use crate::outline::Mark;
use crate::reference::{Base, Offset, Reference, Slot};
use crate::values::Item;
use crate::{Result, malformed};
use hlsl_dxil::bitcode::{self, Address, Type, TypeId};
use hlsl_language::Scalar;

impl<'c> Importer<'_, '_, 'c> {
    /// A `getelementptr`.
    pub fn address(&mut self, address: &Address) -> Result<Reference<'c>> {
        let (&base, indices) = address.operands.split_first().ok_or_else(|| malformed("an address has no base"))?;
        let (mut pointer, mut ty) = (self.reference(base)?, address.source);
        for (position, &index) in indices.iter().enumerate() {
            let no_part = || malformed("an address names a part that its type lacks");
            if position > 0 && matches!(self.source.ty(ty), Type::Struct { .. }) {
                let field = self.source.bits(index).and_then(|field| self.unit.types.part(ty, field as u32));
                let (field, offset) = field.ok_or_else(no_part)?;
                (ty, pointer.offset) = (field, pointer.offset.plus(offset));
                continue;
            }
            ty = if position == 0 { ty } else { self.unit.types.part(ty, 0).ok_or_else(no_part)?.0 };
            let (number, index) = (self.unit.types.number(index.ty)?, self.scalar(index)?);
            let index = self.extended(index, number, true);
            let index = self.retyped(index, index.scalar().signed())?;
            let index = self.builder.cast(index, Scalar::U32);
            pointer.offset = self.advance(pointer.offset, index, self.unit.types.size(ty));
        }
        for base in pointer.bases.iter_mut().filter(|_| self.is_marked(Mark::NonUniform)) {
            if let Base::Symbol { view, .. } = base {
                view.non_uniform = true;
            }
        }
        Ok(pointer)
    }

    pub fn load(&mut self, pointer: bitcode::Value, ty: TypeId) -> Result<Item<'c>> {
        let pointer = self.reference(pointer)?;
        if let [Base::Symbol { view, size }] = pointer.bases[..] {
            let descriptor = self.in_units(pointer.offset, size);
            return Ok(self.resource(view, descriptor).into());
        }
        self.for_each_base(&pointer, &mut |this, pointer| {
            if !this.unit.types.is_reference(ty) {
                return this.load_leaves(pointer, &this.unit.types.leaves(ty)?).map(Item::from);
            }
            this.with_slot(pointer, |this, slot| Ok(this.read_slot(slot)))
        })
    }

    pub fn store(&mut self, pointer: bitcode::Value, value: bitcode::Value) -> Result {
        let (pointer, item) = (self.reference(pointer)?, self.item(value)?);
        let store = |this: &mut Self, pointer: &Reference<'c>| match &item {
            Item::Numbers(numbers) => this.store_leaves(pointer, &this.unit.types.leaves(value.ty)?, numbers),
            Item::Reference(_) => this.with_slot(pointer, |this, slot| this.write_slot(slot, &item)),
        };
        self.for_each_base(&pointer, &mut |this, pointer| store(this, pointer).map(Item::nothing)).map(drop)
    }

    /// Pointers and handles are not in an object's cells, but beside them.
    fn with_slot<T>(
        &mut self,
        pointer: &Reference<'c>,
        access: impl FnOnce(&mut Self, &mut Slot<'c>) -> Result<T>,
    ) -> Result<T> {
        let (Base::Memory(object), Offset { steps: None, bytes }) = (pointer.base()?, pointer.offset) else {
            return Err("a pointer or a handle can be kept only at a constant place in a variable".to_owned());
        };
        let mut slot = match self.objects[object].slots.remove(&bytes) {
            Some(slot) => slot,
            None => {
                let (mut slot, null) = (Slot::lasting(), self.refer(None).into());
                self.write_slot(&mut slot, &null).map(|()| slot)?
            }
        };
        let result = access(self, &mut slot);
        self.objects[object].slots.insert(bytes, slot);
        result
    }
}
