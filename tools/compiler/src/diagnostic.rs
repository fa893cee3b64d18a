//! What a compilation has to say, as data and as text.

use crate::Warnings;
use hlsl_ir::{Message, Position};
use hlsl_syntax::report::{DiagnosticStyle, Place, Remark, Report};
use hlsl_syntax::{Diagnostics, Note, Severity, SourceMap, Span};
use std::collections::HashSet;
use std::fmt;

/// How many errors one compilation reports.
const MOST_ERRORS: usize = 100;

/// An error or a warning. It displays as `file:line:column: error: message`, with the source line and its notes.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(from = "Report", into = "Report")]
#[non_exhaustive]
pub struct Diagnostic {
    pub severity: Severity,
    pub position: Option<Position>,
    pub message: String,
    /// What follows `-W` in the flag that controls a warning.
    pub flag: Option<String>,
    report: Box<Report>,
}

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

impl Diagnostic {
    /// The text in the form that the `-fdiagnostics-…` flags ask for. No line break ends it.
    pub fn render(&self, style: DiagnosticStyle) -> String {
        self.report.render(style)
    }

    /// The other places that explain it, each with what it says there.
    pub fn notes(&self) -> impl Iterator<Item = (Option<Position>, &str)> {
        self.report.notes.iter().map(|note| (note.place.as_ref().map(position), note.text.as_str()))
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
            shown.extend(severity.map(|severity| Self::from(Report { severity, ..sources.explain(diagnostic) })));
        }
        shown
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
        let found = hlsl_syntax::Diagnostic { severity: Severity::Error, span: place, message, flag: None, notes };
        Self::from(sources.explain(&found))
    }

    /// An error about IR that was read from a file, shown with its lines where it points into that text.
    pub(crate) fn of_ir(error: hlsl_ir::Error, name: &str, contents: &[u8]) -> Self {
        let place = |Position { file, line, column }| {
            let lines = str::from_utf8(contents).ok().filter(|_| file == name).map(str::lines);
            Place::new(&file, line, column, lines.and_then(|mut lines| lines.nth(line.checked_sub(1)? as usize)))
        };
        let remark = |Message { position, text }| Remark { place: position.map(place), text };
        Self::error(remark(error.message), error.notes.into_iter().map(remark).collect())
    }

    pub(crate) fn without_place(text: String) -> Self {
        Self::error(Remark { place: None, text }, Vec::new())
    }

    fn error(message: Remark, notes: Vec<Remark>) -> Self {
        Self::from(Report { severity: Severity::Error, flag: None, message, included_from: Vec::new(), notes })
    }
}

impl From<Diagnostic> for Report {
    fn from(diagnostic: Diagnostic) -> Self {
        *diagnostic.report
    }
}

impl From<Report> for Diagnostic {
    fn from(report: Report) -> Self {
        let Report { severity, ref flag, ref message, .. } = report;
        let (position, message) = (message.place.as_ref().map(position), message.text.clone());
        Self { severity, position, message, flag: flag.clone(), report: Box::new(report) }
    }
}

fn position(place: &Place) -> Position {
    Position { file: place.file.clone(), line: place.line, column: place.column }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostics: vec![diagnostic] }
    }
}
