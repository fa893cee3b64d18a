//! The records of a module, in the order that LLVM 3.7 writes them.

use super::stream::{Stream, alignment, signed};
use super::{Attribute, BITCAST, Constant, Metadata, Module, Type, Value, ValueId, function};
use std::iter::once;

mod block {
    pub(super) const MODULE: u32 = 8;
    pub(super) const ATTRIBUTE_LISTS: u32 = 9;
    pub(super) const ATTRIBUTE_GROUPS: u32 = 10;
    pub(super) const CONSTANTS: u32 = 11;
    pub(super) const SYMBOLS: u32 = 14;
    pub(super) const METADATA: u32 = 15;
    pub(super) const TYPES: u32 = 17;
}

pub(crate) fn write(module: &Module) -> Vec<u8> {
    const VERSION: u32 = 1;
    const TRIPLE: u32 = 2;
    const DATA_LAYOUT: u32 = 3;
    const RELATIVE_OPERANDS: u32 = 1;

    let mut stream = Stream::default();
    stream.fixed(u32::from_le_bytes(*b"BC\xC0\xDE"), 32);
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
        for body in module.functions.iter().filter_map(|function| function.body.as_ref()) {
            function::write(stream, module, body);
        }
    });
    stream.into_bytes()
}

impl Module {
    /// The number of a value: all kinds are counted in one sequence.
    pub(super) fn number(&self, id: ValueId) -> u32 {
        let (globals, functions) = (self.globals.len() as u32, self.functions.len() as u32);
        match id {
            ValueId::Global(index) => index,
            ValueId::Function(index) => globals + index,
            ValueId::Constant(index) => globals + functions + index,
            ValueId::Local(index) => globals + functions + self.constants.len() as u32 + index,
        }
    }

    fn typed_number(&self, value: Value) -> [u32; 2] {
        [value.ty, self.number(value.id)]
    }
}

/// Writes each list of attributes as one group, on the function itself.
fn attributes(stream: &mut Stream, module: &Module) {
    const LIST: u32 = 2;
    const GROUP: u32 = 3;
    const ON_FUNCTION: u32 = u32::MAX;

    if module.attributes.is_empty() {
        return;
    }
    stream.block(block::ATTRIBUTE_GROUPS, |stream| {
        for (group, attributes) in (1..).zip(&module.attributes) {
            stream.record(GROUP, [group, ON_FUNCTION].into_iter().chain(attributes.iter().flat_map(attribute)));
        }
    });
    stream.block(block::ATTRIBUTE_LISTS, |stream| {
        for group in 1..=module.attributes.len() as u32 {
            stream.record(LIST, [group]);
        }
    });
}

fn attribute(attribute: &Attribute) -> Vec<u32> {
    const FLAG: u32 = 0;
    const KEY: u32 = 3;
    const KEY_AND_VALUE: u32 = 4;

    let terminated = |text: &str| text.bytes().map(u32::from).chain([0]).collect::<Vec<_>>();
    match attribute {
        Attribute::NoDuplicate => vec![FLAG, 12],
        Attribute::NoUnwind => vec![FLAG, 18],
        Attribute::ReadNone => vec![FLAG, 20],
        Attribute::ReadOnly => vec![FLAG, 21],
        Attribute::Text(key, value) if value.is_empty() => [vec![KEY], terminated(key)].concat(),
        Attribute::Text(key, value) => [vec![KEY_AND_VALUE], terminated(key), terminated(value)].concat(),
    }
}

fn types(stream: &mut Stream, module: &Module) {
    const COUNT: u32 = 1;
    const VOID: u32 = 2;
    const FLOAT: u32 = 3;
    const DOUBLE: u32 = 4;
    const INTEGER: u32 = 7;
    const POINTER: u32 = 8;
    const HALF: u32 = 10;
    const ARRAY: u32 = 11;
    const VECTOR: u32 = 12;
    const LITERAL_STRUCT: u32 = 18;
    const STRUCT_NAME: u32 = 19;
    const NAMED_STRUCT: u32 = 20;
    const FUNCTION: u32 = 21;
    const NOTHING: [u32; 0] = [];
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
            Type::Function { result, parameters } => {
                stream.record(FUNCTION, [NOT_VARIADIC, *result].into_iter().chain(parameters.iter().copied()));
            }
        }
    }
}

