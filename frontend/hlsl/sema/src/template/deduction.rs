//! Finding a template's arguments by matching the types in its syntax against actual ones.

use super::{Argument, Pattern, TemplateId};
use crate::checker::{Checker, Context};
use crate::numeric::{Form, Numeric};
use crate::resource::resource_name;
use crate::scope::{Entity, ScopeId, Space};
use crate::tree::Type;
use crate::type_syntax::Qualified;
use crate::types::Kind;
use hlsl_language::{Constant, Scalar};
use hlsl_syntax::ast::{self, Declaration, Modifier};

/// What is known of the arguments of a pattern. A part of a type that does not match tells nothing, and is caught
/// when the arguments are substituted.
struct Deduction<'a> {
    pattern: Pattern<'a>,
    arguments: Vec<Option<Argument>>,
    /// How many were given explicitly.
    explicit: usize,
    has_conflict: bool,
}

impl<'a> Deduction<'a> {
    fn new(pattern: Pattern<'a>, explicit: &[Argument]) -> Self {
        let mut arguments: Vec<_> = explicit.iter().copied().map(Some).collect();
        arguments.resize(pattern.parameters.len().max(explicit.len()), None);
        Self { pattern, arguments, explicit: explicit.len(), has_conflict: false }
    }

    fn learn(&mut self, parameter: usize, argument: Argument) {
        let agrees = match (*self.arguments[parameter].get_or_insert(argument), argument) {
            (Argument::Value(known, _), Argument::Value(new, _)) => known.to_i64() == new.to_i64(),
            (known, new) => known == new,
        };
        self.has_conflict |= !agrees && parameter >= self.explicit;
    }

    fn match_expression(&mut self, syntax: &ast::Expression<'a>, actual: Argument) {
        if let ast::ExpressionKind::Name(path) = syntax.kind
            && let Some(parameter) = self.pattern.parameter(path)
        {
            self.learn(parameter, actual);
        }
    }
}

fn number(value: impl Into<i64>) -> Argument {
    Argument::Value(Constant::from_i64(Scalar::I32, value.into()), Type::INT)
}

