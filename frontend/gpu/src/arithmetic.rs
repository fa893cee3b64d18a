//! `arith` and `math`, scalar by scalar.

use crate::kernel::Importer;
use crate::syntax::{self, unsupported};
use hlsl_ir::{Op, Result, Value};
use hlsl_language::Intrinsic::{self, *};
use hlsl_language::{Constant, Scalar};

/// The operations that are one intrinsic, and whether they take integers as signed.
#[rustfmt::skip]
const DIRECT: &[(&str, Intrinsic, bool)] = &[
    ("addi", Add, false), ("subi", Sub, false), ("muli", Mul, false), ("divui", Div, false), ("divsi", Div, true),
    ("remui", Rem, false), ("remsi", Rem, true), ("andi", And, false), ("ori", Or, false), ("xori", Xor, false),
    ("shli", Shl, false), ("shrui", Shr, false), ("shrsi", Shr, true), ("minui", Min, false), ("minsi", Min, true),
    ("maxui", Max, false), ("maxsi", Max, true), ("absi", Abs, true), ("ctpop", CountBits, false),
    ("addf", Add, false), ("subf", Sub, false), ("mulf", Mul, false), ("divf", Div, false), ("remf", Rem, false),
    ("negf", Neg, false), ("minnumf", Min, false), ("maxnumf", Max, false), ("select", Select, false),
    ("absf", Abs, false), ("ceil", Ceil, false), ("floor", Floor, false), ("trunc", Trunc, false),
    ("roundeven", Round, false), ("sqrt", Sqrt, false), ("rsqrt", Rsqrt, false), ("exp", Exp, false),
    ("exp2", Exp2, false), ("log", Log, false), ("log2", Log2, false), ("log10", Log10, false), ("sin", Sin, false),
    ("cos", Cos, false), ("tan", Tan, false), ("asin", Asin, false), ("acos", Acos, false), ("atan", Atan, false),
    ("atan2", Atan2, false), ("sinh", Sinh, false), ("cosh", Cosh, false), ("tanh", Tanh, false),
    ("isnan", IsNan, false), ("isinf", IsInf, false), ("isfinite", IsFinite, false), ("clampf", Clamp, false),
];

/// `arith.cmpi`'s predicates, by their numbers.
#[rustfmt::skip]
const INTEGER_PREDICATES: [(Intrinsic, bool); 10] = [
    (Eq, false), (Ne, false), (Lt, true), (Le, true), (Gt, true), (Ge, true), (Lt, false), (Le, false), (Gt, false), (Ge, false),
];

/// The predicate `uno` of `arith.cmpf`.
const UNORDERED: i64 = 14;

