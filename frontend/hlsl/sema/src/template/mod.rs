//! Templates: their declarations, their arguments and their instances.
//!
//! Nothing in a template is checked until it is used. The body of a struct is checked when its members are needed,
//! and that of a function once it is called.

mod deduction;
mod outline;

use crate::build::Steps;
use crate::checker::{Checked, Checker, Context, Instantiation};
use crate::scope::{Entity, Overload, ScopeId, ScopeKind, Space};
use crate::tree::{FunctionId, StructId, Type};
use crate::type_syntax::Qualified;
use hlsl_language::{Constant, LanguageVersion};
use hlsl_syntax::Span;
use hlsl_syntax::ast::{self, Declaration, TemplateParameterKind};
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
    owner: ScopeId,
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

/// How deep instantiations may nest.
const DEEPEST_INSTANTIATION: u32 = 256;
/// How many instantiations there may be.
const MOST_INSTANTIATIONS: u32 = 200_000;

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
        if !self.since(LanguageVersion::V2021) {
            return self.error(syntax.span, "'template' is a reserved keyword in HLSL");
        }
        let Some((path, is_definition)) = name_of(syntax.declaration) else {
            return self.error(syntax.span, "this declaration cannot be a template");
        };
        let pattern =
            Pattern { parameters: syntax.parameters, declaration: syntax.declaration, scope: self.context.scope };
        let in_instance = path.qualifiers.iter().position(|segment| segment.arguments.is_some());
        match (syntax.declaration, in_instance) {
            // What is used is instantiated anyway.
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
        let types: Vec<Type> =
            function.parameters.iter().map(|parameter| self.locals[parameter.local.index()].ty).collect();
        let (result, mut matches) = (function.result, Vec::new());
        for overload in self.overloads(owner, name) {
            let (candidate, specificity) = match *overload {
                Overload::Function(id) if named_owner.is_some() && syntax.name.last.arguments.is_none() => (Ok(id), 0),
                Overload::Template(id) => (
                    self.attempt(|this| this.deduced_instance(id, &explicit, &types, Some(result), name.span)),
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

    pub(crate) fn template_arguments(&mut self, arguments: &'a [ast::TemplateArgument<'a>]) -> Checked<Vec<Argument>> {
        arguments.iter().map(|&argument| self.template_argument(argument)).collect()
    }

    fn template_argument(&mut self, argument: ast::TemplateArgument<'a>) -> Checked<Argument> {
        let syntax = match argument {
            ast::TemplateArgument::Expression(syntax) => syntax,
            ast::TemplateArgument::Type(ty) => {
                return match ty.kind {
                    ast::TypeKind::Named(path)
                        if path.last.arguments.is_none()
                            && let Some(Entity::Template(id)) = self.find_path(path, Space::Types)? =>
                    {
                        Ok(Argument::Template(id))
                    }
                    _ => self.resolve_type(ty).map(Argument::Type),
                };
            }
        };
        // The parser cannot tell that a name which depends on a parameter is a type.
        if let ast::ExpressionKind::Name(path) = syntax.kind
            && self.find_path(path, Space::Values)?.is_none()
            && let Some(entity) = self.find_path(path, Space::Types)?
        {
            return self.type_of_entity(entity, &path.last).map(Argument::Type);
        }
        let value = self.expression(syntax)?;
        match self.known(value) {
            Some(&[constant]) if self.arithmetic(value.ty).is_some() && !constant.scalar().is_float() => {
                Ok(Argument::Value(constant, value.ty))
            }
            _ => self.error(syntax.span, "non-type template argument is not an integral constant expression"),
        }
    }

    pub(crate) fn type_argument(
        &mut self,
        argument: Option<&Argument>,
        default: Type,
        span: Span,
    ) -> Checked<Qualified> {
        match argument {
            None => Ok(default.into()),
            Some(Argument::Type(qualified)) => Ok(*qualified),
            Some(_) => self.error(span, "template argument for template type parameter must be a type"),
        }
    }

    pub(crate) fn integer_argument(&mut self, argument: &Argument, span: Span) -> Checked<i64> {
        match argument {
            Argument::Value(constant, _) => Ok(constant.to_i64()),
            _ => self.error(span, "template argument for non-type template parameter must be an expression"),
        }
    }

    /// Makes a scope in which the parameters of `pattern` have the given arguments, or else their defaults.
    fn bind_parameters(
        &mut self,
        pattern: Pattern<'a>,
        given: &[Option<Argument>],
        name: ast::Identifier<'a>,
    ) -> Checked<(ScopeId, &'a [Argument])> {
        if given.len() > pattern.parameters.len() {
            return self.error(name.span, format!("too many template arguments for template '{}'", name.symbol));
        }
        let scope = self.new_scope(pattern.scope, ScopeKind::TemplateParameters);
        let mut arguments = Vec::new();
        for (index, parameter) in pattern.parameters.iter().enumerate() {
            let argument = match (given.get(index).copied().flatten(), parameter.default) {
                (Some(argument), _) => argument,
                (None, Some(default)) => self.in_scope(scope, |this| this.template_argument(default))?,
                (None, None) => {
                    return self.error(name.span, format!("too few template arguments for template '{}'", name.symbol));
                }
            };
            let argument = self.in_scope(scope, |this| this.adapt_argument(parameter, argument, name.span))?;
            let (space, entity) = match argument {
                Argument::Type(qualified) => (Space::Types, Entity::Type(qualified)),
                Argument::Template(id) => (Space::Types, Entity::Template(id)),
                Argument::Value(constant, ty) => {
                    (Space::Values, Entity::Value(self.constant(&[constant], ty, parameter.name.span)))
                }
            };
            self.bind_name(scope, parameter.name, space, entity);
            arguments.push(argument);
        }
        Ok((scope, self.arena.alloc_slice_copy(&arguments)))
    }

    /// Converts an argument to the one form that its parameter gives it.
    fn adapt_argument(
        &mut self,
        parameter: &ast::TemplateParameter<'a>,
        argument: Argument,
        span: Span,
    ) -> Checked<Argument> {
        match (parameter.kind, argument) {
            (TemplateParameterKind::Template, Argument::Template(_)) => Ok(argument),
            (TemplateParameterKind::Template, _) => {
                self.error(span, "template argument for template template parameter must be a template")
            }
            (TemplateParameterKind::Type, _) => {
                let qualified = self.type_argument(Some(&argument), Type::VOID, span)?;
                let plain = Qualified { is_const: qualified.is_const, ..qualified.ty.into() };
                if qualified.orientation.is_some() && self.is_row_major(qualified) != self.is_row_major(plain) {
                    self.warn(
                        span,
                        "matrix-orientation",
                        "the orientation of a matrix is ignored in the argument of this template",
                    );
                }
                Ok(Argument::Type(plain))
            }
            (TemplateParameterKind::Value(syntax), _) => {
                let (value, ty) = (self.integer_argument(&argument, span)?, self.resolve_type(syntax)?.ty);
                match self.arithmetic(ty).filter(|numeric| numeric.count() == 1 && !numeric.basic.is_float()) {
                    Some(numeric) => Ok(Argument::Value(Constant::from_i64(numeric.basic.scalar(), value), ty)),
                    None => self.error(
                        syntax.span,
                        format!("a non-type template parameter cannot have type '{}'", self.show(ty)),
                    ),
                }
            }
        }
    }

    /// A link for the instantiation of `name`, unless there are too many.
    pub(crate) fn instantiation(&mut self, name: &'a str, span: Span) -> Checked<&'a Instantiation<'a>> {
        let outer = self.context.instantiation;
        let depth = outer.map_or(1, |outer| outer.depth + 1);
        let was_exhausted = self.instantiations > MOST_INSTANTIATIONS;
        self.instantiations = self.instantiations.saturating_add(1);
        if was_exhausted {
            return Err(crate::checker::Refusal::Reported);
        }
        let message = match self.instantiations {
            _ if depth > DEEPEST_INSTANTIATION => {
                format!("recursive template instantiation exceeded maximum depth of {DEEPEST_INSTANTIATION}")
            }
            ..=MOST_INSTANTIATIONS => return Ok(self.arena.alloc(Instantiation { name, span, depth, outer })),
            _ => format!("templates are instantiated more than {MOST_INSTANTIATIONS} times"),
        };
        self.instantiations = u32::MAX;
        self.firmly(|this| this.error(span, message))
    }

    fn instance_name(&self, template: TemplateId, arguments: &[Argument]) -> &'a str {
        let show = |argument: &Argument| match *argument {
            Argument::Type(qualified) => {
                format!("{}{}", if qualified.is_const { "const " } else { "" }, self.show(qualified.ty))
            }
            Argument::Value(constant, _) => constant.to_string(),
            Argument::Template(id) => self.templates[id.0].name.symbol.to_string(),
        };
        let Template { name, owner, .. } = self.templates[template.0];
        let arguments = arguments.iter().map(show).collect::<Vec<_>>().join(", ");
        // The names of nested instances can double at each level.
        let arguments = if arguments.len() > 400 { format!("#{}", self.records.len()) } else { arguments };
        self.arena.alloc_str(&format!("{}<{arguments}>", self.qualified_name(owner, name.symbol.as_str())))
    }

    /// The struct, aliased type or variable that a template gives for some arguments.
    pub(crate) fn template_entity(
        &mut self,
        template: TemplateId,
        written: Option<&'a [ast::TemplateArgument<'a>]>,
        name: ast::Identifier<'a>,
    ) -> Checked<Entity<'a>> {
        let first = self.templates[template.0].first;
        if written.is_none() && first.parameters.iter().any(|parameter| parameter.default.is_none()) {
            return self.error(name.span, format!("use of template '{}' requires template arguments", name.symbol));
        }
        let given: Vec<_> = self.template_arguments(written.unwrap_or_default())?.into_iter().map(Some).collect();
        let (scope, arguments) = self.bind_parameters(first, &given, name)?;
        if let Some(&known) = self.templates[template.0].instances.get(arguments) {
            return Ok(known);
        }
        let text = self.instance_name(template, arguments);
        let entity = if let Declaration::Record(_) = first.declaration {
            let (id, ty) = self.new_struct(text, self.templates[template.0].name.span, scope);
            self.records[id.index()].origin = Some((template, arguments));
            Entity::Type(ty.into())
        } else {
            let link = self.instantiation(text, name.span)?;
            let (pattern, scope) = self.chosen_pattern(template, arguments).unwrap_or((first, scope));
            self.within(Context::at(scope, Some(link)), |this| match pattern.declaration {
                Declaration::Alias(alias) => this.resolve_type(&alias.ty).map(Entity::Type),
                Declaration::Variable(variable) => this.global_variable(variable),
                _ => this.error(name.span, format!("'{}' is not a template that can be used here", name.symbol)),
            })?
        };
        self.templates[template.0].instances.insert(arguments, entity);
        Ok(entity)
    }

    /// The most special definition that fits, and a scope that binds its parameters.
    fn chosen_pattern(&mut self, template: TemplateId, arguments: &'a [Argument]) -> Option<(Pattern<'a>, ScopeId)> {
        let mut specializations = self.templates[template.0].specializations.clone();
        specializations.sort_by_cached_key(|pattern| std::cmp::Reverse(pattern.specificity()));
        let special = specializations.into_iter().find_map(|pattern| {
            let written = name_of(pattern.declaration)?.0.last.arguments?;
            Some((pattern, self.match_arguments(template, pattern, written, arguments)?))
        });
        special.or_else(|| self.bound_definition(template, arguments))
    }

    fn bound_definition(&mut self, template: TemplateId, arguments: &[Argument]) -> Option<(Pattern<'a>, ScopeId)> {
        let (pattern, name) = (self.templates[template.0].definition?, self.templates[template.0].name);
        let given: Vec<_> = arguments.iter().copied().map(Some).collect();
        Some((pattern, self.bind_parameters(pattern, &given, name).ok()?.0))
    }

    /// Checks the body of a struct if it is an instance whose members have not been needed before.
    pub(crate) fn instantiate_record(&mut self, id: StructId, span: Span) -> Checked<()> {
        let record = &self.records[id.index()];
        let Some((template, arguments)) = record.origin.filter(|_| record.is_only_declared()) else { return Ok(()) };
        let (own, name) = (record.scope, self.types.structure(id).name);
        let link = self.instantiation(name, span)?;
        let context = Context::at(own, Some(link));
        let chosen = self.within(context, |this| this.chosen_pattern(template, arguments));
        let Some((Pattern { declaration: Declaration::Record(syntax), .. }, scope)) = chosen else {
            return self.error(span, format!("implicit instantiation of undefined template '{name}'"));
        };
        self.scope_mut(own).parent = Some(scope);
        self.bind_name(own, self.templates[template.0].name, Space::Types, Entity::Instance(template, id));
        self.within(context, |this| {
            this.firmly(|this| {
                this.define_record(id, syntax);
                this.templates[template.0].completed.push(id);
                this.templates[template.0]
                    .members
                    .clone()
                    .into_iter()
                    .for_each(|member| this.define_member(id, member));
            });
        });
        Ok(())
    }

    /// The instance of a function template for some explicit arguments and the types of a call's arguments.
    pub(crate) fn function_instance(
        &mut self,
        template: TemplateId,
        explicit: &[Argument],
        types: &[Type],
        span: Span,
    ) -> Checked<FunctionId> {
        self.deduced_instance(template, explicit, types, None, span)
    }

    fn deduced_instance(
        &mut self,
        template: TemplateId,
        explicit: &[Argument],
        types: &[Type],
        result: Option<Type>,
        span: Span,
    ) -> Checked<FunctionId> {
        let Template { first, owner, name, .. } = self.templates[template.0];
        let (Declaration::Function(syntax), Some(given)) =
            (first.declaration, self.deduce_call(first, explicit, types, result))
        else {
            return self.error(span, "deduced conflicting template arguments");
        };
        let (scope, arguments) = self.bind_parameters(first, &given, ast::Identifier { span, ..name })?;
        if let Some(&Entity::Functions(&[Overload::Function(known)])) =
            self.templates[template.0].instances.get(arguments)
        {
            return Ok(known);
        }
        let link = self.instantiation(self.instance_name(template, arguments), span)?;
        let id = self.within(Context::at(scope, Some(link)), |this| this.signature(syntax, owner))?;
        self.callables[id.index()].origin = Some((template, arguments));
        self.templates[template.0]
            .instances
            .insert(arguments, Entity::Functions(self.arena.alloc([Overload::Function(id)])));
        Ok(id)
    }

    pub(crate) fn instance_definition(
        &mut self,
        template: TemplateId,
        arguments: &[Argument],
    ) -> Option<(&'a ast::Function<'a>, ScopeId)> {
        match self.bound_definition(template, arguments)? {
            (Pattern { declaration: Declaration::Function(syntax), .. }, scope) => Some((syntax, scope)),
            _ => None,
        }
    }

    pub(crate) fn specificity(&self, template: TemplateId) -> u32 {
        self.templates[template.0].first.specificity()
    }
}

fn space_of(declaration: Declaration<'_>) -> Space {
    if matches!(declaration, Declaration::Record(_) | Declaration::Alias(_)) { Space::Types } else { Space::Values }
}