fn declarations(stream: &mut Stream, module: &Module) {
    const GLOBAL: u32 = 7;
    const FUNCTION: u32 = 8;
    const EXPLICIT_TYPE: u32 = 2;
    const EXTERNAL: u32 = 0;
    const INTERNAL: u32 = 3;
    const NO_SECTION: u32 = 0;
    const C_CONVENTION: u32 = 0;
    // Alignment, section, visibility, collector, unnamed address, prologue, storage class, comdat, prefix, personality.
    const FUNCTION_DEFAULTS: [u32; 10] = [0; 10];

    for global in &module.globals {
        let flags = global.address_space << 2 | EXPLICIT_TYPE | u32::from(global.constant);
        let initializer = global.initializer.map_or(0, |value| module.number(value.id) + 1);
        let linkage = if global.internal { INTERNAL } else { EXTERNAL };
        stream.record(GLOBAL, [global.ty, flags, initializer, linkage, alignment(global.alignment), NO_SECTION]);
    }
    for function in &module.functions {
        let attributes = function.attributes.map_or(0, |index| index + 1);
        let operands = [function.ty, C_CONVENTION, function.body.is_none().into(), EXTERNAL, attributes];
        stream.record(FUNCTION, operands.into_iter().chain(FUNCTION_DEFAULTS));
    }
}

fn constants(stream: &mut Stream, module: &Module) {
    const SET_TYPE: u32 = 1;
    const ZERO: u32 = 2;
    const UNDEFINED: u32 = 3;
    const INTEGER: u32 = 4;
    const FLOAT: u32 = 6;
    const AGGREGATE: u32 = 7;
    const CAST: u32 = 11;
    const ADDRESS: u32 = 12;
    const ADDRESS_IN_BOUNDS: u32 = 20;
    const DATA: u32 = 22;
    const NOTHING: [u32; 0] = [];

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
            Constant::PointerCast(pointer) => stream.record(CAST, once(BITCAST).chain(module.typed_number(*pointer))),
            Constant::Address(address) => {
                let operands = address.operands.iter().flat_map(|&operand| module.typed_number(operand));
                let code = if address.in_bounds { ADDRESS_IN_BOUNDS } else { ADDRESS };
                stream.record(code, once(address.source).chain(operands));
            }
        }
    }
}

fn metadata(stream: &mut Stream, module: &Module) {
    const STRING: u32 = 1;
    const VALUE: u32 = 2;
    const NODE: u32 = 3;
    const NAME: u32 = 4;
    const DISTINCT_NODE: u32 = 5;
    const KIND: u32 = 6;
    const NAMED_NODE: u32 = 10;

    for (id, metadata) in (0..).zip(&module.metadata) {
        match metadata {
            Metadata::String(text) => stream.record(STRING, text.bytes()),
            Metadata::Value(value) => stream.record(VALUE, module.typed_number(*value)),
            Metadata::Node(operands) => {
                let code = if operands.first() == Some(&Some(id)) { DISTINCT_NODE } else { NODE };
                stream.record(code, operands.iter().map(|operand| operand.map_or(0, |id| id + 1)));
            }
        }
    }
    for (name, nodes) in &module.named_metadata {
        stream.record(NAME, name.bytes());
        stream.record(NAMED_NODE, nodes.iter().copied());
    }
    for (kind, name) in (0u32..).zip(&module.metadata_kinds) {
        stream.record(KIND, once(kind).chain(name.bytes().map(u32::from)));
    }
}

fn symbols(stream: &mut Stream, module: &Module) {
    const ENTRY: u32 = 1;

    let globals = module.globals.iter().map(|global| &global.name);
    let names = globals.chain(module.functions.iter().map(|function| &function.name));
    for (number, name) in (0u32..).zip(names).filter(|(_, name)| !name.is_empty()) {
        stream.record(ENTRY, once(number).chain(name.bytes().map(u32::from)));
    }
}
