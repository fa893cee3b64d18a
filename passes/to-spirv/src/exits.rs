//! Leaves only the exits that SPIR-V allows: out of the innermost loop, or out of a switch with only `if`s between.
//!
//! ```text
//! scope %call -> f32 {                     switch 0 -> f32 case %call [default] {
//!   loop %body {                             %left, %value = loop %body -> i1, f32 {
//!     if %found { break %call, %x }   =>       if %found { break %body, true, %x }
//!     if %done { break %body }                 if %done { break %body, false, undefined }
//!   }                                        }
//!   yield %zero                              if %left { break %call, %value }
//! }                                          yield %zero
//!                                          }
//! ```
//!
//! Nothing may leave a `continuing` region, so one that has an exit moves to the end of its loop's body.

use hlsl_dialect::{Builder, Hlsl};
use hlsl_ir::control::{Edge, Join};
use hlsl_ir::{Block, InsertionPoint, Module, Op, Result, Role, Types, Value, Values};
use hlsl_language::{Options, Scalar};

pub(crate) fn check(module: Module<'_>, _: &Options) -> Result {
    module.body().try_walk(&mut |op| {
        let is_wrong = match op.role() {
            Role::Scope => true,
            Role::Loop => has_exit(op.block(1)) || !blocked_exits(op).is_empty(),
            Role::Switch => !blocked_exits(op).is_empty(),
            _ => false,
        };
        if is_wrong {
            Err(op.error("this construct is a scope, or is left in a way that SPIR-V lacks"))
        } else {
            Ok(())
        }
    })
}

pub(crate) fn run(module: Module<'_>, _: &Options) -> Result {
    for function in module.declarations(Hlsl::Func) {
        let mut builder = Builder::new(function);
        // Which exits a switch blocks depends on the constructs around it, so those take their last shape first.
        simplify(&mut builder, function.block(0));
        structure(&mut builder, function.block(0));
    }
    Ok(())
}

/// The construct that a `break` or `continue` names.
fn target(op: Op<'_>) -> Option<Op<'_>> {
    matches!(op.role(), Role::Break | Role::Continue).then(|| op.operand(0).block().parent())
}

fn is_inside<'c>(op: Op<'c>, block: Block<'c>) -> bool {
    [op].into_iter().chain(op.ancestors()).take_while(|op| op.parent().is_some()).any(|op| op.parent_block() == block)
}

fn has_exit(region: Block<'_>) -> bool {
    let leaves = |op: Op<'_>| {
        matches!(op.kind(), Some(Hlsl::Discard | Hlsl::DispatchMesh | Hlsl::Return | Hlsl::Unreachable))
            || hlsl_dialect::ends_any_hit(op)
    };
    let mut found = false;
    region.walk(&mut |op| found |= leaves(op) || target(op).is_some_and(|target| !is_inside(target, region)));
    found
}

/// Moves the `continuing` regions that have exits, and dissolves the scopes that nothing breaks out of.
fn simplify<'c>(builder: &mut Builder<'c>, block: Block<'c>) {
    for op in block.ops() {
        if op.role() == Role::Loop && has_exit(op.block(1)) {
            move_continuing_into_body(builder, op);
        }
        op.blocks().for_each(|inner| simplify(builder, inner));
        if op.role() == Role::Scope && !op.block(0).argument(0).is_used() {
            let end = op.block(0).terminator().filter(|end| end.role() == Role::Yield);
            if let Some(end) = end {
                op.block(0).ops().filter(|&inner| inner != end).for_each(|inner| inner.move_to(op.before()));
                op.replace_with(&end.operands());
            }
        }
    }
}

fn move_all<'c>(ops: impl Iterator<Item = Op<'c>>, point: InsertionPoint<'c>) {
    ops.for_each(|op| op.move_to(point));
}

fn move_continuing_into_body<'c>(builder: &mut Builder<'c>, op: Op<'c>) {
    let (body, continuing) = (op.block(0), op.block(1));
    builder.replace(op).point = body.start();
    let types: Types = continuing.carried().iter().map(|value| value.ty()).collect();
    let scope = builder.create(Hlsl::Scope, &[], &types);
    move_all(body.ops().skip(1), scope.block(0).end());
    for exit in body.argument(0).uses().into_iter().map(|user| user.op).filter(|exit| exit.role() == Role::Continue) {
        builder.replace(exit);
        leave(builder, Hlsl::Break, scope.block(0).argument(0), &exit.forwarded());
        exit.erase();
    }

    continuing.argument(0).replace_uses_with(body.argument(0));
    continuing.carried().into_iter().zip(scope.results()).for_each(|(old, new)| old.replace_uses_with(new));
    move_all(continuing.ops(), body.end());
    (1..continuing.argument_count()).rev().for_each(|index| continuing.remove_argument(index));
    let passed: Values = body.carried().iter().map(|value| continuing.add_argument(value.ty())).collect();
    builder.point = continuing.end();
    builder.create(Hlsl::Yield, &passed, &[]);
}

fn leave<'c>(builder: &Builder<'c>, kind: impl hlsl_ir::OpKind, label: Value<'c>, values: &[Value<'c>]) {
    builder.create(kind, &[&[label], values].concat(), &[]);
}

