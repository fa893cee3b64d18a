//! The passes that take a module from the `resource` stage to the `dx` dialect.

mod flatten_memory;
mod lower;
mod rearrange;
mod registers;
mod scalarize;
mod signature;

use hlsl_pass_graph::{Check, Fact, Pass};

const CLEANLINESS: &[Fact] = &[Fact::Simplified, Fact::NoDeadCode];

/// The passes, each with the facts that it needs and establishes.
pub const PASSES: &[Pass] = &[
    Pass::new("hlsl-flatten-memory", "Turn each variable into flat arrays of numbers", flatten_memory::run)
        .needs(&[Fact::Resource, Fact::NoDeadCode])
        .establishes(&[Fact::FlatMemory])
        .destroys(CLEANLINESS),
    Pass::new("hlsl-scalarize", "Compute vectors, matrices, arrays and structs scalar by scalar", scalarize::run)
        .needs(&[Fact::Resource, Fact::IntrinsicsExpanded, Fact::FlatMemory])
        .establishes(&[Fact::Scalarized])
        .destroys(CLEANLINESS),
    Pass::new("resource-assign-registers", "Drop unused resources and give the others registers", registers::run)
        .needs(&[Fact::Scalarized, Fact::NoDeadCode])
        .wants(&[Fact::Simplified])
        .establishes(&[Fact::RegistersAssigned]),
    Pass::new("lower-to-dx", "Lower a scalarized shader to the dx dialect", lower::run)
        .needs(&[Fact::Resource, Fact::IntrinsicsExpanded, Fact::FlatMemory, Fact::Scalarized, Fact::RegistersAssigned])
        .establishes(&[Fact::Dx]),
];

/// What tests each of those facts on a module.
pub const CHECKS: &[Check] = &[
    Check::new(Fact::FlatMemory, flatten_memory::check),
    Check::new(Fact::Scalarized, scalarize::check),
    Check::new(Fact::RegistersAssigned, registers::check),
    Check::new(Fact::Dx, lower::check),
];
