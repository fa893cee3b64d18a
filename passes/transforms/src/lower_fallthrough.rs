//! Merges cases that fall into one another into one case, with no code copied.
//!
//! ```text
//! switch %s {                          switch %s {
//!   case 1 { A; fallthrough }    =>      case 1, 2, 3 {
//!   case 2 { B; fallthrough }              if %s == 1 { A }; if %s == 1 || %s == 2 { B }; C
//!   case 3 { C }                         }
//! }                                    }
//! ```

use crate::structure::{functions, move_rest, refuse, replace_terminator, terminator};
use hlsl_dialect::{Builder, Hlsl};
use hlsl_ir::control::{BRANCH, FLATTEN};
use hlsl_ir::{Block, Module, Op, Result, Role, Value};
use hlsl_language::{Constant, Intrinsic, Options};
use std::ops::Range;

pub fn run(module: Module<'_>, _: &Options) -> Result {
    for function in functions(module) {
        let mut switches = Vec::new();
        function.walk(&mut |op| switches.extend((op.is(Hlsl::Switch) && op.blocks().any(falls)).then_some(op)));
        let mut builder = Builder::new(function);
        switches.into_iter().for_each(|switch| lower(&mut builder, switch));
    }
    Ok(())
}

pub fn check(module: Module<'_>, _: &Options) -> Result {
    refuse(module, "a case falls into the next", |op| op.role() == Role::Fallthrough)
}

fn falls(block: Block<'_>) -> bool {
    terminator(block).role() == Role::Fallthrough
}

fn lower<'c>(builder: &mut Builder<'c>, switch: Op<'c>) {
    let mut chains: Vec<Range<usize>> = Vec::new();
    for (index, _) in switch.blocks().enumerate().filter(|&(_, block)| !falls(block)) {
        chains.push(chains.last().map_or(0, |chain| chain.end)..index + 1);
    }
    let chain_of = |block| chains.partition_point(|chain| chain.end <= block);
    let cases = switch.switch_cases().map(|(value, block)| (value, chain_of(block)));
    let (selector, default, results) = (switch.operand(0), chain_of(switch.switch_default()), switch.result_types());
    let merged = builder.replace(switch).create_switch(Hlsl::Switch, selector, cases, default, chains.len(), &results);
    merged.with(BRANCH, switch.has(BRANCH)).with(FLATTEN, switch.has(FLATTEN));

    let mut values = vec![Vec::new(); switch.block_count()];
    switch.switch_cases().for_each(|(value, block)| values[block].push(value));
    for (chain, target) in chains.into_iter().zip(merged.blocks()) {
        builder.point = target.end();
        let mut entered = builder.boolean(false);
        for index in chain.clone() {
            let block = switch.block(index);
            block.argument(0).replace_uses_with(target.argument(0));
            if !falls(block) {
                move_rest(block.first(), target.end());
                continue;
            }
            entered = if index == switch.switch_default() {
                let unlisted = builder.boolean(false);
                let later = or_selects(builder, unlisted, selector, &values[index + 1..chain.end].concat());
                builder.intrinsic(Intrinsic::Not, &[later])
            } else {
                or_selects(builder, entered, selector, &values[index])
            };
            let guard = builder.create(Hlsl::If, &[entered], &[]);
            replace_terminator(terminator(block), Hlsl::Yield, None, &[]);
            move_rest(block.first(), guard.block(0).end());
            builder.at(guard.block(1).end(), |builder| builder.create(Hlsl::Yield, &[], &[]));
        }
    }
    switch.replace_with(&merged.results());
}

/// Whether `condition` holds, or the selector has one of these values.
fn or_selects<'c>(builder: &mut Builder<'c>, condition: Value<'c>, selector: Value<'c>, values: &[u64]) -> Value<'c> {
    values.iter().fold(condition, |condition, &bits| {
        let value = builder.scalar(Constant::from_bits(selector.scalar(), bits));
        let matches = builder.intrinsic(Intrinsic::Eq, &[selector, value]);
        builder.intrinsic(Intrinsic::Or, &[condition, matches])
    })
}
