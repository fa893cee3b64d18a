//! The records of a module, in the order that LLVM 3.7 writes them.

use super::codes::{self, block};
use super::stream::{Stream, alignment, optional, signed};
use super::{Attribute, AttributeGroup, Constant, Metadata, Module, Table, Type, Value, ValueId, function};
use std::iter::once;

const NOTHING: [u32; 0] = [];

/// The module as bitcode.
pub(crate) fn write(module: &Module) -> Vec<u8> {
    use codes::module::*;

    let mut stream = Stream::default();
    stream.fixed(u32::from_le_bytes(codes::MAGIC), 32);
    stream.block(block::MODULE, |stream| {
        stream.record(VERSION, [RELATIVE_OPERANDS]);
        attributes(stream, module);
        stream.block(block::TYPES, |stream| types(stream, module));
        stream.record(TRIPLE, module.triple.bytes());
        stream.record(DATA_LAYOUT, module.data_layout.bytes());
        declarations(stream, module);
        stream.block(block::CONSTANTS, |stream| constants(stream, module));
        stream.block(block::METADATA, |stream| metadata(stream, module));
        stream.block(block::SYMBOLS, |stream| symbols(stream, module));
        module.functions.iter().for_each(|function| function::write(stream, module, function));
    });
    stream.into_bytes()
}

impl Module {
    /// The number of a value: all kinds are counted in one sequence, and metadata in another.
    pub(super) fn number(&self, id: ValueId) -> u32 {
        let (globals, functions) = (self.globals.len() as u32, self.functions.len() as u32);
        match id {
            ValueId::Global(index) => index,
            ValueId::Function(index) => globals + index,
            ValueId::Constant(index) => globals + functions + index,
            ValueId::Local(index) => globals + functions + self.constants.len() as u32 + index,
            ValueId::Metadata(index) => index,
            ValueId::LocalMetadata(index) => self.metadata.len() as u32 + index,
        }
    }

    pub(super) fn typed_number(&self, value: Value) -> [u32; 2] {
        [value.ty, self.number(value.id)]
    }
}

fn attributes(stream: &mut Stream, module: &Module) {
    use codes::attribute::{GROUP, LIST};

    if module.attributes.is_empty() {
        return;
    }
    let groups: Table<&AttributeGroup> = module.attributes.iter().flatten().collect();
    stream.block(block::ATTRIBUTE_GROUPS, |stream| {
        for (number, group) in (1..).zip(&groups) {
            let attributes = group.attributes.iter().flat_map(attribute);
            stream.record(GROUP, [number, group.place.into()].into_iter().chain(attributes));
        }
    });
    stream.block(block::ATTRIBUTE_LISTS, |stream| {
        for list in &module.attributes {
            stream.record(LIST, list.iter().filter_map(|group| Some(groups.get_index_of(group)? as u32 + 1)));
        }
    });
}

fn attribute(attribute: &Attribute) -> Vec<u64> {
    use codes::attribute::*;

    let terminated = |text: &str| text.bytes().map(u64::from).chain([0]).collect::<Vec<_>>();
    match attribute {
        Attribute::Flag(kind) => vec![FLAG.into(), u64::from(*kind)],
        Attribute::Number(kind, value) => vec![NUMBER.into(), u64::from(*kind), *value],
        Attribute::Text(key, value) if value.is_empty() => [vec![KEY.into()], terminated(key)].concat(),
        Attribute::Text(key, value) => [vec![KEY_AND_VALUE.into()], terminated(key), terminated(value)].concat(),
    }
}

fn types(stream: &mut Stream, module: &Module) {
    use codes::types::*;
    const NOT_PACKED: u32 = 0;
    const NOT_VARIADIC: u32 = 0;

    stream.record(COUNT, [module.types.len() as u32]);
    for ty in &module.types {
        match ty {
            Type::Void => stream.record(VOID, NOTHING),
            Type::Integer(bits) => stream.record(INTEGER, [*bits]),
            Type::Float(16) => stream.record(HALF, NOTHING),
            Type::Float(32) => stream.record(FLOAT, NOTHING),
            Type::Float(_) => stream.record(DOUBLE, NOTHING),
            Type::Pointer { pointee, address_space } => stream.record(POINTER, [*pointee, *address_space]),
            Type::Array(length, element) => stream.record(ARRAY, [*length, u64::from(*element)]),
            Type::Vector(length, element) => stream.record(VECTOR, [*length, *element]),
            Type::Struct { name, fields } => {
                if let Some(name) = name {
                    stream.record(STRUCT_NAME, name.bytes());
                }
                let code = if name.is_some() { NAMED_STRUCT } else { LITERAL_STRUCT };
                stream.record(code, once(NOT_PACKED).chain(fields.iter().copied()));
            }
            Type::Opaque(name) => {
                stream.record(STRUCT_NAME, name.bytes());
                stream.record(OPAQUE, [NOT_PACKED]);
            }
            Type::Metadata => stream.record(METADATA, NOTHING),
            Type::Label => stream.record(LABEL, NOTHING),
            Type::Function { result, parameters } => {
                stream.record(FUNCTION, [NOT_VARIADIC, *result].into_iter().chain(parameters.iter().copied()));
            }
        }
    }
}

