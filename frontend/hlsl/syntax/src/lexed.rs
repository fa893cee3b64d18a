//! Files that are decoded and lexed once, for any number of compilations.

use crate::lexer::Lexer;
use crate::source::{File, decode};
use crate::token::{Kind, Token};
use crate::{Interner, Span, Symbol};
use std::sync::Arc;

/// A file, ready for the preprocessor. Clones share it.
#[derive(Clone, Debug)]
pub struct SourceFile(pub(crate) Arc<File>);

impl SourceFile {
    /// Decodes a file. `path` is the name that diagnostics show.
    pub fn new(path: &str, bytes: &[u8]) -> Self {
        Self(File::new(path, &decode(bytes)))
    }

    /// Lexes all of the file now, which pays if several compilations include it.
    pub fn with_tokens(path: &str, bytes: &[u8]) -> Self {
        let file = Self::new(path, bytes);
        file.0.lexed.get_or_init(|| Arc::new(Lexed::new(&file.0.text)));
        file
    }
}

/// What [`Lexer::next`] gives, from the start of a text to its end.
#[derive(Debug, Default)]
pub(crate) struct Lexed {
    steps: Vec<Step>,
    spellings: Vec<Box<str>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    /// Where the lexer was before, where the token starts, and where it ends.
    before: u32,
    start: u32,
    pub end: u32,
    spelling: u32,
    kind: Kind,
    pub starts_line: bool,
}

impl Lexed {
    fn new(text: &Arc<str>) -> Self {
        let arena = bumpalo::Bump::new();
        let (interner, mut lexer, mut lexed) = (Interner::new(&arena), Lexer::new(text.clone(), 0), Self::default());
        while i32::try_from(text.len()).is_ok() {
            let before = lexer.span().offset;
            let Token { kind, symbol, span, starts_line, .. } = lexer.next(&interner);
            if kind == Kind::End {
                break;
            }
            let spelling = symbol.map_or(0, Symbol::index);
            lexed.spellings.extend(symbol.filter(|_| spelling == lexed.spellings.len()).map(|new| new.as_str().into()));
            let (start, end, spelling) = (span.offset, lexer.span().offset, spelling as u32);
            lexed.steps.push(Step { before, start, end, spelling, kind, starts_line });
        }
        lexed
    }
}

/// One reading of a lexed file.
pub(crate) struct Replay<'a> {
    lexed: Arc<Lexed>,
    next: usize,
    /// For each spelling that has been met.
    symbols: Vec<Option<Symbol<'a>>>,
}

impl<'a> Replay<'a> {
    pub(crate) fn new(lexed: Arc<Lexed>) -> Self {
        Self { symbols: vec![None; lexed.spellings.len()], lexed, next: 0 }
    }

    /// The step from a position, unless a directive has moved the lexer to one that plain lexing does not reach.
    #[inline]
    pub(crate) fn step(&mut self, position: usize) -> Option<Step> {
        let steps = &self.lexed.steps;
        if (steps.get(self.next)?.before as usize) < position {
            self.next += steps[self.next..].partition_point(|step| (step.before as usize) < position);
        }
        steps.get(self.next).copied().filter(|step| step.before as usize == position)
    }

    /// Takes the step that was just found.
    #[inline]
    pub(crate) fn token(&mut self, step: Step, base: u32, interner: &Interner<'a>) -> Token<'a> {
        let Step { before, start, spelling, kind, starts_line, .. } = step;
        let intern = || interner.intern(&self.lexed.spellings[spelling as usize]);
        let symbol = kind.has_symbol().then(|| *self.symbols[spelling as usize].get_or_insert_with(intern));
        self.next += 1;
        let token = Token::new(kind, symbol, Span { offset: base + start, expansion: 0 });
        Token { starts_line, follows_space: start != before, ..token }
    }
}
