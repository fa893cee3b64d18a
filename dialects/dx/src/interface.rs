//! What the declarations of a `dx` module say, as plain values: its entry point, resources and signatures.

use hlsl_language::{
    Access, Domain, Feedback, InputPrimitive, Normalization, Partitioning, RegisterClass, ResourceKind, Scalar,
    Topology, keywords,
};

/// The properties of the function that a shader starts in.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EntryPoint {
    pub name: String,
    /// The size of a thread group, in a stage that has groups.
    pub threads: Option<[u32; 3]>,
    pub wave_size: Option<WaveSize>,
    pub early_depth_stencil: bool,
    pub waves_include_helper_lanes: bool,
    /// In the language of root signatures.
    pub root_signature: Option<String>,
    pub input_primitive: Option<InputPrimitive>,
    pub topology: Option<Topology>,
    pub domain: Option<Domain>,
    pub partitioning: Option<Partitioning>,
    /// The control points of the patch that a hull or domain shader takes.
    pub input_vertices: u32,
    /// The most that a geometry or mesh shader gives, or a hull shader's control points.
    pub output_vertices: u32,
    pub output_primitives: u32,
    /// How many times a geometry shader runs for each primitive.
    pub instances: u32,
    pub max_tessellation_factor: f32,
    pub node: Option<hlsl_language::node::Node>,
}

/// The lane counts that a shader accepts. With a single count, `maximum` and `preferred` are 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WaveSize {
    pub minimum: u32,
    pub maximum: u32,
    pub preferred: u32,
}

/// A range of registers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Binding {
    pub space: u32,
    pub register: u32,
    /// None for an unbounded array.
    pub count: Option<u32>,
}

impl Binding {
    /// The register, and perhaps the space, of a library's resource that linking is to bind.
    pub const UNBOUND: u32 = u32::MAX;

    pub fn is_bound(self) -> bool {
        self.register != Self::UNBOUND
    }

    pub fn last_register(self) -> u32 {
        self.count.map_or(u32::MAX, |count| self.register.saturating_add(count.saturating_sub(1)))
    }
}

/// All that DXIL knows of a resource but its place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ResourceProperties {
    pub kind: ResourceKind,
    pub access: Access,
    /// The type of a texel's components.
    pub component: Option<Scalar>,
    /// How many components a texel has.
    pub components: u32,
    pub normalization: Option<Normalization>,
    /// The declared sample count of a multisampled texture, or 0.
    pub samples: u32,
    /// In bytes, the stride of a structured buffer or the size of a block of constants.
    pub size: u32,
    /// In bytes, the alignment of a structured buffer's elements, or 0.
    pub alignment: u32,
    pub feedback: Option<Feedback>,
    pub coherent: bool,
    pub counter: bool,
}

impl ResourceProperties {
    /// With nothing said of its contents.
    pub fn new(kind: ResourceKind, access: Access) -> Self {
        let (component, normalization, feedback, coherent, counter) = Default::default();
        let [components, samples, size, alignment] = [0; 4];
        Self {
            kind,
            access,
            component,
            components,
            normalization,
            samples,
            size,
            alignment,
            feedback,
            coherent,
            counter,
        }
    }

    pub fn class(&self) -> RegisterClass {
        self.kind.register_class(self.access)
    }
}

keywords! {
    /// What a signature element means to the pipeline, in the order of DXIL's numbers.
    pub enum SystemValue {
        Arbitrary = "arbitrary",
        VertexId = "SV_VertexID",
        InstanceId = "SV_InstanceID",
        Position = "SV_Position",
        RenderTargetArrayIndex = "SV_RenderTargetArrayIndex",
        ViewportArrayIndex = "SV_ViewportArrayIndex",
        ClipDistance = "SV_ClipDistance",
        CullDistance = "SV_CullDistance",
        OutputControlPointId = "SV_OutputControlPointID",
        DomainLocation = "SV_DomainLocation",
        PrimitiveId = "SV_PrimitiveID",
        GeometryInstanceId = "SV_GSInstanceID",
        SampleIndex = "SV_SampleIndex",
        IsFrontFace = "SV_IsFrontFace",
        Coverage = "SV_Coverage",
        InnerCoverage = "SV_InnerCoverage",
        Target = "SV_Target",
        Depth = "SV_Depth",
        DepthLessEqual = "SV_DepthLessEqual",
        DepthGreaterEqual = "SV_DepthGreaterEqual",
        StencilRef = "SV_StencilRef",
        DispatchThreadId = "SV_DispatchThreadID",
        GroupId = "SV_GroupID",
        GroupIndex = "SV_GroupIndex",
        GroupThreadId = "SV_GroupThreadID",
        TessellationFactor = "SV_TessFactor",
        InsideTessellationFactor = "SV_InsideTessFactor",
        ViewId = "SV_ViewID",
        Barycentrics = "SV_Barycentrics",
        ShadingRate = "SV_ShadingRate",
        CullPrimitive = "SV_CullPrimitive",
        StartVertexLocation = "SV_StartVertexLocation",
        StartInstanceLocation = "SV_StartInstanceLocation",
    }
}

impl SystemValue {
    pub fn is_depth(self) -> bool {
        matches!(self, Self::Depth | Self::DepthLessEqual | Self::DepthGreaterEqual)
    }
}

keywords! {
    /// How the rasterizer fills an element in, in the order of DXIL's numbers.
    pub enum Interpolation {
        Undefined = "undefined",
        Constant = "constant",
        Linear = "linear",
        Centroid = "centroid",
        NoPerspective = "no_perspective",
        NoPerspectiveCentroid = "no_perspective_centroid",
        Sample = "sample",
        NoPerspectiveSample = "no_perspective_sample",
    }
}

/// An input or output of a stage: rows of up to four scalars.
#[derive(Clone, Debug, PartialEq)]
pub struct SignatureElement {
    /// The name of the semantic, without an index.
    pub semantic: String,
    /// The semantic index of each row.
    pub indices: Vec<u32>,
    pub system_value: SystemValue,
    pub scalar: Scalar,
    pub columns: u32,
    pub interpolation: Interpolation,
    /// None for a system value that has a register of its own, such as depth.
    pub place: Option<Place>,
    /// The stream of a geometry shader's output. Each has registers of its own.
    pub stream: u32,
}

/// Where the first scalar of a signature element is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub register: u32,
    pub column: u32,
}

/// How many registers a signature has.
pub const SIGNATURE_REGISTERS: u32 = 32;

/// How many streams a geometry shader may have.
pub const STREAMS: u32 = 4;

impl SignatureElement {
    pub fn rows(&self) -> u32 {
        self.indices.len() as u32
    }

    /// The place of one scalar in the signature, counting four in each register.
    pub fn component(&self, row: u32, column: u32) -> Option<u32> {
        self.place.map(|place| 4 * (place.register + row) + place.column + column)
    }

    /// Whether this input makes a pixel shader run for each sample.
    pub fn needs_sample_frequency(&self) -> bool {
        self.system_value == SystemValue::SampleIndex
            || matches!(self.interpolation, Interpolation::Sample | Interpolation::NoPerspectiveSample)
    }
}
