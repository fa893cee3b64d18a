//! Lowering from `resource` to `spirv`.

mod descriptors;
mod exits;
mod lower;
mod names;

use hlsl_pass_graph::{Check, Fact, Pass};

pub const PASSES: &[Pass] = &[
    Pass::new("spirv-assign-descriptors", "Give every resource a descriptor set and a binding", descriptors::run)
        .needs(&[Fact::Resource, Fact::IntrinsicsExpanded, Fact::NoDeadCode])
        .wants(&[Fact::Simplified])
        .establishes(&[Fact::DescriptorsAssigned]),
    Pass::new("spirv-structure-exits", "Turn scopes and far exits into what SPIR-V allows", exits::run)
        .needs(&[Fact::Resource, Fact::NoFallthrough, Fact::IntrinsicsExpanded, Fact::NoDeadCode])
        .wants(&[Fact::Simplified, Fact::MultiplyAddsFused])
        .establishes(&[Fact::ExitsStructured])
        .destroys(&[Fact::Simplified, Fact::NoDeadCode]),
    Pass::new("lower-to-spirv", "Lower everything to the spirv dialect", lower::run)
        .needs(&[Fact::Resource, Fact::IntrinsicsExpanded, Fact::DescriptorsAssigned, Fact::ExitsStructured])
        .establishes(&[Fact::Spirv])
        .destroys(&[Fact::Simplified, Fact::NoDeadCode]),
];

pub const CHECKS: &[Check] = &[
    Check::new(Fact::DescriptorsAssigned, descriptors::check),
    Check::new(Fact::ExitsStructured, exits::check),
    Check::new(Fact::Spirv, lower::check),
];
