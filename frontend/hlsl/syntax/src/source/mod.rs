//! The source map: from a [`Span`] to its file, line and column, and back.

mod decode;
mod explain;
mod warnings;

pub use decode::decode;
pub(crate) use warnings::WarningPragma;

use crate::Span;
use std::sync::{Arc, OnceLock};

/// How much text one compilation may read. A file counts each time that it is read.
pub(crate) const MOST_BYTES: usize = 1 << 27;

/// Where a span is reported, after `#line`. Lines and columns count from 1; a column counts bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position<'s> {
    pub file: &'s str,
    pub line: u32,
    pub column: u32,
}

/// A file that a compilation has read.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Dependency {
    /// As it was passed to [`Includes::read`](crate::Includes::read).
    pub path: String,
    /// How many includes were open around the one that first asked for it.
    pub depth: usize,
}

/// The files of one compilation, with how each was included and each macro expanded.
#[derive(Debug, Default)]
pub struct SourceMap {
    /// In the order of their offsets. A file has one for each time that it is read.
    inclusions: Vec<Inclusion>,
    pub(crate) dependencies: Vec<Dependency>,
    expansions: Vec<Expansion>,
    /// Each with its [`Self::include_chain`], by which places compare in the order of reading.
    warning_pragmas: Vec<(Vec<u32>, WarningPragma)>,
}

#[derive(Debug)]
pub(crate) struct File {
    pub name: String,
    pub text: Arc<str>,
    pub lexed: OnceLock<Arc<crate::lexed::Lexed>>,
    line_starts: OnceLock<Vec<u32>>,
}

#[derive(Debug)]
struct Inclusion {
    file: Arc<File>,
    base: u32,
    included_at: Span,
    renumberings: Vec<Renumbering>,
}

/// The effect of a `#line`.
#[derive(Debug)]
struct Renumbering {
    /// The index of the first line that it applies to.
    from: usize,
    line: u32,
    file: String,
}

#[derive(Debug)]
struct Expansion {
    /// The macro's name where it is used.
    call: Span,
    /// The offset of the macro's name where it is defined.
    definition: u32,
}

impl File {
    pub(crate) fn new(name: &str, text: &str) -> Arc<Self> {
        Arc::new(Self {
            name: name.to_owned(),
            text: text.into(),
            lexed: OnceLock::new(),
            line_starts: OnceLock::new(),
        })
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
            std::iter::once(0).chain(breaks.map(|at| at as u32 + 1)).collect()
        })
    }

    fn line(&self, index: usize) -> &str {
        let starts = self.line_starts();
        let end = starts.get(index + 1).map_or(self.text.len(), |&next| next as usize);
        self.text[starts[index] as usize..end].trim_end_matches(['\n', '\r'])
    }
}

impl Inclusion {
    /// The index of the line that holds an offset, and of the byte in that line.
    fn line_and_column(&self, offset: u32) -> (usize, u32) {
        let starts = self.file.line_starts();
        let line = starts.partition_point(|&start| start <= offset - self.base) - 1;
        (line, offset - self.base - starts[line])
    }

    fn position(&self, offset: u32) -> Position<'_> {
        let (index, column) = self.line_and_column(offset);
        let (file, line) = match self.renumberings[..self.renumberings.partition_point(|it| it.from <= index)].last() {
            Some(it) => (&it.file, it.line.saturating_add((index - it.from) as u32)),
            None => (&self.file.name, index as u32 + 1),
        };
        Position { file, line, column: column + 1 }
    }

    fn find(&self, position: Position<'_>) -> Option<Span> {
        let starts = self.file.line_starts();
        let renumbered = self.renumberings.iter().map(|it| (it.from, it.line, &it.file));
        std::iter::once((0, 1, &self.file.name)).chain(renumbered).find_map(|(from, line, file)| {
            let index = from + position.line.checked_sub(line).filter(|_| file == position.file)? as usize;
            let start = self.base + starts.get(index)?;
            let column = position.column.saturating_sub(1).min(self.file.line(index).len() as u32);
            let found = self.position(start);
            (found.file == position.file && found.line == position.line)
                .then_some(Span { offset: start + column, expansion: 0 })
        })
    }
}

