//! Restates an LLVM 22 module as LLVM 3.7 knows it.
//!
//! - Every pointer gets a pointee type again, from the variable or the `getelementptr` that it comes from, or from the
//!   overload of the function that takes or gives it.
//! - `poison` becomes `undef`, and `memory(…)` becomes `readnone` or `readonly`.
//! - Flags and attributes that only promise more (`nneg`, `disjoint`, `convergent`) are dropped.
//! - A global that only metadata names becomes an undefined pointer of its type, which is how DXIL names a resource.
//! - Anything else that 3.7 or DXIL cannot say is refused.

mod instructions;
mod pointers;

pub(crate) use instructions::{binary_code, cast_code};

use crate::bitcode::{self, AttributeGroup, Constant, MetadataId, TypeId, ValueId};
use crate::debug::Trace;
use crate::llvm::{self, TypeKind, ValueKind, codes};
use rustc_hash::FxHashMap;

/// A piece of LLVM assembly that DXIL has no form for.
#[derive(Debug, thiserror::Error)]
#[error("DXIL cannot express '{}'", .0.trim())]
pub(crate) struct Illegal(String);

type Result<T> = std::result::Result<T, Illegal>;

/// The kinds of metadata that DXIL's instructions may carry.
const ATTACHED_KINDS: [&str; 4] = ["dx.precise", "dx.nonuniform", "dx.controlflow.hints", "llvm.loop"];

