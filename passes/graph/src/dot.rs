//! The graph as a Graphviz drawing.

use crate::{Fact, PassGraph};
use petgraph::dot::{Config, Dot};
use petgraph::graph::DiGraph;

impl PassGraph {
    /// Draws facts as ellipses and passes as boxes, with arrows in the direction in which a module moves.
    pub fn to_dot(&self) -> String {
        let mut graph = DiGraph::<String, &str>::new();
        for fact in &self.facts {
            graph.add_node(format!("label = \"{fact}\""));
        }
        let node_of = |fact: &Fact| self.fact_node(*fact);
        for pass in self.passes() {
            let node = graph.add_node(format!("label = \"{}\", shape = box", pass.name));
            for (facts, look) in [(pass.needs, "label = needs"), (pass.wants, "label = wants, style = dashed")] {
                graph.extend_with_edges(facts.iter().map(|fact| (node_of(fact), node, look)));
            }
            let destroys = "label = destroys, color = red, constraint = false";
            for (facts, look) in [
                (pass.establishes, "label = establishes"),
                (pass.destroys, destroys),
                (pass.precedes, "label = precedes, style = dotted"),
            ] {
                graph.extend_with_edges(facts.iter().map(|fact| (node, node_of(fact), look)));
            }
        }
        let config = [Config::NodeNoLabel, Config::EdgeNoLabel];
        Dot::with_attr_getters(&graph, &config, &|_, edge| (*edge.weight()).to_owned(), &|_, (_, look)| look.clone())
            .to_string()
    }
}
