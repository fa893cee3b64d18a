//! What inline SPIR-V needs of buffers: pointers into them, and values of its own types.

use super::address::{Address, Root, alignment_after};
use super::{Lowering, points_into_resource};
use hlsl_ir::{Op, Result, Space, Value};
use hlsl_resource_dialect::{ALIGNMENT, Resource};

impl<'c> Lowering<'c> {
    pub(super) fn lower_references(&mut self, op: Op<'c>) -> Result {
        let operands = op.operands().into_iter().enumerate();
        for (index, pointer) in operands.filter(|&(_, operand)| points_into_resource(operand)) {
            self.builder.replace(op);
            let Some(Address { root: Root::Typed(handle), place, path, .. }) = self.address_of(pointer) else {
                return Err(op.error(
                    "inline SPIR-V can refer to a part of a constant or structured buffer, and of no other resource",
                ));
            };
            let ty = op.context().pointer(place.ty, Space::Spirv);
            op.set_operand(index, self.builder.value(Resource::Address, &[&[handle], &path[..]].concat(), ty));
        }
        Ok(())
    }

    /// Stores a value of an inline type, or else loads one.
    pub(super) fn access_inline(&mut self, address: &Address<'c>, stored: Option<Value<'c>>) -> Op<'c> {
        let result = stored.is_none().then_some(address.place.ty);
        if let Root::Device { alignment } = address.root {
            let kind = if stored.is_some() { Resource::StoreDevice } else { Resource::LoadDevice };
            let operands = [&[self.byte_offset(address, 0)], stored.as_slice()].concat();
            let access = self.builder.create(kind, &operands, result.as_slice());
            return access.with(ALIGNMENT, alignment_after(alignment, address.offset));
        }
        let operands = [address.handle().as_slice(), stored.as_slice(), &address.path].concat();
        let kind = if stored.is_some() { Resource::Store } else { Resource::Load };
        self.builder.create(kind, &operands, result.as_slice())
    }
}
