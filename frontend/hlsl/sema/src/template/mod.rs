//! Templates: their declarations, their arguments and their instances.
//!
//! Nothing in a template is checked until it is used. The body of a struct is checked when its members are needed,
//! and that of a function once it is called.

mod arguments;
mod deduction;
mod instance;
mod outline;

use crate::build::Steps;
use crate::checker::{Checked, Checker, Context};
use crate::scope::{Entity, Overload, ScopeId, ScopeKind, Space};
use crate::tree::{StructId, Type};
use crate::type_syntax::Qualified;
use hlsl_language::Constant;
use hlsl_syntax::ast::{self, Declaration};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TemplateId(pub(crate) usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Argument {
    Type(Qualified),
    Value(Constant, Type),
    Template(TemplateId),
}

/// One declaration under `template<…>`, and the scope around it.
#[derive(Clone, Copy)]
struct Pattern<'a> {
    parameters: &'a [ast::TemplateParameter<'a>],
    declaration: Declaration<'a>,
    scope: ScopeId,
}

pub(crate) struct Template<'a> {
    pub(crate) name: ast::Identifier<'a>,
    pub(crate) owner: ScopeId,
    /// The first declaration, which has the default arguments.
    first: Pattern<'a>,
    definition: Option<Pattern<'a>>,
    /// The partial and explicit specialisations of a struct or variable.
    specializations: Vec<Pattern<'a>>,
    /// The members of a struct that are defined out of line.
    members: Vec<Pattern<'a>>,
    instances: FxHashMap<&'a [Argument], Entity<'a>>,
    /// The instances of a struct whose bodies have been checked.
    completed: Vec<StructId>,
}

impl Template<'_> {
    /// That of the first declaration of a function template.
    pub(crate) fn position(&self) -> usize {
        if let Declaration::Function(function) = self.first.declaration { function.position } else { 0 }
    }
}

/// The name in a declaration, and whether the declaration is a definition.
fn name_of<'a>(declaration: Declaration<'a>) -> Option<(ast::Path<'a>, bool)> {
    match declaration {
        Declaration::Function(function) => Some((function.name, function.body.is_some())),
        Declaration::Record(record) => Some((record.name?, record.members.is_some())),
        Declaration::Variable(variable) => Some((variable.name, true)),
        Declaration::Alias(alias) => Some((
            ast::Path { global: false, qualifiers: &[], last: ast::Segment { name: alias.name, arguments: None } },
            true,
        )),
        Declaration::Template(inner) => name_of(inner.declaration),
        _ => None,
    }
}

