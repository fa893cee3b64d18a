//! Which stages Vulkan lets read and write each built-in, and as what type.

use hlsl_ir::Type;
use hlsl_language::Scalar;
use hlsl_language::Stage::{self, *};
use hlsl_spirv_dialect::{SpirvType, Storage};
use spirv::BuiltIn;

pub(super) type Stages = &'static [Stage];

pub(super) const GROUPED: Stages = &[Compute, Mesh, Amplification];
const RAY_TRACING: Stages = &[RayGeneration, Intersection, AnyHit, ClosestHit, Miss, Callable];
const WITH_RAY: Stages = &[Intersection, AnyHit, ClosestHit, Miss];
const WITH_INSTANCE: Stages = &[Intersection, AnyHit, ClosestHit];
const READING_VERTICES: Stages = &[Hull, Domain, Geometry];
const WRITING_VERTICES: Stages = &[Vertex, Hull, Domain, Geometry, Mesh];
const BEFORE_RASTERIZER: Stages = &[Vertex, Domain, Geometry, Mesh];

/// Numbers have 32 bits.
#[derive(Clone, Copy)]
enum Shape {
    Bool,
    Integers(u32),
    Floats(u32),
    IntegerArray,
    /// With its length, if that is fixed.
    FloatArray(Option<u32>),
    /// Four columns of three floats.
    Transform,
    /// An array of three positions.
    Triangle,
    Unchecked,
}

struct Rule {
    shape: Shape,
    /// The stages that can have it as an input. `None` is all of them.
    readers: Option<Stages>,
    writers: Stages,
}

fn rule_of(built_in: BuiltIn) -> Rule {
    use {BuiltIn::*, Shape::*};
    let both = |shape, readers, writers| Rule { shape, readers: Some(readers), writers };
    let input = |shape, readers| both(shape, readers, &[]);
    let output = |shape, writers| both(shape, &[], writers);
    let anywhere = |shape| Rule { shape, readers: None, writers: &[] };
    match built_in {
        // The size of a group is a built-in constant, not a variable.
        VertexId | WorkgroupSize => input(Unchecked, &[]),
        Position => both(Floats(4), READING_VERTICES, WRITING_VERTICES),
        PointSize => both(Floats(1), READING_VERTICES, WRITING_VERTICES),
        ClipDistance | CullDistance => both(FloatArray(None), &[Hull, Domain, Geometry, Pixel], WRITING_VERTICES),
        VertexIndex | InstanceIndex | BaseVertex | BaseInstance => input(Integers(1), &[Vertex]),
        DrawIndex => input(Integers(1), &[Vertex, Mesh, Amplification]),
        PrimitiveId => {
            both(Integers(1), &[Hull, Domain, Geometry, Pixel, Intersection, AnyHit, ClosestHit], &[Geometry, Mesh])
        }
        InvocationId => input(Integers(1), &[Hull, Geometry]),
        Layer | ViewportIndex => both(Integers(1), &[Pixel], BEFORE_RASTERIZER),
        ViewportMaskNV => both(IntegerArray, &[Hull, Domain, Geometry, Pixel], WRITING_VERTICES),
        ViewIndex => input(Integers(1), &[Vertex, Hull, Domain, Geometry, Pixel, Mesh, Amplification]),
        PrimitiveShadingRateKHR => output(Integers(1), &[Vertex, Geometry, Mesh]),
        TessLevelOuter => both(FloatArray(Some(4)), &[Domain], &[Hull]),
        TessLevelInner => both(FloatArray(Some(2)), &[Domain], &[Hull]),
        TessCoord => input(Floats(3), &[Domain]),
        PatchVertices => input(Integers(1), &[Hull, Domain]),

        FragCoord => input(Floats(4), &[Pixel]),
        PointCoord | SamplePosition => input(Floats(2), &[Pixel]),
        BaryCoordNoPerspAMD | BaryCoordNoPerspCentroidAMD | BaryCoordNoPerspSampleAMD => input(Floats(2), &[Pixel]),
        BaryCoordSmoothAMD | BaryCoordSmoothCentroidAMD | BaryCoordSmoothSampleAMD => input(Floats(2), &[Pixel]),
        BaryCoordKHR | BaryCoordNoPerspKHR | BaryCoordPullModelAMD => input(Floats(3), &[Pixel]),
        FrontFacing | HelperInvocation | FullyCoveredEXT => input(Bool, &[Pixel]),
        SampleId | ShadingRateKHR | FragInvocationCountEXT => input(Integers(1), &[Pixel]),
        FragSizeEXT => input(Integers(2), &[Pixel]),
        SampleMask => both(IntegerArray, &[Pixel], &[Pixel]),
        FragDepth => output(Floats(1), &[Pixel]),
        FragStencilRefEXT => output(Integers(1), &[Pixel]),

        NumWorkgroups | WorkgroupId | LocalInvocationId | GlobalInvocationId => input(Integers(3), GROUPED),
        LocalInvocationIndex | NumSubgroups | SubgroupId => input(Integers(1), GROUPED),
        TileOffsetQCOM | TileApronSizeQCOM => input(Integers(2), &[Pixel, Compute]),
        TileDimensionQCOM => input(Integers(3), &[Pixel, Compute]),
        SubgroupSize | SubgroupLocalInvocationId | DeviceIndex => anywhere(Integers(1)),
        WarpsPerSMNV | SMCountNV | WarpIDNV | SMIDNV => anywhere(Integers(1)),
        CoreIDARM | CoreCountARM | CoreMaxIDARM | WarpIDARM | WarpMaxIDARM => anywhere(Integers(1)),
        SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask => anywhere(Integers(4)),

        CullPrimitiveEXT => output(Bool, &[Mesh]),
        PrimitivePointIndicesEXT | PrimitiveCountNV => output(Integers(1), &[Mesh]),
        PrimitiveLineIndicesEXT => output(Integers(2), &[Mesh]),
        PrimitiveTriangleIndicesEXT => output(Integers(3), &[Mesh]),
        TaskCountNV => output(Integers(1), &[Amplification]),
        PrimitiveIndicesNV | ClipDistancePerViewNV | CullDistancePerViewNV | LayerPerViewNV => {
            output(Unchecked, &[Mesh])
        }
        SecondaryPositionNV | SecondaryViewportMaskNV | PositionPerViewNV | ViewportMaskPerViewNV => {
            both(Unchecked, READING_VERTICES, WRITING_VERTICES)
        }

        LaunchIdKHR | LaunchSizeKHR => input(Integers(3), RAY_TRACING),
        WorldRayOriginKHR | WorldRayDirectionKHR => input(Floats(3), WITH_RAY),
        RayTminKHR | RayTmaxKHR | CurrentRayTimeNV => input(Floats(1), WITH_RAY),
        IncomingRayFlagsKHR | CullMaskKHR => input(Integers(1), WITH_RAY),
        ObjectRayOriginKHR | ObjectRayDirectionKHR => input(Floats(3), WITH_INSTANCE),
        InstanceId | InstanceCustomIndexKHR | RayGeometryIndexKHR => input(Integers(1), WITH_INSTANCE),
        ObjectToWorldKHR | WorldToObjectKHR => input(Transform, WITH_INSTANCE),
        HitKindKHR => input(Integers(1), &[AnyHit, ClosestHit]),
        HitTNV => input(Floats(1), &[AnyHit, ClosestHit]),
        HitTriangleVertexPositionsKHR => input(Triangle, &[AnyHit, ClosestHit]),
        _ => anywhere(Unchecked),
    }
}

