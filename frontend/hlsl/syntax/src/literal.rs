//! The values of literals. An error is its message.

use crate::ast::{FloatSuffix, IntegerLiteral};

#[derive(Debug, PartialEq)]
pub(crate) enum Number {
    Integer(IntegerLiteral),
    Float(f64, FloatSuffix),
}

pub(crate) fn number(text: &str) -> Result<Number, String> {
    let (radix, body) = match text.as_bytes() {
        [b'0', b'x' | b'X', _, ..] => (16, &text[2..]),
        [b'0', b'b' | b'B', _, ..] => (2, &text[2..]),
        _ => (10, text),
    };
    let (digits, suffix) = split_digits(body, radix);
    match (radix, suffix.as_bytes().first()) {
        (10, Some(b'.' | b'e' | b'E')) | (16, Some(b'.' | b'p' | b'P')) => float(body, radix),
        (10, _) if digits.starts_with('0') && digits.len() > 1 => integer(digits, 8, suffix),
        _ => integer(digits, radix, suffix),
    }
}

fn split_digits(text: &str, radix: u32) -> (&str, &str) {
    text.split_at(text.find(|character: char| !character.is_digit(radix)).unwrap_or(text.len()))
}

fn integer(digits: &str, radix: u32, suffix: &str) -> Result<Number, String> {
    let length = suffix.strip_prefix(['u', 'U']).or_else(|| suffix.strip_suffix(['u', 'U'])).unwrap_or(suffix);
    if digits.is_empty() || !matches!(length, "" | "l" | "L" | "ll" | "LL") {
        return Err(format!("invalid suffix '{suffix}' on integer constant"));
    }
    if let Some(digit) = digits.chars().find(|digit| !digit.is_digit(radix)) {
        return Err(format!("invalid digit '{digit}' in octal constant"));
    }
    let value = u64::from_str_radix(digits, radix)
        .map_err(|_| "integer literal is too large to be represented in any integer type")?;
    let unsigned = length.len() != suffix.len();
    Ok(Number::Integer(IntegerLiteral { value, unsigned, longs: length.len() as u8, decimal: radix == 10 }))
}

fn float(text: &str, radix: u32) -> Result<Number, String> {
    let (whole, rest) = split_digits(text, radix);
    let (fraction, mut rest) = rest.strip_prefix('.').map_or(("", rest), |rest| split_digits(rest, radix));
    let mut exponent = "0";
    if let Some(signed) = rest.strip_prefix(if radix == 10 { ['e', 'E'] } else { ['p', 'P'] }) {
        let (digits, suffix) = split_digits(signed.strip_prefix(['+', '-']).unwrap_or(signed), 10);
        if digits.is_empty() {
            return Err("exponent has no digits".into());
        }
        (exponent, rest) = (&signed[..signed.len() - suffix.len()], suffix);
    } else if radix == 16 {
        return Err("hexadecimal floating constants require an exponent".into());
    }
    let suffix = match rest.strip_prefix("#INF").unwrap_or(rest) {
        "" => FloatSuffix::None,
        "h" | "H" => FloatSuffix::Half,
        "f" | "F" => FloatSuffix::Float,
        "l" | "L" => FloatSuffix::Double,
        _ => return Err(format!("invalid suffix '{rest}' on floating constant")),
    };
    let digits = &text[..text.len() - rest.len()];
    let value = match (radix, suffix) {
        _ if rest.starts_with('#') => Ok(f64::INFINITY),
        (10, FloatSuffix::Float) => digits.parse::<f32>().map(f64::from),
        (10, _) => digits.parse(),
        (_, FloatSuffix::Float) => Ok(f64::from(hexadecimal_float(whole, fraction, exponent) as f32)),
        _ => Ok(hexadecimal_float(whole, fraction, exponent)),
    };
    value.map(|value| Number::Float(value, suffix)).map_err(|error| error.to_string())
}

fn hexadecimal_float(whole: &str, fraction: &str, exponent: &str) -> f64 {
    let digits = whole.chars().chain(fraction.chars()).filter_map(|digit| digit.to_digit(16));
    let mantissa = digits.fold(0.0, |value, digit| value * 16.0 + f64::from(digit));
    let exponent = (exponent.parse().unwrap_or(0.0) - 4.0 * fraction.len() as f64).clamp(-2000.0, 2000.0) as i32;
    // In two steps, since the power alone may be out of range where the product is not.
    mantissa * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2)
}

/// The bytes between the quotes of a string or character literal.
pub(crate) fn unescape(literal: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut rest = &literal[1..literal.len() - 1];
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let (radix, digits, most) = escape.strip_prefix('x').map_or((8, escape, 3), |digits| (16, digits, 2));
        let count = split_digits(digits, radix).0.len().min(most);
        let (byte, after) = match (u32::from_str_radix(&digits[..count], radix), escape.as_bytes().first()) {
            (Ok(value), _) => (Some(value as u8), &digits[count..]),
            (_, Some(&letter @ (b'\\' | b'a' | b'b' | b'f' | b'n' | b'r' | b't' | b'v'))) => {
                let index = b"\\abfnrtv".iter().position(|&known| known == letter);
                (index.map(|index| b"\\\x07\x08\x0c\n\r\t\x0b"[index]), &escape[1..])
            }
            _ => (None, escape),
        };
        bytes.extend(byte);
        rest = after;
    }
    bytes.extend(rest.bytes());
    bytes
}

pub(crate) fn string(literal: &str) -> String {
    String::from_utf8_lossy(&unescape(literal)).into_owned()
}

pub(crate) fn character(literal: &str) -> Result<u8, String> {
    match unescape(literal)[..] {
        [byte] => Ok(byte),
        _ => Err("a character literal must hold exactly one ASCII character".into()),
    }
}

/// The string literal that spells `text`.
pub(crate) fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_keep_their_base_and_suffix() {
        let read = |text| match number(text) {
            Ok(Number::Integer(literal)) => (literal.value, literal.unsigned, literal.longs, literal.decimal),
            other => panic!("{other:?}"),
        };
        assert_eq!(read("0"), (0, false, 0, true));
        assert_eq!(read("017u"), (15, true, 0, false));
        assert_eq!(read("0xFeLLU"), (254, true, 2, false));
        assert_eq!(read("0b101l"), (5, false, 1, false));
    }

    #[test]
    fn floats_are_rounded_once() {
        assert_eq!(number("1.00000005960464477539063f"), Ok(Number::Float(1.0 + 2f64.powi(-23), FloatSuffix::Float)));
        assert_eq!(number("09.e-1h"), Ok(Number::Float(0.9, FloatSuffix::Half)));
        assert_eq!(number("0x1.8p1L"), Ok(Number::Float(3.0, FloatSuffix::Double)));
        assert_eq!(number("1.#INF"), Ok(Number::Float(f64::INFINITY, FloatSuffix::None)));
    }

    #[test]
    fn malformed_numbers_are_refused() {
        for text in ["1f", "08", "0x", "1e", "1.0lf", "1.2.3", "0x1.8", "18446744073709551616", "1uu"] {
            assert!(number(text).is_err(), "{text}");
        }
    }

    #[test]
    fn escapes_are_resolved() {
        assert_eq!(string(r#""a\n\\\"\x41\101\q""#), "a\n\\\"AAq");
    }
}
