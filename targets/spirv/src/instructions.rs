//! The instructions inside a block. All rows are written by one rule: ids, then literals, then image operands.

use crate::declarations::not_lowered;
use crate::types::{descriptor, is_uniform_buffer};
use crate::writer::{Id, Words, Writer, string};
use crate::{limits, requirements};
use hlsl_ir::{Op, Result, Value};
use hlsl_spirv_dialect::*;
use spirv::{
    Capability, Decoration, Dim, ImageFormat, ImageOperands, MemoryAccess, NonsemanticDebugprintfOp, Op as Code,
};

/// The length of an `OpVariable` with no initializer.
const VARIABLE_WORDS: usize = 4;

impl<'c> Writer<'c, '_> {
    /// The id of a value. Those that stand outside functions are written when they are first used.
    pub fn value(&mut self, value: Value<'c>) -> Result<Id> {
        if let Some(&id) = self.values.get(&value) {
            return Ok(id);
        }
        let id = match value.definition().and_then(|op| Some((op, op.kind()?))) {
            Some((op, Spirv::Constant)) => self.constant(value.ty(), &mut op.get(VALUE))?,
            Some((op, Spirv::AddressOf | Spirv::Specialized)) => self.symbol(op.get(SYMBOL))?.1,
            // The rest are `Undef`, or come from a join that nothing reaches.
            _ => self.undefined(value.ty())?,
        };
        self.values.insert(value, id);
        Ok(id)
    }

    pub fn ids(&mut self, values: &[Value<'c>]) -> Result<Words> {
        values.iter().map(|&value| self.value(value)).collect()
    }

    pub fn instruction(&mut self, op: Op<'c>) -> Result {
        if let Some(instruction) = op.kind::<Core>() {
            self.require_for(op, instruction)?;
            let operands = self.operands(op)?;
            match instruction {
                Core::CompositeConstruct => self.check_limit(limits::PARTS, operands.len())?,
                Core::AccessChain => self.check_limit(limits::INDICES, operands.len() - 1)?,
                _ => {}
            }
            return self.write(op, instruction.opcode(), &[], &operands);
        }
        if let Some(instruction) = op.kind::<Glsl>() {
            let interpolates = op.named_operand("input").is_some();
            self.require(interpolates.then_some(Capability::InterpolationFunction))?;
            let (set, operands) = (self.instruction_set("GLSL.std.450"), self.ids(&op.operands())?);
            return self.write(op, Code::ExtInst, &[set, instruction.opcode() as u32], &operands);
        }
        match op.kind() {
            Some(Spirv::Constant | Spirv::Undef | Spirv::AddressOf | Spirv::Specialized | Spirv::DebugVariable) => {}
            Some(Spirv::Variable) => {
                let result = self.result(op)?;
                self.locals.add_parts(Code::Variable, &[&result, &[Storage::Function.class() as u32]]);
                self.check_limit(limits::LOCAL_VARIABLES, self.locals.words.len() / VARIABLE_WORDS)?;
            }
            Some(Spirv::Inline) => self.inline_instruction(op)?,
            Some(Spirv::DebugPrintf) => self.print(op)?,
            _ => return Err(not_lowered(op)),
        }
        Ok(())
    }

    fn write(&mut self, op: Op<'c>, code: Code, head: &[u32], operands: &[u32]) -> Result {
        let result = if op.result_count() == 1 { Some(self.result(op)?) } else { None };
        self.code.add_parts(code, &[result.as_slice().as_flattened(), head, operands]);
        Ok(())
    }

    /// The ids of a result's type and of the result, which gets its decorations.
    pub fn result(&mut self, op: Op<'c>) -> Result<[Id; 2]> {
        let (ty, id) = (self.type_id(op.value().ty())?, self.fresh());
        self.values.insert(op.value(), id);
        let decorations = [
            (RELAXED_PRECISION, Decoration::RelaxedPrecision),
            (NO_CONTRACTION, Decoration::NoContraction),
            (NON_UNIFORM, Decoration::NonUniform),
        ];
        for (_, decoration) in decorations.into_iter().filter(|&(key, _)| op.has(key)) {
            self.decorate(id, decoration, &[]);
        }
        Ok([ty, id])
    }

    fn operands(&mut self, op: Op<'c>) -> Result<Words> {
        let (info, mut words) = (op.info(), self.ids(&op.operands())?);
        if info.optional_operands.is_empty() {
            words.extend(op.try_get(INDICES).unwrap_or_default().iter().map(|&index| index as u32));
            words.extend(op.try_get(ALIGNED).into_iter().flat_map(|bytes| [MemoryAccess::ALIGNED.bits(), bytes]));
        } else if let Some(operation) = op.try_get(GROUP_OPERATION) {
            words.insert(1, self.group_operation(operation)? as u32);
        } else if words.len() > info.operands.len() {
            words.insert(info.operands.len(), self.image_operands(op)?.bits());
        }
        Ok(words)
    }

    fn group_operation(&mut self, operation: GroupOperation) -> Result<spirv::GroupOperation> {
        Ok(match operation {
            GroupOperation::Reduce => spirv::GroupOperation::Reduce,
            GroupOperation::ExclusiveScan => spirv::GroupOperation::ExclusiveScan,
            GroupOperation::PartitionedExclusiveScan => {
                self.require([Capability::GroupNonUniformPartitionedNV])?;
                spirv::GroupOperation::PartitionedExclusiveScanNV
            }
        })
    }

    fn image_operands(&mut self, op: Op<'c>) -> Result<ImageOperands> {
        const BITS: [(&str, ImageOperands, Option<Capability>); 8] = [
            ("Bias", ImageOperands::BIAS, None),
            ("Lod", ImageOperands::LOD, None),
            ("GradX", ImageOperands::GRAD, None),
            ("ConstOffset", ImageOperands::CONST_OFFSET, None),
            ("Offset", ImageOperands::OFFSET, Some(Capability::ImageGatherExtended)),
            ("ConstOffsets", ImageOperands::CONST_OFFSETS, Some(Capability::ImageGatherExtended)),
            ("Sample", ImageOperands::SAMPLE, None),
            ("MinLod", ImageOperands::MIN_LOD, Some(Capability::MinLod)),
        ];
        let mut mask = ImageOperands::NONE;
        for (_, bit, capability) in BITS.into_iter().filter(|(name, ..)| op.named_operand(name).is_some()) {
            mask |= bit;
            self.require(capability)?;
        }
        Ok(mask)
    }

    fn require_for(&mut self, op: Op<'c>, instruction: Core) -> Result {
        self.require(requirements::of_instruction(instruction).iter().copied())?;
        if op.has(NON_UNIFORM) {
            self.require([Capability::ShaderNonUniform].into_iter().chain(non_uniform_indexing(op)))?;
        }
        let has_no_format = || {
            let image = Image::of(op.operand(0).ty());
            image.is_some_and(|image| image.format == ImageFormat::Unknown && image.dimension != Dim::DimSubpassData)
        };
        self.require(match instruction {
            Core::ImageRead | Core::ImageSparseRead if has_no_format() => {
                Some(Capability::StorageImageReadWithoutFormat)
            }
            Core::ImageWrite if has_no_format() => Some(Capability::StorageImageWriteWithoutFormat),
            _ if op.named_operand("scope").is_some() && op.named_operand("pointer").is_some() => {
                op.value().ty().as_scalar().filter(|scalar| scalar.bits() == 64).map(|_| Capability::Int64Atomics)
            }
            _ => None,
        })
    }

    fn print(&mut self, op: Op<'c>) -> Result {
        self.require_extension(Some(requirements::NON_SEMANTIC))?;
        let (set, values) = (self.instruction_set("NonSemantic.DebugPrintf"), self.ids(&op.operands())?);
        let ((void, _), format, id) = (self.void(), self.fresh(), self.fresh());
        self.strings.add_parts(Code::String, &[&[format], &string(op.get(FORMAT))]);
        self.code.add_parts(
            Code::ExtInst,
            &[&[void, id, set, NonsemanticDebugprintfOp::DebugPrintf as u32, format], &values],
        );
        Ok(())
    }
}

