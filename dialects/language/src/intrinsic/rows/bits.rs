//! Functions on the bits of values: reinterpreting, counting and packing.

use super::vocabulary::*;
use crate::Scalar;

const WIDTH_16: Scalars = Scalars::of(&[I16, U16, F16]);
const WIDTH_32: Scalars = Scalars::of(&[I32, U32, F32]);
const DOUBLE: Scalars = Scalars::of(&[F64]);
/// What a search for a bit gives when there is none.
const NONE: i64 = -1;

const fn reinterpretation(name: &'static str, from: Scalars, to: Scalar) -> Row {
    alias(name, Emits::Other(I::Bitcast)).takes(from, X).gives(each(to))
}

const fn counting(name: &'static str) -> Row {
    function(name).takes(INTEGER, X).gives(each(U32))
}

const fn unpacking(name: &'static str, scalar: Scalar) -> Row {
    const PACKED: &[Parameter] = &[input("packed", one(U32))];
    function(name).takes(ANY, PACKED).gives(vector(scalar, 4)).available(SINCE_6_6).in_dx(&[(ANY, DxForm::Custom)])
}

const fn packing(row: Row, scalars: Scalars) -> Row {
    const FOUR: &[Parameter] = &[input("x", generic(Extent::Fixed(4)))];
    row.takes(scalars, FOUR).gives(one(U32)).available(SINCE_6_6)
}

const SINCE_6_6: &[(&[Stage], ShaderModel)] = &[since(6)];
const PACKABLE: Scalars = Scalars::of(&[I16, U16, I32, U32]);
const CLAMPABLE: Scalars = Scalars::of(&[I16, I32]);

fn position(position: Option<u32>) -> Option<Constant> {
    Some(Constant::from_i64(U32, position.map_or(NONE, i64::from)))
}

/// The highest bit that is set, or in a negative number, clear.
fn highest_bit(x: Constant) -> Option<u32> {
    x.integer().max(!x.integer()).checked_ilog2()
}

