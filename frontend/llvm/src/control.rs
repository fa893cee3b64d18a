//! Builds the structure of a function, and carries values to where it needs them.
//!
//! A phi is a variable that each edge writes. A value that is used outside the construct that computes it, as after a
//! loop, goes through a variable too. Each variable stands just outside all of its accesses, so that promotion carries
//! it through no more constructs than it must.

use crate::function::Importer;
use crate::outline::Mark;
use crate::reference::Slot;
use crate::values::Item;
use crate::{Result, malformed};
use hlsl_dialect::Hlsl;
use hlsl_dxil::bitcode::{Instruction, TypeId};
use hlsl_ir::control::{BRANCH, FLATTEN, NO_UNROLL};
use hlsl_ir::{Block, Op, Value};
use hlsl_language::{Intrinsic, Scalar};
use hlsl_structurize::{Choice, Label, Selector, Statement};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

pub(crate) struct Nesting<'c> {
    /// The blocks around the builder.
    open: FxHashSet<Block<'c>>,
    /// What stands for a value after a construct around it. That is of no use further out, as a jump may pass it.
    hoisted: FxHashMap<(Value<'c>, Op<'c>), Value<'c>>,
    /// How many of the open blocks are loops.
    pub loops: u32,
}

impl<'c> Nesting<'c> {
    pub fn new(function: Op<'c>) -> Self {
        Self { open: FxHashSet::from_iter([function.block(0)]), hoisted: FxHashMap::default(), loops: 0 }
    }

