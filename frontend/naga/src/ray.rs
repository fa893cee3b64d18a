//! Ray queries.

use crate::Expression;
use crate::function::Function;
use hlsl_dialect::{COMMITTED, QUERY_FLAGS, RAY_VALUE, Ray};
use hlsl_ir::{Result, Type, Value, Values};
use hlsl_language::ray::RayValue as R;
use hlsl_language::{Intrinsic as I, Scalar};
use naga::{RayQueryFunction, RayQueryIntersection};

/// The members of naga's `RayIntersection`, after its `kind`.
const MEMBERS: [R; 10] = [
    R::Distance,
    R::InstanceId,
    R::InstanceIndex,
    R::HitGroupOffset,
    R::GeometryIndex,
    R::PrimitiveIndex,
    R::Barycentrics,
    R::FrontFace,
    R::ObjectToWorld,
    R::WorldToObject,
];

impl<'c> Function<'_, 'c, '_> {
    pub(crate) fn allocate_query(&mut self) -> Result<Value<'c>> {
        self.unit.demand(5, "a ray query")?;
        let ty = self.unit.context.scalar(Scalar::U32);
        Ok(self.builder.create(Ray::AllocateQuery, &[], &[ty]).with(QUERY_FLAGS, 0).value())
    }

    pub(crate) fn ray_query(&mut self, query: Expression, function: &RayQueryFunction) -> Result {
        let query = self.load(query)?;
        match *function {
            RayQueryFunction::Initialize { acceleration_structure, descriptor } => {
                let (scene, ray) = (self.value(acceleration_structure)?, self.value(descriptor)?);
                let [flags, mask, near, far, origin, direction] =
                    std::array::from_fn(|member| self.builder.extract(ray, member as u32));
                let operands = [query, scene, flags, mask, origin, near, direction, far];
                self.builder.create(Ray::TraceInline, &operands, &[]).set(QUERY_FLAGS, 0);
            }
            RayQueryFunction::Proceed { result } => {
                let found = self.builder.value(Ray::Proceed, &[query], self.unit.context.scalar(Scalar::Bool));
                self.set(result, found);
            }
            RayQueryFunction::GenerateIntersection { hit_t } => {
                let distance = self.value(hit_t)?;
                self.builder.create(Ray::CommitProcedural, &[query, distance], &[]);
            }
            RayQueryFunction::ConfirmIntersection => _ = self.builder.create(Ray::CommitTriangle, &[query], &[]),
            RayQueryFunction::Terminate => _ = self.builder.create(Ray::Abort, &[query], &[]),
            // Initializing a query forgets all that it held.
            RayQueryFunction::Begin => {}
        }
        Ok(())
    }

    /// What a hit of its kind does not have is zero.
    pub(crate) fn intersection(&mut self, query: Expression, committed: bool, ty: Type<'c>) -> Result<Value<'c>> {
        let query = self.load(query)?;
        let ask = |this: &mut Self, what: R, ty: Type<'c>| {
            this.builder
                .create(Ray::QueryValue, &[query], &[ty])
                .with(RAY_VALUE, what)
                .with(COMMITTED, committed)
                .value()
        };
        let mut kind = ask(self, R::HitType, self.unit.context.scalar(Scalar::U32));
        let triangle = RayQueryIntersection::Triangle as u32;
        if !committed {
            let is_triangle = self.with(I::Eq, kind, 0);
            let [yes, no] = [triangle, RayQueryIntersection::Aabb as u32].map(|kind| self.builder.uint(kind));
            kind = self.apply(I::Select, &[is_triangle, yes, no]);
        }
        let (is_hit, is_triangle) = (committed.then(|| self.with(I::Ne, kind, 0)), self.with(I::Eq, kind, triangle));
        let mut members = vec![kind];
        for (what, ty) in MEMBERS.into_iter().zip(ty.parts().skip(1)) {
            let needs_triangle = matches!(what, R::Barycentrics | R::FrontFace) || what == R::Distance && !committed;
            let condition = if needs_triangle { Some(is_triangle) } else { is_hit };
            members.extend(self.only_if(condition, &[ty], |this| Ok(Values::from_slice(&[ask(this, what, ty)])))?);
        }
        Ok(self.builder.construct(ty, &members))
    }
}
