//! A module's instructions, found by their ids.

use rspirv::dr::{Instruction, Operand};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Decoration, Op};
use std::cell::Cell;

/// How many parts of types a module may have described.
const MOST_PARTS: u32 = 1 << 22;

/// An id, or a member of the struct with that id.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Subject(pub(super) u32, pub(super) Option<u32>);

impl From<u32> for Subject {
    fn from(id: u32) -> Self {
        Self(id, None)
    }
}

pub(super) struct Module<'m> {
    instructions: &'m [Instruction],
    /// The place of each id's instruction.
    places: FxHashMap<u32, usize>,
    names: FxHashMap<Subject, &'m str>,
    decorations: FxHashMap<(Subject, Decoration), &'m [Operand]>,
    /// How many more parts of types may be described. A few structs that hold each other can stand for billions.
    pub(super) budget: Cell<u32>,
}

pub(super) fn word(line: &Instruction, index: usize) -> Option<u32> {
    match *line.operands.get(index)? {
        Operand::IdRef(word) | Operand::LiteralBit32(word) => Some(word),
        _ => None,
    }
}

pub(super) fn text(line: &Instruction, index: usize) -> Option<&str> {
    match line.operands.get(index)? {
        Operand::LiteralString(text) => Some(text),
        _ => None,
    }
}

impl<'m> Module<'m> {
    pub(super) fn new(instructions: &'m [Instruction]) -> Self {
        let places =
            instructions.iter().enumerate().filter_map(|(place, line)| Some((line.result_id?, place))).collect();
        let (mut names, mut decorations) = (FxHashMap::default(), FxHashMap::default());
        for line in instructions {
            let (subject, rest) = match (line.class.opcode, &line.operands[..]) {
                (Op::Name | Op::Decorate | Op::DecorateId | Op::DecorateString, [Operand::IdRef(id), rest @ ..]) => {
                    (Subject(*id, None), rest)
                }
                (
                    Op::MemberName | Op::MemberDecorate,
                    [Operand::IdRef(id), Operand::LiteralBit32(member), rest @ ..],
                ) => (Subject(*id, Some(*member)), rest),
                _ => continue,
            };
            match rest {
                [Operand::LiteralString(name)] => _ = names.insert(subject, name.as_str()),
                [Operand::Decoration(decoration), rest @ ..] => _ = decorations.insert((subject, *decoration), rest),
                _ => {}
            }
        }
        Self { instructions, places, names, decorations, budget: Cell::new(MOST_PARTS) }
    }

    pub(super) fn all(&self, opcode: Op) -> impl Iterator<Item = &'m Instruction> + use<'m> {
        self.instructions.iter().filter(move |line| line.class.opcode == opcode)
    }

    pub(super) fn definition(&self, id: u32) -> Option<&'m Instruction> {
        self.places.get(&id).map(|&place| &self.instructions[place])
    }

    /// The definition of an operand, if it comes earlier. So a walk through types ends.
    pub(super) fn operand(&self, line: &Instruction, index: usize) -> Option<&'m Instruction> {
        let (own, place) = (self.places.get(&line.result_id?)?, self.places.get(&word(line, index)?)?);
        (place < own).then(|| &self.instructions[*place])
    }

    /// What a variable holds.
    pub(super) fn pointee(&self, variable: &Instruction) -> Option<&'m Instruction> {
        self.operand(self.definition(variable.result_type?)?, 1)
    }

    pub(super) fn name(&self, subject: Subject) -> &'m str {
        self.names.get(&subject).copied().unwrap_or_default()
    }

    pub(super) fn decoration(&self, subject: Subject, decoration: Decoration) -> Option<&'m [Operand]> {
        self.decorations.get(&(subject, decoration)).copied()
    }

    pub(super) fn has(&self, subject: Subject, decoration: Decoration) -> bool {
        self.decoration(subject, decoration).is_some()
    }

    pub(super) fn number(&self, subject: Subject, decoration: Decoration) -> Option<u32> {
        match self.decoration(subject, decoration)? {
            [Operand::LiteralBit32(number) | Operand::IdRef(number)] => Some(*number),
            _ => None,
        }
    }

    /// The bits of a scalar constant, or of a specialization constant's default.
    pub(super) fn constant(&self, id: u32) -> Option<u64> {
        let line = self.definition(id)?;
        match (line.class.opcode, &line.operands[..]) {
            (Op::SpecConstantTrue, _) => Some(1),
            (Op::SpecConstantFalse, _) => Some(0),
            (Op::Constant | Op::SpecConstant, [Operand::LiteralBit32(bits)]) => Some((*bits).into()),
            (Op::Constant | Op::SpecConstant, [Operand::LiteralBit64(bits)]) => Some(*bits),
            _ => None,
        }
    }

    /// The length of an `OpTypeArray`.
    pub(super) fn length(&self, array: &Instruction) -> Option<u32> {
        self.constant(word(array, 1)?)?.try_into().ok()
    }

    /// The ids that a function names, itself or through the functions that it calls.
    pub(super) fn reached(&self, function: u32) -> FxHashSet<u32> {
        let (mut reached, mut pending) = (FxHashSet::default(), vec![function]);
        while let Some(id) = pending.pop() {
            let lines = self.places.get(&id).map_or(&[][..], |&place| &self.instructions[place..]);
            if lines.first().is_some_and(|first| first.class.opcode == Op::Function) {
                let body = lines.iter().take_while(|line| line.class.opcode != Op::FunctionEnd);
                let ids = body.flat_map(|line| &line.operands).filter_map(Operand::id_ref_any);
                pending.extend(ids.filter(|&id| reached.insert(id)));
            }
        }
        reached
    }
}