    /// The outermost construct that hides a block from the builder.
    fn hiding(&self, block: Block<'c>) -> Option<Op<'c>> {
        let around = std::iter::successors(Some(block), |block| Some(block.parent().parent_block()));
        around.take_while(|block| !self.open.contains(block)).last().map(Block::parent)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Variable {
    /// That of the phi at this place.
    Phi(usize),
    /// That of one phi in each block of a selector: the one that has so many of its type before it.
    Shared(Selector, TypeId, usize),
    Selector(Selector),
}

/// What the statements of one function name.
#[derive(Default)]
pub(crate) struct Targets<'c> {
    labels: FxHashMap<Label, Value<'c>>,
    slots: FxHashMap<Variable, Slot<'c>>,
    phis: FxHashMap<usize, Rc<[Variable]>>,
}

impl<'c> Importer<'_, '_, 'c> {
    /// A value as the builder can use it.
    pub fn visible(&mut self, value: Value<'c>) -> Value<'c> {
        let Some(construct) = self.nesting.hiding(value.block()) else { return value };
        let builder = &mut self.builder;
        *self.nesting.hoisted.entry((value, construct)).or_insert_with(|| {
            let variable = builder.at(construct.before(), |builder| builder.variable(value.ty()));
            let computed = value.definition().map_or(value.block().start(), Op::after);
            builder.at(computed, |builder| builder.store(variable, value));
            builder.at(construct.after(), |builder| builder.load(variable))
        })
    }

    /// Moves a variable out until the builder can use it.
    pub fn widen_scope(&self, variable: Value<'c>) {
        if let Some((construct, op)) = self.nesting.hiding(variable.block()).zip(variable.definition()) {
            op.move_to(construct.before());
        }
    }

    /// Fills a region of a construct.
    pub fn region<T>(&mut self, block: Block<'c>, fill: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = std::mem::replace(&mut self.builder.point, block.end());
        self.nesting.open.insert(block);
        let made = fill(self)?;
        if block.terminator().is_none() {
            self.builder.create(Hlsl::Yield, &[], &[]);
        }
        self.nesting.open.remove(&block);
        self.builder.point = outer;
        Ok(made)
    }

    pub fn only_if(&mut self, condition: Value<'c>, then: impl FnOnce(&mut Self) -> Result) -> Result {
        let branch = self.builder.create(Hlsl::If, &[condition], &[]);
        self.region(branch.block(0), then)?;
        self.region(branch.block(1), |_| Ok(()))
    }

    /// Builds a loop. Its body is given the label.
    pub fn repeat(&mut self, body: impl FnOnce(&mut Self, Value<'c>) -> Result) -> Result<Op<'c>> {
        let repetition = self.builder.create(Hlsl::Loop, &[], &[]);
        self.nesting.loops += 1;
        self.region(repetition.block(0), |this| body(this, repetition.block(0).argument(0)))?;
        self.nesting.loops -= 1;
        self.region(repetition.block(1), |_| Ok(repetition))
    }

    /// Imports the function of the current frame.
    pub fn body(&mut self) -> Result {
        self.statements(&Rc::clone(&self.frame.outline).structure.body)?;
        if self.builder.point.block().terminator().is_none() {
            self.builder.create(Hlsl::Unreachable, &[], &[]);
        }
        Ok(())
    }

    fn statements(&mut self, statements: &[Statement]) -> Result {
        statements.iter().try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &Statement) -> Result {
        match *statement {
            Statement::Block(block) => self.block(block)?,
            Statement::Edge { from, to } => self.edge(from, to)?,
            Statement::Select(selector, number) => {
                let number = self.builder.uint(number).into();
                self.write_variable(Variable::Selector(selector), &number)?;
            }
            Statement::Guard(selector, number, ref body) => {
                let is_selected = self.is_selected(selector, number)?;
                self.only_if(is_selected, |this| this.statements(body))?;
            }
            Statement::If(choice, ref arms) => {
                let condition = self.is_first_arm(choice)?;
                let branch = self.hinted(self.builder.create(Hlsl::If, &[condition], &[]), choice);
                branch
                    .blocks()
                    .zip(arms)
                    .try_for_each(|(block, arm)| self.region(block, |this| this.statements(arm)))?;
            }
            Statement::Switch(label, choice, ref arms) => {
                let (selector, cases) = self.cases(choice, arms.len())?;
                let switch = self.builder.create_switch(Hlsl::Switch, selector, cases, 0, arms.len(), &[]);
                self.hinted(switch, choice)
                    .blocks()
                    .zip(arms)
                    .try_for_each(|(block, arm)| self.labelled(label, block, arm))?;
            }
            Statement::Scope(label, ref body) => {
                self.labelled(label, self.builder.create(Hlsl::Scope, &[], &[]).block(0), body)?;
            }
            Statement::Loop { label, header, ref body } => {
                let repetition = self.repeat(|this, own| {
                    this.frame.targets.labels.insert(label, own);
                    this.statements(body)
                })?;
                repetition.set(NO_UNROLL, header.is_none_or(|header| self.frame.outline.rolled.contains(&header)));
            }
            Statement::Break(label) => _ = self.builder.create(Hlsl::Break, &[self.frame.targets.labels[&label]], &[]),
            Statement::Continue(label) => {
                self.builder.create(Hlsl::Continue, &[self.frame.targets.labels[&label]], &[]);
            }
        }
        Ok(())
    }

    fn labelled(&mut self, label: Label, block: Block<'c>, body: &[Statement]) -> Result {
        self.frame.targets.labels.insert(label, block.argument(0));
        self.region(block, |this| this.statements(body))
    }

    fn hinted(&self, branch: Op<'c>, choice: Choice) -> Op<'c> {
        let is = |mark| matches!(choice, Choice::Successor(_)) && self.is_marked(mark);
        branch.with(BRANCH, is(Mark::Branch)).with(FLATTEN, is(Mark::Flatten))
    }

    fn selected(&mut self, selector: Selector) -> Result<Value<'c>> {
        self.read_variable(Variable::Selector(selector))?.scalar()
    }

    fn is_selected(&mut self, selector: Selector, number: u32) -> Result<Value<'c>> {
        let selected = self.selected(selector)?;
        Ok(self.with_constant(Intrinsic::Eq, selected, number.into()))
    }

    fn is_first_arm(&mut self, choice: Choice) -> Result<Value<'c>> {
        if let Choice::Successor(block) = choice
            && let Instruction::Branch { condition, .. } =
                self.frame.body.instructions[self.frame.outline.blocks[block].end - 1].0
        {
            return self.typed(condition, Scalar::Bool);
        }
        let (selector, cases) = self.cases(choice, 2)?;
        let mut is_default = self.builder.boolean(true);
        for (value, _) in cases {
            let differs = self.with_constant(Intrinsic::Ne, selector, value);
            is_default = self.builder.intrinsic(Intrinsic::And, &[is_default, differs]);
        }
        Ok(is_default)
    }

    /// What a choice is made by, and the values that lead to another arm than the first.
    fn cases(&mut self, choice: Choice, arms: usize) -> Result<(Value<'c>, Vec<(u64, usize)>)> {
        let block = match choice {
            Choice::Selected(selector) => return Ok((self.selected(selector)?, (1..).zip(1..arms).collect())),
            Choice::Successor(block) => block,
        };
        let (body, outline) = (self.frame.body, Rc::clone(&self.frame.outline));
        let Instruction::Switch { value, cases, .. } = &body.instructions[outline.blocks[block].end - 1].0 else {
            unreachable!("only a switch has such successors")
        };
        let arms: FxHashMap<usize, usize> = outline.graph[block].successors.iter().copied().zip(0..).collect();
        let case = |&(value, target): &(_, u32)| Some((self.source.bits(value)?, arms[&(target as usize)]));
        let cases: Option<Vec<_>> = cases.iter().map(case).collect();
        let mut cases = cases.ok_or_else(|| malformed("a case is not a constant"))?;
        cases.retain(|&(_, arm)| arm > 0);
        let selector = self.scalar(*value)?;
        Ok((self.builder.cast(selector, self.unit.types.number(value.ty)?.scalar.unsigned()), cases))
    }

    /// The variable of each phi of a block.
    fn phis(&mut self, block: usize) -> Rc<[Variable]> {
        let (body, outline, types) = (self.frame.body, &self.frame.outline, &self.unit.types);
        let mut counts = FxHashMap::<TypeId, usize>::default();
        let variable = |place: usize| {
            let Instruction::Phi { ty, .. } = body.instructions[place].0 else { return None };
            let count = counts.entry(ty).and_modify(|count| *count += 1).or_default();
            let selector = outline.structure.selectors[block].filter(|_| !types.is_reference(ty));
            Some(selector.map_or(Variable::Phi(place), |selector| Variable::Shared(selector, ty, *count)))
        };
        let variables = || outline.blocks[block].clone().map_while(variable).collect();
        Rc::clone(self.frame.targets.phis.entry(block).or_insert_with(variables))
    }

    pub fn phi(&mut self, block: usize, number: usize) -> Result<Item<'c>> {
        let variable = self.phis(block).get(number).copied();
        self.read_variable(variable.ok_or_else(|| malformed("a phi comes after another instruction"))?)
    }

    fn edge(&mut self, from: usize, to: usize) -> Result {
        let (variables, outline) = (self.phis(to), Rc::clone(&self.frame.outline));
        let values = outline.arguments.get(&(from, to)).map_or(&[][..], Vec::as_slice);
        if values.len() != variables.len() {
            return Err(malformed("a phi lacks a value"));
        }
        variables.iter().zip(values).try_for_each(|(&variable, &value)| {
            let item = self.item(value)?;
            self.write_variable(variable, &item)
        })
    }

    fn write_variable(&mut self, variable: Variable, item: &Item<'c>) -> Result {
        let mut slot = self.frame.targets.slots.remove(&variable).unwrap_or_default();
        self.write_slot(&mut slot, item)?;
        self.frame.targets.slots.insert(variable, slot);
        Ok(())
    }

    fn read_variable(&mut self, variable: Variable) -> Result<Item<'c>> {
        let mut slot = self.frame.targets.slots.remove(&variable).ok_or_else(|| malformed("a phi has no value"))?;
        let item = self.read_slot(&mut slot);
        self.frame.targets.slots.insert(variable, slot);
        Ok(item)
    }
}