impl<'c> Importer<'_, 'c> {
    pub fn element_wise(&mut self, op: Op<'c>, name: &str) -> Result<Vec<Value<'c>>> {
        if op.result_count() != 1 {
            return self.refuse(op);
        }
        let ty = self.numeric(op, op.value())?;
        let operands: Vec<_> = op.each_operand().map(|operand| self.scalars(operand)).collect();
        self.builder.fast = syntax::word(op, "fastmath") == "fast";
        // The condition of a select may be one for all.
        let lane = |index: usize| Vec::from_iter(operands.iter().map(|scalars| scalars[index % scalars.len()]));
        let results = (0..ty.count()).map(|index| self.compute(op, name, &lane(index), ty.scalar)).collect();
        self.builder.fast = false;
        results
    }

    /// Applies an intrinsic, if it takes these types. What it gives is unsigned.
    pub fn apply(&mut self, op: Op<'c>, intrinsic: Intrinsic, operands: &[Value<'c>]) -> Result<Value<'c>> {
        let Ok(result) = self.builder.try_intrinsic(intrinsic, operands) else {
            return unsupported(op, format_args!("'{}' of '{}'", op.name(), op.operand(0).ty()));
        };
        Ok(if result.scalar().is_integer() { self.builder.cast(result, result.scalar().unsigned()) } else { result })
    }

    /// The same bits as a signed integer. A true `i1` is then -1.
    pub fn signed(&mut self, value: Value<'c>) -> Value<'c> {
        match value.scalar() {
            Scalar::Bool => {
                let [all, none] = [-1, 0].map(|number| self.builder.scalar(Constant::from_i64(Scalar::I32, number)));
                self.builder.intrinsic(Select, &[value, all, none])
            }
            scalar => self.builder.cast(value, scalar.signed()),
        }
    }

    fn apply_as(
        &mut self,
        op: Op<'c>,
        (intrinsic, is_signed): (Intrinsic, bool),
        operands: &[Value<'c>],
    ) -> Result<Value<'c>> {
        let prepare = |&value: &Value<'c>| match value.scalar() {
            _ if is_signed => self.signed(value),
            // HLSL has no arithmetic on `bool`.
            Scalar::Bool if !matches!(intrinsic, And | Or | Xor | Select) => self.builder.cast(value, Scalar::U32),
            _ => value,
        };
        let operands: Vec<_> = operands.iter().map(prepare).collect();
        self.apply(op, intrinsic, &operands)
    }

    /// Converts as `trunci` does: an `i1` is the lowest bit, where HLSL's `bool` would be any.
    fn truncated(&mut self, mut value: Value<'c>, scalar: Scalar) -> Value<'c> {
        if scalar == Scalar::Bool && value.scalar() != Scalar::Bool {
            let one = self.literal(value, 1.0);
            value = self.builder.intrinsic(And, &[value, one]);
        }
        self.builder.cast(value, scalar)
    }

    fn literal(&mut self, like: Value<'c>, number: f64) -> Value<'c> {
        self.builder.scalar(Constant::from_f64(like.scalar(), number))
    }

    /// The operation `name` of upstream on scalars.
    pub fn compute(&mut self, op: Op<'c>, name: &str, x: &[Value<'c>], result: Scalar) -> Result<Value<'c>> {
        if let Some(&(_, intrinsic, is_signed)) = DIRECT.iter().find(|row| row.0 == name) {
            let value = self.apply_as(op, (intrinsic, is_signed), x)?;
            return Ok(self.truncated(value, result));
        }
        match name {
            "trunci" | "index_cast" | "index_castui" if result == Scalar::Bool => Ok(self.truncated(x[0], result)),
            "extui" | "trunci" | "extf" | "uitofp" | "fptoui" | "index_castui" => Ok(self.builder.cast(x[0], result)),
            "truncf" if op.upstream_attribute("roundingmode").is_none() => Ok(self.builder.cast(x[0], result)),
            "extsi" | "sitofp" | "index_cast" => {
                let signed = self.signed(x[0]);
                Ok(self.builder.cast(signed, result))
            }
            "fptosi" => {
                let signed = self.builder.cast(x[0], if result == Scalar::U64 { Scalar::I64 } else { Scalar::I32 });
                Ok(self.builder.cast(signed, result))
            }
            "bitcast" => Ok(self.builder.bitcast(x[0], result)),
            "cmpi" => {
                let predicate = INTEGER_PREDICATES[syntax::number(op, "predicate").unwrap_or(0) as usize];
                self.apply_as(op, predicate, x)
            }
            "cmpf" => self.compare_floats(op, syntax::number(op, "predicate").unwrap_or(0), x),
            "fma" => self.apply(op, if result == Scalar::F64 { Fma } else { Mad }, x),
            "minimumf" | "maximumf" => {
                let extreme = self.apply(op, if name == "minimumf" { Min } else { Max }, x)?;
                let (is_unordered, nan) = (self.compare_floats(op, UNORDERED, x)?, self.apply(op, Add, x)?);
                self.apply(op, Select, &[is_unordered, nan, extreme])
            }
            "ceildivui" | "ceildivsi" | "floordivsi" => self.rounded_quotient(op, name, x),
            "powf" => self.power(op, x),
            _ => self.refuse(op),
        }
    }

    /// The predicates from 1 to 7 are ordered, and each of those from 8 to 14 is the opposite of one of them.
    fn compare_floats(&mut self, op: Op<'c>, predicate: i64, x: &[Value<'c>]) -> Result<Value<'c>> {
        match predicate {
            0 | 15 => Ok(self.builder.boolean(predicate == 15)),
            1..=5 => self.apply(op, [Eq, Gt, Ge, Lt, Le][predicate as usize - 1], x),
            6 | 7 => {
                let sides = [self.apply(op, Lt, x)?, self.apply(op, if predicate == 6 { Gt } else { Ge }, x)?];
                self.apply(op, Or, &sides)
            }
            _ => {
                let opposite = self.compare_floats(op, [6, 5, 4, 3, 2, 1, 7][predicate as usize - 8], x)?;
                self.apply(op, Not, &[opposite])
            }
        }
    }

    /// The quotient towards zero, moved by one if there is a remainder and zero lies in the other direction.
    fn rounded_quotient(&mut self, op: Op<'c>, name: &str, x: &[Value<'c>]) -> Result<Value<'c>> {
        let (is_signed, rounds_up, zero) = (name.ends_with("si"), name.starts_with("ceil"), self.literal(x[0], 0.0));
        let (quotient, remainder) = (self.apply_as(op, (Div, is_signed), x)?, self.apply_as(op, (Rem, is_signed), x)?);
        let signs = self.apply(op, Xor, x)?;
        let conditions = [
            self.apply(op, Ne, &[remainder, zero])?,
            self.apply_as(op, (if rounds_up { Ge } else { Lt }, is_signed), &[signs, zero])?,
        ];
        let moves = self.apply(op, And, &conditions)?;
        let step = self.builder.cast(moves, quotient.scalar());
        self.apply(op, if rounds_up { Add } else { Sub }, &[quotient, step])
    }

    /// C's `pow`, which unlike HLSL's takes a negative base with a whole exponent, and gives 1 for the exponent 0.
    fn power(&mut self, op: Op<'c>, x: &[Value<'c>]) -> Result<Value<'c>> {
        let [zero, one, two, nan] = [0.0, 1.0, 2.0, f64::NAN].map(|number| self.literal(x[0], number));
        let [base, exponent] = [self.apply(op, Abs, &x[..1])?, self.apply(op, Abs, &x[1..])?];
        let (magnitude, parity) = (self.apply(op, Pow, &[base, x[1]])?, self.apply(op, Rem, &[exponent, two])?);
        let negated = self.apply(op, Neg, &[magnitude])?;
        let mut result = nan;
        for (test, left, right, then) in [
            (Eq, parity, zero, magnitude),
            (Eq, parity, one, negated),
            (Ge, x[0], zero, magnitude),
            (Eq, x[1], zero, one),
        ] {
            let holds = self.apply(op, test, &[left, right])?;
            result = self.apply(op, Select, &[holds, then, result])?;
        }
        Ok(result)
    }
}
