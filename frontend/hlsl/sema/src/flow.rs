//! Whether control may reach the end of a function. As in Clang, constants decide and other values do not.

use crate::checker::Value;
use crate::tree::{Case, ExpressionKind, Loop, Statement, StatementKind};
use hlsl_language::Intrinsic;

/// The ways in which control may leave some statements, other than by returning.
#[derive(Clone, Copy, Default)]
struct Exits {
    completes: bool,
    breaks: bool,
    continues: bool,
}

impl Exits {
    const COMPLETES: Self = Self { completes: true, breaks: false, continues: false };

    fn or(self, other: Self) -> Self {
        Self { completes: self.completes || other.completes, ..self.then(other) }
    }

    /// The exits of this code followed by other code, which can be reached.
    fn then(self, next: Self) -> Self {
        Self {
            completes: next.completes,
            breaks: self.breaks || next.breaks,
            continues: self.continues || next.continues,
        }
    }
}

pub(crate) fn can_complete(body: &[Statement<'_>]) -> bool {
    !body.last().is_some_and(is_jump) && exits(body).completes
}

pub(crate) fn is_jump(statement: &Statement<'_>) -> bool {
    matches!(statement.kind, StatementKind::Break | StatementKind::Continue | StatementKind::Return(_))
}

fn exits(statements: &[Statement<'_>]) -> Exits {
    let mut so_far = Exits::COMPLETES;
    for statement in statements {
        so_far = so_far.then(statement_exits(statement));
        if !so_far.completes {
            break;
        }
    }
    so_far
}

fn statement_exits(statement: &Statement<'_>) -> Exits {
    match statement.kind {
        StatementKind::Break => Exits { breaks: true, ..Exits::default() },
        StatementKind::Continue => Exits { continues: true, ..Exits::default() },
        StatementKind::Return(_) => Exits::default(),
        StatementKind::Evaluate(value) if crate::ray::ends_shader(value) => Exits::default(),
        StatementKind::If { condition, then, otherwise, .. } => match truth(condition) {
            Some(holds) => exits(if holds { then } else { otherwise }),
            None => exits(then).or(exits(otherwise)),
        },
        StatementKind::Loop(&Loop { condition, tests_first, body, .. }) => {
            let body = exits(body);
            let is_tested = tests_first || body.completes || body.continues;
            let may_fail = condition.is_some_and(|condition| truth(condition) != Some(true));
            Exits { completes: body.breaks || is_tested && may_fail, ..Exits::default() }
        }
        StatementKind::Switch { selector, cases, .. } => switch_exits(selector, cases),
        _ => Exits::COMPLETES,
    }
}

fn switch_exits(selector: Value<'_>, cases: &[Case<'_>]) -> Exits {
    let default = cases.iter().position(|case| case.is_default);
    let chosen = match selector.kind {
        ExpressionKind::Constant([value]) => {
            Some(cases.iter().position(|case| case.values.contains(value)).or(default))
        }
        _ => None,
    };
    let mut so_far = Exits::default();
    for (index, case) in cases.iter().enumerate() {
        if so_far.completes || chosen.is_none_or(|chosen| chosen == Some(index)) {
            so_far = so_far.then(exits(case.body));
        }
    }
    // A switch over an enum is trusted to have a case for each value.
    let is_enum = selector.ty.numeric().is_none() && !cases.is_empty();
    let may_skip = chosen.map_or(default.is_none() && !is_enum, |chosen| chosen.is_none());
    Exits { completes: may_skip || so_far.completes || so_far.breaks, breaks: false, ..so_far }
}

/// The value of a condition, if one constant operand decides it, as in `x || true`.
fn truth(condition: Value<'_>) -> Option<bool> {
    match condition.kind {
        ExpressionKind::Constant([value]) => Some(value.to_bool()),
        ExpressionKind::Conditional { then, otherwise, .. }
        | ExpressionKind::Intrinsic { intrinsic: Intrinsic::Select, arguments: &[_, then, otherwise], .. } => {
            truth(then).filter(|&holds| truth(otherwise) == Some(holds))
        }
        ExpressionKind::Intrinsic { intrinsic: intrinsic @ (Intrinsic::And | Intrinsic::Or), arguments, .. } => {
            let decisive = intrinsic == Intrinsic::Or;
            arguments.iter().any(|argument| truth(argument) == Some(decisive)).then_some(decisive)
        }
        _ => None,
    }
}
