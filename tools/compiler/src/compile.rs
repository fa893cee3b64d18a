//! From HLSL to a shader. Each call has an MLIR context of its own, so any number can run at once.

use crate::host::on_large_stack;
use crate::pipeline::{self, guard};
use crate::stopwatch::Stopwatch;
use crate::{Diagnostic, Error, Includes, Output, Settings, Severity};
use hlsl_emit::Imported;
use hlsl_ir::Module;
use hlsl_syntax::{Diagnostics, Input, SourceMap};

/// A file in memory.
#[derive(Clone, Copy, Debug)]
pub struct Source<'s> {
    /// The name that diagnostics show, and that `#include "…"` is relative to.
    pub name: &'s str,
    /// Text is UTF-8, and HLSL may also be UTF-16.
    pub contents: &'s [u8],
}

impl Source<'_> {
    /// For an error that points into no text that is at hand.
    pub(crate) const NONE: Self = Self { name: "", contents: b"" };
}

/// Compiles HLSL to a signed DXIL container or to SPIR-V.
pub fn compile(source: Source<'_>, settings: &Settings, includes: &mut dyn Includes) -> Result<Output, Error> {
    compile_with(source, settings, includes, |_| None)
}

/// `known` may give the output for the module that the front end has made.
pub(crate) fn compile_with(
    source: Source<'_>,
    settings: &Settings,
    includes: &mut dyn Includes,
    known: impl FnOnce(Module<'_>) -> Option<Output>,
) -> Result<Output, Error> {
    if settings.only_root_signature {
        let export = |signature: &mut _| Ok(Output::new(hlsl_dxil::export_root_signature(signature)));
        return with_imported(source, settings, |input| hlsl_emit::import_root_signature(input, includes), export);
    }
    let stopwatch = Stopwatch::new(settings.time_report);
    let end_step = &|name| stopwatch.end_step(name);
    let output = with_imported(
        source,
        settings,
        |input| hlsl_emit::import(Input { end_step, ..input }, includes),
        |module| known(module.module()).map_or_else(|| pipeline::lower_and_write(module, settings, end_step), Ok),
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
    with_imported(source, settings, front_end, |text| Ok(Output::new(std::mem::take(text).into_bytes())))
}

/// Runs the front end and, unless that reports an error, `finish`.
pub(crate) fn with_imported<T>(
    source: Source<'_>,
    settings: &Settings,
    front_end: impl FnOnce(Input<'_>) -> Imported<T>,
    finish: impl FnOnce(&mut T) -> hlsl_ir::Result<Output>,
) -> Result<Output, Error> {
    settings.check().map_err(Error::without_place)?;
    on_large_stack(|| {
        let Settings { source: source_options, options, warnings, .. } = settings;
        let input = Input { name: source.name, bytes: source.contents, source_options, options, end_step: &|_| {} };
        let Imported { product, diagnostics: found, sources } = guard("the front end", || Ok(front_end(input)))
            .map_err(|error| Error::single(Diagnostic::of_pass(error, &SourceMap::default())))?;
        let mut diagnostics = Diagnostic::of_source(&found, &sources, warnings);
        let only_warnings = diagnostics.iter().all(|diagnostic| diagnostic.severity() == Severity::Warning);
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
