//! Errors about the IR, as plain data that outlives the context.

use crate::Location;
use std::fmt;

/// What a pass gives: by default nothing, or an [`Error`].
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// A place in a file. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub file: String,
    pub line: u32,
    pub column: u32,
}

/// A text, and the place that it is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    pub position: Option<Position>,
    pub text: String,
}

impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Position { file, line, column }) = &self.position {
            write!(formatter, "{file}:{line}:{column}: ")?;
        }
        formatter.write_str(&self.text)
    }
}

/// Why a module cannot be parsed, lowered or exported.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub message: Message,
    pub notes: Vec<Message>,
}

impl Error {
    /// An error at a location, with a note for each call that was inlined to get there.
    pub fn new(location: Location<'_>, text: impl Into<String>) -> Self {
        let mut chain = location.call_chain().into_iter();
        let message = Message { position: chain.next(), text: text.into() };
        let notes = chain.map(|call| Message { position: Some(call), text: "called from here".to_owned() }).collect();
        Self { message, notes }
    }

    /// An error about input that is not yet IR, and so has no location.
    pub fn at(position: Option<Position>, text: impl Into<String>) -> Self {
        Self { message: Message { position, text: text.into() }, notes: Vec::new() }
    }

    /// A fault of the compiler's own, in a step such as a pass.
    pub fn internal(step: &str, what: impl fmt::Display) -> Self {
        let text = format!("internal compiler error in {step}: {what}");
        let advice = "this is a bug in hlsl-mlir; please report it with the file that 'hlslc --reproducer FILE' writes"
            .to_owned();
        Self { message: Message { position: None, text }, notes: vec![Message { position: None, text: advice }] }
    }

    /// The [internal](Self::internal) error for a panic that was caught.
    pub fn from_panic(step: &str, payload: &(dyn std::any::Any + Send)) -> Self {
        let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
        Self::internal(step, text.unwrap_or("a panic"))
    }

    /// Adds a note about another place.
    pub fn note(mut self, location: Location<'_>, text: impl Into<String>) -> Self {
        self.notes.push(Message { position: location.position(), text: text.into() });
        self
    }
}
