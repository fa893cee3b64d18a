//! Traces a handle back to its declaration, and computes its index on the way.

use hlsl_dialect::{Builder, Hlsl, PART, constant_index};
use hlsl_ir::control::Join;
use hlsl_ir::{Error, InsertionPoint, Op, Result, Value};
use hlsl_language::{Intrinsic, Scalar};
use hlsl_resource_dialect::{COHERENT, DECLARATION, NON_UNIFORM, NORMALIZATION, Resource};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// The indices that lead from a composite to one handle in it, outermost first.
type Path<'c> = SmallVec<[Step<'c>; 2]>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step<'c> {
    Constant(u32),
    Computed(Value<'c>),
}

/// A handle that has been traced.
#[derive(Clone, Copy)]
struct Traced<'c> {
    family: usize,
    /// Into all dimensions of the declared array, or into the heap.
    index: Value<'c>,
}

/// Handles that meet, and so must come from one declaration. A family that has joined another points to it.
#[derive(Clone, Copy)]
struct Family<'c> {
    parent: usize,
    /// A `resource.handle` or `resource.heap_handle`, unless only undefined values have been found.
    origin: Option<Op<'c>>,
    non_uniform: bool,
}

pub(super) struct Resolver<'c> {
    function: Op<'c>,
    builder: Builder<'c>,
    varying: FxHashSet<Value<'c>>,
    families: Vec<Family<'c>>,
    /// The handles within values that joins define.
    joined: FxHashMap<(Value<'c>, Path<'c>), Traced<'c>>,
    direct: FxHashMap<Value<'c>, Value<'c>>,
    /// The place of each operation in the function, once a join needs it.
    order: FxHashMap<Op<'c>, usize>,
    /// The operation that the handle is traced for, which errors blame.
    user: Op<'c>,
}

fn just_after(value: Value<'_>) -> InsertionPoint<'_> {
    value.definition().map_or_else(|| value.block().start(), Op::after)
}

fn same_origin<'c>(one: Op<'c>, other: Op<'c>) -> bool {
    let identity = |op: Op<'c>| (op.try_get(DECLARATION), op.has(COHERENT), op.try_get(NORMALIZATION));
    identity(one) == identity(other)
}

fn describe(origin: Op<'_>) -> String {
    origin.try_get(DECLARATION).map_or_else(|| "a descriptor heap".to_owned(), |name| format!("'{name}'"))
}

impl<'c> Resolver<'c> {
    pub fn new(function: Op<'c>, varying: FxHashSet<Value<'c>>) -> Self {
        let (families, joined, direct, order) = Default::default();
        Self { function, builder: Builder::new(function), varying, families, joined, direct, order, user: function }
    }

    /// A handle to the same resource that names it, and is available wherever `handle` is.
    pub fn direct_handle(&mut self, handle: Value<'c>, user: Op<'c>) -> Result<Value<'c>> {
        if let Some(&known) = self.direct.get(&handle) {
            return Ok(known);
        }
        self.user = user;
        // A join's index is loaded right after it, so that comes first.
        let early = Join::of(handle).map(|_| self.trace(handle, &[])).transpose()?;
        self.builder.point = just_after(early.map_or(handle, |traced| traced.index));
        self.builder.location = handle.location();
        let traced = early.map_or_else(|| self.trace(handle, &[]), Ok)?;
        let root = self.root(traced.family);
        let Family { origin, non_uniform, .. } = self.families[root];
        let origin = origin.ok_or_else(|| user.error("this resource is used before anything is assigned to it"))?;

