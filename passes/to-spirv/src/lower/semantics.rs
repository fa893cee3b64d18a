//! Decides where each stage variable goes: into a built-in, or to a location. The locations are DXC's.

use super::Lowering;
use hlsl_dialect::{DECORATIONS, DIRECTION, Direction, Hlsl, SEMANTIC, SEMANTIC_INDICES, decoration};
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Attribute, Op, Result, Type, TypeKind};
use hlsl_language::{Scalar, Stage};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{BuiltIn, ExecutionMode};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Slot {
    Location(u32),
    BuiltIn(BuiltIn),
    /// A run of the clip or cull distances: where it starts, and how many there are in all.
    Distances {
        built_in: BuiltIn,
        start: u32,
        total: u32,
    },
}

#[derive(Default)]
pub(super) struct Interface<'c> {
    pub slots: FxHashMap<Op<'c>, Slot>,
    /// The inputs that `GetAttributeAtVertex` reads.
    pub per_vertex: FxHashSet<Op<'c>>,
    pub modes: Vec<ExecutionMode>,
}

impl Interface<'_> {
    pub fn has(&self, built_in: BuiltIn) -> bool {
        self.slots.values().any(|&slot| slot == Slot::BuiltIn(built_in))
    }
}

pub(super) fn decoration_of<'c>(variable: Op<'c>, name: &str) -> Option<Attribute<'c>> {
    variable.try_get(DECORATIONS)?.entry(name)
}

fn first_index(variable: Op<'_>) -> u32 {
    variable.get(SEMANTIC_INDICES).first().map_or(0, |&index| index as u32)
}

/// The semantic as the source spells it, with any index.
pub(super) fn spelt_semantic(variable: Op<'_>) -> &str {
    let name = variable.get(NAME);
    name.split_once(".var.").map_or(name, |(_, semantic)| semantic)
}

fn is_semantic(variable: Op<'_>, name: &str) -> bool {
    variable.get(SEMANTIC).eq_ignore_ascii_case(name)
}

/// The built-in for a system value, given in lower case and without its `SV_`.
fn system_value(name: &str, stage: Stage, direction: Direction) -> Option<BuiltIn> {
    use {BuiltIn::*, Direction::*, Stage::*};
    Some(match (name, stage, direction) {
        ("dispatchthreadid", Compute, Input) => GlobalInvocationId,
        ("groupid", Compute, Input) => WorkgroupId,
        ("groupthreadid", Compute, Input) => LocalInvocationId,
        ("groupindex", Compute, Input) => LocalInvocationIndex,
        ("vertexid", Vertex, Input) => VertexIndex,
        ("instanceid", Vertex, Input) => InstanceIndex,
        ("startvertexlocation", Vertex, Input) => BaseVertex,
        ("startinstancelocation", Vertex, Input) => BaseInstance,
        ("viewid", Vertex | Pixel, Input) => ViewIndex,
        ("position", Vertex, Output) => Position,
        ("shadingrate", Vertex, Output) => PrimitiveShadingRateKHR,
        ("clipdistance", Vertex, Output) | ("clipdistance", Pixel, Input) => ClipDistance,
        ("culldistance", Vertex, Output) | ("culldistance", Pixel, Input) => CullDistance,
        ("rendertargetarrayindex", Vertex, Output) | ("rendertargetarrayindex", Pixel, Input) => Layer,
        ("viewportarrayindex", Vertex, Output) | ("viewportarrayindex", Pixel, Input) => ViewportIndex,
        ("position", Pixel, Input) => FragCoord,
        ("isfrontface", Pixel, Input) => FrontFacing,
        ("primitiveid", Pixel, Input) => PrimitiveId,
        ("sampleindex", Pixel, Input) => SampleId,
        ("innercoverage", Pixel, Input) => FullyCoveredEXT,
        ("barycentrics", Pixel, Input) => BaryCoordKHR,
        ("shadingrate", Pixel, Input) => ShadingRateKHR,
        ("coverage", Pixel, _) => SampleMask,
        ("depth" | "depthgreaterequal" | "depthlessequal", Pixel, Output) => FragDepth,
        ("stencilref", Pixel, Output) => FragStencilRefEXT,
        _ => return None,
    })
}

/// Whether a semantic that is no built-in here may have a location. The name is as for [`system_value`].
fn has_location(name: Option<&str>, stage: Stage, direction: Direction) -> bool {
    match (stage, direction) {
        (Stage::Compute, _) => false,
        (Stage::Pixel, Direction::Output) => name.is_none_or(|name| name == "target"),
        (Stage::Vertex, Direction::Input) => name.is_none_or(|name| {
            matches!(
                name,
                "position" | "clipdistance" | "culldistance" | "rendertargetarrayindex" | "viewportarrayindex"
            )
        }),
        _ => name.is_none_or(|name| name == "instanceid"),
    }
}

/// What `[[vk::builtin]]` names.
fn named_built_in(name: &str, stage: Stage, direction: Direction) -> Option<BuiltIn> {
    use {BuiltIn::*, Direction::*, Stage::*};
    match (name.parse().ok()?, stage, direction) {
        (built_in @ (PointSize | ViewportMaskNV), Vertex, Output)
        | (built_in @ (BaseVertex | BaseInstance | DrawIndex), Vertex, Input)
        | (built_in @ HelperInvocation, Pixel, Input)
        | (built_in @ DeviceIndex, _, Input) => Some(built_in),
        _ => None,
    }
}

