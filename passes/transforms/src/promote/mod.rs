//! Turns variables into SSA values, which constructs carry in and out.
//!
//! ```text
//! %v = variable; store %v, %a            %r = if %c { yield %b } else { yield %a }
//! if %c { store %v, %b }          =>
//! %r = load %v
//! ```
//!
//! Vectors, matrices, and arrays that hold resources are promoted whole, whatever their indices. Other arrays stay in
//! memory if anything points into them.

mod access;
mod analysis;
mod records;

use crate::structure::{append_results, functions};
use analysis::Analysis;
use hlsl_dialect::{Builder, Hlsl, is_step};
use hlsl_ir::control::Join;
use hlsl_ir::{Block, Module, Op, Result, Role, Value, Values};
use hlsl_language::Options;
use rustc_hash::FxHashMap;

pub fn run(module: Module<'_>, _: &Options) -> Result {
    functions(module).for_each(|function| promote(&mut Builder::new(function), function));
    Ok(())
}

pub fn promote<'c>(builder: &mut Builder<'c>, function: Op<'c>) {
    let analysis = Analysis::of(function);
    if analysis.variables.is_empty() {
        return;
    }
    let current = vec![None; analysis.variables.len()];
    let (joins, names) = Default::default();
    let mut promoter = Promoter { builder, analysis: &analysis, current, joins, pointers: Vec::new(), names };
    promoter.visit_block(function.block(0));
    promoter.pointers.into_iter().rev().for_each(Op::erase);
}

/// Variables are known by their place in the analysis.
struct Promoter<'a, 'c> {
    builder: &'a mut Builder<'c>,
    analysis: &'a Analysis<'c>,
    /// What each variable holds at the operation that is being visited, if it has been stored to.
    current: Vec<Option<Value<'c>>>,
    /// The variables whose values the edges into each join must give.
    joins: FxHashMap<Join<'c>, Vec<usize>>,
    /// The variables and steps, which go once their accesses have.
    pointers: Vec<Op<'c>>,
    names: records::Names<'c>,
}

impl<'c> Promoter<'_, 'c> {
    fn visit_block(&mut self, block: Block<'c>) {
        for op in block.ops() {
            match op.role() {
                Role::Plain => self.visit_access(op),
                role if role.is_construct() => self.visit_construct(op),
                _ => {
                    let variables = op.destination().and_then(|join| self.joins.get(&join)).cloned();
                    self.append_values(op, &variables.unwrap_or_default());
                }
            }
        }
    }

    fn visit_access(&mut self, op: Op<'c>) {
        let pointer = match op.kind() {
            Some(Hlsl::Load | Hlsl::Store) => op.operand(0),
            Some(Hlsl::Variable | Hlsl::Member | Hlsl::Element) => op.value(),
            Some(Hlsl::DebugVariable) => return self.visit_record(op),
            _ => return,
        };
        let Some(&variable) = self.analysis.pointers.get(&pointer) else { return };
        if op.is(Hlsl::Variable) || is_step(op) {
            return self.pointers.push(op);
        }
        self.builder.replace(op);
        let path = access::path(pointer);
        if op.is(Hlsl::Load) {
            let whole = self.value(variable);
            return op.replace_with(&[access::read(self.builder, whole, &path)]);
        }
        let whole = if path.is_empty() { op.operand(1) } else { self.value(variable) };
        self.current[variable] = Some(access::write(self.builder, whole, &path, op.operand(1)));
        self.record_store(variable, op);
        op.erase();
    }

    fn visit_construct(&mut self, construct: Op<'c>) {
        let analysis = self.analysis;
        let Some(changes) = analysis.changes(construct) else {
            return construct.blocks().for_each(|block| self.visit_block(block));
        };
        let type_of = |&variable: &usize| analysis.variables[variable].ty;
        let first_result = construct.result_count();
        let construct = append_results(construct, changes.outliving.iter().map(type_of));
        self.joins.insert(Join::Results(construct), changes.outliving.clone());

        let is_loop = construct.role() == Role::Loop;
        if is_loop {
            self.append_values(construct, &changes.live);
            self.joins.extend(construct.blocks().map(|block| (Join::Arguments(block), changes.live.clone())));
        }
        let on_entry: Vec<_> = changes.live.iter().map(|&variable| self.current[variable]).collect();
        for block in construct.blocks() {
            for (variable, &value) in changes.live.iter().zip(&on_entry) {
                self.current[*variable] = if is_loop { Some(block.add_argument(type_of(variable))) } else { value };
            }
            if is_loop {
                self.record_join(changes.all, &changes.live, construct, block.start());
            }
            self.visit_block(block);
        }
        for (&variable, index) in changes.outliving.iter().zip(first_result..) {
            self.current[variable] = Some(construct.result(index));
        }
        self.record_join(changes.all, &changes.outliving, construct, construct.after());
    }

    fn value(&mut self, variable: usize) -> Value<'c> {
        self.current[variable].unwrap_or_else(|| self.builder.undefined(self.analysis.variables[variable].ty))
    }

    fn append_values(&mut self, edge: Op<'c>, variables: &[usize]) {
        if !variables.is_empty() {
            self.builder.replace(edge);
            let mut operands: Values = edge.operands();
            operands.extend(variables.iter().map(|&variable| self.value(variable)));
            edge.set_operands(&operands);
        }
    }
}
