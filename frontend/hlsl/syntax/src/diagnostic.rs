//! Errors and warnings about the source.

use crate::Span;

/// Whether a diagnostic stops the compilation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub enum Severity {
    Warning,
    Error,
}

/// A second place that explains a diagnostic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub span: Span,
    pub message: String,
}

/// An error or a warning. [`SourceMap::explain`](crate::SourceMap::explain) finds its file and line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    /// What follows `-W` in the flag that controls a warning.
    pub flag: Option<&'static str>,
    pub notes: Vec<Note>,
}

impl Diagnostic {
    pub fn note(&mut self, span: Span, message: impl Into<String>) -> &mut Self {
        self.notes.push(Note { span, message: message.into() });
        self
    }
}

/// The diagnostics of one compilation, in the order in which they were found.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
}

impl Diagnostics {
    pub fn error(&mut self, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.push(Diagnostic { severity: Severity::Error, span, message: message.into(), flag: None, notes: vec![] })
    }

    pub fn warning(&mut self, span: Span, flag: &'static str, message: impl Into<String>) -> &mut Diagnostic {
        let message = message.into();
        self.push(Diagnostic { severity: Severity::Warning, span, message, flag: Some(flag), notes: vec![] })
    }

    pub fn push(&mut self, diagnostic: Diagnostic) -> &mut Diagnostic {
        let index = self.list.len();
        self.list.push(diagnostic);
        &mut self.list[index]
    }

    pub fn has_errors(&self) -> bool {
        self.list.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Diagnostic> {
        self.list.iter()
    }

    /// Removes and returns what came after the first `length` diagnostics, for a trial that is given up.
    pub fn split_off(&mut self, length: usize) -> Vec<Diagnostic> {
        self.list.split_off(length)
    }
}
