//! The global variables of resources, and the way from a handle to its descriptor.

use super::memory::Global;
use super::types::Decorations;
use super::{Lowering, formats, placement};
use crate::descriptors::{array_length, counter_set, handle_of, has_descriptor};
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Op, Result, Type, TypeKind, Value};
use hlsl_language::{Access, Keyword, ResourceKind, Scalar, Stage, VulkanLayout};
use hlsl_resource_dialect::{self as resource, Handle, Place, Resource};
use hlsl_spirv_dialect::{Annotation, NON_UNIFORM, SpirvType, Storage, StructMember};
use spirv::Decoration;

/// Which of a resource's variables.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Resource,
    Counter,
    /// A byte-address buffer once more, at the same binding, as 64-bit integers. Atomics need that.
    Wide,
}

/// Whether a declaration is laid out as a uniform buffer.
fn is_uniform(declaration: Op<'_>) -> bool {
    handle_of(declaration).kind == ResourceKind::ConstantBuffer && has_descriptor(declaration)
}

fn flag<'c>(decoration: Decoration) -> Annotation<'c, Decoration> {
    Annotation::new(decoration, &[])
}

/// The HLSL name of a resource's type, without any template arguments.
fn type_name(declaration: Op<'_>) -> String {
    use ResourceKind::*;
    let handle = handle_of(declaration);
    let name = match (handle.kind, declaration.has(resource::BLOCK)) {
        (ConstantBuffer, true) => "cbuffer",
        (TextureBuffer, true) => "tbuffer",
        (AppendBuffer, _) => return "AppendStructuredBuffer".to_owned(),
        (ConsumeBuffer, _) => return "ConsumeStructuredBuffer".to_owned(),
        (AccelerationStructure, _) => "RaytracingAccelerationStructure",
        (TypedBuffer, _) => "Buffer",
        (kind, _) => &format!("{kind:?}").replace("Multisampled", "MS"),
    };
    let prefix = match handle.access {
        Access::Read => "",
        Access::Write => "RW",
        Access::Ordered => "RasterizerOrdered",
    };
    format!("{prefix}{name}")
}

/// A type as HLSL spells it.
fn spelling(ty: Type<'_>) -> String {
    match ty.kind() {
        TypeKind::Struct { name, .. } => name.to_owned(),
        TypeKind::Vector { length, element } => format!("{}{length}", spelling(element)),
        TypeKind::Matrix { rows, columns, element } => format!("{}{rows}x{columns}", spelling(element)),
        TypeKind::Array { length, element } => format!("{}[{}]", spelling(element), length.unwrap_or(0)),
        _ => ty.scalar().map_or("", Keyword::word).to_owned(),
    }
}

