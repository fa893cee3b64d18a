//! Regions that run once: removing their constructs, and turning early exits into plain branches.

use super::Folder;
use crate::structure::{ancestor_in, move_rest, replace_all, replace_terminator, terminator, with_results};
use hlsl_dialect::Hlsl;
use hlsl_ir::control::Join;
use hlsl_ir::{Block, Builder, Op, Role, Types, Value};

/// Each exit that becomes a branch nests the code after it one level deeper.
const MOST_EXITS_TO_NEST: usize = 16;

/// Replaces a construct by what is in one of its blocks, to which no exit refers.
pub(super) fn dissolve<'c>(construct: Op<'c>, block: Block<'c>) {
    let end = terminator(block);
    move_rest(block.first(), construct.before());
    if end.role() == Role::Yield {
        replace_all(&construct.results(), &end.operands());
        end.erase();
    } else {
        construct.parent_block().erase_after(construct);
    }
    construct.erase();
}

/// Replaces a construct by a scope that runs one of its labelled blocks.
pub(super) fn into_scope<'c>(construct: Op<'c>, block: Block<'c>) -> Op<'c> {
    let scope = Builder::before(construct).create(Hlsl::Scope, &[], &construct.result_types());
    block.argument(0).replace_uses_with(scope.block(0).argument(0));
    move_rest(block.first(), scope.block(0).end());
    construct.replace_with(&scope.results());
    scope
}

impl<'c> Folder<'_, 'c> {
    /// A loop that never reaches its second region runs once.
    pub(super) fn simplify_loop(&mut self, repeat: Op<'c>) {
        if Join::Arguments(repeat.block(1)).edges().is_empty() {
            replace_all(&repeat.block(0).carried(), &repeat.operands());
            self.again |= repeat.operand_count() > 0;
            self.simplify(into_scope(repeat, repeat.block(0)));
        }
    }

    pub(super) fn simplify_scope(&mut self, scope: Op<'c>) {
        let (block, label) = (scope.block(0), scope.block(0).argument(0));
        if label.uses().len() <= MOST_EXITS_TO_NEST {
            self.untangle(block, label, &scope.result_types());
        }
        if !label.is_used() {
            dissolve(scope, block);
        }
    }

    /// Rewrites a block whose `yield` gives the results of the scope with this label, so that it yields in place of
    /// breaking: `if %c { break %a }; B; yield %b` becomes `yield (if %c { yield %a } else { B; yield %b })`.
    fn untangle(&mut self, block: Block<'c>, label: Value<'c>, results: &Types<'c>) {
        let end = terminator(block);
        if end.role() == Role::Break && end.operand(0) == label {
            replace_terminator(end, Hlsl::Yield, None, &end.forwarded());
        }
        let exits: Vec<_> = label.uses().into_iter().filter_map(|exit| ancestor_in(block, exit.op)).collect();
        if exits.is_empty() {
            return;
        }
        let yields = |side: &Block<'c>| terminator(*side).role() == Role::Yield;
        let is_guard = |op: &Op<'c>| op.is(Hlsl::If) && op.blocks().filter(yields).count() < 2;
        let Some(branch) = block.ops().find(|op| exits.contains(op)).filter(is_guard) else { return };

        match branch.blocks().find(yields) {
            Some(side) => {
                let end = terminator(side);
                replace_all(&branch.results(), &end.operands());
                end.erase();
                move_rest(branch.next(), side.end());
            }
            None => block.erase_after(branch),
        }
        let branch = with_results(branch, results, drop);
        Builder::new(block.end(), branch.location()).create(Hlsl::Yield, &branch.results(), &[]);
        branch.blocks().for_each(|side| self.untangle(side, label, results));
        self.simplify(branch);
    }
}
