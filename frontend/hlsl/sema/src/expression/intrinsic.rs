//! Calls of intrinsic functions, by their rows in the intrinsic table.

use super::{Actual, CopyOuts};
use crate::build::{Steps, Values};
use crate::checker::{Checked, Checker, Value};
use crate::conversion::{Mode, natural_type};
use crate::numeric::{Basic, Form, Numeric};
use crate::tree::{ExpressionKind, Type};
use hlsl_language::intrinsic::{Direction, Effects, Element, Emits, Extent, Pattern, Row};
use hlsl_language::{AtomicOperation, Intrinsic, Scalar};
use hlsl_syntax::{Span, ast};
use smallvec::{SmallVec, smallvec};

/// A row with its generic types decided.
struct Instance {
    intrinsic: Intrinsic,
    parameters: SmallVec<[Type; 4]>,
    result: Type,
}

impl<'a> Checker<'a, '_> {
    /// What the conversions for an intrinsic would cost, if there is one that takes these arguments.
    pub(super) fn intrinsic_cost(&self, name: ast::Identifier<'a>, actuals: &[Actual<'a>]) -> Option<u64> {
        let instance = self.intrinsic_instance(name.symbol.as_str(), actuals)?;
        Some(
            actuals.iter().zip(instance.parameters).map(|(actual, ty)| self.conversion_cost(actual.value.ty, ty)).sum(),
        )
    }

    pub(super) fn intrinsic_call(&mut self, name: ast::Identifier<'a>, actuals: &[Actual<'a>]) -> Checked<Value<'a>> {
        let span = name.span;
        match (name.symbol.as_str(), actuals) {
            ("printf", [format, rest @ ..]) => return self.print(*format, rest, span),
            ("select", [condition, then, otherwise])
                if self.resource(then.value.ty).is_some_and(|resource| resource.kind.is_sampler())
                    && then.value.ty == otherwise.value.ty =>
            {
                let condition = self.implicit(condition.value, Type::BOOL, span)?;
                return Ok(self.choose_eagerly([condition, then.value, otherwise.value], span));
            }
            ("Barrier", &[fenced, semantics]) if let Some(barrier) = self.barrier_call(fenced, semantics, span) => {
                return barrier;
            }
            _ => {}
        }
        let Some(instance) = self.intrinsic_instance(name.symbol.as_str(), actuals) else {
            return self.error(span, format!("no matching function for call to '{}'", name.symbol));
        };
        self.demand_for_intrinsic(instance.intrinsic, actuals, span);
        match instance.intrinsic.row().emits {
            Emits::Atomic(operation) => {
                self.require_writable(actuals[0], actuals[0].value.span)?;
                let target = self.convert(actuals[0].value, instance.parameters[0]);
                self.atomic(operation, target, &actuals[1..], span)
            }
            Emits::Other(intrinsic) => self.apply_instance(Instance { intrinsic, ..instance }, actuals, span),
            Emits::Operation | Emits::NonUniform => self.apply_instance(instance, actuals, span),
        }
    }

    fn apply_instance(&mut self, instance: Instance, actuals: &[Actual<'a>], span: Span) -> Checked<Value<'a>> {
        let Instance { intrinsic, parameters, result } = instance;
        let declared = intrinsic.row().signature.parameters;
        let has_outputs = declared.iter().any(|parameter| parameter.direction == Direction::Out);
        let (mut steps, mut copy_outs) = (Steps::new(), CopyOuts::new());
        let (mut arguments, mut outputs) = (Values::new(), SmallVec::<[_; 2]>::new());
        for ((parameter, &actual), ty) in declared.iter().zip(actuals).zip(parameters) {
            if parameter.direction == Direction::Out {
                let (place, temporary) = (self.output_place(&mut steps, actual, ty)?, self.temporary());
                outputs.push((temporary, ty));
                copy_outs.push((place, self.node(ExpressionKind::Bound(temporary), ty, span)));
            } else {
                let argument = self.implicit(actual.value, ty, actual.value.span)?;
                arguments.push(if has_outputs && self.targets_vulkan() {
                    self.bind(&mut steps, argument)
                } else {
                    argument
                });
            }
        }
        let is_identity = match intrinsic {
            Intrinsic::Bitcast => self.types.shape(result) == self.types.shape(arguments[0].ty),
            _ => intrinsic.row().emits == Emits::NonUniform && self.known(arguments[0]).is_some(),
        };
        if is_identity {
            return Ok(self.read(self.retype(arguments[0], result)));
        }
        let inputs = 0..arguments.len();
        self.order_arguments(&mut steps, &mut arguments, inputs);
        if !has_outputs {
            return Ok(self.sequence(&steps, self.apply(intrinsic, &arguments, result, span)));
        }
        let (arguments, outputs) = (self.arena.alloc_slice_copy(&arguments), self.arena.alloc_slice_copy(&outputs));
        let call = self.node(ExpressionKind::Intrinsic { intrinsic, arguments, outputs }, result, span);
        Ok(self.copy_out(steps, call, &copy_outs))
    }

    /// An atomic operation on a scalar place. `actuals` are the value to compare with if there is one, the operand,
    /// and perhaps a place for the original value.
    pub(crate) fn atomic(
        &mut self,
        operation: AtomicOperation,
        target: Value<'a>,
        actuals: &[Actual<'a>],
        span: Span,
    ) -> Checked<Value<'a>> {
        if matches!(target.kind, ExpressionKind::BitField { .. }) {
            return self.error(target.span, "an atomic operation cannot be performed on a bit-field");
        }
        let (inputs, original) = actuals.split_at(1 + usize::from(operation == AtomicOperation::CompareExchange));
        let (mut steps, mut values, ty) = (Steps::new(), Values::new(), target.ty);
        let target = self.written_place(&mut steps, target);
        for input in inputs {
            let value = self.implicit(input.value, ty, input.value.span)?;
            values.push(self.bind(&mut steps, value));
        }
        let (compare, value) = ((values.len() == 2).then(|| values[0]), values[values.len() - 1]);
        let mut result = self.node(ExpressionKind::Atomic { operation, target, compare, value }, ty, span);
        if let [original] = original {
            let place = self.output_place(&mut steps, *original, ty)?;
            result = self.assign(place, result, span);
        }
        self.evaluate(&mut steps, result);
        Ok(self.effects(&steps, span))
    }

    fn print(&mut self, format: Actual<'a>, actuals: &[Actual<'a>], span: Span) -> Checked<Value<'a>> {
        let Some(format) = self.string_value(format.syntax) else {
            return self.error(format.value.span, "the format of 'printf' must be a string");
        };
        let mut arguments = Values::new();
        for actual in actuals {
            self.numeric_operand(actual.value.ty, actual.value.span)?;
            arguments.push(self.concrete(actual.value));
        }
        Ok(self.node(
            ExpressionKind::Print { format, arguments: self.arena.alloc_slice_copy(&arguments) },
            Type::VOID,
            span,
        ))
    }

    fn intrinsic_instance(&self, name: &str, actuals: &[Actual<'a>]) -> Option<Instance> {
        let has_arity = |intrinsic: &Intrinsic| intrinsic.row().signature.parameters.len() == actuals.len();
        let intrinsic = Intrinsic::named(name).iter().copied().find(has_arity)?;
        let row = intrinsic.row();
        let types = actuals.iter().map(|actual| self.implicitly_arithmetic(actual.value.ty));
        let types: SmallVec<[Numeric; 4]> = types.collect::<Option<_>>().filter(|_| !row.signature.formatted)?;
        let generic = self.generic_scalar(row, actuals, &types)?;
        if intrinsic == Intrinsic::MatMul {
            return Some(product(generic, types[0].form, types[1].form));
        }
        let form = generic_form(row, &types)?;
        if intrinsic == Intrinsic::AddUint64 && !matches!(form, Form::Vector(2 | 4)) {
            return None;
        }
        let instantiate = |pattern: Pattern| {
            let basic = match pattern.element {
                Element::Fixed(scalar) => Basic::of(scalar, self.options.native_16bit),
                _ => generic,
            };
            match (pattern.extent, form) {
                (Extent::Fixed(length), _) => Type::vector(basic, length),
                (Extent::Transposed, Form::Matrix(rows, columns)) => Type::new(basic, Form::Matrix(columns, rows)),
                _ => Type::new(basic, form),
            }
        };
        let parameters: SmallVec<[Type; 4]> =
            row.signature.parameters.iter().map(|parameter| instantiate(parameter.pattern)).collect();
        let fits =
            actuals.iter().zip(&parameters).all(|(actual, &ty)| self.converts(actual.value.ty, ty, Mode::Implicit));
        fits.then(|| Instance { intrinsic, parameters, result: row.signature.result.map_or(Type::VOID, instantiate) })
    }

    /// The common type of the generic arguments, or the nearest that the row has.
    fn generic_scalar(&self, row: &Row, actuals: &[Actual<'a>], types: &[Numeric]) -> Option<Basic> {
        let signature = &row.signature;
        if let Emits::Atomic(_) = row.emits {
            return (types[0].count() == 1 && signature.scalars.contains(types[0].basic.scalar()))
                .then_some(types[0].basic);
        }
        let generic = (0..types.len()).filter(|&index| signature.parameters[index].pattern.element == Element::Generic);
        let Some(common) = generic.clone().map(|index| types[index].basic).reduce(Basic::common) else {
            return Some(Basic::Float);
        };
        if row.name == "fma" && types.iter().any(|ty| ty.basic.scalar() != Scalar::F64 && !ty.basic.is_literal()) {
            return None;
        }
        let has_floats = signature.scalars.contains(Scalar::F32);
        let widens = !has_floats && !self.options.native_16bit;
        let stays_literal = row.effects == Effects::Pure
            && signature.result.is_some_and(|result| result.element == Element::Generic)
            && has_floats
            && signature.scalars.contains(if common.is_float() { Scalar::F16 } else { Scalar::I64 });
        let basic = match common {
            _ if common.is_literal() && stays_literal => return Some(common),
            Basic::LiteralInt => generic.map(|index| natural_type(actuals[index].value)).reduce(Basic::common)?,
            Basic::LiteralFloat => Basic::Float,
            Basic::Bool if has_floats && !signature.scalars.contains(Scalar::Bool) && row.emits == Emits::Operation => {
                Basic::Float
            }
            Basic::Min12Int | Basic::Min16Int if widens => Basic::Int,
            Basic::Min16Uint if widens => Basic::Uint,
            _ => common,
        };
        if signature.scalars.contains(basic.scalar()) {
            return Some(basic);
        }
        // Reinterpreting or clamping a converted value is never what was meant.
        let is_exact = row.emits == Emits::Other(Intrinsic::Bitcast) || row.name.starts_with("pack_clamp");
        let closest = signature.scalars.closest(basic.scalar()).filter(|_| !is_exact || common.is_literal())?;
        Some(Basic::of(closest, self.options.native_16bit))
    }
}

/// The smallest of the generic arguments that are not scalars.
fn generic_form(row: &Row, types: &[Numeric]) -> Option<Form> {
    let mut form = Form::Scalar;
    for (parameter, argument) in row.signature.parameters.iter().zip(types) {
        let given = match (parameter.pattern.extent, argument.form) {
            (Extent::Fixed(_), _) => continue,
            (Extent::Vector, Form::Matrix(..)) | (Extent::Matrix | Extent::Square, Form::Vector(_)) => return None,
            (Extent::Matrix | Extent::Square, Form::Scalar) => Form::Matrix(1, 1),
            (Extent::Square, Form::Matrix(rows, columns)) => Form::Matrix(rows.min(columns), rows.min(columns)),
            (_, given) => given,
        };
        form = match (form, given) {
            (Form::Scalar, other) | (other, Form::Scalar) => other,
            (Form::Vector(length), Form::Vector(other)) => Form::Vector(length.min(other)),
            (Form::Matrix(rows, columns), Form::Matrix(other_rows, other_columns)) => {
                Form::Matrix(rows.min(other_rows), columns.min(other_columns))
            }
            _ => return None,
        };
    }
    Some(form)
}

/// What `mul` is for two forms. The longer of the inner dimensions is truncated.
fn product(basic: Basic, left: Form, right: Form) -> Instance {
    use Form::*;
    let (intrinsic, left, right, result) = match (left, right) {
        (Scalar, form) | (form, Scalar) => (Intrinsic::Mul, form, form, form),
        (Vector(left), Vector(right)) => (Intrinsic::Dot, Vector(left.min(right)), Vector(left.min(right)), Scalar),
        (Vector(length), Matrix(rows, columns)) => {
            (Intrinsic::MatMul, Vector(length.min(rows)), Matrix(length.min(rows), columns), Vector(columns))
        }
        (Matrix(rows, columns), Vector(length)) => {
            (Intrinsic::MatMul, Matrix(rows, length.min(columns)), Vector(length.min(columns)), Vector(rows))
        }
        (Matrix(rows, left), Matrix(right, columns)) => {
            (Intrinsic::MatMul, Matrix(rows, left.min(right)), Matrix(left.min(right), columns), Matrix(rows, columns))
        }
    };
    Instance {
        intrinsic,
        parameters: smallvec![Type::new(basic, left), Type::new(basic, right)],
        result: Type::new(basic, result),
    }
}
