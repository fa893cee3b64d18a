//! Writes a module of the `spirv` dialect as SPIR-V words.
//!
//! Types, constants and ids are made as they are first needed, so the words depend on the order of operations alone.

mod control;
mod debug;
mod declarations;
mod decorations;
mod inline;
mod instructions;
mod limits;
mod linkage;
mod listing;
mod read;
mod requirements;
mod types;
mod writer;

pub use listing::disassemble;
pub use read::{ReadError, is_module, parse};

use hlsl_ir::{Module, Result};
use hlsl_language::Options;

/// The words of a verified module that has been lowered to the `spirv` dialect.
///
/// It is an error for the module to need a newer Vulkan, or other extensions, than `options` allow.
pub fn export(module: Module<'_>, options: &Options) -> Result<Vec<u32>> {
    let mut writer = writer::Writer::new(module, options);
    writer.start_debug_information(module)?;
    writer.module(module)?;
    writer.finish()
}
