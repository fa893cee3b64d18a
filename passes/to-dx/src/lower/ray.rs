//! Ray tracing. DXIL gives a vector or a matrix component by component, from operations that are named as HLSL's are.

use super::{Lowering, unsupported};
use hlsl_dialect::{COMMITTED, QUERY_FLAGS, RAY_VALUE, Ray, scalars_of};
use hlsl_dx_dialect::{Operation, Tracing};
use hlsl_ir::property::TYPE;
use hlsl_ir::{Effects, Op, OpKind, Result, Types, Value, Values};
use hlsl_language::{Scalar, Shape};

impl<'c> Lowering<'_, 'c> {
    pub(super) fn ray(&mut self, op: Op<'c>, kind: Ray) -> Result<Values<'c>> {
        let operands: Values = op.operands().into_iter().flat_map(|operand| self.scalars(operand)).collect();
        let operation = match kind {
            Ray::Value | Ray::QueryValue => return self.ray_value(op, operands.first().copied()),
            Ray::Trace => return Ok(self.run_shaders(op, Tracing::TraceRay, operands)),
            Ray::CallShader => return Ok(self.run_shaders(op, Tracing::CallShader, operands)),
            Ray::ReportHit => return Ok(self.run_shaders(op, Tracing::ReportHit, operands)),
            Ray::IgnoreHit => Operation::IgnoreHit,
            Ray::AcceptHitAndEndSearch => Operation::AcceptHitAndEndSearch,
            Ray::AllocateQuery => Operation::AllocateRayQuery,
            Ray::TraceInline => Operation::RayQueryTraceRayInline,
            Ray::Proceed => Operation::RayQueryProceed,
            Ray::Abort => Operation::RayQueryAbort,
            Ray::CommitTriangle => Operation::RayQueryCommitNonOpaqueTriangleHit,
            Ray::CommitProcedural => Operation::RayQueryCommitProceduralPrimitiveHit,
        };
        Ok(self.builder.operation(operation, Scalar::Bool, &operands, op.try_get(QUERY_FLAGS).as_slice()).results())
    }

    /// `operands` end with the scalars of the struct.
    fn run_shaders(&mut self, op: Op<'c>, kind: Tracing, mut operands: Values<'c>) -> Values<'c> {
        let ty = op.operand(op.operand_count() - 1).ty();
        for (operand, scalar) in operands.iter_mut().skip(kind.info().operands.len()).zip(scalars_of(ty)) {
            *operand = self.as_cell(*operand, scalar);
        }
        if kind == Tracing::ReportHit {
            return self
                .builder
                .inner
                .create(kind, &operands, &[self.builder.ty(Scalar::Bool)])
                .with(TYPE, ty)
                .results();
        }
        let cells: Types = operands[kind.info().operands.len()..].iter().map(|cell| cell.ty()).collect();
        let cells = self.builder.inner.create(kind, &operands, &cells).with(TYPE, ty).results();
        cells.into_iter().zip(scalars_of(ty)).map(|(cell, scalar)| self.read_cell(cell, scalar)).collect()
    }

    fn ray_value(&mut self, op: Op<'c>, query: Option<Value<'c>>) -> Result<Values<'c>> {
        let row = op.get(RAY_VALUE).row();
        let is_matrix = matches!(row.ty.shape, Shape::Matrix(..));
        let method = row.methods[usize::from(op.has(COMMITTED))];
        let operation = match query {
            Some(_) => Operation::named(&["RayQuery", method, if is_matrix { "3x4" } else { "" }].concat()),
            None => Operation::named(row.function),
        };
        let operation = operation.ok_or_else(|| unsupported(op))?;
        let component = |index: u32| {
            // DXIL's matrix is the transposed one.
            let (row_index, column) = if is_matrix { (Some(index % 3), index / 3) } else { (None, index) };
            let operands: Values = query.into_iter().chain(row_index.map(|it| self.builder.word(it))).collect();
            let read = self.builder.operation(operation, row.ty.scalar, &operands, &[column]);
            if operation.form().effects == Effects::Pure { self.builder.shared(read) } else { read }.value()
        };
        Ok((0..row.ty.shape.count() as u32).map(component).collect())
    }
}
