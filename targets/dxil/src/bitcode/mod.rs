//! LLVM 3.7 bitcode: a plain model of a module as that version knows it, and its encoding.

mod function;
mod module;
mod stream;

pub(crate) use module::write;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

/// A table whose entries are named by their places. An entry refers only to earlier ones.
pub(crate) type Table<T> = IndexSet<T, FxBuildHasher>;

/// A place in [`Module::types`].
pub(crate) type TypeId = u32;
/// A place in [`Module::metadata`].
pub(crate) type MetadataId = u32;
/// The place of a block in its function.
pub(crate) type BlockId = u32;

#[derive(Default)]
pub(crate) struct Module {
    pub(crate) triple: String,
    pub(crate) data_layout: String,
    pub(crate) types: Table<Type>,
    pub(crate) attributes: Table<Vec<Attribute>>,
    pub(crate) globals: Vec<Global>,
    pub(crate) functions: Vec<Function>,
    pub(crate) constants: Table<(TypeId, Constant)>,
    pub(crate) metadata: Vec<Metadata>,
    pub(crate) named_metadata: Vec<(String, Vec<MetadataId>)>,
    /// The names of the kinds of metadata that instructions carry.
    pub(crate) metadata_kinds: Table<&'static str>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    Void,
    Integer(u32),
    Float(u32),
    Pointer { pointee: TypeId, address_space: u32 },
    Array(u64, TypeId),
    Vector(u32, TypeId),
    Struct { name: Option<String>, fields: Vec<TypeId> },
    Function { result: TypeId, parameters: Vec<TypeId> },
}

#[derive(PartialEq, Eq, Hash)]
pub(crate) enum Attribute {
    NoDuplicate,
    NoUnwind,
    ReadNone,
    ReadOnly,
    Text(String, String),
}

/// A value, by its place in the list of its kind.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum ValueId {
    Global(u32),
    Function(u32),
    Constant(u32),
    /// Counts the instructions of a function that have a result.
    Local(u32),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Value {
    pub(crate) id: ValueId,
    pub(crate) ty: TypeId,
}

#[derive(PartialEq, Eq, Hash)]
pub(crate) enum Constant {
    Zero,
    Undefined,
    Integer(i64),
    Float(u64),
    /// The bits of each element of an array of numbers.
    Data(Vec<u64>),
    Aggregate(Vec<Value>),
    PointerCast(Value),
    Address(Address),
}

/// A `getelementptr`.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Address {
    pub(crate) in_bounds: bool,
    pub(crate) source: TypeId,
    /// The base, then the indices.
    pub(crate) operands: SmallVec<[Value; 3]>,
}

pub(crate) struct Global {
    pub(crate) name: String,
    pub(crate) ty: TypeId,
    pub(crate) address_space: u32,
    pub(crate) constant: bool,
    pub(crate) internal: bool,
    pub(crate) initializer: Option<Value>,
    pub(crate) alignment: u32,
}

pub(crate) struct Function {
    pub(crate) name: String,
    pub(crate) ty: TypeId,
    /// A place in [`Module::attributes`].
    pub(crate) attributes: Option<u32>,
    pub(crate) body: Option<Body>,
}

#[derive(Default)]
pub(crate) struct Body {
    pub(crate) blocks: u32,
    /// The instructions of all blocks, each with whether it has a result.
    pub(crate) instructions: Vec<(Instruction, bool)>,
    pub(crate) attachments: Vec<Attachment>,
}

pub(crate) struct Attachment {
    /// A place in [`Body::instructions`].
    pub(crate) instruction: u32,
    /// A place in [`Module::metadata_kinds`].
    pub(crate) kind: u32,
    pub(crate) node: MetadataId,
}

/// The instructions that DXIL allows. Each `code` is the number that bitcode has for the operation.
pub(crate) enum Instruction {
    Binary { code: u32, left: Value, right: Value, fast: bool },
    Compare { code: u32, left: Value, right: Value, fast: bool },
    Cast { code: u32, value: Value, to: TypeId },
    Select { condition: Value, then: Value, otherwise: Value },
    Extract { aggregate: Value, index: u32 },
    Call { signature: TypeId, callee: Value, arguments: Vec<Value> },
    Allocate { ty: TypeId, count: Value, alignment: u32 },
    Address(Address),
    Load { pointer: Value, ty: TypeId, alignment: u32 },
    Store { pointer: Value, value: Value, alignment: u32 },
    Atomic { code: u32, pointer: Value, value: Value },
    CompareExchange { pointer: Value, expected: Value, value: Value },
    Phi { ty: TypeId, incoming: Vec<(Value, BlockId)> },
    Jump(BlockId),
    Branch { condition: Value, then: BlockId, otherwise: BlockId },
    Switch { value: Value, default: BlockId, cases: Vec<(Value, BlockId)> },
    Return,
}

/// The `code` of a `bitcast`.
pub(crate) const BITCAST: u32 = 11;

pub(crate) enum Metadata {
    String(String),
    Value(Value),
    /// A node whose first operand is itself is distinct.
    Node(Vec<Option<MetadataId>>),
}
