//! Turns structured control flow into branches and phis.
//!
//! A block that is to jump to a join is left open until the join is reached. If it is then the only way in, code goes
//! on in that same block. Code that nothing reaches is not exported, so there is no `unreachable`.

use super::Exporter;
use super::instructions::predicate;
use crate::llvm;
use hlsl_dx_dialect::{Operation, Predicate};
use hlsl_ir::control::{self, Join};
use hlsl_ir::{Block, Op, Result, Role};
use hlsl_language::{Scalar, Stage};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Drivers know this global by its name.
const BREAK_CONDITION: &str = "dx.break.cond";

type Values<'m> = SmallVec<[llvm::Value<'m>; 4]>;

#[derive(Default)]
pub(super) struct Flow<'c, 'm> {
    targets: FxHashMap<Join<'c>, Target<'m>>,
    /// The loops around the code being exported, from the outermost in.
    loops: Vec<Loop<'c>>,
    /// How many wave operations have been exported.
    pub(super) waves: u32,
    /// A condition that always holds, but that no optimiser can see through.
    opaque_truth: Option<llvm::Value<'m>>,
    pub(super) mesh: super::mesh::Order<'c, 'm>,
    pub(super) notes: Vec<super::trace::Note<'c, 'm>>,
}

struct Loop<'c> {
    op: Op<'c>,
    /// The region being exported.
    block: Block<'c>,
    waves_before: u32,
    is_left: bool,
}

/// The ways into a join that have been met.
#[derive(Default)]
struct Target<'m> {
    /// There as soon as a branch needs it.
    block: Option<llvm::Block<'m>>,
    edges: Vec<Edge<'m>>,
}

struct Edge<'m> {
    from: llvm::Block<'m>,
    values: Values<'m>,
    /// Whether `from` still needs its jump.
    is_open: bool,
    is_announced: bool,
}

