//! The entry point: its body, what is kept although unused, and its execution modes.

use super::Lowering;
use hlsl_dialect::{self as hlsl, Hlsl};
use hlsl_ir::property::NAME;
use hlsl_ir::{Builder, Op, Result};
use hlsl_language::{Access, Denormals, Stage};
use hlsl_resource_dialect::{Handle, Resource};
use hlsl_spirv_dialect::*;
use spirv::{BuiltIn, ExecutionMode};

type Modes<'c> = Vec<Annotation<'c, ExecutionMode>>;

/// Whether an operation, or anything inside it, reads or writes a rasterizer-ordered view.
fn is_ordered(op: Op<'_>) -> bool {
    let is_access = op.operand_count() > 0 && op.info().effects != hlsl_ir::Effects::Pure;
    is_access && Handle::of(op.operand(0).ty()).is_some_and(|handle| handle.access == Access::Ordered)
        || op.blocks().any(|block| block.ops().any(is_ordered))
}

impl<'c> Lowering<'c, '_> {
    pub fn stage(&self) -> Stage {
        self.entry_point.get(hlsl::STAGE)
    }

    pub fn entry_point(mut self) -> Result {
        let model = match self.stage() {
            Stage::Compute => "GLCompute",
            Stage::Vertex => "Vertex",
            Stage::Pixel => "Fragment",
            stage => return Err(self.error(format!("{stage} shaders are not supported yet for SPIR-V"))),
        };
        let old = self.symbols[self.entry_point.get(hlsl::SYMBOL)];
        self.plan_interface(old)?;
        self.declare_preserved()?;
        let is_interlocked = self.body(old)?;

        self.builder.location = self.entry_point.location();
        let mut modes = if self.stage() == Stage::Pixel { self.pixel_modes(is_interlocked) } else { Modes::new() };
        modes.extend(self.common_modes()?);
        let name = self.options.vulkan.entry_point_name.as_deref().unwrap_or(self.entry_point.get(hlsl::ENTRY_NAME));
        (Builder::new(self.function.before(), self.builder.location).create(Spirv::EntryPoint, &[], &[]))
            .with(SYMBOL, self.function.get(NAME))
            .with(ENTRY_NAME, name)
            .with(MODEL, model)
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
                Some(Hlsl::StageVariable) => self.preserve_stage_variable(op)?,
                _ if op.is(Resource::Declare) && vulkan.preserve_bindings => self.preserve_resource(op)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// Lowers the function's body, and says whether it has a critical section.
    ///
    /// That must be entered and left once, by all lanes, so it goes around whole statements of the outermost block.
    fn body(&mut self, old: Op<'c>) -> Result<bool> {
        let is_pixel = self.stage() == Stage::Pixel;
        let has_views = self
            .module
            .declarations(Resource::Declare)
            .any(|op| crate::descriptors::handle_of(op).access == Access::Ordered);
        let ordered: Vec<_> = old.block(0).ops().filter(|&op| is_pixel && has_views && is_ordered(op)).collect();
        for op in old.block(0).ops() {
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
        Ok(!ordered.is_empty())
    }

    fn pixel_modes(&self, is_interlocked: bool) -> Modes<'c> {
        use ExecutionMode::*;
        let interlock = match [BuiltIn::SampleId, BuiltIn::ShadingRateKHR].map(|built_in| self.interface.has(built_in))
        {
            [true, _] => SampleInterlockOrderedEXT,
            [_, true] => ShadingRateInterlockOrderedEXT,
            _ => PixelInterlockOrderedEXT,
        };
        let includes_helpers = self.entry_point.has(hlsl::WAVE_OPS_INCLUDE_HELPER_LANES);
        let modes = [
            (OriginUpperLeft, true),
            (EarlyFragmentTests, self.entry_point.has(hlsl::EARLY_DEPTH_STENCIL)),
            (interlock, is_interlocked),
            (RequireFullQuadsKHR, includes_helpers),
            (MaximallyReconvergesKHR, includes_helpers && !self.options.vulkan.maximal_reconvergence),
        ];
        let modes = modes.into_iter().filter(|&(_, applies)| applies).map(|(mode, _)| mode);
        modes.chain(self.interface.modes.iter().copied()).map(|mode| Annotation::new(mode, &[])).collect()
    }

    fn common_modes(&self) -> Result<Modes<'c>> {
        let mut modes = Modes::new();
        if let Some(&[x, y, z]) = self.entry_point.try_get(hlsl::THREADS) {
            modes.push(Annotation::new(ExecutionMode::LocalSize, &[x as u32, y as u32, z as u32]));
            let group = match (x, y, z) {
                _ if !self.uses_derivatives => None,
                (_, 1, 1) if x.is_multiple_of(4) => Some(ExecutionMode::DerivativeGroupLinearKHR),
                _ if x.is_multiple_of(2) && y.is_multiple_of(2) => Some(ExecutionMode::DerivativeGroupQuadsKHR),
                _ => return Err(self.error("derivatives need a row of threads in fours, or an even width and height")),
            };
            modes.extend(group.map(|mode| Annotation::new(mode, &[])));
        }
        if self.options.vulkan.maximal_reconvergence {
            modes.push(Annotation::new(ExecutionMode::MaximallyReconvergesKHR, &[]));
        }
        match self.options.denormals {
            Denormals::Preserve => modes.push(Annotation::new(ExecutionMode::DenormPreserve, &[32])),
            Denormals::FlushToZero => modes.push(Annotation::new(ExecutionMode::DenormFlushToZero, &[32])),
            Denormals::Any => {}
        }
        Ok(modes)
    }
}
