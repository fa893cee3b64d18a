//! The instructions of the grammar that the compiler uses. Those of one shape share a row.
//!
//! An instruction's operands are its ids, in the grammar's order. Its literals are properties, and its image operands
//! are optional operands.

use crate::verify::{arithmetic, composite, memory, ray};
use crate::{ALIGNED, GROUP_OPERATION, INDICES, NO_CONTRACTION, NON_UNIFORM, RELAXED_PRECISION};
use hlsl_ir::verify::Verdict;
use hlsl_ir::{Effects, Op, OpInfo, operations};

macro_rules! instructions {
    ($(#[$meta:meta])* $name:ident: $opcodes:ty, $prefix:literal, $doc_start:literal, $doc_end:literal;
     $($row:expr => $($variant:ident)+;)*) => {
        operations! {
            $(#[$meta])*
            pub enum $name in Spirv {
                $($($variant = OpInfo {
                    name: concat!($prefix, stringify!($variant)),
                    doc: concat!($doc_start, stringify!($variant), $doc_end),
                    ..$row
                },)+)*
            }
        }

        impl $name {
            pub fn opcode(self) -> $opcodes {
                match self {
                    $($(Self::$variant => <$opcodes>::$variant,)+)*
                }
            }

            pub fn of_opcode(opcode: $opcodes) -> Option<Self> {
                Self::ALL.iter().copied().find(|instruction| instruction.opcode() == opcode)
            }

            /// The instruction with this name in the grammar, without any `Op`.
            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($(stringify!($variant) => Some(Self::$variant),)+)*
                    _ => None,
                }
            }
        }
    };
}

/// The properties of an instruction with a result: the decorations, and perhaps one more.
macro_rules! decorated {
    ($($more:expr)?) => {
        const { &[$($more,)? RELAXED_PRECISION.optional(), NO_CONTRACTION.optional(), NON_UNIFORM.optional()] }
    };
}

type Verifier = fn(Op<'_>) -> Verdict;
type Names = &'static [&'static str];

const X: Names = &["x"];
const XY: Names = &["x", "y"];
const XYZ: Names = &["x", "y", "z"];
const ATOMIC: Names = &["pointer", "scope", "semantics", "value"];
const COMPARING: Names = &["pointer", "scope", "equal", "unequal", "value", "comparator"];
const LANES: Names = &["scope", "value"];
const TEXEL: Names = &["image", "coordinate"];
const COMPARED_TEXEL: Names = &["image", "coordinate", "reference"];
const QUERY: Names = &["query"];
const TRACE: Names = &[
    "scene",
    "flags",
    "mask",
    "hit_group",
    "hit_group_stride",
    "miss",
    "origin",
    "t_min",
    "direction",
    "t_max",
    "payload",
];
const TRACE_BY_LOCATION: Names = &[
    "scene",
    "flags",
    "mask",
    "hit_group",
    "hit_group_stride",
    "miss",
    "origin",
    "t_min",
    "direction",
    "t_max",
    "location",
];
/// In the order of their bits.
const IMAGE_OPERANDS: Names =
    &["Bias", "Lod", "GradX", "GradY", "ConstOffset", "Offset", "ConstOffsets", "Sample", "MinLod"];

const fn pure(operands: Names, verify: Verifier) -> OpInfo {
    OpInfo::new("").operands(operands).properties(decorated!()).verify(verify)
}

const fn indexed(operands: Names, verify: Verifier) -> OpInfo {
    pure(operands, verify).properties(decorated!(INDICES.required()))
}

const fn convergent(operands: Names, verify: Verifier) -> OpInfo {
    pure(operands, verify).effects(Effects::Convergent)
}

const fn combining(verify: Verifier) -> OpInfo {
    convergent(LANES, verify).optional_operands(&["partition"]).properties(decorated!(GROUP_OPERATION.required()))
}

const fn image(operands: Names, effects: Effects) -> OpInfo {
    pure(operands, memory::image).optional_operands(IMAGE_OPERANDS).effects(effects)
}

const fn effect(operands: Names, verify: Verifier) -> OpInfo {
    OpInfo::new("").operands(operands).effects(Effects::Write).results(0).verify(verify)
}

