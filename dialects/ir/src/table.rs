//! Operations are declared as rows of tables. A row gives the syntax, the effects and the verifier.

use crate::property::Property;
use crate::verify::Verdict;
use crate::{Op, Type};

/// The dialect that an operation or a type belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    Hlsl,
    Resource,
    Dx,
    Spirv,
    /// The name of an extension's dialect. It has operations, but no types of its own.
    Custom(&'static str),
}

impl Dialect {
    /// Those that have types, as C++ numbers them.
    pub(crate) const BUILT_IN: [Self; 4] = [Self::Hlsl, Self::Resource, Self::Dx, Self::Spirv];

    /// The prefix of its operations and types.
    pub fn name(self) -> &'static str {
        match self {
            Self::Hlsl => "hlsl",
            Self::Resource => "resource",
            Self::Dx => "dx",
            Self::Spirv => "spirv",
            Self::Custom(name) => name,
        }
    }
}

impl std::fmt::Display for Dialect {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(self.name())
    }
}

/// All of one dialect, which parsing and the reference pages need. Compiling does not.
pub struct DialectTable {
    pub dialect: Dialect,
    pub operations: fn() -> Vec<&'static OpInfo>,
    /// Checks a type of this dialect that was just parsed.
    pub verify_type: fn(Type<'_>) -> Verdict,
}

impl DialectTable {
    /// The dialect of an extension.
    pub const fn custom(name: &'static str, operations: fn() -> Vec<&'static OpInfo>) -> Self {
        Self { dialect: Dialect::Custom(name), operations, verify_type: |_| Ok(()) }
    }
}

/// The part that an operation plays in the structure of a module. It is the same in every dialect: see [`control`].
///
/// [`control`]: crate::control
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Role {
    Plain,
    /// Stands directly in the module.
    Declaration,
    Function,
    If,
    Loop,
    Switch,
    Scope,
    Yield,
    Break,
    Continue,
    Return,
    Fallthrough,
    Unreachable,
}

impl Role {
    /// Whether it ends a block.
    pub fn is_terminator(self) -> bool {
        self as u8 >= Self::Yield as u8
    }

    /// An `if`, `loop`, `switch` or `scope`.
    pub fn is_construct(self) -> bool {
        self == Self::If || self.is_labelled()
    }

    /// Whether the first argument of each of its blocks is a label.
    pub fn is_labelled(self) -> bool {
        matches!(self, Self::Loop | Self::Switch | Self::Scope)
    }
}

/// What an operation does beside giving results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Effects {
    /// Nothing: it may be merged with an equal one, moved and removed.
    Pure,
    /// Makes a new variable. It may be removed if unused, but not merged.
    Allocate,
    /// Reads memory that may change. It may be removed if unused.
    Read,
    /// Depends on which lanes run it. It may be removed if unused, but not moved or merged across control flow.
    Convergent,
    /// Anything else. It is never removed, merged or reordered.
    Write,
    /// Those of the operations in its regions.
    Nested,
    /// None, but it tells a debugger about a variable. It stays where it is, and its operand does not count as used:
    /// see [`debug`](crate::debug).
    Record,
}

/// What follows an operation's named operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Rest {
    None,
    /// Any number more, written like the others.
    List,
    /// Any number more, written in square brackets.
    Indices,
}

/// One row. Its address is its identity, so rows live in statics.
#[derive(Clone, Copy, Debug)]
pub struct OpInfo {
    pub dialect: Dialect,
    /// Without the dialect's prefix.
    pub name: &'static str,
    /// Markdown.
    pub doc: &'static str,
    pub role: Role,
    pub effects: Effects,
    /// The names of the operands that come first and are always there.
    pub operands: &'static [&'static str],
    /// The names of the operands that may follow, each written after its name.
    pub optional_operands: &'static [&'static str],
    pub rest: Rest,
    pub rest_name: &'static str,
    /// The least and the greatest number of results.
    pub results: (usize, usize),
    pub properties: &'static [Property],
    /// Checks what the fields above cannot say. It may rely on those.
    pub verify: fn(Op<'_>) -> Verdict,
    /// Checks the operation against a symbol that it refers to.
    pub verify_reference: for<'c> fn(Op<'c>, Op<'c>) -> Verdict,
}

impl OpInfo {
    /// What an operation of a dialect that is not ours looks like: it may do anything.
    pub(crate) const FOREIGN: Self = Self::new("").effects(Effects::Write);

    /// A pure operation with no operands and one result.
    pub const fn new(name: &'static str) -> Self {
        Self {
            dialect: Dialect::Hlsl,
            name,
            doc: "",
            role: Role::Plain,
            effects: Effects::Pure,
            operands: &[],
            optional_operands: &[],
            rest: Rest::None,
            rest_name: "",
            results: (1, 1),
            properties: &[],
            verify: |_| Ok(()),
            verify_reference: |_, _| Ok(()),
        }
    }

