//! Every element-wise operator and intrinsic, on every scalar type that it takes and on each kind of shape, gives the
//! expected value both when it is folded and when it runs.

use crate::cases::{Case, INTEGERS, Integers, Reference, SAMPLES, cases};
use hlsl_dialect::intrinsic_of;
use hlsl_language::intrinsic::{Effects, Element, Emits};
use hlsl_language::{Intrinsic, Scalar};
use hlsl_pass_graph::Lowering;
use std::fmt::Write;

/// The suffix of each shape, and how to reach each of its components.
const SHAPES: [(&str, &[&str]); 4] = [
    ("", &[""]),
    ("3", &[".x", ".y", ".z"]),
    ("2x3", &["._11", "._12", "._13", "._21", "._22", "._23"]),
    ("2x1", &["._11", "._21"]),
];

fn wrap(value: i128, scalar: Scalar) -> i128 {
    let unused = 128 - scalar.bits();
    if scalar.is_signed_integer() { value << unused >> unused } else { value & ((1 << scalar.bits()) - 1) }
}

/// One operand of one sample, as a script writes it.
fn operand(case: &Case, scalar: Scalar, operand: usize, sample: usize) -> String {
    match case.reference {
        Reference::Float(operands, _) => operands[operand][sample].to_string().to_lowercase(),
        Reference::Integer(_) => wrap(INTEGERS[operand][sample], scalar).to_string(),
    }
}

fn literal(text: &str, scalar: Scalar) -> String {
    let spelt = match text {
        "nan" => "asfloat(0x7fc00000)".to_owned(),
        "inf" | "-inf" => text.replace("inf", "asfloat(0x7f800000)"),
        _ if scalar.is_float() => text.to_owned(),
        _ => format!("{}ull", text.parse::<i128>().unwrap() as u64),
    };
    format!("({scalar}){spelt}")
}

/// A shader that writes each case's result for each shape and sample to `Out`, as a `double` or a `uint64_t`.
fn shader(cases: &[Case], scalar: Scalar, is_constant: bool) -> String {
    let (mut body, mut inputs, mut count) = (String::new(), Vec::new(), 0);
    for (case, (shape, components)) in cases.iter().flat_map(|case| SHAPES.map(|shape| (case, shape))) {
        for first in (0..SAMPLES).step_by(components.len()) {
            let is_named = |name: &str| case.expression.split(|c: char| !c.is_alphanumeric()).any(|word| word == name);
            body += "  {";
            for (ty, name) in [(scalar, "r"), (scalar, "s"), (Scalar::U32, "low"), (Scalar::U32, "high")] {
                body.extend(is_named(name).then(|| format!(" {ty}{shape} {name};")));
            }
            for (index, name) in ["x", "y", "z"].into_iter().enumerate().filter(|(_, name)| is_named(name)) {
                let component = |sample| {
                    inputs.push(operand(case, scalar, index, sample));
                    let last = inputs.len() - 1;
                    if is_constant { literal(&inputs[last], scalar) } else { format!("In[{last}]") }
                };
                let values: Vec<_> = (first..first + components.len()).map(component).collect();
                write!(body, " {scalar}{shape} {name} = {{ {} }};", values.join(", ")).unwrap();
            }
            write!(body, " Result{shape} result = {};", case.expression).unwrap();
            for component in components {
                write!(body, " Out[{count}] = result{component};").unwrap();
                count += 1;
            }
            body += " }\n";
        }
    }
    let result = if scalar.is_float() { "double" } else { "uint64_t" };
    format!(
        "StructuredBuffer<{scalar}> In; // hlsl-run: In = {}\n\
         RWStructuredBuffer<{result}> Out; // hlsl-run: Out = 0*{count}\n\
         [numthreads(1, 1, 1)] void main() {{\n{}}}\n",
        inputs.join(" "),
        body.replace("Result", result),
    )
}

fn is_expected(case: &Case, scalar: Scalar, sample: usize, actual: &str) -> Result<(), String> {
    let (fits, expected) = match case.reference {
        Reference::Float(operands, result) => {
            let expected = result(operands[0][sample], operands[1][sample], operands[2][sample]);
            let error = (actual.parse::<f64>().unwrap() - expected).abs();
            let is_exact = expected.fract() == 0.0 && expected.abs() > 1000.0;
            let tolerance = match scalar {
                _ if is_exact => 0.0,
                Scalar::F16 => 1e-2,
                // Vulkan allows its inverse trigonometry this much.
                Scalar::F32 => 5e-4,
                _ => 1e-14,
            };
            (error <= tolerance * expected.abs().max(1.0), expected.to_string())
        }
        Reference::Integer(result) => {
            let [x, y, z] = INTEGERS.map(|operand| wrap(operand[sample], scalar));
            let ty = match case.row.row().signature.result.map(|result| result.element) {
                Some(Element::Fixed(fixed)) => fixed,
                _ => scalar,
            };
            let expected = (wrap(result(&Integers { x, y, z, width: scalar.bits() }), ty) as u64).to_string();
            (actual == expected, expected)
        }
    };
    if fits { Ok(()) } else { Err(format!("{} for sample {sample} is {actual}, not {expected}", case.expression)) }
}

/// The intrinsics that are left once the shared passes have run.
fn unfolded(shader: &str) -> Vec<Intrinsic> {
    let owned = crate::lower(shader, "", Lowering::Resource);
    let mut left = Vec::new();
    owned.module().body().walk(&mut |op| left.extend(intrinsic_of(op)));
    left
}

fn check(scalar: Scalar) {
    let cases: Vec<_> = cases().into_iter().filter(|case| case.scalars.contains(scalar)).collect();
    assert_eq!(unfolded(&shader(&cases, scalar, true)), []);
    let mut faults = Vec::new();
    for (is_constant, flags, when) in
        [(true, "-spirv", "folded"), (false, "-spirv", "as SPIR-V"), (false, "", "as DXIL")]
    {
        let results = crate::run(&shader(&cases, scalar, is_constant), flags);
        assert_eq!(results.len(), cases.len() * SHAPES.len() * SAMPLES);
        for (index, actual) in results.iter().enumerate() {
            let (case, (shape, _)) = (&cases[index / SAMPLES / SHAPES.len()], SHAPES[index / SAMPLES % SHAPES.len()]);
            let verdict = is_expected(case, scalar, index % SAMPLES, actual);
            faults.extend(verdict.err().map(|fault| format!("{scalar}{shape}, {when}: {fault}")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_element_wise_row_has_a_case() {
    let cases = cases();
    let is_reached_otherwise = |intrinsic| matches!(intrinsic, Intrinsic::Bitcast | Intrinsic::LeadingBits);
    let lacks_case = |intrinsic: &&Intrinsic| {
        let row = intrinsic.row();
        let computes = row.is_element_wise() && row.effects == Effects::Pure && row.emits != Emits::NonUniform;
        computes && !is_reached_otherwise(**intrinsic) && !cases.iter().any(|case| case.row == **intrinsic)
    };
    assert_eq!(Vec::from_iter(Intrinsic::ALL.iter().filter(lacks_case)), Vec::<&Intrinsic>::new());
}

#[test]
fn booleans() {
    check(Scalar::Bool);
}

#[test]
fn signed_integers() {
    [Scalar::I16, Scalar::I32, Scalar::I64].into_iter().for_each(check);
}

#[test]
fn unsigned_integers() {
    [Scalar::U16, Scalar::U32, Scalar::U64].into_iter().for_each(check);
}

#[test]
fn floats() {
    [Scalar::F16, Scalar::F32, Scalar::F64].into_iter().for_each(check);
}
