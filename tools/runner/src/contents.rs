//! Turns the values of a statement into bytes, and the bytes back into text after the run.

use crate::number::{Class, Number};
use crate::{Error, script::Word};
use std::fmt::Write;

/// More values than this are a slip of the keyboard.
pub(crate) const MOST_VALUES: usize = 1 << 26;

/// Where one number lies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Slot {
    pub offset: usize,
    pub number: Number,
}

/// The numbers of a type, in the order of declaration. With a stride they repeat without end.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shape {
    pub slots: Vec<Slot>,
    pub stride: Option<usize>,
}

impl Shape {
    /// Any number of groups of `count` tightly packed numbers.
    pub fn packed(number: Number, count: usize) -> Self {
        let slots = (0..count).map(|index| Slot { offset: index * number.bytes, number }).collect();
        Self { slots, stride: Some(count * number.bytes) }
    }

    pub fn single(number: Number) -> Self {
        Self { stride: None, ..Self::packed(number, 1) }
    }

    fn slot(&self, index: usize) -> Option<Slot> {
        match self.stride {
            Some(stride) if !self.slots.is_empty() => {
                let slot = self.slots[index % self.slots.len()];
                Some(Slot { offset: slot.offset + index / self.slots.len() * stride, ..slot })
            }
            _ => self.slots.get(index).copied(),
        }
    }

    pub fn start(&self) -> usize {
        self.slots.first().map_or(0, |slot| slot.offset)
    }

    /// The size that holds `bytes` in whole elements.
    pub fn size(&self, bytes: usize) -> usize {
        match self.stride {
            Some(stride) => bytes.next_multiple_of(stride.max(1)),
            None => self.slots.iter().map(|slot| slot.offset + slot.number.bytes).fold(bytes, usize::max),
        }
    }
}

/// The bytes of a resource, and how to print them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Contents {
    pub bytes: Vec<u8>,
    slots: Vec<Slot>,
    /// The first slot whose type the script spelt.
    first_typed: Option<usize>,
}

impl Contents {
    /// Adds values. They follow `shape` until a word names a type; from there on they are tightly packed.
    pub fn fill(&mut self, words: &[Word], shape: &Shape) -> Result<(), Error> {
        let mut typed = None;
        let mut end = shape.start();
        let mut index = 0;
        for word in words {
            if let Some(number) = Number::named(&word.text) {
                typed = Some(number);
                self.first_typed.get_or_insert(self.slots.len());
                continue;
            }
            for text in expand(word)? {
                let slot = typed.map(|number| Slot { offset: end, number }).or_else(|| shape.slot(index));
                let slot = slot.ok_or_else(|| word.error(format!("there is room for only {index} values")))?;
                let refuse = || word.error(format!("'{text}' is not a value of type {}", slot.number.name()));
                end = self.put(slot, slot.number.parse(&text).ok_or_else(refuse)?);
                index += 1;
            }
        }
        self.bytes.resize(shape.size(self.bytes.len()), 0);
        Ok(())
    }

    /// How many values were given.
    pub fn count(&self) -> usize {
        self.slots.len()
    }

    pub fn of_rgba8(pixels: &[u8]) -> Self {
        let number = Number { class: Class::Unsigned, bytes: 1 };
        let slots = (0..pixels.len()).map(|offset| Slot { offset, number }).collect();
        Self { bytes: pixels.to_vec(), slots, first_typed: None }
    }

    /// `count` copies of these values, one after the other.
    pub fn repeat(&self, count: usize) -> Self {
        let size = self.bytes.len();
        let copy =
            |index: usize| self.slots.iter().map(move |&slot| Slot { offset: slot.offset + index * size, ..slot });
        Self { bytes: self.bytes.repeat(count), slots: (0..count).flat_map(copy).collect(), ..*self }
    }

    fn put(&mut self, slot: Slot, bits: u64) -> usize {
        let end = slot.offset + slot.number.bytes;
        self.bytes.resize(end.max(self.bytes.len()), 0);
        self.bytes[slot.offset..end].copy_from_slice(&bits.to_le_bytes()[..slot.number.bytes]);
        self.slots.push(slot);
        end
    }

    /// Appends the values, each after a space, with the types that they were given with.
    pub fn print(&self, text: &mut String) {
        let mut typed = None;
        for (index, &Slot { offset, number }) in self.slots.iter().enumerate() {
            if self.first_typed.is_some_and(|first| index >= first) && typed.replace(number) != Some(number) {
                let _ = write!(text, " {}", number.name());
            }
            let mut bits = [0; 8];
            bits[..number.bytes].copy_from_slice(&self.bytes[offset..offset + number.bytes]);
            let _ = write!(text, " {}", number.print(u64::from_le_bytes(bits)));
        }
    }
}

/// The values of one word: `VALUE`, `VALUE*COUNT` or `FIRST..END`.
fn expand(word: &Word) -> Result<impl Iterator<Item = String>, Error> {
    let (mut first, mut value, mut count) = (None, word.text.as_str(), Some(1));
    if let Some((repeated, times)) = word.text.split_once('*') {
        (value, count) = (repeated, times.parse().ok());
    } else if let Some((start, end)) = word.text.split_once("..") {
        first = start.parse::<i64>().ok();
        count = first.zip(end.parse::<i64>().ok()).and_then(|(first, end)| end.checked_sub(first)?.try_into().ok());
    }
    let count: usize = count.ok_or_else(|| word.error("expected VALUE, VALUE*COUNT or FIRST..END"))?;
    if count > MOST_VALUES {
        return Err(word.error(format!("more than {MOST_VALUES} values")));
    }
    Ok((0..count).map(move |index| first.map_or_else(|| value.to_owned(), |first| (first + index as i64).to_string())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Script;

    fn fill(values: &str, shape: &Shape) -> Result<(Vec<u8>, String), String> {
        let script = Script::parse(&format!("A = {values}")).unwrap();
        let mut contents = Contents::default();
        contents.fill(&script.statements[0].words, shape).map_err(|error| error.message)?;
        let mut text = String::new();
        contents.print(&mut text);
        Ok((contents.bytes, text))
    }

    fn padded(stride: Option<usize>) -> Shape {
        let slot = |offset, name| Slot { offset, number: Number::named(name).unwrap() };
        Shape { slots: vec![slot(0, "uint8"), slot(2, "int8")], stride }
    }

    #[test]
    fn plain_values_skip_padding() {
        assert_eq!(fill("1 -1 2", &padded(Some(4))), Ok((vec![1, 0, 255, 0, 2, 0, 0, 0], " 1 -1 2".into())));
    }

    #[test]
    fn typed_values_are_packed() {
        let expected = (vec![7, 7, 1, 0, 2, 0, 0, 0], " uint8 7 7 hex16 0x0001 0x0002".into());
        assert_eq!(fill("uint8 7*2 hex16 1..3", &padded(Some(4))), Ok(expected));
    }

    #[test]
    fn bad_values_are_refused() {
        assert_eq!(fill("1 2 3", &padded(None)), Err("there is room for only 2 values".into()));
        assert_eq!(fill("1.5", &padded(None)), Err("'1.5' is not a value of type uint8".into()));
        assert_eq!(fill("4..1", &padded(None)), Err("expected VALUE, VALUE*COUNT or FIRST..END".into()));
    }
}
