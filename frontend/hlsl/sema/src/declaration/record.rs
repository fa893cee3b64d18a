//! Structs, classes and interfaces.

use super::modifiers::Site;
use crate::build::Steps;
use crate::checker::{Checked, Checker, Context, Refusal};
use crate::numeric::{Basic, Form, Numeric};
use crate::scope::{Entity, ScopeId, ScopeKind, Space};
use crate::template::{Argument, TemplateId};
use crate::tree::{Interface, Member, Struct, StructId, Type};
use crate::type_syntax::{LARGEST_TYPE, Qualified};
use crate::types::Kind;
use hlsl_syntax::Span;
use hlsl_syntax::ast::{self, Modifier, RecordKind};

/// What the checker knows of a struct, beside its run-time [`Struct`].
pub(crate) struct Record<'a> {
    pub(crate) scope: ScopeId,
    pub(crate) state: State,
    /// The bases and the fields, in the order of an initialiser list, which counts unnamed bit-fields too.
    pub(crate) fields: Vec<Field>,
    /// The template that this is an instance of, and its arguments.
    pub(crate) origin: Option<(TemplateId, &'a [Argument])>,
    pub(crate) is_anonymous: bool,
    is_interface: bool,
    pub(crate) is_class: bool,
    pub(crate) holds_resources: bool,
    /// `[NodeTrackRWInputSharing]`.
    pub(crate) tracks_sharing: bool,
    /// What `leaf_count` and `stored_count` give.
    pub(crate) leaves: u64,
    pub(crate) stored: u64,
    /// Where the last member ends in a structured buffer, and the widest alignment.
    pub(crate) extent: (u64, u64),
    /// How deep its members nest, and how many there are at all depths, with one element for each array.
    depth: u32,
    breadth: u32,
    /// How many bits of the last member are taken, if it holds bit-fields.
    used_bits: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum State {
    Declared,
    Open,
    Complete,
    Refused(Refusal),
}

#[derive(Clone, Copy)]
pub(crate) struct Field {
    pub(crate) ty: Type,
    /// The member that holds it.
    pub(crate) member: u32,
    /// The offset and width of a bit-field.
    pub(crate) bits: Option<(u32, u32)>,
}

/// How deep structs and arrays may nest. Much of the compiler recurses over types.
const DEEPEST_TYPE: u32 = 256;
/// How many members a struct may have at all depths. Each level of nesting can double that.
const MOST_MEMBERS: u32 = 1 << 16;

impl<'a> Member<'a> {
    pub(super) fn plain(name: &'a str, ty: Type, span: Span) -> Self {
        let interface = Interface::default();
        Self {
            name,
            span,
            ty,
            is_base: false,
            row_major: false,
            precise: false,
            is_vector_of_one: false,
            bit_fields: &[],
            pack_offset: None,
            vulkan_offset: None,
            payload_access: None,
            interface,
        }
    }
}

impl Record<'_> {
    pub(crate) fn is_only_declared(&self) -> bool {
        self.state == State::Declared
    }
}

