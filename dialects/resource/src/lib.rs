//! The `resource` dialect: what a shader does with its bindings, in terms that suit both targets.
//!
//! [`Resource`] lists the operations, [`Handle`] is the type, and [`Layout`] places values in memory.

mod handle;
mod layout;
mod node;
mod occupancy;
mod ops;
mod verify;

pub use handle::{Handle, memory_form};
pub use layout::{Extent, Layout, Place, Rules, decoration};
pub use node::NodeObject;
pub use occupancy::Occupancy;
pub use ops::*;
pub use verify::atomic_operands as verify_atomic_operands;

use hlsl_ir::{Dialect, DialectTable};

/// All of the dialect, for parsing.
pub static DIALECT: DialectTable = DialectTable {
    dialect: Dialect::Resource,
    operations: || Resource::rows().iter().collect(),
    verify_type: handle::verify_type,
};
