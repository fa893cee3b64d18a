//! Imports one function, with all that it calls, instruction by instruction.

use crate::control::{Nesting, Targets};
use crate::memory::Object;
use crate::outline::{Mark, Outline, definition};
use crate::reference::Slot;
use crate::stage::Interface;
use crate::unit::Unit;
use crate::values::Item;
use crate::{Result, dxil, malformed};
use hlsl_dialect::{Builder, Hlsl};
use hlsl_dxil::assembly::BY_VALUE;
use hlsl_dxil::bitcode::{self, Attribute, Body, Instruction, TypeId, ValueId};
use hlsl_ir::{Op, Value};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// Calls are inlined, so a small module can ask for more than memory holds.
const MOST_INSTRUCTIONS: usize = 1 << 22;

pub(crate) struct Importer<'a, 'm, 'c> {
    pub unit: &'a mut Unit<'m, 'c>,
    pub source: &'m bitcode::Module,
    pub interface: &'a mut Interface<'c>,
    pub function: Op<'c>,
    pub builder: Builder<'c>,
    pub nesting: Nesting<'c>,
    pub objects: Vec<Object<'c>>,
    /// The object of each global that the function has used.
    pub globals: FxHashMap<u32, usize>,
    pub frame: Frame<'m, 'c>,
    /// The memory that stands for what the outermost function hands back.
    pub stand_ins: Vec<dxil::StandIn<'c>>,
    /// The functions whose bodies are being imported, outermost first.
    callers: Vec<u32>,
}

/// One call of a function of the source.
pub(crate) struct Frame<'m, 'c> {
    pub body: &'m Body,
    pub outline: Rc<Outline>,
    pub locals: Vec<Option<Item<'c>>>,
    pub targets: Targets<'c>,
    /// The place of the instruction that is being imported.
    pub place: usize,
    /// The label of the scope that a `ret` leaves, unless this is the outermost function.
    exit: Option<Value<'c>>,
    result: Option<Slot<'c>>,
}

/// A call of a function that the module only declares.
#[derive(Clone, Copy)]
pub(crate) struct Call<'m> {
    pub name: &'m str,
    pub arguments: &'m [bitcode::Value],
    pub result: Option<TypeId>,
}

impl Call<'_> {
    pub fn argument(self, index: usize) -> Result<bitcode::Value> {
        self.arguments.get(index).copied().ok_or_else(|| malformed(format!("'{}' lacks an argument", self.name)))
    }

    pub fn result(self) -> Result<TypeId> {
        self.result.ok_or_else(|| malformed(format!("'{}' gives nothing", self.name)))
    }
}

impl<'m, 'c> Unit<'m, 'c> {
    /// Fills `function` with the body of one of the source's.
    pub fn import_function(&mut self, place: u32, function: Op<'c>, interface: &mut Interface<'c>) -> Result {
        let parameters = definition(self.source, place).map_or(&[][..], |(_, parameters)| parameters);
        let (source, frame) = (self.source, self.frame(place, vec![Item::nothing(()); parameters.len()])?);
        let mut importer = Importer {
            unit: self,
            source,
            interface,
            function,
            builder: Builder::new(function),
            nesting: Nesting::new(function),
            objects: Vec::new(),
            globals: FxHashMap::default(),
            frame,
            stand_ins: Vec::new(),
            callers: vec![place],
        };
        importer.receive_arguments(place, parameters).and_then(|()| importer.body()).map_err(|complaint| {
            let innermost = importer.callers.last().map_or(place, |&innermost| innermost);
            format!("in '{}': {complaint}", source.functions[innermost as usize].name.escape_debug())
        })
    }

    fn frame(&mut self, place: u32, arguments: Vec<Item<'c>>) -> Result<Frame<'m, 'c>> {
        let name = self.source.functions[place as usize].name.escape_debug();
        let (body, parameters) = definition(self.source, place).ok_or_else(|| format!("'{name}' is not defined"))?;
        if parameters.len() != arguments.len() {
            return Err(format!("'{name}' takes {} arguments, and is given {}", parameters.len(), arguments.len()));
        }
        self.instructions += body.instructions.len();
        if self.instructions > MOST_INSTRUCTIONS {
            return Err(format!("inlining '{name}' makes more than {MOST_INSTRUCTIONS} instructions"));
        }
        let outline = match self.outlines.get(&place) {
            Some(known) => Rc::clone(known),
            None => Rc::new(Outline::of(self.source, body, parameters.len())?),
        };
        self.outlines.insert(place, Rc::clone(&outline));
        let mut locals: Vec<_> = arguments.into_iter().map(Some).collect();
        locals.resize(outline.fields_used.len(), None);
        Ok(Frame { body, outline, locals, targets: Targets::default(), place: 0, exit: None, result: None })
    }
}

