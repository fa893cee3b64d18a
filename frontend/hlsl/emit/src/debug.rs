//! What is emitted for a debugger: the sources, a scope in each location, and a record of each variable.

use crate::function::Emitter;
use crate::module::ModuleEmitter;
use hlsl_dialect::{Hlsl, SYMBOL};
use hlsl_ir::control::RESULT;
use hlsl_ir::debug::{ARGUMENT, Holding, Record, Scope};
use hlsl_ir::{Module, Op, Value};
use hlsl_language::Options;
use hlsl_sema::tree::{Function, LocalId, Statement, StatementKind};
use hlsl_syntax::{SourceMap, Span};

/// Records the sources, and gives each entry point the scope of its function, which it becomes in the end.
pub(crate) fn finish(module: Module<'_>, sources: &SourceMap, options: &Options) {
    if options.describes_sources() {
        module.set_sources(sources.files());
    }
    if options.describes_variables() {
        let symbols = module.symbols();
        module
            .declarations(Hlsl::EntryPoint)
            .for_each(|entry| entry.set_location(symbols[entry.get(SYMBOL)].location()));
    }
}

impl<'c> ModuleEmitter<'c, '_> {
    /// What is built in has no place, and counts as part of its caller.
    pub(crate) fn give_scope(&mut self, op: Op<'c>, function: &Function<'_>) {
        if self.options.describes_variables() && function.span != Span::NONE {
            let arguments = op.block(0).arguments().into_iter().map(Value::ty);
            let parameters: Vec<_> = arguments.map(|ty| ty.pointee().unwrap_or(ty)).collect();
            let scope = Scope::function(op.location(), function.name, &parameters, op.try_get(RESULT));
            op.set_location(op.location().within(scope));
        }
    }
}

impl<'c, 'p> Emitter<'_, 'c, 'p> {
    pub(crate) fn describe_parameters(&mut self, function: &'p Function<'p>) {
        self.parameters = &function.parameters;
        if let Some(this) = self.this.filter(|_| self.scope.is_some()) {
            self.record("this", function.span, this, Some(0));
        }
    }

    /// Records the value of a local, or the pointer to its memory.
    pub(crate) fn describe(&mut self, id: LocalId, holder: Value<'c>) {
        if self.scope.is_some() {
            let (local, place) = (self.program.local(id), self.parameters.iter().position(|it| it.local == id));
            self.record(local.name, local.span, holder, place.map(|place| place + usize::from(self.this.is_some())));
        }
    }

    fn record(&mut self, name: &str, span: Span, holder: Value<'c>, place: Option<usize>) {
        let (ty, holding) = match holder.ty().pointee() {
            Some(ty) => (ty, Holding::Memory(holder)),
            None => (holder.ty(), Holding::Value(holder, 0)),
        };
        if !name.is_empty()
            && let Some(record) = Record::new(self.at(span), Hlsl::DebugVariable, name, ty)
        {
            record.hold(holding).op().with_optional(ARGUMENT, place.map(|place| place as u32 + 1));
        }
    }

    /// Emits the statements of a block. One that declares a variable is a scope, which starts at the first.
    pub(crate) fn block(&mut self, statements: &[Statement<'_>]) -> bool {
        let Some(outer) = self.scope else { return self.statements(statements) };
        let declares = |statement: &&Statement<'_>| match statement.kind {
            StatementKind::Declare(id, _) => !self.program.local(id).name.is_empty(),
            _ => false,
        };
        let start = statements.iter().find(declares).and_then(|_| self.module.location(statements[0].span));
        (self.scope, self.span) = (Some(start.map_or(outer, |start| outer.block(start))), Span::NONE);
        let goes_on = self.statements(statements);
        (self.scope, self.span) = (Some(outer), Span::NONE);
        goes_on
    }
}
