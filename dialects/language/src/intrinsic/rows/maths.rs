//! Element-wise mathematics. Expansions compute as DXC's do, so that results agree to the last bit.

use super::vocabulary::*;
use std::{cmp::Ordering, f64::consts};

const fn real(name: &'static str) -> Row {
    function(name).maps(REAL, X)
}

const fn classification(name: &'static str) -> Row {
    function(name).takes(REAL, X).gives(each(Bool))
}

fn compute(x: &[Constant], function: fn(f64) -> f64) -> Option<Constant> {
    Some(x[0].with_float(function(x[0].to_f64())))
}

fn classify(x: &[Constant], predicate: fn(f64) -> bool) -> Option<Constant> {
    Some(Constant::from_bool(predicate(x[0].to_f64())))
}

/// The operand on the `side` of the other. A NaN loses to a number.
fn extreme(x: &[Constant], side: Ordering) -> Option<Constant> {
    Some(if x[1].compare(x[0]) == Some(side) || x[0].to_f64().is_nan() { x[1] } else { x[0] })
}

rows! {
    /// The magnitude of `x`.
    Abs = function("abs").maps(NUMBER, X)
        .folds(|x| x[0].combine(x[0], |x, _| x.abs(), |x, _| Some(x.abs())))
        .in_dx(&[(FLOAT, dxil("FAbs"))]).in_spirv(&[(FLOAT, Glsl("FAbs")), (SIGNED, Glsl("SAbs"))])
        .expands(&[|x| if x[0].scalar().is_unsigned_integer() { x[0] } else { x[0].binary(I::Max, -x[0]) }]);
    /// -1, 0 or 1, as `x` is negative, zero or positive.
    Sign = function("sign").takes(NUMBER, X).gives(each(I32)).expands(&[|x| sign(x[0])]);
    /// The lesser operand. If one is NaN, the other.
    Min = function("min").maps(NUMBER, XY).commutes().folds(|x| extreme(x, Ordering::Less))
        .in_dx(&[(FLOAT, dxil("FMin")), (SIGNED, dxil("IMin")), (UNSIGNED, dxil("UMin"))])
        .in_spirv(&[(FLOAT, Glsl("NMin")), (SIGNED, Glsl("SMin")), (UNSIGNED, Glsl("UMin"))]);
    /// The greater operand. If one is NaN, the other.
    Max = function("max").maps(NUMBER, XY).commutes().folds(|x| extreme(x, Ordering::Greater))
        .in_dx(&[(FLOAT, dxil("FMax")), (SIGNED, dxil("IMax")), (UNSIGNED, dxil("UMax"))])
        .in_spirv(&[(FLOAT, Glsl("NMax")), (SIGNED, Glsl("SMax")), (UNSIGNED, Glsl("UMax"))]);
    /// `min(max(x, low), high)`.
    Clamp = function("clamp").maps(NUMBER, &[input("x", T), input("low", T), input("high", T)])
        .in_spirv(&[(FLOAT, Glsl("NClamp")), (SIGNED, Glsl("SClamp")), (UNSIGNED, Glsl("UClamp"))])
        .expands(&[|x| x[0].binary(I::Max, x[1]).binary(I::Min, x[2])]);
    /// `x` clamped to [0, 1]. NaN gives 0.
    Saturate = function("saturate").maps(FLOAT, X).in_dx(&[(FLOAT, dxil("Saturate"))])
        .expands(&[|x| x[0].call(I::Clamp, &[x[0].number(0), x[0].number(1)])]);
    /// `x * y + z`, fused or not.
    Mad = function("mad").maps(NUMBER, XYZ).commutes()
        .in_dx(&[(FLOAT, dxil("FMad")), (SIGNED, dxil("IMad")), (UNSIGNED, dxil("UMad"))])
        .in_spirv(&[(FLOAT, Glsl("Fma"))])
        .expands(&[|x| x[0] * x[1] + x[2]]);
    /// `x * y + z`, rounded once.
    Fma = function("fma").maps(Scalars::of(&[F64]), XYZ).commutes()
        .folds(|x| Some(x[0].with_float(x[0].to_f64().mul_add(x[1].to_f64(), x[2].to_f64()))))
        .in_dx(&[(FLOAT, dxil("Fma"))]).in_spirv(&[(FLOAT, Glsl("Fma"))]);
    /// `1 / x`.
    Rcp = function("rcp").maps(FLOAT, X).expands(&[|x| x[0].number(1) / x[0]]);
    /// The remainder of `x / y`, with the sign of `x`.
    Fmod = function("fmod").maps(REAL, XY).folds(|x| I::Rem.fold(x))
        .in_spirv(&[(REAL, Core("FRem"))]).expands(&[|x| fmod(x[0], x[1])]);
    /// `x + s * (y - x)`.
    Lerp = function("lerp").maps(REAL, &[input("x", T), input("y", T), input("s", T)])
        .in_spirv(&[(REAL, Glsl("FMix"))]).expands(&[|x| x[0] + x[2] * (x[1] - x[0])]);
    /// 0 where `x < edge`, and 1 elsewhere.
    Step = function("step").maps(REAL, &[input("edge", T), input("x", T)])
        .in_spirv(&[(REAL, Glsl("Step"))]).expands(&[|x| x[1].binary(I::Lt, x[0]).select(x[0].number(0), 1)]);
    /// A Hermite curve from 0 at `low` to 1 at `high`.
    Smoothstep = function("smoothstep").maps(REAL, &[input("low", T), input("high", T), input("x", T)])
        .in_spirv(&[(REAL, Glsl("SmoothStep"))]).expands(&[|x| smoothstep(x[0], x[1], x[2])]);

    /// Rounds up.
    Ceil = real("ceil").folds(|x| compute(x, f64::ceil))
        .in_dx(&[(REAL, dxil("RoundPi"))]).in_spirv(&[(REAL, Glsl("Ceil"))]);
    /// Rounds down.
    Floor = real("floor").folds(|x| compute(x, f64::floor))
        .in_dx(&[(REAL, dxil("RoundNi"))]).in_spirv(&[(REAL, Glsl("Floor"))]);
    /// Rounds to the nearest integer, and a half to the even one.
    Round = real("round").folds(|x| compute(x, f64::round_ties_even))
        .in_dx(&[(REAL, dxil("RoundNe"))]).in_spirv(&[(REAL, Glsl("RoundEven"))]);
    /// Rounds towards zero.
    Trunc = real("trunc").folds(|x| compute(x, f64::trunc))
        .in_dx(&[(REAL, dxil("RoundZ"))]).in_spirv(&[(REAL, Glsl("Trunc"))]);
    /// `x - floor(x)`.
    Frac = real("frac").folds(|x| compute(x, |x| x - x.floor()))
        .in_dx(&[(REAL, dxil("Frc"))]).in_spirv(&[(REAL, Glsl("Fract"))]);
    /// Splits `x` into a fraction, which it returns, and a whole number. Both have the sign of `x`.
    Modf = function("modf").maps(REAL, &[input("x", T), output("whole", T)])
        .expands(&[|x| x[0] - x[0].unary(I::Trunc), |x| x[0].unary(I::Trunc)]);
    /// Splits the magnitude of `x` into a mantissa in [0.5, 1), which it returns, and a power of two, or two zeros.
    Frexp = function("frexp").maps(Scalars::of(&[F32]), &[input("x", T), output("exponent", T)])
        .expands(&[|x| mantissa(x[0]), |x| exponent(x[0])]);
    /// `x * exp2(exponent)`.
    Ldexp = function("ldexp").maps(REAL, &[input("x", T), input("exponent", T)])
        .expands(&[|x| x[1].unary(I::Exp2) * x[0]]);

    /// The square root.
    Sqrt = real("sqrt").folds(|x| compute(x, f64::sqrt))
        .in_dx(&[(REAL, dxil("Sqrt"))]).in_spirv(&[(REAL, Glsl("Sqrt"))]);
    /// `1 / sqrt(x)`.
    Rsqrt = real("rsqrt").folds(|x| compute(x, |x| x.sqrt().recip()))
        .in_dx(&[(REAL, dxil("Rsqrt"))]).in_spirv(&[(REAL, Glsl("InverseSqrt"))]);
    /// 2 to the power `x`.
    Exp2 = real("exp2").folds(|x| compute(x, f64::exp2))
        .in_dx(&[(REAL, dxil("Exp"))]).in_spirv(&[(REAL, Glsl("Exp2"))]);
    /// e to the power `x`.
    Exp = real("exp").in_spirv(&[(REAL, Glsl("Exp"))]).expands(&[|x| (x[0] * consts::LOG2_E).unary(I::Exp2)]);
    /// The logarithm to base 2.
    Log2 = real("log2").folds(|x| compute(x, f64::log2))
        .in_dx(&[(REAL, dxil("Log"))]).in_spirv(&[(REAL, Glsl("Log2"))]);
    /// The natural logarithm.
    Log = real("log").in_spirv(&[(REAL, Glsl("Log"))]).expands(&[|x| x[0].unary(I::Log2) * consts::LN_2]);
    /// The logarithm to base 10.
    Log10 = real("log10").expands(&[|x| x[0].unary(I::Log2) * consts::LOG10_2]);
    /// `x` to the power `y`. A negative `x` gives NaN, unless `y` is the constant 2.
    Pow = function("pow").maps(REAL, XY).folds(|x| Some(x[0].with_float(x[0].to_f64().powf(x[1].to_f64()))))
        .in_spirv(&[(REAL, Glsl("Pow"))]).expands(&[|x| pow(x[0], x[1])]);

    /// The sine of an angle in radians.
    Sin = real("sin").folds(|x| compute(x, f64::sin)).in_dx(&[(REAL, dxil("Sin"))]).in_spirv(&[(REAL, Glsl("Sin"))]);
    /// The cosine of an angle in radians.
    Cos = real("cos").folds(|x| compute(x, f64::cos)).in_dx(&[(REAL, dxil("Cos"))]).in_spirv(&[(REAL, Glsl("Cos"))]);
    /// The tangent of an angle in radians.
    Tan = real("tan").folds(|x| compute(x, f64::tan)).in_dx(&[(REAL, dxil("Tan"))]).in_spirv(&[(REAL, Glsl("Tan"))]);
    /// The sine and the cosine of an angle in radians.
    Sincos = function("sincos").takes(REAL, &[input("x", T), output("sine", T), output("cosine", T)])
        .expands(&[|x| x[0].unary(I::Sin), |x| x[0].unary(I::Cos)]);
    /// The angle in [-π/2, π/2] whose sine is `x`.
    Asin = real("asin").folds(|x| compute(x, f64::asin))
        .in_dx(&[(REAL, dxil("Asin"))]).in_spirv(&[(REAL, Glsl("Asin"))]);
    /// The angle in [0, π] whose cosine is `x`.
    Acos = real("acos").folds(|x| compute(x, f64::acos))
        .in_dx(&[(REAL, dxil("Acos"))]).in_spirv(&[(REAL, Glsl("Acos"))]);
    /// The angle in [-π/2, π/2] whose tangent is `x`.
    Atan = real("atan").folds(|x| compute(x, f64::atan))
        .in_dx(&[(REAL, dxil("Atan"))]).in_spirv(&[(REAL, Glsl("Atan"))]);
    /// The angle in [-π, π] of the point (`x`, `y`).
    Atan2 = function("atan2").maps(REAL, &[input("y", T), input("x", T)])
        .in_spirv(&[(REAL, Glsl("Atan2"))]).expands(&[|x| atan2(x[0], x[1])]);
    /// The hyperbolic sine.
    Sinh = real("sinh").folds(|x| compute(x, f64::sinh))
        .in_dx(&[(REAL, dxil("Hsin"))]).in_spirv(&[(REAL, Glsl("Sinh"))]);
    /// The hyperbolic cosine.
    Cosh = real("cosh").folds(|x| compute(x, f64::cosh))
        .in_dx(&[(REAL, dxil("Hcos"))]).in_spirv(&[(REAL, Glsl("Cosh"))]);
    /// The hyperbolic tangent.
    Tanh = real("tanh").folds(|x| compute(x, f64::tanh))
        .in_dx(&[(REAL, dxil("Htan"))]).in_spirv(&[(REAL, Glsl("Tanh"))]);
    /// Converts radians to degrees.
    Degrees = real("degrees").in_spirv(&[(REAL, Glsl("Degrees"))]).expands(&[|x| x[0] * (180.0 / consts::PI)]);
    /// Converts degrees to radians.
    Radians = real("radians").in_spirv(&[(REAL, Glsl("Radians"))]).expands(&[|x| x[0] * (consts::PI / 180.0)]);

    /// Whether `x` is NaN.
    IsNan = classification("isnan").folds(|x| classify(x, f64::is_nan))
        .in_dx(&[(SINGLE, dxil("IsNaN"))]).in_spirv(&[(REAL, Core("IsNan"))])
        .expands(&[|x| x[0].cast(F32).unary(I::IsNan)]);
    /// Whether `x` is infinite.
    IsInf = classification("isinf").folds(|x| classify(x, f64::is_infinite))
        .in_dx(&[(SINGLE, dxil("IsInf"))]).in_spirv(&[(REAL, Core("IsInf"))])
        .expands(&[|x| x[0].cast(F32).unary(I::IsInf)]);
    /// Whether `x` is neither infinite nor NaN.
    IsFinite = classification("isfinite").folds(|x| classify(x, f64::is_finite))
        .in_dx(&[(SINGLE, dxil("IsFinite"))]).expands(&[|x| is_finite(x[0])]);
}

