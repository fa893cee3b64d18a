//! The types of buffers, from a module's annotations.

use crate::{BitField, Member, ScalarType, Type};
use hlsl_dxil::bitcode::{self, TypeId};
use hlsl_dxil::program::{Annotations, Field, Matrix, Resource};
use hlsl_language::Scalar;

const REGISTER: u32 = 16;

pub(super) fn scalar_type(scalar: Scalar, native_16bit: bool) -> ScalarType {
    match (scalar, native_16bit) {
        (Scalar::Bool, _) => ScalarType::Bool,
        (Scalar::I16, true) => ScalarType::Int16,
        (Scalar::U16, true) => ScalarType::Uint16,
        (Scalar::F16, true) => ScalarType::Float16,
        (Scalar::I16, false) => ScalarType::Min16Int,
        (Scalar::U16, false) => ScalarType::Min16Uint,
        (Scalar::F16, false) => ScalarType::Min16Float,
        (Scalar::I32, _) => ScalarType::Int32,
        (Scalar::U32, _) => ScalarType::Uint32,
        (Scalar::F32, _) => ScalarType::Float32,
        (Scalar::I64, _) => ScalarType::Int64,
        (Scalar::U64, _) => ScalarType::Uint64,
        (Scalar::F64, _) => ScalarType::Float64,
    }
}

pub(super) struct Types<'a> {
    pub(super) annotations: &'a Annotations<'a>,
    pub(super) native_16bit: bool,
    /// Whether the rules are those of constant buffers, and not those of C.
    pub(super) in_registers: bool,
}

impl Types<'_> {
    /// None if the resource has no members, or their annotations were stripped.
    pub(super) fn contents(&self, resource: &Resource) -> Option<Type> {
        let kind = resource.properties.kind;
        let class = resource.declared_type(self.annotations.module());
        match &self.annotations.of(class)?.fields[..] {
            [element] if kind.is_structured() => Some(self.field(element)),
            // A `ConstantBuffer<T>` is a block whose one member has its name.
            [only] if only.name == resource.name && only.component.is_none() => Some(self.field(only)),
            _ => kind.is_constant_block().then(|| self.structure(class, true)),
        }
    }

    fn structure(&self, ty: TypeId, is_block: bool) -> Type {
        let member = |(field, as_in_c): (&Field, u32)| Member {
            used: is_block.then_some(field.used),
            bit_fields: bit_fields(field),
            ..Member::new(field.name, if self.in_registers { field.offset } else { as_in_c }, self.field(field))
        };
        let fields = self.annotations.of(ty).into_iter().flat_map(|annotation| &annotation.fields);
        let members = fields.zip(self.annotations.offsets(ty)).map(member).collect();
        Type::Struct { name: self.annotations.source_name(ty).to_owned(), members }
    }

    fn field(&self, field: &Field) -> Type {
        let (lengths, element) = self.annotations.dimensions(field);
        let scalar = scalar_type(field.component.map_or(Scalar::U32, |(scalar, _)| scalar), self.native_16bit);
        let mut ty = match (field.matrix, self.annotations.module().ty(element)) {
            (Some(Matrix { rows, columns, row_major }), _) => {
                let vector = scalar.size() * if row_major { columns } else { rows };
                Type::Matrix { scalar, rows, columns, row_major, stride: self.stride(vector, vector) }
            }
            (_, bitcode::Type::Struct { .. }) => self.structure(element, false),
            (_, &bitcode::Type::Vector(length, _)) => Type::Vector { scalar, length },
            _ => Type::Scalar { scalar },
        };
        let mut stride = self.stride(ty.size(), self.annotations.size(element));
        for length in lengths.into_iter().rev() {
            ty = Type::Array { length: Some(length), stride, element: Box::new(ty) };
            stride = stride.saturating_mul(length);
        }
        ty
    }

    fn stride(&self, size: u32, as_in_c: u32) -> u32 {
        if self.in_registers { size.div_ceil(REGISTER).saturating_mul(REGISTER) } else { as_in_c }
    }
}

fn bit_fields(field: &Field) -> Vec<BitField> {
    let describe = |&(name, first_bit, bits): &(&str, u32, u32)| BitField { name: name.to_owned(), first_bit, bits };
    field.bit_fields.iter().map(describe).collect()
}
