//! From naga's spans and errors to positions and messages.

use hlsl_ir::{Error, Message, Position};
use naga::Span;

/// The source that spans point into.
pub(crate) struct Text<'t> {
    pub name: &'t str,
    length: usize,
    line_starts: Vec<usize>,
}

impl<'t> Text<'t> {
    pub(crate) fn new(name: &'t str, text: &str) -> Self {
        let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(end, _)| end + 1)).collect();
        Self { name, length: text.len(), line_starts }
    }

    pub(crate) fn line_and_column(&self, span: Span) -> Option<(u32, u32)> {
        let start = span.to_range().filter(|range| self.length > 0 && range.start <= self.length)?.start;
        let line = self.line_starts.partition_point(|&line_start| line_start <= start);
        Some((line as u32, (start - self.line_starts[line - 1]) as u32 + 1))
    }

    fn message(&self, span: Option<Span>, text: String) -> Message {
        let place = span.and_then(|span| self.line_and_column(span));
        Message { position: place.map(|(line, column)| Position { file: self.name.to_owned(), line, column }), text }
    }

    /// An error with a note for each label that says something more.
    pub(crate) fn error<'l>(
        &self,
        place: Option<Span>,
        text: String,
        labels: impl IntoIterator<Item = (Span, &'l str)>,
    ) -> Error {
        let labels = labels.into_iter().filter(|(_, label)| !text.contains(label));
        let notes = labels.map(|(span, label)| self.message(Some(span), label.to_owned())).collect();
        Error { message: self.message(place, text), notes }
    }
}

/// An error and all of its causes.
pub(crate) fn describe(error: &dyn std::error::Error) -> String {
    let chain = std::iter::successors(Some(error), |error| error.source());
    chain.map(|error| error.to_string()).collect::<Vec<_>>().join(": ")
}

/// The name of a variant of one of naga's enums, without its fields.
pub(crate) fn variant_name(variant: &dyn std::fmt::Debug) -> String {
    format!("{variant:?}").chars().take_while(char::is_ascii_alphanumeric).collect()
}
