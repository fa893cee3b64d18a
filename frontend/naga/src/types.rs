//! The types of values and of buffers.

use crate::text::variant_name;
use crate::unit::{Unit, name_or};
use hlsl_ir::{Member, Result, Type};
use hlsl_language::{Access, Constant, ResourceKind, Scalar};
use hlsl_resource_dialect::Handle;
use naga::proc::IndexableLength;
use naga::{Literal, ScalarKind, StorageAccess, TypeInner};

/// The bytes in a row of a constant buffer.
pub(crate) const ROW: u32 = 16;
/// The most scalars in a variable or a value. Only a buffer can usefully hold more.
const MOST_SCALARS: u64 = 1 << 20;

impl<'c> Unit<'c, '_> {
    pub(crate) fn scalar(&mut self, scalar: naga::Scalar) -> Result<Scalar> {
        if scalar.width == 2 {
            self.demand(2, "a 16-bit type")?;
            self.options.native_16bit = true;
        }
        Ok(match (scalar.kind, scalar.width) {
            (ScalarKind::Bool, _) => Scalar::Bool,
            (ScalarKind::Sint, 2) => Scalar::I16,
            (ScalarKind::Sint, 4) => Scalar::I32,
            (ScalarKind::Sint, 8) => Scalar::I64,
            (ScalarKind::Uint, 2) => Scalar::U16,
            (ScalarKind::Uint, 4) => Scalar::U32,
            (ScalarKind::Uint, 8) => Scalar::U64,
            (ScalarKind::Float, 2) => Scalar::F16,
            (ScalarKind::Float, 4) => Scalar::F32,
            (ScalarKind::Float, 8) => Scalar::F64,
            (kind, width) => return Err(self.unsupported(format!("a {kind:?} of {width} bytes"))),
        })
    }

    pub(crate) fn literal(&mut self, literal: Literal) -> Result<Constant> {
        let scalar = self.scalar(literal.scalar())?;
        Ok(match literal {
            Literal::F64(value) | Literal::AbstractFloat(value) => Constant::from_bits(scalar, value.to_bits()),
            Literal::F32(value) => Constant::from_bits(scalar, value.to_bits().into()),
            Literal::F16(value) => Constant::from_bits(scalar, value.to_bits().into()),
            Literal::U16(value) => Constant::from_u64(scalar, value.into()),
            Literal::U32(value) => Constant::from_u64(scalar, value.into()),
            Literal::U64(value) => Constant::from_u64(scalar, value),
            Literal::I16(value) => Constant::from_i64(scalar, value.into()),
            Literal::I32(value) => Constant::from_i64(scalar, value.into()),
            Literal::I64(value) | Literal::AbstractInt(value) => Constant::from_i64(scalar, value),
            Literal::Bool(value) => Constant::from_bool(value),
        })
    }

    /// The length of an array, unless it is known only at run time.
    pub(crate) fn length(&self, size: naga::ArraySize) -> Result<Option<u32>> {
        match size.resolve(self.source.to_ctx()) {
            Ok(IndexableLength::Known(length)) => Ok(Some(length)),
            Ok(IndexableLength::Dynamic) => Ok(None),
            Err(_) => Err(self.unsupported("an array whose length is not a positive constant")),
        }
    }

    pub(crate) fn ty(&mut self, handle: naga::Handle<naga::Type>) -> Result<Type<'c>> {
        if let Some(&known) = self.types.get(&handle) {
            return Ok(known);
        }
        let source = &self.source.types[handle];
        let ty = match &source.inner {
            TypeInner::Struct { members, .. } => {
                let mut converted = Vec::new();
                for (index, member) in members.iter().enumerate() {
                    converted.push(Member::new(name_or(&member.name, &format!("m{index}")), self.ty(member.ty)?, []));
                }
                self.context.structure(name_or(&source.name, "anonymous"), converted)
            }
            inner => self.unnamed_type(inner)?,
        };
        if ty.scalar_count() > MOST_SCALARS {
            return Err(self.unsupported(format!("a value of more than {MOST_SCALARS} scalars")));
        }
        self.types.insert(handle, ty);
        Ok(ty)
    }

    /// Any type but a struct.
    pub(crate) fn unnamed_type(&mut self, inner: &TypeInner) -> Result<Type<'c>> {
        let context = self.context;
        let plain = |kind| Handle::new(kind, Access::Read, None).ty(context);
        Ok(match *inner {
            TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => context.scalar(self.scalar(scalar)?),
            TypeInner::Vector { size, scalar } => context.vector(self.scalar(scalar)?, size.into()),
            TypeInner::Matrix { columns, rows, scalar } => {
                context.matrix(self.scalar(scalar)?, columns.into(), rows.into())
            }
            TypeInner::Array { base, size, .. } => {
                let length = self.length(size)?.ok_or_else(|| self.unsupported("a runtime-sized array as a value"))?;
                context.array(self.ty(base)?, Some(length))
            }
            TypeInner::Image { dim, arrayed, class } => self.texture_type(dim, arrayed, class)?,
            TypeInner::Sampler { comparison: false } => plain(ResourceKind::Sampler),
            TypeInner::Sampler { comparison: true } => plain(ResourceKind::ComparisonSampler),
            TypeInner::AccelerationStructure { .. } => plain(ResourceKind::AccelerationStructure),
            TypeInner::RayQuery { .. } => context.scalar(Scalar::U32),
            _ => return Err(self.unsupported(format!("a value of the type {}", variant_name(inner)))),
        })
    }

    pub(crate) fn storage_buffer(&self, access: StorageAccess) -> Type<'c> {
        let access = if access == StorageAccess::LOAD { Access::Read } else { Access::Write };
        Handle::new(ResourceKind::ByteAddressBuffer, access, None).ty(self.context)
    }

    /// HLSL's own packing of members differs from WGSL's, but an array of whole rows is laid out alike everywhere.
    pub(crate) fn uniform_buffer(&self, name: &str, bytes: u32) -> Type<'c> {
        let context = self.context;
        let rows = context.array(context.vector(Scalar::U32, 4), Some(bytes.div_ceil(ROW)));
        let block = context.structure(&format!("{name}_rows"), [Member::new("rows", rows, [])]);
        Handle::new(ResourceKind::ConstantBuffer, Access::Read, Some(block)).ty(context)
    }
}
