//! Work graphs: the objects that nodes take, their methods, and `Barrier`.

mod ports;
mod stage;

pub(crate) use stage::is_node_attribute;

use crate::build::{Steps, Values};
use crate::checker::{Checked, Checker, Value};
use crate::conversion::Mode;
use crate::expression::Actual;
use crate::numeric::Basic;
use crate::template::Argument;
use crate::tree::{ExpressionKind, NodeObject, NodeOperation, Type};
use crate::type_syntax::Qualified;
use crate::types::Kind;
use hlsl_language::barrier::{Barrier, Fenced, UAV_MEMORY};
use hlsl_language::node::NodeKind;
use hlsl_language::{Access, Intrinsic};
use hlsl_syntax::{Span, ast};

/// Whether an object may have several records.
fn is_indexed(kind: NodeKind) -> bool {
    kind.is_allocated() || kind.is_counted() && !kind.is_empty()
}

impl<'a> Checker<'a, '_> {
    pub(crate) fn node_type(&mut self, kind: NodeKind, arguments: &[Argument], span: Span) -> Checked<Qualified> {
        let record = match arguments {
            [] if kind.is_empty() => None,
            [record] => Some(self.type_argument(Some(record), Type::VOID, span)?.ty),
            _ => return self.error(span, format!("'{}' takes one type, that of its records", kind.name())),
        };
        if let Some(record) = record {
            self.require_complete(record, span)?;
            let fault = match self.size_and_alignment(record).0 {
                _ if self.struct_id(record).is_none() => "is not valid as a node record type - struct/class required",
                _ if self.holds_resources(record) => "holds an object, which may not appear in a node record",
                0 => "is empty, and a node record may not have zero size",
                size if u32::try_from(size).is_err() => "is too large for a node record",
                _ => "",
            };
            if !fault.is_empty() {
                return self.error(span, format!("'{}' {fault}", self.show(record)));
            }
        }
        Ok(self.types.intern(Kind::Node(NodeObject { kind, record })).into())
    }

    pub(crate) fn node_kind(&self, ty: Type) -> Option<NodeKind> {
        if let Kind::Node(object) = self.types.kind(ty) { Some(object.kind) } else { None }
    }

    pub(crate) fn holds_node_objects(&self, ty: Type) -> bool {
        match self.types.kind(self.innermost(ty)) {
            Kind::Struct(id) if self.holds_resources(ty) => {
                self.types.structure(id).members.iter().any(|member| self.holds_node_objects(member.ty))
            }
            kind => matches!(kind, Kind::Node(_)),
        }
    }

    fn tracks_sharing(&self, object: NodeObject) -> bool {
        object
            .record
            .and_then(|record| self.struct_id(record))
            .is_some_and(|id| self.records[id.index()].tracks_sharing)
    }

    fn node_operation(&self, operation: NodeOperation, arguments: &[Value<'a>], ty: Type, span: Span) -> Value<'a> {
        self.node(ExpressionKind::Node { operation, arguments: self.arena.alloc_slice_copy(arguments) }, ty, span)
    }

    pub(crate) fn node_subscript(
        &mut self,
        base: Value<'a>,
        object: NodeObject,
        index: Value<'a>,
        span: Span,
    ) -> Checked<Value<'a>> {
        let index = self.implicit(index, Type::UINT, index.span)?;
        match (object.kind.element(), object.record) {
            (Some(kind), record) => {
                let ty = self.types.intern(Kind::Node(NodeObject { kind, record }));
                Ok(self.node_operation(NodeOperation::Element, &[base, index], ty, span))
            }
            (None, Some(record)) if is_indexed(object.kind) => {
                Ok(self.node(ExpressionKind::Record { records: base, index }, record, span))
            }
            _ => self.error(span, format!("type '{}' does not provide a subscript operator", self.show(base.ty))),
        }
    }

    pub(crate) fn node_method(
        &mut self,
        value: Value<'a>,
        object @ NodeObject { kind, record }: NodeObject,
        name: ast::Identifier<'a>,
        arguments: &'a [ast::Expression<'a>],
    ) -> Checked<Value<'a>> {
        use NodeKind::*;
        use NodeOperation::*;
        let mut records = |kind| self.types.intern(Kind::Node(NodeObject { kind, record }));
        let (operation, count, ty) = match (name.symbol.as_str(), kind) {
            ("Get", _) if let Some(record) = record.filter(|_| kind.granularity().is_some()) => {
                let index = match self.actuals(arguments)?[..] {
                    [] => self.zero(Type::UINT, name.span),
                    [index] if is_indexed(kind) => self.implicit(index.value, Type::UINT, index.value.span)?,
                    _ => return self.no_matching_method(name),
                };
                return Ok(self.node(ExpressionKind::Record { records: value, index }, record, name.span));
            }
            ("GetThreadNodeOutputRecords", Output) => (Allocate, 1, records(ThreadRecords)),
            ("GetGroupNodeOutputRecords", Output) => (Allocate, 1, records(GroupRecords)),
            ("OutputComplete", ThreadRecords | GroupRecords) => (Complete, 0, Type::VOID),
            ("ThreadIncrementOutputCount", EmptyOutput) => (IncrementCount { per_thread: true }, 1, Type::VOID),
            ("GroupIncrementOutputCount", EmptyOutput) => (IncrementCount { per_thread: false }, 1, Type::VOID),
            ("IsValid", Output | EmptyOutput) => (IsValid, 0, Type::BOOL),
            ("Count", _) if kind.is_counted() => (Count, 0, Type::UINT),
            ("FinishedCrossGroupSharing", WritableDispatchInput) => (FinishSharing, 0, Type::BOOL),
            _ => return self.no_such_member(value.ty, name),
        };
        let actuals = self.actuals(arguments)?;
        if actuals.len() != count {
            return self.no_matching_method(name);
        }
        if operation == FinishSharing && !self.tracks_sharing(object) {
            let message = "use of FinishedCrossGroupSharing() requires NodeTrackRWInputSharing attribute to be specified on the record struct type";
            return self.error(name.span, message);
        }
        let mut operands = Values::from_slice(&[value]);
        for actual in actuals {
            operands.push(self.implicit(actual.value, Type::UINT, actual.value.span)?);
        }
        Ok(self.node_operation(operation, &operands, ty, name.span))
    }

    pub(crate) fn remaining_recursion_levels(
        &mut self,
        name: ast::Identifier<'a>,
        actuals: &[Actual<'a>],
    ) -> Checked<Value<'a>> {
        if !actuals.is_empty() {
            return self.error(name.span, format!("no matching function for call to '{}'", name.symbol));
        }
        Ok(self.node_operation(NodeOperation::RemainingRecursion, &[], Type::UINT, name.span))
    }

    /// None if no form of `Barrier` takes these arguments.
    pub(crate) fn barrier_call(
        &mut self,
        target: Actual<'a>,
        semantics: Actual<'a>,
        span: Span,
    ) -> Option<Checked<Value<'a>>> {
        let is_number = |actual: Actual<'a>| {
            self.implicitly_arithmetic(actual.value.ty).is_some()
                && self.converts(actual.value.ty, Type::UINT, Mode::Implicit)
        };
        let fenced = match self.types.kind(target.value.ty) {
            _ if !is_number(semantics) => return None,
            Kind::Resource(resource) if resource.access != Access::Read => Some(Fenced::Resource),
            Kind::Node(object) if object.kind.granularity().is_some() => Some(Fenced::Records(object.kind)),
            _ if is_number(target) => None,
            _ => return None,
        };
        Some(self.barrier(fenced, target.value, semantics.value, span))
    }

    /// Unless it is an `object`, the target is a set of flags.
    fn barrier(
        &mut self,
        object: Option<Fenced>,
        target: Value<'a>,
        semantics: Value<'a>,
        span: Span,
    ) -> Checked<Value<'a>> {
        let semantics = self.implicit(semantics, Type::UINT, semantics.span)?;
        let target = if object.is_some() { target } else { self.implicit(target, Type::UINT, target.span)? };
        // Flags that are not yet constant are checked when they have become so.
        let flags = |value| self.known_integer(value).map(|flags| flags as u32);
        let fenced = object.or(flags(target).map(Fenced::Memory)).unwrap_or(Fenced::Resource);
        if let Some(fault) = (Barrier { fenced, semantics: flags(semantics).unwrap_or(0) }).fault() {
            return self.error(span, fault);
        }
        let mut steps = Steps::new();
        let barrier = match object {
            None => self.apply(Intrinsic::Barrier, &[target, semantics], Type::VOID, span),
            // SPIR-V has only the barrier for all writable resources, which is one for this resource too.
            Some(Fenced::Resource) if self.targets_vulkan() => {
                self.evaluate(&mut steps, target);
                let memory = self.number(UAV_MEMORY.into(), Basic::Uint, span);
                self.apply(Intrinsic::Barrier, &[memory, semantics], Type::VOID, span)
            }
            Some(_) => self.node_operation(NodeOperation::Barrier, &[target, semantics], Type::VOID, span),
        };
        Ok(self.sequence(&steps, barrier))
    }
}
