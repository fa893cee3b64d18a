//! Tokens: punctuation, and the words and numbers between it.

use crate::{Error, fail};

#[derive(Clone, Copy)]
pub(crate) struct Token<'t> {
    pub offset: usize,
    /// Empty at the end.
    pub text: &'t str,
}

impl Token<'_> {
    pub fn is(self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }

    pub fn unexpected<T>(self, expected: &str) -> Result<T, Error> {
        match self.text {
            "" => fail(self.offset, format!("expected {expected} before the end")),
            found => fail(self.offset, format!("expected {expected}, found '{found}'")),
        }
    }
}

pub(crate) struct Lexer<'t> {
    text: &'t str,
    offset: usize,
}

impl<'t> Lexer<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, offset: 0 }
    }

    pub fn peek(&self) -> Token<'t> {
        let rest = self.text[self.offset..].trim_start();
        let ends_word = |character: char| character.is_whitespace() || ",=|()".contains(character);
        let length = rest.find(ends_word).map_or(rest.len(), |end| end.max(1));
        Token { offset: self.text.len() - rest.len(), text: &rest[..length] }
    }

    pub fn next(&mut self) -> Token<'t> {
        let token = self.peek();
        self.offset = token.offset + token.text.len();
        token
    }

    pub fn skip(&mut self, word: &str) -> bool {
        self.peek().is(word) && self.next().is(word)
    }

    pub fn expect(&mut self, word: &str) -> Result<(), Error> {
        if self.skip(word) { Ok(()) } else { self.peek().unexpected(&format!("'{word}'")) }
    }

    /// The value that `read` finds in the next token.
    pub fn value<T>(&mut self, expected: &str, read: impl FnOnce(&str) -> Option<T>) -> Result<T, Error> {
        let token = self.next();
        read(token.text).map_or_else(|| token.unexpected(expected), Ok)
    }

    pub fn number(&mut self) -> Result<u32, Error> {
        self.value("an unsigned 32-bit number", |text| text.parse().ok())
    }

    pub fn float(&mut self) -> Result<f32, Error> {
        let read = |text: &str| text.strip_suffix(['f', 'F']).unwrap_or(text).parse().ok();
        self.value("a number that fits a float", |text| read(text).filter(|value: &f32| value.is_finite()))
    }
}