rows! {
    /// The bits of `x` as a `float`.
    AsFloat = reinterpretation("asfloat", WIDTH_32, F32);
    /// The bits of `x` as an `int`.
    AsInt = reinterpretation("asint", WIDTH_32, I32);
    /// The bits of `x` as a `uint`.
    AsUint = reinterpretation("asuint", WIDTH_32, U32);
    /// The bits of `x` as a `float16_t`.
    AsFloat16 = reinterpretation("asfloat16", WIDTH_16, F16);
    /// The bits of `x` as an `int16_t`.
    AsInt16 = reinterpretation("asint16", WIDTH_16, I16);
    /// The bits of `x` as a `uint16_t`.
    AsUint16 = reinterpretation("asuint16", WIDTH_16, U16);
    /// The `double` with these two halves of its bits.
    MakeDouble = renamed("asdouble", "make_double")
        .takes(ANY, &[input("low", each(U32)), input("high", each(U32))]).gives(each(F64))
        .in_dx(&[(ANY, dxil("MakeDouble"))]).in_spirv(&[(ANY, SpirvForm::Custom)])
        .expands(&[|x| (x[1].cast(U64) << 32 | x[0].cast(U64)).bitcast(F64)]);
    /// The two halves of the bits of a `double`.
    SplitDouble = renamed("asuint", "split_double")
        .takes(DOUBLE, &[input("x", T), output("low", each(U32)), output("high", each(U32))]).custom()
        .expands(&[|x| x[0].bitcast(U64).cast(U32), |x| (x[0].bitcast(U64) >> 32).cast(U32)]);
    /// The value of the 16-bit float in the low bits of `x`.
    F16ToF32 = function("f16tof32").takes(ANY, &[input("x", each(U32))]).gives(each(F32))
        .folds(|x| Some(Constant::from_bits(F16, x[0].bits()).cast(F32)))
        .in_dx(&[(ANY, dxil("LegacyF16ToF32"))]).in_spirv(&[(ANY, SpirvForm::Custom)]);
    /// The bits of `x` as a 16-bit float. Devices differ in how they round, so only exact constants are folded.
    F32ToF16 = function("f32tof16").takes(ANY, &[input("x", each(F32))]).gives(each(U32))
        .folds(|x| (x[0].cast(F16).cast(F32) == x[0]).then(|| Constant::from_bits(U32, x[0].cast(F16).bits())))
        .in_dx(&[(ANY, dxil("LegacyF32ToF16"))]).in_spirv(&[(ANY, SpirvForm::Custom)]);

    /// The number of bits that are set.
    CountBits = counting("countbits").folds(|x| position(Some(x[0].bits().count_ones())))
        .in_dx(&[(INTEGER, dxil("Countbits"))]).in_spirv(&[(INTEGER_32, Core("BitCount"))])
        .expands(&[|x| count_bits(x[0])]);
    /// The place of the lowest bit that is set, or `0xffffffff`.
    FirstBitLow = counting("firstbitlow").folds(|x| position((x[0].bits() != 0).then(|| x[0].bits().trailing_zeros())))
        .in_dx(&[(INTEGER, dxil("FirstbitLo"))]).in_spirv(&[(INTEGER_32, Glsl("FindILsb"))])
        .expands(&[|x| first_bit_low(x[0])]);
    /// The place of the highest bit that is set, or in a negative number clear; or `0xffffffff`.
    FirstBitHigh = counting("firstbithigh").folds(|x| position(highest_bit(x[0])))
        .in_spirv(&[(Scalars::of(&[I32]), Glsl("FindSMsb")), (Scalars::of(&[U32]), Glsl("FindUMsb"))])
        .expands(&[|x| first_bit_high(x[0])]);
    /// The number of bits above the one that `firstbithigh` finds, or `0xffffffff`.
    LeadingBits = operation("leading_bits").takes(INTEGER, X).gives(each(U32))
        .folds(|x| position(highest_bit(x[0]).map(|place| x[0].scalar().bits() - 1 - place)))
        .in_dx(&[(SIGNED, dxil("FirstbitSHi")), (UNSIGNED, dxil("FirstbitHi"))])
        .expands(&[|x| from_other_end(x[0].unary(I::FirstBitHigh), x[0].scalar())]);
    /// The bits of `x` in the opposite order.
    ReverseBits = function("reversebits").maps(INTEGER, X)
        .folds(|x| Some(x[0].with_bits(x[0].bits().reverse_bits() >> (64 - x[0].scalar().bits()))))
        .in_dx(&[(INTEGER, dxil("Bfrev"))]).in_spirv(&[(INTEGER_32, Core("BitReverse"))])
        .expands(&[|x| reverse_bits(x[0])]);
    /// Adds one or two 64-bit numbers, each given as its low and then its high half.
    AddUint64 = renamed("AddUint64", "add_uint64")
        .takes(Scalars::of(&[U32]), &[input("x", generic(Extent::Vector)), input("y", generic(Extent::Vector))])
        .gives(generic(Extent::Vector)).commutes().expands(&[|x| add_with_carries(x[0], x[1])]);

    /// The four signed bytes of `packed`, lowest first, as `int16_t`.
    UnpackS8S16 = unpacking("unpack_s8s16", I16).expands(&[|x| bytes(x[0], I32).cast(I16)]);
    /// The four bytes of `packed`, lowest first, as `uint16_t`.
    UnpackU8U16 = unpacking("unpack_u8u16", U16).expands(&[|x| bytes(x[0], U32).cast(U16)]);
    /// The four signed bytes of `packed`, lowest first.
    UnpackS8S32 = unpacking("unpack_s8s32", I32).expands(&[|x| bytes(x[0], I32)]);
    /// The four bytes of `packed`, lowest first.
    UnpackU8U32 = unpacking("unpack_u8u32", U32).expands(&[|x| bytes(x[0], U32)]);
    /// The low bytes of the components, the first lowest.
    PackU8 = packing(function("pack_u8"), PACKABLE).in_dx(&[(ANY, DxForm::Custom)]).expands(&[|x| pack(x[0])]);
    /// The low bytes of the components, the first lowest.
    PackS8 = packing(alias("pack_s8", Emits::Other(I::PackU8)), PACKABLE);
    /// The components clamped to [0, 255] and packed, the first lowest.
    PackClampU8 = packing(function("pack_clamp_u8"), CLAMPABLE).in_dx(&[(ANY, DxForm::Custom)])
        .expands(&[|x| pack(x[0].call(I::Clamp, &[x[0].number(0), x[0].number(255)]))]);
    /// The components clamped to [-128, 127] and packed, the first lowest.
    PackClampS8 = packing(function("pack_clamp_s8"), CLAMPABLE).in_dx(&[(ANY, DxForm::Custom)])
        .expands(&[|x| pack(x[0].call(I::Clamp, &[x[0].number(-128), x[0].number(127)]))]);
    /// `sum` plus the dot product of the bytes of `x` and `y`.
    Dot4AddU8Packed = function("dot4add_u8packed")
        .takes(ANY, &[input("x", one(U32)), input("y", one(U32)), input("sum", one(U32))]).gives(one(U32))
        .available(&[since(4)]).in_dx(&[(ANY, DxForm::Custom)])
        .expands(&[|x| bytes(x[0], U32).binary(I::Dot, bytes(x[1], U32)) + x[2]]);
    /// `sum` plus the dot product of the signed bytes of `x` and `y`.
    Dot4AddI8Packed = function("dot4add_i8packed")
        .takes(ANY, &[input("x", one(U32)), input("y", one(U32)), input("sum", one(I32))]).gives(one(I32))
        .available(&[since(4)]).in_dx(&[(ANY, DxForm::Custom)])
        .expands(&[|x| bytes(x[0], I32).binary(I::Dot, bytes(x[1], I32)) + x[2]]);
    /// `sum` plus the dot product of `x` and `y`.
    Dot2Add = function("dot2add")
        .takes(ANY, &[input("x", vector(F16, 2)), input("y", vector(F16, 2)), input("sum", one(F32))]).gives(one(F32))
        .available(&[since(4)]).in_dx(&[(ANY, DxForm::Custom)])
        .expands(&[|x| x[0].cast(F32).binary(I::Dot, x[1].cast(F32)) + x[2]]);
    /// Adds to each sum the differences between the bytes of `reference` that are not 0 and four bytes of `source`,
    /// which start one byte later for each sum.
    Msad4 = function("msad4")
        .takes(ANY, &[input("reference", one(U32)), input("source", vector(U32, 2)), input("sums", vector(U32, 4))])
        .gives(vector(U32, 4)).expands(&[|x| msad4(x[0], x[1], x[2])]);
    /// `sum` plus the differences between the bytes of `reference` that are not 0 and those of `source`.
    Msad = operation("msad")
        .takes(ANY, &[input("reference", one(U32)), input("source", one(U32)), input("sum", one(U32))]).gives(one(U32))
        .in_dx(&[(ANY, dxil("Msad"))]).expands(&[|x| msad(x[0], x[1]) + x[2]]);
    /// The components of a colour scaled to bytes, with red and blue exchanged.
    D3dColorToUbyte4 = renamed("D3DCOLORtoUBYTE4", "d3dcolor_to_ubyte4")
        .takes(ANY, &[input("x", vector(F32, 4))]).gives(vector(I32, 4))
        .expands(&[|x| (Term::build(x[0].shape(), |index| x[0].at([2, 1, 0, 3][index])) * 255.001953).cast(I32)]);
}

