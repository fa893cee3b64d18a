//! What a module expects of its application, in the terms of a script: the reflection's resources, specialisation
//! constants, inputs and outputs, each with the places of its numbers.

use crate::Error;
use crate::contents::{Shape, Slot};
use crate::number::{Class, Number};
use ash::vk;
use hlsl_language::{Access, ResourceKind, Stage};
use hlsl_reflection::{Binding, DescriptorType, Parameter, Reflection, Resource, ScalarType, Texel, Type};
use spirv::{Capability, Dim, ImageFormat};

pub(crate) struct Shader<'m> {
    pub words: &'m [u32],
    pub entry_point: String,
    pub capabilities: Vec<Capability>,
    pub variables: Vec<Variable>,
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
}

/// A stage input or output that is no built-in.
pub(crate) struct Port {
    pub semantic: String,
    pub index: u32,
    pub rows: Rows,
}

/// Vectors of one type, in consecutive locations.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Rows {
    pub location: u32,
    pub count: u32,
    pub components: u32,
    pub number: Number,
}

/// Anything that a script can give a value to.
#[derive(Clone)]
pub(crate) struct Variable {
    pub name: String,
    pub place: Place,
    /// `None` for a single descriptor, and zero for an unbounded array.
    pub length: Option<u32>,
    pub writable: bool,
    /// Whether this is the counter of the buffer that has the name.
    pub is_counter: bool,
    pub shape: Shape,
    /// The members of a block of constants, which can be given one by one.
    pub members: Vec<(String, Shape)>,
    pub image: Option<Image>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Place {
    Descriptor { set: u32, binding: u32, kind: vk::DescriptorType },
    PushConstants,
    Specialization(u32),
    VertexInput(Rows),
    Color(u32),
    Depth,
}

#[derive(Clone, Copy)]
pub(crate) struct Image {
    pub dimension: Dim,
    pub arrayed: bool,
    pub multisampled: bool,
    pub component: Number,
    pub format: ImageFormat,
}

impl<'m> Shader<'m> {
    pub fn read(words: &'m [u32], stage: Stage) -> Result<Self, Error> {
        let bytes: Vec<_> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        let reflection = Reflection::of_object(&bytes).map_err(|error| Error::new(error.to_string()))?;
        let entry = reflection.entry_points.iter().find(|entry| entry.stage == stage);
        let entry = entry.ok_or_else(|| Error::new(format!("the module has no {stage} shader")))?;

        let mut variables = Vec::new();
        for resource in &reflection.resources {
            let unsupported = || Error::new(format!("'{}' is of no supported kind", resource.name));
            let variable = Variable::of(resource).ok_or_else(unsupported)?;
            let counter = resource.counter.and_then(Place::of).map(|place| variable.counter(place));
            variables.extend([variable].into_iter().chain(counter));
        }
        variables.extend(reflection.specialization_constants.iter().map(|constant| Variable {
            shape: Shape::single(number(constant.scalar)),
            ..Variable::new(constant.name.clone(), Place::Specialization(constant.id))
        }));
        Ok(Self {
            words,
            entry_point: entry.name.clone(),
            capabilities: reflection.requirements.iter().filter_map(|name| name.parse().ok()).collect(),
            variables,
            inputs: entry.inputs.iter().filter_map(Port::of).collect(),
            outputs: entry.outputs.iter().filter_map(Port::of).collect(),
        })
    }
}

impl Port {
    fn of(parameter: &Parameter) -> Option<Self> {
        let Parameter { semantic_index: index, rows: count, components, scalar, .. } = *parameter;
        let rows = Rows { location: parameter.location?, count, components, number: number(scalar) };
        Some(Self { semantic: parameter.semantic.clone(), index, rows })
    }

    /// The semantic, with any index but 0.
    pub fn name(&self) -> String {
        if self.index == 0 { self.semantic.clone() } else { format!("{}{}", self.semantic, self.index) }
    }
}

impl Rows {
    /// The size of one row, tightly packed.
    pub fn row_bytes(self) -> usize {
        self.components as usize * self.number.bytes
    }

    pub fn bytes(self) -> usize {
        self.count as usize * self.row_bytes()
    }
}

impl Place {
    /// `None` for what the runner cannot bind.
    fn of(binding: Binding) -> Option<Self> {
        let Binding::Descriptor { set, binding, descriptor_type } = binding else {
            return (binding == Binding::PushConstants).then_some(Self::PushConstants);
        };
        let kind = match descriptor_type {
            DescriptorType::Sampler => vk::DescriptorType::SAMPLER,
            DescriptorType::CombinedImageSampler => vk::DescriptorType::COMBINED_IMAGE_SAMPLER,
            DescriptorType::SampledImage => vk::DescriptorType::SAMPLED_IMAGE,
            DescriptorType::StorageImage => vk::DescriptorType::STORAGE_IMAGE,
            DescriptorType::UniformTexelBuffer => vk::DescriptorType::UNIFORM_TEXEL_BUFFER,
            DescriptorType::StorageTexelBuffer => vk::DescriptorType::STORAGE_TEXEL_BUFFER,
            DescriptorType::UniformBuffer => vk::DescriptorType::UNIFORM_BUFFER,
            DescriptorType::StorageBuffer => vk::DescriptorType::STORAGE_BUFFER,
            _ => return None,
        };
        Some(Self::Descriptor { set, binding, kind })
    }

