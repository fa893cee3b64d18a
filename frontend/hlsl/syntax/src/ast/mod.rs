//! The syntax tree. It is immutable and lives in an arena, so a template is instantiated by checking it again.
//!
//! The parser knows which names are types or templates and nothing else about them. A tree that comes with errors
//! lacks the declarations and statements that could not be read.

mod declaration;
mod expression;
mod statement;
pub(crate) mod text;
mod types;

pub use declaration::*;
pub use expression::*;
pub use statement::*;
pub use text::Text;
pub use types::*;

use crate::{Span, Symbol};

/// A main file with all that it includes.
#[derive(Clone, Copy, Debug, Default)]
pub struct TranslationUnit<'a> {
    pub declarations: &'a [Declaration<'a>],
    /// What the macro that `-rootsig-define` names is at the end of the file, if it is defined.
    pub root_signature: Option<Text<'a>>,
    /// The end of the main file, which is where something that it lacks is reported.
    pub end: Span,
    pub(crate) pieces: &'a [text::Piece],
}

#[derive(Clone, Copy, Debug)]
pub struct Identifier<'a> {
    pub symbol: Symbol<'a>,
    pub span: Span,
}

/// One part of a [`Path`]. An operator function has a name such as `operator+`, `operator[]` or `operator()`.
#[derive(Clone, Copy, Debug)]
pub struct Segment<'a> {
    pub name: Identifier<'a>,
    /// `Some(&[])` for `name<>`.
    pub arguments: Option<&'a [TemplateArgument<'a>]>,
}

/// A name that may be qualified: `x`, `::x`, `A<int>::B::f<2>`.
#[derive(Clone, Copy, Debug)]
pub struct Path<'a> {
    /// Whether it starts with `::`.
    pub global: bool,
    pub qualifiers: &'a [Segment<'a>],
    pub last: Segment<'a>,
}

impl<'a> Path<'a> {
    pub fn span(&self) -> Span {
        self.last.name.span
    }

    pub fn is_qualified(&self) -> bool {
        self.global || !self.qualifiers.is_empty()
    }

    /// The name, if it has neither qualifiers nor template arguments.
    pub fn as_identifier(&self) -> Option<Identifier<'a>> {
        (!self.is_qualified() && self.last.arguments.is_none()).then_some(self.last.name)
    }
}

/// A name that depends on a template parameter, such as `T::x`, is an expression unless `typename` precedes it.
#[derive(Clone, Copy, Debug)]
pub enum TemplateArgument<'a> {
    Type(&'a Type<'a>),
    Expression(&'a Expression<'a>),
}

/// `[numthreads(8, 8, 1)]` or `[[vk::binding(0)]]`.
#[derive(Clone, Copy, Debug)]
pub struct Attribute<'a> {
    pub namespace: Option<Symbol<'a>>,
    /// As spelt. Names in single brackets are not case-sensitive.
    pub name: Identifier<'a>,
    pub arguments: &'a [Expression<'a>],
}
