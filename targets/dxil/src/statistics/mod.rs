//! The module of the `STAT` part, which is what Direct3D's reflection reads: the program's metadata without its code,
//! and with the names and types of its resources.

mod types;

use crate::bitcode::nodes::{Link, Nodes, link};
use crate::bitcode::{self, Constant, Function, Instruction, Metadata, MetadataId, Type, TypeId, Value, ValueId};
use crate::program::Node;
use crate::shader::link_name;
use hlsl_dx_dialect::{Declaration, ResourceProperties, keys};
use hlsl_ir::property::NAME;
use hlsl_ir::{Module, Op};
use hlsl_language::{Keyword, Options, RegisterClass};
use rustc_hash::FxHashMap;

/// These describe the parameters of functions and the payloads of rays, which reflection does not ask about.
const LEFT_OUT: [&str; 2] = ["dx.typeAnnotations", "dx.dxrPayloadAnnotations"];

/// The bitcode for `program`, which was exported from `source`.
pub(crate) fn write(program: &bitcode::Module, source: Module<'_>, options: &Options) -> Vec<u8> {
    let mut module = bitcode::Module {
        triple: program.triple.clone(),
        data_layout: program.data_layout.clone(),
        ..bitcode::Module::default()
    };
    let mut writer = Writer {
        program,
        nodes: Nodes::new(&mut module),
        copies: vec![None; program.metadata.len()],
        functions: FxHashMap::default(),
        annotator: types::Annotator::new(options),
    };
    writer.declare_functions();
    writer.describe_resources(source);
    for (name, nodes) in program.named_metadata.iter().filter(|(name, _)| !LEFT_OUT.contains(&name.as_str())) {
        let nodes: Vec<_> = nodes.iter().map(|&node| writer.copy(Some(node))).collect();
        writer.name(name, &nodes);
    }
    if let Some(annotations) = writer.annotator.list(&mut writer.nodes) {
        writer.name("dx.typeAnnotations", &[annotations]);
    }
    let counters = writer.counters();
    writer.name("dx.counters", &[counters]);
    bitcode::write(&module)
}

/// The operand of a resource's record that has its name.
pub(crate) const RESOURCE_NAME: usize = 2;

/// Each resource of `source`, with its name and its record in `program`.
pub(crate) fn resource_records<'c>(
    program: &bitcode::Module,
    source: Module<'c>,
) -> Vec<(Op<'c>, &'c str, MetadataId)> {
    let (lists, mut counts) = (Node::named(program, "dx.resources").next(), [0; RegisterClass::ALL.len()]);
    let record = |resource: Op<'c>| {
        let class = ResourceProperties::of(resource).class().index();
        let name = link_name(resource.try_get(keys::SOURCE_NAME).unwrap_or(resource.get(NAME)));
        counts[class] += 1;
        Some((resource, name, lists?.node(class).id(counts[class] - 1)?))
    };
    source.declarations(Declaration::Resource).filter_map(record).collect()
}

struct Writer<'a, 'c> {
    program: &'a bitcode::Module,
    nodes: Nodes<'a>,
    /// What each piece of the program's metadata has become.
    copies: Vec<Option<Link>>,
    functions: FxHashMap<ValueId, Value>,
    annotator: types::Annotator<'c>,
}

impl<'c> Writer<'_, 'c> {
    fn name(&mut self, name: &str, nodes: &[Link]) {
        let nodes = nodes.iter().map(|&node| node as MetadataId - 1).collect();
        self.nodes.module.named_metadata.push((name.to_owned(), nodes));
    }

    /// Only the names of the program's own functions matter here, so none has parameters.
    fn declare_functions(&mut self) {
        let result = self.nodes.ty(Type::Void);
        let ty = self.nodes.ty(Type::Function { result, parameters: Vec::new() });
        let pointer = self.nodes.ty(Type::Pointer { pointee: ty, address_space: 0 });
        for (place, function) in (0..).zip(&self.program.functions).filter(|(_, function)| function.body.is_some()) {
            let functions = &mut self.nodes.module.functions;
            let id = ValueId::Function(functions.len() as u32);
            self.functions.insert(ValueId::Function(place), Value { id, ty: pointer });
            let (name, linkage) = (function.name.clone(), bitcode::linkage::EXTERNAL);
            functions.push(Function { name, ty, linkage, attributes: None, body: None });
        }
    }

    /// Copies the record of each resource ahead of the rest, with a symbol and a name of its own.
    fn describe_resources(&mut self, source: Module<'c>) {
        for (resource, name, record) in resource_records(self.program, source) {
            self.copies[record as usize] = Some(self.record(resource, name, record));
        }
    }

    fn record(&mut self, resource: Op<'c>, name: &str, record: MetadataId) -> Link {
        const SYMBOL: usize = 1;

        let symbol = self.annotator.symbol(&mut self.nodes, resource, name);
        let record = Node::new(self.program, Some(record));
        let operand = |index| match (index, symbol) {
            (SYMBOL, Some(symbol)) => self.nodes.value(symbol),
            (RESOURCE_NAME, _) => self.nodes.text(name),
            _ => self.copy(record.id(index)),
        };
        let operands: Vec<_> = (0..record.len()).map(operand).collect();
        self.nodes.list(&operands)
    }

    fn copy(&mut self, id: Option<MetadataId>) -> Link {
        let Some(id) = id else { return 0 };
        if let Some(known) = self.copies[id as usize] {
            return known;
        }
        let copy = match &self.program.metadata[id as usize] {
            Metadata::String(text) => Metadata::String(text.clone()),
            Metadata::Value(value) => Metadata::Value(self.value(*value)),
            node => {
                let operands = node.operands().unwrap_or_default().iter();
                Metadata::Node(operands.map(|&operand| (self.copy(operand) as MetadataId).checked_sub(1)).collect())
            }
        };
        *self.copies[id as usize].insert(link(self.nodes.add(copy)))
    }

    /// A variable of a library becomes an undefined pointer, as the resources of a shader are.
    fn value(&mut self, value: Value) -> Value {
        if let Some(&function) = self.functions.get(&value.id) {
            return function;
        }
        let constant = self.program.constant(value).filter(|constant| constant.operands().is_empty());
        let ty = self.ty(value.ty);
        self.nodes.constant(self.nodes.module.ty(ty).clone(), constant.cloned().unwrap_or(Constant::Undefined))
    }

    fn ty(&mut self, ty: TypeId) -> TypeId {
        let mut copy = self.program.ty(ty).clone();
        match &mut copy {
            Type::Pointer { pointee: part, .. } | Type::Array(_, part) | Type::Vector(_, part) => {
                *part = self.ty(*part)
            }
            Type::Struct { fields, .. } => fields.iter_mut().for_each(|field| *field = self.ty(*field)),
            _ => {}
        }
        self.nodes.ty(copy)
    }

    /// The numbers of instructions and of conditional branches.
    fn counters(&mut self) -> Link {
        let code =
            || self.program.functions.iter().flat_map(|function| &function.body).flat_map(|body| &body.instructions);
        let branches = code().filter(|(it, _)| matches!(it, Instruction::Branch { .. } | Instruction::Switch { .. }));
        let counters = [("branches", branches.count()), ("insts", code().count())];
        let pairs = counters.map(|(name, count)| [self.nodes.text(name), self.nodes.word(count as u64)]);
        self.nodes.list(pairs.as_flattened())
    }
}
