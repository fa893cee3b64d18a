//! The pass graph, which derives every pipeline.
//!
//! A [`Pass`] declares the [`Fact`]s about the IR that it needs, establishes and destroys. A [`PassGraph`] turns the
//! facts that a module has and a [`Goal`] into the passes to run. A [`Check`] tests a fact on the IR.

mod check;
mod dot;
mod explain;
mod fact;
mod goal;
mod pass;
mod plan;

pub use check::Check;
pub use fact::{Fact, Facts};
pub use goal::{Goal, Lowering};
pub use pass::{Pass, Run};
pub use plan::{PassGraph, PlanError};