impl<'a> Checker<'a, '_> {
    pub(crate) fn template(&mut self, syntax: &'a ast::Template<'a>) -> Checked<()> {
        let Some((path, is_definition)) = name_of(syntax.declaration) else {
            return self.error(syntax.span, "this declaration cannot be a template");
        };
        let pattern =
            Pattern { parameters: syntax.parameters, declaration: syntax.declaration, scope: self.context.scope };
        let in_instance = path.qualifiers.iter().position(|segment| segment.arguments.is_some());
        match (syntax.declaration, in_instance) {
            (Declaration::Record(_), _) if syntax.is_instantiation && path.last.arguments.is_some() => {
                let template = self.find_template(&path, Space::Types)?;
                let instance = self.type_of_entity(Entity::Template(template), &path.last)?;
                self.require_complete(instance.ty, path.span())
            }
            // A function that is used is instantiated anyway.
            _ if syntax.is_instantiation => Ok(()),
            (_, Some(at)) if !syntax.parameters.is_empty() && self.context.instantiation.is_none() => self
                .member_pattern(
                    ast::Path { qualifiers: &path.qualifiers[..at], last: path.qualifiers[at], ..path },
                    pattern,
                ),
            (Declaration::Function(function), _) if syntax.parameters.is_empty() => {
                self.function_specialization(function)
            }
            (Declaration::Variable(_) | Declaration::Template(_), Some(_)) if syntax.parameters.is_empty() => {
                self.declaration(&syntax.declaration, &mut Steps::new())
            }
            (Declaration::Function(_), _) if path.last.arguments.is_some() => {
                self.error(path.span(), "function template partial specialization is not allowed")
            }
            _ if path.last.arguments.is_some() => {
                let template = self.find_template(&path, space_of(syntax.declaration))?;
                self.templates[template.0].specializations.extend(is_definition.then_some(pattern));
                Ok(())
            }
            _ => self.primary_template(&path, pattern, is_definition),
        }
    }

    fn find_template(&mut self, path: &ast::Path<'a>, space: Space) -> Checked<TemplateId> {
        match self.find_path(path, space)? {
            Some(Entity::Template(template)) => Ok(template),
            _ => self.error(path.span(), format!("no template named '{}'", path.last.name.symbol)),
        }
    }

    fn primary_template(&mut self, path: &ast::Path<'a>, mut pattern: Pattern<'a>, is_definition: bool) -> Checked<()> {
        let (name, space) = (path.last.name, space_of(pattern.declaration));
        let named_owner = self.qualifier_scope(path.global, path.qualifiers)?;
        let owner = named_owner.unwrap_or(self.owner());
        pattern.scope = named_owner.map_or(pattern.scope, |owner| self.scope_inside(owner));
        let definition = is_definition.then_some(pattern);
        let is_open = |this: &Self, id: TemplateId| !is_definition || this.templates[id.0].definition.is_none();
        let earlier = match self.declared(owner, name.symbol, space) {
            Some(Entity::Template(id)) => Some(id).filter(|&id| is_open(self, id)),
            _ => self.overloads(owner, name).iter().find_map(|overload| match *overload {
                Overload::Template(id)
                    if is_open(self, id) && self.templates[id.0].first.outline() == pattern.outline() =>
                {
                    Some(id)
                }
                _ => None,
            }),
        };
        if let Some(id) = earlier {
            let template = &mut self.templates[id.0];
            template.definition = template.definition.or(definition);
            if matches!(pattern.declaration, Declaration::Record(_))
                && pattern.parameters.iter().any(|parameter| parameter.default.is_some())
            {
                template.first = pattern;
            }
            return Ok(());
        }
        let id = TemplateId(self.templates.len());
        let (specializations, members, instances, completed) = Default::default();
        self.templates.push(Template {
            name,
            owner,
            first: pattern,
            definition,
            specializations,
            members,
            instances,
            completed,
        });
        if let Declaration::Function(_) = pattern.declaration {
            self.check_operator_name(
                name.symbol.as_str(),
                matches!(self.scope(owner).kind, ScopeKind::Record(_)),
                name.span,
            )?;
            return self.add_overload(owner, name, Overload::Template(id));
        }
        self.declare(name, space, Entity::Template(id))
    }

    /// `template<typename T> void S<T>::f() { … }`, which is declared again for each instance of `S`.
    fn member_pattern(&mut self, record: ast::Path<'a>, pattern: Pattern<'a>) -> Checked<()> {
        let template = self.find_template(&record, Space::Types)?;
        self.templates[template.0].members.push(pattern);
        for id in self.templates[template.0].completed.clone() {
            let link = self.instantiation(self.types.structure(id).name, record.span())?;
            self.within(Context::at(pattern.scope, Some(link)), |this| this.define_member(id, pattern));
        }
        Ok(())
    }

    fn define_member(&mut self, id: StructId, pattern: Pattern<'a>) {
        let Some(((template, arguments), (path, _))) =
            self.records[id.index()].origin.zip(name_of(pattern.declaration))
        else {
            return;
        };
        let written = path.qualifiers.iter().find_map(|segment| segment.arguments).unwrap_or_default();
        // The member belongs to the primary template or to one specialisation, which must be that of this instance.
        let chosen = self.chosen_pattern(template, arguments).map(|(chosen, _)| chosen.argument_outline());
        if chosen == Some(pattern.outline_of(written))
            && let Some(scope) = self.match_arguments(template, pattern, written, arguments)
            && let Err(refusal) = self.in_scope(scope, |this| this.declaration(&pattern.declaration, &mut Steps::new()))
        {
            self.recover::<()>(Err(refusal));
        }
    }

    /// `template<> float f<float>(float x) { … }`, or a method of one instance of a struct.
    fn function_specialization(&mut self, syntax: &'a ast::Function<'a>) -> Checked<()> {
        let name = syntax.name.last.name;
        let named_owner = self.qualifier_scope(syntax.name.global, syntax.name.qualifiers)?;
        let owner = named_owner.unwrap_or(self.owner());
        let scope = named_owner.map_or(self.context.scope, |owner| self.scope_inside(owner));
        let new =
            self.in_scope(scope, |this| this.signature(syntax, owner)).inspect_err(|&refusal| self.insist(refusal))?;
        let explicit = self.template_arguments(syntax.name.last.arguments.unwrap_or_default())?;
        let function = &self.functions[new.index()];
        let types: Vec<Type> = function.parameters.iter().map(|parameter| self.local_type(parameter.local)).collect();
        let (result, mut matches) = (function.result, Vec::new());
        for overload in self.overloads(owner, name) {
            let (candidate, specificity) = match *overload {
                Overload::Function(id) if named_owner.is_some() && syntax.name.last.arguments.is_none() => (Ok(id), 0),
                Overload::Template(id) => (
                    self.attempt(|this| this.function_instance(id, &explicit, &types, Some(result), name.span)),
                    self.specificity(id),
                ),
                _ => continue,
            };
            matches.extend(candidate.ok().filter(|&id| self.has_same_parameters(id, new)).map(|id| (specificity, id)));
        }
        match matches.into_iter().max() {
            Some((_, instance)) => self.redeclare(instance, new),
            None => self.error(
                name.span,
                format!("no function template matches function template specialization '{}'", name.symbol),
            ),
        }
    }
}

fn space_of(declaration: Declaration<'_>) -> Space {
    if matches!(declaration, Declaration::Record(_) | Declaration::Alias(_)) { Space::Types } else { Space::Values }
}
