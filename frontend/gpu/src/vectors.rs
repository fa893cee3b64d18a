//! `vector`, on lists of scalars.

use crate::kernel::Importer;
use crate::syntax::{self, segment, unsupported};
use hlsl_dialect::constant_index;
use hlsl_ir::{Op, Result, Value};
use hlsl_language::Intrinsic::{Add, And, Eq, Lt, Select};
use hlsl_language::Scalar;

/// The index on each axis of the scalar at a place in a list.
fn coordinates(shape: &[u32], mut place: usize) -> Vec<u32> {
    let mut indices = vec![0; shape.len()];
    for (index, &size) in indices.iter_mut().zip(shape).rev() {
        (*index, place) = (place as u32 % size, place / size as usize);
    }
    indices
}

fn place(shape: &[u32], indices: impl IntoIterator<Item = u32>) -> usize {
    shape.iter().zip(indices).fold(0, |place, (&size, index)| place * size + index % size) as usize
}

/// The operation of `arith` that a kind of reduction repeats.
fn combination(kind: &str, scalar: Scalar) -> String {
    match kind {
        "add" | "mul" if scalar.is_float() => format!("{kind}f"),
        "add" | "mul" | "and" | "or" | "xor" => format!("{kind}i"),
        _ => kind.to_owned(),
    }
}

