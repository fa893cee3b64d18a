//! The numbers that DXIL and Direct3D have for kinds of resources, for types and for primitives.

use hlsl_dx_dialect::{EntryPoint, ResourceProperties, SystemValue};
use hlsl_language::node::{NodeKind, NodePort};
use hlsl_language::{
    Access, Domain, InputPrimitive, Keyword, Normalization, RegisterClass, ResourceKind, Scalar, Stage, Topology,
};

/// The order in which Direct3D lists the resources of a shader.
pub const BINDING_ORDER: [RegisterClass; 4] = [
    RegisterClass::ConstantBuffer,
    RegisterClass::Sampler,
    RegisterClass::ShaderResource,
    RegisterClass::UnorderedAccess,
];

pub(crate) const GROUPSHARED_ADDRESS_SPACE: u32 = 3;

/// The one mode of `Barrier` that needs no thread group.
pub(crate) const DEVICE_FENCE: u32 = 2;

/// The register of a signature element that has none.
pub(crate) const NO_REGISTER: u32 = u32::MAX;

pub(crate) fn resource_kind(kind: ResourceKind) -> u32 {
    match kind {
        ResourceKind::Texture1D => 1,
        ResourceKind::Texture2D => 2,
        ResourceKind::Texture2DMultisampled => 3,
        ResourceKind::Texture3D => 4,
        ResourceKind::TextureCube => 5,
        ResourceKind::Texture1DArray => 6,
        ResourceKind::Texture2DArray => 7,
        ResourceKind::Texture2DMultisampledArray => 8,
        ResourceKind::TextureCubeArray => 9,
        ResourceKind::TypedBuffer => 10,
        ResourceKind::ByteAddressBuffer => 11,
        ResourceKind::StructuredBuffer | ResourceKind::AppendBuffer | ResourceKind::ConsumeBuffer => 12,
        ResourceKind::ConstantBuffer => 13,
        ResourceKind::Sampler | ResourceKind::ComparisonSampler => 14,
        ResourceKind::TextureBuffer => 15,
        ResourceKind::AccelerationStructure => 16,
        ResourceKind::FeedbackTexture2D => 17,
        ResourceKind::FeedbackTexture2DArray => 18,
        // Only Vulkan has these, and 0 is the invalid kind.
        ResourceKind::SubpassInput | ResourceKind::SubpassInputMultisampled => 0,
    }
}

/// A scalar type in metadata.
pub(crate) fn component_type(scalar: Scalar) -> u32 {
    match scalar {
        Scalar::Bool => 1,
        Scalar::I16 => 2,
        Scalar::U16 => 3,
        Scalar::I32 => 4,
        Scalar::U32 => 5,
        Scalar::I64 => 6,
        Scalar::U64 => 7,
        Scalar::F16 => 8,
        Scalar::F32 => 9,
        Scalar::F64 => 10,
    }
}

/// The type of a texel's components. A 64-bit one is stored as two `uint`s.
pub(crate) fn texel_type(properties: &ResourceProperties) -> u32 {
    let untyped = if properties.kind == ResourceKind::AccelerationStructure { Scalar::I32 } else { Scalar::U32 };
    match (properties.component.unwrap_or(untyped), properties.normalization) {
        (Scalar::F16, Some(Normalization::Signed)) => 11,
        (Scalar::F16, Some(Normalization::Unsigned)) => 12,
        (Scalar::F32, Some(Normalization::Signed)) => 13,
        (Scalar::F32, Some(Normalization::Unsigned)) => 14,
        (Scalar::Bool | Scalar::I64 | Scalar::U64 | Scalar::F64, _) => component_type(Scalar::U32),
        (scalar, _) => component_type(scalar),
    }
}

/// A scalar type in the container's signatures.
pub(crate) fn register_type(scalar: Scalar) -> u32 {
    match scalar {
        Scalar::Bool | Scalar::U32 => 1,
        Scalar::I32 => 2,
        Scalar::F32 => 3,
        Scalar::U16 => 4,
        Scalar::I16 => 5,
        Scalar::F16 => 6,
        Scalar::U64 => 7,
        Scalar::I64 => 8,
        Scalar::F64 => 9,
    }
}

/// The two words with which `annotateHandle` describes a resource.
pub(crate) fn annotation(properties: &ResourceProperties) -> [u32; 2] {
    let kind = properties.kind;
    let base_alignment = properties.alignment.checked_ilog2().unwrap_or(0);
    let flags = [
        properties.class() == RegisterClass::UnorderedAccess,
        properties.access == Access::Ordered,
        properties.coherent,
        properties.counter || kind == ResourceKind::ComparisonSampler,
    ];
    let flags = (12..).zip(flags).fold(0, |word, (bit, set)| word | u32::from(set) << bit);
    let detail = match properties.feedback {
        Some(feedback) => feedback.index() as u32,
        None if kind.has_texels() => texel_type(properties) | properties.components << 8 | properties.samples << 16,
        None => properties.size,
    };
    [resource_kind(kind) | base_alignment << 8 | flags, detail]
}