instructions! {
    /// The core instructions.
    Core: spirv::Op, "", "`Op", "`.";

    pure(X, arithmetic::floats) => FNegate;
    pure(XY, arithmetic::floats) => FAdd FSub FMul FDiv FRem;
    pure(X, arithmetic::integers) => SNegate Not;
    pure(X, arithmetic::bit_operation) => BitCount;
    pure(X, arithmetic::integers) => BitReverse;
    pure(XY, arithmetic::integers) => IAdd ISub IMul SDiv UDiv SRem UMod BitwiseAnd BitwiseOr BitwiseXor;
    pure(XY, arithmetic::bit_operation) => ShiftLeftLogical ShiftRightLogical ShiftRightArithmetic;
    pure(X, arithmetic::booleans) => LogicalNot;
    pure(XY, arithmetic::booleans) => LogicalAnd LogicalOr LogicalEqual LogicalNotEqual;
    pure(X, arithmetic::float_test) => IsNan IsInf;
    pure(XY, arithmetic::float_test) => FOrdEqual FUnordNotEqual FOrdLessThan FOrdLessThanEqual FOrdGreaterThan
        FOrdGreaterThanEqual;
    pure(XY, arithmetic::integer_test) => IEqual INotEqual SLessThan SLessThanEqual SGreaterThan SGreaterThanEqual
        ULessThan ULessThanEqual UGreaterThan UGreaterThanEqual;
    pure(X, arithmetic::boolean_reduction) => Any All;
    pure(&["condition", "x", "y"], arithmetic::select) => Select;
    pure(X, arithmetic::conversion) => ConvertFToU ConvertFToS ConvertSToF ConvertUToF UConvert SConvert FConvert;
    pure(X, arithmetic::bitcast) => Bitcast;
    pure(XY, arithmetic::float_reduction) => Dot;
    pure(X, composite::transpose) => Transpose;
    pure(XY, composite::product) => VectorTimesScalar VectorTimesMatrix MatrixTimesVector MatrixTimesMatrix;
    convergent(X, arithmetic::floats) => DPdx DPdy Fwidth DPdxFine DPdyFine DPdxCoarse DPdyCoarse;

    pure(&[], composite::construct).list("parts") => CompositeConstruct;
    indexed(&["composite"], composite::extract) => CompositeExtract;
    indexed(&["part", "composite"], composite::insert) => CompositeInsert;
    indexed(XY, composite::shuffle) => VectorShuffle;
    pure(&["vector", "index"], composite::extract_dynamic) => VectorExtractDynamic;

    pure(&["base"], memory::access_chain).indices("indices") => AccessChain;
    pure(&["pointer"], memory::load).effects(Effects::Read).properties(decorated!(ALIGNED.optional())) => Load;
    effect(&["pointer", "value"], memory::store).properties(&[ALIGNED.optional()]) => Store;
    indexed(&["block"], memory::array_length) => ArrayLength;
    pure(&["address"], memory::address) => ConvertUToPtr;
    pure(ATOMIC, memory::atomic).effects(Effects::Write) => AtomicIAdd AtomicAnd AtomicOr AtomicXor AtomicSMin
        AtomicUMin AtomicSMax AtomicUMax AtomicExchange;
    pure(COMPARING, memory::atomic).effects(Effects::Write) => AtomicCompareExchange;
    effect(&["execution", "memory", "semantics"], memory::barrier) => ControlBarrier;
    effect(&["memory", "semantics"], memory::barrier) => MemoryBarrier;
    effect(&[], memory::barrier) => DemoteToHelperInvocation BeginInvocationInterlockEXT EndInvocationInterlockEXT;
    effect(&[], memory::barrier) => EmitVertex EndPrimitive;
    effect(&["stream"], memory::barrier) => EmitStreamVertex EndStreamPrimitive;
    effect(&["vertices", "primitives"], arithmetic::integers) => SetMeshOutputsEXT;
    convergent(&[], arithmetic::truth) => IsHelperInvocationEXT;
    pure(&["scope"], memory::barrier).effects(Effects::Write) => ReadClockKHR;

    pure(&["image", "sampler"], memory::sampled_image) => SampledImage;
    pure(&["image"], memory::image) => Image ImageQuerySize ImageQueryLevels ImageQuerySamples;
    pure(&["image", "level"], memory::image) => ImageQuerySizeLod;
    convergent(TEXEL, memory::image) => ImageQueryLod;
    image(TEXEL, Effects::Convergent) => ImageSampleImplicitLod ImageSparseSampleImplicitLod;
    image(COMPARED_TEXEL, Effects::Convergent) => ImageSampleDrefImplicitLod ImageSparseSampleDrefImplicitLod;
    image(TEXEL, Effects::Pure) => ImageSampleExplicitLod ImageSparseSampleExplicitLod ImageFetch ImageSparseFetch;
    image(COMPARED_TEXEL, Effects::Pure) => ImageSampleDrefExplicitLod ImageSparseSampleDrefExplicitLod
        ImageDrefGather ImageSparseDrefGather;
    image(&["image", "coordinate", "component"], Effects::Pure) => ImageGather ImageSparseGather;
    image(TEXEL, Effects::Read) => ImageRead ImageSparseRead;
    effect(&["image", "coordinate", "texel"], memory::image).optional_operands(IMAGE_OPERANDS) => ImageWrite;
    pure(&["image", "coordinate", "sample"], memory::texel_pointer) => ImageTexelPointer;
    pure(&["status"], arithmetic::truth) => ImageSparseTexelsResident;

    convergent(&["scope"], arithmetic::truth) => GroupNonUniformElect;
    convergent(LANES, arithmetic::truth) => GroupNonUniformAll GroupNonUniformAny GroupNonUniformAllEqual;
    convergent(LANES, arithmetic::lane_mask) => GroupNonUniformBallot;
    convergent(&["value"], arithmetic::lane_mask) => GroupNonUniformPartitionNV;
    convergent(LANES, arithmetic::across_lanes) => GroupNonUniformBroadcastFirst;
    convergent(&["scope", "value", "lane"], arithmetic::across_lanes) => GroupNonUniformShuffle
        GroupNonUniformQuadBroadcast GroupNonUniformQuadSwap;
    combining(arithmetic::mask_count) => GroupNonUniformBallotBitCount;
    combining(arithmetic::across_lanes) => GroupNonUniformIAdd GroupNonUniformFAdd GroupNonUniformIMul
        GroupNonUniformFMul GroupNonUniformSMin GroupNonUniformUMin GroupNonUniformFMin GroupNonUniformSMax
        GroupNonUniformUMax GroupNonUniformFMax GroupNonUniformBitwiseAnd GroupNonUniformBitwiseOr
        GroupNonUniformBitwiseXor;

    effect(TRACE, ray::operands) => TraceRayKHR;
    effect(TRACE_BY_LOCATION, ray::operands) => TraceNV;
    effect(&["shader", "data"], ray::operands) => ExecuteCallableKHR;
    effect(&["shader", "location"], ray::operands) => ExecuteCallableNV;
    effect(&[], ray::operands) => IgnoreIntersectionNV TerminateRayNV;
    pure(&["t", "hit_kind"], ray::operands).effects(Effects::Write) => ReportIntersectionKHR;
    effect(&["query", "scene", "flags", "mask", "origin", "t_min", "direction", "t_max"], ray::operands) =>
        RayQueryInitializeKHR;
    pure(QUERY, ray::operands).effects(Effects::Write) => RayQueryProceedKHR;
    effect(QUERY, ray::operands) => RayQueryTerminateKHR RayQueryConfirmIntersectionKHR;
    effect(&["query", "t"], ray::operands) => RayQueryGenerateIntersectionKHR;
    pure(QUERY, ray::operands).effects(Effects::Read) => RayQueryGetRayFlagsKHR RayQueryGetRayTMinKHR
        RayQueryGetWorldRayOriginKHR RayQueryGetWorldRayDirectionKHR RayQueryGetIntersectionCandidateAABBOpaqueKHR;
    pure(&["query", "committed"], ray::operands).effects(Effects::Read) => RayQueryGetIntersectionTypeKHR
        RayQueryGetIntersectionTKHR RayQueryGetIntersectionInstanceIdKHR RayQueryGetIntersectionInstanceCustomIndexKHR
        RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR RayQueryGetIntersectionGeometryIndexKHR
        RayQueryGetIntersectionPrimitiveIndexKHR RayQueryGetIntersectionBarycentricsKHR
        RayQueryGetIntersectionFrontFaceKHR RayQueryGetIntersectionObjectRayOriginKHR
        RayQueryGetIntersectionObjectRayDirectionKHR RayQueryGetIntersectionObjectToWorldKHR
        RayQueryGetIntersectionWorldToObjectKHR;
}

