//! Rules that hold for every row of the intrinsic table, and the values of the rows that are not element-wise.

use hlsl_language::intrinsic::{Constants, Emits};
use hlsl_language::{Constant, Intrinsic, Scalar, Scalar::*, Shape};
use std::collections::HashSet;

fn value(scalar: Scalar, shape: Shape, components: &[f64]) -> Constants {
    Constants { shape, components: components.iter().map(|&number| Constant::from_f64(scalar, number)).collect() }
}

fn vector(scalar: Scalar, components: &[f64]) -> Constants {
    value(scalar, Shape::vector(components.len() as u8), components)
}

fn word(bits: u32) -> Constants {
    Constant::from_u64(U32, bits.into()).into()
}

#[track_caller]
fn assert_gives(intrinsic: Intrinsic, operands: &[Constants], expected: Constants) {
    let types = Vec::from_iter(operands.iter().map(Constants::numeric));
    assert_eq!(intrinsic.row().signature.result_types(&types).unwrap()[0], expected.numeric());
    assert_eq!(intrinsic.evaluate(operands, expected.numeric().scalar).unwrap()[0], expected);
}

#[test]
fn names_find_their_rows_and_overloads_differ_in_arity() {
    for intrinsic in Intrinsic::ALL.iter().filter(|intrinsic| !intrinsic.row().name.is_empty()) {
        let arity = |intrinsic: &Intrinsic| intrinsic.row().signature.parameters.len();
        let found = Intrinsic::named(intrinsic.row().name).iter().filter(|other| arity(other) == arity(intrinsic));
        assert_eq!(Vec::from_iter(found), [intrinsic]);
    }
    assert_eq!([Intrinsic::named(""), Intrinsic::named("add"), Intrinsic::named("zzz")], [[]; 3]);
}

#[test]
fn operation_names_are_distinct() {
    let mut seen = HashSet::new();
    for row in Intrinsic::ALL.iter().map(|intrinsic| intrinsic.row()).filter(|row| row.emits == Emits::Operation) {
        assert!(seen.insert(row.op), "{}", row.op);
    }
}

#[test]
fn signatures_refuse_what_does_not_fit() {
    let refusal = |intrinsic: Intrinsic, operands: &[Constants]| {
        intrinsic.row().signature.result_types(&Vec::from_iter(operands.iter().map(Constants::numeric))).unwrap_err()
    };
    let (two, three) = (vector(F32, &[0.0; 2]), vector(F32, &[0.0; 3]));
    let wide = value(F32, Shape::Matrix(2, 3), &[0.0; 6]);
    assert_eq!(refusal(Intrinsic::Add, &[word(0)]), "takes 2 operands, not 1");
    assert_eq!(refusal(Intrinsic::Sin, &[word(0)]), "cannot take uint as its operand 'x'");
    assert_eq!(refusal(Intrinsic::Add, &[two.clone(), three]), "cannot take float3 as its operand 'y'");
    assert_eq!(refusal(Intrinsic::MatMul, &[wide.clone(), two]), "has operands whose shapes differ");
    assert_eq!(refusal(Intrinsic::Determinant, &[wide]), "cannot take float2x3 as its operand 'x'");
}

#[test]
fn a_vector_is_a_row_on_the_left_and_a_column_on_the_right() {
    let wide = || value(I32, Shape::Matrix(2, 3), &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    let tall = || value(I32, Shape::Matrix(3, 2), &[1.0, 4.0, 2.0, 5.0, 3.0, 6.0]);
    assert_gives(Intrinsic::MatMul, &[vector(I32, &[1.0, 10.0]), wide()], vector(I32, &[41.0, 52.0, 63.0]));
    assert_gives(Intrinsic::MatMul, &[wide(), vector(I32, &[1.0, 10.0, 100.0])], vector(I32, &[321.0, 654.0]));
    assert_gives(Intrinsic::MatMul, &[wide(), tall()], value(I32, Shape::Matrix(2, 2), &[14.0, 32.0, 32.0, 77.0]));
    assert_gives(Intrinsic::Transpose, &[wide()], tall());
}

#[test]
fn geometry_has_the_textbook_values() {
    let float = |components: &[f64]| vector(F32, components);
    let square = [1.0, 0.0, 2.0, -1.0, 3.0, 0.0, 0.0, 5.0, 2.0, 1.0, 4.0, -3.0, 1.0, 0.0, 5.0, 0.0];
    assert_gives(Intrinsic::Determinant, &[value(F32, Shape::Matrix(4, 4), &square)], float(&[30.0]));
    assert_gives(Intrinsic::Cross, &[float(&[1.0, 2.0, 3.0]), float(&[4.0, 5.0, 6.0])], float(&[-3.0, 6.0, -3.0]));
    assert_gives(Intrinsic::Distance, &[float(&[1.0, 1.0]), float(&[4.0, 5.0])], float(&[5.0]));
    assert_gives(Intrinsic::Reflect, &[float(&[1.0, -1.0]), float(&[0.0, 1.0])], float(&[1.0, 1.0]));
    assert_gives(Intrinsic::Refract, &[float(&[1.0, 0.0]), float(&[0.0, 1.0]), float(&[2.0])], float(&[0.0, 0.0]));
    assert_gives(Intrinsic::Lit, &[float(&[0.5]), float(&[2.0]), float(&[3.0])], float(&[1.0, 0.5, 8.0, 1.0]));
}

#[test]
fn the_first_component_is_the_lowest_byte() {
    assert_gives(Intrinsic::UnpackS8S32, &[word(0x80ff_7f01)], vector(I32, &[1.0, 127.0, -1.0, -128.0]));
    assert_gives(Intrinsic::PackClampS8, &[vector(I16, &[1.0, 300.0, -1.0, -300.0])], word(0x80ff_7f01));
    assert_gives(Intrinsic::Dot4AddU8Packed, &[word(0x0102_03ff), word(0x0a00_0102), word(7)], word(530));
    let source = vector(U32, &[f64::from(0x0403_0201), f64::from(0x0807_0605)]);
    assert_gives(Intrinsic::Msad4, &[word(0x0a00_0001), source, vector(U32, &[0.0; 4])], vector(U32, &[6.0; 4]));
}
