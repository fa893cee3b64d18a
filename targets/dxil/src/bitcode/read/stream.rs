//! The bitstream as a tree of blocks and records, with its abbreviations expanded.

use super::{corrupt, ensure};
use crate::bitcode::codes::{MAGIC, abbreviation, block};
use crate::budget::Budget;
use crate::error::Result;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// A function's constants are the deepest block, and leave one level to spare.
const DEEPEST_BLOCK: u32 = 4;
/// Each block of a kind starts with a copy of those that the kind shares.
const MOST_SHARED_ABBREVIATIONS: usize = 64;

pub(super) enum Item {
    Block(u32, Vec<Item>),
    Record(u32, Vec<u64>),
}

/// How an abbreviation gives one operand.
#[derive(Clone, Copy)]
enum Encoding {
    Literal(u64),
    Fixed(u32),
    Variable(u32),
    /// A count, and then that many of the encoding that follows.
    Array,
    Character,
}

type Abbreviation = Rc<[Encoding]>;

/// The contents of the module's block.
pub(super) fn module(bytes: &[u8]) -> Result<Vec<Item>> {
    ensure(bytes.starts_with(&MAGIC), "it does not start as LLVM's does")?;
    let mut stream =
        Stream { bytes, position: 32, shared: FxHashMap::default(), budget: Budget::for_input(bytes.len()) };
    loop {
        ensure(stream.fixed(2)? == u64::from(abbreviation::ENTER_BLOCK), "it has no module")?;
        if let (block::MODULE, items) = stream.block(1)? {
            return Ok(items);
        }
    }
}

struct Stream<'a> {
    bytes: &'a [u8],
    /// In bits.
    position: usize,
    /// The abbreviations that every block of a kind starts with.
    shared: FxHashMap<u32, Vec<Abbreviation>>,
    /// For the literals of abbreviations, which take no bits.
    budget: Budget,
}

