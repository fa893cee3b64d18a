//! Which loops to unroll.

use super::trip_count::{LastIteration, last_iteration};
use crate::pointers::all_users;
use hlsl_dialect::{Hlsl, base_pointer, constant_bits, intrinsic_of};
use hlsl_ir::control::{NO_UNROLL, UNROLL};
use hlsl_ir::{Block, Op, Space, Type, Value};
use hlsl_language::{Intrinsic, Options, Target};
use hlsl_resource_dialect::Resource;
use rustc_hash::FxHashMap;

/// The most instructions that a loop may become without having asked to be unrolled. Drivers unroll the others.
const SMALL: u64 = 32;
/// The same for a loop whose unrolling makes the indices into something local constant.
const WORTHWHILE: u64 = 400;
/// The most operations that unrolling may add to a function.
const BUDGET: u64 = 1 << 21;

/// Decides for the loops of one function.
pub struct Policy<'c> {
    optimize: bool,
    /// Whether the target can pass `[unroll]` on to the driver.
    has_hint: bool,
    budget: u64,
    /// Whether each loop that has been asked about would be unrolled to get an array out of memory.
    would_unroll: FxHashMap<Op<'c>, bool>,
    /// Whether each variable that has been asked about is indexed only in such loops.
    can_free: FxHashMap<Value<'c>, bool>,
    /// The loops that have been left as they are.
    staying: FxHashMap<Op<'c>, Contents<'c>>,
}

/// What is inside a loop.
#[derive(Default)]
struct Contents<'c> {
    size: u64,
    cost: u64,
    needs_constant: bool,
    /// A barrier or a loop that stays, across which nothing would fold or merge.
    has_obstacle: bool,
    indexes_value: bool,
    indexed_variables: Vec<Value<'c>>,
}

impl<'c> Contents<'c> {
    /// `known` has those of inner loops, so that a nest is walked once.
    fn of(repeat: Op<'c>, known: &FxHashMap<Op<'c>, Self>) -> Self {
        let mut contents = Self::default();
        contents.add_within(repeat, known);
        contents
    }

    fn add_within(&mut self, construct: Op<'c>, known: &FxHashMap<Op<'c>, Self>) {
        for op in construct.blocks().flat_map(Block::code) {
            self.size += 1;
            self.cost += cost_of(op);
            self.needs_constant |= needs_constant(op);
            self.has_obstacle |= is_barrier(op) || (op.is(Hlsl::Loop) && !op.has(UNROLL));
            self.indexes_value |= is_dynamic(op, Hlsl::Index) && !op.value().ty().without_arrays().is_handle();
            if is_dynamic(op, Hlsl::Element) && op.value().ty().space() == Some(Space::Function) {
                self.indexed_variables.push(base_pointer(op.value()));
            }
            if op.role().is_construct() {
                match known.get(&op) {
                    Some(inner) => self.add(inner),
                    None => self.add_within(op, known),
                }
            }
        }
    }

    fn add(&mut self, other: &Self) {
        self.size += other.size;
        self.cost += other.cost;
        self.needs_constant |= other.needs_constant;
        self.has_obstacle |= other.has_obstacle;
        self.indexes_value |= other.indexes_value;
        self.indexed_variables.extend(&other.indexed_variables);
    }
}

impl<'c> Policy<'c> {
    pub fn new(options: &Options) -> Self {
        let optimize = options.optimization > 0;
        Self {
            optimize,
            has_hint: options.target == Target::Spirv,
            budget: BUDGET,
            would_unroll: FxHashMap::default(),
            can_free: FxHashMap::default(),
            staying: FxHashMap::default(),
        }
    }

    /// Forgets what was found about loops and variables, since other passes have changed them.
    pub fn start_round(&mut self) {
        self.would_unroll.clear();
        self.can_free.clear();
        self.staying.clear();
    }

