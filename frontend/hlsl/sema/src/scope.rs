//! Scopes, and the look-up of names in them.

use crate::checker::{Checked, Checker, Refusal, Value};
use crate::template::TemplateId;
use crate::tree::{FunctionId, LocalId, StructId};
use crate::type_syntax::Qualified;
use crate::types::Kind;
use hlsl_syntax::{Span, Symbol, ast};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ScopeId(u32);

impl ScopeId {
    pub(crate) const FILE: Self = Self(0);
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ScopeKind<'a> {
    /// A namespace, the file or an enum, with the text that qualifies its names: `A::B::`.
    Namespace(&'a str),
    Record(StructId),
    TemplateParameters,
    Block,
}

/// A variable and a struct may share a name, and the parser has already decided which one each use means.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Space {
    Values,
    Types,
}

#[derive(Clone)]
pub(crate) struct Scope<'a> {
    pub(crate) parent: Option<ScopeId>,
    pub(crate) kind: ScopeKind<'a>,
    names: FxHashMap<(Symbol<'a>, Space), (Entity<'a>, Span)>,
    /// The namespaces of `using` directives, or the bases of a struct.
    pub(crate) included: Vec<ScopeId>,
}

impl<'a> Scope<'a> {
    pub(crate) fn names_in(&self, space: Space) -> impl Iterator<Item = (&'a str, Span)> {
        self.names.iter().filter(move |(key, _)| key.1 == space).map(|(key, entry)| (key.0.as_str(), entry.1))
    }

