//! Macro replacement.

use super::define::{Definition, Macro};
use super::{MOST_TOKENS, Preprocessor};
use crate::token::{Kind, Token};
use crate::{Span, lexer, literal};
use smallvec::SmallVec;

/// How deeply macro calls may nest in each other's arguments.
const ARGUMENT_DEPTH: u32 = 256;
/// How many tokens all expansions may copy. It bounds their time.
const WORK: usize = 1 << 25;
/// What an expansion costs apart from its tokens.
const EXPANSION_WORK: usize = 8;

struct Argument<'a> {
    written: Vec<Token<'a>>,
    /// Made when first needed, and only once, so that `__COUNTER__` has one value.
    expanded: Option<Vec<Token<'a>>>,
}

type Arguments<'a> = SmallVec<[Argument<'a>; 4]>;

impl<'a> Preprocessor<'a, '_> {
    pub(super) fn next_expanded(&mut self) -> Token<'a> {
        loop {
            let token = self.next_raw();
            let Some(name) = token.identifier().filter(|_| !token.hidden && !self.stopped) else { return token };
            match self.macros.get(name) {
                Definition::Defined(definition) if definition.disabled.get() => return Token { hidden: true, ..token },
                Definition::Defined(definition) if self.expand(token, definition) => {}
                Definition::Untouched if self.in_condition && name == "defined" => return self.defined_operator(token),
                Definition::Untouched if name.as_str().starts_with("__") => return self.expand_predefined(token),
                _ => return token,
            }
        }
    }

    fn may_expand(&self, token: &Token<'a>) -> bool {
        let name = token.identifier().filter(|_| !token.hidden);
        name.is_some_and(|name| self.is_defined(name) || self.in_condition)
    }

    /// Replaces the macros in a list of tokens, as if nothing followed it.
    pub(super) fn expand_list(&mut self, tokens: &[Token<'a>]) -> Vec<Token<'a>> {
        let (mut input, mut output) = (self.new_list(), self.new_list());
        let Some(last) = tokens.last() else { return output };
        if self.argument_depth == ARGUMENT_DEPTH {
            self.stop(last.span, format!("macro arguments are nested more than {ARGUMENT_DEPTH} deep"));
            return output;
        }
        if self.argument_tokens + tokens.len() > MOST_TOKENS {
            self.stop(last.span, format!("these nested macro arguments have more than {MOST_TOKENS} tokens"));
            return output;
        }
        self.charge(tokens.len(), 0, last.span);
        input.extend_from_slice(tokens);
        input.push(Token::new(Kind::End, None, last.end()));
        self.push_buffer(input, None);
        self.argument_depth += 1;
        self.argument_tokens += tokens.len();
        loop {
            match self.next_expanded() {
                token if token.kind == Kind::End => break,
                token => output.push(token),
            }
            self.charge(1, output.len(), last.span);
        }
        self.argument_depth -= 1;
        self.argument_tokens -= tokens.len();
        if self.stopped { Vec::new() } else { output }
    }

    /// Returns false if the name is not followed by the parenthesis that its macro needs.
    fn expand(&mut self, name: Token<'a>, definition: &'a Macro<'a>) -> bool {
        let mut arguments = Arguments::new();
        if let Some(parameters) = definition.parameters {
            let next = self.next_raw();
            if next.kind != Kind::OpenParen {
                self.put_back(next);
                return false;
            }
            match self.arguments(name, parameters.len(), definition.variadic) {
                Some(read) => arguments = read,
                None => return true,
            }
        }
        let mut tokens = self.substitute(name, definition, &mut arguments);
        if let Some(first) = tokens.first_mut() {
            first.follows_space = name.follows_space;
        }
        for list in arguments.into_iter().flat_map(|argument| [Some(argument.written), argument.expanded]).flatten() {
            self.recycle(list);
        }
        self.push_buffer(tokens, Some(definition));
        true
    }

    fn arguments(&mut self, name: Token<'a>, count: usize, variadic: bool) -> Option<Arguments<'a>> {
        let mut arguments = Arguments::new();
        let mut written = self.new_list();
        let mut depth = 0u32;
        loop {
            let mut token = self.next_raw();
            match token.kind {
                Kind::End => {
                    self.error(name.span, format!("unterminated call of the macro '{}'", name.text()));
                    self.put_back(token);
                    return None;
                }
                Kind::CloseParen if depth == 0 => break,
                Kind::Comma if depth == 0 && !(variadic && arguments.len() + 1 == count) => {
                    arguments.push(Argument { written, expanded: None });
                    written = self.new_list();
                    continue;
                }
                Kind::OpenParen => depth += 1,
                Kind::CloseParen => depth -= 1,
                _ => {}
            }
            if let Some(Definition::Defined(definition)) = token.identifier().map(|name| self.macros.get(name)) {
                token.hidden |= definition.disabled.get();
            }
            written.push(token);
        }
        if count > 0 || !written.is_empty() || !arguments.is_empty() {
            arguments.push(Argument { written, expanded: None });
        }
        if variadic && arguments.len() + 1 == count {
            arguments.push(Argument { written: Vec::new(), expanded: None });
        }
        if arguments.len() != count {
            let amount = if arguments.len() < count { "few" } else { "many" };
            self.error(name.span, format!("too {amount} arguments provided to the macro '{}'", name.text()));
            return None;
        }
        Some(arguments)
    }

    fn substitute(&mut self, name: Token<'a>, definition: &Macro<'a>, arguments: &mut Arguments<'a>) -> Vec<Token<'a>> {
        self.charge(EXPANSION_WORK, 0, name.span);
        let expansion = self.sources.expand(name.span, definition.span);
        let mut output = self.new_list();
        let mut body = definition.body.iter().map(|token| Token { span: Span { expansion, ..token.span }, ..*token });
        let mut upcoming = body.next();
        // Where the operand on the left of a `##` starts in the output.
        let mut left_operand = None;
        let mut follows_space = false;
        let expands_operands = self.input.source_options.legacy_macro_expansion;
        while let Some(token) = upcoming.filter(|_| !self.stopped) {
            let start = output.len();
            let stringifies = token.kind == Kind::Hash && definition.parameters.is_some();
            let parameter = if stringifies { body.next() } else { Some(token) };
            let parameter = parameter.and_then(|token| definition.parameter_index(&token));
            upcoming = body.next();
            let pastes = upcoming.is_some_and(|next| next.kind == Kind::HashHash);
            match parameter.map(|index| &mut arguments[index]) {
                None => output.push(token),
                Some(argument) if stringifies => output.push(self.stringify(&argument.written, token)),
                Some(argument) if (pastes || left_operand.is_some()) && !expands_operands => {
                    output.extend_from_slice(&argument.written);
                }
                Some(Argument { written, expanded: None }) if !written.iter().any(|it| self.may_expand(it)) => {
                    output.extend_from_slice(written);
                }
                Some(Argument { written, expanded }) => {
                    output.extend_from_slice(expanded.get_or_insert_with(|| self.expand_list(written)));
                }
            }
            follows_space = if left_operand.is_some() { follows_space } else { token.follows_space };
            if let Some(first) = output.get_mut(start) {
                first.follows_space = follows_space;
            }
            self.charge(output.len() - start, output.len(), name.span);
            if left_operand.is_some_and(|left| left < start) {
                let is_rest = definition.variadic && parameter.is_some_and(|index| index + 1 == arguments.len());
                self.paste(&mut output, start, is_rest, token.span);
            }
            left_operand = pastes.then(|| left_operand.unwrap_or(start));
            while upcoming.is_some_and(|next| next.kind == Kind::HashHash) {
                upcoming = body.next();
            }
        }
        output
    }

    /// Records work that has gone into a list of this length.
    fn charge(&mut self, work: usize, length: usize, span: Span) {
        self.work += work;
        if length > MOST_TOKENS {
            self.stop(span, format!("this macro expands to more than {MOST_TOKENS} tokens"));
        } else if self.work > WORK {
            self.stop(span, format!("expanding macros copies more than {WORK} tokens"));
        }
    }

    /// Joins the tokens on either side of `seam`. In `, ## __VA_ARGS__` the comma stays only if arguments follow.
    fn paste(&mut self, output: &mut Vec<Token<'a>>, seam: usize, right_is_rest: bool, span: Span) {
        let left = output[seam - 1];
        if right_is_rest && left.kind == Kind::Comma {
            return output.truncate(if output.len() == seam { seam - 1 } else { output.len() });
        }
        let Some(right) = output.get(seam) else { return };
        let text = [left.text(), right.text()].concat();
        self.charge(text.len(), 0, span);
        match lexer::scan(&text) {
            (kind, length) if length == text.len() && kind != Kind::OpenComment => {
                let token = self.make_token(kind, &text, Token { span, ..left });
                output[seam - 1] = token;
                output.remove(seam);
            }
            _ => self.error(span, format!("pasting formed '{text}', an invalid preprocessing token")),
        }
    }

    fn stringify(&mut self, tokens: &[Token<'a>], hash: Token<'a>) -> Token<'a> {
        let text = literal::quote(&spell(tokens));
        self.charge(text.len(), 0, hash.span);
        self.make_token(Kind::String, &text, hash)
    }
}

/// The tokens as text, with one space where the source had any.
pub(super) fn spell(tokens: &[Token<'_>]) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.follows_space && !text.is_empty() {
            text.push(' ');
        }
        text += token.text();
    }
    text
}
