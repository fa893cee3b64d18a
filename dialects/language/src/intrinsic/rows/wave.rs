//! Functions across the lanes of a wave or of a quad.

use super::vocabulary::*;

const CONDITION: &[Parameter] = &[input("condition", one(Bool))];
const MASK: Parameter = input("mask", vector(U32, 4));
const X_MASK: &[Parameter] = &[input("x", T), MASK];
const X_LANE: &[Parameter] = &[input("x", T), input("lane", one(U32))];
const SINCE_6_5: &[(&[Stage], ShaderModel)] = &[since(5)];
const CUSTOM: &[(Scalars, SpirvForm)] = &[(ANY, SpirvForm::Custom)];

// The constant operands of DXIL's `WaveActiveOp` and `WavePrefixOp`.
const SUM: u8 = 0;
const PRODUCT: u8 = 1;
const MIN: u8 = 2;
const MAX: u8 = 3;
const WITH_SIGN: u8 = 0;
const NO_SIGN: u8 = 1;

// Those of `WaveActiveBit`.
const AND: u8 = 0;
const OR: u8 = 1;
const XOR: u8 = 2;

// Those of `WaveMultiPrefixOp`.
const MULTI_SUM: u8 = 0;
const MULTI_AND: u8 = 1;
const MULTI_OR: u8 = 2;
const MULTI_XOR: u8 = 3;
const MULTI_PRODUCT: u8 = 4;

// Those of `QuadOp`.
const ACROSS_X: u8 = 0;
const ACROSS_Y: u8 = 1;
const ACROSS_DIAGONAL: u8 = 2;

const fn wave(name: &'static str, op: &'static str) -> Row {
    renamed(name, op).convergent()
}

const fn partitioned(name: &'static str, op: &'static str, scalars: Scalars) -> Row {
    wave(name, op).maps(scalars, X_MASK).available(SINCE_6_5)
}

const fn quad(name: &'static str, op: &'static str) -> Row {
    wave(name, op).available(&[PIXEL, (GROUPED, ShaderModel::OLDEST)])
}

const fn reduce(instruction: &'static str) -> SpirvForm {
    Subgroup(instruction, Some("Reduce"))
}

const fn scan(instruction: &'static str) -> SpirvForm {
    Subgroup(instruction, Some("ExclusiveScan"))
}

const fn partitioned_scan(instruction: &'static str) -> SpirvForm {
    Subgroup(instruction, Some("PartitionedExclusiveScanNV"))
}

