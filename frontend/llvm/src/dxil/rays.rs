//! The system values of ray tracing, the ends of an any-hit shader, and ray queries.

use super::calls::Invocation;
use crate::Result;
use crate::function::Importer;
use hlsl_dialect::{COMMITTED, QUERY_FLAGS, RAY_VALUE, Ray, numeric_type};
use hlsl_dx_dialect::Operation;
use hlsl_ir::{Op, Types, Value, Values};
use hlsl_language::ray::RayValue;
use hlsl_language::{Keyword, Scalar, Shape, VulkanEnvironment};
use smallvec::smallvec;

/// What an operation reads of a query, and whether that is of the committed hit.
fn value_read(operation: Operation) -> Option<(RayValue, bool)> {
    let reads = |&(value, committed): &(RayValue, bool)| {
        let (row, ending) = (value.row(), if matches!(value.row().ty.shape, Shape::Matrix(..)) { "3x4" } else { "" });
        Operation::named(&["RayQuery", row.methods[usize::from(committed)], ending].concat()) == Some(operation)
    };
    RayValue::ALL.iter().flat_map(|&value| [(value, false), (value, true)]).find(reads)
}

impl<'m, 'c> Importer<'_, 'm, 'c> {
    pub(super) fn ray_operation(&mut self, invocation: Invocation<'m>) -> Result<Option<Values<'c>>> {
        let context = self.unit.context();
        if invocation.operation == Operation::AllocateRayQuery {
            let flags = self.immediate(invocation.get("flags"))?;
            self.unit.dxil.query_flags.push(flags);
            self.unit.needs_vulkan(VulkanEnvironment::Vulkan12);
            return Ok(Some(
                self.builder
                    .create(Ray::AllocateQuery, &[], &[context.scalar(Scalar::U32)])
                    .with(QUERY_FLAGS, flags)
                    .results(),
            ));
        }
        let Some(query) = invocation.find("query") else { return self.operation_of_stage(invocation) };
        let query = self.word(query)?;
        let (mut operands, mut results): (Values, _) = (smallvec![query], Types::new());
        let kind = match invocation.operation {
            Operation::RayQueryTraceRayInline => return self.trace_inline(invocation, query).map(Some),
            Operation::RayQueryProceed => Ray::Proceed,
            Operation::RayQueryAbort => Ray::Abort,
            Operation::RayQueryCommitNonOpaqueTriangleHit => Ray::CommitTriangle,
            Operation::RayQueryCommitProceduralPrimitiveHit => Ray::CommitProcedural,
            other => {
                let Some((value, committed)) = value_read(other) else { return Ok(None) };
                let read = self.builder.create(Ray::QueryValue, &operands, &[numeric_type(context, value.row().ty)]);
                return self
                    .component_read(invocation, read.with(RAY_VALUE, value).with(COMMITTED, committed))
                    .map(Some);
            }
        };
        operands.extend(self.optional(invocation, "t", Scalar::F32)?);
        results.extend((kind == Ray::Proceed).then(|| context.scalar(Scalar::Bool)));
        Ok(Some(self.builder.create(kind, &operands, &results).results()))
    }

    fn operation_of_stage(&mut self, invocation: Invocation<'m>) -> Result<Option<Values<'c>>> {
        let end = match invocation.operation {
            Operation::IgnoreHit => Ray::IgnoreHit,
            Operation::AcceptHitAndEndSearch => Ray::AcceptHitAndEndSearch,
            other => {
                let value = RayValue::ALL.iter().find(|value| Operation::named(value.row().function) == Some(other));
                let Some(&value) = value else { return Ok(None) };
                let read = self.builder.create(Ray::Value, &[], &[numeric_type(self.unit.context(), value.row().ty)]);
                return self.component_read(invocation, read.with(RAY_VALUE, value)).map(Some);
            }
        };
        self.hand_back()?;
        Ok(Some(self.builder.create(end, &[], &[]).results()))
    }

    /// DXIL reads one component, and its matrix is the transposed one.
    fn component_read(&mut self, invocation: Invocation<'m>, whole: Op<'c>) -> Result<Values<'c>> {
        let mut part = whole.value();
        for step in ["component", "column", "row"].into_iter().filter_map(|name| invocation.find(name)) {
            let step = self.word(step)?;
            part = self.builder.part_at(part, step);
        }
        Ok(smallvec![part])
    }

    fn trace_inline(&mut self, invocation: Invocation<'m>, query: Value<'c>) -> Result<Values<'c>> {
        let all = &self.unit.dxil.query_flags;
        let common = all.first().copied().filter(|first| all.iter().all(|flags| flags == first));
        let flags = query.defined_by(Ray::AllocateQuery).map(|allocation| allocation.get(QUERY_FLAGS)).or(common);
        let flags = flags.ok_or("a choice between ray queries that have different flags is not supported")?;
        let scene = self.reference(invocation.get("scene"))?;
        let mut operands: Values = smallvec![
            query,
            self.handle(&scene)?,
            self.word(invocation.get("flags"))?,
            self.word(invocation.get("mask"))?
        ];
        for names in [&["x", "y", "z"][..], &["t_min"], &["direction_x", "direction_y", "direction_z"], &["t_max"]] {
            operands.push(self.gathered(invocation, names, Scalar::F32)?);
        }
        Ok(self.builder.create(Ray::TraceInline, &operands, &[]).with(QUERY_FLAGS, flags).results())
    }
}
