//! Reads today's LLVM IR, as text or bitcode, into the model that DXIL is read into.
//!
//! LLVM 22 parses and verifies it. Every pointer then points to bytes, what the model lacks is in [`Extensions`], and
//! flags and attributes that only promise more are dropped. The result is for importing, and cannot be written.

mod instructions;

use crate::bitcode::{
    self, Address, Attribute, AttributeGroup, Constant, Metadata, MetadataId, Type, TypeId, Value, ValueId,
};
use crate::llvm::{self, TypeKind, ValueKind, codes};
use rustc_hash::{FxHashMap, FxHashSet};

/// The kind of the attribute `byval`, whose number here is the type that is copied.
pub const BY_VALUE: u32 = 3;

/// The named metadata that means something to an importer.
const NAMED_METADATA: [&str; 2] = ["hlsl.cbs", "llvm.module.flags"];

/// A type such as `target("dx.RawBuffer", float, 1, 0)`.
pub struct TargetType {
    pub name: String,
    pub types: Vec<TypeId>,
    pub numbers: Vec<u32>,
}

/// What is more to say of some types.
#[derive(Default)]
pub struct Extensions {
    /// The structs that have no padding.
    pub packed: FxHashSet<TypeId>,
    /// What the opaque types stand for. `target("dx.Padding", N)` is an array of bytes instead.
    pub targets: FxHashMap<TypeId, TargetType>,
}

/// A module of today's LLVM.
pub struct Assembly {
    pub module: bitcode::Module,
    pub extensions: Extensions,
}

/// Why LLVM IR could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct AssemblyError {
    /// The line and the column in the text.
    pub place: Option<(u32, u32)>,
    pub message: String,
}

type Result<T> = std::result::Result<T, AssemblyError>;

fn unsupported(text: String) -> AssemblyError {
    AssemblyError { place: None, message: format!("'{}' is not supported", text.trim()) }
}

/// The parser says `name:line:column: error: message` and shows the line. The verifier shows the instruction.
fn parse_error(said: &str) -> AssemblyError {
    let Some((place, message)) = said.lines().next().and_then(|line| line.split_once("error: ")) else {
        let lines: Vec<_> = said.lines().take(2).map(str::trim).collect();
        return AssemblyError { place: None, message: format!("the module is malformed: {}", lines.join(" ")) };
    };
    let mut numbers = place.split(':').filter_map(|number| number.parse().ok());
    AssemblyError { place: numbers.next().zip(numbers.next()), message: message.to_owned() }
}

impl Assembly {
    /// This links LLVM's parser into the program, which makes it start more slowly.
    pub fn read(contents: &[u8]) -> Result<Self> {
        let source = llvm::Module::parse(contents, "input").map_err(|said| parse_error(&said))?;
        let module =
            bitcode::Module { triple: source.triple(), data_layout: source.data_layout(), ..Default::default() };
        let (extensions, types, values) = Default::default();
        let mut reader = Reader { module, extensions, types, values, loop_kind: source.metadata_kind("llvm.loop") };
        reader.declare(&source)?;
        for (place, global) in source.globals().enumerate() {
            reader.module.globals[place].initializer =
                global.initializer().map(|value| reader.value(value)).transpose()?;
        }
        for (place, function) in source.functions().enumerate() {
            reader.module.functions[place].body = reader.body(function)?;
        }
        for (name, nodes) in
            source.named_metadata().into_iter().filter(|(name, _)| NAMED_METADATA.contains(&name.as_str()))
        {
            let nodes = nodes.into_iter().filter_map(|node| reader.metadata(node, 1)).collect();
            reader.module.named_metadata.push((name, nodes));
        }
        Ok(Self { module: reader.module, extensions: reader.extensions })
    }
}

struct Reader<'m> {
    module: bitcode::Module,
    extensions: Extensions,
    types: FxHashMap<llvm::Type<'m>, TypeId>,
    values: FxHashMap<llvm::Value<'m>, Value>,
    loop_kind: u32,
}

impl<'m> Reader<'m> {
    fn declare(&mut self, source: &'m llvm::Module) -> Result<()> {
        for (global, place) in source.globals().zip(0..) {
            let TypeKind::Pointer { address_space } = global.ty().kind() else {
                return Err(unsupported(global.text()));
            };
            let (ty, constant) = (self.ty(global.value_type())?, global.is_constant_global());
            let (name, linkage, alignment) = (global.name(), bitcode::linkage::INTERNAL, global.alignment());
            let declared = bitcode::Global {
                name,
                ty,
                address_space,
                constant,
                linkage,
                unnamed_address: false,
                initializer: None,
                alignment,
            };
            self.module.globals.push(declared);
            self.define(global, ValueId::Global(place))?;
        }
        for (function, place) in source.functions().zip(0..) {
            let attributes =
                function.text_attributes().into_iter().map(|(key, value)| Attribute::Text(key, value)).collect();
            let attributes =
                Some(self.attributes(vec![AttributeGroup { place: AttributeGroup::FUNCTION, attributes }]));
            let (name, ty) = (function.name(), self.ty(function.value_type())?);
            self.module.functions.push(bitcode::Function {
                name,
                ty,
                linkage: bitcode::linkage::INTERNAL,
                attributes,
                body: None,
            });
            self.define(function, ValueId::Function(place))?;
        }
        Ok(())
    }

