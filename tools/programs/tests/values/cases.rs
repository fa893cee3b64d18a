//! What each element-wise operator and intrinsic should give.

use hlsl_language::{Intrinsic, Intrinsic::*, Scalar, Scalars};

/// How many sets of operands each case is tried on.
pub const SAMPLES: usize = 6;

/// Every float here is exact in 16 bits.
type Floats = [[f64; SAMPLES]; 3];
const ANY: Floats =
    [[-2.5, 0.0, 0.375, 1.5, 3.25, -0.75], [0.75, -2.0, 0.375, 4.0, -1.25, -0.5], [1.0, 0.25, 0.5, 6.0, 2.0, 0.0]];
const POSITIVE: Floats = [[0.25, 1.0, 1.5, 2.0, 7.0, 20.0], ANY[1], ANY[2]];
const UNIT: Floats = [[-0.875, -0.5, 0.0, 0.125, 0.625, 0.75], ANY[1], ANY[2]];
const RANGES: Floats =
    [[-2.0, 0.0, 1.0, -1.0, 2.0, -4.0], [2.0, 1.0, 3.0, 0.5, 6.0, -3.0], [0.5, 0.25, 4.0, -2.0, 5.0, -3.5]];
const SPECIAL: Floats = [[f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 0.0, 65504.0, -1.0], ANY[1], ANY[2]];
const CLAMPED: Floats = [RANGES[2], RANGES[0], RANGES[1]];

/// These wrap to the type. No second operand is 0 or -1 in any of them.
pub const INTEGERS: [[i128; SAMPLES]; 3] = [
    [0, 7, -9, 0x1234_5678_9abc_def0, -0x7000_0000_0000_8001, 0x100_0000_0000],
    [3, 7, 4, 67, -5, 0x11_0000_0021],
    [1, 0, -3, 1000, 12, 0x55],
];

/// A case's operands as mathematical integers, and the width of their type.
pub struct Integers {
    pub x: i128,
    pub y: i128,
    pub z: i128,
    pub width: u32,
}

impl Integers {
    fn bits(&self) -> u64 {
        self.x as u64 & u64::MAX >> (64 - self.width)
    }

    fn count(&self) -> u32 {
        self.y.rem_euclid(self.width.into()) as u32
    }
}

