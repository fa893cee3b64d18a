//! Macro definitions.

use super::Preprocessor;
use crate::token::{Kind, Token};
use crate::{Span, Symbol};
use std::cell::Cell;

pub(super) struct Macro<'a> {
    pub span: Span,
    /// `None` for a macro that is used without parentheses.
    pub parameters: Option<&'a [Symbol<'a>]>,
    /// Whether the last parameter takes all the remaining arguments.
    pub variadic: bool,
    pub body: &'a [Token<'a>],
    pub disabled: Cell<bool>,
}

impl<'a> Macro<'a> {
    pub(super) fn parameter_index(&self, token: &Token<'a>) -> Option<usize> {
        self.parameters?.iter().position(|&parameter| Some(parameter) == token.symbol)
    }

    fn is_same_as(&self, other: &Self) -> bool {
        let spelling = |token: &Token<'a>| (token.kind, token.symbol, token.follows_space);
        (self.parameters, self.variadic) == (other.parameters, other.variadic)
            && self.body.iter().map(spelling).eq(other.body.iter().map(spelling))
    }
}

#[derive(Clone, Copy, Default)]
pub(super) enum Definition<'a> {
    /// The source has neither defined nor undefined the name, so it may be predefined.
    #[default]
    Untouched,
    Undefined,
    Defined(&'a Macro<'a>),
}

#[derive(Default)]
pub(super) struct Macros<'a> {
    by_symbol: Vec<Definition<'a>>,
    /// What `#pragma push_macro` has saved.
    pub saved: Vec<(Symbol<'a>, Definition<'a>)>,
}

impl<'a> Macros<'a> {
    pub(super) fn get(&self, name: Symbol<'a>) -> Definition<'a> {
        self.by_symbol.get(name.index()).copied().unwrap_or_default()
    }

    pub(super) fn set(&mut self, name: Symbol<'a>, definition: Definition<'a>) {
        if self.by_symbol.len() <= name.index() {
            self.by_symbol.resize(name.index() + 1, Definition::Untouched);
        }
        self.by_symbol[name.index()] = definition;
    }
}

type Refusal = (Span, &'static str);

impl<'a> Preprocessor<'a, '_> {
    pub(super) fn is_defined(&self, name: Symbol<'a>) -> bool {
        match self.macros.get(name) {
            Definition::Untouched => self.predefined(name.as_str()).is_some(),
            Definition::Undefined => false,
            Definition::Defined(_) => true,
        }
    }

    /// Reads the name that a directive is about.
    pub(super) fn macro_name(&mut self) -> Option<(Symbol<'a>, Span)> {
        let token = self.file.next_in_line(self.interner);
        match token.identifier() {
            Some(name) if name != "defined" => return Some((name, token.span)),
            Some(_) => self.error(token.span, "'defined' cannot be used as a macro name"),
            None if token.kind == Kind::End => self.error(token.span, "macro name missing"),
            None => self.error(token.span, "macro name must be an identifier"),
        }
        None
    }

    pub(super) fn define(&mut self) {
        let Some((name, span)) = self.macro_name() else { return };
        let mut line = self.line();
        match self.read_macro(span, &mut line) {
            Ok(new) => {
                if let Definition::Defined(old) = self.macros.get(name)
                    && !old.is_same_as(&new)
                {
                    let warning =
                        self.diagnostics.warning(span, "macro-redefined", format!("'{name}' macro redefined"));
                    warning.note(old.span, "previous definition is here");
                }
                self.macros.set(name, Definition::Defined(self.interner.arena().alloc(new)));
            }
            Err((span, message)) => self.error(span, message),
        }
        self.recycle(line);
    }

    fn read_macro(&self, span: Span, line: &mut [Token<'a>]) -> Result<Macro<'a>, Refusal> {
        let arena = self.interner.arena();
        let mut definition = Macro { span, parameters: None, variadic: false, body: &[], disabled: Cell::new(false) };
        let mut start = 0;
        if line.first().is_some_and(|token| token.kind == Kind::OpenParen && !token.follows_space) {
            let close = line.iter().position(|token| token.kind == Kind::CloseParen);
            let close = close.ok_or((line[0].span, "missing ')' in macro parameter list"))?;
            definition.variadic = line[close - 1].kind == Kind::Ellipsis;
            definition.parameters = Some(arena.alloc_slice_copy(&self.parameters(&line[1..close], line[close].span)?));
            start = close + 1;
        }
        if let Some(first) = line.get_mut(start) {
            first.follows_space = false;
        }
        definition.body = arena.alloc_slice_copy(&line[start..]);
        check_operators(&definition)?;
        Ok(definition)
    }

    fn parameters(&self, tokens: &[Token<'a>], close: Span) -> Result<Vec<Symbol<'a>>, Refusal> {
        let mut parameters = Vec::new();
        let mut items = tokens.split(|token| token.kind == Kind::Comma).filter(|_| !tokens.is_empty()).peekable();
        while let Some(item) = items.next() {
            let is_rest = |token: &Token<'_>| token.kind == Kind::Ellipsis;
            let name = match item {
                [rest] if is_rest(rest) && items.peek().is_none() => Some(self.interner.intern("__VA_ARGS__")),
                [name, rest] if is_rest(rest) && items.peek().is_none() => name.identifier(),
                [name] => name.identifier(),
                _ => None,
            };
            let span = item.first().map_or(close, |token| token.span);
            let name = name.ok_or((span, "invalid token in macro parameter list"))?;
            if parameters.contains(&name) {
                return Err((span, "duplicate macro parameter name"));
            }
            parameters.push(name);
        }
        Ok(parameters)
    }
}

fn check_operators(definition: &Macro<'_>) -> Result<(), Refusal> {
    let body = definition.body;
    for (index, token) in body.iter().enumerate() {
        let next = body.get(index + 1);
        if token.kind == Kind::HashHash && (index == 0 || next.is_none()) {
            return Err((token.span, "'##' cannot appear at either end of a macro expansion"));
        }
        let stringifies = token.kind == Kind::Hash && definition.parameters.is_some();
        if stringifies && next.and_then(|next| definition.parameter_index(next)).is_none() {
            return Err((token.span, "'#' is not followed by a macro parameter"));
        }
    }
    Ok(())
}
