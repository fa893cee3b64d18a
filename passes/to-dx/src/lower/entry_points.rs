//! The functions that entry points become.

use super::{Lowering, free_name};
use hlsl_dialect::{
    ENTRY_NAME, Hlsl, LINK_NAME, OWNER, PATCH_FUNCTION, PATCH_LINK_NAME, STAGE, SYMBOL, WAVE_OPS_INCLUDE_HELPER_LANES,
};
use hlsl_dx_dialect::Declaration;
use hlsl_ir::property::NAME;
use hlsl_ir::{Error, Module, Op, Result};
use hlsl_language::{Options, ShaderModel, Stage};
use rustc_hash::FxHashSet;

/// Each entry point, with an empty function that has its properties.
pub(super) fn declare<'c>(
    module: Module<'c>,
    options: &Options,
    names: &mut FxHashSet<String>,
) -> Result<Vec<(Op<'c>, Op<'c>)>> {
    let entry_points: Vec<_> = module.declarations(Hlsl::EntryPoint).collect();
    let is_library = options.profile.is_library();
    match entry_points[..] {
        _ if is_library => {}
        [] => return Err(Error::new(module.location(), "the module has no entry point")),
        [only] if only.get(STAGE) == options.profile.stage => {}
        [only] => return Err(only.error(format!("this is no entry point for the profile {}", options.profile))),
        [_, second, ..] => return Err(second.error("only a library can have several entry points")),
    }
    // The others are known outside by their link names, so they can do with any symbol.
    let has_plain_name = |op: &Op<'c>| !op.get(STAGE).takes_arguments();
    names.extend(entry_points.iter().filter(|op| has_plain_name(op)).map(|op| op.get(ENTRY_NAME).to_owned()));
    let function = |old: Op<'c>| {
        let (stage, name) = (old.get(STAGE), old.get(ENTRY_NAME));
        let new = module.builder(old.location()).create(Declaration::Function, &[], &[]).with_properties_of(old);
        match has_plain_name(&old) {
            true => new.with(NAME, name).with_optional(LINK_NAME, None),
            false => new.with(NAME, &free_name(names, name)).with(LINK_NAME, old.try_get(LINK_NAME).unwrap_or(name)),
        };
        if stage != Stage::Pixel || options.profile.model < ShaderModel(6, 7) {
            new.set(WAVE_OPS_INCLUDE_HELPER_LANES, false);
        }
        (old, new.with_optional(STAGE, is_library.then_some(stage)))
    };
    Ok(entry_points.into_iter().map(function).collect())
}

impl<'c> Lowering<'_, 'c> {
    pub(super) fn entry_point(&mut self, module: Module<'c>, old: Op<'c>, new: Op<'c>) -> Result {
        (self.stage, self.function) = (old.get(STAGE), new);
        self.declare_signatures(module, old)?;
        self.declare_payload(module, old);
        self.body(old.get(SYMBOL), new)?;
        let Some(name) = old.try_get(PATCH_FUNCTION) else { return Ok(()) };
        let link_name = old.try_get(PATCH_LINK_NAME).filter(|_| self.options.profile.is_library());
        let patch_function =
            self.declare(self.symbols[name], Declaration::Function).with_optional(LINK_NAME, link_name);
        new.set(PATCH_FUNCTION, patch_function.get(NAME));
        self.body(name, patch_function)
    }

    /// Makes a declaration that belongs to the entry point.
    pub(super) fn declare_own(&mut self, old: Op<'c>, kind: Declaration) -> Op<'c> {
        let owner = self.options.profile.is_library().then(|| self.function.get(NAME));
        self.declare(old, kind).with_optional(OWNER, owner)
    }
}
