//! The operators. Signedness comes from the operands' type.

use super::vocabulary::*;
use crate::intrinsic::{Element, Pattern};
use std::cmp::Ordering::{self, Equal, Greater, Less};

const LOGICAL: Scalars = INTEGER.union(BOOL);

const fn comparison(op: &'static str, scalars: Scalars) -> Row {
    operation(op).takes(scalars, XY).gives(each(Bool))
}

fn ordered(x: &[Constant], accepted: &[Ordering]) -> Option<Constant> {
    Some(Constant::from_bool(x[0].compare(x[1]).is_some_and(|ordering| accepted.contains(&ordering))))
}

fn shift_count(count: Constant) -> u64 {
    count.bits() & u64::from(count.scalar().bits() - 1)
}

fn negate(x: Constant) -> Constant {
    x.with_bits(if x.scalar().is_float() { x.bits() ^ 1 << (x.scalar().bits() - 1) } else { x.bits().wrapping_neg() })
}

rows! {
    /// `x + y`. Integers wrap.
    Add = operation("add").maps(NUMBER, XY).commutes()
        .folds(|x| x[0].combine(x[1], |x, y| x + y, i128::checked_add))
        .in_dx(&[(FLOAT, Instruction("fadd")), (INTEGER, Instruction("add"))])
        .in_spirv(&[(FLOAT, Core("FAdd")), (INTEGER, Core("IAdd"))]);
    /// `x - y`. Integers wrap.
    Sub = operation("sub").maps(NUMBER, XY)
        .folds(|x| x[0].combine(x[1], |x, y| x - y, i128::checked_sub))
        .in_dx(&[(FLOAT, Instruction("fsub")), (INTEGER, Instruction("sub"))])
        .in_spirv(&[(FLOAT, Core("FSub")), (INTEGER, Core("ISub"))]);
    /// `x * y`, component by component. Integers wrap.
    Mul = operation("mul").maps(NUMBER, XY).commutes()
        .folds(|x| x[0].combine(x[1], |x, y| x * y, |x, y| Some(x.wrapping_mul(y))))
        .in_dx(&[(FLOAT, Instruction("fmul")), (INTEGER, Instruction("mul"))])
        .in_spirv(&[(FLOAT, Core("FMul")), (INTEGER, Core("IMul"))]);
    /// `x / y`. Integers round towards zero, and have no defined result where `y` is 0.
    Div = operation("div").maps(NUMBER, XY)
        .folds(|x| x[0].combine(x[1], |x, y| x / y, i128::checked_div))
        .in_dx(&[(FLOAT, Instruction("fdiv")), (SIGNED, Instruction("sdiv")), (UNSIGNED, Instruction("udiv"))])
        .in_spirv(&[(FLOAT, Core("FDiv")), (SIGNED, Core("SDiv")), (UNSIGNED, Core("UDiv"))]);
    /// `x % y`, which has the sign of `x`. Integers have no defined result where `y` is 0.
    Rem = operation("rem").maps(NUMBER, XY)
        .folds(|x| x[0].combine(x[1], |x, y| x % y, i128::checked_rem))
        .in_dx(&[(FLOAT, Instruction("frem")), (SIGNED, Instruction("srem")), (UNSIGNED, Instruction("urem"))])
        .in_spirv(&[(FLOAT, Core("FRem")), (SIGNED, Core("SRem")), (UNSIGNED, Core("UMod"))]);
    /// `-x`.
    Neg = operation("neg").maps(NUMBER, X)
        .folds(|x| Some(negate(x[0])))
        .in_spirv(&[(FLOAT, Core("FNegate")), (INTEGER, Core("SNegate"))])
        .expands(&[|x| x[0].number(-0.0) - x[0]]);

    /// `x & y`, or for `bool`, `x && y` with both sides evaluated.
    And = operation("and").maps(LOGICAL, XY).commutes()
        .folds(|x| Some(x[0].with_bits(x[0].bits() & x[1].bits())))
        .in_dx(&[(LOGICAL, Instruction("and"))])
        .in_spirv(&[(INTEGER, Core("BitwiseAnd")), (BOOL, Core("LogicalAnd"))]);
    /// `x | y`, or for `bool`, `x || y` with both sides evaluated.
    Or = operation("or").maps(LOGICAL, XY).commutes()
        .folds(|x| Some(x[0].with_bits(x[0].bits() | x[1].bits())))
        .in_dx(&[(LOGICAL, Instruction("or"))])
        .in_spirv(&[(INTEGER, Core("BitwiseOr")), (BOOL, Core("LogicalOr"))]);
    /// `x ^ y`.
    Xor = operation("xor").maps(LOGICAL, XY).commutes()
        .folds(|x| Some(x[0].with_bits(x[0].bits() ^ x[1].bits())))
        .in_dx(&[(LOGICAL, Instruction("xor"))])
        .in_spirv(&[(INTEGER, Core("BitwiseXor")), (BOOL, Core("LogicalNotEqual"))]);
    /// `~x`, or for `bool`, `!x`.
    Not = operation("not").maps(LOGICAL, X)
        .folds(|x| Some(x[0].with_bits(!x[0].bits())))
        .in_spirv(&[(INTEGER, Core("Not")), (BOOL, Core("LogicalNot"))])
        .expands(&[|x| x[0].binary(I::Xor, -1)]);
    /// `x << y`, with `y` taken modulo the width.
    Shl = operation("shl").maps(INTEGER, XY)
        .folds(|x| Some(x[0].with_bits(x[0].bits() << shift_count(x[1]))))
        .in_dx(&[(INTEGER, Instruction("shl"))])
        .in_spirv(&[(INTEGER, Core("ShiftLeftLogical"))]);
    /// `x >> y`, with `y` taken modulo the width. A signed type shifts its sign in.
    Shr = operation("shr").maps(INTEGER, XY)
        .folds(|x| Some(x[0].with_bits((x[0].integer() >> shift_count(x[1])) as u64)))
        .in_dx(&[(SIGNED, Instruction("ashr")), (UNSIGNED, Instruction("lshr"))])
        .in_spirv(&[(SIGNED, Core("ShiftRightArithmetic")), (UNSIGNED, Core("ShiftRightLogical"))]);

    /// `x == y`. False if either is NaN.
    Eq = comparison("eq", ANY).commutes()
        .folds(|x| ordered(x, &[Equal]))
        .in_dx(&[(FLOAT, Compare("oeq")), (LOGICAL, Compare("eq"))])
        .in_spirv(&[(FLOAT, Core("FOrdEqual")), (INTEGER, Core("IEqual")), (BOOL, Core("LogicalEqual"))]);
    /// `x != y`. True if either is NaN.
    Ne = comparison("ne", ANY).commutes()
        .folds(|x| Some(Constant::from_bool(x[0].compare(x[1]) != Some(Equal))))
        .in_dx(&[(FLOAT, Compare("une")), (LOGICAL, Compare("ne"))])
        .in_spirv(&[(FLOAT, Core("FUnordNotEqual")), (INTEGER, Core("INotEqual")), (BOOL, Core("LogicalNotEqual"))]);
    /// `x < y`. False if either is NaN.
    Lt = comparison("lt", NUMBER)
        .folds(|x| ordered(x, &[Less]))
        .in_dx(&[(FLOAT, Compare("olt")), (SIGNED, Compare("slt")), (UNSIGNED, Compare("ult"))])
        .in_spirv(&[(FLOAT, Core("FOrdLessThan")), (SIGNED, Core("SLessThan")), (UNSIGNED, Core("ULessThan"))]);
    /// `x <= y`. False if either is NaN.
    Le = comparison("le", NUMBER)
        .folds(|x| ordered(x, &[Less, Equal]))
        .in_dx(&[(FLOAT, Compare("ole")), (SIGNED, Compare("sle")), (UNSIGNED, Compare("ule"))])
        .in_spirv(&[
            (FLOAT, Core("FOrdLessThanEqual")), (SIGNED, Core("SLessThanEqual")), (UNSIGNED, Core("ULessThanEqual")),
        ]);
    /// `x > y`. False if either is NaN.
    Gt = comparison("gt", NUMBER)
        .folds(|x| ordered(x, &[Greater]))
        .in_dx(&[(FLOAT, Compare("ogt")), (SIGNED, Compare("sgt")), (UNSIGNED, Compare("ugt"))])
        .in_spirv(&[
            (FLOAT, Core("FOrdGreaterThan")), (SIGNED, Core("SGreaterThan")), (UNSIGNED, Core("UGreaterThan")),
        ]);
    /// `x >= y`. False if either is NaN.
    Ge = comparison("ge", NUMBER)
        .folds(|x| ordered(x, &[Greater, Equal]))
        .in_dx(&[(FLOAT, Compare("oge")), (SIGNED, Compare("sge")), (UNSIGNED, Compare("uge"))])
        .in_spirv(&[
            (FLOAT, Core("FOrdGreaterThanEqual")), (SIGNED, Core("SGreaterThanEqual")),
            (UNSIGNED, Core("UGreaterThanEqual")),
        ]);

    /// `x` where the condition holds and `y` elsewhere, with both evaluated.
    Select = function("select").maps(ANY, &[input("condition", each(Bool)), input("x", T), input("y", T)])
        .folds(|x| Some(if x[0].to_bool() { x[1] } else { x[2] }))
        .in_dx(&[(ANY, Instruction("select"))])
        .in_spirv(&[(ANY, Core("Select"))]);
    /// Whether both hold, component by component.
    LogicalAnd = alias("and", Emits::Other(I::And)).maps(BOOL, XY);
    /// Whether either holds, component by component.
    LogicalOr = alias("or", Emits::Other(I::Or)).maps(BOOL, XY);
    /// Whether every component is other than zero.
    All = function("all").takes(ANY, X).gives(one(Bool))
        .in_spirv(&[(BOOL, Core("All"))]).for_shapes(is_vector)
        .expands(&[|x| reduce_truth(x[0], I::All, I::And)]);
    /// Whether some component is other than zero.
    Any = function("any").takes(ANY, X).gives(one(Bool))
        .in_spirv(&[(BOOL, Core("Any"))]).for_shapes(is_vector)
        .expands(&[|x| reduce_truth(x[0], I::Any, I::Or)]);

    /// The bits of `x`, as another type of the same width.
    Bitcast = operation("bitcast").takes(NUMBER, X).gives(Pattern { element: Element::SameWidth, extent: Extent::Any })
        .in_dx(&[(NUMBER, DxForm::Custom)])
        .in_spirv(&[(NUMBER, Core("Bitcast"))]);
}

fn reduce_truth(x: Term<'_>, whole: I, pair: I) -> Term<'_> {
    if x.scalar() == Bool { x.reduce(pair) } else { x.cast(Bool).unary(whole) }
}
