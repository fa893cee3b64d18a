//! Repeats the passes that feed one another, until none has more to do: unrolling makes indices constant, which lets
//! arrays be split and promoted, which gives more to fold and perhaps the bound of another loop.
//!
//! All of that is needed to know which resource each handle is, so it runs at every level. Only merging, and the folds
//! and unrolling that are for speed alone, wait for `-O1`.

use crate::fold::fold_within;
use crate::structure::functions;
use crate::{cse, dce, forward_copies, promote::promote, propagate_precise, split_aggregates::split, unroll};
use hlsl_dialect::Builder;
use hlsl_ir::{Module, Op, Result};
use hlsl_language::Options;
use rustc_hash::FxHashMap;

pub fn run(module: Module<'_>, options: &Options) -> Result {
    let mut symbols = module.symbols();
    functions(module).for_each(|function| simplify(function, &mut symbols, options));
    dce::run(module, options)
}

fn simplify<'c>(function: Op<'c>, symbols: &mut FxHashMap<&'c str, Op<'c>>, options: &Options) {
    let builder = &mut Builder::new(function);
    let optimize = options.optimization > 0;
    split(builder, function);
    promote(builder, function);
    if propagate_precise::has_precise(function) {
        // Once parts are forwarded, one precise member of a struct no longer seems to depend on all the others.
        fold_within(builder, function, symbols, false);
        propagate_precise::propagate(function);
    }
    let mut budget = unroll::BUDGET;
    loop {
        let mut again = fold_within(builder, function, symbols, optimize);
        let mut clean = |scope| _ = fold_within(builder, scope, symbols, optimize);
        again |= unroll::unroll_within(function, options, &mut budget, &mut clean);
        if split(builder, function) {
            promote(builder, function);
        } else if !again && !forward_copies::forward(builder, function, symbols) {
            break;
        }
    }
    if optimize {
        cse::merge(function);
    }
}
