//! Decorations, and what each can decorate.

use crate::inline::Given;
use crate::requirements;
use crate::writer::{Id, Words, Writer, string};
use hlsl_ir::Result;
use hlsl_language::Scalar;
use hlsl_spirv_dialect::{Annotation, Storage};
use rspirv::dr::Operand;
use rspirv::grammar::OperandKind;
use spirv::{BuiltIn, Decoration, ExecutionModel, Op as Code};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Target {
    Variable(Storage),
    Struct,
    Member(u32),
}

/// The number of literals of the decorations that most modules have. They need nothing, so the grammar stays unread.
fn common_literals(decoration: Decoration) -> Option<usize> {
    use Decoration::*;
    match decoration {
        Block | BufferBlock | RowMajor | ColMajor | NonWritable | RelaxedPrecision => Some(0),
        Flat | NoPerspective | Centroid => Some(0),
        DescriptorSet | Binding | Location | Component | Offset | MatrixStride => Some(1),
        _ => None,
    }
}

fn can_decorate(decoration: Decoration, target: Target) -> bool {
    use {Decoration::*, Storage::*};
    let (is_member, is_variable) = (matches!(target, Target::Member(_)), matches!(target, Target::Variable(_)));
    let is_in = |storages: &[Storage]| matches!(target, Target::Variable(storage) if storages.contains(&storage));
    match decoration {
        Block | BufferBlock => target == Target::Struct,
        RowMajor | ColMajor | MatrixStride => is_member,
        DescriptorSet | Binding => is_in(&[UniformConstant, Storage::Uniform, StorageBuffer, TileImage]),
        InputAttachmentIndex => is_in(&[UniformConstant]),
        NonWritable | NonReadable => is_member || is_in(&[UniformConstant, Storage::Uniform, StorageBuffer]),
        BuiltIn => is_in(&[Input, Output]),
        Index => is_in(&[Output]),
        PerVertexKHR => is_member || is_in(&[Input]),
        Flat | NoPerspective | Centroid | Sample | Patch | Invariant | Component | PerPrimitiveEXT => {
            is_member || is_in(&[Input, Output])
        }
        Location => {
            let buffers = [UniformConstant, Storage::Uniform, StorageBuffer, PushConstant];
            !is_in(&buffers) && !is_in(&[Private, Workgroup, TaskPayload])
        }
        Aliased | AliasedPointer | RestrictPointer | NonUniform | CounterBuffer => is_variable,
        Decoration::Uniform | UniformId | NoContraction => is_variable,
        // These are for types, constants, functions and the results of instructions.
        SpecId | ArrayStride | ArrayStrideIdEXT | GLSLShared | GLSLPacked | LinkageAttributes => false,
        FPRoundingMode | FPFastMathMode | NoSignedWrap | NoUnsignedWrap => false,
        _ => true,
    }
}

/// Whether an input or an output of a stage can have a decoration that others can.
pub(crate) fn suits_stage(decoration: Decoration, model: ExecutionModel, storage: Storage) -> bool {
    use Decoration::*;
    match decoration {
        Flat | NoPerspective | Centroid | Sample => !matches!(
            (model, storage),
            (ExecutionModel::Vertex, Storage::Input) | (ExecutionModel::Fragment, Storage::Output)
        ),
        Index | PerVertexKHR => model == ExecutionModel::Fragment,
        Patch => matches!(
            (model, storage),
            (ExecutionModel::TessellationControl, Storage::Output)
                | (ExecutionModel::TessellationEvaluation, Storage::Input)
        ),
        _ => true,
    }
}

pub(crate) fn built_in_of(decoration: &Annotation<'_, Decoration>) -> Option<BuiltIn> {
    decoration.text.filter(|_| decoration.kind == Decoration::BuiltIn)?.parse().ok()
}

impl<'c> Writer<'c, '_> {
    /// Checks and writes a decoration of a variable or a struct, or of a member of the struct.
    pub fn decoration(&mut self, id: Id, target: Target, decoration: &Annotation<'c, Decoration>) -> Result {
        let Annotation { kind, ref numbers, text } = *decoration;
        if !can_decorate(kind, target) {
            let what = match target {
                Target::Variable(storage) => format!("a variable in {storage} storage"),
                Target::Struct => "a struct".to_owned(),
                Target::Member(_) => "a member".to_owned(),
            };
            return Err(self.error(format!("'{kind:?}' cannot decorate {what}")));
        }
        let (head, plain, textual): (&[u32], _, _) = match target {
            Target::Member(index) => (&[id, index, kind as u32], Code::MemberDecorate, Code::MemberDecorateString),
            _ => (&[id, kind as u32], Code::Decorate, Code::DecorateString),
        };
        if common_literals(kind) == Some(numbers.len()) && text.is_none() {
            self.decorations.add_parts(plain, &[head, numbers]);
            return Ok(());
        }
        if let Some(built_in) = built_in_of(decoration) {
            self.decorations.add_parts(plain, &[head, &[built_in as u32]]);
            return Ok(());
        }
        let (capability, extension) = requirements::of_decoration(kind);
        self.require(capability)?;
        self.require_extension(extension)?;
        if let (Decoration::CounterBuffer, Some(name)) = (kind, text) {
            let (_, counter) = self.symbol(name)?;
            self.decorations.add_parts(Code::DecorateId, &[head, &[counter]]);
        } else if self.check_decoration(target, decoration)? {
            let word = self.context.scalar(Scalar::U32);
            let ids = numbers.iter().map(|&number| self.constant(word, &mut &[number.into()][..]));
            let ids = ids.collect::<Result<Words>>()?;
            self.decorations.add_parts(Code::DecorateId, &[head, &ids]);
        } else if let Some(text) = text {
            self.require_extension(Some(requirements::HLSL_FUNCTIONALITY))?;
            self.decorations.add_parts(textual, &[head, &string(text), numbers]);
        } else {
            self.decorations.add_parts(plain, &[head, numbers]);
        }
        Ok(())
    }

    /// Holds a decoration to the grammar, and says whether its numbers stand for the ids of constants.
    fn check_decoration(&mut self, target: Target, decoration: &Annotation<'c, Decoration>) -> Result<bool> {
        let (owner, enumerant) =
            (format!("the decoration '{:?}'", decoration.kind), Operand::Decoration(decoration.kind));
        let expected = enumerant.additional_operands();
        let takes_ids =
            expected.iter().any(|operand| matches!(operand.kind, OperandKind::IdRef | OperandKind::IdScope));
        if takes_ids && (matches!(target, Target::Member(_)) || decoration.kind == Decoration::CounterBuffer) {
            return Err(self.error(format!("{owner} needs an id that inline SPIR-V cannot give here")));
        }
        if takes_ids {
            let version = if decoration.kind == Decoration::UniformId { 4 } else { 2 };
            self.requirements.since(version, &owner).map_err(|text| self.error(text))?;
        }
        let numbers =
            decoration.numbers.iter().map(|&word| if takes_ids { Given::Declaration } else { Given::Word(word) });
        let given: Vec<_> = decoration.text.map(|_| Given::Text).into_iter().chain(numbers).collect();
        self.match_operands(&owner, &expected, &given)?;
        if requirements::of_decoration(decoration.kind) == (None, None) {
            self.need_enumerant(&owner, &enumerant);
        }
        if matches!(decoration.kind, Decoration::Coherent | Decoration::Volatile) {
            self.needs.older_memory_model.get_or_insert(self.location);
        }
        Ok(takes_ids)
    }
}
