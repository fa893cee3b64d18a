//! `[unroll]` is a demand for DXIL, so a loop that still has it may be an error.
//!
//! The unroller may miss a bound that DXC finds. So a loop is refused only if each of its exits plainly compares with
//! something that is loaded at run time. Any other stays a loop.

use hlsl_dialect::{Hlsl, constant_bits, intrinsic_of};
use hlsl_ir::control::UNROLL;
use hlsl_ir::{Op, Result, Role, Value};
use hlsl_language::Intrinsic as I;
use hlsl_resource_dialect::Resource;

/// When a value is known, or for one that the loop carries, its first value.
#[derive(Clone, Copy, PartialEq, PartialOrd, Ord, Eq)]
enum Known {
    Compiling,
    Running,
}

fn known<'c>(value: Value<'c>, repeat: Op<'c>) -> Option<Known> {
    if constant_bits(value).is_some() {
        return Some(Known::Compiling);
    }
    let Some(op) = value.definition() else {
        let position = repeat.block(0).carried().iter().position(|&carried| carried == value)?;
        return known(repeat.operand(position), repeat);
    };
    match (op.kind(), intrinsic_of(op)) {
        (Some(Hlsl::LoadInput), _) => Some(Known::Running),
        (Some(Hlsl::Extract | Hlsl::Cast), _) => known(op.operand(0), repeat),
        (_, Some(I::Add | I::Sub | I::Mul)) if constant_bits(op.operand(1)).is_some() => known(op.operand(0), repeat),
        _ => op.kind::<Resource>().map(|_| Known::Running),
    }
}

/// When the condition of an exit is known, if it is a plain comparison.
fn condition<'c>(value: Value<'c>, repeat: Op<'c>) -> Option<Known> {
    let op = value.definition()?;
    match intrinsic_of(op)? {
        I::Not => condition(op.operand(0), repeat),
        I::Eq | I::Ne | I::Lt | I::Le | I::Gt | I::Ge => {
            match [known(op.operand(0), repeat)?, known(op.operand(1), repeat)?] {
                // The two may differ by a constant.
                [Known::Running, Known::Running] => None,
                [left, right] => Some(left.max(right)),
            }
        }
        _ => None,
    }
}

pub(super) fn check(repeat: Op<'_>) -> Result {
    if !repeat.has(UNROLL) {
        return Ok(());
    }
    let mut exits = Vec::new();
    repeat.walk(&mut |op| {
        let stays = op.role() == Role::Break && op.operand(0).block().parent().ancestors().any(|outer| outer == repeat);
        if matches!(op.role(), Role::Break | Role::Return) && !stays {
            let branch = op.parent().filter(|parent| parent.role() == Role::If);
            exits.push(branch.and_then(|branch| condition(branch.operand(0), repeat)));
        }
    });
    if exits.into_iter().min().flatten() == Some(Known::Running) {
        let advice = "[unroll(n)] gives it one";
        return Err(repeat
            .error(format!("this loop cannot be unrolled, since its bound is not known when compiling; {advice}")));
    }
    Ok(())
}
