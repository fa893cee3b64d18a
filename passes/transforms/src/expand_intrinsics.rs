//! Rewrites the intrinsics that the target has no form for in terms of those that it has, as their rows say.
//!
//! ```text
//! %r = lerp %x, %y, %s      =>      %r = add %x, (mul %s, (sub %y, %x))            for DXIL
//! %r = shl %x, %n           =>      %r = shl %x, (and %n, 31)                      for both
//! %r = add %m, %n : 2x3     =>      %r = construct (add %m0, %n0), (add %m1, %n1)  for SPIR-V
//! ```

use crate::structure::{functions, refuse};
use hlsl_dialect::fold::uniform_constant;
use hlsl_dialect::{Builder, Hlsl, IntrinsicOp, constant_bits, intrinsic_of, numeric_of, numeric_type};
use hlsl_ir::{Block, Module, Op, Result, TypeKind, Types, Value, Values};
use hlsl_language::intrinsic::{Expander, Extent};
use hlsl_language::{Constant, Intrinsic, Numeric, Options, Scalar, Shape, Target};
use smallvec::SmallVec;
use std::cell::RefCell;

pub fn run(module: Module<'_>, options: &Options) -> Result {
    functions(module).try_for_each(|function| visit(&mut Builder::new(function), function.block(0), options))
}

pub fn check(module: Module<'_>, options: &Options) -> Result {
    refuse(module, "the target has no form of this operation", |op| rewrite_for(op, options).is_some())
}

fn visit<'c>(builder: &mut Builder<'c>, block: Block<'c>, options: &Options) -> Result {
    let mut next = block.first();
    while let Some(op) = next {
        let Some(rewrite) = rewrite_for(op, options) else {
            op.blocks().try_for_each(|nested| visit(builder, nested, options))?;
            next = op.next();
            continue;
        };
        let previous = op.previous();
        builder.replace(op);
        let results = match rewrite {
            Rewrite::ByRows => by_rows(builder, op),
            Rewrite::MaskCount(shift) => mask_count(builder, op, shift),
            Rewrite::BranchToDiscard => branch_to_discard(builder, op),
            Rewrite::Expand(intrinsic) => expand(builder, op, intrinsic, options.target)?,
        };
        op.replace_with(&results);
        // What took its place may need rewriting in turn.
        next = previous.map_or_else(|| block.first(), Op::next);
    }
    Ok(())
}

enum Rewrite {
    ByRows,
    MaskCount(Intrinsic),
    BranchToDiscard,
    Expand(Intrinsic),
}

fn rewrite_for(op: Op<'_>, options: &Options) -> Option<Rewrite> {
    let is_spirv = options.target == Target::Spirv;
    let gives_matrix = || op.result_count() > 0 && matches!(op.value().ty().kind(), TypeKind::Matrix { .. });
    let Some(intrinsic) = intrinsic_of(op) else {
        return (is_spirv && op.is(Hlsl::Cast) && gives_matrix()).then_some(Rewrite::ByRows);
    };
    let operands: SmallVec<[_; 4]> = op.operands().iter().filter_map(|operand| numeric_of(operand.ty())).collect();
    match intrinsic {
        _ if is_spirv && gives_matrix() && intrinsic.row().is_element_wise() => Some(Rewrite::ByRows),
        Intrinsic::DiscardIf if is_spirv => Some(Rewrite::BranchToDiscard),
        Intrinsic::Shl | Intrinsic::Shr => (!is_below_width(op.operand(1))).then_some(Rewrite::MaskCount(intrinsic)),
        _ => (!intrinsic.row().has_form(options, &operands)).then_some(Rewrite::Expand(intrinsic)),
    }
}

