//! Types and constants, each written once.

use crate::decorations::Target;
use crate::writer::{Id, Words, Writer, string};
use crate::{limits, requirements};
use hlsl_ir::inline_spirv::TypeOperand;
use hlsl_ir::{Result, Type};
use hlsl_language::Scalar;
use hlsl_spirv_dialect::{Image, SpirvType, Storage, StructMember, part_of};
use smallvec::smallvec;
use spirv::{Capability, Decoration, Op as Code};

/// `OpTypeImage`'s way of not saying whether an image holds depths.
const DEPTH_UNKNOWN: u32 = 2;

/// The words of a number. One of 16 bits fills its word as its sign says.
pub(crate) fn literal(scalar: Scalar, bits: u64) -> Words {
    match scalar {
        Scalar::I16 => smallvec![bits as i16 as u32],
        _ if scalar.bits() == 64 => smallvec![bits as u32, (bits >> 32) as u32],
        _ => smallvec![bits as u32],
    }
}

/// The widths of all numbers inside, as one mask: each is a power of two.
fn widths(ty: Type<'_>) -> u32 {
    if let Some(scalar) = ty.scalar() {
        return scalar.bits();
    }
    match SpirvType::of(ty) {
        Some(SpirvType::Struct { members, .. }) => members.iter().fold(0, |mask, member| mask | widths(member.ty)),
        Some(SpirvType::Inline(inline)) => match (Code::from_u32(inline.opcode), inline.operands.first()) {
            (Some(Code::TypeInt | Code::TypeFloat), Some(&TypeOperand::Word(width))) if width.is_power_of_two() => {
                width
            }
            (Some(Code::TypeVector | Code::TypeMatrix | Code::TypeArray), Some(&TypeOperand::Type(part))) => {
                widths(part)
            }
            _ => 0,
        },
        _ => part_of(ty, 0).map_or(0, widths),
    }
}

