//! Stops computing the components of vectors that nothing uses. Scalarizing does that for DXIL.
//!
//! ```text
//! %v = construct %x, (sample …)               %v = construct %x, undefined
//! %w = mul %v, %k                      =>     %w = mul %v, %k
//! … extract %w part(0)                        … extract %w part(0)
//! ```
//!
//! Folding already reads through a vector to the part that is wanted. This also follows arithmetic and control flow.

use crate::structure::functions;
use hlsl_dialect::{Builder, Hlsl, LANES, PART, constant_bits, intrinsic_of, is_undefined};
use hlsl_ir::control::Join;
use hlsl_ir::{Effects, Module, Op, Result, Role, TypeKind, Value};
use hlsl_language::Options;
use rustc_hash::FxHashMap;

/// One bit for each component.
type Lanes = u32;

pub fn run(module: Module<'_>, _: &Options) -> Result {
    functions(module).for_each(remove_within);
    Ok(())
}

/// What no longer has a use is left for `hlsl-dce`.
pub fn remove_within(function: Op<'_>) {
    let (mut demand, mut assemblies) = (Demand::default(), Vec::new());
    function.walk(&mut |op| {
        let gives_vector = op.result_count() > 0 && all_lanes(op.value()).is_some();
        match op.kind() {
            Some(Hlsl::Construct | Hlsl::Insert) if gives_vector => assemblies.push(op),
            Some(Hlsl::Extract) if !op.is_used() => {}
            Some(Hlsl::Extract) => demand.add(op.operand(0), Lanes::unbounded_shl(1, op.get(PART))),
            _ if gives_vector && passes_lanes_on(op) => {}
            _ if op.role() == Role::Loop || op.destination().is_some() => {}
            _ if !op.is_record() => op.each_operand().for_each(|operand| demand.add(operand, Lanes::MAX)),
            _ => {}
        }
    });
    if assemblies.is_empty() {
        return;
    }
    while let Some(value) = demand.pending.pop() {
        demand.follow(value);
    }
    let builder = &mut Builder::new(function);
    if assemblies.into_iter().filter(|&op| narrow(builder, op, demand.of(op.value()))).count() > 0 {
        // A debugger would show the wrong values for the other components.
        let partial = demand.lanes.iter().filter(|&(&value, &lanes)| Some(lanes) != all_lanes(value));
        partial.for_each(|(value, _)| value.lose_records());
    }
}

fn all_lanes(value: Value<'_>) -> Option<Lanes> {
    let TypeKind::Vector { length, .. } = value.ty().kind() else { return None };
    Some(!Lanes::MAX.unbounded_shl(length))
}

/// Whether each component of the result comes from one component of each vector operand, and any value is harmless.
fn passes_lanes_on(op: Op<'_>) -> bool {
    use hlsl_language::Intrinsic::{Div, Rem};
    let is_element_wise = intrinsic_of(op).is_some_and(|intrinsic| {
        let may_trap = matches!(intrinsic, Div | Rem) && op.value().scalar().is_integer();
        let is_alike = |operand: Value<'_>| all_lanes(operand) == all_lanes(op.value());
        op.info().effects == Effects::Pure
            && op.result_count() == 1
            && !may_trap
            && intrinsic.row().is_element_wise()
            && op.each_operand().all(is_alike)
    });
    is_element_wise || matches!(op.kind(), Some(Hlsl::Cast | Hlsl::Shuffle))
}

#[derive(Default)]
struct Demand<'c> {
    lanes: FxHashMap<Value<'c>, Lanes>,
    /// The vectors of which more is wanted than their definitions have heard.
    pending: Vec<Value<'c>>,
}

impl<'c> Demand<'c> {
    fn of(&self, value: Value<'c>) -> Lanes {
        self.lanes.get(&value).copied().unwrap_or(0)
    }

    fn add(&mut self, value: Value<'c>, lanes: Lanes) {
        let Some(all) = all_lanes(value) else { return };
        let known = self.lanes.entry(value).or_default();
        if lanes & all & !*known != 0 {
            *known |= lanes & all;
            self.pending.push(value);
        }
    }

    fn follow(&mut self, value: Value<'c>) {
        let lanes = self.of(value);
        if let Some((join, index)) = Join::of(value) {
            return join.edges().into_iter().for_each(|edge| self.add(edge.value(index), lanes));
        }
        let Some(op) = value.definition() else { return };
        match op.kind() {
            Some(Hlsl::Insert) => self.add(op.operand(0), lanes & !(1 << op.get(PART))),
            Some(Hlsl::Shuffle) => {
                let wanted = op.get(LANES).iter().zip(0..).filter(|&(_, place)| lanes >> place & 1 != 0);
                let sources = wanted.fold(0, |sources, (lane, _)| sources | 1 << lane);
                let boundary = op.operand(0).ty().scalar_count() as u32;
                op.each_operand().zip([0, boundary]).for_each(|(source, first)| self.add(source, sources >> first));
            }
            _ if passes_lanes_on(op) => op.each_operand().for_each(|operand| self.add(operand, lanes)),
            _ => {}
        }
    }
}

/// Takes the scalars that are not wanted out of a `construct` or an `insert`. Gives whether there were any.
fn narrow<'c>(builder: &mut Builder<'c>, op: Op<'c>, lanes: Lanes) -> bool {
    if lanes == 0 {
        return false;
    }
    if op.is(Hlsl::Insert) {
        let is_dead = lanes >> op.get(PART) & 1 == 0;
        if is_dead {
            op.value().lose_records();
            op.replace_with(&[op.operand(0)]);
        }
        return is_dead;
    }
    let is_free = |part: Value<'c>| constant_bits(part).is_some() || is_undefined(part);
    let is_dead = |&lane: &usize| lanes >> lane & 1 == 0 && !is_free(op.operand(lane));
    let dead: Vec<_> = (0..op.operand_count()).filter(is_dead).collect();
    dead.iter().for_each(|&lane| op.set_operand(lane, builder.replace(op).undefined(op.operand(lane).ty())));
    !dead.is_empty()
}