impl Shape {
    fn fits(self, ty: Type<'_>) -> bool {
        let is_word = |scalar: Scalar| matches!(scalar, Scalar::I32 | Scalar::U32);
        match (self, SpirvType::of(ty)) {
            (Self::Unchecked, _) | (_, Some(SpirvType::Inline(_))) => true,
            (Self::Bool, _) => ty.as_scalar() == Some(Scalar::Bool),
            (Self::Integers(lanes), _) => ty.lanes() == Some(lanes) && ty.scalar().is_some_and(is_word),
            (Self::Floats(lanes), _) => ty.lanes() == Some(lanes) && ty.scalar() == Some(Scalar::F32),
            (Self::IntegerArray, Some(SpirvType::Array { element, .. })) => Self::Integers(1).fits(element),
            (Self::FloatArray(fixed), Some(SpirvType::Array { element, length, .. })) => {
                Self::Floats(1).fits(element) && fixed.is_none_or(|fixed| length == Some(fixed))
            }
            (Self::Triangle, Some(SpirvType::Array { element, length: Some(3), .. })) => Self::Floats(3).fits(element),
            (Self::Transform, Some(SpirvType::Matrix { column, count: 4 })) => Self::Floats(3).fits(column),
            _ => false,
        }
    }

    fn spelling(self) -> String {
        let lanes = |lanes: u32| if lanes > 1 { lanes.to_string() } else { String::new() };
        match self {
            Self::Bool => "bool".to_owned(),
            Self::Integers(count) => format!("int{0} or uint{0}", lanes(count)),
            Self::Floats(count) => format!("float{}", lanes(count)),
            Self::IntegerArray => "int[] or uint[]".to_owned(),
            Self::FloatArray(length) => format!("float[{}]", lanes(length.unwrap_or(0))),
            Self::Transform => "float4x3".to_owned(),
            Self::Triangle => "float3[3]".to_owned(),
            Self::Unchecked => String::new(),
        }
    }
}

/// Why a variable of a new type cannot be a built-in, if it cannot.
pub(super) fn complaint(built_in: BuiltIn, ty: Type<'_>, stage: Stage, storage: Storage) -> Option<String> {
    use BuiltIn::*;
    let Rule { shape, readers, writers } = rule_of(built_in);
    let (direction, stages) = match storage {
        _ if readers == Some(&[]) && writers.is_empty() => {
            return Some(format!("Vulkan has no built-in variable '{built_in:?}'"));
        }
        Storage::Input => ("input", readers),
        Storage::Output => ("output", Some(writers)),
        _ => return Some(format!("the built-in '{built_in:?}' must be an input or an output")),
    };
    if stages.is_some_and(|stages| !stages.contains(&stage) && (stage != Library || stages.is_empty())) {
        return Some(format!("the built-in '{built_in:?}' cannot be an {direction} of the {stage} stage"));
    }
    let is_of_vertex = matches!(built_in, Position | PointSize | ClipDistance | CullDistance);
    let is_arrayed = match (stage, storage) {
        (Mesh, Storage::Output) => built_in != PrimitiveCountNV,
        (Hull, _) | (Domain | Geometry, Storage::Input) => is_of_vertex,
        _ => false,
    };
    let fits = match SpirvType::of(ty) {
        Some(SpirvType::Array { element, .. }) if is_arrayed => shape.fits(element),
        _ => !is_arrayed && shape.fits(ty),
    };
    let each = if is_arrayed { ", for each vertex or primitive" } else { "" };
    (!fits).then(|| format!("the built-in '{built_in:?}' must have the type {}{each}", shape.spelling()))
}