/// Works from the inside out, so that an exit crosses one construct at a time.
fn structure<'c>(builder: &mut Builder<'c>, block: Block<'c>) {
    for mut op in block.ops() {
        op.blocks().for_each(|inner| structure(builder, inner));
        if op.role() == Role::Scope {
            op = scope_to_switch(builder, op);
        }
        if op.role().is_labelled() {
            relay(builder, op, blocked_exits(op));
        }
    }
}

fn scope_to_switch<'c>(builder: &mut Builder<'c>, scope: Op<'c>) -> Op<'c> {
    let selector = builder.replace(scope).uint(0);
    let switch = builder.create_switch(Hlsl::Switch, selector, [], 0, 1, &scope.result_types());
    scope.block(0).argument(0).replace_uses_with(switch.block(0).argument(0));
    move_all(scope.block(0).ops(), switch.block(0).end());
    scope.replace_with(&switch.results());
    switch
}

/// The exits inside a loop or a switch that SPIR-V does not let through it, in order.
///
/// A switch lets through those that leave a loop. If that loop is not their target, it stops them itself.
fn blocked_exits(construct: Op<'_>) -> Vec<Op<'_>> {
    let is_loop = construct.role() == Role::Loop;
    let blocked: Vec<_> = construct.ancestors().take_while(|outer| is_loop || outer.role() != Role::Loop).collect();
    let mut exits = Vec::new();
    if blocked.iter().any(|outer| outer.role().is_labelled()) {
        construct.walk(&mut |op| exits.extend(target(op).filter(|target| blocked.contains(target)).map(|_| op)));
    }
    exits
}

/// A place that exits go to, and the results of the construct that take them there.
struct Relay<'c> {
    /// One of the exits.
    example: Op<'c>,
    /// The result that says whether to go there. The last relay needs none if nothing else follows the construct.
    flag: Option<usize>,
    values: std::ops::Range<usize>,
}

/// Makes `exits` leave only `construct`, and go on from behind it.
fn relay<'c>(builder: &mut Builder<'c>, construct: Op<'c>, exits: Vec<Op<'c>>) {
    if exits.is_empty() {
        return;
    }
    let own_edges = Join::Results(construct).edges();
    let (relays, types) = plan_relays(construct, &exits, !own_edges.is_empty());
    let blanks: Values = types
        .iter()
        .enumerate()
        .map(|(index, &ty)| {
            if relays.iter().any(|relay| relay.flag == Some(index)) {
                builder.boolean(false)
            } else {
                builder.undefined(ty)
            }
        })
        .collect();
    own_edges
        .iter()
        .for_each(|edge: &Edge<'c>| edge.set_values(&[&edge.values(), &blanks[construct.result_count()..]].concat()));

    for &exit in &exits {
        let mut values = blanks.clone();
        for relay in relays.iter().filter(|relay| relay.example.destination() == exit.destination()) {
            relay.flag.into_iter().for_each(|flag| values[flag] = builder.boolean(true));
            values[relay.values.clone()].copy_from_slice(&exit.forwarded());
        }
        let region = construct.blocks().find(|&region| is_inside(exit, region)).expect("the exit is inside");
        leave(builder.replace(exit), Hlsl::Break, region.argument(0), &values);
    }

    let widened = builder.replace(construct).rebuild(construct, construct.info(), &construct.operands(), &types);
    let results = widened.results();
    for Relay { example, flag, values } in relays {
        let branch = flag.map(|flag| builder.create(Hlsl::If, &[results[flag]], &[]));
        let point = branch.map_or(builder.point, |branch| branch.block(0).end());
        builder.at(point, |builder| leave(builder, example.info(), example.operand(0), &results[values]));
        branch
            .into_iter()
            .for_each(|branch| _ = builder.at(branch.block(1).end(), |builder| builder.create(Hlsl::Yield, &[], &[])));
    }
    exits.into_iter().for_each(Op::erase);
    let last = construct.previous().filter(|last| last.role().is_terminator());
    construct.replace_with(&results[..construct.result_count()]);
    last.into_iter().for_each(|last| last.parent_block().erase_after(last));
}

/// One relay for each destination, and the types of all of the construct's results.
fn plan_relays<'c>(construct: Op<'c>, exits: &[Op<'c>], ends_normally: bool) -> (Vec<Relay<'c>>, Types<'c>) {
    let mut examples: Vec<Op<'c>> = Vec::new();
    for &exit in exits {
        if examples.iter().all(|example| example.destination() != exit.destination()) {
            examples.push(exit);
        }
    }
    let mut types = construct.result_types();
    let relay = |(index, &example): (usize, &Op<'c>)| {
        let flag = (ends_normally || index + 1 < examples.len()).then_some(types.len());
        types.extend(flag.map(|_| construct.context().scalar(Scalar::Bool)));
        let start = types.len();
        types.extend(example.forwarded().iter().map(|value| value.ty()));
        Relay { example, flag, values: start..types.len() }
    };
    (examples.iter().enumerate().map(relay).collect(), types)
}
