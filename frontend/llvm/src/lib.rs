//! Imports a module of LLVM into the `hlsl` and `resource` dialects: DXIL, or kernels in today's LLVM IR.
//!
//! Both arrive as a [`hlsl_dxil::bitcode::Module`], and differ only in their calls and in how they describe their entry
//! points and resources: see `dxil` and `kernels`. The rest is shared.
//!
//! | In LLVM | Becomes |
//! |---|---|
//! | Blocks and phis | Structured control flow and variables, which the passes promote |
//! | A vector, array or struct as a value | The list of its scalars |
//! | An integer | An unsigned one, cast for each signed operation |
//! | A pointer or a handle | What it may refer to, which is known here, and numbers that say where |
//! | An `alloca` or a global | A flat array of cells, so that any access at any offset has a meaning |
//! | A call of a function that the module defines | Its body |

mod arithmetic;
mod control;
mod dxil;
mod forms;
mod function;
mod kernels;
mod memory;
mod outline;
mod reference;
mod resources;
mod stage;
mod types;
mod unit;
mod values;

pub use dxil::import_dxil;
pub use kernels::{Selection, import_kernels};

/// The text says what cannot be imported.
type Result<T = ()> = std::result::Result<T, String>;

/// The complaint about a module that LLVM's or DXIL's validator would refuse.
fn malformed(what: impl std::fmt::Display) -> String {
    format!("the module is malformed: {what}")
}
