//! Entry points, stage variables and the operations of particular stages.

use super::{element_of, is_declared_by};
use crate::stage::*;
use crate::{Hlsl, decoration, is_written, numeric_of};
use hlsl_ir::control::RESULT;
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::verify::{Verdict, has_type};
use hlsl_ir::{AttributeKind, Op, Role, Space, Type, TypeKind, require};
use hlsl_language::{Scalar, Stage};

pub fn entry_point(op: Op<'_>) -> Verdict {
    let stage = op.get(STAGE);
    let needed: &[_] = match stage {
        Stage::Compute | Stage::Amplification => &[("threads", op.has(THREADS))],
        Stage::Geometry => &[("topology", op.has(TOPOLOGY)), ("output_vertices", op.has(OUTPUT_VERTICES))],
        // Vulkan lets a hull shader leave its domain and its partitioning to the domain shader.
        Stage::Hull => &[
            ("topology", op.has(TOPOLOGY)),
            ("output_vertices", op.has(OUTPUT_VERTICES)),
            ("patch_function", op.has(PATCH_FUNCTION)),
        ],
        Stage::Node => &[("threads", op.has(THREADS)), ("node", op.has(crate::NODE))],
        Stage::Domain => &[("domain", op.has(DOMAIN))],
        Stage::Mesh => &[("threads", op.has(THREADS)), ("topology", op.has(TOPOLOGY))],
        _ => &[],
    };
    for &(name, is_given) in needed {
        require!(is_given, "needs '{name}' for a {stage} shader");
    }
    let threads = op.try_get(THREADS);
    let is_size = |size: &u64| (1..=u32::MAX.into()).contains(size);
    require!(
        threads.is_none_or(|sizes| sizes.len() == 3 && sizes.iter().all(is_size)),
        "needs three positive numbers of threads"
    );
    require!(op.try_get(WAVE_SIZE).is_none_or(|sizes| (1..=3).contains(&sizes.len())), "needs one to three wave sizes");
    require!(
        [SIGNATURE, PATCH_SIGNATURE, crate::PARAMETERS]
            .iter()
            .all(|&key| op.try_get(key).is_none_or(|ty| ty.members().is_some())),
        "needs a struct as its signature"
    );
    crate::node::verify_description(op)
}

/// `function` is the entry point's own, its patch function, its initializer or that of its clip planes.
pub fn entry_point_function<'c>(op: Op<'c>, function: Op<'c>) -> Verdict {
    require!(function.role() == Role::Function, "needs a function, not a '{}'", function.name());
    let is = |key| op.try_get(key) == Some(function.get(NAME));
    if is(CLIP_PLANES) {
        let plane = op.context().vector(Scalar::F32, 4);
        let is_list =
            function.try_get(RESULT).is_some_and(|ty| ty.element() == Some(plane) && ty.without_arrays() == plane);
        require!(
            is_list && function.block(0).argument_count() == 0,
            "needs clip planes that are an array of vector<4xf32>"
        );
        return Ok(());
    }
    if op.has(crate::PARAMETERS) {
        let result = crate::split_signature(op.try_get(crate::PARAMETERS)).1.map(|result| result.ty);
        let fits = function.block(0).argument_count() == 0 && function.try_get(RESULT) == result;
        require!(fits, "has parameters that do not match @{}", function.get(NAME));
        return Ok(());
    }
    let signature =
        op.try_get(if is(PATCH_FUNCTION) { PATCH_SIGNATURE } else { SIGNATURE }).filter(|_| !is(INITIALIZER));
    let members = signature.into_iter().flat_map(Type::each_member);
    let parameters = function.block(0).arguments();
    let expected = members.enumerate().map(|(index, member)| {
        if is_written(member) && index < parameters.len() {
            op.context().pointer(member.ty, Space::Function)
        } else {
            member.ty
        }
    });
    let actual = parameters.iter().map(|parameter| parameter.ty()).chain(function.try_get(RESULT));
    require!(expected.eq(actual), "has a signature that does not match @{}", function.get(NAME));
    Ok(())
}

pub fn stage_variable(op: Op<'_>) -> Verdict {
    let ty = op.get(TYPE);
    let leaf = ty.without_arrays();
    require!(
        numeric_of(leaf).is_some() || leaf.is_inline_spirv(),
        "needs a scalar, vector or matrix, or an array of them, not {ty}"
    );
    let counted = op.try_get(GROUP).is_some_and(|group| group != Group::Patch);
    require!(op.has(COUNT) == counted, "needs a count for a group of vertices or primitives, and for no other");
    let decorations = op.try_get(DECORATIONS);
    let is_dictionary = decorations.is_none_or(|decorations| matches!(decorations.kind(), AttributeKind::Dictionary));
    require!(is_dictionary, "needs a dictionary of decorations");
    let row_major = decorations.and_then(|decorations| decorations.entry(decoration::ROW_MAJOR)).is_some();
    let rows = semantic_rows(ty, row_major);
    require!(op.get(SEMANTIC_INDICES).len() as u64 == rows, "needs {rows} semantic indices for {ty}");
    Ok(())
}

/// The type of the part of a variable that an operation accesses.
fn accessed<'c>(op: Op<'c>, variable: Op<'c>, direction: Direction) -> Result<Type<'c>, String> {
    is_declared_by(variable, Hlsl::StageVariable)?;
    require!(variable.get(DIRECTION) == direction, "needs an {direction}");
    let (vertex, path) = (op.named_operand("vertex"), op.rest());
    let own_control_point = op.is(Hlsl::StoreOutput) && variable.try_get(GROUP) == Some(Group::Vertex);
    require!(
        vertex.is_some() == variable.has(COUNT) || own_control_point,
        "needs a vertex for a variable with a count, and for no other"
    );
    vertex.iter().chain(&path).try_for_each(|&index| has_type("indices", index, op.context().scalar(Scalar::U32)))?;
    path.iter().try_fold(variable.get(TYPE), |ty, _| element_of(ty))
}

pub fn load_input<'c>(op: Op<'c>, variable: Op<'c>) -> Verdict {
    has_type("result", op.value(), accessed(op, variable, Direction::Input)?)
}

pub fn load_output<'c>(op: Op<'c>, variable: Op<'c>) -> Verdict {
    has_type("result", op.value(), accessed(op, variable, Direction::Output)?)
}

pub fn store_output<'c>(op: Op<'c>, variable: Op<'c>) -> Verdict {
    has_type("value", op.operand(0), accessed(op, variable, Direction::Output)?)
}

pub fn stage_memory(op: Op<'_>) -> Verdict {
    let ty = op.value().ty();
    let is_array =
        ty.pointee().is_some_and(|pointee| matches!(pointee.kind(), TypeKind::Array { length: Some(_), .. }));
    require!(
        is_array && matches!(ty.space(), Some(Space::Input | Space::Output)),
        "gives a pointer to an array of inputs or outputs, not {ty}"
    );
    let are_names = op.get(VARIABLES).as_list().is_some_and(|names| names.iter().all(|name| name.as_text().is_some()));
    require!(are_names, "needs a list of names");
    Ok(())
}

/// Requires the first `count` operands to be `ui32`.
pub fn unsigned(op: Op<'_>, count: usize) -> Verdict {
    (0..count)
        .try_for_each(|index| has_type(op.info().operands[index], op.operand(index), op.context().scalar(Scalar::U32)))
}

pub fn dispatch_mesh(op: Op<'_>) -> Verdict {
    let ty = op.operand(3).ty();
    require!(ty.pointee().and_then(Type::members).is_some(), "needs a pointer to a struct as its payload, not {ty}");
    unsigned(op, 3)
}
