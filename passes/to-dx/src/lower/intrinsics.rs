//! Operators and intrinsics. Most take the form that their row in the intrinsic table names.

use super::node::barrier_flags;
use super::{Lowering, scalar_of};
use hlsl_dx_dialect::{Instruction, Operation, Predicate, constant_of};
use hlsl_ir::{Op, Result, Value, Values};
use hlsl_language::intrinsic::DxForm;
use hlsl_language::{Intrinsic, Keyword, Scalar};
use smallvec::{SmallVec, smallvec};

// The immediates of `Unpack4x8` and `Pack4x8`.
const UNSIGNED_BYTES: u32 = 0;
const SIGNED_BYTES: u32 = 1;
const TRUNCATE: u32 = 0;
const CLAMP_UNSIGNED: u32 = 1;
const CLAMP_SIGNED: u32 = 2;

impl<'c> Lowering<'_, 'c> {
    pub(super) fn intrinsic(&mut self, op: Op<'c>, intrinsic: Intrinsic) -> Result<Values<'c>> {
        let row = intrinsic.row();
        let scalar =
            if op.operand_count() == 0 { Scalar::U32 } else { scalar_of(op.operand(row.signature.generic_operand())) };
        let operands: SmallVec<[_; 8]> =
            op.operands().iter().flat_map(|operand| &self.values[operand]).copied().collect();
        let no_form = || {
            op.error(format!(
                "'{}' of {scalar} has no form in DXIL",
                if row.name.is_empty() { row.op } else { row.name }
            ))
        };
        Ok(match row.dx(scalar).ok_or_else(no_form)? {
            // The quotient is undefined, and may never be computed, but the validator refuses the instruction.
            DxForm::Instruction("udiv" | "sdiv") if constant_of(operands[1]) == Some(0) => {
                smallvec![self.builder.constant(scalar, 0)]
            }
            DxForm::Instruction(name) => {
                smallvec![self.builder.instruction(Instruction::named(name).ok_or_else(no_form)?, &operands)]
            }
            DxForm::Compare(name) => {
                smallvec![self.builder.compare(
                    Predicate::from_word(name).ok_or_else(no_form)?,
                    operands[0],
                    operands[1]
                )]
            }
            DxForm::Operation(name, extra) => {
                let immediates: SmallVec<[u32; 2]> = extra.iter().map(|&immediate| immediate.into()).collect();
                self.call(op, Operation::named(name).ok_or_else(no_form)?, &operands, &immediates)
            }
            DxForm::Custom => self.custom(op, intrinsic, &operands)?.ok_or_else(no_form)?,
        })
    }

    /// An operation whose results are those of `op`.
    fn call(&self, op: Op<'c>, operation: Operation, operands: &[Value<'c>], immediates: &[u32]) -> Values<'c> {
        let overload = op.results().first().map_or(Scalar::U32, |&result| scalar_of(result));
        self.builder.operation(operation, overload, operands, immediates).results()
    }

    fn custom(&mut self, op: Op<'c>, intrinsic: Intrinsic, operands: &[Value<'c>]) -> Result<Option<Values<'c>>> {
        let call = |operation, immediates: &[u32]| self.call(op, operation, operands, immediates);
        // DXIL takes the sum first.
        let accumulate = |operation| {
            let (factors, sum) = operands.split_at(operands.len() - 1);
            self.call(op, operation, &[sum, factors].concat(), &[])
        };
        Ok(Some(match intrinsic {
            Intrinsic::Bitcast => smallvec![self.builder.bitcast(operands[0], scalar_of(op.value()))],
            Intrinsic::SplitDouble => call(Operation::SplitDouble, &[]),
            Intrinsic::Dot => match operands.len() / 2 {
                1 => smallvec![self.builder.instruction(Instruction::FloatMultiply, operands)],
                length => call([Operation::Dot2, Operation::Dot3, Operation::Dot4][length - 2], &[]),
            },
            Intrinsic::Dot2Add => accumulate(Operation::Dot2AddHalf),
            Intrinsic::Dot4AddI8Packed => accumulate(Operation::Dot4AddI8Packed),
            Intrinsic::Dot4AddU8Packed => accumulate(Operation::Dot4AddU8Packed),
            Intrinsic::UnpackU8U16 | Intrinsic::UnpackU8U32 => call(Operation::Unpack4x8, &[UNSIGNED_BYTES]),
            Intrinsic::UnpackS8S16 | Intrinsic::UnpackS8S32 => call(Operation::Unpack4x8, &[SIGNED_BYTES]),
            Intrinsic::PackU8 => call(Operation::Pack4x8, &[TRUNCATE]),
            Intrinsic::PackClampU8 => call(Operation::Pack4x8, &[CLAMP_UNSIGNED]),
            Intrinsic::PackClampS8 => call(Operation::Pack4x8, &[CLAMP_SIGNED]),
            Intrinsic::WaveActiveBallot => call(Operation::WaveActiveBallot, &[]),
            Intrinsic::WaveMatch => self.wave_match(op, operands),
            Intrinsic::QuadAny => smallvec![self.quad_vote(operands[0], Instruction::Or)],
            Intrinsic::QuadAll => smallvec![self.quad_vote(operands[0], Instruction::And)],
            Intrinsic::Barrier => {
                let flags: Vec<_> = operands.iter().map(|&flags| barrier_flags(op, flags)).collect::<Result<_>>()?;
                self.call(op, Operation::BarrierByMemoryType, &[], &flags)
            }
            // A status has been checked already, where it was read.
            Intrinsic::CheckAccessFullyMapped => {
                smallvec![self.builder.convert(operands[0], Scalar::U32, Scalar::Bool)]
            }
            Intrinsic::GetRenderTargetSamplePosition => call(Operation::RenderTargetGetSamplePosition, &[]),
            Intrinsic::DiscardIf => self.discard(operands[0]),
            Intrinsic::IsHelperLane => smallvec![self.is_helper_lane()],
            Intrinsic::EvaluateAttributeAtSample => self.evaluate(op, Operation::EvalSampleIndex)?,
            Intrinsic::EvaluateAttributeCentroid => self.evaluate(op, Operation::EvalCentroid)?,
            Intrinsic::EvaluateAttributeSnapped => self.evaluate(op, Operation::EvalSnapped)?,
            Intrinsic::GetAttributeAtVertex => self.evaluate(op, Operation::AttributeAtVertex)?,
            _ => return Ok(None),
        }))
    }

    /// The lanes in which every component matches.
    fn wave_match(&self, op: Op<'c>, components: &[Value<'c>]) -> Values<'c> {
        let both = |(a, b)| self.builder.instruction(Instruction::And, &[a, b]);
        let masks = components.iter().map(|&component| self.call(op, Operation::WaveMatch, &[component], &[]));
        masks.reduce(|all, one| all.into_iter().zip(one).map(both).collect()).unwrap_or_default()
    }

    /// Before DXIL had `QuadVote`, each lane reads the other three.
    fn quad_vote(&mut self, condition: Value<'c>, combine: Instruction) -> Value<'c> {
        if self.options.profile.model >= Operation::QuadVote.form().since {
            return self
                .builder
                .operation(Operation::QuadVote, Scalar::Bool, &[condition], &[(combine == Instruction::And).into()])
                .value();
        }
        let own = self.builder.convert(condition, Scalar::Bool, Scalar::U32);
        let across = |direction| self.builder.operation(Operation::QuadOp, Scalar::U32, &[own], &[direction]).value();
        let vote = (0..3).map(across).fold(own, |vote, other| self.builder.instruction(combine, &[vote, other]));
        self.builder.convert(vote, Scalar::U32, Scalar::Bool)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_in_the_table_names_something_of_the_dialect() {
        for intrinsic in Intrinsic::ALL {
            for form in Scalar::ALL.iter().filter_map(|&scalar| intrinsic.row().dx(scalar)) {
                let is_known = match form {
                    DxForm::Instruction(name) => Instruction::named(name).is_some(),
                    DxForm::Compare(name) => Predicate::from_word(name).is_some(),
                    DxForm::Operation(name, _) => Operation::named(name).is_some(),
                    DxForm::Custom => true,
                };
                assert!(is_known, "{intrinsic:?}");
            }
        }
    }
}