    fn define(&mut self, value: llvm::Value<'m>, id: ValueId) -> Result<Value> {
        let ty = self.ty(value.ty())?;
        Ok(*self.values.entry(value).or_insert(Value { id, ty }))
    }

    fn attributes(&mut self, groups: Vec<AttributeGroup>) -> u32 {
        self.module.attributes.insert_full(groups).0 as u32
    }

    fn type_list(&mut self, types: Vec<llvm::Type<'m>>) -> Result<Vec<TypeId>> {
        types.into_iter().map(|ty| self.ty(ty)).collect()
    }

    fn ty(&mut self, ty: llvm::Type<'m>) -> Result<TypeId> {
        if let Some(&id) = self.types.get(&ty) {
            return Ok(id);
        }
        // Types that differ only in their extensions must not be interned as one.
        let unique = |this: &Self| format!("type.{}", this.module.types.len());
        let id = match (ty.kind(), ty.target()) {
            (_, Some((name, _, numbers))) if name == "dx.Padding" => {
                let byte = self.module.intern_type(Type::Integer(8));
                self.module.intern_type(Type::Array(numbers.first().map_or(0, |&size| size.into()), byte))
            }
            (_, Some((name, types, numbers))) => {
                let (types, id) = (self.type_list(types)?, self.module.intern_type(Type::Opaque(unique(self))));
                self.extensions.targets.insert(id, TargetType { name, types, numbers });
                id
            }
            (TypeKind::Struct { fields, .. }, _) => {
                let (fields, name) = (self.type_list(fields)?, Some(unique(self)));
                let id = self.module.intern_type(Type::Struct { name, fields });
                self.extensions.packed.extend(ty.is_packed().then_some(id));
                id
            }
            (kind, _) => {
                let plain = self.plain_type(kind)?.or(ty.is_abstract().then(|| Type::Opaque(String::new())));
                self.module.intern_type(plain.ok_or_else(|| unsupported(ty.text()))?)
            }
        };
        Ok(*self.types.entry(ty).or_insert(id))
    }

    fn plain_type(&mut self, kind: TypeKind<'m>) -> Result<Option<Type>> {
        Ok(Some(match kind {
            TypeKind::Void => Type::Void,
            TypeKind::Integer(bits @ ..=64) => Type::Integer(bits),
            TypeKind::Float(bits) => Type::Float(bits),
            TypeKind::Pointer { address_space } => {
                Type::Pointer { pointee: self.module.intern_type(Type::Integer(8)), address_space }
            }
            TypeKind::Array(length, element) => Type::Array(length, self.ty(element)?),
            TypeKind::Vector(length, element) => Type::Vector(length, self.ty(element)?),
            TypeKind::Function { result, parameters } => {
                Type::Function { result: self.ty(result)?, parameters: self.type_list(parameters)? }
            }
            _ => return Ok(None),
        }))
    }

    fn address(&mut self, source: llvm::Value<'m>) -> Result<Address> {
        let operands = source.operands().map(|operand| self.value(operand)).collect::<Result<_>>()?;
        Ok(Address { in_bounds: source.is_in_bounds(), source: self.ty(source.source_type())?, operands })
    }

    /// A constant, or a value that has been defined.
    fn value(&mut self, value: llvm::Value<'m>) -> Result<Value> {
        if let Some(&known) = self.values.get(&value) {
            return Ok(known);
        }
        let ty = self.ty(value.ty())?;
        let constant = match (value.kind(), self.module.ty(ty)) {
            (ValueKind::Undefined | ValueKind::MetadataNode | ValueKind::MetadataString, _) => Constant::Undefined,
            _ if value.is_null() => Constant::Zero,
            (ValueKind::Number, Type::Integer(_)) => Constant::Integer(value.bits() as i64),
            (ValueKind::Number, Type::Float(_)) => Constant::Float(value.bits()),
            (ValueKind::Data, _) => Constant::Data(value.elements().map(llvm::Value::bits).collect()),
            (ValueKind::Expression, _) if value.opcode() == codes::GETELEMENTPTR => {
                Constant::Address(self.address(value)?)
            }
            (ValueKind::Expression, _) => {
                let code = instructions::cast_code(value.opcode()).ok_or_else(|| unsupported(value.text()))?;
                Constant::Cast(code, self.value(value.operand(0))?)
            }
            (_, Type::Array(..) | Type::Vector(..) | Type::Struct { .. }) => {
                Constant::Aggregate(value.elements().map(|element| self.value(element)).collect::<Result<_>>()?)
            }
            _ => return Err(unsupported(value.text())),
        };
        let constant = self.module.intern_constant(ty, constant);
        Ok(*self.values.entry(value).or_insert(constant))
    }

    /// Nodes are read to a depth, which leaves out the debug information that they lead to.
    fn metadata(&mut self, source: llvm::Value<'m>, depth: u32) -> Option<MetadataId> {
        let metadata = match source.kind() {
            ValueKind::MetadataString => Metadata::String(source.metadata_text()),
            ValueKind::MetadataNode => {
                let depth = depth.checked_sub(1)?;
                Metadata::Node(
                    source.metadata_operands().into_iter().map(|operand| self.metadata(operand?, depth)).collect(),
                )
            }
            _ => Metadata::Value(self.value(source).ok()?),
        };
        Some(self.module.add_metadata(metadata))
    }
}
