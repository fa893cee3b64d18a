//! What the application supplies: resources, constant buffers, `$Globals`, push constants and specialization constants.

use super::record::State;
use crate::attribute::span_of;
use crate::build::Values;
use crate::checker::{Checked, Checker, Value};
use crate::numeric::Basic;
use crate::scope::{Entity, ScopeId};
use crate::tree::{Binding, ExpressionKind, Global, GlobalId, Member, Resource, Storage, StructId, Type};
use crate::type_syntax::Qualified;
use crate::types::Kind;
use hlsl_language::{Access, GLOBALS, Keyword, LanguageVersion, RegisterClass, ResourceKind};
use hlsl_syntax::Span;
use hlsl_syntax::ast::{self, Annotation};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(crate) struct Uniforms {
    /// The `cbuffer` or `tbuffer` that is being declared.
    block: Option<Block>,
    globals: Option<Block>,
    /// The resources in the order of declaration.
    resources: Vec<(GlobalId, Turn)>,
    /// For a struct that holds resources, the struct of its other members.
    data_structs: FxHashMap<StructId, Type>,
    /// The modifiers of the members of structs that are resources, and their input attachments.
    pub(super) resource_members: FxHashMap<(StructId, usize), (Qualified, Option<u32>)>,
}

#[derive(Clone, Copy)]
struct Block {
    global: GlobalId,
    id: StructId,
}

/// When a resource gets its automatic register in DXIL.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    Globals,
    Plain,
    InStruct,
    InBlock,
}

/// The most resources that one uniform struct may hold.
const MOST_PARTS: u64 = 1 << 16;

impl Binding<'_> {
    fn qualified(self, qualified: Qualified) -> Self {
        Self { globally_coherent: qualified.globally_coherent, normalization: qualified.normalization, ..self }
    }
}

impl Uniforms {
    pub(crate) fn is_in_block(&self) -> bool {
        self.block.is_some()
    }
}

