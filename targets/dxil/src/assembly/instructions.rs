//! The bodies of functions.

use super::{BY_VALUE, Reader, Result, unsupported};
use crate::bitcode::{
    Attachment, Attribute, AttributeGroup, BITCAST, BlockId, Body, Constant, FAST, Instruction, Type, TypeId, Value,
    ValueId,
};
use crate::legalize::{binary_code, cast_code as legal_cast_code};
use crate::llvm::{self, codes};
use mlir_sys::{
    LLVMOpcode_LLVMAddrSpaceCast as ADDRSPACECAST, LLVMOpcode_LLVMFNeg as FNEG, LLVMOpcode_LLVMFreeze as FREEZE,
    LLVMOpcode_LLVMInsertValue as INSERTVALUE, LLVMOpcode_LLVMShuffleVector as SHUFFLEVECTOR,
    LLVMOpcode_LLVMUnreachable as UNREACHABLE,
};
use rustc_hash::FxHashMap;

type Blocks<'m> = FxHashMap<llvm::Block<'m>, BlockId>;

/// Where a pointer points is known from where it comes, so its address space may change freely.
pub(super) fn cast_code(opcode: codes::Opcode) -> Option<u32> {
    if matches!(opcode, ADDRSPACECAST | FREEZE) { Some(BITCAST) } else { legal_cast_code(opcode) }
}

/// How many instructions with results come before the one that stands for `source`. The model steps into an aggregate
/// one index at a time.
fn helpers(source: llvm::Value<'_>) -> u32 {
    match source.opcode() {
        codes::EXTRACTVALUE => source.indices().len() as u32 - 1,
        INSERTVALUE => 2 * (source.indices().len() as u32 - 1),
        _ => 0,
    }
}

/// Adds those helpers to a body.
struct Steps<'b> {
    body: &'b mut Body,
    next: u32,
}

impl Steps<'_> {
    fn push(&mut self, instruction: Instruction, ty: TypeId) -> Value {
        self.body.instructions.push((instruction, Some(ty)));
        self.next += 1;
        Value { id: ValueId::Local(self.next - 1), ty }
    }
}

impl<'m> Reader<'m> {
    pub(super) fn body(&mut self, function: llvm::Value<'m>) -> Result<Option<Body>> {
        let blocks: Blocks = function.blocks().zip(0..).collect();
        if blocks.is_empty() {
            return Ok(None);
        }
        let (parameters, void) = (function.parameters().collect::<Vec<_>>(), self.module.intern_type(Type::Void));
        let instructions = || function.blocks().flat_map(llvm::Block::instructions);
        let (mut count, mut firsts) = (parameters.len() as u32, Vec::new());
        parameters
            .into_iter()
            .zip(0..)
            .try_for_each(|(parameter, place)| self.define(parameter, ValueId::Local(place)).map(drop))?;
        for source in instructions() {
            firsts.push(count);
            count += helpers(source);
            count += u32::from(self.define(source, ValueId::Local(count))?.ty != void);
        }
        let mut body = Body { blocks: blocks.len() as u32, ..Body::default() };
        for (source, next) in instructions().zip(firsts) {
            let ty = self.values[&source].ty;
            let instruction = self.instruction(source, ty, &blocks, Steps { body: &mut body, next })?;
            self.attach(source, &mut body);
            body.instructions.push((instruction, (ty != void).then_some(ty)));
        }
        Ok(Some(body))
    }

    /// Gives the instruction that comes next a loop's hints, or the mark of a call that is not fast.
    fn attach(&mut self, source: llvm::Value<'m>, body: &mut Body) {
        let attached = match source.attached(self.loop_kind) {
            Some(hints) => self.metadata(hints, 2).map(|node| ("llvm.loop", node)),
            None if source.opcode() == codes::CALL && !source.may_reassociate() => {
                Some(("dx.precise", self.module.add_metadata(crate::bitcode::Metadata::Node(Vec::new()))))
            }
            None => None,
        };
        if let Some((kind, node)) = attached {
            let kind = self.module.metadata_kinds.insert_full(kind.to_owned()).0 as u32;
            body.attachments.push(Attachment { instruction: body.instructions.len() as u32, kind, node });
        }
    }