impl SourceMap {
    /// Where a span is reported. For a token of a macro's body, that is where the outermost macro is used.
    pub fn position(&self, span: Span) -> Option<Position<'_>> {
        let offset = self.outside_macros(span).offset;
        Some(self.inclusion(offset)?.position(offset))
    }

    /// The name and text of each file that was read, starting with the main one.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        let mut seen = rustc_hash::FxHashSet::from_iter([crate::preprocessor::COMMAND_LINE]);
        let files = self.inclusions.iter().map(|inclusion| (inclusion.file.name.as_str(), &*inclusion.file.text));
        files.filter(move |&(name, _)| seen.insert(name))
    }

    /// The span at a position, such as the location of an operation that a later pass refuses.
    pub fn find(&self, position: Position<'_>) -> Option<Span> {
        self.inclusions.iter().find_map(|inclusion| inclusion.find(position))
    }

    /// The files that were included, in the order in which each was first asked for.
    pub fn into_dependencies(self) -> Vec<Dependency> {
        self.dependencies
    }

    /// Gives a file its offsets and returns the first, unless they have run out.
    pub(crate) fn include(&mut self, file: Arc<File>, included_at: Span) -> Option<u32> {
        let base = self.inclusions.last().map_or(1, |last| last.base + last.file.text.len() as u32 + 1);
        if base as usize + file.text.len() > MOST_BYTES {
            return None;
        }
        self.inclusions.push(Inclusion { file, base, included_at, renumberings: Vec::new() });
        Some(base)
    }

    /// Returns what [`Span::expansion`] is for the tokens of the macro's body.
    pub(crate) fn expand(&mut self, call: Span, definition: Span) -> u32 {
        self.expansions.push(Expansion { call, definition: definition.offset });
        self.expansions.len() as u32
    }

    /// Makes `line` the number of the line after the one that holds `end`.
    pub(crate) fn renumber(&mut self, end: Span, line: u32, file: Option<String>) {
        let Some(index) = self.inclusion_index(end.offset) else { return };
        let inclusion = &mut self.inclusions[index];
        let file = file.unwrap_or_else(|| inclusion.position(end.offset).file.to_owned());
        inclusion.renumberings.push(Renumbering { from: inclusion.line_and_column(end.offset).0 + 1, line, file });
    }

    /// The text from where a token is spelt to the end of its file.
    pub(crate) fn text_from(&self, offset: u32) -> Option<&str> {
        let inclusion = self.inclusion(offset)?;
        inclusion.file.text.get((offset - inclusion.base) as usize..)
    }

    fn expansion(&self, span: Span) -> Option<&Expansion> {
        self.expansions.get(span.expansion.checked_sub(1)? as usize)
    }

    fn outside_macros(&self, mut span: Span) -> Span {
        while let Some(expansion) = self.expansion(span) {
            span = expansion.call;
        }
        span
    }

    fn inclusion_index(&self, offset: u32) -> Option<usize> {
        self.inclusions.partition_point(|inclusion| inclusion.base <= offset).checked_sub(1)
    }

    fn inclusion(&self, offset: u32) -> Option<&Inclusion> {
        Some(&self.inclusions[self.inclusion_index(offset)?])
    }

    /// The offset of a span, preceded by those of the `#include`s that lead to it, outermost first.
    fn include_chain(&self, mut span: Span) -> Vec<u32> {
        let mut chain = Vec::new();
        loop {
            let offset = self.outside_macros(span).offset;
            let Some(inclusion) = self.inclusion(offset) else { break };
            chain.push(offset);
            span = inclusion.included_at;
        }
        chain.reverse();
        chain
    }
}
