//! A printed module as lines, each with the source line that it came from.

use hlsl_ir::{Module, Printing};
use std::collections::HashMap;

pub struct Line {
    pub text: String,
    /// A file, and a line in it.
    pub origin: Option<(String, u32)>,
}

impl Line {
    /// The text without the numbers of values, which change all through a function when one operation goes.
    pub fn shape(&self) -> String {
        let mut parts = self.text.split('%');
        let first = parts.next().unwrap_or_default().to_owned();
        parts.fold(first, |shape, part| shape + "%" + part.trim_start_matches(|it: char| it.is_ascii_alphanumeric()))
    }
}

/// MLIR ends an operation's line with `loc(#name)`, and defines each name on a line of its own.
pub fn lines(module: Module<'_>) -> Vec<Line> {
    let printed = String::from_utf8_lossy(&module.print(Printing::TextWithLocations)).into_owned();
    let (definitions, lines): (Vec<_>, Vec<_>) = printed.lines().partition(|line| line.starts_with("#loc"));
    let definitions: HashMap<_, _> = definitions.iter().filter_map(|line| line.split_once(" = ")).collect();
    let line = |line: &str| {
        let split = line.rsplit_once(" loc(#").filter(|(_, name)| name.ends_with(')') && !name.contains(' '));
        let origin = split.and_then(|(text, _)| position(&line[text.len()..], &definitions));
        Line { text: split.map_or(line, |(text, _)| text).to_owned(), origin }
    };
    lines.into_iter().map(line).collect()
}

/// The first position in a location. Of an inlined operation, that is the innermost.
fn position(location: &str, definitions: &HashMap<&str, &str>) -> Option<(String, u32)> {
    if let Some((file, place)) = location.strip_prefix("loc(\"").and_then(|rest| rest.rsplit_once("\":")) {
        return Some((unescape(file), place.split(':').next()?.parse().ok()?));
    }
    let name = &location[location.find("#loc")?..];
    let length = name.find(|it: char| !it.is_ascii_alphanumeric() && it != '#')?;
    position(definitions.get(&name[..length])?, definitions)
}

/// MLIR writes a backslash as two, and other special bytes as one and two hexadecimal digits.
fn unescape(mut text: &str) -> String {
    let mut bytes = Vec::new();
    while let Some((before, after)) = text.split_once('\\') {
        let escaped =
            after.split_at_checked(2).and_then(|(digits, rest)| Some((u8::from_str_radix(digits, 16).ok()?, rest)));
        let (byte, rest) = escaped.unwrap_or((b'\\', after.get(1..).unwrap_or_default()));
        bytes.extend(before.bytes().chain([byte]));
        text = rest;
    }
    bytes.extend(text.bytes());
    String::from_utf8_lossy(&bytes).into_owned()
}
