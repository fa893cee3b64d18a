//! The body of a function: its values, and the blocks that stand beside its instructions.

use super::stream::Item;
use super::{Reader, Record, corrupt, ensure, entry, records};
use crate::bitcode::codes::{block, instruction, metadata, symbol};
use crate::bitcode::{Attachment, BlockId, Body, Location, Type, TypeId, Value, ValueId};
use crate::budget::Budget;
use crate::error::Result;

impl Reader {
    pub(super) fn body(&mut self, items: &[Item], budget: &Budget) -> Result<()> {
        let place = self.defined.pop_front().ok_or_else(|| corrupt("a body belongs to no function"))?;
        let module_values = self.values.len();
        let parameters = self.signature(self.module.functions[place].ty)?.1.to_vec();
        budget.spend(parameters.len() * size_of::<Value>())?;
        let mut this = BodyReader { reader: self, body: Body::default(), locals: Vec::new(), early_uses: Vec::new() };
        parameters.into_iter().for_each(|ty| this.define(ty));
        items.iter().try_for_each(|item| this.item(item))?;
        self.module.functions[place].body = Some(this.finish()?);
        self.values.truncate(module_values);
        Ok(())
    }
}

pub(super) struct BodyReader<'a> {
    pub(super) reader: &'a mut Reader,
    body: Body,
    /// The type of each local value so far.
    locals: Vec<TypeId>,
    /// The local values that were used before their definitions, with the types that the uses stated.
    early_uses: Vec<(u32, TypeId)>,
}

impl BodyReader<'_> {
    fn define(&mut self, ty: TypeId) {
        self.reader.values.push(Value { id: ValueId::Local(self.locals.len() as u32), ty });
        self.locals.push(ty);
    }

    fn item(&mut self, item: &Item) -> Result<()> {
        match item {
            Item::Record(instruction::DECLARE_BLOCKS, operands) if self.body.blocks == 0 => {
                self.body.blocks = Record(operands).word()?
            }
            Item::Record(instruction::LOCATION, operands) => self.locate(Record(operands))?,
            Item::Record(instruction::SAME_LOCATION, _) => {
                let instruction = self.last_instruction()?;
                self.body.locations.extend(self.body.locations.last().map(|&last| Location { instruction, ..last }));
            }
            Item::Record(code, operands) => {
                let (instruction, result) = self.instruction(*code, &mut Record(operands))?;
                let result = result.filter(|&ty| *self.reader.kind(ty) != Type::Void);
                result.into_iter().for_each(|ty| self.define(ty));
                self.body.instructions.push((instruction, result));
            }
            Item::Block(block::CONSTANTS, items) => self.reader.constants(items)?,
            Item::Block(block::METADATA, items) => self.local_metadata(items)?,
            Item::Block(block::SYMBOLS, items) => self.names(items)?,
            Item::Block(block::ATTACHMENTS, items) => self.attachments(items)?,
            Item::Block(..) => {}
        }
        Ok(())
    }

    /// The number that the next instruction's result gets.
    pub(super) fn next_number(&self) -> u32 {
        self.reader.values.len() as u32
    }

    /// The value of this number, which may be defined later.
    pub(super) fn numbered(&mut self, number: u32, ty: TypeId) -> Result<Value> {
        if *self.reader.kind(ty) == Type::Metadata {
            let id = match number.checked_sub(self.reader.module.metadata.len() as u32) {
                None => ValueId::Metadata(number),
                Some(place) => {
                    entry(&self.body.metadata, place.into(), "metadata").and(Ok(ValueId::LocalMetadata(place)))?
                }
            };
            return Ok(Value { id, ty });
        }
        if let Some(&value) = self.reader.values.get(number as usize) {
            return ensure(value.ty == ty, "an operand has the wrong type").map(|()| value);
        }
        let local = number - self.next_number() + self.locals.len() as u32;
        self.early_uses.push((local, ty));
        Ok(Value { id: ValueId::Local(local), ty })
    }

    pub(super) fn block(&self, record: &mut Record) -> Result<BlockId> {
        let block = record.word()?;
        ensure(block < self.body.blocks, "a block is missing").map(|()| block)
    }

    fn last_instruction(&self) -> Result<u32> {
        (self.body.instructions.len() as u32).checked_sub(1).ok_or_else(|| corrupt("a location has no instruction"))
    }

    fn locate(&mut self, mut record: Record) -> Result<()> {
        let (instruction, line, column) = (self.last_instruction()?, record.word()?, record.word()?);
        let mut node = || record.optional()?.map(|number| self.reader.metadata_id(number)).transpose();
        let (scope, inlined_at) = (node()?.ok_or_else(|| corrupt("a location has no scope"))?, node()?);
        self.body.locations.push(Location { instruction, line, column, scope, inlined_at });
        Ok(())
    }

    fn local_metadata(&mut self, items: &[Item]) -> Result<()> {
        for (code, mut record) in records(items) {
            let ty = self.reader.ty(&mut record)?;
            let is_value = code == metadata::VALUE && *self.reader.kind(ty) != Type::Metadata;
            ensure(is_value, "a function has metadata of its own")?;
            let value = self.numbered(record.word()?, ty)?;
            self.body.metadata.push(value);
        }
        Ok(())
    }

    fn names(&mut self, items: &[Item]) -> Result<()> {
        for (code, mut record) in records(items) {
            if code == symbol::BLOCK {
                self.body.block_names.push((self.block(&mut record)?, record.text()));
            } else if let ValueId::Local(local) = entry(&self.reader.values, record.next()?, "value")?.id {
                self.body.value_names.push((local, record.text()));
            }
        }
        Ok(())
    }

    /// A record of pairs alone is about the function itself, which the model has no place for.
    fn attachments(&mut self, items: &[Item]) -> Result<()> {
        for (_, mut record) in records(items).filter(|(_, record)| record.0.len() % 2 == 1) {
            let instruction = record.word()?;
            ensure((instruction as usize) < self.body.instructions.len(), "metadata has no instruction")?;
            while !record.0.is_empty() {
                let kind = self.reader.kinds.get(&record.next()?).ok_or_else(|| corrupt("metadata has no kind"))?;
                let node = self.reader.metadata_id(record.word()?)?;
                self.body.attachments.push(Attachment { instruction, kind: *kind, node });
            }
        }
        Ok(())
    }

    fn finish(self) -> Result<Body> {
        let is_defined = |&(local, ty): &(u32, TypeId)| self.locals.get(local as usize) == Some(&ty);
        ensure(self.early_uses.iter().all(is_defined), "a value is used but not defined")?;
        let ends = || self.body.instructions.iter().map(|(instruction, _)| instruction.is_terminator());
        let blocks = ends().filter(|&ends| ends).count();
        let is_whole = blocks == self.body.blocks as usize && ends().next_back() == Some(true);
        ensure(is_whole, "a function does not have the blocks that it declares").map(|()| self.body)
    }
}
