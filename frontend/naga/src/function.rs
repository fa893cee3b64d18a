//! The state of one function while its body is imported.

use crate::Expression;
use crate::unit::{Body, Unit, name_or};
use hlsl_dialect::{self as hlsl, Builder, Hlsl};
use hlsl_ir::control::RESULT;
use hlsl_ir::property::NAME;
use hlsl_ir::{Block, Op, Result, Type, Value, Values};
use hlsl_language::{Constant, Intrinsic, Scalar};
use naga::valid::FunctionInfo;
use naga::{Span, TypeInner};

pub(crate) struct Function<'u, 'c, 'm> {
    pub unit: &'u mut Unit<'c, 'm>,
    pub builder: Builder<'c>,
    pub source: &'m naga::Function,
    pub info: &'m FunctionInfo,
    pub entry: Block<'c>,
    pub result: Option<Type<'c>>,
    pub locals: Vec<Value<'c>>,
    /// The value of each expression that has been evaluated, other than pointers and handles.
    pub values: Vec<Option<Value<'c>>>,
    pub break_label: Option<Value<'c>>,
    pub continue_label: Option<Value<'c>>,
}

impl<'u, 'c, 'm> Function<'u, 'c, 'm> {
    pub(crate) fn new(unit: &'u mut Unit<'c, 'm>, op: Op<'c>, (source, info): Body<'m>) -> Self {
        let mut builder = Builder::new(op);
        builder.fast = !unit.options.strict_ieee;
        unit.function_name = name_or(&source.name, unit.function_name);
        Self {
            unit,
            builder,
            source,
            info,
            entry: op.block(0),
            result: op.try_get(RESULT),
            locals: Vec::new(),
            values: vec![None; source.expressions.len()],
            break_label: None,
            continue_label: None,
        }
    }

    pub(crate) fn define(mut self) -> Result {
        let source = self.source;
        for (handle, local) in source.local_variables.iter() {
            self.at(source.local_variables.get_span(handle));
            let ty = self.unit.ty(local.ty)?;
            let initial = match (local.init, &self.unit.source.types[local.ty].inner) {
                (Some(initial), _) => self.value(initial)?,
                (None, TypeInner::RayQuery { .. }) => self.allocate_query()?,
                (None, _) => self.builder.zero(ty),
            };
            let variable = self.builder.variable(ty);
            self.builder.store(variable, initial);
            self.locals.push(variable);
        }
        if self.statements(&source.body)? {
            self.leave(None);
        }
        Ok(())
    }

    /// A function with a result may end without one after a `discard`, where the lane goes on as a helper.
    pub(crate) fn leave(&mut self, value: Option<Value<'c>>) {
        let value = value.or_else(|| self.result.map(|ty| self.builder.zero(ty)));
        self.builder.create(Hlsl::Return, value.as_slice(), &[]);
    }

    pub(crate) fn call(&mut self, callee: Body<'m>, arguments: &[Value<'c>]) -> Result<Option<Value<'c>>> {
        let function = self.unit.function(callee, arguments.iter().map(|argument| argument.ty()).collect())?;
        let result = function.try_get(RESULT);
        let call = self.builder.create(Hlsl::Call, arguments, result.as_slice()).with(hlsl::SYMBOL, function.get(NAME));
        Ok(result.map(|_| call.value()))
    }

    pub(crate) fn at(&mut self, span: Span) {
        self.unit.at(span);
        self.builder.location = self.unit.location;
    }

    pub(crate) fn type_of(&self, expression: Expression) -> &'m TypeInner {
        self.info[expression].ty.inner_with(&self.unit.source.types)
    }

    pub(crate) fn result_type(&mut self, expression: Expression) -> Result<Type<'c>> {
        match self.info[expression].ty.handle() {
            Some(handle) => self.unit.ty(handle),
            None => self.unit.unnamed_type(self.type_of(expression)),
        }
    }

    pub(crate) fn set(&mut self, expression: Expression, value: Value<'c>) {
        self.values[expression.index()] = Some(value);
    }

    /// A loop's `continuing` may use the values of its body, which is another region here. They go through a variable.
    pub(crate) fn reach(&mut self, value: Value<'c>) -> Value<'c> {
        let Some(definition) = value.definition().filter(|_| !value.block().encloses(self.builder.point.block()))
        else {
            return value;
        };
        let variable = self.builder.at(self.entry.start(), |builder| builder.variable(value.ty()));
        self.builder.at(definition.after(), |builder| builder.store(variable, value));
        self.builder.load(variable)
    }

    /// Builds inside a block of a construct, and comes back.
    pub(crate) fn inside<T>(&mut self, block: Block<'c>, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.builder.point, block.end());
        let built = build(self);
        self.builder.point = outer;
        built
    }

    /// Builds what runs only if a condition holds. Otherwise its results, which have these types, are zero.
    pub(crate) fn only_if(
        &mut self,
        condition: Option<Value<'c>>,
        results: &[Type<'c>],
        build: impl FnOnce(&mut Self) -> Result<Values<'c>>,
    ) -> Result<Values<'c>> {
        let Some(condition) = condition else { return build(self) };
        let zeros: Values = results.iter().map(|&ty| self.builder.zero(ty)).collect();
        let op = self.builder.create(Hlsl::If, &[condition], results);
        self.inside(op.block(0), |this| build(this).map(|values| this.builder.create(Hlsl::Yield, &values, &[])))?;
        self.inside(op.block(1), |this| this.builder.create(Hlsl::Yield, &zeros, &[]));
        Ok(op.results())
    }

    pub(crate) fn break_if(&mut self, condition: Value<'c>, label: Value<'c>) {
        let op = self.builder.create(Hlsl::If, &[condition], &[]);
        self.inside(op.block(0), |this| this.builder.create(Hlsl::Break, &[label], &[]));
        self.inside(op.block(1), |this| this.builder.create(Hlsl::Yield, &[], &[]));
    }
}

/// Arithmetic.
impl<'c> Function<'_, 'c, '_> {
    pub(crate) fn apply(&mut self, intrinsic: Intrinsic, operands: &[Value<'c>]) -> Value<'c> {
        self.builder.intrinsic(intrinsic, operands)
    }

    /// For an intrinsic that may lack one of the types that naga allows.
    pub(crate) fn try_apply(&mut self, intrinsic: Intrinsic, operands: &[Value<'c>]) -> Result<Value<'c>> {
        let result = self.builder.try_intrinsic(intrinsic, operands);
        result.map_err(|_| self.unit.unsupported(format!("{intrinsic:?} of {}", operands[0].ty())))
    }

    /// A number with the type of `like`.
    pub(crate) fn number(&mut self, like: Value<'c>, number: f64) -> Value<'c> {
        let exact = match like.ty().scalar().is_some_and(Scalar::is_float) {
            true => Constant::from_f64(Scalar::F64, number),
            false => Constant::from_i64(Scalar::I64, number as i64),
        };
        self.builder.filled(like.ty(), exact)
    }

    /// An operation whose second operand is a number.
    pub(crate) fn with(&mut self, intrinsic: Intrinsic, value: Value<'c>, number: impl Into<f64>) -> Value<'c> {
        let number = self.number(value, number.into());
        self.apply(intrinsic, &[value, number])
    }

    /// Gives a scalar the shape of `like`. Any other value stays as it is.
    pub(crate) fn spread(&mut self, value: Value<'c>, like: Value<'c>) -> Value<'c> {
        value.ty().as_scalar().map_or(value, |scalar| self.builder.splat(like.ty().with_scalar(scalar), value))
    }
}
