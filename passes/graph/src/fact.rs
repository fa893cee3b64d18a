//! What passes can know about a module.

use hlsl_ir::{Error, Module, Result};
use std::collections::BTreeSet;

macro_rules! facts {
    ($(#[$meta:meta])* pub enum Fact { $($(#[$fact_meta:meta])* $fact:ident = $word:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Fact {
            $($(#[$fact_meta])* $fact,)*
            /// A fact of an extension. Its word has a dot, as in `"mine.lowered"`, which none of the project's has.
            Custom(&'static str),
        }

        enum Place { $($fact),* }

        impl Fact {
            pub(crate) const BUILT_IN: &[Self] = &[$(Self::$fact),*];

            /// How `hlsl.facts` and errors spell it.
            pub fn word(self) -> &'static str {
                match self {
                    $(Self::$fact => $word,)*
                    Self::Custom(word) => word,
                }
            }

            /// Its place in [`Self::BUILT_IN`].
            pub(crate) fn place(self) -> Option<usize> {
                match self {
                    $(Self::$fact => Some(Place::$fact as usize),)*
                    Self::Custom(_) => None,
                }
            }
        }
    };
}

facts! {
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

const _: () = assert!(Fact::BUILT_IN.len() <= u64::BITS as usize);

impl std::fmt::Display for Fact {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(self.word())
    }
}

/// A set of facts.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Facts {
    built_in: u64,
    custom: BTreeSet<String>,
}

const ATTRIBUTE: &str = "hlsl.facts";

impl Facts {
    /// The facts that a module records. Those of an extension are kept, whether or not this program has it.
    pub fn of(module: Module<'_>) -> Result<Self> {
        let mut facts = Self::default();
        let Some(attribute) = module.attribute(ATTRIBUTE) else { return Ok(facts) };
        let malformed = |what: String| Error::new(module.location(), format!("malformed '{ATTRIBUTE}': {what}"));
        for item in attribute.as_list().ok_or_else(|| malformed("expected a list".to_owned()))?.iter() {
            let word = item.as_text().unwrap_or_default();
            match Fact::BUILT_IN.iter().find(|fact| fact.word() == word) {
                Some(&fact) => facts = facts.with(&[fact]),
                None if word.contains('.') => _ = facts.custom.insert(word.to_owned()),
                None => return Err(malformed(format!("{item} is not a fact"))),
            }
        }
        Ok(facts)
    }

    /// Replaces the facts that a module records with these.
    pub fn record(&self, module: Module<'_>) {
        let context = module.context();
        module.set_attribute(ATTRIBUTE, context.list(self.words().map(|word| context.text(word))));
    }

    /// Whether a fact is in the set.
    pub fn contains(&self, fact: Fact) -> bool {
        fact.place().map_or_else(|| self.custom.contains(fact.word()), |place| self.built_in >> place & 1 != 0)
    }

    /// The set with these facts too.
    #[must_use]
    pub fn with(mut self, facts: &[Fact]) -> Self {
        for fact in facts {
            match fact.place() {
                Some(place) => self.built_in |= 1 << place,
                None => _ = self.custom.insert(fact.word().to_owned()),
            }
        }
        self
    }

    /// The set less these facts.
    #[must_use]
    pub fn without(mut self, facts: &[Fact]) -> Self {
        for fact in facts {
            match fact.place() {
                Some(place) => self.built_in &= !(1 << place),
                None => _ = self.custom.remove(fact.word()),
            }
        }
        self
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        let built_in = Fact::BUILT_IN.iter().filter(|&&fact| self.contains(fact)).map(|fact| fact.word());
        built_in.chain(self.custom.iter().map(String::as_str))
    }
}

impl FromIterator<Fact> for Facts {
    fn from_iter<I: IntoIterator<Item = Fact>>(facts: I) -> Self {
        facts.into_iter().fold(Self::default(), |set, fact| set.with(&[fact]))
    }
}

impl std::fmt::Debug for Facts {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_set().entries(self.words()).finish()
    }
}
