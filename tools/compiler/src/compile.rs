//! The ways into and out of the compiler. Each call has an MLIR context of its own, so any number can run at once.

use crate::pipeline::{self, DIALECTS, guard, on_large_stack};
use crate::stopwatch::Stopwatch;
use crate::{Diagnostic, Error, Includes, Output, Printing, Settings, Severity};
use hlsl_dialect::Hlsl;
use hlsl_emit::Imported;
use hlsl_ir::{Module, OwnedModule};
use hlsl_language::{Options, Target};
use hlsl_pass_graph::{Fact, Facts};
use hlsl_syntax::{Diagnostics, Input, SourceMap};

/// A file in memory.
#[derive(Clone, Copy, Debug)]
pub struct Source<'s> {
    /// The name that diagnostics show, and that `#include "…"` is relative to.
    pub name: &'s str,
    pub contents: &'s [u8],
}

/// What lowered IR can be exported as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A signed container, from the `dx` dialect.
    Dxil,
    /// The text of the LLVM module that goes into that container.
    Llvm,
    /// A binary module, from the `spirv` dialect.
    Spirv,
}

/// Compiles HLSL to a signed DXIL container or to SPIR-V.
pub fn compile(source: Source<'_>, settings: &Settings, includes: &mut dyn Includes) -> Result<Output, Error> {
    compile_with(source, settings, includes, |_| None)
}

/// Compiles for a host that keeps results. After the front end, `known` gets bytes that identify the program and its
/// options within this release. If it gives the output of an earlier call that got the same, the rest is skipped.
pub fn compile_unless_known(
    source: Source<'_>,
    settings: &Settings,
    includes: &mut dyn Includes,
    known: &mut dyn FnMut(&[u8]) -> Option<Output>,
) -> Result<Output, Error> {
    let has_lines = settings.options.describes_sources();
    compile_with(source, settings, includes, |module| known(&module.fingerprint(has_lines)))
}

fn compile_with(
    source: Source<'_>,
    settings: &Settings,
    includes: &mut dyn Includes,
    known: impl FnOnce(Module<'_>) -> Option<Output>,
) -> Result<Output, Error> {
    if settings.only_root_signature {
        let export = |signature: &mut _| Ok(hlsl_dxil::export_root_signature(signature).into());
        return with_imported(source, settings, |input| hlsl_emit::import_root_signature(input, includes), export);
    }
    let stopwatch = Stopwatch::new(settings.time_report);
    let end_step = &|name| stopwatch.end_step(name);
    let output = with_imported(
        source,
        settings,
        |input| hlsl_emit::import(Input { end_step, ..input }, includes),
        |module| known(module.module()).map_or_else(|| lower_and_write(module, settings, end_step), Ok),
    );
    end_step("free");
    output.map(|mut output| {
        output.time_report = stopwatch.report();
        output
    })
}

/// Expands includes and macros, to UTF-8 text that compiles to the same shader.
pub fn preprocess(source: Source<'_>, settings: &Settings, includes: &mut dyn Includes) -> Result<Output, Error> {
    let front_end = |input: Input<'_>| {
        let (mut sources, mut diagnostics) = (SourceMap::default(), Diagnostics::default());
        let text = hlsl_syntax::preprocess(input, includes, &mut sources, &mut diagnostics);

        Imported { product: Some(text), diagnostics, sources }
    };
    with_imported(source, settings, front_end, |text| Ok(std::mem::take(text).into_bytes().into()))
}

/// Translates HLSL to the `hlsl` dialect. The module records the options, so it holds all of the compilation.
pub fn import(
    source: Source<'_>,
    settings: &Settings,
    includes: &mut dyn Includes,
    printing: Printing,
) -> Result<Output, Error> {
    if settings.only_root_signature {
        return Err(Diagnostic::without_place("a root signature alone has no IR".to_owned()).into());
    }
    with_imported(
        source,
        settings,
        |input| hlsl_emit::import(input, includes),
        |module| {
            pipeline::verify(module.module(), "the front end")?;
            Ok(module.module().print(printing).into())
        },
    )
}

