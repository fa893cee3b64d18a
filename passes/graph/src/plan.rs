//! The planner.
//!
//! The next pass is a function of the facts that hold and of the goal, and of nothing else. So a module that is
//! printed after any pass and read back is given exactly the rest of the same plan, and a pass whose fact was
//! destroyed is scheduled again without a rule of its own.

use crate::explain::quoted;
use crate::{Check, Fact, Facts, Goal, Lowering, Pass};
use petgraph::algo::has_path_connecting;
use petgraph::graph::{DiGraph, EdgeReference, NodeIndex};
use petgraph::visit::{DfsPostOrder, EdgeFiltered, EdgeRef, IntoNeighbors, Walker};

/// Why no pipeline leads to a goal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PlanError {
    #[error("no pass establishes the fact '{fact}', which is needed by {}", passes_or_goal(.passes))]
    NoProvider { fact: Fact, passes: Vec<&'static str> },
    #[error("the passes {} need or undo one another in a circle", quoted(.0))]
    Circle(Vec<&'static str>),
    #[error("there is no pass '{0}'")]
    UnknownPass(String),
    #[error("the module is already lowered to '{reached}', so it cannot be lowered to '{goal}'")]
    Passed { reached: Lowering, goal: Lowering },
}

fn passes_or_goal(passes: &[&str]) -> String {
    if passes.is_empty() { "the goal".to_owned() } else { quoted(passes) }
}

/// An edge leads from a pass to a fact that it depends on, or from a fact to the pass that provides it.
#[derive(Clone, Copy, PartialEq)]
enum Dependency {
    Required,
    WhenOptimizing,
}

/// Passes, joined by their facts.
pub struct PassGraph {
    passes: Vec<Pass>,
    /// The project's, and then those of extensions.
    pub(crate) facts: Vec<Fact>,
    pub(crate) checks: Vec<Check>,
    /// One node for each fact, in order, and then one for each pass.
    graph: DiGraph<(), Dependency>,
}

impl PassGraph {
    /// Where several passes establish a fact, the first one provides it. So a pass replaces another by standing
    /// before it.
    pub fn new(passes: impl IntoIterator<Item = Pass>) -> Self {
        let passes: Vec<Pass> = passes.into_iter().collect();
        let mut facts = Fact::BUILT_IN.to_vec();
        let named =
            passes.iter().flat_map(|pass| [pass.needs, pass.wants, pass.establishes, pass.destroys, pass.precedes]);
        for fact in named.flatten().filter(|fact| fact.place().is_none()) {
            if !facts.contains(fact) {
                facts.push(*fact);
            }
        }
        let nodes = facts.len() + passes.len();
        let mut this = Self { passes, facts, checks: Vec::new(), graph: DiGraph::with_capacity(nodes, 2 * nodes) };
        (0..nodes).for_each(|_| _ = this.graph.add_node(()));
        this.connect();
        this
    }

    fn connect(&mut self) {
        let (mut edges, mut provided) = (Vec::new(), Facts::default());
        for (pass, node) in self.passes.iter().zip((self.facts.len()..).map(NodeIndex::new)) {
            edges.extend(pass.needs.iter().map(|&fact| (node, self.fact_node(fact), Dependency::Required)));
            edges.extend(pass.wants.iter().map(|&fact| (node, self.fact_node(fact), Dependency::WhenOptimizing)));
            let is_preceded = |other: &&Pass| other.precedes.iter().any(|fact| pass.establishes.contains(fact));
            let imposed = self.passes.iter().filter(is_preceded).flat_map(|other| other.establishes);
            edges.extend(imposed.map(|&fact| (node, self.fact_node(fact), Dependency::Required)));
            let first = pass.establishes.iter().filter(|&&fact| !provided.contains(fact));
            edges.extend(first.map(|&fact| (self.fact_node(fact), node, Dependency::Required)));
            provided = provided.with(pass.establishes);
        }
        self.graph.extend_with_edges(edges);
    }

    /// The graph without some passes. What only they establish is no longer wanted, but may still be needed.
    pub fn without(self, names: &[String]) -> Result<Self, PlanError> {
        if let Some(name) = names.iter().find(|&name| self.passes.iter().all(|pass| pass.name != name)) {
            return Err(PlanError::UnknownPass(name.clone()));
        }
        let kept = self.passes.into_iter().filter(|pass| names.iter().all(|name| pass.name != name));
        let mut rest = Self::new(kept).with_checks(self.checks);
        rest.graph.retain_edges(|graph, edge| {
            let is_provided = graph.edge_endpoints(edge).is_some_and(|(_, to)| graph.neighbors(to).next().is_some());
            is_provided || graph[edge] == Dependency::Required
        });
        Ok(rest)
    }

    /// All passes, in the order given.
    pub fn passes(&self) -> &[Pass] {
        &self.passes
    }

    /// The pass that a plan uses to establish a fact.
    pub(crate) fn provider(&self, fact: Fact) -> Option<&Pass> {
        self.passes.iter().find(|pass| pass.establishes.contains(&fact))
    }

    /// The passes that take a module with the given facts to the goal, in order.
    pub fn plan(&self, mut facts: Facts, goal: Goal) -> Result<Vec<&Pass>, PlanError> {
        for (reached, fact) in [(Lowering::Dx, Fact::Dx), (Lowering::Spirv, Fact::Spirv)] {
            if facts.contains(fact) && reached != goal.lowering {
                return Err(PlanError::Passed { reached, goal: goal.lowering });
            }
        }
        let milestones = goal.lowering.milestones();
        let reached = milestones.iter().rposition(|&fact| facts.contains(fact)).map_or(0, |last| last + 1);
        let mut plan = Vec::<&Pass>::new();
        let mut seen = Vec::new();
        for &milestone in &milestones[reached..] {
            while !facts.contains(milestone) {
                if let Some(start) = seen.iter().position(|earlier| *earlier == facts) {
                    return Err(PlanError::Circle(plan[start..].iter().map(|pass| pass.name).collect()));
                }
                seen.push(facts.clone());
                let pass = self.next(&facts, milestone, goal.optimization > 0)?;
                facts = pass.facts_after(facts);
                plan.push(pass);
            }
        }
        Ok(plan)
    }

    /// The first pass on the way to the milestone that can run now, and whose work would not be wasted.
    fn next(&self, facts: &Facts, milestone: Fact, optimizing: bool) -> Result<&Pass, PlanError> {
        let is_open = |edge: EdgeReference<'_, Dependency>| {
            let holds = self.fact_at(edge.target()).is_some_and(|fact| facts.contains(fact));
            !holds && (optimizing || *edge.weight() == Dependency::Required)
        };
        let open = EdgeFiltered::from_fn(&self.graph, is_open);
        let mut pending = Vec::new();
        for node in DfsPostOrder::new(&open, self.fact_node(milestone)).iter(&open) {
            pending.extend(self.pass_at(node).map(|pass| (node, pass)));
            if let Some(fact) = self.fact_at(node).filter(|_| self.graph.neighbors(node).next().is_none()) {
                let users = self.passes.iter().filter(|pass| pass.needs.contains(&fact) || pass.wants.contains(&fact));
                return Err(PlanError::NoProvider { fact, passes: users.map(|pass| pass.name).collect() });
            }
        }
        let is_premature = |node: NodeIndex, pass: &Pass| {
            pending.iter().any(|&(other_node, other)| {
                other_node != node && overrides(other, pass) && !has_path_connecting(&open, other_node, node, None)
            })
        };
        let mut ready = pending.iter().filter(|(node, _)| !self.graph.edges(*node).any(is_open));
        let timely = ready.clone().find(|(node, pass)| !is_premature(*node, pass));
        timely.or_else(|| ready.next()).map(|&(_, pass)| pass).ok_or_else(|| {
            let leads_back = |node| open.neighbors(node).any(|next| has_path_connecting(&open, next, node, None));
            PlanError::Circle(pending.iter().filter(|(node, _)| leads_back(*node)).map(|(_, pass)| pass.name).collect())
        })
    }

    fn pass_at(&self, node: NodeIndex) -> Option<&Pass> {
        self.passes.get(node.index().checked_sub(self.facts.len())?)
    }

    pub(crate) fn fact_node(&self, fact: Fact) -> NodeIndex {
        let place = fact.place().or_else(|| self.facts.iter().position(|&other| other == fact));
        NodeIndex::new(place.expect("the graph has each fact that a pass names"))
    }

    fn fact_at(&self, node: NodeIndex) -> Option<Fact> {
        self.facts.get(node.index()).copied()
    }
}

/// Whether running `later` undoes the work of `earlier`, or does all of it again.
fn overrides(later: &Pass, earlier: &Pass) -> bool {
    earlier.establishes.iter().any(|fact| later.destroys.contains(fact))
        || earlier.establishes.iter().all(|fact| later.establishes.contains(fact))
}
