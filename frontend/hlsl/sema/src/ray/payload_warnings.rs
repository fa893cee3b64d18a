//! Holds what a shader does with its payloads against their qualifiers.
//!
//! The order of the source stands in for the flow of control, and what might have touched a field is taken to have.

use super::payload_uses::{Action, Field, Use, payload_uses};
use crate::checker::Checker;
use crate::predefined::is_predefined_struct;
use crate::tree::{EntryPoint, Local, LocalId, StructId};
use hlsl_language::Keyword;
use hlsl_language::ray::{PayloadAccess, PayloadUser};
use hlsl_syntax::Span;

const SHADER: &str = "payload-access-shader";
const TRACE: &str = "payload-access-trace";

/// A field, and the uses of its variable that touch it.
struct History<'a> {
    name: &'a str,
    access: PayloadAccess,
    uses: Vec<Use>,
}

fn may_write(use_: &Use) -> bool {
    matches!(use_.action, Action::Write | Action::ReadOrWrite | Action::Trace)
}

fn may_read(use_: &Use) -> bool {
    matches!(use_.action, Action::Read | Action::ReadOrWrite)
}

/// Whether the source names the field to do this to it.
fn is_explicit(use_: &Use, action: Action) -> bool {
    use_.action == action && use_.field.is_some()
}

/// The first read that comes before any write.
fn undefined_read(uses: &[Use]) -> Option<Span> {
    uses.iter().take_while(|it| !may_write(it)).find(|it| is_explicit(it, Action::Read)).map(|read| read.span)
}

impl<'a> Checker<'a, '_> {
    pub(super) fn check_payload_uses(&mut self, entry: &EntryPoint<'a>) {
        let uses = payload_uses(self, entry.function);
        let parameter = self.functions[entry.function.index()].parameters.first().map(|parameter| parameter.local);
        let own = parameter.zip(PayloadUser::from_word(entry.stage.word()));
        if let Some((variable, user)) = own {
            let span = self.locals[variable.index()].span;
            self.histories(variable, &uses).iter().for_each(|history| self.check_stage_access(history, user, span));
        }
        let mut traced: Vec<_> = uses.iter().filter(|it| it.action == Action::Trace).map(|it| it.variable).collect();
        traced.sort_unstable();
        traced.dedup();
        for variable in traced.into_iter().filter(|&variable| own.is_none_or(|own| own.0 != variable)) {
            self.histories(variable, &uses).iter().for_each(|history| self.check_caller_access(history));
        }
        for export in uses.iter().filter(|it| it.action == Action::Export) {
            let message = "passing a qualified payload to an extern function is undefined if their qualifiers differ";
            self.warn(export.span, "payload-access-call", message);
        }
    }

    /// One for each field of a variable that is used as a payload, which it must be declared to be.
    fn histories(&mut self, variable: LocalId, uses: &[Use]) -> Vec<History<'a>> {
        let Local { span, ty, .. } = self.locals[variable.index()];
        let Some(id) = self.qualified_payload(ty) else {
            let name = self.show(ty);
            if !is_predefined_struct(&name) {
                self.report(span, format!("type '{name}' used as payload requires the [raypayload] attribute"));
            }
            return Vec::new();
        };
        let history = |field @ (owner, index): Field| {
            let member = self.types.structure(owner).members[index];
            let touches = |it: &&Use| it.variable == variable && it.field.is_none_or(|named| named == field);
            let (access, uses) = (member.payload_access.unwrap_or_default(), uses.iter().filter(touches));
            History { name: member.name, access, uses: uses.copied().collect() }
        };
        self.payload_fields(id).into_iter().map(history).collect()
    }

    fn payload_fields(&self, id: StructId) -> Vec<Field> {
        let members = self.types.structure(id).members.iter().enumerate();
        let fields = members.flat_map(|(index, member)| match self.qualified_payload(member.ty) {
            Some(inner) => self.payload_fields(inner),
            None => Vec::from_iter((!member.is_base).then_some((id, index))),
        });
        fields.collect()
    }

    /// For the payload that a stage is given. `span` is its parameter.
    fn check_stage_access(&mut self, History { name, access, uses }: &History<'a>, user: PayloadUser, span: Span) {
        let last_write = uses.iter().rfind(|it| may_write(it)).filter(|it| is_explicit(it, Action::Write));
        if let Some(write) = last_write.filter(|_| !access.writes(user)) {
            let message = format!("write will be dropped ('{name}' is not qualified 'write' for '{user}')");
            self.warn(write.span, SHADER, message);
        }
        if let Some(read) = undefined_read(uses).filter(|_| !access.reads(user)) {
            self.warn(read, SHADER, format!("reading undefined value ('{name}' is not qualified 'read' for '{user}')"));
        }
        let has_earlier_value = access.writes(PayloadUser::Caller) || access.writes(PayloadUser::AnyHit);
        let is_replaced = uses.iter().any(|it| it.is_certain && may_write(it));
        if access.writes(user) && !access.reads(user) && has_earlier_value && !is_replaced {
            let reason = format!("it is qualified only 'write' for '{user}', but is not always written");
            self.warn(span, SHADER, format!("potential loss of data for payload field '{name}': {reason}"));
        }
    }

    /// For a variable that is passed to `TraceRay`.
    fn check_caller_access(&mut self, History { name, access, uses }: &History<'a>) {
        let Some(first) = uses.iter().position(|it| it.action == Action::Trace) else { return };
        let (caller, span) = (PayloadUser::Caller, uses[first].span);
        if access.writes(caller) && !uses.iter().any(|it| may_write(it) && it.action != Action::Trace) {
            self.warn(span, TRACE, format!("'{name}' is qualified 'write' for 'caller', but is never written"));
        }
        if !access.writes(caller) && uses[..first].iter().any(|it| is_explicit(it, Action::Write)) {
            let message =
                format!("value will be undefined inside TraceRay ('{name}' is not qualified 'write' for 'caller')");
            self.warn(span, TRACE, message);
        }
        if access.reads(caller) && !uses.iter().any(may_read) {
            let message = format!("'{name}' is qualified 'read' for 'caller', but is never read after TraceRay");
            self.warn(span, "payload-access-perf", message);
        }
        let after_traces = uses.split(|it| it.action == Action::Trace).skip(1);
        for read in after_traces.filter_map(undefined_read).filter(|_| !access.reads(caller)) {
            self.warn(read, TRACE, format!("reading undefined value ('{name}' is not qualified 'read' for 'caller')"));
        }
    }
}