    /// An operation that stands directly in the module, with no operands or results.
    pub const fn declaration(name: &'static str) -> Self {
        Self::new(name).role(Role::Declaration).effects(Effects::Write).results(0)
    }

    /// Puts the row into a dialect. An empty `doc` leaves the row's own.
    pub const fn within(self, dialect: Dialect, doc: &'static str) -> Self {
        Self { dialect, doc: if doc.is_empty() { self.doc } else { doc }, ..self }
    }

    pub(crate) const fn role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    /// What the operation does beside giving results.
    pub const fn effects(self, effects: Effects) -> Self {
        Self { effects, ..self }
    }

    /// The names of the operands that come first and are always there.
    pub const fn operands(self, operands: &'static [&'static str]) -> Self {
        Self { operands, ..self }
    }

    /// The names of those that may follow: see [`Builder::create_with_optional`](crate::Builder::create_with_optional).
    pub const fn optional_operands(self, optional_operands: &'static [&'static str]) -> Self {
        Self { optional_operands, ..self }
    }

    /// Any number of operands more. A row that also has optional operands must use [`Self::indices`].
    pub const fn list(self, rest_name: &'static str) -> Self {
        Self { rest: Rest::List, rest_name, ..self }
    }

    /// Any number of operands more, written in square brackets.
    pub const fn indices(self, rest_name: &'static str) -> Self {
        Self { rest: Rest::Indices, rest_name, ..self }
    }

    /// Exactly this many results.
    pub const fn results(self, count: usize) -> Self {
        self.results_between(count, count)
    }

    /// From `least` to `most` results.
    pub const fn results_between(self, least: usize, most: usize) -> Self {
        Self { results: (least, most), ..self }
    }

    /// A symbol's definition or reference in the first place is written as `@name` after the operation's name, a
    /// literal named `value` bare, and a declaration's type named `type` after a colon.
    pub const fn properties(self, properties: &'static [Property]) -> Self {
        Self { properties, ..self }
    }

    /// A check of what the rest of the row cannot say, such as types: see [`verify`](crate::verify).
    pub const fn verify(self, verify: fn(Op<'_>) -> Verdict) -> Self {
        Self { verify, ..self }
    }

    /// A check of the operation against each declaration that it refers to.
    pub const fn verify_reference(self, verify_reference: for<'c> fn(Op<'c>, Op<'c>) -> Verdict) -> Self {
        Self { verify_reference, ..self }
    }

    /// The place of this row in `table`, if it is there.
    #[inline]
    pub fn position_in(&self, table: &[OpInfo]) -> Option<usize> {
        let index = std::ptr::from_ref(self).addr().wrapping_sub(table.as_ptr().addr()) / size_of::<Self>();
        (index < table.len()).then_some(index)
    }
}

/// Names a row; usually an enum made by [`operations!`](crate::operations).
pub trait OpKind: Copy {
    fn info(self) -> &'static OpInfo;
    fn of(info: &'static OpInfo) -> Option<Self>;
}

impl OpKind for &'static OpInfo {
    fn info(self) -> &'static OpInfo {
        self
    }

    fn of(info: &'static OpInfo) -> Option<Self> {
        Some(info)
    }
}

/// Declares a table of operations, and the enum that names them. A variant's comment is the operation's documentation.
#[macro_export]
macro_rules! operations {
    ($(#[$meta:meta])* $visibility:vis enum $name:ident in $dialect:ident $(($custom:expr))? {
        $($(#[doc = $doc:literal])* $variant:ident = $row:expr),* $(,)?
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $visibility enum $name { $($(#[doc = $doc])* $variant),* }

        impl $name {
            /// Every operation of the table, in order.
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];

            /// The row of each operation in [`Self::ALL`].
            #[inline]
            pub fn rows() -> &'static [$crate::OpInfo] {
                const DIALECT: $crate::Dialect = $crate::Dialect::$dialect $(($custom))?;
                static ROWS: [$crate::OpInfo; $name::ALL.len()] =
                    [$($row.within(DIALECT, concat!($($doc, "\n"),*))),*];
                &ROWS
            }
        }

        impl $crate::OpKind for $name {
            #[inline]
            fn info(self) -> &'static $crate::OpInfo {
                &Self::rows()[self as usize]
            }

            #[inline]
            fn of(info: &'static $crate::OpInfo) -> Option<Self> {
                info.position_in(Self::rows()).map(|index| Self::ALL[index])
            }
        }
    };
}
