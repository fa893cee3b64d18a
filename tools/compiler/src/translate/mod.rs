//! The ways in from other languages, and into and out of the IR. Each gives any [`Format`].
//!
//! ```
//! use hlsl_mlir::translate::{self, Format};
//! use hlsl_mlir::{NoIncludes, Settings, Source};
//!
//! let source = Source { name: "empty.hlsl", contents: b"[numthreads(1, 1, 1)] void main() {}" };
//! let dxil = hlsl_mlir::compile(source, &Settings::from_flags(["-T", "cs_6_0"])?, &mut NoIncludes)?;
//!
//! let container = Source { name: "empty.dxil", contents: &dxil.bytes };
//! let spirv = translate::from_dxil(container, &Settings::default(), Format::Spirv)?;
//! assert!(spirv.listing()?.contains("OpEntryPoint GLCompute"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Of the [`Settings`], an input that is not HLSL heeds only the options and the extension. Its profile and whether it
//! has 16-bit types come from the input itself, or from a [`Selection`].

mod ir;
#[cfg(feature = "naga")]
mod webgpu;

pub use hlsl_ir::Printing;
pub use hlsl_llvm::Selection;
pub use ir::{Kernels, from_ir, kernels};
#[cfg(feature = "naga")]
pub use {
    hlsl_naga::{Pipeline, Register, naga},
    webgpu::{from_naga, from_spirv, from_wgsl},
};

use crate::compile::with_imported;
use crate::host::on_large_stack;
use crate::pipeline::{self, guard};
use crate::{Error, Includes, Output, Settings, Source};
use hlsl_dxil::assembly::Assembly;
use hlsl_ir::{OwnedModule, Position};
use hlsl_language::Target;

/// What a translation gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// The module before any pass. It records the options, so it holds all of the compilation.
    Ir(Printing),
    /// A signed DXIL container.
    Dxil,
    /// The text of the LLVM module that goes into that container.
    Llvm,
    /// A SPIR-V binary.
    Spirv,
}

impl Format {
    /// What a module must be lowered for, to be written so.
    pub(crate) fn target(self) -> Option<Target> {
        match self {
            Self::Ir(_) => None,
            Self::Dxil | Self::Llvm => Some(Target::Dxil),
            Self::Spirv => Some(Target::Spirv),
        }
    }
}

/// Translates HLSL. A format that is not IR replaces the target of the settings.
pub fn from_hlsl(
    source: Source<'_>,
    settings: &Settings,
    includes: &mut dyn Includes,
    format: Format,
) -> Result<Output, Error> {
    if settings.only_root_signature {
        return Err(Error::without_place("a root signature alone has no IR"));
    }
    let mut settings = settings.clone();
    settings.options.target = format.target().unwrap_or(settings.options.target);
    let finish = |module: &mut OwnedModule| {
        pipeline::verify(module.module(), "the front end")?;
        pipeline::finish(module, settings.extension, format)
    };
    with_imported(source, &settings, |input| hlsl_emit::import(input, includes), finish)
}

/// Translates a DXIL container from any compiler. Of the options, those that the program states are replaced: its
/// profile, 16-bit types and shader flags.
pub fn from_dxil(source: Source<'_>, settings: &Settings, format: Format) -> Result<Output, Error> {
    translate(source, settings, format, || {
        hlsl_llvm::import_dxil(source.contents, &settings.options).map_err(|text| hlsl_ir::Error::at(None, text))
    })
}

/// Translates the compute kernels of an LLVM module, which is text or bitcode. A program that calls this links LLVM's
/// parser, and so starts more slowly.
pub fn from_llvm(
    source: Source<'_>,
    selection: &Selection,
    settings: &Settings,
    format: Format,
) -> Result<Output, Error> {
    translate(source, settings, format, || {
        let assembly = Assembly::read(source.contents).map_err(|error| {
            let position = error.place.map(|(line, column)| Position { file: source.name.to_owned(), line, column });
            hlsl_ir::Error::at(position, error.message)
        })?;
        hlsl_llvm::import_kernels(&assembly, selection, &settings.options)
            .map_err(|text| hlsl_ir::Error::at(None, text))
    })
}

/// Translates the `gpu.func` kernels in upstream MLIR, which is text or bytecode. A program that calls this links
/// upstream's dialects.
#[cfg(feature = "gpu")]
pub fn from_gpu(
    source: Source<'_>,
    selection: &Selection,
    settings: &Settings,
    format: Format,
) -> Result<Output, Error> {
    translate(source, settings, format, || {
        let kernel = selection.kernel.as_deref();
        hlsl_gpu::import(source.contents, source.name, kernel, selection.profile, &settings.options)
    })
}

/// Takes the module of an importer on to a format. An error without a place at least names the source.
pub(crate) fn translate(
    source: Source<'_>,
    settings: &Settings,
    format: Format,
    import: impl FnOnce() -> hlsl_ir::Result<OwnedModule>,
) -> Result<Output, Error> {
    let translate = || pipeline::finish(&mut import()?, settings.extension, format);
    on_large_stack(|| guard("the importer", translate)).map_err(|mut error| {
        if error.message.position.is_none() {
            error.message.text = format!("'{}': {}", source.name, error.message.text);
        }
        Error::of_ir(error, source)
    })
}
