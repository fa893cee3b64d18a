//! The records of a function's body.

use super::stream::{Stream, alignment, signed};
use super::{Body, Instruction, Module, Value, ValueId};

const FUNCTION_BLOCK: u32 = 12;
const ATTACHMENT_BLOCK: u32 = 16;
const ATTACHMENT: u32 = 11;

const DECLARE_BLOCKS: u32 = 1;
const BINARY: u32 = 2;
const CAST: u32 = 3;
const RETURN: u32 = 10;
const BRANCH: u32 = 11;
const SWITCH: u32 = 12;
const PHI: u32 = 16;
const ALLOCATE: u32 = 19;
const LOAD: u32 = 20;
const EXTRACT: u32 = 26;
const COMPARE: u32 = 28;
const SELECT: u32 = 29;
const CALL: u32 = 34;
const ATOMIC: u32 = 38;
const ADDRESS: u32 = 43;
const STORE: u32 = 44;
const COMPARE_EXCHANGE: u32 = 46;

const ALL_FAST_MATH: u32 = 0b1_1111;
const CALL_HAS_SIGNATURE: u32 = 1 << 15;
const ALLOCATION_HAS_TYPE: u32 = 1 << 6;
const NO_ATTRIBUTES: u32 = 0;
const NOT_VOLATILE: u32 = 0;
const NOT_WEAK: u32 = 0;
const SEQUENTIAL: u32 = 6;
const ALL_THREADS: u32 = 1;

pub(super) fn write(stream: &mut Stream, module: &Module, body: &Body) {
    stream.block(FUNCTION_BLOCK, |stream| {
        stream.record(DECLARE_BLOCKS, [body.blocks]);
        let mut next = module.number(ValueId::Local(0));
        for (instruction, has_result) in &body.instructions {
            stream.build_record(|list| Operands { module, next, list }.encode(instruction));
            next += u32::from(*has_result);
        }
        if body.attachments.is_empty() {
            return;
        }
        stream.block(ATTACHMENT_BLOCK, |stream| {
            for attachment in &body.attachments {
                stream.record(ATTACHMENT, [attachment.instruction, attachment.kind, attachment.node]);
            }
        });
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
            Instruction::Binary { code, left, right, fast } => {
                self.typed(left).value(right).numbers([code]).numbers(fast.then_some(ALL_FAST_MATH)).code(BINARY)
            }
            Instruction::Compare { code, left, right, fast } => {
                self.typed(left).value(right).numbers([code]).numbers(fast.then_some(ALL_FAST_MATH)).code(COMPARE)
            }
            Instruction::Cast { code, value, to } => self.typed(value).numbers([to, code]).code(CAST),
            Instruction::Select { condition, then, otherwise } => {
                self.typed(then).value(otherwise).typed(condition).code(SELECT)
            }
            Instruction::Extract { aggregate, index } => self.typed(aggregate).numbers([index]).code(EXTRACT),
            Instruction::Call { signature, callee, ref arguments } => {
                self.numbers([NO_ATTRIBUTES, CALL_HAS_SIGNATURE, signature]).typed(callee);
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
            Instruction::Return => RETURN,
        }
    }
}
