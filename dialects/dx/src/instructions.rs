//! The plain LLVM instructions that DXIL allows, under LLVM's names.

use crate::keys::{FAST, PREDICATE};
use crate::stored_scalar;
use hlsl_ir::property::Property;
use hlsl_ir::verify::{Verdict, has_type, have_types};
use hlsl_ir::{Op, OpInfo, OpKind, Value, operations, require};
use hlsl_language::{Scalar, Scalars, keywords};
use std::cmp::Ordering;

keywords! {
    /// What `dx.compare` asks. Those of floats that begin with `o` are false of a NaN, and `une` is true.
    pub enum Predicate {
        Equal = "eq",
        NotEqual = "ne",
        UnsignedGreater = "ugt",
        UnsignedGreaterOrEqual = "uge",
        UnsignedLess = "ult",
        UnsignedLessOrEqual = "ule",
        SignedGreater = "sgt",
        SignedGreaterOrEqual = "sge",
        SignedLess = "slt",
        SignedLessOrEqual = "sle",
        FloatEqual = "oeq",
        FloatGreater = "ogt",
        FloatGreaterOrEqual = "oge",
        FloatLess = "olt",
        FloatLessOrEqual = "ole",
        FloatNotEqual = "une",
    }
}

const INTEGER: Scalars = Scalars::INTEGER.union(Scalars::BOOL);
const FLOAT: Scalars = Scalars::FLOAT;
const MAY_BE_FAST: &[Property] = &[FAST.optional()];

const fn integer(name: &'static str) -> OpInfo {
    OpInfo::new(name).operands(&["left", "right"]).verify(|op| verify_binary(op, INTEGER, "integers"))
}

const fn float(name: &'static str) -> OpInfo {
    integer(name).properties(MAY_BE_FAST).verify(|op| verify_binary(op, FLOAT, "floats"))
}

const fn cast(name: &'static str) -> OpInfo {
    OpInfo::new(name).operands(&["value"]).verify(verify_cast)
}

operations! {
    pub enum Instruction in Dx {
        /// Adds integers, wrapping around.
        Add = integer("add"),
        /// Subtracts integers, wrapping around.
        Subtract = integer("sub"),
        /// Multiplies integers, wrapping around.
        Multiply = integer("mul"),
        /// Divides unsigned integers.
        UnsignedDivide = integer("udiv"),
        /// Divides signed integers, rounding towards zero.
        SignedDivide = integer("sdiv"),
        /// The remainder of `udiv`.
        UnsignedRemainder = integer("urem"),
        /// The remainder of `sdiv`.
        SignedRemainder = integer("srem"),
        /// Shifts left by less than the width.
        ShiftLeft = integer("shl"),
        /// Shifts right by less than the width, bringing in zeros.
        LogicalShiftRight = integer("lshr"),
        /// Shifts right by less than the width, keeping the sign.
        ArithmeticShiftRight = integer("ashr"),
        /// Bitwise and.
        And = integer("and"),
        /// Bitwise or.
        Or = integer("or"),
        /// Bitwise exclusive or.
        Xor = integer("xor"),
        /// Adds floats.
        FloatAdd = float("fadd"),
        /// Subtracts floats.
        FloatSubtract = float("fsub"),
        /// Multiplies floats.
        FloatMultiply = float("fmul"),
        /// Divides floats.
        FloatDivide = float("fdiv"),
        /// The remainder of a division of floats, with the sign of the dividend.
        FloatRemainder = float("frem"),
        /// Compares two integers or two floats: LLVM's `icmp` and `fcmp`.
        Compare = integer("compare").properties(&[PREDICATE.required(), FAST.optional()]).verify(verify_compare),
        /// Gives `then` if the condition holds, else `otherwise`.
        Select = OpInfo::new("select").operands(&["condition", "then", "otherwise"]).verify(verify_select),
        /// Drops an integer's high bits.
        Truncate = cast("trunc"),
        /// Widens an unsigned integer.
        ZeroExtend = cast("zext"),
        /// Widens a signed integer.
        SignExtend = cast("sext"),
        /// Rounds a float towards zero, to an unsigned integer.
        FloatToUnsigned = cast("fptoui"),
        /// Rounds a float towards zero, to a signed integer.
        FloatToSigned = cast("fptosi"),
        /// Converts an unsigned integer to a float.
        UnsignedToFloat = cast("uitofp"),
        /// Converts a signed integer to a float.
        SignedToFloat = cast("sitofp"),
        /// Narrows a float.
        FloatTruncate = cast("fptrunc"),
        /// Widens a float.
        FloatExtend = cast("fpext"),
        /// Takes the same bits as another type.
        Bitcast = cast("bitcast"),
    }
}

impl Instruction {
    /// The instruction that LLVM spells so.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|instruction| instruction.info().name == name)
    }
}

fn scalar_in(value: Value<'_>, scalars: Scalars) -> Option<Scalar> {
    stored_scalar(value.ty()).filter(|&scalar| scalars.contains(scalar))
}

fn verify_binary(op: Op<'_>, scalars: Scalars, what: &str) -> Verdict {
    require!(scalar_in(op.value(), scalars).is_some(), "works on signless {what}, not {}", op.value().ty());
    have_types("operands", &op.operands(), [op.value().ty(); 2])
}

fn verify_compare(op: Op<'_>) -> Verdict {
    let (predicate, left) = (op.get(PREDICATE), op.operand(0));
    let scalars = if predicate >= Predicate::FloatEqual { FLOAT } else { INTEGER };
    require!(scalar_in(left, scalars).is_some(), "cannot ask '{predicate}' of {}", left.ty());
    has_type("right operand", op.operand(1), left.ty())?;
    has_type("result", op.value(), op.context().scalar(Scalar::Bool))
}

fn verify_select(op: Op<'_>) -> Verdict {
    let ty = op.value().ty();
    require!(stored_scalar(ty).is_some(), "chooses between scalars, not {ty}");
    have_types("operands", &op.operands(), [op.context().scalar(Scalar::Bool), ty, ty])
}

fn verify_cast(op: Op<'_>) -> Verdict {
    let (from, to, width) = match op.kind() {
        Some(Instruction::Truncate) => (INTEGER, INTEGER, Some(Ordering::Less)),
        Some(Instruction::ZeroExtend | Instruction::SignExtend) => (INTEGER, INTEGER, Some(Ordering::Greater)),
        Some(Instruction::FloatToUnsigned | Instruction::FloatToSigned) => (FLOAT, INTEGER, None),
        Some(Instruction::UnsignedToFloat | Instruction::SignedToFloat) => (INTEGER, FLOAT, None),
        Some(Instruction::FloatTruncate) => (FLOAT, FLOAT, Some(Ordering::Less)),
        Some(Instruction::FloatExtend) => (FLOAT, FLOAT, Some(Ordering::Greater)),
        _ => (Scalars::NUMBER, Scalars::NUMBER, Some(Ordering::Equal)),
    };
    let scalars = scalar_in(op.operand(0), from).zip(scalar_in(op.value(), to));
    let fits = scalars.is_some_and(|(from, to)| width.is_none_or(|width| to.bits().cmp(&from.bits()) == width));
    require!(fits, "cannot make {} of {}", op.value().ty(), op.operand(0).ty());
    Ok(())
}
