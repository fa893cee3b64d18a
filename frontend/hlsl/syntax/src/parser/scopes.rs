//! What the parser knows of names: only which are types, templates and namespaces.

use crate::ast::Path;
use crate::token::Word;
use crate::{BuiltinName, Interner, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Scope(u32);

impl Scope {
    pub(super) const GLOBAL: Self = Self(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Entity {
    /// A variable, a function, an enumerator, or a name that has not been declared.
    Value,
    /// A function or variable template.
    ValueTemplate,
    /// With the scope of its members, where that is known.
    Type(Option<Scope>),
    /// All specialisations share one scope.
    TypeTemplate(Option<Scope>),
    Namespace(Scope),
    /// A member of something whose members are not known: a template parameter, or a built-in function.
    Unknown,
}

impl Entity {
    pub(super) fn is_type(self) -> bool {
        matches!(self, Self::Type(_) | Self::TypeTemplate(_))
    }

    pub(super) fn scope(self) -> Option<Scope> {
        match self {
            Self::Type(scope) | Self::TypeTemplate(scope) => scope,
            Self::Namespace(scope) => Some(scope),
            _ => None,
        }
    }
}

pub(super) struct Scopes<'a> {
    entities: FxHashMap<(Scope, Symbol<'a>), Entity>,
    /// The names in `entities`. A value is recorded only where it hides something, so most names are not here.
    recorded: FxHashSet<Symbol<'a>>,
    value_templates: FxHashSet<Symbol<'a>>,
    /// The base classes of a record, and the namespaces that `using namespace` names.
    imports: FxHashMap<Scope, Vec<Scope>>,
    open: Vec<Scope>,
    /// The scopes of template parameters, which do not take the template's own name.
    parameter_scopes: FxHashSet<Scope>,
    count: u32,
}

impl<'a> Scopes<'a> {
    pub(super) fn new(interner: &Interner<'a>) -> Self {
        let mut scopes = Self {
            entities: FxHashMap::default(),
            recorded: FxHashSet::default(),
            value_templates: FxHashSet::default(),
            imports: FxHashMap::default(),
            open: vec![Scope::GLOBAL],
            parameter_scopes: FxHashSet::default(),
            count: 0,
        };
        let vulkan = scopes.create();
        scopes.declare(interner.intern("vk"), Entity::Namespace(vulkan));
        for name in crate::VULKAN_TYPE_TEMPLATES {
            scopes.declare_in(vulkan, interner.intern(name), Entity::TypeTemplate(None));
        }
        for name in ["RawBufferLoad", "RawBufferStore"] {
            scopes.declare_in(vulkan, interner.intern(name), Entity::ValueTemplate);
        }
        scopes
    }

    pub(super) fn create(&mut self) -> Scope {
        self.count += 1;
        Scope(self.count)
    }

    pub(super) fn create_for_template_parameters(&mut self) -> Scope {
        let scope = self.create();
        self.parameter_scopes.insert(scope);
        scope
    }

    /// Returns what [`Self::leave`] takes.
    pub(super) fn enter(&mut self, scope: Scope) -> usize {
        self.open.push(scope);
        self.open.len() - 1
    }

    /// Enters the scopes that qualify a name, for a definition out of line.
    pub(super) fn enter_qualifiers(&mut self, path: &Path<'a>) -> usize {
        let depth = self.open.len();
        for count in 1..=path.qualifiers.len() {
            let names = path.qualifiers[..count].iter().map(|segment| segment.name.symbol);
            self.open.extend(self.resolve_names(path.global, names).scope());
        }
        depth
    }

    pub(super) fn leave(&mut self, depth: usize) {
        self.open.truncate(depth);
    }

    pub(super) fn is_open(&self, scope: Scope) -> bool {
        self.open.contains(&scope)
    }

    /// The scope that a declaration goes into.
    fn current(&self) -> Scope {
        self.open.iter().rev().copied().find(|scope| !self.parameter_scopes.contains(scope)).unwrap_or(Scope::GLOBAL)
    }

    /// Whether what is being declared follows `template<…>`.
    pub(super) fn is_in_template_header(&self) -> bool {
        self.open.last().is_some_and(|scope| self.parameter_scopes.contains(scope))
    }

    pub(super) fn declare(&mut self, name: Symbol<'a>, entity: Entity) {
        if entity != Entity::Value || name.word() != Word::Plain || self.recorded.contains(&name) {
            self.declare_in(self.current(), name, entity);
        }
    }

    pub(super) fn declare_in(&mut self, scope: Scope, name: Symbol<'a>, entity: Entity) {
        self.recorded.insert(name);
        if entity == Entity::ValueTemplate {
            self.value_templates.insert(name);
        }
        let slot = self.entities.entry((scope, name)).or_insert(entity);
        // A plain overload does not stop a name from being a template.
        if (*slot, entity) != (Entity::ValueTemplate, Entity::Value) {
            *slot = entity;
        }
    }

    /// The scope of a namespace or record that has been declared in the current scope, or else a new one.
    pub(super) fn reopen(&mut self, name: Symbol<'a>) -> Scope {
        let known = self.entities.get(&(self.current(), name)).and_then(|entity| entity.scope());
        known.unwrap_or_else(|| self.create())
    }

    pub(super) fn import(&mut self, scope: Scope) {
        self.imports.entry(self.current()).or_default().push(scope);
    }

    /// Whether any function template has this name. The type of an object, and so its methods, is not known here.
    pub(super) fn may_be_member_template(&self, name: Symbol<'a>) -> bool {
        self.value_templates.contains(&name)
    }

    /// What the program has declared a name to be.
    pub(super) fn declared(&self, name: Symbol<'a>) -> Option<Entity> {
        self.recorded.get(&name)?;
        self.open.iter().rev().find_map(|&scope| self.find_in(scope, name))
    }

    pub(super) fn is_template_parameter(&self, name: Symbol<'a>) -> bool {
        let declaring = self.open.iter().rev().find(|&&scope| self.find_in(scope, name).is_some());
        declaring.is_some_and(|scope| self.parameter_scopes.contains(scope))
    }

    /// One step along a path. `outer` is what the qualifier names, if there is one.
    pub(super) fn step(&self, outer: Option<Entity>, name: Symbol<'a>) -> Entity {
        let builtin = || match name.word() {
            Word::Builtin(BuiltinName::Template) => Entity::TypeTemplate(None),
            Word::Builtin(_) => Entity::Type(None),
            _ => Entity::Value,
        };
        match outer.map(Entity::scope) {
            None => self.declared(name).unwrap_or_else(builtin),
            Some(Some(Scope::GLOBAL)) => self.find_in(Scope::GLOBAL, name).unwrap_or_else(builtin),
            Some(scope) => scope.and_then(|scope| self.find_in(scope, name)).unwrap_or(Entity::Unknown),
        }
    }

    pub(super) fn resolve(&self, path: &Path<'a>) -> Entity {
        self.resolve_names(path.global, path.qualifiers.iter().chain([&path.last]).map(|segment| segment.name.symbol))
    }

    fn resolve_names(&self, global: bool, names: impl Iterator<Item = Symbol<'a>>) -> Entity {
        let start = global.then_some(Entity::Namespace(Scope::GLOBAL));
        names.fold(start, |outer, name| Some(self.step(outer, name))).unwrap_or(Entity::Unknown)
    }

    fn find_in(&self, scope: Scope, name: Symbol<'a>) -> Option<Entity> {
        let mut scopes = super::List::from_slice(&[scope]);
        let mut next = 0;
        while let Some(&scope) = scopes.get(next) {
            if let Some(&entity) = self.entities.get(&(scope, name)) {
                return Some(entity);
            }
            for import in self.imports.get(&scope).into_iter().flatten() {
                if !scopes.contains(import) {
                    scopes.push(*import);
                }
            }
            next += 1;
        }
        None
    }
}
