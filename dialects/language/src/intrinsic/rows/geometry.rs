//! Functions of whole vectors and matrices.

use super::vocabulary::*;
use crate::intrinsic::Pattern;

const SCALAR: Pattern = generic(Extent::Fixed(1));
const VECTOR: Pattern = generic(Extent::Vector);
const THREE: Pattern = generic(Extent::Fixed(3));
const FOUR: Pattern = generic(Extent::Fixed(4));
const FACTOR: Pattern = generic(Extent::Factor);
const VECTORS: &[Parameter] = &[input("x", VECTOR), input("y", VECTOR)];

rows! {
    /// The sum of the products of the components.
    Dot = function("dot").takes(NUMBER, VECTORS).gives(SCALAR).commutes()
        .in_dx(&[(REAL, DxForm::Custom)]).in_spirv(&[(FLOAT, Core("Dot"))]).for_shapes(is_vector)
        .expands(&[|x| sum_of_products(x[0].shape().count(), |index| (x[0].at(index), x[1].at(index)))]);
    /// The cross product.
    Cross = function("cross").takes(REAL, &[input("x", THREE), input("y", THREE)]).gives(THREE)
        .in_spirv(&[(REAL, Glsl("Cross"))]).expands(&[|x| cross(x[0], x[1])]);
    /// The Euclidean length.
    Length = function("length").takes(REAL, &[input("x", VECTOR)]).gives(SCALAR)
        .in_spirv(&[(REAL, Glsl("Length"))]).expands(&[|x| length(x[0])]);
    /// `length(x - y)`.
    Distance = function("distance").takes(REAL, VECTORS).gives(SCALAR)
        .in_spirv(&[(REAL, Glsl("Distance"))]).expands(&[|x| length(x[0] - x[1])]);
    /// `x / length(x)`.
    Normalize = function("normalize").takes(REAL, &[input("x", VECTOR)]).gives(VECTOR)
        .in_spirv(&[(REAL, Glsl("Normalize"))]).expands(&[|x| x[0] * x[0].binary(I::Dot, x[0]).unary(I::Rsqrt)]);
    /// The direction of a ray after a mirror.
    Reflect = function("reflect").takes(REAL, &[input("incident", VECTOR), input("normal", VECTOR)]).gives(VECTOR)
        .in_spirv(&[(REAL, Glsl("Reflect"))]).expands(&[|x| x[0] - x[1] * (x[0].binary(I::Dot, x[1]) * 2)]);
    /// The direction of a ray through a surface with a ratio `eta` of refractive indices, or zero if it is reflected.
    Refract = function("refract")
        .takes(REAL, &[input("incident", VECTOR), input("normal", VECTOR), input("eta", SCALAR)]).gives(VECTOR)
        .in_spirv(&[(REAL, Glsl("Refract"))]).expands(&[|x| refract(x[0], x[1], x[2])]);
    /// `normal` if `dot(incident, reference) < 0`, and otherwise `-normal`.
    Faceforward = function("faceforward")
        .takes(REAL, &[input("normal", VECTOR), input("incident", VECTOR), input("reference", VECTOR)]).gives(VECTOR)
        .in_spirv(&[(REAL, Glsl("FaceForward"))])
        .expands(&[|x| x[1].binary(I::Dot, x[2]).binary(I::Lt, 0).select(x[0], -x[0])]);
    /// The distance vector `(1, x.y * y.y, x.z, y.w)`.
    Dst = function("dst").takes(NUMBER, &[input("x", FOUR), input("y", FOUR)]).gives(FOUR)
        .expands(&[|x| four([x[0].at(0).number(1), x[0].at(1) * x[1].at(1), x[0].at(2), x[1].at(3)])]);
    /// The lighting coefficients `(1, diffuse, specular, 1)`.
    Lit = function("lit").takes(REAL, &[input("n_dot_l", SCALAR), input("n_dot_h", SCALAR), input("power", SCALAR)])
        .gives(FOUR).expands(&[|x| lit(x[0], x[1], x[2])]);

    /// The matrix product. A vector is a row on the left and a column on the right. The function also takes a scalar
    /// and anything, which is `hlsl.mul`, and two vectors, which is `hlsl.dot`; the operation needs a matrix.
    MatMul = renamed("mul", "matmul").takes(NUMBER, &[input("x", FACTOR), input("y", FACTOR)])
        .gives(generic(Extent::Product))
        .in_spirv(&[(FLOAT, SpirvForm::Custom)]).for_shapes(is_proper).expands(&[|x| product(x[0], x[1])]);
    /// The matrix with its rows as columns.
    Transpose = function("transpose").takes(ANY, &[input("x", generic(Extent::Matrix))])
        .gives(generic(Extent::Transposed))
        .in_spirv(&[(FLOAT, Core("Transpose"))]).for_shapes(is_proper).expands(&[|x| transpose(x[0])]);
    /// The determinant.
    Determinant = function("determinant").takes(REAL, &[input("x", generic(Extent::Square))]).gives(SCALAR)
        .in_spirv(&[(REAL, Glsl("Determinant"))]).for_shapes(is_proper)
        .expands(&[|x| minor(x[0], &[0, 1, 2, 3][..dimensions(x[0]).0])]);
}

