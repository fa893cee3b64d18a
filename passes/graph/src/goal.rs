//! Where a pipeline ends.

use crate::Fact;
use hlsl_language::{Target, keywords};

keywords! {
    /// A dialect that a module can be lowered to.
    pub enum Lowering {
        Resource = "resource",
        Dx = "dx",
        Spirv = "spirv",
    }
}

impl Lowering {
    /// The binary format that this dialect is exported as.
    pub fn target(self) -> Option<Target> {
        match self {
            Self::Resource => None,
            Self::Dx => Some(Target::Dxil),
            Self::Spirv => Some(Target::Spirv),
        }
    }

    /// The facts to reach, one after the other. Both targets share the way to the first.
    pub(crate) fn milestones(self) -> &'static [Fact] {
        match self {
            Self::Resource => &[Fact::Resource],
            Self::Dx => &[Fact::Resource, Fact::Dx],
            Self::Spirv => &[Fact::Resource, Fact::Spirv],
        }
    }
}

impl From<Target> for Lowering {
    fn from(target: Target) -> Self {
        match target {
            Target::Dxil => Self::Dx,
            Target::Spirv => Self::Spirv,
        }
    }
}

/// A dialect to reach at an optimisation level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goal {
    pub lowering: Lowering,
    /// Above 0, what a pass [wants](crate::Pass::wants) is planned like what it needs.
    pub optimization: u8,
}