fn declarations(stream: &mut Stream, module: &Module) {
    use codes::module::*;
    const NO_SECTION: u32 = 0;
    const VISIBLE: u32 = 0;
    const NOT_THREAD_LOCAL: u32 = 0;
    const C_CONVENTION: u32 = 0;
    // Alignment, section, visibility, collector, unnamed address, prologue, storage class, comdat, prefix, personality.
    const FUNCTION_DEFAULTS: [u32; 10] = [0; 10];

    for global in &module.globals {
        let flags = global.address_space << 2 | EXPLICIT_TYPE | u32::from(global.constant);
        let initializer = optional(global.initializer.map(|value| module.number(value.id)));
        let operands = [global.ty, flags, initializer, global.linkage, alignment(global.alignment), NO_SECTION];
        let unnamed = global.unnamed_address.then_some([VISIBLE, NOT_THREAD_LOCAL, 1]);
        stream.record(GLOBAL, operands.into_iter().chain(unnamed.into_iter().flatten()));
    }
    for function in &module.functions {
        let attributes = optional(function.attributes);
        let operands = [function.ty, C_CONVENTION, function.body.is_none().into(), function.linkage, attributes];
        stream.record(FUNCTION, operands.into_iter().chain(FUNCTION_DEFAULTS));
    }
}

fn constants(stream: &mut Stream, module: &Module) {
    use codes::constant::*;

    let mut current_type = None;
    for (ty, constant) in &module.constants {
        if current_type.replace(*ty) != Some(*ty) {
            stream.record(SET_TYPE, [*ty]);
        }
        match constant {
            Constant::Zero => stream.record(ZERO, NOTHING),
            Constant::Undefined => stream.record(UNDEFINED, NOTHING),
            Constant::Integer(value) => stream.record(INTEGER, [signed(*value)]),
            Constant::Float(bits) => stream.record(FLOAT, [*bits]),
            Constant::Data(elements) => stream.record(DATA, elements.iter().copied()),
            Constant::Aggregate(elements) => {
                stream.record(AGGREGATE, elements.iter().map(|element| module.number(element.id)));
            }
            Constant::Cast(code, value) => stream.record(CAST, once(*code).chain(module.typed_number(*value))),
            Constant::Address(address) => {
                let operands = address.operands.iter().flat_map(|&operand| module.typed_number(operand));
                let code = if address.in_bounds { ADDRESS_IN_BOUNDS } else { ADDRESS };
                stream.record(code, once(address.source).chain(operands));
            }
        }
    }
}

fn metadata(stream: &mut Stream, module: &Module) {
    use codes::metadata::*;

    for metadata in &module.metadata {
        match metadata {
            Metadata::String(text) => stream.record(STRING, text.bytes()),
            Metadata::Value(value) => stream.record(VALUE, module.typed_number(*value)),
            Metadata::Node(operands) => stream.record(NODE, operands.iter().copied().map(optional)),
            Metadata::Distinct(operands) => stream.record(DISTINCT_NODE, operands.iter().copied().map(optional)),
            Metadata::Debug { code, operands } => stream.record(*code, operands.iter().copied()),
        }
    }
    for (name, nodes) in &module.named_metadata {
        stream.record(NAME, name.bytes());
        stream.record(NAMED_NODE, nodes.iter().copied());
    }
    for (kind, name) in (0u32..).zip(&module.metadata_kinds) {
        stream.named_record(KIND, kind, name);
    }
}

fn symbols(stream: &mut Stream, module: &Module) {
    let globals = module.globals.iter().map(|global| &global.name);
    let names = globals.chain(module.functions.iter().map(|function| &function.name));
    for (number, name) in (0u32..).zip(names).filter(|(_, name)| !name.is_empty()) {
        stream.named_record(codes::symbol::VALUE, number, name);
    }
}
