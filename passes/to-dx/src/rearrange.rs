//! The operations that only rearrange scalars. Taken as a list of its scalars, a composite needs no code for them.

use hlsl_dialect::{Hlsl, LANES, PART, constant_index};
use hlsl_ir::{Op, Type, Value, Values};
use std::ops::Range;

/// Where the scalars of a part lie among those of the whole.
fn scalars_of_part(whole: Type<'_>, part: u32) -> Range<usize> {
    let count = |ty: Type<'_>| ty.scalar_count() as usize;
    let length = whole.part(part).map_or(0, count);
    let start = match whole.members() {
        Some(members) => members.iter().take(part as usize).map(|member| count(member.ty)).sum(),
        None => part as usize * length,
    };
    start..start + length
}

/// The scalars of the result of `op`, if it only rearranges those that `scalars` gives for its operands.
pub(crate) fn rearrange<'c>(op: Op<'c>, mut scalars: impl FnMut(Value<'c>) -> Values<'c>) -> Option<Values<'c>> {
    let mut part_of = |part| Values::from_slice(&scalars(op.operand(0))[scalars_of_part(op.operand(0).ty(), part)]);
    Some(match op.kind()? {
        Hlsl::Extract => part_of(op.get(PART)),
        Hlsl::Index => part_of(constant_index(op.operand(1))?.min(op.operand(0).ty().part_count()? - 1)),
        Hlsl::Construct | Hlsl::Precise | Hlsl::NonUniform => op.operands().into_iter().flat_map(scalars).collect(),
        Hlsl::Splat => Values::from_elem(scalars(op.operand(0))[0], op.value().ty().scalar_count() as usize),
        Hlsl::Shuffle => {
            let lanes: Values = op.operands().into_iter().flat_map(scalars).collect();
            op.get(LANES).iter().map(|&lane| lanes[lane as usize]).collect()
        }
        Hlsl::Insert => {
            let mut whole = scalars(op.operand(0));
            whole[scalars_of_part(op.value().ty(), op.get(PART))].copy_from_slice(&scalars(op.operand(1)));
            whole
        }
        _ => return None,
    })
}
