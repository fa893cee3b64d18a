//! Holds the structure of random graphs to the graphs themselves.

use hlsl_structurize::{Block, Choice, Label, Selector, Statement, structurize};
use std::collections::{BTreeSet, HashMap};

struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }
}

/// Edges reach at most `ahead` blocks forwards, and one in `backward` goes anywhere.
fn graph(random: &mut Random, count: usize, ahead: usize, backward: usize) -> Vec<Block> {
    let block = |index: usize| {
        let mut successors = Vec::new();
        for _ in 0..[0, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 3, 5][random.below(13)].max(usize::from(index < count / 2)) {
            let next = if random.below(backward) == 0 { random.below(count) } else { index + 1 + random.below(ahead) };
            successors.extend(Some(next).filter(|next| *next < count && !successors.contains(next)));
        }
        Block { successors, convergent: random.below(6) == 0 }
    };
    (0..count).map(block).collect()
}

fn graphs() -> impl Iterator<Item = (u64, Vec<Block>)> {
    (0..3000).map(|seed| {
        let random = &mut Random(seed);
        let (count, ahead, backward) = (1 + random.below(40), 1 + random.below(9), 1 + random.below(12));
        (seed, graph(random, count, ahead, backward))
    })
}

const STEPS: usize = 150;

/// The blocks that a lane runs, when each branch is decided by the next random number.
fn walk(blocks: &[Block], mut random: Random) -> Vec<usize> {
    let next = |&block: &usize| {
        let successors = &blocks[block].successors;
        successors.get(random.below(successors.len().max(1))).copied()
    };
    std::iter::successors(Some(0), next).take(STEPS).collect()
}

enum Leaving {
    Break(Label),
    Continue(Label),
    Function,
}

struct Lane<'a> {
    blocks: &'a [Block],
    random: Random,
    path: Vec<usize>,
    successor: usize,
    /// The target of the edge that was announced last.
    expected: Option<usize>,
    selectors: HashMap<Selector, u32>,
}

impl Lane<'_> {
    fn arm(&self, choice: Choice) -> usize {
        match choice {
            Choice::Selected(selector) => self.selectors[&selector] as usize,
            Choice::Successor(block) => {
                assert_eq!(self.path.last(), Some(&block));
                self.successor
            }
        }
    }

    fn inside(&mut self, label: Label, body: &[Statement]) -> Result<bool, Leaving> {
        match self.run(body) {
            Err(Leaving::Break(left)) if left == label => Ok(false),
            Err(Leaving::Continue(left)) if left == label => Ok(true),
            other => other.map(|()| true),
        }
    }

    fn run(&mut self, statements: &[Statement]) -> Result<(), Leaving> {
        for statement in statements {
            match statement {
                &Statement::Block(block) => {
                    assert_eq!(self.expected.take(), Some(block));
                    self.path.push(block);
                    let count = self.blocks[block].successors.len();
                    if count == 0 || self.path.len() == STEPS {
                        return Err(Leaving::Function);
                    }
                    self.successor = self.random.below(count);
                }
                Statement::Edge { from, to } => {
                    assert_eq!((self.path.last(), self.expected.replace(*to)), (Some(from), None));
                }
                Statement::Select(selector, value) => _ = self.selectors.insert(*selector, *value),
                Statement::Guard(selector, value, body) if self.selectors[selector] == *value => self.run(body)?,
                Statement::Guard(..) => {}
                Statement::If(choice, arms) => self.run(&arms[self.arm(*choice)])?,
                Statement::Switch(label, choice, arms) => _ = self.inside(*label, &arms[self.arm(*choice)])?,
                Statement::Scope(label, body) => _ = self.inside(*label, body)?,
                Statement::Loop { label, body, .. } => while self.inside(*label, body)? {},
                Statement::Break(label) => return Err(Leaving::Break(*label)),
                Statement::Continue(label) => return Err(Leaving::Continue(*label)),
            }
        }
        Ok(())
    }
}

#[test]
fn a_lane_takes_the_same_path() {
    for (seed, blocks) in graphs() {
        let body = structurize(&blocks).body;
        for lane in 0..8 {
            let (path, selectors) = Default::default();
            let mut structured =
                Lane { blocks: &blocks, random: Random(lane), path, successor: 0, expected: Some(0), selectors };
            assert!(matches!(structured.run(&body), Err(Leaving::Function)), "seed {seed}");
            assert_eq!(structured.path, walk(&blocks, Random(lane)), "seed {seed}");
        }
    }
}

