//! Restates a function's instructions. Blocks must come after those that dominate them.

use super::pointers::Adjustment;
use super::{Illegal, Legalizer, Result};
use crate::bitcode::{Attachment, BITCAST, BlockId, Body, Constant, FAST, Instruction, Type, TypeId, Value, ValueId};
use crate::debug::Trace;
use crate::llvm::{self, codes};
use rustc_hash::FxHashMap;

/// The last of the `atomicrmw` operations that LLVM 3.7 has, which kept their numbers.
const UNSIGNED_MINIMUM: u32 = 10;

/// The body of `function`, unless it is only declared.
pub(super) fn body<'m>(
    legalizer: &mut Legalizer<'m>,
    function: llvm::Value<'m>,
    trace: Option<&mut Trace<'_>>,
) -> Result<Option<Body>> {
    let blocks: FxHashMap<_, _> = function.blocks().zip(0..).collect();
    if blocks.is_empty() {
        return Ok(None);
    }
    let body = Body { blocks: blocks.len() as u32, ..Body::default() };
    let mut this = BodyLegalizer { legalizer, blocks, body, results: 0, phis: Vec::new() };
    this.declare_parameters(function)?;
    let mut places = Vec::new();
    for source in function.blocks().flat_map(llvm::Block::instructions) {
        let mut ty = this.legalizer.ty(source.ty())?;
        let instruction = this.instruction(source, &mut ty)?;
        this.attach_metadata(source)?;
        places.extend(trace.is_some().then_some(this.body.instructions.len() as u32));
        let result = this.push(instruction, ty);
        this.legalizer.values.insert(source, result);
    }
    this.fill_phis()?;
    trace.into_iter().for_each(|trace| trace.renumber(&places));
    Ok(Some(this.body))
}

pub(crate) fn binary_code(opcode: codes::Opcode) -> Option<u32> {
    Some(match opcode {
        codes::ADD | codes::FADD => 0,
        codes::SUB | codes::FSUB => 1,
        codes::MUL | codes::FMUL => 2,
        codes::UDIV => 3,
        codes::SDIV | codes::FDIV => 4,
        codes::UREM => 5,
        codes::SREM | codes::FREM => 6,
        codes::SHL => 7,
        codes::LSHR => 8,
        codes::ASHR => 9,
        codes::AND => 10,
        codes::OR => 11,
        codes::XOR => 12,
        _ => return None,
    })
}

pub(crate) fn cast_code(opcode: codes::Opcode) -> Option<u32> {
    Some(match opcode {
        codes::TRUNC => 0,
        codes::ZEXT => 1,
        codes::SEXT => 2,
        codes::FPTOUI => 3,
        codes::FPTOSI => 4,
        codes::UITOFP => 5,
        codes::SITOFP => 6,
        codes::FPTRUNC => 7,
        codes::FPEXT => 8,
        codes::BITCAST => BITCAST,
        _ => return None,
    })
}

fn flags(source: llvm::Value<'_>) -> u32 {
    if source.is_fast() { FAST } else { 0 }
}

struct BodyLegalizer<'a, 'm> {
    legalizer: &'a mut Legalizer<'m>,
    blocks: FxHashMap<llvm::Block<'m>, BlockId>,
    body: Body,
    results: u32,
    /// The places of the phis, whose operands may come later than they do.
    phis: Vec<(usize, llvm::Value<'m>)>,
}

impl<'m> BodyLegalizer<'_, 'm> {
    fn declare_parameters(&mut self, function: llvm::Value<'m>) -> Result<()> {
        let pointer = self.legalizer.value(function)?;
        let signature = self.legalizer.pointee(pointer).map(|(ty, _)| self.legalizer.module.types[ty as usize].clone());
        let Some(Type::Function { parameters, .. }) = signature else { return Err(Illegal(function.text())) };
        for (parameter, ty) in function.parameters().zip(parameters) {
            self.legalizer.values.insert(parameter, Value { id: ValueId::Local(self.results), ty });
            self.results += 1;
        }
        Ok(())
    }