/// The scalar type of a built-in, its number of components, and whether those are an array.
pub(super) fn built_in_type(built_in: BuiltIn) -> (Scalar, u32, bool) {
    use BuiltIn::*;
    match built_in {
        Position | FragCoord => (Scalar::F32, 4, false),
        BaryCoordKHR | BaryCoordNoPerspKHR => (Scalar::F32, 3, false),
        FragDepth | PointSize => (Scalar::F32, 1, false),
        GlobalInvocationId | WorkgroupId | LocalInvocationId => (Scalar::U32, 3, false),
        FrontFacing | FullyCoveredEXT | HelperInvocation => (Scalar::Bool, 1, false),
        SampleMask | ViewportMaskNV => (Scalar::U32, 1, true),
        _ => (Scalar::U32, 1, false),
    }
}

/// A location holds 16 bytes.
fn location_count(ty: Type<'_>) -> u32 {
    match ty.kind() {
        TypeKind::Array { length, element } => length.unwrap_or(0) * location_count(element),
        TypeKind::Matrix { rows: rows @ 2.., columns: 2.., .. } => rows * ty.element().map_or(1, location_count),
        _ => (ty.scalar().map_or(0, Scalar::bits) * ty.scalar_count() as u32).div_ceil(128),
    }
}

impl<'c> Lowering<'c, '_> {
    pub fn plan_interface(&mut self, function: Op<'c>) -> Result {
        for direction in [Direction::Input, Direction::Output] {
            let (mut located, mut distances) = (Vec::new(), Vec::new());
            for variable in self.module.declarations(Hlsl::StageVariable).filter(|op| op.get(DIRECTION) == direction) {
                match self.built_in_of(variable)? {
                    Some(built_in @ (BuiltIn::ClipDistance | BuiltIn::CullDistance)) => {
                        distances.push((variable, built_in))
                    }
                    Some(built_in) => _ = self.interface.slots.insert(variable, Slot::BuiltIn(built_in)),
                    None => located.push(variable),
                }
            }
            self.place_distances(distances);
            self.assign_locations(located)?;
        }
        if self.stage() == Stage::Pixel {
            self.find_per_vertex_inputs(function);
        }
        Ok(())
    }

    fn built_in_of(&mut self, variable: Op<'c>) -> Result<Option<BuiltIn>> {
        let (stage, direction, semantic) = (self.stage(), variable.get(DIRECTION), variable.get(SEMANTIC));
        let refuse = |name: &str| variable.error(format!("'{name}' cannot be an {direction} of a {stage} shader"));
        if let Some(name) = decoration_of(variable, decoration::BUILTIN).and_then(Attribute::as_text) {
            return named_built_in(name, stage, direction).map(Some).ok_or_else(|| refuse(name));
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
        match name.and_then(|name| system_value(name, stage, direction)) {
            Some(BuiltIn::BaryCoordKHR) if decoration_of(variable, decoration::NO_PERSPECTIVE).is_some() => {
                Ok(Some(BuiltIn::BaryCoordNoPerspKHR))
            }
            None if !has_location(name, stage, direction) => Err(refuse(semantic)),
            built_in => Ok(built_in),
        }
    }

    /// All clip distances are one array, in the order of their semantic indices, and so are the cull distances.
    fn place_distances(&mut self, mut distances: Vec<(Op<'c>, BuiltIn)>) {
        distances.sort_by_key(|&(variable, built_in)| (built_in, first_index(variable)));
        let count = |variable: Op<'c>| variable.get(TYPE).scalar_count() as u32;
        for group in distances.chunk_by(|a, b| a.1 == b.1) {
            let (mut start, total) = (0, group.iter().map(|&(variable, _)| count(variable)).sum());
            for &(variable, built_in) in group {
                self.interface.slots.insert(variable, Slot::Distances { built_in, start, total });
                start += count(variable);
            }
        }
    }

    /// Explicit locations and render targets come first. The rest take the first free ones in order.
    fn assign_locations(&mut self, mut variables: Vec<Op<'c>>) -> Result {
        let number = |variable, name| decoration_of(variable, name).and_then(Attribute::as_number);
        let fixed = |variable| {
            number(variable, decoration::LOCATION).or(is_semantic(variable, "SV_Target").then(|| first_index(variable)))
        };
        if self.options.vulkan.alphabetical_locations {
            variables.sort_by_key(|&variable| spelt_semantic(variable));
        }
        variables.sort_by_key(|&variable| fixed(variable).is_none());
        let mut taken = FxHashMap::default();
        for variable in variables {
            let (count, index) = (location_count(variable.get(TYPE)), number(variable, decoration::INDEX).unwrap_or(0));
            let run = |start: u32| (start..start.saturating_add(count)).map(move |location| (location, index));
            let first_free = || (0..).find(|&start| run(start).all(|place| !taken.contains_key(&place)));
            let start = fixed(variable).or_else(first_free).unwrap_or(0);
            for place in run(start) {
                if let Some(other) = taken.insert(place, variable) {
                    let (one, other) = (spelt_semantic(variable), spelt_semantic(other));
                    return Err(variable.error(format!("'{one}' and '{other}' both have location {}", place.0)));
                }
            }
            self.interface.slots.insert(variable, Slot::Location(start));
        }
        Ok(())
    }
}
