//! The passes that every target shares. Each opens with a comment that shows what it does.
//!
//! `hlsl-simplify` runs most of them, to a fixed point; those are also passes of their own, for `hlsl-opt`. Every pass
//! goes through the IR in the order of its text wherever it makes operations, so use lists never decide its output.

mod bound_loops;
mod census;
mod cse;
mod dce;
mod dead_components;
mod dead_stores;
mod expand_intrinsics;
mod fold;
mod forward_copies;
mod fuse_multiply_add;
mod hoist_invariants;
mod inline;
mod localize_statics;
mod lower_fallthrough;
mod pointers;
mod promote;
mod propagate_precise;
mod simplify;
mod split_aggregates;
mod structure;
mod unroll;

use hlsl_pass_graph::{Check, Fact::*, Pass};

/// The passes of this crate, for a [`PassGraph`](hlsl_pass_graph::PassGraph).
pub const PASSES: &[Pass] = &[
    Pass::new("hlsl-lower-fallthrough", "Merge the cases that fall into one another", lower_fallthrough::run)
        .establishes(&[NoFallthrough])
        .destroys(&[Simplified, NoDeadCode]),
    Pass::new("hlsl-bound-loops", "Make the limit of `[unroll(n)]` an exit of its loop", bound_loops::run)
        .establishes(&[LoopsBounded])
        .destroys(&[Simplified, NoDeadCode]),
    Pass::new("hlsl-inline", "Inline every call", inline::run)
        .needs(&[EntryPointsExpanded, NoFallthrough, LoopsBounded])
        .establishes(&[NoCalls])
        .destroys(&[Simplified, NoDeadCode]),
    Pass::new("hlsl-localize-statics", "Make static globals variables of the entry points", localize_statics::run)
        .needs(&[NoCalls])
        .establishes(&[NoStatics])
        .destroys(&[Simplified, NoDeadCode]),
    Pass::new("hlsl-dce", "Remove what no effect depends on", dce::run).establishes(&[NoDeadCode]),
    Pass::new("hlsl-simplify", "Split, promote, fold and unroll to a fixed point, then clean up", simplify::run)
        .needs(&[NoFallthrough, LoopsBounded, NoCalls, NoStatics])
        .establishes(&[Simplified, PrecisePropagated, NoDeadCode]),
    Pass::new("hlsl-expand-intrinsics", "Rewrite the intrinsics that the target lacks", expand_intrinsics::run)
        .needs(&[Resource])
        .establishes(&[IntrinsicsExpanded])
        .destroys(&[Simplified, NoDeadCode]),
    Pass::new(
        "hlsl-split-aggregates",
        "Give the parts of structs and arrays their own variables",
        split_aggregates::run,
    )
    .destroys(&[Simplified, NoDeadCode]),
    Pass::new("hlsl-promote", "Turn variables into SSA values", promote::run)
        .needs(&[NoFallthrough, LoopsBounded])
        .destroys(&[Simplified, NoDeadCode]),
    Pass::new("hlsl-forward-copies", "Read arrays where they are, in place of copies", forward_copies::run)
        .needs(&[NoCalls])
        .destroys(&[Simplified, NoDeadCode]),
    Pass::new("hlsl-propagate-precise", "Take `fast` from what goes into a `precise` value", propagate_precise::run)
        .needs(&[NoCalls])
        .establishes(&[PrecisePropagated]),
    Pass::new("hlsl-fold", "Fold operations and constant control flow", fold::run)
        .needs(&[NoFallthrough, NoCalls, PrecisePropagated])
        .destroys(&[NoDeadCode]),
    Pass::new("hlsl-unroll", "Unroll the loops that ask for it, need it or are small", unroll::run)
        .needs(&[LoopsBounded])
        .destroys(&[Simplified, NoDeadCode]),
    Pass::new("hlsl-fuse-multiply-add", "Make `mad` of a `fast` product and sum", fuse_multiply_add::run)
        .needs(&[IntrinsicsExpanded, PrecisePropagated])
        .wants(&[Simplified])
        .establishes(&[MultiplyAddsFused]),
    Pass::new(
        "hlsl-hoist-invariants",
        "Compute before a loop what is the same in each iteration",
        hoist_invariants::run,
    ),
    Pass::new("hlsl-cse", "Merge operations that give the same results", cse::run),
    Pass::new("hlsl-remove-dead-stores", "Remove the stores to variables that nothing can read", dead_stores::run)
        .needs(&[NoFallthrough])
        .destroys(&[NoDeadCode]),
    Pass::new("hlsl-remove-dead-components", "Stop computing the unused components of vectors", dead_components::run)
        .needs(&[NoFallthrough])
        .destroys(&[Simplified, NoDeadCode]),
];

/// The tests of the facts that they establish.
pub const CHECKS: &[Check] = &[
    Check::new(NoFallthrough, lower_fallthrough::check),
    Check::new(LoopsBounded, bound_loops::check),
    Check::new(NoCalls, inline::check),
    Check::new(NoStatics, localize_statics::check),
    Check::new(PrecisePropagated, propagate_precise::check),
    Check::new(NoDeadCode, dce::check),
    Check::new(IntrinsicsExpanded, expand_intrinsics::check),
];