    pub fn is_target(self) -> bool {
        matches!(self, Self::Color(_) | Self::Depth)
    }
}

impl Variable {
    pub fn new(name: String, place: Place) -> Self {
        let (shape, members) = Default::default();
        Self { name, place, length: None, writable: false, is_counter: false, shape, members, image: None }
    }

    fn of(resource: &Resource) -> Option<Self> {
        let place = Place::of(resource.binding)?;
        let name = match place {
            Place::Descriptor { set, binding, .. } if resource.name.is_empty() => format!("set{set}.binding{binding}"),
            _ => resource.name.clone(),
        };
        let mut variable = Self {
            length: Some(resource.count.unwrap_or(0)).filter(|&count| count != 1),
            writable: resource.access != Access::Read,
            image: resource.texel.as_ref().map(|texel| Image::of(resource.kind, texel)),
            ..Self::new(name, place)
        };
        if resource.kind == ResourceKind::ByteAddressBuffer {
            variable.shape = Shape::packed(Number::UINT, 1);
        }
        variable.take_contents(resource);
        Some(variable)
    }

    fn counter(&self, place: Place) -> Self {
        let shape = Shape::single(number(ScalarType::Int32));
        Self { length: self.length, writable: true, is_counter: true, shape, ..Self::new(self.name.clone(), place) }
    }

    /// Takes the types of a buffer's numbers from a resource that has any.
    pub fn take_contents(&mut self, resource: &Resource) {
        let Some(contents) = &resource.contents else { return };
        self.shape = shape_of(contents, 0);
        if resource.kind.is_structured() {
            self.shape.stride = resource.size.map(|stride| stride as usize);
            self.members.clear();
        } else {
            let members =
                contents.members().iter().map(|member| (member.name.clone(), shape_of(&member.ty, member.offset)));
            self.members = members.filter(|(_, shape)| shape.stride.is_none()).collect();
        }
    }
}

impl Image {
    fn of(kind: ResourceKind, texel: &Texel) -> Self {
        let dimension = match kind.axes() {
            _ if kind == ResourceKind::TypedBuffer => Dim::DimBuffer,
            _ if kind.is_cube() => Dim::DimCube,
            1 => Dim::Dim1D,
            2 => Dim::Dim2D,
            _ => Dim::Dim3D,
        };
        let format = texel.format.as_ref().and_then(|name| name.parse().ok()).unwrap_or(ImageFormat::Unknown);
        let (arrayed, multisampled) = (kind.is_arrayed(), kind.is_multisampled());
        Self { dimension, arrayed, multisampled, component: number(texel.scalar), format }
    }
}

fn shape_of(ty: &Type, offset: u32) -> Shape {
    let mut shape = Shape::default();
    add_numbers(ty, offset as usize, &mut shape);
    shape
}

/// A matrix goes row by row, however it is stored.
fn add_numbers(ty: &Type, at: usize, shape: &mut Shape) {
    let mut grid = |scalar, [rows, columns, row_stride, column_stride]: [u32; 4]| {
        let offsets =
            (0..rows).flat_map(|row| (0..columns).map(move |column| row * row_stride + column * column_stride));
        shape.slots.extend(offsets.map(|offset| Slot { offset: at + offset as usize, number: number(scalar) }));
    };
    match *ty {
        Type::Scalar { scalar } => grid(scalar, [1, 1, 0, 0]),
        Type::Vector { scalar, length } => grid(scalar, [1, length, 0, scalar.size()]),
        Type::Matrix { scalar, rows, columns, row_major: true, stride } => {
            grid(scalar, [rows, columns, stride, scalar.size()])
        }
        Type::Matrix { scalar, rows, columns, stride, .. } => grid(scalar, [rows, columns, scalar.size(), stride]),
        Type::Array { length: None, stride, ref element } => {
            shape.stride = Some(stride as usize);
            add_numbers(element, at, shape);
        }
        Type::Array { length: Some(length), stride, ref element } => {
            (0..length as usize).for_each(|index| add_numbers(element, at + index * stride as usize, shape));
        }
        _ => ty.members().iter().for_each(|member| add_numbers(&member.ty, at + member.offset as usize, shape)),
    }
}

fn number(scalar: ScalarType) -> Number {
    use ScalarType::*;
    let class = match scalar {
        Int8 | Int16 | Int32 | Int64 | Min16Int => Class::Signed,
        Float16 | Float32 | Float64 | Min16Float => Class::Float,
        _ => Class::Unsigned,
    };
    Number { class, bytes: scalar.size() as usize }
}
