//! Exports the operations of work graphs. Every handle that one makes is annotated at once.

use super::Exporter;
use super::calls::OF_BARRIERS;
use super::memory::Memory;
use crate::llvm::{self, Attribute};
use crate::numbers;
use hlsl_dialect::node::{NodeObject, PER_THREAD};
use hlsl_dx_dialect::{NodeOperation, keys};
use hlsl_ir::{Op, Value};
use hlsl_language::node::NodeKind;

const RECORD_ADDRESS_SPACE: u32 = 6;

/// The opcode and the name of a function.
type Class = (u32, &'static str);

const GET_RECORD: Class = (239, "getNodeRecordPtr");

fn object_of(value: Value<'_>) -> NodeObject<'_> {
    NodeObject::of(value.ty()).expect("the verifier checks the type")
}

impl<'c, 'm> Exporter<'_, 'c, 'm> {
    pub(super) fn node_operation(&mut self, op: Op<'c>, operation: NodeOperation) {
        use NodeOperation::*;
        let mut arguments: Vec<_> = op.operands().iter().map(|operand| self.values[operand]).collect();
        let (pure, reads) = (&[Attribute::READS_NOTHING][..], &[Attribute::ONLY_READS][..]);
        let (class, attributes) = match operation {
            Record => return self.record_pointer(op),
            Port => {
                arguments.push(self.word(op.try_get(keys::INDEX).unwrap_or(0)));
                let is_output = op.has(keys::INDEX);
                (if is_output { (247, "createNodeOutputHandle") } else { (250, "createNodeInputRecordHandle") }, pure)
            }
            Element => ((248, "indexNodeHandle"), pure),
            Allocate => {
                arguments.push(self.flag(object_of(op.value()).kind == NodeKind::ThreadRecords));
                ((238, "allocateNodeOutputRecords"), &[][..])
            }
            IncrementCount => {
                arguments.push(self.flag(op.has(PER_THREAD)));
                ((240, "incrementOutputCount"), &[][..])
            }
            Complete => ((241, "outputComplete"), &[][..]),
            Count => ((242, "getInputRecordCount"), reads),
            FinishSharing => ((243, "finishedCrossGroupSharing"), &[][..]),
            Barrier => ((246, "barrierByNodeRecordHandle"), &OF_BARRIERS[..]),
            IsValid => ((252, "nodeOutputIsValid"), reads),
            RemainingRecursion => ((253, "getRemainingRecursionLevels"), reads),
        };
        let result = op.results().pop();
        let object = result.and_then(|result| NodeObject::of(result.ty()));
        let ty = match (object, result) {
            (Some(object), _) => self.node_handle_type(object.kind),
            (_, Some(number)) => self.type_of(number),
            _ => self.module.void_type(),
        };
        let mut value = self.node_call(class, &arguments, ty, attributes);
        if let Some(object) = object {
            value = self.annotate_node(value, object, self.node_flags(op, object));
        }
        self.values.extend(result.map(|result| (result, value)));
    }

    fn node_call(
        &mut self,
        (opcode, name): Class,
        arguments: &[llvm::Value<'m>],
        result: llvm::Type<'m>,
        attributes: &[Attribute],
    ) -> llvm::Value<'m> {
        self.call((name, None), &[&[self.word(opcode)], arguments].concat(), |_| (result, attributes.to_vec()))
    }

    fn node_handle_type(&self, kind: NodeKind) -> llvm::Type<'m> {
        let name = if kind.is_output() { "dx.types.NodeHandle" } else { "dx.types.NodeRecordHandle" };
        self.module.struct_type(name, &[self.module.pointer_type()])
    }

    /// The flags of the object that `op` gives. As in DXC, an element has those of its array.
    fn node_flags(&self, op: Op<'c>, object: NodeObject<'c>) -> u32 {
        match (op.kind(), &self.shader.entry.node) {
            (Some(NodeOperation::Port), Some(node)) => {
                let port =
                    op.try_get(keys::INDEX).map_or(node.input.as_ref(), |index| node.outputs.get(index as usize));
                numbers::port_flags(port.expect("the rules check the port"))
            }
            (Some(NodeOperation::Element), _) => numbers::node_flags(object_of(op.operand(0)).kind),
            _ => numbers::node_flags(object.kind),
        }
    }

    fn annotate_node(&mut self, handle: llvm::Value<'m>, object: NodeObject<'c>, flags: u32) -> llvm::Value<'m> {
        let (class, name) = match object.kind.is_output() {
            true => ((249, "annotateNodeHandle"), "dx.types.NodeInfo"),
            false => ((251, "annotateNodeRecordHandle"), "dx.types.NodeRecordInfo"),
        };
        let size = object.record.map_or(0, |record| self.shader.extent(record).0);
        let annotation = self.constant_struct(name, &[self.word(flags), self.word(size)]);
        self.node_call(class, &[handle, annotation], handle.ty(), &[Attribute::READS_NOTHING])
    }

    fn record_pointer(&mut self, op: Op<'c>) {
        let ty = self.memory_type(op.value().ty().pointee().expect("the verifier checks the type"));
        let arguments = [self.word(GET_RECORD.0), self.operand(op, 0), self.operand(op, 1)];
        let pointer = self.module.pointer_type_in(RECORD_ADDRESS_SPACE);
        let address = self.call_overloaded(GET_RECORD.1, ty, pointer, &arguments, &[Attribute::READS_NOTHING]);
        self.memories.insert(op.value(), Memory { ty, address });
    }
}
