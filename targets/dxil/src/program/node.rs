//! A node of metadata, read by the places of its operands.

use crate::bitcode::{Metadata, MetadataId, Module, Value, ValueId};
use crate::budget::Budget;
use crate::error::{ReadError, Result};

/// A list of metadata. One that is absent reads as empty.
#[derive(Clone, Copy)]
pub struct Node<'m> {
    module: &'m Module,
    operands: &'m [Option<MetadataId>],
}

pub(crate) fn corrupt(reason: impl Into<String>) -> ReadError {
    ReadError::Metadata(reason.into())
}

/// The bytes that a piece of metadata counts for, without what it refers to.
fn own_size(metadata: &Metadata) -> usize {
    match metadata {
        Metadata::String(text) => size_of::<String>() + text.len(),
        _ => size_of::<Value>() + metadata.operands().map_or(0, size_of_val),
    }
}

/// What may be made of a module's metadata.
pub(super) fn budget_for(module: &Module) -> Budget {
    // Bitcode is denser than the model.
    Budget::for_input(module.metadata.iter().map(own_size).sum::<usize>() / 8)
}

/// Checks that the `dx.*` metadata is of a bearable size when each node that is shared is written out each time.
pub(super) fn check_size(module: &Module) -> Result<()> {
    const DEEPEST: u32 = 32;

    fn visit(module: &Module, id: MetadataId, depth: u32, budget: &Budget) -> Result<()> {
        if depth > DEEPEST {
            return Err(corrupt("it nests too deeply"));
        }
        let metadata = &module.metadata[id as usize];
        budget.spend(own_size(metadata))?;
        metadata.operands().into_iter().flatten().flatten().try_for_each(|&id| visit(module, id, depth + 1, budget))
    }
    let budget = budget_for(module);
    let lists = module.named_metadata.iter().filter(|(name, _)| name.starts_with("dx."));
    lists.flat_map(|(_, nodes)| nodes).try_for_each(|&id| visit(module, id, 0, &budget))
}

impl<'m> Node<'m> {
    /// The node at a place. Metadata that is no plain node reads as empty too.
    pub fn new(module: &'m Module, id: Option<MetadataId>) -> Self {
        Self { module, operands: id.and_then(|id| module.metadata[id as usize].operands()).unwrap_or_default() }
    }

    /// The nodes that the module lists under a name such as `dx.entryPoints`.
    pub fn named(module: &'m Module, name: &str) -> impl Iterator<Item = Self> {
        let lists = module.named_metadata.iter().filter(move |list| list.0 == name);
        lists.flat_map(move |(_, nodes)| nodes.iter().map(move |&id| Self::new(module, Some(id))))
    }

    pub fn len(self) -> usize {
        self.operands.len()
    }

    pub fn is_empty(self) -> bool {
        self.operands.is_empty()
    }

    pub(crate) fn id(self, index: usize) -> Option<MetadataId> {
        *self.operands.get(index)?
    }

    fn operand(self, index: usize) -> Option<&'m Metadata> {
        self.id(index).map(|id| &self.module.metadata[id as usize])
    }

    /// An operand that is a node.
    pub fn node(self, index: usize) -> Self {
        Self::new(self.module, self.id(index))
    }

    /// Each operand as a node.
    pub fn nodes(self) -> impl Iterator<Item = Self> {
        (0..self.len()).map(move |index| self.node(index))
    }

    /// An operand that is a constant, a global or a function.
    pub fn value(self, index: usize) -> Option<Value> {
        match self.operand(index)? {
            Metadata::Value(value) => Some(*value),
            _ => None,
        }
    }

    /// The place of a function in the module.
    pub fn function(self, index: usize) -> Option<u32> {
        match self.value(index)?.id {
            ValueId::Function(place) => Some(place),
            _ => None,
        }
    }

    /// The bits of a number.
    pub fn bits(self, index: usize) -> Result<u64> {
        self.value(index).and_then(|value| self.module.bits(value)).ok_or_else(|| corrupt("a number is missing"))
    }

    /// The low 32 bits of a number.
    pub fn word(self, index: usize) -> Result<u32> {
        self.bits(index).map(|bits| bits as u32)
    }

    /// The first operands, as numbers.
    pub fn words<const N: usize>(self) -> Result<[u32; N]> {
        let mut words = [0; N];
        for (index, word) in words.iter_mut().enumerate() {
            *word = self.word(index)?;
        }
        Ok(words)
    }

    /// An operand that is a string.
    pub fn text(self, index: usize) -> Result<&'m str> {
        match self.operand(index) {
            Some(Metadata::String(text)) => Ok(text),
            _ => Err(corrupt("a text is missing")),
        }
    }

    /// The operands from this place on.
    pub fn from(self, index: usize) -> Self {
        Self { operands: self.operands.get(index..).unwrap_or_default(), ..self }
    }

    /// In a list of tags that are each followed by a value, the operands from this tag's value on.
    pub(crate) fn tagged(self, tag: u32) -> Option<Self> {
        (0..self.len()).step_by(2).find(|&index| self.word(index) == Ok(tag)).map(|index| self.from(index + 1))
    }

    pub(crate) fn tagged_word(self, tag: u32) -> Result<Option<u32>> {
        self.tagged(tag).map(|value| value.word(0)).transpose()
    }
}