    fn push(&mut self, instruction: Instruction, ty: TypeId) -> Value {
        let result = Value { id: ValueId::Local(self.results), ty };
        let has_result = self.legalizer.module.types[ty as usize] != Type::Void;
        self.results += u32::from(has_result);
        self.body.instructions.push((instruction, has_result.then_some(ty)));
        result
    }

    fn operand(&mut self, source: llvm::Value<'m>, index: u32) -> Result<Value> {
        self.legalizer.value(source.operand(index))
    }

    /// An operand as a pointer to exactly the type that is accessed through it.
    fn pointer_operand(&mut self, source: llvm::Value<'m>, index: u32, accessed: TypeId) -> Result<Value> {
        let mut pointer = self.operand(source, index)?;
        while let Some((adjustment, ty)) = self.legalizer.adjustment(pointer, accessed) {
            pointer = match (adjustment, pointer.id) {
                (Adjustment::FirstElement(address), ValueId::Local(_)) => self.push(Instruction::Address(address), ty),
                (Adjustment::Cast, ValueId::Local(_)) => {
                    self.push(Instruction::Cast { code: BITCAST, value: pointer, to: ty }, ty)
                }
                (Adjustment::FirstElement(address), _) => {
                    self.legalizer.module.intern_constant(ty, Constant::Address(address))
                }
                (Adjustment::Cast, _) => self.legalizer.module.intern_constant(ty, Constant::Cast(BITCAST, pointer)),
            };
        }
        Ok(pointer)
    }

    /// Restates `source`, and makes `ty` precise if its result is a pointer.
    fn instruction(&mut self, source: llvm::Value<'m>, ty: &mut TypeId) -> Result<Instruction> {
        match source.opcode() {
            codes::ALLOCA => {
                let allocated = self.legalizer.ty(source.allocated_type())?;
                *ty = self.legalizer.pointer_type(allocated, 0);
                Ok(Instruction::Allocate {
                    ty: allocated,
                    count: self.operand(source, 0)?,
                    alignment: source.alignment(),
                })
            }
            codes::GETELEMENTPTR => {
                let address;
                (address, *ty) = self.legalizer.address(source)?;
                Ok(Instruction::Address(address))
            }
            codes::CALL => self.call(source, ty),
            _ if matches!(self.legalizer.module.types[*ty as usize], Type::Pointer { .. }) => {
                Err(Illegal(source.text()))
            }
            codes::LOAD | codes::STORE | codes::ATOMICRMW | codes::CMPXCHG => self.access(source, *ty),
            codes::RET | codes::BR | codes::SWITCH => self.terminator(source),
            _ => self.computation(source, *ty),
        }
    }

    fn call(&mut self, source: llvm::Value<'m>, ty: &mut TypeId) -> Result<Instruction> {
        let count = source.operand_count() - 1;
        let callee = self.operand(source, count)?;
        let (signature, _) = self.legalizer.pointee(callee).ok_or_else(|| Illegal(source.text()))?;
        if let Type::Function { result, .. } = self.legalizer.module.types[signature as usize] {
            *ty = result;
        }
        let arguments = (0..count).map(|index| self.operand(source, index)).collect::<Result<_>>()?;
        Ok(Instruction::Call { signature, callee, arguments, attributes: None })
    }

