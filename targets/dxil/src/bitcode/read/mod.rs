//! Reads bitcode from any compiler into the model.

mod constants;
mod function;
mod instructions;
mod stream;
mod types;

use super::codes::{self, block};
use super::{Attribute, AttributeGroup, Function, Global, Metadata, MetadataId, Module, Type, TypeId, Value, ValueId};
use crate::budget::Budget;
use crate::error::{ReadError, Result};
use rustc_hash::FxHashMap;
use stream::Item;
use types::Extent;

/// Reads the bitcode of LLVM 3.7.
///
/// Every place that the module names is in range, but for those inside [`Metadata::Debug`]. Every value has the type
/// that its uses state, and types and constants nest to a depth that recursion can follow. Nothing more is checked: a
/// use need not be dominated by its definition, and an operation need not suit its operands.
pub fn read(bytes: &[u8]) -> Result<Module> {
    let (mut reader, budget) = (Reader::default(), Budget::for_input(bytes.len()));
    for item in &stream::module(bytes)? {
        match item {
            Item::Record(code, operands) => reader.module_record(*code, Record(operands))?,
            Item::Block(block::ATTRIBUTE_GROUPS, items) => reader.attribute_groups(items)?,
            Item::Block(block::ATTRIBUTE_LISTS, items) => reader.attribute_lists(items, &budget)?,
            Item::Block(block::TYPES, items) => reader.types(items)?,
            Item::Block(block::CONSTANTS, items) => reader.constants(items)?,
            Item::Block(block::METADATA, items) => reader.metadata(items)?,
            Item::Block(block::SYMBOLS, items) => reader.symbols(items)?,
            Item::Block(block::FUNCTION, items) => reader.body(items, &budget)?,
            Item::Block(..) => {}
        }
    }
    reader.finish()
}

fn corrupt(reason: &str) -> ReadError {
    ReadError::Bitcode(reason.to_owned())
}

fn ensure(condition: bool, otherwise: &str) -> Result<()> {
    if condition { Ok(()) } else { Err(corrupt(otherwise)) }
}

fn entry<T: Copy>(list: &[T], place: u64, what: &str) -> Result<T> {
    let found = usize::try_from(place).ok().and_then(|place| list.get(place));
    found.copied().ok_or_else(|| ReadError::Bitcode(format!("there is no {what} {place}")))
}

fn records(items: &[Item]) -> impl Iterator<Item = (u32, Record<'_>)> {
    items.iter().filter_map(|item| match item {
        Item::Record(code, operands) => Some((*code, Record(operands))),
        Item::Block(..) => None,
    })
}

/// The operands of a record that are still to be read.
#[derive(Clone, Copy)]
struct Record<'a>(&'a [u64]);

impl Record<'_> {
    fn next(&mut self) -> Result<u64> {
        self.0.split_off_first().copied().ok_or_else(|| corrupt("a record is too short"))
    }

    fn word(&mut self) -> Result<u32> {
        self.next()?.try_into().map_err(|_| corrupt("a number is too large"))
    }

    /// A place that is stored as one more, or as 0 for none.
    fn optional(&mut self) -> Result<Option<u32>> {
        Ok(self.word()?.checked_sub(1))
    }

    fn signed(&mut self) -> Result<i64> {
        Ok(match self.next()? {
            1 => i64::MIN,
            number if number & 1 == 1 => -((number >> 1) as i64),
            number => (number >> 1) as i64,
        })
    }

    fn alignment(&mut self) -> Result<u32> {
        Ok(alignment(self.next()?))
    }

    fn text(self) -> String {
        let bytes = self.0.iter().map(|&byte| byte as u8).collect();
        String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
    }

    fn terminated_text(&mut self) -> Result<String> {
        let length = self.0.iter().position(|&byte| byte == 0).ok_or_else(|| corrupt("a text does not end"))?;
        let text = Record(&self.0[..length]).text();
        self.0 = &self.0[length + 1..];
        Ok(text)
    }

    /// Reads items until no operand is left.
    fn list<T, C: FromIterator<T>>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<C> {
        std::iter::from_fn(|| (!self.0.is_empty()).then(|| read(self))).collect()
    }
}

