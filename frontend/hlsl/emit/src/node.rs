//! The intrinsics of work graphs, and the methods of their objects.

use crate::function::Emitter;
use hlsl_dialect::NodeOperation as Kind;
use hlsl_dialect::node::PER_THREAD;
use hlsl_ir::{Space, Value};
use hlsl_sema::tree::{Expression, NodeOperation};

impl<'c> Emitter<'_, 'c, '_> {
    pub(crate) fn node(
        &mut self,
        operation: NodeOperation,
        arguments: &[&Expression<'_>],
        expression: &Expression<'_>,
    ) -> Option<Value<'c>> {
        let (operands, ty) = (self.values(arguments), self.module.types.unless_void(expression.ty));
        let builder = self.at(expression.span);
        let create = |kind: Kind| builder.create(kind, &operands, ty.as_slice());
        let op = match operation {
            NodeOperation::Element => create(Kind::Element),
            NodeOperation::Allocate => create(Kind::Allocate),
            NodeOperation::Complete => create(Kind::Complete),
            NodeOperation::IncrementCount { per_thread } => create(Kind::IncrementCount).with(PER_THREAD, per_thread),
            NodeOperation::Count => create(Kind::Count),
            NodeOperation::FinishSharing => create(Kind::FinishSharing),
            NodeOperation::IsValid => create(Kind::IsValid),
            NodeOperation::RemainingRecursion => create(Kind::RemainingRecursion),
            NodeOperation::Barrier => create(Kind::Barrier),
        };
        ty.map(|_| op.value())
    }

    pub(crate) fn node_record(
        &mut self,
        records: &Expression<'_>,
        index: &Expression<'_>,
        expression: &Expression<'_>,
    ) -> Value<'c> {
        let pointer = self.module.context.pointer(self.ty(expression.ty), Space::Record);
        let operands = self.values(&[records, index]);
        self.at(expression.span).value(Kind::Record, &operands, pointer)
    }
}
