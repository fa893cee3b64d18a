//! The planner.
//!
//! The next pass is a function of the facts that hold and of the goal, and of nothing else. So a module that is
//! printed after any pass and read back is given exactly the rest of the same plan, and a pass whose fact was
//! destroyed is scheduled again without a rule of its own.

use crate::{Check, Fact, Facts, Goal, Lowering, Pass};
use hlsl_language::Keyword;
use petgraph::algo::has_path_connecting;
use petgraph::graph::{DiGraph, EdgeReference, NodeIndex};
use petgraph::visit::{DfsPostOrder, EdgeFiltered, EdgeRef, Walker};

/// Why no pipeline leads to a goal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PlanError {
    #[error("no pass establishes the fact '{0}'")]
    NoProvider(Fact),
    #[error("the passes that lead to the fact '{0}' need or undo one another in a circle")]
    Circle(Fact),
    #[error("the module is already lowered to '{reached}', so it cannot be lowered to '{goal}'")]
    Passed { reached: Lowering, goal: Lowering },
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
    pub(crate) checks: Vec<Check>,
    /// One node for each fact, in order, and then one for each pass.
    graph: DiGraph<(), Dependency>,
}

impl PassGraph {
    /// Where several passes establish a fact, the first one provides it. So a pass replaces another by standing
    /// before it.
    pub fn new(passes: impl IntoIterator<Item = Pass>) -> Self {
        let passes: Vec<Pass> = passes.into_iter().collect();
        let nodes = Fact::ALL.len() + passes.len();
        let mut graph = DiGraph::with_capacity(nodes, 2 * nodes);
        for _ in Fact::ALL {
            graph.add_node(());
        }
        let mut provided = Facts::default();
        for pass in &passes {
            let node = graph.add_node(());
            for &fact in pass.needs {
                graph.add_edge(node, fact_node(fact), Dependency::Required);
            }
            for &fact in pass.wants {
                graph.add_edge(node, fact_node(fact), Dependency::WhenOptimizing);
            }
            for &fact in pass.establishes.iter().filter(|&&fact| !provided.contains(fact)) {
                graph.add_edge(fact_node(fact), node, Dependency::Required);
            }
            provided = provided.with(pass.establishes);
        }
        Self { passes, checks: Vec::new(), graph }
    }

    pub fn passes(&self) -> &[Pass] {
        &self.passes
    }

    /// The pass that a plan uses to establish a fact.
    pub fn provider(&self, fact: Fact) -> Option<&Pass> {
        self.graph.neighbors(fact_node(fact)).next().and_then(|node| self.pass_at(node))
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
        let mut plan = Vec::new();
        let mut seen = Vec::new();
        for &milestone in &milestones[reached..] {
            while !facts.contains(milestone) {
                if seen.contains(&facts) {
                    return Err(PlanError::Circle(milestone));
                }
                seen.push(facts);
                let pass = self.next(facts, milestone, goal.optimization > 0)?;
                facts = pass.facts_after(facts);
                plan.push(pass);
            }
        }
        Ok(plan)
    }

    /// The first pass on the way to the milestone that can run now, and whose work would not be wasted.
    fn next(&self, facts: Facts, milestone: Fact, optimizing: bool) -> Result<&Pass, PlanError> {
        let is_open = |edge: EdgeReference<'_, Dependency>| {
            let holds = fact_at(edge.target()).is_some_and(|fact| facts.contains(fact));
            !holds && (optimizing || *edge.weight() == Dependency::Required)
        };
        let open = EdgeFiltered::from_fn(&self.graph, is_open);
        let mut pending = Vec::new();
        for node in DfsPostOrder::new(&open, fact_node(milestone)).iter(&open) {
            pending.extend(self.pass_at(node).map(|pass| (node, pass)));
            if let Some(fact) = fact_at(node).filter(|&fact| self.provider(fact).is_none()) {
                return Err(PlanError::NoProvider(fact));
            }
        }
        let is_premature = |node: NodeIndex, pass: &Pass| {
            pending.iter().any(|&(other_node, other)| {
                other_node != node && overrides(other, pass) && !has_path_connecting(&open, other_node, node, None)
            })
        };
        let mut ready = pending.iter().filter(|(node, _)| !self.graph.edges(*node).any(is_open));
        let timely = ready.clone().find(|(node, pass)| !is_premature(*node, pass));
        timely.or_else(|| ready.next()).map(|&(_, pass)| pass).ok_or(PlanError::Circle(milestone))
    }

    fn pass_at(&self, node: NodeIndex) -> Option<&Pass> {
        self.passes.get(node.index().checked_sub(Fact::ALL.len())?)
    }
}

/// Whether running `later` undoes the work of `earlier`, or does all of it again.
fn overrides(later: &Pass, earlier: &Pass) -> bool {
    earlier.establishes.iter().any(|fact| later.destroys.contains(fact))
        || earlier.establishes.iter().all(|fact| later.establishes.contains(fact))
}

fn fact_node(fact: Fact) -> NodeIndex {
    NodeIndex::new(fact.index())
}

fn fact_at(node: NodeIndex) -> Option<Fact> {
    Fact::ALL.get(node.index()).copied()
}
