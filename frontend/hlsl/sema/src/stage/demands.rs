//! What the code that an entry point reaches asks of its stage and shader model.
//!
//! The lowerings check what is left after optimisation. These checks are those that DXC makes before it, so they also
//! hold for a result that nothing uses.

use crate::checker::{Checker, Value};
use crate::expression::Actual;
use crate::tree::{EntryPoint, ExpressionKind, FunctionId, GlobalId};
use hlsl_language::{Intrinsic, ShaderModel, Stage, VulkanEnvironment};
use hlsl_syntax::{Span, ast};
use rustc_hash::{FxHashMap, FxHashSet};

const HAVE_DERIVATIVES: &[Stage] = &[Stage::Pixel, Stage::Compute, Stage::Mesh, Stage::Amplification];

#[derive(Clone, Copy)]
enum Need {
    Stages(&'static [Stage]),
    Model(ShaderModel),
    /// What the target cannot give, and why.
    Lacking(&'static str),
    /// For DXC's sake, not to be reached from an exported function.
    Shader,
}

/// Only those that might not be met are kept, so there are none in most programs.
#[derive(Default)]
pub(crate) struct Demands<'a> {
    by_function: FxHashMap<FunctionId, Vec<(Span, &'a str, Need)>>,
    /// The calls that a constant condition rules out.
    dead_calls: FxHashSet<(FunctionId, FunctionId, Span)>,
    /// In a DXIL library, the statics that are initialized with a resource.
    static_resources: FxHashSet<GlobalId>,
}

impl<'a> Checker<'a, '_> {
    fn demand(&mut self, span: Span, what: &'a str, need: Need) {
        if let Some(function) = self.context.function.filter(|_| !self.context.is_dead && !self.context.is_unevaluated)
        {
            self.demands.by_function.entry(function).or_default().push((span, what, need));
        }
    }

    fn demand_vulkan_stages(&mut self, span: Span, what: &'a str, stages: &'static [Stage]) {
        if self.targets_vulkan() && !stages.contains(&self.options.profile.stage) {
            self.demand(span, what, Need::Stages(stages));
        }
    }

    pub(crate) fn demand_pixel_stage(&mut self, span: Span, what: &'a str) {
        self.demand_vulkan_stages(span, what, &[Stage::Pixel]);
    }

    pub(crate) fn demand_derivatives(&mut self, name: ast::Identifier<'a>) {
        self.demand_vulkan_stages(name.span, name.symbol.as_str(), HAVE_DERIVATIVES);
    }

    pub(crate) fn demand_model(&mut self, span: Span, what: &'a str, model: ShaderModel) {
        if self.options.profile.model < model {
            self.demand(span, what, Need::Model(model));
        }
    }

    pub(crate) fn note_initialized_static(&mut self, id: GlobalId) {
        if self.options.profile.is_library()
            && !self.targets_vulkan()
            && self.resource(self.globals[id.index()].ty).is_some()
        {
            self.demands.static_resources.insert(id);
        }
    }

    pub(crate) fn demand_for_variable(&mut self, value: Value<'a>) {
        if let ExpressionKind::Global(id) = value.kind
            && self.demands.static_resources.contains(&id)
        {
            let global = self.globals[id.index()];
            self.demand(global.span, global.name, Need::Shader);
        }
    }

    pub(crate) fn demand_for_intrinsic(&mut self, intrinsic: Intrinsic, actuals: &[Actual<'a>], span: Span) {
        let name = intrinsic.row().name;
        match intrinsic {
            _ if !self.targets_vulkan() => {}
            Intrinsic::GetAttributeAtVertex => {
                self.demand_pixel_stage(span, name);
                self.require_uninterpolated(actuals[0].value, span);
            }
            Intrinsic::GetRenderTargetSampleCount | Intrinsic::GetRenderTargetSamplePosition => {
                self.demand(span, name, Need::Lacking("has no equivalent in Vulkan"));
            }
            _ if self.options.vulkan.environment == VulkanEnvironment::Vulkan10 && name.starts_with("Wave") => {
                self.demand(span, name, Need::Lacking("needs Vulkan 1.1; pass -fspv-target-env=vulkan1.1 or later"));
            }
            _ => {}
        }
    }

    /// For SPIR-V, what is passed for a `nointerpolation` parameter must itself be declared so.
    pub(crate) fn require_uninterpolated(&mut self, mut value: Value<'a>, call: Span) {
        let Some(function) = self.context.function.filter(|_| self.targets_vulkan()) else { return };
        let is_declared_so = loop {
            value = match value.kind {
                ExpressionKind::Member { base, index } => {
                    let member = self.struct_id(base.ty).map(|id| &self.types.structure(id).members[index as usize]);
                    if member.is_some_and(|member| member.interface.interpolation.no_interpolation) {
                        return;
                    }
                    base
                }
                ExpressionKind::Index { base, .. } | ExpressionKind::Swizzle { base, .. } => base,
                ExpressionKind::Local(id) => {
                    let mut parameters = self.functions[function.index()].parameters.iter();
                    break parameters.any(|it| it.local == id && it.interface.interpolation.no_interpolation);
                }
                _ => return,
            };
        };
        if !is_declared_so {
            self.refuse_as_dxc(call, "the argument of this call must be declared 'nointerpolation'");
        }
    }

    pub(crate) fn note_dead_call(&mut self, callee: FunctionId, span: Span) {
        if let Some(caller) = self.context.function.filter(|_| self.context.is_dead) {
            self.demands.dead_calls.insert((caller, callee, span));
        }
    }

    /// A function and all that it calls, in the order in which they are first met.
    fn reached_from(&self, root: FunctionId) -> Vec<FunctionId> {
        let (mut reached, mut seen, mut next) = (vec![root], FxHashSet::from_iter([root]), 0);
        while let Some(&caller) = reached.get(next) {
            let calls = self.callables[caller.index()].calls.iter();
            let live = calls.filter(|&&(callee, span)| !self.demands.dead_calls.contains(&(caller, callee, span)));
            reached.extend(live.map(|call| call.0).filter(|&callee| seen.insert(callee)));
            next += 1;
        }
        reached
    }

    pub(crate) fn check_demands(&mut self, entry: &EntryPoint<'a>) {
        if let Some(patch_function) = entry.primitives.patch_function {
            self.keep_apart(entry.function, patch_function);
        }
        if self.demands.by_function.is_empty() {
            return;
        }
        let (stage, reached) = (entry.stage, entry.functions().flat_map(|root| self.reached_from(root)));
        let demands: Vec<_> = reached.filter_map(|id| self.demands.by_function.get(&id)).flatten().copied().collect();
        for (span, what, need) in demands {
            match need {
                Need::Shader if stage == Stage::Library => {
                    self.refuse_as_dxc(span, format!("an exported function cannot use the static resource '{what}'"))
                }
                // What an exported function needs is for the shader that is linked with it to meet.
                _ if stage == Stage::Library => {}
                Need::Shader => {}
                Need::Stages(stages) if stages.contains(&stage) => {}
                Need::Stages(_) => _ = self.report(span, format!("a {stage} shader cannot use '{what}'")),
                Need::Model(model) => {
                    self.warn(span, "hlsl-availability", format!("{what} needs shader model {model}"))
                }
                Need::Lacking(why) => _ = self.report(span, format!("'{what}' {why}")),
            }
        }
    }

    /// The two functions of a hull shader run apart, so neither may call the other.
    fn keep_apart(&mut self, entry: FunctionId, patch_function: FunctionId) {
        for (caller, callee) in [(entry, patch_function), (patch_function, entry)] {
            if self.reached_from(caller).contains(&callee) {
                let [caller, callee, entry, patch_function] =
                    [caller, callee, entry, patch_function].map(|id| &self.functions[id.index()]);
                let message = format!(
                    "'{}' must not reach '{}', the other function of its hull shader",
                    caller.name, callee.name
                );
                let (span, other) = (entry.span, patch_function.span);
                self.report(span, message).note(other, "the patch-constant function is here");
            }
        }
    }
}
