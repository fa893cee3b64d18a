//! The checks on all that the entry point reaches.

use crate::checker::{Checker, Refusal};
use crate::tree::FunctionId;
use hlsl_syntax::Span;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Visit {
    New,
    Open,
    Done,
}

impl Checker<'_, '_> {
    /// Reports recursion, missing bodies and features that are not supported, in all that will be compiled.
    pub(crate) fn check_reach(&mut self, entries: impl Iterator<Item = FunctionId>) {
        let mut visits = vec![Visit::New; self.functions.len()];
        let mut roots = std::mem::take(&mut self.initializer_calls);
        roots.extend(entries.map(|entry| (entry, Span::NONE)));
        // Each frame is a function and the calls in it that have not been followed.
        let mut stack = vec![(None, roots.into_iter())];
        while let Some((caller, calls)) = stack.last_mut() {
            let Some((callee, span)) = calls.next() else {
                caller.iter().for_each(|caller: &FunctionId| visits[caller.index()] = Visit::Done);
                stack.pop();
                continue;
            };
            let function = &self.functions[callee.index()];
            match visits[callee.index()] {
                Visit::Done => {}
                Visit::Open => {
                    let message = format!("recursive functions are not allowed: '{}' calls itself", function.name);
                    self.report(function.span, message).note(span, "recursive call is here");
                    visits[callee.index()] = Visit::Done;
                }
                Visit::New => {
                    self.check_reached(callee, span);
                    visits[callee.index()] = Visit::Open;
                    stack.push((Some(callee), self.callables[callee.index()].calls.clone().into_iter()));
                }
            }
        }
    }

    fn check_reached(&mut self, id: FunctionId, call: Span) {
        let function = &self.functions[id.index()];
        let (span, message) = match self.callables[id.index()].refusal {
            Some(refusal @ Refusal::Unsupported(_)) => return self.insist(refusal),
            Some(Refusal::Reported) => (function.span, format!("'{}' uses an invalid declaration", function.name)),
            None if function.body.is_none() && self.may_be_external(id) => return self.give_link_name(id),
            None if function.body.is_none() => {
                (call, format!("function '{}' is called but never defined", function.name))
            }
            None => return,
        };
        if !self.diagnostics.has_errors() {
            self.report(span, message);
        }
    }
}
