//! Shaders that are already compiled: DXIL containers with their parts, and PDBs.
//!
//! ```
//! use hlsl_mlir::object::{Container, debug_info};
//! use hlsl_mlir::{NoIncludes, Settings, Source};
//!
//! let source = Source { name: "empty.hlsl", contents: b"[numthreads(1, 1, 1)] void main() {}" };
//! let output = hlsl_mlir::compile(source, &Settings::from_flags(["-T", "cs_6_0", "-Zi"])?, &mut NoIncludes)?;
//!
//! assert!(Container::parse(&output.bytes)?.part(*b"DXIL").is_some());
//! assert_eq!(debug_info(&output.pdb.unwrap().bytes)?.profile.as_deref(), Some("cs_6_0"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use hlsl_dxil::{CompilerVersion, Container, DebugInfo, PartName, Pdb, ReadError};

use crate::command_line::CommandLine;
use crate::host::on_large_stack;
use crate::{Error, Output, Settings, Source};

/// Takes a stored container or SPIR-V module as if it had just been compiled, so the `-Qstrip_*` options apply to it.
pub fn load(source: Source<'_>, settings: &Settings) -> Result<Output, Error> {
    if Container::is_one(source.contents) {
        Container::parse(source.contents)
            .map_err(|error| Error::without_place(format!("'{}': {error}", source.name)))?;
    }
    Ok(Output::new(source.contents.to_vec()).strip(&settings.options))
}

/// Reads the sources and the arguments out of a PDB, or out of a container that has debug information.
pub fn debug_info(bytes: &[u8]) -> Result<DebugInfo, ReadError> {
    on_large_stack(|| DebugInfo::read(bytes, CommandLine::pair_up))
}
