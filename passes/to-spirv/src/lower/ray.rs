//! The stages of a ray-tracing pipeline. Payloads and attributes pass between them in global variables.

use super::memory::Global;
use super::{Lowering, unexpected};
use hlsl_dialect::{Hlsl, PARAMETERS, RAY_VALUE, Ray, SPACE};
use hlsl_ir::property::TYPE;
use hlsl_ir::{Op, Result, Space, Type, TypeKind, Value, Values};
use hlsl_language::Stage;
use hlsl_language::ray::{self, RayValue};
use hlsl_spirv_dialect::{Annotation, Core, STORAGE, Spirv, Storage};
use smallvec::smallvec;
use spirv::{BuiltIn, Decoration};

fn built_in(value: RayValue) -> Option<BuiltIn> {
    Some(match value {
        RayValue::LaunchIndex => BuiltIn::LaunchIdKHR,
        RayValue::LaunchSize => BuiltIn::LaunchSizeKHR,
        RayValue::Flags => BuiltIn::IncomingRayFlagsKHR,
        RayValue::WorldOrigin => BuiltIn::WorldRayOriginKHR,
        RayValue::WorldDirection => BuiltIn::WorldRayDirectionKHR,
        RayValue::MinimumDistance => BuiltIn::RayTminKHR,
        RayValue::Distance => BuiltIn::RayTmaxKHR,
        RayValue::ObjectOrigin => BuiltIn::ObjectRayOriginKHR,
        RayValue::ObjectDirection => BuiltIn::ObjectRayDirectionKHR,
        RayValue::ObjectToWorld => BuiltIn::ObjectToWorldKHR,
        RayValue::WorldToObject => BuiltIn::WorldToObjectKHR,
        RayValue::InstanceIndex => BuiltIn::InstanceId,
        RayValue::InstanceId => BuiltIn::InstanceCustomIndexKHR,
        RayValue::GeometryIndex => BuiltIn::RayGeometryIndexKHR,
        RayValue::PrimitiveIndex => BuiltIn::PrimitiveId,
        RayValue::HitKind => BuiltIn::HitKindKHR,
        _ => return None,
    })
}

