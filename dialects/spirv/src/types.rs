//! The types. Scalars and vectors are MLIR's own; the rest have the names of their `OpType…` instructions.

use crate::annotation::{Annotation, enumerant};
use hlsl_ir::inline_spirv::InlineType;
use hlsl_ir::verify::Verdict;
use hlsl_ir::{Attribute, Context, Dialect, List, Type, TypeKind, require};
use hlsl_language::{Keyword, Scalar, keywords};
use spirv::{Decoration, Dim, ImageFormat, StorageClass};

keywords! {
    /// The storage classes that shaders have.
    pub enum Storage {
        UniformConstant = "UniformConstant",
        Input = "Input",
        Uniform = "Uniform",
        Output = "Output",
        Workgroup = "Workgroup",
        Private = "Private",
        Function = "Function",
        CrossWorkgroup = "CrossWorkgroup",
        PushConstant = "PushConstant",
        Image = "Image",
        StorageBuffer = "StorageBuffer",
        PhysicalStorageBuffer = "PhysicalStorageBuffer",
        TileImage = "TileImageEXT",
        HitObjectAttribute = "HitObjectAttributeNV",
        TaskPayload = "TaskPayloadWorkgroupEXT",
        RayPayload = "RayPayloadKHR",
        IncomingRayPayload = "IncomingRayPayloadKHR",
        CallableData = "CallableDataKHR",
        IncomingCallableData = "IncomingCallableDataKHR",
        HitAttribute = "HitAttributeKHR",
        ShaderRecordBuffer = "ShaderRecordBufferKHR",
    }
}

impl Storage {
    pub fn class(self) -> StorageClass {
        self.word().parse().expect("the words are the grammar's")
    }

    pub fn of_number(number: u32) -> Option<Self> {
        Self::ALL.iter().copied().find(|storage| storage.class() as u32 == number)
    }

