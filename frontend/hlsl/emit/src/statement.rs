//! Statements. Each method returns whether control can come out at the end; if not, the block has its terminator.

use crate::function::{Emitter, Exit};
use hlsl_dialect::{Hlsl, constant_scalar};
use hlsl_ir::control::{BRANCH, FLATTEN, NO_UNROLL, UNROLL};
use hlsl_ir::{Block, Op, Value};
use hlsl_sema::tree::{
    BranchHint, Case, Expression, ExpressionKind, LocalId, Loop, LoopHint, Statement, StatementKind,
};
use hlsl_syntax::Span;

impl<'c> Emitter<'_, 'c, '_> {
    /// Statements after one that never ends are left out.
    pub(crate) fn statements(&mut self, mut statements: &[Statement<'_>]) -> bool {
        while let Some(statement) = statements.split_off_first() {
            let goes_on = match statement.kind {
                StatementKind::Block(count) => self.block(statements.split_off(..count).unwrap_or_default()),
                _ => self.statement(statement),
            };
            if !goes_on {
                return false;
            }
        }
        true
    }

    fn statement(&mut self, statement: &Statement<'_>) -> bool {
        let span = statement.span;
        match statement.kind {
            StatementKind::Evaluate(expression) => self.discard_result(expression),
            StatementKind::Declare(local, initializer) => {
                self.declare(local);
                if let Some(initializer) = initializer {
                    let value = self.value(initializer);
                    self.at(span);
                    self.initialize(local, value);
                }
            }
            StatementKind::Bind(temporary, expression) => {
                let value = self.value(expression);
                self.bound.insert(temporary, value);
            }
            StatementKind::Alias(temporary, expression) => {
                let place = self.place(expression);
                self.aliased.insert(temporary, place);
            }
            StatementKind::Block(_) => {}
            StatementKind::Discard => _ = self.at(span).create(Hlsl::Discard, &[], &[]),
            StatementKind::If { condition, then, otherwise, hint } => {
                return self.branch(condition, [then, otherwise], hint, span);
            }
            StatementKind::Loop(repeated) => return self.repeat(repeated, span),
            StatementKind::Switch { selector, cases, hint } => return self.switch(selector, cases, hint, span),
            StatementKind::Break => return self.exit(self.on_break, span),
            StatementKind::Continue => return self.exit(self.on_continue, span),
            StatementKind::Return(result) => return self.leave_function(result, span),
        }
        true
    }

    fn exit(&mut self, exit: Option<Exit<'c>>, span: Span) -> bool {
        let (kind, label) = exit.expect("the checker has found the construct that a jump leaves");
        self.at(span).create(kind, &[label], &[]);
        false
    }

    fn leave_function(&mut self, result: Option<&Expression<'_>>, span: Span) -> bool {
        let value = result.and_then(|result| self.evaluate(result));
        self.at(span);
        let value = value.map(|value| self.as_stored(value, self.result_is_precise));
        self.builder.create(Hlsl::Return, value.as_slice(), &[]);
        false
    }

    /// Builds inside a block of a construct, and comes back.
    pub(crate) fn inside<T>(&mut self, block: Block<'c>, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.builder.point, block.end());
        let built = build(self);
        self.builder.point = outer;
        built
    }

    /// Fills a block with statements, and ends it with `end` if control gets there.
    fn fill(&mut self, block: Block<'c>, statements: &[Statement<'_>], end: Hlsl) -> bool {
        self.inside(block, |this| {
            let goes_on = this.block(statements);
            if goes_on {
                this.builder.create(end, &[], &[]);
            }
            goes_on
        })
    }

    /// Ends the block after a construct that control never comes out of.
    fn after_construct(&mut self, goes_on: bool) -> bool {
        if !goes_on {
            self.builder.create(Hlsl::Unreachable, &[], &[]);
        }
        goes_on
    }