/// What a descriptor variable holds: its type without any array.
pub(crate) fn descriptor(ty: Type<'_>) -> Option<SpirvType<'_>> {
    match SpirvType::of(ty)? {
        SpirvType::Array { element, .. } => descriptor(element),
        other => Some(other),
    }
}

/// Whether a variable is a uniform buffer. Before SPIR-V 1.3, storage buffers are in the same storage class.
pub(crate) fn is_uniform_buffer(ty: Type<'_>, storage: Storage) -> bool {
    let Some(SpirvType::Struct { decorations, .. }) = descriptor(ty) else { return false };
    storage == Storage::Uniform && decorations.iter().any(|decoration| decoration.kind == Decoration::Block)
}

impl<'c> Writer<'c, '_> {
    pub fn type_id(&mut self, ty: Type<'c>) -> Result<Id> {
        if let Some(&id) = self.types.get(&ty) {
            return Ok(id);
        }
        let view = SpirvType::of(ty).ok_or_else(|| self.error(format!("{ty} is not a type of SPIR-V")))?;
        let (code, operands) = self.type_operands(&view)?;
        // An inline type may be the same as another, and only decorations may set two such apart.
        let key: Words = [code].into_iter().chain(operands.iter().copied()).collect();
        let is_decorated = matches!(view, SpirvType::Array { stride: Some(_), .. } | SpirvType::Struct { .. });
        if let Some(&id) = self.constants.get(&key).filter(|_| !is_decorated) {
            self.types.insert(ty, id);
            return Ok(id);
        }
        let id = self.fresh();
        self.globals.add_raw(code, &[&[id], &operands]);
        self.constants.extend((!is_decorated).then_some((key, id)));
        self.types.insert(ty, id);
        self.check_struct_limits(id, &view, &operands)?;
        match view {
            SpirvType::Array { stride: Some(stride), .. } => self.decorate(id, Decoration::ArrayStride, &[stride]),
            SpirvType::Struct { name, decorations, members } => {
                self.name(id, name);
                decorations.iter().try_for_each(|decoration| self.decoration(id, Target::Struct, decoration))?;
                members.iter().zip(0..).try_for_each(|(member, index)| self.member(id, index, member))?;
            }
            _ => {}
        }
        Ok(id)
    }

    /// `operands` are those of the instruction that declares a type.
    fn check_struct_limits(&mut self, id: Id, view: &SpirvType<'c>, operands: &[Id]) -> Result {
        let (own, parts) = match view {
            SpirvType::Struct { .. } => (1, operands),
            SpirvType::Array { .. } => (0, &operands[..1]),
            _ => return Ok(()),
        };
        let depth = own + parts.iter().filter_map(|part| self.struct_depths.get(part)).max().unwrap_or(&0);
        self.struct_depths.insert(id, depth);
        self.check_limit(limits::MEMBERS, parts.len()).and(self.check_limit(limits::NESTED_STRUCTS, depth))
    }

    fn type_operands(&mut self, view: &SpirvType<'c>) -> Result<(u32, Words)> {
        let (code, operands) = match *view {
            SpirvType::Inline(ref inline) => return Ok((inline.opcode, self.inline_type_operands(inline)?)),
            SpirvType::Scalar(Scalar::Bool) => (Code::TypeBool, smallvec![]),
            SpirvType::Scalar(scalar) => {
                self.require(match scalar {
                    Scalar::I16 | Scalar::U16 => Some(Capability::Int16),
                    Scalar::I64 | Scalar::U64 => Some(Capability::Int64),
                    Scalar::F16 => Some(Capability::Float16),
                    Scalar::F64 => Some(Capability::Float64),
                    _ => None,
                })?;
                match scalar.is_float() {
                    true => (Code::TypeFloat, smallvec![scalar.bits()]),
                    false => (Code::TypeInt, smallvec![scalar.bits(), scalar.is_signed_integer().into()]),
                }
            }
            SpirvType::Vector { scalar, length } => (Code::TypeVector, smallvec![self.scalar_id(scalar)?, length]),
            SpirvType::Matrix { column, count } => (Code::TypeMatrix, smallvec![self.type_id(column)?, count]),
            SpirvType::Array { element, length: None, .. } => {
                (Code::TypeRuntimeArray, smallvec![self.type_id(element)?])
            }
            SpirvType::Array { element, length: Some(length), .. } => {
                let element = self.type_id(element)?;
                let length = self.constant(self.context.scalar(Scalar::U32), &mut &[length.into()][..])?;
                (Code::TypeArray, smallvec![element, length])
            }
            SpirvType::Struct { ref members, .. } => {
                (Code::TypeStruct, members.iter().map(|member| self.type_id(member.ty)).collect::<Result<_>>()?)
            }
            SpirvType::Pointer { storage, pointee } => {
                if storage == Storage::PhysicalStorageBuffer {
                    self.require([Capability::PhysicalStorageBufferAddresses])?;
                    self.require_storage(pointee, storage)?;
                }
                (Code::TypePointer, smallvec![storage.class() as u32, self.type_id(pointee)?])
            }
            SpirvType::Image(image @ Image { dimension, format, arrayed, multisampled, storage, .. }) => {
                self.require(requirements::of_image(image))?;
                let (component, sampled) = (self.scalar_id(image.component)?, 1 + u32::from(storage));
                let shape = [dimension as u32, DEPTH_UNKNOWN, arrayed.into(), multisampled.into()];
                (Code::TypeImage, [component].into_iter().chain(shape).chain([sampled, format as u32]).collect())
            }
            SpirvType::AccelerationStructure => {
                self.has_acceleration_structures = true;
                (Code::TypeAccelerationStructureKHR, smallvec![])
            }
            SpirvType::RayQuery => {
                self.require([Capability::RayQueryKHR])?;
                (Code::TypeRayQueryKHR, smallvec![])
            }
            SpirvType::Sampler => (Code::TypeSampler, smallvec![]),
            SpirvType::SampledImage(image) => (Code::TypeSampledImage, smallvec![self.type_id(image)?]),
        };
        Ok((code as u32, operands))
    }

    fn scalar_id(&mut self, scalar: Scalar) -> Result<Id> {
        self.type_id(self.context.scalar(scalar))
    }

    fn member(&mut self, id: Id, index: u32, member: &StructMember<'c>) -> Result {
        if !member.name.is_empty() {
            self.names.add_parts(Code::MemberName, &[&[id, index], &string(member.name)]);
        }
        member.decorations.iter().try_for_each(|decoration| self.decoration(id, Target::Member(index), decoration))
    }

    /// Requires what it takes to keep a value of a type in a storage class.
    pub fn require_storage(&mut self, ty: Type<'c>, storage: Storage) -> Result {
        use Capability::*;
        self.require_extension((storage == Storage::StorageBuffer).then_some(requirements::STORAGE_BUFFER))?;
        let found = match storage {
            Storage::Input | Storage::Output | Storage::PushConstant | Storage::Uniform | Storage::StorageBuffer => {
                widths(ty)
            }
            Storage::PhysicalStorageBuffer | Storage::ShaderRecordBuffer => widths(ty),
            _ => 0,
        };
        let [has_bytes, has_halves] = [8, 16].map(|width| found & width != 0);
        let (for_bytes, for_halves) = match storage {
            _ if !has_bytes && !has_halves => return Ok(()),
            Storage::Input | Storage::Output if has_bytes => {
                return Err(self.error("Vulkan has no inputs or outputs of 8 bits"));
            }
            Storage::Input | Storage::Output => return self.require([StorageInputOutput16]),
            Storage::PushConstant => (StoragePushConstant8, StoragePushConstant16),
            _ if is_uniform_buffer(ty, storage) => {
                (UniformAndStorageBuffer8BitAccess, UniformAndStorageBuffer16BitAccess)
            }
            _ => (StorageBuffer8BitAccess, StorageBuffer16BitAccess),
        };
        self.require(has_bytes.then_some(for_bytes).into_iter().chain(has_halves.then_some(for_halves)))
    }

    /// `OpTypeVoid`, and the type of a function that gives it.
    pub fn void(&mut self) -> (Id, Id) {
        if let Some(ids) = self.void {
            return ids;
        }
        let (void, function) = (self.fresh(), self.fresh());
        self.globals.add(Code::TypeVoid, &[void]);
        self.globals.add(Code::TypeFunction, &[function, void]);
        *self.void.insert((void, function))
    }

    /// A constant, whose scalars are taken from the front of `bits`.
    pub fn constant(&mut self, ty: Type<'c>, bits: &mut &[u64]) -> Result<Id> {
        let Some(scalar) = ty.as_scalar() else {
            let parts = (0..).map_while(|index| part_of(ty, index)).map(|part| self.constant(part, bits));
            let parts = parts.collect::<Result<Words>>()?;
            self.check_limit(limits::PARTS, parts.len())?;
            return self.unique(Code::ConstantComposite, ty, &parts);
        };
        match (scalar, bits.split_off_first().copied().unwrap_or(0)) {
            (Scalar::Bool, 0) => self.unique(Code::ConstantFalse, ty, &[]),
            (Scalar::Bool, _) => self.unique(Code::ConstantTrue, ty, &[]),
            (_, bits) => self.unique(Code::Constant, ty, &literal(scalar, bits)),
        }
    }

    /// The value of a variable before the shader starts. A table of zeros need not be spelt out.
    pub fn initializer(&mut self, ty: Type<'c>, mut bits: &[u64]) -> Result<Id> {
        if bits.iter().all(|&bits| bits == 0) {
            self.unique(Code::ConstantNull, ty, &[])
        } else {
            self.constant(ty, &mut bits)
        }
    }

    pub fn undefined(&mut self, ty: Type<'c>) -> Result<Id> {
        self.unique(Code::Undef, ty, &[])
    }

    fn unique(&mut self, code: Code, ty: Type<'c>, operands: &[u32]) -> Result<Id> {
        let ty = self.type_id(ty)?;
        let mut key: Words = smallvec![code as u32, ty];
        key.extend_from_slice(operands);
        if let Some(&id) = self.constants.get(&key) {
            return Ok(id);
        }
        let id = self.fresh();
        self.globals.add_parts(code, &[&[ty, id], operands]);
        self.constants.insert(key, id);
        Ok(id)
    }
}
