//! The types of the numbers in a script, and their text.

use half::f16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Signed,
    Unsigned,
    /// Unsigned, and printed in hexadecimal.
    Hexadecimal,
    Float,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Number {
    pub class: Class,
    pub bytes: usize,
}

const NAMES: [(&str, Class, usize); 15] = [
    ("int8", Class::Signed, 1),
    ("int16", Class::Signed, 2),
    ("int", Class::Signed, 4),
    ("int64", Class::Signed, 8),
    ("uint8", Class::Unsigned, 1),
    ("uint16", Class::Unsigned, 2),
    ("uint", Class::Unsigned, 4),
    ("uint64", Class::Unsigned, 8),
    ("hex8", Class::Hexadecimal, 1),
    ("hex16", Class::Hexadecimal, 2),
    ("hex", Class::Hexadecimal, 4),
    ("hex64", Class::Hexadecimal, 8),
    ("half", Class::Float, 2),
    ("float", Class::Float, 4),
    ("double", Class::Float, 8),
];

impl Number {
    pub const UINT: Self = Self { class: Class::Unsigned, bytes: 4 };
    pub const FLOAT: Self = Self { class: Class::Float, bytes: 4 };

    /// The type that `word` names. HLSL's `_t` may follow.
    pub fn named(word: &str) -> Option<Self> {
        let word = word.strip_suffix("_t").unwrap_or(word);
        NAMES.iter().find(|(name, ..)| *name == word).map(|&(_, class, bytes)| Self { class, bytes })
    }

    pub fn name(self) -> &'static str {
        NAMES.iter().find(|&&(_, class, bytes)| Self { class, bytes } == self).map_or("number", |row| row.0)
    }

    /// The bits of the value that `text` spells. `0x…` gives the bits themselves, of a float too.
    pub fn parse(self, text: &str) -> Option<u64> {
        let largest = u64::MAX >> (64 - 8 * self.bytes);
        if let Some(digits) = text.strip_prefix("0x") {
            return u64::from_str_radix(digits, 16).ok().filter(|&bits| bits <= largest);
        }
        let text = match text {
            "true" => "1",
            "false" => "0",
            _ => text,
        };
        match (self.class, self.bytes) {
            (Class::Float, 2) => Some(f16::from_f64(text.parse().ok()?).to_bits().into()),
            (Class::Float, 4) => Some(text.parse::<f32>().ok()?.to_bits().into()),
            (Class::Float, _) => Some(text.parse::<f64>().ok()?.to_bits()),
            (Class::Signed, _) => {
                let value: i64 = text.parse().ok()?;
                let bits = value as u64 & largest;
                (self.sign_extend(bits) == value).then_some(bits)
            }
            _ => text.parse().ok().filter(|&value| value <= largest),
        }
    }

    /// The shortest text that reads back as the same value.
    pub fn print(self, bits: u64) -> String {
        let float = match (self.class, self.bytes) {
            (Class::Signed, _) => return self.sign_extend(bits).to_string(),
            (Class::Unsigned, _) => return bits.to_string(),
            (Class::Hexadecimal, bytes) => return format!("0x{bits:0width$x}", width = 2 * bytes),
            (Class::Float, 2) => format!("{:?}", shortest_half(f16::from_bits(bits as u16))),
            (Class::Float, 4) => format!("{:?}", f32::from_bits(bits as u32)),
            (Class::Float, _) => format!("{:?}", f64::from_bits(bits)),
        };
        float.strip_suffix(".0").unwrap_or(&float).to_lowercase()
    }

    fn sign_extend(self, bits: u64) -> i64 {
        let unused = 64 - 8 * self.bytes;
        (bits << unused) as i64 >> unused
    }
}

/// The number with the fewest decimals that rounds to `value`.
fn shortest_half(value: f16) -> f64 {
    let exact = value.to_f64();
    let mut candidates = (0..10).filter_map(|decimals| format!("{exact:.decimals$}").parse().ok());
    candidates.find(|&candidate| f16::from_f64(candidate) == value).unwrap_or(exact)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn round_trip(name: &str, text: &str) -> Option<String> {
        let number = Number::named(name)?;
        number.parse(text).map(|bits| number.print(bits))
    }

    #[test]
    fn values_print_as_they_are_written() {
        let cases = [("int", "-2147483648"), ("uint64_t", "18446744073709551615"), ("half", "0.1"), ("float", "-0")];
        let more = [("float", "nan"), ("double", "1e300"), ("half", "-inf"), ("hex16", "0x00ff"), ("float", "3")];
        for (name, text) in cases.into_iter().chain(more) {
            assert_eq!(round_trip(name, text).as_deref(), Some(text));
        }
    }

    #[test]
    fn hexadecimal_gives_the_bits() {
        assert_eq!(round_trip("float", "0x3fc00000").as_deref(), Some("1.5"));
        assert_eq!(round_trip("int16", "0xffff").as_deref(), Some("-1"));
    }

    #[test]
    fn a_value_must_fit_its_type() {
        for (name, text) in [("int16", "32768"), ("uint", "-1"), ("uint8", "0x100"), ("int", "1.5")] {
            assert_eq!(round_trip(name, text), None);
        }
    }
}
