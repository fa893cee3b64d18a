//! What each semantic means at each place in the pipeline, and which types it takes.

use hlsl_dialect::{Direction, Group};
use hlsl_dx_dialect::{Operation, SystemValue};
use hlsl_language::{Keyword, Scalar, Scalars, ShaderModel, Stage};

/// How an input or output is passed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Passing {
    /// In the signature's registers, where the pipeline passes it on without looking.
    Arbitrary,
    /// In the signature's registers, where the pipeline reads or writes it.
    System,
    /// As [`Self::System`], but made by the pipeline if the stage before has none. It comes last in its register.
    Generated,
    /// A clip or cull distance. These share two registers that hold nothing else.
    Distance,
    /// A tessellation factor. An array of them keeps to the last column.
    Factor,
    /// In the register that its semantic index names.
    Target,
    /// In the signature, but in no register.
    Unpacked,
    /// Read by an operation, and yet listed in the signature.
    Shadow(Operation),
    /// Read by an operation alone.
    Operation(Operation),
    /// The vertices of a mesh's primitive, which an operation writes.
    Indices,
    /// Always zero.
    Zero,
}

/// The system value that a semantic names. None if it begins with `SV_` and names none.
pub(super) fn system_value(semantic: &str) -> Option<SystemValue> {
    if !semantic.get(..3).is_some_and(|prefix| prefix.eq_ignore_ascii_case("SV_")) {
        return Some(SystemValue::Arbitrary);
    }
    SystemValue::ALL.iter().copied().find(|value| value.word().eq_ignore_ascii_case(semantic))
}

/// The system value that Direct3D 9 meant by a semantic.
pub(super) fn legacy_system_value(semantic: &str, stage: Stage, direction: Direction) -> Option<SystemValue> {
    match (&*semantic.to_ascii_uppercase(), stage, direction) {
        ("POSITION", Stage::Vertex, Direction::Output) | ("VPOS", Stage::Pixel, Direction::Input) => {
            Some(SystemValue::Position)
        }
        ("COLOR", Stage::Pixel, Direction::Output) => Some(SystemValue::Target),
        ("DEPTH", Stage::Pixel, Direction::Output) => Some(SystemValue::Depth),
        _ => None,
    }
}

/// None where the stage has no such input or output.
pub(super) fn passing(value: SystemValue, stage: Stage, direction: Direction, group: Option<Group>) -> Option<Passing> {
    if (value, direction) == (SystemValue::ViewId, Direction::Input) && group != Some(Group::Vertex) {
        return (!matches!(stage, Stage::Compute | Stage::Amplification | Stage::Node))
            .then_some(Passing::Operation(Operation::ViewID));
    }
    match (stage, direction, group) {
        (Stage::Compute | Stage::Mesh | Stage::Amplification | Stage::Node, Direction::Input, _) => group_input(value),
        (Stage::Vertex, Direction::Input, _) => vertex_input(value),
        (Stage::Pixel, Direction::Input, _) => pixel_input(value),
        (Stage::Pixel, Direction::Output, _) => pixel_output(value),
        (Stage::Mesh, Direction::Output, _) => mesh_output(value, group?),
        (Stage::Geometry, Direction::Output, _) => of_primitive(value).or(between_stages(value)),
        (Stage::Hull, Direction::Output, Some(Group::Patch)) => patch_constant(value),
        (Stage::Vertex | Stage::Domain, Direction::Output, _) | (_, _, Some(Group::Vertex)) => between_stages(value),
        (_, Direction::Input, _) => primitive_input(value, stage),
        _ => None,
    }
}

/// What a hull, domain or geometry shader takes beside its vertices.
fn primitive_input(value: SystemValue, stage: Stage) -> Option<Passing> {
    Some(match (stage, value) {
        (Stage::Geometry, SystemValue::PrimitiveId) => Passing::Shadow(Operation::PrimitiveID),
        (Stage::Geometry, SystemValue::GeometryInstanceId) => Passing::Operation(Operation::GSInstanceID),
        (Stage::Hull | Stage::Domain, SystemValue::PrimitiveId) => Passing::Operation(Operation::PrimitiveID),
        (Stage::Hull, SystemValue::OutputControlPointId) => Passing::Operation(Operation::OutputControlPointID),
        (Stage::Domain, SystemValue::DomainLocation) => Passing::Operation(Operation::DomainLocation),
        (Stage::Domain, _) => patch_constant(value)?,
        _ => return None,
    })
}

fn patch_constant(value: SystemValue) -> Option<Passing> {
    match value {
        SystemValue::TessellationFactor | SystemValue::InsideTessellationFactor => Some(Passing::Factor),
        SystemValue::InstanceId | SystemValue::ShadingRate => None,
        _ => between_stages(value).map(|_| Passing::Arbitrary),
    }
}

fn mesh_output(value: SystemValue, group: Group) -> Option<Passing> {
    use SystemValue::*;
    match (group, value) {
        (Group::Indices, _) => Some(Passing::Indices),
        (_, Arbitrary) | (Group::Vertex, Position | ClipDistance | CullDistance) => between_stages(value),
        (Group::Primitive, RenderTargetArrayIndex | ViewportArrayIndex | ShadingRate | PrimitiveId) => {
            Some(Passing::System)
        }
        (Group::Primitive, CullPrimitive) => Some(Passing::Unpacked),
        _ => None,
    }
}

