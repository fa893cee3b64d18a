//! Offsets under each set of rules. The expected ones follow from Direct3D's packing rules and Vulkan's "Offset and
//! Stride Assignment".

use hlsl_ir::{Context, Member, OwnedModule, Type};
use hlsl_language::{Options, Scalar, Target};
use hlsl_resource_dialect::{Layout, Place, Rules, decoration};

fn structure<'c>(context: &'c Context, members: &[Type<'c>]) -> Type<'c> {
    context.structure("S", members.iter().map(|&ty| Member::new("member", ty, [])))
}

fn offsets<'c>(layout: &Layout<'c>, structure: Type<'c>) -> Vec<u32> {
    (0..structure.part_count().unwrap()).map(|index| layout.member(structure, index).0).collect()
}

fn layout<'c>(rules: Rules, target: Target) -> Layout<'c> {
    Layout::new(rules, target, &Options::default())
}

#[test]
fn each_set_of_rules_places_members_its_own_way() {
    let module = OwnedModule::new();
    let context = module.module().context();
    let float = context.scalar(Scalar::F32);
    let inner = structure(context, &[context.scalar(Scalar::F64), float]);
    let (float3, array) = (context.vector(Scalar::F32, 3), context.array(float, Some(2)));
    let all =
        structure(context, &[float, float3, array, float, context.matrix(Scalar::F32, 2, 3), float, inner, float]);
    for (rules, expected) in [
        (Rules::ConstantBuffer, [0, 4, 16, 36, 48, 88, 96, 108]),
        (Rules::Structured, [0, 4, 16, 24, 28, 52, 56, 72]),
        (Rules::Scalar, [0, 4, 16, 24, 28, 52, 56, 68]),
        (Rules::Std140, [0, 16, 32, 64, 80, 128, 144, 160]),
        (Rules::Std430, [0, 16, 28, 36, 40, 64, 72, 88]),
        (Rules::RelaxedStd140, [0, 4, 16, 48, 64, 112, 128, 144]),
        (Rules::RelaxedStd430, [0, 4, 16, 24, 32, 56, 64, 80]),
    ] {
        assert_eq!(offsets(&layout(rules, Target::Spirv), all), expected, "{rules:?}");
    }
}

#[test]
fn a_vector_does_not_cross_a_register() {
    let module = OwnedModule::new();
    let context = module.module().context();
    let vectors = structure(context, &[2, 3, 2, 2].map(|length| context.vector(Scalar::F32, length)));
    assert_eq!(offsets(&layout(Rules::ConstantBuffer, Target::Dxil), vectors), [0, 16, 32, 40]);
}

#[test]
fn an_empty_struct_takes_no_room_in_a_constant_buffer() {
    let module = OwnedModule::new();
    let context = module.module().context();
    let (float, empty) = (context.scalar(Scalar::F32), structure(context, &[]));
    let members = structure(context, &[float, empty, context.array(empty, Some(3)), float]);
    assert_eq!(offsets(&layout(Rules::ConstantBuffer, Target::Dxil), members), [0, 4, 4, 4]);
}

#[test]
fn orientation_decides_where_the_scalars_of_a_matrix_lie() {
    let module = OwnedModule::new();
    let matrix = module.module().context().matrix(Scalar::F32, 2, 3);
    let scalars = |rules, row_major| layout(rules, Target::Dxil).scalar_offsets(Place::new(matrix, row_major)).to_vec();
    assert_eq!(scalars(Rules::ConstantBuffer, false), [0, 16, 32, 4, 20, 36]);
    assert_eq!(scalars(Rules::ConstantBuffer, true), [0, 4, 8, 16, 20, 24]);
    assert_eq!(scalars(Rules::Structured, false), [0, 8, 16, 4, 12, 20]);
}

#[test]
fn members_without_a_packoffset_follow_all_with_one() {
    let module = OwnedModule::new();
    let context = module.module().context();
    let member = |offset: Option<i64>| {
        let decorations = offset.map(|offset| (decoration::PACK_OFFSET, context.integer(offset)));
        Member::new("member", context.scalar(Scalar::F32), decorations)
    };
    let block = context.structure("Block", [None, Some(36), Some(8), None].map(member));
    assert_eq!(offsets(&layout(Rules::ConstantBuffer, Target::Dxil), block), [40, 36, 8, 44]);
}

#[test]
fn minimum_precision_starts_a_register_only_in_a_block() {
    let module = OwnedModule::new();
    let context = module.module().context();
    let mixed =
        structure(context, &[Scalar::F32, Scalar::F16, Scalar::I16, Scalar::Bool].map(|scalar| context.scalar(scalar)));
    let legacy = layout(Rules::ConstantBuffer, Target::Dxil);
    assert_eq!(offsets(&legacy, mixed), [0, 4, 8, 12]);
    legacy.declare_block(mixed);
    assert_eq!(offsets(&legacy, mixed), [0, 16, 20, 32]);

    let mut options = Options::default();
    options.native_16bit = true;
    let native = Layout::new(Rules::ConstantBuffer, Target::Dxil, &options);
    native.declare_block(mixed);
    assert_eq!(offsets(&native, mixed), [0, 4, 6, 8]);
}
