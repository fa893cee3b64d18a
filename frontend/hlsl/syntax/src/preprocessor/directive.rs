//! Directives: which one a line is, conditional groups, and `#line`.

use super::define::Definition;
use super::{Guard, Preprocessor};
use crate::token::{Kind, Token};
use crate::{Span, literal};

/// An `#if` whose `#endif` has not been met.
pub(super) struct Conditional {
    pub span: Span,
    /// Whether one of its groups has been read.
    taken: bool,
    has_else: bool,
}

impl<'a> Preprocessor<'a, '_> {
    /// Handles the line after a `#`, and any lines that it says to skip.
    pub(super) fn directive(&mut self) {
        let name = self.file.next_in_line(self.interner);
        let is_first = self.file.guard == Guard::Start;
        if self.file.conditionals.is_empty() {
            self.file.guard = Guard::Broken;
        }
        match name.text() {
            "if" | "ifdef" | "ifndef" => {
                let taken = self.opening_condition(name, is_first);
                self.file.conditionals.push(Conditional { span: name.span, taken, has_else: false });
                if !taken {
                    self.skip_groups();
                }
            }
            "elif" | "else" | "endif" => {
                if !self.next_group(name) {
                    self.skip_groups();
                }
            }
            "include" => return self.include(name),
            "define" => self.define(),
            "undef" => {
                if let Some((name, _)) = self.macro_name() {
                    self.macros.set(name, Definition::Undefined);
                }
            }
            "pragma" => {
                let line = self.line();
                self.pragma(&line);
            }
            "line" => self.line_directive(name, None),
            "error" => {
                let message = self.file.lexer.rest_of_line().trim().to_owned();
                self.error(name.span, message);
            }
            "warning" => {
                self.diagnostics.warning(name.span, "#warnings", self.file.lexer.rest_of_line().trim());
            }
            _ if name.kind == Kind::Number => self.line_directive(name, Some(name)),
            _ if name.kind == Kind::End => {}
            other => self.error(name.span, format!("invalid preprocessing directive '#{other}'")),
        }
        self.file.lexer.rest_of_line();
    }

    fn opening_condition(&mut self, directive: Token<'a>, is_first_in_file: bool) -> bool {
        if directive.text() == "if" {
            return self.condition(directive.span);
        }
        let Some((name, _)) = self.macro_name() else { return false };
        let wants_defined = directive.text() == "ifdef";
        if is_first_in_file && !wants_defined {
            self.file.guard = Guard::Inside(name);
        }
        self.is_defined(name) == wants_defined
    }

    /// Handles `#elif`, `#else` or `#endif`, and returns whether the lines after it are read.
    fn next_group(&mut self, directive: Token<'a>) -> bool {
        let name = directive.text();
        let Some(mut conditional) = self.file.conditionals.pop() else {
            self.error(directive.span, format!("#{name} without #if"));
            return true;
        };
        if self.file.conditionals.is_empty() {
            self.file.guard = match self.file.guard {
                Guard::Inside(guard) if name == "endif" => Guard::Closed(guard),
                _ => Guard::Broken,
            };
        }
        if name == "endif" {
            return true;
        }
        if conditional.has_else {
            self.error(directive.span, format!("#{name} after #else"));
        }
        let is_read = !conditional.taken && (name == "else" || self.condition(directive.span));
        conditional.has_else |= name == "else";
        conditional.taken |= is_read;
        self.file.conditionals.push(conditional);
        is_read
    }

    fn skip_groups(&mut self) {
        let mut depth = 0u32;
        while self.file.lexer.skip_to_directive() {
            let name = self.file.next_in_line(self.interner);
            match name.text() {
                "if" | "ifdef" | "ifndef" => depth += 1,
                "endif" if depth > 0 => depth -= 1,
                "elif" | "else" | "endif" if depth == 0 && self.next_group(name) => return,
                _ => {}
            }
        }
    }

    /// `#line 7 "file"`, or `# 7 "file"`, whose number has been read already.
    fn line_directive(&mut self, directive: Token<'a>, number: Option<Token<'a>>) {
        let line: Vec<_> = number.into_iter().chain(self.line()).collect();
        let line = self.expand_list(&line);
        let Some(number) = line.first().and_then(|token| token.text().parse().ok()) else {
            return self.error(directive.span, "#line directive requires a positive integer argument");
        };
        let file = match line.get(1) {
            Some(token) if token.kind == Kind::String => Some(literal::string(token.text())),
            Some(token) => return self.error(token.span, "invalid filename for #line directive"),
            None => None,
        };
        if !self.input.source_options.ignore_line_directives {
            self.sources.renumber(self.file.lexer.span(), number, file);
        }
    }
}