/// What the rasterizer makes up for a pixel shader, unless a geometry shader gives it.
fn of_primitive(value: SystemValue) -> Option<Passing> {
    matches!(value, SystemValue::PrimitiveId | SystemValue::IsFrontFace).then_some(Passing::Generated)
}

fn group_input(value: SystemValue) -> Option<Passing> {
    Some(Passing::Operation(match value {
        SystemValue::DispatchThreadId => Operation::ThreadId,
        SystemValue::GroupId => Operation::GroupId,
        SystemValue::GroupThreadId => Operation::ThreadIdInGroup,
        SystemValue::GroupIndex => Operation::FlattenedThreadIdInGroup,
        _ => return None,
    }))
}

fn vertex_input(value: SystemValue) -> Option<Passing> {
    Some(match value {
        SystemValue::VertexId | SystemValue::InstanceId => Passing::System,
        SystemValue::StartVertexLocation => Passing::Operation(Operation::StartVertexLocation),
        SystemValue::StartInstanceLocation => Passing::Operation(Operation::StartInstanceLocation),
        SystemValue::ShadingRate => return None,
        // The input assembler gives no meaning to what the later stages do.
        _ => between_stages(value).map(|_| Passing::Arbitrary)?,
    })
}

/// The values of a vertex on its way to the rasterizer.
fn between_stages(value: SystemValue) -> Option<Passing> {
    Some(match value {
        SystemValue::Arbitrary | SystemValue::InstanceId => Passing::Arbitrary,
        SystemValue::Position | SystemValue::ShadingRate => Passing::System,
        SystemValue::RenderTargetArrayIndex | SystemValue::ViewportArrayIndex => Passing::System,
        SystemValue::ClipDistance | SystemValue::CullDistance => Passing::Distance,
        _ => return None,
    })
}

fn pixel_input(value: SystemValue) -> Option<Passing> {
    Some(match value {
        SystemValue::SampleIndex => Passing::Shadow(Operation::SampleIndex),
        SystemValue::Coverage => Passing::Operation(Operation::Coverage),
        SystemValue::InnerCoverage => Passing::Operation(Operation::InnerCoverage),
        SystemValue::Barycentrics => Passing::Unpacked,
        // A primitive that was culled has no pixels.
        SystemValue::CullPrimitive => Passing::Zero,
        _ => of_primitive(value).or(between_stages(value))?,
    })
}

fn pixel_output(value: SystemValue) -> Option<Passing> {
    match value {
        SystemValue::Target => Some(Passing::Target),
        SystemValue::Coverage | SystemValue::StencilRef => Some(Passing::Unpacked),
        _ => value.is_depth().then_some(Passing::Unpacked),
    }
}

pub(super) fn first_model(value: SystemValue) -> ShaderModel {
    match value {
        SystemValue::ViewId | SystemValue::Barycentrics => ShaderModel(6, 1),
        SystemValue::ShadingRate => ShaderModel(6, 4),
        SystemValue::StartVertexLocation | SystemValue::StartInstanceLocation => ShaderModel(6, 8),
        _ => ShaderModel::OLDEST,
    }
}

/// The shape that a semantic's variable must have.
pub(super) struct Demand {
    pub(super) scalars: Scalars,
    pub(super) columns: std::ops::RangeInclusive<u32>,
    /// The greatest semantic index.
    pub(super) last_index: u32,
    pub(super) description: &'static str,
}

pub(super) fn demand(value: SystemValue, passing: Passing) -> Demand {
    const REAL: Scalars = Scalars::of(&[Scalar::F16, Scalar::F32]);
    const UNSIGNED: Scalars = Scalars::of(&[Scalar::U16, Scalar::U32]);
    const INTEGER: Scalars = Scalars::of(&[Scalar::I16, Scalar::I32]).union(UNSIGNED);
    const NARROW: Scalars = REAL.union(INTEGER).union(Scalars::BOOL);

    let (scalars, columns, last_index, description) = match value {
        SystemValue::Arbitrary => (NARROW, 1..=4, u32::MAX, "a type of at most 32 bits"),
        SystemValue::Target => (NARROW, 1..=4, 7, "a type of at most 32 bits"),
        SystemValue::Position => (REAL, 4..=4, 0, "float4"),
        SystemValue::ClipDistance | SystemValue::CullDistance => (REAL, 1..=4, u32::MAX, "floats"),
        SystemValue::DomainLocation => (REAL, 1..=3, 0, "one to three floats"),
        SystemValue::TessellationFactor | SystemValue::InsideTessellationFactor => {
            (REAL, 1..=1, 3, "an array of floats")
        }
        SystemValue::CullPrimitive if passing == Passing::Unpacked => (Scalars::BOOL, 1..=1, 0, "bool"),
        SystemValue::Barycentrics => (REAL, 3..=3, 1, "float3"),
        SystemValue::DispatchThreadId | SystemValue::GroupId | SystemValue::GroupThreadId => {
            (INTEGER, 1..=3, 0, "one to three integers")
        }
        SystemValue::IsFrontFace | SystemValue::CullPrimitive => (INTEGER.union(Scalars::BOOL), 1..=1, 0, "bool"),
        _ if matches!(passing, Passing::Operation(_)) => (INTEGER, 1..=1, 0, "an integer"),
        _ if value.is_depth() => (REAL, 1..=1, 0, "float"),
        _ => (UNSIGNED, 1..=1, 0, "uint"),
    };
    Demand { scalars, columns, last_index, description }
}
