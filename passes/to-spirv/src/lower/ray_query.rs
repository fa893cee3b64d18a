//! Ray queries.
//!
//! SPIR-V names a query by its variable, and cannot copy one. A query that is only used directly gets a variable of its
//! own. Those that pass through memory or control flow share an array, and their numbers are indices into it.

use super::Lowering;
use hlsl_dialect::{COMMITTED, QUERY_FLAGS, RAY_VALUE, Ray};
use hlsl_ir::{Op, OpKind, Result, Type, Value, Values};
use hlsl_language::ray::RayValue;
use hlsl_spirv_dialect::{Core, Spirv, SpirvType, Storage, pointee_of};

/// The array of the queries that are not only used directly.
#[derive(Clone, Copy)]
pub(super) struct SharedQueries<'c> {
    array: Value<'c>,
    taken: u32,
}

fn is_shared(op: Op<'_>) -> bool {
    let is_query =
        |user: Op<'_>, operand: usize| user.kind::<Ray>().is_some() && user.info().operands[operand] == "query";
    op.is(Ray::AllocateQuery) && !op.value().uses().iter().all(|it| is_query(it.op, it.operand))
}

fn getter(value: RayValue) -> Option<Core> {
    use Core::*;
    Some(match value {
        RayValue::Flags => RayQueryGetRayFlagsKHR,
        RayValue::WorldOrigin => RayQueryGetWorldRayOriginKHR,
        RayValue::WorldDirection => RayQueryGetWorldRayDirectionKHR,
        RayValue::MinimumDistance => RayQueryGetRayTMinKHR,
        RayValue::Distance => RayQueryGetIntersectionTKHR,
        RayValue::ObjectOrigin => RayQueryGetIntersectionObjectRayOriginKHR,
        RayValue::ObjectDirection => RayQueryGetIntersectionObjectRayDirectionKHR,
        RayValue::ObjectToWorld => RayQueryGetIntersectionObjectToWorldKHR,
        RayValue::WorldToObject => RayQueryGetIntersectionWorldToObjectKHR,
        RayValue::InstanceIndex => RayQueryGetIntersectionInstanceIdKHR,
        RayValue::InstanceId => RayQueryGetIntersectionInstanceCustomIndexKHR,
        RayValue::GeometryIndex => RayQueryGetIntersectionGeometryIndexKHR,
        RayValue::PrimitiveIndex => RayQueryGetIntersectionPrimitiveIndexKHR,
        RayValue::HitType => RayQueryGetIntersectionTypeKHR,
        RayValue::HitGroupOffset => RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR,
        RayValue::Barycentrics => RayQueryGetIntersectionBarycentricsKHR,
        RayValue::FrontFace => RayQueryGetIntersectionFrontFaceKHR,
        RayValue::NonOpaque => RayQueryGetIntersectionCandidateAABBOpaqueKHR,
        RayValue::LaunchIndex | RayValue::LaunchSize | RayValue::HitKind => return None,
    })
}

impl<'c> Lowering<'c, '_> {
    fn query_variable(&mut self, ty: Type<'c>) -> Value<'c> {
        self.at_start().value(Spirv::Variable, &[], self.types.pointer(Storage::Function, ty))
    }

    pub fn allocate_query(&mut self, op: Op<'c>) -> Value<'c> {
        let element = SpirvType::RayQuery.ty(self.context);
        if !is_shared(op) {
            return self.query_variable(element);
        }
        let shared = self.shared_queries.unwrap_or_else(|| {
            let mut count = 0;
            op.function().into_iter().for_each(|function| function.walk(&mut |op| count += u32::from(is_shared(op))));
            let ty = SpirvType::Array { element, length: Some(count), stride: None }.ty(self.context);
            SharedQueries { array: self.query_variable(ty), taken: 0 }
        });
        self.shared_queries = Some(SharedQueries { taken: shared.taken + 1, ..shared });
        self.uint(shared.taken)
    }

    /// A pointer to the query that is an operation's first operand.
    fn query(&mut self, op: Op<'c>) -> Result<Value<'c>> {
        let query = self.operand(op, 0)?;
        match self.shared_queries {
            _ if pointee_of(query.ty()).is_some() => Ok(query),
            Some(shared) => Ok(self.chain(shared.array, &[query])),
            None => Err(self.error("this ray query does not come from a declaration")),
        }
    }

    /// An instruction on the query and the other operands of `op`, as they are.
    pub fn advance_query(&mut self, op: Op<'c>, instruction: Core) -> Result<Values<'c>> {
        let mut operands = self.values(&op.operands())?;
        operands[0] = self.query(op)?;
        Ok(self.create(instruction, &operands, op.result_types().first().copied()).results())
    }

    pub fn trace_inline(&mut self, op: Op<'c>) -> Result {
        let (query, scene) = (self.query(op)?, self.load_descriptor(op.operand(1))?);
        let mut rest = self.values(&op.operands()[2..])?;
        rest[0] = match (op.get(QUERY_FLAGS), hlsl_dialect::constant_index(op.operand(2))) {
            (0, _) => rest[0],
            (fixed, Some(given)) => self.uint(fixed | given),
            (fixed, None) => {
                let fixed = self.uint(fixed);
                self.binary(Core::BitwiseOr, fixed, rest[0])
            }
        };
        self.create(Core::RayQueryInitializeKHR, &[&[query, scene], &rest[..]].concat(), None);
        Ok(())
    }

    pub fn query_value(&mut self, op: Op<'c>) -> Result<Value<'c>> {
        let (value, ty) = (op.get(RAY_VALUE), self.result_type(op)?);
        let instruction = getter(value).ok_or_else(|| super::unexpected(op))?;
        let operands = [self.query(op)?, self.uint(op.has(COMMITTED).into())];
        let result = self.emit(instruction, &operands[..instruction.info().operands.len()], ty);
        Ok(if value == RayValue::NonOpaque { self.emit(Core::LogicalNot, &[result], ty) } else { result })
    }
}
