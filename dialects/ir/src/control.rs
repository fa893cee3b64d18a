//! Structured control flow, which is the same in every dialect. A dialect lists these rows in its own table.
//!
//! ```text
//! %sum = hlsl.loop %body(%i: si32 = %zero, %total: f32 = %none) -> f32 {
//!   hlsl.if %done {
//!     hlsl.break %body, %total : f32
//!   }
//!   hlsl.yield %i, %more : si32, f32
//! } continuing %step(%j: si32, %kept: f32) {
//!   hlsl.yield %next, %kept : si32, f32
//! }
//! ```
//!
//! Each block of a `loop`, `switch` or `scope` has a *label* as its first argument. An exit names the construct that
//! it leaves by that label, from any depth, so copying and moving code never renumbers anything. Values meet at a
//! [`Join`], and reach it along [`Edge`]s.

use crate::handle::gather;
use crate::property::{Flag, Key, NAME, Number, Numbers, OfType};
use crate::verify::{Verdict, has_type, have_types};
use crate::{Block, Builder, Effects, Op, OpInfo, OpKind, Role, Type, TypeKind, Value, Values, require};
use hlsl_language::Scalar;
use smallvec::SmallVec;

/// The type that a function returns, if any.
pub const RESULT: Key<OfType> = Key::new("result");
/// `[branch]`: keep the branch.
pub const BRANCH: Key<Flag> = Key::new("branch");
/// `[flatten]`: run both sides and select.
pub const FLATTEN: Key<Flag> = Key::new("flatten");
/// `[unroll]`, which is 0, or `[unroll(n)]`.
pub const UNROLL: Key<Number> = Key::new("unroll");
/// `[loop]` or `[fastopt]`: keep the loop.
pub const NO_UNROLL: Key<Flag> = Key::new("no_unroll");
/// Pairs of a value's bits and the index of its block.
const CASES: Key<Numbers> = Key::new("cases");
const DEFAULT: Key<Number> = Key::new("default");

const fn row(name: &'static str, role: Role, effects: Effects, doc: &'static str) -> OpInfo {
    let most = if matches!(effects, Effects::Nested) { usize::MAX } else { 0 };
    OpInfo { doc, ..OpInfo::new(name).role(role).effects(effects).results_between(0, most) }
}

// Syntax.cpp relies on the order of the first two properties of FUNC and SWITCH.

/// The row of `func`.
pub const FUNC: OpInfo =
    row("func", Role::Function, Effects::Write, "A function. Its parameters are its block's arguments.")
        .properties(&[NAME.required(), RESULT.optional()]);

/// The row of `if`.
pub const IF: OpInfo =
    row("if", Role::If, Effects::Nested, "Runs its first region if the condition holds, else its second.")
        .operands(&["condition"])
        .properties(&[BRANCH.optional(), FLATTEN.optional()])
        .verify(|op| has_type("condition", op.operand(0), op.context().scalar(Scalar::Bool)));

/// The row of `loop`.
pub const LOOP: OpInfo = row(
    "loop",
    Role::Loop,
    Effects::Nested,
    "Runs its body and then its `continuing` region, again and again, until a `break` leaves it. The body starts with \
     the operands as its arguments, and each region hands its values to the other.",
)
.list("initial")
.properties(&[UNROLL.optional(), NO_UNROLL.optional()])
.verify(|op| have_types("operands", &op.operands(), types_of(&op.block(0).carried())));

/// The row of `switch`.
pub const SWITCH: OpInfo = row(
    "switch",
    Role::Switch,
    Effects::Nested,
    "Runs the case that lists the selector's value, or else the one that lists `default`.",
)
.operands(&["selector"])
.properties(&[CASES.required(), DEFAULT.required(), BRANCH.optional(), FLATTEN.optional()])
.verify(verify_switch);

/// The row of `scope`.
pub const SCOPE: OpInfo = row(
    "scope",
    Role::Scope,
    Effects::Nested,
    "Runs its region once, so that a `break` can skip the rest of it. Inlined calls and unrolled loops become scopes.",
);

/// The row of `yield`.
pub const YIELD: OpInfo = row(
    "yield",
    Role::Yield,
    Effects::Pure,
    "Ends a region. Its operands become the results of an `if`, `switch` or `scope`, or the arguments of a loop's \
     other region. Without operands it is not written.",
)
.list("values")
.verify(|op| {
    require!(op.parent().is_some_and(|parent| parent.role().is_construct()), "must end a region of a construct");
    verify_forwarded(op)
});

