//! The `hlsl` dialect: a shader as its source means it, typed as the source is, with nothing of either target.
//!
//! [`Hlsl`] lists the structural operations, and each row of the intrinsic table is one more: see [`IntrinsicOp`].
//! [`Builder`] makes them, and folds as it goes.

mod builder;
pub mod decoration;
mod dispatch;
pub mod fold;
mod intrinsics;
mod json;
mod kernel;
mod linkage;
pub mod node;
mod ops;
mod options;
mod pointers;
mod ray;
pub mod records;
mod stage;
mod types;
mod values;
mod verify;

pub use builder::Builder;
pub use dispatch::Dispatch;
pub use intrinsics::{IntrinsicOp, intrinsic_of};
pub use kernel::{Kernel, declare_resource};
pub use linkage::*;
pub use node::{NODE, NodeOperation};
pub use ops::*;
pub use options::{options, set_options};
pub use pointers::{base_pointer, constant_step, is_step, retype_steps};
pub use ray::*;
pub use stage::*;
pub use types::{numeric_of, numeric_type, scalars_of};
pub use values::{constant_bits, constant_index, constant_scalar, is_undefined};

use hlsl_ir::{Dialect, DialectTable};

/// All of the dialect, for parsing.
pub static DIALECT: DialectTable = DialectTable {
    dialect: Dialect::Hlsl,
    operations: || {
        Hlsl::rows().iter().chain(Ray::rows()).chain(NodeOperation::rows()).chain(intrinsics::rows()).collect()
    },
    verify_type: types::verify_type,
};
