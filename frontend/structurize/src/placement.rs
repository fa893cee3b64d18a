//! Decides where each node's statements stand.
//!
//! A node that one edge leads to stands on that edge. A *join* stands after the branch of its immediate dominator. An
//! *exit*, which is outside a loop that its dominator is in, stands after that loop, so that the lanes of all rounds
//! run it together.

use crate::dominators::Dominators;
use crate::graph::Graph;

#[derive(Clone, Default)]
pub(crate) struct Place {
    /// The position in reverse postorder.
    pub rank: usize,
    /// Whether the node stands on its one edge.
    pub is_inline: bool,
    /// The joins that follow the node's branch, in order.
    pub joins: Vec<usize>,
    /// The exits that follow the loop that the node heads, in order.
    pub exits: Vec<usize>,
    /// How many nodes it dominates.
    pub weight: usize,
    /// Whether one of those is convergent.
    converges: bool,
}

pub(crate) struct Placement(pub Vec<Place>);

impl Placement {
    pub fn of(graph: &Graph) -> Self {
        let (order, count) = (graph.reverse_postorder(), graph.nodes.len());
        let mut places = vec![Place::default(); count];
        order.iter().enumerate().for_each(|(rank, &node)| places[node].rank = rank);
        let mut predecessors = vec![Vec::new(); count];
        for &from in &order {
            let forward = graph.nodes[from].edges.iter().filter(|edge| places[edge.to].rank > places[from].rank);
            forward.for_each(|edge| predecessors[edge.to].push(from));
        }

        let (mut dominators, mut parents) = (Dominators::new(count, graph.start()), vec![graph.start(); count]);
        for &node in &order[1..] {
            parents[node] = dominators.add(node, &predecessors[node]);
            places[node].is_inline = predecessors[node].len() == 1;
            match outermost_loop_left(graph, parents[node], node) {
                Some(header) => places[header].exits.push(node),
                None if places[node].is_inline => {}
                None => places[parents[node]].joins.push(node),
            }
        }
        for &node in order[1..].iter().rev() {
            places[node].weight += 1;
            places[node].converges |= graph.nodes[node].convergent;
            places[parents[node]].weight += places[node].weight;
            places[parents[node]].converges |= places[node].converges;
        }
        let mut placement = Self(places);
        order.into_iter().for_each(|header| placement.keep_side_exits_inside(header));
        placement
    }

    /// Each exit after a loop needs a way of its own to get there. Where it does not matter which lanes run an exit
    /// together, it stays on its edge, as the code before a `break` does. The largest always comes out.
    fn keep_side_exits_inside(&mut self, header: usize) {
        let mut exits = std::mem::take(&mut self.0[header].exits);
        let largest = exits.iter().copied().max_by_key(|&exit| (self.0[exit].weight, !self.0[exit].is_inline));
        let has_join = exits.iter().any(|&exit| !self.0[exit].is_inline);
        exits.retain(|&exit| {
            let place = &mut self.0[exit];
            place.is_inline &= !place.converges && (Some(exit) != largest || has_join && place.weight == 1);
            !place.is_inline
        });
        self.0[header].exits = exits;
    }
}

/// The header of the outermost loop that holds `dominator` but not `node`.
fn outermost_loop_left(graph: &Graph, dominator: usize, node: usize) -> Option<usize> {
    // Every loop around the node is around its dominator too, but for one that the node heads.
    let kept = graph.nodes[node].outer_loop;
    let around = std::iter::successors(graph.loop_of(dominator), |&header| graph.nodes[header].outer_loop);
    around.take_while(|&header| Some(header) != kept).last()
}