impl<'c> Lowering<'c, '_> {
    pub fn declaration_of(&self, handle: Value<'c>) -> Result<Op<'c>> {
        let op = handle
            .defined_by(Resource::Handle)
            .ok_or_else(|| self.error("this resource is not known when compiling"))?;
        Ok(self.symbols[op.get(resource::DECLARATION)])
    }

    /// A pointer to the descriptor that a handle names.
    pub fn descriptor(&mut self, handle: Value<'c>, role: Role) -> Result<Value<'c>> {
        let (declaration, op) = (self.declaration_of(handle)?, handle.definition().expect("it is a resource.handle"));
        let array = self.descriptor_variable(declaration, role)?;
        let Some(index) = self.optional(op, "index")? else { return Ok(array) };
        let element = self.chain(array, &[index]);
        self.latest.into_iter().for_each(|chain| chain.set(NON_UNIFORM, op.has(resource::NON_UNIFORM)));
        Ok(element)
    }

    pub fn preserve_resource(&mut self, declaration: Op<'c>) -> Result {
        self.descriptor_variable(declaration, Role::Resource)?;
        if matches!(handle_of(declaration).kind, ResourceKind::AppendBuffer | ResourceKind::ConsumeBuffer) {
            self.descriptor_variable(declaration, Role::Counter)?;
        }
        Ok(())
    }

    fn descriptor_variable(&mut self, declaration: Op<'c>, role: Role) -> Result<Value<'c>> {
        let global = Global::Descriptor(declaration, role);
        if let Some(pointer) = self.known(global) {
            return Ok(pointer);
        }
        let (mut ty, storage) = self.descriptor_type(declaration, role)?;
        let mut name = declaration.try_get(resource::SOURCE_NAME).unwrap_or(declaration.get(NAME)).to_owned();
        if let Some(length) = array_length(declaration.get(TYPE)) {
            // Vulkan's arrays of descriptors have one dimension.
            ty = SpirvType::Array { element: ty, length, stride: None }.ty(self.context);
        }
        let mut decorations = self.descriptor_decorations(declaration, role)?;
        match role {
            Role::Resource if self.options.vulkan.reflect => decorations.extend(self.reflection(declaration)?),
            Role::Resource => {}
            Role::Counter => name.insert_str(0, "counter.var."),
            Role::Wide => {
                self.descriptor_variable(declaration, Role::Resource)?;
                decorations.push(flag(Decoration::Aliased));
                name += ".wide";
            }
        }
        Ok(self.declare(global, &name, ty, storage, &decorations).1)
    }

    fn descriptor_decorations(&self, declaration: Op<'c>, role: Role) -> Result<Decorations<'c>> {
        if !has_descriptor(declaration) {
            return Ok(Vec::new());
        }
        let (set, binding) = match role {
            Role::Counter => {
                (counter_set(declaration, &self.options.vulkan), declaration.try_get(resource::COUNTER_BINDING))
            }
            _ => (declaration.get(resource::SET), declaration.try_get(resource::BINDING)),
        };
        let binding = binding.ok_or_else(|| declaration.error("this buffer's counter has no binding"))?;
        let mut decorations =
            vec![Annotation::new(Decoration::DescriptorSet, &[set]), Annotation::new(Decoration::Binding, &[binding])];
        let handle = handle_of(declaration);
        // What the previous invocation wrote in its critical section must be visible.
        let is_coherent = declaration.has(resource::COHERENT) || handle.access == Access::Ordered;
        decorations.extend(is_coherent.then(|| flag(Decoration::Coherent)));
        let attachment = declaration.try_get(resource::INPUT_ATTACHMENT);
        decorations.extend(attachment.map(|index| Annotation::new(Decoration::InputAttachmentIndex, &[index])));
        decorations.extend(handle.texel().and_then(|texel| self.precision_of(texel)));
        let inline = declaration.try_get(hlsl_ir::inline_spirv::SPIRV_DECORATIONS).filter(|_| role != Role::Counter);
        super::inline::decorate(&mut decorations, inline);
        Ok(decorations)
    }

    /// What `-fspv-reflect` records about a resource.
    fn reflection(&mut self, declaration: Op<'c>) -> Result<Decorations<'c>> {
        let handle = handle_of(declaration);
        let mut decorations = Vec::new();
        if !handle.kind.is_sampler() {
            let mut name = type_name(declaration).to_lowercase();
            if let Some(element) = handle.element.filter(|_| !declaration.has(resource::BLOCK)) {
                let samples = if handle.samples > 0 { format!(",{}", handle.samples) } else { String::new() };
                name += &format!(":<{}{samples}>", spelling(element));
            }
            decorations.push(Annotation::with_text(self.context, Decoration::UserTypeGOOGLE, &name));
        }
        if declaration.has(resource::COUNTER_BINDING) {
            let counter = self.descriptor_variable(declaration, Role::Counter)?.definition();
            let name = counter.map_or("", |address| address.get(hlsl_spirv_dialect::SYMBOL));
            decorations.push(Annotation::with_text(self.context, Decoration::CounterBuffer, name));
        }
        Ok(decorations)
    }

    fn descriptor_type(&self, declaration: Op<'c>, role: Role) -> Result<(Type<'c>, Storage)> {
        let (handle, context) = (handle_of(declaration), self.context);
        let is_combined = declaration.has(resource::COMBINED_IMAGE_SAMPLER);
        let opaque = match handle.kind {
            kind if kind.is_feedback() => return Err(declaration.error("Vulkan has no sampler feedback")),
            kind if kind.is_subpass_input() && self.stage() != Stage::Pixel => {
                return Err(self.error("only a pixel shader has subpass inputs"));
            }
            _ if declaration.has(resource::SHADER_RECORD) && !self.stage().takes_arguments() => {
                return Err(self.error("only a ray-tracing shader has a shader record"));
            }
            ResourceKind::AccelerationStructure => SpirvType::AccelerationStructure,
            kind if kind.is_sampler() => SpirvType::Sampler,
            kind if kind.has_texels() => {
                let image = SpirvType::Image(formats::image_of(declaration, self.options)?);
                if is_combined && !handle.is_writable() { SpirvType::SampledImage(image.ty(context)) } else { image }
            }
            _ => return self.block_type(declaration, role),
        };
        Ok((opaque.ty(context), Storage::UniformConstant))
    }

    /// The struct of a buffer, and its storage class.
    fn block_type(&self, declaration: Op<'c>, role: Role) -> Result<(Type<'c>, Storage)> {
        let (handle, uniform) = (handle_of(declaration), is_uniform(declaration));
        // Direct3D lays texture buffers out as constant buffers.
        let is_packed =
            handle.kind == ResourceKind::TextureBuffer && self.options.vulkan.layout == VulkanLayout::DirectX;
        let mut members = self.block_members(handle, role, uniform || is_packed);
        if let Some(element) = handle.element {
            let contents = if handle.kind.is_structured() { element.context().array(element, None) } else { element };
            placement::check(declaration, contents, self.types.layout(uniform || is_packed))?;
        }
        let (storage, decoration) = match self.options.vulkan.environment.spirv_minor_version() {
            _ if declaration.has(resource::PUSH_CONSTANT) => (Storage::PushConstant, Decoration::Block),
            _ if declaration.has(resource::SHADER_RECORD) => (Storage::ShaderRecordBuffer, Decoration::Block),
            _ if uniform => (Storage::Uniform, Decoration::Block),
            ..3 => (Storage::Uniform, Decoration::BufferBlock),
            _ => (Storage::StorageBuffer, Decoration::Block),
        };
        if !handle.is_writable() && handle.kind != ResourceKind::ConstantBuffer {
            members.iter_mut().for_each(|member| member.decorations.push(flag(Decoration::NonWritable)));
        }
        // Reflection libraries show these names, so they are DXC's.
        let name = match handle.element {
            _ if role == Role::Counter => "type.ACSBuffer.counter".to_owned(),
            _ if declaration.has(resource::BLOCK) && storage == Storage::ShaderRecordBuffer => {
                format!("type.{storage}.{}", declaration.get(NAME))
            }
            _ if declaration.has(resource::BLOCK) => format!("type.{}", declaration.get(NAME)),
            Some(element) if storage == Storage::PushConstant => format!("type.PushConstant.{}", spelling(element)),
            Some(element) => format!("type.{}.{}", type_name(declaration), spelling(element)),
            None => format!("type.{}", type_name(declaration)),
        };
        let name = self.context.text(&name).as_text().unwrap_or_default();
        Ok((SpirvType::Struct { name, decorations: vec![flag(decoration)], members }.ty(self.context), storage))
    }

    fn block_members(&self, handle: Handle<'c>, role: Role, uniform: bool) -> Vec<StructMember<'c>> {
        let plain = |scalar| Place::new(self.context.scalar(scalar), false);
        let element = match (role, Place::of_element(handle)) {
            (Role::Counter, _) => plain(Scalar::I32),
            (Role::Wide, _) => plain(Scalar::U64),
            (_, Some(block)) if handle.kind.is_constant_block() => return self.types.stored_members(block.ty, uniform),
            (_, None) if handle.stride % 4 == 2 && self.options.native_16bit => plain(Scalar::U16),
            (_, element) => element.unwrap_or_else(|| plain(Scalar::U32)),
        };
        let (name, ty) = match role {
            Role::Counter => ("counter", element.ty),
            _ => ("", self.types.stored_array(element, None, false).ty(self.context)),
        };
        vec![StructMember { name, ty, decorations: self.types.placement(0, element, false) }]
    }
}
