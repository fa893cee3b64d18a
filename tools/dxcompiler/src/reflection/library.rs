//! `ID3D12LibraryReflection` and its functions.

use super::bindings::{BindingDescription, Resources};
use super::{Name, invalid, requirements, version};
use crate::com::{Com, IUnknown, Member, NarrowText, NoBase, Out, Raw, Result, interface, object};
use hlsl_dxil::LibraryFunction;
use hlsl_dxil::bitcode::Module;
use hlsl_dxil::program::Program;
use std::sync::Arc;

interface! {
    ID3D12LibraryReflection: IUnknown = 0x8e349d19_54db_4a56_9dc9_119d87bdb804 {
        fn get_description(description: Out<LibraryDescription>) -> Result;
        fn get_function_by_index(index: i32) -> Raw;
    }

    ID3D12FunctionReflection: NoBase {
        fn get_description(description: Out<FunctionDescription>) -> Result;
        fn get_constant_buffer_by_index(index: u32) -> Raw;
        fn get_constant_buffer_by_name(name: NarrowText) -> Raw;
        fn get_binding(index: u32, description: Out<BindingDescription>) -> Result;
        fn get_variable_by_name(name: NarrowText) -> Raw;
        fn get_binding_by_name(name: NarrowText, description: Out<BindingDescription>) -> Result;
        fn get_parameter(index: i32) -> Raw;
    }
}

/// `D3D12_LIBRARY_DESC`.
#[repr(C)]
pub struct LibraryDescription {
    creator: Raw,
    flags: u32,
    functions: u32,
}

/// `D3D12_FUNCTION_DESC`.
#[repr(C)]
#[derive(Default)]
pub struct FunctionDescription {
    version: u32,
    creator: Raw,
    flags: u32,
    buffers: u32,
    bindings: u32,
    statistics: [u32; 21],
    minimum_feature_level: u32,
    requirements: u64,
    name: Raw,
    parameters: i32,
    has_result: u32,
    has_level_9_shaders: [u32; 2],
}

struct Library(Vec<Member<Function>>);

struct Function {
    name: Name,
    version: u32,
    requirements: u64,
    resources: Arc<Resources>,
    /// The places of those that it uses.
    bindings: Vec<usize>,
    buffers: Vec<usize>,
}

pub(super) fn create(
    module: &Module,
    program: &Program,
    mut functions: Vec<LibraryFunction>,
    resources: Resources,
) -> Com {
    // DXC leaves this bit of the optional features out, and keeps the others.
    const USES_DERIVATIVES: u64 = 1 << 40;

    let resources = Arc::new(resources);
    functions.sort_by(|left, right| left.name.cmp(&right.name));
    let describe = |function: LibraryFunction| {
        let is_early =
            program.entry_point(module, &function.name).is_some_and(|entry| entry.properties.early_depth_stencil);
        let keys = function.resources.iter();
        Member::new::<dyn ID3D12FunctionReflection>(Function {
            name: Name::new(&function.name),
            version: version(function.stage, program.profile.model),
            requirements: requirements(function.features & !USES_DERIVATIVES, is_early),
            bindings: keys
                .clone()
                .filter_map(|key| resources.bindings.iter().position(|binding| binding.0 == *key))
                .collect(),
            buffers: keys.filter_map(|key| resources.buffers.iter().position(|buffer| buffer.0 == *key)).collect(),
            resources: Arc::clone(&resources),
        })
    };
    object!(Library(functions.into_iter().map(describe).collect()) => ID3D12LibraryReflection)
}

impl ID3D12LibraryReflection for Library {
    fn get_description(&self, description: Out<LibraryDescription>) -> Result {
        description.set(LibraryDescription { creator: Raw::NULL, flags: 0, functions: self.0.len() as u32 })
    }

    fn get_function_by_index(&self, index: i32) -> Raw {
        self.0.get(index as usize).map_or_else(invalid::function, Member::raw)
    }
}

impl ID3D12FunctionReflection for Function {
    fn get_description(&self, description: Out<FunctionDescription>) -> Result {
        description.set(FunctionDescription {
            version: self.version,
            buffers: self.buffers.len() as u32,
            bindings: self.bindings.len() as u32,
            requirements: self.requirements,
            name: self.name.raw(),
            ..Default::default()
        })
    }

    fn get_constant_buffer_by_index(&self, index: u32) -> Raw {
        self.resources.buffer(self.buffers.get(index as usize).copied())
    }

    fn get_constant_buffer_by_name(&self, name: NarrowText) -> Raw {
        self.resources.buffer_by_name(name)
    }

    fn get_binding(&self, index: u32, description: Out<BindingDescription>) -> Result {
        self.resources.binding(self.bindings.get(index as usize).copied(), description)
    }

    fn get_variable_by_name(&self, name: NarrowText) -> Raw {
        self.resources.variable_by_name(name)
    }

    fn get_binding_by_name(&self, name: NarrowText, description: Out<BindingDescription>) -> Result {
        self.resources.binding_by_name(name, description)
    }

    /// DXIL does not describe parameters.
    fn get_parameter(&self, _: i32) -> Raw {
        invalid::parameter()
    }
}
