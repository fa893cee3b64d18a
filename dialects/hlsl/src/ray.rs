//! The operations of ray tracing.
//!
//! A ray query is a `ui32` that `hlsl.allocate_ray_query` gives, so it passes through calls, arrays and control flow as
//! any number does. Payloads and attributes are struct values.

use crate::numeric_type;
use hlsl_ir::property::{Flag, Key, Number, Word};
use hlsl_ir::verify::{Verdict, has_type, have_types};
use hlsl_ir::{Effects, Op, OpInfo, Type, operations, require};
use hlsl_language::ray::RayValue;
use hlsl_language::{ResourceKind, Scalar};
use hlsl_resource_dialect::Handle;

/// Which value is asked for.
pub const RAY_VALUE: Key<Word<RayValue>> = Key::new("kind");
/// The committed hit is meant, and not the candidate.
pub const COMMITTED: Key<Flag> = Key::new("committed");
/// The template argument of `RayQuery`.
pub const QUERY_FLAGS: Key<Number> = Key::new("query_flags");

const fn command(name: &'static str, operands: &'static [&'static str]) -> OpInfo {
    OpInfo::new(name).effects(Effects::Write).operands(operands).results(0).verify(verify)
}

operations! {
    /// The operations of the `hlsl` dialect that trace rays.
    pub enum Ray in Hlsl {
        /// A system value of a ray-tracing stage. A matrix has four rows of three. `hlsl.report_hit` may change the
        /// `distance`.
        Value = command("ray_value", &[]).effects(Effects::Read).results(1).properties(&[RAY_VALUE.required()]),
        /// `TraceRay`. It gives the payload as the shaders that ran have left it.
        Trace = command("trace_ray", &[
            "scene", "flags", "mask", "hit_group", "hit_group_stride", "miss", "origin", "t_min", "direction", "t_max",
            "payload",
        ]).results(1),
        /// `CallShader`. It gives the payload as the callable shader has left it.
        CallShader = command("call_shader", &["shader", "payload"]).results(1),
        /// `ReportHit`. It gives whether the hit was accepted.
        ReportHit = command("report_hit", &["t", "hit_kind", "attributes"]).results(1),
        /// Rejects the hit, and ends the any-hit shader. Nothing after it runs.
        IgnoreHit = command("ignore_hit", &[]),
        /// Commits the hit, and ends both the any-hit shader and the search. Nothing after it runs.
        AcceptHitAndEndSearch = command("accept_hit_and_end_search", &[]),

        /// A new ray query, as a `ui32` that means nothing but that query.
        AllocateQuery = command("allocate_ray_query", &[]).effects(Effects::Allocate).results(1)
            .properties(&[QUERY_FLAGS.required()]),
        /// Starts a query anew. The `query_flags` are those that it was allocated with.
        TraceInline =
            command("trace_ray_inline", &["query", "scene", "flags", "mask", "origin", "t_min", "direction", "t_max"])
                .properties(&[QUERY_FLAGS.required()]),
        /// Goes on to a query's next candidate, and gives whether there is one.
        Proceed = command("ray_query_proceed", &["query"]).results(1),
        /// Ends a query's search.
        Abort = command("ray_query_abort", &["query"]),
        /// Commits a query's candidate, which is a triangle.
        CommitTriangle = command("commit_triangle_hit", &["query"]),
        /// Commits a query's candidate, which is a procedural primitive, at a distance.
        CommitProcedural = command("commit_procedural_hit", &["query", "t"]),
        /// What a query knows of its ray, of its candidate or of its `committed` hit. A matrix has four rows of three.
        QueryValue = command("ray_query_value", &["query"]).effects(Effects::Read).results(1)
            .properties(&[RAY_VALUE.required(), COMMITTED.optional()]),
    }
}

/// An operand's name says what type it has.
fn verify(op: Op<'_>) -> Verdict {
    let context = op.context();
    for (&name, operand) in op.info().operands.iter().zip(op.operands()) {
        let ty = operand.ty();
        match name {
            "scene" => {
                let is_scene = Handle::of(ty).is_some_and(|handle| handle.kind == ResourceKind::AccelerationStructure);
                require!(is_scene, "needs an acceleration structure, not {ty}");
            }
            "payload" | "attributes" => {
                let is_plain = ty.members().is_some() && !ty.contains(&Type::is_handle);
                require!(is_plain, "needs a struct of numbers as its {name}, not {ty}");
            }
            "origin" | "direction" => has_type(name, operand, context.vector(Scalar::F32, 3))?,
            "t" | "t_min" | "t_max" => has_type(name, operand, context.scalar(Scalar::F32))?,
            _ => has_type(name, operand, context.scalar(Scalar::U32))?,
        }
    }
    let result = match op.kind() {
        Some(kind @ (Ray::Value | Ray::QueryValue)) => {
            let (value, row) = (op.get(RAY_VALUE), op.get(RAY_VALUE).row());
            let name = if kind == Ray::Value { row.function } else { row.methods[usize::from(op.has(COMMITTED))] };
            require!(!name.is_empty(), "cannot give this '{value}'");
            Some(numeric_type(context, row.ty))
        }
        Some(Ray::AllocateQuery) => Some(context.scalar(Scalar::U32)),
        Some(Ray::ReportHit | Ray::Proceed) => Some(context.scalar(Scalar::Bool)),
        _ => op.named_operand("payload").map(|payload| payload.ty()),
    };
    have_types("results", &op.results(), result)
}

/// Whether an operation is one of the two that end an any-hit shader.
pub fn ends_any_hit(op: Op<'_>) -> bool {
    matches!(op.kind(), Some(Ray::IgnoreHit | Ray::AcceptHitAndEndSearch))
}