/// The bytes of the alignment in the low five bits of `field`.
fn alignment(field: u64) -> u32 {
    (1 << (field & 31)) >> 1
}

/// The module so far, and what the numbers of the stream stand for in it.
#[derive(Default)]
struct Reader {
    module: Module,
    types: Vec<TypeId>,
    /// By [`TypeId`].
    type_extents: Vec<Extent>,
    values: Vec<Value>,
    /// By the places of the module's constants.
    constant_extents: Vec<Extent>,
    /// Each with the length of its record.
    groups: FxHashMap<u64, (AttributeGroup, usize)>,
    attributes: Vec<u32>,
    kinds: FxHashMap<u64, u32>,
    /// Each global's place with the number of its value, which comes later.
    initializers: Vec<(usize, u32)>,
    /// The functions whose bodies are still to come.
    defined: std::collections::VecDeque<usize>,
}

impl Reader {
    fn ty(&self, record: &mut Record) -> Result<TypeId> {
        entry(&self.types, record.next()?, "type")
    }

    fn kind(&self, ty: TypeId) -> &Type {
        &self.module.types[ty as usize]
    }

    /// A type, and then a value by its number.
    fn typed_value(&self, record: &mut Record) -> Result<Value> {
        let (ty, value) = (self.ty(record)?, entry(&self.values, record.next()?, "value")?);
        ensure(value.ty == ty, "a value does not have its stated type").map(|()| value)
    }

    fn attributes(&self, record: &mut Record) -> Result<Option<u32>> {
        record.optional()?.map(|number| entry(&self.attributes, number.into(), "list of attributes")).transpose()
    }

    fn metadata_id(&self, number: u32) -> Result<MetadataId> {
        ensure((number as usize) < self.module.metadata.len(), "metadata is missing").map(|()| number)
    }

    fn module_record(&mut self, code: u32, mut record: Record) -> Result<()> {
        use codes::module::*;

        match code {
            VERSION if record.word()? != RELATIVE_OPERANDS => {
                return Err(ReadError::Unsupported("the bitcode of another LLVM than 3.7".to_owned()));
            }
            TRIPLE => self.module.triple = record.text(),
            DATA_LAYOUT => self.module.data_layout = record.text(),
            GLOBAL => self.global(record)?,
            FUNCTION => self.function(record)?,
            ALIAS => return Err(ReadError::Unsupported("an alias".to_owned())),
            _ => {}
        }
        Ok(())
    }

    fn global(&mut self, mut record: Record) -> Result<()> {
        const UNNAMED_ADDRESS: usize = 3;

        let (stated, flags) = (self.ty(&mut record)?, record.word()?);
        let explicit = flags & codes::module::EXPLICIT_TYPE != 0;
        let (ty, address_space) = if explicit { (stated, flags >> 2) } else { self.pointee(stated)? };
        let place = self.module.globals.len();
        self.initializers.extend(record.optional()?.map(|number| (place, number)));
        self.module.globals.push(Global {
            name: String::new(),
            ty,
            address_space,
            constant: flags & 1 == 1,
            linkage: record.word()?,
            alignment: record.alignment()?,
            unnamed_address: record.0.get(UNNAMED_ADDRESS) == Some(&1),
            initializer: None,
        });
        let ty = self.intern(Type::Pointer { pointee: ty, address_space })?;
        self.values.push(Value { id: ValueId::Global(place as u32), ty });
        Ok(())
    }

    fn function(&mut self, mut record: Record) -> Result<()> {
        let stated = self.ty(&mut record)?;
        let ty = self.pointee(stated).map_or(stated, |(pointee, _)| pointee);
        self.signature(ty)?;
        let (_convention, is_defined, linkage) = (record.next()?, record.next()? == 0, record.word()?);
        let place = self.module.functions.len();
        self.defined.extend(is_defined.then_some(place));
        let attributes = self.attributes(&mut record)?;
        self.module.functions.push(Function { name: String::new(), ty, linkage, attributes, body: None });
        let ty = self.intern(Type::Pointer { pointee: ty, address_space: 0 })?;
        self.values.push(Value { id: ValueId::Function(place as u32), ty });
        Ok(())
    }

