//! The functions of the C API that only read an operation, a value or a block.
//!
//! In C++, reading an operand is two loads from a header. Through the C API it is a call that nothing can inline, and
//! passes do little else. So where the C++ layout is known, [`mirror`] has the same functions in Rust. Every change to
//! the IR is still MLIR's to make.

#[cfg(all(unix, target_pointer_width = "64", target_endian = "little"))]
mod mirror;

#[cfg(all(unix, target_pointer_width = "64", target_endian = "little"))]
pub(crate) use mirror::*;

#[cfg(not(all(unix, target_pointer_width = "64", target_endian = "little")))]
pub(crate) use {crate::ffi::*, mlir_sys::*};
