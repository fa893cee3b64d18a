//! The unary, binary and conditional operators.

use super::Actual;
use crate::build::{Steps, has_effects};
use crate::checker::{Checked, Checker, Value};
use crate::conversion::{Mode, natural_type};
use crate::numeric::{Basic, Form, Numeric, common_form};
use crate::tree::{ExpressionKind, Type};
use hlsl_language::{Intrinsic, Keyword, LanguageVersion, Scalar};
use hlsl_syntax::Span;
use hlsl_syntax::ast::{self, BinaryOperator, UnaryOperator};
use smallvec::SmallVec;

impl<'a> Checker<'a, '_> {
    pub(crate) fn numeric_operand(&mut self, ty: Type, span: Span) -> Checked<Numeric> {
        match self.implicitly_arithmetic(ty) {
            Some(numeric) => Ok(numeric),
            None if self.arithmetic(ty).is_some() => self.error(span, "numeric type expected"),
            None => self.error(span, "scalar, vector, or matrix expected"),
        }
    }

    pub(super) fn unary(
        &mut self,
        operator: UnaryOperator,
        syntax: &'a ast::Expression<'a>,
        span: Span,
    ) -> Checked<Value<'a>> {
        use UnaryOperator::*;
        let value = self.expression(syntax)?;
        if !matches!(operator, Plus | Negate | LogicalNot | BitNot) {
            return self.increment(operator, Actual { value, syntax }, span);
        }
        if let Some(result) = self.overloaded_operator(operator.spelling(), value, &[], span)? {
            return Ok(result);
        }
        let basic = self.numeric_operand(value.ty, span)?.basic;
        let value = match operator {
            LogicalNot => self.convert_components(value, Basic::Bool),
            BitNot if basic.is_float() => return self.error(span, "int or unsigned int type required"),
            _ if basic == Basic::Bool => self.convert_components(value, Basic::Int),
            _ => value,
        };
        Ok(match operator {
            Plus => self.read(value),
            Negate => self.apply(Intrinsic::Neg, &[value], value.ty, span),
            _ => self.apply(Intrinsic::Not, &[value], value.ty, span),
        })
    }

    /// Checks `a + b + c + …` in a loop, since generated code makes such chains very long.
    pub(super) fn binary_chain(&mut self, mut syntax: &'a ast::Expression<'a>) -> Checked<Value<'a>> {
        let mut links = SmallVec::<[_; 4]>::new();
        while let ast::ExpressionKind::Binary(operator, left, right) = syntax.kind {
            links.push((operator, left, right, syntax.span));
            syntax = left;
        }
        let mut result = self.expression(syntax);
        for (operator, left, syntax, span) in links.into_iter().rev() {
            let right = match operator {
                BinaryOperator::LogicalAnd | BinaryOperator::LogicalOr => {
                    self.guarded(result, operator == BinaryOperator::LogicalAnd, |this| this.expression(syntax))
                }
                _ => self.expression(syntax),
            };
            if let (BinaryOperator::ShiftLeft | BinaryOperator::ShiftRight, Ok(count)) = (operator, right) {
                self.lint_shift(left, count, span);
            }
            result = result.and_then(|left| self.binary(operator, left, Actual { value: right?, syntax }, span));
        }
        result
    }

    fn binary(
        &mut self,
        operator: BinaryOperator,
        left: Value<'a>,
        right: Actual<'a>,
        span: Span,
    ) -> Checked<Value<'a>> {
        use BinaryOperator::*;
        if let Some(result) = self.overloaded_operator(operator.word(), left, &[right], span)? {
            return Ok(result);
        }
        let (mut left, mut right) = (left, right.value);
        let enumeration = (left.ty == right.ty && left.ty.numeric().is_none()).then_some(left.ty);
        if let (Equal | NotEqual, Some(Numeric { basic, .. })) =
            (operator, enumeration.and_then(|ty| self.arithmetic(ty)))
        {
            (left, right) = (self.convert_components(left, basic), self.convert_components(right, basic));
        }
        let (mut basic, intrinsic) = self.operation(operator, left.ty, right.ty, span)?;
        let form = self.operand_form(left.ty, right.ty, span)?;
        let is_comparison = matches!(operator, Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual);
        if is_comparison && basic.is_literal() && self.known(left).and(self.known(right)).is_none() {
            let (left, right) = (natural_type(left), natural_type(right));
            basic = if left.is_integer() && right.is_integer() && left != right {
                Basic::Int64
            } else {
                left.common(right)
            };
        }
        let ty = Type::new(basic, form);
        let (left, right) = (self.implicit(left, ty, span)?, self.implicit(right, ty, span)?);
        if matches!(operator, LogicalAnd | LogicalOr) && self.since(LanguageVersion::V2021) {
            return self.short_circuit(operator, left, right, span);
        }
        let result = if is_comparison { Type::new(Basic::Bool, form) } else { ty };
        let value = self.apply(intrinsic, &[left, right], result, span);
        if basic == Basic::Bool && matches!(operator, BitAnd | BitOr | BitXor) {
            return Ok(self.convert_components(value, Basic::Int));
        }
        Ok(enumeration.filter(|_| basic != Basic::Bool && !is_comparison).map_or(value, |ty| self.retype(value, ty)))
    }

    /// The scalar type in which an operator computes, and its row.
    pub(super) fn operation(
        &mut self,
        operator: BinaryOperator,
        left: Type,
        right: Type,
        span: Span,
    ) -> Checked<(Basic, Intrinsic)> {
        use BinaryOperator::*;
        let (left, right) = (self.numeric_operand(left, span)?.basic, self.numeric_operand(right, span)?.basic);
        let intrinsic = row_of(operator);
        let scalars = intrinsic.row().signature.scalars;
        let basic = match (operator, left, right) {
            (LogicalAnd | LogicalOr, ..) => Basic::Bool,
            _ if !scalars.contains(Scalar::F32) && (left.is_float() || right.is_float()) => {
                return self.error(span, "int or unsigned int type required");
            }
            (ShiftLeft | ShiftRight, Basic::LiteralInt, Basic::LiteralInt | Basic::Uint) => right,
            (ShiftLeft | ShiftRight, Basic::LiteralInt, _) => Basic::Int,
            (ShiftLeft | ShiftRight, ..) => left,
            _ => left.common(right),
        };
        match (operator, basic) {
            (Remainder, Basic::Double) => self.error(span, "modulo cannot be used with doubles, cast to float first"),
            (Divide | Remainder, Basic::Min12Int | Basic::Min16Int) if !self.options.native_16bit => self
                .error(span, "signed integer division is not supported on minimum-precision types, cast to int first"),
            _ => Ok((if scalars.contains(basic.scalar()) { basic } else { Basic::Int }, intrinsic)),
        }
    }

    fn operand_form(&mut self, left: Type, right: Type, span: Span) -> Checked<Form> {
        match common_form(self.numeric_operand(left, span)?.form, self.numeric_operand(right, span)?.form) {
            Some(form) => Ok(form),
            None => self.error(span, format!("cannot convert from '{}' to '{}'", self.show(right), self.show(left))),
        }
    }

    fn short_circuit(
        &mut self,
        operator: BinaryOperator,
        left: Value<'a>,
        right: Value<'a>,
        span: Span,
    ) -> Checked<Value<'a>> {
        let is_or = operator == BinaryOperator::LogicalOr;
        if left.ty != Type::BOOL {
            let function = if is_or { "or" } else { "and" };
            let message = "operands for short-circuiting logical binary operator must be scalar";
            return self.error(span, format!("{message}, for non-scalar types use '{function}'"));
        }
        let decided = self.number(is_or.into(), Basic::Bool, span);
        Ok(if is_or { self.choose(left, decided, right, span) } else { self.choose(left, right, decided, span) })
    }

    /// Evaluates one of two values of one type.
    fn choose(&self, condition: Value<'a>, then: Value<'a>, otherwise: Value<'a>, span: Span) -> Value<'a> {
        if let (ExpressionKind::Heap { index: first, .. }, ExpressionKind::Heap { index: second, .. }) =
            (then.kind, otherwise.kind)
            && self.is_descriptor(then.ty)
        {
            let index = self.choose(condition, first, second, span);
            return self.node(
                ExpressionKind::Heap { index, globally_coherent: false, normalization: None },
                then.ty,
                span,
            );
        }
        match (self.known_integer(condition), then.ty.numeric()) {
            (Some(known), _) => self.read(if known != 0 { then } else { otherwise }),
            (None, Some(Numeric { form: Form::Scalar, .. }))
                if self.known(then).and(self.known(otherwise)).is_some() =>
            {
                self.apply(Intrinsic::Select, &[condition, then, otherwise], then.ty, span)
            }
            _ => self.node(ExpressionKind::Conditional { condition, then, otherwise }, then.ty, span),
        }
    }

    pub(super) fn conditional(&mut self, operands: [&'a ast::Expression<'a>; 3], span: Span) -> Checked<Value<'a>> {
        let condition = self.expression(operands[0]);
        let then = self.guarded(condition, true, |this| this.expression(operands[1]));
        let otherwise = self.guarded(condition, false, |this| this.expression(operands[2]));
        let (condition, then, otherwise) = (condition?, then?, otherwise?);
        let is_scalar = self.numeric_operand(condition.ty, condition.span)?.count() == 1;
        let is_lazy = self.since(LanguageVersion::V2021);
        if is_lazy && !is_scalar {
            let message =
                "condition for short-circuiting ternary operator must be scalar, for non-scalar types use 'select'";
            return self.error(span, message);
        }
        let mut ty = self.arm_type(then.ty, otherwise.ty, span)?;
        if !is_scalar {
            let form = self.operand_form(ty, condition.ty, span)?;
            ty = Type::new(self.numeric_operand(ty, span)?.basic, form);
        }
        let (then, otherwise) = (self.implicit(then, ty, span)?, self.implicit(otherwise, ty, span)?);
        let is_decided = is_scalar && self.known(condition).is_some() && !has_effects(then) && !has_effects(otherwise);
        match self.arithmetic(ty) {
            Some(Numeric { form, .. }) if !is_lazy && !is_decided => {
                let condition = self.implicit(condition, Type::new(Basic::Bool, form), span)?;
                Ok(self.apply(Intrinsic::Select, &[condition, then, otherwise], ty, span))
            }
            None if !is_lazy && ty != Type::VOID => Ok(self.choose_eagerly([condition, then, otherwise], span)),
            _ => Ok(self.choose(self.convert(condition, Type::BOOL), then, otherwise, span)),
        }
    }

    /// Evaluates a condition and two resources, and gives one of them.
    pub(super) fn choose_eagerly(&self, operands: [Value<'a>; 3], span: Span) -> Value<'a> {
        let mut steps = Steps::new();
        let [condition, then, otherwise] = operands.map(|operand| self.bind(&mut steps, operand));
        self.sequence(&steps, self.choose(self.convert(condition, Type::BOOL), then, otherwise, span))
    }

    fn arm_type(&mut self, then: Type, otherwise: Type, span: Span) -> Checked<Type> {
        if self.is_aggregate(then) || self.is_aggregate(otherwise) || then == Type::STRING {
            return self.error(
                span,
                "conditional operator only supports results with numeric scalar, vector, or matrix types",
            );
        }
        match (self.implicitly_arithmetic(then), self.implicitly_arithmetic(otherwise)) {
            (Some(left), Some(right)) if then != otherwise => match common_form(left.form, right.form) {
                // Arithmetic on these two gives `float`.
                Some(form)
                    if [[left.basic, right.basic], [right.basic, left.basic]]
                        .contains(&[Basic::Half, Basic::Min16Float]) =>
                {
                    Ok(Type::new(Basic::Half, form))
                }
                Some(form) => Ok(Type::new(left.basic.common(right.basic), form)),
                None => self.error(span, "conditional operator operand dimensions mismatch"),
            },
            _ if self.converts(otherwise, then, Mode::Implicit) => Ok(then),
            _ if self.converts(then, otherwise, Mode::Implicit) => Ok(otherwise),
            _ => {
                let (then, otherwise) = (self.show(then), self.show(otherwise));
                self.error(span, format!("incompatible operand types ('{then}' and '{otherwise}')"))
            }
        }
    }
}

fn row_of(operator: BinaryOperator) -> Intrinsic {
    use BinaryOperator::*;
    match operator {
        Add => Intrinsic::Add,
        Subtract => Intrinsic::Sub,
        Multiply => Intrinsic::Mul,
        Divide => Intrinsic::Div,
        Remainder => Intrinsic::Rem,
        ShiftLeft => Intrinsic::Shl,
        ShiftRight => Intrinsic::Shr,
        BitAnd | LogicalAnd => Intrinsic::And,
        BitOr | LogicalOr => Intrinsic::Or,
        BitXor => Intrinsic::Xor,
        Equal => Intrinsic::Eq,
        NotEqual => Intrinsic::Ne,
        Less => Intrinsic::Lt,
        LessEqual => Intrinsic::Le,
        Greater => Intrinsic::Gt,
        GreaterEqual => Intrinsic::Ge,
    }
}