instructions! {
    /// The instructions of GLSL.std.450.
    Glsl: spirv::GlslStd450Op, "GL.", "`", "` of GLSL.std.450.";

    pure(X, arithmetic::floats) => RoundEven Trunc FAbs FSign Floor Ceil Fract Radians Degrees Sin Cos Tan Asin Acos
        Atan Sinh Cosh Tanh Exp Log Exp2 Log2 Sqrt InverseSqrt Normalize;
    pure(XY, arithmetic::floats) => Atan2 Pow FMin FMax NMin NMax Step Cross Reflect;
    pure(XYZ, arithmetic::floats) => FClamp NClamp FMix SmoothStep Fma FaceForward;
    pure(XYZ, arithmetic::refract) => Refract;
    pure(X, arithmetic::integers) => SAbs SSign FindILsb FindSMsb FindUMsb;
    pure(XY, arithmetic::integers) => SMin UMin SMax UMax;
    pure(XYZ, arithmetic::integers) => SClamp UClamp;
    pure(X, arithmetic::float_reduction) => Length;
    pure(XY, arithmetic::float_reduction) => Distance;
    pure(X, composite::determinant) => Determinant;
    pure(X, arithmetic::half_packing) => PackHalf2x16 UnpackHalf2x16;
    convergent(&["input"], memory::interpolation) => InterpolateAtCentroid;
    convergent(&["input", "place"], memory::interpolation) => InterpolateAtSample InterpolateAtOffset;
}

