//! From upstream MLIR's `gpu.func` kernels to the `hlsl` dialect. `docs/importing-mlir.md` says what is taken.
//!
//! Integers are unsigned, and an operation that is signed converts its operands. A vector is a list of scalars, of any
//! length. A memref exists only while importing, as a flat array and the arithmetic that indexes it.

mod arithmetic;
mod control;
mod interface;
mod kernel;
mod launch;
mod memory;
mod syntax;
mod threads;
mod vectors;

use hlsl_dialect::Dispatch;
use hlsl_ir::{Error, OwnedModule, Result};
use hlsl_language::{Options, Profile, ShaderModel, Stage};
use interface::Interface;

/// Imports text or bytecode. `only` picks the launches of one kernel. Unless `profile` says otherwise, one launch
/// becomes a compute shader and several a library.
pub fn import(
    contents: &[u8],
    name: &str,
    only: Option<&str>,
    profile: Option<Profile>,
    options: &Options,
) -> Result<OwnedModule> {
    OwnedModule::translate_upstream(contents, name, |source, module| {
        let refuse = |text: String| Err(Error::new(source.location(), text));
        let mut launches = launch::find(source)?;
        let names = launches.iter().map(|launch| launch.name.as_str()).collect::<Vec<_>>().join("', '");
        // The buffers of all launches get registers, so that a kernel has the same ones when it is imported alone.
        let interface = Interface::declare(module, &launches)?;
        launches.retain(|launch| only.is_none_or(|name| name == launch.name));
        let stage = if launches.len() > 1 { Stage::Library } else { Stage::Compute };
        let profile = profile.unwrap_or(Profile { stage, model: ShaderModel(6, 6) });
        match (only, profile.stage) {
            _ if names.is_empty() => return refuse("the module has no 'gpu.func' that is a kernel".to_owned()),
            (Some(name), _) if launches.is_empty() => {
                return refuse(format!("there is no kernel '{name}', only '{names}'"));
            }
            (_, Stage::Compute) if launches.len() > 1 => return refuse(format!("name one of the kernels '{names}'")),
            (_, Stage::Compute | Stage::Library) => {}
            (_, stage) => return refuse(format!("a kernel cannot be imported as a {stage} shader")),
        }
        let native_16bit = profile.model >= ShaderModel(6, 2);
        let mut options = options.clone();
        (options.profile, options.native_16bit) = (profile, native_16bit);
        hlsl_dialect::set_options(module, &options);
        launches.iter().try_for_each(|launch| kernel::import(module, &interface, launch, native_16bit))?;
        let dispatches = launches.iter().map(|launch| Dispatch { kernel: launch.name.clone(), groups: launch.groups });
        Dispatch::record(module, dispatches);
        Ok(())
    })
}
