//! Repeats the passes that feed one another, until none has more to do: unrolling makes indices constant, which lets
//! arrays be split and promoted, which gives more to fold and perhaps the bound of another loop.
//!
//! All of that is needed to know which resource each handle is, so it runs at every level. Only merging and hoisting,
//! and the folds and unrolling that are for speed alone, wait for `-O1`.

use crate::census::Census;
use crate::fold::{Level, Outcome, fold_within};
use crate::forward_copies::Tables;
use crate::structure::{Symbols, functions};
use crate::{
    cse, dce, dead_components, dead_stores, forward_copies, hoist_invariants, promote::promote, propagate_precise,
    split_aggregates::split, unroll,
};
use hlsl_dialect::Builder;
use hlsl_ir::{Module, Op, Result};
use hlsl_language::{Options, Target};

pub fn run(module: Module<'_>, options: &Options) -> Result {
    let (mut symbols, mut tables) = (module.symbols(), Tables::default());
    functions(module).for_each(|function| simplify(function, &mut symbols, &mut tables, options));
    dce::run(module, options)
}

/// Puts a function into SSA form as far as it can be without folding. Gives what it had before.
pub fn promote_all<'c>(builder: &mut Builder<'c>, function: Op<'c>) -> Census {
    let census = Census::of(function);
    if census.aggregates {
        split(builder, function);
    }
    if census.variables {
        promote(builder, function);
    }
    census
}

fn simplify<'c>(function: Op<'c>, symbols: &mut Symbols<'c>, tables: &mut Tables<'c>, options: &Options) {
    let (builder, level) = (&mut Builder::new(function), Level::of(options));
    if promote_all(builder, function).precise {
        // Once parts are forwarded, one precise member of a struct no longer seems to depend on all the others.
        fold_within(builder, function, symbols, Level::Exact);
        propagate_precise::propagate(function);
    }
    let mut policy = unroll::Policy::new(options);
    let census = loop {
        let Outcome { mut again, census } = fold_within(builder, function, symbols, level);
        // No loop need be unrolled to free a variable that is only a copy.
        again |= census.aggregates && forward_copies::forward(builder, function, symbols, tables);
        let mut clean = |scope| _ = fold_within(builder, scope, symbols, level);
        policy.start_round();
        again |= census.loops && unroll::unroll_within(function, &mut policy, &mut clean);
        if census.aggregates && split(builder, function) {
            promote(builder, function);
        } else if !again {
            break census;
        }
    };
    if level == Level::Optimizing {
        if census.loops {
            hoist_invariants::hoist_within(function);
        }
        cse::merge(function);
        if census.aggregates {
            dead_stores::remove_within(function);
        }
        if options.target == Target::Spirv {
            dead_components::remove_within(function);
        }
    }
}