impl<'m, 'c> Importer<'_, 'm, 'c> {
    pub fn is_marked(&self, mark: Mark) -> bool {
        self.frame.outline.marks.contains(&(self.frame.place, mark))
    }

    /// A bit for each field of the current instruction's result that is used.
    pub fn fields_used(&self) -> u32 {
        let outline = &self.frame.outline;
        outline.fields_used.get(outline.locals[self.frame.place] as usize).copied().unwrap_or(0)
    }

    /// Imports a block, up to its branch.
    pub fn block(&mut self, block: usize) -> Result {
        let (body, range) = (self.frame.body, self.frame.outline.blocks[block].clone());
        for (place, (instruction, result)) in range.clone().zip(&body.instructions[range.clone()]) {
            (self.frame.place, self.builder.fast) = (place, false);
            let item = match instruction {
                Instruction::Phi { .. } => self.phi(block, place - range.start)?,
                _ => self.instruction(instruction, *result)?,
            };
            if let Some(ty) = *result {
                self.check_type(&item, ty)?;
                self.frame.locals[self.frame.outline.locals[place] as usize] = Some(item);
            }
        }
        Ok(())
    }

    fn instruction(&mut self, instruction: &'m Instruction, result: Option<TypeId>) -> Result<Item<'c>> {
        match *instruction {
            Instruction::Binary { code, left, right, flags } => self.binary(code, [left, right], flags).map(Item::from),
            Instruction::Compare { code, left, right, flags } => {
                self.compare(code, [left, right], flags).map(Item::from)
            }
            Instruction::Cast { code, value, to } => self.cast(code, value, to),
            Instruction::Select { condition, then, otherwise } => self.select(condition, then, otherwise),
            Instruction::Extract { aggregate, index } => self.extract(aggregate, index),
            Instruction::Insert { aggregate, value, index } => self.insert(aggregate, value, index),
            Instruction::ExtractElement { vector, index } => self.extract_element(vector, index).map(Item::from),
            Instruction::InsertElement { vector, value, index } => {
                self.insert_element(vector, value, index).map(Item::from)
            }
            Instruction::Shuffle { left, right, mask } => self.shuffle([left, right], mask).map(Item::from),
            Instruction::Call { callee, ref arguments, attributes, .. } => {
                self.call(callee, arguments, attributes, result)
            }
            Instruction::Allocate { ty, count, .. } => {
                let count =
                    self.source.bits(count).ok_or("an 'alloca' of a size that is not constant is not supported")?;
                self.allocate(ty, count).map(Item::from)
            }
            Instruction::Address(ref address) => self.address(address).map(Item::from),
            Instruction::Load { pointer, ty, .. } => self.load(pointer, ty),
            Instruction::Store { pointer, value, .. } => self.store(pointer, value).map(Item::nothing),
            Instruction::Atomic { code, pointer, value } => self.modify(code, pointer, value).map(Item::from),
            Instruction::CompareExchange { pointer, expected, value } => {
                self.compare_exchange(pointer, expected, value).map(Item::from)
            }
            Instruction::Return(value) => self.leave(value).map(Item::nothing),
            Instruction::Unreachable => Ok(self.builder.create(Hlsl::Unreachable, &[], &[]).results().into()),
            Instruction::Phi { .. }
            | Instruction::Jump(_)
            | Instruction::Branch { .. }
            | Instruction::Switch { .. } => Ok(Item::nothing(())),
        }
    }

    fn leave(&mut self, value: Option<bitcode::Value>) -> Result {
        let Some(label) = self.frame.exit else { return self.finish(value) };
        if let Some(value) = value {
            let (item, mut slot) = (self.item(value)?, self.frame.result.take().unwrap_or_default());
            self.write_slot(&mut slot, &item)?;
            self.frame.result = Some(slot);
        }
        self.builder.create(Hlsl::Break, &[label], &[]);
        Ok(())
    }

    fn call(
        &mut self,
        callee: bitcode::Value,
        arguments: &'m [bitcode::Value],
        attributes: Option<u32>,
        result: Option<TypeId>,
    ) -> Result<Item<'c>> {
        let ValueId::Function(place) = callee.id else { return Err("an indirect call is not supported".to_owned()) };
        let function = &self.source.functions[place as usize];
        if function.body.is_some() {
            return self.inline(place, arguments, attributes, result);
        }
        let call = Call { name: &function.name, arguments, result };
        self.builder.fast = !self.is_marked(Mark::Precise);
        match call.name {
            name if name.starts_with(dxil::PREFIX) => self.dxil_call(call),
            name if name.starts_with("llvm.") => self.llvm_call(call),
            // It stands for the condition that keeps a `break` inside its loop.
            "dx.break" => Ok(self.builder.boolean(true).into()),
            _ if self.unit.dxil.is_library => self.external_call(place, call),
            name => Err(format!("'{}' is called, but is not defined", name.escape_debug())),
        }
    }

    fn inline(
        &mut self,
        callee: u32,
        arguments: &[bitcode::Value],
        attributes: Option<u32>,
        result: Option<TypeId>,
    ) -> Result<Item<'c>> {
        if self.callers.contains(&callee) {
            return Err(format!("recursive call of '{}'", self.source.functions[callee as usize].name.escape_debug()));
        }
        let mut items = Vec::new();
        for (&argument, place) in arguments.iter().zip(1..) {
            let copied = self.source.attributes_at(attributes, place).iter().find_map(|attribute| match *attribute {
                Attribute::Number(BY_VALUE, ty) if (ty as usize) < self.source.types.len() => Some(ty as TypeId),
                _ => None,
            });
            items.push(match copied {
                Some(ty) => {
                    let (original, copy) = (self.reference(argument)?, self.allocate(ty, 1)?);
                    self.copy(&copy, &original, self.unit.types.size(ty))?;
                    copy.into()
                }
                None => self.item(argument)?,
            });
        }
        let scope = self.builder.create(Hlsl::Scope, &[], &[]);
        let frame = Frame { exit: scope.block(0).label(), ..self.unit.frame(callee, items)? };
        let caller = std::mem::replace(&mut self.frame, frame);
        self.callers.push(callee);
        self.region(scope.block(0), Self::body)?;
        self.callers.pop();
        match (std::mem::replace(&mut self.frame, caller).result, result) {
            (Some(mut slot), _) => Ok(self.read_slot(&mut slot)),
            (None, Some(ty)) => self.undefined(ty),
            (None, None) => Ok(Item::nothing(())),
        }
    }
}
