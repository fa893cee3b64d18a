//! What the code of one function needs: of its caller's stage, of the shader model, and of other libraries.
//!
//! The validator works this out again from the bitcode, so it is read from there, and by opcodes.

use crate::bitcode::{Body, Constant, Instruction, Module, Type, Value, ValueId};
use crate::flags::ShaderFlags;
use crate::numbers::{DEVICE_FENCE, GROUPSHARED_ADDRESS_SPACE};
use hlsl_language::{Keyword, Stage, Stage::*};
use std::collections::BTreeSet;

const GROUPS: &[Stage] = &[Library, Compute, Mesh, Amplification, Node];
const QUADS: &[Stage] = &[Library, Pixel, Compute, Mesh, Amplification, Node];

/// Whether an operation samples, asks for a level of detail or derives, with the derivatives of its quad.
fn has_derivatives(opcode: u32) -> bool {
    matches!(opcode, 60 | 61 | 64 | 81 | 83..=86 | 255)
}

/// The stages that the validator says may have an operation. `Library` stands for an exported function.
pub(crate) fn stages_of(opcode: u32) -> &'static [Stage] {
    match opcode {
        _ if has_derivatives(opcode) => QUADS,
        // `QuadReadLaneAt`, `QuadOp` and `QuadVote`.
        122 | 123 | 222 => QUADS,
        // The render target's samples, `Discard`, coverage, and the evaluation of inputs.
        76 | 77 | 82 | 87..=92 | 137 => &[Pixel],
        // The numbers of a thread.
        93..=96 => &[Compute, Mesh, Amplification, Node],
        // Streams and `GSInstanceID`.
        97..=100 => &[Geometry],
        // Tessellation, and then `PrimitiveID` and `ViewID`.
        103 | 104 => &[Hull, Domain],
        105 => &[Domain],
        106 | 107 => &[Hull],
        108 => &[Geometry, Hull, Domain],
        138 => &[Vertex, Hull, Domain, Geometry, Pixel, Mesh],
        // The system values of a primitive, of a ray and of the launch.
        141..=143 | 149..=152 | 161 | 213 => &[Library, Intersection, AnyHit, ClosestHit],
        144 | 147 | 148 | 153 | 154 => &[Library, Intersection, AnyHit, ClosestHit, Miss],
        145 | 146 => &[Library, RayGeneration, Intersection, AnyHit, ClosestHit, Miss, Callable],
        // The two ends of an any-hit shader, and then `TraceRay`, `ReportHit` and `CallShader`.
        155 | 156 => &[AnyHit],
        157 => &[Library, RayGeneration, ClosestHit, Miss],
        158 => &[Library, Intersection],
        159 => &[Library, RayGeneration, ClosestHit, Miss, Callable],
        // The outputs and the payload of a mesh, and then `DispatchMesh`.
        168..=172 => &[Mesh],
        173 => &[Amplification],
        // Sampler feedback with derivatives.
        174 | 175 => &[Library, Pixel],
        // Records and the outputs of nodes.
        238..=243 | 246..=253 => &[Node],
        // The start locations of a draw.
        256 | 257 => &[Vertex],
        _ => Stage::ALL,
    }
}

/// The minor number of the first shader model that has an operation, or that linking can rewrite it for.
fn model_of(opcode: u32) -> u32 {
    match opcode {
        137 | 138 => 1,
        141..=159 | 161 => 3,
        162..=164 => 4,
        165..=215 => 5,
        218..=221 => 6,
        223..=225 => 7,
        238..=243 | 245..=257 => 8,
        _ => 0,
    }
}

/// The same for the features that a function uses.
pub(super) fn model_of_features(features: u64) -> u32 {
    // The bits of the `SFI0` part.
    const FIRST_MODELS: [(&[u32], u32); 7] = [
        (&[31, 32], 8),
        (&[29, 30], 7),
        (&[22, 23, 25, 26, 28], 6),
        (&[20], 5),
        (&[19], 4),
        (&[18], 2),
        (&[16, 17], 1),
    ];
    FIRST_MODELS.iter().find(|(bits, _)| bits.iter().any(|bit| features >> bit & 1 != 0)).map_or(0, |&(_, minor)| minor)
}

pub(super) fn mask(stages: &[Stage]) -> u32 {
    stages.iter().fold(0, |mask, stage| mask | 1 << stage.index())
}

pub(super) struct Needs {
    /// A bit for each stage that may call it.
    pub(super) stages: u32,
    pub(super) model: u32,
    pub(super) has_derivatives: bool,
    pub(super) has_group: bool,
    /// Places among the module's globals, and among its functions.
    pub(super) globals: BTreeSet<u32>,
    pub(super) externals: BTreeSet<u32>,
}

