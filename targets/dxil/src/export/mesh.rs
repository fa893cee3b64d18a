//! The order that mesh and amplification shaders must keep. Each announces once how much it gives, with
//! `SetMeshOutputCounts` or `DispatchMesh`.

use crate::llvm;
use hlsl_dx_dialect::Operation;
use hlsl_ir::{Op, Result};

#[derive(Default)]
pub(super) struct Order<'c, 'm> {
    has_announcement: bool,
    /// Whether every way to the code being exported passes the announcement.
    pub(super) is_announced: bool,
    /// The outputs of a mesh that are written before it is announced.
    early_outputs: Vec<(Op<'c>, llvm::Block<'m>)>,
}

impl<'c, 'm> Order<'c, 'm> {
    pub(super) fn announce(&mut self, op: Op<'c>, name: &str) -> Result {
        self.is_announced = true;
        match std::mem::replace(&mut self.has_announcement, true) {
            true => Err(op.error(format!("a shader can have only one call of '{name}'"))),
            false => Ok(()),
        }
    }

    /// Notes an operation that goes into the block `here`.
    pub(super) fn note(&mut self, op: Op<'c>, operation: Operation, here: llvm::Block<'m>) -> Result {
        use Operation::{EmitIndices, SetMeshOutputCounts, StorePrimitiveOutput, StoreVertexOutput};
        match operation {
            SetMeshOutputCounts => {
                // The validator does not mind the order within a block.
                self.early_outputs.retain(|&(_, block)| block != here);
                self.announce(op, "SetMeshOutputCounts")?;
            }
            EmitIndices | StoreVertexOutput | StorePrimitiveOutput if !self.is_announced => {
                self.early_outputs.push((op, here))
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn finish(&self) -> Result {
        let complaint = "'SetMeshOutputCounts' must be called on every way to an output of the mesh";
        self.early_outputs.first().map_or(Ok(()), |(op, _)| Err(op.error(complaint)))
    }
}
