//! The operations of DXIL that run other ray-tracing shaders.
//!
//! Each is overloaded on a struct, which it takes by its address. Here the struct keeps its `hlsl` type, and crosses as
//! its scalars, of which a `bool` is the `i32` that memory holds.

use crate::{handle_type, in_memory, scalar_type};
use hlsl_dialect::scalars_of;
use hlsl_ir::property::TYPE;
use hlsl_ir::verify::{Verdict, have_types};
use hlsl_ir::{Effects, Op, OpInfo, Types, operations};
use hlsl_language::Scalar;

const fn with_struct(name: &'static str, operands: &'static [&'static str]) -> OpInfo {
    const PROPERTIES: &[hlsl_ir::property::Property] = &[TYPE.required()];
    let row = OpInfo::new(name).effects(Effects::Write).operands(operands).list("scalars");
    row.results_between(0, usize::MAX).properties(PROPERTIES).verify(verify)
}

operations! {
    pub enum Tracing in Dx {
        /// `TraceRay`. It gives the scalars of the payload as the shaders that ran have left them.
        TraceRay = with_struct("trace_ray", &[
            "scene", "flags", "mask", "hit_group", "hit_group_stride", "miss", "origin_x", "origin_y", "origin_z",
            "t_min", "direction_x", "direction_y", "direction_z", "t_max",
        ]),
        /// `ReportHit`, with the scalars of the attributes. It gives whether the hit was accepted.
        ReportHit = with_struct("report_hit", &["t", "hit_kind"]),
        /// `CallShader`. It gives the scalars of the payload as the callable shader has left them.
        CallShader = with_struct("call_shader", &["shader"]),
    }
}

impl Tracing {
    /// The opcode, and the function that is called, after `dx.op.` and before the struct's name.
    pub fn opcode_and_class(self) -> (u32, &'static str) {
        match self {
            Self::TraceRay => (157, "traceRay"),
            Self::ReportHit => (158, "reportHit"),
            Self::CallShader => (159, "callShader"),
        }
    }
}

fn verify(op: Op<'_>) -> Verdict {
    let (context, ty) = (op.context(), op.get(TYPE));
    crate::linkage::verify_signature(Some(ty)).map_err(|_| format!("needs a struct of numbers, not {ty}"))?;
    let cell = |scalar| scalar_type(context, in_memory(scalar));
    let scalars: Types = scalars_of(ty).into_iter().map(cell).collect();
    let fixed = op.info().operands.iter().map(|&name| match name {
        "scene" => handle_type(context),
        "flags" | "mask" | "hit_group" | "hit_group_stride" | "miss" | "hit_kind" | "shader" => {
            scalar_type(context, Scalar::U32)
        }
        _ => scalar_type(context, Scalar::F32),
    });
    have_types("operands", &op.operands(), fixed.chain(scalars.iter().copied()))?;
    match op.is(Tracing::ReportHit) {
        true => have_types("results", &op.results(), [scalar_type(context, Scalar::Bool)]),
        false => have_types("results", &op.results(), scalars),
    }
}
