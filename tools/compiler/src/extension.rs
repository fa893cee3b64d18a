//! Passes and dialects from outside the project. `docs/tutorial.md` builds some.

use crate::pipeline;
use hlsl_ir::DialectTable;
use hlsl_pass_graph::{Check, Pass, PassGraph};

/// What a compiler has beside the project's own passes and dialects.
#[derive(Clone, Copy, Default)]
pub struct Extension {
    passes: &'static [Pass],
    checks: &'static [Check],
    dialects: &'static [&'static DialectTable],
}

impl Extension {
    pub const NONE: Self = Self::new(&[]);

    /// One of these passes replaces any of the project's that has its name or establishes the same fact.
    pub const fn new(passes: &'static [Pass]) -> Self {
        Self { passes, checks: &[], dialects: &[] }
    }

    #[must_use]
    pub const fn with_checks(self, checks: &'static [Check]) -> Self {
        Self { checks, ..self }
    }

    #[must_use]
    pub const fn with_dialects(self, dialects: &'static [&'static DialectTable]) -> Self {
        Self { dialects, ..self }
    }

    /// Every pass, with the tests of their facts.
    pub fn graph(self) -> PassGraph {
        let own = pipeline::PASSES.iter().copied().flatten().filter(|pass| self.names().all(|name| name != pass.name));
        let passes = self.passes.iter().chain(own).copied();
        PassGraph::new(passes).with_checks(pipeline::CHECKS.concat()).with_checks(self.checks.iter().copied())
    }

    /// Every dialect. The list is never freed, so this is for the `main` of a program.
    pub fn dialects(self) -> &'static [&'static DialectTable] {
        [pipeline::DIALECTS, self.dialects].concat().leak()
    }

    fn names(self) -> impl Iterator<Item = &'static str> {
        self.passes.iter().map(|pass| pass.name)
    }
}

impl PartialEq for Extension {
    fn eq(&self, other: &Self) -> bool {
        self.names().eq(other.names())
    }
}

impl std::fmt::Debug for Extension {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_list().entries(self.names()).finish()
    }
}
