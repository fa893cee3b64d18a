//! Attributes in brackets, and what follows a colon: semantics, registers and offsets.

use super::{List, Parsed, Parser};
use crate::ast::{Annotation, Attribute, Identifier, PackOffset, Register};
use crate::token::{Keyword, Kind};

impl<'a> Parser<'a, '_> {
    pub(super) fn attributes(&mut self) -> Parsed<&'a [Attribute<'a>]> {
        let mut attributes = List::new();
        while self.eat(Kind::OpenBracket) {
            let is_double = self.eat(Kind::OpenBracket);
            attributes.extend_from_slice(self.list(Kind::CloseBracket, Self::attribute)?);
            if is_double {
                self.expect(Kind::CloseBracket)?;
            }
        }
        Ok(self.slice(&attributes))
    }

    fn attribute(&mut self) -> Parsed<Attribute<'a>> {
        let first = self.any_word()?;
        let (namespace, name) =
            if self.eat(Kind::ColonColon) { (Some(first.symbol), self.any_word()?) } else { (None, first) };
        let arguments = if self.eat(Kind::OpenParen) { self.arguments()? } else { &[] };
        Ok(Attribute { namespace, name, arguments })
    }

    pub(super) fn annotations(&mut self) -> Parsed<&'a [Annotation<'a>]> {
        let mut annotations = List::new();
        while self.eat(Kind::Colon) {
            annotations.push(match self.keyword() {
                Some(Keyword::Register) => Annotation::Register(self.register()?),
                Some(Keyword::PackOffset) => Annotation::PackOffset(self.pack_offset()?),
                _ if !self.at(Kind::Identifier) => return self.expected("a semantic"),
                _ => match self.any_word()? {
                    name if matches!(name.symbol.as_str(), "read" | "write") && self.eat(Kind::OpenParen) => {
                        let stages = self.list(Kind::CloseParen, Self::any_word)?;
                        Annotation::PayloadAccess { write: name.symbol == "write", stages }
                    }
                    name => Annotation::Semantic(name),
                },
            });
        }
        Ok(self.slice(&annotations))
    }

    fn register(&mut self) -> Parsed<Register<'a>> {
        let span = self.advance().span;
        self.expect(Kind::OpenParen)?;
        let mut register = Register { profile: None, slot: None, offset: None, space: None, span };
        let mut word = self.any_word()?;
        let is_profile = word.symbol.as_str().as_bytes().get(1).is_some_and(u8::is_ascii_alphabetic);
        if is_profile && space_digits(word).is_none() && self.eat(Kind::Comma) {
            register.profile = Some(std::mem::replace(&mut word, self.any_word()?));
        }
        if space_digits(word).is_none() {
            register.slot = Some(self.slot(word)?);
            if self.eat(Kind::OpenBracket) {
                register.offset = Some(self.nested(Self::expression)?);
                self.expect(Kind::CloseBracket)?;
            }
            if !self.eat(Kind::Comma) {
                return self.expect(Kind::CloseParen).map(|_| register);
            }
            word = self.any_word()?;
        }
        let Some(space) = space_digits(word).and_then(|digits| digits.parse().ok()) else {
            return self.fail(word.span, "expected a space with the syntax 'spaceN', where N is an integer");
        };
        self.expect(Kind::CloseParen).map(|_| Register { space: Some(space), ..register })
    }

    /// A letter and a number. The number may be left out for 0.
    fn slot(&mut self, word: Identifier<'a>) -> Parsed<(char, u32)> {
        let mut characters = word.symbol.as_str().chars();
        let letter = characters.next().unwrap_or_default().to_ascii_lowercase();
        match characters.as_str() {
            "" => Ok((letter, 0)),
            digits => match digits.parse() {
                Ok(number) => Ok((letter, number)),
                Err(_) => self.fail(word.span, "register number should be an integral numeric string"),
            },
        }
    }

    fn pack_offset(&mut self) -> Parsed<PackOffset> {
        let span = self.advance().span;
        self.expect(Kind::OpenParen)?;
        let word = self.any_word()?;
        let ('c', register) = self.slot(word)? else {
            return self.fail(word.span, "packoffset needs a register of the form 'cN'");
        };
        let mut component = 0;
        if self.eat(Kind::Dot) {
            let name = self.any_word()?;
            let Some(index) = ["x", "y", "z", "w", "r", "g", "b", "a"].iter().position(|&it| name.symbol == it) else {
                return self.fail(name.span, "packoffset component should be one of x, y, z, w, r, g, b or a");
            };
            component = index as u32 % 4;
        }
        self.expect(Kind::CloseParen).map(|_| PackOffset { register, component, span })
    }
}

fn space_digits<'a>(word: Identifier<'a>) -> Option<&'a str> {
    let (prefix, digits) = word.symbol.as_str().split_at_checked("space".len())?;
    prefix.eq_ignore_ascii_case("space").then_some(digits)
}
