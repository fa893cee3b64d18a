//! Searching and reshaping structured control flow, for the passes of this crate.

use hlsl_dialect::Hlsl;
use hlsl_ir::control::Join;
use hlsl_ir::{Block, Builder, InsertionPoint, Module, Op, Result, Role, Type, Value};
use smallvec::SmallVec;

/// A module's declarations by name.
pub type Symbols<'c> = rustc_hash::FxHashMap<&'c str, Op<'c>>;

/// The functions that are still in the `hlsl` dialect.
pub fn functions(module: Module<'_>) -> impl Iterator<Item = Op<'_>> {
    module.declarations(Hlsl::Func)
}

/// The names of the functions that entry points start at.
pub fn entry_functions(module: Module<'_>) -> Vec<&str> {
    module.declarations(Hlsl::EntryPoint).flat_map(Op::references).map(|(_, name)| name).collect()
}

/// The check of a fact: an error at the first operation that is `unwanted`.
pub fn refuse<'c>(module: Module<'c>, complaint: &str, unwanted: impl Fn(Op<'c>) -> bool) -> Result {
    module.body().try_walk(&mut |op| if unwanted(op) { Err(op.error(complaint)) } else { Ok(()) })
}

/// Whether `test` holds for an operation inside `op`, at any depth.
pub fn any_within<'c>(op: Op<'c>, mut test: impl FnMut(Op<'c>) -> bool) -> bool {
    op.try_walk(&mut |nested| if test(nested) { Err(()) } else { Ok(()) }).is_err()
}

/// Where control flow meets in a construct. Inside a loop it does so too.
pub fn joins(construct: Op<'_>) -> SmallVec<[Join<'_>; 3]> {
    let arguments = construct.blocks().filter(|_| construct.role() == Role::Loop).map(Join::Arguments);
    arguments.chain([Join::Results(construct)]).collect()
}

/// Replaces a construct by one with the same regions and other results. `transfer` moves the old results' uses.
pub fn with_results<'c>(construct: Op<'c>, results: &[Type<'c>], transfer: impl FnOnce(Op<'c>)) -> Op<'c> {
    let rebuilt = Builder::before(construct).rebuild(construct, construct.info(), &construct.operands(), results);
    transfer(rebuilt);
    construct.erase();
    rebuilt
}

/// Gives a construct more results, after those that it has.
pub fn append_results<'c>(construct: Op<'c>, more: impl Iterator<Item = Type<'c>>) -> Op<'c> {
    let mut results = construct.result_types();
    results.extend(more);
    if results.len() == construct.result_count() {
        return construct;
    }
    with_results(construct, &results, |rebuilt| replace_all(&construct.results(), &rebuilt.results()))
}

pub fn replace_all<'c>(old: &[Value<'c>], new: &[Value<'c>]) {
    old.iter().zip(new).for_each(|(old, &new)| old.replace_uses_with(new));
}

/// Moves `first` and everything after it in its block.
pub fn move_rest<'c>(first: Option<Op<'c>>, point: InsertionPoint<'c>) {
    let mut next = first;
    while let Some(op) = next {
        next = op.next();
        op.move_to(point);
    }
}

/// Replaces a terminator by another kind.
pub fn replace_terminator<'c>(terminator: Op<'c>, kind: Hlsl, label: Option<Value<'c>>, values: &[Value<'c>]) {
    let operands: hlsl_ir::Values = label.into_iter().chain(values.iter().copied()).collect();
    Builder::before(terminator).create(kind, &operands, &[]);
    terminator.erase();
}

pub fn terminator(block: Block<'_>) -> Op<'_> {
    block.terminator().expect("every block of a function ends in a terminator")
}

/// Whether a value is defined somewhere within a construct's regions.
pub fn is_defined_inside<'c>(value: Value<'c>, construct: Op<'c>) -> bool {
    let owner = value.block().parent();
    owner == construct || owner.ancestors().any(|ancestor| ancestor == construct)
}

/// The operation of `block` that is `op` or holds it.
pub fn ancestor_in<'c>(block: Block<'c>, op: Op<'c>) -> Option<Op<'c>> {
    let inside_function = |op: &Op<'c>| op.role() != Role::Function;
    [op].into_iter().chain(op.ancestors()).take_while(inside_function).find(|op| op.parent_block() == block)
}