impl<'a> Checker<'a, '_> {
    pub(crate) fn binding_order(&self) -> Vec<GlobalId> {
        let mut resources = self.uniforms.resources.clone();
        if !self.targets_vulkan() {
            resources.sort_by_key(|resource| resource.1);
        }
        resources.into_iter().map(|resource| resource.0).collect()
    }

    pub(super) fn buffer(&mut self, syntax: &'a ast::Buffer<'a>) -> Checked<()> {
        let kind = if syntax.is_texture_buffer { ResourceKind::TextureBuffer } else { ResourceKind::ConstantBuffer };
        let checked = self.check_buffer(syntax);
        self.recover(checked);
        let binding = self.binding(syntax.annotations, syntax.attributes, kind.register_class(Access::Read));
        let binding = binding.inspect_err(|&refusal| self.insist(refusal)).unwrap_or_default();
        let block = self.new_block(syntax.name.symbol.as_str(), kind, binding, syntax.name.span);
        let outer = self.uniforms.block.replace(block);
        self.file_declarations(syntax.members);
        self.uniforms.block = outer;
        self.check_pack_offsets(block.id);
        // For Vulkan a buffer is bound after the resources in it, and not at all if it has nothing else.
        if self.targets_vulkan()
            && let Some(place) = self.uniforms.resources.iter().position(|resource| resource.0 == block.global)
        {
            let entry = self.uniforms.resources.remove(place);
            self.uniforms.resources.extend((!self.types.structure(block.id).members.is_empty()).then_some(entry));
        }
        Ok(())
    }

    fn new_block(&mut self, name: &'a str, kind: ResourceKind, binding: Binding<'a>, span: Span) -> Block {
        let (id, contents) = self.new_struct(name, span, ScopeId::FILE);
        self.records[id.index()].state = State::Complete;
        let ty = self.types.intern(Kind::Resource(Resource::new(kind, Access::Read, Some(contents))));
        let global = self.new_resource(name, ty, Binding { is_block: true, ..binding }, span, Turn::Plain);
        Block { global, id }
    }

    fn new_resource(&mut self, name: &'a str, ty: Type, binding: Binding<'a>, span: Span, turn: Turn) -> GlobalId {
        let image_format = binding.image_format.or_else(|| self.half_format(self.innermost(ty)));
        let binding = Binding { image_format, is_member: turn == Turn::InStruct, ..binding };
        let id = self.new_global(Global { name, span, ty, precise: false, storage: Storage::Resource(binding) });
        let turn = match self.uniforms.block {
            _ if name == GLOBALS => Turn::Globals,
            Some(_) if !binding.is_block => Turn::InBlock,
            _ => turn,
        };
        self.uniforms.resources.push((id, turn));
        id
    }

    fn uniform_value(&self, id: GlobalId) -> Value<'a> {
        let global = &self.globals[id.index()];
        self.node(ExpressionKind::Uniform(id), global.ty, global.span)
    }

    pub(super) fn uniform(&mut self, syntax: &'a ast::Variable<'a>) -> Checked<Entity<'a>> {
        let name = syntax.name.last.name;
        let mut qualified = self.object_type(&syntax.ty, name).inspect_err(|&refusal| self.insist(refusal))?;
        let attributes = self.vulkan_attributes(syntax.attributes).inspect_err(|&refusal| self.insist(refusal))?;
        if self.holds_node_objects(qualified.ty) {
            return self.unsupported(name.span, "a node object that is neither a parameter nor 'static'");
        }
        if self.holds_queries(qualified.ty) {
            return self.error(name.span, "a global ray query must be 'static'");
        }
        let is_constant_buffer = self.resource(qualified.ty).is_some_and(|it| it.kind == ResourceKind::ConstantBuffer);
        if attributes.binding.shader_record && !is_constant_buffer {
            return self.error(name.span, "only a cbuffer or a ConstantBuffer can be a shader record");
        }
        let initial = self.initializer(syntax, &mut qualified)?;
        self.check_uniform(syntax, qualified.ty, &attributes.binding)?;
        if let Some(id) = attributes.constant_id {
            return self.specialization_constant(syntax, qualified.ty, id, initial);
        }
        if initial.is_some() && !self.holds_resources(qualified.ty) {
            self.warn(name.span, "ignored-initializer", "initializer of external global will be ignored");
        }
        if attributes.binding.push_constant {
            qualified.ty = self.push_constant_type(qualified.ty, span_of(syntax.attributes, "push_constant"))?;
        }
        // For DXIL, each element of an array in a buffer is bound alone, as it is in a struct.
        let is_split = self.uniforms.is_in_block()
            && !self.targets_vulkan()
            && self.is_aggregate(qualified.ty)
            && !self.is_unsized(qualified.ty)
            && syntax.annotations.is_empty();
        if let Some(resource) = self.resource(self.innermost(qualified.ty)).filter(|_| !is_split) {
            let binding =
                self.binding(syntax.annotations, syntax.attributes, resource.kind.register_class(resource.access))?;
            let id = self.new_resource(
                name.symbol.as_str(),
                qualified.ty,
                binding.qualified(qualified),
                name.span,
                Turn::Plain,
            );
            let value = self.uniform_value(id);
            return Ok(Entity::Value(if attributes.binding.push_constant { self.contents(value) } else { value }));
        }
        let value = self.block_member(syntax, qualified)?;
        // Old shaders write to their uniforms.
        if self.source.legacy_compatibility && !self.since(LanguageVersion::V2017) && !qualified.is_const {
            return Ok(self.static_with(syntax, qualified, Some(value), None));
        }
        Ok(Entity::Value(value))
    }

    fn specialization_constant(
        &mut self,
        syntax: &ast::Variable<'a>,
        ty: Type,
        id: u32,
        initial: Option<Value<'a>>,
    ) -> Checked<Entity<'a>> {
        let (name, attribute) = (syntax.name.last.name, span_of(syntax.attributes, "constant_id"));
        match self.arithmetic(ty).filter(|numeric| numeric.count() == 1).map(|numeric| numeric.basic) {
            None => return self.error(attribute, "a specialization constant must be a scalar"),
            Some(Basic::Bool | Basic::Int | Basic::Uint | Basic::Float) => {}
            Some(_) => {
                self.refuse_as_dxc(syntax.ty.span, "a specialization constant must be a bool, int, uint or float")
            }
        }
        let default = match initial.map(|initial| self.known(initial)) {
            Some(Some(&[default])) => default,
            Some(_) => return self.error(name.span, "unsupported specialization constant initializer"),
            None => return self.error(name.span, "missing default value for specialization constant"),
        };
        let storage = Storage::SpecializationConstant { id, default };
        let global =
            self.new_global(Global { name: name.symbol.as_str(), span: name.span, ty, precise: false, storage });
        Ok(Entity::Value(self.uniform_value(global)))
    }

    fn push_constant_type(&mut self, ty: Type, span: Span) -> Checked<Type> {
        if self
            .globals
            .iter()
            .any(|global| matches!(global.storage, Storage::Resource(binding) if binding.push_constant))
        {
            return self.error(span, "cannot have more than one push constant block");
        }
        let contents = self.contents_type(ty).unwrap_or(ty);
        if self.struct_id(contents).is_none() || self.holds_resources(contents) {
            return self.error(span, "'push_constant' attribute only applies to global variables of struct type");
        }
        Ok(self.types.intern(Kind::Resource(Resource::new(ResourceKind::ConstantBuffer, Access::Read, Some(contents)))))
    }

    /// Adds a variable to the buffer being declared, or to `$Globals`. Its resources become globals of their own.
    fn block_member(&mut self, syntax: &'a ast::Variable<'a>, qualified: Qualified) -> Checked<Value<'a>> {
        let (ty, span) = (qualified.ty, syntax.name.span());
        let member = Member { pack_offset: self.pack_offset(syntax, ty)?, ..self.member_of(syntax, qualified)? };
        if !self.holds_resources(ty) {
            return Ok(self.add_to_block(member));
        }
        if self.leaf_count(ty) > MOST_PARTS || self.leaf_count(ty) == 0 {
            return self.error(span, "an array of structs that hold resources must have a small, fixed size");
        }
        if !self.may_flatten(ty, span) {
            return Ok(self.zero(ty, span));
        }
        let data = self.data_type(ty).map(|ty| self.add_to_block(Member { ty, ..member }));
        let mut bindings = [Binding::default(); 4];
        for &class in RegisterClass::ALL {
            let is_of_class = |annotation: &&Annotation<'a>| match annotation {
                Annotation::Register(register) => register.slot.is_none_or(|slot| class.word().starts_with(slot.0)),
                _ => false,
            };
            let annotations: Vec<_> = syntax.annotations.iter().filter(is_of_class).copied().collect();
            bindings[class.index()] = self.binding(&annotations, syntax.attributes, class)?;
        }
        Ok(self.assemble(qualified, data, member.name, &mut bindings, span))
    }

    fn add_to_block(&mut self, member: Member<'a>) -> Value<'a> {
        let block = self.uniforms.block.or(self.uniforms.globals).unwrap_or_else(|| {
            let block = self.new_block(GLOBALS, ResourceKind::ConstantBuffer, Binding::default(), member.span);
            *self.uniforms.globals.insert(block)
        });
        // Direct3D's reflection names a variable with its namespace, and DXC's SPIR-V does not.
        let name = if self.targets_vulkan() { member.name } else { self.qualified_name(self.owner(), member.name) };
        self.add_field(block.id, Member { name, ..member });
        let index = self.types.structure(block.id).members.len() as u32 - 1;
        self.member(self.contents(self.uniform_value(block.global)), index, member.span)
    }

    /// A type without its resources, unless nothing else is left.
    fn data_type(&mut self, ty: Type) -> Option<Type> {
        match self.types.kind(ty) {
            _ if !self.holds_resources(ty) => Some(ty),
            Kind::Array { element, length } => {
                self.data_type(element).map(|element| self.types.intern(Kind::Array { element, length }))
            }
            Kind::Struct(id) if let Some(&known) = self.uniforms.data_structs.get(&id) => Some(known),
            Kind::Struct(id) => {
                let original = self.types.structure(id).clone();
                let members = original
                    .members
                    .iter()
                    .filter_map(|member| Some(Member { ty: self.data_type(member.ty)?, ..*member }));
                let members = Some(members.collect::<Vec<_>>()).filter(|members| !members.is_empty())?;
                let (data_id, data) = self.new_struct(original.name, original.span, ScopeId::FILE);
                members.into_iter().for_each(|member| self.add_field(data_id, member));
                self.uniforms.data_structs.insert(id, data);
                Some(data)
            }
            _ => None,
        }
    }

    /// Builds the value of a uniform from its `data` and from new resources, which take consecutive registers.
    fn assemble(
        &mut self,
        qualified: Qualified,
        data: Option<Value<'a>>,
        name: &str,
        bindings: &mut [Binding<'a>; 4],
        span: Span,
    ) -> Value<'a> {
        let (ty, mut parts) = (qualified.ty, Values::new());
        match (self.types.kind(ty), data) {
            (_, Some(data)) if data.ty == ty => return data,
            (Kind::Resource(resource), _) => {
                let class = resource.kind.register_class(resource.access).index();
                let id = self.new_resource(
                    self.arena.alloc_str(name),
                    ty,
                    bindings[class].qualified(qualified),
                    span,
                    Turn::InStruct,
                );
                bindings[class].register = bindings[class].register.map(|register| register.saturating_add(1));
                for binding in bindings {
                    binding.vulkan_binding = binding.vulkan_binding.map(|number| number.saturating_add(1));
                }
                return self.uniform_value(id);
            }
            (Kind::Array { element, length }, _) => {
                for index in 0..length.unwrap_or(0) {
                    let number = self.number(index.into(), Basic::Uint, span);
                    let part = data.zip(self.data_type(element)).map(|(data, ty)| self.element(data, number, ty, span));
                    parts.push(self.assemble(
                        Qualified { ty: element, ..qualified },
                        part,
                        &format!("{name}.{index}"),
                        bindings,
                        span,
                    ));
                }
            }
            (Kind::Struct(id), _) => {
                let mut indices = 0..;
                for (member, number) in self.types.structure(id).members.clone().into_iter().zip(0..) {
                    let (declared, attachment) =
                        self.uniforms.resource_members.get(&(id, number)).copied().unwrap_or((member.ty.into(), None));
                    bindings[RegisterClass::ShaderResource.index()].input_attachment = attachment;
                    let index = self.data_type(member.ty).and_then(|_| indices.next());
                    let part = data.zip(index).map(|(data, index)| self.member(data, index, span));
                    let name = if member.name.is_empty() { name.to_owned() } else { format!("{name}.{}", member.name) };
                    parts.push(self.assemble(declared, part, &name, bindings, span));
                }
            }
            _ => {}
        }
        self.construct(&parts, ty, span)
    }

    fn pack_offset(&mut self, syntax: &'a ast::Variable<'a>, ty: Type) -> Checked<Option<u32>> {
        let (mut result, mut for_all) = (None, None);
        for annotation in syntax.annotations {
            match *annotation {
                Annotation::PackOffset(ast::PackOffset { register, component, span }) => {
                    let fits = !self.is_aggregate(ty)
                        && !self.is_matrix_or_matrices(ty)
                        && u64::from(component) * 4 + self.size_and_alignment(ty).0 <= 16;
                    if component != 0 && !fits {
                        return self
                            .error(span, "register or offset bind not valid: the variable would cross a register");
                    }
                    result = Some(register.saturating_mul(16).saturating_add(component * 4));
                }
                Annotation::Register(register) if self.applies(&register) => match register.slot {
                    _ if register.space.is_some() && !self.holds_resources(ty) && !self.uniforms.is_in_block() => {
                        return self.error(register.span, "a constant in '$Globals' has no register space of its own");
                    }
                    Some(('c', _)) if !self.uniforms.is_in_block() => {
                        let offset = self.register_number(&register)?.map(|number| number.saturating_mul(16));
                        if register.profile.is_none()
                            && std::mem::replace(&mut for_all, offset).is_some_and(|earlier| Some(earlier) != offset)
                        {
                            return self.error(register.span, "conflicting register semantics");
                        }
                        result = offset;
                    }
                    Some(('b' | 'c' | 'i', _)) | None => {}
                    Some(_)
                        if self.holds_resources(ty)
                            || matches!(self.types.kind(self.innermost(ty)), Kind::Spirv(_)) => {}
                    Some(_) => {
                        return self
                            .error(register.span, "invalid register specification, expected 'b', 'c', or 'i' binding");
                    }
                },
                _ => {}
            }
        }
        Ok(result)
    }

    /// Whether a register is for every profile, or for the one being compiled.
    fn applies(&self, register: &ast::Register<'a>) -> bool {
        let profile = self.options.profile;
        register
            .profile
            .is_none_or(|name| name.symbol == profile.stage.prefix() || name.symbol == profile.to_string().as_str())
    }

    fn register_number(&mut self, register: &ast::Register<'a>) -> Checked<Option<u32>> {
        let offset = register.offset.map(|offset| self.unsigned_argument(offset)).transpose()?;
        Ok(register.slot.map(|slot| slot.1.saturating_add(offset.unwrap_or(0))))
    }

    fn binding(
        &mut self,
        annotations: &[Annotation<'a>],
        attributes: &'a [ast::Attribute<'a>],
        class: RegisterClass,
    ) -> Checked<Binding<'a>> {
        let mut binding = self.vulkan_attributes(attributes)?.binding;
        let mut is_for_profile = false;
        for annotation in annotations {
            let Annotation::Register(register) = annotation else { continue };
            if !self.applies(register) || (is_for_profile && register.profile.is_none()) {
                continue;
            }
            let earlier = binding.register.filter(|_| is_for_profile == register.profile.is_some());
            is_for_profile = register.profile.is_some();
            match register.slot {
                Some((letter, _)) if class.word().starts_with(letter) => {
                    binding.register = self.register_number(register)?
                }
                // Direct3D 9 bound textures to sampler registers. DXC takes only the space of these, and of the reverse.
                Some(('s', _)) if class == RegisterClass::ShaderResource => {}
                Some(('t', _)) if class == RegisterClass::Sampler => {}
                Some(_) => {
                    return self
                        .error(register.span, format!("invalid register specification, expected '{class}' binding"));
                }
                None => {}
            }
            if earlier.is_some() && earlier != binding.register {
                return self.error(register.span, "conflicting register semantics");
            }
            binding.space = register.space.or(binding.space);
        }
        Ok(binding)
    }
}
