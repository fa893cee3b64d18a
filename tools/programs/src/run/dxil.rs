//! Prepares DXIL for the runner, which takes SPIR-V.

use crate::program::Failure;
use hlsl_mlir::language::{DescriptorBinding, RegisterBinding};
use hlsl_mlir::reflection::{Binding, Reflection, Resource, ScalarType, Type};
use hlsl_mlir::translate::{self, Format};
use hlsl_mlir::{Extension, Settings, Source};
use hlsl_runner::{Field, Script};

/// The bindings before this one are left to counters.
const FIRST_BINDING: usize = 64;

/// Translates the containers of one run. A resource gets the same binding in each, whatever its registers are.
pub struct Translator {
    settings: Settings,
    names: Vec<String>,
}

impl Translator {
    pub fn new(settings: &Settings) -> Self {
        let mut settings = settings.clone();
        settings.options.vulkan.shifts.clear();
        // Its passes have run when the container was made.
        settings.extension = Extension::NONE;
        Self { settings, names: Vec::new() }
    }

    /// Gives SPIR-V, whose buffers are only words. So the script learns their types from the container's reflection.
    pub fn translate(&mut self, container: Source<'_>, script: &mut Script) -> Result<Vec<u8>, Failure> {
        let reflection = Reflection::of_object(container.contents)
            .map_err(|error| Failure::new(format!("'{}': {error}", container.name)))?;
        self.settings.options.vulkan.register_bindings =
            reflection.resources.iter().filter_map(|resource| self.bind(resource)).collect();
        for resource in &reflection.resources {
            let Some(contents) = &resource.contents else { continue };
            if resource.kind.is_structured() {
                script.declare_elements(&resource.name, field("", contents, 0), resource.size.unwrap_or(0) as usize);
            } else {
                let members = contents.members().iter().map(|member| field(&member.name, &member.ty, member.offset));
                script.declare_members(&resource.name, members.collect());
            }
        }
        Ok(translate::from_dxil(container, &self.settings, Format::Spirv)?.bytes)
    }

    fn bind(&mut self, resource: &Resource) -> Option<RegisterBinding> {
        let Binding::Register { class, space, register } = resource.binding else { return None };
        let name = if resource.name.is_empty() { format!("{class}{register} {space}") } else { resource.name.clone() };
        let place = self.names.iter().position(|known| *known == name).unwrap_or(self.names.len());
        self.names.extend((place == self.names.len()).then_some(name));
        let descriptor = DescriptorBinding { set: 0, binding: (FIRST_BINDING + place) as u32 };
        Some(RegisterBinding { class, register, space, descriptor })
    }
}

fn field(name: &str, ty: &Type, offset: u32) -> Field {
    let mut numbers = Vec::new();
    add_numbers(ty, offset as usize, &mut numbers);
    Field { name: name.to_owned(), numbers }
}

/// A matrix goes row by row, however it is stored.
fn add_numbers(ty: &Type, at: usize, numbers: &mut Vec<(usize, &'static str)>) {
    let mut grid = |scalar: ScalarType, [rows, columns, row_stride, column_stride]: [u32; 4]| {
        let offsets =
            (0..rows).flat_map(|row| (0..columns).map(move |column| row * row_stride + column * column_stride));
        numbers.extend(offsets.map(|offset| (at + offset as usize, spelling(scalar))));
    };
    match *ty {
        Type::Scalar { scalar } => grid(scalar, [1, 1, 0, 0]),
        Type::Vector { scalar, length } => grid(scalar, [1, length, 0, scalar.size()]),
        Type::Matrix { scalar, rows, columns, row_major: true, stride } => {
            grid(scalar, [rows, columns, stride, scalar.size()])
        }
        Type::Matrix { scalar, rows, columns, stride, .. } => grid(scalar, [rows, columns, scalar.size(), stride]),
        Type::Array { length, stride, ref element } => {
            (0..length.unwrap_or(0) as usize)
                .for_each(|index| add_numbers(element, at + index * stride as usize, numbers));
        }
        _ => ty.members().iter().for_each(|member| add_numbers(&member.ty, at + member.offset as usize, numbers)),
    }
}

/// The word by which a script names a type.
fn spelling(scalar: ScalarType) -> &'static str {
    match scalar {
        ScalarType::Int16 => "int16",
        ScalarType::Uint16 => "uint16",
        ScalarType::Int32 | ScalarType::Min16Int => "int",
        ScalarType::Int64 => "int64",
        ScalarType::Uint64 => "uint64",
        ScalarType::Float16 => "half",
        ScalarType::Float32 | ScalarType::Min16Float => "float",
        ScalarType::Float64 => "double",
        _ => "uint",
    }
}
