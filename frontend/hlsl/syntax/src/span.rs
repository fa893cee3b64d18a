//! Places in the source.

/// The place of one token: where it is spelt, and the macro expansion that produced it. A node of the syntax tree has
/// the span of the token that a caret should point at. The default is [`Span::NONE`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    /// A byte offset into the concatenation of all files, counted from 1.
    pub(crate) offset: u32,
    /// A macro expansion, counted from 1. A token straight from a file has 0.
    pub(crate) expansion: u32,
}

impl Span {
    /// No place, as for a missing entry point.
    pub const NONE: Self = Self { offset: 0, expansion: 0 };

    /// Whether the token is part of the body of a macro.
    pub fn is_in_macro(self) -> bool {
        self.expansion != 0
    }
}
