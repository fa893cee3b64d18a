//! Finds the loops of a graph, and gives each a single entry.
//!
//! A loop is a strongly connected component. Those inside it are the components that are left without its header. One
//! with several entries gets a new header, a *dispatcher*, through which every edge to an entry then goes.

use crate::{Block, Selector};
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
pub(crate) struct Edge {
    /// The node that the edge leads to now.
    pub to: usize,
    /// The block that it stands for an edge to.
    pub block: usize,
    /// If it leads to a dispatcher, which of the loop's entries that block is.
    pub entry: Option<u32>,
}

#[derive(Default)]
pub(crate) struct Node {
    pub edges: Vec<Edge>,
    pub convergent: bool,
    /// The selector of a dispatcher. Any other node is the block of the same number, or else the start.
    pub dispatches: Option<Selector>,
    pub is_header: bool,
    /// The header of the innermost loop around the node, apart from one that it heads itself.
    pub outer_loop: Option<usize>,
}

pub(crate) struct Graph {
    pub nodes: Vec<Node>,
    /// How many of the nodes are blocks.
    pub blocks: usize,
    pub selectors: u32,
}

fn edge_to(block: usize) -> Edge {
    Edge { to: block, block, entry: None }
}

impl Graph {
    pub fn reducible(blocks: &[Block]) -> Self {
        let node = |block: &Block| Node {
            edges: block.successors.iter().copied().map(edge_to).collect(),
            convergent: block.convergent,
            ..Node::default()
        };
        let start = Node { edges: vec![edge_to(0)], ..Node::default() };
        let mut graph =
            Self { nodes: blocks.iter().map(node).chain([start]).collect(), blocks: blocks.len(), selectors: 0 };

        let reached = graph.reverse_postorder();
        let mut incoming = vec![Vec::new(); graph.nodes.len()];
        for &from in &reached {
            graph.nodes[from].edges.iter().enumerate().for_each(|(index, edge)| incoming[edge.to].push((from, index)));
        }
        let mut pending = graph.cycles(&reached);
        while let Some(members) = pending.pop() {
            let inner = graph.make_loop(members, &incoming);
            pending.extend(graph.cycles(&inner));
        }
        graph
    }

    /// A node before the first block, so that every loop is entered along an edge.
    pub fn start(&self) -> usize {
        self.blocks
    }

    /// The header of the innermost loop that a node is in.
    pub fn loop_of(&self, node: usize) -> Option<usize> {
        if self.nodes[node].is_header { Some(node) } else { self.nodes[node].outer_loop }
    }

    /// The nodes that can be reached. Only an edge to the header of a loop that it is in leads backwards.
    pub fn reverse_postorder(&self) -> Vec<usize> {
        let (mut order, mut seen) = (Vec::new(), vec![false; self.nodes.len()]);
        let mut path = vec![(self.start(), self.nodes[self.start()].edges.iter())];
        while let Some((node, edges)) = path.last_mut() {
            match edges.next_back() {
                Some(edge) if std::mem::replace(&mut seen[edge.to], true) => {}
                Some(edge) => path.push((edge.to, self.nodes[edge.to].edges.iter())),
                None => {
                    order.push(*node);
                    path.pop();
                }
            }
        }
        order.reverse();
        order
    }

    /// The strongly connected components among some nodes, but for single nodes that do not lead to themselves.
    fn cycles(&self, members: &[usize]) -> Vec<Vec<usize>> {
        let mut part = DiGraph::<usize, ()>::new();
        let places: FxHashMap<usize, NodeIndex> = members.iter().map(|&node| (node, part.add_node(node))).collect();
        for node in members {
            let targets = self.nodes[*node].edges.iter().filter_map(|edge| places.get(&edge.to));
            targets.for_each(|&target| _ = part.add_edge(places[node], target, ()));
        }
        let is_cycle = |nodes: &Vec<NodeIndex>| nodes.len() > 1 || part.contains_edge(nodes[0], nodes[0]);
        let cycles = petgraph::algo::kosaraju_scc(&part).into_iter().filter(is_cycle);
        cycles.map(|nodes| nodes.into_iter().map(|index| part[index]).collect()).collect()
    }

    /// Makes a loop of a component, and gives the members that may form loops within it.
    fn make_loop(&mut self, mut members: Vec<usize>, incoming: &[Vec<(usize, usize)>]) -> Vec<usize> {
        members.sort_unstable();
        let is_entry = |node: &usize| incoming[*node].iter().any(|(from, _)| members.binary_search(from).is_err());
        let (entries, inner): (Vec<_>, Vec<_>) = members.iter().copied().partition(is_entry);
        let outer_loop = self.nodes[members[0]].outer_loop;
        let header = match entries[..] {
            [only] => only,
            _ => self.add_dispatcher(&entries, incoming),
        };
        for &member in &members {
            self.nodes[member].outer_loop = Some(header);
        }
        let header = &mut self.nodes[header];
        (header.is_header, header.outer_loop) = (true, outer_loop);
        inner
    }

    fn add_dispatcher(&mut self, entries: &[usize], incoming: &[Vec<(usize, usize)>]) -> usize {
        let dispatcher = self.nodes.len();
        for (&block, number) in entries.iter().zip(0..) {
            for &(from, index) in &incoming[block] {
                self.nodes[from].edges[index] = Edge { to: dispatcher, block, entry: Some(number) };
            }
        }
        let edges = entries.iter().copied().map(edge_to).collect();
        self.nodes.push(Node { edges, dispatches: Some(Selector(self.selectors)), ..Node::default() });
        self.selectors += 1;
        dispatcher
    }
}