impl<'a> Checker<'a, '_> {
    pub(super) fn deduce_call(
        &mut self,
        pattern: Pattern<'a>,
        explicit: &[Argument],
        types: &[Type],
        result: Option<Type>,
    ) -> Option<Vec<Option<Argument>>> {
        let Declaration::Function(function) = pattern.declaration else { return None };
        let mut deduction = Deduction::new(pattern, explicit);
        let parameters = function.parameters.iter().map(|parameter| &parameter.ty).zip(types.iter().copied());
        for (syntax, actual) in parameters.chain(result.map(|result| (&function.result, result))) {
            self.match_type(&mut deduction, syntax, actual.into());
        }
        (!deduction.has_conflict).then_some(deduction.arguments)
    }

    /// A scope that binds the parameters of `pattern` so that `written`, as arguments of `template`, are `actual`.
    pub(super) fn match_arguments(
        &mut self,
        template: TemplateId,
        pattern: Pattern<'a>,
        written: &'a [ast::TemplateArgument<'a>],
        actual: &[Argument],
    ) -> Option<ScopeId> {
        let mut deduction = Deduction::new(pattern, &[]);
        self.match_list(&mut deduction, written, actual);
        let (first, name) = (self.templates[template.0].first, self.templates[template.0].name);
        let substituted = self.attempt(|this| {
            let (scope, _) = this.bind_parameters(pattern, &deduction.arguments, name)?;
            let given: Vec<_> =
                this.in_scope(scope, |this| this.template_arguments(written))?.into_iter().map(Some).collect();
            Ok((scope, this.bind_parameters(first, &given, name)?.1))
        });
        substituted.ok().filter(|&(_, arguments)| arguments == actual).map(|(scope, _)| scope)
    }

    fn match_list(
        &mut self,
        deduction: &mut Deduction<'a>,
        written: &[ast::TemplateArgument<'a>],
        actual: &[Argument],
    ) {
        for (&syntax, &actual) in written.iter().zip(actual) {
            match (syntax, actual) {
                (ast::TemplateArgument::Type(syntax), Argument::Type(actual)) => {
                    self.match_type(deduction, syntax, actual)
                }
                (ast::TemplateArgument::Type(ast::Type { kind: ast::TypeKind::Named(path), .. }), _) => {
                    deduction
                        .pattern
                        .parameter(path)
                        .into_iter()
                        .for_each(|parameter| deduction.learn(parameter, actual));
                }
                (ast::TemplateArgument::Expression(syntax), _) => deduction.match_expression(syntax, actual),
                _ => {}
            }
        }
    }

    fn match_type(&mut self, deduction: &mut Deduction<'a>, syntax: &ast::Type<'a>, mut actual: Qualified) {
        for dimension in syntax.dimensions {
            let Kind::Array { element, length } = self.types.kind(actual.ty) else { return };
            dimension
                .iter()
                .zip(length)
                .for_each(|(syntax, length)| deduction.match_expression(syntax, number(length)));
            actual.ty = element;
        }
        actual.is_const &= !syntax.modifiers.contains(Modifier::Const);
        let ast::TypeKind::Named(path) = syntax.kind else { return };
        match (deduction.pattern.parameter(path), path.last.arguments) {
            (Some(parameter), None) => deduction.learn(parameter, Argument::Type(actual)),
            (Some(parameter), Some(written)) => {
                if let Some((template, arguments)) =
                    self.struct_id(actual.ty).and_then(|id| self.records[id.index()].origin)
                {
                    deduction.learn(parameter, Argument::Template(template));
                    self.match_list(deduction, written, arguments);
                }
            }
            (None, Some(written)) => {
                let arguments = self.arguments_of(deduction.pattern, path, actual.ty).unwrap_or_default();
                self.match_list(deduction, written, &arguments);
            }
            (None, None) => {}
        }
    }

    /// The arguments with which the template that `path` names gives a type, or a base of it.
    fn arguments_of(&mut self, pattern: Pattern<'a>, path: &ast::Path<'a>, ty: Type) -> Option<Vec<Argument>> {
        let is_dependent = |segment: &ast::Segment<'a>| {
            segment.arguments.is_some()
                || pattern.parameters.iter().any(|parameter| parameter.name.symbol == segment.name.symbol)
        };
        if path.qualifiers.iter().any(is_dependent) {
            return None;
        }
        match self.in_scope(pattern.scope, |this| this.attempt(|this| this.find_path(path, Space::Types))).ok()? {
            Some(Entity::Template(template) | Entity::Instance(template, _)) => self.instance_arguments(template, ty),
            Some(_) => None,
            None => self.builtin_arguments(path.last.name.symbol.as_str(), ty),
        }
    }

    fn instance_arguments(&mut self, template: TemplateId, ty: Type) -> Option<Vec<Argument>> {
        let first = self.templates[template.0].first;
        if let Declaration::Alias(alias) = first.declaration {
            // Aliases may name each other in a circle.
            let link = self.instantiation(alias.name.symbol.as_str(), alias.name.span).ok()?;
            let mut inner = Deduction::new(first, &[]);
            self.within(Context::at(first.scope, Some(link)), |this| this.match_type(&mut inner, &alias.ty, ty.into()));
            return Some(inner.arguments.into_iter().map_while(|argument| argument).collect());
        }
        let id = self.struct_id(ty)?;
        match self.records[id.index()].origin {
            Some((origin, arguments)) if origin == template => Some(arguments.to_vec()),
            _ => self.instance_arguments(
                template,
                self.types.structure(id).members.first().filter(|member| member.is_base)?.ty,
            ),
        }
    }

    fn builtin_arguments(&self, name: &str, ty: Type) -> Option<Vec<Argument>> {
        let of = |ty: Type| Argument::Type(ty.into());
        Some(match (name, self.types.kind(ty)) {
            ("vector", Kind::Numeric(Numeric { basic, form: Form::Vector(length) })) => {
                vec![of(Type::scalar(basic)), number(length)]
            }
            ("matrix", Kind::Numeric(Numeric { basic, form: Form::Matrix(rows, columns) })) => {
                vec![of(Type::scalar(basic)), number(rows), number(columns)]
            }
            (_, Kind::Spirv(id)) => self.spirv_type_arguments(id, name)?,
            ("InputPatch" | "OutputPatch", Kind::Patch { element, length, .. }) => vec![of(element), number(length)],
            (_, Kind::Node(object)) if object.kind.name() == name => vec![of(object.record?)],
            ("RayQuery", Kind::RayQuery { flags }) => vec![number(flags)],
            (_, Kind::Stream { vertex, topology }) if crate::stage::stream_name(topology) == name => vec![of(vertex)],
            (_, Kind::Resource(resource)) if resource_name(resource) == name => {
                vec![of(resource.element?), number(resource.samples)]
            }
            _ => return None,
        })
    }
}
