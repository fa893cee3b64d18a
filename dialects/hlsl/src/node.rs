//! Work graphs: the description of a node, and the operations on its objects.
//!
//! DXIL has the same operations, so the `dx` dialect declares its own from the same table.

use crate::json::{to_attribute, to_json};
use crate::{INDEX, STAGE};
use hlsl_ir::property::{Any, Flag, Key};
use hlsl_ir::verify::{Verdict, has_type, have_types};
use hlsl_ir::{Attribute, Context, Dialect, Effects, Op, OpInfo, Space, require};
use hlsl_language::node::{Node, NodeKind};
use hlsl_language::{Scalar, Stage};
use hlsl_resource_dialect::Handle;
pub use hlsl_resource_dialect::NodeObject;

/// The fields of [`Node`] that differ from their defaults.
pub const NODE: Key<Any> = Key::new("node");
/// Each thread adds its own count, and not the group one for all.
pub const PER_THREAD: Key<Flag> = Key::new("per_thread");

/// A node as the value of [`NODE`].
pub fn description_attribute<'c>(context: &'c Context, node: &Node) -> Attribute<'c> {
    let json = |node: &Node| serde_json::to_value(node).expect("a node is plain data");
    to_attribute(context, &json(node), &json(&Node::default()))
}

/// The `node` of an entry point, if it has one that is well formed.
pub fn description(entry_point: Op<'_>) -> Option<Node> {
    serde_json::from_value(to_json(entry_point.try_get(NODE)?)).ok()
}

/// Checks the `node` of an entry point, in this dialect or in `dx`.
pub fn verify_description(entry_point: Op<'_>) -> Verdict {
    let Some(attribute) = entry_point.try_get(NODE) else { return Ok(()) };
    require!(entry_point.try_get(STAGE) == Some(Stage::Node), "can have a 'node' only if it is a node shader");
    let node: Node =
        serde_json::from_value(to_json(attribute)).map_err(|error| format!("has a malformed 'node': {error}"))?;
    let fits = node.input.iter().all(|input| input.kind.launch() == Some(node.launch));
    require!(fits, "has an input that does not suit a {} node", node.launch);
    require!(node.outputs.iter().all(|output| output.kind.is_output()), "has an output that is of another kind");
    let has_records = node.input.iter().chain(&node.outputs).all(|port| port.record.is_none() == port.kind.is_empty());
    require!(has_records, "needs a record for each input and output that is not empty, and for no other");
    Ok(())
}

/// Declares the operations of work graphs in a dialect.
#[macro_export]
macro_rules! node_operations {
    ($dialect:ident) => {
        hlsl_ir::operations! {
            /// The operations of work graphs.
            pub enum NodeOperation in $dialect {
                /// The node's input if the result is one, and otherwise its output at `index`.
                Port = $crate::node::PORT,
                /// One output of an array of them.
                Element = $crate::node::query("node_output_element", &["array", "index"]),
                /// New records for an output. The result's type says whether they are the thread's or the group's.
                Allocate = $crate::node::command("allocate_records", &["output", "count"]).results(1),
                /// A pointer to one of some records.
                Record = $crate::node::query("node_record", &["records", "index"]),
                /// Sends allocated records on. Nothing may use them afterwards.
                Complete = $crate::node::command("complete_records", &["records"]),
                /// Sends a number of empty records on.
                IncrementCount = $crate::node::INCREMENT_COUNT,
                /// How many records a coalescing node has been given.
                Count = $crate::node::query("input_record_count", &["input"]),
                /// Says that the group is done with a record that groups share, and gives whether it is the last.
                FinishSharing = $crate::node::command("finish_sharing", &["input"]).results(1),
                /// Whether the graph has the node that an output feeds.
                IsValid = $crate::node::query("node_output_is_valid", &["output"]),
                /// How many more times the node may feed itself.
                RemainingRecursion = $crate::node::query("remaining_recursion_levels", &[]),
                /// A barrier for some records or, in `hlsl`, for a writable resource. The `BARRIER_SEMANTIC_FLAG`s must
                /// become a constant.
                Barrier = $crate::node::command("object_barrier", &["object", "semantics"]),
            }
        }
    };
}

