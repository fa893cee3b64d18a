//! Branches that need not be taken at run time.

use super::Folder;
use super::scopes::{dissolve, into_scope};
use crate::structure::terminator;
use hlsl_dialect::{Hlsl, constant_scalar, intrinsic_of};
use hlsl_ir::control::BRANCH;
use hlsl_ir::{Block, Op, Role, Values};
use hlsl_language::{Intrinsic, Scalar};

/// How many operations of a branch are worth running in every lane, to save the branch.
const MOST_SPECULATED: usize = 4;

impl<'c> Folder<'_, 'c> {
    /// Replaces an `if` or `switch` on a constant by the region that it runs. Gives the operation to go on from.
    pub(super) fn take_constant_branch(&mut self, branch: Op<'c>) -> Option<Op<'c>> {
        let kind @ (Hlsl::If | Hlsl::Switch) = branch.kind()? else { return None };
        let selector = constant_scalar(branch.operand(0))?;
        if kind == Hlsl::Switch {
            let case = branch.switch_cases().find(|&(value, _)| value == selector.bits());
            return Some(into_scope(branch, branch.block(case.map_or(branch.switch_default(), |(_, block)| block))));
        }
        let (parent, previous) = (branch.parent_block(), branch.previous());
        dissolve(branch, branch.block(usize::from(!selector.to_bool())));
        previous.map_or_else(|| parent.first(), Op::next)
    }

    /// `if %c { yield %a } else { yield %b }` is `select %c, %a, %b`.
    pub(super) fn convert_to_selects(&mut self, branch: Op<'c>) {
        let is_selectable = |ty: &hlsl_ir::Type<'c>| ty.lanes().is_some();
        if branch.has(BRANCH) || !branch.result_types().iter().all(is_selectable) || !branch.blocks().all(is_cheap) {
            return;
        }
        let [chosen, otherwise] = [0, 1].map(|index| terminator(branch.block(index)).operands());
        hlsl_dialect::records::lose_assignments(branch);
        let speculated = branch.blocks().flat_map(Block::ops).filter(|op| op.role() == Role::Plain);
        speculated.for_each(|op| op.move_to(branch.before()));
        let builder = self.builder.replace(branch);
        let select = |(chosen, otherwise): (hlsl_ir::Value<'c>, _)| {
            let conditions = builder.splat(chosen.ty().with_scalar(Scalar::Bool), branch.operand(0));
            builder.intrinsic(Intrinsic::Select, &[conditions, chosen, otherwise])
        };
        branch.replace_with(&chosen.into_iter().zip(otherwise).map(select).collect::<Values>());
    }
}

/// Whether a block only computes a little, in ways that are harmless for any operands.
fn is_cheap(block: Block<'_>) -> bool {
    use Intrinsic::*;
    let cost = |op: Op<'_>| match (op.kind(), intrinsic_of(op)) {
        (Some(Hlsl::Yield | Hlsl::Constant | Hlsl::Undefined), _) => Some(0),
        (Some(Hlsl::Extract | Hlsl::Insert | Hlsl::Construct | Hlsl::Shuffle | Hlsl::Splat), _) => Some(0),
        (Some(Hlsl::Cast), _) => Some(1),
        (_, Some(Add | Sub | Mul | Neg | And | Or | Xor | Not | Shl | Shr | Min | Max | Abs | Select | Bitcast)) => {
            Some(op.value().ty().scalar_count() as usize)
        }
        (_, Some(Eq | Ne | Lt | Le | Gt | Ge)) => Some(1),
        _ => None,
    };
    block.code().try_fold(0, |total, op| Some(total + cost(op)?).filter(|&total| total <= MOST_SPECULATED)).is_some()
}
