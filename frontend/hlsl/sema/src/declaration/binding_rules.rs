//! What is checked of where a global is said to go: its registers, its offset and its Vulkan attributes.

use crate::attribute::span_of;
use crate::checker::{Checked, Checker};
use crate::numeric::{Form, Numeric};
use crate::scope::ScopeId;
use crate::tree::{Binding, Member, Resource, StructId, Type};
use crate::types::Kind;
use hlsl_language::{Access, ResourceKind, ShaderModel};
use hlsl_syntax::ast::{self, Annotation};

const REGISTER_BYTES: u64 = 16;

fn has_counter(resource: Resource) -> bool {
    resource.kind.is_structured() && resource.access != Access::Read
}

impl<'a> Checker<'a, '_> {
    pub(super) fn check_global(&mut self, syntax: &ast::Variable<'a>) -> Checked<()> {
        let ast::Identifier { symbol, span } = syntax.name.last.name;
        let has_heaps = self.options.profile.model >= ShaderModel(6, 6) && !self.targets_vulkan();
        if matches!(symbol.as_str(), "ResourceDescriptorHeap" | "SamplerDescriptorHeap")
            && has_heaps
            && self.owner() == ScopeId::FILE
        {
            return self.error(span, format!("redefinition of '{symbol}', which shader model 6.6 has built in"));
        }
        match syntax.annotations.iter().find(|annotation| matches!(annotation, Annotation::PackOffset(_))) {
            Some(Annotation::PackOffset(offset)) if !self.uniforms.is_in_block() => {
                self.error(offset.span, "packoffset is only allowed in a constant buffer")
            }
            _ => Ok(()),
        }
    }

    pub(super) fn check_buffer(&mut self, syntax: &ast::Buffer<'a>) -> Checked<()> {
        for annotation in syntax.annotations {
            match annotation {
                Annotation::PackOffset(offset) => {
                    return self.error(offset.span, "packoffset is for the members of a buffer, not for the buffer");
                }
                Annotation::Register(register) if register.profile.is_some() => {
                    return self.error(register.span, "the register of a buffer cannot depend on the profile");
                }
                _ => {}
            }
        }
        let is_misplaced = |attribute: &&ast::Attribute<'a>| {
            matches!(attribute.name.symbol.as_str(), "counter_binding" | "push_constant" | "constant_id" | "location")
        };
        match syntax.attributes.iter().find(is_misplaced).filter(|_| self.targets_vulkan()) {
            Some(ast::Attribute { name, .. }) => {
                self.error(name.span, format!("'vk::{}' cannot be applied to a cbuffer or tbuffer", name.symbol))
            }
            None => Ok(()),
        }
    }

    /// Checks that the attributes and registers of a variable that the application supplies suit its type.
    pub(super) fn check_uniform(&mut self, syntax: &ast::Variable<'a>, ty: Type, binding: &Binding<'a>) -> Checked<()> {
        let (resource, holds_resources) = (self.resource(self.innermost(ty)), self.holds_resources(ty));
        // The resources inside a struct are not looked at.
        let lacks = |test: fn(Resource) -> bool| resource.map_or(!holds_resources, |resource| !test(resource));
        let (name, kinds) = if binding.vulkan_binding.is_some() && !holds_resources {
            ("binding", "resources; this variable goes into a buffer")
        } else if binding.counter_binding.is_some() && lacks(has_counter) {
            ("counter_binding", "structured buffers that have a counter")
        } else if binding.input_attachment.is_some() && lacks(|resource| resource.kind.is_subpass_input()) {
            ("input_attachment_index", "subpass inputs")
        } else if binding.combined_image_sampler
            && lacks(|resource| resource.kind.has_texels() || resource.kind.is_sampler())
        {
            ("combinedImageSampler", "textures and samplers")
        } else {
            return resource.map_or(Ok(()), |resource| self.check_resource(syntax, resource, binding));
        };
        self.error(span_of(syntax.attributes, name), format!("'vk::{name}' only applies to {kinds}"))
    }

    fn check_resource(&mut self, syntax: &ast::Variable<'a>, resource: Resource, binding: &Binding<'a>) -> Checked<()> {
        let (kind, span) = (resource.kind, syntax.name.span());
        for annotation in syntax.annotations {
            if let Annotation::Register(ast::Register { slot: Some(('s', _)), span, .. }) = *annotation
                && (kind == ResourceKind::TypedBuffer
                    || kind.is_structured()
                    || kind == ResourceKind::ByteAddressBuffer)
            {
                return self.error(span, "a buffer cannot have a sampler's register");
            }
        }
        let is_composite =
            resource.element.is_some_and(|texel| self.is_aggregate(texel) || self.is_matrix_or_matrices(texel));
        if is_composite && kind.is_subpass_input() {
            self.refuse_as_dxc(span, "the texel of a subpass input must be a scalar or a vector");
        }
        let is_written_struct =
            resource.access != Access::Read && resource.element.and_then(|ty| self.struct_id(ty)).is_some();
        if is_written_struct && kind == ResourceKind::TypedBuffer && self.targets_vulkan() {
            self.refuse_as_dxc(span, "for SPIR-V, the element of a writable typed buffer cannot be a struct");
        }
        self.check_image_format(binding.image_format, resource, span)
    }

    /// The bytes that a type takes in a constant buffer, or fewer: padding inside a struct is left out.
    fn least_packed_size(&self, ty: Type, row_major: bool) -> u64 {
        let in_registers =
            |count: u32, size: u64| u64::from(count.saturating_sub(1)) * size.next_multiple_of(REGISTER_BYTES) + size;
        match self.types.kind(ty) {
            Kind::Array { element, length } => {
                in_registers(length.unwrap_or(0), self.least_packed_size(element, row_major))
            }
            Kind::Numeric(Numeric { form: Form::Matrix(rows, columns), .. }) => {
                let count = if row_major { rows } else { columns };
                in_registers(count.into(), self.size_and_alignment(ty).0 / u64::from(count))
            }
            Kind::Struct(id) => self.records[id.index()].extent.0,
            _ => self.size_and_alignment(ty).0,
        }
    }

    /// Refuses members of a buffer that `packoffset` puts in the same place, even if nothing uses the buffer.
    pub(super) fn check_pack_offsets(&mut self, id: StructId) {
        let range = |member: &Member<'a>| {
            let start = u64::from(member.pack_offset?);
            Some(start..start + self.least_packed_size(member.ty, member.row_major)).filter(|range| !range.is_empty())
        };
        let members = self.types.structure(id).members.iter().enumerate();
        let mut placed: Vec<_> =
            members.filter_map(|(number, member)| Some((range(member)?, number, *member))).collect();
        placed.sort_by_key(|(range, ..)| range.start);
        for pair in placed.windows(2).filter(|pair| pair[1].0.start < pair[0].0.end) {
            let (earlier, later) = if pair[0].1 < pair[1].1 { (pair[0].2, pair[1].2) } else { (pair[1].2, pair[0].2) };
            self.report(later.span, format!("packoffset makes '{}' overlap '{}'", later.name, earlier.name))
                .note(earlier.span, format!("'{}' is declared here", earlier.name));
        }
    }
}
