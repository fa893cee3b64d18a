//! Replaces every call by its callee's body, and removes the functions that are not entry points.
//!
//! ```text
//! func @f(%x) { if %c { return %x }; return %y }
//! %r = call @f(%a)                              =>     %r = scope %f { if %c { break %f, %a }; break %f, %y }
//! ```
//!
//! A body that is called from one place moves there. One that is called from several has its own calls inlined and its
//! variables promoted first, so that this is done once and there is less to copy.

use crate::fold::{Level, fold_within};
use crate::simplify::promote_all;
use crate::structure::{
    Symbols, entry_functions, functions, move_rest, refuse, replace_all, replace_terminator, terminator,
};
use hlsl_dialect::{Hlsl, SYMBOL, retype_steps};
use hlsl_ir::control::RESULT;
use hlsl_ir::property::NAME;
use hlsl_ir::{Builder, Location, Mapping, Module, Op, Result, Values};
use hlsl_language::Options;
use rustc_hash::FxHashMap;

/// A few lines of source can ask for more copies than memory holds.
const MOST_OPERATIONS: u64 = 1 << 22;

pub fn run(module: Module<'_>, _: &Options) -> Result {
    let mut inliner = Inliner { symbols: module.symbols(), summaries: FxHashMap::default() };
    functions(module).try_for_each(|function| inliner.summarize(function).map(drop))?;
    let entries = entry_functions(module);
    let is_kept = |function: &Op<'_>| match entries.as_slice() {
        [] => inliner.summaries[function].users == 0,
        entries => entries.contains(&function.get(NAME)),
    };
    let (kept, removed): (Vec<_>, Vec<_>) = functions(module).partition(is_kept);
    kept.iter().for_each(|&function| inliner.summary(function).users += 1);
    kept.into_iter().for_each(|function| inliner.inline_calls_of(function));
    removed.into_iter().for_each(Op::erase);
    Ok(())
}

pub fn check(module: Module<'_>, _: &Options) -> Result {
    refuse(module, "a call is not inlined", |op| op.is(Hlsl::Call))
}

#[derive(Default)]
struct Summary<'c> {
    /// The number of operations once all calls are inlined. It is not known while the callees are being summarized.
    size: Option<u64>,
    /// How many calls there are of the function, and one more if it is kept.
    users: usize,
    /// Its calls that are not yet inlined.
    calls: Vec<Op<'c>>,
    /// Its `return`s, until it has been prepared for inlining.
    returns: Option<Vec<Op<'c>>>,
}

struct Inliner<'c> {
    symbols: Symbols<'c>,
    summaries: FxHashMap<Op<'c>, Summary<'c>>,
}

impl<'c> Inliner<'c> {
    fn summary(&mut self, function: Op<'c>) -> &mut Summary<'c> {
        self.summaries.entry(function).or_default()
    }

    /// Gives the function's size, or nothing if it is calling itself.
    fn summarize(&mut self, function: Op<'c>) -> Result<Option<u64>> {
        if let Some(summary) = self.summaries.get(&function) {
            return Ok(summary.size);
        }
        self.summary(function);
        let (mut size, mut calls, mut returns) = (0, Vec::new(), Vec::new());
        function.walk(&mut |op| {
            size += u64::from(!op.is_record());
            match op.kind() {
                Some(Hlsl::Call) => calls.push(op),
                Some(Hlsl::Return) => returns.push(op),
                _ => {}
            }
        });
        for call in &calls {
            let name = call.get(SYMBOL);
            let callee = self.symbols[name];
            size += self.summarize(callee)?.ok_or_else(|| call.error(format!("recursive call of '{name}'")))?;
            self.summary(callee).users += 1;
            if size > MOST_OPERATIONS {
                return Err(call.error(format!("inlining this call makes more than {MOST_OPERATIONS} operations")));
            }
        }
        self.summaries.insert(function, Summary { size: Some(size), users: 0, calls, returns: Some(returns) });
        Ok(Some(size))
    }

    fn inline_calls_of(&mut self, function: Op<'c>) {
        for call in std::mem::take(&mut self.summary(function).calls) {
            let callee = self.symbols[call.get(SYMBOL)];
            let is_shared = self.summary(callee).users > 1;
            if let Some(returns) = self.summary(callee).returns.take() {
                return_once(callee, &returns);
                if is_shared {
                    self.inline_calls_of(callee);
                    let builder = &mut hlsl_dialect::Builder::new(callee);
                    promote_all(builder, callee);
                    fold_within(builder, callee, &self.symbols, Level::Exact);
                }
            }
            inline(call, callee, is_shared);
            self.inline_calls_of(callee);
        }
    }
}

/// Leaves a function with no `return` but one at its end.
fn return_once<'c>(function: Op<'c>, returns: &[Op<'c>]) {
    let body = function.block(0);
    if returns != [terminator(body)] {
        let mut builder = Builder::new(body.start(), function.location());
        let scope = builder.create(Hlsl::Scope, &[], function.try_get(RESULT).as_slice());
        move_rest(scope.next(), scope.block(0).end());
        for &exit in returns {
            replace_terminator(exit, Hlsl::Break, scope.block(0).label(), &exit.operands());
        }
        builder.point = body.end();
        builder.create(Hlsl::Return, &scope.results(), &[]);
    }
}

fn inline<'c>(call: Op<'c>, callee: Op<'c>, is_shared: bool) {
    let (body, arguments, builder) = (callee.block(0), call.operands(), Builder::before(call));
    let last = terminator(body);
    let contents = body.ops().take_while(|&op| op != last);
    let mut locate = called_from(call.location());
    let returned = if is_shared {
        let mut mapping = Mapping::default();
        mapping.insert_all(&body.arguments(), &arguments);
        contents.for_each(|op| _ = builder.copy(op, &mut mapping, &mut locate));
        mapping.get_all(&last.operands())
    } else {
        // The call that starts an entry point stands where the function does, and is no news to anybody.
        if call.location() != callee.location() {
            body.walk(&mut |op| op.set_location(locate(op.location())));
        }
        replace_all(&body.arguments(), &arguments);
        contents.for_each(|op| op.move_to(builder.point));
        let returned = last.operands();
        last.erase();
        returned
    };
    let elsewhere =
        arguments.iter().zip(body.arguments()).filter(|(argument, parameter)| argument.ty() != parameter.ty());
    elsewhere.for_each(|(&argument, _)| retype_steps(argument));
    // Folding may have found that the function never returns.
    let undefined = |ty| builder.value(Hlsl::Undefined, &[], ty);
    let results: Values =
        returned.iter().copied().chain(call.result_types().into_iter().skip(returned.len()).map(undefined)).collect();
    call.replace_with(&results);
}

/// Neighbouring operations often share a place, and making a location costs more than copying an operation.
fn called_from<'c>(site: Location<'c>) -> impl FnMut(Location<'c>) -> Location<'c> {
    let mut latest = None;
    move |location| match latest {
        Some((original, located)) if original == location => located,
        _ => latest.insert((location, location.called_from(site))).1,
    }
}
