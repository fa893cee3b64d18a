//! `memcpy`, `memmove` and `memset`, as loads and stores.

use crate::Result;
use crate::function::Importer;
use crate::reference::{Base, Reference};
use crate::types::{Leaf, Leaves, Number};
use crate::values::Item;
use hlsl_ir::{Value, Values};
use hlsl_language::ResourceKind;

const MOST_BYTES: u32 = 1 << 20;

impl<'c> Importer<'_, '_, 'c> {
    /// The pieces in which so many bytes are moved between some places: cells where they fit.
    fn pieces(&self, pointers: &[&Reference<'c>], size: u32) -> Result<Leaves> {
        if size > MOST_BYTES {
            return Err(format!("copying or setting more than {MOST_BYTES} bytes at once is not supported"));
        }
        let (mut cells, mut holds_bytes) = (Vec::new(), false);
        for base in pointers.iter().flat_map(|pointer| &pointer.bases) {
            match *base {
                Base::Memory(object) => {
                    cells.push(self.objects[object].storage.cell);
                    holds_bytes |= self.objects[object].storage.is_bytes;
                }
                Base::Resource(view) => holds_bytes |= view.handle.kind == ResourceKind::ByteAddressBuffer,
                _ => {}
            }
        }
        // A step through anything but bytes leaves what is there aligned.
        let is_aligned = |pointer: &&Reference<'c>, unit: u32| {
            pointer.offset.is_multiple_of(unit) || !holds_bytes && pointer.offset.bytes.is_multiple_of(unit)
        };
        let fits = |unit: &Number| {
            size.is_multiple_of(unit.size) && pointers.iter().all(|pointer| is_aligned(pointer, unit.size))
        };
        cells.sort_by_key(|cell| cell.size);
        let number = cells.into_iter().chain([Number::WORD]).find(fits).unwrap_or(Number::BYTE);
        Ok((0..size).step_by(number.size as usize).map(|offset| Leaf { number, offset }).collect())
    }

    fn write_pieces(&mut self, to: &Reference<'c>, pieces: &[Leaf], values: &[Value<'c>]) -> Result {
        self.for_each_base(to, &mut |this, to| this.store_leaves(to, pieces, values).map(Item::nothing)).map(drop)
    }

    /// All is read before anything is written, so the places may overlap.
    pub fn copy(&mut self, to: &Reference<'c>, from: &Reference<'c>, size: u32) -> Result {
        let pieces = self.pieces(&[to, from], size)?;
        let values = self.for_each_base(from, &mut |this, from| this.load_leaves(from, &pieces).map(Item::from))?;
        self.write_pieces(to, &pieces, &values.numbers()?)?;
        self.for_each_base(from, &mut |this, from| this.copy_slots(to, from, size).map(Item::nothing)).map(drop)
    }

    fn copy_slots(&mut self, to: &Reference<'c>, from: &Reference<'c>, size: u32) -> Result {
        let Base::Memory(object) = from.base()? else { return Ok(()) };
        let distances = self.objects[object].slots.keys().map(|offset| offset.wrapping_sub(from.offset.bytes));
        for distance in distances.filter(|&distance| distance < size || from.offset.steps.is_some()).collect::<Vec<_>>()
        {
            let item = self.with_slot(&from.plus(distance), |this, slot| Ok(this.read_slot(slot)))?;
            self.with_slot(&to.plus(distance), |this, slot| this.write_slot(slot, &item))?;
        }
        Ok(())
    }

    pub fn fill(&mut self, to: &Reference<'c>, byte: Value<'c>, size: u32) -> Result {
        let pieces = self.pieces(&[to], size)?;
        let Some(&Leaf { number, .. }) = pieces.first() else { return Ok(()) };
        let value = self.joined(&Values::from_elem(byte, (number.bits / 8) as usize), 8, number);
        self.write_pieces(to, &pieces, &vec![value; pieces.len()])
    }
}
