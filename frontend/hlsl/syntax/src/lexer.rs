//! Splits the text of one file into preprocessing tokens.

use crate::lexed::{Replay, Step};
use crate::token::{Kind, Token};
use crate::{Interner, Span};
use memchr::{memchr2, memmem};
use std::sync::Arc;

/// How many bytes after a token can decide where it ends, as in `1.#INF`.
const LOOKAHEAD: usize = 4;

pub(crate) struct Lexer {
    text: Arc<str>,
    /// The offset of the first byte in the source map.
    base: u32,
    position: usize,
    at_line_start: bool,
}

impl Lexer {
    pub(crate) fn new(text: Arc<str>, base: u32) -> Self {
        Self { text, base, position: 0, at_line_start: true }
    }

    /// The place that the lexer has reached.
    pub(crate) fn span(&self) -> Span {
        Span { offset: self.base + self.position as u32, expansion: 0 }
    }

    pub(crate) fn position(&self) -> usize {
        self.position
    }

    /// Moves past a token that is already known, as [`Self::next`] would.
    #[inline]
    pub(crate) fn replay<'a>(&mut self, replay: &mut Replay<'a>, step: Step, interner: &Interner<'a>) -> Token<'a> {
        let token = replay.token(step, self.base, interner);
        self.position = step.end as usize;
        Token { starts_line: std::mem::take(&mut self.at_line_start) || token.starts_line, ..token }
    }

    /// The end of the last line, and not the start of one that an editor does not show.
    pub(crate) fn end(&self) -> Span {
        let text = self.text.strip_suffix('\n').unwrap_or(&self.text);
        Span { offset: self.base + text.strip_suffix('\r').unwrap_or(text).len() as u32, expansion: 0 }
    }

    pub(crate) fn next<'a>(&mut self, interner: &Interner<'a>) -> Token<'a> {
        let (before, bytes) = (self.position, self.text.as_bytes());
        // Most tokens follow one space or none.
        self.position += usize::from(bytes.get(before) == Some(&b' '));
        if !matches!(bytes.get(self.position), Some(b'!'..=b'.' | b'0'..=b'[' | b']'..=b'~')) {
            self.skip_space(true);
        }
        self.token(interner, self.position != before)
    }

    /// The next token of a directive, or [`Kind::End`] at the end of its line.
    pub(crate) fn next_in_line<'a>(&mut self, interner: &Interner<'a>) -> Token<'a> {
        let before = self.position;
        self.skip_space(false);
        if matches!(self.text.as_bytes().get(self.position), Some(b'\n' | b'\r')) {
            return Token::new(Kind::End, None, self.span());
        }
        self.token(interner, self.position != before)
    }

    /// Reads `<path>` or `"path"`, in which neither backslashes nor `//` mean anything.
    pub(crate) fn header_name(&mut self) -> Option<(String, Span)> {
        self.skip_space(false);
        let rest = &self.text[self.position..];
        let close = match rest.as_bytes().first()? {
            b'<' => '>',
            b'"' => '"',
            _ => return None,
        };
        let length = rest[1..].find([close, '\n']).filter(|&length| rest[1 + length..].starts_with(close))? + 2;
        let name = (rest[..length].to_owned(), self.span());
        self.position += length;
        Some(name)
    }

    /// Moves to the end of the line, and returns what it passed.
    pub(crate) fn rest_of_line(&mut self) -> &str {
        let start = self.position;
        let bytes = self.text.as_bytes();
        while let Some(&byte) = bytes.get(self.position) {
            self.position = match (byte, bytes.get(self.position + 1)) {
                (b'\n' | b'\r', _) => break,
                (b'/', Some(b'/')) => line_comment_end(bytes, self.position),
                (b'/', Some(b'*')) => block_comment_end(bytes, self.position).unwrap_or(bytes.len()),
                (b'"' | b'\'', _) => self.position + quoted(&bytes[self.position..]).1,
                (b'\\', _) => splice_end(bytes, self.position).unwrap_or(self.position + 1),
                _ => self.position + 1 + plain_length(&bytes[self.position + 1..]),
            };
        }
        self.at_line_start = false;
        &self.text[start..self.position]
    }

    /// Moves past the `#` of the next directive without making tokens. Returns false at the end of the file.
    pub(crate) fn skip_to_directive(&mut self) -> bool {
        loop {
            self.rest_of_line();
            self.skip_space(true);
            match self.text.as_bytes().get(self.position) {
                None => return false,
                Some(b'#') => {
                    self.position += 1;
                    self.at_line_start = false;
                    return true;
                }
                Some(_) => {}
            }
        }
    }

    fn skip_space(&mut self, cross_lines: bool) {
        let bytes = self.text.as_bytes();
        while let Some(&byte) = bytes.get(self.position) {
            let next = match byte {
                b' ' | b'\t' | 0 | 0x0b | 0x0c | 0x1a => Some(self.position + 1),
                b'\n' | b'\r' if cross_lines => {
                    self.at_line_start = true;
                    Some(self.position + 1)
                }
                b'/' => match bytes.get(self.position + 1) {
                    Some(b'/') => Some(line_comment_end(bytes, self.position)),
                    Some(b'*') => block_comment_end(bytes, self.position),
                    _ => None,
                },
                b'\\' => splice_end(bytes, self.position),
                // Joining files leaves byte-order marks between them.
                0xef if bytes[self.position..].starts_with("\u{feff}".as_bytes()) => Some(self.position + 3),
                _ => None,
            };
            let Some(next) = next else { break };
            self.position = next;
        }
    }

    #[inline(always)]
    fn token<'a>(&mut self, interner: &Interner<'a>, follows_space: bool) -> Token<'a> {
        let span = self.span();
        let rest = &self.text[self.position..];
        let (mut kind, mut length) = scan(rest);
        let mut text = &rest[..length];
        let joined;
        let is_quoted = matches!(kind, Kind::String | Kind::Character);
        if rest.as_bytes().get(length) == Some(&b'\\') || is_quoted && text.contains('\n') {
            (kind, joined, length) = scan_across_splices(rest, length);
            text = &joined;
        }
        let token = Token::new(kind, kind.has_symbol().then(|| interner.intern(text)), span);
        self.position += length;
        Token { starts_line: std::mem::take(&mut self.at_line_start), follows_space, ..token }
    }
}

