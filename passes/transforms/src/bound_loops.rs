//! `[unroll(n)]` is also a promise: the loop runs at most `n` times. This makes the limit an exit like any other.
//!
//! ```text
//! loop unroll(3) {                     loop (%done = 0) unroll(0) {
//!   …                            =>      …; yield %done
//! } continuing { … }                   } continuing (%done) { …; if %done + 1 >= 3 { break }; yield %done + 1 }
//! ```

use crate::structure::{functions, refuse, terminator};
use hlsl_dialect::{Builder, Hlsl};
use hlsl_ir::control::{Join, UNROLL};
use hlsl_ir::{Module, Op, Result};
use hlsl_language::{Intrinsic, Options};

pub fn run(module: Module<'_>, _: &Options) -> Result {
    functions(module).try_for_each(|function| {
        let mut builder = Builder::new(function);
        function.try_walk(&mut |op| if has_limit(op) { bound(&mut builder, op) } else { Ok(()) })
    })
}

pub fn check(module: Module<'_>, _: &Options) -> Result {
    refuse(module, "a loop has a limit that is not yet an exit", has_limit)
}

fn has_limit(op: Op<'_>) -> bool {
    op.is(Hlsl::Loop) && op.try_get(UNROLL).is_some_and(|limit| limit > 0)
}

fn bound<'c>(builder: &mut Builder<'c>, repeat: Op<'c>) -> Result {
    if repeat.result_count() != 0 {
        return Err(repeat.error("a loop with a limit cannot have results, since it would give none at the limit"));
    }
    let (body, continuing) = (repeat.block(0), repeat.block(1));
    let [zero, one, limit] = [0, 1, repeat.get(UNROLL)].map(|number| builder.replace(repeat).uint(number));
    repeat.set(UNROLL, 0);

    let (done, kept) = (body.add_argument(zero.ty()), continuing.add_argument(zero.ty()));
    Join::Arguments(continuing).edges().into_iter().for_each(|edge| edge.push_value(done));
    builder.point = terminator(continuing).before();
    let count = builder.intrinsic(Intrinsic::Add, &[kept, one]);
    let reached = builder.intrinsic(Intrinsic::Ge, &[count, limit]);
    let exit = builder.create(Hlsl::If, &[reached], &[]);
    builder.at(exit.block(0).end(), |builder| builder.create(Hlsl::Break, &[continuing.argument(0)], &[]));
    builder.at(exit.block(1).end(), |builder| builder.create(Hlsl::Yield, &[], &[]));
    for edge in Join::Arguments(body).edges() {
        edge.push_value(if edge.op == repeat { zero } else { count });
    }
    Ok(())
}
