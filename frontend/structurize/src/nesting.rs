//! Writes the statements.
//!
//! A few joins or exits in a row each follow a scope around all that comes before them, which a `Break` leaves. A long
//! row would nest as deep as it is long, so there each stands under a guard:
//!
//! ```text
//! Scope { Scope { branch } A } B         or         Scope { branch }  Guard 0 { Scope { A } }  B
//! ```
//!
//! Each list of statements is written with the [`Goal`] that its end leads to. Going there takes no `Break`, and a scope
//! that no `Break` names is left out, so `if` and `else` come out as they were written.

use crate::graph::{Edge, Graph};
use crate::placement::{Place, Placement};
use crate::{Choice, Label, Selector, Statement, Structure};
use rustc_hash::{FxHashMap, FxHashSet};

/// The longest row of joins or exits that is nested. SPIR-V needs a flag for each scope that an exit crosses.
const MOST_SCOPES: usize = 4;
/// How many times the rest of a list may go into an `else`, before early exits take over.
const MOST_ELSES: u32 = 8;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Goal {
    /// A join or an exit.
    Node(usize),
    /// The next round of the loop with this header.
    Round(usize),
    /// The next guard of a row.
    Guard(Selector),
}

/// A list of statements that is being written.
#[derive(Default)]
struct List {
    statements: Vec<Statement>,
    /// Where its end leads.
    end: Option<Goal>,
    /// Whether that end is reached.
    is_open: bool,
    elses: u32,
}

impl List {
    fn ending_at(end: Option<Goal>) -> Self {
        Self { end, ..Self::default() }
    }
}

struct Nester<'g> {
    graph: &'g Graph,
    places: &'g [Place],
    /// The construct that is left to reach each goal from here.
    breaks: FxHashMap<Goal, Label>,
    /// The loop that each header has.
    loops: FxHashMap<usize, Label>,
    left: FxHashSet<Label>,
    /// The selector of each node that stands in a guarded row, and its value.
    guards: FxHashMap<usize, (Selector, u32)>,
    labels: u32,
    selectors: u32,
}

pub(crate) fn nest(graph: &Graph, placement: &Placement) -> Structure {
    let (breaks, loops, left, guards) = Default::default();
    let mut nester =
        Nester { graph, places: &placement.0, breaks, loops, left, guards, labels: 0, selectors: graph.selectors };
    let mut body = List::default();
    nester.run(Some(graph.start()), &mut body);

    let mut selectors: Vec<_> = (0..graph.blocks).map(|block| Some(nester.guards.get(&block)?.0)).collect();
    for dispatcher in graph.nodes.iter().filter(|node| node.dispatches.is_some()) {
        dispatcher.edges.iter().for_each(|edge| selectors[edge.block] = dispatcher.dispatches);
    }
    Structure { body: body.statements, selectors }
}

/// Writes a piece of a list, and gives the node that the list goes on with. Going on is left to [`Nester::run`], so that
/// only nesting takes stack.
type Writer<'a, 'g> = &'a mut dyn FnMut(&mut Nester<'g>, &mut List) -> Option<usize>;

impl<'g> Nester<'g> {
    fn run(&mut self, mut next: Option<usize>, list: &mut List) {
        while let Some(node) = next {
            next = match self.graph.nodes[node].is_header {
                true => self.row(&self.places[node].exits, list, &mut |this, list| this.repetition(node, list)),
                false => self.node(node, list),
            };
        }
    }

    fn node(&mut self, node: usize, list: &mut List) -> Option<usize> {
        list.statements.extend((node < self.graph.blocks).then_some(Statement::Block(node)));
        self.row(&self.places[node].joins, list, &mut |this, list| this.branch(node, list))
    }

    /// Writes `head`, and then the nodes that follow it.
    fn row(&mut self, nodes: &[usize], list: &mut List, head: Writer<'_, 'g>) -> Option<usize> {
        let Some((&last, others)) = nodes.split_last() else { return head(self, list) };
        if nodes.len() <= MOST_SCOPES {
            self.scope(Goal::Node(last), list, &mut |this, list| this.row(others, list, head));
            return Some(last);
        }
        let selector = Selector(self.selectors);
        self.selectors += 1;
        self.guards.extend(nodes.iter().zip(0..).map(|(&node, value)| (node, (selector, value))));
        self.scope(Goal::Guard(selector), list, head);
        for (&node, value) in others.iter().zip(0..) {
            let mut body = List::default();
            self.scope(Goal::Guard(selector), &mut body, &mut |_, _| Some(node));
            list.statements.push(Statement::Guard(selector, value, body.statements));
        }
        Some(last)
    }

