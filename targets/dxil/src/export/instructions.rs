//! Exports plain instructions, constants and accesses to memory.

use super::{Exporter, not_lowered};
use crate::llvm::{self, codes};
use hlsl_dx_dialect::{AtomicOperation, Instruction, Operation, Predicate, Structure, keys};
use hlsl_ir::{Op, Result};
use hlsl_language::Keyword;

impl<'c, 'm> Exporter<'_, 'c, 'm> {
    /// Exports an operation that is not control flow.
    pub(super) fn plain(&mut self, op: Op<'c>) -> Result {
        if let Some(instruction) = op.kind::<Instruction>() {
            let value = self.instruction(op, instruction);
            self.values.insert(op.value(), value);
        } else if let Some(operation) = op.kind::<Operation>() {
            self.flow.mesh.note(op, operation, self.builder.block())?;
            self.operation(op, operation)?;
        } else if let Some(kind) = op.kind::<hlsl_dx_dialect::Linkage>() {
            self.link(op, kind);
        } else if let Some(kind) = op.kind::<hlsl_dx_dialect::Tracing>() {
            self.run_shaders(op, kind);
        } else if let Some(operation) = op.kind::<hlsl_dx_dialect::NodeOperation>() {
            self.node_operation(op, operation);
        } else if let Some(value) = self.structure(op)? {
            self.values.insert(op.value(), value);
        }
        Ok(())
    }

    fn instruction(&self, op: Op<'c>, instruction: Instruction) -> llvm::Value<'m> {
        let operand = |index| self.operand(op, index);
        let value = match instruction {
            Instruction::Compare => self.builder.compare(predicate(op.get(keys::PREDICATE)), operand(0), operand(1)),
            Instruction::Select => self.builder.select(operand(0), operand(1), operand(2)),
            // The quotient is undefined, and may never be computed, but the validator refuses the instruction.
            Instruction::UnsignedDivide | Instruction::SignedDivide if operand(1).is_zero() => operand(1),
            _ if op.operand_count() == 1 => {
                self.builder.cast(opcode(instruction), operand(0), self.type_of(op.value()))
            }
            _ => self.builder.binary(opcode(instruction), operand(0), operand(1)),
        };
        if op.has(keys::FAST) {
            self.builder.mark_fast(value);
        }
        // The builder folds what has no meaning to `poison`, which the validator refuses wherever it is read.
        value.or_zero()
    }

    fn structure(&mut self, op: Op<'c>) -> Result<Option<llvm::Value<'m>>> {
        let operand = |index| self.operand(op, index);
        Ok(Some(match op.kind() {
            Some(Structure::Constant) => self.type_of(op.value()).constant(op.get(keys::VALUE)[0]),
            Some(Structure::Undefined) => self.type_of(op.value()).undefined(),
            Some(Structure::CreateHandle) => self.create_handle(op),
            Some(Structure::CreateHandleFromHeap) => self.create_handle_from_heap(op),
            Some(kind @ (Structure::Allocate | Structure::AddressOf)) => {
                let memory = if kind == Structure::Allocate { self.allocate(op) } else { self.address_of(op) };
                self.memories.insert(op.value(), memory);
                return Ok(None);
            }
            Some(Structure::Load) => self.builder.load(self.type_of(op.value()), self.address(op)),
            Some(Structure::Store) => {
                self.builder.store(self.address(op), operand(1));
                return Ok(None);
            }
            Some(Structure::Atomic) => self.builder.atomic(atomic(op.get(keys::ATOMIC)), self.address(op), operand(1)),
            Some(Structure::CompareExchange) => {
                self.builder.extract(self.builder.compare_exchange(self.address(op), operand(1), operand(2)), 0)
            }
            Some(Structure::DispatchMesh) => {
                self.flow.mesh.announce(op, "DispatchMesh")?;
                self.dispatch_mesh(op);
                return Ok(None);
            }
            _ => return Err(not_lowered(op)),
        }))
    }
}

fn opcode(instruction: Instruction) -> codes::Opcode {
    match instruction {
        Instruction::Add => codes::ADD,
        Instruction::Subtract => codes::SUB,
        Instruction::Multiply => codes::MUL,
        Instruction::UnsignedDivide => codes::UDIV,
        Instruction::SignedDivide => codes::SDIV,
        Instruction::UnsignedRemainder => codes::UREM,
        Instruction::SignedRemainder => codes::SREM,
        Instruction::ShiftLeft => codes::SHL,
        Instruction::LogicalShiftRight => codes::LSHR,
        Instruction::ArithmeticShiftRight => codes::ASHR,
        Instruction::And => codes::AND,
        Instruction::Or => codes::OR,
        Instruction::Xor => codes::XOR,
        Instruction::FloatAdd => codes::FADD,
        Instruction::FloatSubtract => codes::FSUB,
        Instruction::FloatMultiply => codes::FMUL,
        Instruction::FloatDivide => codes::FDIV,
        Instruction::FloatRemainder => codes::FREM,
        Instruction::Compare => codes::ICMP,
        Instruction::Select => codes::SELECT,
        Instruction::Truncate => codes::TRUNC,
        Instruction::ZeroExtend => codes::ZEXT,
        Instruction::SignExtend => codes::SEXT,
        Instruction::FloatToUnsigned => codes::FPTOUI,
        Instruction::FloatToSigned => codes::FPTOSI,
        Instruction::UnsignedToFloat => codes::UITOFP,
        Instruction::SignedToFloat => codes::SITOFP,
        Instruction::FloatTruncate => codes::FPTRUNC,
        Instruction::FloatExtend => codes::FPEXT,
        Instruction::Bitcast => codes::BITCAST,
    }
}

/// LLVM's number for a predicate. It has them in the same order, in two runs.
pub(super) fn predicate(predicate: Predicate) -> u32 {
    const EQ: u32 = 32;
    const OEQ: u32 = 1;
    const UNE: u32 = 14;

    match predicate {
        Predicate::FloatNotEqual => UNE,
        _ if predicate >= Predicate::FloatEqual => OEQ + (predicate.index() - Predicate::FloatEqual.index()) as u32,
        _ => EQ + predicate.index() as u32,
    }
}

fn atomic(operation: AtomicOperation) -> codes::AtomicOperation {
    match operation {
        AtomicOperation::Exchange => 0,
        AtomicOperation::Add => 1,
        AtomicOperation::And => 3,
        AtomicOperation::Or => 5,
        AtomicOperation::Xor => 6,
        AtomicOperation::SignedMaximum => 7,
        AtomicOperation::SignedMinimum => 8,
        AtomicOperation::UnsignedMaximum => 9,
        AtomicOperation::UnsignedMinimum => 10,
    }
}
