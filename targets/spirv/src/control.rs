//! Turns regions into blocks with merge instructions, and the values that meet at a join into `OpPhi`.
//!
//! Code that nothing reaches is left out. SPIR-V still wants the merge block and the continue target of a construct,
//! so those are written in the one form that it allows for them.

use crate::limits;
use crate::types::literal;
use crate::writer::{Id, Words, Writer};
use hlsl_ir::control::{BRANCH, FLATTEN, Join, NO_UNROLL, UNROLL};
use hlsl_ir::{Block, Op, Result, Role};
use hlsl_spirv_dialect::Spirv;
use rustc_hash::FxHashMap;
use spirv::{LoopControl, Op as Code, SelectionControl};

pub(crate) type Joins<'c> = FxHashMap<Join<'c>, Target>;

/// The block of a join, and the branches to it so far.
pub(crate) struct Target {
    label: Id,
    /// The block that each comes from, and its values.
    edges: Vec<(Id, Words)>,
}

fn selection_control(op: Op<'_>) -> u32 {
    let control = if op.has(FLATTEN) { SelectionControl::FLATTEN } else { SelectionControl::NONE };
    if op.has(BRANCH) { SelectionControl::DONT_FLATTEN } else { control }.bits()
}

fn loop_control(op: Op<'_>) -> u32 {
    let control = if op.has(UNROLL) { LoopControl::UNROLL } else { LoopControl::NONE };
    if op.has(NO_UNROLL) { LoopControl::DONT_UNROLL } else { control }.bits()
}

