//! The dominator tree of a reducible graph, where back edges make no difference to it.
//!
//! A node's dominator is the common ancestor of those before it. petgraph finds that a step at a time, which is
//! quadratic in an unrolled loop with an exit in each round; a second, longer link from each node makes it logarithmic.

#[derive(Clone, Copy, Default)]
struct Links {
    parent: usize,
    /// An ancestor whose distance depends on the depth alone, as in a skew-binary list.
    skip: usize,
    depth: u32,
}

pub(crate) struct Dominators(Vec<Links>);

impl Dominators {
    pub fn new(count: usize, root: usize) -> Self {
        Self(vec![Links { parent: root, skip: root, depth: 0 }; count])
    }

    /// Adds a node after all of its predecessors, and gives its immediate dominator.
    pub fn add(&mut self, node: usize, predecessors: &[usize]) -> usize {
        let parent = predecessors[1..].iter().fold(predecessors[0], |common, &other| self.common(common, other));
        let above = self.0[parent];
        let (first, second) = (self.0[above.skip], self.0[self.0[above.skip].skip]);
        let skip = if above.depth - first.depth == first.depth - second.depth { first.skip } else { parent };
        self.0[node] = Links { parent, skip, depth: above.depth + 1 };
        parent
    }

    fn common(&self, one: usize, other: usize) -> usize {
        let depth = self.0[one].depth.min(self.0[other].depth);
        let (mut one, mut other) = (self.ancestor(one, depth), self.ancestor(other, depth));
        while one != other {
            let (left, right) = (self.0[one], self.0[other]);
            (one, other) = if left.skip == right.skip { (left.parent, right.parent) } else { (left.skip, right.skip) };
        }
        one
    }

    fn ancestor(&self, mut node: usize, depth: u32) -> usize {
        while self.0[node].depth > depth {
            let Links { parent, skip, .. } = self.0[node];
            node = if self.0[skip].depth >= depth { skip } else { parent };
        }
        node
    }
}
