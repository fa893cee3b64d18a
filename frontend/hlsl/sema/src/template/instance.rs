//! Making the instances of templates, each once.

use super::{Argument, Pattern, Template, TemplateId, name_of};
use crate::checker::{Checked, Checker, Context, Instantiation, Refusal};
use crate::scope::{Entity, Overload, ScopeId, Space};
use crate::tree::{FunctionId, StructId, Type};
use hlsl_syntax::Span;
use hlsl_syntax::ast::{self, Declaration};

/// How deep instantiations may nest.
const DEEPEST_INSTANTIATION: u32 = 256;
/// How many instantiations there may be.
const MOST_INSTANTIATIONS: u32 = 1 << 16;
/// How many bytes of arguments the name of an instance spells out.
const LONGEST_SHOWN: usize = 400;

impl<'a> Checker<'a, '_> {
    /// A link for the instantiation of `name`, unless there are too many.
    pub(crate) fn instantiation(&mut self, name: &'a str, span: Span) -> Checked<&'a Instantiation<'a>> {
        let outer = self.context.instantiation;
        let depth = outer.map_or(1, |outer| outer.depth + 1);
        let was_exhausted = self.instantiations > MOST_INSTANTIATIONS;
        self.instantiations = self.instantiations.saturating_add(1);
        if was_exhausted {
            return Err(Refusal::Reported);
        }
        let message = match self.instantiations {
            _ if depth > DEEPEST_INSTANTIATION => {
                format!("recursive template instantiation exceeded maximum depth of {DEEPEST_INSTANTIATION}")
            }
            ..=MOST_INSTANTIATIONS => return Ok(self.arena.alloc(Instantiation { name, span, depth, outer })),
            _ => format!("templates and default arguments are instantiated more than {MOST_INSTANTIATIONS} times"),
        };
        self.instantiations = u32::MAX;
        self.firmly(|this| this.error(span, message))
    }

    pub(crate) fn show_arguments(&self, arguments: &[Argument]) -> String {
        let show = |argument: &Argument| match *argument {
            Argument::Type(qualified) => {
                format!("{}{}", if qualified.is_const { "const " } else { "" }, self.show(qualified.ty))
            }
            Argument::Value(constant, _) => constant.to_string(),
            Argument::Template(id) => self.templates[id.0].name.symbol.to_string(),
        };
        let arguments = arguments.iter().map(show).collect::<Vec<_>>().join(", ");
        // The names of nested instances can double at each level.
        if arguments.len() > LONGEST_SHOWN { format!("#{}", self.records.len()) } else { arguments }
    }

    fn instance_name(&self, template: TemplateId, arguments: &[Argument]) -> &'a str {
        let (Template { name, owner, .. }, arguments) = (&self.templates[template.0], self.show_arguments(arguments));
        self.arena.alloc_str(&format!("{}<{arguments}>", self.qualified_name(*owner, name.symbol.as_str())))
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
                Declaration::Alias(alias) => {
                    this.require_for_module(alias.attributes).and(this.resolve_type(&alias.ty)).map(Entity::Type)
                }
                Declaration::Variable(variable) => this.global_variable(variable),
                _ => this.error(name.span, format!("'{}' is not a template that can be used here", name.symbol)),
            })?
        };
        self.templates[template.0].instances.insert(arguments, entity);
        Ok(entity)
    }

    /// The most special definition that fits, and a scope that binds its parameters.
    pub(super) fn chosen_pattern(
        &mut self,
        template: TemplateId,
        arguments: &'a [Argument],
    ) -> Option<(Pattern<'a>, ScopeId)> {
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
    /// A specialisation gives its `result` too.
    pub(crate) fn function_instance(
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
