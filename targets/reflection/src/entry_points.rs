//! Entry points and their signatures.

use crate::{ScalarType, is_default, words};
use hlsl_language::{Domain, InputPrimitive, Partitioning, Stage, Topology};
use serde::{Deserialize, Serialize};

/// An entry point, or with [`Stage::Library`] an exported function. What its stage does not have is `None` or empty.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EntryPoint {
    /// The name by which a pipeline asks for it.
    pub name: String,
    pub stage: Stage,
    /// The places in [`Reflection::resources`](crate::Reflection::resources) of those that it uses.
    pub resources: Vec<usize>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub thread_group_size: Option<[u32; 3]>,
    /// DXIL only.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wave_size: Option<WaveSize>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub early_depth_stencil: bool,
    #[serde(default, skip_serializing_if = "is_default", with = "words::optional")]
    pub input_primitive: Option<InputPrimitive>,
    #[serde(default, skip_serializing_if = "is_default", with = "words::optional")]
    pub output_topology: Option<Topology>,
    #[serde(default, skip_serializing_if = "is_default", with = "words::optional")]
    pub domain: Option<Domain>,
    #[serde(default, skip_serializing_if = "is_default", with = "words::optional")]
    pub partitioning: Option<Partitioning>,
    /// The vertices of the primitive, or the control points of the patch, that it takes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub input_vertices: Option<u32>,
    /// The most that a geometry or mesh shader gives, or a hull shader's control points.
    #[serde(default, skip_serializing_if = "is_default")]
    pub output_vertices: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub output_primitives: Option<u32>,
    /// How many times a geometry shader runs for each primitive.
    #[serde(default, skip_serializing_if = "is_default")]
    pub instances: Option<u32>,
    /// DXIL only: the bytes of a ray's or a mesh shader's payload, or of a callable shader's parameter.
    #[serde(default, skip_serializing_if = "is_default")]
    pub payload_size: Option<u32>,
    /// DXIL only: the bytes of a hit's attributes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub attribute_size: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub inputs: Vec<Parameter>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub outputs: Vec<Parameter>,
    /// What a hull shader gives, or a domain shader takes, once for each patch.
    #[serde(default, skip_serializing_if = "is_default")]
    pub patch_constants: Vec<Parameter>,
    /// What a mesh shader gives for each primitive.
    #[serde(default, skip_serializing_if = "is_default")]
    pub primitive_outputs: Vec<Parameter>,
}

impl EntryPoint {
    pub(crate) fn new(name: String, stage: Stage) -> Self {
        Self {
            name,
            stage,
            resources: Vec::new(),
            thread_group_size: None,
            wave_size: None,
            early_depth_stencil: false,
            input_primitive: None,
            output_topology: None,
            domain: None,
            partitioning: None,
            input_vertices: None,
            output_vertices: None,
            output_primitives: None,
            instances: None,
            payload_size: None,
            attribute_size: None,
            inputs: Vec::new(),
            outputs: Vec::new(),
            patch_constants: Vec::new(),
            primitive_outputs: Vec::new(),
        }
    }
}

/// The numbers of lanes that a shader accepts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WaveSize {
    pub minimum: u32,
    pub maximum: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub preferred: Option<u32>,
}

/// An input or output of a stage: rows of one to four scalars.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Parameter {
    /// Without its index. Empty for a built-in that stands for no semantic.
    pub semantic: String,
    /// Of the first row.
    pub semantic_index: u32,
    /// Such as `SV_Position`, however the source spells it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub system_value: Option<String>,
    /// SPIR-V only: the name of its `BuiltIn`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub builtin: Option<String>,
    /// The register or location of the first row. Each further row takes the next.
    #[serde(default, skip_serializing_if = "is_default")]
    pub location: Option<u32>,
    /// The first that it takes of the location's four components.
    #[serde(default, skip_serializing_if = "is_default")]
    pub component: u32,
    pub scalar: ScalarType,
    pub components: u32,
    pub rows: u32,
    /// Of a geometry shader's output.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stream: u32,
}
