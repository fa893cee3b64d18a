//! The intrinsics of ray tracing, and the methods of `RayQuery`.

use crate::function::Emitter;
use hlsl_dialect::{COMMITTED, QUERY_FLAGS, RAY_VALUE, Ray};
use hlsl_ir::Value;
use hlsl_sema::tree::{Expression, RayOperation};

impl<'c> Emitter<'_, 'c, '_> {
    pub(crate) fn ray(
        &mut self,
        operation: RayOperation,
        arguments: &[&Expression<'_>],
        expression: &Expression<'_>,
    ) -> Option<Value<'c>> {
        let (operands, ty) = (self.values(arguments), self.module.types.unless_void(expression.ty));
        let builder = self.at(expression.span);
        let create = |kind: Ray| builder.create(kind, &operands, ty.as_slice());
        let op = match operation {
            RayOperation::Value(value) => create(Ray::Value).with(RAY_VALUE, value),
            RayOperation::Trace => create(Ray::Trace),
            RayOperation::CallShader => create(Ray::CallShader),
            RayOperation::ReportHit => create(Ray::ReportHit),
            RayOperation::IgnoreHit => create(Ray::IgnoreHit),
            RayOperation::AcceptHitAndEndSearch => create(Ray::AcceptHitAndEndSearch),
            RayOperation::AllocateQuery { flags } => create(Ray::AllocateQuery).with(QUERY_FLAGS, flags),
            RayOperation::TraceInline { flags } => create(Ray::TraceInline).with(QUERY_FLAGS, flags),
            RayOperation::Proceed => create(Ray::Proceed),
            RayOperation::Abort => create(Ray::Abort),
            RayOperation::CommitTriangle => create(Ray::CommitTriangle),
            RayOperation::CommitProcedural => create(Ray::CommitProcedural),
            RayOperation::QueryValue { value, committed } => {
                create(Ray::QueryValue).with(RAY_VALUE, value).with(COMMITTED, committed)
            }
        };
        ty.map(|_| op.value())
    }
}