/// Drivers have the 16-bit forms of DXIL's classifications only from shader model 6.9.
const SINGLE: Scalars = Scalars::of(&[F32]);

fn is_finite(x: Term<'_>) -> Term<'_> {
    if x.target() == Some(Target::Dxil) {
        x.cast(F32).unary(I::IsFinite)
    } else {
        (x.unary(I::IsNan) | x.unary(I::IsInf)).unary(I::Not)
    }
}

fn sign(x: Term<'_>) -> Term<'_> {
    if x.scalar().is_unsigned_integer() {
        x.binary(I::Ne, 0).cast(I32)
    } else {
        x.binary(I::Gt, 0).cast(I32) - x.binary(I::Lt, 0).cast(I32)
    }
}

fn fmod<'a>(x: Term<'a>, y: Term<'a>) -> Term<'a> {
    let quotient = x / y;
    let fraction = quotient.unary(I::Abs).unary(I::Frac);
    quotient.binary(I::Ge, -quotient).select(fraction, -fraction) * y
}

fn smoothstep<'a>(low: Term<'a>, high: Term<'a>, x: Term<'a>) -> Term<'a> {
    let s = ((x - low) / (high - low)).unary(I::Saturate);
    s * s * (s.number(3) - s * 2)
}

fn mantissa(x: Term<'_>) -> Term<'_> {
    let with_exponent_of_a_half = x.bitcast(I32) & 0x007f_ffff | 0x3f00_0000;
    x.binary(I::Ne, 0).select(with_exponent_of_a_half, 0).bitcast(F32)
}

fn exponent(x: Term<'_>) -> Term<'_> {
    x.binary(I::Ne, 0).select((x.bitcast(I32) >> 23 & 0xff) - 126, 0).cast(F32)
}

fn pow<'a>(x: Term<'a>, y: Term<'a>) -> Term<'a> {
    if y.uniform_constant().is_some_and(|power| power.to_f64() == 2.0) {
        x * x
    } else {
        (x.unary(I::Log2) * y).unary(I::Exp2)
    }
}

fn atan2<'a>(y: Term<'a>, x: Term<'a>) -> Term<'a> {
    let angle = (y / x).unary(I::Atan);
    let (left, on_axis) = (x.binary(I::Lt, 0), x.binary(I::Eq, 0));
    let (above, below) = (y.binary(I::Ge, 0), y.binary(I::Lt, 0));
    let result = (left & above).select(angle + consts::PI, angle);
    let result = (left & below).select(angle - consts::PI, result);
    let result = (on_axis & below).select(x.number(-consts::FRAC_PI_2), result);
    (on_axis & above).select(x.number(consts::FRAC_PI_2), result)
}
