//! Functions and their instructions.

use super::metadata::Numbered;
use super::values::{alignment, cast_name, name};
use super::{Printer, attributes, linkage};
use crate::bitcode::{Attribute, BlockId, Body, Constant, FAST, Function, Instruction, Type, TypeId, Value, ValueId};
use crate::listing::{bindings, joined, set_bits, word};
use crate::program::annotated_properties;
use rustc_hash::FxHashMap;

/// DXC's name for each of DXIL's operations and for its arguments, a line for each opcode.
const OPERATIONS: &str = include_str!("../operations.txt");
const ANNOTATE_HANDLE: u64 = 216;

impl<'m> Printer<'m> {
    pub(super) fn function(&mut self, text: &mut String, function: &'m Function, place: u32) {
        let Type::Function { result, parameters } = self.module.ty(function.ty) else { return };
        let known = self.module.function_attributes(function.attributes).iter();
        let known = known.filter(|attribute| !matches!(attribute, Attribute::Text(..)));
        match self.budget.text(|| attributes::list(known)).as_str() {
            "" => put!(text, "\n"),
            known => put!(text, "\n; Function Attrs: {known}\n"),
        }
        function.body.as_ref().inspect(|body| self.enter(body, parameters.len()));
        let parameter = |(&ty, index): (&TypeId, u32)| {
            let name = function.body.as_ref().and(self.locals.get(index as usize));
            let name = name
                .filter(|name| !name.as_bytes()[1].is_ascii_digit())
                .map_or(String::new(), |name| format!(" {name}"));
            format!("{}{}{name}", self.ty(ty), self.attributes_at(function.attributes, index + 1))
        };
        let parameters = joined(parameters.iter().zip(0..).map(parameter), ", ");
        let keyword = if function.body.is_some() { "define" } else { "declare" };
        put!(
            text,
            "{}{}",
            format!("{keyword} {}", linkage(function.linkage)).trim_end(),
            self.attributes_at(function.attributes, 0)
        );
        put!(text, " {} {}({parameters})", self.ty(*result), self.symbol(ValueId::Function(place)));
        put!(text, "{}", self.group(function.attributes));
        if let Some(body) = &function.body {
            put!(text, " {{");
            self.blocks(text, body);
            put!(text, "}}");
        }
        put!(text, "\n");
    }

    /// Names the values and blocks of a function. Those without names are numbered in one sequence.
    fn enter(&mut self, body: &'m Body, parameters: usize) {
        let [values, blocks] = [&body.value_names, &body.block_names]
            .map(|names| names.iter().map(|(place, name)| (*place as usize, name)).collect::<FxHashMap<_, _>>());
        let mut numbers = 0..;
        let mut add = |names: &FxHashMap<_, &String>, list: &mut Vec<String>| {
            let text = names.get(&list.len()).map_or_else(|| joined(numbers.next(), ""), |text| name(text));
            list.push(format!("%{text}"));
        };
        (self.body, self.locals, self.labels) = (Some(body), Vec::new(), Vec::new());
        (0..parameters).for_each(|_| add(&values, &mut self.locals));
        for block in body.instructions.split_inclusive(|(instruction, _)| instruction.is_terminator()) {
            add(&blocks, &mut self.labels);
            block.iter().filter(|(_, result)| result.is_some()).for_each(|_| add(&values, &mut self.locals));
        }
    }

    fn blocks(&mut self, text: &mut String, body: &'m Body) {
        let mut predecessors = vec![Vec::new(); body.blocks as usize];
        let terminators = body.instructions.iter().filter(|(instruction, _)| instruction.is_terminator());
        for (block, (terminator, _)) in terminators.enumerate() {
            terminator.successors().into_iter().for_each(|target| predecessors[target as usize].push(block));
        }
        let locations: FxHashMap<_, _> = body.locations.iter().map(|at| (at.instruction, at)).collect();
        let mut attachments: Vec<_> = body.attachments.iter().collect();
        attachments.sort_by_key(|attachment| (attachment.instruction, attachment.kind));
        let mut attachments = attachments.into_iter().peekable();

        let results = body.instructions.iter().filter(|(_, result)| result.is_some()).count();
        let (mut local, mut block, mut starts_block) = (self.locals.len() - results, 0, true);
        for (place, (instruction, result)) in (0..).zip(&body.instructions) {
            if std::mem::replace(&mut starts_block, instruction.is_terminator()) {
                put!(text, "{}\n", self.label(block, &predecessors[block]));
                block += 1;
            }
            put!(text, "  ");
            if result.is_some() {
                put!(text, "{} = ", self.locals[local]);
                local += 1;
            }
            put!(text, "{}", self.instruction(instruction));
            let location = locations.get(&place);
            if let Some(&&at) = location {
                put!(text, ", !dbg {}", self.number_node(Numbered::of_location(at)));
            }
            while let Some(attachment) = attachments.next_if(|attachment| attachment.instruction == place) {
                self.number_metadata(attachment.node);
                let kind = self.budget.text(|| self.module.metadata_kinds[attachment.kind as usize].as_str());
                put!(text, ", !{kind} {}", self.metadata(Some(attachment.node)));
            }
            let line = location.filter(|at| at.line != 0).map(|at| format!(" ; line:{} col:{}", at.line, at.column));
            put!(text, "{}", self.variable_comment(instruction).or(line).unwrap_or_default());
            put!(text, "{}\n", self.operation_comment(instruction).unwrap_or_default());
        }
    }