/// `traces` are made to follow the instructions of their functions.
pub(crate) fn legalize(source: &llvm::Module, traces: &mut [Trace<'_>]) -> Result<bitcode::Module> {
    let mut legalizer = Legalizer {
        module: bitcode::Module::default(),
        attached_kinds: ATTACHED_KINDS.map(|name| (source.metadata_kind(name), name)),
        types: FxHashMap::default(),
        values: FxHashMap::default(),
        metadata: FxHashMap::default(),
    };
    legalizer.module.triple = source.triple();
    legalizer.module.data_layout = data_layout(&source.data_layout());
    for global in source.globals() {
        legalizer.declare_global(global)?;
    }
    for function in source.functions() {
        legalizer.declare_function(source, function)?;
    }
    for (name, nodes) in source.named_metadata() {
        let nodes = nodes.into_iter().map(|node| legalizer.metadata(node)).collect::<Result<_>>()?;
        legalizer.module.named_metadata.push((name, nodes));
    }
    for (index, function) in source.functions().enumerate() {
        let trace = traces.iter_mut().find(|trace| trace.name == legalizer.module.functions[index].name);
        legalizer.module.functions[index].body = instructions::body(&mut legalizer, function, trace)?;
    }
    Ok(legalizer.module)
}

/// With minimum precision DXIL aligns a byte as it does the 16-bit types, to 32 bits, which LLVM 22 does not allow.
fn data_layout(layout: &str) -> String {
    if layout.contains("-i16:32") { layout.replace("-i8:8", "-i8:32") } else { layout.to_owned() }
}

fn linkage(global: llvm::Value<'_>) -> u32 {
    if global.is_internal() { bitcode::linkage::INTERNAL } else { bitcode::linkage::EXTERNAL }
}

struct Legalizer<'m> {
    module: bitcode::Module,
    attached_kinds: [(u32, &'static str); ATTACHED_KINDS.len()],
    types: FxHashMap<llvm::Type<'m>, TypeId>,
    values: FxHashMap<llvm::Value<'m>, bitcode::Value>,
    metadata: FxHashMap<llvm::Value<'m>, MetadataId>,
}

impl<'m> Legalizer<'m> {
    /// A pointer that is part of another type is never followed, and points to bytes.
    fn ty(&mut self, ty: llvm::Type<'m>) -> Result<TypeId> {
        if let Some(&id) = self.types.get(&ty) {
            return Ok(id);
        }
        let legal = match ty.kind() {
            TypeKind::Void => bitcode::Type::Void,
            TypeKind::Integer(bits @ (1 | 8 | 16 | 32 | 64)) => bitcode::Type::Integer(bits),
            TypeKind::Float(bits) => bitcode::Type::Float(bits),
            TypeKind::Pointer { address_space } => {
                bitcode::Type::Pointer { pointee: self.module.intern_type(bitcode::Type::Integer(8)), address_space }
            }
            TypeKind::Array(length, element) => bitcode::Type::Array(length, self.ty(element)?),
            TypeKind::Vector(length, element) => bitcode::Type::Vector(length, self.ty(element)?),
            TypeKind::Struct { name, fields } => bitcode::Type::Struct { name, fields: self.type_list(fields)? },
            TypeKind::Function { result, parameters } => {
                bitcode::Type::Function { result: self.ty(result)?, parameters: self.type_list(parameters)? }
            }
            TypeKind::Integer(_) | TypeKind::Other => return Err(Illegal(ty.undefined().text())),
        };
        let id = self.module.intern_type(legal);
        self.types.insert(ty, id);
        Ok(id)
    }

    fn type_list(&mut self, types: Vec<llvm::Type<'m>>) -> Result<Vec<TypeId>> {
        types.into_iter().map(|ty| self.ty(ty)).collect()
    }

    fn declare_global(&mut self, global: llvm::Value<'m>) -> Result<()> {
        let TypeKind::Pointer { address_space } = global.ty().kind() else { return Err(Illegal(global.text())) };
        let ty = self.ty(global.value_type())?;
        let pointer = self.pointer_type(ty, address_space);
        if !global.is_used() {
            let undefined = self.module.intern_constant(pointer, Constant::Undefined);
            self.values.insert(global, undefined);
            return Ok(());
        }
        let id = ValueId::Global(self.module.globals.len() as u32);
        self.values.insert(global, bitcode::Value { id, ty: pointer });
        let initializer = global.initializer().map(|value| self.value(value)).transpose()?;
        self.module.globals.push(bitcode::Global {
            name: global.name(),
            ty,
            address_space,
            constant: global.is_constant_global(),
            linkage: linkage(global),
            unnamed_address: false,
            initializer,
            alignment: global.alignment(),
        });
        Ok(())
    }

    fn declare_function(&mut self, source: &'m llvm::Module, function: llvm::Value<'m>) -> Result<()> {
        let known = [
            (llvm::Attribute::Known("noduplicate", 0), bitcode::Attribute::NO_DUPLICATE),
            (llvm::Attribute::Known("nounwind", 0), bitcode::Attribute::NO_UNWIND),
            (llvm::Attribute::READS_NOTHING, bitcode::Attribute::READ_NONE),
            (llvm::Attribute::ONLY_READS, bitcode::Attribute::READ_ONLY),
        ];
        let known = known.into_iter().filter(|(new, _)| function.has_attribute(new)).map(|(_, old)| old);
        let text = function.text_attributes().into_iter().map(|(key, value)| bitcode::Attribute::Text(key, value));
        let group = AttributeGroup { place: AttributeGroup::FUNCTION, attributes: known.chain(text).collect() };
        let result = function
            .pointee(0, "sret")
            .map(|_| AttributeGroup { place: 1, attributes: vec![bitcode::Attribute::STRUCT_RETURN] });
        let groups: Vec<_> = result.into_iter().chain(Some(group).filter(|it| !it.attributes.is_empty())).collect();
        let attributes = (!groups.is_empty()).then(|| self.module.attributes.insert_full(groups).0 as u32);

        let ty = self.signature(source, function)?;
        let id = ValueId::Function(self.module.functions.len() as u32);
        let pointer = self.pointer_type(ty, 0);
        self.values.insert(function, bitcode::Value { id, ty: pointer });
        self.module.functions.push(bitcode::Function {
            name: function.name(),
            ty,
            linkage: linkage(function),
            attributes,
            body: None,
        });
        Ok(())
    }

    /// A constant, or a global or instruction that has been met.
    fn value(&mut self, value: llvm::Value<'m>) -> Result<bitcode::Value> {
        if let Some(&known) = self.values.get(&value) {
            return Ok(known);
        }
        let legal = self.constant(value)?;
        self.values.insert(value, legal);
        Ok(legal)
    }

    fn constant(&mut self, value: llvm::Value<'m>) -> Result<bitcode::Value> {
        let ty = self.ty(value.ty())?;
        let constant = match value.kind() {
            ValueKind::Undefined => Constant::Undefined,
            ValueKind::Zero => Constant::Zero,
            ValueKind::Number => match (value.bits(), value.ty().kind()) {
                (0, _) => Constant::Zero,
                (bits, TypeKind::Integer(width)) => Constant::Integer((bits << (64 - width)) as i64 >> (64 - width)),
                (bits, _) => Constant::Float(bits),
            },
            // LLVM 3.7 has no packed form for an array of halves.
            ValueKind::Data if !value.elements().any(|element| matches!(element.ty().kind(), TypeKind::Float(16))) => {
                Constant::Data(value.elements().map(llvm::Value::bits).collect())
            }
            ValueKind::Data | ValueKind::Aggregate => {
                Constant::Aggregate(value.elements().map(|element| self.value(element)).collect::<Result<_>>()?)
            }
            ValueKind::Expression if value.opcode() == codes::GETELEMENTPTR => {
                let (address, ty) = self.address(value)?;
                return Ok(self.module.intern_constant(ty, Constant::Address(address)));
            }
            _ => return Err(Illegal(value.text())),
        };
        Ok(self.module.intern_constant(ty, constant))
    }

    fn metadata(&mut self, source: llvm::Value<'m>) -> Result<MetadataId> {
        if let Some(&id) = self.metadata.get(&source) {
            return Ok(id);
        }
        let legal = match source.kind() {
            ValueKind::MetadataString => bitcode::Metadata::String(source.metadata_text()),
            ValueKind::MetadataNode => self.node(source)?,
            _ => bitcode::Metadata::Value(self.value(source)?),
        };
        let id = self.module.add_metadata(legal);
        self.metadata.insert(source, id);
        Ok(id)
    }

    /// The node that comes next, once its operands have their places. It may name itself first.
    fn node(&mut self, source: llvm::Value<'m>) -> Result<bitcode::Metadata> {
        let operands = source.metadata_operands();
        let names_itself = operands.first() == Some(&Some(source));
        let others = operands.into_iter().skip(names_itself.into());
        let mut operands: Vec<_> =
            others.map(|operand| operand.map(|operand| self.metadata(operand)).transpose()).collect::<Result<_>>()?;
        if names_itself {
            operands.insert(0, Some(self.module.metadata.len() as MetadataId));
            return Ok(bitcode::Metadata::Distinct(operands));
        }
        Ok(bitcode::Metadata::Node(operands))
    }
}