/// How many bytes cannot end a line, or start a comment, a literal or a splice.
fn plain_length(bytes: &[u8]) -> usize {
    let is_special = |byte: &u8| matches!(byte, b'\n' | b'\r' | b'/' | b'"' | b'\'' | b'\\');
    bytes.iter().position(is_special).unwrap_or(bytes.len())
}

/// Where the next line starts, if a backslash ends this one at `position`.
fn splice_end(bytes: &[u8], position: usize) -> Option<usize> {
    let rest = bytes.get(position..)?.strip_prefix(b"\\")?;
    let blanks = rest.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    match rest[blanks..] {
        [b'\r', b'\n', ..] => Some(position + blanks + 3),
        [b'\n' | b'\r', ..] => Some(position + blanks + 2),
        _ => None,
    }
}

fn line_comment_end(bytes: &[u8], mut position: usize) -> usize {
    while let Some(length) = memchr2(b'\n', b'\r', &bytes[position..]) {
        let last = bytes[position..position + length].iter().rposition(|byte| !matches!(byte, b' ' | b'\t'));
        match last.and_then(|last| splice_end(bytes, position + last)) {
            Some(next_line) => position = next_line,
            None => return position + length,
        }
    }
    bytes.len()
}

fn block_comment_end(bytes: &[u8], position: usize) -> Option<usize> {
    memmem::find(&bytes[position + 2..], b"*/").map(|length| position + length + 4)
}

/// Scans a token that may go on after a backslash and a line break: its kind, its spelling and its length in `text`.
#[cold]
fn scan_across_splices(text: &str, at_least: usize) -> (Kind, String, usize) {
    let mut joined = String::new();
    let mut ends = Vec::new();
    let (mut position, mut next_trial) = (0, 2 * LOOKAHEAD);
    while let Some(character) = text[position..].chars().next() {
        if let Some(next_line) = splice_end(text.as_bytes(), position) {
            position = next_line;
            continue;
        }
        if position >= at_least && (character.is_whitespace() || "(),;".contains(character)) {
            break;
        }
        position += character.len_utf8();
        joined.push(character);
        ends.resize(joined.len(), position);
        // A long line without spaces must not be read to its end for each of its tokens.
        if joined.len() >= next_trial {
            if scan(&joined).1 + LOOKAHEAD < joined.len() {
                break;
            }
            next_trial *= 2;
        }
    }
    let (kind, length) = scan(&joined);
    joined.truncate(length);
    (kind, joined, ends[length - 1])
}

/// The kind and the length of the token at the start of `text`.
#[inline(always)]
pub(crate) fn scan(text: &str) -> (Kind, usize) {
    let bytes = text.as_bytes();
    match *bytes {
        [] => (Kind::End, 0),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number_length(bytes)),
        [b'"' | b'\'', ..] => quoted(bytes),
        [b'/', b'*', ..] => (Kind::OpenComment, bytes.len()),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' | 0x80.., ..] => match identifier_length(text) {
            0 => (Kind::Invalid, text.chars().next().map_or(1, char::len_utf8)),
            length => (Kind::Identifier, length),
        },
        _ => punctuator(bytes),
    }
}

