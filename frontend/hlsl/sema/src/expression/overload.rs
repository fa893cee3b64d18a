//! Choosing among the functions of one name.

use super::{Actual, Actuals};
use crate::checker::{Checked, Checker, Refusal};
use crate::conversion::Mode;
use crate::scope::Overload;
use crate::tree::{Direction, FunctionId, Type};
use hlsl_syntax::{Span, ast};
use smallvec::SmallVec;
use std::cmp::Reverse;

/// How many candidates an error lists.
const CANDIDATE_NOTES: usize = 6;

/// Lower is better: the cost of the conversions, then a function before a template, then the more special template.
type Rank = (u64, Reverse<u32>);

/// Why a function cannot take some arguments.
enum Misfit {
    Count,
    Argument(usize, Type),
}

impl<'a> Checker<'a, '_> {
    pub(crate) fn choose_overload(
        &mut self,
        overloads: &[Overload],
        name: &ast::Segment<'a>,
        actuals: &[Actual<'a>],
    ) -> Checked<FunctionId> {
        let viable = self.viable(overloads, name, actuals)?;
        let best = viable.iter().map(|candidate| candidate.0).min();
        let mut winners: SmallVec<[FunctionId; 2]> =
            viable.iter().filter(|candidate| Some(candidate.0) == best).map(|candidate| candidate.1).collect();
        let ast::Identifier { symbol, span } = name.name;
        if winners.len() > 1 && symbol.as_str().starts_with("operator") {
            // Operators are resolved as in C++, where a literal has a type of its own.
            let concrete: Actuals<'a> =
                actuals.iter().map(|&actual| Actual { value: self.concrete(actual.value), ..actual }).collect();
            let least = winners.iter().filter_map(|&winner| self.fit(winner, &concrete).ok()).min();
            winners.retain(|winner| self.fit(*winner, &concrete).ok() == least);
        }
        let (message, notes): (_, Vec<_>) = match (&winners[..], overloads.iter().find_map(Overload::refusal)) {
            (&[winner], _) => return Ok(winner),
            ([], Some(refusal)) => return Err(refusal),
            ([], None) => (
                format!("no matching function for call to '{symbol}'"),
                overloads.iter().filter_map(|&overload| self.explain(overload, actuals)).collect(),
            ),
            _ => (
                format!("call to '{symbol}' is ambiguous"),
                winners.iter().map(|id| (self.functions[id.index()].span, "candidate function".to_owned())).collect(),
            ),
        };
        let diagnostic = self.report(span, message);
        for (span, note) in notes.into_iter().take(CANDIDATE_NOTES) {
            diagnostic.note(span, note);
        }
        Err(Refusal::Reported)
    }

    pub(super) fn least_cost(
        &mut self,
        overloads: &[Overload],
        name: &ast::Segment<'a>,
        actuals: &[Actual<'a>],
    ) -> Option<u64> {
        let viable = self.attempt(|this| this.viable(overloads, name, actuals)).ok()?;
        viable.iter().map(|candidate| candidate.0.0).min()
    }

    fn viable(
        &mut self,
        overloads: &[Overload],
        name: &ast::Segment<'a>,
        actuals: &[Actual<'a>],
    ) -> Checked<SmallVec<[(Rank, FunctionId); 4]>> {
        let explicit = name.arguments.map(|arguments| self.template_arguments(arguments)).transpose()?;
        let mut viable = SmallVec::new();
        for &overload in overloads {
            let (function, specificity) = match overload {
                Overload::Function(function) if explicit.is_none() => (function, u32::MAX),
                Overload::Template(template) => {
                    let types: SmallVec<[Type; 4]> =
                        actuals.iter().map(|actual| self.concrete(actual.value).ty).collect();
                    let explicit = explicit.as_deref().unwrap_or_default();
                    match self.attempt(|this| this.function_instance(template, explicit, &types, None, name.name.span))
                    {
                        Ok(function) => (function, self.specificity(template)),
                        Err(Refusal::Reported) => continue,
                        Err(unsupported) => return Err(unsupported),
                    }
                }
                _ => continue,
            };
            if let Ok(cost) = self.fit(function, actuals) {
                viable.push(((cost, Reverse(specificity)), function));
            }
        }
        Ok(viable)
    }

    fn fit(&self, function: FunctionId, actuals: &[Actual<'a>]) -> Result<u64, Misfit> {
        let parameters = &self.functions[function.index()].parameters;
        if actuals.len() > parameters.len() || actuals.len() < self.callables[function.index()].required {
            return Err(Misfit::Count);
        }
        let mut cost = 0u64;
        for (index, (parameter, actual)) in parameters.iter().zip(actuals).enumerate() {
            let (given, wanted) = (actual.value.ty, self.local_type(parameter.local));
            if !self.converts(given, wanted, Mode::Implicit) {
                return Err(Misfit::Argument(index, wanted));
            }
            cost = cost.saturating_add(self.conversion_cost(given, wanted));
            if parameter.direction != Direction::In {
                cost = cost.saturating_add(self.conversion_cost(wanted, given));
            }
        }
        Ok(cost)
    }

    fn explain(&self, overload: Overload, actuals: &[Actual<'a>]) -> Option<(Span, String)> {
        let id = match overload {
            Overload::Function(id) => id,
            Overload::Template(template) => {
                let message = "candidate template ignored: its arguments cannot be deduced or substituted";
                return Some((self.templates[template.0].name.span, message.to_owned()));
            }
            Overload::Refused(_) => return None,
        };
        let function = &self.functions[id.index()];
        let reason = match self.fit(id, actuals).err()? {
            Misfit::Count => {
                let (least, most, given) =
                    (self.callables[id.index()].required, function.parameters.len(), actuals.len());
                let (bound, count) = match least == most {
                    true => ("", most),
                    false if given < least => ("at least ", least),
                    false => ("at most ", most),
                };
                let (plural, verb) = (if count == 1 { "" } else { "s" }, if given == 1 { "was" } else { "were" });
                format!("requires {bound}{count} argument{plural}, but {given} {verb} provided")
            }
            Misfit::Argument(index, wanted) => {
                let (given, wanted) = (self.show(actuals[index].value.ty), self.show(wanted));
                format!("no known conversion from '{given}' to '{wanted}' for argument {}", index + 1)
            }
        };
        Some((function.span, format!("candidate function not viable: {reason}")))
    }
}