rows! {
    /// The number of lanes in a wave.
    WaveGetLaneCount = renamed("WaveGetLaneCount", "wave_get_lane_count").gives(one(U32))
        .in_dx(&[(ANY, dxil("WaveGetLaneCount"))]).in_spirv(CUSTOM);
    /// The place of this lane in its wave.
    WaveGetLaneIndex = wave("WaveGetLaneIndex", "wave_get_lane_index").gives(one(U32))
        .in_dx(&[(ANY, dxil("WaveGetLaneIndex"))]).in_spirv(CUSTOM);
    /// Whether this is the first active lane.
    WaveIsFirstLane = wave("WaveIsFirstLane", "wave_is_first_lane").gives(one(Bool))
        .in_dx(&[(ANY, dxil("WaveIsFirstLane"))]).in_spirv(&[(ANY, Subgroup("GroupNonUniformElect", None))]);
    /// Whether the condition holds in some active lane.
    WaveActiveAnyTrue = wave("WaveActiveAnyTrue", "wave_active_any_true").takes(ANY, CONDITION).gives(one(Bool))
        .in_dx(&[(ANY, dxil("WaveAnyTrue"))]).in_spirv(&[(ANY, Subgroup("GroupNonUniformAny", None))]);
    /// Whether the condition holds in every active lane.
    WaveActiveAllTrue = wave("WaveActiveAllTrue", "wave_active_all_true").takes(ANY, CONDITION).gives(one(Bool))
        .in_dx(&[(ANY, dxil("WaveAllTrue"))]).in_spirv(&[(ANY, Subgroup("GroupNonUniformAll", None))]);
    /// Whether `x` is the same in every active lane.
    WaveActiveAllEqual = wave("WaveActiveAllEqual", "wave_active_all_equal").takes(ANY, X).gives(each(Bool))
        .in_dx(&[(ANY, dxil("WaveActiveAllEqual"))]).in_spirv(CUSTOM);
    /// One bit for each active lane in which the condition holds.
    WaveActiveBallot = wave("WaveActiveBallot", "wave_active_ballot").takes(ANY, CONDITION).gives(vector(U32, 4))
        .in_dx(&[(ANY, DxForm::Custom)]).in_spirv(&[(ANY, Subgroup("GroupNonUniformBallot", None))]);
    /// `x` as the given lane has it.
    WaveReadLaneAt = wave("WaveReadLaneAt", "wave_read_lane_at").maps(ANY, X_LANE)
        .in_dx(&[(ANY, dxil("WaveReadLaneAt"))]).in_spirv(&[(ANY, Subgroup("GroupNonUniformShuffle", None))]);
    /// `x` as the first active lane has it.
    WaveReadLaneFirst = wave("WaveReadLaneFirst", "wave_read_lane_first").maps(ANY, X)
        .in_dx(&[(ANY, dxil("WaveReadLaneFirst"))])
        .in_spirv(&[(ANY, Subgroup("GroupNonUniformBroadcastFirst", None))]);

    /// The number of active lanes in which the condition holds.
    WaveActiveCountBits = wave("WaveActiveCountBits", "wave_active_count_bits").takes(ANY, CONDITION).gives(one(U32))
        .in_dx(&[(ANY, dxil("WaveAllBitCount"))]).in_spirv(CUSTOM);
    /// The sum over the active lanes.
    WaveActiveSum = wave("WaveActiveSum", "wave_active_sum").maps(NUMBER, X)
        .in_dx(&[
            (UNSIGNED, Operation("WaveActiveOp", &[SUM, NO_SIGN])), (ANY, Operation("WaveActiveOp", &[SUM, WITH_SIGN])),
        ])
        .in_spirv(&[(FLOAT, reduce("GroupNonUniformFAdd")), (INTEGER, reduce("GroupNonUniformIAdd"))]);
    /// The product over the active lanes.
    WaveActiveProduct = wave("WaveActiveProduct", "wave_active_product").maps(NUMBER, X)
        .in_dx(&[
            (UNSIGNED, Operation("WaveActiveOp", &[PRODUCT, NO_SIGN])),
            (ANY, Operation("WaveActiveOp", &[PRODUCT, WITH_SIGN])),
        ])
        .in_spirv(&[(FLOAT, reduce("GroupNonUniformFMul")), (INTEGER, reduce("GroupNonUniformIMul"))]);
    /// The least value in the active lanes.
    WaveActiveMin = wave("WaveActiveMin", "wave_active_min").maps(NUMBER, X)
        .in_dx(&[
            (UNSIGNED, Operation("WaveActiveOp", &[MIN, NO_SIGN])), (ANY, Operation("WaveActiveOp", &[MIN, WITH_SIGN])),
        ])
        .in_spirv(&[
            (FLOAT, reduce("GroupNonUniformFMin")), (SIGNED, reduce("GroupNonUniformSMin")),
            (UNSIGNED, reduce("GroupNonUniformUMin")),
        ]);
    /// The greatest value in the active lanes.
    WaveActiveMax = wave("WaveActiveMax", "wave_active_max").maps(NUMBER, X)
        .in_dx(&[
            (UNSIGNED, Operation("WaveActiveOp", &[MAX, NO_SIGN])), (ANY, Operation("WaveActiveOp", &[MAX, WITH_SIGN])),
        ])
        .in_spirv(&[
            (FLOAT, reduce("GroupNonUniformFMax")), (SIGNED, reduce("GroupNonUniformSMax")),
            (UNSIGNED, reduce("GroupNonUniformUMax")),
        ]);
    /// `&` over the active lanes.
    WaveActiveBitAnd = wave("WaveActiveBitAnd", "wave_active_bit_and").maps(UNSIGNED, X)
        .in_dx(&[(ANY, Operation("WaveActiveBit", &[AND]))]).in_spirv(&[(ANY, reduce("GroupNonUniformBitwiseAnd"))]);
    /// `|` over the active lanes.
    WaveActiveBitOr = wave("WaveActiveBitOr", "wave_active_bit_or").maps(UNSIGNED, X)
        .in_dx(&[(ANY, Operation("WaveActiveBit", &[OR]))]).in_spirv(&[(ANY, reduce("GroupNonUniformBitwiseOr"))]);
    /// `^` over the active lanes.
    WaveActiveBitXor = wave("WaveActiveBitXor", "wave_active_bit_xor").maps(UNSIGNED, X)
        .in_dx(&[(ANY, Operation("WaveActiveBit", &[XOR]))]).in_spirv(&[(ANY, reduce("GroupNonUniformBitwiseXor"))]);

    /// The number of active lanes before this one in which the condition holds.
    WavePrefixCountBits = wave("WavePrefixCountBits", "wave_prefix_count_bits").takes(ANY, CONDITION).gives(one(U32))
        .in_dx(&[(ANY, dxil("WavePrefixBitCount"))]).in_spirv(CUSTOM);
    /// The sum over the active lanes before this one.
    WavePrefixSum = wave("WavePrefixSum", "wave_prefix_sum").maps(NUMBER, X)
        .in_dx(&[
            (UNSIGNED, Operation("WavePrefixOp", &[SUM, NO_SIGN])), (ANY, Operation("WavePrefixOp", &[SUM, WITH_SIGN])),
        ])
        .in_spirv(&[(FLOAT, scan("GroupNonUniformFAdd")), (INTEGER, scan("GroupNonUniformIAdd"))]);
    /// The product over the active lanes before this one.
    WavePrefixProduct = wave("WavePrefixProduct", "wave_prefix_product").maps(NUMBER, X)
        .in_dx(&[
            (UNSIGNED, Operation("WavePrefixOp", &[PRODUCT, NO_SIGN])),
            (ANY, Operation("WavePrefixOp", &[PRODUCT, WITH_SIGN])),
        ])
        .in_spirv(&[(FLOAT, scan("GroupNonUniformFMul")), (INTEGER, scan("GroupNonUniformIMul"))]);

    /// One bit for each active lane that has the same `x` as this one.
    WaveMatch = wave("WaveMatch", "wave_match").takes(NUMBER, X).gives(vector(U32, 4)).available(SINCE_6_5)
        .in_dx(&[(ANY, DxForm::Custom)]).in_spirv(&[(ANY, Core("GroupNonUniformPartitionNV"))])
        .for_shapes(|shape, target| shape == Shape::Scalar || target == Target::Spirv && is_vector(shape, target))
        .expands(&[|x| match_each(x[0])]);
    /// The number of lanes of `mask` before this one in which the condition holds.
    WaveMultiPrefixCountBits = wave("WaveMultiPrefixCountBits", "wave_multi_prefix_count_bits")
        .takes(ANY, &[input("condition", one(Bool)), MASK]).gives(one(U32)).available(SINCE_6_5)
        .in_dx(&[(ANY, dxil("WaveMultiPrefixBitCount"))])
        .expands(&[|x| x[0].cast(U32).call(I::WaveMultiPrefixSum, &[x[1]])]);
    /// The sum over the lanes of `mask` before this one.
    WaveMultiPrefixSum = partitioned("WaveMultiPrefixSum", "wave_multi_prefix_sum", NUMBER)
        .in_dx(&[
            (UNSIGNED, Operation("WaveMultiPrefixOp", &[MULTI_SUM, NO_SIGN])),
            (ANY, Operation("WaveMultiPrefixOp", &[MULTI_SUM, WITH_SIGN])),
        ])
        .in_spirv(&[(FLOAT, partitioned_scan("GroupNonUniformFAdd")), (ANY, partitioned_scan("GroupNonUniformIAdd"))]);
    /// The product over the lanes of `mask` before this one.
    WaveMultiPrefixProduct = partitioned("WaveMultiPrefixProduct", "wave_multi_prefix_product", NUMBER)
        .in_dx(&[
            (UNSIGNED, Operation("WaveMultiPrefixOp", &[MULTI_PRODUCT, NO_SIGN])),
            (ANY, Operation("WaveMultiPrefixOp", &[MULTI_PRODUCT, WITH_SIGN])),
        ])
        .in_spirv(&[(FLOAT, partitioned_scan("GroupNonUniformFMul")), (ANY, partitioned_scan("GroupNonUniformIMul"))]);
    /// `&` over the lanes of `mask` before this one.
    WaveMultiPrefixBitAnd = partitioned("WaveMultiPrefixBitAnd", "wave_multi_prefix_bit_and", INTEGER)
        .in_dx(&[(ANY, Operation("WaveMultiPrefixOp", &[MULTI_AND, WITH_SIGN]))])
        .in_spirv(&[(ANY, partitioned_scan("GroupNonUniformBitwiseAnd"))]);
    /// `|` over the lanes of `mask` before this one.
    WaveMultiPrefixBitOr = partitioned("WaveMultiPrefixBitOr", "wave_multi_prefix_bit_or", INTEGER)
        .in_dx(&[(ANY, Operation("WaveMultiPrefixOp", &[MULTI_OR, WITH_SIGN]))])
        .in_spirv(&[(ANY, partitioned_scan("GroupNonUniformBitwiseOr"))]);
    /// `^` over the lanes of `mask` before this one.
    WaveMultiPrefixBitXor = partitioned("WaveMultiPrefixBitXor", "wave_multi_prefix_bit_xor", INTEGER)
        .in_dx(&[(ANY, Operation("WaveMultiPrefixOp", &[MULTI_XOR, WITH_SIGN]))])
        .in_spirv(&[(ANY, partitioned_scan("GroupNonUniformBitwiseXor"))]);

    /// `x` as the given lane of this quad has it.
    QuadReadLaneAt = quad("QuadReadLaneAt", "quad_read_lane_at").maps(NUMBER, X_LANE)
        .in_dx(&[(ANY, dxil("QuadReadLaneAt"))]).in_spirv(&[(ANY, Subgroup("GroupNonUniformQuadBroadcast", None))]);
    /// `x` as the other lane in this row of the quad has it.
    QuadReadAcrossX = quad("QuadReadAcrossX", "quad_read_across_x").maps(NUMBER, X)
        .in_dx(&[(ANY, Operation("QuadOp", &[ACROSS_X]))]).in_spirv(CUSTOM);
    /// `x` as the other lane in this column of the quad has it.
    QuadReadAcrossY = quad("QuadReadAcrossY", "quad_read_across_y").maps(NUMBER, X)
        .in_dx(&[(ANY, Operation("QuadOp", &[ACROSS_Y]))]).in_spirv(CUSTOM);
    /// `x` as the opposite lane of the quad has it.
    QuadReadAcrossDiagonal = quad("QuadReadAcrossDiagonal", "quad_read_across_diagonal").maps(NUMBER, X)
        .in_dx(&[(ANY, Operation("QuadOp", &[ACROSS_DIAGONAL]))]).in_spirv(CUSTOM);
    /// Whether the condition holds in some lane of this quad.
    QuadAny = quad("QuadAny", "quad_any").takes(ANY, CONDITION).gives(one(Bool))
        .in_dx_from(ShaderModel(6, 7), &[(ANY, DxForm::Custom)]).expands(&[|x| vote(x[0], I::Or)]);
    /// Whether the condition holds in every lane of this quad.
    QuadAll = quad("QuadAll", "quad_all").takes(ANY, CONDITION).gives(one(Bool))
        .in_dx_from(ShaderModel(6, 7), &[(ANY, DxForm::Custom)]).expands(&[|x| vote(x[0], I::And)]);
}

fn match_each(x: Term<'_>) -> Term<'_> {
    let lanes = |index| x.at(index).unary(I::WaveMatch);
    (1..x.shape().count()).fold(lanes(0), |all, index| all & lanes(index))
}

fn vote(condition: Term<'_>, combine: I) -> Term<'_> {
    let own = condition.cast(U32);
    let row = own.binary(combine, own.unary(I::QuadReadAcrossX));
    row.binary(combine, row.unary(I::QuadReadAcrossY)).cast(Bool)
}
