//! The built-in functions of numbers.

use crate::function::Function;
use hlsl_ir::{Result, Type, Value, Values};
use hlsl_language::{Intrinsic as I, Scalar};
use naga::MathFunction as M;

/// The intrinsic that means the same, but for the scalar type of its result.
fn twin(function: M) -> Option<I> {
    macro_rules! twins {
        ($($same:ident)*; $($theirs:ident => $ours:ident),*) => {
            match function {
                $(M::$same => Some(I::$same),)*
                $(M::$theirs => Some(I::$ours),)*
                _ => None,
            }
        };
    }
    twins! {
        Abs Min Max Saturate Cos Cosh Sin Sinh Tan Tanh Acos Asin Atan Atan2 Radians Degrees Ceil Floor Round Trunc Exp
        Exp2 Log Log2 Pow Dot Cross Distance Length Normalize Reflect Refract Sign Step Sqrt Transpose Determinant
        ReverseBits;
        Fract => Frac, FaceForward => Faceforward, Fma => Mad, SmoothStep => Smoothstep, InverseSqrt => Rsqrt,
        CountOneBits => CountBits
    }
}

impl<'c> Function<'_, 'c, '_> {
    pub(crate) fn math(&mut self, function: M, operands: &[Value<'c>], ty: Type<'c>) -> Result<Value<'c>> {
        let x = operands[0];
        if let Some(intrinsic) = twin(function) {
            let value = self.try_apply(intrinsic, operands)?;
            return Ok(self.builder.cast(value, ty.expect_scalar()));
        }
        Ok(match function {
            // The intrinsic is undefined on Vulkan where the bounds cross.
            M::Clamp => {
                let raised = self.apply(I::Max, &operands[..2]);
                self.apply(I::Min, &[raised, operands[2]])
            }
            M::Mix => {
                let weight = self.spread(operands[2], x);
                self.try_apply(I::Lerp, &[x, operands[1], weight])?
            }
            M::Asinh => {
                let (size, sign) = (self.apply(I::Abs, &[x]), self.sign(x));
                let area = self.hyperbolic_area(size, 1.0)?;
                self.apply(I::Mul, &[sign, area])
            }
            M::Acosh => self.hyperbolic_area(x, -1.0)?,
            M::Atanh => {
                let one = self.number(x, 1.0);
                let terms = [I::Add, I::Sub].map(|operator| self.apply(operator, &[one, x]));
                let ratio = self.apply(I::Div, &terms);
                let logarithm = self.try_apply(I::Log, &[ratio])?;
                self.with(I::Mul, logarithm, 0.5)
            }
            M::Modf => {
                let whole = self.try_apply(I::Trunc, &[x])?;
                let fraction = self.apply(I::Sub, &[x, whole]);
                self.builder.construct(ty, &[fraction, whole])
            }
            M::Frexp if x.scalar() != Scalar::F64 => self.frexp(x, ty),
            M::Ldexp => self.ldexp(x, operands[1])?,
            M::Outer => {
                let weights = self.builder.parts(operands[1]).into_iter();
                let columns = weights.map(|weight| self.binary(naga::BinaryOperator::Multiply, x, weight));
                let columns: Values = columns.collect::<Result<_>>()?;
                self.builder.construct(ty, &columns)
            }
            M::Inverse => self.inverse(x)?,
            _ => match self.bit_function(function, operands) {
                Some(value) => value,
                None => return Err(self.unit.unsupported(format!("{function:?} of {}", x.ty()))),
            },
        })
    }

    fn sign(&mut self, x: Value<'c>) -> Value<'c> {
        let sign = self.apply(I::Sign, &[x]);
        self.builder.cast(sign, x.scalar())
    }

    /// `log(x + sqrt(x * x + offset))`.
    fn hyperbolic_area(&mut self, x: Value<'c>, offset: f64) -> Result<Value<'c>> {
        let square = self.apply(I::Mul, &[x, x]);
        let sum = self.with(I::Add, square, offset);
        let root = self.try_apply(I::Sqrt, &[sum])?;
        let argument = self.apply(I::Add, &[x, root]);
        Ok(self.apply(I::Log, &[argument]))
    }

    /// HLSL's fraction has no sign, and its exponent is a float.
    fn frexp(&mut self, x: Value<'c>, ty: Type<'c>) -> Value<'c> {
        let single = self.builder.cast(x, Scalar::F32);
        let (split, sign) = (self.builder.intrinsic_op(I::Frexp, &[single]), self.sign(single));
        let fraction = self.apply(I::Mul, &[split.result(0), sign]);
        let parts = [self.builder.cast(fraction, x.scalar()), self.builder.cast(split.result(1), Scalar::I32)];
        self.builder.construct(ty, &parts)
    }

    /// In two steps, since the whole power of two may overflow where the product does not.
    fn ldexp(&mut self, x: Value<'c>, exponent: Value<'c>) -> Result<Value<'c>> {
        let half = self.with(I::Shr, exponent, 1);
        let rest = self.apply(I::Sub, &[exponent, half]);
        let was_fast = std::mem::replace(&mut self.builder.fast, false);
        let product = [half, rest].into_iter().try_fold(x, |product, step| {
            let step = self.builder.cast(step, x.scalar());
            self.try_apply(I::Ldexp, &[product, step])
        });
        self.builder.fast = was_fast;
        product
    }

    /// The adjugate over the determinant.
    fn inverse(&mut self, matrix: Value<'c>) -> Result<Value<'c>> {
        let (determinant, elements) = (self.try_apply(I::Determinant, &[matrix])?, self.builder.flatten(matrix));
        let size = elements.len().isqrt();
        let smaller = self.unit.context.matrix(matrix.scalar(), size as u32 - 1, size as u32 - 1);
        let mut inverse = Vec::new();
        for (column, row) in (0..size * size).map(|index| (index / size, index % size)) {
            let kept = (0..size * size).filter(|index| index / size != row && index % size != column);
            let minor = self.builder.assemble(smaller, &mut kept.map(|index| elements[index]));
            let minor = self.apply(I::Determinant, &[minor]);
            let cofactor = if (row + column) % 2 == 0 { minor } else { self.apply(I::Neg, &[minor]) };
            inverse.push(self.apply(I::Div, &[cofactor, determinant]));
        }
        Ok(self.builder.assemble(matrix.ty(), &mut inverse.into_iter()))
    }
}
