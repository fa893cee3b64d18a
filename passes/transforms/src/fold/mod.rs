//! Folds every operation, and the control flow that constants decide.
//!
//! ```text
//! %c = lt 1, 2
//! %r = if %c { yield (mul %x, 1.0) } else { … }     =>     %r is %x
//! ```

mod branches;
mod joins;
mod loads;
mod scopes;

use crate::census::Census;
use crate::structure::{Symbols, functions};
use hlsl_dialect::fold::{constants_of, evaluate, fold, fold_fast, fold_times_zero, materialize};
use hlsl_dialect::{Builder, Hlsl, intrinsic_of};
use hlsl_ir::{Block, Module, Op, Result, Role, Values};
use hlsl_language::{Options, Target};

pub fn run(module: Module<'_>, options: &Options) -> Result {
    let symbols = module.symbols();
    for function in functions(module) {
        while fold_within(&mut Builder::new(function), function, &symbols, Level::of(options)).again {}
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Exact,
    /// Also drops what is multiplied by zero, so that a shader fits the same root signature as when it is optimised.
    Unoptimized,
    /// Also trusts `fast`, and trades branches for selects.
    Optimizing,
}

impl Level {
    pub fn of(options: &Options) -> Self {
        match (options.optimization, options.target) {
            (1.., _) => Self::Optimizing,
            (0, Target::Dxil) => Self::Unoptimized,
            (0, Target::Spirv) => Self::Exact,
        }
    }
}

pub struct Outcome {
    /// Something was learnt about operations that had been passed, so folding again could do more.
    pub again: bool,
    /// What was met on the way.
    pub census: Census,
}

/// Folds all that is inside `op`, once.
pub fn fold_within<'c>(builder: &mut Builder<'c>, op: Op<'c>, symbols: &Symbols<'c>, level: Level) -> Outcome {
    let mut folder = Folder { builder, symbols, level, again: false, census: Census::default() };
    op.blocks().for_each(|block| folder.visit_block(block));
    Outcome { again: folder.again, census: folder.census }
}

struct Folder<'a, 'c> {
    builder: &'a mut Builder<'c>,
    symbols: &'a Symbols<'c>,
    level: Level,
    again: bool,
    census: Census,
}

impl<'c> Folder<'_, 'c> {
    fn visit_block(&mut self, block: Block<'c>) {
        let mut next = block.first();
        while let Some(op) = next {
            next = op.next();
            self.census.count(op);
            match op.role() {
                Role::Plain => self.visit_plain(op),
                role if role.is_construct() => next = self.visit_construct(op),
                _ => {}
            }
        }
    }

    fn visit_plain(&mut self, op: Op<'c>) {
        if op.operand_count() == 0 || op.result_count() == 0 {
            return;
        }
        self.builder.replace(op);
        if op.result_count() > 1 {
            if let Some(results) = intrinsic_of(op).and_then(|_| evaluate(op, constants_of)) {
                op.replace_with(&results.iter().map(|result| materialize(self.builder, result)).collect::<Values>());
            }
            return;
        }
        let folded = fold(self.builder, op).or_else(|| self.fold_access(op)).or_else(|| match self.level {
            Level::Exact => None,
            Level::Unoptimized => fold_times_zero(op),
            Level::Optimizing => fold_fast(self.builder, op),
        });
        if let Some(value) = folded {
            op.replace_with(&[value]);
        }
    }

    /// Gives the operation to visit next.
    fn visit_construct(&mut self, construct: Op<'c>) -> Option<Op<'c>> {
        if let Some(resumption) = self.take_constant_branch(construct) {
            return Some(resumption);
        }
        if construct.is(Hlsl::Loop) {
            self.forward_invariants(construct);
        }
        construct.blocks().for_each(|block| self.visit_block(block));
        let following = construct.next();
        self.simplify(construct);
        following.filter(|following| !following.is_erased())
    }

    /// Simplifies a construct whose regions are folded.
    fn simplify(&mut self, construct: Op<'c>) {
        if construct.is(Hlsl::Loop) {
            self.again |= self.forward_invariants(construct);
        }
        self.forward_results(construct);
        match construct.kind() {
            Some(Hlsl::If) if self.level == Level::Optimizing => self.convert_to_selects(construct),
            Some(Hlsl::Loop) => self.simplify_loop(construct),
            Some(Hlsl::Scope) => self.simplify_scope(construct),
            _ => {}
        }
    }
}
