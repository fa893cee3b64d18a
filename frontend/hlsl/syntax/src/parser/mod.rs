//! A recursive-descent parser that never backtracks: where the grammar is ambiguous it looks ahead, and asks
//! [`scopes`] what a name is.
//!
//! A rule that fails has reported why. The loops over declarations and statements then skip to the next one, and
//! always move on by at least one token.

mod annotation;
mod declaration;
mod effects;
mod expression;
mod path;
mod record;
mod scopes;
mod statement;
mod template;
mod types;

use crate::ast::{Identifier, Orientation, TranslationUnit};
use crate::token::{Keyword, Kind, Token, Tokens, Word};
use crate::{Diagnostics, Interner, Span};
use hlsl_language::{Keyword as _, LanguageVersion};
use scopes::Scopes;

/// A bound on the depth of the tree, so that the passes over it have a bound on their stack. A link of a chain
/// (`a + b + c`) costs 1.
const DEPTH: u32 = 4096;
/// What a level of brackets or blocks costs.
const NESTING: u32 = 16;
/// What a prefix operator, a cast, or the body of a loop or branch costs. An `else if` costs half of it.
const LIGHT_NESTING: u32 = 4;
/// After so many errors the rest of the file is skipped.
const ERRORS: u32 = 20;

/// An error has been reported.
struct Failed;

type Parsed<T> = Result<T, Failed>;
type List<T> = smallvec::SmallVec<[T; 4]>;

struct Parser<'a, 'p> {
    tokens: &'p [Token<'a>],
    pack_matrix: &'p [(usize, Orientation)],
    position: usize,
    version: LanguageVersion,
    interner: &'p Interner<'a>,
    diagnostics: &'p mut Diagnostics,
    scopes: Scopes<'a>,
    depth: u32,
    errors: u32,
    /// Whether a `>` ends the expression.
    in_template_arguments: bool,
    pieces: Vec<crate::ast::text::Piece>,
    /// Set in the first of the two passes over a record, to the number of method bodies that it has passed over.
    skipped_bodies: Option<u32>,
}

pub(crate) fn run<'a>(
    tokens: &Tokens<'a>,
    version: LanguageVersion,
    interner: &Interner<'a>,
    diagnostics: &mut Diagnostics,
) -> TranslationUnit<'a> {
    let mut parser = Parser {
        tokens: &tokens.list,
        pack_matrix: &tokens.pack_matrix,
        position: 0,
        version,
        interner,
        diagnostics,
        scopes: Scopes::new(interner),
        depth: 0,
        errors: 0,
        in_template_arguments: false,
        skipped_bodies: None,
        pieces: Vec::new(),
    };
    let declarations = parser.declarations(declaration::Context::Namespace, Kind::End);
    let root_signature = tokens.root_signature.as_ref().map(|expansion| parser.text(expansion));
    let end = parser.token(usize::MAX).span;
    TranslationUnit { declarations, root_signature, end, pieces: interner.arena().alloc_slice_copy(&parser.pieces) }
}

impl<'a, 'p> Parser<'a, 'p> {
    /// The token at an index. Past the last, it is [`Kind::End`].
    fn token(&self, index: usize) -> &'p Token<'a> {
        &self.tokens[index.min(self.tokens.len() - 1)]
    }

    fn peek(&self) -> &'p Token<'a> {
        self.token(self.position)
    }

    fn ahead(&self, distance: usize) -> &'p Token<'a> {
        self.token(self.position + distance)
    }

    fn advance(&mut self) -> &'p Token<'a> {
        self.position += 1;
        self.token(self.position - 1)
    }

    fn at(&self, kind: Kind) -> bool {
        self.peek().kind == kind
    }

    fn keyword(&self) -> Option<Keyword> {
        match self.peek().word()? {
            Word::Keyword(keyword) => Some(keyword),
            _ => None,
        }
    }

    fn eat(&mut self, kind: Kind) -> bool {
        let found = self.at(kind);
        self.position += usize::from(found);
        found
    }

    fn eat_keyword(&mut self, keyword: Keyword) -> bool {
        let found = self.keyword() == Some(keyword);
        self.position += usize::from(found);
        found
    }

    fn expect(&mut self, kind: Kind) -> Parsed<Span> {
        if self.at(kind) { Ok(self.advance().span) } else { self.expected(&format!("'{}'", kind.word())) }
    }

    /// A semicolon that is missing at the end of a line is reported there, and parsing goes on as if it were present.
    fn expect_semicolon(&mut self, after: &str) -> Parsed<()> {
        if self.eat(Kind::Semicolon) {
            return Ok(());
        }
        if self.peek().word() == Some(Word::Reserved) && !self.peek().starts_line || self.at(Kind::Invalid) {
            return self.expected("';'");
        }
        self.error(self.token(self.position.saturating_sub(1)).end(), format!("expected ';' after {after}"));
        if self.peek().starts_line || self.at(Kind::CloseBrace) { Ok(()) } else { Err(Failed) }
    }

    fn is_name(&self, index: usize) -> bool {
        match self.token(index).word() {
            Some(Word::Plain | Word::Builtin(_)) => true,
            Some(Word::Modifier(modifier)) => types::may_be_name(modifier),
            _ => false,
        }
    }

    fn at_name(&self) -> bool {
        self.is_name(self.position)
    }

