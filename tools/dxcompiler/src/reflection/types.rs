//! `ID3D12ShaderReflectionType`.

use super::{Name, find, invalid};
use crate::com::{Member, NarrowText, NoBase, Out, Raw, Result, Status, interface};
use hlsl_dxil::bitcode;
use hlsl_dxil::program::{Annotations, Field};
use hlsl_mlir::language::Scalar;

interface! {
    ID3D12ShaderReflectionType: NoBase {
        fn get_description(description: Out<TypeDescription>) -> Result;
        fn get_member_type_by_index(index: u32) -> Raw;
        fn get_member_type_by_name(name: NarrowText) -> Raw;
        fn get_member_type_name(index: u32) -> Raw;
        fn is_equal(other: Raw) -> Result;
        fn get_subtype() -> Raw;
        fn get_base_class() -> Raw;
        fn get_interface_count() -> u32;
        fn get_interface_by_index(index: u32) -> Raw;
        fn is_of_type(other: Raw) -> Result;
        fn implements_interface(other: Raw) -> Result;
    }
}

/// `D3D12_SHADER_TYPE_DESC`.
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq)]
pub struct TypeDescription {
    class: u32,
    scalar: u32,
    rows: u32,
    columns: u32,
    pub(super) elements: u32,
    members: u32,
    offset: u32,
    name: Raw,
}

/// `D3D_SHADER_VARIABLE_CLASS`.
mod class {
    pub(super) const SCALAR: u32 = 0;
    pub(super) const VECTOR: u32 = 1;
    pub(super) const MATRIX_ROWS: u32 = 2;
    pub(super) const MATRIX_COLUMNS: u32 = 3;
    pub(super) const STRUCT: u32 = 5;
    pub(super) const BIT_FIELD: u32 = 8;
}

const REGISTER: u32 = 16;

#[derive(Default)]
pub(super) struct Type {
    pub(super) description: TypeDescription,
    name: Option<Name>,
    members: Vec<(Name, Member<Type>)>,
    /// In a constant buffer.
    pub(super) size: u32,
}

impl Type {
    pub(super) fn share(self) -> Member<Self> {
        Member::new::<dyn ID3D12ShaderReflectionType>(self)
    }

    fn named(self, name: &str) -> Self {
        Self { name: Some(Name::new(name)), ..self }
    }

    /// How many scalars it has.
    fn scalars(&self) -> u32 {
        let TypeDescription { rows, columns, elements, .. } = self.description;
        rows.saturating_mul(columns).saturating_mul(elements.max(1))
    }
}

/// Describes the types of one buffer.
pub(super) struct Types<'a> {
    pub(super) annotations: &'a Annotations<'a>,
    pub(super) native_16bit: bool,
    /// Whether structs are laid out as in C.
    pub(super) is_structured: bool,
}

