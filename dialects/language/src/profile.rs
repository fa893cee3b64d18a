//! Shader stages, shader models and the profiles that pair them.

use crate::{Keyword, keywords, keywords::serialize_as_text};
use std::fmt;

keywords! {
    /// A kind of shader, in the order of DXIL's numbers and spelt as in `[shader("…")]`.
    pub enum Stage {
        Pixel = "pixel",
        Vertex = "vertex",
        Geometry = "geometry",
        Hull = "hull",
        Domain = "domain",
        Compute = "compute",
        Library = "library",
        RayGeneration = "raygeneration",
        Intersection = "intersection",
        AnyHit = "anyhit",
        ClosestHit = "closesthit",
        Miss = "miss",
        Callable = "callable",
        Mesh = "mesh",
        Amplification = "amplification",
        Node = "node",
    }
}

const PREFIXES: [(Stage, &str); 9] = [
    (Stage::Pixel, "ps"),
    (Stage::Vertex, "vs"),
    (Stage::Geometry, "gs"),
    (Stage::Hull, "hs"),
    (Stage::Domain, "ds"),
    (Stage::Compute, "cs"),
    (Stage::Library, "lib"),
    (Stage::Mesh, "ms"),
    (Stage::Amplification, "as"),
];

impl Stage {
    /// How a profile spells this stage. Stages with no profile of their own live in libraries.
    pub fn prefix(self) -> &'static str {
        PREFIXES.iter().find(|(stage, _)| *stage == self).map_or("lib", |(_, prefix)| prefix)
    }

    /// Whether this is one of the six stages of a ray-tracing pipeline.
    pub fn is_ray_tracing(self) -> bool {
        (Self::RayGeneration..=Self::Callable).contains(&self)
    }

    /// Whether the stage is called as a function is, with arguments in place of semantics.
    pub fn takes_arguments(self) -> bool {
        self == Self::Library || self.is_ray_tracing()
    }
}

/// A shader model: its major and minor number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ShaderModel(pub u8, pub u8);

impl ShaderModel {
    /// The first that is supported.
    pub const OLDEST: Self = Self(6, 0);
    /// The last that is supported.
    pub const NEWEST: Self = Self(6, 8);
    /// The `6_x` of a library that is only for linking, and may use all that there is. DXIL numbers it so.
    pub const OFFLINE: Self = Self(6, 15);
}

impl fmt::Display for ShaderModel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{}", self.0, self.1)
    }
}

/// What `-T` names, such as `cs_6_0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Profile {
    pub stage: Stage,
    pub model: ShaderModel,
}

impl Profile {
    /// Reads the spelling only; the shader model may be one that is not supported.
    pub fn parse(text: &str) -> Option<Self> {
        let (prefix, model) = text.split_once('_')?;
        let (major, minor) = model.split_once('_')?;
        let stage = PREFIXES.iter().find(|(_, candidate)| *candidate == prefix)?.0;
        let minor =
            if minor == "x" && stage == Stage::Library { ShaderModel::OFFLINE.1 } else { minor.parse().ok()? };
        Some(Self { stage, model: ShaderModel(major.parse().ok()?, minor) })
    }

    /// Whether it is a `lib` profile.
    pub fn is_library(self) -> bool {
        self.stage == Stage::Library
    }

    /// Whether this compiler knows its shader model.
    pub fn is_supported(self) -> bool {
        (ShaderModel::OLDEST..=ShaderModel::NEWEST).contains(&self.model)
            || self.is_library() && self.model == ShaderModel::OFFLINE
    }
}

impl Default for Profile {
    fn default() -> Self {
        Self { stage: Stage::Compute, model: ShaderModel::OLDEST }
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.model {
            ShaderModel::OFFLINE if self.is_library() => formatter.write_str("lib_6_x"),
            ShaderModel(major, minor) => write!(formatter, "{}_{major}_{minor}", self.stage.prefix()),
        }
    }
}

serialize_as_text!(Profile: Profile::parse, Stage: Stage::from_word);
