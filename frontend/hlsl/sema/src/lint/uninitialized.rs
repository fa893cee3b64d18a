//! Reads of variables to which nothing can have been stored yet.
//!
//! This follows the checker through the source, and walks nothing itself. Each mention of a variable without a value
//! counts as a read until it turns out to be written, so a variable that is set on only some paths, or only in part,
//! gives no warning.

use crate::checker::{Checker, Value};
use crate::expression::root_variable;
use crate::numeric::Form;
use crate::tree::{Direction, FunctionId, LocalId, Parameter};
use hlsl_syntax::{Span, ast};
use rustc_hash::FxHashSet;

/// How far back the mention of a place that is written is looked for.
const RECENT_READS: usize = 64;

/// The state within one function.
#[derive(Default)]
pub(crate) struct Unwritten {
    variables: FxHashSet<LocalId>,
    reads: Vec<(LocalId, Span)>,
    /// For each loop around the checker, outermost first: how many locals and how many reads came before it.
    loops: Vec<(usize, usize)>,
}

impl<'a> Checker<'a, '_> {
    /// Notes a variable that starts without a value.
    pub(crate) fn note_unwritten(&mut self, id: LocalId) {
        let ty = self.local_type(id);
        if (self.arithmetic(ty).is_some() || self.is_aggregate(ty))
            && self.leaf_count(ty) > 0
            && !self.holds_resources(ty)
        {
            self.unwritten.variables.insert(id);
        }
    }

    pub(crate) fn note_mention(&mut self, id: LocalId, span: Span) {
        if self.unwritten.variables.contains(&id) && !self.context.is_unevaluated && !self.context.is_dead {
            self.unwritten.reads.push((id, span));
        }
    }

    pub(crate) fn note_write(&mut self, place: Value<'a>) {
        let Unwritten { variables, reads, loops } = &mut self.unwritten;
        let Some(id) = root_variable(place).filter(|_| !variables.is_empty() || !reads.is_empty()) else { return };
        // What a loop reads may have been stored further down, in an earlier iteration.
        let is_first = variables.remove(&id);
        let repeated =
            loops.iter().find(|repeat| is_first && id.index() < repeat.0).map_or(reads.len(), |repeat| repeat.1);
        let (target, start) = (place.root().span, repeated.min(reads.len().saturating_sub(RECENT_READS)));
        for (index, read) in reads.iter_mut().enumerate().skip(start).filter(|(_, read)| read.0 == id) {
            if index >= repeated || read.1 == target {
                read.1 = Span::NONE;
            }
        }
        let kept = reads.iter().rposition(|read| read.1 != Span::NONE).map_or(0, |last| last + 1);
        reads.truncate(kept.max(loops.last().map_or(0, |repeat| repeat.1)));
    }

    pub(crate) fn repeatedly<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        self.unwritten.loops.push((self.locals.len(), self.unwritten.reads.len()));
        let result = check(self);
        self.unwritten.loops.pop();
        result
    }

    /// Checks the body of a function, which closes at `end`, and warns of the first such read of each variable.
    pub(crate) fn watching_variables(
        &mut self,
        function: FunctionId,
        syntax: &ast::Function<'a>,
        end: Span,
        check: impl FnOnce(&mut Self),
    ) {
        // A mesh's arrays and a stage's structs are often left partly unset, so only numbers are watched.
        let is_watched = |(parameter, written): &(&Parameter<'a>, &ast::Variable<'a>)| {
            parameter.direction == Direction::Out
                && self.local_type(parameter.local).numeric().is_some()
                && !written.attributes.iter().any(|attribute| attribute.name.symbol == "maybe_unused")
        };
        let parameters = self.functions[function.index()].parameters.iter().zip(syntax.parameters);
        let outputs: smallvec::SmallVec<[_; 4]> =
            parameters.filter(is_watched).map(|(parameter, _)| parameter.local).collect();
        self.unwritten.variables.extend(outputs.iter().copied());
        check(self);
        let Unwritten { variables, mut reads, .. } = std::mem::take(&mut self.unwritten);
        // A statement that was refused may have been the write.
        if self.callables[function.index()].refusal.is_some() {
            return;
        }
        reads.extend(outputs.iter().filter(|id| variables.contains(id)).map(|&id| (id, end)));
        let mut reported = FxHashSet::default();
        for (id, span) in reads.into_iter().filter(|&(id, span)| span != Span::NONE && reported.insert(id)) {
            let (local, when) = (self.locals[id.index()], if span == end { "returned" } else { "used" });
            // DXC watches only the parameters that are scalars.
            let is_scalar = local.ty.numeric().is_some_and(|numeric| numeric.form == Form::Scalar);
            let flag = if is_scalar && outputs.contains(&id) { "parameter-usage" } else { "uninitialized" };
            let message = format!("'{}' is uninitialized when {when} here", local.name);
            self.diagnostics.warning(span, flag, message).note(local.span, "it is declared here");
        }
    }
}
