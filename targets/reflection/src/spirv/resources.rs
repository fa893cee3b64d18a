//! The variables that an application binds.

use super::Result;
use super::module::{Module, Subject, word};
use crate::{Binding, DescriptorType, Resource, Texel, Type};
use hlsl_language::{Access, ResourceKind};
use hlsl_spirv::ReadError;
use rspirv::dr::{Instruction, Operand};
use rustc_hash::FxHashMap;
use spirv::{Decoration, Dim, ImageFormat, Op, StorageClass};

/// For the id of each variable, the place of the resource that it is, or is a part of.
pub(super) type Places = FxHashMap<u32, usize>;

pub(super) fn storage(variable: &Instruction) -> Option<StorageClass> {
    match variable.operands.first()? {
        Operand::StorageClass(storage) => Some(*storage),
        _ => None,
    }
}

impl Module<'_> {
    pub(super) fn resources(&self) -> Result<(Vec<Resource>, Places)> {
        let mut found = Vec::new();
        for (id, variable) in self.all(Op::Variable).filter_map(|line| Some((line.result_id?, line))) {
            let is_block =
                matches!(storage(variable), Some(StorageClass::PushConstant | StorageClass::ShaderRecordBufferKHR));
            if is_block || self.has(id.into(), Decoration::Binding) {
                let malformed =
                    || ReadError::new(format!("the type of '{}' cannot be described", self.name(id.into())));
                found.push((id, self.resource(id, variable).ok_or_else(malformed)?));
            }
        }
        found.sort_by(|(_, left), (_, right)| (left.binding, &left.name).cmp(&(right.binding, &right.name)));

        // A counter, and a second view of a buffer as 64-bit integers, are parts of their buffer.
        let buffers: FxHashMap<_, _> = found
            .iter()
            .filter(|(_, resource)| resource.access != Access::Read && resource.texel.is_none())
            .map(|(id, resource)| (resource.name.clone(), *id))
            .collect();
        let owner = |name: &str| buffers.get(name.strip_prefix("counter.var.").or(name.strip_suffix(".wide"))?);
        let (parts, whole): (Vec<_>, Vec<_>) =
            found.into_iter().partition(|(_, resource)| owner(&resource.name).is_some());
        let mut places: Places = whole.iter().enumerate().map(|(place, (id, _))| (*id, place)).collect();
        let mut resources: Vec<_> = whole.into_iter().map(|(_, resource)| resource).collect();
        for (id, part) in parts {
            if let Some(&place) = owner(&part.name).and_then(|owner| places.get(owner)) {
                places.insert(id, place);
                if part.name.starts_with("counter.var.") {
                    resources[place].counter = Some(part.binding);
                }
            }
        }
        Ok((resources, places))
    }

    fn resource(&self, id: u32, variable: &Instruction) -> Option<Resource> {
        let mut resource = Resource {
            name: self.name(id.into()).to_owned(),
            kind: ResourceKind::Sampler,
            access: Access::Read,
            binding: Binding::Unassigned,
            count: Some(1),
            counter: None,
            texel: None,
            input_attachment: self.number(id.into(), Decoration::InputAttachmentIndex),
            size: None,
            contents: None,
        };
        let (storage, mut ty) = (storage(variable)?, self.pointee(variable)?);
        while matches!(ty.class.opcode, Op::TypeArray | Op::TypeRuntimeArray) {
            resource.count = resource.count.zip(self.length(ty)).map(|(count, length)| count.saturating_mul(length));
            ty = self.operand(ty, 0)?;
        }
        let descriptor_type = match ty.class.opcode {
            Op::TypeSampler => DescriptorType::Sampler,
            Op::TypeImage => self.image(id, ty, &mut resource)?,
            Op::TypeSampledImage => {
                self.image(id, self.operand(ty, 0)?, &mut resource)?;
                DescriptorType::CombinedImageSampler
            }
            Op::TypeAccelerationStructureKHR => {
                resource.kind = ResourceKind::AccelerationStructure;
                DescriptorType::AccelerationStructure
            }
            _ => self.block(id, ty, storage, &mut resource)?,
        };
        resource.binding = match storage {
            StorageClass::PushConstant => Binding::PushConstants,
            StorageClass::ShaderRecordBufferKHR => Binding::ShaderRecord,
            _ => Binding::Descriptor {
                set: self.number(id.into(), Decoration::DescriptorSet).unwrap_or(0),
                binding: self.number(id.into(), Decoration::Binding)?,
                descriptor_type,
            },
        };
        Some(resource)
    }

    fn image(&self, variable: u32, image: &Instruction, resource: &mut Resource) -> Option<DescriptorType> {
        use ResourceKind::*;

        let [_, Operand::Dim(dimension), _, _, _, _, Operand::ImageFormat(format), ..] = image.operands[..] else {
            return None;
        };
        let (arrayed, multisampled, is_storage) =
            (word(image, 3)? as usize & 1, word(image, 4)? == 1, word(image, 5)? == 2);
        resource.kind = match (dimension, multisampled) {
            (Dim::Dim1D, _) => [Texture1D, Texture1DArray][arrayed],
            (Dim::Dim3D, _) => Texture3D,
            (Dim::DimCube, _) => [TextureCube, TextureCubeArray][arrayed],
            (Dim::DimBuffer, _) => TypedBuffer,
            (Dim::DimSubpassData, _) => [SubpassInput, SubpassInputMultisampled][usize::from(multisampled)],
            (_, false) => [Texture2D, Texture2DArray][arrayed],
            (_, true) => [Texture2DMultisampled, Texture2DMultisampledArray][arrayed],
        };
        resource.texel = Some(Texel {
            scalar: self.scalar(self.operand(image, 0)?, self.has(variable.into(), Decoration::RelaxedPrecision))?,
            components: None,
            normalization: None,
            samples: None,
            format: (format != ImageFormat::Unknown).then(|| format!("{format:?}")),
        });
        if is_storage && dimension != Dim::DimSubpassData {
            resource.access = Access::Write;
        }
        Some(match (dimension, is_storage) {
            (Dim::DimSubpassData, _) => DescriptorType::InputAttachment,
            (Dim::DimBuffer, true) => DescriptorType::StorageTexelBuffer,
            (Dim::DimBuffer, false) => DescriptorType::UniformTexelBuffer,
            (_, true) => DescriptorType::StorageImage,
            (_, false) => DescriptorType::SampledImage,
        })
    }

    fn block(
        &self,
        variable: u32,
        block: &Instruction,
        storage: StorageClass,
        resource: &mut Resource,
    ) -> Option<DescriptorType> {
        let id = block.result_id?;
        let contents = self.laid_out(block, id.into(), 0)?;
        (resource.kind, resource.size) = (ResourceKind::ConstantBuffer, Some(contents.size()));
        if storage != StorageClass::StorageBuffer && !self.has(id.into(), Decoration::BufferBlock) {
            resource.contents = Some(contents);
            return Some(DescriptorType::UniformBuffer);
        }
        if ![variable.into(), Subject(id, Some(0))]
            .into_iter()
            .any(|subject| self.has(subject, Decoration::NonWritable))
        {
            resource.access = Access::Write;
        }
        let class = self.name(id.into()).split('.').nth(1).unwrap_or_default();
        (resource.kind, resource.size, resource.contents) = match contents.members() {
            _ if class.ends_with("ByteAddressBuffer") => (ResourceKind::ByteAddressBuffer, None, None),
            [crate::Member { ty: Type::Array { length: None, stride, element }, offset: 0, .. }] => {
                let kind = match class {
                    "AppendStructuredBuffer" => ResourceKind::AppendBuffer,
                    "ConsumeStructuredBuffer" => ResourceKind::ConsumeBuffer,
                    _ => ResourceKind::StructuredBuffer,
                };
                (kind, Some(*stride), Some((**element).clone()))
            }
            _ if resource.access == Access::Read => (ResourceKind::TextureBuffer, resource.size, Some(contents)),
            // HLSL has no writable block, but other languages do.
            _ => (ResourceKind::ByteAddressBuffer, resource.size, Some(contents)),
        };
        Some(DescriptorType::StorageBuffer)
    }
}
