//! Control flow keeps its structure, and only changes its dialect.

use super::{Lowering, scalar_of, unsupported};
use hlsl_dx_dialect::Structure;
use hlsl_ir::{Block, Op, Result, Role, Types, Value, Values};
use smallvec::smallvec;

impl<'c> Lowering<'_, 'c> {
    pub(super) fn control(&mut self, op: Op<'c>) -> Result {
        let kind = Structure::ALL.iter().zip(Structure::rows()).find(|(_, row)| row.role == op.role());
        let (&kind, _) = kind.ok_or_else(|| unsupported(op))?;
        if op.role() == Role::Return && op.operand_count() > 0 {
            self.store_result(op.operand(0));
            self.builder.inner.create(kind, &[], &[]);
            return Ok(());
        }
        if op.role() == Role::Loop && !self.options.legacy_unrolling {
            super::unrolling::check(op)?;
        }
        let operands: Values = (0..op.operand_count()).map(|index| self.operand(op, index)).collect();
        let types: Types = op.results().into_iter().map(|result| self.builder.ty(scalar_of(result))).collect();
        let builder = self.builder.inner;
        let new = match op.role() {
            Role::Switch => builder.create_switch(
                kind,
                operands[0],
                op.switch_cases(),
                op.switch_default(),
                op.block_count(),
                &types,
            ),
            _ => builder.create(kind, &operands, &types),
        };
        new.with_properties_of(op);
        op.blocks().zip(new.blocks()).try_for_each(|(from, to)| self.region(from, to))?;
        self.builder.inner = builder;
        self.map(&op.results(), &new.results());
        Ok(())
    }

    /// Builds code that runs only if a condition holds.
    pub(super) fn only_if(&mut self, condition: Value<'c>, build: impl FnOnce(&mut Self)) {
        let (outer, mark) = (self.builder.inner, self.builder.mark());
        let branch = outer.create(Structure::If, &[condition], &[]);
        let [then, _] = [0, 1].map(|arm| {
            hlsl_ir::Builder::new(branch.block(arm).end(), outer.location).create(Structure::Yield, &[], &[])
        });
        self.builder.inner.point = then.before();
        build(self);
        self.builder.forget(mark);
        self.builder.inner = outer;
    }

    fn region(&mut self, from: Block<'c>, to: Block<'c>) -> Result {
        for &argument in &from.arguments()[to.argument_count()..] {
            to.add_argument(self.builder.ty(scalar_of(argument)));
        }
        self.map(&from.arguments(), &to.arguments());
        let mark = self.builder.mark();
        self.builder.inner.point = to.end();
        self.block(from)?;
        self.builder.forget(mark);
        Ok(())
    }

    fn map(&mut self, old: &[Value<'c>], new: &[Value<'c>]) {
        self.values.extend(old.iter().zip(new).map(|(&old, &new)| (old, smallvec![new])));
    }
}
