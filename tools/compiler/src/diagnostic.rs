//! What a compilation has to say, as data and as text.

use crate::Warnings;
use hlsl_ir::{Message, Position};
use hlsl_syntax::{Note, Severity, SourceMap, Span};
use std::fmt;

/// An error or a warning. It displays as `file:line:column: error: message`, with the source line and its notes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    pub severity: Severity,
    pub position: Option<Position>,
    pub message: String,
    rendered: String,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.rendered.trim_end_matches('\n'))
    }
}

/// Why there is no output.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", .diagnostics.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n"))]
#[non_exhaustive]
pub struct Error {
    /// At least one error, and any warnings, in the order in which they were found.
    pub diagnostics: Vec<Diagnostic>,
}

impl Diagnostic {
    /// A diagnostic of the front end, unless it is a warning that is turned off.
    pub(crate) fn of_source(found: &hlsl_syntax::Diagnostic, sources: &SourceMap, warnings: &Warnings) -> Option<Self> {
        let severity = match found.severity {
            Severity::Warning => warnings.severity(found.flag.unwrap_or_default())?,
            Severity::Error => Severity::Error,
        };
        Some(Self::render(hlsl_syntax::Diagnostic { severity, ..found.clone() }, sources))
    }

    /// The error of a pass, shown with the lines of the HLSL that it points at.
    pub(crate) fn of_pass(error: hlsl_ir::Error, sources: &SourceMap) -> Self {
        let span = |message: &Message| {
            let Position { file, line, column } = message.position.as_ref()?;
            sources.find(hlsl_syntax::Position { file, line: *line, column: *column })
        };
        let Some(place) = span(&error.message) else { return Self::of_ir(error, "", b"") };
        let note = |note: &Message| Note { span: span(note).unwrap_or(Span::NONE), message: note.text.clone() };
        let (notes, message) = (error.notes.iter().map(note).collect(), error.message.text);
        Self::render(
            hlsl_syntax::Diagnostic { severity: Severity::Error, span: place, message, flag: None, notes },
            sources,
        )
    }

    /// An error about IR that was read from a file, shown with its lines where it points into that text.
    pub(crate) fn of_ir(error: hlsl_ir::Error, name: &str, contents: &[u8]) -> Self {
        let show = |kind: &str, Message { position, text }: &Message| {
            let Some(Position { file, line, column }) = position else { return format!("{kind}: {text}\n") };
            let lines = str::from_utf8(contents).ok().filter(|_| file == name).map(str::lines);
            let source = lines.and_then(|mut lines| lines.nth(line.checked_sub(1)? as usize));
            let excerpt = source.map(|source| {
                format!("{source}\n{}^\n", " ".repeat(source.len().min(column.saturating_sub(1) as usize)))
            });
            format!("{file}:{line}:{column}: {kind}: {text}\n{}", excerpt.unwrap_or_default())
        };
        let rendered = error.notes.iter().fold(show("error", &error.message), |text, note| text + &show("note", note));
        Self { severity: Severity::Error, position: error.message.position, message: error.message.text, rendered }
    }

    pub(crate) fn without_place(message: String) -> Self {
        Self { severity: Severity::Error, position: None, rendered: format!("error: {message}"), message }
    }

    fn render(found: hlsl_syntax::Diagnostic, sources: &SourceMap) -> Self {
        let position = sources.position(found.span);
        Self {
            severity: found.severity,
            position: position.map(|at| Position { file: at.file.to_owned(), line: at.line, column: at.column }),
            rendered: sources.render(&found),
            message: found.message,
        }
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostics: vec![diagnostic] }
    }
}
