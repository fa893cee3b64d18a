//! Operations across the lanes of a subgroup or a quad.

use crate::Expression;
use crate::function::Function;
use hlsl_ir::{Result, Value};
use hlsl_language::Intrinsic as I;
use naga::{CollectiveOperation, Direction, GatherMode, SubgroupOperation as S};

impl<'c> Function<'_, 'c, '_> {
    pub(crate) fn subgroup_gather(&mut self, mode: GatherMode, argument: Expression) -> Result<Value<'c>> {
        let (intrinsic, lane, from_own) = match mode {
            GatherMode::BroadcastFirst => (I::WaveReadLaneFirst, None, None),
            GatherMode::Broadcast(lane) | GatherMode::Shuffle(lane) => (I::WaveReadLaneAt, Some(lane), None),
            GatherMode::ShuffleDown(distance) => (I::WaveReadLaneAt, Some(distance), Some(I::Add)),
            GatherMode::ShuffleUp(distance) => (I::WaveReadLaneAt, Some(distance), Some(I::Sub)),
            GatherMode::ShuffleXor(mask) => (I::WaveReadLaneAt, Some(mask), Some(I::Xor)),
            GatherMode::QuadBroadcast(lane) => (I::QuadReadLaneAt, Some(lane), None),
            GatherMode::QuadSwap(Direction::X) => (I::QuadReadAcrossX, None, None),
            GatherMode::QuadSwap(Direction::Y) => (I::QuadReadAcrossY, None, None),
            GatherMode::QuadSwap(Direction::Diagonal) => (I::QuadReadAcrossDiagonal, None, None),
        };
        let mut operands = self.values([argument])?;
        operands.extend(lane.map(|lane| self.unsigned(lane)).transpose()?);
        if let Some(operator) = from_own {
            let own = self.apply(I::WaveGetLaneIndex, &[]);
            operands[1] = self.apply(operator, &[own, operands[1]]);
        }
        self.try_apply(intrinsic, &operands)
    }

    pub(crate) fn subgroup_collective(
        &mut self,
        operation: S,
        extent: CollectiveOperation,
        argument: Expression,
    ) -> Result<Value<'c>> {
        let (value, reduces) = (self.value(argument)?, extent == CollectiveOperation::Reduce);
        let intrinsic = match (operation, reduces) {
            (S::All, true) => I::WaveActiveAllTrue,
            (S::Any, true) => I::WaveActiveAnyTrue,
            (S::Add, true) => I::WaveActiveSum,
            (S::Mul, true) => I::WaveActiveProduct,
            (S::Min, true) => I::WaveActiveMin,
            (S::Max, true) => I::WaveActiveMax,
            (S::And, true) => I::WaveActiveBitAnd,
            (S::Or, true) => I::WaveActiveBitOr,
            (S::Xor, true) => I::WaveActiveBitXor,
            (S::Add, false) => I::WavePrefixSum,
            (S::Mul, false) => I::WavePrefixProduct,
            _ => return Err(self.unit.unsupported(format!("a subgroup scan with {operation:?}"))),
        };
        let (scalar, is_bitwise) = (value.scalar(), matches!(operation, S::And | S::Or | S::Xor));
        let operand = self.builder.cast(value, if is_bitwise { scalar.unsigned() } else { scalar });
        let mut result = self.try_apply(intrinsic, &[operand])?;
        if extent == CollectiveOperation::InclusiveScan {
            result = self.apply(if operation == S::Add { I::Add } else { I::Mul }, &[result, value]);
        }
        Ok(self.builder.cast(result, scalar))
    }
}
