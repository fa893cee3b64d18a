//! Questions that those who read a module ask of it.

use super::{Attribute, AttributeGroup, Constant, Instruction, Metadata, MetadataId, Module, Type, TypeId};
use super::{BlockId, Value, ValueId};
use smallvec::{SmallVec, smallvec};

impl Module {
    pub fn ty(&self, id: TypeId) -> &Type {
        &self.types[id as usize]
    }

    pub fn constant(&self, value: Value) -> Option<&Constant> {
        match value.id {
            ValueId::Constant(place) => Some(&self.constants[place as usize].1),
            _ => None,
        }
    }

    /// The bits of a constant number, with zeros above its width.
    pub fn bits(&self, value: Value) -> Option<u64> {
        let (Type::Integer(width) | Type::Float(width)) = self.ty(value.ty) else { return None };
        match *self.constant(value)? {
            Constant::Zero => Some(0),
            Constant::Integer(number) => Some(number as u64 & u64::MAX >> (64 - width)),
            Constant::Float(bits) => Some(bits),
            _ => None,
        }
    }

    /// Of a list of attributes, those at this place.
    pub fn attributes_at(&self, list: Option<u32>, place: u32) -> &[Attribute] {
        let group = list.and_then(|list| self.attributes[list as usize].iter().find(|group| group.place == place));
        group.map_or(&[], |group| &group.attributes)
    }

    /// Of a list of attributes, those of the function itself.
    pub fn function_attributes(&self, list: Option<u32>) -> &[Attribute] {
        self.attributes_at(list, AttributeGroup::FUNCTION)
    }
}

impl Type {
    /// The types that it is made of.
    pub fn parts(&self) -> impl DoubleEndedIterator<Item = TypeId> {
        let (first, others): (_, &[TypeId]) = match self {
            Self::Pointer { pointee: part, .. } | Self::Array(_, part) | Self::Vector(_, part) => (Some(*part), &[]),
            Self::Struct { fields, .. } => (None, fields),
            Self::Function { result, parameters } => (Some(*result), parameters),
            _ => (None, &[]),
        };
        first.into_iter().chain(others.iter().copied())
    }
}

impl Constant {
    pub fn operands(&self) -> &[Value] {
        match self {
            Self::Aggregate(elements) => elements,
            Self::Cast(_, value) => std::slice::from_ref(value),
            Self::Address(address) => &address.operands,
            _ => &[],
        }
    }
}

impl Metadata {
    /// The operands of a plain node.
    pub fn operands(&self) -> Option<&[Option<MetadataId>]> {
        match self {
            Self::Node(operands) | Self::Distinct(operands) => Some(operands),
            _ => None,
        }
    }
}

impl Instruction {
    /// The values that it uses, in LLVM's order.
    pub fn operands(&self) -> SmallVec<[Value; 8]> {
        match *self {
            Self::Binary { left, right, .. } | Self::Compare { left, right, .. } => smallvec![left, right],
            Self::Cast { value, .. } | Self::Return(Some(value)) => smallvec![value],
            Self::Select { condition, then, otherwise } => smallvec![condition, then, otherwise],
            Self::Extract { aggregate, .. } => smallvec![aggregate],
            Self::Insert { aggregate, value, .. } => smallvec![aggregate, value],
            Self::ExtractElement { vector, index } => smallvec![vector, index],
            Self::InsertElement { vector, value, index } => smallvec![vector, value, index],
            Self::Shuffle { left, right, mask } => smallvec![left, right, mask],
            Self::Call { callee, ref arguments, .. } => arguments.iter().copied().chain([callee]).collect(),
            Self::Allocate { count, .. } => smallvec![count],
            Self::Address(ref address) => address.operands.iter().copied().collect(),
            Self::Load { pointer, .. } => smallvec![pointer],
            Self::Store { pointer, value, .. } => smallvec![value, pointer],
            Self::Atomic { pointer, value, .. } => smallvec![pointer, value],
            Self::CompareExchange { pointer, expected, value } => smallvec![pointer, expected, value],
            Self::Phi { ref incoming, .. } => incoming.iter().map(|&(value, _)| value).collect(),
            Self::Branch { condition, .. } => smallvec![condition],
            Self::Switch { value, ref cases, .. } => {
                [value].into_iter().chain(cases.iter().map(|case| case.0)).collect()
            }
            Self::Jump(_) | Self::Return(None) | Self::Unreachable => SmallVec::new(),
        }
    }

    /// The blocks that it may go to.
    pub fn successors(&self) -> SmallVec<[BlockId; 4]> {
        match *self {
            Self::Jump(target) => smallvec![target],
            Self::Branch { then, otherwise, .. } => smallvec![then, otherwise],
            Self::Switch { default, ref cases, .. } => {
                [default].into_iter().chain(cases.iter().map(|case| case.1)).collect()
            }
            _ => SmallVec::new(),
        }
    }
}
