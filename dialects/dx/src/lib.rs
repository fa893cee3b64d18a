//! The `dx` dialect: DXIL's scalar instructions and operations, with control flow still structured.
//!
//! A module of it holds all that export needs: its entry point, and the declarations of its resources, signature
//! elements and global memory.

mod declarations;
mod instructions;
mod interface;
mod linkage;
mod operation;
mod structure;
mod tracing;
mod types;

pub use declarations::Declaration;
pub use instructions::{Instruction, Predicate};
pub use interface::{
    Binding, EntryPoint, Interpolation, Place, ResourceProperties, SIGNATURE_REGISTERS, STREAMS, SignatureElement,
    SystemValue, WaveSize,
};
pub use linkage::Linkage;
pub use operation::{BIASES, Form, Kind, Operation, Parameter, Returns};
pub use structure::{AtomicOperation, Structure, constant_of, is_undefined};
pub use tracing::Tracing;
pub use types::{flat_array, handle_type, in_memory, scalar_type, stored_scalar};

use hlsl_ir::{Dialect, DialectTable};

hlsl_dialect::node_operations!(Dx);

/// The properties that more than one table has, or that export reads.
pub mod keys {
    use crate::{AtomicOperation, Predicate};
    use hlsl_ir::Space;
    use hlsl_ir::property::{Flag, Key, Literal, Numbers, OfType, Reference, Text, Word};

    pub use crate::linkage::SCALAR;
    pub use hlsl_dialect::{INDEX, LINK_NAME, NODE, OWNER, PARAMETERS, SIGNATURE, STAGE};

    /// A resource's name in the source, where others share it.
    pub const SOURCE_NAME: Key<Text> = Key::new("source_name");
    /// The operation may be reassociated and contracted, and may assume finite values.
    pub const FAST: Key<Flag> = Key::new("fast");
    /// The bits of a constant.
    pub const VALUE: Key<Literal> = Key::new("value");
    /// What a comparison asks.
    pub const PREDICATE: Key<Word<Predicate>> = Key::new("predicate");
    /// The resource, global or signature element that an operation names.
    pub const SYMBOL: Key<Reference> = Key::new("symbol");
    /// The patch-constant function of a hull shader.
    pub const PATCH_FUNCTION: Key<Reference> = Key::new("patch_function");
    /// The lanes of a wave may ask for different handles.
    pub const NON_UNIFORM: Key<Flag> = Key::new("non_uniform");
    /// The space that a global is in.
    pub const MEMORY: Key<Word<Space>> = Key::new("memory");
    /// The bits that each element of a global starts with.
    pub const INITIAL: Key<Literal> = Key::new("initial");
    /// For reflection: the type of the `resource.declare` of a buffer that has members.
    pub const DECLARED_TYPE: Key<OfType> = Key::new("declared_type");
    /// For reflection: the buffer is a `cbuffer`, a `tbuffer` or `$Globals`.
    pub const BLOCK: Key<Flag> = Key::new("block");
    /// For reflection: the places of the members of such a block that the code reads, in ascending order.
    pub const USED: Key<Numbers> = Key::new("used");
    /// Groupshared memory of a library is the same as that of its name in others.
    pub const LINKED: Key<Flag> = Key::new("linked");
    /// What `dx.atomic` does.
    pub const ATOMIC: Key<Word<AtomicOperation>> = Key::new("operation");
}

/// The rows and types that a context needs for the dialect.
pub static DIALECT: DialectTable = DialectTable {
    dialect: Dialect::Dx,
    operations: || {
        [
            Declaration::rows(),
            Structure::rows(),
            Linkage::rows(),
            Tracing::rows(),
            NodeOperation::rows(),
            Instruction::rows(),
            Operation::rows(),
        ]
        .into_iter()
        .flatten()
        .collect()
    },
    verify_type: types::verify,
};
