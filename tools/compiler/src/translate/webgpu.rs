//! The ways in from WGSL, from SPIR-V and from naga's IR.

use super::{Format, Pipeline, naga, translate};
use crate::{Error, Output, Settings, Source};

fn text_of(source: Source<'_>) -> hlsl_ir::Result<&str> {
    str::from_utf8(source.contents).map_err(|error| hlsl_ir::Error::at(None, format!("the text is not UTF-8: {error}")))
}

/// Translates one entry point of WGSL. The profile is the pipeline's, and 16-bit types are on if the shader has them.
///
/// ```
/// use hlsl_mlir::translate::{self, Format, Pipeline, Register};
/// use hlsl_mlir::{Settings, Source};
///
/// let text = "override seed: u32;
///     @group(0) @binding(0) var<storage, read_write> out: u32;
///     @compute @workgroup_size(1) fn fill() { out = seed; }";
/// let mut pipeline = Pipeline::default();
/// pipeline.overrides.insert("seed".to_owned(), 7.0);
/// pipeline.bindings.insert((0, 0), Register { number: 3, ..Default::default() });
///
/// let source = Source { name: "fill.wgsl", contents: text.as_bytes() };
/// let output = translate::from_wgsl(source, &pipeline, &Settings::default(), Format::Dxil)?;
/// assert!(output.bytes.starts_with(b"DXBC"));
/// # Ok::<(), hlsl_mlir::Error>(())
/// ```
pub fn from_wgsl(
    source: Source<'_>,
    pipeline: &Pipeline,
    settings: &Settings,
    format: Format,
) -> Result<Output, Error> {
    translate(source, settings, format, || {
        hlsl_naga::import_wgsl(source.name, text_of(source)?, pipeline, &settings.options)
    })
}

/// Likewise translates one entry point of a SPIR-V binary.
pub fn from_spirv(
    source: Source<'_>,
    pipeline: &Pipeline,
    settings: &Settings,
    format: Format,
) -> Result<Output, Error> {
    translate(Source { contents: b"", ..source }, settings, format, || {
        let (words, []) = source.contents.as_chunks() else {
            return Err(hlsl_ir::Error::at(None, "cannot read the SPIR-V: it ends in the middle of a word"));
        };
        let words: Vec<_> = words.iter().copied().map(u32::from_le_bytes).collect();
        hlsl_naga::import_spirv(&words, pipeline, &settings.options)
    })
}

/// Likewise validates and translates a module of naga's. `source` is what its spans point into, and may be empty.
pub fn from_naga(
    module: &naga::Module,
    source: Source<'_>,
    pipeline: &Pipeline,
    settings: &Settings,
    format: Format,
) -> Result<Output, Error> {
    translate(source, settings, format, || {
        hlsl_naga::import_module(module, source.name, text_of(source)?, pipeline, &settings.options)
    })
}
