//! Work graphs. Each operation has its like in `dx`, on records that lie in memory as a payload does.

use super::Lowering;
use hlsl_dialect::NodeOperation;
use hlsl_dx_dialect::{Operation, constant_of};
use hlsl_ir::{Dialect, Op, Result, Space, Type, Types, Value, Values};
use hlsl_language::Scalar;
use hlsl_resource_dialect::{NodeObject, Place};

pub(super) fn barrier_flags(barrier: Op<'_>, flags: Value<'_>) -> Result<u32> {
    constant_of(flags).map(|bits| bits as u32).ok_or_else(|| barrier.error("the flags of 'Barrier' must be constant"))
}

/// Whether records are completed on every way to an operation that completes them again.
fn is_completed_before(complete: Op<'_>) -> bool {
    let places = || std::iter::once(complete).chain(complete.ancestors());
    let mut others = complete.operand(0).uses().into_iter().map(|usage| usage.op);
    others.any(|other| {
        let follows = |place: Op<'_>| std::iter::successors(other.next(), |op| op.next()).any(|op| op == place);
        other.is(NodeOperation::Complete) && places().any(follows)
    })
}

impl<'c> Lowering<'_, 'c> {
    pub(super) fn node(&mut self, op: Op<'c>, operation: NodeOperation) -> Result<Values<'c>> {
        let operands: Values = (0..op.operand_count()).map(|index| self.operand(op, index)).collect();
        match operation {
            NodeOperation::Barrier => {
                let semantics = barrier_flags(op, operands[1])?;
                if NodeObject::of(operands[0].ty()).is_none() {
                    let handle = &operands[..1];
                    self.builder.operation(Operation::BarrierByMemoryHandle, Scalar::U32, handle, &[semantics]);
                    return Ok(Values::new());
                }
            }
            // As in DXC, the second time does nothing.
            NodeOperation::Complete if is_completed_before(op) => return Ok(Values::new()),
            _ => {}
        }
        let types: Types = op.results().into_iter().map(|result| self.node_type(result.ty())).collect();
        let lowered = hlsl_dx_dialect::NodeOperation::ALL[operation as usize];
        Ok(self.builder.inner.create(lowered, &operands, &types).with_properties_of(op).results())
    }

    fn node_type(&self, ty: Type<'c>) -> Type<'c> {
        let (context, stored) = (ty.context(), |record| self.payload_type(Place::new(record, false)));
        match (NodeObject::of(ty), ty.pointee()) {
            (Some(object), _) => NodeObject { record: object.record.map(stored), ..object }.ty(context, Dialect::Dx),
            (_, Some(record)) => context.pointer(stored(record), Space::Record),
            _ => ty.scalar().map_or(ty, |scalar| self.builder.ty(scalar)),
        }
    }
}
