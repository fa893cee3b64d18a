//! What a pointer into a resource stands for.

use super::Lowering;
use super::texels::Texel;
use hlsl_dialect::{Hlsl, PART, ROW_MAJOR, constant_index};
use hlsl_ir::{Value, Values};
use hlsl_language::{Intrinsic, Scalar};
use hlsl_resource_dialect::{ALIGNMENT, Handle, Layout, Place};

#[derive(Clone, Copy)]
pub(super) enum Root<'c> {
    /// A constant block or a structured buffer, which the target lays out.
    Typed(Value<'c>),
    Texel(Texel<'c>),
    /// A byte-address buffer.
    Bytes(Value<'c>),
    Device {
        alignment: u32,
    },
}

#[derive(Clone)]
pub(super) struct Address<'c> {
    pub root: Root<'c>,
    pub place: Place<'c>,
    /// Under a typed root, the path of `resource.load`, and under a texel the path into its element. Under the other
    /// roots, one value: the computed part of the offset or address.
    pub path: Values<'c>,
    /// The constant part of the offset or address.
    pub offset: u32,
}

impl<'c> Address<'c> {
    pub fn handle(&self) -> Option<Value<'c>> {
        match self.root {
            Root::Typed(handle) | Root::Bytes(handle) | Root::Texel(Texel { handle, .. }) => Some(handle),
            Root::Device { .. } => None,
        }
    }
}

/// The alignment that is left after moving by a multiple of `distance`.
pub(super) fn alignment_after(alignment: u32, distance: u32) -> u32 {
    1 << (alignment | distance).trailing_zeros()
}

impl<'c> Lowering<'c> {
    pub(super) fn address_of(&mut self, pointer: Value<'c>) -> Option<Address<'c>> {
        let op = pointer.definition()?;
        let (root, path): (_, &[_]) = match op.kind()? {
            Hlsl::Member => {
                let base = self.address_of(op.operand(0))?;
                return Some(self.part(&base, op.get(PART)));
            }
            Hlsl::Element => {
                let base = self.address_of(op.operand(0))?;
                return Some(self.element(&base, op.operand(1)));
            }
            Hlsl::BufferContents => (Root::Typed(op.operand(0)), &[]),
            Hlsl::BufferElement if Handle::of_value(op.operand(0)).kind.is_structured() => {
                (Root::Typed(op.operand(0)), &[op.operand(1)])
            }
            Hlsl::BufferElement => {
                let sample = op.named_operand("sample");
                (Root::Texel(Texel { handle: op.operand(0), coordinate: op.operand(1), sample }), &[])
            }
            Hlsl::BufferBytes => (Root::Bytes(op.operand(0)), &[op.operand(1)]),
            Hlsl::DeviceMemory => (Root::Device { alignment: op.get(ALIGNMENT) }, &[op.operand(0)]),
            _ => return None,
        };
        let place = self.oriented(root, Place::new(pointer.ty().pointee()?, op.has(ROW_MAJOR)));
        Some(Address { root, place, path: Values::from_slice(path), offset: 0 })
    }

    /// The layout of a root whose offsets are computed here.
    pub(super) fn layout(&self, root: Root<'c>) -> Option<&Layout<'c>> {
        match root {
            Root::Bytes(_) => Some(&self.byte_layout),
            Root::Device { .. } => Some(&self.device_layout),
            Root::Typed(_) | Root::Texel(_) => None,
        }
    }

    fn oriented(&self, root: Root<'c>, mut place: Place<'c>) -> Place<'c> {
        place.row_major |= self.legacy_matrix_order && matches!(root, Root::Bytes(_));
        place
    }

    pub(super) fn part(&mut self, base: &Address<'c>, part: u32) -> Address<'c> {
        let Some(layout) = self.layout(base.root) else {
            let index = self.builder.uint(part);
            let ty = base.place.ty.element().or_else(|| base.place.ty.part(part)).expect("the type has the part");
            return descend(base, index, Place::new(ty, false));
        };
        let (offset, place) = layout.part(base.place, part);
        Address { place: self.oriented(base.root, place), offset: base.offset.wrapping_add(offset), ..base.clone() }
    }

    fn element(&mut self, base: &Address<'c>, index: Value<'c>) -> Address<'c> {
        if let Some(part) = constant_index(index) {
            return self.part(base, part);
        }
        let index = self.builder.cast(index, Scalar::U32);
        let Some(layout) = self.layout(base.root) else {
            return descend(base, index, Place::new(base.place.ty.element().expect("the type has elements"), false));
        };
        let (stride, place) = layout.element(base.place);
        let distance = self.builder.uint(stride);
        let distance = self.builder.intrinsic(Intrinsic::Mul, &[index, distance]);
        let root = match base.root {
            Root::Device { alignment } => Root::Device { alignment: alignment_after(alignment, stride) },
            root => root,
        };
        Address { root, place, path: smallvec::smallvec![self.advance(base.path[0], distance)], offset: base.offset }
    }

    /// The whole offset or address of what lies `distance` bytes into the place.
    pub(super) fn byte_offset(&mut self, address: &Address<'c>, distance: u32) -> Value<'c> {
        let distance = self.builder.uint(address.offset.wrapping_add(distance));
        self.advance(address.path[0], distance)
    }

    fn advance(&mut self, start: Value<'c>, distance: Value<'c>) -> Value<'c> {
        let distance = self.builder.cast(distance, start.scalar());
        self.builder.intrinsic(Intrinsic::Add, &[start, distance])
    }
}

fn descend<'c>(base: &Address<'c>, index: Value<'c>, place: Place<'c>) -> Address<'c> {
    let mut address = Address { place, ..base.clone() };
    address.path.push(index);
    address
}