    fn computation(&mut self, source: llvm::Value<'m>, ty: TypeId) -> Result<Instruction> {
        let opcode = source.opcode();
        if let Some(code) = binary_code(opcode) {
            let (left, right) = (self.operand(source, 0)?, self.operand(source, 1)?);
            return Ok(Instruction::Binary { code, left, right, flags: flags(source) });
        }
        if let Some(code) = cast_code(opcode) {
            return Ok(Instruction::Cast { code, value: self.operand(source, 0)?, to: ty });
        }
        Ok(match opcode {
            codes::ICMP | codes::FCMP => {
                let (left, right) = (self.operand(source, 0)?, self.operand(source, 1)?);
                Instruction::Compare { code: source.predicate(), left, right, flags: flags(source) }
            }
            codes::SELECT => Instruction::Select {
                condition: self.operand(source, 0)?,
                then: self.operand(source, 1)?,
                otherwise: self.operand(source, 2)?,
            },
            codes::EXTRACTVALUE if source.indices().len() == 1 => {
                Instruction::Extract { aggregate: self.operand(source, 0)?, index: source.indices()[0] }
            }
            codes::EXTRACTELEMENT => {
                Instruction::ExtractElement { vector: self.operand(source, 0)?, index: self.operand(source, 1)? }
            }
            codes::INSERTELEMENT => Instruction::InsertElement {
                vector: self.operand(source, 0)?,
                value: self.operand(source, 1)?,
                index: self.operand(source, 2)?,
            },
            codes::PHI => {
                self.phis.push((self.body.instructions.len(), source));
                Instruction::Phi { ty, incoming: Vec::new() }
            }
            _ => return Err(Illegal(source.text())),
        })
    }

    fn access(&mut self, source: llvm::Value<'m>, ty: TypeId) -> Result<Instruction> {
        let alignment = source.alignment();
        Ok(match source.opcode() {
            codes::LOAD => Instruction::Load { pointer: self.pointer_operand(source, 0, ty)?, ty, alignment },
            codes::STORE => {
                let value = self.operand(source, 0)?;
                Instruction::Store { pointer: self.pointer_operand(source, 1, value.ty)?, value, alignment }
            }
            codes::ATOMICRMW if source.atomic_operation() <= UNSIGNED_MINIMUM => Instruction::Atomic {
                code: source.atomic_operation(),
                pointer: self.pointer_operand(source, 0, ty)?,
                value: self.operand(source, 1)?,
            },
            codes::CMPXCHG => {
                let (expected, value) = (self.operand(source, 1)?, self.operand(source, 2)?);
                Instruction::CompareExchange { pointer: self.pointer_operand(source, 0, value.ty)?, expected, value }
            }
            _ => return Err(Illegal(source.text())),
        })
    }

    fn terminator(&mut self, source: llvm::Value<'m>) -> Result<Instruction> {
        let targets: Vec<_> = source.successors().map(|block| self.blocks[&block]).collect();
        Ok(match (source.opcode(), targets.as_slice()) {
            (codes::RET, []) if source.operand_count() == 0 => Instruction::Return(None),
            (codes::RET, []) => Instruction::Return(Some(self.operand(source, 0)?)),
            (codes::BR, &[target]) => Instruction::Jump(target),
            (codes::BR, &[then, otherwise]) => {
                Instruction::Branch { condition: self.operand(source, 0)?, then, otherwise }
            }
            (codes::SWITCH, &[default, ref others @ ..]) => {
                let case = |(index, &target)| Ok((self.legalizer.value(source.case_value(index))?, target));
                let cases = (1..).zip(others).map(case).collect::<Result<_>>()?;
                Instruction::Switch { value: self.operand(source, 0)?, default, cases }
            }
            _ => return Err(Illegal(source.text())),
        })
    }

    /// Gives the metadata of `source` to the instruction that comes next.
    fn attach_metadata(&mut self, source: llvm::Value<'m>) -> Result<()> {
        if !source.has_metadata() {
            return Ok(());
        }
        for (source_kind, name) in self.legalizer.attached_kinds {
            if let Some(node) = source.attached(source_kind) {
                self.body.attachments.push(Attachment {
                    instruction: self.body.instructions.len() as u32,
                    kind: self.legalizer.module.metadata_kinds.insert_full(name.to_owned()).0 as u32,
                    node: self.legalizer.metadata(node)?,
                });
            }
        }
        Ok(())
    }

    fn fill_phis(&mut self) -> Result<()> {
        for &(place, source) in &self.phis {
            if let (Instruction::Phi { incoming, .. }, _) = &mut self.body.instructions[place] {
                for (value, block) in source.incoming() {
                    incoming.push((self.legalizer.value(value)?, self.blocks[&block]));
                }
            }
        }
        Ok(())
    }
}
