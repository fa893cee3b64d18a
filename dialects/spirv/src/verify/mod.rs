//! The verifiers that the rows name.
//!
//! They hold a module to SPIR-V's rules about types and about structured control flow. The rules of Vulkan's
//! environment, such as which stage may use which built-in, are the lowering's to keep.

pub mod arithmetic;
pub mod composite;
pub mod control;
pub mod declarations;
pub mod memory;
pub mod ray;
