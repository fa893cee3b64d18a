//! The entry point: its body, and what is kept although unused.

use super::Lowering;
use hlsl_dialect::{self as hlsl, Hlsl};
use hlsl_ir::property::NAME;
use hlsl_ir::{Builder, Op, Result};
use hlsl_language::{Access, Scalar, Stage};
use hlsl_resource_dialect::{Handle, Resource};
use hlsl_spirv_dialect::*;
use spirv::{BuiltIn, Scope};

/// Whether an operation, or anything inside it, reads or writes a rasterizer-ordered view.
fn is_ordered(op: Op<'_>) -> bool {
    let is_access = op.operand_count() > 0 && op.info().effects != hlsl_ir::Effects::Pure && !op.is_record();
    is_access && Handle::of(op.operand(0).ty()).is_some_and(|handle| handle.access == Access::Ordered)
        || op.blocks().any(|block| block.ops().any(is_ordered))
}

impl<'c> Lowering<'c, '_> {
    pub fn stage(&self) -> Stage {
        self.entry_point.get(hlsl::STAGE)
    }

    /// The stage variables or globals that are not another entry point's.
    pub fn own(&self, kind: Hlsl) -> impl Iterator<Item = Op<'c>> + use<'c> {
        let entry_point = self.entry_point;
        self.module.declarations(kind).filter(move |&op| hlsl::belongs_to(op, entry_point))
    }

    pub fn entry_point(&mut self) -> Result {
        let model = self.execution_model()?;
        let old = self.symbols[self.entry_point.get(hlsl::SYMBOL)];
        self.plan_interface(old)?;
        self.declare_preserved()?;
        self.receive_payload()?;
        if self.stage().is_ray_tracing() {
            self.declare_incoming()?;
        }
        self.body(old)?;

        self.builder.location = self.entry_point.location();
        let modes = self.execution_modes()?;
        let renamed = self.options.vulkan.entry_point_name.as_deref().filter(|_| !self.options.profile.is_library());
        let name = renamed.unwrap_or(self.entry_point.get(hlsl::ENTRY_NAME));
        (Builder::new(self.function.before(), self.builder.location).create(Spirv::EntryPoint, &[], &[]))
            .with(SYMBOL, self.function.get(NAME))
            .with(ENTRY_NAME, name)
            .with(MODEL, &format!("{model:?}"))
            .with(MODES, Annotation::list(self.context, &modes))
            .set(INTERFACE, self.context.list(self.global_names.iter().map(|name| self.context.text(name))));
        Ok(())
    }

    fn declare_preserved(&mut self) -> Result {
        let vulkan = &self.options.vulkan;
        for op in self.module.body().ops() {
            self.builder.location = op.location();
            match op.kind() {
                // An application may set a constant that the shader does not use.
                Some(Hlsl::SpecializationConstant) => _ = self.specialization(op)?,
                Some(Hlsl::Global) if op.has(hlsl::STORAGE_CLASS) && vulkan.preserve_interface => {
                    _ = self.global(op)?
                }
                Some(Hlsl::StageVariable) if hlsl::belongs_to(op, self.entry_point) => {
                    self.preserve_stage_variable(op)?
                }
                _ if op.is(Resource::Declare) && vulkan.preserve_bindings => self.preserve_resource(op)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// Lowers the function's body.
    ///
    /// A critical section must be entered and left once, by all lanes, so it goes around whole statements of the outermost block.
    pub fn body(&mut self, old: Op<'c>) -> Result {
        let is_pixel = self.stage() == Stage::Pixel;
        let has_views = self
            .module
            .declarations(Resource::Declare)
            .any(|op| crate::descriptors::handle_of(op).access == Access::Ordered);
        let ordered: Vec<_> = old.block(0).ops().filter(|&op| is_pixel && has_views && is_ordered(op)).collect();
        let patch_function = self.entry_point.try_get(hlsl::PATCH_FUNCTION).map(|name| self.symbols[name]);
        if patch_function.is_some() {
            let is_early = |op: Op<'c>| op.is(Hlsl::Return) && op.parent() != Some(old);
            old.try_walk(&mut |op| {
                if is_early(op) { Err(op.error("this return skips the patch-constant function")) } else { Ok(()) }
            })?;
        }
        for op in old.block(0).ops() {
            if let Some(function) = patch_function.filter(|_| op.is(Hlsl::Return)) {
                self.patch_constants(function)?;
            }
            if ordered.first() == Some(&op) {
                self.create(Core::BeginInvocationInterlockEXT, &[], None);
            }
            if !self.step(op)? {
                break;
            }
            if ordered.last() == Some(&op) {
                self.create(Core::EndInvocationInterlockEXT, &[], None);
            }
        }
        self.is_interlocked |= !ordered.is_empty();
        Ok(())
    }

    /// Runs the patch-constant function once, when all control points are written.
    fn patch_constants(&mut self, old: Op<'c>) -> Result {
        let operands = [Scope::Workgroup as u32, Scope::Invocation as u32, 0].map(|number| self.uint(number));
        self.create(Core::ControlBarrier, &operands, None);
        let (control_point, zero) = (self.built_in_value(BuiltIn::InvocationId, Scalar::U32), self.uint(0));
        let is_first = self.emit(Core::IEqual, &[control_point, zero], self.context.scalar(Scalar::Bool));
        let (branch, after) = (self.create(Spirv::If, &[is_first], None), self.builder.point);
        self.region(old.block(0), branch.block(0))?;
        self.builder.point = branch.block(1).end();
        self.create(Spirv::Yield, &[], None);
        self.builder.point = after;
        Ok(())
    }

    /// `Append` and `RestartStrip`. A shader with one stream does not name it, which would take a capability.
    pub fn stream_operation(&mut self, op: Op<'c>) -> Result {
        let stream = self.operand(op, 0)?;
        match (self.interface.has_streams, op.is(Hlsl::EmitVertex)) {
            (false, true) => self.create(Core::EmitVertex, &[], None),
            (false, false) => self.create(Core::EndPrimitive, &[], None),
            (true, true) => self.create(Core::EmitStreamVertex, &[stream], None),
            (true, false) => self.create(Core::EndStreamPrimitive, &[stream], None),
        };
        Ok(())
    }
}