    fn attribute_groups(&mut self, items: &[Item]) -> Result<()> {
        use codes::attribute::*;

        let attribute = |record: &mut Record| match record.word()? {
            FLAG => Ok(Attribute::Flag(record.word()?)),
            NUMBER => Ok(Attribute::Number(record.word()?, record.next()?)),
            KEY => Ok(Attribute::Text(record.terminated_text()?, String::new())),
            KEY_AND_VALUE => Ok(Attribute::Text(record.terminated_text()?, record.terminated_text()?)),
            _ => Err(corrupt("an attribute is of an unknown kind")),
        };
        for (_, mut record) in records(items).filter(|&(code, _)| code == GROUP) {
            let (length, number) = (record.0.len(), record.next()?);
            let group = AttributeGroup { place: record.word()?, attributes: record.list(attribute)? };
            self.groups.insert(number, (group, length));
        }
        Ok(())
    }

    fn attribute_lists(&mut self, items: &[Item], budget: &Budget) -> Result<()> {
        for (_, mut record) in records(items).filter(|&(code, _)| code == codes::attribute::LIST) {
            let groups = record.list(|record| {
                let known = self.groups.get(&record.next()?);
                let (group, length) = known.ok_or_else(|| corrupt("a group of attributes is missing"))?;
                budget.spend(length * size_of::<Attribute>()).map(|()| group.clone())
            })?;
            self.attributes.push(self.module.attributes.insert_full(groups).0 as u32);
        }
        Ok(())
    }

    fn metadata(&mut self, items: &[Item]) -> Result<()> {
        use codes::metadata::*;

        let mut name = String::new();
        for (code, mut record) in records(items) {
            match code {
                NAME => name = record.text(),
                NAMED_NODE => self.module.named_metadata.push((std::mem::take(&mut name), record.list(Record::word)?)),
                KIND => {
                    let number = record.next()?;
                    self.kinds.insert(number, self.module.metadata_kinds.insert_full(record.text()).0 as u32);
                }
                _ => {
                    let metadata = match code {
                        STRING => Metadata::String(record.text()),
                        VALUE => Metadata::Value(self.typed_value(&mut record)?),
                        NODE => Metadata::Node(record.list(Record::optional)?),
                        DISTINCT_NODE => Metadata::Distinct(record.list(Record::optional)?),
                        _ => Metadata::Debug { code, operands: record.0.to_vec() },
                    };
                    self.module.metadata.push(metadata);
                }
            }
        }
        Ok(())
    }

    fn symbols(&mut self, items: &[Item]) -> Result<()> {
        for (_, mut record) in records(items).filter(|&(code, _)| code == codes::symbol::VALUE) {
            match entry(&self.values, record.next()?, "value")?.id {
                ValueId::Global(place) => self.module.globals[place as usize].name = record.text(),
                ValueId::Function(place) => self.module.functions[place as usize].name = record.text(),
                _ => return Err(corrupt("a constant has a name")),
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Module> {
        ensure(self.defined.is_empty(), "the body of a function is missing")?;
        for &(place, number) in &self.initializers {
            let (global, value) = (&mut self.module.globals[place], entry(&self.values, number.into(), "value")?);
            ensure(value.ty == global.ty, "a variable starts with a value of another type")?;
            global.initializer = Some(value);
        }
        let operands = self.module.metadata.iter().filter_map(Metadata::operands).flatten().flatten();
        let named = self.module.named_metadata.iter().flat_map(|(_, nodes)| nodes);
        operands.chain(named).try_for_each(|&id| self.metadata_id(id).map(drop))?;
        Ok(self.module)
    }
}