impl Types<'_> {
    pub(super) fn of(&self, field: &Field, offset: u32) -> Type {
        let (lengths, element) = self.annotations.dimensions(field);
        let mut ty = match self.annotations.module().ty(element) {
            bitcode::Type::Struct { .. } if field.matrix.is_none() => self.structure(element),
            other => self.numeric(field, other),
        };
        let elements = lengths.into_iter().reduce(u32::saturating_mul).unwrap_or(0);
        ty.size = repeated(ty.size, elements);
        ty.description = TypeDescription { elements, offset, ..ty.description };
        for &(name, first_bit, bits) in &field.bit_fields {
            let mut part = self.numeric(field, self.annotations.module().ty(element));
            part.description =
                TypeDescription { class: class::BIT_FIELD, columns: bits, offset: first_bit, ..part.description };
            ty.members.push((Name::new(name), part.share()));
        }
        ty
    }

    fn structure(&self, ty: bitcode::TypeId) -> Type {
        let fields = self.annotations.of(ty).into_iter().flat_map(|annotation| &annotation.fields);
        let member = |(field, as_in_c): (&Field, u32)| {
            (Name::new(field.name), self.of(field, if self.is_structured { as_in_c } else { field.offset }).share())
        };
        let members: Vec<_> = fields.zip(self.annotations.offsets(ty)).map(member).collect();
        let columns = members.iter().map(|(_, member)| member.scalars()).fold(0, u32::saturating_add);
        Type {
            description: TypeDescription { class: class::STRUCT, rows: 1, columns, ..Default::default() },
            size: members.last().map_or(0, |(_, last)| last.description.offset.saturating_add(last.size)),
            members,
            name: None,
        }
        .named(self.annotations.source_name(ty))
    }

    fn numeric(&self, field: &Field, ty: &bitcode::Type) -> Type {
        let (scalar, name, bytes) = self.scalar(field.component.map_or(Scalar::U32, |(scalar, _)| scalar));
        let (class, rows, columns, name) = match (field.matrix, ty) {
            (Some(matrix), _) => {
                let class = if matrix.row_major { class::MATRIX_ROWS } else { class::MATRIX_COLUMNS };
                (class, matrix.rows, matrix.columns, format!("{name}{}x{}", matrix.rows, matrix.columns))
            }
            (_, &bitcode::Type::Vector(length, _)) => (class::VECTOR, 1, length, format!("{name}{length}")),
            _ => (class::SCALAR, 1, 1, if name == "uint" { "dword" } else { name }.to_owned()),
        };
        let (vectors, length) = if class == class::MATRIX_COLUMNS { (columns, rows) } else { (rows, columns) };
        let description = TypeDescription { class, scalar, rows, columns, ..Default::default() };
        Type { description, size: repeated(length.saturating_mul(bytes), vectors), ..Type::default() }.named(&name)
    }

    /// The `D3D_SHADER_VARIABLE_TYPE`, the name and the size.
    fn scalar(&self, scalar: Scalar) -> (u32, &'static str, u32) {
        match (scalar, self.native_16bit) {
            (Scalar::Bool, _) => (1, "bool", 4),
            (Scalar::I32, _) => (2, "int", 4),
            (Scalar::F32, _) => (3, "float", 4),
            (Scalar::U32, _) => (19, "uint", 4),
            (Scalar::F64, _) => (39, "double", 8),
            (Scalar::F16, false) => (54, "min16float", 4),
            (Scalar::I16, false) => (56, "min16int", 4),
            (Scalar::U16, false) => (57, "min16uint", 4),
            (Scalar::I16, true) => (58, "int16_t", 2),
            (Scalar::U16, true) => (59, "uint16_t", 2),
            (Scalar::F16, true) => (60, "float16_t", 2),
            (Scalar::I64, _) => (61, "int64_t", 8),
            (Scalar::U64, _) => (62, "uint64_t", 8),
        }
    }
}

/// The size of an array in a constant buffer, where each element starts a register.
fn repeated(size: u32, count: u32) -> u32 {
    size.div_ceil(REGISTER).saturating_mul(REGISTER).saturating_mul(count.saturating_sub(1)).saturating_add(size)
}

/// HLSL has no classes or interfaces any more, so no type is related to another.
impl ID3D12ShaderReflectionType for Type {
    fn get_description(&self, description: Out<TypeDescription>) -> Result {
        let name = self.name.as_ref().map_or(Raw::NULL, Name::raw);
        description.set(TypeDescription { name, members: self.members.len() as u32, ..self.description })
    }

    fn get_member_type_by_index(&self, index: u32) -> Raw {
        self.members.get(index as usize).map_or_else(invalid::ty, |(_, member)| member.raw())
    }

    fn get_member_type_by_name(&self, name: NarrowText) -> Raw {
        find(&self.members, name, |(name, _)| name).map_or(Raw::NULL, |(_, member)| member.raw())
    }

    fn get_member_type_name(&self, index: u32) -> Raw {
        self.members.get(index as usize).map_or(Raw::NULL, |(name, _)| name.raw())
    }

    fn is_equal(&self, _: Raw) -> Result {
        Err(Status::FALSE)
    }

    fn get_subtype(&self) -> Raw {
        Raw::NULL
    }

    fn get_base_class(&self) -> Raw {
        Raw::NULL
    }

    fn get_interface_count(&self) -> u32 {
        0
    }

    fn get_interface_by_index(&self, _: u32) -> Raw {
        Raw::NULL
    }

    fn is_of_type(&self, _: Raw) -> Result {
        Err(Status::FALSE)
    }

    fn implements_interface(&self, _: Raw) -> Result {
        Err(Status::FALSE)
    }
}