    pub fn pointer(self, pointee: Type<'_>) -> Type<'_> {
        SpirvType::Pointer { storage: self, pointee }.ty(pointee.context())
    }
}

/// A type, taken apart.
#[derive(Clone, Debug, PartialEq)]
pub enum SpirvType<'c> {
    Scalar(Scalar),
    Vector {
        scalar: Scalar,
        length: u32,
    },
    /// `!spirv.Matrix<vector<4xf32>, 3>`.
    Matrix {
        column: Type<'c>,
        count: u32,
    },
    /// `!spirv.Array<f32, 8>` or `!spirv.RuntimeArray<f32>`, with any stride last.
    Array {
        element: Type<'c>,
        length: Option<u32>,
        stride: Option<u32>,
    },
    /// `!spirv.Struct<name, [Block], [member, f32, [Offset, 0]], …>`.
    Struct {
        name: &'c str,
        decorations: Vec<Annotation<'c, Decoration>>,
        members: Vec<StructMember<'c>>,
    },
    /// `!spirv.Pointer<Uniform, f32>`.
    Pointer {
        storage: Storage,
        pointee: Type<'c>,
    },
    /// `!spirv.Image<f32, Dim2D, Unknown, arrayed, multisampled, storage>`, with only the words that hold.
    Image(Image),
    /// `!spirv.Sampler`.
    Sampler,
    /// `!spirv.SampledImage<!spirv.Image<…>>`.
    SampledImage(Type<'c>),
    /// `!spirv.AccelerationStructure`.
    AccelerationStructure,
    /// `!spirv.RayQuery`.
    RayQuery,
    Inline(InlineType<'c>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct StructMember<'c> {
    pub name: &'c str,
    pub ty: Type<'c>,
    pub decorations: Vec<Annotation<'c, Decoration>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Image {
    pub component: Scalar,
    pub dimension: Dim,
    pub format: ImageFormat,
    pub arrayed: bool,
    pub multisampled: bool,
    /// It is read and written with no sampler.
    pub storage: bool,
}

const IMAGE_FLAGS: [&str; 3] = ["arrayed", "multisampled", "storage"];

impl Image {
    /// The image of an image or a sampled image.
    pub fn of(ty: Type<'_>) -> Option<Self> {
        match SpirvType::of(ty)? {
            SpirvType::Image(image) => Some(image),
            SpirvType::SampledImage(image) => Self::of(image),
            _ => None,
        }
    }
}

impl<'c> SpirvType<'c> {
    /// `None` for a type that the dialect does not have.
    pub fn of(ty: Type<'c>) -> Option<Self> {
        let (name, parameters) = match ty.kind() {
            TypeKind::Scalar(scalar) => return Some(Self::Scalar(scalar)),
            TypeKind::Vector { length: length @ 2..=4, element } => {
                return Some(Self::Vector { scalar: element.as_scalar()?, length });
            }
            _ => table(ty)?,
        };
        let inner = |index| parameters.get(index)?.as_type();
        let number = |index| parameters.get(index)?.as_number();
        let text = |index| parameters.get(index)?.as_text();
        Some(match name {
            "Matrix" => Self::Matrix { column: inner(0)?, count: number(1)? },
            "Array" => Self::Array { element: inner(0)?, length: Some(number(1)?), stride: number(2) },
            "RuntimeArray" => Self::Array { element: inner(0)?, length: None, stride: number(1) },
            "Struct" => Self::Struct {
                name: text(0)?,
                decorations: Annotation::parse_list(parameters.get(1)?)?,
                members: parameters.iter().skip(2).map(StructMember::parse).collect::<Option<_>>()?,
            },
            "Pointer" => Self::Pointer { storage: Storage::from_word(text(0)?)?, pointee: inner(1)? },
            "Image" => {
                let [arrayed, multisampled, storage] =
                    IMAGE_FLAGS.map(|flag| parameters.iter().any(|parameter| parameter.as_text() == Some(flag)));
                let (dimension, format) = (text(1)?.parse().ok()?, text(2)?.parse().ok()?);
                let component = inner(0)?.as_scalar()?;
                Self::Image(Image { component, dimension, format, arrayed, multisampled, storage })
            }
            "AccelerationStructure" => Self::AccelerationStructure,
            "RayQuery" => Self::RayQuery,
            "Sampler" => Self::Sampler,
            "SampledImage" => Self::SampledImage(inner(0)?),
            _ => Self::Inline(InlineType::of(ty)?),
        })
    }

    pub fn ty(&self, context: &'c Context) -> Type<'c> {
        let make = |name, parameters: &[Option<Attribute<'c>>]| {
            context.table_type(Dialect::Spirv, name, parameters.iter().flatten().copied())
        };
        let number = |number: Option<u32>| number.map(|number| context.integer(number.into()));
        match *self {
            Self::Scalar(scalar) => context.scalar(scalar),
            Self::Vector { scalar, length } => context.vector(scalar, length),
            Self::Matrix { column, count } => make("Matrix", &[Some(column.into()), number(Some(count))]),
            Self::Array { element, length, stride } => {
                let name = if length.is_some() { "Array" } else { "RuntimeArray" };
                make(name, &[Some(element.into()), number(length), number(stride)])
            }
            Self::Struct { name, ref decorations, ref members } => {
                let head = [context.text(name), Annotation::list(context, decorations)];
                let members = members.iter().map(|member| member.attribute(context));
                context.table_type(Dialect::Spirv, "Struct", head.into_iter().chain(members))
            }
            Self::Pointer { storage, pointee } => {
                make("Pointer", &[Some(context.text(storage.word())), Some(pointee.into())])
            }
            Self::Image(Image { component, dimension, format, arrayed, multisampled, storage }) => {
                let head =
                    [context.scalar(component).into(), enumerant(context, dimension), enumerant(context, format)];
                let flags = IMAGE_FLAGS.into_iter().zip([arrayed, multisampled, storage]);
                let flags = flags.filter(|&(_, holds)| holds).map(|(flag, _)| context.text(flag));
                context.table_type(Dialect::Spirv, "Image", head.into_iter().chain(flags))
            }
            Self::AccelerationStructure => make("AccelerationStructure", &[]),
            Self::RayQuery => make("RayQuery", &[]),
            Self::Sampler => make("Sampler", &[]),
            Self::SampledImage(image) => make("SampledImage", &[Some(image.into())]),
            Self::Inline(ref inline) => inline.ty(context),
        }
    }
}

impl<'c> StructMember<'c> {
    fn parse(attribute: Attribute<'c>) -> Option<Self> {
        let items = attribute.as_list()?;
        let decorations = items.iter().skip(2).map(Annotation::parse).collect::<Option<_>>()?;
        Some(Self { name: items.get(0)?.as_text()?, ty: items.get(1)?.as_type()?, decorations })
    }

    fn attribute(&self, context: &'c Context) -> Attribute<'c> {
        let decorations = self.decorations.iter().map(|decoration| decoration.attribute(context));
        context.list([context.text(self.name), self.ty.into()].into_iter().chain(decorations))
    }
}

fn table<'c>(ty: Type<'c>) -> Option<(&'c str, List<'c, Attribute<'c>>)> {
    match ty.kind() {
        TypeKind::Table { dialect: Dialect::Spirv, name, parameters } => Some((name, parameters)),
        _ => None,
    }
}

/// The type of a composite's part at `index`, if there is one.
pub fn part_of(ty: Type<'_>, index: u32) -> Option<Type<'_>> {
    let Some((name, parameters)) = table(ty) else { return ty.part(index) };
    match name {
        "Struct" => parameters.get(index as usize + 2)?.as_list()?.get(1)?.as_type(),
        "Matrix" | "Array" if index >= parameters.get(1)?.as_number()? => None,
        "Matrix" | "Array" | "RuntimeArray" => parameters.get(0)?.as_type(),
        _ => None,
    }
}

/// What a pointer points to, and where.
pub fn pointee_of(ty: Type<'_>) -> Option<(Type<'_>, Storage)> {
    match table(ty)? {
        ("Pointer", parameters) => {
            Some((parameters.get(1)?.as_type()?, Storage::from_word(parameters.get(0)?.as_text()?)?))
        }
        _ => None,
    }
}

pub(crate) fn known(ty: Type<'_>) -> Result<SpirvType<'_>, String> {
    SpirvType::of(ty).ok_or_else(|| format!("{ty} is not a type of SPIR-V"))
}

pub(crate) fn verify_type(ty: Type<'_>) -> Verdict {
    let view = SpirvType::of(ty).ok_or("unknown type, or malformed parameters")?;
    let spelt = view.ty(ty.context());
    require!(spelt == ty, "this type is spelt {spelt}");
    match view {
        SpirvType::Matrix { column, count } => {
            let floats = matches!(known(column)?, SpirvType::Vector { scalar, .. } if scalar.is_float());
            require!(floats && (2..=4).contains(&count), "a matrix is two to four vectors of floats");
        }
        SpirvType::Array { length: Some(0), .. } => return Err("an array has elements".to_owned()),
        SpirvType::Array { element: inner, .. } | SpirvType::Pointer { pointee: inner, .. } => _ = known(inner)?,
        SpirvType::Struct { members, .. } => members.iter().try_for_each(|member| known(member.ty).map(drop))?,
        SpirvType::Image(image) => require!(image.component.bits() >= 32, "an image has components of 32 or 64 bits"),
        SpirvType::SampledImage(image) => {
            let sampled = matches!(known(image)?, SpirvType::Image(Image { storage: false, .. }));
            require!(sampled, "only an image without 'storage' can be sampled");
        }
        _ => {}
    }
    Ok(())
}
