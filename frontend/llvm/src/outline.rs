//! What is worked out once for a function, however often it is called.

use crate::{Result, dxil, malformed};
use hlsl_dxil::bitcode::{BlockId, Body, Instruction, Module, Type, Value, ValueId};
use hlsl_dxil::program::Node;
use hlsl_structurize::{Block, Structure, structurize};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// What the metadata of an instruction says.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Mark {
    Precise,
    NonUniform,
    Branch,
    Flatten,
    NoUnroll,
}

pub(crate) struct Outline {
    /// The places of each block's instructions.
    pub blocks: Vec<Range<usize>>,
    pub graph: Vec<Block>,
    pub structure: Structure,
    /// For each instruction, the number that its result has, or would have.
    pub locals: Vec<u32>,
    /// For each local value, a bit for each field that is extracted from it. Any other use sets all.
    pub fields_used: Vec<u32>,
    /// What an edge gives to the phis of its target, in order.
    pub arguments: FxHashMap<(usize, usize), Vec<Value>>,
    pub marks: FxHashSet<(usize, Mark)>,
    /// The headers of the loops that ask not to be unrolled.
    pub rolled: FxHashSet<usize>,
}

impl Outline {
    pub fn of(source: &Module, body: &Body, parameters: usize) -> Result<Self> {
        let (mut blocks, mut locals, mut count) = (Vec::<Range<usize>>::new(), Vec::new(), parameters as u32);
        for (place, (instruction, result)) in body.instructions.iter().enumerate() {
            locals.push(count);
            count += u32::from(result.is_some());
            if instruction.is_terminator() {
                blocks.push(blocks.last().map_or(0, |last| last.end)..place + 1);
            }
        }
        let graph: Vec<_> = blocks.iter().map(|range| node(source, &body.instructions[range.clone()])).collect();
        if graph.is_empty() || graph.iter().flat_map(|block| &block.successors).any(|&next| next >= graph.len()) {
            return Err(malformed("a block is missing"));
        }
        let marks = marks(source, body);
        let latches = blocks.iter().zip(&graph).filter(|(range, _)| marks.contains(&(range.end - 1, Mark::NoUnroll)));
        Ok(Self {
            structure: structurize(&graph),
            rolled: latches.flat_map(|(_, block)| block.successors.iter().copied()).collect(),
            fields_used: fields_used(body, count as usize),
            arguments: arguments(body, &blocks),
            blocks,
            graph,
            locals,
            marks,
        })
    }
}

fn node(source: &Module, instructions: &[(Instruction, Option<u32>)]) -> Block {
    let mut seen = FxHashSet::<BlockId>::default();
    let targets = instructions.last().into_iter().flat_map(|(terminator, _)| terminator.successors());
    Block {
        successors: targets.filter(|&target| seen.insert(target)).map(|target| target as usize).collect(),
        convergent: instructions.iter().any(|(instruction, _)| is_convergent(source, instruction)),
    }
}

fn is_convergent(source: &Module, instruction: &Instruction) -> bool {
    let Instruction::Call { callee: Value { id: ValueId::Function(callee), .. }, arguments, .. } = instruction else {
        return false;
    };
    let name = &source.functions[*callee as usize].name;
    if name.starts_with(dxil::PREFIX) {
        return arguments.first().and_then(|&opcode| source.bits(opcode)).is_some_and(dxil::is_convergent);
    }
    !name.starts_with("llvm.")
        || ["llvm.dx.wave", "llvm.dx.dd", "llvm.dx.group.memory"].iter().any(|start| name.starts_with(start))
}

fn fields_used(body: &Body, count: usize) -> Vec<u32> {
    let mut used = vec![0; count];
    for (instruction, _) in &body.instructions {
        let fields = if let Instruction::Extract { index: index @ ..32, .. } = instruction { 1 << index } else { !0 };
        for operand in instruction.operands() {
            if let ValueId::Local(local) = operand.id
                && let Some(used) = used.get_mut(local as usize)
            {
                *used |= fields;
            }
        }
    }
    used
}

fn arguments(body: &Body, blocks: &[Range<usize>]) -> FxHashMap<(usize, usize), Vec<Value>> {
    let mut arguments = FxHashMap::<_, Vec<_>>::default();
    for (to, range) in blocks.iter().enumerate() {
        for (number, (instruction, _)) in body.instructions[range.clone()].iter().enumerate() {
            let Instruction::Phi { incoming, .. } = instruction else { break };
            for &(value, from) in incoming {
                // A switch may have several edges to one block.
                let given = arguments.entry((from as usize, to)).or_default();
                given.extend((given.len() == number).then_some(value));
            }
        }
    }
    arguments
}

fn marks(source: &Module, body: &Body) -> FxHashSet<(usize, Mark)> {
    let mark = |kind: u32, node: Node| match source.metadata_kinds.get_index(kind as usize)?.as_str() {
        "dx.precise" => Some(Mark::Precise),
        "dx.nonuniform" => Some(Mark::NonUniform),
        "dx.controlflow.hints" => {
            [Mark::Branch, Mark::Flatten].get(node.word(2).ok()?.checked_sub(1)? as usize).copied()
        }
        "llvm.loop" => {
            node.nodes().any(|hint| hint.text(0) == Ok("llvm.loop.unroll.disable")).then_some(Mark::NoUnroll)
        }
        _ => None,
    };
    let marked = body.attachments.iter().map(|attached| {
        Some((attached.instruction as usize, mark(attached.kind, Node::new(source, Some(attached.node)))?))
    });
    marked.flatten().collect()
}

/// The body of a function and the types of its parameters, unless it is only declared.
pub(crate) fn definition(source: &Module, function: u32) -> Option<(&Body, &[u32])> {
    let function = &source.functions[function as usize];
    let Type::Function { parameters, .. } = source.ty(function.ty) else { return None };
    Some((function.body.as_ref()?, parameters))
}
