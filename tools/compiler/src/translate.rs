//! The ways in from DXIL, LLVM IR and upstream MLIR.

use crate::compile::finish;
use crate::pipeline::{guard, on_large_stack};
use crate::{Diagnostic, Error, Format, Output, Printing, Selection, Source};
use hlsl_dxil::assembly::Assembly;
use hlsl_ir::{Message, OwnedModule, Position};
use hlsl_language::Options;

/// What a translation gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Product {
    /// The module as it is imported, in the `hlsl` and `resource` dialects.
    Ir(Printing),
    Exported(Format),
}

/// Translates a DXIL container from any compiler. Of the options, those that the program states are replaced: its
/// profile, 16-bit types and shader flags.
pub fn translate_dxil(source: Source<'_>, options: &Options, product: Product) -> Result<Output, Error> {
    translate(source, product, || hlsl_llvm::import_dxil(source.contents, options).map_err(|text| refusal(None, text)))
}

/// Translates the compute kernels of an LLVM module, which is text or bitcode. A program that calls this links LLVM's
/// parser, and so starts more slowly.
pub fn translate_llvm(
    source: Source<'_>,
    selection: &Selection,
    options: &Options,
    product: Product,
) -> Result<Output, Error> {
    translate(source, product, || {
        let assembly = Assembly::read(source.contents).map_err(|error| {
            refusal(
                error.place.map(|(line, column)| Position { file: source.name.to_owned(), line, column }),
                error.message,
            )
        })?;
        hlsl_llvm::import_kernels(&assembly, selection, options).map_err(|text| refusal(None, text))
    })
}

/// Translates the `gpu.func` kernels in upstream MLIR, which is text or bytecode. A program that calls this links
/// upstream's dialects.
#[cfg(feature = "gpu")]
pub fn translate_gpu(
    source: Source<'_>,
    selection: &Selection,
    options: &Options,
    product: Product,
) -> Result<Output, Error> {
    let Selection { profile, kernel } = selection;
    translate(source, product, || hlsl_gpu::import(source.contents, source.name, kernel.as_deref(), *profile, options))
}

pub(crate) fn refusal(position: Option<Position>, text: String) -> hlsl_ir::Error {
    hlsl_ir::Error { message: Message { position, text }, notes: Vec::new() }
}

pub(crate) fn translate(
    source: Source<'_>,
    product: Product,
    import: impl FnOnce() -> hlsl_ir::Result<OwnedModule>,
) -> Result<Output, Error> {
    let translate = || match (import()?, product) {
        (module, Product::Ir(printing)) => Ok(module.module().print(printing).into()),
        (mut module, Product::Exported(format)) => finish(&mut module, format),
    };
    on_large_stack(|| guard("the importer", translate)).map_err(|mut error| {
        if error.message.position.is_none() {
            error.message.text = format!("'{}': {}", source.name, error.message.text);
        }
        Diagnostic::of_ir(error, source.name, source.contents).into()
    })
}
