//! Preprocessed tokens as text.

use super::expand::spell;
use crate::ast::Orientation;
use crate::token::{Kind, Token, Tokens};
use crate::{SourceMap, lexer, literal};

/// The longest gap that is filled with empty lines instead of a `#line`.
const EMPTY_LINES: u32 = 8;

/// `root_signature` names the one macro that is still needed afterwards.
pub(crate) fn print(tokens: &Tokens<'_>, root_signature: Option<&str>, sources: &SourceMap) -> String {
    let mut text = String::new();
    let packing = tokens.pack_matrix.iter().map(|&(before, orientation)| {
        let word = if orientation == Orientation::RowMajor { "row_major" } else { "column_major" };
        (before, format!("pack_matrix({word})"))
    });
    let mut pragmas: Vec<_> = packing.chain(tokens.warning_pragmas.iter().cloned()).collect();
    pragmas.sort_by_key(|pragma| pragma.0);
    let mut pragmas = pragmas.into_iter().peekable();
    let mut place = None;
    let mut previous: Option<&Token<'_>> = None;
    for (index, token) in tokens.list.iter().enumerate().filter(|(_, token)| token.kind != Kind::End) {
        while let Some((_, pragma)) = pragmas.next_if(|pragma| pragma.0 <= index) {
            text += &format!("\n#pragma {pragma}");
            place = None;
        }
        if let Some(position) = sources.position(token.span) {
            let gap = place.filter(|&(file, _)| file == position.file).map(|(_, line)| position.line.checked_sub(line));
            match gap.flatten() {
                Some(0) if previous.is_some_and(|previous| needs_space(previous, token)) => text.push(' '),
                Some(gap @ 0..=EMPTY_LINES) => text.extend((0..gap).map(|_| '\n')),
                _ => {
                    let start = if text.is_empty() { "" } else { "\n" };
                    text += &format!("{start}#line {} {}\n", position.line, literal::quote(position.file));
                }
            }
            if text.ends_with('\n') {
                text.extend((1..position.column).map(|_| ' '));
            }
            place = Some((position.file, position.line));
        }
        text += token.text();
        previous = Some(token);
    }
    if let Some((name, body)) = root_signature.zip(tokens.root_signature.as_deref()) {
        text += &format!("\n#define {name} {}", spell(body));
    }
    text + "\n"
}

fn needs_space(left: &Token<'_>, right: &Token<'_>) -> bool {
    let would_join = || {
        let text = [left.text(), right.text()].concat();
        lexer::scan(&text).1 != left.text().len() || text.starts_with("//")
    };
    !left.joined && (right.follows_space || would_join())
}
