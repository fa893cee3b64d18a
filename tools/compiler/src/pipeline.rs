//! The project's dialects and passes, and the way through them from a freshly imported module to bytes.

use crate::translate::Format;
use crate::{Extension, Output, Settings};
use hlsl_ir::{DialectTable, Error, Module, OwnedModule, Result};
use hlsl_language::{Options, Target};
use hlsl_pass_graph::{Check, Facts, Goal, Pass};
use std::panic::{AssertUnwindSafe, catch_unwind};

pub(crate) static DIALECTS: &[&DialectTable] =
    &[&hlsl_dialect::DIALECT, &hlsl_resource_dialect::DIALECT, &hlsl_dx_dialect::DIALECT, &hlsl_spirv_dialect::DIALECT];

pub(crate) const PASSES: &[&[Pass]] =
    &[hlsl_transforms::PASSES, hlsl_to_resource::PASSES, hlsl_to_dx::PASSES, hlsl_to_spirv::PASSES];

pub(crate) const CHECKS: &[&[Check]] =
    &[hlsl_transforms::CHECKS, hlsl_to_resource::CHECKS, hlsl_to_dx::CHECKS, hlsl_to_spirv::CHECKS];

/// Runs a step of a compilation, and turns a panic into an error that names the step.
pub(crate) fn guard<T>(step: &str, action: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(action)).unwrap_or_else(|payload| Err(Error::from_panic(step, &*payload)))
}

/// Lowers a freshly imported module for the target of the settings, and writes the shader.
pub(crate) fn lower_and_write(
    module: &mut OwnedModule,
    settings: &Settings,
    end_step: &dyn Fn(&'static str),
) -> Result<Output> {
    let options = &settings.options;
    lower(module, options, settings.extension, end_step)?;
    let format = match options.target {
        Target::Dxil => Format::Dxil,
        Target::Spirv => Format::Spirv,
    };
    write(module.module(), options, format).inspect(|_| end_step("export"))
}

/// Lowers a freshly imported module as far as a format needs, with the options that it records, and writes it.
pub(crate) fn finish(module: &mut OwnedModule, extension: Extension, format: Format) -> Result<Output> {
    let mut options = hlsl_dialect::options(module.module())?;
    if let Some(target) = format.target() {
        options.target = target;
        lower(module, &options, extension, &|_| {})?;
    }
    write(module.module(), &options, format)
}

/// Writes a module that is in the dialect of the format.
pub(crate) fn write(module: Module<'_>, options: &Options, format: Format) -> Result<Output> {
    guard("the exporter", || {
        Ok(match format {
            Format::Ir(printing) => Output::new(module.print(printing)),
            Format::Dxil => {
                let (container, pdb) = hlsl_dxil::export_dxil(module, options)?;
                let mut output = Output::new(container).strip(options);
                output.pdb = pdb;
                output
            }
            Format::Llvm => Output::new(hlsl_dxil::export_llvm(module, options)?.into_bytes()),
            Format::Spirv => {
                Output::new(hlsl_spirv::export(module, options)?.into_iter().flat_map(u32::to_le_bytes).collect())
            }
        })
    })
}

/// Lowers a freshly imported module to the dialect of its target. Debug builds check each pass's work.
fn lower(module: &mut OwnedModule, options: &Options, extension: Extension, end_step: &dyn Fn(&'static str)) -> Result {
    let graph = extension.graph();
    let goal = Goal { lowering: options.target.into(), optimization: options.optimization };
    let plan = graph.plan(Facts::default(), goal).map_err(|error| Error::internal("the planner", error))?;
    if cfg!(debug_assertions) {
        verify(module.module(), "the front end")?;
    }
    end_step("plan");
    for pass in plan {
        guard(pass.name, || {
            if cfg!(debug_assertions) {
                graph.run_checked(pass, module.module(), options)?;
                verify(module.module(), pass.name)?;
            } else {
                (pass.run)(module.module(), options)?;
            }
            module.release_erased();
            Ok(())
        })?;
        end_step(pass.name);
    }
    Ok(())
}

/// Blames a step for IR that does not verify.
pub(crate) fn verify(module: Module<'_>, step: &str) -> Result {
    module.verify().map_err(|mut error| {
        error.message.text = Error::internal(step, &error.message.text).message.text;
        error
    })
}
