//! Text that is joined from several tokens, and the way back from it to the source.

use super::TranslationUnit;
use crate::token::{Kind, Token};
use crate::{Span, literal};

/// The value of adjacent string literals, or the expansion of a macro.
#[derive(Clone, Copy, Debug)]
pub struct Text<'a> {
    pub text: &'a str,
    /// That of the first token.
    pub span: Span,
}

/// One token of a [`Text`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    text: Span,
    /// Where it begins in the text.
    start: usize,
    token: Span,
    /// For a string literal whose characters stand as they are written, its length.
    verbatim: Option<usize>,
}

/// Joins the values of string literals and the spellings of other tokens, and notes where each came from.
pub(crate) fn join(tokens: &[Token<'_>], pieces: &mut Vec<Piece>) -> String {
    let mut text = String::new();
    for token in tokens {
        let (start, is_string) = (text.len(), token.kind == Kind::String);
        text += &if is_string { literal::string(token.text()) } else { token.text().to_owned() };
        let verbatim = Some(text.len() - start).filter(|length| is_string && length + 2 == token.text().len());
        pieces.push(Piece { text: tokens[0].span, start, token: token.span, verbatim });
    }
    text
}

impl TranslationUnit<'_> {
    /// The place in the source of the byte at `offset` in a text.
    pub fn span_within(&self, text: Text<'_>, offset: usize) -> Span {
        let piece = self.pieces.iter().rfind(|piece| piece.text == text.span && piece.start <= offset);
        piece.map_or(text.span, |&Piece { start, token, verbatim, .. }| {
            let inside = verbatim.filter(|_| token != Span::NONE).map_or(0, |length| 1 + length.min(offset - start));
            Span { offset: token.offset + inside as u32, ..token }
        })
    }
}