/// The terminator of a block that has nothing else.
fn lone_terminator(block: Block<'_>) -> Option<Op<'_>> {
    block.code().next().filter(|op| op.role().is_terminator())
}

fn lone_yield(block: Block<'_>) -> Option<Op<'_>> {
    lone_terminator(block).filter(|op| op.role() == Role::Yield)
}

fn lone_loop_exit(block: Block<'_>) -> Option<Op<'_>> {
    let exit = lone_terminator(block).filter(|op| matches!(op.role(), Role::Break | Role::Continue));
    exit.filter(|exit| exit.operand(0).block().parent().role() == Role::Loop)
}

impl<'c> Writer<'c, '_> {
    /// Writes a region into the open block, and closes it.
    pub fn region(&mut self, block: Block<'c>) -> Result {
        self.check_limit(limits::NESTED_CONSTRUCTS, self.depth)?;
        self.depth += 1;
        for op in block.ops() {
            self.location = op.location();
            self.describe(op)?;
            match op.kind() {
                Some(Spirv::If) => self.selection(op)?,
                Some(Spirv::Switch) => self.switch(op)?,
                Some(Spirv::Loop) => self.repetition(op)?,
                Some(Spirv::Yield | Spirv::Break | Spirv::Continue) => {
                    let target = self.edge(op)?;
                    self.close(Code::Branch, &[target]);
                }
                Some(Spirv::Return) if op.operand_count() > 0 => {
                    let value = self.value(op.operand(0))?;
                    self.close(Code::ReturnValue, &[value]);
                }
                Some(Spirv::Return) => self.close(Code::Return, &[]),
                Some(Spirv::Kill) => self.close(Code::Kill, &[]),
                Some(Spirv::IgnoreIntersection) => self.close(Code::IgnoreIntersectionKHR, &[]),
                Some(Spirv::TerminateRay) => self.close(Code::TerminateRayKHR, &[]),
                Some(Spirv::EmitMeshTasks) => {
                    let operands = self.ids(&op.operands())?;
                    self.close(Code::EmitMeshTasksEXT, &operands);
                }
                Some(Spirv::Unreachable) => self.close(Code::Unreachable, &[]),
                _ => self.instruction(op)?,
            }
            if self.block.is_none() {
                break;
            }
        }
        self.depth -= 1;
        Ok(())
    }

    fn open(&mut self, label: Id) {
        self.code.add(Code::Label, &[label]);
        self.block = Some(label);
        self.debug.current = Default::default();
    }

    fn close(&mut self, code: Code, operands: &[u32]) {
        self.code.add(code, operands);
        self.block = None;
    }

    fn expect(&mut self, join: Join<'c>) -> Id {
        let label = self.fresh();
        self.joins.insert(join, Target { label, edges: Vec::new() });
        label
    }

    /// Records that the open block ends as `terminator` does, and gives the label that it must branch to.
    fn edge(&mut self, terminator: Op<'c>) -> Result<Id> {
        let values = self.ids(&terminator.forwarded())?;
        let target = terminator.destination().and_then(|join| self.joins.get_mut(&join));
        let target = target.ok_or_else(|| terminator.error("this leaves a construct of another dialect"))?;
        target.edges.extend(self.block.map(|from| (from, values)));
        Ok(target.label)
    }

    /// Opens the block of a join that has all its edges, and says whether there are any.
    fn arrive(&mut self, join: Join<'c>) -> Result<bool> {
        let Target { label, edges } = self.joins.remove(&join).expect("the join was expected");
        self.open(label);
        let Some((_, first)) = edges.first() else { return Ok(false) };
        for (index, value) in join.values().into_iter().enumerate() {
            let mut id = first[index];
            if edges.iter().any(|(_, values)| values[index] != id) {
                let ty = self.type_id(value.ty())?;
                id = self.fresh();
                let sources: Words = edges.iter().flat_map(|(from, values)| [values[index], *from]).collect();
                self.code.add_parts(Code::Phi, &[&[ty, id], &sources]);
            }
            self.values.insert(value, id);
        }
        Ok(true)
    }

    fn merge(&mut self, construct: Op<'c>) -> Result {
        if !self.arrive(Join::Results(construct))? {
            self.close(Code::Unreachable, &[]);
        }
        Ok(())
    }

    fn selection(&mut self, op: Op<'c>) -> Result {
        let (condition, merge) = (self.value(op.operand(0))?, self.expect(Join::Results(op)));
        let arms = [op.block(0), op.block(1)];
        // A conditional exit from a loop is a plain branch, with no construct of its own.
        let mut direct =
            [[lone_loop_exit(arms[0]), lone_yield(arms[1])], [lone_yield(arms[0]), lone_loop_exit(arms[1])]]
                .into_iter()
                .find(|pair| pair.iter().all(Option::is_some));
        if direct.is_none() {
            self.code.add(Code::SelectionMerge, &[merge, selection_control(op)]);
            // One empty arm needs no block. Two would be the same edge, which `OpPhi` could not tell apart.
            direct = Some(lone_yield(arms[1]).map_or([lone_yield(arms[0]), None], |end| [None, Some(end)]));
        }
        let direct = direct.unwrap_or_default();
        let mut labels = [0; 2];
        for (label, terminator) in labels.iter_mut().zip(direct) {
            *label = match terminator {
                Some(terminator) => self.edge(terminator)?,
                None => self.fresh(),
            };
        }
        self.close(Code::BranchConditional, &[condition, labels[0], labels[1]]);
        for index in (0..2).filter(|&index| direct[index].is_none()) {
            self.open(labels[index]);
            self.region(arms[index])?;
        }
        self.merge(op)
    }

    fn switch(&mut self, op: Op<'c>) -> Result {
        let (selector, merge) = (self.value(op.operand(0))?, self.expect(Join::Results(op)));
        let scalar = op.operand(0).ty().as_scalar().ok_or_else(|| op.error("a selector needs a sign"))?;
        self.check_limit(limits::CASES, op.switch_cases().count())?;
        let labels: Words = op.blocks().map(|_| self.fresh()).collect();
        let mut operands = Words::from_slice(&[selector, labels[op.switch_default()]]);
        let mut is_listed = vec![false; labels.len()];
        is_listed[op.switch_default()] = true;
        for (bits, block) in op.switch_cases() {
            operands.extend(literal(scalar, bits).into_iter().chain([labels[block]]));
            is_listed[block] = true;
        }
        self.code.add(Code::SelectionMerge, &[merge, selection_control(op)]);
        self.close(Code::Switch, &operands);
        for index in (0..labels.len()).filter(|&index| is_listed[index]) {
            self.open(labels[index]);
            self.region(op.block(index))?;
        }
        self.merge(op)
    }

    fn repetition(&mut self, op: Op<'c>) -> Result {
        let (top, step) = (Join::Arguments(op.block(0)), Join::Arguments(op.block(1)));
        let (initial, from) = (self.ids(&op.operands())?, self.block.unwrap_or_default());
        let (header, body) = (self.expect(top), self.fresh());
        let (continuing, merge) = (self.expect(step), self.expect(Join::Results(op)));
        self.close(Code::Branch, &[header]);

        // The second source of each phi is the back edge, which is filled in below.
        self.open(header);
        let mut blanks = Vec::new();
        for (value, initial) in top.values().into_iter().zip(initial) {
            let (ty, id) = (self.type_id(value.ty())?, self.fresh());
            self.values.insert(value, id);
            self.code.add(Code::Phi, &[ty, id, initial, from, 0, 0]);
            blanks.push((self.code.words.len() - 2, value));
        }
        self.code.add(Code::LoopMerge, &[merge, continuing, loop_control(op)]);
        self.close(Code::Branch, &[body]);
        self.open(body);
        self.region(op.block(0))?;

        if self.arrive(step)? {
            self.region(op.block(1))?;
        } else {
            self.close(Code::Branch, &[header]);
        }
        let back_edge = self.joins.remove(&top).and_then(|mut target| target.edges.pop());
        for (index, (blank, value)) in blanks.into_iter().enumerate() {
            let source = match &back_edge {
                Some((from, values)) => [values[index], *from],
                None => [self.undefined(value.ty())?, continuing],
            };
            self.code.words[blank..blank + 2].copy_from_slice(&source);
        }
        self.merge(op)
    }
}