/// SPIR-V computes on vectors only.
fn by_rows<'c>(builder: &mut Builder<'c>, op: Op<'c>) -> Values<'c> {
    let is_split = |index| {
        let parameter = intrinsic_of(op).and_then(|intrinsic| intrinsic.row().signature.operands().nth(index));
        parameter.is_none_or(|parameter| parameter.pattern.extent == Extent::Any)
    };
    let row_types: Types = op.result_types().iter().filter_map(|matrix| matrix.element()).collect();
    let compute_row = |row| {
        let part = |(index, operand)| if is_split(index) { builder.extract(operand, row) } else { operand };
        let operands: Values = op.operands().into_iter().enumerate().map(part).collect();
        let computed = builder.create_like(op, &operands, &row_types);
        if row_types.len() == 1 { smallvec::smallvec![builder.folded(computed)] } else { computed.results() }
    };
    let rows: SmallVec<[Values; 4]> = (0..op.value().ty().part_count().unwrap_or(0)).map(compute_row).collect();
    let matrix =
        |(index, ty)| builder.construct(ty, &rows.iter().map(|row: &Values<'c>| row[index]).collect::<Values>());
    op.result_types().into_iter().enumerate().map(matrix).collect()
}

fn width(value: Value<'_>) -> u64 {
    value.ty().scalar().map_or(0, Scalar::bits).into()
}

/// Whether a shift count is plainly in range. Neither target defines a shift by more.
fn is_below_width(count: Value<'_>) -> bool {
    let bound = count.defined_by(IntrinsicOp(Intrinsic::And)).map_or(count, |mask| mask.operand(1));
    match (constant_bits(bound), count.definition()) {
        (Some(components), _) => components.iter().all(|&bits| bits < width(count)),
        (None, Some(op)) if matches!(op.kind(), Some(Hlsl::Splat | Hlsl::Construct | Hlsl::Extract)) => {
            op.operands().into_iter().all(is_below_width)
        }
        _ => false,
    }
}

fn mask_count<'c>(builder: &mut Builder<'c>, op: Op<'c>, shift: Intrinsic) -> Values<'c> {
    let count = op.operand(1);
    let mask = builder.filled(count.ty(), Constant::from_u64(Scalar::U32, width(count) - 1));
    let count = builder.intrinsic(Intrinsic::And, &[count, mask]);
    smallvec::smallvec![builder.intrinsic(shift, &[op.operand(0), count])]
}

fn branch_to_discard<'c>(builder: &mut Builder<'c>, op: Op<'c>) -> Values<'c> {
    let [taken, _] = builder.branch(op.operand(0));
    builder.at(taken.start(), |builder| builder.create(Hlsl::Discard, &[], &[]));
    Values::new()
}

fn expand<'c>(builder: &mut Builder<'c>, op: Op<'c>, intrinsic: Intrinsic, target: Target) -> Result<Values<'c>> {
    let operands: SmallVec<[_; 4]> = (0..op.operand_count()).collect();
    let expansion = Expansion { target, state: RefCell::new((builder, op.operands().into_vec())) };
    let Some(results) = intrinsic.expand(&expansion, &operands) else {
        let target = if target == Target::Spirv { "SPIR-V" } else { "DXIL" };
        return Err(op.error(format!("'{}' is not available in {target}", intrinsic.row().name)));
    };
    Ok(results.into_iter().take(op.result_count()).map(|result| expansion.get(result)).collect())
}

/// Builds an expansion's terms as operations.
struct Expansion<'a, 'c> {
    target: Target,
    state: RefCell<(&'a mut Builder<'c>, Vec<Value<'c>>)>,
}

impl<'c> Expansion<'_, 'c> {
    fn get(&self, value: usize) -> Value<'c> {
        self.state.borrow().1[value]
    }

    fn build(&self, operands: &[usize], build: impl FnOnce(&mut Builder<'c>, &[Value<'c>]) -> Value<'c>) -> usize {
        let (builder, values) = &mut *self.state.borrow_mut();
        values.push(build(builder, &operands.iter().map(|&operand| values[operand]).collect::<Values>()));
        values.len() - 1
    }
}

impl Expander for Expansion<'_, '_> {
    fn target(&self) -> Option<Target> {
        Some(self.target)
    }

    fn type_of(&self, value: usize) -> Numeric {
        numeric_of(self.get(value).ty()).expect("intrinsics take and give numbers")
    }

    fn uniform_constant(&self, value: usize) -> Option<Constant> {
        uniform_constant(self.get(value))
    }

    fn constant(&self, constant: Constant) -> usize {
        self.build(&[], |builder, _| builder.scalar(constant))
    }

    fn apply(&self, intrinsic: Intrinsic, operands: &[usize], results: &[Numeric]) -> usize {
        self.build(operands, |builder, operands| match (intrinsic, results) {
            (Intrinsic::Bitcast, [result]) => builder.bitcast(operands[0], result.scalar),
            (_, []) => builder.intrinsic_op(intrinsic, operands).operand(0),
            _ => builder.intrinsic(intrinsic, operands),
        })
    }

    fn cast(&self, value: usize, scalar: Scalar) -> usize {
        self.build(&[value], |builder, operands| builder.cast(operands[0], scalar))
    }

    fn component(&self, value: usize, index: usize) -> usize {
        let columns = match self.type_of(value).shape {
            Shape::Matrix(_, columns) => u32::from(columns),
            _ => 1,
        };
        self.build(&[value], |builder, operands| {
            let row = builder.extract(operands[0], index as u32 / columns);
            builder.extract(row, index as u32 % columns)
        })
    }

    fn construct(&self, shape: Shape, components: &[usize]) -> usize {
        let numeric = Numeric { shape, ..self.type_of(components[0]) };
        self.build(components, |builder, components| {
            builder.assemble(numeric_type(builder.context(), numeric), &mut components.iter().copied())
        })
    }
}