/// Translates the text or bytecode of a module to a binary format. One that no pass has touched is lowered first.
pub fn export(source: Source<'_>, format: Format) -> Result<Output, Error> {
    let fact = if format == Format::Spirv { Fact::Spirv } else { Fact::Dx };
    let translate = || {
        let mut owned = OwnedModule::parse(DIALECTS, source.contents, source.name)?;
        if Facts::of(owned.module())? == Facts::default()
            && owned.module().declarations(Hlsl::EntryPoint).next().is_some()
        {
            return finish(&mut owned, format);
        }
        let (module, options) = (owned.module(), hlsl_dialect::options(owned.module())?);
        let advice = || format!("the module is not in the {fact} dialect; 'hlsl-opt --lower-to={fact}' takes it there");
        pipeline::graph().check(fact, module, &options, advice)?;
        write(module, &options, format)
    };
    let output = on_large_stack(|| guard("the reader of IR", translate));
    Ok(output.map_err(|error| Diagnostic::of_ir(error, source.name, source.contents))?)
}

/// Takes a stored container or SPIR-V module as if it had just been compiled, so the `-Qstrip_*` options apply to it.
pub fn load(source: Source<'_>, settings: &Settings) -> Result<Output, Error> {
    if hlsl_dxil::Container::is_one(source.contents) {
        let refuse = |error| Diagnostic::without_place(format!("'{}': {error}", source.name));
        hlsl_dxil::Container::parse(source.contents).map_err(refuse)?;
    }
    Ok(Output::from(source.contents.to_vec()).strip(&settings.options))
}

/// Reads the sources and the arguments out of a PDB, or out of a container that has debug information.
pub fn debug_info(bytes: &[u8]) -> Result<crate::DebugInfo, crate::ReadError> {
    crate::DebugInfo::read(bytes, crate::CommandLine::pair_up)
}

/// Lowers a freshly imported module for a format, and writes it.
pub(crate) fn finish(module: &mut OwnedModule, format: Format) -> hlsl_ir::Result<Output> {
    let target = if format == Format::Spirv { Target::Spirv } else { Target::Dxil };
    let options = Options { target, ..hlsl_dialect::options(module.module())? };
    pipeline::lower(module, &options, crate::Extension::NONE, &|_| {})?;
    write(module.module(), &options, format)
}

pub(crate) fn lower_and_write(
    module: &mut OwnedModule,
    settings: &Settings,
    end_step: &dyn Fn(&'static str),
) -> hlsl_ir::Result<Output> {
    let options = &settings.options;
    pipeline::lower(module, options, settings.extension, end_step)?;
    let format = match options.target {
        Target::Dxil => Format::Dxil,
        Target::Spirv => Format::Spirv,
    };
    write(module.module(), options, format).inspect(|_| end_step("export"))
}

fn write(module: Module<'_>, options: &Options, format: Format) -> hlsl_ir::Result<Output> {
    let mut pdb = None;
    let bytes = guard("the exporter", || match format {
        Format::Dxil => hlsl_dxil::export_dxil(module, options).map(|(container, made)| {
            pdb = made;
            container
        }),
        Format::Llvm => hlsl_dxil::export_llvm(module, options).map(String::into_bytes),
        Format::Spirv => Ok(hlsl_spirv::export(module, options)?.into_iter().flat_map(u32::to_le_bytes).collect()),
    })?;
    let mut output = Output::from(bytes).strip(options);
    output.pdb = pdb;
    Ok(output)
}

/// Runs the front end and, unless that reports an error, `finish`.
pub(crate) fn with_imported<T>(
    source: Source<'_>,
    settings: &Settings,
    front_end: impl FnOnce(Input<'_>) -> Imported<T>,
    finish: impl FnOnce(&mut T) -> hlsl_ir::Result<Output>,
) -> Result<Output, Error> {
    settings.check().map_err(|error| Diagnostic::without_place(error.to_string()))?;
    on_large_stack(|| {
        let Settings { source: source_options, options, warnings, .. } = settings;
        let input = Input { name: source.name, bytes: source.contents, source_options, options, end_step: &|_| {} };
        let Imported { product, diagnostics: found, sources } = guard("the front end", || Ok(front_end(input)))
            .map_err(|error| Diagnostic::of_pass(error, &SourceMap::default()))?;
        let mut diagnostics = Diagnostic::of_source(&found, &sources, warnings);
        let only_warnings = diagnostics.iter().all(|diagnostic| diagnostic.severity == Severity::Warning);
        if let Some(mut product) = product.filter(|_| only_warnings) {
            match guard("the driver", || finish(&mut product)) {
                Ok(mut output) => {
                    (output.warnings, output.dependencies) = (diagnostics, sources.into_dependencies());
                    return Ok(output);
                }
                Err(error) => diagnostics.push(Diagnostic::of_pass(error, &sources)),
            }
        }
        Err(Error { diagnostics })
    })
}
