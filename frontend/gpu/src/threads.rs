//! `gpu`'s operations inside a kernel.

use crate::interface::groups_name;
use crate::kernel::Importer;
use crate::syntax::{self, unsupported};
use hlsl_ir::{Op, Result, Value};
use hlsl_language::Intrinsic::*;

impl<'c> Importer<'_, 'c> {
    /// The scalar of each result.
    pub fn thread(&mut self, op: Op<'c>, name: &str) -> Result<Vec<Value<'c>>> {
        let axis = ["x", "y", "z"].iter().position(|&axis| axis == syntax::word(op, "dimension")).unwrap_or(0);
        let value = match name {
            "thread_id" => self.builder.extract(self.identifiers[0], axis as u32),
            "block_id" => self.builder.extract(self.identifiers[1], axis as u32),
            "global_id" => self.builder.extract(self.identifiers[2], axis as u32),
            "block_dim" => self.builder.uint(self.launch.threads[axis]),
            "grid_dim" => match self.launch.groups {
                Some(groups) => self.builder.uint(groups[axis]),
                None => self.interface.number(&mut self.builder, &groups_name(self.launch, axis)),
            },
            "lane_id" => self.builder.intrinsic(WaveGetLaneIndex, &[]),
            "subgroup_size" => self.builder.intrinsic(WaveGetLaneCount, &[]),
            "subgroup_reduce" => self.reduce_subgroup(op)?,
            "barrier" => {
                self.builder.intrinsic_op(AllMemoryBarrierWithGroupSync, &[]);
                return Ok(Vec::new());
            }
            _ => return self.refuse(op),
        };
        Ok(vec![value])
    }

    fn reduce_subgroup(&mut self, op: Op<'c>) -> Result<Value<'c>> {
        let kind = syntax::word(op, "op");
        let intrinsic = match &*kind {
            "add" => Some(WaveActiveSum),
            "mul" => Some(WaveActiveProduct),
            "minui" | "minsi" | "minnumf" => Some(WaveActiveMin),
            "maxui" | "maxsi" | "maxnumf" => Some(WaveActiveMax),
            "and" => Some(WaveActiveBitAnd),
            "or" => Some(WaveActiveBitOr),
            "xor" => Some(WaveActiveBitXor),
            _ => None,
        };
        let is_plain =
            self.numeric(op, op.value())?.shape.is_empty() && op.upstream_attribute("cluster_size").is_none();
        let Some(intrinsic) = intrinsic.filter(|_| is_plain) else {
            return unsupported(op, format_args!("'{}' with '{kind}', a vector or a cluster", op.name()));
        };
        let value = self.scalars(op.operand(0))[0];
        let value = if kind.ends_with("si") { self.signed(value) } else { value };
        self.apply(op, intrinsic, &[value])
    }
}
