//! Template arguments, and the scopes that bind parameters to them.

use super::{Argument, Pattern};
use crate::checker::{Checked, Checker, Context};
use crate::scope::{Entity, ScopeId, ScopeKind, Space};
use crate::tree::Type;
use crate::type_syntax::Qualified;
use hlsl_language::Constant;
use hlsl_syntax::Span;
use hlsl_syntax::ast::{self, TemplateParameterKind};

const NOT_A_TYPE: &str = "template argument for template type parameter must be a type";

impl<'a> Checker<'a, '_> {
    /// A name is looked up more than once, so lists that nest are remembered, or each level would double the time.
    pub(crate) fn template_arguments(&mut self, syntax: &'a [ast::TemplateArgument<'a>]) -> Checked<Vec<Argument>> {
        let key = (!syntax.iter().all(is_flat)).then_some((syntax.as_ptr().addr(), self.context.scope));
        if let Some(known) = key.and_then(|key| self.argument_lists.get(&key)) {
            return Ok(known.clone());
        }
        let arguments = syntax.iter().map(|&argument| self.template_argument(argument)).collect::<Checked<Vec<_>>>()?;
        self.argument_lists.extend(key.map(|key| (key, arguments.clone())));
        Ok(arguments)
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
                    _ => self.resolve_exact_type(ty).map(Argument::Type),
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
            Some(Argument::Type(qualified)) => Ok(qualified.concrete()),
            Some(_) => self.error(span, NOT_A_TYPE),
        }
    }

    pub(crate) fn integer_argument(&mut self, argument: &Argument, span: Span) -> Checked<i64> {
        match argument {
            Argument::Value(constant, _) => Ok(constant.to_i64()),
            _ => self.error(span, "template argument for non-type template parameter must be an expression"),
        }
    }

    /// Makes a scope in which the parameters of `pattern` have the given arguments, or else their defaults.
    pub(super) fn bind_parameters(
        &mut self,
        pattern: Pattern<'a>,
        given: &[Option<Argument>],
        name: ast::Identifier<'a>,
    ) -> Checked<(ScopeId, &'a [Argument])> {
        if given.len() > pattern.parameters.len() {
            return self.error(name.span, format!("too many template arguments for template '{}'", name.symbol));
        }
        let scope = self.new_scope(pattern.scope, ScopeKind::TemplateParameters);
        let mut context = Context { scope, is_binding: true, ..self.context };
        // A default argument may name its own template.
        if self.context.is_binding {
            context.instantiation = Some(self.instantiation(name.symbol.as_str(), name.span)?);
        }
        let mut arguments = Vec::new();
        for (index, parameter) in pattern.parameters.iter().enumerate() {
            let argument = match (given.get(index).copied().flatten(), parameter.default) {
                (Some(argument), _) => argument,
                (None, Some(default)) => self.within(context, |this| this.template_argument(default))?,
                (None, None) => {
                    return self.error(name.span, format!("too few template arguments for template '{}'", name.symbol));
                }
            };
            let argument = self.within(context, |this| this.adapt_argument(parameter, argument, name.span))?;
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
            (TemplateParameterKind::Type, Argument::Value(..) | Argument::Template(_)) => self.error(span, NOT_A_TYPE),
            (TemplateParameterKind::Type, Argument::Type(qualified)) => {
                self.refuse_descriptor(qualified.ty, span)?;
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
                        // The parameter of a built-in template has no place.
                        if syntax.span == Span::NONE { span } else { syntax.span },
                        format!("a non-type template parameter cannot have type '{}'", self.show(ty)),
                    ),
                }
            }
        }
    }
}

/// Whether an argument is a number or a single name.
fn is_flat(argument: &ast::TemplateArgument<'_>) -> bool {
    match argument {
        ast::TemplateArgument::Type(ast::Type { kind: ast::TypeKind::Numeric(_), dimensions: [], .. })
        | ast::TemplateArgument::Expression(ast::Expression { kind: ast::ExpressionKind::Integer(_), .. }) => true,
        ast::TemplateArgument::Type(ast::Type { kind: ast::TypeKind::Named(path), dimensions: [], .. })
        | ast::TemplateArgument::Expression(ast::Expression { kind: ast::ExpressionKind::Name(path), .. }) => {
            path.as_identifier().is_some()
        }
        _ => false,
    }
}