impl Stream<'_> {
    /// Up to 32 bits.
    fn fixed(&mut self, bits: u32) -> Result<u64> {
        let end = self.position + bits as usize;
        let bytes = self.bytes.get(self.position / 8..end.div_ceil(8)).ok_or_else(|| corrupt("it ends early"))?;
        let window = bytes.iter().rev().fold(0, |window, &byte| window << 8 | u64::from(byte));
        let value = window >> (self.position % 8) & ((1 << bits) - 1);
        self.position = end;
        Ok(value)
    }

    fn variable(&mut self, bits: u32) -> Result<u64> {
        let more = 1 << (bits - 1);
        let mut value = 0;
        for shift in (0..64).step_by(bits as usize - 1) {
            let chunk = self.fixed(bits)?;
            value |= (chunk & (more - 1)) << shift;
            if chunk & more == 0 {
                return Ok(value);
            }
        }
        Err(corrupt("a number is too long"))
    }

    fn align(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }

    /// Reads the block that has just been announced.
    fn block(&mut self, depth: u32) -> Result<(u32, Vec<Item>)> {
        let (id, width) = (self.variable(8)? as u32, self.variable(4)?);
        ensure(depth <= DEEPEST_BLOCK && (2..=32).contains(&width), "a block is malformed")?;
        self.align();
        let end = 32 * (self.fixed(32)? + self.position as u64 / 32);
        let mut abbreviations = self.shared.get(&id).cloned().unwrap_or_default();
        let mut items = Vec::new();
        loop {
            match self.fixed(width as u32)? as u32 {
                abbreviation::END_BLOCK => break,
                abbreviation::ENTER_BLOCK => {
                    let (id, inner) = self.block(depth + 1)?;
                    items.push(Item::Block(id, inner));
                }
                abbreviation::DEFINE if id == block::INFORMATION => self.share_abbreviation(&items)?,
                abbreviation::DEFINE => abbreviations.push(self.abbreviation()?),
                abbreviation::NONE => {
                    let code = self.variable(6)? as u32;
                    let operands = (0..self.variable(6)?).map(|_| self.variable(6)).collect::<Result<_>>()?;
                    items.push(Item::Record(code, operands));
                }
                number => {
                    let known = abbreviations.get((number - abbreviation::NONE - 1) as usize);
                    items.push(self.abbreviated(known.ok_or_else(|| corrupt("an abbreviation is not defined"))?)?);
                }
            }
        }
        self.align();
        ensure(self.position as u64 == end, "a block does not have the length that it states")?;
        Ok((id, items))
    }

    /// Reads an abbreviation for the kind of block that the last record named.
    fn share_abbreviation(&mut self, items: &[Item]) -> Result<()> {
        const SET_BLOCK: u32 = 1;

        let abbreviation = self.abbreviation()?;
        let Some(Item::Record(SET_BLOCK, operands)) = items.last() else {
            return Err(corrupt("an abbreviation belongs to no block"));
        };
        let shared = self.shared.entry(operands.first().map_or(0, |&id| id as u32)).or_default();
        shared.push(abbreviation);
        ensure(shared.len() <= MOST_SHARED_ABBREVIATIONS, "a block has too many abbreviations")
    }

    fn abbreviation(&mut self) -> Result<Abbreviation> {
        (0..self.variable(5)?).map(|_| self.encoding()).collect()
    }

    fn encoding(&mut self) -> Result<Encoding> {
        if self.fixed(1)? == 1 {
            return self.variable(8).map(Encoding::Literal);
        }
        let kind = self.fixed(3)?;
        let width = if matches!(kind, 1 | 2) { self.variable(5)? } else { 0 };
        match (kind, width) {
            (1 | 2, 0) => Ok(Encoding::Literal(0)),
            (1, 1..=32) => Ok(Encoding::Fixed(width as u32)),
            (2, 2..=32) => Ok(Encoding::Variable(width as u32)),
            (3, _) => Ok(Encoding::Array),
            (4, _) => Ok(Encoding::Character),
            _ => Err(corrupt("an abbreviation has an unknown encoding")),
        }
    }

    fn abbreviated(&mut self, encodings: &[Encoding]) -> Result<Item> {
        let (scalars, element) = match encodings {
            [.., Encoding::Array, Encoding::Literal(_)] => return Err(corrupt("an array takes no bits")),
            [scalars @ .., Encoding::Array, element] => (scalars, Some(*element)),
            scalars => (scalars, None),
        };
        let (&code, scalars) = scalars.split_first().ok_or_else(|| corrupt("a record has no code"))?;
        self.budget.spend(scalars.len() * size_of::<u64>())?;
        let code = self.scalar(code)? as u32;
        let mut operands: Vec<_> = scalars.iter().map(|&encoding| self.scalar(encoding)).collect::<Result<_>>()?;
        if let Some(element) = element {
            for _ in 0..self.variable(6)? {
                operands.push(self.scalar(element)?);
            }
        }
        Ok(Item::Record(code, operands))
    }

    fn scalar(&mut self, encoding: Encoding) -> Result<u64> {
        const CHARACTERS: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

        match encoding {
            Encoding::Literal(value) => Ok(value),
            Encoding::Fixed(bits) => self.fixed(bits),
            Encoding::Variable(bits) => self.variable(bits),
            Encoding::Character => Ok(CHARACTERS[self.fixed(6)? as usize].into()),
            Encoding::Array => Err(corrupt("an array is not the last operand")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bitcode::stream::Stream as Writer;

    /// A module's block of these fields, each with its width, in which an abbreviation's number has three bits.
    fn module_of(fields: &[(u32, u32)]) -> Vec<u8> {
        let pack = |fields: &[(u32, u32)]| {
            let mut stream = Writer::default();
            fields.iter().for_each(|&(value, bits)| stream.fixed(value, bits));
            stream.into_bytes()
        };
        let contents = pack(&[fields, &[(abbreviation::END_BLOCK, 3)]].concat());
        let start = pack(&[(abbreviation::ENTER_BLOCK, 2), (block::MODULE, 8), (3, 4)]);
        [&MAGIC[..], &start, &(contents.len() as u32 / 4).to_le_bytes(), &contents].concat()
    }

    /// Defines the code 7, a variable number in chunks of four bits, and an array of characters.
    const DEFINITION: [(u32, u32); 11] =
        [(2, 3), (4, 5), (1, 1), (7, 8), (0, 1), (2, 3), (4, 5), (0, 1), (3, 3), (0, 1), (4, 3)];

    #[test]
    fn an_abbreviated_record_is_expanded() {
        let record = [(4, 3), (0b1011, 4), (0b0011, 4), (2, 6), (0, 6), (63, 6)];
        let items = module(&module_of(&[&DEFINITION[..], &record].concat())).unwrap();
        assert!(matches!(&items[..], [Item::Record(7, operands)] if *operands == [27, 97, 95]));
    }

    #[test]
    fn a_few_bits_cannot_stand_for_a_long_record_again_and_again() {
        // The count takes three chunks of five bits. Each literal is a set bit and a byte.
        let definition = [&[(2, 3), (0b10000, 5), (0b10000, 5), (2, 5)][..], &[(1, 9); 512]].concat();
        let error = module(&module_of(&[definition, vec![(4, 3); 10_000]].concat())).err();
        assert_eq!(error, Some(crate::ReadError::TooLarge));
    }

    #[test]
    fn an_abbreviation_must_be_defined() {
        let error = module(&module_of(&[&DEFINITION[..], &[(5, 3)]].concat())).err();
        assert_eq!(error, Some(corrupt("an abbreviation is not defined")));
    }

    #[test]
    fn records_of_numbers_of_every_width_read_back_as_written() {
        let mut state = 1u64;
        let mut random = || {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            state.rotate_left(32) >> (state >> 58)
        };
        for _ in 0..200 {
            let mut record = || (random() as u32, (0..random() % 40).map(|_| random()).collect::<Vec<_>>());
            let records: Vec<_> = (0..8).map(|_| record()).collect();
            let mut writer = Writer::default();
            writer.fixed(u32::from_le_bytes(MAGIC), 32);
            writer.block(block::MODULE, |writer| {
                for (code, operands) in &records {
                    writer.record(*code, operands.iter().copied());
                    writer.block(block::CONSTANTS, |writer| writer.record(*code, operands.iter().copied()));
                }
            });
            let items = module(&writer.into_bytes()).unwrap();
            assert_eq!(items.len(), 2 * records.len());
            for (pair, (code, operands)) in items.chunks(2).zip(&records) {
                let is_record =
                    |item: &Item| matches!(item, Item::Record(read, numbers) if (read, numbers) == (code, operands));
                assert!(is_record(&pair[0]) && matches!(&pair[1], Item::Block(_, inner) if is_record(&inner[0])));
            }
        }
    }
}