#[cfg(test)]
mod tests {
    use super::*;
    use hlsl_ir::OpKind;
    use hlsl_language::intrinsic::SpirvForm;
    use hlsl_language::{Intrinsic, Keyword, Scalar};
    use rspirv::grammar::{self, LogicalOperand, OperandKind, OperandQuantifier};

    fn id_count(operands: &[LogicalOperand]) -> usize {
        let is_id = |kind| matches!(kind, OperandKind::IdRef | OperandKind::IdScope | OperandKind::IdMemorySemantics);
        operands.iter().filter(|operand| is_id(operand.kind) && operand.quantifier == OperandQuantifier::One).count()
    }

    #[test]
    fn rows_have_the_operands_of_the_grammar() {
        for &instruction in Core::ALL {
            let (row, operands) = (instruction.info(), grammar::INSTRUCTION_TABLE.get(instruction.opcode()).operands);
            let has = |kind| operands.iter().any(|operand| operand.kind == kind);
            assert_eq!(row.operands.len(), id_count(operands), "{instruction:?}");
            assert_eq!(row.results.0 == 1, has(OperandKind::IdResult), "{instruction:?}");
            assert_eq!(row.optional_operands == IMAGE_OPERANDS, has(OperandKind::ImageOperands), "{instruction:?}");
        }
        for &instruction in Glsl::ALL {
            let expected = grammar::GLSL_STD_450_INSTRUCTION_TABLE.lookup_opcode(instruction.opcode() as u32).unwrap();
            assert_eq!(instruction.info().operands.len(), id_count(expected.operands), "{instruction:?}");
        }
    }

    #[test]
    fn every_form_of_an_intrinsic_has_a_row() {
        for (intrinsic, &scalar) in
            Intrinsic::ALL.iter().flat_map(|one| Scalar::ALL.iter().map(move |scalar| (one, scalar)))
        {
            let known = match intrinsic.row().spirv(scalar) {
                Some(SpirvForm::Core(name) | SpirvForm::Subgroup(name, None)) => Core::named(name).is_some(),
                Some(SpirvForm::Subgroup(name, Some(operation))) => {
                    Core::named(name).is_some() && crate::GroupOperation::from_word(operation).is_some()
                }
                Some(SpirvForm::Glsl(name)) => Glsl::named(name).is_some(),
                Some(SpirvForm::Custom) | None => true,
            };
            assert!(known, "{intrinsic:?} of {scalar}");
        }
    }
}