    /// How far to unroll a loop, if at all. The caller must then do so.
    pub(super) fn plan(&mut self, repeat: Op<'c>) -> Option<LastIteration<'c>> {
        let contents = Contents::of(repeat, &self.staying);
        let mut frees_variable = || contents.indexed_variables.iter().any(|&variable| self.can_free(variable));
        let allowance = if contents.indexes_value || frees_variable() { WORTHWHILE } else { SMALL };
        let Some(last) = self.last_iteration(repeat, &contents, allowance) else {
            self.staying.insert(repeat, contents);
            return None;
        };
        self.budget -= last.number * contents.size;
        Some(last)
    }

    fn last_iteration(&self, repeat: Op<'c>, contents: &Contents<'c>, allowance: u64) -> Option<LastIteration<'c>> {
        let is_asked = repeat.has(UNROLL) && !(self.has_hint && contents.has_obstacle);
        let must_unroll = is_asked || contents.needs_constant || carries_resource(repeat);
        let most = match (must_unroll, self.optimize && !repeat.has(NO_UNROLL)) {
            (true, _) => u64::MAX,
            (false, true) => allowance / contents.cost.max(1),
            (false, false) => 0,
        };
        last_iteration(repeat, most.min(self.budget / contents.size))
    }

    fn can_free(&mut self, variable: Value<'c>) -> bool {
        self.can_free.get(&variable).copied().unwrap_or_else(|| {
            let mut may_become_constant = |user: Op<'c>| {
                let innermost = || user.ancestors().find(|op| op.is(Hlsl::Loop));
                !is_dynamic(user, Hlsl::Element) || innermost().is_some_and(|repeat| self.would_unroll(repeat))
            };
            let can_free = all_users(variable, &mut may_become_constant);
            *self.can_free.entry(variable).or_insert(can_free)
        })
    }

    fn would_unroll(&mut self, repeat: Op<'c>) -> bool {
        self.would_unroll.get(&repeat).copied().unwrap_or_else(|| {
            let would_unroll = self.last_iteration(repeat, &Contents::of(repeat, &self.staying), WORTHWHILE).is_some();
            *self.would_unroll.entry(repeat).or_insert(would_unroll)
        })
    }
}

/// Whether an operation is of a kind that takes an index, and that index is not constant.
fn is_dynamic(op: Op<'_>, kind: Hlsl) -> bool {
    op.is(kind) && constant_bits(op.operand(1)).is_none()
}

fn is_barrier(op: Op<'_>) -> bool {
    use Intrinsic::*;
    matches!(
        intrinsic_of(op),
        Some(GroupMemoryBarrierWithGroupSync | DeviceMemoryBarrierWithGroupSync | AllMemoryBarrierWithGroupSync)
    )
}

/// Roughly how many scalar instructions an operation becomes.
fn cost_of(op: Op<'_>) -> u64 {
    use Hlsl::*;
    match op.kind() {
        Some(Constant | Undefined | Construct | Extract | Insert | Shuffle | Splat | Yield | Member | AddressOf) => 0,
        _ => op.each_operand().chain(op.each_result()).map(|value| value.ty().scalar_count()).max().unwrap_or(1),
    }
}

/// Which of several declared resources a shader uses cannot be left to run time.
fn carries_resource(repeat: Op<'_>) -> bool {
    repeat.operands().iter().any(|initial| initial.ty().contains(&Type::is_handle))
}

/// Whether an operation chooses among resources, or offsets a texel, by something that is not yet constant.
fn needs_constant(op: Op<'_>) -> bool {
    if op.is(Hlsl::Index) {
        let is_declared = |array: Op<'_>| array.is(Resource::Handle) || array.is(Hlsl::Index);
        return op.value().ty().contains(&Type::is_handle) && !op.operand(0).definition().is_some_and(is_declared);
    }
    op.info().optional_operands.contains(&"offset")
        && !op.is(Resource::Gather)
        && op.named_operand("offset").is_some_and(|offset| constant_bits(offset).is_none())
}
