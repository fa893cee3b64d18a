//! Constants convert and compute as a shader does at run time.

use hlsl_language::{Constant, Intrinsic, Scalar, Scalar::*, Scalars};

fn integer(scalar: Scalar, value: i64) -> Constant {
    Constant::from_i64(scalar, value)
}

fn float(value: f64) -> Constant {
    Constant::from_f64(F32, value)
}

#[test]
fn integers_extend_by_the_sign_of_the_source() {
    assert_eq!(integer(I16, -2).cast(U32).bits(), 0xffff_fffe);
    assert_eq!(integer(U16, -2).cast(I32).to_i64(), 0xfffe);
    assert_eq!(integer(U64, -1).cast(F32).to_f64(), 18446744073709551616.0);
    assert_eq!(integer(I64, 1 << 32).cast(Bool), Constant::from_bool(true));
}

#[test]
fn floats_truncate_and_saturate_to_integers() {
    assert_eq!(float(-2.9).cast(I32).to_i64(), -2);
    assert_eq!(float(-2.9).cast(U32).bits(), 0);
    assert_eq!(float(1e20).cast(I32).to_i64(), i32::MAX.into());
    assert_eq!(float(f64::NAN).cast(I32).bits(), 0);
    assert!(!float(-0.0).to_bool());
}

#[test]
fn a_double_rounds_to_half_once() {
    let tie = 1.0 + 2f64.powi(-11);
    assert_eq!(Constant::from_f64(F16, tie).bits(), 0x3c00);
    assert_eq!(Constant::from_f64(F16, tie + 2f64.powi(-40)).bits(), 0x3c01);
    assert_eq!(Constant::from_f64(F16, 65520.0).bits(), 0x7c00);
}

#[test]
fn integer_arithmetic_wraps() {
    assert_eq!(Intrinsic::Mul.fold(&[integer(U64, -1), integer(U64, -1)]), Some(integer(U64, 1)));
    assert_eq!(Intrinsic::Div.fold(&[integer(I64, i64::MIN), integer(I64, -1)]), Some(integer(I64, i64::MIN)));
    assert_eq!(Intrinsic::Rem.fold(&[integer(I32, -7), integer(I32, 3)]), Some(integer(I32, -1)));
}

#[test]
fn an_integer_divided_by_zero_is_left_for_run_time() {
    assert_eq!(Intrinsic::Div.fold(&[integer(I32, 1), integer(I32, 0)]), None);
    assert_eq!(Intrinsic::Rem.fold(&[integer(U32, 1), integer(U32, 0)]), None);
}

#[test]
fn shift_counts_are_masked() {
    assert_eq!(Intrinsic::Shl.fold(&[integer(U32, 1), integer(U32, 33)]), Some(integer(U32, 2)));
    assert_eq!(Intrinsic::Shr.fold(&[integer(I16, -8), integer(I16, 17)]), Some(integer(I16, -4)));
    assert_eq!(Intrinsic::Shr.fold(&[integer(U64, -1), integer(U64, -1)]), Some(integer(U64, 1)));
}

#[test]
fn a_nan_is_unordered_and_the_same_on_every_host() {
    let nan = Intrinsic::Div.fold(&[float(0.0), float(0.0)]).unwrap();
    assert_eq!(nan.bits(), 0x7fc0_0000);
    assert_eq!(Intrinsic::Ge.fold(&[nan, nan]), Some(Constant::from_bool(false)));
    assert_eq!(Intrinsic::Ne.fold(&[nan, nan]), Some(Constant::from_bool(true)));
    assert_eq!(Intrinsic::Min.fold(&[nan, float(2.0)]), Some(float(2.0)));
    assert_eq!(Intrinsic::Saturate.fold(&[nan]), Some(float(0.0)));
}

#[test]
fn arguments_convert_to_the_closest_type_that_an_intrinsic_takes() {
    let real = Scalars::of(&[F16, F32]);
    assert_eq!([F16, F64, I16, Bool].map(|scalar| real.closest(scalar)), [F16, F32, F32, F32].map(Some));
    assert_eq!([I64, U16, F32].map(|scalar| Scalars::UNSIGNED.closest(scalar)), [U64, U16, U32].map(Some));
    assert_eq!(Scalars::NUMBER.closest(Bool), Some(I32));
}
