//! Declarations: the dispatch, namespaces, aliases and enums.

mod binding_rules;
mod function;
mod modifiers;
mod record;
mod uniform;
mod variable;

pub(crate) use function::Callable;
pub(crate) use record::{Field, Record};
pub(crate) use uniform::Uniforms;

use crate::build::Steps;
use crate::checker::{Checked, Checker};
use crate::numeric::{Basic, Form, Numeric};
use crate::scope::{Entity, ScopeId, ScopeKind, Space};
use crate::tree::Type;
use crate::types::Kind;
use hlsl_syntax::ast::{self, Declaration};
pub(crate) use modifiers::Site;

pub(crate) struct Enumeration<'a> {
    pub(crate) name: &'a str,
    pub(crate) scope: ScopeId,
    /// Whether it has no declared type and no negative value, so that a bit-field of it has no sign.
    pub(crate) is_natural: bool,
    is_defined: bool,
}

impl<'a> Checker<'a, '_> {
    /// Checks declarations outside any function or struct.
    pub(crate) fn file_declarations(&mut self, declarations: &'a [Declaration<'a>]) {
        for declaration in declarations {
            let result = self.declaration(declaration, &mut Steps::new());
            self.recover(result);
            while let Some(function) = self.pending_bodies.pop_front() {
                self.check_body(function);
            }
        }
    }

    /// `steps` gets what a declaration in a function does at run time.
    pub(crate) fn declaration(&mut self, declaration: &Declaration<'a>, steps: &mut Steps<'a>) -> Checked<()> {
        match *declaration {
            Declaration::Variable(variable) => self.variable(variable, steps),
            Declaration::Function(function) => self.function(function),
            Declaration::Record(record) => self.record(record).map(drop),
            Declaration::Enum(definition) => self.enumeration(definition).map(drop),
            Declaration::Alias(alias) => self.type_alias(alias),
            Declaration::Buffer(buffer) => self.buffer(buffer),
            Declaration::Namespace(namespace) => self
                .namespace_scope(namespace)
                .map(|scope| self.in_scope(scope, |this| this.file_declarations(namespace.members))),
            Declaration::UsingNamespace(path) => {
                let Some(Entity::Namespace(namespace)) = self.find_path(path, Space::Types)? else {
                    return self.error(path.span(), "expected namespace name");
                };
                self.scope_mut(self.context.scope).included.push(namespace);
                Ok(())
            }
            Declaration::Using(path) => self.using(path),
            Declaration::Template(template) => self.template(template),
            Declaration::StaticAssert(assertion) => match self.constant_integer(assertion.condition)? {
                0 => self.error(assertion.span, format!("static_assert failed \"{}\"", assertion.message)),
                _ => Ok(()),
            },
        }
    }

    pub(crate) fn namespace_scope(&mut self, namespace: &ast::Namespace<'a>) -> Checked<ScopeId> {
        let owner = self.owner();
        // The program may add to the built-in `vk`.
        if let Some(name) = namespace.name.filter(|name| name.symbol == "vk" && name.span != hlsl_syntax::Span::NONE) {
            self.predefined_namespace(name.symbol);
        }
        Ok(match namespace.name {
            None => owner,
            Some(name) if let Some(Entity::Namespace(scope)) = self.declared(owner, name.symbol, Space::Types) => scope,
            Some(name) => {
                let scope = self.named_scope(name.symbol.as_str());
                self.declare(name, Space::Types, Entity::Namespace(scope))?;
                scope
            }
        })
    }

    fn named_scope(&mut self, name: &'a str) -> ScopeId {
        let prefix = self.arena.alloc_str(&format!("{}::", self.qualified_name(self.owner(), name)));
        self.new_scope(self.context.scope, ScopeKind::Namespace(prefix))
    }

    /// The namespace that declares a struct or an enum, unless that is the file.
    pub(crate) fn namespace_of(&self, ty: Type) -> Option<ScopeId> {
        let own = match self.types.kind(ty) {
            Kind::Struct(id) => self.records[id.index()].scope,
            Kind::Enum { number, .. } => self.enumerations[number as usize].scope,
            _ => return None,
        };
        let mut outer = std::iter::successors(self.scope(own).parent, |&scope| self.scope(scope).parent);
        outer.find(|&scope| matches!(self.scope(scope).kind, ScopeKind::Namespace(prefix) if !prefix.is_empty()))
    }

    fn using(&mut self, path: &'a ast::Path<'a>) -> Checked<()> {
        let (name, owner) = (path.last.name, self.owner());
        let found =
            [Space::Values, Space::Types].map(|space| self.find_path(path, space).map(|entity| (space, entity)));
        let [values, types] = found;
        let found = [values?, types?];
        if found.iter().all(|(_, entity)| entity.is_none()) {
            return self.undeclared(path, Space::Values);
        }
        for (space, entity) in found {
            let entity = match (entity, self.declared(owner, name.symbol, space)) {
                (Some(Entity::Functions(new)), Some(Entity::Functions(old))) => {
                    Entity::Functions(self.merge_overloads(old, new))
                }
                (Some(entity), _) => entity,
                (None, _) => continue,
            };
            self.bind_name(owner, name, space, entity);
        }
        Ok(())
    }

    fn type_alias(&mut self, alias: &'a ast::Alias<'a>) -> Checked<()> {
        let resolved = self.check_modifiers(&alias.ty, Site::Typedef).and_then(|()| self.resolve_type(&alias.ty));
        let resolved = self.require_for_module(alias.attributes).and(resolved);
        if let Ok(qualified) = resolved {
            if let Some(id) = self.struct_id(qualified.ty).filter(|id| self.records[id.index()].is_anonymous) {
                self.records[id.index()].is_anonymous = false;
                self.types.structs[id.index()].name = self.qualified_name(self.owner(), alias.name.symbol.as_str());
            }
            if let Some(Entity::Type(earlier)) = self.declared(self.owner(), alias.name.symbol, Space::Types) {
                if earlier.ty == qualified.ty {
                    return Ok(());
                }
                let (new, old) = (self.show(qualified.ty), self.show(earlier.ty));
                return self
                    .error(alias.name.span, format!("typedef redefinition with different types ('{new}' vs '{old}')"));
            }
        }
        self.declare_checked(alias.name, Space::Types, resolved.map(Entity::Type))
    }

    pub(crate) fn enumeration(&mut self, definition: &'a ast::Enum<'a>) -> Checked<Type> {
        let mut ty = self.enum_type(definition)?;
        let (Kind::Enum { number, mut underlying, .. }, Some(enumerators)) =
            (self.types.kind(ty), definition.enumerators)
        else {
            return Ok(ty);
        };
        let (scope, mut next) = (self.enumerations[number as usize].scope, 0i64);
        self.enumerations[number as usize].is_defined = true;
        for enumerator in enumerators {
            let given = enumerator.value.map(|value| self.in_scope(scope, |this| this.constant_integer(value)));
            let value = given.and_then(|given| self.recover(given)).unwrap_or(next);
            next = value.wrapping_add(1);
            self.enumerations[number as usize].is_natural &= value >= 0;
            if self.enumerations[number as usize].is_natural && value > i32::MAX.into() {
                underlying = Basic::Uint;
            }
            // Until the enum is complete, its enumerators are plain integers.
            let entity = Entity::Value(self.number(value, underlying, enumerator.name.span));
            let declared = self.in_scope(scope, |this| this.declare(enumerator.name, Space::Values, entity));
            self.recover(declared);
        }
        // An enum whose values need all 32 bits is unsigned, unless it declares its type.
        if underlying == Basic::Uint && self.enumerations[number as usize].is_natural {
            ty = self.types.intern(Kind::Enum { number, underlying, scoped: false });
            if let Some(name) = definition.name {
                self.bind_name(self.owner(), name, Space::Types, Entity::Type(ty.into()));
            }
        }
        for &ast::Enumerator { name, .. } in enumerators {
            if let Some(Entity::Value(value)) = self
                .declared(scope, name.symbol, Space::Values)
                .filter(|entity| matches!(entity, Entity::Value(value) if value.ty != ty))
            {
                let entity = Entity::Value(self.convert(value, ty));
                self.bind_name(scope, name, Space::Values, entity);
                if !definition.scoped {
                    let declared = self.declare(name, Space::Values, entity);
                    self.recover(declared);
                }
            }
        }
        Ok(ty)
    }

    /// The type that an enum's declaration makes, or that an earlier declaration without a body made.
    fn enum_type(&mut self, definition: &'a ast::Enum<'a>) -> Checked<Type> {
        if let Some(Entity::Type(earlier)) =
            definition.name.and_then(|name| self.declared(self.owner(), name.symbol, Space::Types))
            && let Kind::Enum { number, .. } = self.types.kind(earlier.ty)
            && !(self.enumerations[number as usize].is_defined && definition.enumerators.is_some())
        {
            return Ok(earlier.ty);
        }
        let underlying = match definition.underlying {
            None => Basic::Int,
            Some(syntax) => match self.resolve_type(syntax)?.ty {
                ty if let Some(Numeric { basic, form: Form::Scalar }) =
                    ty.numeric().filter(|numeric| !numeric.basic.is_float()) =>
                {
                    basic
                }
                ty => {
                    return self.error(
                        syntax.span,
                        format!("non-integral type '{}' is an invalid underlying type", self.show(ty)),
                    );
                }
            },
        };
        let text = definition.name.map_or("(anonymous enum)", |name| name.symbol.as_str());
        let (name, scope) = (self.qualified_name(self.owner(), text), self.named_scope(text));
        let number = self.enumerations.len() as u32;
        let is_natural = definition.underlying.is_none() && !definition.scoped;
        self.enumerations.push(Enumeration { name, scope, is_natural, is_defined: false });
        let ty = self.types.intern(Kind::Enum { number, underlying, scoped: definition.scoped });
        definition.name.map_or(Ok(()), |name| self.declare(name, Space::Types, Entity::Type(ty.into())))?;
        Ok(ty)
    }
}
