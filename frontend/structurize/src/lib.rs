//! Turns any control-flow graph into nested statements. Nothing here knows MLIR or LLVM.
//!
//! ```text
//! 0 → 1, 2                 Block(0)
//! 1 → 3            =>      If 0 { Edge(0, 1); Block(1); Edge(1, 3) } else { Edge(0, 2); Block(2); Edge(2, 3) }
//! 2 → 3                    Block(3)
//! ```
//!
//! - **No block is copied,** so the result is linear in the size of the graph. Where nesting cannot say where control
//!   goes, a *selector* does: at the head of a loop with several entries, and along a long row of joins.
//! - **Lanes meet wherever they can.** All that reach a convergent block in the same round of each loop around it run
//!   it together, and a convergent block that is in no cycle is in no loop.
//! - **Dominance is kept.** A block still runs after those that dominate it, though it may stand outside a construct
//!   that holds them.

mod dominators;
mod graph;
mod nesting;
mod placement;

/// A block of the graph. The first is the entry.
#[derive(Clone, Debug, Default)]
pub struct Block {
    /// The places of the blocks that may come next, each once. A block with none leaves the function.
    pub successors: Vec<usize>,
    /// Whether it matters which lanes run the block together.
    pub convergent: bool,
}

/// Names a loop, switch or scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(u32);

/// Names a variable of each lane that holds a small number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Selector(u32);

/// What chooses among the arms of a branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// The end of this block. There is an arm for each of its successors, in order.
    Successor(usize),
    /// The number of the arm is in this selector.
    Selected(Selector),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Statement {
    /// Runs a block up to its branch. Nothing follows one that leaves the function.
    Block(usize),
    /// Control is on this edge. No other block runs before its target does.
    Edge {
        from: usize,
        to: usize,
    },
    /// Sets a selector.
    Select(Selector, u32),
    /// Runs the body if the selector has this value.
    Guard(Selector, u32, Vec<Statement>),
    If(Choice, [Vec<Statement>; 2]),
    Switch(Label, Choice, Vec<Vec<Statement>>),
    /// Runs its body once.
    Scope(Label, Vec<Statement>),
    /// Repeats its body, which begins with the block `header` unless the loop has several entries.
    Loop {
        label: Label,
        header: Option<usize>,
        body: Vec<Statement>,
    },
    /// Goes on after a loop, switch or scope.
    Break(Label),
    /// Starts a loop's next round.
    Continue(Label),
}

#[derive(Clone, Debug)]
pub struct Structure {
    /// Its end is never reached. Blocks that the entry does not lead to are left out.
    pub body: Vec<Statement>,
    /// For each block, the selector through which it is reached, if any. A lane is on its way to only one block at a
    /// time, so those of one selector can share the variables of their phis.
    pub selectors: Vec<Option<Selector>>,
}

/// # Panics
/// If there is no block, or a successor is none of them.
pub fn structurize(blocks: &[Block]) -> Structure {
    let graph = graph::Graph::reducible(blocks);
    nesting::nest(&graph, &placement::Placement::of(&graph))
}