    fn branch(
        &mut self,
        condition: &Expression<'_>,
        arms: [&[Statement<'_>]; 2],
        hint: BranchHint,
        span: Span,
    ) -> bool {
        let condition = self.value(condition);
        if let Some(known) = constant_scalar(condition) {
            return self.block(arms[usize::from(!known.to_bool())]);
        }
        let op = hinted(self.at(span).create(Hlsl::If, &[condition], &[]), hint);
        let goes_on = self.fill(op.block(0), arms[0], Hlsl::Yield) | self.fill(op.block(1), arms[1], Hlsl::Yield);
        self.after_construct(goes_on)
    }

    fn repeat(&mut self, repeated: &Loop<'_>, span: Span) -> bool {
        let outer = (self.on_break, self.on_continue);
        let runs_once = !repeated.tests_first && known_truth(repeated.condition) == Some(false);
        let goes_on = if runs_once { self.run_once(repeated.body, span) } else { self.run_loop(repeated, span) };
        (self.on_break, self.on_continue) = outer;
        self.after_construct(goes_on)
    }

    /// `do { … } while (false)`, in which macros wrap their statements.
    fn run_once(&mut self, body: &[Statement<'_>], span: Span) -> bool {
        let block = self.at(span).create(Hlsl::Scope, &[], &[]).block(0);
        self.on_break = Some((Hlsl::Break, block.argument(0)));
        self.on_continue = self.on_break;
        self.fill(block, body, Hlsl::Yield) || block.argument(0).is_used()
    }

    fn run_loop(&mut self, repeated: &Loop<'_>, span: Span) -> bool {
        shared_with_step(repeated).for_each(|local| self.declare(local));
        let op = self.at(span).create(Hlsl::Loop, &[], &[]).with(NO_UNROLL, repeated.hint == LoopHint::Loop);
        if let LoopHint::Unroll(count) = repeated.hint {
            op.set(UNROLL, count.unwrap_or(0));
        }
        let (body, continuing) = (op.block(0), op.block(1));
        self.on_break = Some((Hlsl::Break, body.argument(0)));
        self.on_continue = Some((Hlsl::Continue, body.argument(0)));
        let condition = repeated.condition.filter(|_| known_truth(repeated.condition) != Some(true));
        if let Some(condition) = condition.filter(|_| repeated.tests_first) {
            self.inside(body, |this| this.break_unless(condition, body.argument(0)));
        }
        self.fill(body, repeated.body, Hlsl::Yield);
        self.inside(continuing, |this| {
            repeated.step.into_iter().for_each(|step| this.discard_result(step));
            if let Some(condition) = condition.filter(|_| !repeated.tests_first) {
                this.break_unless(condition, continuing.argument(0));
            }
            this.at(span).create(Hlsl::Yield, &[], &[]);
        });
        condition.is_some() || body.argument(0).uses().iter().any(|exit| exit.op.is(Hlsl::Break))
    }

    fn break_unless(&mut self, condition: &Expression<'_>, label: Value<'c>) {
        let value = self.value(condition);
        let op = self.at(condition.span).create(Hlsl::If, &[value], &[]);
        self.inside(op.block(0), |this| this.builder.create(Hlsl::Yield, &[], &[]));
        self.inside(op.block(1), |this| this.builder.create(Hlsl::Break, &[label], &[]));
    }

    fn switch(&mut self, selector: &Expression<'_>, cases: &[Case<'_>], hint: BranchHint, span: Span) -> bool {
        let selector = self.value(selector);
        shared_by_cases(cases).for_each(|local| self.declare(local));
        let values = (cases.iter().enumerate())
            .flat_map(|(block, case)| case.values.iter().map(move |value| (value.bits(), block)));
        let default = cases.iter().position(|case| case.is_default).unwrap_or(cases.len());
        let count = cases.len().max(default + 1);
        let op = hinted(self.at(span).create_switch(Hlsl::Switch, selector, values, default, count, &[]), hint);
        let outer = self.on_break;
        let mut goes_on = false;
        for (index, block) in op.blocks().enumerate() {
            self.on_break = Some((Hlsl::Break, block.argument(0)));
            let (body, end) = match cases.get(index).map_or(&[][..], |case| case.body) {
                [body @ .., Statement { kind: StatementKind::Break, .. }] => (body, Hlsl::Yield),
                body => (body, if index + 1 < cases.len() { Hlsl::Fallthrough } else { Hlsl::Yield }),
            };
            goes_on |= self.fill(block, body, end) && end == Hlsl::Yield || block.argument(0).is_used();
        }
        self.on_break = outer;
        self.after_construct(goes_on)
    }
}

/// The locals that a case declares, which are in scope in the later cases.
pub(crate) fn shared_by_cases(cases: &[Case<'_>]) -> impl Iterator<Item = LocalId> {
    cases.iter().flat_map(|case| declared_by(case.body))
}

/// The local that the condition of a `for` declares, which is in scope in its step.
pub(crate) fn shared_with_step(repeated: &Loop<'_>) -> impl Iterator<Item = LocalId> {
    declared_by(match repeated.step.and(repeated.condition).map(|condition| condition.kind) {
        Some(ExpressionKind::Sequence { statements, .. }) => statements,
        _ => &[],
    })
}

fn declared_by(statements: &[Statement<'_>]) -> impl Iterator<Item = LocalId> {
    statements.iter().filter_map(|statement| match statement.kind {
        StatementKind::Declare(local, _) => Some(local),
        _ => None,
    })
}

fn hinted(op: Op<'_>, hint: BranchHint) -> Op<'_> {
    op.with(BRANCH, hint == BranchHint::Branch).with(FLATTEN, hint == BranchHint::Flatten)
}

fn known_truth(condition: Option<&Expression<'_>>) -> Option<bool> {
    match condition?.kind {
        ExpressionKind::Constant([value]) => Some(value.to_bool()),
        _ => None,
    }
}