    fn scope(&mut self, goal: Goal, list: &mut List, body: Writer<'_, 'g>) {
        let mut inner = List::ending_at(Some(goal));
        let label = self.construct(Some(goal), |this, _| {
            let next = body(this, &mut inner);
            this.run(next, &mut inner);
        });
        if self.left.contains(&label) {
            list.statements.push(Statement::Scope(label, inner.statements));
        } else {
            list.statements.append(&mut inner.statements);
        }
    }

    /// Writes the inside of a construct after which comes `goal`.
    fn construct(&mut self, goal: Option<Goal>, inside: impl FnOnce(&mut Self, Label)) -> Label {
        let label = Label(self.labels);
        self.labels += 1;
        let outer = goal.map(|goal| (goal, self.breaks.insert(goal, label)));
        inside(self, label);
        match outer {
            Some((goal, Some(outer))) => _ = self.breaks.insert(goal, outer),
            Some((goal, None)) => _ = self.breaks.remove(&goal),
            None => {}
        }
        label
    }

    fn repetition(&mut self, header: usize, list: &mut List) -> Option<usize> {
        let mut body = List::ending_at(Some(Goal::Round(header)));
        let label = self.construct(list.end, |this, label| {
            this.loops.insert(header, label);
            let next = this.node(header, &mut body);
            this.run(next, &mut body);
        });
        let header = (header < self.graph.blocks).then_some(header);
        list.statements.push(Statement::Loop { label, header, body: body.statements });
        list.is_open = self.left.contains(&label);
        None
    }

    fn branch(&mut self, node: usize, list: &mut List) -> Option<usize> {
        let choice = self.graph.nodes[node].dispatches.map_or(Choice::Successor(node), Choice::Selected);
        match self.graph.nodes[node].edges[..] {
            [] => None,
            [only] => self.follow(node, only, list),
            [first, second] => self.conditional(node, choice, [first, second], list),
            ref edges => {
                let mut arms = Vec::new();
                let label = self.construct(list.end, |this, _| {
                    arms.extend(edges.iter().map(|&edge| this.arm(node, edge, list.end, 0)));
                });
                list.is_open = self.left.contains(&label) || arms.iter().any(|arm| arm.is_open);
                let arms = arms.into_iter().map(|arm| arm.statements).collect();
                list.statements.push(Statement::Switch(label, choice, arms));
                None
            }
        }
    }

    /// Where the smaller arm does not come back, the larger one follows the `If` in place of nesting in it.
    fn conditional(&mut self, node: usize, choice: Choice, edges: [Edge; 2], list: &mut List) -> Option<usize> {
        let size = |edge: Edge| match self.goal(node, edge) {
            None => 2 * self.places[edge.to].weight,
            goal => usize::from(goal == list.end),
        };
        let small = usize::from(size(edges[1]) < size(edges[0]));
        let first = self.arm(node, edges[small], list.end.filter(|_| list.elses < MOST_ELSES), 0);
        let second = first.is_open.then(|| self.arm(node, edges[1 - small], list.end, list.elses + 1));
        let mut arms = [first.statements, second.map(|second| second.statements).unwrap_or_default()];
        arms.rotate_left(small);
        list.statements.push(Statement::If(choice, arms));
        list.is_open = first.is_open;
        if first.is_open { None } else { self.follow(node, edges[1 - small], list) }
    }

    fn arm(&mut self, from: usize, edge: Edge, end: Option<Goal>, elses: u32) -> List {
        let mut arm = List { elses, ..List::ending_at(end) };
        let next = self.follow(from, edge, &mut arm);
        self.run(next, &mut arm);
        arm
    }

    /// Where an edge leads, unless its target stands on it.
    fn goal(&self, from: usize, Edge { to, .. }: Edge) -> Option<Goal> {
        if self.places[to].rank <= self.places[from].rank {
            return Some(Goal::Round(to));
        }
        let guard = self.guards.get(&to).map(|&(selector, _)| Goal::Guard(selector));
        (!self.places[to].is_inline).then(|| guard.unwrap_or(Goal::Node(to)))
    }

    fn follow(&mut self, from: usize, edge: Edge, list: &mut List) -> Option<usize> {
        list.statements.extend((from < self.graph.blocks).then_some(Statement::Edge { from, to: edge.block }));
        let dispatch = self.graph.nodes[edge.to].dispatches.zip(edge.entry);
        list.statements.extend(dispatch.map(|(selector, entry)| Statement::Select(selector, entry)));
        let Some(goal) = self.goal(from, edge) else { return Some(edge.to) };
        if let Goal::Guard(selector) = goal {
            list.statements.push(Statement::Select(selector, self.guards[&edge.to].1));
        }
        list.is_open = Some(goal) == list.end;
        if !list.is_open {
            list.statements.push(match (self.breaks.get(&goal), goal) {
                (None, Goal::Round(header)) => Statement::Continue(self.loops[&header]),
                _ => {
                    self.left.insert(self.breaks[&goal]);
                    Statement::Break(self.breaks[&goal])
                }
            });
        }
        None
    }
}