static IS_IN_IDENTIFIER: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
        byte += 1;
    }
    table
};

fn identifier_length(text: &str) -> usize {
    let ascii = text.bytes().position(|byte| !IS_IN_IDENTIFIER[usize::from(byte)]).unwrap_or(text.len());
    if text.as_bytes().get(ascii).is_none_or(u8::is_ascii) {
        return ascii;
    }
    text.find(|character: char| !character.is_alphanumeric() && character != '_').unwrap_or(text.len()).max(ascii)
}

/// As C's preprocessing numbers, but a swizzle (`1.xx`, `0.5.rr`) is not part of one, and `1.#INF` is.
fn number_length(bytes: &[u8]) -> usize {
    let is_hexadecimal = matches!(bytes, [b'0', b'x' | b'X', ..]);
    let mut length = 1;
    loop {
        length += match bytes[length..] {
            [b'.', b'x' | b'r', ..] => return length,
            [b'.', b'#', b'I', b'N', b'F', ..] => 5,
            [b'#', b'I', b'N', b'F', ..] if bytes[..length].contains(&b'.') => 4,
            [b'e' | b'E', b'+' | b'-', ..] if !is_hexadecimal => 2,
            [b'p' | b'P', b'+' | b'-', ..] if is_hexadecimal => 2,
            [byte, ..] if byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'.' => 1,
            _ => return length,
        };
    }
}

/// A literal that is not closed takes the rest of its line.
fn quoted(bytes: &[u8]) -> (Kind, usize) {
    let mut length = 1;
    loop {
        length = match bytes.get(length) {
            None | Some(b'\n' | b'\r') => return (Kind::Invalid, length.min(bytes.len())),
            Some(b'\\') => splice_end(bytes, length).unwrap_or(length + 2),
            Some(b'"') if bytes[0] == b'"' => return (Kind::String, length + 1),
            Some(b'\'') if bytes[0] == b'\'' => return (Kind::Character, length + 1),
            Some(_) => length + 1,
        };
    }
}

fn punctuator(bytes: &[u8]) -> (Kind, usize) {
    use Kind::*;
    let or_with_equal = |alone, with_equal| if bytes.get(1) == Some(&b'=') { (with_equal, 2) } else { (alone, 1) };
    match *bytes {
        [b'(', ..] => (OpenParen, 1),
        [b')', ..] => (CloseParen, 1),
        [b'[', ..] => (OpenBracket, 1),
        [b']', ..] => (CloseBracket, 1),
        [b'{', ..] => (OpenBrace, 1),
        [b'}', ..] => (CloseBrace, 1),
        [b',', ..] => (Comma, 1),
        [b';', ..] => (Semicolon, 1),
        [b'?', ..] => (Question, 1),
        [b'~', ..] => (Tilde, 1),
        [b':', b':', ..] => (ColonColon, 2),
        [b':', ..] => (Colon, 1),
        [b'.', b'.', b'.', ..] => (Ellipsis, 3),
        [b'.', ..] => (Dot, 1),
        [b'#', b'#', ..] => (HashHash, 2),
        [b'#', ..] => (Hash, 1),
        [b'+', b'+', ..] => (PlusPlus, 2),
        [b'-', b'-', ..] => (MinusMinus, 2),
        [b'-', b'>', ..] => (Arrow, 2),
        [b'&', b'&', ..] => (AmpersandAmpersand, 2),
        [b'|', b'|', ..] => (PipePipe, 2),
        [b'<', b'<', b'=', ..] => (LessLessEqual, 3),
        [b'>', b'>', b'=', ..] => (GreaterGreaterEqual, 3),
        [b'<', b'<', ..] => (LessLess, 2),
        [b'>', b'>', ..] => (GreaterGreater, 2),
        [b'+', ..] => or_with_equal(Plus, PlusEqual),
        [b'-', ..] => or_with_equal(Minus, MinusEqual),
        [b'*', ..] => or_with_equal(Star, StarEqual),
        [b'/', ..] => or_with_equal(Slash, SlashEqual),
        [b'%', ..] => or_with_equal(Percent, PercentEqual),
        [b'&', ..] => or_with_equal(Ampersand, AmpersandEqual),
        [b'|', ..] => or_with_equal(Pipe, PipeEqual),
        [b'^', ..] => or_with_equal(Caret, CaretEqual),
        [b'<', ..] => or_with_equal(Less, LessEqual),
        [b'>', ..] => or_with_equal(Greater, GreaterEqual),
        [b'=', ..] => or_with_equal(Equal, EqualEqual),
        [b'!', ..] => or_with_equal(Bang, BangEqual),
        _ => (Invalid, 1),
    }
}
