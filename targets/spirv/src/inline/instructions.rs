//! Instructions, capabilities, extensions and execution modes.

use super::Given;
use super::operands::is_constant;
use crate::requirements;
use crate::writer::{Words, Writer, string};
use hlsl_ir::inline_spirv::{Field, INSTRUCTION_SET, OPCODE};
use hlsl_ir::property::NAME;
use hlsl_ir::{Op, Result};
use rspirv::dr::Operand;
use rspirv::grammar::{self, INSTRUCTION_TABLE, LogicalOperand, OperandKind, OperandQuantifier};
use spirv::{Capability, ExecutionMode, Op as Code};

/// Why an instruction cannot stand among the others of a block, if it cannot.
fn misplacement(instruction: &grammar::Instruction<'_>) -> Option<&'static str> {
    use Code::*;
    const DECLARING: [&str; 7] =
        ["Constant", "SpecConstant", "Source", "Decorat", "Member", "GroupDecorate", "GroupMember"];
    Some(match instruction.opcode {
        code if grammar::reflect::is_block_terminator(code) => "the compiler makes all control flow",
        Label | Phi | LoopMerge | SelectionMerge => "the compiler makes all control flow",
        Function | FunctionParameter | FunctionEnd | FunctionCall => "the compiler makes all functions",
        ExtInst | ExtInstWithForwardRefsKHR | ExtInstImport => "give vk::ext_instruction the name of the set",
        Variable | UntypedVariableKHR => "declare a variable with vk::ext_storage_class",
        _ if instruction.opname.starts_with("Type") => "declare a type with vk::SpirvType",
        Name | String | Line | ModuleProcessed | MemoryModel | EntryPoint => "it belongs outside functions",
        _ if DECLARING.iter().any(|start| instruction.opname.starts_with(start)) => "it belongs outside functions",
        _ if instruction.opname.starts_with("ImageSparseSampleProj") => "it is reserved",
        _ => return None,
    })
}

/// The capability of an atomic instruction whose grammar leaves it to the width of the number.
fn of_atomic(code: Code, bits: u32) -> Option<Capability> {
    use Capability::*;
    Some(match (code, bits) {
        (Code::AtomicFAddEXT, 16) => AtomicFloat16AddEXT,
        (Code::AtomicFAddEXT, 32) => AtomicFloat32AddEXT,
        (Code::AtomicFAddEXT, 64) => AtomicFloat64AddEXT,
        (Code::AtomicFMinEXT | Code::AtomicFMaxEXT, 16) => AtomicFloat16MinMaxEXT,
        (Code::AtomicFMinEXT | Code::AtomicFMaxEXT, 32) => AtomicFloat32MinMaxEXT,
        (Code::AtomicFMinEXT | Code::AtomicFMaxEXT, 64) => AtomicFloat64MinMaxEXT,
        _ => return None,
    })
}

impl<'c> Writer<'c, '_> {
    pub fn inline_instruction(&mut self, op: Op<'c>) -> Result {
        let (opcode, fields) = (op.get(OPCODE), Field::all(op));
        let (mut words, mut given) = (Words::new(), Vec::new());
        for &field in &fields {
            match field {
                Field::Value(value) | Field::Reference(value) => words.push(self.value(value)?),
                Field::Word(word) => words.push(word),
                Field::Text(text) => words.extend(string(text)),
            }
            given.push(match field {
                Field::Value(value) | Field::Reference(value) => Given::Value(value),
                Field::Word(word) => Given::Word(word),
                Field::Text(_) => Given::Text,
            });
        }
        let result = (op.result_count() == 1).then(|| self.result(op)).transpose()?;
        if let Some(name) = op.try_get(INSTRUCTION_SET) {
            self.check_extended(op, name, &given)?;
            let result = result.unwrap_or_else(|| [self.void().0, self.fresh()]);
            let set = self.instruction_set(name);
            self.code.add_parts(Code::ExtInst, &[&result, &[set, opcode], &words]);
            return Ok(());
        }
        match (Code::from_u32(opcode), &fields[..]) {
            (Some(Code::Capability), &[Field::Word(number)]) if result.is_none() => {
                let unknown = || self.error(format!("SPIR-V has no capability {number}"));
                let capability = Capability::from_u32(number).ok_or_else(unknown)?;
                self.need("this", &[capability], &[]);
            }
            (Some(Code::Extension), &[Field::Text(name)]) => {
                self.requirements.named_extension(name).map_err(|text| self.error(text))?;
            }
            (Some(code @ (Code::ExecutionMode | Code::ExecutionModeId)), [Field::Word(_), ..]) if result.is_none() => {
                self.inline_mode(op, code, &given[1..], &words)?;
            }
            (Some(code @ (Code::Capability | Code::Extension | Code::ExecutionMode | Code::ExecutionModeId)), _) => {
                return Err(self.error(format!("'Op{code:?}' has a wrong operand or a result")));
            }
            (code, _) => {
                match code {
                    Some(code) => self.check_instruction(op, code, &given)?,
                    None => self.need_newer_extension(&format!("opcode {opcode}")),
                }
                self.code.add_raw(opcode, &[result.as_slice().as_flattened(), &words]);
            }
        }
        Ok(())
    }

    fn check_result(&self, op: Op<'c>, owner: &str, has_result: bool) -> Result {
        match (has_result, op.result_count()) {
            (true, 0) => Err(self.error(format!("{owner} has a result, so its function cannot be void"))),
            (false, 1) => Err(self.error(format!("{owner} has no result, so its function must be void"))),
            _ => Ok(()),
        }
    }

    fn check_instruction(&mut self, op: Op<'c>, code: Code, given: &[Given<'c>]) -> Result {
        let instruction = INSTRUCTION_TABLE.get(code);
        let owner = format!("'Op{}'", instruction.opname);
        let has = |kind| instruction.operands.iter().any(|operand| operand.kind == kind);
        let declares = (has(OperandKind::IdResult) && !has(OperandKind::IdResultType)).then_some("it is a declaration");
        if let Some(reason) = misplacement(instruction).or(declares) {
            return Err(self.error(format!("{owner} cannot be an inline instruction: {reason}")));
        }
        if matches!(code, Code::CopyLogical | Code::PtrEqual | Code::PtrNotEqual | Code::PtrDiff) {
            self.requirements.since(4, &owner).map_err(|text| self.error(text))?;
        }
        self.check_result(op, &owner, has(OperandKind::IdResult))?;
        self.match_operands(&owner, instruction.operands, given)?;

        if instruction.capabilities.contains(&Capability::DotProduct) {
            let of_input = match op.operand(0).ty().lanes() {
                Some(1) => Capability::DotProductInput4x8BitPacked,
                Some(_) => Capability::DotProductInputAll,
                None => Capability::DotProductInput4x8Bit,
            };
            self.need(&owner, &[of_input], &[]);
        }
        // The number is the result, or else what is stored.
        let number = op.results().pop().or(op.operands().pop()).and_then(|value| value.ty().as_scalar());
        let number = number.filter(|_| instruction.opname.starts_with("Atomic"));
        let is_wide = number.is_some_and(|scalar| scalar.is_integer() && scalar.bits() == 64);
        self.require(is_wide.then_some(Capability::Int64Atomics))?;
        match (number.and_then(|scalar| of_atomic(code, scalar.bits())), requirements::of_opcode(code)) {
            (Some(capability), _) => self.need(&owner, &[capability], instruction.extensions),
            (None, []) => self.need(&owner, instruction.capabilities, instruction.extensions),
            (None, own) => own.iter().for_each(|&capability| self.need(&owner, &[capability], &[])),
        }
        Ok(())
    }

    fn check_extended(&mut self, op: Op<'c>, set: &str, given: &[Given<'c>]) -> Result {
        const IDS: &[LogicalOperand] =
            &[LogicalOperand { kind: OperandKind::IdRef, quantifier: OperandQuantifier::ZeroOrMore }];

        let (opcode, is_semantic) = (op.get(OPCODE), !set.starts_with("NonSemantic."));
        self.require_extension((!is_semantic).then_some(requirements::NON_SEMANTIC))?;
        let Some(table) = grammar::ext_inst_table(set) else {
            if is_semantic {
                self.need_newer_extension(&format!("instruction set '{set}'"));
                return Ok(());
            }
            return self.match_operands("a non-semantic instruction", IDS, given);
        };
        if set.starts_with("OpenCL.") || set.contains("DebugInfo") {
            return Err(self.error(format!("a shader cannot use the instructions of '{set}'")));
        }
        let unknown = || self.error(format!("'{set}' has no instruction {opcode}"));
        let instruction = table.lookup_opcode(opcode).ok_or_else(unknown)?;
        let owner = format!("'{}'", instruction.opname);
        self.need(&owner, instruction.capabilities, instruction.extensions);
        self.check_result(op, &owner, is_semantic || op.result_count() == 1)?;
        self.match_operands(&owner, instruction.operands, given)
    }

    /// `words` start with the mode, and `given` has what follows it.
    fn inline_mode(&mut self, op: Op<'c>, code: Code, given: &[Given<'c>], words: &[u32]) -> Result {
        if !op.each_operand().all(is_constant) {
            return Err(self.error("the operands of an execution mode must be constants or specialization constants"));
        }
        let unknown = || self.error(format!("SPIR-V has no execution mode {}", words[0]));
        let mode = ExecutionMode::from_u32(words[0]).ok_or_else(unknown)?;
        let (owner, enumerant) = (format!("the execution mode '{mode:?}'"), Operand::ExecutionMode(mode));
        self.match_operands(&owner, &enumerant.additional_operands(), given)?;
        self.need_enumerant(&owner, &enumerant);
        let since = match (code, mode) {
            (Code::ExecutionMode, _) => 0,
            _ if given.is_empty() => return Err(self.error(format!("{owner} takes no ids"))),
            (_, ExecutionMode::LocalSizeId) => 6,
            _ => 2,
        };
        self.requirements.since(since, &owner).map_err(|text| self.error(text))?;
        let (_, function) = self.symbol(op.function().map_or("", |function| function.get(NAME)))?;
        self.modes.add_once(code, &[&[function], words].concat());
        Ok(())
    }
}
