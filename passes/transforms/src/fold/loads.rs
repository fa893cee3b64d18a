//! Loads whose value is known, or of which only a part is wanted.

use super::Folder;
use crate::pointers::{is_read_only, scalar_offset};
use hlsl_dialect::{Hlsl, INITIAL, PART, SYMBOL, base_pointer};
use hlsl_ir::{Op, Space, TypeKind, Value};
use hlsl_resource_dialect::Handle;

impl<'c> Folder<'_, 'c> {
    pub(super) fn fold_access(&mut self, op: Op<'c>) -> Option<Value<'c>> {
        match op.kind()? {
            Hlsl::Load => self.constant_contents(op.operand(0)),
            Hlsl::Extract => self.load_member(op),
            Hlsl::Index => self.load_element(op),
            _ => None,
        }
    }

    /// What a constant global holds at a constant place. An array stays where it is, since it may yet be indexed.
    fn constant_contents(&mut self, pointer: Value<'c>) -> Option<Value<'c>> {
        let TypeKind::Pointer { pointee, space: Space::Constant } = pointer.ty().kind() else { return None };
        pointee.scalar()?;
        let global = self.symbols.get(base_pointer(pointer).defined_by(Hlsl::AddressOf)?.get(SYMBOL))?;
        let start = scalar_offset(pointer)? as usize;
        Some(match global.try_get(INITIAL) {
            Some(bits) => self.builder.constant(pointee, &bits[start..][..pointee.scalar_count() as usize]),
            None => self.builder.zero(pointee),
        })
    }

    /// Loads one member in place of the whole struct, at the same moment.
    fn load_member(&mut self, extract: Op<'c>) -> Option<Value<'c>> {
        let load = extract.operand(0).defined_by(Hlsl::Load)?;
        load.value().ty().members()?;
        // A texel is read whole.
        let is_texel = |access: Op<'c>| Handle::of_value(access.operand(0)).kind.has_texels();
        if base_pointer(load.operand(0)).defined_by(Hlsl::BufferElement).is_some_and(is_texel) {
            return None;
        }
        let pointer = self.builder.replace(load).member(load.operand(0), extract.get(PART));
        let member = self.load(pointer);
        hlsl_dialect::records::add_part(load.value(), extract.get(PART), member);
        Some(member)
    }

    /// Loads one element in place of the whole array. The index may come later, so the memory must not change.
    fn load_element(&mut self, index: Op<'c>) -> Option<Value<'c>> {
        let array = index.operand(0).defined_by(Hlsl::Load)?.operand(0);
        (index.operand(0).ty().scalar().is_none() && is_read_only(array)).then(|| {
            let pointer = self.builder.element(array, index.operand(1));
            self.load(pointer)
        })
    }

    fn load(&mut self, pointer: Value<'c>) -> Value<'c> {
        self.constant_contents(pointer).unwrap_or_else(|| self.builder.load(pointer))
    }
}
