//! Interned identifiers.

use crate::token::Word;
use bumpalo::Bump;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::fmt;
use std::hash::{Hash, Hasher};

/// An interned spelling. Two symbols of one [`Interner`] compare and hash in constant time.
#[derive(Clone, Copy)]
pub struct Symbol<'a>(&'a Entry<'a>);

struct Entry<'a> {
    text: &'a str,
    index: u32,
    word: Word,
}

impl<'a> Symbol<'a> {
    pub fn as_str(self) -> &'a str {
        self.0.text
    }

    /// Symbols are numbered from 0 without gaps, so a table about them can be a vector.
    pub(crate) fn index(self) -> usize {
        self.0.index as usize
    }

    pub(crate) fn word(self) -> Word {
        self.0.word
    }
}

impl PartialEq for Symbol<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Symbol<'_> {}

impl PartialEq<&str> for Symbol<'_> {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl Hash for Symbol<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.index.hash(state);
    }
}

impl fmt::Display for Symbol<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}

impl fmt::Debug for Symbol<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}

/// The symbols of one compilation, and the arena that holds them and the syntax tree.
pub struct Interner<'a> {
    arena: &'a Bump,
    symbols: RefCell<FxHashMap<&'a str, Symbol<'a>>>,
}

impl<'a> Interner<'a> {
    pub fn new(arena: &'a Bump) -> Self {
        Self { arena, symbols: RefCell::new(FxHashMap::with_capacity_and_hasher(400, Default::default())) }
    }

    pub fn arena(&self) -> &'a Bump {
        self.arena
    }

    pub fn intern(&self, text: &str) -> Symbol<'a> {
        let mut symbols = self.symbols.borrow_mut();
        if let Some(&symbol) = symbols.get(text) {
            return symbol;
        }
        let text = &*self.arena.alloc_str(text);
        let symbol = Symbol(self.arena.alloc(Entry { text, index: symbols.len() as u32, word: Word::classify(text) }));
        symbols.insert(text, symbol);
        symbol
    }
}