    fn identifier(&mut self) -> Parsed<Identifier<'a>> {
        if self.at_name() { self.any_word() } else { self.expected("identifier") }
    }

    /// An identifier or a keyword, as semantics and attributes may be.
    fn any_word(&mut self) -> Parsed<Identifier<'a>> {
        let Some(symbol) = self.peek().identifier() else { return self.expected("identifier") };
        Ok(Identifier { symbol, span: self.advance().span })
    }

    /// The name of something that has none.
    fn unnamed(&self) -> Identifier<'a> {
        Identifier { symbol: self.interner.intern(""), span: self.peek().span }
    }

    /// Items with commas between them, and the token that closes the list.
    fn list<T: Copy>(&mut self, close: Kind, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<&'a [T]> {
        let mut items = List::new();
        if !self.at(close) {
            items.push(item(self)?);
            while self.eat(Kind::Comma) && !(close == Kind::CloseBrace && self.at(close)) {
                items.push(item(self)?);
            }
        }
        self.expect(close)?;
        Ok(self.slice(&items))
    }

    fn allocate<T>(&self, node: T) -> &'a T {
        self.interner.arena().alloc(node)
    }

    fn slice<T: Copy>(&self, nodes: &[T]) -> &'a [T] {
        if nodes.is_empty() { &[] } else { self.interner.arena().alloc_slice_copy(nodes) }
    }

    /// Runs a rule one level of brackets deeper.
    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = (self.depth, std::mem::take(&mut self.in_template_arguments));
        let result = self.deepen(NESTING).and_then(|()| rule(self));
        (self.depth, self.in_template_arguments) = outer;
        result
    }

    /// The caller restores the depth.
    fn deepen(&mut self, cost: u32) -> Parsed<()> {
        self.depth += cost;
        if self.depth <= DEPTH {
            return Ok(());
        }
        let limit = format!("{} levels of brackets and blocks, or {DEPTH} operators in a row", DEPTH / NESTING);
        self.error(self.peek().span, format!("the program is nested too deeply; the limit is {limit}"));
        self.errors = ERRORS;
        Err(Failed)
    }

    /// Runs a rule with a scope entered.
    fn within<T>(&mut self, scope: scopes::Scope, rule: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.scopes.enter(scope);
        let result = rule(self);
        self.scopes.leave(depth);
        result
    }

    fn within_new_scope<T>(&mut self, rule: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.scopes.create();
        self.within(scope, rule)
    }

    fn error(&mut self, span: Span, message: impl Into<String>) {
        let is_repeated = self.diagnostics.iter().last().is_some_and(|last| last.span == span && last.flag.is_none());
        if self.errors < ERRORS && !is_repeated {
            self.errors += 1;
            self.diagnostics.error(span, message);
        }
    }

    fn fail<T>(&mut self, span: Span, message: impl Into<String>) -> Parsed<T> {
        self.error(span, message);
        Err(Failed)
    }

    /// Fails at the next token, with a better message where that token is wrong anywhere.
    fn expected<T>(&mut self, what: &str) -> Parsed<T> {
        let token = self.peek();
        let message = match token.kind {
            Kind::Invalid if token.text().starts_with(['"', '\'']) => {
                format!("missing terminating {} character", &token.text()[..1])
            }
            Kind::Invalid => token.text().chars().map(crate::stray::describe).collect(),
            _ if token.word() == Some(Word::Reserved) => format!("'{}' is a reserved keyword in HLSL", token.text()),
            _ => format!("expected {what}"),
        };
        self.fail(token.span, message)
    }

    /// Refuses what hlslc can read and DXC cannot, unless `-Wno-dxc-compat` allows it.
    fn refuse_as_dxc(&mut self, span: Span, message: impl Into<String>) {
        self.diagnostics.warning(span, "dxc-compat", message);
    }

    fn require_version(&mut self, version: LanguageVersion, span: Span, feature: &str) {
        if self.version < version {
            self.error(span, format!("{feature} need HLSL {version} or later (-HV {version})"));
        }
    }

    /// Runs a rule again and again up to `close`, which it leaves, and recovers where the rule fails.
    fn repeat_until(&mut self, close: Kind, mut rule: impl FnMut(&mut Self) -> Parsed<()>) {
        while !self.at(close) && !self.at(Kind::End) {
            let (start, depth) = (self.position, self.depth);
            let outcome = rule(self);
            self.depth = depth;
            if outcome.is_err() {
                self.recover(start);
            }
        }
    }

    /// Skips the rest of the declaration or statement that began at `start`.
    fn recover(&mut self, start: usize) {
        if self.errors >= ERRORS {
            self.position = self.tokens.len();
            return;
        }
        let failed_at = self.position;
        let (mut braces, mut parentheses) = (0u32, 0u32);
        self.position = start;
        loop {
            let is_past_error = self.position >= failed_at;
            match self.peek().kind {
                Kind::End => return,
                Kind::CloseBrace if braces == 0 && self.position > start => return,
                Kind::OpenBrace => (braces, parentheses) = (braces + 1, 0),
                Kind::CloseBrace => braces = braces.saturating_sub(1),
                Kind::OpenParen if self.token(start).text() == "for" => parentheses += 1,
                Kind::CloseParen => parentheses = parentheses.saturating_sub(1),
                _ => {}
            }
            let ends = matches!(self.advance().kind, Kind::Semicolon | Kind::CloseBrace);
            if ends && is_past_error && braces == 0 && parentheses == 0 && self.keyword() != Some(Keyword::Else) {
                return;
            }
        }
    }

    /// Moves past a `{ … }` without reading it.
    fn skip_braces(&mut self) -> Parsed<()> {
        self.expect(Kind::OpenBrace)?;
        let mut depth = 1u32;
        while depth > 0 {
            match self.advance().kind {
                Kind::OpenBrace => depth += 1,
                Kind::CloseBrace => depth -= 1,
                Kind::End => return self.expected("'}'"),
                _ => {}
            }
        }
        Ok(())
    }
}
