//! Passes and dialects from outside the project.

use crate::pipeline;
use hlsl_ir::DialectTable;
use hlsl_pass_graph::{Check, Pass, PassGraph};
use std::sync::{Mutex, PoisonError};

/// What a compiler has beside the project's own passes and dialects. `docs/tutorial.md` builds one.
///
/// ```
/// use hlsl_mlir::builder::ir;
/// use hlsl_mlir::{Extension, NoIncludes, Settings, Source};
/// use hlsl_pass_graph::{Fact, Pass};
///
/// const PASSES: &[Pass] = &[Pass::new("refuse", "Refuse every shader", |module, _| {
///     Err(ir::Error::new(module.location(), "not today"))
/// })
/// .establishes(&[Fact::Custom("refused")])
/// .precedes(&[Fact::Resource])];
///
/// let mut settings = Settings::from_flags(["-T", "cs_6_0"])?;
/// settings.extension = Extension::new(PASSES);
/// let source = Source { name: "empty.hlsl", contents: b"[numthreads(1, 1, 1)] void main() {}" };
/// let error = hlsl_mlir::compile(source, &settings, &mut NoIncludes).unwrap_err();
/// assert_eq!(error.diagnostics[0].message(), "not today");
/// # Ok::<(), hlsl_mlir::UsageError>(())
/// ```
#[derive(Clone, Copy, Default)]
pub struct Extension {
    passes: &'static [Pass],
    checks: &'static [Check],
    dialects: &'static [&'static DialectTable],
}

impl Extension {
    /// The project's own passes and dialects, and no more.
    pub const NONE: Self = Self::new(&[]);

    /// One of these passes replaces any of the project's that has its name or establishes the same fact.
    pub const fn new(passes: &'static [Pass]) -> Self {
        Self { passes, checks: &[], dialects: &[] }
    }

    /// With tests of the facts that its passes establish, which debug builds and `hlsl-opt` run.
    #[must_use]
    pub const fn with_checks(self, checks: &'static [Check]) -> Self {
        Self { checks, ..self }
    }

    /// With dialects, so that IR that has their operations can be read.
    #[must_use]
    pub const fn with_dialects(self, dialects: &'static [&'static DialectTable]) -> Self {
        Self { dialects, ..self }
    }

    /// Every pass, the project's too, with the tests of their facts.
    pub fn graph(self) -> PassGraph {
        let own = pipeline::PASSES.iter().copied().flatten().filter(|pass| self.names().all(|name| name != pass.name));
        let passes = self.passes.iter().chain(own).copied();
        PassGraph::new(passes).with_checks(pipeline::CHECKS.concat()).with_checks(self.checks.iter().copied())
    }

    /// Every dialect, the project's too.
    pub fn dialects(self) -> &'static [&'static DialectTable] {
        // MLIR needs a list that lasts, so each extension's is made once and kept.
        static LISTS: Mutex<Vec<&[&DialectTable]>> = Mutex::new(Vec::new());

        if self.dialects.is_empty() {
            return pipeline::DIALECTS;
        }
        let wanted = [pipeline::DIALECTS, self.dialects].concat();
        let addresses = |list: &[&DialectTable]| Vec::from_iter(list.iter().map(|&table| std::ptr::from_ref(table)));
        let mut lists = LISTS.lock().unwrap_or_else(PoisonError::into_inner);
        lists.iter().copied().find(|list| addresses(list) == addresses(&wanted)).unwrap_or_else(|| {
            let list = &*wanted.leak();
            lists.push(list);
            list
        })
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