        let op = if origin.is(Resource::HeapHandle) {
            self.builder.create(Resource::HeapHandle, &[traced.index], &[handle.ty()])
        } else {
            let indexed = origin.operand_count() > 0 || !origin.value().ty().is_handle();
            let index = [("index", indexed.then_some(traced.index))];
            self.builder.create_with_optional(Resource::Handle, &[], &index, &[handle.ty()])
        };
        let direct = op.with_properties_of(origin).with(NON_UNIFORM, non_uniform && op.operand_count() > 0).value();
        self.direct.insert(handle, direct);
        Ok(direct)
    }

    fn trace(&mut self, value: Value<'c>, path: &[Step<'c>]) -> Result<Traced<'c>> {
        if let Some((join, position)) = Join::of(value) {
            return self.trace_join(value, join, position, path);
        }
        let user = self.user;
        let untraceable = || user.error("this resource does not come from a declaration");
        let op = value.definition().ok_or_else(untraceable)?;
        let inward = |step: Step<'c>| -> Path<'c> { std::iter::once(step).chain(path.iter().copied()).collect() };
        match (op.kind(), path) {
            _ if op.is(Resource::Handle) || op.is(Resource::HeapHandle) => Ok(self.trace_origin(op, path)),
            (Some(Hlsl::Undefined), _) => Ok(self.undefined()),
            (Some(Hlsl::Extract), _) => self.trace(op.operand(0), &inward(Step::Constant(op.get(PART)))),
            (Some(Hlsl::Index), _) => {
                let index = op.operand(1);
                let traced = self.trace(
                    op.operand(0),
                    &inward(constant_index(index).map_or(Step::Computed(index), Step::Constant)),
                )?;
                let root = self.root(traced.family);
                self.families[root].non_uniform |= self.varying.contains(&index);
                Ok(traced)
            }
            (Some(Hlsl::Construct), [Step::Constant(part), rest @ ..]) => match op.operands().get(*part as usize) {
                Some(&operand) => self.trace(operand, rest),
                None => Ok(self.undefined()),
            },
            (Some(Hlsl::Insert), [Step::Constant(part), rest @ ..]) if *part == op.get(PART) => {
                self.trace(op.operand(1), rest)
            }
            (Some(Hlsl::Insert), [Step::Constant(_), ..]) => self.trace(op.operand(0), path),
            (Some(Hlsl::Construct | Hlsl::Insert), [Step::Computed(_), ..]) => self.trace_each(value, path, 0),
            _ => Err(untraceable()),
        }
    }

    fn family(&mut self, origin: Option<Op<'c>>) -> usize {
        let non_uniform = origin.is_some_and(|origin| origin.has(NON_UNIFORM));
        self.families.push(Family { parent: self.families.len(), origin, non_uniform });
        self.families.len() - 1
    }

    fn root(&mut self, mut family: usize) -> usize {
        while self.families[family].parent != family {
            let parent = self.families[family].parent;
            self.families[family].parent = self.families[parent].parent;
            family = parent;
        }
        family
    }

    fn unite(&mut self, into: usize, other: usize) -> Result {
        let (into, other) = (self.root(into), self.root(other));
        let (ours, theirs) = (self.families[into], self.families[other]);
        if let Some((one, another)) =
            ours.origin.zip(theirs.origin).filter(|&(one, another)| !same_origin(one, another))
        {
            return Err(self.ambiguous(one, another));
        }
        self.families[other].parent = into;
        let (origin, non_uniform) = (ours.origin.or(theirs.origin), ours.non_uniform || theirs.non_uniform);
        self.families[into] = Family { parent: into, origin, non_uniform };
        Ok(())
    }

    fn ambiguous(&self, one: Op<'c>, another: Op<'c>) -> Error {
        let (one, another) = (describe(one), describe(another));
        self.user.error(format!(
            "this resource may be {one} or {another}; it must resolve to one resource or one array of them"
        ))
    }

    fn undefined(&mut self) -> Traced<'c> {
        Traced { family: self.family(None), index: self.builder.uint(0) }
    }

    fn step_value(&mut self, step: Step<'c>) -> Value<'c> {
        match step {
            Step::Constant(index) => self.builder.uint(index),
            Step::Computed(index) => self.builder.cast(index, Scalar::U32),
        }
    }

    fn trace_origin(&mut self, origin: Op<'c>, path: &[Step<'c>]) -> Traced<'c> {
        let mut index = origin.operands().first().copied();
        let dimensions = std::iter::successors(Some(origin.value().ty()), |array| array.element());
        for (&step, array) in path.iter().zip(dimensions) {
            let step = self.step_value(step);
            index = Some(index.map_or(step, |outer| {
                let length = self.builder.uint(array.part_count().unwrap_or(0));
                let start = self.builder.intrinsic(Intrinsic::Mul, &[outer, length]);
                self.builder.intrinsic(Intrinsic::Add, &[start, step])
            }));
        }
        Traced { family: self.family(Some(origin)), index: index.unwrap_or_else(|| self.builder.uint(0)) }
    }

    /// Traces each element that the computed step at `depth` may choose, and selects among their indices.
    fn trace_each(&mut self, value: Value<'c>, path: &[Step<'c>], depth: usize) -> Result<Traced<'c>> {
        let array = path[..depth].iter().try_fold(value.ty(), |ty, step| match step {
            Step::Constant(part) => ty.part(*part),
            Step::Computed(_) => ty.element(),
        });
        let length = array.and_then(|array| array.part_count());
        let length =
            length.ok_or_else(|| self.user.error("an unbounded array of resources cannot be chosen at run time"))?;
        let chosen = self.step_value(path[depth]);
        let mut path = Path::from_slice(path);
        path[depth] = Step::Constant(0);
        let mut traced = self.trace(value, &path)?;
        for element in 1..length {
            path[depth] = Step::Constant(element);
            let next = self.trace(value, &path)?;
            self.unite(traced.family, next.family)?;
            let element = self.builder.uint(element);
            let matches = self.builder.intrinsic(Intrinsic::Eq, &[chosen, element]);
            traced.index = self.builder.intrinsic(Intrinsic::Select, &[matches, next.index, traced.index]);
        }
        Ok(traced)
    }

    /// The index goes through a variable, which each edge sets.
    fn trace_join(
        &mut self,
        value: Value<'c>,
        join: Join<'c>,
        position: usize,
        path: &[Step<'c>],
    ) -> Result<Traced<'c>> {
        if let Some(depth) = path.iter().position(|step| matches!(step, Step::Computed(_))) {
            return self.trace_each(value, path, depth);
        }
        let key = (value, Path::from_slice(path));
        if let Some(&known) = self.joined.get(&key) {
            return Ok(known);
        }
        let uint = self.builder.context().scalar(Scalar::U32);
        let variable = self.builder.at(self.function.block(0).start(), |builder| builder.variable(uint));
        let index = self.builder.at(just_after(value), |builder| builder.load(variable));
        let traced = Traced { family: self.family(None), index };
        self.joined.insert(key, traced);

        if self.order.is_empty() {
            self.function.walk(&mut |op| _ = self.order.insert(op, self.order.len()));
        }
        let mut edges = join.edges();
        edges.sort_by_key(|edge| self.order[&edge.op]);
        let resume = self.builder.point;
        for edge in edges {
            self.builder.point = edge.op.before();
            let incoming = self.trace(edge.value(position), path)?;
            self.unite(traced.family, incoming.family)?;
            self.builder.store(variable, incoming.index);
        }
        self.builder.point = resume;
        Ok(traced)
    }
}
