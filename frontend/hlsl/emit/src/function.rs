//! The state of one function while its body is emitted.

use crate::module::ModuleEmitter;
use crate::place::Place;
use hlsl_dialect::{Builder, Hlsl};
use hlsl_ir::control::RESULT;
use hlsl_ir::{Op, Type, Value};
use hlsl_sema::tree::{self, Direction, FunctionId, LocalId, Program, Statement, Temporary};
use hlsl_syntax::Span;
use rustc_hash::FxHashMap;

/// A terminator, and the label that it names.
pub(crate) type Exit<'c> = (Hlsl, Value<'c>);

pub(crate) struct Emitter<'m, 'c, 'p> {
    pub module: &'m mut ModuleEmitter<'c, 'p>,
    pub program: &'p Program<'p>,
    pub builder: Builder<'c>,
    /// What the builder's location was made from.
    span: Span,
    pub this: Option<Value<'c>>,
    pub result_is_precise: bool,
    /// A pointer to each variable.
    pub locals: FxHashMap<LocalId, Value<'c>>,
    pub bound: FxHashMap<Temporary, Value<'c>>,
    pub aliased: FxHashMap<Temporary, Place<'c>>,
    pub on_break: Option<Exit<'c>>,
    pub on_continue: Option<Exit<'c>>,
}

pub(crate) fn define(module: &mut ModuleEmitter<'_, '_>, id: FunctionId) {
    let (op, function) = (module.function(id), module.program.function(id));
    let mut emitter = Emitter::new(module, op);
    let mut arguments = op.block(0).arguments().into_iter();
    emitter.this = function.this.and_then(|_| arguments.next());
    emitter.result_is_precise = function.result_precise;
    for (parameter, argument) in function.parameters.iter().zip(arguments) {
        if parameter.direction == Direction::In {
            let variable = emitter.declare(parameter.local);
            emitter.store(&variable, argument);
        } else {
            emitter.locals.insert(parameter.local, argument);
        }
    }
    emitter.body(op, function.body.expect("the checker has found a body for each function that is reached"));
}

pub(crate) fn define_initializer<'c>(module: &mut ModuleEmitter<'c, '_>, op: Op<'c>) {
    let statements = &module.program.initializers;
    Emitter::new(module, op).body(op, statements);
}

impl<'m, 'c, 'p> Emitter<'m, 'c, 'p> {
    fn new(module: &'m mut ModuleEmitter<'c, 'p>, function: Op<'c>) -> Self {
        let mut builder = Builder::new(function);
        builder.fast = !module.options.strict_ieee;
        Self {
            program: module.program,
            module,
            builder,
            span: Span::NONE,
            this: None,
            result_is_precise: false,
            locals: FxHashMap::default(),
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
            (self.span, self.builder.location) = (span, location);
        }
        &mut self.builder
    }

    pub(crate) fn ty(&mut self, ty: tree::Type) -> Type<'c> {
        self.module.types.get(ty)
    }

    /// Makes the variable, unless a `switch` has made it already.
    pub(crate) fn declare(&mut self, id: LocalId) -> Place<'c> {
        if !self.locals.contains_key(&id) {
            let local = self.program.local(id);
            let ty = self.ty(local.ty);
            let variable = self.at(local.span).variable(ty);
            self.locals.insert(id, variable);
        }
        self.local(id)
    }
}
