//! The declaration of a pass.

use crate::{Fact, Facts};
use hlsl_ir::Module;
use hlsl_language::Options;

/// The body of a pass or of a check.
pub type Run = fn(Module<'_>, &Options) -> hlsl_ir::Result;

/// A transformation of a module, with what it assumes and what it leaves behind.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Pass {
    /// The flag of `hlsl-opt`, without the dashes.
    pub name: &'static str,
    /// One line for `--help`.
    pub summary: &'static str,
    /// The body, which may assume what the pass needs.
    pub run: Run,
    /// See [`Self::needs()`].
    pub needs: &'static [Fact],
    /// See [`Self::wants()`].
    pub wants: &'static [Fact],
    /// See [`Self::establishes()`].
    pub establishes: &'static [Fact],
    /// See [`Self::destroys()`].
    pub destroys: &'static [Fact],
    /// See [`Self::precedes()`].
    pub precedes: &'static [Fact],
}

impl Pass {
    /// A pass that assumes nothing and changes no fact.
    pub const fn new(name: &'static str, summary: &'static str, run: Run) -> Self {
        Self { name, summary, run, needs: &[], wants: &[], establishes: &[], destroys: &[], precedes: &[] }
    }

    /// What must hold before the pass runs. Where nothing else decides, these are established in the order given.
    #[must_use]
    pub const fn needs(self, needs: &'static [Fact]) -> Self {
        Self { needs, ..self }
    }

    /// What should also hold first when optimising. The pass is correct without it.
    #[must_use]
    pub const fn wants(self, wants: &'static [Fact]) -> Self {
        Self { wants, ..self }
    }

    /// What holds after the pass.
    #[must_use]
    pub const fn establishes(self, establishes: &'static [Fact]) -> Self {
        Self { establishes, ..self }
    }

    /// What may have stopped holding after the pass.
    #[must_use]
    pub const fn destroys(self, destroys: &'static [Fact]) -> Self {
        Self { destroys, ..self }
    }

    /// Puts the pass into every plan that establishes one of these facts, before the pass that does. It is how a pass
    /// from outside gets planned, since no pass of the project needs what it establishes.
    #[must_use]
    pub const fn precedes(self, precedes: &'static [Fact]) -> Self {
        Self { precedes, ..self }
    }

    /// The facts that hold once this pass has run on a module with the given ones.
    pub fn facts_after(&self, facts: Facts) -> Facts {
        facts.without(self.destroys).with(self.establishes)
    }
}
