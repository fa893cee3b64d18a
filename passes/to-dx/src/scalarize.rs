//! Computes composites scalar by scalar, so that the clean-up which follows sees each component by itself.
//!
//! ```text
//! %sum = hlsl.add %a, %b : vector<2xf32>    =>    %x = hlsl.add %a.x, %b.x : f32
//!                                                 %y = hlsl.add %a.y, %b.y : f32
//! ```
//!
//! What is not element-wise (`dot`, a sample, a buffer access) keeps its vectors: they are constructed right before it
//! and taken apart right after. An index that is not constant becomes a chain of selects.

use crate::rearrange::rearrange;
use hlsl_dialect::{Builder, Hlsl, constant_bits, constant_index, intrinsic_of, records, scalars_of};
use hlsl_ir::control::Edge;
use hlsl_ir::debug::Record;
use hlsl_ir::{Block, Module, Op, Result, Role, Type, TypeKind, Types, Value, Values};
use hlsl_language::intrinsic::Extent;
use hlsl_language::{Constant, Intrinsic, Options, Scalar, Target};
use hlsl_resource_dialect::{Handle, Layout, Place, Resource, Rules, memory_form};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

pub(crate) fn run(module: Module<'_>, options: &Options) -> Result {
    fold_strides(module, options);
    for function in module.functions() {
        let mut pass = Scalarizer {
            builder: Builder::new(function),
            scalars: FxHashMap::default(),
            replaced: Vec::new(),
            loop_blocks: Vec::new(),
        };
        pass.block(function.block(0));
        pass.replaced.into_iter().rev().for_each(Op::erase);
        for block in pass.loop_blocks {
            let composites = (0..block.argument_count()).rev().filter(|&index| is_composite(&block.argument(index)));
            composites.for_each(|index| block.remove_argument(index));
        }
    }
    Ok(())
}

/// A buffer of which only the stride is asked is not used, and so takes no register.
fn fold_strides(module: Module<'_>, options: &Options) {
    let layout = Layout::new(Rules::Structured, Target::Dxil, options);
    for function in module.functions() {
        function.walk(&mut |op| {
            if op.is(Resource::Stride) {
                let element = Place::of_element(Handle::of_value(op.operand(0)));
                let stride = element.map_or(0, |element| layout.stride(element));
                let stride = Builder::new(function).replace(op).uint(stride);
                op.replace_with(&[stride]);
            }
        });
    }
}

pub(crate) fn check(module: Module<'_>, _: &Options) -> Result {
    module.body().try_walk(&mut |op| {
        let joins = op.role().is_construct();
        let carried = op.blocks().filter(|_| joins).flat_map(Block::carried);
        let is_split = joins || varying_operands(op).is_some();
        if is_split && op.results().into_iter().chain(carried).any(|value| is_composite(&value)) || is_dynamic_index(op)
        {
            return Err(op.error("this works on a composite"));
        }
        Ok(())
    })
}

fn is_composite(value: &Value<'_>) -> bool {
    value.ty().part_count().is_some()
}

fn is_dynamic_index(op: Op<'_>) -> bool {
    op.is(Hlsl::Index) && constant_index(op.operand(1)).is_none()
}

/// The vector in a structured buffer of which a load reads one fixed component. Loading all of it costs no more, and
/// lets the loads of its other components merge.
fn loaded_component(load: Op<'_>) -> Option<(Type<'_>, u32)> {
    (load.is(Resource::Load) && load.result_count() == 1).then_some(())?;
    let (handle, path) = (Handle::of_value(load.operand(0)), load.rest());
    let (&last, steps) = path.get(1..).filter(|_| handle.kind.is_structured())?.split_last()?;
    let vector = steps.iter().try_fold(handle.element?, |ty, &index| match ty.kind() {
        TypeKind::Array { element, .. } => Some(element),
        TypeKind::Struct { .. } => ty.part(constant_index(index)?),
        _ => None,
    })?;
    Some((memory_form(vector), constant_index(last).filter(|&index| vector.lanes() > Some(index))?))
}

