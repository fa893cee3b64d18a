//! Exports a module of the `dx` dialect as LLVM assembly, or as a signed DXIL container.
//!
//! ```text
//! dx ──rules──► ──export──► LLVM 22 module ──legalize──► LLVM 3.7 module ──bitcode──► ──container──► DXIL
//! ```
//!
//! A description of the shader is gathered during export. The module's metadata and the container's parts both come from it.
//!
//! The way back, for what any compiler wrote: [`Container::parse`], [`bitcode::read`] and [`program::Program::read`].

pub mod assembly;
pub mod bitcode;
mod budget;
mod container;
mod debug;
mod dependencies;
mod error;
mod export;
mod flags;
mod legalize;
mod library;
mod listing;
mod llvm;
mod metadata;
pub mod numbers;
pub mod program;
mod root_signature;
mod rules;
mod shader;
mod statistics;
mod verify;

pub use container::{Container, LibraryFunction, PartName};
pub use debug::{CompilerVersion, DebugInfo, Pdb};
pub use error::ReadError;
pub use listing::disassemble;

use hlsl_ir::{Error, Module, Result};
use hlsl_language::Options;

/// The module as LLVM 22 assembly, with DXIL's operations and metadata.
pub fn export_llvm(module: Module<'_>, options: &Options) -> Result<String> {
    if options.profile.is_library() {
        return Ok(export::export_library(module, options, None)?.0.text());
    }
    Ok(export::export(module, options, None)?.0.text())
}

/// The module as a DXIL container that Direct3D 12 can load, and its PDB if the options ask for one.
pub fn export_dxil(module: Module<'_>, options: &Options) -> Result<(Vec<u8>, Option<Pdb>)> {
    let legalize = |llvm: &_, traces: &mut [_]| {
        legalize::legalize(llvm, traces).map_err(|illegal| Error::new(module.location(), illegal.to_string()))
    };
    let mut traces = Vec::new();
    let wanted = options.describes_variables().then_some(&mut traces);
    let (container, legal) = if options.profile.is_library() {
        let (llvm, library) = export::export_library(module, options, wanted)?;
        let legal = legalize(&llvm, &mut traces)?;
        (container::write_library(&library, &legal, &statistics::write(&legal, module, options)), legal)
    } else {
        let (llvm, shader) = export::export(module, options, wanted)?;
        let legal = legalize(&llvm, &mut traces)?;
        (container::write(&shader, &bitcode::write(&legal), &statistics::write(&legal, module, options)), legal)
    };
    Ok(debug::attach(container, legal, module, &traces, options))
}

/// A container that holds only a root signature, as `CreateRootSignature` takes it.
pub fn export_root_signature(signature: &hlsl_root_signature::RootSignature) -> Vec<u8> {
    container::write_root_signature(signature)
}
