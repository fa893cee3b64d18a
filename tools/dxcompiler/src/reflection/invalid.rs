//! The objects that stand for what is not there. A host chains calls through them, and fails at `GetDesc`.

use super::bindings::BindingDescription;
use super::buffers::{
    BufferDescription, ID3D12ShaderReflectionConstantBuffer, ID3D12ShaderReflectionVariable, VariableDescription,
};
use super::library::{FunctionDescription, ID3D12FunctionReflection};
use super::types::{ID3D12ShaderReflectionType, TypeDescription};
use crate::com::{Member, NarrowText, NoBase, Out, Raw, Result, Status, interface};
use std::sync::LazyLock;

interface! {
    ID3D12FunctionParameterReflection: NoBase {
        fn get_description(description: Raw) -> Result;
    }
}

struct Invalid;

macro_rules! shared {
    ($($name:ident: $interface:ident,)*) => {$(
        pub(super) fn $name() -> Raw {
            static OBJECT: LazyLock<Member<Invalid>> = LazyLock::new(|| Member::new::<dyn $interface>(Invalid));
            OBJECT.raw()
        }
    )*};
}

shared! {
    ty: ID3D12ShaderReflectionType,
    variable: ID3D12ShaderReflectionVariable,
    buffer: ID3D12ShaderReflectionConstantBuffer,
    function: ID3D12FunctionReflection,
    parameter: ID3D12FunctionParameterReflection,
}

impl ID3D12ShaderReflectionType for Invalid {
    fn get_description(&self, _: Out<TypeDescription>) -> Result {
        Err(Status::FAILED)
    }

    fn get_member_type_by_index(&self, _: u32) -> Raw {
        ty()
    }

    fn get_member_type_by_name(&self, _: NarrowText) -> Raw {
        ty()
    }

    fn get_member_type_name(&self, _: u32) -> Raw {
        Raw::of(c"$Invalid".as_ptr())
    }

    fn is_equal(&self, _: Raw) -> Result {
        Err(Status::FAILED)
    }

    fn get_subtype(&self) -> Raw {
        ty()
    }

    fn get_base_class(&self) -> Raw {
        ty()
    }

    fn get_interface_count(&self) -> u32 {
        0
    }

    fn get_interface_by_index(&self, _: u32) -> Raw {
        ty()
    }

    fn is_of_type(&self, _: Raw) -> Result {
        Err(Status::FAILED)
    }

    fn implements_interface(&self, _: Raw) -> Result {
        Err(Status::FAILED)
    }
}

impl ID3D12ShaderReflectionVariable for Invalid {
    fn get_description(&self, _: Out<VariableDescription>) -> Result {
        Err(Status::FAILED)
    }

    fn get_type(&self) -> Raw {
        ty()
    }

    fn get_buffer(&self) -> Raw {
        buffer()
    }

    fn get_interface_slot(&self, _: u32) -> u32 {
        u32::MAX
    }
}

impl ID3D12ShaderReflectionConstantBuffer for Invalid {
    fn get_description(&self, _: Out<BufferDescription>) -> Result {
        Err(Status::FAILED)
    }

    fn get_variable_by_index(&self, _: u32) -> Raw {
        variable()
    }

    fn get_variable_by_name(&self, _: NarrowText) -> Raw {
        variable()
    }
}

impl ID3D12FunctionReflection for Invalid {
    fn get_description(&self, _: Out<FunctionDescription>) -> Result {
        Err(Status::FAILED)
    }

    fn get_constant_buffer_by_index(&self, _: u32) -> Raw {
        buffer()
    }

    fn get_constant_buffer_by_name(&self, _: NarrowText) -> Raw {
        buffer()
    }

    fn get_binding(&self, _: u32, _: Out<BindingDescription>) -> Result {
        Err(Status::FAILED)
    }

    fn get_variable_by_name(&self, _: NarrowText) -> Raw {
        variable()
    }

    fn get_binding_by_name(&self, _: NarrowText, _: Out<BindingDescription>) -> Result {
        Err(Status::FAILED)
    }

    fn get_parameter(&self, _: i32) -> Raw {
        parameter()
    }
}

impl ID3D12FunctionParameterReflection for Invalid {
    fn get_description(&self, _: Raw) -> Result {
        Err(Status::FAILED)
    }
}