impl<'c> Lowering<'c, '_> {
    pub fn ray(&mut self, op: Op<'c>, kind: Ray) -> Result<Values<'c>> {
        Ok(smallvec![match kind {
            Ray::Value => self.ray_value(op)?,
            Ray::Trace => {
                self.require_stage(ray::TRACING, "TraceRay")?;
                let scene = self.load_descriptor(op.operand(0))?;
                self.call_out(op, Some(scene), Storage::RayPayload, [Core::TraceRayKHR, Core::TraceNV])?
            }
            Ray::CallShader => {
                self.require_stage(ray::CALLING, "CallShader")?;
                self.call_out(op, None, Storage::CallableData, [Core::ExecuteCallableKHR, Core::ExecuteCallableNV])?
            }
            Ray::ReportHit => self.report_hit(op)?,
            Ray::IgnoreHit | Ray::AcceptHitAndEndSearch => return Err(unexpected(op)),
            Ray::AllocateQuery => self.allocate_query(op),
            Ray::TraceInline => return self.trace_inline(op).map(|()| Values::new()),
            Ray::Proceed => return self.advance_query(op, Core::RayQueryProceedKHR),
            Ray::Abort => return self.advance_query(op, Core::RayQueryTerminateKHR),
            Ray::CommitTriangle => return self.advance_query(op, Core::RayQueryConfirmIntersectionKHR),
            Ray::CommitProcedural => return self.advance_query(op, Core::RayQueryGenerateIntersectionKHR),
            Ray::QueryValue => self.query_value(op)?,
        }])
    }

    fn ray_value(&mut self, op: Op<'c>) -> Result<Value<'c>> {
        let (value, ty) = (op.get(RAY_VALUE), self.result_type(op)?);
        // Unlike Direct3D, Vulkan has no kind of hit before one is reported.
        let stages = if value == RayValue::HitKind { &[Stage::AnyHit, Stage::ClosestHit] } else { value.row().stages };
        self.require_stage(stages, value.row().function)?;
        let pointer = self.typed_built_in(built_in(value).ok_or_else(|| unexpected(op))?, ty, Storage::Input);
        Ok(self.load(pointer))
    }

    /// Whether a built-in may change while a ray-tracing shader runs: a thread may resume in another wave.
    pub fn changes_between_rays(&self, built_in: BuiltIn) -> bool {
        match built_in {
            BuiltIn::SubgroupSize | BuiltIn::SubgroupLocalInvocationId => self.stage().is_ray_tracing(),
            BuiltIn::RayTmaxKHR => self.stage() == Stage::Intersection,
            _ => false,
        }
    }

    /// The variable in which a struct passes between stages. All calls with one type share it.
    fn ray_variable(&mut self, storage: Storage, old: Type<'c>) -> Result<Value<'c>> {
        let (global, ty) = (Global::Ray(storage, old), self.ty(old)?);
        if let Some(pointer) = self.known(global) {
            return Ok(pointer);
        }
        let is_outgoing = matches!(storage, Storage::RayPayload | Storage::CallableData);
        let location = is_outgoing.then(|| Annotation::new(Decoration::Location, &[self.location_of(storage, ty)]));
        let name = if let TypeKind::Struct { name, .. } = old.kind() { name } else { "" };
        Ok(self.declare(global, &format!("{storage}.{name}"), ty, storage, location.as_slice()).1)
    }

    /// The variable of a hit shader's attributes, which are its second parameter.
    pub fn hit_attributes(&mut self) -> Result<Option<Value<'c>>> {
        let ty = self.entry_point.try_get(PARAMETERS).and_then(|parameters| parameters.part(1));
        ty.map(|ty| self.ray_variable(Storage::HitAttribute, ty)).transpose()
    }

    /// The payload must match the caller's, so it is declared even if it is not used.
    pub fn declare_incoming(&mut self) -> Result {
        let mut payloads = self.own(Hlsl::Global).filter(|global| global.get(SPACE) == Space::Payload);
        payloads.try_for_each(|payload| self.global(payload).map(drop))?;
        if self.options.vulkan.preserve_interface { self.hit_attributes().map(drop) } else { Ok(()) }
    }

    /// Each type has a location of its own in the module.
    fn location_of(&self, storage: Storage, ty: Type<'c>) -> u32 {
        let variables = self.module.declarations(Spirv::GlobalVariable).filter(|it| it.get(STORAGE) == storage);
        variables.take_while(|variable| variable.get(TYPE) != ty).count() as u32
    }

    /// Calls another stage with the last operand as its payload. `instructions` are Khronos's and NVIDIA's.
    fn call_out(
        &mut self,
        op: Op<'c>,
        scene: Option<Value<'c>>,
        storage: Storage,
        instructions: [Core; 2],
    ) -> Result<Value<'c>> {
        let mut operands: Values = scene.into_iter().collect();
        operands.extend(self.values(&op.operands()[operands.len()..])?);
        let (variable, is_nvidia) =
            (self.ray_variable(storage, op.value().ty())?, self.options.vulkan.has_nvidia_ray_tracing());
        let payload = operands.pop().expect("the operation has a payload");
        self.store(variable, payload);
        operands.push(if is_nvidia { self.uint(self.location_of(storage, payload.ty())) } else { variable });
        self.create(instructions[usize::from(is_nvidia)], &operands, None);
        Ok(self.load(variable))
    }

    fn report_hit(&mut self, op: Op<'c>) -> Result<Value<'c>> {
        self.require_stage(&[Stage::Intersection], "ReportHit")?;
        let (ty, operands) = (op.operand(2).ty(), self.values(&op.operands())?);
        if self.globals.keys().any(|global| matches!(*global, Global::Ray(Storage::HitAttribute, other) if other != ty))
        {
            return Err(self.error("Vulkan lets an intersection shader report attributes of only one type"));
        }
        let variable = self.ray_variable(Storage::HitAttribute, ty)?;
        self.store(variable, operands[2]);
        Ok(self.emit(Core::ReportIntersectionKHR, &operands[..2], op.value().ty()))
    }

    /// The terminator for `IgnoreHit` or `AcceptHitAndEndSearch`. NVIDIA's instructions are no terminators themselves.
    pub fn end_any_hit(&mut self, op: Op<'c>) -> Result<Spirv> {
        let (name, terminator, nvidia) = match op.is(Ray::IgnoreHit) {
            true => ("IgnoreHit", Spirv::IgnoreIntersection, Core::IgnoreIntersectionNV),
            false => ("AcceptHitAndEndSearch", Spirv::TerminateRay, Core::TerminateRayNV),
        };
        if self.stage() != Stage::AnyHit {
            return Err(self.error(format!("only an any-hit shader can call '{name}'")));
        }
        if !self.options.vulkan.has_nvidia_ray_tracing() {
            return Ok(terminator);
        }
        self.create(nvidia, &[], None);
        Ok(Spirv::Return)
    }
}