/// The capability that an access chain into an array of descriptors needs if its index is not uniform.
fn non_uniform_indexing(op: Op<'_>) -> Option<Capability> {
    let base =
        op.is(Core::AccessChain).then(|| op.operand(0)).filter(|base| base.defined_by(Spirv::AddressOf).is_some())?;
    let (ty, storage) = pointee_of(base.ty())?;
    Some(match descriptor(ty)? {
        SpirvType::Struct { .. } if is_uniform_buffer(ty, storage) => Capability::UniformBufferArrayNonUniformIndexing,
        SpirvType::Struct { .. } => Capability::StorageBufferArrayNonUniformIndexing,
        SpirvType::AccelerationStructure => return None,
        SpirvType::Image(image) => match (image.dimension, image.storage) {
            (Dim::DimSubpassData, _) => Capability::InputAttachmentArrayNonUniformIndexing,
            (Dim::DimBuffer, true) => Capability::StorageTexelBufferArrayNonUniformIndexing,
            (Dim::DimBuffer, false) => Capability::UniformTexelBufferArrayNonUniformIndexing,
            (_, true) => Capability::StorageImageArrayNonUniformIndexing,
            (_, false) => Capability::SampledImageArrayNonUniformIndexing,
        },
        _ => Capability::SampledImageArrayNonUniformIndexing,
    })
}
