//! What ray tracing lets a shader ask and do, and in which stages.

use crate::{Keyword, Numeric, Scalar, Shape, Stage, Stage::*, keywords};

/// The six stages of a ray-tracing pipeline.
pub const STAGES: &[Stage] = &[RayGeneration, Intersection, AnyHit, ClosestHit, Miss, Callable];
/// The stages that run for a ray.
pub const WITH_RAY: &[Stage] = &[Intersection, AnyHit, ClosestHit, Miss];
/// The stages that run for a primitive that a ray has met.
pub const WITH_PRIMITIVE: &[Stage] = &[Intersection, AnyHit, ClosestHit];
/// The stages that have `TraceRay`.
pub const TRACING: &[Stage] = &[RayGeneration, ClosestHit, Miss];
/// The stages that have `CallShader`.
pub const CALLING: &[Stage] = &[RayGeneration, ClosestHit, Miss, Callable];

keywords! {
    /// Something that a ray-tracing stage or a ray query knows of its launch, its ray or a hit.
    pub enum RayValue {
        LaunchIndex = "launch_index",
        LaunchSize = "launch_size",
        Flags = "flags",
        WorldOrigin = "world_origin",
        WorldDirection = "world_direction",
        MinimumDistance = "minimum_distance",
        Distance = "distance",
        ObjectOrigin = "object_origin",
        ObjectDirection = "object_direction",
        ObjectToWorld = "object_to_world",
        WorldToObject = "world_to_object",
        InstanceIndex = "instance_index",
        InstanceId = "instance_id",
        GeometryIndex = "geometry_index",
        PrimitiveIndex = "primitive_index",
        HitKind = "hit_kind",
        HitType = "hit_type",
        HitGroupOffset = "hit_group_offset",
        Barycentrics = "barycentrics",
        FrontFace = "front_face",
        NonOpaque = "non_opaque",
    }
}

/// How HLSL names a [`RayValue`]. DXIL names its operations alike. A name that does not exist is empty.
pub struct RayValueRow {
    /// A matrix is the `4x3` form. Its names are given without that ending.
    pub ty: Numeric,
    /// The intrinsic function, and the stages that have it.
    pub function: &'static str,
    pub stages: &'static [Stage],
    /// The methods of `RayQuery`: for the ray or the candidate hit, and for the committed hit.
    pub methods: [&'static str; 2],
}

impl RayValue {
    /// Its type and its names.
    pub const fn row(self) -> RayValueRow {
        const fn of(scalar: Scalar, shape: Shape) -> Numeric {
            Numeric { scalar, shape }
        }
        const BOOL: Numeric = of(Scalar::Bool, Shape::Scalar);
        const UINT: Numeric = of(Scalar::U32, Shape::Scalar);
        const UINT3: Numeric = of(Scalar::U32, Shape::Vector(3));
        const FLOAT: Numeric = of(Scalar::F32, Shape::Scalar);
        const FLOAT2: Numeric = of(Scalar::F32, Shape::Vector(2));
        const FLOAT3: Numeric = of(Scalar::F32, Shape::Vector(3));
        const FLOAT4X3: Numeric = of(Scalar::F32, Shape::Matrix(4, 3));

        macro_rules! of_ray {
            ($ty:expr, $name:literal) => {
                ($ty, $name, WITH_RAY, [$name, ""])
            };
        }
        macro_rules! of_hit {
            ($ty:expr, $name:literal) => {
                ($ty, $name, WITH_PRIMITIVE, [concat!("Candidate", $name), concat!("Committed", $name)])
            };
        }
        macro_rules! of_query {
            ($ty:expr, $name:literal) => {
                ($ty, "", &[], of_hit!($ty, $name).3)
            };
        }
        let (ty, function, stages, methods): (_, _, &[Stage], _) = match self {
            Self::LaunchIndex => (UINT3, "DispatchRaysIndex", STAGES, [""; 2]),
            Self::LaunchSize => (UINT3, "DispatchRaysDimensions", STAGES, [""; 2]),
            Self::Flags => of_ray!(UINT, "RayFlags"),
            Self::WorldOrigin => of_ray!(FLOAT3, "WorldRayOrigin"),
            Self::WorldDirection => of_ray!(FLOAT3, "WorldRayDirection"),
            Self::MinimumDistance => of_ray!(FLOAT, "RayTMin"),
            Self::Distance => (FLOAT, "RayTCurrent", WITH_RAY, ["CandidateTriangleRayT", "CommittedRayT"]),
            Self::ObjectOrigin => of_hit!(FLOAT3, "ObjectRayOrigin"),
            Self::ObjectDirection => of_hit!(FLOAT3, "ObjectRayDirection"),
            Self::ObjectToWorld => of_hit!(FLOAT4X3, "ObjectToWorld"),
            Self::WorldToObject => of_hit!(FLOAT4X3, "WorldToObject"),
            Self::InstanceIndex => of_hit!(UINT, "InstanceIndex"),
            Self::InstanceId => of_hit!(UINT, "InstanceID"),
            Self::GeometryIndex => of_hit!(UINT, "GeometryIndex"),
            Self::PrimitiveIndex => of_hit!(UINT, "PrimitiveIndex"),
            Self::HitKind => (UINT, "HitKind", WITH_PRIMITIVE, [""; 2]),
            Self::HitType => (UINT, "", &[], ["CandidateType", "CommittedStatus"]),
            Self::HitGroupOffset => of_query!(UINT, "InstanceContributionToHitGroupIndex"),
            Self::Barycentrics => of_query!(FLOAT2, "TriangleBarycentrics"),
            Self::FrontFace => of_query!(BOOL, "TriangleFrontFace"),
            Self::NonOpaque => (BOOL, "", &[], ["CandidateProceduralPrimitiveNonOpaque", ""]),
        };
        RayValueRow { ty, function, stages, methods }
    }
}

keywords! {
    /// Who may be named in `read(…)` and `write(…)` on a field of a payload, in the order of DXIL's numbers.
    pub enum PayloadUser {
        Caller = "caller",
        ClosestHit = "closesthit",
        Miss = "miss",
        AnyHit = "anyhit",
    }
}

/// The access qualifiers of a field of a payload, as DXIL's mask: four bits for each [`PayloadUser`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PayloadAccess(pub u32);

impl PayloadAccess {
    fn bit(user: PayloadUser, write: bool) -> u32 {
        1 << (4 * user.index() + usize::from(write))
    }

    /// Lets a user write the field, or else read it.
    pub fn allow(&mut self, user: PayloadUser, write: bool) {
        self.0 |= Self::bit(user, write);
    }

    /// Whether `read(…)` names a user.
    pub fn reads(self, user: PayloadUser) -> bool {
        self.0 & Self::bit(user, false) != 0
    }

    /// Whether `write(…)` names a user.
    pub fn writes(self, user: PayloadUser) -> bool {
        self.0 & Self::bit(user, true) != 0
    }
}
