//! Operators and conversions, with the results that WGSL defines where HLSL has none.

use crate::Expression;
use crate::function::Function;
use hlsl_ir::{Result, Value};
use hlsl_language::{Constant, Intrinsic as I};
use naga::{BinaryOperator as B, ScalarKind};

impl<'c> Function<'_, 'c, '_> {
    pub(crate) fn binary(&mut self, operator: B, left: Value<'c>, right: Value<'c>) -> Result<Value<'c>> {
        let lanes = [left, right].map(|value| value.ty().lanes());
        if operator == B::Multiply && lanes.contains(&None) && !lanes.contains(&Some(1)) {
            return self.try_apply(I::MatMul, &[right, left]);
        }
        let (left, right) = (self.spread(left, right), self.spread(right, left));
        let scalar = left.scalar();
        let intrinsic = match operator {
            B::Add => I::Add,
            B::Subtract => I::Sub,
            B::Multiply => I::Mul,
            B::Divide => I::Div,
            B::Modulo if scalar.is_float() => return self.float_remainder(left, right),
            B::Modulo => I::Rem,
            B::Equal => I::Eq,
            B::NotEqual => I::Ne,
            B::Less => I::Lt,
            B::LessEqual => I::Le,
            B::Greater => I::Gt,
            B::GreaterEqual => I::Ge,
            B::And | B::LogicalAnd => I::And,
            B::InclusiveOr | B::LogicalOr => I::Or,
            B::ExclusiveOr => I::Xor,
            B::ShiftLeft => I::Shl,
            B::ShiftRight => I::Shr,
        };
        let right = match intrinsic {
            I::Div | I::Rem if scalar.is_integer() => self.safe_divisor(left, right),
            _ => self.builder.cast(right, scalar),
        };
        self.try_apply(intrinsic, &[left, right])
    }

    /// Where a quotient does not exist, WGSL gives the dividend and no remainder, as dividing by 1 does.
    fn safe_divisor(&mut self, dividend: Value<'c>, divisor: Value<'c>) -> Value<'c> {
        let scalar = divisor.scalar();
        let mut is_undefined = self.with(I::Eq, divisor, 0);
        if scalar.is_signed_integer() {
            let least = self.builder.filled(dividend.ty(), Constant::from_bits(scalar, 1 << (scalar.bits() - 1)));
            let conditions = [self.apply(I::Eq, &[dividend, least]), self.with(I::Eq, divisor, -1)];
            let overflows = self.apply(I::And, &conditions);
            is_undefined = self.apply(I::Or, &[is_undefined, overflows]);
        }
        let one = self.number(divisor, 1.0);
        self.apply(I::Select, &[is_undefined, one, divisor])
    }

    fn float_remainder(&mut self, dividend: Value<'c>, divisor: Value<'c>) -> Result<Value<'c>> {
        let quotient = self.apply(I::Div, &[dividend, divisor]);
        let whole = self.try_apply(I::Trunc, &[quotient])?;
        let product = self.apply(I::Mul, &[divisor, whole]);
        Ok(self.apply(I::Sub, &[dividend, product]))
    }

    /// A float that is out of an integer's range gives the nearest value that both types have.
    pub(crate) fn convert(&mut self, expression: Expression, target: naga::Scalar) -> Result<Value<'c>> {
        let mut value = self.value(expression)?;
        let float = self.type_of(expression).scalar().filter(|source| source.kind == ScalarKind::Float);
        if let Some(float) = float.filter(|_| matches!(target.kind, ScalarKind::Sint | ScalarKind::Uint)) {
            let (least, greatest) = naga::proc::min_max_float_representable_by(float, target);
            for (bound, literal) in [(I::Max, least), (I::Min, greatest)] {
                let limit = self.builder.filled(value.ty(), self.unit.literal(literal)?);
                value = self.apply(bound, &[value, limit]);
            }
        }
        Ok(self.builder.cast(value, self.unit.scalar(target)?))
    }
}