#[derive(Clone, Copy)]
pub enum Reference {
    Float(&'static Floats, fn(f64, f64, f64) -> f64),
    /// The result wraps to the type of the expression.
    Integer(fn(&Integers) -> i128),
}

pub struct Case {
    pub row: Intrinsic,
    /// HLSL in terms of the operands `x`, `y` and `z`. For `out` arguments there are `r` and `s` of their type, and
    /// `low` and `high` of `uint`.
    pub expression: &'static str,
    pub scalars: Scalars,
    pub reference: Reference,
}

fn case(row: Intrinsic, expression: &'static str, kinds: Scalars, reference: Reference) -> Case {
    let scalars: Vec<_> = kinds.iter().filter(|&scalar| row.row().signature.scalars.contains(scalar)).collect();
    Case { row, expression, scalars: Scalars::of(&scalars), reference }
}

fn float(
    row: Intrinsic,
    expression: &'static str,
    operands: &'static Floats,
    result: fn(f64, f64, f64) -> f64,
) -> Case {
    case(row, expression, Scalars::FLOAT, Reference::Float(operands, result))
}

fn integer(row: Intrinsic, expression: &'static str, result: fn(&Integers) -> i128) -> Case {
    case(row, expression, Scalars::INTEGER, Reference::Integer(result))
}

fn boolean(row: Intrinsic, expression: &'static str, result: fn(&Integers) -> i128) -> Case {
    case(row, expression, Scalars::BOOL, Reference::Integer(result))
}

impl Case {
    fn only(self, scalars: &[Scalar]) -> Self {
        Self { scalars: Scalars::of(scalars), ..self }
    }
}

pub fn cases() -> Vec<Case> {
    [operators(), integer_functions(), float_functions(), reinterpretations()].into_iter().flatten().collect()
}

fn operators() -> Vec<Case> {
    vec![
        float(Add, "x + y", &ANY, |x, y, _| x + y),
        float(Sub, "x - y", &ANY, |x, y, _| x - y),
        float(Mul, "x * y", &ANY, |x, y, _| x * y),
        float(Div, "x / y", &ANY, |x, y, _| x / y),
        float(Rem, "x % y", &ANY, |x, y, _| x % y).only(&[Scalar::F16, Scalar::F32]),
        float(Neg, "-x", &ANY, |x, _, _| -x),
        float(Eq, "x == y", &ANY, |x, y, _| (x == y).into()),
        float(Ne, "x != y", &ANY, |x, y, _| (x != y).into()),
        float(Lt, "x < y", &ANY, |x, y, _| (x < y).into()),
        float(Le, "x <= y", &ANY, |x, y, _| (x <= y).into()),
        float(Gt, "x > y", &ANY, |x, y, _| (x > y).into()),
        float(Ge, "x >= y", &ANY, |x, y, _| (x >= y).into()),
        float(Select, "select(x > 0, y, z)", &ANY, |x, y, z| if x > 0.0 { y } else { z }),
        integer(Add, "x + y", |n| n.x + n.y),
        integer(Sub, "x - y", |n| n.x - n.y),
        integer(Mul, "x * y", |n| n.x.wrapping_mul(n.y)),
        integer(Div, "x / y", |n| n.x / n.y),
        integer(Rem, "x % y", |n| n.x % n.y),
        integer(Neg, "-x", |n| -n.x),
        integer(And, "x & y", |n| n.x & n.y),
        integer(Or, "x | y", |n| n.x | n.y),
        integer(Xor, "x ^ y", |n| n.x ^ n.y),
        integer(Not, "~x", |n| !n.x),
        integer(Shl, "x << y", |n| n.x << n.count()),
        integer(Shr, "x >> y", |n| n.x >> n.count()),
        integer(Eq, "x == y", |n| (n.x == n.y).into()),
        integer(Ne, "x != y", |n| (n.x != n.y).into()),
        integer(Lt, "x < y", |n| (n.x < n.y).into()),
        integer(Le, "x <= y", |n| (n.x <= n.y).into()),
        integer(Gt, "x > y", |n| (n.x > n.y).into()),
        integer(Ge, "x >= y", |n| (n.x >= n.y).into()),
        integer(Select, "select(x < y, y, z)", |n| if n.x < n.y { n.y } else { n.z }),
        boolean(Not, "!x", |n| 1 - n.x),
        boolean(Eq, "x == y", |n| (n.x == n.y).into()),
        boolean(Ne, "x != y", |n| n.x ^ n.y),
        boolean(LogicalAnd, "and(x, y)", |n| n.x & n.y),
        boolean(LogicalOr, "or(x, y)", |n| n.x | n.y),
        boolean(Select, "select(x, y, z)", |n| if n.x != 0 { n.y } else { n.z }),
    ]
}

fn integer_functions() -> Vec<Case> {
    vec![
        integer(Abs, "abs(x)", |n| n.x.abs()),
        integer(Sign, "sign(x)", |n| n.x.signum()),
        integer(Min, "min(x, y)", |n| n.x.min(n.y)),
        integer(Max, "max(x, y)", |n| n.x.max(n.y)),
        integer(Clamp, "clamp(x, min(y, z), max(y, z))", |n| n.x.clamp(n.y.min(n.z), n.y.max(n.z))),
        integer(Mad, "mad(x, y, z)", |n| n.x.wrapping_mul(n.y).wrapping_add(n.z)),
        integer(CountBits, "countbits(x)", |n| n.bits().count_ones().into()),
        integer(FirstBitLow, "firstbitlow(x)", |n| (0..n.width).find(|bit| n.x >> bit & 1 == 1).map_or(-1, i128::from)),
        integer(FirstBitHigh, "firstbithigh(x)", |n| {
            (0..n.width).rfind(|bit| (n.x >> bit & 1 == 1) != (n.x < 0)).map_or(-1, i128::from)
        }),
        integer(ReverseBits, "reversebits(x)", |n| {
            (0..n.width).map(|bit| (n.x >> bit & 1) << (n.width - 1 - bit)).sum()
        }),
    ]
}

fn float_functions() -> Vec<Case> {
    vec![
        float(Abs, "abs(x)", &ANY, |x, _, _| x.abs()),
        float(Sign, "sign(x)", &ANY, |x, _, _| if x == 0.0 { 0.0 } else { x.signum() }),
        float(Min, "min(x, y)", &ANY, |x, y, _| x.min(y)),
        float(Max, "max(x, y)", &ANY, |x, y, _| x.max(y)),
        float(Clamp, "clamp(x, y, z)", &CLAMPED, f64::clamp),
        float(Saturate, "saturate(x)", &ANY, |x, _, _| x.clamp(0.0, 1.0)),
        float(Mad, "mad(x, y, z)", &ANY, |x, y, z| x * y + z),
        float(Fma, "fma(x, y, z)", &ANY, f64::mul_add),
        float(Rcp, "rcp(y)", &ANY, |_, y, _| y.recip()),
        float(Fmod, "fmod(x, y)", &ANY, |x, y, _| x % y),
        float(Lerp, "lerp(x, y, z)", &ANY, |x, y, z| x * (1.0 - z) + y * z),
        float(Step, "step(x, y)", &ANY, |x, y, _| (y >= x).into()),
        float(Smoothstep, "smoothstep(x, y, z)", &RANGES, |x, y, z| {
            let s = ((z - x) / (y - x)).clamp(0.0, 1.0);
            3.0 * s.powi(2) - 2.0 * s.powi(3)
        }),
        float(Ceil, "ceil(x)", &ANY, |x, _, _| x.ceil()),
        float(Floor, "floor(x)", &ANY, |x, _, _| x.floor()),
        float(Round, "round(x)", &ANY, |x, _, _| x.round_ties_even()),
        float(Trunc, "trunc(x)", &ANY, |x, _, _| x.trunc()),
        float(Frac, "frac(x)", &ANY, |x, _, _| x.rem_euclid(1.0)),
        float(Modf, "modf(x, r)", &ANY, |x, _, _| x.fract()),
        float(Modf, "(modf(x, r), r)", &ANY, |x, _, _| x.trunc()),
        float(Frexp, "frexp(x, r)", &POSITIVE, |x, _, _| x / (x.log2().floor() + 1.0).exp2()),
        float(Frexp, "(frexp(x, r), r)", &POSITIVE, |x, _, _| x.log2().floor() + 1.0),
        float(Ldexp, "ldexp(x, y)", &ANY, |x, y, _| x * y.exp2()),
        float(Sqrt, "sqrt(x)", &POSITIVE, |x, _, _| x.sqrt()),
        float(Rsqrt, "rsqrt(x)", &POSITIVE, |x, _, _| x.powf(-0.5)),
        float(Exp2, "exp2(x)", &ANY, |x, _, _| x.exp2()),
        float(Exp, "exp(x)", &ANY, |x, _, _| x.exp()),
        float(Log2, "log2(x)", &POSITIVE, |x, _, _| x.log2()),
        float(Log, "log(x)", &POSITIVE, |x, _, _| x.ln()),
        float(Log10, "log10(x)", &POSITIVE, |x, _, _| x.log10()),
        float(Pow, "pow(x, y)", &POSITIVE, |x, y, _| x.powf(y)),
        float(Sin, "sin(x)", &ANY, |x, _, _| x.sin()),
        float(Cos, "cos(x)", &ANY, |x, _, _| x.cos()),
        float(Tan, "tan(x)", &UNIT, |x, _, _| x.tan()),
        float(Sincos, "(sincos(x, r, s), r - s)", &ANY, |x, _, _| x.sin() - x.cos()),
        float(Asin, "asin(x)", &UNIT, |x, _, _| x.asin()),
        float(Acos, "acos(x)", &UNIT, |x, _, _| x.acos()),
        float(Atan, "atan(x)", &ANY, |x, _, _| x.atan()),
        float(Atan2, "atan2(y, x)", &ANY, |x, y, _| y.atan2(x)),
        float(Sinh, "sinh(x)", &ANY, |x, _, _| x.sinh()),
        float(Cosh, "cosh(x)", &ANY, |x, _, _| x.cosh()),
        float(Tanh, "tanh(x)", &ANY, |x, _, _| x.tanh()),
        float(Degrees, "degrees(x)", &ANY, |x, _, _| x.to_degrees()),
        float(Radians, "radians(x)", &ANY, |x, _, _| x.to_radians()),
        float(IsNan, "isnan(x)", &SPECIAL, |x, _, _| x.is_nan().into()),
        float(IsInf, "isinf(x)", &SPECIAL, |x, _, _| x.is_infinite().into()),
        float(IsFinite, "isfinite(x)", &SPECIAL, |x, _, _| x.is_finite().into()),
    ]
}

fn reinterpretations() -> Vec<Case> {
    use Scalar::*;
    vec![
        float(AsUint, "asuint(x)", &ANY, |x, _, _| (x as f32).to_bits().into()),
        float(AsInt, "asint(x)", &ANY, |x, _, _| (x as f32).to_bits().cast_signed().into()),
        float(AsFloat, "asfloat(asuint(x) ^ 0x80000000)", &ANY, |x, _, _| -x),
        float(AsUint16, "asuint16(x) >> 15", &ANY, |x, _, _| (x < 0.0).into()),
        float(AsInt16, "asint16(x) < 0", &ANY, |x, _, _| (x < 0.0).into()),
        float(AsFloat16, "asfloat16(asuint16(x) + (uint16_t)0x400)", &POSITIVE, |x, _, _| 2.0 * x),
        integer(AsUint, "asuint(x)", |n| n.x),
        integer(AsInt, "asint(x)", |n| n.x),
        float(F32ToF16, "f32tof16(x) >> 10", &POSITIVE, |x, _, _| x.log2().floor() + 15.0).only(&[F32]),
        float(F16ToF32, "f16tof32(f32tof16(x) | 0xabcd8000)", &POSITIVE, |x, _, _| -x).only(&[F32]),
        float(SplitDouble, "(asuint(x, low, high), high - low)", &ANY, |x, _, _| (x.to_bits() >> 32) as f64),
        float(MakeDouble, "(asuint(x, low, high), asdouble(low, high + 0x100000))", &POSITIVE, |x, _, _| 2.0 * x)
            .only(&[F64]),
    ]
}
