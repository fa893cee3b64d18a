//! Statements.

use super::{Attribute, Declaration, Expression, Variable};
use crate::Span;

#[derive(Clone, Copy, Debug)]
pub struct Statement<'a> {
    pub kind: StatementKind<'a>,
    /// `[unroll]`, `[branch]` and the like. Those before a declaration belong to the declaration.
    pub attributes: &'a [Attribute<'a>],
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum StatementKind<'a> {
    Empty,
    Block(&'a Block<'a>),
    Expression(&'a Expression<'a>),
    /// One for each declarator.
    Declarations(&'a [Declaration<'a>]),
    If {
        condition: Condition<'a>,
        then: &'a Statement<'a>,
        otherwise: Option<&'a Statement<'a>>,
    },
    For {
        initializer: &'a Statement<'a>,
        condition: Option<Condition<'a>>,
        step: Option<&'a Expression<'a>>,
        body: &'a Statement<'a>,
    },
    While {
        condition: Condition<'a>,
        body: &'a Statement<'a>,
    },
    DoWhile {
        body: &'a Statement<'a>,
        condition: &'a Expression<'a>,
    },
    /// The labels are statements of their own in the body.
    Switch {
        selector: Condition<'a>,
        body: &'a Block<'a>,
    },
    /// The label `case value:`, without the statement that follows it.
    Case(&'a Expression<'a>),
    /// The label `default:`.
    Default,
    Break,
    Continue,
    Discard,
    Return(Option<&'a Expression<'a>>),
}

#[derive(Clone, Copy, Debug)]
pub struct Block<'a> {
    pub statements: &'a [Statement<'a>],
    /// The closing brace.
    pub end: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum Condition<'a> {
    Expression(&'a Expression<'a>),
    /// `if (int x = f())`.
    Variable(&'a Variable<'a>),
}
