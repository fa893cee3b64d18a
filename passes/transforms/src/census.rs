//! What a function has in it. A walk over a large function costs more than most of what is done on the way, so a pass
//! that would find nothing to do is not run.

use hlsl_dialect::Hlsl;
use hlsl_ir::{Op, Type, TypeKind};

#[derive(Clone, Copy, Default)]
pub struct Census {
    pub variables: bool,
    /// Arrays or structs in variables, carried by control flow, or indexed.
    pub aggregates: bool,
    pub loops: bool,
    pub precise: bool,
}

impl Census {
    pub fn of(function: Op<'_>) -> Self {
        let mut census = Self::default();
        function.walk(&mut |op| census.count(op));
        census
    }

    pub fn count(&mut self, op: Op<'_>) {
        let is_aggregate = |ty: Type<'_>| matches!(ty.kind(), TypeKind::Array { .. } | TypeKind::Struct { .. });
        match op.kind() {
            Some(Hlsl::Variable) => {
                self.variables = true;
                self.aggregates |= op.value().ty().pointee().is_some_and(is_aggregate);
            }
            Some(Hlsl::Index) => self.aggregates |= is_aggregate(op.operand(0).ty()),
            Some(Hlsl::Precise) => self.precise = true,
            Some(kind @ (Hlsl::If | Hlsl::Loop | Hlsl::Switch | Hlsl::Scope)) => {
                self.loops |= kind == Hlsl::Loop;
                let carried = op.blocks().filter(|_| kind == Hlsl::Loop).flat_map(|block| block.carried());
                self.aggregates |= carried.chain(op.results()).any(|value| is_aggregate(value.ty()));
            }
            _ => {}
        }
    }
}
