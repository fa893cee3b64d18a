//! Statements. Where a method gives a `bool`, that says whether the block still needs its terminator.

use crate::Expression;
use crate::function::Function;
use crate::text::variant_name;
use hlsl_dialect::Hlsl;
use hlsl_ir::{Block, Result, Value};
use hlsl_language::{Constant, Intrinsic as I};
use naga::{Barrier, Statement as S, SwitchCase, SwitchValue};

impl<'c> Function<'_, 'c, '_> {
    /// Statements after a jump are left out.
    pub(crate) fn statements(&mut self, statements: &naga::Block) -> Result<bool> {
        for (statement, &span) in statements.span_iter() {
            self.at(span);
            let goes_on = match *statement {
                S::Block(ref inner) => self.statements(inner)?,
                S::Break => self.jump(Hlsl::Break, self.break_label),
                S::Continue => self.jump(Hlsl::Continue, self.continue_label),
                S::Return { value } => {
                    let value = self.values(value)?.pop();
                    self.leave(value);
                    false
                }
                _ => self.statement(statement).map(|()| true)?,
            };
            if !goes_on {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn jump(&mut self, kind: Hlsl, label: Option<Value<'c>>) -> bool {
        self.builder.create(kind, &[label.expect("validation has found the construct that a jump leaves")], &[]);
        false
    }

    fn statement(&mut self, statement: &S) -> Result {
        match *statement {
            S::Emit(ref range) => range.clone().try_for_each(|expression| self.emit(expression))?,
            S::If { condition, ref accept, ref reject } => {
                let condition = self.value(condition)?;
                let op = self.builder.create(Hlsl::If, &[condition], &[]);
                self.fill(op.block(0), accept, Hlsl::Yield)?;
                self.fill(op.block(1), reject, Hlsl::Yield)?;
            }
            S::Switch { selector, ref cases } => self.switch(selector, cases)?,
            S::Loop { ref body, ref continuing, break_if } => self.repeat(body, continuing, break_if)?,
            S::Kill => _ = self.builder.create(Hlsl::Discard, &[], &[]),
            // The lanes of a wave run in step.
            S::ControlBarrier(memory) | S::MemoryBarrier(memory) if memory == Barrier::SUB_GROUP => {}
            S::ControlBarrier(memory) => self.barrier(memory, true),
            S::MemoryBarrier(memory) => self.barrier(memory, false),
            S::Store { pointer, value } => {
                let value = self.value(value)?;
                self.store(pointer, value)?;
            }
            S::Atomic { pointer, fun, value, result } => self.atomic(pointer, fun, value, result)?,
            S::ImageStore { image, coordinate, array_index, value } => {
                self.write_texture(image, (coordinate, array_index), None, value)?
            }
            S::ImageAtomic { image, coordinate, array_index, fun, value } => {
                self.write_texture(image, (coordinate, array_index), Some(fun), value)?
            }
            S::WorkGroupUniformLoad { pointer, result } => {
                self.barrier(Barrier::WORK_GROUP, true);
                let value = self.load(pointer)?;
                self.barrier(Barrier::WORK_GROUP, true);
                self.set(result, value);
            }
            S::Call { function, ref arguments, result } => {
                let arguments = self.values(arguments.iter().copied())?;
                let value =
                    self.call((&self.unit.source.functions[function], &self.unit.info[function]), &arguments)?;
                result.into_iter().zip(value).for_each(|(result, value)| self.set(result, value));
            }
            S::RayQuery { query, ref fun } => self.ray_query(query, fun)?,
            S::SubgroupBallot { result, predicate } => {
                let predicate = self.values(predicate)?.pop().unwrap_or_else(|| self.builder.boolean(true));
                let ballot = self.apply(I::WaveActiveBallot, &[predicate]);
                self.set(result, ballot);
            }
            S::SubgroupGather { mode, argument, result } => {
                let value = self.subgroup_gather(mode, argument)?;
                self.set(result, value);
            }
            S::SubgroupCollectiveOperation { op, collective_op, argument, result } => {
                let value = self.subgroup_collective(op, collective_op, argument)?;
                self.set(result, value);
            }
            _ => return Err(self.unit.unsupported(format!("the statement {}", variant_name(statement)))),
        }
        Ok(())
    }

    /// Fills a block with statements, and ends it with `end` if control gets there.
    fn fill(&mut self, block: Block<'c>, statements: &naga::Block, end: Hlsl) -> Result {
        self.inside(block, |this| {
            if this.statements(statements)? {
                this.builder.create(end, &[], &[]);
            }
            Ok(())
        })
    }

    fn repeat(&mut self, body: &naga::Block, continuing: &naga::Block, break_if: Option<Expression>) -> Result {
        let (op, outer) = (self.builder.create(Hlsl::Loop, &[], &[]), (self.break_label, self.continue_label));
        (self.break_label, self.continue_label) = (op.block(0).label(), op.block(0).label());
        self.fill(op.block(0), body, Hlsl::Yield)?;
        (self.break_label, self.continue_label) = outer;
        self.inside(op.block(1), |this| {
            if this.statements(continuing)? {
                if let Some(condition) = this.values(break_if)?.pop() {
                    this.break_if(condition, op.block(1).argument(0));
                }
                this.builder.create(Hlsl::Yield, &[], &[]);
            }
            Ok(())
        })
    }

    fn switch(&mut self, selector: Expression, cases: &[SwitchCase]) -> Result {
        let selector = self.value(selector)?;
        // A clause with several selectors comes as empty cases that fall through.
        let clauses: Vec<_> = cases.split_inclusive(|case| !(case.fall_through && case.body.is_empty())).collect();
        let (mut values, mut default) = (Vec::new(), 0);
        for (block, clause) in clauses.iter().enumerate() {
            for case in *clause {
                let value = match case.value {
                    SwitchValue::I32(value) => i64::from(value),
                    SwitchValue::U32(value) => i64::from(value),
                    SwitchValue::Default => {
                        default = block;
                        continue;
                    }
                };
                values.push((Constant::from_i64(selector.scalar(), value).bits(), block));
            }
        }
        let op = self.builder.create_switch(Hlsl::Switch, selector, values, default, clauses.len(), &[]);
        let outer = self.break_label;
        for (block, case) in op.blocks().zip(clauses.iter().filter_map(|clause| clause.last())) {
            self.break_label = block.label();
            self.fill(block, &case.body, if case.fall_through { Hlsl::Fallthrough } else { Hlsl::Yield })?;
        }
        self.break_label = outer;
        Ok(())
    }

    pub(crate) fn barrier(&mut self, memory: Barrier, waits: bool) {
        let device = memory.intersects(Barrier::STORAGE | Barrier::TEXTURE);
        let (alone, waiting) = match (device, memory.contains(Barrier::WORK_GROUP)) {
            (true, true) => (I::AllMemoryBarrier, I::AllMemoryBarrierWithGroupSync),
            (true, false) => (I::DeviceMemoryBarrier, I::DeviceMemoryBarrierWithGroupSync),
            (false, _) => (I::GroupMemoryBarrier, I::GroupMemoryBarrierWithGroupSync),
        };
        self.builder.intrinsic_op(if waits { waiting } else { alone }, &[]);
    }
}
