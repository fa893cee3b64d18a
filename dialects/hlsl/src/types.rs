//! Which types the dialect has.

use hlsl_ir::verify::Verdict;
use hlsl_ir::{Context, Type, TypeKind, require};
use hlsl_language::{Numeric, Scalar, Shape};

/// A scalar, vector or matrix type, in the terms of the intrinsic table.
pub fn numeric_of(ty: Type<'_>) -> Option<Numeric> {
    let (element, shape) = match ty.kind() {
        TypeKind::Scalar(scalar) => return Some(Numeric { scalar, shape: Shape::Scalar }),
        TypeKind::Vector { length: length @ 2..=4, element } => (element, Shape::Vector(length as u8)),
        TypeKind::Matrix { rows: rows @ 1..=4, columns: columns @ 1..=4, element } => {
            (element, Shape::Matrix(rows as u8, columns as u8))
        }
        _ => return None,
    };
    Some(Numeric { scalar: element.as_scalar()?, shape })
}

/// The inverse of [`numeric_of`].
pub fn numeric_type(context: &Context, Numeric { scalar, shape }: Numeric) -> Type<'_> {
    match shape {
        Shape::Scalar => context.scalar(scalar),
        Shape::Vector(length) => context.vector(scalar, length.into()),
        Shape::Matrix(rows, columns) => context.matrix(scalar, rows.into(), columns.into()),
    }
}

/// The type of each scalar in a type, in the order of a constant's values.
pub fn scalars_of(ty: Type<'_>) -> Vec<Scalar> {
    match ty.scalar() {
        Some(scalar) => vec![scalar; ty.scalar_count() as usize],
        None => ty.parts().flat_map(scalars_of).collect(),
    }
}

/// Whether a variable, a member or an element can have this type. What is inside an aggregate was checked with it.
pub(crate) fn is_value_type(ty: Type<'_>) -> bool {
    numeric_of(ty).is_some()
        || ty.is_handle()
        || ty.is_inline_spirv()
        || matches!(ty.kind(), TypeKind::Array { .. } | TypeKind::Struct { .. })
}

pub(crate) fn verify_type(ty: Type<'_>) -> Verdict {
    match ty.kind() {
        TypeKind::Matrix { .. } => {
            require!(numeric_of(ty).is_some(), "a matrix has 1 to 4 rows and columns of scalars")
        }
        TypeKind::Array { length, element } => {
            // The `dx` dialect uses these arrays too.
            let fits =
                is_value_type(element) || matches!(element.kind(), TypeKind::Signless(_) | TypeKind::Table { .. });
            require!(fits, "an array cannot hold {element}");
            require!(
                length.is_some() || ty.without_arrays().is_handle(),
                "only an array of resources can be unbounded"
            );
        }
        TypeKind::Struct { members, .. } => {
            for member in members.iter() {
                // The `dx` dialect has structs too, as payloads.
                let fits = is_value_type(member.ty) || matches!(member.ty.kind(), TypeKind::Signless(_));
                require!(fits, "a struct cannot hold {}", member.ty);
            }
        }
        TypeKind::Pointer { pointee, .. } => {
            require!(
                !matches!(pointee.kind(), TypeKind::Pointer { .. } | TypeKind::Label),
                "nothing can point to {pointee}"
            );
        }
        TypeKind::Other => return Err("unknown space".to_owned()),
        _ => {}
    }
    Ok(())
}
