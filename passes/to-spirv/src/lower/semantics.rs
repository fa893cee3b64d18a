//! Decides where each stage variable goes: into a built-in, or to a location.

use super::{Lowering, locations};
use hlsl_dialect::{
    COUNT, DECORATIONS, DIRECTION, Direction, GROUP, Group, Hlsl, SEMANTIC, SEMANTIC_INDICES, STREAM, decoration,
};
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Attribute, Op, Result};
use hlsl_language::{Scalar, Stage};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{BuiltIn, ExecutionMode};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Slot {
    Location {
        location: u32,
        component: u32,
    },
    BuiltIn(BuiltIn),
    /// A built-in that inline SPIR-V names. The variable has the type of the source.
    Decorated(BuiltIn),
    /// A run of the scalars of a built-in array: where it starts, and how many the array has.
    Run {
        built_in: BuiltIn,
        start: u32,
        total: u32,
    },
}

#[derive(Default)]
pub(super) struct Interface<'c> {
    pub slots: FxHashMap<Op<'c>, Slot>,
    /// The inputs that have a value for each vertex of the triangle.
    pub per_vertex: FxHashSet<Op<'c>>,
    pub modes: Vec<ExecutionMode>,
    /// Whether a geometry shader has more than one stream.
    pub has_streams: bool,
}

impl Interface<'_> {
    pub fn has(&self, built_in: BuiltIn) -> bool {
        self.slots.values().any(|&slot| slot == Slot::BuiltIn(built_in))
    }
}

pub(super) fn decoration_of<'c>(variable: Op<'c>, name: &str) -> Option<Attribute<'c>> {
    variable.try_get(DECORATIONS)?.entry(name)
}

pub(super) fn first_index(variable: Op<'_>) -> u32 {
    variable.get(SEMANTIC_INDICES).first().map_or(0, |&index| index as u32)
}

/// The semantic as the source spells it, with any index. Only the variable's name says whether a 0 is spelt.
pub(super) fn spelt_semantic(variable: Op<'_>) -> String {
    let (semantic, index) = (variable.get(SEMANTIC), first_index(variable));
    let is_bare = index == 0 && variable.get(NAME).trim_end_matches('_').ends_with(semantic.trim_end_matches('_'));
    if is_bare { semantic.to_owned() } else { format!("{semantic}{index}") }
}

/// The kinds of places in the pipeline that differ in their system values.
#[derive(Clone, Copy, PartialEq)]
enum Point {
    VertexInput,
    /// A vertex on its way between two stages. The last of those feeds the rasterizer.
    Vertex {
        is_last: bool,
    },
    /// What a mesh shader gives for a primitive.
    Primitive,
    Patch,
    /// What a stage that is neither the first nor the last is told about its invocation.
    Invocation,
    PixelInput,
    PixelOutput,
}

impl Point {
    fn of(variable: Op<'_>, stage: Stage) -> Self {
        match (stage, variable.get(DIRECTION), variable.try_get(GROUP)) {
            (Stage::Vertex, Direction::Input, _) => Self::VertexInput,
            (Stage::Pixel, Direction::Input, _) => Self::PixelInput,
            (Stage::Pixel, Direction::Output, _) => Self::PixelOutput,
            (.., Some(Group::Patch)) => Self::Patch,
            (.., Some(Group::Primitive | Group::Indices)) => Self::Primitive,
            (.., Some(Group::Vertex)) => Self::Vertex { is_last: false },
            (Stage::Mesh | Stage::Amplification | Stage::Compute, Direction::Output, None) => Self::Invocation,
            (_, Direction::Output, None) => Self::Vertex { is_last: true },
            (_, Direction::Input, None) => Self::Invocation,
        }
    }

