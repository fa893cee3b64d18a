//! Assignments, increments, and what may be written.

use super::Actual;
use crate::build::Steps;
use crate::checker::{Checked, Checker, Value};
use crate::numeric::Basic;
use crate::tree::{ExpressionKind, Type};
use crate::types::Kind;
use hlsl_language::{Access, Intrinsic};
use hlsl_syntax::Span;
use hlsl_syntax::ast::{self, BinaryOperator, UnaryOperator};

impl<'a> Checker<'a, '_> {
    pub(super) fn assignment(
        &mut self,
        operator: Option<BinaryOperator>,
        target: &'a ast::Expression<'a>,
        value: &'a ast::Expression<'a>,
        span: Span,
    ) -> Checked<Value<'a>> {
        let source = value;
        let (place, value) = (self.assignment_target(target), self.expression(value));
        let ((place, uncast), value) = (place?, value?);
        if let Some(whole) = uncast.filter(|_| operator.is_none() && !place.is_place())
            && (self.is_aggregate(whole.value.ty) || self.is_aggregate(place.ty))
            && self.leaf_count(whole.value.ty) >= self.leaf_count(place.ty)
        {
            self.require_writable(whole, span)?;
            let value = self.implicit(value, place.ty, span)?;
            return Ok(self.assign_leaves(whole.value, value, span));
        }
        self.require_updatable(Actual { value: place, syntax: target }, span)?;
        let mut steps = Steps::new();
        let Some(operator) = operator else {
            self.note_write(place);
            self.lint_conversion(source, value, place.ty);
            let value = self.implicit(value, place.ty, span)?;
            let value = self.describe_assigned_descriptor(value, place);
            if place.is_place() {
                return Ok(self.assign(place, value, span));
            }
            let value = self.bind(&mut steps, value);
            let place = self.written_place(&mut steps, place);
            return Ok(self.sequence(&steps, self.assign(place, value, span)));
        };
        let (basic, intrinsic) = self.operation(operator, place.ty, value.ty, span)?;
        let ty = Type::new(basic, self.numeric_operand(place.ty, span)?.form);
        if !matches!(intrinsic, Intrinsic::And | Intrinsic::Or | Intrinsic::Xor) {
            self.refuse_bool_update(place.ty, span)?;
        }
        let value = self.implicit(value, ty, span).map(|value| self.bind(&mut steps, value))?;
        let place = self.written_place(&mut steps, place);
        let result = self.apply(intrinsic, &[self.convert(place, ty), value], ty, span);
        Ok(self.sequence(&steps, self.assign(place, result, span)))
    }

    /// With the operand, if the target is a cast.
    fn assignment_target(&mut self, target: &'a ast::Expression<'a>) -> Checked<(Value<'a>, Option<Actual<'a>>)> {
        let ast::ExpressionKind::Cast(ty, syntax) = target.kind else { return Ok((self.expression(target)?, None)) };
        let (ty, value) = (self.complete_type(ty)?.ty, self.expression(syntax)?);
        Ok((self.cast(value, ty, target.span)?, Some(Actual { value, syntax })))
    }

    pub(super) fn increment(&mut self, operator: UnaryOperator, operand: Actual<'a>, span: Span) -> Checked<Value<'a>> {
        use UnaryOperator::*;
        let ty = operand.value.ty;
        let (intrinsic, verb) = match operator {
            PreIncrement | PostIncrement => (Intrinsic::Add, "increment"),
            _ => (Intrinsic::Sub, "decrement"),
        };
        if matches!(self.types.kind(ty), Kind::Enum { .. }) {
            return self.error(span, format!("cannot {verb} expression of enum type '{}'", self.show(ty)));
        }
        self.require_updatable(operand, span)?;
        self.numeric_operand(ty, span)?;
        self.refuse_bool_update(ty, span)?;
        let mut steps = Steps::new();
        let place = self.written_place(&mut steps, operand.value);
        let one = self.convert(self.number(1, Basic::Int, span), ty);
        let old = self.bind(&mut steps, place);
        let update = self.assign(place, self.apply(intrinsic, &[old, one], ty, span), span);
        if matches!(operator, PreIncrement | PreDecrement) {
            return Ok(self.sequence(&steps, update));
        }
        self.evaluate(&mut steps, update);
        Ok(self.sequence(&steps, old))
    }

    fn refuse_bool_update(&mut self, ty: Type, span: Span) -> Checked<()> {
        if ty.numeric().is_some_and(|numeric| numeric.basic == Basic::Bool) {
            return self.error(span, "operator cannot be used with a bool lvalue");
        }
        Ok(())
    }

    /// Evaluates an expression that [`Self::require_writable`] has passed, and gives an alias of what it names.
    pub(crate) fn written_place(&self, steps: &mut Steps<'a>, target: Value<'a>) -> Value<'a> {
        use ExpressionKind::*;
        let kind = match target.kind {
            _ if target.is_place() => return self.alias(steps, target),
            Convert(bits) => Convert(self.written_place(steps, bits)),
            Member { base, index } => Member { base: self.written_place(steps, base), index },
            Index { base, index } => Index { base: self.written_place(steps, base), index: self.bind(steps, index) },
            Swizzle { base, components } => Swizzle { base: self.written_place(steps, base), components },
            BitField { base, offset, width } => BitField { base: self.written_place(steps, base), offset, width },
            Sequence { statements, result: Some(result) } => {
                steps.extend(statements);
                self.written_place(steps, result).kind
            }
            Assign { value, target: inner } => {
                let value = self.bind(steps, value);
                let place = self.alias(steps, inner);
                self.evaluate(steps, self.assign(place, value, target.span));
                place.kind
            }
            other => other,
        };
        self.node(kind, target.ty, target.span)
    }

    /// Checks a place that gets a value.
    pub(crate) fn require_writable(&mut self, target: Actual<'a>, span: Span) -> Checked<()> {
        self.note_write(target.value);
        self.require_updatable(target, span)
    }

    /// Checks a place that is changed, and so must have a value already.
    fn require_updatable(&mut self, target: Actual<'a>, span: Span) -> Checked<()> {
        match (self.obstacle(target.value), target.syntax.kind) {
            (None, _) => Ok(()),
            (Some(_), ast::ExpressionKind::Name(path)) => {
                let (name, ty) = (path.last.name.symbol, self.show(target.value.ty));
                self.error(span, format!("cannot assign to variable '{name}' with const-qualified type 'const {ty}'"))
            }
            (Some(message), _) => self.error(span, message),
        }
    }

    /// Why an expression cannot be written.
    fn obstacle(&self, mut value: Value<'a>) -> Option<&'static str> {
        use ExpressionKind::*;
        let repeats = |components: &[u8]| (1..components.len()).any(|at| components[..at].contains(&components[at]));
        let is_read_only = loop {
            value = match value.kind {
                Swizzle { components, .. } if repeats(components) => {
                    return Some("vector is not assignable (contains duplicate components)");
                }
                Index { base, .. } if matches!(self.types.kind(base.ty), Kind::Patch { .. }) => break true,
                Member { base, .. } | Index { base, .. } | Swizzle { base, .. } | BitField { base, .. } => base,
                Convert(bits) if matches!(bits.kind, BitField { .. }) => bits,
                // An assignment, `++x` and `a, b` name places, as in C++.
                Sequence { statements: [_, ..], result: Some(result) } => result,
                Assign { .. } | This | Aliased(_) => break false,
                Local(id) => break self.local_qualifiers.get(&id).is_some_and(|qualified| qualified.is_const),
                Global(id) => break self.const_globals.contains(&id),
                Element { resource, .. } => {
                    break self.resource(resource.ty).is_none_or(|resource| resource.access == Access::Read);
                }
                Record { records, .. } => break self.node_kind(records.ty).is_none_or(|kind| kind.is_read_only()),
                Uniform(_) | Contents(_) => break true,
                _ => return Some("expression is not assignable"),
            };
        };
        is_read_only.then_some("read-only variable is not assignable")
    }
}
