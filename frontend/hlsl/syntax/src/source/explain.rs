//! From a diagnostic with spans to a [`Report`] with files, lines and excerpts.

use super::{Position, SourceMap};
use crate::report::{Place, Remark, Report};
use crate::{Diagnostic, Span, lexer};

/// How many macros of a chain get a note.
const MACRO_NOTES: usize = 6;

impl SourceMap {
    /// Finds the places of a diagnostic, and adds the includes and macros that lead to it.
    pub fn explain(&self, diagnostic: &Diagnostic) -> Report {
        let Diagnostic { severity, span, ref message, flag, ref notes } = *diagnostic;
        let remark =
            |span, text: &str| Remark { place: self.place(self.outside_macros(span).offset), text: text.into() };
        let mut includes = self.include_chain(span);
        includes.pop();
        Report {
            severity,
            flag: flag.map(str::to_owned),
            message: remark(span, message),
            included_from: includes.into_iter().filter_map(|offset| self.place(offset)).collect(),
            notes: self.macro_notes(span).chain(notes.iter().map(|note| remark(note.span, &note.message))).collect(),
        }
    }

    fn macro_notes(&self, mut span: Span) -> impl Iterator<Item = Remark> {
        let mut steps = Vec::new();
        while let Some(expansion) = self.expansion(span) {
            steps.push((span.offset, expansion.definition));
            span = expansion.call;
        }
        steps.into_iter().rev().take(MACRO_NOTES).filter_map(|(offset, definition)| {
            let rest = self.text_from(definition)?;
            let text = format!("expanded from macro '{}'", &rest[..lexer::scan(rest).1]);
            Some(Remark { place: self.place(offset), text })
        })
    }

    fn place(&self, offset: u32) -> Option<Place> {
        let inclusion = self.inclusion(offset)?;
        let Position { file, line, column } = inclusion.position(offset);
        Some(Place::new(file, line, column, Some(inclusion.file.line(inclusion.line_and_column(offset).0))))
    }
}