    /// The built-in for a system value, given in lower case and without its `SV_`.
    fn built_in(self, name: &str, stage: Stage, direction: Direction) -> Option<BuiltIn> {
        use {BuiltIn::*, Point::*};
        let has_threads = self == Invocation
            && direction == Direction::Input
            && matches!(stage, Stage::Compute | Stage::Mesh | Stage::Amplification);
        let (is_input, is_rasterized) =
            (direction == Direction::Input, matches!(self, Vertex { is_last: true } | Primitive));
        Some(match (name, self) {
            ("dispatchthreadid", _) if has_threads => GlobalInvocationId,
            ("groupid", _) if has_threads => WorkgroupId,
            ("groupthreadid", _) if has_threads => LocalInvocationId,
            ("groupindex", _) if has_threads => LocalInvocationIndex,
            ("vertexid", VertexInput) => VertexIndex,
            ("instanceid", VertexInput) => InstanceIndex,
            ("startvertexlocation", VertexInput) => BaseVertex,
            ("startinstancelocation", VertexInput) => BaseInstance,
            ("viewid", VertexInput | Invocation | Patch | PixelInput) if is_input && stage != Stage::Compute => {
                ViewIndex
            }
            ("position", Vertex { .. }) => Position,
            ("clipdistance", Vertex { .. } | PixelInput) => ClipDistance,
            ("culldistance", Vertex { .. } | PixelInput) => CullDistance,
            ("rendertargetarrayindex", _) if is_rasterized || self == PixelInput => Layer,
            ("viewportarrayindex", _) if is_rasterized || self == PixelInput => ViewportIndex,
            ("shadingrate", _) if is_rasterized && stage != Stage::Domain => PrimitiveShadingRateKHR,
            ("outputcontrolpointid", Invocation) if stage == Stage::Hull => InvocationId,
            ("gsinstanceid", Invocation) if stage == Stage::Geometry => InvocationId,
            ("tessfactor", Patch) => TessLevelOuter,
            ("insidetessfactor", Patch) => TessLevelInner,
            ("domainlocation", Patch) if is_input => TessCoord,
            ("primitiveid", Invocation | Patch | PixelInput) if is_input && !has_threads => PrimitiveId,
            ("primitiveid", _) if is_rasterized && matches!(stage, Stage::Geometry | Stage::Mesh) => PrimitiveId,
            ("cullprimitive", Primitive) => CullPrimitiveEXT,
            ("position", PixelInput) => FragCoord,
            ("isfrontface", PixelInput) => FrontFacing,
            ("sampleindex", PixelInput) => SampleId,
            ("innercoverage", PixelInput) => FullyCoveredEXT,
            ("barycentrics", PixelInput) => BaryCoordKHR,
            ("shadingrate", PixelInput) => ShadingRateKHR,
            ("coverage", PixelInput | PixelOutput) => SampleMask,
            ("depth" | "depthgreaterequal" | "depthlessequal", PixelOutput) => FragDepth,
            ("stencilref", PixelOutput) => FragStencilRefEXT,
            _ => return None,
        })
    }

    /// Whether a semantic that is no built-in here may have a location. A user's semantic has no name.
    fn has_location(self, name: Option<&str>, stage: Stage) -> bool {
        use Point::*;
        match (name, self) {
            (_, Invocation) | (None, PixelOutput) => false,
            (None, _) | (Some("target"), PixelOutput) | (Some("instanceid"), Vertex { .. } | PixelInput) => true,
            (Some("position" | "clipdistance" | "culldistance"), VertexInput | Patch) => true,
            (
                Some("rendertargetarrayindex" | "viewportarrayindex" | "shadingrate"),
                VertexInput | Vertex { .. } | Patch,
            ) => stage != Stage::Mesh,
            (Some("isfrontface"), Vertex { is_last: true }) => stage == Stage::Geometry,
            _ => false,
        }
    }

    /// What `[[vk::builtin]]` names.
    fn named_built_in(self, name: &str, direction: Direction) -> Option<BuiltIn> {
        use {BuiltIn::*, Point::*};
        let built_in = name.parse().ok()?;
        let suits = match built_in {
            PointSize => matches!(self, Vertex { .. } | PixelInput),
            ViewportMaskNV => matches!(self, Vertex { is_last: true } | Primitive),
            BaseVertex | BaseInstance => self == VertexInput,
            DrawIndex => matches!(self, VertexInput | Invocation),
            HelperInvocation => self == PixelInput,
            DeviceIndex => direction == Direction::Input,
            _ => false,
        };
        suits.then_some(built_in)
    }
}

