//! Expressions, by precedence climbing.

use super::path::PathContext;
use super::{LIGHT_NESTING, List, Parsed, Parser};
use crate::Span;
use crate::ast::{Expression, ExpressionKind, Modifier, Modifiers, Segment, Text, UnaryOperator, text};
use crate::literal::{self, Number};
use crate::token::{Keyword, Kind, Token, Word};

impl<'a> Parser<'a, '_> {
    pub(super) fn expression(&mut self) -> Parsed<&'a Expression<'a>> {
        let depth = self.depth;
        let mut left = self.assignment_expression()?;
        while self.at(Kind::Comma) {
            let span = self.advance().span;
            self.deepen(1)?;
            let right = self.assignment_expression()?;
            left = Expression { kind: ExpressionKind::Comma(self.allocate(left), self.allocate(right)), span };
        }
        self.depth = depth;
        Ok(self.allocate(left))
    }

    pub(super) fn parenthesized(&mut self) -> Parsed<&'a Expression<'a>> {
        self.expect(Kind::OpenParen)?;
        let expression = self.nested(Self::expression)?;
        self.expect(Kind::CloseParen).map(|_| expression)
    }

    /// An expression, or a list in braces.
    pub(super) fn initializer(&mut self) -> Parsed<Expression<'a>> {
        if !self.at(Kind::OpenBrace) {
            return self.assignment_expression();
        }
        let span = self.advance().span;
        let elements = self.nested(|parser| parser.list(Kind::CloseBrace, Self::initializer))?;
        Ok(Expression { kind: ExpressionKind::List(elements), span })
    }

    /// The arguments of a call, after its `(`.
    pub(super) fn arguments(&mut self) -> Parsed<&'a [Expression<'a>]> {
        self.nested(|parser| parser.list(Kind::CloseParen, Self::assignment_expression))
    }

    /// The next operator and how many tokens it takes, with a split `>>`, `>=` or `>>=` joined again.
    pub(super) fn operator_token(&self) -> (Kind, usize) {
        let (first, second) = (self.peek(), self.ahead(1));
        match (first.joined, second.joined, second.kind) {
            (false, ..) => (first.kind, 1),
            (true, true, _) => (Kind::GreaterGreaterEqual, 3),
            (true, false, Kind::Equal) => (Kind::GreaterEqual, 2),
            (true, false, _) => (Kind::GreaterGreater, 2),
        }
    }

    fn next_operator(&self) -> (Kind, usize) {
        match self.operator_token() {
            (Kind::GreaterEqual, 2) => (Kind::GreaterEqual, 2),
            _ if self.in_template_arguments && self.at(Kind::Greater) => (Kind::End, 0),
            operator => operator,
        }
    }

    fn take_operator(&mut self, length: usize) -> Parsed<Span> {
        let span = self.peek().span;
        self.position += length;
        self.deepen(1).map(|()| span)
    }

    pub(super) fn assignment_expression(&mut self) -> Parsed<Expression<'a>> {
        let target = self.conditional_expression()?;
        let (kind, length) = self.next_operator();
        let operator = kind.assigning_operator();
        if operator.is_none() && kind != Kind::Equal {
            return Ok(target);
        }
        let span = self.take_operator(length)?;
        let value = self.assignment_expression()?;
        self.depth -= 1;
        Ok(Expression { kind: ExpressionKind::Assign(operator, self.allocate(target), self.allocate(value)), span })
    }

    pub(super) fn conditional_expression(&mut self) -> Parsed<Expression<'a>> {
        let condition = self.binary_expression(0)?;
        if !self.at(Kind::Question) {
            return Ok(condition);
        }
        let span = self.take_operator(1)?;
        let first = self.nested(Self::expression)?;
        self.expect(Kind::Colon)?;
        let second = self.assignment_expression()?;
        self.depth -= 1;
        Ok(Expression {
            kind: ExpressionKind::Conditional(self.allocate(condition), first, self.allocate(second)),
            span,
        })
    }

    /// Takes the operators whose precedence is higher than `above`.
    fn binary_expression(&mut self, above: u8) -> Parsed<Expression<'a>> {
        let depth = self.depth;
        let mut left = self.unary_expression()?;
        loop {
            let (kind, length) = self.next_operator();
            let Some((operator, precedence)) = kind.binary_operator().filter(|it| it.1 > above) else { break };
            let span = self.take_operator(length)?;
            let right = self.binary_expression(precedence)?;
            left =
                Expression { kind: ExpressionKind::Binary(operator, self.allocate(left), self.allocate(right)), span };
        }
        self.depth = depth;
        Ok(left)
    }

    fn unary_expression(&mut self) -> Parsed<Expression<'a>> {
        let span = self.peek().span;
        let operator = match self.peek().kind {
            Kind::Plus => UnaryOperator::Plus,
            Kind::Minus => UnaryOperator::Negate,
            Kind::Bang => UnaryOperator::LogicalNot,
            Kind::Tilde => UnaryOperator::BitNot,
            Kind::PlusPlus => UnaryOperator::PreIncrement,
            Kind::MinusMinus => UnaryOperator::PreDecrement,
            Kind::Star | Kind::Ampersand => return self.fail(span, "pointers are unsupported in HLSL"),
            Kind::OpenParen if self.at_cast() => {
                self.position += 1;
                let ty = self.nested(Self::type_name)?;
                self.expect(Kind::CloseParen)?;
                return Ok(Expression { kind: ExpressionKind::Cast(ty, self.operand()?), span });
            }
            Kind::Identifier if self.eat_keyword(Keyword::SizeOf) => return self.size_of(span),
            _ => return self.postfix_expression(),
        };
        self.position += 1;
        Ok(Expression { kind: ExpressionKind::Unary(operator, self.operand()?), span })
    }

    fn operand(&mut self) -> Parsed<&'a Expression<'a>> {
        self.deepen(LIGHT_NESTING)?;
        let operand = self.unary_expression()?;
        self.depth -= LIGHT_NESTING;
        Ok(self.allocate(operand))
    }

    /// A name that is not known as a type starts a cast too if an operand follows, as in `(Misspelt)x`.
    fn at_cast(&self) -> bool {
        self.starts_type_name(self.position + 1)
            || self.skip_path(self.position + 1, PathContext::Expression).is_some_and(|(_, end)| {
                self.token(end).kind == Kind::CloseParen
                    && (self.is_name(end + 1) || self.token(end + 1).kind == Kind::Number)
                    && !self.token(end + 1).starts_line
            })
    }

    fn size_of(&mut self, span: Span) -> Parsed<Expression<'a>> {
        if !self.at(Kind::OpenParen) || !self.starts_type_name(self.position + 1) {
            return Ok(Expression { kind: ExpressionKind::SizeOfExpression(self.operand()?), span });
        }
        self.position += 1;
        let ty = self.nested(Self::type_name)?;
        self.expect(Kind::CloseParen)?;
        Ok(Expression { kind: ExpressionKind::SizeOfType(ty), span })
    }

    fn postfix_expression(&mut self) -> Parsed<Expression<'a>> {
        let depth = self.depth;
        let mut expression = self.primary_expression()?;
        loop {
            let token = self.peek();
            use Kind::*;
            if !matches!(token.kind, OpenParen | OpenBracket | Dot | PlusPlus | MinusMinus | Arrow) {
                self.depth = depth;
                return Ok(expression);
            }
            self.take_operator(1)?;
            let operand = self.allocate(expression);
            let (kind, span) = match token.kind {
                OpenParen => (ExpressionKind::Call(operand, self.arguments()?), operand.span),
                OpenBracket => {
                    let index = self.nested(Self::expression)?;
                    self.expect(CloseBracket)?;
                    (ExpressionKind::Index(operand, index), token.span)
                }
                Dot if self.keyword() == Some(Keyword::Operator) && self.ahead(1).kind == Identifier => {
                    (self.conversion_call(operand)?, token.span)
                }
                Dot => self.member(operand)?,
                PlusPlus => (ExpressionKind::Unary(UnaryOperator::PostIncrement, operand), token.span),
                MinusMinus => (ExpressionKind::Unary(UnaryOperator::PostDecrement, operand), token.span),
                _ => return self.fail(token.span, "the operator '->' is unsupported in HLSL"),
            };
            expression = Expression { kind, span };
        }
    }

    /// `object.operator T()` means `(T)object`.
    fn conversion_call(&mut self, object: &'a Expression<'a>) -> Parsed<ExpressionKind<'a>> {
        self.position += 1;
        let ty = self.nested(Self::type_name)?;
        self.expect(Kind::OpenParen)?;
        self.expect(Kind::CloseParen).map(|_| ExpressionKind::Cast(ty, object))
    }

    fn member(&mut self, object: &'a Expression<'a>) -> Parsed<(ExpressionKind<'a>, Span)> {
        let mut qualifiers = List::new();
        loop {
            let is_template = self.eat_keyword(Keyword::Template);
            let name = self.segment_name()?;
            let has_arguments = is_template
                || self.at(Kind::Less)
                    && (self.scopes.may_be_member_template(name.symbol) || self.starts_type_name(self.position + 1))
                    && (self.skip_arguments(self.position))
                        .is_some_and(|end| matches!(self.token(end).kind, Kind::OpenParen | Kind::ColonColon));
            let segment = Segment { name, arguments: self.template_arguments_if(has_arguments)? };
            if !self.eat(Kind::ColonColon) {
                let (qualifiers, member) = (self.slice(&qualifiers), self.allocate(segment));
                return Ok((ExpressionKind::Member { object, qualifiers, member }, name.span));
            }
            qualifiers.push(segment);
        }
    }

    fn primary_expression(&mut self) -> Parsed<Expression<'a>> {
        let token = self.peek();
        let kind = match (token.kind, token.word()) {
            (Kind::OpenParen, _) => return self.parenthesized().copied(),
            (Kind::String, _) => {
                return Ok(Expression { kind: ExpressionKind::String(self.string()?), span: token.span });
            }
            (Kind::Character, _) => literal::character(token.text()).map(ExpressionKind::Character),
            (Kind::Number, _) => literal::number(token.text()).map(|number| match number {
                Number::Integer(integer) => ExpressionKind::Integer(integer),
                Number::Float(value, suffix) => ExpressionKind::Float(value, suffix),
            }),
            (_, Some(Word::Keyword(Keyword::True))) => Ok(ExpressionKind::Bool(true)),
            (_, Some(Word::Keyword(Keyword::False))) => Ok(ExpressionKind::Bool(false)),
            (_, Some(Word::Keyword(Keyword::This))) => Ok(ExpressionKind::This),
            (_, Some(Word::Keyword(Keyword::Typename | Keyword::Decltype) | Word::Modifier(Modifier::Unsigned))) => {
                return self.constructor();
            }
            _ if self.at_path() => return self.name_or_constructor(),
            _ => return self.expected("expression"),
        };
        self.position += 1;
        kind.map(|kind| Expression { kind, span: token.span }).or_else(|message| self.fail(token.span, message))
    }

    fn name_or_constructor(&mut self) -> Parsed<Expression<'a>> {
        let may_be_type =
            self.at(Kind::ColonColon) || matches!(self.ahead(1).kind, Kind::OpenParen | Kind::Less | Kind::ColonColon);
        if may_be_type && self.skip_path(self.position, PathContext::Expression).is_some_and(|it| it.0.is_type()) {
            return self.constructor();
        }
        let path = self.path(PathContext::Expression)?;
        Ok(Expression { kind: ExpressionKind::Name(self.allocate(path)), span: path.span() })
    }

    fn constructor(&mut self) -> Parsed<Expression<'a>> {
        let mut modifiers = Modifiers::default();
        if self.peek().word() == Some(Word::Modifier(Modifier::Unsigned)) {
            self.position += 1;
            modifiers = modifiers.with(Modifier::Unsigned);
        }
        let ty = self.base_type(modifiers, &[])?;
        if !self.eat(Kind::OpenParen) {
            return self.expected("'(' for function-style cast or type construction");
        }
        Ok(Expression { kind: ExpressionKind::Construct(self.allocate(ty), self.arguments()?), span: ty.span })
    }

    /// One or more string literals in a row.
    pub(super) fn string(&mut self) -> Parsed<&'a str> {
        if !self.at(Kind::String) {
            return self.expected("string literal");
        }
        let start = self.position;
        while self.at(Kind::String) {
            self.advance();
        }
        Ok(self.text(&self.tokens[start..self.position]).text)
    }

    pub(super) fn text(&mut self, tokens: &[Token<'a>]) -> Text<'a> {
        let text = self.interner.arena().alloc_str(&text::join(tokens, &mut self.pieces));
        Text { text, span: tokens.first().map_or(Span::NONE, |token| token.span) }
    }
}
