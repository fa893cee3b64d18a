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
}

/// A shader model: its major and minor number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ShaderModel(pub u8, pub u8);

impl ShaderModel {
    pub const OLDEST: Self = Self(6, 0);
    pub const NEWEST: Self = Self(6, 8);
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
        Some(Self { stage, model: ShaderModel(major.parse().ok()?, minor.parse().ok()?) })
    }
}

impl Default for Profile {
    fn default() -> Self {
        Self { stage: Stage::Compute, model: ShaderModel::OLDEST }
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}_{}_{}", self.stage.prefix(), self.model.0, self.model.1)
    }
}

serialize_as_text!(Profile: Profile::parse, Stage: Stage::from_word);
