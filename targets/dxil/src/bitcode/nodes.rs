//! Adding metadata to a module, each node once.

use super::{Constant, Metadata, MetadataId, Module, Type, TypeId, Value, ValueId};
use rustc_hash::FxHashMap;

/// The codes of the records that hold nodes of debug information.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Location = 7,
    Subrange = 13,
    BasicType = 15,
    File = 16,
    DerivedType = 17,
    CompositeType = 18,
    SubroutineType = 19,
    CompileUnit = 20,
    Subprogram = 21,
    LexicalBlock = 22,
    LexicalBlockFile = 23,
    TemplateType = 25,
    TemplateValue = 26,
    GlobalVariable = 27,
    LocalVariable = 28,
    Expression = 29,
}

/// A node as the operand of a record, where 0 is none.
pub(crate) type Link = u64;

pub(crate) fn link(id: MetadataId) -> Link {
    Link::from(id) + 1
}

pub(crate) fn id_of(link: Link) -> Option<MetadataId> {
    link.checked_sub(1).map(|id| id as MetadataId)
}

pub(crate) struct Nodes<'a> {
    pub module: &'a mut Module,
    texts: FxHashMap<String, Link>,
    values: FxHashMap<Value, Link>,
    words: FxHashMap<u64, Link>,
    lists: FxHashMap<Vec<Link>, Link>,
    records: FxHashMap<(Kind, Vec<u64>), Link>,
}

impl<'a> Nodes<'a> {
    pub fn new(module: &'a mut Module) -> Self {
        let (texts, values, words, lists, records) = Default::default();
        Self { module, texts, values, words, lists, records }
    }

    pub fn add(&mut self, metadata: Metadata) -> MetadataId {
        self.module.add_metadata(metadata)
    }

    pub fn text(&mut self, text: &str) -> Link {
        *self
            .texts
            .entry(text.to_owned())
            .or_insert_with(|| link(self.module.add_metadata(Metadata::String(text.to_owned()))))
    }

    pub fn value(&mut self, value: Value) -> Link {
        *self.values.entry(value).or_insert_with(|| link(self.module.add_metadata(Metadata::Value(value))))
    }

    pub fn word(&mut self, number: u64) -> Link {
        if let Some(&known) = self.words.get(&number) {
            return known;
        }
        let value = self.number(Type::Integer(32), number);
        let link = self.value(value);
        *self.words.entry(number).or_insert(link)
    }

    pub fn list(&mut self, items: &[Link]) -> Link {
        let node = || Metadata::Node(items.iter().copied().map(id_of).collect());
        *self.lists.entry(items.to_vec()).or_insert_with(|| link(self.module.add_metadata(node())))
    }

    /// A node that is the same as any other with these fields.
    pub fn record(&mut self, kind: Kind, fields: &[u64]) -> Link {
        let node = || record(kind, false, fields);
        *self.records.entry((kind, fields.to_vec())).or_insert_with(|| link(self.module.add_metadata(node())))
    }

    pub fn distinct(&mut self, kind: Kind, fields: &[u64]) -> Link {
        link(self.add(record(kind, true, fields)))
    }

    /// A place for a node that its own operands refer to, until [`Self::fill`]. Its texts must come before it.
    pub fn reserve(&mut self) -> Link {
        link(self.add(Metadata::Node(Vec::new())))
    }

    pub fn fill(&mut self, reserved: Link, kind: Kind, fields: &[u64]) {
        self.module.metadata[reserved as usize - 1] = record(kind, false, fields);
    }

    pub fn ty(&mut self, ty: Type) -> TypeId {
        self.module.intern_type(ty)
    }

    pub fn constant(&mut self, ty: Type, constant: Constant) -> Value {
        let ty = self.ty(ty);
        self.module.intern_constant(ty, constant)
    }

    /// The integer or float that has these bits.
    pub fn number(&mut self, ty: Type, bits: u64) -> Value {
        let constant = match ty {
            _ if bits == 0 => Constant::Zero,
            Type::Integer(width) => Constant::Integer((bits << (64 - width)) as i64 >> (64 - width)),
            _ => Constant::Float(bits),
        };
        self.constant(ty, constant)
    }

    /// The address of the function or of the global that has this name.
    pub fn symbol(&mut self, name: &str) -> Option<Value> {
        let functions =
            (0..).zip(&self.module.functions).map(|(index, it)| (&it.name, ValueId::Function(index), it.ty, 0));
        let globals = (0..).zip(&self.module.globals);
        let globals = globals.map(|(index, it)| (&it.name, ValueId::Global(index), it.ty, it.address_space));
        let (_, id, pointee, address_space) = functions.chain(globals).find(|symbol| symbol.0 == name)?;
        Some(Value { id, ty: self.ty(Type::Pointer { pointee, address_space }) })
    }
}

fn record(kind: Kind, is_distinct: bool, fields: &[u64]) -> Metadata {
    Metadata::Debug { code: kind as u32, operands: [&[is_distinct.into()], fields].concat() }
}
