//! Values that are the same whichever way control flow came.

use super::Folder;
use crate::structure::is_defined_inside;
use hlsl_dialect::fold::same_value;
use hlsl_dialect::{Hlsl, constant_bits, is_undefined};
use hlsl_ir::control::{Edge, Join};
use hlsl_ir::{Builder, Op, Role, Value, Values};

impl<'c> Folder<'_, 'c> {
    /// Replaces the results that every edge agrees on. If there are no edges, what follows the construct never runs.
    pub(super) fn forward_results(&mut self, construct: Op<'c>) {
        let edges = Join::Results(construct).edges();
        if edges.is_empty() && construct.next().is_some_and(|next| next.role() != Role::Unreachable) {
            construct.parent_block().erase_after(construct);
            Builder::new(construct.after(), construct.location()).create(Hlsl::Unreachable, &[], &[]);
        }
        for (index, result) in construct.results().into_iter().enumerate().filter(|(_, result)| result.is_used()) {
            self.forward(result, edges.iter().map(|edge| edge.value(index)), construct);
        }
    }

    /// Replaces the arguments of a loop's regions that never change. Gives whether there were any.
    pub(super) fn forward_invariants(&mut self, repeat: Op<'c>) -> bool {
        let (body, continuing) = (repeat.block(0), repeat.block(1));
        let (into_body, into_continuing) = (Join::Arguments(body).edges(), Join::Arguments(continuing).edges());
        let given = |edges: &[Edge<'c>], index| edges.iter().map(|edge| edge.value(index)).collect::<Values>();
        let mut changed = false;
        for (index, argument) in body.carried().into_iter().enumerate().filter(|(_, argument)| argument.is_used()) {
            // What comes round the loop has passed through an argument of the other region.
            let origins = given(&into_body, index).into_iter().flat_map(|value| match Join::of(value) {
                Some((Join::Arguments(block), index)) if block == continuing => given(&into_continuing, index),
                _ => smallvec::smallvec![value],
            });
            changed |= self.forward(argument, origins.filter(|&origin| origin != argument), repeat);
        }
        for (index, argument) in continuing.carried().into_iter().enumerate().filter(|(_, argument)| argument.is_used())
        {
            changed |= self.forward(argument, given(&into_continuing, index).into_iter(), repeat);
        }
        changed
    }

    /// Replaces `joined` if all of its `origins` that are defined are one value from outside the construct.
    fn forward(&mut self, joined: Value<'c>, origins: impl Iterator<Item = Value<'c>>, construct: Op<'c>) -> bool {
        let mut defined = origins.filter(|&origin| !is_undefined(origin));
        let first = defined.next();
        if first.is_some_and(|first| !defined.all(|other| same_value(first, other))) {
            return false;
        }
        self.builder.replace(construct);
        joined.replace_uses_with(match first.map(|value| (value, constant_bits(value))) {
            None => self.builder.undefined(joined.ty()),
            Some((_, Some(bits))) => self.builder.constant(joined.ty(), bits),
            Some((value, None)) if is_defined_inside(value, construct) => return false,
            Some((value, None)) => value,
        });
        true
    }
}