    pub(crate) fn file() -> Self {
        Self { parent: None, kind: ScopeKind::Namespace(""), names: FxHashMap::default(), included: Vec::new() }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Entity<'a> {
    /// A global variable, a constant or an enumerator, as the expression that each use of it becomes.
    Value(Value<'a>),
    /// A variable or parameter of a function.
    Local(LocalId, Option<FunctionId>),
    String(&'a str),
    Subobject,
    /// A member that is not static, by its number in `Record::fields`.
    Field(StructId, usize),
    Functions(&'a [Overload]),
    Type(Qualified),
    Namespace(ScopeId),
    /// A template of structs, aliases or variables.
    Template(TemplateId),
    /// The name of a template inside one of its instances, which needs no arguments there.
    Instance(TemplateId, StructId),
    Refused(Refusal),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Overload {
    Function(FunctionId),
    Template(TemplateId),
    Refused(Refusal),
}

impl Overload {
    pub(crate) fn refusal(&self) -> Option<Refusal> {
        if let Self::Refused(refusal) = *self { Some(refusal) } else { None }
    }
}

impl<'a> Checker<'a, '_> {
    pub(crate) fn scope(&self, id: ScopeId) -> &Scope<'a> {
        &self.scopes[id.0 as usize]
    }

    pub(crate) fn scope_mut(&mut self, id: ScopeId) -> &mut Scope<'a> {
        &mut self.scopes[id.0 as usize]
    }

    pub(crate) fn new_scope(&mut self, parent: ScopeId, kind: ScopeKind<'a>) -> ScopeId {
        self.add_scope(Scope { parent: Some(parent), kind, ..Scope::file() })
    }

    pub(crate) fn add_scope(&mut self, scope: Scope<'a>) -> ScopeId {
        self.scopes.push(scope);
        ScopeId(self.scopes.len() as u32 - 1)
    }

    pub(crate) fn in_block<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        // A block with no names yet is left out of the chain, or each `else if` would lengthen every look-up.
        let outer = self.scope(self.context.scope);
        let is_empty = outer.kind == ScopeKind::Block && outer.names.is_empty() && outer.included.is_empty();
        let scope = self.new_scope(outer.parent.filter(|_| is_empty).unwrap_or(self.context.scope), ScopeKind::Block);
        self.in_scope(scope, check)
    }

    /// The scope in which to check something that is written here but belongs to `owner`: it sees the template
    /// parameters that are bound here, and then `owner`.
    pub(crate) fn scope_inside(&mut self, owner: ScopeId) -> ScopeId {
        let bindings: SmallVec<[ScopeId; 2]> =
            self.enclosing().take_while(|&id| self.scope(id).kind == ScopeKind::TemplateParameters).collect();
        bindings
            .into_iter()
            .rev()
            .fold(owner, |parent, id| self.add_scope(Scope { parent: Some(parent), ..self.scope(id).clone() }))
    }

    /// The current scope and those around it.
    pub(crate) fn enclosing(&self) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(self.context.scope), |&id| self.scope(id).parent)
    }

    /// The scope that a declaration here belongs to.
    pub(crate) fn owner(&self) -> ScopeId {
        self.enclosing().find(|&id| self.scope(id).kind != ScopeKind::TemplateParameters).unwrap_or(ScopeId::FILE)
    }

    pub(crate) fn qualified_name(&self, owner: ScopeId, name: &'a str) -> &'a str {
        match self.scope(owner).kind {
            ScopeKind::Namespace("") | ScopeKind::Block | ScopeKind::TemplateParameters => name,
            ScopeKind::Namespace(prefix) => self.arena.alloc_str(&format!("{prefix}{name}")),
            ScopeKind::Record(id) => self.arena.alloc_str(&format!("{}::{name}", self.types.structure(id).name)),
        }
    }

    /// What `scope` itself declares under a name.
    pub(crate) fn declared(&self, scope: ScopeId, name: Symbol<'a>, space: Space) -> Option<Entity<'a>> {
        self.scope(scope).names.get(&(name, space)).map(|entry| entry.0)
    }

    /// Gives a name a meaning, whether or not it has one.
    pub(crate) fn bind_name(&mut self, scope: ScopeId, name: ast::Identifier<'a>, space: Space, entity: Entity<'a>) {
        self.scope_mut(scope).names.insert((name.symbol, space), (entity, name.span));
    }

    pub(crate) fn declare(&mut self, name: ast::Identifier<'a>, space: Space, entity: Entity<'a>) -> Checked<()> {
        let scope = self.owner();
        if name.symbol == "" {
            return Ok(());
        }
        if self.declared(scope, name.symbol, space).is_some() {
            return self.redefinition(scope, name, space);
        }
        self.bind_name(scope, name, space, entity);
        Ok(())
    }

    /// Declares what a check gave, or else remembers that it was refused.
    pub(crate) fn declare_checked(
        &mut self,
        name: ast::Identifier<'a>,
        space: Space,
        entity: Checked<Entity<'a>>,
    ) -> Checked<()> {
        self.declare(name, space, entity.unwrap_or_else(Entity::Refused))?;
        entity.map(drop)
    }

    pub(crate) fn redefinition<T>(&mut self, scope: ScopeId, name: ast::Identifier<'a>, space: Space) -> Checked<T> {
        let previous = self.scope(scope).names.get(&(name.symbol, space)).map_or(Span::NONE, |entry| entry.1);
        self.report(name.span, format!("redefinition of '{}'", name.symbol))
            .note(previous, "previous definition is here");
        Err(Refusal::Reported)
    }

    /// Looks in one scope and in those that it includes.
    #[inline]
    pub(crate) fn find_in(&self, scope: ScopeId, name: Symbol<'a>, space: Space) -> Option<Entity<'a>> {
        let found = self.declared(scope, name, space);
        if self.scope(scope).included.is_empty() { found } else { self.find_included(scope, name, space, found) }
    }

    /// Adds to what a scope itself has under a name.
    fn find_included(
        &self,
        scope: ScopeId,
        name: Symbol<'a>,
        space: Space,
        mut found: Option<Entity<'a>>,
    ) -> Option<Entity<'a>> {
        let is_namespace = !matches!(self.scope(scope).kind, ScopeKind::Record(_));
        let mut queue: SmallVec<[ScopeId; 8]> = SmallVec::from_slice(&self.scope(scope).included);
        let mut next = 0;
        while let Some(&id) = queue.get(next) {
            next += 1;
            found = match (found, self.declared(id, name, space)) {
                (None, other) => other,
                (Some(Entity::Functions(first)), Some(Entity::Functions(second))) if is_namespace => {
                    Some(Entity::Functions(self.merge_overloads(first, second)))
                }
                _ => found,
            };
            for included in &self.scope(id).included {
                if !queue.contains(included) {
                    queue.push(*included);
                }
            }
        }
        found
    }

    pub(crate) fn merge_overloads(&self, first: &[Overload], second: &[Overload]) -> &'a [Overload] {
        let mut all: SmallVec<[Overload; 8]> = SmallVec::from_slice(first);
        all.extend(second.iter().copied().filter(|overload| !first.contains(overload)));
        self.arena.alloc_slice_copy(&all)
    }

    pub(crate) fn find(&self, name: Symbol<'a>, space: Space) -> Option<Entity<'a>> {
        self.enclosing().find_map(|scope| self.find_in(scope, name, space))
    }

    /// Looks up a path without the arguments of its last name. `None` leaves it to the built-in names.
    pub(crate) fn find_path(&mut self, path: &ast::Path<'a>, space: Space) -> Checked<Option<Entity<'a>>> {
        let name = path.last.name.symbol;
        let entity = match self.qualifier_scope(path.global, path.qualifiers)? {
            Some(scope) => self.find_in(scope, name, space),
            None if space == Space::Types => self.find(name, space).or_else(|| self.predefined_namespace(name)),
            None => self.find(name, space),
        };
        match entity {
            Some(Entity::Refused(refusal)) => Err(refusal),
            other => Ok(other),
        }
    }

    /// Whether a path that the program does not declare is for the built-in namespace `vk` to explain.
    pub(crate) fn is_vulkan_name(&self, path: &ast::Path<'a>) -> bool {
        let Some(vulkan) = self.vulkan_namespace else { return false };
        match path.qualifiers {
            [] if crate::predefined::is_vulkan_member(path.last.name.symbol.as_str()) => {
                self.enclosing().any(|scope| scope == vulkan || self.scope(scope).included.contains(&vulkan))
            }
            qualifiers => matches!(qualifiers, [only] if only.name.symbol == "vk"),
        }
    }

    /// The scope that qualifiers name, or `None` if there are none.
    pub(crate) fn qualifier_scope(
        &mut self,
        global: bool,
        qualifiers: &'a [ast::Segment<'a>],
    ) -> Checked<Option<ScopeId>> {
        let mut scope = global.then_some(ScopeId::FILE);
        for segment in qualifiers {
            let name = segment.name;
            let entity = match scope {
                Some(ScopeId::FILE) => self
                    .find_in(ScopeId::FILE, name.symbol, Space::Types)
                    .or_else(|| self.predefined_namespace(name.symbol)),
                Some(scope) => self.find_in(scope, name.symbol, Space::Types),
                None => self.find(name.symbol, Space::Types).or_else(|| self.predefined_namespace(name.symbol)),
            };
            scope = Some(match (entity, scope) {
                (Some(Entity::Namespace(inner)), _) => inner,
                (Some(entity), _) => self.scope_of_type(entity, segment)?,
                (None, Some(scope)) => return self.no_member(name, scope),
                (None, None) => {
                    return self.error(name.span, format!("use of undeclared identifier '{}'", name.symbol));
                }
            });
        }
        Ok(scope)
    }

    fn scope_of_type(&mut self, entity: Entity<'a>, segment: &ast::Segment<'a>) -> Checked<ScopeId> {
        let ty = self.type_of_entity(entity, segment)?.ty;
        match self.types.kind(ty) {
            Kind::Struct(id) => {
                self.instantiate_record(id, segment.name.span)?;
                Ok(self.records[id.index()].scope)
            }
            Kind::Enum { number, .. } => Ok(self.enumerations[number as usize].scope),
            _ => {
                let message =
                    format!("type '{}' cannot be used prior to '::' because it has no members", self.show(ty));
                self.error(segment.name.span, message)
            }
        }
    }

    pub(crate) fn no_member<T>(&mut self, name: ast::Identifier<'a>, scope: ScopeId) -> Checked<T> {
        let place = match self.scope(scope).kind {
            ScopeKind::Record(id) => format!("'{}'", self.types.structure(id).name),
            ScopeKind::Namespace(prefix) if !prefix.is_empty() => {
                format!("namespace '{}'", prefix.trim_end_matches(':'))
            }
            _ => "the global namespace".to_owned(),
        };
        self.misspelt(name, format!("no member named '{}' in {place}", name.symbol), |this| {
            [Space::Values, Space::Types].map(|space| this.candidates_in([scope].into_iter(), space)).concat()
        })
    }

    /// Refuses a path that names nothing.
    pub(crate) fn undeclared<T>(&mut self, path: &ast::Path<'a>, space: Space) -> Checked<T> {
        let name = path.last.name;
        if self.is_vulkan_name(path) {
            return self.error(name.span, format!("no member named '{}' in namespace 'vk'", name.symbol));
        }
        match self.qualifier_scope(path.global, path.qualifiers)? {
            Some(scope) => self.no_member(name, scope),
            None if space == Space::Types => {
                self.unknown_name(name, space, format!("unknown type name '{}'", name.symbol))
            }
            None => self.unknown_name(name, space, format!("use of undeclared identifier '{}'", name.symbol)),
        }
    }
}