impl Needs {
    pub(super) fn of(module: &Module, body: &Body) -> Self {
        let mut needs = Self {
            stages: mask(Stage::ALL),
            model: 0,
            has_derivatives: false,
            has_group: false,
            globals: BTreeSet::new(),
            externals: BTreeSet::new(),
        };
        for (instruction, result) in &body.instructions {
            instruction.operands().into_iter().for_each(|operand| needs.note_operand(module, operand));
            let Instruction::Call { callee: Value { id: ValueId::Function(callee), .. }, arguments, .. } = instruction
            else {
                continue;
            };
            let name = &module.functions[*callee as usize].name;
            if name.starts_with("dx.op.") {
                let numbers: Vec<_> = arguments.iter().map(|&it| module.bits(it).unwrap_or(0) as u32).collect();
                needs.note_operation(&numbers, result.is_some_and(|ty| *module.ty(ty) == Type::Integer(64)));
            } else if !name.starts_with("llvm.") {
                needs.externals.insert(*callee);
            }
        }
        needs
    }

    fn note_operand(&mut self, module: &Module, operand: Value) {
        self.has_group |=
            matches!(module.ty(operand.ty), Type::Pointer { address_space: GROUPSHARED_ADDRESS_SPACE, .. });
        match (operand.id, module.constant(operand)) {
            (ValueId::Global(index), _) => _ = self.globals.insert(index),
            (_, Some(Constant::Address(address))) => self.note_operand(module, address.operands[0]),
            (_, Some(&Constant::Cast(_, pointer))) => self.note_operand(module, pointer),
            _ => {}
        }
    }

    /// `arguments` has the opcode first, and 0 for all that is not constant.
    fn note_operation(&mut self, arguments: &[u32], is_wide: bool) {
        const ATOMIC: u32 = 78;
        const COMPARE_EXCHANGE: u32 = 79;

        let opcode = arguments[0];
        self.stages &= mask(stages_of(opcode));
        self.model =
            self.model.max(if is_wide && matches!(opcode, ATOMIC | COMPARE_EXCHANGE) { 6 } else { model_of(opcode) });
        self.has_derivatives |= has_derivatives(opcode);
        self.note_barrier(arguments);
    }

    fn note_barrier(&mut self, arguments: &[u32]) {
        const BARRIER: u32 = 80;
        const BY_MEMORY_TYPE: u32 = 244;
        const BY_MEMORY_HANDLE: u32 = 245;
        const BY_RECORD_HANDLE: u32 = 246;
        const RESOURCE_MEMORY: u32 = 1;
        const GROUPSHARED_MEMORY: u32 = 2;
        const NODE_MEMORY: u32 = 12;
        const ALL_MEMORY: u32 = 15;
        const GROUP_SYNC: u32 = 1;
        const GROUP_SEMANTICS: u32 = 3;

        let (needs_group, needs_node) = match *arguments {
            [BARRIER, mode] => (mode != DEVICE_FENCE, false),
            [BY_MEMORY_TYPE, memory, semantics] => {
                // `ALL_MEMORY` stands for what the stage has.
                let named = if memory == ALL_MEMORY { 0 } else { memory };
                let is_fence =
                    memory & GROUPSHARED_MEMORY != 0 || memory & RESOURCE_MEMORY != 0 && semantics > GROUP_SYNC;
                let has_old_form = named & NODE_MEMORY == 0 && (is_fence || semantics & GROUP_SYNC != 0);
                self.model = self.model.max(if has_old_form { 0 } else { 8 });
                (named & GROUPSHARED_MEMORY != 0 || semantics & GROUP_SEMANTICS != 0, named & NODE_MEMORY != 0)
            }
            [BY_MEMORY_HANDLE | BY_RECORD_HANDLE, _, semantics] => (semantics & GROUP_SEMANTICS != 0, false),
            _ => return,
        };
        self.has_group |= needs_group;
        match (needs_node, needs_group) {
            (true, _) => self.stages &= mask(&[Library, Node]),
            (_, true) => self.stages &= mask(GROUPS),
            _ => {}
        }
    }

    /// The features of the `SFI0` part, with two more that only functions have.
    pub(super) fn features(&self, flags: ShaderFlags) -> u64 {
        const USES_DERIVATIVES: u32 = 40;
        const REQUIRES_GROUP: u32 = 41;

        flags.features()
            | u64::from(self.has_derivatives) << USES_DERIVATIVES
            | u64::from(self.has_group) << REQUIRES_GROUP
    }
}
