//! Lowering from `hlsl` to `resource`: the last steps that are the same for both targets.

mod accesses;
mod entry_points;
mod handles;
mod interface;
mod library;
mod names;
mod port;
mod stages;

use hlsl_pass_graph::{Check, Fact, Pass};

/// The passes of this crate, for a [`PassGraph`](hlsl_pass_graph::PassGraph).
pub const PASSES: &[Pass] = &[
    Pass::new(
        "hlsl-expand-entry-points",
        "Turn the parameters of entry points into stage variables",
        entry_points::run,
    )
    .establishes(&[Fact::EntryPointsExpanded])
    .destroys(&[Fact::NoCalls, Fact::Simplified, Fact::NoDeadCode]),
    Pass::new("resource-resolve-handles", "Make every handle name its resource directly", handles::run)
        .needs(&[Fact::EntryPointsExpanded, Fact::NoCalls, Fact::NoStatics, Fact::Simplified, Fact::NoDeadCode])
        .establishes(&[Fact::HandlesResolved])
        .destroys(&[Fact::Simplified, Fact::NoDeadCode]),
    Pass::new("hlsl-lower-stage-objects", "Lower streams, patches, mesh outputs and payloads", stages::run)
        .needs(&[Fact::HandlesResolved])
        .establishes(&[Fact::StageObjectsLowered])
        .destroys(&[Fact::PrecisePropagated, Fact::Simplified, Fact::NoDeadCode]),
    Pass::new(
        "lower-to-resource",
        "Turn accesses through pointers into resources into resource operations",
        accesses::run,
    )
    .needs(&[Fact::HandlesResolved, Fact::StageObjectsLowered])
    .establishes(&[Fact::Resource])
    .destroys(&[Fact::Simplified, Fact::NoDeadCode]),
];

/// The tests of the facts that they establish.
pub const CHECKS: &[Check] = &[
    Check::new(Fact::EntryPointsExpanded, entry_points::check),
    Check::new(Fact::HandlesResolved, handles::check),
    Check::new(Fact::StageObjectsLowered, stages::check),
    Check::new(Fact::Resource, accesses::check),
];
