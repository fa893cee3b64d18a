//! LLVM 3.7 bitcode: a plain model of a module as that version knows it, with its writer and reader.

mod codes;
mod function;
mod module;
pub(crate) mod nodes;
mod queries;
mod read;
mod stream;

pub(crate) use module::write;
pub use read::read;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

/// A table whose entries are named by their places. An entry refers only to earlier ones.
pub type Table<T> = IndexSet<T, FxBuildHasher>;

/// A place in [`Module::types`].
pub type TypeId = u32;
/// A place in [`Module::metadata`].
pub type MetadataId = u32;
/// The place of a block in its function.
pub type BlockId = u32;

/// A module, in which things name each other by their places in its lists.
#[derive(Clone, Default)]
pub struct Module {
    pub triple: String,
    pub data_layout: String,
    pub types: Table<Type>,
    pub attributes: Table<Vec<AttributeGroup>>,
    pub globals: Vec<Global>,
    pub functions: Vec<Function>,
    pub constants: Table<(TypeId, Constant)>,
    /// An entry may refer to later ones, and so to itself.
    pub metadata: Vec<Metadata>,
    pub named_metadata: Vec<(String, Vec<MetadataId>)>,
    /// The names of the kinds of metadata that instructions carry.
    pub metadata_kinds: Table<String>,
}

impl Module {
    pub(crate) fn intern_type(&mut self, ty: Type) -> TypeId {
        self.types.insert_full(ty).0 as TypeId
    }

    pub(crate) fn intern_constant(&mut self, ty: TypeId, constant: Constant) -> Value {
        Value { id: ValueId::Constant(self.constants.insert_full((ty, constant)).0 as u32), ty }
    }

    pub(crate) fn add_metadata(&mut self, metadata: Metadata) -> MetadataId {
        self.metadata.push(metadata);
        self.metadata.len() as MetadataId - 1
    }
}

/// A type. An integer or float has its width in bits.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Integer(u32),
    Float(u32),
    Pointer {
        pointee: TypeId,
        address_space: u32,
    },
    Array(u64, TypeId),
    Vector(u32, TypeId),
    Struct {
        name: Option<String>,
        fields: Vec<TypeId>,
    },
    /// A struct whose fields are not known.
    Opaque(String),
    Function {
        result: TypeId,
        parameters: Vec<TypeId>,
    },
    /// Of the arguments of `llvm.dbg.value` and `llvm.dbg.declare`.
    Metadata,
    Label,
}

/// The attributes of a function, of its result, or of one parameter.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AttributeGroup {
    /// [`Self::FUNCTION`], 0 for the result, or a parameter's place counted from 1.
    pub place: u32,
    pub attributes: Vec<Attribute>,
}

impl AttributeGroup {
    pub const FUNCTION: u32 = u32::MAX;
}

/// The numbers are those that bitcode has for the kinds of attribute.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Attribute {
    Flag(u32),
    Number(u32, u64),
    Text(String, String),
}

impl Attribute {
    pub const NO_DUPLICATE: Self = Self::Flag(12);
    pub const NO_UNWIND: Self = Self::Flag(18);
    pub const READ_NONE: Self = Self::Flag(20);
    pub const READ_ONLY: Self = Self::Flag(21);
    pub const STRUCT_RETURN: Self = Self::Flag(29);
}

/// A value, by its place in the list of its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ValueId {
    Global(u32),
    Function(u32),
    Constant(u32),
    /// Counts the parameters of a function, and then its instructions that have a result.
    Local(u32),
    /// An argument of type `metadata`.
    Metadata(MetadataId),
    /// An argument of type `metadata` that wraps a local value: a place in [`Body::metadata`].
    LocalMetadata(u32),
}

/// An operand, with its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value {
    pub id: ValueId,
    pub ty: TypeId,
}

/// A constant, whose type stands beside it in [`Module::constants`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Zero,
    Undefined,
    /// Extended by its sign.
    Integer(i64),
    /// The bits of a number of the constant's type.
    Float(u64),
    /// The bits of each element of an array or vector of numbers.
    Data(Vec<u64>),
    Aggregate(Vec<Value>),
    /// With the `code` of an [`Instruction::Cast`].
    Cast(u32, Value),
    Address(Address),
}

