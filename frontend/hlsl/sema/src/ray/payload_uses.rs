//! Lists what a shader does with its variables that are payloads, in the order of the source.
//!
//! A payload is followed into the functions that take it by reference.

use crate::checker::{Checker, Value};
use crate::tree::{
    Direction, ExpressionKind, FunctionId, LocalId, RayOperation, Statement, StatementKind, StructId, Type,
};
use hlsl_syntax::Span;
use rustc_hash::{FxHashMap, FxHashSet};

/// A member of a payload, or of a payload inside it, that has qualifiers of its own.
pub(super) type Field = (StructId, usize);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    Read,
    Write,
    /// It is passed by reference to something that is not followed.
    ReadOrWrite,
    Trace,
    /// It is passed to a function of another library.
    Export,
}

#[derive(Clone, Copy)]
pub(super) struct Use {
    pub(super) variable: LocalId,
    pub(super) action: Action,
    /// None stands for all of them.
    pub(super) field: Option<Field>,
    /// Whether every run of the shader does this.
    pub(super) is_certain: bool,
    pub(super) span: Span,
}

pub(super) fn payload_uses(checker: &Checker<'_, '_>, function: FunctionId) -> Vec<Use> {
    let (uses, references, followed) = Default::default();
    let mut finder = Finder { checker, uses, references, followed, depth: 0, may_have_returned: false };
    finder.function(function);
    finder.uses
}

struct Finder<'f, 'a, 'o> {
    checker: &'f Checker<'a, 'o>,
    uses: Vec<Use>,
    /// The variable that each parameter refers to.
    references: FxHashMap<LocalId, LocalId>,
    followed: FxHashSet<FunctionId>,
    /// How many conditions the code is under.
    depth: u32,
    may_have_returned: bool,
}

impl<'a> Finder<'_, 'a, '_> {
    fn function(&mut self, id: FunctionId) {
        let outer = self.may_have_returned;
        self.followed.insert(id);
        self.statements(self.checker.functions[id.index()].body.unwrap_or_default());
        self.may_have_returned = outer;
    }

    fn perhaps(&mut self, visit: impl FnOnce(&mut Self)) {
        self.depth += 1;
        visit(self);
        self.depth -= 1;
    }

    fn statements(&mut self, statements: &[Statement<'a>]) {
        for statement in statements {
            match statement.kind {
                StatementKind::Declare(local, Some(value)) => {
                    self.read(value);
                    self.record(local, Action::Write, None, statement.span);
                }
                StatementKind::Evaluate(value) | StatementKind::Bind(_, value) => self.read(value),
                StatementKind::Alias(_, place) => self.access(place, Action::ReadOrWrite),
                StatementKind::If { condition, then, otherwise, .. } => {
                    self.read(condition);
                    self.perhaps(|this| [then, otherwise].into_iter().for_each(|arm| this.statements(arm)));
                }
                StatementKind::Loop(repeated) => self.perhaps(|this| {
                    this.statements(repeated.body);
                    [repeated.step, repeated.condition].into_iter().flatten().for_each(|value| this.read(value));
                }),
                StatementKind::Switch { selector, cases, .. } => {
                    self.read(selector);
                    self.perhaps(|this| cases.iter().for_each(|case| this.statements(case.body)));
                }
                StatementKind::Return(value) => {
                    value.into_iter().for_each(|value| self.read(value));
                    self.may_have_returned = true;
                }
                _ => {}
            }
        }
    }

    fn read(&mut self, value: Value<'a>) {
        use ExpressionKind::*;
        match value.kind {
            Local(_) | Member { .. } | Index { .. } | Swizzle { .. } | BitField { .. } => {
                self.access(value, Action::Read)
            }
            Assign { value, target } => match value.kind {
                Ray { operation: RayOperation::Trace, arguments: [inputs @ .., _] } => {
                    inputs.iter().for_each(|input| self.read(input));
                    self.access(
                        target,
                        if matches!(target.kind, Local(_)) { Action::Trace } else { Action::ReadOrWrite },
                    );
                }
                _ => {
                    self.read(value);
                    self.access(target, Action::Write);
                }
            },
            Call { function, arguments } => self.call(function, arguments, value.span),
            Sequence { statements, result } => {
                self.statements(statements);
                result.into_iter().for_each(|result| self.read(result));
            }
            Conditional { condition, then, otherwise } => {
                self.read(condition);
                self.perhaps(|this| [then, otherwise].into_iter().for_each(|arm| this.read(arm)));
            }
            Convert(only) | Splat(only) | Contents(only) | Heap { index: only, .. } => self.read(only),
            Element { resource, index, .. } | Bytes { resource, offset: index, .. } => {
                [resource, index].into_iter().for_each(|operand| self.read(operand))
            }
            Construct(arguments) | Intrinsic { arguments, .. } | Print { arguments, .. } | Ray { arguments, .. } => {
                arguments.iter().for_each(|argument| self.read(argument))
            }
            Method(call) => call.operands.iter().for_each(|operand| self.read(operand.1)),
            _ => {}
        }
    }

    fn call(&mut self, id: FunctionId, arguments: &[Value<'a>], span: Span) {
        let function = &self.checker.functions[id.index()];
        let (object, arguments) = arguments.split_at(usize::from(function.this.is_some()));
        object.iter().for_each(|object| self.access(object, Action::ReadOrWrite));
        let mut follows = false;
        for (parameter, argument) in function.parameters.iter().zip(arguments) {
            match argument.kind {
                ExpressionKind::Local(local) if self.is_payload(argument.ty) && function.body.is_none() => {
                    self.record(local, Action::Export, None, span);
                    self.record(local, Action::ReadOrWrite, None, span);
                }
                _ if parameter.direction == Direction::In => self.read(argument),
                ExpressionKind::Local(local) if self.is_payload(argument.ty) && !self.followed.contains(&id) => {
                    self.references.insert(parameter.local, self.variable(local));
                    follows = true;
                }
                _ => self.access(argument, Action::ReadOrWrite),
            }
        }
        if follows {
            self.function(id);
        }
    }

    fn is_payload(&self, ty: Type) -> bool {
        self.checker.qualified_payload(ty).is_some()
    }

    fn variable(&self, local: LocalId) -> LocalId {
        self.references.get(&local).copied().unwrap_or(local)
    }

    /// Notes what is done to a place, and reads the indices on the way to it.
    fn access(&mut self, place: Value<'a>, action: Action) {
        let (mut part, mut field) = (place, None);
        loop {
            part = match part.kind {
                ExpressionKind::Local(local) => return self.record(local, action, field, place.span),
                ExpressionKind::Member { base, index } => {
                    let owner = self.checker.qualified_payload(base.ty).filter(|_| !self.is_payload(part.ty));
                    field = owner.map(|owner| (owner, index as usize)).or(field);
                    base
                }
                ExpressionKind::Index { base, index } => {
                    self.read(index);
                    base
                }
                ExpressionKind::Swizzle { base, .. } | ExpressionKind::BitField { base, .. } => base,
                _ => return self.read(part),
            };
        }
    }

    fn record(&mut self, local: LocalId, action: Action, field: Option<Field>, span: Span) {
        if action == Action::Trace || self.is_payload(self.checker.local_type(local)) {
            let is_certain = self.depth == 0 && !self.may_have_returned;
            self.uses.push(Use { variable: self.variable(local), action, field, is_certain, span });
        }
    }
}