/// For an element-wise operation, whether each operand has a component for each of the results' components.
fn varying_operands(op: Op<'_>) -> Option<SmallVec<[bool; 4]>> {
    if op.is(Hlsl::Cast) {
        return Some(smallvec![true]);
    }
    let row = intrinsic_of(op)?.row();
    row.is_element_wise()
        .then(|| row.signature.operands().map(|operand| operand.pattern.extent == Extent::Any).collect())
}

struct Scalarizer<'c> {
    builder: Builder<'c>,
    /// The scalars of each composite that has been taken apart.
    scalars: FxHashMap<Value<'c>, Values<'c>>,
    /// Operations to erase, in the order of the code.
    replaced: Vec<Op<'c>>,
    /// The blocks that still have their composite arguments.
    loop_blocks: Vec<Block<'c>>,
}

impl<'c> Scalarizer<'c> {
    fn block(&mut self, block: Block<'c>) {
        for op in block.ops() {
            if op.role().is_construct() {
                self.construct(op);
            } else if let Some(record) = Record::of(op) {
                // Nothing is taken apart for a record alone.
                if let Some(scalars) = op.operands().first().and_then(|value| self.scalars.get(value)) {
                    records::take_apart(record, scalars.iter().copied().map(records::all_of));
                }
            } else if let Some((vector, component)) = loaded_component(op) {
                let operands = op.operands();
                let whole = self.builder.replace(op).value(Resource::Load, &operands[..operands.len() - 1], vector);
                op.replace_with(&[self.builder.extract(whole, component)]);
            } else if op.operands().iter().chain(&op.results()).any(is_composite) {
                self.builder.replace(op);
                self.operation(op);
            }
        }
    }

    fn operation(&mut self, op: Op<'c>) {
        if op.destination().is_some() {
            let edge = Edge { op, first_operand: op.operand_count() - op.forwarded().len() };
            edge.set_values(&self.spread(&edge.values()));
        } else if let Some(scalars) = rearrange(op, |value| self.scalars(value)) {
            self.replace(op, [scalars]);
        } else if op.is(Hlsl::Index) {
            let chosen = self.choose(op);
            self.replace(op, [chosen]);
        } else if let Some(varying) = varying_operands(op).filter(|_| op.results().iter().any(is_composite)) {
            self.element_wise(op, &varying);
        } else {
            let operands: Values = op.operands().into_iter().map(|operand| self.whole(operand)).collect();
            op.set_operands(&operands);
        }
    }

    fn replace(&mut self, op: Op<'c>, results: impl IntoIterator<Item = Values<'c>>) {
        for (result, scalars) in op.results().into_iter().zip(results) {
            if is_composite(&result) {
                self.scalars.insert(result, scalars);
            } else {
                result.replace_uses_with(scalars[0]);
            }
        }
        self.replaced.push(op);
    }