impl<'a> Checker<'a, '_> {
    pub(crate) fn new_struct(&mut self, name: &'a str, span: Span, parent: ScopeId) -> (StructId, Type) {
        let id = StructId(self.records.len() as u32);
        let scope = self.new_scope(parent, ScopeKind::Record(id));
        self.types.structs.push(Struct { name, span, members: Vec::new() });
        self.records.push(Record {
            scope,
            state: State::Declared,
            fields: Vec::new(),
            origin: None,
            is_anonymous: false,
            is_interface: false,
            is_class: false,
            holds_resources: false,
            tracks_sharing: false,
            leaves: 0,
            stored: 0,
            extent: (0, 1),
            depth: 0,
            breadth: 0,
            used_bits: None,
        });
        (id, self.types.intern(Kind::Struct(id)))
    }

    pub(crate) fn record(&mut self, syntax: &'a ast::Record<'a>) -> Checked<Type> {
        let earlier = match &syntax.name {
            Some(path) if path.is_qualified() => self.find_path(path, Space::Types)?,
            Some(path) => self.declared(self.owner(), path.last.name.symbol, Space::Types),
            None => None,
        };
        let (id, ty) = match earlier {
            Some(Entity::Type(Qualified { ty, .. }))
                if let Some(id) = self.struct_id(ty)
                    && (syntax.members.is_none() || self.records[id.index()].is_only_declared()) =>
            {
                (id, ty)
            }
            _ => {
                let name = syntax.name.map(|path| path.last.name);
                let text = self.qualified_name(self.owner(), name.map_or("anon", |name| name.symbol.as_str()));
                let (id, ty) = self.new_struct(text, name.map_or(syntax.span, |name| name.span), self.context.scope);
                self.records[id.index()].is_anonymous = name.is_none();
                name.map_or(Ok(()), |name| self.declare(name, Space::Types, Entity::Type(ty.into())))?;
                (id, ty)
            }
        };
        self.define_record(id, syntax);
        Ok(ty)
    }

    /// Checks the body of a struct, if `syntax` has one.
    pub(crate) fn define_record(&mut self, id: StructId, syntax: &'a ast::Record<'a>) {
        let Some(members) = syntax.members else { return };
        let record = &mut self.records[id.index()];
        (record.state, record.is_interface) = (State::Open, syntax.kind == RecordKind::Interface);
        record.is_class = syntax.kind == RecordKind::Class;
        record.tracks_sharing =
            syntax.attributes.iter().any(|it| crate::attribute::is_named(it, "nodetrackrwinputsharing"));
        let context = Context::at(record.scope, self.context.instantiation);
        let mut refusal = None;
        self.within(context, |this| {
            for base in syntax.bases {
                refusal = refusal.or(this.base(id, base).err());
            }
            for member in members {
                match member {
                    ast::Declaration::Variable(field) if !field.ty.modifiers.contains(Modifier::Static) => {
                        let entity = this.field_declaration(id, field);
                        refusal = refusal.or(this.declare_checked(field.name.last.name, Space::Values, entity).err());
                    }
                    ast::Declaration::Record(inner @ ast::Record { name: None, .. }) => {
                        refusal = refusal.or(this.anonymous_member(id, inner).err())
                    }
                    _ => drop(this.declaration(member, &mut Steps::new())),
                }
            }
        });
        self.records[id.index()].state = refusal.map_or(State::Complete, State::Refused);
        if refusal.is_none() {
            self.qualify_payload(id, syntax);
        }
    }

    fn base(&mut self, id: StructId, syntax: &ast::Type<'a>) -> Checked<()> {
        let ty = self.complete_type(syntax)?.ty;
        let Some(base) = self.struct_id(ty) else {
            return self.error(syntax.span, "base specifier must name a class");
        };
        let (scope, base_scope) = (self.records[id.index()].scope, self.records[base.index()].scope);
        self.scope_mut(scope).included.push(base_scope);
        if self.records[id.index()].is_interface {
            return self.error(syntax.span, "an interface cannot have a base");
        }
        if self.records[base.index()].is_interface {
            return Ok(());
        }
        if !self.types.structure(id).members.is_empty() {
            return self.error(syntax.span, "multiple concrete base types specified");
        }
        self.make_room(id, ty, syntax.span)?;
        self.add_field(id, Member { is_base: true, ..Member::plain("", ty, syntax.span) });
        Ok(())
    }

    /// `struct { … };` inside a struct is a member without a name, whose fields are named directly.
    fn anonymous_member(&mut self, id: StructId, syntax: &'a ast::Record<'a>) -> Checked<()> {
        let ty = self.record(syntax)?;
        self.require_complete(ty, syntax.span)?;
        self.make_room(id, ty, syntax.span)?;
        self.add_field(id, Member::plain("", ty, syntax.span));
        let inner = self.struct_id(ty).map(|inner| self.records[inner.index()].scope);
        self.scope_mut(self.records[id.index()].scope).included.extend(inner);
        Ok(())
    }

    fn field_declaration(&mut self, id: StructId, syntax: &'a ast::Variable<'a>) -> Checked<Entity<'a>> {
        let name = syntax.name.last.name;
        self.check_modifiers(&syntax.ty, Site::Field)?;
        self.check_placement(syntax.attributes, Site::Field)?;
        let qualified = self.object_type(&syntax.ty, name)?;
        if self.records[id.index()].is_interface {
            return self.error(name.span, "interfaces cannot have data members");
        }
        if let Some(initializer) = syntax.initializer {
            return self.error(initializer.span, "struct/class members cannot have default values");
        }
        if matches!(self.types.kind(qualified.ty), Kind::Array { length: None, .. }) {
            return self.error(name.span, "array dimensions of struct/class members must be explicit");
        }
        self.make_room(id, qualified.ty, name.span)?;
        let member = self.member_of(syntax, qualified)?;
        self.require_for_module(syntax.attributes)?;
        if self.holds_resources(qualified.ty) {
            let attachment = self.vulkan_attributes(syntax.attributes)?.binding.input_attachment;
            self.uniforms
                .resource_members
                .insert((id, self.types.structure(id).members.len()), (qualified, attachment));
        }
        match syntax.bit_width {
            Some(_) if !syntax.annotations.is_empty() => {
                return self.error(name.span, "bitfields are not allowed with HLSL annotations");
            }
            Some(width) => self.add_bit_field(id, member, width)?,
            None => self.add_field(id, member),
        }
        Ok(Entity::Field(id, self.records[id.index()].fields.len() - 1))
    }

    /// Counts a new member against the limits on types.
    fn make_room(&mut self, id: StructId, ty: Type, span: Span) -> Checked<()> {
        let (depth, leaves) = (self.nesting_around(ty, span)?, self.leaf_count(ty));
        let inner = self.struct_id(self.innermost(ty)).map_or(0, |inner| self.records[inner.index()].breadth);
        let record = &mut self.records[id.index()];
        (record.depth, record.breadth) = (record.depth.max(depth), record.breadth.saturating_add(inner + 1));
        if record.breadth > MOST_MEMBERS {
            return self
                .error(span, format!("this struct has more than {MOST_MEMBERS} members, with those of its members"));
        }
        if record.leaves.saturating_add(leaves) > LARGEST_TYPE {
            return self.error(span, format!("this struct has more than {LARGEST_TYPE} scalars"));
        }
        Ok(())
    }

    /// The depth of a struct or array that holds a type.
    pub(crate) fn nesting_around(&mut self, mut ty: Type, span: Span) -> Checked<u32> {
        let mut depth = 1;
        while let Kind::Array { element, .. } = self.types.kind(ty) {
            (ty, depth) = (element, depth + 1);
        }
        depth += self.struct_id(ty).map_or(0, |id| self.records[id.index()].depth);
        if depth > DEEPEST_TYPE {
            self.error(span, format!("this type is nested more than {DEEPEST_TYPE} deep"))
        } else {
            Ok(depth)
        }
    }

    pub(super) fn member_of(&mut self, syntax: &'a ast::Variable<'a>, qualified: Qualified) -> Checked<Member<'a>> {
        let name = syntax.name.last.name;
        Ok(Member {
            row_major: self.is_row_major(qualified),
            precise: qualified.precise,
            is_vector_of_one: self.innermost(qualified.ty).numeric().is_some_and(|it| it.form == Form::Vector(1)),
            vulkan_offset: self.vulkan_attributes(syntax.attributes)?.offset,
            interface: self.interface(&syntax.ty, syntax.annotations, syntax.attributes)?,
            ..Member::plain(name.symbol.as_str(), qualified.ty, name.span)
        })
    }

    fn add_member(&mut self, id: StructId, member: Member<'a>) {
        let (stored, holds_resources) = (self.stored_count(member.ty), self.holds_resources(member.ty));
        let (size, alignment) = self.size_and_alignment(member.ty);
        self.types.structs[id.index()].members.push(member);
        let record = &mut self.records[id.index()];
        record.stored = record.stored.saturating_add(stored);
        record.extent = (record.extent.0.next_multiple_of(alignment) + size, record.extent.1.max(alignment));
        record.holds_resources |= holds_resources;
        record.used_bits = None;
    }

    pub(super) fn add_field(&mut self, id: StructId, member: Member<'a>) {
        self.add_member(id, member);
        self.add_part(id, member.ty, None);
    }

    /// Makes a field of the last member, or of some of its bits.
    fn add_part(&mut self, id: StructId, ty: Type, bits: Option<(u32, u32)>) {
        let (member, leaves) = (self.types.structure(id).members.len().saturating_sub(1) as u32, self.leaf_count(ty));
        let record = &mut self.records[id.index()];
        record.fields.push(Field { ty, member, bits });
        record.leaves = record.leaves.saturating_add(leaves);
    }

    /// As in Microsoft's C, a bit-field shares the last integer only if that is as wide as its type and has room.
    fn add_bit_field(&mut self, id: StructId, member: Member<'a>, width: &'a ast::Expression<'a>) -> Checked<()> {
        let (name, span) = (member.name, member.span);
        let basic = match self.arithmetic(member.ty) {
            Some(Numeric { basic: Basic::Bool, form: Form::Scalar }) => Basic::Uint,
            Some(Numeric { basic, form: Form::Scalar }) if basic.is_integer() => basic,
            _ => {
                return self
                    .error(span, format!("bit-field '{name}' has non-integral type '{}'", self.show(member.ty)));
            }
        };
        let capacity = basic.scalar().bits();
        let width = match self.constant_integer(width)? {
            0 if name.is_empty() => {
                self.records[id.index()].used_bits = None;
                self.add_part(id, member.ty, Some((0, 0)));
                return Ok(());
            }
            0 => return self.error(span, format!("named bit-field '{name}' has zero width")),
            width @ ..0 => return self.error(span, format!("bit-field '{name}' has negative width ({width})")),
            width if width > capacity.into() => {
                return self.error(
                    span,
                    format!("size of bit-field '{name}' ({width} bits) exceeds size of its type ({capacity} bits)"),
                );
            }
            width => width as u32,
        };
        let last = self.types.structure(id).members.last().and_then(|last| last.ty.numeric());
        // DXC's SPIR-V also wants the same sign, and applications lay their data out to match.
        let suits =
            |last: hlsl_language::Scalar| last.bits() == capacity && (last == basic.scalar() || !self.targets_vulkan());
        let shared = (self.records[id.index()].used_bits)
            .filter(|used| used + width <= capacity && last.is_some_and(|last| suits(last.basic.scalar())));
        if shared.is_none() {
            self.add_member(id, Member { ty: Type::scalar(basic), ..member });
        }
        if let Some(holder) = self.types.structs[id.index()].members.last_mut() {
            holder.bit_fields = self.arena.alloc_slice_copy(&[holder.bit_fields, &[(name, width)]].concat());
        }
        let offset = shared.unwrap_or(0);
        self.records[id.index()].used_bits = Some(offset + width);
        self.add_part(id, member.ty, Some((offset, width)));
        Ok(())
    }

    pub(crate) fn require_complete(&mut self, ty: Type, span: Span) -> Checked<()> {
        let Some(id) = self.struct_id(ty) else { return Ok(()) };
        self.instantiate_record(id, span)?;
        match self.records[id.index()].state {
            State::Complete => Ok(()),
            State::Refused(refusal) => Err(refusal),
            State::Declared | State::Open => {
                self.error(span, format!("incomplete type '{}' where a complete type is required", self.show(ty)))
            }
        }
    }

    /// Resolves the type of a variable or field.
    pub(crate) fn object_type(&mut self, syntax: &ast::Type<'a>, name: ast::Identifier<'a>) -> Checked<Qualified> {
        let qualified = self.resolve_type(syntax)?;
        self.require_complete(qualified.ty, name.span)?;
        if qualified.ty == Type::VOID {
            return self.error(name.span, "variable has incomplete type 'void'");
        }
        if self.struct_id(self.innermost(qualified.ty)).is_some_and(|id| self.records[id.index()].is_interface) {
            return self.error(name.span, "an interface cannot be the type of a variable");
        }
        if qualified.ty == Type::STRING {
            return self.error(name.span, "a string can only be a global variable");
        }
        Ok(qualified)
    }
}