/// Visits each statement, with the headers of the loops around it and its depth.
fn visit(
    list: &[Statement],
    loops: &[Option<usize>],
    depth: usize,
    each: &mut impl FnMut(&Statement, &[Option<usize>], usize),
) {
    for statement in list {
        each(statement, loops, depth);
        match statement {
            Statement::Guard(.., body) | Statement::Scope(_, body) => visit(body, loops, depth + 1, each),
            Statement::If(_, arms) => arms.iter().for_each(|arm| visit(arm, loops, depth + 1, each)),
            Statement::Switch(.., arms) => arms.iter().for_each(|arm| visit(arm, loops, depth + 1, each)),
            Statement::Loop { header, body, .. } => visit(body, &[loops, &[*header]].concat(), depth + 1, each),
            _ => {}
        }
    }
}

/// The blocks that can be reached from some, without passing `avoided`.
fn reached(blocks: &[Block], from: &[usize], avoided: Option<usize>) -> BTreeSet<usize> {
    let (mut found, mut pending) = (BTreeSet::new(), from.to_vec());
    while let Some(block) = pending.pop() {
        if Some(block) != avoided && found.insert(block) {
            pending.extend(&blocks[block].successors);
        }
    }
    found
}

/// Whether `block` is in the natural loop of `header`, by the definition.
fn is_in_loop(blocks: &[Block], block: usize, header: usize) -> bool {
    let undominated = reached(blocks, &[0], Some(header));
    let is_latch = |latch: &usize| !undominated.contains(latch) && blocks[*latch].successors.contains(&header);
    let onward = reached(blocks, &blocks[block].successors, Some(header));
    !undominated.contains(&block) && (is_latch(&block) || onward.iter().any(is_latch))
}

/// Lanes run a statement together exactly if they are in the same round of each loop around it.
#[test]
fn each_block_stands_once_and_a_convergent_one_in_just_its_own_loops() {
    let mut checked = 0;
    for (seed, blocks) in graphs() {
        let (mut found, mut is_reducible) = (Vec::new(), true);
        visit(&structurize(&blocks).body, &[], 0, &mut |statement, loops, _| match statement {
            Statement::Block(block) => found.push((*block, BTreeSet::from_iter(loops.iter().flatten().copied()))),
            Statement::Loop { header: None, .. } => is_reducible = false,
            _ => {}
        });
        found.sort();
        let all = reached(&blocks, &[0], None);
        assert!(found.iter().map(|(block, _)| block).eq(&all), "seed {seed}");
        for (block, loops) in found.into_iter().filter(|(block, _)| is_reducible && blocks[*block].convergent) {
            let expected = all.iter().copied().filter(|&header| is_in_loop(&blocks, block, header));
            assert_eq!(loops, expected.collect(), "seed {seed}, block {block}");
            checked += 1;
        }
    }
    assert!(checked > 1000);
}

fn from_edges(count: usize, successors: impl Fn(usize) -> Vec<usize>) -> Vec<Block> {
    let within = |index| BTreeSet::from_iter(successors(index)).into_iter().filter(|&next| next < count).collect();
    (0..count).map(|index| Block { successors: within(index), convergent: false }).collect()
}

#[test]
fn size_is_linear_and_depth_is_small() {
    const COUNT: usize = 3000;
    let families = [
        ("diamonds", from_edges(COUNT, |i| if i % 3 == 0 { vec![i + 1, i + 2] } else { vec![i + 3 - i % 3] })),
        ("early exits", from_edges(COUNT, |i| if i + 1 < COUNT { vec![i + 1, COUNT - 1] } else { vec![] })),
        ("ladder", from_edges(COUNT, |i| vec![i + 1, i + 2])),
        ("falling cases", from_edges(COUNT, |i| if i == 0 { (1..COUNT).collect() } else { vec![i + 1] })),
        ("ring", from_edges(COUNT, |i| if i == 0 { (1..COUNT).collect() } else { vec![1 + i % (COUNT - 1)] })),
        ("tangle", graph(&mut Random(1), COUNT, 3, 2)),
    ];
    for (name, blocks) in families {
        let (mut size, mut deepest) = (0, 0);
        visit(&structurize(&blocks).body, &[], 0, &mut |_, _, depth| (size, deepest) = (size + 1, deepest.max(depth)));
        let edges: usize = blocks.iter().map(|block| block.successors.len()).sum();
        assert!(size <= 4 * (COUNT + edges) && deepest <= 80, "{name}: {size} statements, {deepest} deep");
    }
}

#[test]
fn if_and_else_need_no_scope() {
    use Statement::*;
    let arm = |block| vec![Edge { from: 0, to: block }, Block(block), Edge { from: block, to: 3 }];
    let diamond = from_edges(4, |index| [vec![1, 2], vec![3], vec![3], vec![]][index].clone());
    assert_eq!(structurize(&diamond).body, [Block(0), If(Choice::Successor(0), [arm(1), arm(2)]), Block(3)]);
}
