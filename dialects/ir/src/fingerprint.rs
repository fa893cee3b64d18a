//! A module as bytes that tell it from any other, several times faster than printing it.

use crate::property::{PropertyKind, attribute_in};
use crate::{Attribute, Block, Location, Module, Op, Value, ffi};
use mlir_sys::{mlirIdentifierStr, mlirOperationGetDiscardableAttribute, mlirOperationGetNumDiscardableAttributes};
use rustc_hash::FxHashMap;
use std::fmt::Display;
use std::hash::Hash;

#[derive(Default)]
struct Writer<'c> {
    bytes: Vec<u8>,
    values: FxHashMap<Value<'c>, usize>,
    names: FxHashMap<&'c str, usize>,
    attributes: FxHashMap<Attribute<'c>, usize>,
    /// `None` if locations are left out.
    locations: Option<FxHashMap<Location<'c>, usize>>,
}

impl Module<'_> {
    /// Bytes that are equal for two modules, in any contexts, only if those print the same. They are for hashing, and
    /// differ between releases.
    pub fn fingerprint(self, with_locations: bool) -> Vec<u8> {
        let mut writer = Writer { locations: with_locations.then(FxHashMap::default), ..Writer::default() };
        let module = self.body().parent();
        let count = unsafe { mlirOperationGetNumDiscardableAttributes(module.raw()) };
        number(&mut writer.bytes, count as usize);
        for index in 0..count {
            let named = unsafe { mlirOperationGetDiscardableAttribute(module.raw(), index) };
            shared(&mut writer.bytes, &mut writer.names, unsafe { ffi::text(mlirIdentifierStr(named.name)) });
            writer.attribute(Attribute::wrap(self.context(), named.attribute));
        }
        writer.op(module);
        writer.bytes
    }
}

fn number(bytes: &mut Vec<u8>, mut number: usize) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

/// Writes the number of a uniqued thing, and its text when it first appears.
fn shared<T: Copy + Eq + Hash + Display>(bytes: &mut Vec<u8>, seen: &mut FxHashMap<T, usize>, item: T) {
    let next = seen.len();
    let index = *seen.entry(item).or_insert(next);
    number(bytes, index);
    if index == next {
        let text = item.to_string();
        number(bytes, text.len());
        bytes.extend(text.bytes());
    }
}

impl<'c> Writer<'c> {
    fn attribute(&mut self, attribute: Attribute<'c>) {
        shared(&mut self.bytes, &mut self.attributes, attribute);
    }

    fn define(&mut self, values: impl ExactSizeIterator<Item = Value<'c>>) {
        number(&mut self.bytes, values.len());
        for value in values {
            self.values.insert(value, self.values.len());
            self.attribute(value.ty().into());
        }
    }

    fn op(&mut self, op: Op<'c>) {
        shared(&mut self.bytes, &mut self.names, op.name());
        if let Some(locations) = &mut self.locations {
            shared(&mut self.bytes, locations, op.location());
        }
        for (index, property) in op.info().properties.iter().enumerate() {
            let slot = op.slot(index);
            self.bytes.push(slot.is_some().into());
            match (slot, property.kind) {
                (None, _) | (_, PropertyKind::Flag) => {}
                (Some(slot), PropertyKind::Number | PropertyKind::Word) => number(&mut self.bytes, slot.0 as usize),
                (Some(slot), _) => self.attribute(attribute_in(op.context(), slot)),
            }
        }
        [op.optional_mask() as usize, op.operand_count()].into_iter().for_each(|count| number(&mut self.bytes, count));
        op.each_operand().for_each(|operand| number(&mut self.bytes, self.values[&operand]));
        self.define(op.each_result());
        number(&mut self.bytes, op.block_count());
        op.blocks().for_each(|block| self.block(block));
    }

    fn block(&mut self, block: Block<'c>) {
        self.define(block.arguments().into_iter());
        for op in block.ops() {
            self.bytes.push(1);
            self.op(op);
        }
        self.bytes.push(0);
    }
}