impl<'c> Importer<'_, 'c> {
    /// The scalars of each result.
    pub fn vector(&mut self, op: Op<'c>, name: &str) -> Result<Vec<Vec<Value<'c>>>> {
        if let "load" | "store" | "transfer_read" | "transfer_write" = name {
            return self.transfer(op, name);
        }
        if op.result_count() == 0 {
            return self.refuse(op);
        }
        let (ty, all) = (self.numeric(op, op.value())?, op.each_operand().flat_map(|operand| self.scalars(operand)));
        let all: Vec<_> = all.collect();
        let gather = |source: &dyn Fn(Vec<u32>) -> usize| {
            Vec::from_iter((0..ty.count()).map(|at| all[source(coordinates(&ty.shape, at))]))
        };
        let scalars = match name {
            "to_elements" => return Ok(all.into_iter().map(|scalar| vec![scalar]).collect()),
            "from_elements" | "shape_cast" => all,
            "step" => (0..ty.count()).map(|index| self.builder.uint(index as u32)).collect(),
            "broadcast" => {
                let from = self.numeric(op, op.operand(0))?.shape;
                gather(&|indices| place(&from, indices[indices.len() - from.len()..].iter().copied()))
            }
            "transpose" => {
                let (from, order) = (self.numeric(op, op.operand(0))?.shape, syntax::numbers(op, "permutation"));
                let axis_of = |axis| order.iter().position(|&source| source == Some(axis as i64)).unwrap_or(0);
                gather(&|indices| place(&from, (0..from.len()).map(|axis| indices[axis_of(axis)])))
            }
            "shuffle" => {
                let mask = syntax::numbers(op, "mask");
                let row = ty.count() / mask.len();
                mask.into_iter()
                    .flat_map(|source| &all[source.unwrap_or(0).max(0) as usize * row..][..row])
                    .copied()
                    .collect()
            }
            "extract" | "insert" => self.index_vector(op, usize::from(name == "insert"))?,
            "reduction" => {
                // An accumulator, which is the last operand, comes first.
                let (elements, accumulator) = all.split_at(self.scalars(op.operand(0)).len());
                let (mut terms, step) =
                    (accumulator.iter().chain(elements), combination(&syntax::word(op, "kind"), ty.scalar));
                let first = *terms.next().expect("a vector is not empty");
                vec![terms.try_fold(first, |sum, &term| self.compute(op, &step, &[sum, term], ty.scalar))?]
            }
            _ => return self.refuse(op),
        };
        Ok(vec![scalars])
    }

    /// `vector.extract` or `vector.insert`, whose vector is the operand at `operand`. An index that is not constant
    /// selects among the parts.
    fn index_vector(&mut self, op: Op<'c>, operand: usize) -> Result<Vec<Value<'c>>> {
        let (shape, mut whole) = (self.numeric(op, op.operand(operand))?.shape, self.scalars(op.operand(operand)));
        let indices = self.mixed(op, "static_position", &op.operands_from(operand + 1));
        let (outer, inner) = shape.split_at(indices.len());
        let size = inner.iter().product::<u32>() as usize;
        let mut part = if operand == 0 { whole[..size].to_vec() } else { self.scalars(op.operand(0)) };
        for (number, candidate) in whole.chunks_mut(size).enumerate() {
            let wanted = indices.iter().zip(coordinates(outer, number));
            if wanted.clone().any(|(&index, at)| constant_index(index).is_some_and(|index| index != at)) {
                continue;
            }
            let is_chosen = wanted.fold(self.builder.boolean(true), |all, (&index, at)| {
                let at = self.builder.uint(at);
                let is_equal = self.builder.intrinsic(Eq, &[index, at]);
                self.builder.intrinsic(And, &[all, is_equal])
            });
            let (to, from) = if operand == 0 { (&mut part[..], &*candidate) } else { (candidate, &part[..]) };
            to.iter_mut()
                .zip(from)
                .for_each(|(old, &new)| *old = self.builder.intrinsic(Select, &[is_chosen, new, *old]));
        }
        Ok(if operand == 0 { part } else { whole })
    }

    /// Reads or writes a vector along the last axes of a memref. A transfer leaves out what is beyond their ends.
    fn transfer(&mut self, op: Op<'c>, name: &str) -> Result<Vec<Vec<Value<'c>>>> {
        let (writes, is_guarded) = (op.result_count() == 0, name.starts_with("transfer"));
        let memory = self.memory_of(op, usize::from(name.ends_with("store") || name.ends_with("write")))?;
        let ty = self.numeric(op, if writes { op.operand(0) } else { op.value() })?;
        let (rank, operands) = (memory.sizes.len(), op.operands_from(usize::from(writes) + 1));
        let Some(first_axis) = rank.checked_sub(ty.shape.len()).filter(|_| memory.width == 1) else {
            return unsupported(op, format_args!("'{}' with a memref of vectors or of fewer axes", op.name()));
        };
        let last_axes = (first_axis..rank).map(|axis| format!("d{axis}")).collect::<Vec<_>>().join(", ");
        let is_plain =
            syntax::text(op, "permutation_map").ends_with(&format!("-> ({last_axes})>")) && segment(op, 3).is_empty();
        if is_guarded && !is_plain {
            return unsupported(op, format_args!("'{}' with a mask or a permutation", op.name()));
        }
        let (start, mut scalars) =
            (self.each(&operands[..rank]), if writes { self.scalars(op.operand(0)) } else { Vec::new() });
        for at in 0..ty.count() {
            let (mut indices, mut is_inside) = (start.clone(), self.builder.boolean(true));
            for (axis, step) in (first_axis..).zip(coordinates(&ty.shape, at)) {
                let step = self.builder.uint(step);
                indices[axis] = self.builder.intrinsic(Add, &[start[axis], step]);
                if is_guarded {
                    let is_before_end = self.builder.intrinsic(Lt, &[indices[axis], memory.sizes[axis]]);
                    is_inside = self.builder.intrinsic(And, &[is_inside, is_before_end]);
                }
            }
            let held = self.builder.variable(op.context().scalar(ty.scalar));
            if let Some(&padding) = self.each(&operands[rank..]).first() {
                self.builder.store(held, padding);
            }
            let [then, _] = self.builder.branch(is_inside);
            self.inside(then, |this| {
                let pointer = this.pointer(&memory, &indices, 0);
                let (to, value) = if writes { (pointer, scalars[at]) } else { (held, this.builder.load(pointer)) };
                this.builder.store(to, value);
            });
            scalars.extend((!writes).then(|| self.builder.load(held)));
        }
        Ok(Vec::from_iter((!writes).then_some(scalars)))
    }
}
