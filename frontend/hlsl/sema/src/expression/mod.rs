//! Expressions: the dispatch, literals, names and constructors.

mod access;
mod assignment;
mod call;
mod intrinsic;
mod operator;
mod overload;
mod visibility;
mod vulkan;

pub(crate) use call::{CopyOuts, root_variable};

use crate::build::{Steps, Values};
use crate::checker::{Checked, Checker, Value};
use crate::numeric::Basic;
use crate::scope::{Entity, Space};
use crate::tree::{ExpressionKind, StructId, Type};
use crate::types::Kind;
use hlsl_language::{Constant, LanguageVersion};
use hlsl_syntax::Span;
use hlsl_syntax::ast::{self, ExpressionKind as Syntax, FloatSuffix, IntegerLiteral};

/// An argument of a call, or an operand.
#[derive(Clone, Copy)]
pub(crate) struct Actual<'a> {
    pub(crate) value: Value<'a>,
    pub(crate) syntax: &'a ast::Expression<'a>,
}

pub(crate) type Actuals<'a> = smallvec::SmallVec<[Actual<'a>; 4]>;

impl<'a> Checker<'a, '_> {
    pub(crate) fn expression(&mut self, syntax: &'a ast::Expression<'a>) -> Checked<Value<'a>> {
        let span = syntax.span;
        match syntax.kind {
            Syntax::Bool(value) => Ok(self.number(value.into(), Basic::Bool, span)),
            Syntax::Integer(literal) => {
                self.lint_integer(literal, span);
                Ok(self.integer_literal(literal, span))
            }
            Syntax::Float(value, suffix) => Ok(self.float_literal(value, suffix, span)),
            Syntax::Character(value) => Ok(self.number(value.into(), Basic::Int, span)),
            Syntax::String(_) => Ok(self.zero(Type::STRING, span)),
            Syntax::Name(path) => self.name(path),
            Syntax::This => match self.this(span) {
                Some(object) => Ok(object),
                None => self.error(span, "invalid use of 'this' outside of a non-static member function"),
            },
            Syntax::Unary(operator, operand) => self.unary(operator, operand, span),
            Syntax::Binary(..) => self.binary_chain(syntax),
            Syntax::Assign(operator, target, value) => self.assignment(operator, target, value, span),
            Syntax::Conditional(condition, then, otherwise) => self.conditional([condition, then, otherwise], span),
            Syntax::Comma(first, second) => {
                let (mut steps, first, second) = (Steps::new(), self.expression(first)?, self.expression(second)?);
                self.evaluate(&mut steps, first);
                Ok(self.sequence(&steps, second))
            }
            Syntax::Call(callee, arguments) => self.call(callee, arguments, span),
            Syntax::Construct(ty, arguments) => {
                let ty = self.complete_type(ty)?.ty;
                self.constructor(ty, arguments, span)
            }
            Syntax::Cast(ty, operand) => {
                let (ty, value) = (self.complete_type(ty)?, self.expression(operand)?);
                let value = self.cast(value, ty.ty, span)?;
                Ok(self.describe_descriptor(value, ty))
            }
            Syntax::Index(base, index) => self.subscript(base, index, span),
            Syntax::Member { object, qualifiers, member } => {
                let object = self.expression(object)?;
                self.member_access(object, qualifiers, member)
            }
            Syntax::SizeOfType(ty) => {
                let ty = self.complete_type(ty)?.ty;
                self.size_of(ty, span)
            }
            Syntax::SizeOfExpression(operand) => {
                let ty = self.unevaluated(operand)?;
                self.size_of(ty, span)
            }
            Syntax::List(_) => self.error(span, "an initializer list can only initialize a variable"),
        }
    }

    /// The type of an expression that is never run, so that what it calls needs no body.
    pub(crate) fn unevaluated(&mut self, syntax: &'a ast::Expression<'a>) -> Checked<Type> {
        let context = crate::checker::Context { is_unevaluated: true, ..self.context };
        Ok(self.within(context, |this| this.expression(syntax))?.ty)
    }

    /// Checks all the arguments, so that each fault among them is reported.
    pub(crate) fn actuals(&mut self, arguments: &'a [ast::Expression<'a>]) -> Checked<Actuals<'a>> {
        let mut refusal = None;
        let mut actuals = Actuals::new();
        for syntax in arguments {
            match self.expression(syntax) {
                Ok(value) => actuals.push(Actual { value, syntax }),
                Err(error) => refusal = refusal.or(Some(error)),
            }
        }
        refusal.map_or(Ok(actuals), Err)
    }

    /// Checks an expression that must be a constant integer.
    pub(crate) fn constant_integer(&mut self, syntax: &'a ast::Expression<'a>) -> Checked<i64> {
        let value = self.expression(syntax)?;
        match self.known_integer(value) {
            Some(integer) if self.arithmetic(value.ty).is_some_and(|numeric| !numeric.basic.is_float()) => Ok(integer),
            _ => self.error(syntax.span, "expression is not an integral constant expression"),
        }
    }

    fn integer_literal(&self, literal: IntegerLiteral, span: Span) -> Value<'a> {
        let IntegerLiteral { value, unsigned, longs, decimal } = literal;
        let conforming = self.since(LanguageVersion::V202x);
        let is_wide = longs > u8::from(!conforming) || value > u32::MAX.into();
        let basic = match (unsigned, is_wide) {
            (true, false) => Basic::Uint,
            (true, true) => Basic::Uint64,
            _ if !conforming && longs == 0 => Basic::LiteralInt,
            (false, false) if i32::try_from(value).is_ok() => Basic::Int,
            (false, false) if !decimal => Basic::Uint,
            _ if i64::try_from(value).is_ok() => Basic::Int64,
            _ => Basic::Uint64,
        };
        self.number(value as i64, basic, span)
    }

    fn float_literal(&self, value: f64, suffix: FloatSuffix, span: Span) -> Value<'a> {
        let basic = match suffix {
            FloatSuffix::None if !self.since(LanguageVersion::V202x) => Basic::LiteralFloat,
            FloatSuffix::Half if self.options.native_16bit => Basic::Float16,
            FloatSuffix::Half if self.since(LanguageVersion::V202x) => Basic::Half,
            FloatSuffix::None | FloatSuffix::Half | FloatSuffix::Float => Basic::Float,
            FloatSuffix::Double => Basic::Double,
        };
        self.constant(&[Constant::from_f64(basic.scalar(), value)], Type::scalar(basic), span)
    }

    pub(crate) fn this(&self, span: Span) -> Option<Value<'a>> {
        Some(self.node(ExpressionKind::This, self.functions[self.context.function?.index()].this?, span))
    }

    fn name(&mut self, path: &'a ast::Path<'a>) -> Checked<Value<'a>> {
        match self.find_path(path, Space::Values)? {
            Some(entity) => {
                let value = self.value_of_entity(entity, None, &path.last)?;
                self.note_spirv_variable(value);
                self.demand_for_variable(value);
                Ok(value)
            }
            None => match self.predefined_constant(path) {
                Some(constant) => Ok(constant),
                None => self.undeclared(path, Space::Values),
            },
        }
    }

    /// What a name means as a value. A field belongs to `object`, or else to `this`.
    fn value_of_entity(
        &mut self,
        entity: Entity<'a>,
        object: Option<Value<'a>>,
        segment: &ast::Segment<'a>,
    ) -> Checked<Value<'a>> {
        let ast::Identifier { symbol, span } = segment.name;
        match entity {
            Entity::Value(value) => {
                let mut steps = Steps::new();
                object.into_iter().for_each(|object| self.evaluate(&mut steps, object));
                let kind = match self.known(value) {
                    Some(scalars) if !self.is_aggregate(value.ty) => ExpressionKind::Constant(scalars),
                    _ => value.kind,
                };
                Ok(self.sequence(&steps, self.node(kind, value.ty, span)))
            }
            Entity::Local(id, function) if function == self.context.function || self.context.is_unevaluated => {
                self.note_mention(id, span);
                Ok(self.node(ExpressionKind::Local(id), self.local_type(id), span))
            }
            Entity::Local(..) => {
                self.error(span, format!("reference to local variable '{symbol}' declared in enclosing function"))
            }
            Entity::String(_) => Ok(self.zero(Type::STRING, span)),
            Entity::Field(owner, index) => match self.object_as(object, owner, span) {
                Some(object) => Ok(self.field(object, &self.records[owner.index()].fields[index], span)),
                None if self.context.is_unevaluated => {
                    Ok(self.zero(self.records[owner.index()].fields[index].ty, span))
                }
                None => self.error(span, format!("invalid use of non-static data member '{symbol}'")),
            },
            Entity::Template(template) => {
                let instance = self.template_entity(template, segment.arguments, segment.name)?;
                self.value_of_entity(instance, object, segment)
            }
            Entity::Functions(_) => self.error(span, format!("reference to function '{symbol}' must be called")),
            Entity::Refused(refusal) => Err(refusal),
            _ => self.error(span, format!("'{symbol}' does not refer to a value")),
        }
    }

    /// The part of `object`, or else of `this`, that is the struct `owner`.
    fn object_as(&mut self, object: Option<Value<'a>>, owner: StructId, span: Span) -> Option<Value<'a>> {
        let object = object.or_else(|| self.this(span))?;
        let path = self.unnamed_path(self.struct_id(object.ty)?, owner)?;
        Some(path.into_iter().fold(object, |object, index| self.member(object, index, span)))
    }

    fn constructor(&mut self, ty: Type, arguments: &'a [ast::Expression<'a>], span: Span) -> Checked<Value<'a>> {
        let values: Values<'a> = self.actuals(arguments)?.iter().map(|actual| self.contents(actual.value)).collect();
        match (&values[..], self.types.kind(ty)) {
            (&[only], _) if ty.numeric().is_none() => self.cast(only, ty, span),
            ([], Kind::RayQuery { .. }) => Ok(self.with_new_queries(ty, span)),
            (_, Kind::Array { .. } | Kind::Struct(_) | Kind::Resource(_) | Kind::String) => {
                self.error(span, "constructors only defined for numeric base types")
            }
            ([], _) => self.error(span, format!("'{}' cannot have an explicit empty initializer", self.show(ty))),
            _ => self.build_from(&values, ty, span).map(|value| self.read(value)),
        }
    }

    fn size_of(&mut self, ty: Type, span: Span) -> Checked<Value<'a>> {
        if ty.numeric().is_some_and(|numeric| numeric.basic.is_literal()) {
            return self.error(span, format!("invalid application of 'sizeof' to literal type '{}'", self.show(ty)));
        }
        if ty == Type::VOID || self.holds_resources(ty) {
            return self
                .error(span, format!("invalid application of 'sizeof' to non-numeric type '{}'", self.show(ty)));
        }
        Ok(self.number(self.size_and_alignment(ty).0 as i64, Basic::Uint, span))
    }

    /// The text of a string literal, or of a `string` variable.
    pub(crate) fn string_value(&mut self, syntax: &'a ast::Expression<'a>) -> Option<&'a str> {
        match syntax.kind {
            Syntax::String(text) => Some(text),
            Syntax::Name(path) if let Ok(Some(Entity::String(text))) = self.find_path(path, Space::Values) => {
                Some(text)
            }
            _ => None,
        }
    }
}
