//! The types of variables.

use super::Operand::{Constant, Number, Of, Text};
use super::PUBLIC;
use crate::writer::{Id, Writer};
use hlsl_ir::{Result, Type};
use hlsl_language::{Keyword, Scalar};
use hlsl_spirv_dialect::{SpirvType, StructMember};
use spirv::{Decoration, NonsemanticShaderDebuginfo100Op as Info};

impl<'c> Writer<'c, '_> {
    /// The description of a type, and its size in bits.
    pub(super) fn debug_type(&mut self, ty: Type<'c>) -> Result<(Id, u32)> {
        if let Some(&known) = self.debug.types.get(&ty) {
            return Ok(known);
        }
        let described = match SpirvType::of(ty) {
            Some(SpirvType::Scalar(scalar)) => self.basic_type(scalar)?,
            Some(SpirvType::Vector { scalar, length }) => {
                let (component, size) = self.basic_type(scalar)?;
                (self.declare(Info::DebugTypeVector, &[Of(component), Number(length)])?, size * length)
            }
            Some(SpirvType::Matrix { column, count }) if self.debug.is_vulkan => {
                let (column, size) = self.debug_type(column)?;
                let by_columns = self.constant(self.context.scalar(Scalar::Bool), &mut &[1][..])?;
                (self.declare(Info::DebugTypeMatrix, &[Of(column), Number(count), Of(by_columns)])?, size * count)
            }
            Some(SpirvType::Matrix { column, count }) => self.array_type(column, count, None)?,
            Some(SpirvType::Array { element, length, stride }) => {
                // OpenCL's set has no way to say that the length is not known.
                self.array_type(element, length.unwrap_or((!self.debug.is_vulkan).into()), stride)?
            }
            Some(SpirvType::Struct { name, members, .. }) => self.composite_type(name, &members)?,
            Some(SpirvType::Image(_) | SpirvType::SampledImage(_)) => self.composite_type("@image", &[])?,
            Some(SpirvType::Sampler) => self.composite_type("@sampler", &[])?,
            _ => self.composite_type("@opaque", &[])?,
        };
        Ok(*self.debug.types.entry(ty).or_insert(described))
    }

    fn basic_type(&mut self, scalar: Scalar) -> Result<(Id, u32)> {
        const BOOLEAN: u32 = 2;
        const FLOAT: u32 = 3;
        const SIGNED: u32 = 4;
        const UNSIGNED: u32 = 6;

        let (encoding, size) = match scalar {
            Scalar::Bool => (BOOLEAN, 32),
            _ if scalar.is_float() => (FLOAT, scalar.bits()),
            _ => (if scalar.is_signed_integer() { SIGNED } else { UNSIGNED }, scalar.bits()),
        };
        let operands = [Text(scalar.word()), Constant(size), Number(encoding), Number(0)];
        Ok((self.declare(Info::DebugTypeBasic, &operands[..3 + usize::from(self.debug.is_vulkan)])?, size))
    }

    fn array_type(&mut self, element: Type<'c>, length: u32, stride: Option<u32>) -> Result<(Id, u32)> {
        let (element, size) = self.debug_type(element)?;
        let size = stride.map_or(size, |bytes| bytes.saturating_mul(8)).saturating_mul(length);
        Ok((self.declare(Info::DebugTypeArray, &[Of(element), Constant(length)])?, size))
    }

    /// A name that starts with `@` is that of an opaque type.
    fn composite_type(&mut self, name: &'c str, members: &[StructMember<'c>]) -> Result<(Id, u32)> {
        const STRUCTURE: u32 = 1;

        let [source, line, column] = self.position((self.main_file(), 0, 0))?;
        let (composite, mut end, mut described) = (self.fresh(), 0u32, Vec::new());
        for member in members {
            let (ty, size) = self.debug_type(member.ty)?;
            let placed = member.decorations.iter().find(|decoration| decoration.kind == Decoration::Offset);
            let offset = placed.and_then(|placed| placed.numbers.first()).map_or(end, |bytes| bytes.saturating_mul(8));
            end = end.max(offset.saturating_add(size));
            let mut operands = vec![Text(member.name), Of(ty), source, line, column];
            operands.extend((!self.debug.is_vulkan).then_some(Of(composite)));
            operands.extend([Constant(offset), Constant(size), Number(PUBLIC)]);
            described.push((self.fresh(), self.debug_words(Info::DebugTypeMember, &operands)?));
        }
        let size = if name.starts_with('@') { Of(self.declare(Info::DebugInfoNone, &[])?) } else { Constant(end) };
        let unit = Of(self.unit(self.main_file())?);
        let mut operands =
            vec![Text(name), Number(STRUCTURE), source, line, column, unit, Text(name), size, Number(PUBLIC)];
        operands.extend(described.iter().map(|&(member, _)| Of(member)));
        // Vulkan's set never refers forward. In OpenCL's, members refer back to their struct.
        let place = if self.debug.is_vulkan { described.len() } else { 0 };
        described.insert(place, (composite, self.debug_words(Info::DebugTypeComposite, &operands)?));
        described.iter().for_each(|(id, words)| self.declare_as(*id, words));
        Ok((composite, end))
    }
}
