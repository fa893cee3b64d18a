//! The pass graph, which derives every pipeline.
//!
//! A [`Pass`] declares the [`Fact`]s about the IR that it needs, establishes and destroys. A [`PassGraph`] turns the
//! facts that a module has and a [`Goal`] into the passes to run.

mod dot;
mod fact;
mod goal;
mod pass;
mod plan;

pub use fact::{Fact, Facts};
pub use goal::{Goal, Lowering};
pub use pass::Pass;
pub use plan::{PassGraph, PlanError};
