//! Local, static and `groupshared` variables, and their initialisers.

use super::modifiers::Site;
use crate::build::Steps;
use crate::checker::{Checked, Checker, Value};
use crate::numeric::Basic;
use crate::scope::{Entity, ScopeKind, Space};
use crate::tree::{
    BranchHint, ExpressionKind, Global, GlobalId, Local, LocalId, Statement, StatementKind, Storage, Type,
};
use crate::type_syntax::Qualified;
use crate::types::Kind;
use hlsl_syntax::Span;
use hlsl_syntax::ast::{self, Modifier};

const ZEROED: Storage<'static> = Storage::Static { initial: None, constant: false };

impl<'a> Checker<'a, '_> {
    pub(crate) fn variable(&mut self, syntax: &'a ast::Variable<'a>, steps: &mut Steps<'a>) -> Checked<()> {
        self.refuse_payload_access(syntax);
        if syntax.name.is_qualified() {
            return self.static_member_definition(syntax);
        }
        let (name, owner) = (syntax.name.last.name, self.owner());
        if self.scope(owner).kind != ScopeKind::Block {
            let entity = self.global_variable(syntax);
            return self.declare_checked(name, Space::Values, entity);
        }
        if self.declared(owner, name.symbol, Space::Values).is_some() {
            if !self.leaked_names.remove(&(owner, name.symbol)) {
                return self.redefinition(owner, name, Space::Values);
            }
            let message = format!(
                "redefinition of '{}' shadows declaration in the outer scope; most recent declaration will be used",
                name.symbol
            );
            self.warn(name.span, "for-redefinition", message);
        }
        let entity = self.local_variable(syntax, steps);
        self.bind_name(owner, name, Space::Values, entity.unwrap_or_else(Entity::Refused));
        entity.map(drop)
    }

    fn local_variable(&mut self, syntax: &'a ast::Variable<'a>, steps: &mut Steps<'a>) -> Checked<Entity<'a>> {
        let name = syntax.name.last.name;
        self.check_modifiers(&syntax.ty, Site::Local)?;
        self.check_placement(syntax.attributes, Site::Local)?;
        self.refuse_annotations(syntax.annotations)?;
        if let Some(entity) = self.spirv_variable(syntax, Some(steps))? {
            return Ok(entity);
        }
        let mut qualified = self.object_type(&syntax.ty, name)?;
        self.require_variable_size(qualified.ty, name.span)?;
        if syntax.ty.modifiers.contains(Modifier::Static) {
            return self.static_variable(syntax, qualified, Some(steps));
        }
        let local = self.declared_local(name, qualified);
        let entity = Entity::Local(local, self.context.function);
        if !self.is_unsized(qualified.ty) {
            self.bind_name(self.owner(), name, Space::Values, entity);
        }
        let value = self.initializer(syntax, &mut qualified);
        // A fault in the value of a variable says nothing about its later uses.
        let value = match value {
            Err(_) if !qualified.is_const && !self.is_unsized(qualified.ty) => self.recover(value).flatten(),
            _ => value?,
        };
        if let Some(value) = value.filter(|&value| qualified.is_const && self.known(value).is_some()) {
            return Ok(self.static_with(syntax, qualified, Some(value), None));
        }
        self.locals[local.index()].ty = qualified.ty;
        if value.is_none() {
            self.note_unwritten(local);
        }
        let value = if value.is_some() { value } else { self.new_queries(qualified.ty, name.span)? };
        steps.push(Statement { kind: StatementKind::Declare(local, value), span: name.span });
        Ok(entity)
    }

    /// Makes a variable or parameter that the source declares.
    pub(super) fn declared_local(&mut self, name: ast::Identifier<'a>, qualified: Qualified) -> LocalId {
        let precise = qualified.precise;
        let local = self.new_local(Local { name: name.symbol.as_str(), span: name.span, ty: qualified.ty, precise });
        if qualified.is_const || qualified.globally_coherent || qualified.normalization.is_some() {
            self.local_qualifiers.insert(local, qualified);
        }
        local
    }

    /// Checks the initialiser of a variable, which gives an array its length.
    pub(crate) fn initializer(
        &mut self,
        syntax: &'a ast::Variable<'a>,
        qualified: &mut Qualified,
    ) -> Checked<Option<Value<'a>>> {
        let span = syntax.name.span();
        syntax.initializer.iter().for_each(|value| self.lint_initializer(value, qualified.ty));
        let value =
            syntax.initializer.map(|value| self.initial_value("a variable", value, qualified.ty, span)).transpose()?;
        qualified.ty = value.map_or(qualified.ty, |value| value.ty);
        if self.is_unsized(qualified.ty) && !self.holds_resources(qualified.ty) {
            return self.error(span, "definition of variable with array type needs an explicit size or an initializer");
        }
        Ok(value.map(|value| self.describe_descriptor(value, *qualified)))
    }

    pub(crate) fn initial_value(
        &mut self,
        what: &str,
        syntax: &'a ast::Expression<'a>,
        ty: Type,
        span: Span,
    ) -> Checked<Value<'a>> {
        if let ast::ExpressionKind::List(list) = syntax.kind {
            return self.initializer_list(list, ty, syntax.span);
        }
        let value = self.expression(syntax)?;
        let ty = match (self.types.kind(ty), self.types.kind(value.ty)) {
            (Kind::Array { element, length: None }, Kind::Array { length, .. }) => {
                self.array_of(element, length, span)?
            }
            _ => ty,
        };
        self.lint_conversion(syntax, value, ty);
        self.initialize(what, value, ty, span)
    }

    /// A variable outside any function: at file scope, in a constant buffer, or a static member.
    pub(crate) fn global_variable(&mut self, syntax: &'a ast::Variable<'a>) -> Checked<Entity<'a>> {
        let (name, has) = (syntax.name.last.name, |modifier| syntax.ty.modifiers.contains(modifier));
        self.check_modifiers(&syntax.ty, Site::Global)?;
        self.check_placement(syntax.attributes, Site::Global)?;
        self.check_global(syntax)?;
        if matches!(syntax.ty.kind, ast::TypeKind::Named(path) if path.last.name.symbol == "string")
            && self.resolve_type(&syntax.ty)?.ty == Type::STRING
        {
            return self.string_variable(syntax);
        }
        if let Some(entity) = self.subobject(syntax)? {
            return Ok(entity);
        }
        if let Some(entity) = self.spirv_variable(syntax, None)? {
            return Ok(entity);
        }
        if has(Modifier::GroupShared) {
            // As in DXC, one in a constant buffer takes room there, and for SPIR-V is just a member.
            let member = self.uniforms.is_in_block().then(|| self.uniform(syntax)).transpose()?;
            return member.filter(|_| self.targets_vulkan()).map_or_else(|| self.shared_variable(syntax), Ok);
        }
        if !has(Modifier::Static) {
            return self.uniform(syntax);
        }
        if self.vulkan_attributes(syntax.attributes)?.constant_id.is_some() {
            return self.error(name.span, "specialization constant must be externally visible");
        }
        let qualified = self.object_type(&syntax.ty, name)?;
        self.require_variable_size(qualified.ty, name.span)?;
        if self.resource(self.innermost(qualified.ty)).is_some_and(|resource| resource.kind.is_subpass_input())
            && !syntax.attributes.is_empty()
        {
            return self.error(name.span, "an input attachment cannot be 'static'");
        }
        if matches!(self.scope(self.owner()).kind, ScopeKind::Record(_)) && syntax.initializer.is_none() {
            let queries = self.new_queries(qualified.ty, name.span)?;
            return Ok(self.static_with(syntax, qualified, queries, None));
        }
        self.static_variable(syntax, qualified, None)
    }

    fn string_variable(&mut self, syntax: &'a ast::Variable<'a>) -> Checked<Entity<'a>> {
        if syntax.ty.modifiers.contains(Modifier::Extern) {
            return self.error(syntax.ty.span, "a string cannot be 'extern'");
        }
        let value = match syntax.initializer {
            Some(&ast::Expression { kind: ast::ExpressionKind::List([only]), .. }) | Some(only) => only,
            None if self.targets_vulkan() => return self.error(syntax.name.span(), "a string needs an initializer"),
            None => return Ok(Entity::String("")),
        };
        let text = self.string_value(value).map(Entity::String);
        text.map_or_else(|| self.error(value.span, "a string can only be initialized with a string"), Ok)
    }

    fn shared_variable(&mut self, syntax: &'a ast::Variable<'a>) -> Checked<Entity<'a>> {
        let mut qualified = self.object_type(&syntax.ty, syntax.name.last.name)?;
        if self.holds_resources(qualified.ty) {
            return self.unsupported(syntax.name.span(), "a resource in 'groupshared' memory");
        }
        if self.initializer(syntax, &mut qualified)?.is_some() {
            self.warn(
                syntax.name.span(),
                "ignored-initializer",
                "initializer of 'groupshared' variable will be ignored",
            );
        }
        let is_linked = self.is_linkable() && !syntax.ty.modifiers.contains(Modifier::Static);
        let id = self.declared_global(syntax, qualified, Storage::GroupShared { is_linked });
        Ok(Entity::Value(self.node(ExpressionKind::Global(id), qualified.ty, syntax.name.span())))
    }

    fn static_variable(
        &mut self,
        syntax: &'a ast::Variable<'a>,
        mut qualified: Qualified,
        steps: Option<&mut Steps<'a>>,
    ) -> Checked<Entity<'a>> {
        let (value, steps) = match self.initializer(syntax, &mut qualified)? {
            None => (self.new_queries(qualified.ty, syntax.name.span())?, None),
            value => (value, steps),
        };
        Ok(self.static_with(syntax, qualified, value, steps))
    }

    /// Makes a static variable, or only a value if it is a constant number. A static local has `steps`.
    pub(super) fn static_with(
        &mut self,
        syntax: &'a ast::Variable<'a>,
        qualified: Qualified,
        value: Option<Value<'a>>,
        steps: Option<&mut Steps<'a>>,
    ) -> Entity<'a> {
        if let Some(value) =
            value.filter(|&value| qualified.is_const && !self.is_aggregate(value.ty) && self.known(value).is_some())
        {
            return Entity::Value(value);
        }
        let id = self.declared_global(syntax, qualified, ZEROED);
        let place = self.node(ExpressionKind::Global(id), qualified.ty, syntax.name.span());
        if let Some(value) = value {
            self.initialize_static(id, place, value, steps);
        }
        Entity::Value(place)
    }

    fn initialize_static(&mut self, id: GlobalId, place: Value<'a>, value: Value<'a>, steps: Option<&mut Steps<'a>>) {
        let initial = self.known(value);
        if initial.is_some() || matches!(value.kind, ExpressionKind::Zero) {
            self.globals[id.index()].storage = Storage::Static { initial, constant: self.const_globals.contains(&id) };
            return;
        }
        let span = place.span;
        let store = |this: &Self, place, value| Statement {
            kind: StatementKind::Evaluate(this.assign(place, value, span)),
            span,
        };
        let Some(steps) = steps else {
            self.note_initialized_static(id);
            return self.initializers.push(store(self, place, value));
        };
        // A static local is initialised the first time that control passes its declaration.
        let name = self.arena.alloc_str(&format!("{}.initialized", self.globals[id.index()].name));
        let flag = self.new_global(Global { name, span, ty: Type::BOOL, precise: false, storage: ZEROED });
        let condition = self.node(ExpressionKind::Global(flag), Type::BOOL, span);
        let otherwise =
            self.arena.alloc([store(self, condition, self.number(1, Basic::Bool, span)), store(self, place, value)]);
        steps.push(Statement {
            kind: StatementKind::If { condition, then: &[], otherwise, hint: BranchHint::None },
            span,
        });
    }

    /// `int S::count = 1;`.
    fn static_member_definition(&mut self, syntax: &'a ast::Variable<'a>) -> Checked<()> {
        let name = syntax.name.last.name;
        let owner = self.qualifier_scope(syntax.name.global, syntax.name.qualifiers)?.unwrap_or(self.owner());
        let place = match self.declared(owner, name.symbol, Space::Values) {
            Some(Entity::Value(place)) => place,
            Some(Entity::Refused(refusal)) => return Err(refusal),
            Some(_) => return self.error(name.span, "non-static data member defined out-of-line"),
            None => return self.no_member(name, owner),
        };
        let scope = self.scope_inside(owner);
        let value = self.in_scope(scope, |this| {
            let mut qualified = this.object_type(&syntax.ty, name)?;
            let value = this.initializer(syntax, &mut qualified)?;
            if qualified.ty != place.ty {
                let (new, old) = (this.show(qualified.ty), this.show(place.ty));
                return this.error(
                    name.span,
                    format!("redefinition of '{}' with a different type: '{new}' vs '{old}'", name.symbol),
                );
            }
            Ok(value)
        });
        match (value, place.kind) {
            (Ok(Some(value)), ExpressionKind::Global(id)) => self.initialize_static(id, place, value, None),
            (Ok(Some(_)), _) => return self.redefinition(owner, name, Space::Values),
            (Ok(None), _) => {}
            (Err(refusal), _) => self.insist(refusal),
        }
        Ok(())
    }

    pub(crate) fn declared_global(
        &mut self,
        syntax: &ast::Variable<'a>,
        qualified: Qualified,
        storage: Storage<'a>,
    ) -> GlobalId {
        let ast::Identifier { symbol, span } = syntax.name.last.name;
        let (name, precise) = (self.qualified_name(self.owner(), symbol.as_str()), qualified.precise);
        let id = self.new_global(Global { name, span, ty: qualified.ty, precise, storage });
        if qualified.is_const {
            self.const_globals.insert(id);
        }
        id
    }

    pub(super) fn new_global(&mut self, global: Global<'a>) -> GlobalId {
        self.globals.push(global);
        GlobalId(self.globals.len() as u32 - 1)
    }
}
