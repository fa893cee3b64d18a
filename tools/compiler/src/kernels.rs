//! A module of several kernels as a shader for each.

use crate::compile::finish;
use crate::pipeline::{DIALECTS, guard, on_large_stack};
use crate::{Diagnostic, Error, Format, Output, Source};
use hlsl_dialect::{Dispatch, ENTRY_NAME, Hlsl, STAGE};
use hlsl_ir::OwnedModule;
use hlsl_language::{ShaderModel, Stage};
use hlsl_pass_graph::Facts;

/// What a runtime needs to run the kernels of a module.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Kernels {
    /// Each kernel's name, and the compute shader that it became.
    pub shaders: Vec<(String, Output)>,
    /// In the order in which they run. A kernel may have several.
    pub dispatches: Vec<Dispatch>,
}

/// Compiles each compute entry point of a module apart. The module is text or bytecode that no pass has touched.
pub fn export_kernels(source: Source<'_>, format: Format) -> Result<Kernels, Error> {
    let parse = || OwnedModule::parse(DIALECTS, source.contents, source.name);
    let export = || {
        let whole = parse()?;
        let dispatches = Dispatch::all(whole.module())?;
        if dispatches.is_empty() || Facts::of(whole.module())? != Facts::default() {
            let text = "expected a module that has a compute entry point, and that no pass has touched";
            return Err(hlsl_ir::Error::new(whole.module().location(), text));
        }
        let mut shaders = Vec::<(String, Output)>::new();
        for Dispatch { kernel, .. } in &dispatches {
            if shaders.iter().all(|(name, _)| name != kernel) {
                shaders.push((kernel.clone(), only(parse()?, kernel, format)?));
            }
        }
        Ok(Kernels { shaders, dispatches })
    };
    Ok(on_large_stack(|| guard("the reader of IR", export))
        .map_err(|error| Diagnostic::of_ir(error, source.name, source.contents))?)
}

fn only(mut owned: OwnedModule, kernel: &str, format: Format) -> hlsl_ir::Result<Output> {
    let module = owned.module();
    let others = module
        .declarations(Hlsl::EntryPoint)
        .filter(|op| op.get(STAGE) != Stage::Compute || op.get(ENTRY_NAME) != kernel);
    others.collect::<Vec<_>>().into_iter().for_each(hlsl_ir::Op::erase);
    let mut options = hlsl_dialect::options(module)?;
    (options.profile.stage, options.profile.model) = (Stage::Compute, options.profile.model.min(ShaderModel::NEWEST));
    hlsl_dialect::set_options(module, &options);
    finish(&mut owned, format)
}
