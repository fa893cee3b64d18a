//! The rules for the nodes of work graphs.

use super::{Rules, ensure};
use hlsl_dialect::node::NodeObject;
use hlsl_dx_dialect::{NodeOperation, Operation, Structure, constant_of, keys};
use hlsl_ir::control::Join;
use hlsl_ir::{Effects, Op, OpKind, Result, Role, Space, Value};
use hlsl_language::barrier::{Barrier, Fenced};
use hlsl_language::node::Launch;
use rustc_hash::FxHashSet;

/// The records that a value is, or points into.
fn records_of(value: Value<'_>) -> Value<'_> {
    value.defined_by(NodeOperation::Record).map_or(value, |record| record.operand(0))
}

/// A use of some records that control can reach after they are completed, and before they are allocated anew.
fn use_after(complete: Op<'_>) -> Option<Op<'_>> {
    let records = complete.operand(0);
    let (mut pending, mut seen) = (Vec::from_iter(complete.next()), FxHashSet::default());
    while let Some(op) = pending.pop() {
        if !seen.insert(op) || Some(op) == records.definition() {
            continue;
        }
        if op.operand_count() > 0 && records_of(op.operand(0)) == records {
            return Some(op);
        }
        match (op.role(), op.destination()) {
            (Role::If | Role::Switch, _) => pending.extend(op.blocks().filter_map(|block| block.first())),
            (Role::Loop | Role::Scope, _) => pending.extend(op.block(0).first()),
            (_, Some(Join::Results(construct))) => pending.extend(construct.next()),
            (_, Some(Join::Arguments(block))) => pending.extend(block.first()),
            (_, None) => pending.extend(op.next()),
        }
    }
    None
}

impl<'c> Rules<'_, 'c> {
    pub(super) fn launch(&self) -> Option<Launch> {
        self.shader.entry.node.as_ref().map(|node| node.launch)
    }

    pub(super) fn node(&self, function: Op<'c>) -> Result {
        self.needs_model(function, 8, "a node shader")?;
        let entry = &self.shader.entry;
        let node = entry.node.as_ref().ok_or_else(|| function.error("a node shader needs a 'node'"))?;
        let grids = usize::from(node.grid.is_some()) + usize::from(node.max_grid.is_some());
        let fits = grids == usize::from(node.launch == Launch::Broadcasting);
        ensure!(function, fits, "a broadcasting node, and no other, has either a grid or a largest grid");
        let is_alone = node.launch != Launch::Thread || entry.threads == Some([1; 3]);
        ensure!(function, is_alone, "a thread node has one thread");
        Ok(())
    }

    pub(super) fn node_operation(&self, op: Op<'c>) -> Result {
        let Some(node) = &self.shader.entry.node else {
            let stage = self.shader.profile.stage;
            ensure!(
                op,
                op.kind::<NodeOperation>().is_none(),
                "a {stage} shader cannot use the operation '{}'",
                op.info().name
            );
            return Ok(());
        };
        let is_shared = op.is(Structure::AddressOf) && op.value().ty().space() == Some(Space::Groupshared);
        if let Some(function) = op.function().filter(|_| is_shared && node.launch == Launch::Thread) {
            return Err(function
                .error("a thread node has no groupshared memory")
                .note(op.location(), "it is used here"));
        }
        let object = op.operands().first().and_then(|&operand| NodeObject::of(records_of(operand).ty()));
        match (op.kind(), op.kind::<Operation>(), object) {
            (Some(NodeOperation::Port), ..) => {
                let port =
                    op.try_get(keys::INDEX).map_or(node.input.as_ref(), |index| node.outputs.get(index as usize));
                let given = NodeObject::of(op.value().ty());
                let fits = port.zip(given).is_some_and(|(port, given)| {
                    let size = given.record.map(|record| self.shader.extent(record).0);
                    port.kind == given.kind && port.record.map(|record| record.size) == size
                });
                ensure!(op, fits, "the node does not describe such an input or output");
            }
            (Some(NodeOperation::FinishSharing), ..) => {
                let is_tracked = node.input.as_ref().is_some_and(|input| input.tracks_sharing);
                ensure!(op, is_tracked, "'FinishedCrossGroupSharing' needs a record with [NodeTrackRWInputSharing]");
            }
            (Some(NodeOperation::Complete), ..) if let Some(user) = use_after(op) => {
                let error = user.error("invalid use of completed record handle");
                return Err(error.note(op.location(), "record handle invalidated by OutputComplete"));
            }
            (Some(NodeOperation::Barrier), _, Some(NodeObject { kind, .. })) => {
                let semantics = constant_of(op.operand(1));
                let semantics = semantics.ok_or_else(|| op.error("the flags of 'Barrier' must be constant"))? as u32;
                self.barrier(op, Barrier { fenced: Fenced::Records(kind), semantics })?;
            }
            (None, None, Some(NodeObject { kind, .. })) if op.operand(0).ty().space() == Some(Space::Record) => {
                let is_written = op.info().effects == Effects::Write;
                ensure!(op, !(is_written && kind.is_read_only()), "cannot write to the record of a '{}'", kind.name());
            }
            (_, Some(operation), _) => {
                let last_allowed = match operation {
                    Operation::ThreadId | Operation::GroupId => Launch::Broadcasting,
                    _ if operation.form().has_gradient => Launch::Broadcasting,
                    Operation::ThreadIdInGroup | Operation::FlattenedThreadIdInGroup => Launch::Coalescing,
                    _ => Launch::Thread,
                };
                let (launch, name) = (node.launch, operation.info().name);
                ensure!(op, launch <= last_allowed, "a {launch} node cannot use the operation '{name}'");
            }
            _ => {}
        }
        Ok(())
    }
}
