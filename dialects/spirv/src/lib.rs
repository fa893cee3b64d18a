//! The `spirv` dialect: Vulkan's SPIR-V, with structured control flow in place of blocks.
//!
//! [`Core`] and [`Glsl`] mirror the instructions of the Khronos grammar, by their names there. [`Spirv`] has the
//! declarations and the control flow, and [`SpirvType`] the types. Capabilities, extensions and ids follow from those,
//! so export derives them.

mod annotation;
mod instructions;
mod ops;
mod types;
mod verify;

pub use annotation::Annotation;
pub use instructions::{Core, Glsl};
pub use ops::*;
pub use types::{Image, SpirvType, Storage, StructMember, part_of, pointee_of};

use hlsl_ir::{Dialect, DialectTable};

pub static DIALECT: DialectTable = DialectTable {
    dialect: Dialect::Spirv,
    operations: || Spirv::rows().iter().chain(Core::rows()).chain(Glsl::rows()).collect(),
    verify_type: types::verify_type,
};
