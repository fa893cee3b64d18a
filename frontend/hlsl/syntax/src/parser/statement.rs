//! Statements.

use super::declaration::Context;
use super::{LIGHT_NESTING, List, Parsed, Parser};
use crate::ast::{Attribute, Block, Condition, Expression, Statement, StatementKind};
use crate::token::{Keyword, Kind};

impl<'a> Parser<'a, '_> {
    pub(super) fn block(&mut self) -> Parsed<&'a Block<'a>> {
        self.expect(Kind::OpenBrace)?;
        let mut statements = List::new();
        self.nested(|parser| {
            parser.within_new_scope(|parser| {
                parser.repeat_until(Kind::CloseBrace, |parser| parser.statement().map(|it| statements.push(it)));
            });
            Ok(())
        })?;
        let end = self.expect(Kind::CloseBrace)?;
        Ok(self.allocate(Block { statements: self.slice(&statements), end }))
    }

    fn statement(&mut self) -> Parsed<Statement<'a>> {
        let attributes = self.attributes()?;
        let span = self.peek().span;
        let kind = match self.keyword() {
            Some(Keyword::If) => self.within_new_scope(Self::if_statement)?,
            Some(Keyword::For) => self.within_new_scope(Self::for_statement)?,
            Some(Keyword::While) => self.within_new_scope(Self::while_statement)?,
            Some(Keyword::Switch) => self.within_new_scope(Self::switch_statement)?,
            Some(Keyword::Do) => self.do_statement()?,
            Some(keyword @ (Keyword::Case | Keyword::Default)) => self.label(keyword)?,
            Some(keyword @ (Keyword::Break | Keyword::Continue | Keyword::Discard | Keyword::Return)) => {
                self.jump(keyword)?
            }
            _ if self.at(Kind::OpenBrace) => StatementKind::Block(self.block()?),
            _ => return self.simple_statement(attributes),
        };
        Ok(Statement { kind, attributes, span })
    }

    /// What may also start a `for` loop: a declaration, an expression or nothing, and a semicolon.
    fn simple_statement(&mut self, mut attributes: &'a [Attribute<'a>]) -> Parsed<Statement<'a>> {
        let span = self.peek().span;
        let kind = if self.eat(Kind::Semicolon) {
            StatementKind::Empty
        } else if self.at_declaration() || matches!(self.keyword(), Some(Keyword::Using | Keyword::StaticAssert)) {
            let mut declarations = Vec::new();
            self.declaration(Context::Function, std::mem::take(&mut attributes), &mut declarations)?;
            StatementKind::Declarations(self.slice(&declarations))
        } else {
            let expression = self.expression()?;
            self.expect_semicolon("expression")?;
            StatementKind::Expression(expression)
        };
        Ok(Statement { kind, attributes, span })
    }

    /// The body of a loop or a branch. Labels before it are wrapped in a block with it.
    fn body(&mut self) -> Parsed<&'a Statement<'a>> {
        let cost = if self.keyword() == Some(Keyword::If) { LIGHT_NESTING / 2 } else { LIGHT_NESTING };
        self.deepen(cost)?;
        let mut statements = List::new();
        let last = loop {
            statements.push(self.statement()?);
            match statements[statements.len() - 1] {
                Statement { kind: StatementKind::Case(_) | StatementKind::Default, .. } => {}
                last => break last,
            }
        };
        self.depth -= cost;
        if statements.len() == 1 {
            return Ok(self.allocate(last));
        }
        let block = self.allocate(Block { statements: self.slice(&statements), end: last.span });
        Ok(self.allocate(Statement { kind: StatementKind::Block(block), attributes: &[], span: statements[0].span }))
    }

    fn condition(&mut self) -> Parsed<Condition<'a>> {
        if !self.at_declaration() {
            let is_parenthesized = self.at(Kind::OpenParen);
            let condition = self.expression()?;
            if !is_parenthesized && matches!(condition.kind, crate::ast::ExpressionKind::Assign(None, ..)) {
                let message = "an assignment is used as a condition; compare with '==', or put it in parentheses";
                self.diagnostics.warning(condition.span, "parentheses", message);
            }
            return Ok(Condition::Expression(condition));
        }
        let variable = self.lone_variable()?;
        if variable.initializer.is_none() {
            return self.fail(variable.name.span(), "variable declaration in condition must have an initializer");
        }
        Ok(Condition::Variable(self.allocate(variable)))
    }

    /// A keyword and the condition in parentheses after it.
    fn header(&mut self) -> Parsed<Condition<'a>> {
        self.position += 1;
        self.expect(Kind::OpenParen)?;
        let condition = self.condition()?;
        self.expect(Kind::CloseParen).map(|_| condition)
    }

    fn if_statement(&mut self) -> Parsed<StatementKind<'a>> {
        let (condition, then) = (self.header()?, self.body()?);
        let otherwise = if self.eat_keyword(Keyword::Else) { Some(self.body()?) } else { None };
        Ok(StatementKind::If { condition, then, otherwise })
    }

    fn for_statement(&mut self) -> Parsed<StatementKind<'a>> {
        self.position += 1;
        self.expect(Kind::OpenParen)?;
        let initializer = self.simple_statement(&[])?;
        let condition = if self.at(Kind::Semicolon) { None } else { Some(self.condition()?) };
        self.expect(Kind::Semicolon)?;
        let step = self.expression_unless(Kind::CloseParen)?;
        self.expect(Kind::CloseParen)?;
        Ok(StatementKind::For { initializer: self.allocate(initializer), condition, step, body: self.body()? })
    }

    fn while_statement(&mut self) -> Parsed<StatementKind<'a>> {
        Ok(StatementKind::While { condition: self.header()?, body: self.body()? })
    }

    fn do_statement(&mut self) -> Parsed<StatementKind<'a>> {
        self.position += 1;
        let body = self.body()?;
        if !self.eat_keyword(Keyword::While) {
            return self.expected("'while' in do/while loop");
        }
        let condition = self.parenthesized()?;
        self.expect_semicolon("do/while statement")?;
        Ok(StatementKind::DoWhile { body, condition })
    }

    fn switch_statement(&mut self) -> Parsed<StatementKind<'a>> {
        let (selector, body) = (self.header()?, self.body()?);
        let body = match body.kind {
            StatementKind::Block(block) => block,
            _ => self.allocate(Block { statements: std::slice::from_ref(body), end: body.span }),
        };
        Ok(StatementKind::Switch { selector, body })
    }

    fn label(&mut self, keyword: Keyword) -> Parsed<StatementKind<'a>> {
        self.position += 1;
        let value = if keyword == Keyword::Case { Some(self.conditional_expression()?) } else { None };
        self.expect(Kind::Colon)?;
        Ok(value.map_or(StatementKind::Default, |value| StatementKind::Case(self.allocate(value))))
    }

    fn jump(&mut self, keyword: Keyword) -> Parsed<StatementKind<'a>> {
        self.position += 1;
        let (kind, after) = match keyword {
            Keyword::Break => (StatementKind::Break, "break statement"),
            Keyword::Continue => (StatementKind::Continue, "continue statement"),
            Keyword::Discard => (StatementKind::Discard, "discard statement"),
            _ => (StatementKind::Return(self.expression_unless(Kind::Semicolon)?), "return statement"),
        };
        self.expect_semicolon(after).map(|()| kind)
    }

    fn expression_unless(&mut self, end: Kind) -> Parsed<Option<&'a Expression<'a>>> {
        if self.at(end) { Ok(None) } else { self.expression().map(Some) }
    }
}
