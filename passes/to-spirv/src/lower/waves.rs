//! Operations across the lanes of a wave or of a quad.

use super::build::constant_bits;
use super::{Lowering, unexpected};
use hlsl_ir::{Op, Result, Type, Value};
use hlsl_language::{Intrinsic as I, Keyword, Scalar, Stage};
use hlsl_spirv_dialect::{Core, GROUP_OPERATION, GroupOperation};
use spirv::{BuiltIn, Scope};

impl<'c> Lowering<'c, '_> {
    fn subgroup(&mut self, instruction: Core, operands: &[Value<'c>], ty: Type<'c>) -> Value<'c> {
        let scope = self.uint(Scope::Subgroup as u32);
        self.emit(instruction, &[&[scope], operands].concat(), ty)
    }

    /// The operands are the value, and perhaps a partition.
    fn combine(
        &mut self,
        instruction: Core,
        operation: GroupOperation,
        operands: &[Value<'c>],
        ty: Type<'c>,
    ) -> Value<'c> {
        let required = [self.uint(Scope::Subgroup as u32), operands[0]];
        let op = self.builder.create_with_optional(
            instruction,
            &required,
            &[("partition", operands.get(1).copied())],
            &[ty],
        );
        self.latest.insert(op).with(GROUP_OPERATION, operation).value()
    }

    pub fn subgroup_form(
        &mut self,
        op: Op<'c>,
        name: &str,
        operation: Option<&str>,
        operands: &[Value<'c>],
    ) -> Result<Value<'c>> {
        let (instruction, ty) = (Core::named(name).ok_or_else(|| unexpected(op))?, self.result_type(op)?);
        Ok(match (operation.and_then(GroupOperation::from_word), operands) {
            (Some(operation), _) => self.combine(instruction, operation, operands, ty),
            (_, &[value, lane]) if instruction == Core::GroupNonUniformQuadBroadcast => {
                self.read_quad_lane(value, lane)
            }
            _ => self.subgroup(instruction, operands, ty),
        })
    }

    /// A quad broadcast wants a constant lane before SPIR-V 1.5, and a uniform one after. HLSL wants neither.
    fn read_quad_lane(&mut self, value: Value<'c>, lane: Value<'c>) -> Value<'c> {
        if constant_bits(lane).is_some() {
            return self.subgroup(Core::GroupNonUniformQuadBroadcast, &[value, lane], value.ty());
        }
        let (own, mask) = (self.built_in_value(BuiltIn::SubgroupLocalInvocationId, Scalar::U32), self.uint(!3));
        let first = self.binary(Core::BitwiseAnd, own, mask);
        let source = self.binary(Core::BitwiseOr, first, lane);
        self.subgroup(Core::GroupNonUniformShuffle, &[value, source], value.ty())
    }

    pub fn is_helper_lane(&mut self) -> Value<'c> {
        let boolean = self.context.scalar(Scalar::Bool);
        if self.stage() != Stage::Pixel {
            return self.constant(boolean, &[0]);
        }
        if self.options.vulkan.environment.spirv_minor_version() < 6 {
            return self.emit(Core::IsHelperInvocationEXT, &[], boolean);
        }
        self.built_in_value(BuiltIn::HelperInvocation, Scalar::Bool)
    }

    pub fn custom_wave(&mut self, op: Op<'c>, intrinsic: I, operands: &[Value<'c>]) -> Result<Value<'c>> {
        let ty = self.result_type(op)?;
        let swap = |this: &mut Self, direction| {
            let direction = this.uint(direction);
            this.subgroup(Core::GroupNonUniformQuadSwap, &[operands[0], direction], ty)
        };
        let count = |this: &mut Self, operation| {
            let ballot = this.subgroup(Core::GroupNonUniformBallot, operands, this.context.vector(Scalar::U32, 4));
            this.combine(Core::GroupNonUniformBallotBitCount, operation, &[ballot], ty)
        };
        Ok(match intrinsic {
            I::WaveGetLaneCount => self.built_in_value(BuiltIn::SubgroupSize, Scalar::U32),
            I::WaveGetLaneIndex => self.built_in_value(BuiltIn::SubgroupLocalInvocationId, Scalar::U32),
            I::WaveActiveAllEqual => self.map_components(operands, ty, |this, component| {
                this.subgroup(Core::GroupNonUniformAllEqual, component, this.context.scalar(Scalar::Bool))
            }),
            I::WaveActiveCountBits => count(self, GroupOperation::Reduce),
            I::WavePrefixCountBits => count(self, GroupOperation::ExclusiveScan),
            I::QuadReadAcrossX => swap(self, 0),
            I::QuadReadAcrossY => swap(self, 1),
            I::QuadReadAcrossDiagonal => swap(self, 2),
            _ => return Err(self.error(format!("'{}' is not supported for SPIR-V", intrinsic.row().name))),
        })
    }
}
