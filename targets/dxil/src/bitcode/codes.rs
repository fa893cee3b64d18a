//! The numbers of blocks, and of the records in each.

pub(super) const MAGIC: [u8; 4] = *b"BC\xC0\xDE";

/// The abbreviations that every block has.
pub(super) mod abbreviation {
    pub(crate) const END_BLOCK: u32 = 0;
    pub(crate) const ENTER_BLOCK: u32 = 1;
    pub(crate) const DEFINE: u32 = 2;
    pub(crate) const NONE: u32 = 3;
}

pub(super) mod block {
    pub(crate) const INFORMATION: u32 = 0;
    pub(crate) const MODULE: u32 = 8;
    pub(crate) const ATTRIBUTE_LISTS: u32 = 9;
    pub(crate) const ATTRIBUTE_GROUPS: u32 = 10;
    pub(crate) const CONSTANTS: u32 = 11;
    pub(crate) const FUNCTION: u32 = 12;
    pub(crate) const SYMBOLS: u32 = 14;
    pub(crate) const METADATA: u32 = 15;
    pub(crate) const ATTACHMENTS: u32 = 16;
    pub(crate) const TYPES: u32 = 17;
}

pub(super) mod module {
    pub(crate) const VERSION: u32 = 1;
    pub(crate) const TRIPLE: u32 = 2;
    pub(crate) const DATA_LAYOUT: u32 = 3;
    pub(crate) const GLOBAL: u32 = 7;
    pub(crate) const FUNCTION: u32 = 8;
    pub(crate) const ALIAS: u32 = 14;

    /// The version in which instructions name their operands by distance.
    pub(crate) const RELATIVE_OPERANDS: u32 = 1;
    /// A flag of a global: its record has the type that it holds, and not its pointer's.
    pub(crate) const EXPLICIT_TYPE: u32 = 2;
}

pub(super) mod attribute {
    pub(crate) const LIST: u32 = 2;
    pub(crate) const GROUP: u32 = 3;

    pub(crate) const FLAG: u32 = 0;
    pub(crate) const NUMBER: u32 = 1;
    pub(crate) const KEY: u32 = 3;
    pub(crate) const KEY_AND_VALUE: u32 = 4;
}

pub(super) mod types {
    pub(crate) const COUNT: u32 = 1;
    pub(crate) const VOID: u32 = 2;
    pub(crate) const FLOAT: u32 = 3;
    pub(crate) const DOUBLE: u32 = 4;
    pub(crate) const LABEL: u32 = 5;
    pub(crate) const OPAQUE: u32 = 6;
    pub(crate) const INTEGER: u32 = 7;
    pub(crate) const POINTER: u32 = 8;
    pub(crate) const HALF: u32 = 10;
    pub(crate) const ARRAY: u32 = 11;
    pub(crate) const VECTOR: u32 = 12;
    pub(crate) const METADATA: u32 = 16;
    pub(crate) const LITERAL_STRUCT: u32 = 18;
    pub(crate) const STRUCT_NAME: u32 = 19;
    pub(crate) const NAMED_STRUCT: u32 = 20;
    pub(crate) const FUNCTION: u32 = 21;
}

pub(super) mod constant {
    pub(crate) const SET_TYPE: u32 = 1;
    pub(crate) const ZERO: u32 = 2;
    pub(crate) const UNDEFINED: u32 = 3;
    pub(crate) const INTEGER: u32 = 4;
    pub(crate) const FLOAT: u32 = 6;
    pub(crate) const AGGREGATE: u32 = 7;
    pub(crate) const STRING: u32 = 8;
    pub(crate) const TERMINATED_STRING: u32 = 9;
    pub(crate) const CAST: u32 = 11;
    pub(crate) const ADDRESS: u32 = 12;
    pub(crate) const ADDRESS_IN_BOUNDS: u32 = 20;
    pub(crate) const DATA: u32 = 22;
}

pub(super) mod metadata {
    pub(crate) const STRING: u32 = 1;
    pub(crate) const VALUE: u32 = 2;
    pub(crate) const NODE: u32 = 3;
    pub(crate) const NAME: u32 = 4;
    pub(crate) const DISTINCT_NODE: u32 = 5;
    pub(crate) const KIND: u32 = 6;
    pub(crate) const NAMED_NODE: u32 = 10;
    pub(crate) const ATTACHMENT: u32 = 11;
}

pub(super) mod symbol {
    pub(crate) const VALUE: u32 = 1;
    pub(crate) const BLOCK: u32 = 2;
}

pub(super) mod instruction {
    pub(crate) const DECLARE_BLOCKS: u32 = 1;
    pub(crate) const BINARY: u32 = 2;
    pub(crate) const CAST: u32 = 3;
    pub(crate) const EXTRACT_ELEMENT: u32 = 6;
    pub(crate) const INSERT_ELEMENT: u32 = 7;
    pub(crate) const SHUFFLE: u32 = 8;
    pub(crate) const RETURN: u32 = 10;
    pub(crate) const BRANCH: u32 = 11;
    pub(crate) const SWITCH: u32 = 12;
    pub(crate) const UNREACHABLE: u32 = 15;
    pub(crate) const PHI: u32 = 16;
    pub(crate) const ALLOCATE: u32 = 19;
    pub(crate) const LOAD: u32 = 20;
    pub(crate) const EXTRACT: u32 = 26;
    pub(crate) const INSERT: u32 = 27;
    pub(crate) const COMPARE: u32 = 28;
    pub(crate) const SELECT: u32 = 29;
    pub(crate) const SAME_LOCATION: u32 = 33;
    pub(crate) const CALL: u32 = 34;
    pub(crate) const LOCATION: u32 = 35;
    pub(crate) const ATOMIC: u32 = 38;
    pub(crate) const ADDRESS: u32 = 43;
    pub(crate) const STORE: u32 = 44;
    pub(crate) const COMPARE_EXCHANGE: u32 = 46;

    pub(crate) const CALL_HAS_SIGNATURE: u32 = 1 << 15;
    pub(crate) const ALLOCATION_HAS_TYPE: u32 = 1 << 6;
}