// Vulkan counts and reverses the bits of 32-bit integers only.

/// The low 32 bits, extended with zeros.
fn low_word(x: Term<'_>) -> Term<'_> {
    x.cast(x.scalar().unsigned()).cast(U32)
}

fn high_word(x: Term<'_>) -> Term<'_> {
    (x >> 32).cast(U32)
}

fn count_bits(x: Term<'_>) -> Term<'_> {
    let low = low_word(x).unary(I::CountBits);
    if x.scalar().bits() == 64 { low + high_word(x).unary(I::CountBits) } else { low }
}

fn first_bit_low(x: Term<'_>) -> Term<'_> {
    let low = low_word(x).unary(I::FirstBitLow);
    if x.scalar().bits() == 64 { low.binary(I::Min, high_word(x).unary(I::FirstBitLow) | 32) } else { low }
}

fn first_bit_high(x: Term<'_>) -> Term<'_> {
    let scalar = x.scalar();
    if x.target() == Some(Target::Dxil) {
        return from_other_end(x.unary(I::LeadingBits), scalar);
    }
    if scalar.bits() == 16 {
        return x.cast(I32).unary(I::FirstBitHigh);
    }
    let x = if scalar.is_signed_integer() { x.binary(I::Xor, x >> 63) } else { x };
    let high = high_word(x);
    high.binary(I::Eq, 0).select(low_word(x).unary(I::FirstBitHigh), high.unary(I::FirstBitHigh) | 32)
}

fn from_other_end(place: Term<'_>, scalar: Scalar) -> Term<'_> {
    place.binary(I::Eq, NONE).select(place.number(NONE), place.number(i64::from(scalar.bits()) - 1) - place)
}

fn reverse_bits(x: Term<'_>) -> Term<'_> {
    let low = low_word(x).unary(I::ReverseBits);
    if x.scalar().bits() == 64 {
        (low.cast(U64) << 32 | high_word(x).unary(I::ReverseBits).cast(U64)).cast(x.scalar())
    } else {
        (low >> 16).cast(x.scalar())
    }
}

fn add_with_carries<'a>(x: Term<'a>, y: Term<'a>) -> Term<'a> {
    let sum = x + y;
    Term::build(x.shape(), |index| match index % 2 {
        0 => sum.at(index),
        _ => sum.at(index) + sum.at(index - 1).binary(I::Lt, x.at(index - 1)).cast(U32),
    })
}

/// The vector `(first, first + step, …)` of the type of the scalar `like`.
fn steps(like: Term<'_>, first: i64, step: i64) -> Term<'_> {
    Term::build(Shape::Vector(4), |index| like.number(first + step * index as i64))
}

/// The bytes of a word, extended as `scalar` is signed or not.
fn bytes(packed: Term<'_>, scalar: Scalar) -> Term<'_> {
    let packed = packed.cast(scalar);
    packed << steps(packed, 24, -8) >> 24
}

fn pack(x: Term<'_>) -> Term<'_> {
    let bytes = x.cast(U32) & 0xff;
    (bytes << steps(bytes.at(0), 0, 8)).reduce(I::Or)
}

fn msad<'a>(reference: Term<'a>, source: Term<'a>) -> Term<'a> {
    let reference = bytes(reference, U32).cast(I32);
    let differences = (reference - bytes(source, U32).cast(I32)).unary(I::Abs);
    reference.binary(I::Ne, 0).select(differences, 0).reduce(I::Add).cast(U32)
}

fn msad4<'a>(reference: Term<'a>, source: Term<'a>, sums: Term<'a>) -> Term<'a> {
    Term::build(sums.shape(), |index| {
        let shift = 8 * index as i64;
        let window = if index == 0 { source.at(0) } else { source.at(0) >> shift | source.at(1) << (32 - shift) };
        reference.call(I::Msad, &[window, sums.at(index)])
    })
}