/// SPIR-V has no matrix with only one row or column.
fn is_proper(shape: Shape, _: Target) -> bool {
    matches!(shape, Shape::Vector(_) | Shape::Matrix(2.., 2..))
}

fn four(components: [Term<'_>; 4]) -> Term<'_> {
    Term::build(Shape::Vector(4), |index| components[index])
}

/// The rows and columns of a matrix, or of a vector as one row.
fn dimensions(x: Term<'_>) -> (usize, usize) {
    match x.shape() {
        Shape::Matrix(rows, columns) => (rows.into(), columns.into()),
        shape => (1, shape.count()),
    }
}

fn sum_of_products<'a>(count: usize, factors: impl Fn(usize) -> (Term<'a>, Term<'a>)) -> Term<'a> {
    let (x, y) = factors(0);
    (1..count).map(factors).fold(x * y, |sum, (x, y)| x.call(I::Mad, &[y, sum]))
}

fn cross<'a>(x: Term<'a>, y: Term<'a>) -> Term<'a> {
    Term::build(x.shape(), |index| {
        let (next, last) = ((index + 1) % 3, (index + 2) % 3);
        x.at(next) * y.at(last) - x.at(last) * y.at(next)
    })
}

fn length(x: Term<'_>) -> Term<'_> {
    if x.shape() == Shape::Scalar { x.unary(I::Abs) } else { (x * x).reduce(I::Add).unary(I::Sqrt) }
}

fn refract<'a>(incident: Term<'a>, normal: Term<'a>, eta: Term<'a>) -> Term<'a> {
    let (cosine, one) = (incident.binary(I::Dot, normal), eta.number(1));
    let discriminant = one - eta * eta * (one - cosine * cosine);
    let refracted = eta * incident - (eta * cosine + discriminant.unary(I::Sqrt)) * normal;
    discriminant.binary(I::Ge, 0).select(refracted, 0)
}

fn lit<'a>(n_dot_l: Term<'a>, n_dot_h: Term<'a>, power: Term<'a>) -> Term<'a> {
    let (zero, one, unlit) = (power.number(0), power.number(1), n_dot_l.binary(I::Lt, 0));
    let specular = (unlit | n_dot_h.binary(I::Lt, 0)).select(zero, n_dot_h.binary(I::Pow, power));
    four([one, unlit.select(zero, n_dot_l), specular, one])
}

fn product<'a>(x: Term<'a>, y: Term<'a>) -> Term<'a> {
    let (rows, inner) = dimensions(x);
    let columns = y.shape().count() / inner;
    let shape = match (x.shape(), y.shape()) {
        (Shape::Matrix(rows, _), Shape::Matrix(_, columns)) => Shape::Matrix(rows, columns),
        _ => Shape::vector((rows * columns) as u8),
    };
    Term::build(shape, |index| {
        sum_of_products(inner, |step| (x.at(index / columns * inner + step), y.at(step * columns + index % columns)))
    })
}

fn transpose(x: Term<'_>) -> Term<'_> {
    let (rows, columns) = dimensions(x);
    Term::build(Shape::Matrix(columns as u8, rows as u8), |index| x.at(index % rows * columns + index / rows))
}

/// The determinant of these columns of the last rows, expanded along the first of those rows.
fn minor<'a>(x: Term<'a>, columns: &[usize]) -> Term<'a> {
    let size = dimensions(x).0;
    let term = |place: usize| {
        let element = x.at((size - columns.len()) * size + columns[place]);
        let others = [&columns[..place], &columns[place + 1..]].concat();
        if others.is_empty() { element } else { element * minor(x, &others) }
    };
    (1..columns.len()).fold(term(0), |sum, place| if place % 2 == 0 { sum + term(place) } else { sum - term(place) })
}
