//! What a compilation has to say, as data and as text.

use crate::{Source, Warnings};
use hlsl_ir::{Message, Position};
use hlsl_syntax::report::{DiagnosticStyle, Place, Remark, Report};
use hlsl_syntax::{Diagnostics, Note, Severity, SourceMap, Span};
use std::collections::HashSet;
use std::fmt;

/// How many errors one compilation reports.
const MOST_ERRORS: usize = 100;

/// An error or a warning. It displays as `file:line:column: error: message`, with the source line and its notes.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Diagnostic(Box<Report>);

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.render(DiagnosticStyle::default()))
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

impl Error {
    pub(crate) fn single(diagnostic: Diagnostic) -> Self {
        Self { diagnostics: vec![diagnostic] }
    }

    pub(crate) fn without_place(text: impl ToString) -> Self {
        Self::single(Diagnostic::without_place(text.to_string()))
    }

    /// An error about IR, shown with its lines where it points into the text of `source`.
    pub(crate) fn of_ir(error: hlsl_ir::Error, source: Source<'_>) -> Self {
        Self::single(Diagnostic::of_ir(error, source))
    }
}

impl Diagnostic {
    /// Whether it is an error or a warning, once the flags and pragmas have had their say.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// Where it points, unless it is about the compilation as a whole.
    pub fn position(&self) -> Option<Position> {
        self.0.message.place.as_ref().map(position)
    }

    /// What it says, without its place and its notes.
    pub fn message(&self) -> &str {
        &self.0.message.text
    }

    /// What follows `-W` in the flag that controls a warning.
    pub fn flag(&self) -> Option<&str> {
        self.0.flag.as_deref()
    }

    /// The text in the form that the `-fdiagnostics-…` flags ask for. No line break ends it.
    pub fn render(&self, style: DiagnosticStyle) -> String {
        self.0.render(style)
    }

    /// The other places that explain it, each with what it says there.
    pub fn notes(&self) -> impl Iterator<Item = (Option<Position>, &str)> {
        self.0.notes.iter().map(|note| (note.place.as_ref().map(position), note.text.as_str()))
    }

    /// The diagnostics of the front end, each once, without the warnings that are turned off.
    pub(crate) fn of_source(found: &Diagnostics, sources: &SourceMap, warnings: &Warnings) -> Vec<Self> {
        let (mut seen, mut errors, mut shown) = (HashSet::new(), 0, Vec::new());
        for diagnostic in found.iter().filter(|diagnostic| seen.insert((diagnostic.span, &diagnostic.message))) {
            let severity = match diagnostic.flag {
                Some(flag) => warnings.severity(flag, sources.pragma_level(diagnostic)),
                None => Some(diagnostic.severity),
            };
            errors += usize::from(severity == Some(Severity::Error));
            if errors > MOST_ERRORS {
                shown.push(Self::without_place(format!(
                    "there are more than {MOST_ERRORS} errors; the rest are left out"
                )));
                break;
            }
            shown.extend(severity.map(|severity| Self(Box::new(Report { severity, ..sources.explain(diagnostic) }))));
        }
        shown
    }

    /// The error of a pass, shown with the lines of the HLSL that it points at.
    pub(crate) fn of_pass(error: hlsl_ir::Error, sources: &SourceMap) -> Self {
        let span = |message: &Message| {
            let Position { file, line, column } = message.position.as_ref()?;
            sources.find(hlsl_syntax::Position { file, line: *line, column: *column })
        };
        let Some(place) = span(&error.message) else { return Self::of_ir(error, Source::NONE) };
        let note = |note: &Message| Note { span: span(note).unwrap_or(Span::NONE), message: note.text.clone() };
        let (notes, message) = (error.notes.iter().map(note).collect(), error.message.text);
        let found = hlsl_syntax::Diagnostic { severity: Severity::Error, span: place, message, flag: None, notes };
        Self(Box::new(sources.explain(&found)))
    }

    fn of_ir(error: hlsl_ir::Error, Source { name, contents }: Source<'_>) -> Self {
        let place = |Position { file, line, column }| {
            let lines = str::from_utf8(contents).ok().filter(|_| file == name).map(str::lines);
            Place::new(&file, line, column, lines.and_then(|mut lines| lines.nth(line.checked_sub(1)? as usize)))
        };
        let remark = |Message { position, text }| Remark { place: position.map(place), text };
        Self::error(remark(error.message), error.notes.into_iter().map(remark).collect())
    }

    fn without_place(text: String) -> Self {
        Self::error(Remark { place: None, text }, Vec::new())
    }

    fn error(message: Remark, notes: Vec<Remark>) -> Self {
        Self(Box::new(Report { severity: Severity::Error, flag: None, message, included_from: Vec::new(), notes }))
    }
}

fn position(place: &Place) -> Position {
    Position { file: place.file.clone(), line: place.line, column: place.column }
}
