//! Typed pointers: what an address points to, and the steps that make it point to what an access wants.

use super::{Illegal, Legalizer, Result};
use crate::bitcode::{Address, Constant, Type, TypeId, Value};
use crate::llvm::{self, TypeKind, ValueKind};
use smallvec::{SmallVec, smallvec};

/// A step that opaque pointers leave unsaid.
pub(super) enum Adjustment {
    /// To the first element of an array, or member of a struct.
    FirstElement(Address),
    /// To another type of the same size.
    Cast,
}

impl<'m> Legalizer<'m> {
    pub(super) fn pointer_type(&mut self, pointee: TypeId, address_space: u32) -> TypeId {
        self.module.intern_type(Type::Pointer { pointee, address_space })
    }

    /// The pointee and address space of a pointer.
    pub(super) fn pointee(&self, pointer: Value) -> Option<(TypeId, u32)> {
        match self.module.types[pointer.ty as usize] {
            Type::Pointer { pointee, address_space } => Some((pointee, address_space)),
            _ => None,
        }
    }

    /// The type of a function. Its pointers are to the struct that ends its name, as in `dx.op.dispatchMesh.struct.P`,
    /// unless their attributes say otherwise.
    pub(super) fn signature(&mut self, source: &'m llvm::Module, function: llvm::Value<'m>) -> Result<TypeId> {
        let TypeKind::Function { result, parameters } = function.value_type().kind() else {
            return Err(Illegal(function.text()));
        };
        let mut typed = |ty: llvm::Type<'m>, parameter: Option<u32>| {
            let TypeKind::Pointer { address_space } = ty.kind() else { return self.ty(ty) };
            let overload = || function.name().splitn(4, '.').nth(3).and_then(|name| source.find_struct(name));
            let declared =
                parameter.and_then(|it| function.pointee(it, "byref").or_else(|| function.pointee(it, "sret")));
            let pointee = self.ty(declared.or_else(overload).ok_or_else(|| Illegal(function.text()))?)?;
            Ok(self.pointer_type(pointee, address_space))
        };
        let signature = Type::Function {
            result: typed(result, None)?,
            parameters: parameters
                .into_iter()
                .zip(0..)
                .map(|(ty, place)| typed(ty, Some(place)))
                .collect::<Result<_>>()?,
        };
        Ok(self.module.intern_type(signature))
    }

    /// A `getelementptr` and the type of its result.
    pub(super) fn address(&mut self, source: llvm::Value<'m>) -> Result<(Address, TypeId)> {
        let illegal = || Illegal(source.text());
        let operands: SmallVec<_> = source.operands().map(|operand| self.value(operand)).collect::<Result<_>>()?;
        let (pointee, address_space) = self.pointee(operands[0]).ok_or_else(illegal)?;
        if pointee != self.ty(source.source_type())? {
            return Err(illegal());
        }
        let mut reached = pointee;
        for index in source.operands().skip(2) {
            reached = match &self.module.types[reached as usize] {
                Type::Array(_, element) | Type::Vector(_, element) => *element,
                Type::Struct { fields, .. } if index.kind() == ValueKind::Number => fields[index.bits() as usize],
                _ => return Err(illegal()),
            };
        }
        let address = Address { in_bounds: source.is_in_bounds(), source: pointee, operands };
        Ok((address, self.pointer_type(reached, address_space)))
    }

    /// The next step from `pointer` towards a pointer to `wanted`, with the type that it gives. None if it is there.
    pub(super) fn adjustment(&mut self, pointer: Value, wanted: TypeId) -> Option<(Adjustment, TypeId)> {
        let (pointee, address_space) = self.pointee(pointer).filter(|&(pointee, _)| pointee != wanted)?;
        let element = match &self.module.types[pointee as usize] {
            Type::Array(_, element) | Type::Vector(_, element) => *element,
            Type::Struct { fields, .. } if !fields.is_empty() => fields[0],
            _ => return Some((Adjustment::Cast, self.pointer_type(wanted, address_space))),
        };
        let index_type = self.module.intern_type(Type::Integer(32));
        let zero = self.module.intern_constant(index_type, Constant::Zero);
        let address = Address { in_bounds: true, source: pointee, operands: smallvec![pointer, zero, zero] };
        Some((Adjustment::FirstElement(address), self.pointer_type(element, address_space)))
    }
}