node_operations!(Hlsl);

#[doc(hidden)]
pub const fn query(name: &'static str, operands: &'static [&'static str]) -> OpInfo {
    OpInfo::new(name).operands(operands).verify(verify)
}

#[doc(hidden)]
pub const fn command(name: &'static str, operands: &'static [&'static str]) -> OpInfo {
    query(name, operands).effects(Effects::Write).results(0)
}

#[doc(hidden)]
pub const PORT: OpInfo = query("node_port", &[]).properties(&[INDEX.optional()]);
#[doc(hidden)]
pub const INCREMENT_COUNT: OpInfo =
    command("increment_output_count", &["output", "count"]).properties(&[PER_THREAD.optional()]);

impl NodeOperation {
    /// Whether its first operand may be such an object.
    pub fn takes(self, kind: NodeKind) -> bool {
        match self {
            Self::Port | Self::RemainingRecursion => false,
            Self::Element => kind.element().is_some(),
            Self::Allocate => kind == NodeKind::Output,
            Self::Record | Self::Barrier => kind.granularity().is_some(),
            Self::Complete => kind.is_allocated(),
            Self::IncrementCount => kind == NodeKind::EmptyOutput,
            Self::Count => kind.is_counted(),
            Self::FinishSharing => kind == NodeKind::WritableDispatchInput,
            Self::IsValid => matches!(kind, NodeKind::Output | NodeKind::EmptyOutput),
        }
    }
}

fn verify(op: Op<'_>) -> Verdict {
    use NodeOperation::*;
    let (context, is_lowered) = (op.context(), op.info().dialect == Dialect::Dx);
    let place = NodeOperation::rows().iter().position(|row| row.name == op.info().name);
    let operation = NodeOperation::ALL[place.ok_or("is no operation of work graphs")?];
    let (word, dialect) =
        if is_lowered { (context.signless(32), Dialect::Dx) } else { (context.scalar(Scalar::U32), Dialect::Resource) };
    let object_of = |ty| NodeObject::of(ty).filter(|object| object.ty(context, dialect) == ty);

    let operands = op.operands();
    let object = operands.first().and_then(|operand| object_of(operand.ty()));
    if let Some(ty) = operands.first().map(|operand| operand.ty()) {
        let is_fenced = operation == Barrier && !is_lowered && Handle::of(ty).is_some_and(Handle::is_writable);
        require!(is_fenced || object.is_some_and(|object| operation.takes(object.kind)), "cannot take {ty}");
    }
    operands.get(1).map_or(Ok(()), |&number| has_type(op.info().operands[1], number, word))?;

    let record = object.and_then(|object| object.record);
    let given = op.results().first().and_then(|result| object_of(result.ty()));
    let result = match operation {
        Port => {
            let fits =
                given.is_some_and(|port| if op.has(INDEX) { port.kind.is_output() } else { port.kind.is_input() });
            require!(fits, "gives an output if it has an 'index', and otherwise an input");
            return Ok(());
        }
        Allocate => {
            let fits = given.is_some_and(|given| given.kind.is_allocated() && given.record == record);
            require!(fits, "gives records of its output's type");
            return Ok(());
        }
        Element => {
            object.and_then(|array| array.kind.element()).map(|kind| NodeObject { kind, record }.ty(context, dialect))
        }
        Record => record.map(|record| context.pointer(record, Space::Record)),
        Count | RemainingRecursion => Some(word),
        FinishSharing | IsValid => Some(context.scalar(Scalar::Bool)),
        Complete | IncrementCount | Barrier => None,
    };
    have_types("results", &op.results(), result)
}
