//! The bindings and buffers of a shader or library.

use super::buffers::Buffer;
use super::{Name, find, invalid};
use crate::com::{Member, NarrowText, Out, Raw, Result, Status};
use hlsl_dxil::numbers::BINDING_ORDER;
use hlsl_dxil::program::{Annotations, Program, Resource};
use hlsl_mlir::language::{Access, Normalization, RegisterClass, ResourceKind, Scalar};

/// `D3D12_SHADER_INPUT_BIND_DESC`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct BindingDescription {
    name: Raw,
    kind: u32,
    register: u32,
    count: u32,
    flags: u32,
    return_type: u32,
    dimension: u32,
    samples: u32,
    space: u32,
    id: u32,
}

/// A resource's class, and its number within that.
pub(super) type Key = (RegisterClass, u32);

pub(super) struct Resources {
    pub(super) bindings: Vec<(Key, Name, BindingDescription)>,
    pub(super) buffers: Vec<(Key, Member<Buffer>)>,
}

impl Resources {
    pub(super) fn new(program: &Program, annotations: &Annotations) -> Self {
        use RegisterClass::*;

        let key = |resource: &Resource| (resource.properties.class(), resource.id);
        let binding = |resource: &Resource| {
            let name = Name::new(&resource.name);
            let description = describe(resource, name.raw());
            (key(resource), name, description)
        };
        let buffers =
            [ConstantBuffer, UnorderedAccess, ShaderResource].into_iter().flat_map(|class| program.resources(class));
        Self {
            bindings: BINDING_ORDER.into_iter().flat_map(|class| program.resources(class)).map(binding).collect(),
            buffers: buffers
                .filter_map(|resource| Some((key(resource), Buffer::of(program, annotations, resource)?)))
                .collect(),
        }
    }

    pub(super) fn buffer(&self, index: Option<usize>) -> Raw {
        index.and_then(|index| self.buffers.get(index)).map_or_else(invalid::buffer, |(_, buffer)| buffer.raw())
    }

    pub(super) fn buffer_by_name(&self, name: NarrowText) -> Raw {
        find(&self.buffers, name, |(_, buffer)| &buffer.name).map_or_else(invalid::buffer, |(_, buffer)| buffer.raw())
    }

    pub(super) fn variable_by_name(&self, name: NarrowText) -> Raw {
        let variables = self.buffers.iter().flat_map(|(_, buffer)| &buffer.variables);
        find(variables, name, |variable| &variable.name).map_or_else(invalid::variable, Member::raw)
    }

    pub(super) fn binding(&self, index: Option<usize>, description: Out<BindingDescription>) -> Result {
        let (.., found) = index.and_then(|index| self.bindings.get(index)).ok_or(Status::INVALID_ARGUMENT)?;
        description.set(*found)
    }

    pub(super) fn binding_by_name(&self, name: NarrowText, description: Out<BindingDescription>) -> Result {
        name.get()?;
        description.set(find(&self.bindings, name, |(_, name, _)| name).ok_or(Status::NOT_FOUND)?.2)
    }
}

fn describe(resource: &Resource, name: Raw) -> BindingDescription {
    const USER_PACKED: u32 = 1;
    const COMPARISON_SAMPLER: u32 = 2;

    let Resource { id, binding, properties, .. } = *resource;
    let kind = properties.kind;
    BindingDescription {
        name,
        kind: input_type(resource),
        register: binding.register,
        // As in FXC, only constant buffers say "unbounded" with -1.
        count: binding.count.unwrap_or(if kind == ResourceKind::ConstantBuffer { u32::MAX } else { 0 }),
        flags: match kind {
            _ if kind.is_constant_block() => USER_PACKED,
            ResourceKind::ComparisonSampler => COMPARISON_SAMPLER,
            _ => (properties.components.saturating_sub(1) & 3) << 2,
        },
        return_type: return_type(resource),
        dimension: dimension(kind),
        samples: match kind {
            _ if kind.is_multisampled() => properties.samples,
            _ if kind.is_structured() => properties.size,
            _ if kind.axes() > 0 || kind == ResourceKind::AccelerationStructure => u32::MAX,
            _ => 0,
        },
        space: binding.space,
        id,
    }
}

/// `D3D_SHADER_INPUT_TYPE`.
fn input_type(Resource { properties, .. }: &Resource) -> u32 {
    match (properties.kind, properties.access != Access::Read) {
        (ResourceKind::ConstantBuffer, _) => 0,
        (ResourceKind::TextureBuffer, _) => 1,
        (kind, _) if kind.is_sampler() => 3,
        (kind, true) if kind.is_structured() && properties.counter => 11,
        (kind, writable) if kind.is_structured() => 5 + u32::from(writable),
        (ResourceKind::ByteAddressBuffer, writable) => 7 + u32::from(writable),
        (ResourceKind::AccelerationStructure, _) => 12,
        (kind, _) if kind.is_feedback() => 13,
        (_, false) => 2,
        (_, true) => 4,
    }
}

/// `D3D_RESOURCE_RETURN_TYPE`.
fn return_type(Resource { properties, .. }: &Resource) -> u32 {
    match (properties.component, properties.normalization) {
        _ if properties.kind.is_constant_block() || properties.kind.is_sampler() => 0,
        _ if properties.kind == ResourceKind::AccelerationStructure => 3,
        (_, Some(Normalization::Unsigned)) => 1,
        (_, Some(Normalization::Signed)) => 2,
        (Some(Scalar::F64), _) => 7,
        (Some(scalar), _) if scalar.is_signed_integer() => 3,
        (Some(scalar), _) if scalar.is_unsigned_integer() => 4,
        (Some(scalar), _) if scalar.is_float() => 5,
        _ => 6,
    }
}

/// `D3D_SRV_DIMENSION`.
fn dimension(kind: ResourceKind) -> u32 {
    let arrayed = u32::from(kind.is_arrayed());
    match kind.axes() {
        _ if kind.is_structured() || matches!(kind, ResourceKind::TypedBuffer | ResourceKind::ByteAddressBuffer) => 1,
        _ if kind.is_multisampled() => 6 + arrayed,
        _ if kind.is_cube() => 9 + arrayed,
        1 => 2 + arrayed,
        2 => 4 + arrayed,
        3 => 8,
        _ => 0,
    }
}