    fn label(&self, block: usize, predecessors: &[usize]) -> String {
        let name = &self.labels[block][1..];
        let label = match name.starts_with(|first: char| first.is_ascii_digit()) {
            true if predecessors.is_empty() => String::new(),
            true => format!("\n; <label>:{name}"),
            false => format!("\n{name}:"),
        };
        let width = 49 + usize::from(!label.is_empty());
        match joined(predecessors.iter().rev().map(|&block| self.block_name(block as BlockId)), ", ") {
            _ if block == 0 => label,
            list if list.is_empty() => format!("{label:width$} ; No predecessors!"),
            list => format!("{label:width$} ; preds = {list}"),
        }
    }

    fn instruction(&mut self, instruction: &Instruction) -> String {
        let operands = |this: &Self| this.typed_list(&instruction.operands());
        match *instruction {
            Instruction::Binary { code, left, right, flags } | Instruction::Compare { code, left, right, flags } => {
                let keywords = keywords(instruction, code, flags, self.is_float(left.ty));
                format!("{keywords} {}, {}", self.typed(left), self.value(right))
            }
            Instruction::Cast { code, to, .. } => format!("{} {} to {}", cast_name(code), operands(self), self.ty(to)),
            Instruction::Select { .. } => format!("select {}", operands(self)),
            Instruction::Extract { index, .. } => format!("extractvalue {}, {index}", operands(self)),
            Instruction::Insert { index, .. } => format!("insertvalue {}, {index}", operands(self)),
            Instruction::ExtractElement { .. } => format!("extractelement {}", operands(self)),
            Instruction::InsertElement { .. } => format!("insertelement {}", operands(self)),
            Instruction::Shuffle { .. } => format!("shufflevector {}", operands(self)),
            Instruction::Call { signature, callee, ref arguments, attributes } => {
                self.call(signature, callee, arguments, attributes)
            }
            Instruction::Allocate { ty, count, alignment: bytes } => {
                let count =
                    if self.module.bits(count) == Some(1) { String::new() } else { format!(", {}", operands(self)) };
                format!("alloca {}{count}{}", self.ty(ty), alignment(bytes))
            }
            Instruction::Address(ref address) => {
                let (keyword, operands) = self.address(address);
                format!("{keyword} {operands}")
            }
            Instruction::Load { ty, alignment: bytes, .. } => {
                format!("load {}, {}{}", self.ty(ty), operands(self), alignment(bytes))
            }
            Instruction::Store { alignment: bytes, .. } => format!("store {}{}", operands(self), alignment(bytes)),
            Instruction::Atomic { code, .. } => {
                format!(
                    "atomicrmw {} {} seq_cst",
                    word("xchg add sub and nand or xor max min umax umin", code),
                    operands(self)
                )
            }
            Instruction::CompareExchange { .. } => format!("cmpxchg {} seq_cst seq_cst", operands(self)),
            Instruction::Phi { ty, ref incoming } => {
                let pair = |&(value, block): &(Value, BlockId)| {
                    format!("[ {}, {} ]", self.value(value), self.block_name(block))
                };
                format!("phi {} {}", self.ty(ty), joined(incoming.iter().map(pair), ", "))
            }
            Instruction::Jump(target) => format!("br {}", self.target(target)),
            Instruction::Branch { then, otherwise, .. } => {
                format!("br {}, {}, {}", operands(self), self.target(then), self.target(otherwise))
            }
            Instruction::Switch { value, default, ref cases } => {
                let cases =
                    cases.iter().map(|&(case, target)| format!("\n    {}, {}", self.typed(case), self.target(target)));
                format!("switch {}, {} [{}\n  ]", self.typed(value), self.target(default), joined(cases, ""))
            }
            Instruction::Return(None) => "ret void".to_owned(),
            Instruction::Return(Some(_)) => format!("ret {}", operands(self)),
            Instruction::Unreachable => "unreachable".to_owned(),
        }
    }