/// A `getelementptr`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub in_bounds: bool,
    pub source: TypeId,
    /// The base, then the indices.
    pub operands: SmallVec<[Value; 3]>,
}

/// The numbers that bitcode has for the kinds of linkage that shaders use.
pub mod linkage {
    pub const EXTERNAL: u32 = 0;
    pub const INTERNAL: u32 = 3;
}

/// A global variable.
#[derive(Clone, Default)]
pub struct Global {
    pub name: String,
    /// The type of what it holds.
    pub ty: TypeId,
    pub address_space: u32,
    pub constant: bool,
    pub linkage: u32,
    pub unnamed_address: bool,
    pub initializer: Option<Value>,
    pub alignment: u32,
}

/// A function. One that is only declared has no body.
#[derive(Clone)]
pub struct Function {
    pub name: String,
    /// A [`Type::Function`].
    pub ty: TypeId,
    pub linkage: u32,
    /// A place in [`Module::attributes`].
    pub attributes: Option<u32>,
    pub body: Option<Body>,
}

/// The code of a function.
#[derive(Clone, Default)]
pub struct Body {
    pub blocks: u32,
    /// The instructions of all blocks, each with the type of its result if it has one. A terminator ends a block.
    pub instructions: Vec<(Instruction, Option<TypeId>)>,
    pub attachments: Vec<Attachment>,
    /// In the order of the instructions.
    pub locations: Vec<Location>,
    /// The local values that arguments of type `metadata` wrap.
    pub metadata: Vec<Value>,
    /// By the numbers of [`ValueId::Local`].
    pub value_names: Vec<(u32, String)>,
    pub block_names: Vec<(BlockId, String)>,
}

/// Metadata on an instruction.
#[derive(Clone)]
pub struct Attachment {
    /// A place in [`Body::instructions`].
    pub instruction: u32,
    /// A place in [`Module::metadata_kinds`].
    pub kind: u32,
    pub node: MetadataId,
}

/// Where in the source an instruction comes from.
#[derive(Clone, Copy)]
pub struct Location {
    /// A place in [`Body::instructions`].
    pub instruction: u32,
    pub line: u32,
    pub column: u32,
    pub scope: MetadataId,
    pub inlined_at: Option<MetadataId>,
}

/// The instructions that DXIL allows. Each `code` is the number that bitcode has for the operation. The `flags` of
/// floating-point arithmetic are [`FAST`] or some of its bits; those of integers are `nuw` (1) and `nsw` (2), or `exact` (1).
#[derive(Clone, Debug)]
pub enum Instruction {
    Binary { code: u32, left: Value, right: Value, flags: u32 },
    Compare { code: u32, left: Value, right: Value, flags: u32 },
    Cast { code: u32, value: Value, to: TypeId },
    Select { condition: Value, then: Value, otherwise: Value },
    Extract { aggregate: Value, index: u32 },
    Insert { aggregate: Value, value: Value, index: u32 },
    ExtractElement { vector: Value, index: Value },
    InsertElement { vector: Value, value: Value, index: Value },
    Shuffle { left: Value, right: Value, mask: Value },
    Call { signature: TypeId, callee: Value, arguments: Vec<Value>, attributes: Option<u32> },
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
    Return(Option<Value>),
    Unreachable,
}

impl Instruction {
    pub fn is_terminator(&self) -> bool {
        matches!(self, Self::Jump(_) | Self::Branch { .. } | Self::Switch { .. } | Self::Return(_) | Self::Unreachable)
    }
}

/// The `code` of a `bitcast`.
pub const BITCAST: u32 = 11;

/// All the `flags` of floating-point arithmetic.
pub const FAST: u32 = 0b1_1111;

/// An entry of [`Module::metadata`].
#[derive(Clone, Debug)]
pub enum Metadata {
    String(String),
    Value(Value),
    Node(Vec<Option<MetadataId>>),
    /// A node that is not the same as others with its operands.
    Distinct(Vec<Option<MetadataId>>),
    /// A node of debug information, as its record. The first operand says whether it is distinct. Other nodes are named
    /// by one more than their places, or by 0 for none, but for the scope of a `DILocation`, which is its place.
    Debug {
        code: u32,
        operands: Vec<u64>,
    },
}