    fn instruction(
        &mut self,
        source: llvm::Value<'m>,
        ty: TypeId,
        blocks: &Blocks<'m>,
        steps: Steps<'_>,
    ) -> Result<Instruction> {
        let (opcode, flags) = (source.opcode(), if source.may_reassociate() { FAST } else { 0 });
        match opcode {
            codes::BR | codes::SWITCH => return self.branch(source, blocks),
            codes::GETELEMENTPTR => return self.address(source).map(Instruction::Address),
            codes::CALL => return self.call(source),
            _ => {}
        }
        let operands = source.operands().map(|operand| self.value(operand)).collect::<Result<Vec<_>>>()?;
        Ok(match (opcode, &operands[..]) {
            (_, &[left, right]) if let Some(code) = binary_code(opcode) => {
                Instruction::Binary { code, left, right, flags }
            }
            (_, &[value]) if let Some(code) = cast_code(opcode) => Instruction::Cast { code, value, to: ty },
            (FNEG, &[right]) => self.negation(right, flags),
            (codes::ICMP | codes::FCMP, &[left, right]) => {
                Instruction::Compare { code: source.predicate(), left, right, flags }
            }
            (codes::SELECT, &[condition, then, otherwise]) => Instruction::Select { condition, then, otherwise },
            (codes::EXTRACTVALUE | INSERTVALUE, &[aggregate, ref value @ ..]) => {
                self.access_part(aggregate, source.indices(), value.first().copied(), steps)
            }
            (codes::EXTRACTELEMENT, &[vector, index]) => Instruction::ExtractElement { vector, index },
            (codes::INSERTELEMENT, &[vector, value, index]) => Instruction::InsertElement { vector, value, index },
            (SHUFFLEVECTOR, &[left, right]) => {
                let (lanes, word) = (
                    source.mask().map(|lane| (lane as u32).into()).collect::<Vec<_>>(),
                    self.module.intern_type(Type::Integer(32)),
                );
                let mask = self.module.intern_type(Type::Vector(lanes.len() as u32, word));
                Instruction::Shuffle { left, right, mask: self.module.intern_constant(mask, Constant::Data(lanes)) }
            }
            (codes::ALLOCA, &[count]) => {
                Instruction::Allocate { ty: self.ty(source.allocated_type())?, count, alignment: source.alignment() }
            }
            (codes::LOAD, &[pointer]) => Instruction::Load { pointer, ty, alignment: source.alignment() },
            (codes::STORE, &[value, pointer]) => Instruction::Store { pointer, value, alignment: source.alignment() },
            (codes::ATOMICRMW, &[pointer, value]) => {
                Instruction::Atomic { code: source.atomic_operation(), pointer, value }
            }
            (codes::CMPXCHG, &[pointer, expected, value]) => Instruction::CompareExchange { pointer, expected, value },
            (codes::PHI, _) => {
                let sources = source.incoming().map(|(_, block)| blocks[&block]);
                Instruction::Phi { ty, incoming: operands.into_iter().zip(sources).collect() }
            }
            (codes::RET, _) => Instruction::Return(operands.first().copied()),
            (UNREACHABLE, _) => Instruction::Unreachable,
            _ => return Err(unsupported(source.text())),
        })
    }

    /// `fneg` is a subtraction from -0.
    fn negation(&mut self, right: Value, flags: u32) -> Instruction {
        const SUBTRACT: u32 = 1;

        let (lanes, scalar) =
            if let Type::Vector(lanes, scalar) = *self.module.ty(right.ty) { (lanes, scalar) } else { (1, right.ty) };
        let sign = if let Type::Float(bits) = *self.module.ty(scalar) { 1 << (bits - 1) } else { 0 };
        Instruction::Binary {
            code: SUBTRACT,
            left: self.module.intern_constant(right.ty, Constant::Data(vec![sign; lanes as usize])),
            right,
            flags,
        }
    }

    /// An `extractvalue`, or with a value an `insertvalue`.
    fn access_part(
        &self,
        aggregate: Value,
        indices: &[u32],
        value: Option<Value>,
        mut steps: Steps<'_>,
    ) -> Instruction {
        let mut levels = vec![aggregate];
        for &index in &indices[..indices.len() - 1] {
            let aggregate = levels[levels.len() - 1];
            let mut parts = self.module.ty(aggregate.ty).parts();
            let ty = if let Type::Struct { .. } = self.module.ty(aggregate.ty) {
                parts.nth(index as usize)
            } else {
                parts.next()
            };
            levels
                .push(steps.push(Instruction::Extract { aggregate, index }, ty.expect("LLVM has verified the index")));
        }
        let Some(value) = value else {
            return Instruction::Extract { aggregate: levels[levels.len() - 1], index: indices[indices.len() - 1] };
        };
        let insert = |value, (&aggregate, &index): (&Value, &u32)| {
            steps.push(Instruction::Insert { aggregate, value, index }, aggregate.ty)
        };
        Instruction::Insert {
            aggregate,
            value: levels[1..].iter().zip(&indices[1..]).rfold(value, insert),
            index: indices[0],
        }
    }

    fn call(&mut self, source: llvm::Value<'m>) -> Result<Instruction> {
        let ((signature, count), mut groups) = (source.called_type(), Vec::new());
        for (place, ty) in (1..=count).filter_map(|place| Some((place, source.copied_type(place)?))) {
            groups.push(AttributeGroup { place, attributes: vec![Attribute::Number(BY_VALUE, self.ty(ty)?.into())] });
        }
        Ok(Instruction::Call {
            signature: self.ty(signature)?,
            callee: self.value(source.operand(source.operand_count() - 1))?,
            arguments: (0..count).map(|index| self.value(source.operand(index))).collect::<Result<_>>()?,
            attributes: Some(self.attributes(groups)),
        })
    }

    fn branch(&mut self, source: llvm::Value<'m>, blocks: &Blocks<'m>) -> Result<Instruction> {
        let targets: Vec<_> = source.successors().map(|block| blocks[&block]).collect();
        Ok(match (source.opcode(), &targets[..]) {
            (codes::BR, &[target]) => Instruction::Jump(target),
            (codes::BR, &[then, otherwise]) => {
                Instruction::Branch { condition: self.value(source.operand(0))?, then, otherwise }
            }
            _ => {
                let case = |(index, &target)| Ok((self.value(source.case_value(index))?, target));
                let cases = (1..).zip(&targets[1..]).map(case).collect::<Result<_>>()?;
                Instruction::Switch { value: self.value(source.operand(0))?, default: targets[0], cases }
            }
        })
    }
}