    fn target(&self, block: BlockId) -> String {
        format!("label {}", self.block_name(block))
    }

    fn block_name(&self, block: BlockId) -> &str {
        self.budget.text(|| self.labels[block as usize].as_str())
    }

    fn is_float(&self, ty: TypeId) -> bool {
        match *self.module.ty(ty) {
            Type::Vector(_, element) => self.is_float(element),
            ref other => matches!(other, Type::Float(_)),
        }
    }

    fn call(&mut self, signature: TypeId, callee: Value, arguments: &[Value], attributes: Option<u32>) -> String {
        for argument in arguments {
            if let ValueId::Metadata(id) = argument.id {
                self.number_metadata(id);
            }
        }
        let group = self.group(attributes);
        let argument = |(&value, place): (&Value, u32)| {
            format!("{}{} {}", self.ty(value.ty), self.attributes_at(attributes, place), self.value(value))
        };
        let arguments = joined(arguments.iter().zip(1..).map(argument), ", ");
        let result = self.ty(self.module.ty(signature).parts().next().unwrap_or(signature));
        format!("call{} {result} {}({arguments}){group}", self.attributes_at(attributes, 0), self.value(callee))
    }

    /// The arguments of a call, if the name of its callee starts so.
    pub(super) fn arguments<'i>(&self, instruction: &'i Instruction, prefix: &str) -> Option<&'i [Value]> {
        let Instruction::Call { callee: Value { id: ValueId::Function(place), .. }, arguments, .. } = instruction
        else {
            return None;
        };
        self.module.functions[*place as usize].name.starts_with(prefix).then_some(arguments)
    }

    /// `  ; Sin(value)`
    fn operation_comment(&self, instruction: &Instruction) -> Option<String> {
        let arguments = self.arguments(instruction, "dx.op.")?;
        let opcode = self.module.bits(*arguments.first()?)?;
        let Some(operation) = OPERATIONS.lines().nth(opcode as usize) else {
            return Some(format!("  ; invalid DXIL opcode #{opcode}"));
        };
        let resource =
            match arguments.get(2).filter(|_| opcode == ANNOTATE_HANDLE).and_then(|&value| self.module.constant(value))
            {
                Some(Constant::Aggregate(words)) if words.len() == 2 => {
                    let words = [0, 1].map(|index| self.module.bits(words[index]).unwrap_or(0) as u32);
                    annotated_properties(words)
                        .map_or("<invalid resource properties>".to_owned(), |found| bindings::description(&found))
                }
                _ => return Some(format!("  ; {operation}")),
            };
        Some(format!("  ; {operation}  resource: {resource}"))
    }
}

/// What comes before the operands of arithmetic or of a comparison.
fn keywords(instruction: &Instruction, code: u32, flags: u32, is_float: bool) -> String {
    const FIRST_INTEGER_PREDICATE: u32 = 32;

    let flags = match (is_float, code) {
        (true, _) if flags & 1 == 1 => " fast".to_owned(),
        (true, _) => {
            joined(set_bits((flags & FAST).into()).map(|bit| format!(" {}", word("fast nnan ninf nsz arcp", bit))), "")
        }
        (false, 0..=2 | 7) => ["", " nuw", " nsw", " nuw nsw"][flags as usize & 3].to_owned(),
        (false, _) => ["", " exact"][flags as usize & 1].to_owned(),
    };
    match (instruction, is_float) {
        (Instruction::Binary { .. }, true) => {
            format!("{}{flags}", word("fadd fsub fmul invalid fdiv invalid frem", code))
        }
        (Instruction::Binary { .. }, false) => {
            format!("{}{flags}", word("add sub mul udiv sdiv urem srem shl lshr ashr and or xor", code))
        }
        (_, true) => {
            format!("fcmp{flags} {}", word("false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true", code))
        }
        (_, false) => format!(
            "icmp {}",
            word("eq ne ugt uge ult ule sgt sge slt sle", code.wrapping_sub(FIRST_INTEGER_PREDICATE))
        ),
    }
}
