//! Expressions that give data.

use crate::Expression;
use crate::function::Function;
use crate::place::{Place, stride_of};
use crate::text::variant_name;
use hlsl_ir::{Result, Type, Value, Values};
use hlsl_language::Intrinsic as I;
use naga::{DerivativeAxis, DerivativeControl, Expression as E, RelationalFunction, TypeInner, UnaryOperator};

impl<'c> Function<'_, 'c, '_> {
    /// Evaluates an expression at its place in the order of statements. Pointers and handles wait until they are used.
    pub(crate) fn emit(&mut self, expression: Expression) -> Result {
        use TypeInner as T;
        let ty = self.type_of(expression);
        let is_handle = matches!(ty, T::Image { .. } | T::Sampler { .. } | T::AccelerationStructure { .. });
        if !is_handle && ty.pointer_space().is_none() {
            self.at(self.source.expressions.get_span(expression));
            let value = self.value(expression)?;
            self.set(expression, value);
        }
        Ok(())
    }

    pub(crate) fn values(&mut self, expressions: impl IntoIterator<Item = Expression>) -> Result<Values<'c>> {
        expressions.into_iter().map(|expression| self.value(expression)).collect()
    }

    pub(crate) fn evaluate(&mut self, expression: Expression) -> Result<Value<'c>> {
        let (ty, source) = (self.result_type(expression)?, &self.source.expressions[expression]);
        Ok(match *source {
            E::Literal(_) | E::Constant(_) | E::ZeroValue(_) => self.constant(source)?,
            E::Compose { ref components, .. } => {
                let parts = self.values(components.iter().copied())?;
                self.compose(ty, parts)
            }
            E::Splat { value, .. } => {
                let value = self.value(value)?;
                self.builder.splat(ty, value)
            }
            E::Swizzle { size, vector, pattern } => {
                let vector = self.value(vector)?;
                self.builder.shuffle(vector, None, &pattern.map(|component| component as u32)[..size as usize])
            }
            E::Load { pointer } => self.load(pointer)?,
            E::Unary { op, expr } => {
                let value = self.value(expr)?;
                self.apply(if op == UnaryOperator::Negate { I::Neg } else { I::Not }, &[value])
            }
            E::Binary { op, left, right } => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                self.binary(op, left, right)?
            }
            E::Select { condition, accept, reject } => {
                let mut operands = self.values([condition, accept, reject])?;
                operands[0] = self.spread(operands[0], operands[1]);
                self.try_apply(I::Select, &operands)?
            }
            E::Derivative { axis, ctrl, expr } => {
                let value = self.value(expr)?;
                self.derivative(axis, ctrl, value)?
            }
            E::Relational { fun, argument } => {
                let intrinsic = match fun {
                    RelationalFunction::All => I::All,
                    RelationalFunction::Any => I::Any,
                    RelationalFunction::IsNan => I::IsNan,
                    RelationalFunction::IsInf => I::IsInf,
                };
                let argument = self.value(argument)?;
                self.try_apply(intrinsic, &[argument])?
            }
            E::Math { fun, arg, arg1, arg2, arg3 } => {
                let operands = self.values([Some(arg), arg1, arg2, arg3].into_iter().flatten())?;
                self.math(fun, &operands, ty)?
            }
            E::As { expr, target } => self.convert(expr, target)?,
            E::Bitcast { expr, .. } => {
                let value = self.value(expr)?;
                self.reinterpret(value, ty)
            }
            E::ArrayLength(array) => match (self.place(array)?, self.type_of(array).pointer_base_type()) {
                (Place::Buffer(bytes), Some(array)) => {
                    self.array_length(bytes, stride_of(array.inner_with(&self.unit.source.types)))
                }
                _ => return Err(self.unit.unsupported("the length of a binding array")),
            },
            E::ImageSample { .. } | E::ImageLoad { .. } | E::ImageQuery { .. } => self.read_texture(source, ty)?,
            E::RayQueryGetIntersection { query, committed } => self.intersection(query, committed, ty)?,
            // The statement that gives it was left out, so control never gets here.
            E::CallResult(_)
            | E::AtomicResult { .. }
            | E::WorkGroupUniformLoadResult { .. }
            | E::RayQueryProceedResult
            | E::SubgroupBallotResult
            | E::SubgroupOperationResult { .. } => self.builder.undefined(ty),
            _ => return Err(self.unit.unsupported(format!("the expression {}", variant_name(source)))),
        })
    }

    /// An expression outside functions, which naga has evaluated.
    pub(crate) fn constant(&mut self, expression: &E) -> Result<Value<'c>> {
        let module = self.unit.source;
        let all = &module.global_expressions;
        Ok(match *expression {
            E::Literal(literal) => self.builder.scalar(self.unit.literal(literal)?),
            E::Constant(constant) => self.constant(&all[module.constants[constant].init])?,
            E::ZeroValue(ty) => self.builder.zero(self.unit.ty(ty)?),
            E::Compose { ty, ref components } => {
                let parts = components.iter().map(|&part| self.constant(&all[part])).collect::<Result<_>>()?;
                let ty = self.unit.ty(ty)?;
                self.compose(ty, parts)
            }
            E::Splat { size, value } => {
                let value = self.constant(&all[value])?;
                self.builder.splat(self.unit.context.vector(value.scalar(), size.into()), value)
            }
            _ => return Err(self.unit.unsupported(format!("{} in a constant", variant_name(expression)))),
        })
    }

    /// A vector may be made of shorter vectors.
    fn compose(&mut self, ty: Type<'c>, mut parts: Values<'c>) -> Value<'c> {
        if ty.lanes().is_some() {
            parts = parts.into_iter().flat_map(|part| self.builder.parts(part)).collect();
        }
        self.builder.construct(ty, &parts)
    }

    fn derivative(&mut self, axis: DerivativeAxis, control: DerivativeControl, value: Value<'c>) -> Result<Value<'c>> {
        let (along_x, along_y) = match control {
            DerivativeControl::Coarse => (I::DdxCoarse, I::DdyCoarse),
            DerivativeControl::Fine => (I::DdxFine, I::DdyFine),
            DerivativeControl::None => (I::Ddx, I::Ddy),
        };
        match axis {
            DerivativeAxis::X => self.try_apply(along_x, &[value]),
            DerivativeAxis::Y => self.try_apply(along_y, &[value]),
            DerivativeAxis::Width => {
                let slopes = [self.try_apply(along_x, &[value])?, self.try_apply(along_y, &[value])?];
                let sizes = slopes.map(|slope| self.apply(I::Abs, &[slope]));
                Ok(self.apply(I::Add, &sizes))
            }
        }
    }
}
