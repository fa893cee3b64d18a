//! What passes can know about a module.

use hlsl_ir::{Attribute, Error, Module, Result};
use hlsl_language::{Keyword, keywords};

keywords! {
    /// A statement about a whole module. The words are the stored format of the `hlsl.facts` attribute.
    pub enum Fact {
        /// Entry functions have no arguments: they read and write stage variables, or parameters by their numbers.
        EntryPointsExpanded = "entry-points-expanded",
        /// No case of a switch falls into the next.
        NoFallthrough = "no-fallthrough",
        /// The limit of each `[unroll(n)]` is an exit of its loop.
        LoopsBounded = "loops-bounded",
        /// Only entry functions are left, and they call nothing.
        NoCalls = "no-calls",
        /// Mutable static globals have become variables of the entry functions, unless they are `persistent`.
        NoStatics = "no-statics",
        /// What goes into a `precise` value is no longer `fast`.
        PrecisePropagated = "precise-propagated",
        /// Splitting, promotion, folding and unrolling have run to a fixed point.
        Simplified = "simplified",
        /// No operation without effects is unused.
        NoDeadCode = "no-dead-code",

        /// Every handle names its resource directly.
        HandlesResolved = "handles-resolved",
        /// Streams, patches and mesh outputs are accessed through stage variables, and a payload is a global.
        StageObjectsLowered = "stage-objects-lowered",
        /// Buffers are accessed through the `resource` dialect alone. No pass destroys this.
        Resource = "resource",

        /// The target has a form for every intrinsic that is left.
        IntrinsicsExpanded = "intrinsics-expanded",
        /// Products that may be contracted with a sum have been.
        MultiplyAddsFused = "multiply-adds-fused",

        /// Each variable but a payload is a number or a flat array of numbers, and is accessed number by number.
        FlatMemory = "flat-memory",
        /// Element-wise operations and control flow handle only scalars.
        Scalarized = "scalarized",
        /// Only the resources that are used are left, and each has its Direct3D register.
        RegistersAssigned = "registers-assigned",
        /// The module is in the `dx` dialect, ready for export. No pass destroys this.
        Dx = "dx",

        /// Every resource has a descriptor set and a binding, and the heaps have become arrays of resources.
        DescriptorsAssigned = "descriptors-assigned",
        /// No scope is left, and every exit is one that SPIR-V allows.
        ExitsStructured = "exits-structured",
        /// The module is in the `spirv` dialect, ready for export. No pass destroys this.
        Spirv = "spirv",
    }
}

const _: () = assert!(Fact::ALL.len() <= u64::BITS as usize);

/// A set of facts.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Facts(u64);

const ATTRIBUTE: &str = "hlsl.facts";

impl Facts {
    /// The facts that a module records.
    pub fn of(module: Module<'_>) -> Result<Self> {
        let Some(attribute) = module.attribute(ATTRIBUTE) else { return Ok(Self::default()) };
        let malformed = |what: String| Error::new(module.location(), format!("malformed '{ATTRIBUTE}': {what}"));
        let fact = |item: Attribute<'_>| {
            item.as_text().and_then(Fact::from_word).ok_or_else(|| malformed(format!("{item} is not a fact")))
        };
        attribute.as_list().ok_or_else(|| malformed("expected a list".to_owned()))?.iter().map(fact).collect()
    }

    /// Replaces the facts that a module records with these.
    pub fn record(self, module: Module<'_>) {
        let context = module.context();
        module.set_attribute(ATTRIBUTE, context.list(self.iter().map(|fact| context.text(fact.word()))));
    }

    pub fn contains(self, fact: Fact) -> bool {
        self.0 & Self::bit(fact) != 0
    }

    #[must_use]
    pub fn with(self, facts: &[Fact]) -> Self {
        Self(facts.iter().fold(self.0, |bits, &fact| bits | Self::bit(fact)))
    }

    #[must_use]
    pub fn without(self, facts: &[Fact]) -> Self {
        Self(self.0 & !Self::default().with(facts).0)
    }

    /// The facts in their order of declaration.
    pub fn iter(self) -> impl Iterator<Item = Fact> {
        Fact::ALL.iter().copied().filter(move |&fact| self.contains(fact))
    }

    fn bit(fact: Fact) -> u64 {
        1 << fact.index()
    }
}

impl FromIterator<Fact> for Facts {
    fn from_iter<I: IntoIterator<Item = Fact>>(facts: I) -> Self {
        facts.into_iter().fold(Self::default(), |set, fact| set.with(&[fact]))
    }
}

impl std::fmt::Debug for Facts {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_set().entries(self.iter()).finish()
    }
}
