//! The way out from the text or bytecode of a module, which records its own options.

use super::Format;
use crate::host::on_large_stack;
use crate::pipeline::{self, guard};
use crate::{Error, Extension, Output, Source};
use hlsl_dialect::{Dispatch, ENTRY_NAME, Hlsl, STAGE};
use hlsl_ir::OwnedModule;
use hlsl_language::{ShaderModel, Stage, Target};
use hlsl_pass_graph::{Fact, Facts};

/// What a runtime needs to run the kernels of a module.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Kernels {
    /// Each kernel's name, and the compute shader that it became.
    pub shaders: Vec<(String, Output)>,
    /// In the order in which they run. A kernel may have several.
    pub dispatches: Vec<Dispatch>,
}

/// Translates the text or bytecode of a module. One that no pass has touched is lowered first, and any other must be
/// in the dialect of the format: `dx` or `spirv`.
pub fn from_ir(source: Source<'_>, extension: Extension, format: Format) -> Result<Output, Error> {
    reading(source, || {
        let mut owned = parse(source, extension)?;
        let is_fresh = Facts::of(owned.module())? == Facts::default()
            && owned.module().declarations(Hlsl::EntryPoint).next().is_some();
        let fact = match format.target().filter(|_| !is_fresh) {
            None => return pipeline::finish(&mut owned, extension, format),
            Some(Target::Dxil) => Fact::Dx,
            Some(Target::Spirv) => Fact::Spirv,
        };
        let (module, options) = (owned.module(), hlsl_dialect::options(owned.module())?);
        let advice = || format!("the module is not in the {fact} dialect; 'hlsl-opt --lower-to={fact}' takes it there");
        extension.graph().check(fact, module, &options, advice)?;
        pipeline::write(module, &options, format)
    })
}

/// Translates each compute entry point of a module apart. The module is text or bytecode that no pass has touched.
pub fn kernels(source: Source<'_>, extension: Extension, format: Format) -> Result<Kernels, Error> {
    reading(source, || {
        let whole = parse(source, extension)?;
        let dispatches = Dispatch::all(whole.module())?;
        if dispatches.is_empty() || Facts::of(whole.module())? != Facts::default() {
            let text = "expected a module that has a compute entry point, and that no pass has touched";
            return Err(hlsl_ir::Error::new(whole.module().location(), text));
        }
        let mut shaders = Vec::<(String, Output)>::new();
        for Dispatch { kernel, .. } in &dispatches {
            if shaders.iter().all(|(name, _)| name != kernel) {
                let mut copy = parse(source, extension)?;
                keep_only(copy.module(), kernel)?;
                shaders.push((kernel.clone(), pipeline::finish(&mut copy, extension, format)?));
            }
        }
        Ok(Kernels { shaders, dispatches })
    })
}

fn reading<T>(source: Source<'_>, action: impl FnOnce() -> hlsl_ir::Result<T>) -> Result<T, Error> {
    on_large_stack(|| guard("the reader of IR", action)).map_err(|error| Error::of_ir(error, source))
}

fn parse(source: Source<'_>, extension: Extension) -> hlsl_ir::Result<OwnedModule> {
    OwnedModule::parse(extension.dialects(), source.contents, source.name)
}

/// Makes a module the compute shader of one of its kernels.
fn keep_only(module: hlsl_ir::Module<'_>, kernel: &str) -> hlsl_ir::Result {
    let others = module
        .declarations(Hlsl::EntryPoint)
        .filter(|op| op.get(STAGE) != Stage::Compute || op.get(ENTRY_NAME) != kernel);
    others.collect::<Vec<_>>().into_iter().for_each(hlsl_ir::Op::erase);
    let mut options = hlsl_dialect::options(module)?;
    options.profile.stage = Stage::Compute;
    // That of `lib_6_x` is beyond all real ones.
    options.profile.model = options.profile.model.min(ShaderModel::NEWEST);
    hlsl_dialect::set_options(module, &options);
    Ok(())
}
