//! What Direct3D's validator would refuse of a well-formed `dx` module, refused here with its place in the source.
//!
//! The few rules about the order of operations are checked during export, which knows the control flow.

mod nodes;
mod operations;
mod stages;

use crate::export::is_private_payload;
use crate::shader::Shader;
use hlsl_dx_dialect::{Declaration, ResourceProperties, in_memory, keys};
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Module, Op, Result, Space, Type, TypeKind};
use hlsl_language::{Access, ResourceKind, ShaderModel, Stage};
use rustc_hash::{FxHashMap, FxHashSet};

const GROUPSHARED_BYTES: u32 = 32 * 1024;
const MESH_GROUPSHARED_BYTES: u32 = 28 * 1024;
const PAYLOAD_BYTES: u32 = 16 * 1024;
const CONSTANT_BUFFER_BYTES: u32 = 64 * 1024;
const STRIDE_BYTES: u32 = 2048;

/// Fails at an operation unless a condition holds.
macro_rules! ensure {
    ($op:expr, $condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($op.error(format!($($message)+)));
        }
    };
}
use ensure;

/// The entry point comes first in `functions`.
pub(crate) fn check<'c>(module: Module<'c>, functions: &[Op<'c>], shader: &Shader) -> Result {
    let mut rules = Rules::new(module, shader);
    rules.entry_point(module, functions[0])?;
    rules.globals(module, functions)?;
    functions.iter().try_for_each(|function| function.try_walk(&mut |op| rules.operation(op)))?;
    if let &[entry_point, patch_function] = functions {
        rules.hull_function(entry_point, true)?;
        rules.hull_function(patch_function, false)?;
    }
    rules.outputs_are_written(module)
}

pub(crate) fn check_resources(module: Module<'_>, shader: &Shader) -> Result {
    let rules = Rules::new(module, shader);
    module.declarations(Declaration::Resource).try_for_each(|resource| rules.resource(resource))
}

/// Whether each path into the memory of a ray's payload leads to the same number in its `hlsl` type.
fn has_shape<'c>(memory: Type<'c>, ty: Type<'c>) -> bool {
    if let Some(scalar) = ty.as_scalar() {
        return memory == hlsl_dx_dialect::scalar_type(ty.context(), in_memory(scalar));
    }
    let wraps = |outer: Type<'c>, length| outer.element().filter(|_| outer.part_count() == Some(length));
    match ty.kind() {
        TypeKind::Struct { members, .. } => {
            memory.members().is_some_and(|own| own.len() == members.len())
                && memory.parts().zip(ty.parts()).all(|(memory, ty)| has_shape(memory, ty))
        }
        TypeKind::Matrix { rows, columns, element } => {
            let scalars = memory.members().filter(|own| own.len() == 1).and_then(|_| memory.part(0));
            scalars.and_then(|it| wraps(wraps(it, rows)?, columns)).is_some_and(|memory| has_shape(memory, element))
        }
        _ => (ty.part_count().and_then(|length| wraps(memory, length)).zip(ty.element()))
            .is_some_and(|(memory, ty)| has_shape(memory, ty)),
    }
}

/// Fails unless the number of something lies in a range.
fn within(op: Op<'_>, what: &str, number: impl Into<u64>, range: std::ops::RangeInclusive<u32>) -> Result {
    let (number, (least, most)) = (number.into(), range.into_inner());
    ensure!(op, (least.into()..=most.into()).contains(&number), "{what} must be from {least} to {most}, not {number}");
    Ok(())
}

struct Rules<'a, 'c> {
    shader: &'a Shader,
    symbols: FxHashMap<&'c str, Op<'c>>,
    /// The direction in which each resource's counter is moved.
    steps: FxHashMap<Op<'c>, u32>,
    /// The columns of each output that are written.
    written: FxHashMap<&'c str, u32>,
}

impl<'a, 'c> Rules<'a, 'c> {
    fn new(module: Module<'c>, shader: &'a Shader) -> Self {
        Self { shader, symbols: module.symbols(), steps: FxHashMap::default(), written: FxHashMap::default() }
    }

    /// Whether the code has a thread group, or is an exported function whose callers may.
    fn has_group(&self) -> bool {
        self.shader.entry.threads.is_some() || self.shader.profile.stage == Stage::Library
    }

    fn needs_model(&self, op: Op<'c>, minor: u8, what: &str) -> Result {
        let (needed, mut profile) = (ShaderModel(6, minor), self.shader.profile);
        if self.shader.in_library {
            profile.stage = Stage::Library;
        }
        ensure!(op, profile.model >= needed, "{what} needs shader model {needed}, but the profile is {profile}");
        Ok(())
    }

    fn globals(&self, module: Module<'c>, functions: &[Op<'c>]) -> Result {
        let (stage, mut total) = (self.shader.profile.stage, 0u32);
        let mut named = FxHashSet::default();
        for function in functions.iter().filter(|_| self.shader.in_library) {
            function.walk(&mut |op| named.extend(op.try_get(keys::SYMBOL)));
        }
        let is_own = |op: &Op<'c>| !self.shader.in_library || op.has(keys::OWNER) || named.contains(op.get(NAME));
        for op in self.shader.declarations(module, Declaration::Global).filter(is_own) {
            let (space, size) = (op.get(keys::MEMORY), self.shader.extent(op.get(TYPE)).0);
            if space == Space::Payload && stage.is_ray_tracing() {
                let parameter = functions[0].try_get(keys::PARAMETERS).and_then(|list| list.part(0));
                let fits = parameter.is_some_and(|it| it.members().is_some() && has_shape(op.get(TYPE), it));
                ensure!(op, fits, "this payload does not have the shape of the function's first parameter");
            } else if space == Space::Payload {
                ensure!(op, matches!(stage, Stage::Mesh | Stage::Amplification), "a {stage} shader has no payload");
                let least = if stage == Stage::Amplification { 4 } else { 0 };
                within(op, "the bytes of a payload", size, least..=PAYLOAD_BYTES)?;
            }
            let is_shared_payload =
                space == Space::Payload && stage == Stage::Amplification && !is_private_payload(module, op);
            if space == Space::Groupshared || is_shared_payload {
                ensure!(op, self.has_group(), "a {stage} shader has no groupshared memory");
                total = total.saturating_add(size);
                let limit = if stage == Stage::Mesh { MESH_GROUPSHARED_BYTES } else { GROUPSHARED_BYTES };
                within(op, "the bytes of groupshared memory", total, 0..=limit)?;
            }
        }
        Ok(())
    }

    /// Checks a declaration, or a handle from a heap.
    fn resource(&self, op: Op<'c>) -> Result {
        let ResourceProperties { kind, access, size, coherent, counter, .. } = ResourceProperties::of(op);
        ensure!(op, !(coherent && counter), "a buffer whose counter is used cannot be 'globallycoherent'");
        let is_allowed =
            access != Access::Ordered || self.shader.profile.stage == Stage::Pixel || self.shader.in_library;
        ensure!(op, is_allowed, "only a pixel shader can use a rasterizer-ordered view");
        match kind {
            ResourceKind::ConstantBuffer => {
                within(op, "the bytes of a constant buffer", size, 0..=CONSTANT_BUFFER_BYTES)
            }
            _ if kind.is_structured() => {
                within(op, "the bytes of a structured buffer's element", size, 0..=STRIDE_BYTES)
            }
            _ if kind.is_multisampled() && access != Access::Read => {
                self.needs_model(op, 7, "a writable multisampled texture")
            }
            _ => Ok(()),
        }
    }
}
