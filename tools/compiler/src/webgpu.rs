//! The ways in from WGSL, from SPIR-V and from naga's IR. Each takes one entry point.
//!
//! Of the options, the profile is replaced by the [`Pipeline`]'s, and 16-bit types are on where the shader has them.
//!
//! ```
//! use hlsl_mlir::webgpu::{Pipeline, Register, translate_wgsl};
//! use hlsl_mlir::{Format, Product, Source};
//!
//! let text = "override seed: u32;
//!     @group(0) @binding(0) var<storage, read_write> out: u32;
//!     @compute @workgroup_size(1) fn fill() { out = seed; }";
//! let mut pipeline = Pipeline::default();
//! pipeline.overrides.insert("seed".to_owned(), 7.0);
//! pipeline.bindings.insert((0, 0), Register { number: 3, ..Default::default() });
//!
//! let source = Source { name: "fill.wgsl", contents: text.as_bytes() };
//! let output = translate_wgsl(source, &pipeline, &Default::default(), Product::Exported(Format::Dxil))?;
//! assert!(output.bytes.starts_with(b"DXBC"));
//! # Ok::<(), hlsl_mlir::Error>(())
//! ```

use crate::translate::{refusal, translate};
use crate::{Error, Output, Product, Source};
use hlsl_language::Options;

pub use hlsl_naga::{Pipeline, Register, naga};

fn text_of(contents: &[u8]) -> hlsl_ir::Result<&str> {
    str::from_utf8(contents).map_err(|error| refusal(None, format!("the text is not UTF-8: {error}")))
}

/// Translates WGSL.
pub fn translate_wgsl(
    source: Source<'_>,
    pipeline: &Pipeline,
    options: &Options,
    product: Product,
) -> Result<Output, Error> {
    translate(source, product, || hlsl_naga::import_wgsl(source.name, text_of(source.contents)?, pipeline, options))
}

/// Translates SPIR-V. `name` is for errors.
pub fn translate_spirv(
    name: &str,
    words: &[u32],
    pipeline: &Pipeline,
    options: &Options,
    product: Product,
) -> Result<Output, Error> {
    translate(Source { name, contents: b"" }, product, || hlsl_naga::import_spirv(words, pipeline, options))
}

/// Validates and translates a module of naga's. `source` is what its spans point into, and may have no contents.
pub fn translate_module(
    module: &naga::Module,
    source: Source<'_>,
    pipeline: &Pipeline,
    options: &Options,
    product: Product,
) -> Result<Output, Error> {
    let import = || hlsl_naga::import_module(module, source.name, text_of(source.contents)?, pipeline, options);
    translate(source, product, import)
}