/// The scalar type of a built-in, its number of components, and whether those are an array.
pub(super) fn built_in_type(built_in: BuiltIn) -> (Scalar, u32, bool) {
    use BuiltIn::*;
    match built_in {
        Position | FragCoord => (Scalar::F32, 4, false),
        BaryCoordKHR | BaryCoordNoPerspKHR | TessCoord => (Scalar::F32, 3, false),
        FragDepth | PointSize | ClipDistance | CullDistance | TessLevelOuter | TessLevelInner => {
            (Scalar::F32, 1, false)
        }
        GlobalInvocationId | WorkgroupId | LocalInvocationId | PrimitiveTriangleIndicesEXT => (Scalar::U32, 3, false),
        PrimitiveLineIndicesEXT => (Scalar::U32, 2, false),
        FrontFacing | FullyCoveredEXT | HelperInvocation | CullPrimitiveEXT => (Scalar::Bool, 1, false),
        SampleMask | ViewportMaskNV => (Scalar::U32, 1, true),
        _ => (Scalar::U32, 1, false),
    }
}

fn scalar_count(variable: Op<'_>) -> u32 {
    variable.get(TYPE).scalar_count() as u32
}

impl<'c> Lowering<'c, '_> {
    pub fn plan_interface(&mut self, function: Op<'c>) -> Result {
        for direction in [Direction::Input, Direction::Output] {
            let (mut located, mut distances) = (Vec::new(), Vec::new());
            for variable in self.own(Hlsl::StageVariable).filter(|op| op.get(DIRECTION) == direction) {
                self.interface.has_streams |= variable.try_get(STREAM).is_some_and(|stream| stream > 0);
                if let Some(built_in) = super::inline::built_in_among(decoration_of(variable, decoration::SPIRV)) {
                    self.interface.slots.insert(variable, Slot::Decorated(built_in));
                    continue;
                }
                let built_in = self.built_in_of(variable)?;
                built_in.map_or(Ok(()), |built_in| self.check_built_in(variable, built_in))?;
                match built_in {
                    Some(_) if variable.get(TYPE).without_arrays().is_inline_spirv() => {
                        return Err(variable.error(format!("'{}' cannot have this type", variable.get(SEMANTIC))));
                    }
                    Some(built_in @ (BuiltIn::ClipDistance | BuiltIn::CullDistance)) => {
                        distances.push((variable, built_in))
                    }
                    Some(built_in) => self.place_built_in(variable, built_in)?,
                    None => located.push(variable),
                }
            }
            self.place_distances(distances);
            self.place_at_locations(located, direction)?;
        }
        if self.stage() == Stage::Pixel {
            self.find_per_vertex_inputs(function);
        }
        Ok(())
    }

    fn built_in_of(&mut self, variable: Op<'c>) -> Result<Option<BuiltIn>> {
        let (stage, direction, semantic) = (self.stage(), variable.get(DIRECTION), variable.get(SEMANTIC));
        let point = Point::of(variable, stage);
        super::stage_rules::check_decorations(variable, stage)?;
        let refuse = |name: &str| variable.error(format!("'{name}' cannot be an {direction} of the {stage} stage"));
        if let Some(name) = decoration_of(variable, decoration::BUILTIN).and_then(Attribute::as_text) {
            return point.named_built_in(name, direction).map(Some).ok_or_else(|| refuse(name));
        }
        if variable.try_get(GROUP) == Some(Group::Indices) {
            return Ok(Some(match scalar_count(variable) {
                _ if self.has_nvidia_meshes() => BuiltIn::PrimitiveIndicesNV,
                1 => BuiltIn::PrimitivePointIndicesEXT,
                2 => BuiltIn::PrimitiveLineIndicesEXT,
                _ => BuiltIn::PrimitiveTriangleIndicesEXT,
            }));
        }
        let lower_case = semantic.to_ascii_lowercase();
        let name = lower_case.strip_prefix("sv_");
        self.interface.modes.extend_from_slice(match name {
            Some("depth") => &[ExecutionMode::DepthReplacing],
            Some("depthgreaterequal") => &[ExecutionMode::DepthReplacing, ExecutionMode::DepthGreater],
            Some("depthlessequal") => &[ExecutionMode::DepthReplacing, ExecutionMode::DepthLess],
            Some("stencilref") => &[ExecutionMode::StencilRefReplacingEXT],
            _ => &[],
        });
        match name.and_then(|name| point.built_in(name, stage, direction)) {
            Some(BuiltIn::BaryCoordKHR) if decoration_of(variable, decoration::NO_PERSPECTIVE).is_some() => {
                Ok(Some(BuiltIn::BaryCoordNoPerspKHR))
            }
            None if !point.has_location(name, stage) => Err(refuse(semantic)),
            built_in => Ok(built_in),
        }
    }

    fn place_built_in(&mut self, variable: Op<'c>, built_in: BuiltIn) -> Result {
        let run = |total| Slot::Run { built_in, start: first_index(variable), total };
        let (slot, room) = match built_in {
            BuiltIn::TessLevelOuter => (run(4), 4),
            BuiltIn::TessLevelInner => (run(2), 2),
            _ => (Slot::BuiltIn(built_in), u32::MAX),
        };
        if first_index(variable).saturating_add(scalar_count(variable)) > room {
            return Err(variable.error(format!("'{}' has at most {room} values", variable.get(SEMANTIC))));
        }
        let ty = variable.get(TYPE);
        // What has a value for each vertex can be written part by part, so its parts must be the built-in's.
        let (_, length, _) = built_in_type(built_in);
        let has_other_parts =
            variable.has(COUNT) && built_in != BuiltIn::PrimitiveIndicesNV && ty.lanes() != Some(length);
        if has_other_parts {
            return Err(variable.error(format!("'{}' cannot have this type", variable.get(SEMANTIC))));
        }
        self.interface.slots.insert(variable, slot);
        Ok(())
    }

    /// All clip distances are one array, in the order of their semantic indices, and so are the cull distances.
    fn place_distances(&mut self, mut distances: Vec<(Op<'c>, BuiltIn)>) {
        distances.sort_by_key(|&(variable, built_in)| (built_in, first_index(variable)));
        for group in distances.chunk_by(|a, b| a.1 == b.1) {
            let (mut start, total) = (0, group.iter().map(|&(variable, _)| scalar_count(variable)).sum());
            for &(variable, built_in) in group {
                self.interface.slots.insert(variable, Slot::Run { built_in, start, total });
                start += scalar_count(variable);
            }
        }
    }

    fn place_at_locations(&mut self, mut variables: Vec<Op<'c>>, direction: Direction) -> Result {
        let side = (self.stage(), direction);
        let is_outermost = matches!(side, (Stage::Vertex, Direction::Input) | (Stage::Pixel, Direction::Output));
        let is_alphabetical = self.options.vulkan.alphabetical_locations;
        let packs = self.options.optimized_packing && !is_outermost && !is_alphabetical;
        // A hull and a domain shader may name the patch and its control points in different orders.
        let has_patch = matches!(side, (Stage::Hull, Direction::Output) | (Stage::Domain, Direction::Input));
        if packs {
            variables.sort_by_key(|variable| variable.try_get(GROUP) != Some(Group::Patch));
        } else if is_alphabetical || has_patch {
            variables.sort_by_cached_key(|&variable| spelt_semantic(variable));
        }
        let placed = locations::assign(variables, packs)?.into_iter();
        self.interface
            .slots
            .extend(placed.map(|(variable, location, component)| (variable, Slot::Location { location, component })));
        Ok(())
    }
}
