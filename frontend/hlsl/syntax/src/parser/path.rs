//! Qualified names and template arguments, and looking past them.

use super::scopes::{Entity, Scope};
use super::{List, Parsed, Parser};
use crate::ast::{Identifier, Path, Segment, TemplateArgument};
use crate::token::{Keyword, Kind, Word};
use hlsl_language::{Keyword as _, LanguageVersion};

/// How many tokens are searched for the `>` that closes a `<`. It keeps `a < b, c < d, …` from taking quadratic time.
const LOOKAHEAD: usize = 4096;

/// What decides whether a `<` after a name opens template arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PathContext {
    /// It always does.
    Type,
    /// It does after the name of a template.
    Expression,
    /// It does if a name that is being declared cannot be followed by an effect annotation instead.
    Declarator,
}

impl<'a> Parser<'a, '_> {
    pub(super) fn at_path(&self) -> bool {
        self.at_name() || self.at(Kind::ColonColon) || self.keyword() == Some(Keyword::Operator)
    }

    pub(super) fn path(&mut self, context: PathContext) -> Parsed<Path<'a>> {
        let global = self.eat(Kind::ColonColon);
        let mut outer = global.then_some(Entity::Namespace(Scope::GLOBAL));
        let (start, mut qualifiers) = (self.position, List::new());
        loop {
            let qualifier = start..self.position;
            let is_template = outer.is_some() && self.eat_keyword(Keyword::Template);
            let name = self.segment_name()?;
            if !self.at(Kind::Less) && !self.at(Kind::ColonColon) {
                return Ok(Path {
                    global,
                    qualifiers: self.slice(&qualifiers),
                    last: Segment { name, arguments: None },
                });
            }
            let entity = self.scopes.step(outer, name.symbol);
            let has_arguments = is_template || self.opens_arguments(self.position, entity, context);
            let last = Segment { name, arguments: self.template_arguments_if(has_arguments)? };
            let is_declared =
                context == PathContext::Declarator || matches!(self.peek().kind, Kind::OpenBrace | Kind::Colon);
            if has_arguments
                && !is_template
                && !is_declared
                && outer.is_some_and(|outer| self.is_dependent(outer, qualifier))
            {
                let message = format!("use 'template' keyword to treat '{}' as a dependent template name", name.symbol);
                self.refuse_as_dxc(name.span, message);
            }
            // In `float ::f()` the type has no members, so the name starts at the colons.
            let is_keyword_type = context == PathContext::Type && matches!(name.symbol.word(), Word::Builtin(_));
            if is_keyword_type && entity.scope().is_none() && self.peek().follows_space || !self.eat(Kind::ColonColon) {
                return Ok(Path { global, qualifiers: self.slice(&qualifiers), last });
            }
            self.deepen(1)?;
            qualifiers.push(last);
            outer = Some(entity);
        }
    }

    /// Whether what some tokens name depends on a template parameter, and is not the struct that is being read.
    fn is_dependent(&self, entity: Entity, tokens: std::ops::Range<usize>) -> bool {
        let mut names = tokens.filter_map(|index| self.token(index).identifier());
        !entity.scope().is_some_and(|scope| self.scopes.is_open(scope))
            && names.any(|name| self.scopes.is_template_parameter(name))
    }

    pub(super) fn simple_path(&self, name: Identifier<'a>) -> Path<'a> {
        Path { global: false, qualifiers: &[], last: Segment { name, arguments: None } }
    }

    /// Whether the token at `index` opens template arguments for the name before it.
    fn opens_arguments(&self, index: usize, entity: Entity, context: PathContext) -> bool {
        self.token(index).kind == Kind::Less
            && match (context, entity) {
                (PathContext::Type, _) | (_, Entity::TypeTemplate(_) | Entity::ValueTemplate) => true,
                // No comparison reads `f < float >`, so the checker gets to say what is wrong with `f`.
                (PathContext::Expression, _) if self.is_lone_type(index + 1) => true,
                (PathContext::Declarator, _) | (_, Entity::Unknown) => {
                    let next = self.skip_arguments(index).map(|end| self.token(end).kind);
                    matches!(next, Some(Kind::OpenParen | Kind::ColonColon))
                }
                _ => false,
            }
    }

    fn is_lone_type(&self, index: usize) -> bool {
        matches!(self.token(index + 1).kind, Kind::Greater | Kind::Comma)
            && self.token(index).identifier().is_some_and(|name| self.scopes.step(None, name).is_type())
    }

    /// An identifier, or `operator` with its symbol.
    pub(super) fn segment_name(&mut self) -> Parsed<Identifier<'a>> {
        if self.keyword() != Some(Keyword::Operator) {
            return self.identifier();
        }
        let span = self.advance().span;
        self.require_version(LanguageVersion::V2021, span, "overloaded operators");
        let (kind, length) = self.operator_token();
        let (symbol, length) = match (kind, self.ahead(1).kind) {
            (Kind::OpenParen, Kind::CloseParen) => ("()", 2),
            (Kind::OpenBracket, Kind::CloseBracket) => ("[]", 2),
            (Kind::Equal | Kind::Tilde | Kind::Bang | Kind::PlusPlus | Kind::MinusMinus, _) => (kind.word(), 1),
            (Kind::Comma | Kind::Arrow, _) => (kind.word(), 1),
            _ if kind.binary_operator().is_some() || kind.assigning_operator().is_some() => (kind.word(), length),
            _ => return self.expected("an operator that can be overloaded"),
        };
        self.position += length;
        Ok(Identifier { symbol: self.interner.intern(&format!("operator{symbol}")), span })
    }

    pub(super) fn template_arguments_if(&mut self, wanted: bool) -> Parsed<Option<&'a [TemplateArgument<'a>]>> {
        if !wanted || !self.eat(Kind::Less) {
            return Ok(None);
        }
        let arguments = self.nested(|parser| parser.list(Kind::Greater, Self::template_argument))?;
        let close = self.token(self.position - 1);
        if close.joined && self.at(Kind::Greater) && self.version < LanguageVersion::V202x {
            self.refuse_as_dxc(close.span, "a space is required between consecutive right angle brackets (use '> >')");
        }
        Ok(Some(arguments))
    }

    pub(super) fn template_argument(&mut self) -> Parsed<TemplateArgument<'a>> {
        if self.starts_type_name(self.position) {
            return Ok(TemplateArgument::Type(self.type_name()?));
        }
        let outer = std::mem::replace(&mut self.in_template_arguments, true);
        let expression = self.conditional_expression();
        self.in_template_arguments = outer;
        Ok(TemplateArgument::Expression(self.allocate(expression?)))
    }

    /// What the path at `index` names, and the index after it, without parsing it.
    pub(super) fn skip_path(&self, mut index: usize, context: PathContext) -> Option<(Entity, usize)> {
        let mut outer = (self.token(index).kind == Kind::ColonColon).then_some(Entity::Namespace(Scope::GLOBAL));
        index += usize::from(outer.is_some());
        loop {
            let is_template = outer.is_some() && self.token(index).word() == Some(Word::Keyword(Keyword::Template));
            index += usize::from(is_template);
            let entity = self.scopes.step(outer, self.token(index).identifier().filter(|_| self.is_name(index))?);
            index += 1;
            if self.opens_arguments(index, entity, if is_template { PathContext::Type } else { context }) {
                index = self.skip_arguments(index)?;
            }
            if self.token(index).kind != Kind::ColonColon {
                return Some((entity, index));
            }
            (outer, index) = (Some(entity), index + 1);
        }
    }

    /// The index after the `>` that closes the `<` at `open`, if what lies between could be template arguments.
    pub(super) fn skip_arguments(&self, open: usize) -> Option<usize> {
        let (mut angles, mut brackets) = (0u32, 0u32);
        for index in open..open + LOOKAHEAD {
            match self.token(index).kind {
                Kind::OpenParen | Kind::OpenBracket => brackets += 1,
                Kind::CloseParen | Kind::CloseBracket => brackets = brackets.checked_sub(1)?,
                Kind::Less if brackets == 0 && (index == open || self.may_be_template(index - 1)) => angles += 1,
                Kind::Greater if brackets == 0 && angles == 1 => return Some(index + 1),
                Kind::Greater if brackets == 0 => angles -= 1,
                Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace | Kind::End => return None,
                _ => {}
            }
        }
        None
    }

    fn may_be_template(&self, index: usize) -> bool {
        self.token(index).identifier().is_some_and(|name| {
            let before = self.token(index - 1);
            before.kind == Kind::ColonColon
                || before.word() == Some(Word::Keyword(Keyword::Template))
                || matches!(self.scopes.step(None, name), Entity::TypeTemplate(_) | Entity::ValueTemplate)
        })
    }
}
