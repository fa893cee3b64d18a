//! The records of a function's body.

use super::codes::instruction::*;
use super::codes::{block, metadata, symbol};
use super::stream::{Stream, alignment, optional, signed};
use super::{Body, Function, Instruction, Module, Type, Value, ValueId};

const NOT_VOLATILE: u32 = 0;
const NOT_WEAK: u32 = 0;
const SEQUENTIAL: u32 = 6;
const ALL_THREADS: u32 = 1;

pub(super) fn write(stream: &mut Stream, module: &Module, function: &Function) {
    let (Some(body), Type::Function { parameters, .. }) = (&function.body, &module.types[function.ty as usize]) else {
        return;
    };
    stream.block(block::FUNCTION, |stream| {
        stream.record(DECLARE_BLOCKS, [body.blocks]);
        if !body.metadata.is_empty() {
            stream.block(block::METADATA, |stream| {
                body.metadata.iter().for_each(|&value| stream.record(metadata::VALUE, module.typed_number(value)));
            });
        }
        let mut next = module.number(ValueId::Local(parameters.len() as u32));
        let mut locations = body.locations.iter().peekable();
        for (place, (instruction, result)) in (0..).zip(&body.instructions) {
            stream.build_record(|list| Operands { module, next, list }.encode(instruction));
            next += u32::from(result.is_some());
            if let Some(at) = locations.next_if(|location| location.instruction == place) {
                stream.record(LOCATION, [at.line, at.column, at.scope + 1, optional(at.inlined_at)]);
            }
        }
        names(stream, module, body);
        attachments(stream, body);
    });
}

fn names(stream: &mut Stream, module: &Module, body: &Body) {
    if body.value_names.is_empty() && body.block_names.is_empty() {
        return;
    }
    stream.block(block::SYMBOLS, |stream| {
        for (local, name) in &body.value_names {
            stream.named_record(symbol::VALUE, module.number(ValueId::Local(*local)), name);
        }
        body.block_names.iter().for_each(|(block, name)| stream.named_record(symbol::BLOCK, *block, name));
    });
}

fn attachments(stream: &mut Stream, body: &Body) {
    if body.attachments.is_empty() {
        return;
    }
    stream.block(block::ATTACHMENTS, |stream| {
        for attachment in &body.attachments {
            stream.record(metadata::ATTACHMENT, [attachment.instruction, attachment.kind, attachment.node]);
        }
    });
}

/// The operands of one instruction's record.
struct Operands<'a> {
    module: &'a Module,
    /// The number that the instruction's result gets. Operands are written as distances from it.
    next: u32,
    list: &'a mut Vec<u64>,
}

impl Operands<'_> {
    fn numbers(&mut self, numbers: impl IntoIterator<Item = u32>) -> &mut Self {
        self.list.extend(numbers.into_iter().map(u64::from));
        self
    }

    fn value(&mut self, value: Value) -> &mut Self {
        self.numbers([self.next.wrapping_sub(self.module.number(value.id))])
    }

    /// A value whose type the reader cannot infer: if it is defined later, the type follows.
    fn typed(&mut self, value: Value) -> &mut Self {
        let defined_later = self.module.number(value.id) >= self.next;
        self.value(value).numbers(defined_later.then_some(value.ty))
    }

    fn code(&mut self, code: u32) -> u32 {
        code
    }

    /// Lists the operands and gives the record's code.
    fn encode(&mut self, instruction: &Instruction) -> u32 {
        match *instruction {
            Instruction::Binary { code, left, right, flags } => {
                self.typed(left).value(right).numbers([code]).numbers((flags != 0).then_some(flags)).code(BINARY)
            }
            Instruction::Compare { code, left, right, flags } => {
                self.typed(left).value(right).numbers([code]).numbers((flags != 0).then_some(flags)).code(COMPARE)
            }
            Instruction::Cast { code, value, to } => self.typed(value).numbers([to, code]).code(CAST),
            Instruction::Select { condition, then, otherwise } => {
                self.typed(then).value(otherwise).typed(condition).code(SELECT)
            }
            Instruction::Extract { aggregate, index } => self.typed(aggregate).numbers([index]).code(EXTRACT),
            Instruction::Insert { aggregate, value, index } => {
                self.typed(aggregate).typed(value).numbers([index]).code(INSERT)
            }
            Instruction::ExtractElement { vector, index } => self.typed(vector).typed(index).code(EXTRACT_ELEMENT),
            Instruction::InsertElement { vector, value, index } => {
                self.typed(vector).value(value).typed(index).code(INSERT_ELEMENT)
            }
            Instruction::Shuffle { left, right, mask } => self.typed(left).value(right).value(mask).code(SHUFFLE),
            Instruction::Call { signature, callee, ref arguments, attributes } => {
                self.numbers([optional(attributes), CALL_HAS_SIGNATURE, signature]).typed(callee);
                arguments.iter().fold(self, |this, &argument| this.value(argument)).code(CALL)
            }
            Instruction::Allocate { ty, count, alignment: bytes } => {
                let flags = alignment(bytes) | ALLOCATION_HAS_TYPE;
                self.numbers([ty, count.ty, self.module.number(count.id), flags]).code(ALLOCATE)
            }
            Instruction::Address(ref address) => {
                self.numbers([address.in_bounds.into(), address.source]);
                address.operands.iter().fold(self, |this, &operand| this.typed(operand)).code(ADDRESS)
            }
            Instruction::Load { pointer, ty, alignment: bytes } => {
                self.typed(pointer).numbers([ty, alignment(bytes), NOT_VOLATILE]).code(LOAD)
            }
            Instruction::Store { pointer, value, alignment: bytes } => {
                self.typed(pointer).typed(value).numbers([alignment(bytes), NOT_VOLATILE]).code(STORE)
            }
            Instruction::Atomic { code, pointer, value } => {
                self.typed(pointer).value(value).numbers([code, NOT_VOLATILE, SEQUENTIAL, ALL_THREADS]).code(ATOMIC)
            }
            Instruction::CompareExchange { pointer, expected, value } => {
                self.typed(pointer).typed(expected).value(value);
                self.numbers([NOT_VOLATILE, SEQUENTIAL, ALL_THREADS, SEQUENTIAL, NOT_WEAK]).code(COMPARE_EXCHANGE)
            }
            Instruction::Phi { ty, ref incoming } => {
                self.numbers([ty]);
                for &(value, block) in incoming {
                    let distance = i64::from(self.next) - i64::from(self.module.number(value.id));
                    self.list.extend([signed(distance), block.into()]);
                }
                PHI
            }
            Instruction::Jump(target) => self.numbers([target]).code(BRANCH),
            Instruction::Branch { condition, then, otherwise } => {
                self.numbers([then, otherwise]).value(condition).code(BRANCH)
            }
            Instruction::Switch { value, default, ref cases } => {
                let module = self.module;
                self.numbers([value.ty]).value(value).numbers([default]);
                self.numbers(cases.iter().flat_map(|&(case, target)| [module.number(case.id), target])).code(SWITCH)
            }
            Instruction::Return(None) => RETURN,
            Instruction::Return(Some(value)) => self.typed(value).code(RETURN),
            Instruction::Unreachable => UNREACHABLE,
        }
    }
}
