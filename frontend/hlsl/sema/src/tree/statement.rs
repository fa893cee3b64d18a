//! Statements. Blocks are flattened, since every variable has a number of its own.

use super::{Expression, LocalId, Temporary};
use hlsl_language::Constant;
use hlsl_syntax::Span;

#[derive(Clone, Copy, Debug)]
pub struct Statement<'a> {
    pub kind: StatementKind<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum StatementKind<'a> {
    /// Evaluates an expression for its effects.
    Evaluate(&'a Expression<'a>),
    /// Makes a variable, which the initialiser may name. One declared in a case may be used in the later cases.
    Declare(LocalId, Option<&'a Expression<'a>>),
    /// Evaluates a value, for `ExpressionKind::Bound`.
    Bind(Temporary, &'a Expression<'a>),
    /// Evaluates the indices of a place without reading it, for `ExpressionKind::Aliased`.
    Alias(Temporary, &'a Expression<'a>),
    If {
        condition: &'a Expression<'a>,
        then: &'a [Statement<'a>],
        otherwise: &'a [Statement<'a>],
        hint: BranchHint,
    },
    Loop(&'a Loop<'a>),
    /// The selector is a scalar integer.
    Switch {
        selector: &'a Expression<'a>,
        cases: &'a [Case<'a>],
        hint: BranchHint,
    },
    Break,
    Continue,
    Return(Option<&'a Expression<'a>>),
    Discard,
    /// The next so many statements are a block of the source. It is only marked for a debugger.
    Block(usize),
}

#[derive(Clone, Copy, Debug)]
pub struct Loop<'a> {
    /// A scalar `bool`.
    pub condition: Option<&'a Expression<'a>>,
    /// False for `do`, whose condition is tested after the body.
    pub tests_first: bool,
    pub body: &'a [Statement<'a>],
    /// Evaluated after the body, and after `continue`.
    pub step: Option<&'a Expression<'a>>,
    pub hint: LoopHint,
}

/// A run of labels and the statements up to the next. Control that reaches the end falls into the next case.
#[derive(Clone, Copy, Debug)]
pub struct Case<'a> {
    /// Of the selector's type.
    pub values: &'a [Constant],
    pub is_default: bool,
    pub body: &'a [Statement<'a>],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BranchHint {
    None,
    Branch,
    Flatten,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopHint {
    None,
    /// `[unroll]`, with its count.
    Unroll(Option<u32>),
    /// `[loop]` and `[fastopt]`.
    Loop,
}
