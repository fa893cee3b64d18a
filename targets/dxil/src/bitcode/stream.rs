//! The bitstream under LLVM's bitcode: nested blocks of records, packed into 32-bit words from the lowest bit up.

use super::codes::abbreviation::{END_BLOCK, ENTER_BLOCK, NONE};

/// The width of an abbreviation number. No abbreviations are defined, so the four built-in ones are all there are.
const ABBREVIATION_BITS: u32 = 2;

#[derive(Default)]
pub(super) struct Stream {
    words: Vec<u32>,
    pending: u64,
    pending_bits: u32,
    /// The operands of the record being written, kept for its allocation.
    operands: Vec<u64>,
}

impl Stream {
    pub(super) fn fixed(&mut self, value: u32, bits: u32) {
        self.pending |= u64::from(value) << self.pending_bits;
        self.pending_bits += bits;
        if self.pending_bits >= 32 {
            self.words.push(self.pending as u32);
            self.pending >>= 32;
            self.pending_bits -= 32;
        }
    }

    /// Writes chunks of `bits`, whose highest bit says that another follows.
    fn variable(&mut self, mut value: u64, bits: u32) {
        let more = 1 << (bits - 1);
        while value >= more {
            self.fixed((value & (more - 1) | more) as u32, bits);
            value >>= bits - 1;
        }
        self.fixed(value as u32, bits);
    }

    fn align(&mut self) {
        if self.pending_bits > 0 {
            self.fixed(0, 32 - self.pending_bits);
        }
    }

    pub(super) fn block(&mut self, id: u32, contents: impl FnOnce(&mut Self)) {
        self.fixed(ENTER_BLOCK, ABBREVIATION_BITS);
        self.variable(id.into(), 8);
        self.variable(ABBREVIATION_BITS.into(), 4);
        self.align();
        let length_word = self.words.len();
        self.words.push(0);
        contents(self);
        self.fixed(END_BLOCK, ABBREVIATION_BITS);
        self.align();
        self.words[length_word] = (self.words.len() - length_word - 1) as u32;
    }

    pub(super) fn record<N: Into<u64>>(&mut self, code: u32, operands: impl IntoIterator<Item = N>) {
        self.build_record(|list| {
            list.extend(operands.into_iter().map(Into::into));
            code
        });
    }

    /// Writes a record of a number and a name.
    pub(super) fn named_record(&mut self, code: u32, number: u32, name: &str) {
        self.record(code, std::iter::once(number).chain(name.bytes().map(u32::from)));
    }

    /// Writes the record whose operands `build` lists and whose code it returns.
    pub(super) fn build_record(&mut self, build: impl FnOnce(&mut Vec<u64>) -> u32) {
        let mut operands = std::mem::take(&mut self.operands);
        operands.clear();
        let code = build(&mut operands);
        self.fixed(NONE, ABBREVIATION_BITS);
        self.variable(code.into(), 6);
        self.variable(operands.len() as u64, 6);
        for &operand in &operands {
            self.variable(operand, 6);
        }
        self.operands = operands;
    }

    pub(super) fn into_bytes(mut self) -> Vec<u8> {
        self.align();
        self.words.iter().flat_map(|word| word.to_le_bytes()).collect()
    }
}

/// A signed number as records hold it: the magnitude, then the sign in the lowest bit.
pub(super) fn signed(value: i64) -> u64 {
    value.unsigned_abs() << 1 | u64::from(value < 0)
}

/// A place that may be absent, as records hold it.
pub(super) fn optional(place: Option<u32>) -> u32 {
    place.map_or(0, |place| place + 1)
}

/// An alignment as records hold it: one more than its logarithm, or zero for none.
pub(super) fn alignment(bytes: u32) -> u32 {
    bytes.checked_ilog2().map_or(0, |logarithm| logarithm + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variable_number_continues_in_its_high_bit() {
        let mut stream = Stream::default();
        stream.variable(27, 4);
        assert_eq!(stream.into_bytes(), [0b0011_1011, 0, 0, 0]);
    }

    #[test]
    fn a_block_states_its_length_in_words() {
        let mut stream = Stream::default();
        stream.block(8, |stream| stream.record(1, [u64::MAX]));
        let bytes = stream.into_bytes();
        assert_eq!((bytes.len(), bytes[4]), (20, 3));
    }

    #[test]
    fn the_least_integer_is_negative_zero() {
        assert_eq!([signed(3), signed(-3), signed(i64::MIN)], [6, 7, 1]);
    }
}
