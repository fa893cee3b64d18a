//! The state of one function while its body is emitted.

use crate::addressed::addressed_locals;
use crate::module::ModuleEmitter;
use crate::place::Place;
use hlsl_dialect::{Builder, Hlsl};
use hlsl_ir::control::RESULT;
use hlsl_ir::{Op, Type, Value};
use hlsl_sema::tree::{
    self, Direction, Expression, ExpressionKind, Function, FunctionId, LocalId, Program, Statement, Temporary,
};
use hlsl_syntax::Span;
use rustc_hash::{FxHashMap, FxHashSet};

/// A terminator, and the label that it names.
pub(crate) type Exit<'c> = (Hlsl, Value<'c>);

pub(crate) struct Emitter<'m, 'c, 'p> {
    pub module: &'m mut ModuleEmitter<'c, 'p>,
    pub program: &'p Program<'p>,
    pub builder: Builder<'c>,
    /// What the builder's location was made from.
    pub span: Span,
    /// The innermost scope, if scopes and variables are described.
    pub scope: Option<hlsl_ir::debug::Scope<'c>>,
    /// The function's parameters, for their records.
    pub parameters: &'p [tree::Parameter<'p>],
    pub this: Option<Value<'c>>,
    pub result_is_precise: bool,
    addressed: FxHashSet<LocalId>,
    /// A pointer to each local that is in memory.
    pub variables: FxHashMap<LocalId, Value<'c>>,
    /// The value of each other local.
    pub named_values: FxHashMap<LocalId, Value<'c>>,
    pub bound: FxHashMap<Temporary, Value<'c>>,
    pub aliased: FxHashMap<Temporary, Place<'c>>,
    pub on_break: Option<Exit<'c>>,
    pub on_continue: Option<Exit<'c>>,
}

pub(crate) fn define(module: &mut ModuleEmitter<'_, '_>, id: FunctionId) {
    let (op, function) = (module.function(id), module.program.function(id));
    let body = function.body.expect("the checker has found a body for each function that is reached");
    let mut emitter = Emitter::new(module, op, body);
    let mut arguments = op.block(0).arguments().into_iter();
    emitter.this = function.this.and_then(|_| arguments.next());
    emitter.result_is_precise = function.result_precise;
    emitter.describe_parameters(function);
    for (parameter, argument) in function.parameters.iter().zip(arguments) {
        if parameter.direction == Direction::In {
            emitter.declare(parameter.local);
            emitter.initialize(parameter.local, argument);
        } else {
            emitter.variables.insert(parameter.local, argument);
            emitter.describe(parameter.local, argument);
        }
    }
    emitter.body(op, body);
}

pub(crate) fn define_initializer<'c>(module: &mut ModuleEmitter<'c, '_>, op: Op<'c>) {
    let statements = &module.program.initializers;
    Emitter::new(module, op, statements).body(op, statements);
}

/// Makes a function return an array of these values.
pub(crate) fn define_list<'c>(module: &mut ModuleEmitter<'c, '_>, op: Op<'c>, items: &[&Expression<'_>]) {
    let mut emitter = Emitter::new(module, op, &[]);
    let values: Vec<_> = items.iter().map(|item| emitter.value(item)).collect();
    let ty = op.context().array(values[0].ty(), Some(values.len() as u32));
    let list = emitter.builder.construct(ty, &values);
    emitter.builder.create(Hlsl::Return, &[list], &[]);
    op.set(RESULT, ty);
}

/// How each argument of a call is passed, starting with the object of a method.
pub(crate) fn directions(function: &Function<'_>) -> impl Iterator<Item = Direction> {
    let this = function.this.map(|_| Direction::InOut);
    this.into_iter().chain(function.parameters.iter().map(|parameter| parameter.direction))
}

impl<'m, 'c, 'p> Emitter<'m, 'c, 'p> {
    fn new(module: &'m mut ModuleEmitter<'c, 'p>, function: Op<'c>, body: &[Statement<'_>]) -> Self {
        let mut builder = Builder::new(function);
        builder.fast = !module.options.strict_ieee;
        Self {
            program: module.program,
            addressed: addressed_locals(module.program, body),
            module,
            builder,
            span: Span::NONE,
            scope: function.location().scope(),
            parameters: &[],
            this: None,
            result_is_precise: false,
            variables: FxHashMap::default(),
            named_values: FxHashMap::default(),
            bound: FxHashMap::default(),
            aliased: FxHashMap::default(),
            on_break: None,
            on_continue: None,
        }
    }

    fn body(&mut self, function: Op<'c>, statements: &[Statement<'_>]) {
        if self.statements(statements) {
            let result = function.try_get(RESULT).map(|ty| self.builder.undefined(ty));
            self.builder.create(Hlsl::Return, result.as_slice(), &[]);
        }
    }

    /// The builder, with the location of a span.
    pub(crate) fn at(&mut self, span: Span) -> &mut Builder<'c> {
        if span != self.span
            && let Some(location) = self.module.location(span)
        {
            (self.span, self.builder.location) = (span, self.scope.map_or(location, |scope| location.within(scope)));
        }
        &mut self.builder
    }

    pub(crate) fn ty(&mut self, ty: tree::Type) -> Type<'c> {
        self.module.types.get(ty)
    }

    /// Makes the variable of a local that needs one, unless a `switch` has made it already.
    pub(crate) fn declare(&mut self, id: LocalId) {
        if self.addressed.contains(&id) && !self.variables.contains_key(&id) {
            let local = self.program.local(id);
            let ty = self.ty(local.ty);
            let variable = self.at(local.span).variable(ty);
            self.variables.insert(id, variable);
            self.describe(id, variable);
        }
    }

    pub(crate) fn initialize(&mut self, id: LocalId, value: Value<'c>) {
        if self.variables.contains_key(&id) {
            self.store(&self.local(id), value);
        } else {
            let value = self.as_stored(value, self.program.local(id).precise);
            self.named_values.insert(id, value);
            self.describe(id, value);
        }
    }

    /// Whether an expression names memory, and not part of a value.
    pub(crate) fn is_in_memory(&self, expression: &Expression<'_>) -> bool {
        match expression.root().kind {
            ExpressionKind::Local(id) => self.variables.contains_key(&id),
            _ => expression.is_place(),
        }
    }
}