impl<'c, 'm> Exporter<'_, 'c, 'm> {
    pub(super) fn function(&mut self, source: Op<'c>, function: llvm::Value<'m>) -> Result {
        self.flow = Flow::default();
        self.builder.enter(function);
        self.block(source.block(0))?;
        self.finish_trace(source, function);
        self.flow.mesh.finish()
    }

    fn block(&mut self, block: Block<'c>) -> Result {
        for op in block.ops() {
            self.note(op);
            match op.role() {
                Role::Plain if op.is_record() => {}
                Role::If => self.conditional(op)?,
                Role::Switch => self.switch(op)?,
                Role::Loop => self.repetition(op)?,
                Role::Scope => self.block(op.block(0))?,
                Role::Return if self.shader.profile.stage == Stage::Amplification && !self.flow.mesh.is_announced => {
                    return Err(op.error("an amplification shader must call 'DispatchMesh' before it ends"));
                }
                Role::Yield | Role::Break | Role::Continue | Role::Return | Role::Unreachable => self.exit(op),
                _ => self.plain(op)?,
            }
            if op.role().is_construct() && !self.arrive(Join::Results(op)) {
                break;
            }
        }
        Ok(())
    }

    /// Goes on after a join, with its values defined. False if nothing reaches it.
    fn arrive(&mut self, join: Join<'c>) -> bool {
        let Some(target) = self.flow.targets.remove(&join) else { return false };
        self.flow.mesh.is_announced = target.edges.iter().all(|edge| edge.is_announced);
        if let (None, [only]) = (target.block, target.edges.as_slice()) {
            self.builder.move_to(only.from);
        } else {
            let block = target.block.unwrap_or_else(|| self.builder.new_block());
            self.close(&target.edges, block);
            self.builder.start(block);
        }
        for (index, value) in join.values().into_iter().enumerate().filter(|(_, value)| value.is_used()) {
            let first = target.edges[0].values[index];
            let differs = target.edges.iter().any(|edge| edge.values[index] != first);
            let merged = if differs { self.builder.phi(first.ty()) } else { first.or_zero() };
            for edge in target.edges.iter().filter(|_| differs) {
                self.builder.add_incoming(merged, edge.values[index], edge.from);
            }
            self.values.insert(value, merged);
        }
        true
    }

    /// Gives each open edge its jump.
    fn close(&self, edges: &[Edge<'m>], target: llvm::Block<'m>) {
        for edge in edges.iter().filter(|edge| edge.is_open) {
            self.builder.move_to(edge.from);
            self.builder.jump(target);
        }
    }

    /// Where an edge ends up. One into an `if` that is the last thing in an arm of another goes straight on, so that a
    /// chain of `else if` has one join.
    fn thread(&self, mut join: Join<'c>, mut values: Values<'m>) -> (Join<'c>, Values<'m>) {
        let is_conditional = |op: &Op<'c>| op.role() == Role::If;
        while let Join::Results(inner) = join
            && let Some(end) = inner.next_code().filter(|end| end.role() == Role::Yield && is_conditional(&inner))
            && let Some(outer) = inner.parent().filter(is_conditional)
        {
            let given = |value: &hlsl_ir::Value<'c>| match value.definition() {
                Some(op) if op == inner => values[value.position()],
                _ => self.values[value],
            };
            (join, values) = (Join::Results(outer), end.operands().iter().map(given).collect());
        }
        (join, values)
    }

    fn add_edge(&mut self, join: Join<'c>, values: Values<'m>, is_open: bool) -> &mut Target<'m> {
        let (join, values) = self.thread(join, values);
        let target = self.flow.targets.entry(join).or_default();
        target.edges.push(Edge {
            from: self.builder.block(),
            values,
            is_open,
            is_announced: self.flow.mesh.is_announced,
        });
        target
    }

    /// The block of a join, for a branch that is about to end the current block.
    fn branch_target(&mut self, join: Join<'c>, values: Values<'m>) -> llvm::Block<'m> {
        let (join, values) = self.thread(join, values);
        let block = self.add_edge(join, values, false).block.unwrap_or_else(|| self.builder.new_block());
        *self.flow.targets.entry(join).or_default().block.insert(block)
    }

    fn forwarded(&self, terminator: Op<'c>) -> Values<'m> {
        terminator.forwarded().iter().map(|value| self.values[value]).collect()
    }

    fn exit(&mut self, op: Op<'c>) {
        if self.note_loops_left(op) && self.follows_wave_operation(op) {
            self.stay_in_loop();
        }
        match op.destination() {
            Some(join) => _ = self.add_edge(join, self.forwarded(op), true),
            None => self.leave_function(),
        }
    }

    /// Marks the loops that a terminator leaves, and tells whether there are any.
    fn note_loops_left(&mut self, terminator: Op<'c>) -> bool {
        let kept = match terminator.role() {
            Role::Yield => return false,
            Role::Break | Role::Continue => {
                let construct = terminator.operand(0).block().parent();
                let is_continued = terminator.role() == Role::Continue;
                construct.ancestors().filter(|op| op.role() == Role::Loop).count() + usize::from(is_continued)
            }
            _ => 0,
        };
        self.flow.loops[kept..].iter_mut().for_each(|left| left.is_left = true);
        kept < self.flow.loops.len()
    }

    /// Whether a wave operation runs on the last stretch before `exit`, from where the loop cannot go on.
    fn follows_wave_operation(&self, exit: Op<'c>) -> bool {
        let Some(innermost) = self.flow.loops.last().filter(|inner| inner.waves_before != self.flow.waves) else {
            return false;
        };
        let inside = exit.ancestors().take_while(|&op| op != innermost.op).map(Op::parent_block);
        let leaves =
            |block: &Block<'c>| block.last().is_some_and(|end| !matches!(end.role(), Role::Yield | Role::Continue));
        let mut found = false;
        for block in std::iter::once(exit.parent_block()).chain(inside.filter(leaves)) {
            block.walk(&mut |op| found |= op.kind::<Operation>().is_some_and(|operation| operation.form().is_wave));
        }
        found
    }

    /// Adds an edge that is never taken, from here into the loop's next round. In a graph of blocks, code that can
    /// only leave a loop is outside it, and a driver would run it once with the lanes of all rounds together.
    fn stay_in_loop(&mut self) {
        let Some(&Loop { op, block, .. }) = self.flow.loops.last() else { return };
        let next = Join::Arguments(op.block(usize::from(block == op.block(0))));
        let values = next.values().iter().map(|&value| self.type_of(value).undefined()).collect();
        let (condition, leave, stay) =
            (self.opaque_truth(), self.builder.new_block(), self.branch_target(next, values));
        self.builder.branch(condition, leave, stay);
        self.builder.start(leave);
    }

    fn opaque_truth(&mut self) -> llvm::Value<'m> {
        let (word, zero) = (self.scalar(Scalar::U32), self.word(0));
        *self.flow.opaque_truth.get_or_insert_with(|| {
            let initializer = Some(word.constant_array(&[zero]));
            let global = llvm::Global { address_space: 0, constant: true, initializer, alignment: 0 };
            let known = self.module.globals().find(|global| global.name() == BREAK_CONDITION);
            let global = known.unwrap_or_else(|| self.module.add_global(BREAK_CONDITION, word.array(1), global));
            self.builder
                .at_entry(|builder| builder.compare(predicate(Predicate::Equal), builder.load(word, global), zero))
        })
    }

    fn conditional(&mut self, op: Op<'c>) -> Result {
        // An arm that only goes somewhere needs no block. The two edges of one branch cannot bring a phi two values.
        let [then, otherwise] =
            [0, 1].map(|arm| op.block(arm).code().next().filter(|only| only.destination().is_some()));
        let then = then.filter(|exit| otherwise.is_none_or(|other| other.destination() != exit.destination()));
        let arms = [then, otherwise].map(|exit| exit.filter(|&exit| !self.follows_wave_operation(exit)));
        let blocks = arms.map(|exit| match exit.and_then(|exit| Some((exit, exit.destination()?))) {
            Some((exit, join)) => {
                self.note_loops_left(exit);
                self.branch_target(join, self.forwarded(exit))
            }
            None => self.builder.new_block(),
        });
        self.hint(op, self.builder.branch(self.operand(op, 0), blocks[0], blocks[1]));
        self.arms(op, (0..2).zip(blocks).filter(|&(arm, _)| arms[arm].is_none()))
    }

    /// Exports the regions of an `if` or `switch` that have these numbers into these blocks.
    fn arms(&mut self, op: Op<'c>, blocks: impl IntoIterator<Item = (usize, llvm::Block<'m>)>) -> Result {
        let is_announced = self.flow.mesh.is_announced;
        blocks.into_iter().try_for_each(|(index, block)| {
            self.flow.mesh.is_announced = is_announced;
            self.builder.start(block);
            self.block(op.block(index))
        })
    }

    fn switch(&mut self, op: Op<'c>) -> Result {
        let default = op.switch_default();
        let mut is_reached = vec![false; op.block_count()];
        op.switch_cases().map(|(_, case)| case).chain([default]).for_each(|index| is_reached[index] = true);
        let reached = (0..op.block_count()).filter(|&index| is_reached[index]);
        let blocks: indexmap::IndexMap<_, _> = reached.map(|index| (index, self.builder.new_block())).collect();
        let cases: Vec<_> = op.switch_cases().map(|(value, index)| (value, blocks[&index])).collect();
        self.hint(op, self.builder.switch(self.operand(op, 0), blocks[&default], &cases));
        self.arms(op, blocks)
    }

    fn hint(&self, op: Op<'c>, branch: llvm::Value<'m>) {
        const KIND: &str = "dx.controlflow.hints";

        if let Some((_, hint)) = [(control::BRANCH, 1), (control::FLATTEN, 2)].into_iter().find(|(key, _)| op.has(*key))
        {
            let node = self.module.distinct_node(&[self.module.metadata_string(KIND), self.word(hint).into()]);
            self.module.attach(branch, KIND, node);
        }
    }

    fn repetition(&mut self, op: Op<'c>) -> Result {
        let (before, header) = (self.builder.block(), self.builder.new_block());
        self.builder.jump(header);
        self.builder.start(header);
        let mut phis = Values::new();
        for (index, argument) in op.block(0).carried().into_iter().enumerate() {
            let phi = self.builder.phi(self.type_of(argument));
            self.builder.add_incoming(phi, self.operand(op, index), before);
            self.values.insert(argument, phi);
            phis.push(phi);
        }

        self.flow.loops.push(Loop { op, block: op.block(0), waves_before: self.flow.waves, is_left: false });
        self.block(op.block(0))?;
        if self.arrive(Join::Arguments(op.block(1))) {
            self.flow.loops.last_mut().into_iter().for_each(|current| current.block = op.block(1));
            self.block(op.block(1))?;
        }
        if !self.flow.loops.pop().is_some_and(|finished| finished.is_left) {
            return Err(op.error("this loop never ends, which DXIL does not allow"));
        }
        self.close_loop(op, header, &phis);
        Ok(())
    }

    /// Adds the one edge back to a loop's header, if its end is reached.
    fn close_loop(&mut self, op: Op<'c>, header: llvm::Block<'m>, phis: &[llvm::Value<'m>]) {
        let again = Join::Arguments(op.block(0));
        if !self.arrive(again) {
            return;
        }
        for (argument, &phi) in again.values().iter().zip(phis) {
            self.builder.add_incoming(phi, self.values[argument], self.builder.block());
        }
        let jump = self.builder.jump(header);
        if op.has(control::NO_UNROLL) {
            let keep = self.module.metadata_node(&[Some(self.module.metadata_string("llvm.loop.unroll.disable"))]);
            self.module.attach(jump, "llvm.loop", self.module.distinct_node(&[keep]));
        }
    }
}
