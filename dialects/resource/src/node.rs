//! The type of an object of a work graph: `!resource.node_output<!Record>`.

use hlsl_ir::verify::Verdict;
use hlsl_ir::{Attribute, Context, Dialect, Type, TypeKind, require};
use hlsl_language::Keyword;
use hlsl_language::node::NodeKind;

/// The type of a node's input, of an output, or of records that an output has given. `dx` has the same types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeObject<'c> {
    pub kind: NodeKind,
    /// A struct, unless the kind is an empty one.
    pub record: Option<Type<'c>>,
}

impl<'c> NodeObject<'c> {
    /// Takes a type apart, if it is that of an object of a work graph.
    pub fn of(ty: Type<'c>) -> Option<Self> {
        let TypeKind::Table { dialect: Dialect::Resource | Dialect::Dx, name, parameters } = ty.kind() else {
            return None;
        };
        Some(Self { kind: NodeKind::from_word(name)?, record: parameters.get(0).and_then(Attribute::as_type) })
    }

    /// `dialect` is `resource` or `dx`.
    pub fn ty(self, context: &'c Context, dialect: Dialect) -> Type<'c> {
        context.table_type(dialect, self.kind.word(), self.record.map(Attribute::from))
    }

    /// Checks the type that this was read from.
    pub fn verify(self, ty: Type<'c>) -> Verdict {
        let is_spelt = [Dialect::Resource, Dialect::Dx].iter().any(|&dialect| self.ty(ty.context(), dialect) == ty);
        require!(is_spelt, "an object of a work graph has no parameter but its record");
        require!(self.record.is_none() == self.kind.is_empty(), "an empty node object, and no other, lacks a record");
        let is_opaque = |part: Type<'_>| {
            !matches!(part.kind(), TypeKind::Scalar(_) | TypeKind::Signless(_)) && part.part_count().is_none()
        };
        let is_plain = |record: Type<'_>| record.members().is_some() && !record.contains(&is_opaque);
        require!(self.record.is_none_or(is_plain), "a record is a struct of numbers");
        Ok(())
    }
}