    fn scalars(&mut self, value: Value<'c>) -> Values<'c> {
        if !is_composite(&value) {
            return smallvec![value];
        }
        if let Some(known) = self.scalars.get(&value) {
            return known.clone();
        }
        let (builder, types) = (&mut self.builder, scalars_of(value.ty()).into_iter());
        let scalars: Values = match (constant_bits(value), value.definition()) {
            (Some(bits), _) => {
                types.zip(bits).map(|(ty, &bits)| builder.scalar(Constant::from_bits(ty, bits))).collect()
            }
            (_, Some(op)) if op.is(Hlsl::Undefined) => {
                types.map(|ty| builder.undefined(op.context().scalar(ty))).collect()
            }
            (_, op) => builder.at(op.map_or(value.block().start(), Op::after), |builder| builder.flatten(value)),
        };
        self.scalars.insert(value, scalars.clone());
        scalars
    }

    /// A value for an operation that takes composites as they are.
    fn whole(&mut self, value: Value<'c>) -> Value<'c> {
        match self.scalars.get(&value) {
            Some(scalars) => self.builder.assemble(value.ty(), &mut scalars.iter().copied()),
            None => value,
        }
    }

    fn element_wise(&mut self, op: Op<'c>, varying: &[bool]) {
        let mut sources: SmallVec<[Values; 4]> = SmallVec::new();
        for (operand, &varies) in op.operands().into_iter().zip(varying) {
            sources.push(if varies { self.scalars(operand) } else { smallvec![self.whole(operand)] });
        }
        let scalar_type = |ty: &Type<'c>| Some(op.context().scalar(ty.scalar()?));
        let types: Types = op.result_types().iter().filter_map(scalar_type).collect();
        let mut results: SmallVec<[Values; 2]> = smallvec![Values::new(); types.len()];
        for component in 0..op.value().ty().scalar_count() as usize {
            let operands: Values = sources.iter().map(|source| source[component.min(source.len() - 1)]).collect();
            let one = self.builder.create_like(op, &operands, &types);
            let values = if types.len() == 1 { smallvec![self.builder.folded(one)] } else { one.results() };
            results.iter_mut().zip(values).for_each(|(result, value)| result.push(value));
        }
        self.replace(op, results);
    }

    fn choose(&mut self, op: Op<'c>) -> Values<'c> {
        let (all, index) = (self.scalars(op.operand(0)), op.operand(1));
        let mut parts = all.chunks((op.value().ty().scalar_count() as usize).max(1));
        let mut chosen = Values::from_slice(parts.next().unwrap_or_default());
        for (place, part) in (1..).zip(parts) {
            let place = self.builder.filled(index.ty(), Constant::from_i64(Scalar::I32, place));
            let is_here = self.builder.intrinsic(Intrinsic::Eq, &[index, place]);
            for (chosen, &scalar) in chosen.iter_mut().zip(part) {
                *chosen = self.builder.intrinsic(Intrinsic::Select, &[is_here, scalar, *chosen]);
            }
        }
        chosen
    }

    /// The values of a join in their new order: the scalars stay first, and those of the composites follow.
    fn spread(&mut self, values: &[Value<'c>]) -> Values<'c> {
        let mut spread: Values = values.iter().copied().filter(|value| !is_composite(value)).collect();
        spread.extend(values.iter().copied().filter(is_composite).flat_map(|value| self.scalars(value)));
        spread
    }

    fn construct(&mut self, mut op: Op<'c>) {
        self.builder.replace(op);
        if op.role() == Role::Loop {
            op.set_operands(&self.spread(&op.operands()));
            op.blocks().for_each(|block| self.spread_arguments(block));
        }
        if op.results().iter().any(is_composite) {
            op = self.spread_results(op);
        }
        op.blocks().for_each(|block| self.block(block));
    }

    fn spread_arguments(&mut self, block: Block<'c>) {
        for argument in block.carried().into_iter().filter(is_composite) {
            self.scalars.insert(argument, scalar_types(argument).map(|ty| block.add_argument(ty)).collect());
        }
        self.loop_blocks.push(block);
    }

    fn spread_results(&mut self, op: Op<'c>) -> Op<'c> {
        let (composites, plain): (Values, Values) = op.results().into_iter().partition(is_composite);
        let types: Types =
            plain.iter().map(|value| value.ty()).chain(composites.iter().copied().flat_map(scalar_types)).collect();
        let rebuilt = self.builder.rebuild(op, op.info(), &op.operands(), &types);
        let mut results = rebuilt.results().into_iter();
        plain.iter().zip(&mut results).for_each(|(old, new)| old.replace_uses_with(new));
        for composite in composites {
            self.scalars.insert(composite, results.by_ref().take(composite.ty().scalar_count() as usize).collect());
        }
        self.replaced.push(op);
        rebuilt
    }
}

fn scalar_types(value: Value<'_>) -> impl Iterator<Item = Type<'_>> {
    scalars_of(value.ty()).into_iter().map(move |scalar| value.context().scalar(scalar))
}
