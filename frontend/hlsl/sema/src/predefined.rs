//! The constants and structs that every program can name.

use crate::checker::{Checker, Context, Value};
use crate::numeric::Basic;
use crate::scope::{Entity, ScopeId};
use crate::type_syntax::Qualified;
use hlsl_language::barrier;
use hlsl_syntax::{Symbol, ast, parse_builtin};

pub(crate) const DEVICE_SCOPE: i64 = 1;
pub(crate) const SUBGROUP_SCOPE: i64 = 3;

const CONSTANTS: &[(&str, i64)] = &[
    ("SAMPLER_FEEDBACK_MIN_MIP", 0),
    ("SAMPLER_FEEDBACK_MIP_REGION_USED", 1),
    ("UAV_MEMORY", barrier::UAV_MEMORY as i64),
    ("GROUP_SHARED_MEMORY", barrier::GROUP_SHARED_MEMORY as i64),
    ("NODE_INPUT_MEMORY", barrier::NODE_INPUT_MEMORY as i64),
    ("NODE_OUTPUT_MEMORY", barrier::NODE_OUTPUT_MEMORY as i64),
    ("ALL_MEMORY", barrier::ALL_MEMORY as i64),
    ("GROUP_SYNC", barrier::GROUP_SYNC as i64),
    ("GROUP_SCOPE", barrier::GROUP_SCOPE as i64),
    ("DEVICE_SCOPE", barrier::DEVICE_SCOPE as i64),
    ("RAY_FLAG_NONE", 0),
    ("RAY_FLAG_FORCE_OPAQUE", 0x1),
    ("RAY_FLAG_FORCE_NON_OPAQUE", 0x2),
    ("RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH", 0x4),
    ("RAY_FLAG_SKIP_CLOSEST_HIT_SHADER", 0x8),
    ("RAY_FLAG_CULL_BACK_FACING_TRIANGLES", 0x10),
    ("RAY_FLAG_CULL_FRONT_FACING_TRIANGLES", 0x20),
    ("RAY_FLAG_CULL_OPAQUE", 0x40),
    ("RAY_FLAG_CULL_NON_OPAQUE", 0x80),
    ("RAY_FLAG_SKIP_TRIANGLES", 0x100),
    ("RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200),
    ("COMMITTED_NOTHING", 0),
    ("COMMITTED_TRIANGLE_HIT", 1),
    ("COMMITTED_PROCEDURAL_PRIMITIVE_HIT", 2),
    ("CANDIDATE_NON_OPAQUE_TRIANGLE", 0),
    ("CANDIDATE_PROCEDURAL_PRIMITIVE", 1),
    ("RAYTRACING_PIPELINE_FLAG_NONE", 0),
    ("RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES", 0x100),
    ("RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200),
    // `DEFINITONS` is DXC's spelling.
    ("STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS", 1),
    ("STATE_OBJECT_FLAGS_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS", 2),
    ("STATE_OBJECT_FLAG_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS", 1),
    ("STATE_OBJECT_FLAG_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS", 2),
    ("STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS", 4),
    ("HIT_KIND_NONE", 0),
    ("HIT_KIND_TRIANGLE_FRONT_FACE", 254),
    ("HIT_KIND_TRIANGLE_BACK_FACE", 255),
];

const VULKAN_CONSTANTS: &[(&str, i64)] = &[
    ("CrossDeviceScope", 0),
    ("DeviceScope", DEVICE_SCOPE),
    ("WorkgroupScope", 2),
    ("SubgroupScope", SUBGROUP_SCOPE),
    ("InvocationScope", 4),
    ("QueueFamilyScope", 5),
];

const STRUCTS: [(&str, &str); 2] = [
    ("RayDesc", "{ float3 Origin; float TMin; float3 Direction; float TMax; }"),
    ("BuiltInTriangleIntersectionAttributes", "{ float2 barycentrics; }"),
];

const STANDARD_NAMESPACE: &str = "namespace std {
    template <typename A, typename B> struct is_same { static const bool value = false; };
    template <typename A> struct is_same<A, A> { static const bool value = true; };
}";

const VULKAN_NAMESPACE: &str = "namespace vk {
    template <typename T, T value> struct integral_constant {};
    template <typename T> struct Literal {};
}";

/// Whether the namespace `vk` has a name that [`VULKAN_NAMESPACE`] may not show.
pub(crate) fn is_vulkan_member(name: &str) -> bool {
    matches!(name, "RawBufferLoad" | "RawBufferStore" | "ReadClock" | "ext_execution_mode" | "ext_execution_mode_id")
        || hlsl_syntax::VULKAN_TYPE_TEMPLATES.contains(&name)
        || VULKAN_CONSTANTS.iter().any(|constant| constant.0 == name)
}

pub(crate) fn is_predefined_struct(name: &str) -> bool {
    STRUCTS.iter().any(|known| known.0 == name)
}

impl<'a> Checker<'a, '_> {
    /// Declares a built-in struct at file scope, the first time that it is named.
    pub(crate) fn predefined_struct(&mut self, name: Symbol<'a>) -> Option<Qualified> {
        let (_, body) = STRUCTS.iter().find(|known| name == known.0)?;
        let unit = parse_builtin(&format!("struct {name} {body};"), self.interner);
        let [ast::Declaration::Record(record)] = unit.declarations else { return None };
        self.within(Context::at(ScopeId::FILE, None), |this| this.record(record)).ok().map(Qualified::from)
    }

    /// Declares the namespace `std` or `vk`, if it is named and the program has none.
    pub(crate) fn predefined_namespace(&mut self, name: Symbol<'a>) -> Option<Entity<'a>> {
        let is_vulkan = name == "vk" && self.targets_vulkan() && self.vulkan_namespace.is_none();
        let text = if is_vulkan { VULKAN_NAMESPACE } else { (name == "std").then_some(STANDARD_NAMESPACE)? };
        let unit = parse_builtin(text, self.interner);
        let [ast::Declaration::Namespace(namespace)] = unit.declarations else { return None };
        self.within(Context::at(ScopeId::FILE, None), |this| {
            let scope = this.namespace_scope(namespace).ok()?;
            this.vulkan_namespace = is_vulkan.then_some(scope).or(this.vulkan_namespace);
            this.in_scope(scope, |this| {
                namespace.members.iter().try_for_each(|member| this.declaration(member, &mut Vec::new()))
            })
            .ok()?;
            Some(Entity::Namespace(scope))
        })
    }

    pub(crate) fn predefined_constant(&self, path: &ast::Path<'a>) -> Option<Value<'a>> {
        let table = match path.qualifiers {
            _ if self.is_vulkan_name(path) => VULKAN_CONSTANTS,
            [] => CONSTANTS,
            _ => return None,
        };
        let &(_, value) = table.iter().find(|(name, _)| path.last.name.symbol == *name)?;
        Some(self.number(value, Basic::Uint, path.span()))
    }
}
