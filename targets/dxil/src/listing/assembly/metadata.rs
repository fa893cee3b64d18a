//! Nodes of metadata, which are numbered in the order in which they are first reached.

use super::values::quoted;
use super::{Printer, debug};
use crate::bitcode::{Location, Metadata, MetadataId, Module};
use crate::listing::joined;

/// A node that has a number in the listing.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Numbered {
    Stored(MetadataId),
    /// The record of a `DILocation` that is not distinct. Instructions have these too, outside the list of metadata.
    Location([u64; 5]),
}

impl Numbered {
    pub(super) fn of_location(at: Location) -> Self {
        Self::Location([0, at.line, at.column, at.scope, at.inlined_at.map_or(0, |id| id + 1)].map(u64::from))
    }

    /// None for a string or a value.
    fn of(module: &Module, id: MetadataId) -> Option<Self> {
        match &module.metadata[id as usize] {
            Metadata::String(_) | Metadata::Value(_) => None,
            Metadata::Debug { code: debug::LOCATION, operands } if operands.first() == Some(&0) => {
                Some(operands[..].try_into().map_or(Self::Stored(id), Self::Location))
            }
            _ => Some(Self::Stored(id)),
        }
    }

    fn metadata(self, module: &Module) -> std::borrow::Cow<'_, Metadata> {
        use std::borrow::Cow;
        match self {
            Self::Stored(id) => Cow::Borrowed(&module.metadata[id as usize]),
            Self::Location(record) => Cow::Owned(Metadata::Debug { code: debug::LOCATION, operands: record.to_vec() }),
        }
    }
}

/// The metadata that a node names, in LLVM's order.
pub(super) fn children(module: &Module, node: &Metadata) -> Vec<MetadataId> {
    match node {
        Metadata::Debug { code, operands } => debug::children(module, *code, operands),
        _ => node.operands().into_iter().flatten().flatten().copied().collect(),
    }
}

impl Printer<'_> {
    pub(super) fn number_metadata(&mut self, id: MetadataId) {
        Numbered::of(self.module, id).map(|node| self.number_node(node));
    }

    /// Numbers a node and all that it reaches, and gives its name.
    pub(super) fn number_node(&mut self, root: Numbered) -> String {
        let mut pending = vec![root];
        while let Some(node) = pending.pop() {
            if self.nodes.insert(node) {
                let children = children(self.module, &node.metadata(self.module));
                pending.extend(children.into_iter().rev().filter_map(|id| Numbered::of(self.module, id)));
            }
        }
        self.node_name(Some(root))
    }

    fn node_name(&self, node: Option<Numbered>) -> String {
        node.and_then(|node| self.nodes.get_index_of(&node))
            .map_or("<badref>".to_owned(), |number| format!("!{number}"))
    }

    /// Metadata as an operand.
    pub(super) fn metadata(&self, id: Option<MetadataId>) -> String {
        let Some(id) = id else { return "null".to_owned() };
        match &self.module.metadata[id as usize] {
            Metadata::String(text) => self.budget.text(|| format!("!{}", quoted(text.bytes()))),
            Metadata::Value(value) => self.typed(*value),
            _ => self.node_name(Numbered::of(self.module, id)),
        }
    }

    pub(super) fn named_metadata(&self, name: &str, nodes: &[MetadataId]) -> String {
        format!("!{name} = !{{{}}}", joined(nodes.iter().map(|&id| self.metadata(Some(id))), ", "))
    }

    /// The definition of a node.
    pub(super) fn node(&self, node: Numbered) -> String {
        let list = |operands: &[Option<MetadataId>]| joined(operands.iter().map(|&id| self.metadata(id)), ", ");
        match &*node.metadata(self.module) {
            Metadata::Debug { code, operands } => self.debug_node(*code, operands),
            Metadata::Distinct(operands) => format!("distinct !{{{}}}", list(operands)),
            other => format!("!{{{}}}", list(other.operands().unwrap_or_default())),
        }
    }
}