/// The row of `break`.
pub const BREAK: OpInfo = row(
    "break",
    Role::Break,
    Effects::Write,
    "Leaves the labelled construct, from any depth, and gives it its results.",
)
.operands(&["label"])
.list("values")
.verify(|op| labelled_block(op).and_then(|_| verify_forwarded(op)));

/// The row of `continue`.
pub const CONTINUE: OpInfo = row(
    "continue",
    Role::Continue,
    Effects::Write,
    "Leaves the labelled body of a loop, from any depth, for the loop's `continuing` region.",
)
.operands(&["label"])
.list("values")
.verify(|op| {
    let block = labelled_block(op)?;
    require!(
        block.parent().role() == Role::Loop && block == block.parent().block(0),
        "needs the label of a loop's body"
    );
    verify_forwarded(op)
});

/// The row of `return`.
pub const RETURN: OpInfo = row("return", Role::Return, Effects::Write, "Leaves the function, from any depth.")
    .list("value")
    .verify(|op| have_types("operands", &op.operands(), op.function().ok_or("must be in a function")?.try_get(RESULT)));

/// The row of `fallthrough`.
pub const FALLTHROUGH: OpInfo =
    row("fallthrough", Role::Fallthrough, Effects::Write, "Ends a case of a `switch` by going on with the next case.")
        .verify(|op| {
            let switch = op.parent().filter(|parent| parent.role() == Role::Switch).ok_or("must end a case")?;
            require!(switch.blocks().next_back() != Some(op.parent_block()), "cannot end the last case");
            Ok(())
        });

/// The row of `unreachable`.
pub const UNREACHABLE: OpInfo = row(
    "unreachable",
    Role::Unreachable,
    Effects::Pure,
    "Ends a block whose end is never reached, such as one whose last `if` returns on both sides.",
);

fn types_of<'c>(values: &[Value<'c>]) -> impl Iterator<Item = Type<'c>> {
    values.iter().map(|value| value.ty())
}

/// The block whose label an exit names. MLIR's check of dominance makes sure that the exit is inside it.
fn labelled_block(exit: Op<'_>) -> Result<Block<'_>, String> {
    let label = exit.operand(0);
    let is_label = label.definition().is_none() && label.position() == 0 && label.block().parent().role().is_labelled();
    require!(
        is_label && exit.ancestors().any(|op| op == label.block().parent()),
        "needs the label of a construct around it"
    );
    Ok(label.block())
}

fn verify_forwarded(terminator: Op<'_>) -> Verdict {
    let expected = terminator.destination().map(Join::values).unwrap_or_default();
    have_types("values", &terminator.forwarded(), types_of(&expected))
}

fn verify_switch(op: Op<'_>) -> Verdict {
    let ty = op.operand(0).ty();
    let width = match ty.kind() {
        TypeKind::Scalar(scalar) if scalar.is_integer() => scalar.bits(),
        TypeKind::Signless(width @ ..=64) => width,
        _ => return Err(format!("needs an integer selector, not {ty}")),
    };
    let mut blocks = op.switch_cases().map(|(_, block)| block).chain([op.switch_default()]);
    require!(
        op.get(CASES).len().is_multiple_of(2) && blocks.all(|block| block < op.block_count()),
        "names a case that it lacks"
    );
    let mut values: Vec<_> = op.switch_cases().map(|(value, _)| value).collect();
    values.sort_unstable();
    require!(values.iter().all(|value| value.unbounded_shr(width) == 0), "has a case too wide for {ty}");
    require!(values.is_sorted_by(|a, b| a < b), "lists a value twice");
    Ok(())
}

/// A place where control flow meets, and the values that it defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Join<'c> {
    /// After a construct: its results.
    Results(Op<'c>),
    /// At the start of a loop's body or `continuing` region: the block's arguments after its label.
    Arguments(Block<'c>),
}

/// A way into a [`Join`]: a terminator, or the loop itself for its first iteration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge<'c> {
    pub op: Op<'c>,
    /// The operand that gives the join's first value.
    pub first_operand: usize,
}

impl<'c> Edge<'c> {
    fn from(op: Op<'c>) -> Self {
        Self { op, first_operand: usize::from(matches!(op.role(), Role::Break | Role::Continue)) }
    }

    /// What this edge gives for the join's value at `index`.
    pub fn value(self, index: usize) -> Value<'c> {
        self.op.operand(self.first_operand + index)
    }

    /// What this edge gives for each of the join's values.
    pub fn values(self) -> Values<'c> {
        self.op.operands_from(self.first_operand)
    }

    /// Replaces the values. Their number may change.
    pub fn set_values(self, values: &[Value<'c>]) {
        let mut operands = self.op.operands();
        operands.truncate(self.first_operand);
        operands.extend_from_slice(values);
        self.op.set_operands(&operands);
    }

    /// Gives one value more.
    pub fn push_value(self, value: Value<'c>) {
        let mut operands = self.op.operands();
        operands.push(value);
        self.op.set_operands(&operands);
    }
}

