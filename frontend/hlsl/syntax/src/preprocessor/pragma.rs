//! `#pragma` and `_Pragma`. Unknown pragmas are ignored, as DXC ignores them.

use super::Preprocessor;
use super::expand::spell;
use crate::ast::Orientation;
use crate::lexer::Lexer;
use crate::literal;
use crate::source::WarningPragma;
use crate::token::{Kind, Token};
use crate::warning::Level;

impl<'a> Preprocessor<'a, '_> {
    pub(super) fn pragma(&mut self, line: &[Token<'a>]) {
        let Some((name, rest)) = line.split_first() else { return };
        line.iter().for_each(|token| _ = self.refuse_stray_space(token));
        match name.text() {
            "once" => self.file.header.into_iter().for_each(|header| self.headers.mark_once(header)),
            "pack_matrix" => self.pack_matrix(*name, rest),
            "message" => {
                let message = strings(&self.expand_list(rest));
                self.diagnostics.warning(name.span, "#pragma-messages", message);
            }
            "push_macro" => {
                let name = self.interner.intern(&strings(rest));
                self.macros.saved.push((name, self.macros.get(name)));
            }
            "pop_macro" => {
                let name = self.interner.intern(&strings(rest));
                if let Some(index) = self.macros.saved.iter().rposition(|&(saved, _)| saved == name) {
                    let (_, definition) = self.macros.saved.remove(index);
                    self.macros.set(name, definition);
                }
            }
            "dxc" | "clang" | "GCC" => {
                if let Some(pragma) = warning_pragma(rest) {
                    self.sources.add_warning_pragma(name.span, pragma);
                    self.output.warning_pragmas.push((self.output.list.len(), spell(line)));
                }
            }
            _ => {}
        }
    }

    fn pack_matrix(&mut self, name: Token<'a>, rest: &[Token<'a>]) {
        let words: Vec<_> = self.expand_list(rest).iter().map(Token::text).collect();
        let orientation = match words[..] {
            ["(", "row_major", ")"] => Orientation::RowMajor,
            ["(", "column_major", ")"] => Orientation::ColumnMajor,
            _ => {
                let message = "expected '(row_major)' or '(column_major)' after '#pragma pack_matrix'; ignored";
                self.diagnostics.warning(name.span, "ignored-pragmas", message);
                return;
            }
        };
        self.output.pack_matrix.push((self.output.list.len(), orientation));
    }

    pub(super) fn pragma_operator(&mut self, operator: Token<'a>) {
        let operands = [(); 3].map(|()| self.next_expanded());
        if operands.map(|token| token.kind) != [Kind::OpenParen, Kind::String, Kind::CloseParen] {
            return self.error(operator.span, "_Pragma takes a parenthesized string literal");
        }
        let mut lexer = Lexer::new(literal::string(operands[1].text()).into(), 0);
        let tokens = std::iter::repeat_with(|| Token { span: operator.span, ..lexer.next(self.interner) });
        let line: Vec<_> = tokens.take_while(|token| token.kind != Kind::End).collect();
        self.pragma(&line);
    }
}

/// The string literals among some tokens, joined.
fn strings(tokens: &[Token<'_>]) -> String {
    tokens.iter().filter(|token| token.kind == Kind::String).map(|token| literal::string(token.text())).collect()
}

fn warning_pragma(tokens: &[Token<'_>]) -> Option<WarningPragma> {
    let [group, action, rest @ ..] = tokens else { return None };
    let level = match (group.text(), action.text()) {
        ("diagnostic", "push") => return Some(WarningPragma::Push),
        ("diagnostic", "pop") => return Some(WarningPragma::Pop),
        ("diagnostic", "ignored") => Level::Ignored,
        ("diagnostic", "warning") => Level::Warning,
        ("diagnostic", "error" | "fatal") => Level::Error,
        _ => return None,
    };
    Some(WarningPragma::Set(strings(rest).strip_prefix("-W")?.to_owned(), level))
}
