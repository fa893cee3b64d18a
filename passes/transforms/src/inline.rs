//! Replaces every call by its callee's body, and removes the functions that are not entry points.
//!
//! ```text
//! func @f(%x) { if %c { return %x }; return %y }
//! %r = call @f(%a)                              =>     %r = scope %f { if %c { break %f, %a }; yield %y }
//! ```
//!
//! Bodies are copied as they were written, from the entry points down, so each operation of the result is made once.

use crate::pointers::retype_steps;
use crate::structure::{entry_functions, functions, refuse, replace_terminator, terminator};
use hlsl_dialect::{Hlsl, SYMBOL};
use hlsl_ir::property::NAME;
use hlsl_ir::{Block, Builder, Mapping, Module, Op, Result, Role};
use hlsl_language::Options;
use rustc_hash::{FxHashMap, FxHashSet};

/// A few lines of source can ask for more copies than memory holds.
const MOST_OPERATIONS: u64 = 1 << 22;

pub fn run(module: Module<'_>, _: &Options) -> Result {
    let mut inliner =
        Inliner { symbols: module.symbols(), summaries: FxHashMap::default(), called: FxHashSet::default() };
    functions(module).try_for_each(|function| inliner.summarize(function).map(drop))?;
    let entries = entry_functions(module);
    let is_kept = |function: &Op<'_>| match entries.as_slice() {
        [] => !inliner.called.contains(function.get(NAME)),
        entries => entries.contains(&function.get(NAME)),
    };
    let (kept, removed): (Vec<_>, Vec<_>) = functions(module).partition(is_kept);
    kept.into_iter().for_each(|function| inliner.inline_within(function.block(0)));
    removed.into_iter().for_each(Op::erase);
    Ok(())
}

pub fn check(module: Module<'_>, _: &Options) -> Result {
    refuse(module, "a call is not inlined", |op| op.is(Hlsl::Call))
}

#[derive(Clone, Copy)]
struct Summary {
    /// The number of operations once all calls are inlined.
    size: u64,
    /// Whether the function ends in any other way than by a `return` as its last operation.
    leaves_early: bool,
}

struct Inliner<'c> {
    symbols: FxHashMap<&'c str, Op<'c>>,
    /// A function whose callees are being summarized has no summary yet.
    summaries: FxHashMap<Op<'c>, Option<Summary>>,
    called: FxHashSet<&'c str>,
}

impl<'c> Inliner<'c> {
    /// Gives nothing for a function that is calling itself.
    fn summarize(&mut self, function: Op<'c>) -> Result<Option<Summary>> {
        if let Some(&summary) = self.summaries.get(&function) {
            return Ok(summary);
        }
        self.summaries.insert(function, None);
        let last = terminator(function.block(0));
        let mut summary = Summary { size: 0, leaves_early: last.role() != Role::Return };
        function.try_walk(&mut |op| {
            summary.size += 1;
            summary.leaves_early |= op.role() == Role::Return && op != last;
            if op.is(Hlsl::Call) {
                let name = op.get(SYMBOL);
                self.called.insert(name);
                let callee = self.summarize(self.symbols[name])?;
                summary.size += callee.ok_or_else(|| op.error(format!("recursive call of '{name}'")))?.size;
                if summary.size > MOST_OPERATIONS {
                    return Err(op.error(format!("inlining this call makes more than {MOST_OPERATIONS} operations")));
                }
            }
            Ok(())
        })?;
        self.summaries.insert(function, Some(summary));
        Ok(Some(summary))
    }

    fn inline_within(&self, block: Block<'c>) {
        let mut next = block.first();
        while let Some(op) = next {
            if op.is(Hlsl::Call) {
                let previous = op.previous();
                self.inline(op);
                next = previous.map_or_else(|| block.first(), Op::next);
            } else {
                op.blocks().for_each(|nested| self.inline_within(nested));
                next = op.next();
            }
        }
    }

    fn inline(&self, call: Op<'c>) {
        let callee = self.symbols[call.get(SYMBOL)];
        let (body, arguments, site) = (callee.block(0), call.operands(), call.location());
        let mut mapping = Mapping::default();
        mapping.insert_all(&body.arguments(), &arguments);
        // Neighbouring operations often share a place, and making a location costs more than copying an operation.
        let mut latest = None;
        let mut locate = |location: hlsl_ir::Location<'c>| match latest {
            Some((original, located)) if original == location => located,
            _ => latest.insert((location, location.called_from(site))).1,
        };

        let mut builder = Builder::before(call);
        let results = if self.summaries[&callee].is_some_and(|summary| summary.leaves_early) {
            let scope = builder.create(Hlsl::Scope, &[], &call.result_types());
            builder.point = scope.block(0).end();
            body.ops().for_each(|op| _ = builder.copy(op, &mut mapping, &mut locate));
            scope.walk(&mut |op| {
                if op.role() == Role::Return {
                    replace_terminator(op, Hlsl::Break, scope.block(0).label(), &op.operands());
                }
            });
            scope.results()
        } else {
            let last = terminator(body);
            body.ops().take_while(|&op| op != last).for_each(|op| _ = builder.copy(op, &mut mapping, &mut locate));
            mapping.get_all(&last.operands())
        };
        let moved =
            arguments.iter().zip(body.arguments()).filter(|(argument, parameter)| argument.ty() != parameter.ty());
        moved.for_each(|(&argument, _)| retype_steps(argument));
        call.replace_with(&results);
    }
}