impl<'c> Join<'c> {
    /// The join that defines a value, and the value's place in it.
    pub fn of(value: Value<'c>) -> Option<(Self, usize)> {
        match value.definition() {
            Some(op) => op.role().is_construct().then(|| (Self::Results(op), value.position())),
            None if value.block().parent().role() == Role::Loop => {
                Some((Self::Arguments(value.block()), value.position().checked_sub(1)?))
            }
            None => None,
        }
    }

    /// The values that are defined here.
    pub fn values(self) -> Values<'c> {
        match self {
            Self::Results(op) => op.results(),
            Self::Arguments(block) => block.carried(),
        }
    }

    /// Every way in. The order is that of use lists, so nothing may depend on it.
    pub fn edges(self) -> SmallVec<[Edge<'c>; 4]> {
        let construct = match self {
            Self::Results(op) => op,
            Self::Arguments(block) => block.parent(),
        };
        let mut edges = SmallVec::new();
        if construct.role() == Role::Loop && self == Self::Arguments(construct.block(0)) {
            edges.push(Edge::from(construct));
        }
        for block in construct.blocks() {
            let exits = block.label().map(Value::uses).unwrap_or_default().into_iter().map(|exit| exit.op);
            let end = block.terminator().filter(|terminator| terminator.role() == Role::Yield);
            edges.extend(exits.chain(end).filter(|op| op.destination() == Some(self)).map(Edge::from));
        }
        edges
    }
}

impl<'c> Block<'c> {
    /// The label, if this is a block of a `loop`, `switch` or `scope`.
    pub fn label(self) -> Option<Value<'c>> {
        self.parent().role().is_labelled().then(|| self.argument(0))
    }

    /// The arguments after the label.
    pub fn carried(self) -> Values<'c> {
        gather(usize::from(self.parent().role().is_labelled())..self.argument_count(), |index| self.argument(index))
    }
}

impl<'c> Op<'c> {
    /// Where a `yield`, `break` or `continue` goes.
    pub fn destination(self) -> Option<Join<'c>> {
        let block = match self.role() {
            Role::Break => return Some(Join::Results(self.operand(0).block().parent())),
            Role::Continue => self.operand(0).block(),
            Role::Yield => self.parent_block(),
            _ => return None,
        };
        let construct = block.parent();
        Some(match construct.role() {
            Role::Loop => Join::Arguments(construct.block(usize::from(block == construct.block(0)))),
            _ => Join::Results(construct),
        })
    }

    /// The values that a terminator hands on: its operands after any label.
    pub fn forwarded(self) -> Values<'c> {
        Edge::from(self).values()
    }

    /// The bits of each value that a `switch` lists, with the index of its block, in the order of the blocks.
    pub fn switch_cases(self) -> impl Iterator<Item = (u64, usize)> {
        self.get(CASES).chunks_exact(2).map(|pair| (pair[0], pair[1] as usize))
    }

    /// The index of the block that a `switch` runs for any other value.
    pub fn switch_default(self) -> usize {
        self.get(DEFAULT) as usize
    }
}

impl<'c> Builder<'c> {
    /// Creates a `switch` with `block_count` empty cases. `cases` pairs the bits of a value with a block's index.
    pub fn create_switch(
        &self,
        kind: impl OpKind,
        selector: Value<'c>,
        cases: impl IntoIterator<Item = (u64, usize)>,
        default: usize,
        block_count: usize,
        results: &[Type<'c>],
    ) -> Op<'c> {
        // The text lists the values block by block, and parsing it must give the same order back.
        let mut cases: Vec<_> = cases.into_iter().map(|(value, block)| [value, block as u64]).collect();
        cases.sort_by_key(|&[_, block]| block);
        let op = self.create_with_blocks(kind, &[selector], results, block_count);
        op.with(CASES, cases.as_flattened()).with(DEFAULT, default as u32)
    }
}
