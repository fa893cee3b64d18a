//! `ID3D12ShaderReflectionConstantBuffer`, which also describes texture and structured buffers, and its variables.

use super::types::{Type, Types};
use super::{Name, find, invalid};
use crate::com::{Member, NarrowText, NoBase, Out, Raw, Result, interface};
use hlsl_dxil::program::{Annotations, Field, Program, Resource};
use hlsl_mlir::language::ResourceKind;
use std::sync::OnceLock;

interface! {
    ID3D12ShaderReflectionConstantBuffer: NoBase {
        fn get_description(description: Out<BufferDescription>) -> Result;
        fn get_variable_by_index(index: u32) -> Raw;
        fn get_variable_by_name(name: NarrowText) -> Raw;
    }

    ID3D12ShaderReflectionVariable: NoBase {
        fn get_description(description: Out<VariableDescription>) -> Result;
        fn get_type() -> Raw;
        fn get_buffer() -> Raw;
        fn get_interface_slot(index: u32) -> u32;
    }
}

/// `D3D12_SHADER_BUFFER_DESC`.
#[repr(C)]
pub struct BufferDescription {
    name: Raw,
    kind: u32,
    variables: u32,
    size: u32,
    flags: u32,
}

/// `D3D12_SHADER_VARIABLE_DESC`.
#[repr(C)]
pub struct VariableDescription {
    name: Raw,
    offset: u32,
    size: u32,
    flags: u32,
    default_value: Raw,
    /// The first and the count.
    textures: [u32; 2],
    samplers: [u32; 2],
}

/// `D3D_CBUFFER_TYPE`.
const CONSTANTS: u32 = 0;
const TEXTURE_BUFFER: u32 = 1;
const ELEMENT: u32 = 3;

pub(super) struct Buffer {
    pub(super) name: Name,
    kind: u32,
    size: u32,
    pub(super) variables: Vec<Member<Variable>>,
}

pub(super) struct Variable {
    pub(super) name: Name,
    offset: u32,
    size: u32,
    is_used: bool,
    ty: Member<Type>,
    /// The buffer and its kind.
    buffer: OnceLock<(Raw, u32)>,
}

impl Buffer {
    /// None for a resource that has no members.
    pub(super) fn of(program: &Program, annotations: &Annotations, resource: &Resource) -> Option<Member<Self>> {
        let kind = resource.properties.kind;
        let types = Types { annotations, native_16bit: program.native_16bit(), is_structured: kind.is_structured() };
        let class = annotations.of(resource.declared_type(annotations.module()));
        let fields = class.map_or(&[][..], |class| &class.fields);
        let buffer = match kind {
            _ if kind.is_structured() => Self::structured(&types, resource, fields.first()),
            _ if kind.is_constant_block() => Self::block(&types, resource, fields),
            _ => return None,
        };
        let buffer = Member::new::<dyn ID3D12ShaderReflectionConstantBuffer>(buffer);
        buffer.variables.iter().for_each(|variable| _ = variable.buffer.set((buffer.raw(), buffer.kind)));
        Some(buffer)
    }

    fn structured(types: &Types, resource: &Resource, element: Option<&Field>) -> Self {
        let size = resource.properties.size;
        let ty = element.map(|element| types.of(element, 0)).unwrap_or_default();
        let name = resource.name.clone() + &"[0]".repeat(resource.dimensions(types.annotations.module()));
        Self {
            name: Name::new(&name),
            kind: ELEMENT,
            size,
            variables: vec![Variable::new("$Element", 0, size, true, ty)],
        }
    }

    fn block(types: &Types, resource: &Resource, fields: &[Field]) -> Self {
        let is_constant = resource.properties.kind == ResourceKind::ConstantBuffer;
        let variable = |field: &Field| {
            let mut ty = types.of(field, 0);
            // FXC and DXC call the struct of an array of constant buffers an array of one.
            if is_constant && resource.dimensions(types.annotations.module()) > 0 {
                ty.description.elements = 1;
            }
            Variable::new(field.name, field.offset, ty.size, field.used, ty)
        };
        let variables: Vec<_> = fields.iter().map(variable).collect();
        let end = variables.iter().map(|variable| variable.offset.saturating_add(variable.size)).max();
        let (kind, size) =
            if is_constant { (CONSTANTS, resource.properties.size) } else { (TEXTURE_BUFFER, end.unwrap_or(0)) };
        Self { name: Name::new(&resource.name), kind, size: size.saturating_add(15) & !15, variables }
    }
}

impl Variable {
    fn new(name: &str, offset: u32, size: u32, is_used: bool, ty: Type) -> Member<Self> {
        let variable = Self { name: Name::new(name), offset, size, is_used, ty: ty.share(), buffer: OnceLock::new() };
        Member::new::<dyn ID3D12ShaderReflectionVariable>(variable)
    }
}

impl ID3D12ShaderReflectionConstantBuffer for Buffer {
    fn get_description(&self, description: Out<BufferDescription>) -> Result {
        let variables = self.variables.len() as u32;
        description.set(BufferDescription {
            name: self.name.raw(),
            kind: self.kind,
            variables,
            size: self.size,
            flags: 0,
        })
    }

    fn get_variable_by_index(&self, index: u32) -> Raw {
        self.variables.get(index as usize).map_or_else(invalid::variable, Member::raw)
    }

    fn get_variable_by_name(&self, name: NarrowText) -> Raw {
        find(&self.variables, name, |variable| &variable.name).map_or_else(invalid::variable, Member::raw)
    }
}

impl ID3D12ShaderReflectionVariable for Variable {
    fn get_description(&self, description: Out<VariableDescription>) -> Result {
        const USED: u32 = 2;

        let Self { offset, size, is_used, .. } = *self;
        // DXC says "none" with 0 in a constant buffer, and with -1 elsewhere.
        let none = [if matches!(self.buffer.get(), Some((_, CONSTANTS))) { 0 } else { u32::MAX }, 0];
        let (name, flags) = (self.name.raw(), if is_used { USED } else { 0 });
        description.set(VariableDescription {
            name,
            offset,
            size,
            flags,
            default_value: Raw::NULL,
            textures: none,
            samplers: none,
        })
    }

    fn get_type(&self) -> Raw {
        self.ty.raw()
    }

    fn get_buffer(&self) -> Raw {
        self.buffer.get().map_or_else(invalid::buffer, |&(buffer, _)| buffer)
    }

    fn get_interface_slot(&self, _: u32) -> u32 {
        u32::MAX
    }
}
