//! Expressions.

use super::{Path, Segment, Type};
use crate::Span;
use hlsl_language::keywords;

#[derive(Clone, Copy, Debug)]
pub struct Expression<'a> {
    pub kind: ExpressionKind<'a>,
    /// The operator, the member's name or the callee's name where there is one; otherwise the first token.
    pub span: Span,
}

/// Parentheses leave no node.
#[derive(Clone, Copy, Debug)]
pub enum ExpressionKind<'a> {
    Bool(bool),
    Integer(IntegerLiteral),
    Float(f64, FloatSuffix),
    Character(u8),
    /// Adjacent literals are joined and escapes are resolved.
    String(&'a str),
    Name(&'a Path<'a>),
    This,
    Unary(UnaryOperator, &'a Expression<'a>),
    Binary(BinaryOperator, &'a Expression<'a>, &'a Expression<'a>),
    /// `a = b`, or with an operator `a += b`.
    Assign(Option<BinaryOperator>, &'a Expression<'a>, &'a Expression<'a>),
    Conditional(&'a Expression<'a>, &'a Expression<'a>, &'a Expression<'a>),
    Comma(&'a Expression<'a>, &'a Expression<'a>),
    /// The callee of a method call is a [`Self::Member`].
    Call(&'a Expression<'a>, &'a [Expression<'a>]),
    /// `float4(a, b)` or `T(x)`.
    Construct(&'a Type<'a>, &'a [Expression<'a>]),
    /// `(T)x`.
    Cast(&'a Type<'a>, &'a Expression<'a>),
    Index(&'a Expression<'a>, &'a Expression<'a>),
    /// `a.b`, `a.xyz`, `a.Load<T>` or `a.Base::b`.
    Member {
        object: &'a Expression<'a>,
        qualifiers: &'a [Segment<'a>],
        member: &'a Segment<'a>,
    },
    SizeOfType(&'a Type<'a>),
    SizeOfExpression(&'a Expression<'a>),
    /// `{ a, b }`. It occurs only as an initialiser, and inside another list.
    List(&'a [Expression<'a>]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IntegerLiteral {
    pub value: u64,
    /// The suffix has a `u`.
    pub unsigned: bool,
    /// How many `l`s the suffix has.
    pub longs: u8,
    /// It is not octal, hexadecimal or binary.
    pub decimal: bool,
}

/// With the suffix `f` the value is already rounded to 32 bits, so that it is not rounded twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatSuffix {
    None,
    Half,
    Float,
    Double,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOperator {
    Plus,
    Negate,
    LogicalNot,
    BitNot,
    PreIncrement,
    PreDecrement,
    PostIncrement,
    PostDecrement,
}

impl UnaryOperator {
    pub const fn spelling(self) -> &'static str {
        match self {
            Self::Plus => "+",
            Self::Negate => "-",
            Self::LogicalNot => "!",
            Self::BitNot => "~",
            Self::PreIncrement | Self::PostIncrement => "++",
            Self::PreDecrement | Self::PostDecrement => "--",
        }
    }
}

keywords! {
    pub enum BinaryOperator {
        Add = "+",
        Subtract = "-",
        Multiply = "*",
        Divide = "/",
        Remainder = "%",
        ShiftLeft = "<<",
        ShiftRight = ">>",
        BitAnd = "&",
        BitOr = "|",
        BitXor = "^",
        LogicalAnd = "&&",
        LogicalOr = "||",
        Equal = "==",
        NotEqual = "!=",
        Less = "<",
        LessEqual = "<=",
        Greater = ">",
        GreaterEqual = ">=",
    }
}
