//! Diagnostics as text, in Clang's form, which editors and build tools already read.

use super::{Position, SourceMap};
use crate::{Diagnostic, Severity, Span, lexer};

/// How many macros of a chain get a note.
const MACRO_NOTES: usize = 6;
/// How many characters of a long line are shown on either side of the caret.
const CONTEXT: usize = 200;

impl SourceMap {
    /// `file:line:column: error: message`, the source line and a caret, then the notes. It ends in a line break.
    pub fn render(&self, diagnostic: &Diagnostic) -> String {
        let mut text = String::new();
        if let [includes @ .., _] = &self.include_chain(diagnostic.span)[..] {
            for position in includes.iter().filter_map(|&offset| self.position(Span { offset, expansion: 0 })) {
                text += &format!("In file included from {}:{}:\n", position.file, position.line);
            }
        }
        let Diagnostic { message, span, .. } = diagnostic;
        let message = match (diagnostic.severity, diagnostic.flag) {
            (Severity::Error, None) => format!("error: {message}"),
            (Severity::Error, Some(flag)) => format!("error: {message} [-Werror,-W{flag}]"),
            (Severity::Warning, None) => format!("warning: {message}"),
            (Severity::Warning, Some(flag)) => format!("warning: {message} [-W{flag}]"),
        };
        text += &self.message_at(self.outside_macros(*span).offset, &message);
        text += &self.macro_notes(*span);
        for note in &diagnostic.notes {
            text += &self.message_at(self.outside_macros(note.span).offset, &format!("note: {}", note.message));
        }
        text
    }

    fn macro_notes(&self, mut span: Span) -> String {
        let mut steps = Vec::new();
        while let Some(expansion) = self.expansion(span) {
            steps.push((span.offset, expansion.definition));
            span = expansion.call;
        }
        let note = |&(offset, definition): &(u32, u32)| {
            let inclusion = self.inclusion(definition)?;
            let rest = inclusion.file.text.get((definition - inclusion.base) as usize..)?;
            Some(self.message_at(offset, &format!("note: expanded from macro '{}'", &rest[..lexer::scan(rest).1])))
        };
        steps.iter().rev().take(MACRO_NOTES).filter_map(note).collect()
    }

    fn message_at(&self, offset: u32, message: &str) -> String {
        let Some(inclusion) = self.inclusion(offset) else { return format!("{message}\n") };
        let Position { file, line, column } = inclusion.position(offset);
        let source = inclusion.file.line(inclusion.line_and_column(offset).0);
        let caret = source.char_indices().take_while(|&(index, _)| index + 1 < column as usize).count();
        let skipped = caret.saturating_sub(CONTEXT);
        let shown: String = source.chars().skip(skipped).take(2 * CONTEXT).collect();
        let indent: String = shown.chars().take(caret - skipped).map(|it| if it == '\t' { it } else { ' ' }).collect();
        format!("{file}:{line}:{column}: {message}\n{shown}\n{indent}^\n")
    }
}
