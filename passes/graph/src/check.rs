//! Holding passes to what they declare.

use crate::{Fact, Facts, Pass, PassGraph, Run};
use hlsl_ir::{Module, Result};
use hlsl_language::Options;

/// A test of a fact, whose error points at what breaks it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Check {
    pub fact: Fact,
    /// Leaves the module as it is.
    pub run: Run,
}

impl Check {
    /// The test `run` of a fact.
    pub const fn new(fact: Fact, run: Run) -> Self {
        Self { fact, run }
    }
}

impl PassGraph {
    /// Adds tests of facts. A fact without one is taken on trust.
    #[must_use]
    pub fn with_checks(mut self, checks: impl IntoIterator<Item = Check>) -> Self {
        self.checks.extend(checks);
        self
    }

    /// The tests that were added.
    pub fn checks(&self) -> &[Check] {
        &self.checks
    }

    /// Tests a fact on the IR, whatever the module records. `lead` makes the start of the error's text.
    pub fn check(&self, fact: Fact, module: Module<'_>, options: &Options, lead: impl Fn() -> String) -> Result {
        let mut checks = self.checks.iter().filter(|check| check.fact == fact);
        checks.try_for_each(|check| (check.run)(module, options)).map_err(|mut error| {
            error.message.text = format!("{}: {}", lead(), error.message.text);
            error
        })
    }

    /// Runs a pass on IR that may have been written by hand, and records the facts that follow.
    ///
    /// Beforehand it tests what the pass needs and what the module claims. Afterwards it tests all that should hold, so
    /// that it finds a pass that fails to establish a fact, or destroys one without saying so.
    pub fn run_checked(&self, pass: &Pass, module: Module<'_>, options: &Options) -> Result {
        self.check_around(pass, module, options, || (pass.run)(module, options))
    }

    /// As [`Self::run_checked`], for a caller that runs the pass itself.
    pub fn check_around(
        &self,
        pass: &Pass,
        module: Module<'_>,
        options: &Options,
        run: impl FnOnce() -> Result,
    ) -> Result {
        let (name, before) = (pass.name, Facts::of(module)?);
        for &fact in self.facts.iter().filter(|&fact| before.contains(*fact) || pass.needs.contains(fact)) {
            self.check(fact, module, options, || match self.provider(fact) {
                _ if before.contains(fact) => format!("the module records the fact '{fact}', which does not hold"),
                Some(provider) => format!("{name} needs the fact '{fact}', which {} establishes", provider.name),
                None => format!("{name} needs the fact '{fact}'"),
            })?;
        }
        run()?;
        let after = pass.facts_after(before);
        after.record(module);
        self.facts.iter().filter(|&&fact| after.contains(fact)).try_for_each(|&fact| {
            self.check(fact, module, options, || {
                format!("internal compiler error: '{fact}' does not hold after {name}")
            })
        })
    }
}