/// What a stage gives: a list or strip of a geometry shader, a mesh's primitive, or the tessellator's.
pub fn topology(entry: &EntryPoint, stage: Stage) -> u32 {
    match (stage, entry.topology) {
        (_, None) | (Stage::Mesh, Some(Topology::Point)) => 0,
        (Stage::Geometry, Some(Topology::Line)) => 3,
        (Stage::Geometry, Some(Topology::Triangle)) => 5,
        (Stage::Mesh, Some(Topology::Line)) | (_, Some(Topology::Point)) => 1,
        (_, Some(Topology::Line | Topology::Triangle)) => 2,
        (_, Some(Topology::Clockwise)) => 3,
        (_, Some(Topology::CounterClockwise)) => 4,
    }
}

/// What a geometry shader takes, as a `D3D_PRIMITIVE`.
pub fn input_primitive(entry: &EntryPoint) -> u32 {
    match entry.input_primitive {
        Some(InputPrimitive::LineWithAdjacency) => 6,
        Some(InputPrimitive::TriangleWithAdjacency) => 7,
        // The kinds of patch follow, from the one of a single control point.
        None if entry.input_vertices > 0 => entry.input_vertices.saturating_add(7),
        other => counted_from_one(other),
    }
}

/// A hull shader that takes no patch is still given patches, of one control point.
pub(crate) fn hull_input_points(entry: &EntryPoint) -> u32 {
    entry.input_vertices.max(1)
}

/// A domain or a partitioning, which are declared in DXIL's order. 0 stands for none.
pub fn counted_from_one(value: Option<impl Keyword>) -> u32 {
    value.map_or(0, |value| value.index() as u32 + 1)
}

/// The minor version of the DXIL that a shader model is written in.
pub(crate) fn dxil_version(model: hlsl_language::ShaderModel) -> u32 {
    model.min(hlsl_language::ShaderModel::NEWEST).1.into()
}

/// Direct3D's `D3D_NAME`.
pub fn system_value(value: SystemValue, domain: Option<Domain>, row: u32) -> u32 {
    let is_inside = u32::from(value == SystemValue::InsideTessellationFactor);
    match value {
        SystemValue::TessellationFactor | SystemValue::InsideTessellationFactor => match domain {
            Some(Domain::Quad) => 11 + is_inside,
            Some(Domain::Triangle) => 13 + is_inside,
            // The density of the lines comes first, and then their detail.
            _ => 16 - row.min(1),
        },
        SystemValue::Position => 1,
        SystemValue::ClipDistance => 2,
        SystemValue::CullDistance => 3,
        SystemValue::RenderTargetArrayIndex => 4,
        SystemValue::ViewportArrayIndex => 5,
        SystemValue::VertexId => 6,
        SystemValue::PrimitiveId => 7,
        SystemValue::InstanceId => 8,
        SystemValue::IsFrontFace => 9,
        SystemValue::SampleIndex => 10,
        SystemValue::Barycentrics => 23,
        SystemValue::ShadingRate => 24,
        SystemValue::CullPrimitive => 25,
        SystemValue::Target => 64,
        SystemValue::Depth => 65,
        SystemValue::Coverage => 66,
        SystemValue::DepthGreaterEqual => 67,
        SystemValue::DepthLessEqual => 68,
        SystemValue::StencilRef => 69,
        SystemValue::InnerCoverage => 70,
        _ => 0,
    }
}

/// Direct3D's `D3D_MIN_PRECISION`.
pub fn minimum_precision(scalar: Scalar) -> u32 {
    match scalar {
        Scalar::F16 => 1,
        Scalar::I16 => 4,
        Scalar::U16 => 5,
        _ => 0,
    }
}

/// DXIL's `NodeIOKind`, which is a set of bits.
pub(crate) fn node_flags(kind: NodeKind) -> u32 {
    let granularity = kind.granularity().map_or(0, |granularity| granularity as u32 + 1);
    let is_writable = !kind.is_read_only() && !kind.is_empty();
    let bits = [kind.is_input(), !kind.is_input(), is_writable, kind.is_empty(), kind.element().is_some()];
    (0..).zip(bits).fold(granularity << 5, |flags, (bit, is_set)| flags | u32::from(is_set) << bit)
}

pub(crate) fn port_flags(port: &NodePort) -> u32 {
    node_flags(port.kind) | u32::from(port.tracks_sharing) << 8 | u32::from(port.coherent) << 9
}
