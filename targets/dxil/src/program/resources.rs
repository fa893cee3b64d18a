//! The records of resources, and the words with which `annotateHandle` describes one.

use super::node::{Node, corrupt};
use super::{component, decode, nth};
use crate::bitcode::{Module, Type, TypeId, Value};
use crate::error::Result;
use crate::metadata::tag;
use crate::numbers;
use hlsl_dx_dialect::{Binding, ResourceProperties};
use hlsl_language::{Access, RegisterClass, ResourceKind};

/// A resource, or an array of them, that the program declares.
#[derive(Clone, Debug)]
pub struct Resource {
    /// Its number within its class, by which `createHandle` names it.
    pub id: u32,
    /// Empty if reflection has been stripped.
    pub name: String,
    /// In a library, its variable. In a shader, an undefined pointer to its type.
    pub symbol: Value,
    /// In a library, the space and the register may be `u32::MAX`, for none yet.
    pub binding: Binding,
    /// The records tell no append or consume buffer from a structured one, and give no alignment.
    pub properties: ResourceProperties,
    pub has_64bit_atomics: bool,
}

impl Resource {
    pub(super) fn read(module: &Module, class: RegisterClass, node: Node) -> Result<Self> {
        let mut properties = match class {
            RegisterClass::ShaderResource => ResourceProperties {
                samples: node.word(7)?,
                ..ResourceProperties::new(kind(node.word(6)?)?, Access::Read)
            },
            RegisterClass::UnorderedAccess => {
                let [number, coherent, counter, ordered] = node.from(6).words()?;
                let access = if ordered == 0 { Access::Write } else { Access::Ordered };
                ResourceProperties {
                    coherent: coherent != 0,
                    counter: counter != 0,
                    ..ResourceProperties::new(kind(number)?, access)
                }
            }
            RegisterClass::ConstantBuffer => ResourceProperties {
                size: node.word(6)?,
                ..ResourceProperties::new(ResourceKind::ConstantBuffer, Access::Read)
            },
            RegisterClass::Sampler => ResourceProperties::new(sampler(node.word(6)? == 1), Access::Read),
        };
        if properties.class() != class {
            return Err(corrupt("a resource is in the list of another class"));
        }
        let symbol = node.value(1).ok_or_else(|| corrupt("a resource has no symbol"))?;
        let tags = node.node(node.len() - 1);
        if properties.kind.has_texels() {
            let (scalar, normalization) = component(tags.tagged_word(tag::TEXEL_TYPE)?.unwrap_or(0))?;
            (properties.component, properties.normalization) = (Some(scalar), normalization);
            properties.components = match contents(module, declared_type(module, symbol)).map(|ty| module.ty(ty)) {
                Some(Type::Vector(length, _)) => *length,
                _ => 1,
            };
        } else if properties.kind.is_structured() {
            properties.size = tags.tagged_word(tag::STRIDE)?.unwrap_or(0);
        } else if properties.kind.is_feedback() {
            properties.feedback = Some(nth(tags.tagged_word(tag::FEEDBACK)?.unwrap_or(0), "the kind of feedback")?);
        }
        let [space, register, count] = node.from(3).words()?;
        Ok(Self {
            id: node.word(0)?,
            name: node.text(2)?.to_owned(),
            symbol,
            binding: Binding { space, register, count: (count != u32::MAX).then_some(count) },
            properties,
            has_64bit_atomics: properties.class() == RegisterClass::UnorderedAccess
                && tags.tagged_word(tag::ATOMIC_64)? == Some(1),
        })
    }

    /// The struct that stands for one resource of the array: the members of a constant buffer, or the resource's class.
    pub fn declared_type(&self, module: &Module) -> TypeId {
        declared_type(module, self.symbol)
    }

    /// How many dimensions its array has.
    pub fn dimensions(&self, module: &Module) -> usize {
        let types = std::iter::successors(Some(module.ty(self.symbol.ty)), |ty| match **ty {
            Type::Pointer { pointee: inner, .. } | Type::Array(_, inner) => Some(module.ty(inner)),
            _ => None,
        });
        types.filter(|ty| matches!(ty, Type::Array(..))).count()
    }

    /// The type of a texel, or of an element of a structured buffer.
    pub fn contents(&self, module: &Module) -> Option<TypeId> {
        contents(module, self.declared_type(module))
    }
}

fn declared_type(module: &Module, symbol: Value) -> TypeId {
    let mut ty = symbol.ty;
    while let Type::Pointer { pointee: inner, .. } | Type::Array(_, inner) = *module.ty(ty) {
        ty = inner;
    }
    ty
}

fn contents(module: &Module, class: TypeId) -> Option<TypeId> {
    match module.ty(class) {
        Type::Struct { fields, .. } => fields.first().copied(),
        _ => None,
    }
}

/// What the two words of an `annotateHandle` say.
pub fn annotated_properties([basic, detail]: [u32; 2]) -> Result<ResourceProperties> {
    let [writable, ordered, coherent, special] = [12, 13, 14, 15].map(|bit| basic >> bit & 1 == 1);
    let access = match (writable, ordered) {
        (false, _) => Access::Read,
        (true, false) => Access::Write,
        (true, true) => Access::Ordered,
    };
    let mut properties = ResourceProperties { coherent, ..ResourceProperties::new(kind(basic & 0xFF)?, access) };
    if properties.kind.is_sampler() {
        properties.kind = sampler(special);
    } else if properties.kind.is_feedback() {
        properties.feedback = Some(nth(detail, "the kind of feedback")?);
    } else if properties.kind.has_texels() {
        let [ty, components, samples, _] = detail.to_le_bytes().map(u32::from);
        let (scalar, normalization) = component(ty)?;
        properties = ResourceProperties { component: Some(scalar), normalization, components, samples, ..properties };
    } else {
        let alignment = Some(basic >> 8 & 0xF).filter(|&logarithm| logarithm > 0).map_or(0, |logarithm| 1 << logarithm);
        properties = ResourceProperties { size: detail, alignment, counter: special, ..properties };
    }
    Ok(properties)
}

fn kind(number: u32) -> Result<ResourceKind> {
    // 0 is the invalid kind, which those of Vulkan have.
    decode(if number == 0 { u32::MAX } else { number }, "the kind of resource", numbers::resource_kind)
}

fn sampler(compares: bool) -> ResourceKind {
    if compares { ResourceKind::ComparisonSampler } else { ResourceKind::Sampler }
}
