//! The table of DXIL's operations, in the order of their opcodes, and the words that it is written in.

use super::{Form, Kind, Parameter, Returns};
use crate::Declaration;
use hlsl_ir::Effects;
use hlsl_ir::property::Property;
use hlsl_language::Scalar::{Bool, F16, F32, F64, U16, U32, U64};
use hlsl_language::ray;
use hlsl_language::{Scalar, Scalars, ShaderModel, Stage};

const REAL: Scalars = Scalars::of(&[F16, F32]);
const FLOAT: Scalars = Scalars::FLOAT;
const INTEGER: Scalars = Scalars::UNSIGNED;
const NUMBER: Scalars = FLOAT.union(INTEGER);
const ANY: Scalars = NUMBER.union(Scalars::BOOL);
const NARROW: Scalars = Scalars::of(&[F16, F32, U16, U32]);
const WORD: Scalars = Scalars::of(&[U32]);
const PACKABLE: Scalars = Scalars::of(&[U16, U32]);
const ATOMIC: Scalars = Scalars::of(&[U32, U64]);

const PIXEL: &[Stage] = &[Stage::Pixel];
const VERTEX: &[Stage] = &[Stage::Vertex];
const GEOMETRY: &[Stage] = &[Stage::Geometry];
const HULL: &[Stage] = &[Stage::Hull];
const DOMAIN: &[Stage] = &[Stage::Domain];
const MESH: &[Stage] = &[Stage::Mesh];
const GROUPS: &[Stage] = &[Stage::Compute, Stage::Mesh, Stage::Amplification, Stage::Node];
const QUADS: &[Stage] = &[Stage::Pixel, Stage::Compute, Stage::Mesh, Stage::Amplification, Stage::Node];

const T: Kind = Kind::Overloaded;
const BOOL: Kind = Kind::Scalar(Bool);
const INT: Kind = Kind::Scalar(U32);
const HALF: Kind = Kind::Scalar(F16);
const SINGLE: Kind = Kind::Scalar(F32);
const HANDLE: Kind = Kind::Handle;
const FLAG: Kind = Kind::Immediate(1);
const BYTE: Kind = Kind::Immediate(8);
const NUMERAL: Kind = Kind::Immediate(32);
const INPUT: Kind = Kind::Element(Declaration::Input);
const OUTPUT: Kind = Kind::Element(Declaration::Output);
const THIRD: Kind = Kind::Element(Declaration::PatchOrPrimitive);

const MASK: Returns = Returns::Struct("fouri32", 4, U32);
const POSITION: Returns = Returns::Struct("SamplePos", 2, F32);

/// Parameters, as `names: KIND` groups.
macro_rules! of {
    ($($($name:ident)+: $kind:ident),*) => { &[$($(Parameter { name: stringify!($name), kind: $kind }),+),*] };
}

/// The parameters that every way of sampling begins with, and then the given ones.
macro_rules! sampling {
    ($($rest:tt)*) => { of!(texture sampler: HANDLE, x y z w: SINGLE, $($rest)*) };
}

const fn pure(opcode: u32, name: &'static str, class: &'static str, parameters: &'static [Parameter]) -> Form {
    Form {
        opcode,
        name,
        class,
        overloads: None,
        parameters,
        returns: Returns::Nothing,
        effects: Effects::Pure,
        reads_memory: false,
        arithmetic: false,
        is_wave: false,
        has_gradient: false,
        since: ShaderModel::OLDEST,
        stages: &[],
    }
}

const fn write(opcode: u32, name: &'static str, class: &'static str, parameters: &'static [Parameter]) -> Form {
    Form { effects: Effects::Write, ..pure(opcode, name, class, parameters) }
}

/// Reads what does not change while a shader runs.
const fn query(opcode: u32, name: &'static str, class: &'static str, parameters: &'static [Parameter]) -> Form {
    Form { reads_memory: true, ..pure(opcode, name, class, parameters) }
}

const fn load(opcode: u32, name: &'static str, class: &'static str, parameters: &'static [Parameter]) -> Form {
    Form { effects: Effects::Read, ..sample(opcode, name, class, parameters) }
}

const fn sample(opcode: u32, name: &'static str, class: &'static str, parameters: &'static [Parameter]) -> Form {
    query(opcode, name, class, parameters).over(NARROW).returns(Returns::Texel)
}

const fn wave(opcode: u32, name: &'static str, class: &'static str, parameters: &'static [Parameter]) -> Form {
    Form { effects: Effects::Convergent, is_wave: true, ..pure(opcode, name, class, parameters) }
}

/// A system value that is an integer.
const fn system(opcode: u32, name: &'static str, class: &'static str, parameters: &'static [Parameter]) -> Form {
    pure(opcode, name, class, parameters).over(WORD).gives(U32)
}

const fn unary(opcode: u32, name: &'static str, overloads: Scalars) -> Form {
    pure(opcode, name, "unary", of!(value: T)).computes(overloads)
}

const fn binary(opcode: u32, name: &'static str, overloads: Scalars) -> Form {
    pure(opcode, name, "binary", of!(a b: T)).computes(overloads)
}

const fn tertiary(opcode: u32, name: &'static str, overloads: Scalars) -> Form {
    pure(opcode, name, "tertiary", of!(a b c: T)).computes(overloads)
}

const fn classify(opcode: u32, name: &'static str) -> Form {
    pure(opcode, name, "isSpecialFloat", of!(value: T)).computes(REAL).gives(Bool)
}

const fn bits(opcode: u32, name: &'static str) -> Form {
    pure(opcode, name, "unaryBits", of!(value: T)).over(INTEGER).gives(U32)
}

const fn feedback(opcode: u32, name: &'static str, class: &'static str, parameters: &'static [Parameter]) -> Form {
    write(opcode, name, class, parameters).since(5)
}

/// A system value of ray tracing.
const fn traced(opcode: u32, name: &'static str, class: &'static str, parameters: &'static [Parameter]) -> Form {
    pure(opcode, name, class, parameters).since(3)
}

/// Moves a ray query on.
const fn advance(opcode: u32, name: &'static str, class: &'static str, parameters: &'static [Parameter]) -> Form {
    write(opcode, name, class, parameters).since(5)
}

/// Reads the state of a ray query.
const fn state(opcode: u32, name: &'static str, scalar: Scalar) -> Form {
    query(opcode, name, "rayQuery_StateScalar", of!(query: INT)).effects(Effects::Read).only_of(scalar).since(5)
}

const fn state_vector(opcode: u32, name: &'static str) -> Form {
    Form { class: "rayQuery_StateVector", parameters: of!(query: INT, component: BYTE), ..state(opcode, name, F32) }
}

const fn state_matrix(opcode: u32, name: &'static str) -> Form {
    Form { class: "rayQuery_StateMatrix", parameters: of!(query row: INT, column: BYTE), ..state(opcode, name, F32) }
}

impl Form {
    const fn over(self, overloads: Scalars) -> Self {
        Self { overloads: Some(overloads), ..self }
    }

    const fn returns(self, returns: Returns) -> Self {
        Self { returns, ..self }
    }

    const fn gives(self, scalar: Scalar) -> Self {
        self.returns(Returns::Scalar(scalar))
    }

    /// Is overloaded on its result.
    const fn maps(self, overloads: Scalars) -> Self {
        self.over(overloads).returns(Returns::Overloaded)
    }

    /// Is overloaded on its result, which has only one type.
    const fn only_of(self, scalar: Scalar) -> Self {
        self.maps(Scalars::of(&[scalar]))
    }

    const fn computes(self, overloads: Scalars) -> Self {
        Self { arithmetic: overloads.contains(F32) || overloads.contains(F64), ..self.maps(overloads) }
    }

    const fn effects(self, effects: Effects) -> Self {
        Self { effects, ..self }
    }

    const fn gradient(self) -> Self {
        let effects = if matches!(self.effects, Effects::Write) { Effects::Write } else { Effects::Convergent };
        Self { has_gradient: true, ..self.effects(effects).only_in(QUADS) }
    }

    const fn since(self, minor: u8) -> Self {
        Self { since: ShaderModel(6, minor), ..self }
    }

    const fn only_in(self, stages: &'static [Stage]) -> Self {
        Self { stages, ..self }
    }
}

macro_rules! table {
    ($($(#[doc = $doc:literal])* $variant:ident = $form:expr;)*) => {
        hlsl_ir::operations! {
            /// DXIL's operations, under its names for them.
            pub enum Operation in Dx {
                $($(#[doc = $doc])* $variant = {
                    const FORM: &Form = &FORMS[Operation::$variant as usize];
                    const OPERANDS: [&str; FORM.operand_count()] = FORM.operand_names();
                    const PROPERTIES: [Property; FORM.property_count()] = FORM.properties();
                    FORM.row(&OPERANDS, &PROPERTIES)
                }),*
            }
        }

        static FORMS: [Form; Operation::ALL.len()] = [$($form),*];

        impl Operation {
            pub fn form(self) -> &'static Form {
                &FORMS[self as usize]
            }

            /// The operation that DXIL calls so, without underscores.
            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $(stringify!($variant) => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

table! {
    /// Reads one scalar of an input. `vertex` is undefined in a stage that has one vertex or none.
    LoadInput = pure(4, "load_input", "loadInput", of!(element: INPUT, row: INT, column: BYTE, vertex: INT)).maps(NARROW);
    /// Writes one scalar of an output.
    StoreOutput = write(5, "store_output", "storeOutput", of!(element: OUTPUT, row: INT, column: BYTE, value: T))
        .over(NARROW);

    /// The absolute value.
    FAbs = unary(6, "fabs", FLOAT);
    /// Clamps to 0 to 1. A NaN becomes 0.
    Saturate = unary(7, "saturate", FLOAT);
    /// Whether a float is a NaN.
    IsNaN = classify(8, "is_nan");
    /// Whether a float is infinite.
    IsInf = classify(9, "is_inf");
    /// Whether a float is neither infinite nor a NaN.
    IsFinite = classify(10, "is_finite");
    /// The cosine.
    Cos = unary(12, "cos", REAL);
    /// The sine.
    Sin = unary(13, "sin", REAL);
    /// The tangent.
    Tan = unary(14, "tan", REAL);
    /// The arc cosine.
    Acos = unary(15, "acos", REAL);
    /// The arc sine.
    Asin = unary(16, "asin", REAL);
    /// The arc tangent.
    Atan = unary(17, "atan", REAL);
    /// The hyperbolic cosine.
    Hcos = unary(18, "hcos", REAL);
    /// The hyperbolic sine.
    Hsin = unary(19, "hsin", REAL);
    /// The hyperbolic tangent.
    Htan = unary(20, "htan", REAL);
    /// 2 to the power of the value.
    Exp = unary(21, "exp", REAL);
    /// The value less its floor.
    Frc = unary(22, "frc", REAL);
    /// The logarithm to base 2.
    Log = unary(23, "log", REAL);
    /// The square root.
    Sqrt = unary(24, "sqrt", REAL);
    /// The reciprocal of the square root.
    Rsqrt = unary(25, "rsqrt", REAL);
    /// Rounds to the nearest integer, and a tie to the even one.
    RoundNe = unary(26, "round_ne", REAL);
    /// Rounds down.
    RoundNi = unary(27, "round_ni", REAL);
    /// Rounds up.
    RoundPi = unary(28, "round_pi", REAL);
    /// Rounds towards zero.
    RoundZ = unary(29, "round_z", REAL);
    /// Reverses the bits.
    Bfrev = unary(30, "bfrev", INTEGER);
    /// Counts the bits that are set.
    Countbits = bits(31, "countbits");
    /// The place of the lowest bit that is set, or -1.
    FirstbitLo = bits(32, "firstbit_lo");
    /// The number of leading zeros, or -1 for 0.
    FirstbitHi = bits(33, "firstbit_hi");
    /// The number of leading bits that equal the sign, or -1 if all do.
    FirstbitSHi = bits(34, "firstbit_shi");
    /// The greater float. A NaN loses.
    FMax = binary(35, "fmax", FLOAT);
    /// The lesser float. A NaN loses.
    FMin = binary(36, "fmin", FLOAT);
    /// The greater signed integer.
    IMax = binary(37, "imax", INTEGER);
    /// The lesser signed integer.
    IMin = binary(38, "imin", INTEGER);
    /// The greater unsigned integer.
    UMax = binary(39, "umax", INTEGER);
    /// The lesser unsigned integer.
    UMin = binary(40, "umin", INTEGER);
    /// `a * b + c` of floats, fused or not.
    FMad = tertiary(46, "fmad", FLOAT);
    /// `a * b + c` of doubles, rounded once.
    Fma = tertiary(47, "fma", Scalars::of(&[F64]));
    /// `a * b + c` of signed integers.
    IMad = tertiary(48, "imad", INTEGER);
    /// `a * b + c` of unsigned integers.
    UMad = tertiary(49, "umad", INTEGER);
    /// Adds to `c` the absolute differences between the bytes of `a` that are not zero and those of `b`.
    Msad = tertiary(50, "msad", ATOMIC);
    /// The dot product of two pairs.
    Dot2 = pure(54, "dot2", "dot2", of!(ax ay bx by: T)).computes(REAL);
    /// The dot product of two triples.
    Dot3 = pure(55, "dot3", "dot3", of!(ax ay az bx by bz: T)).computes(REAL);
    /// The dot product of two quadruples.
    Dot4 = pure(56, "dot4", "dot4", of!(ax ay az aw bx by bz bw: T)).computes(REAL);

    /// Reads a 16-byte register of a constant buffer.
    CBufferLoadLegacy = query(59, "cbuffer_load_legacy", "cbufferLoadLegacy", of!(buffer: HANDLE, register: INT))
        .over(NUMBER).returns(Returns::Register);
    /// Samples a texture at the level of detail that derivatives give, but not below `clamp`.
    Sample = sample(60, "sample", "sample", sampling!(offset_x offset_y offset_z: INT, clamp: SINGLE)).gradient();
    /// Samples with a bias added to the level of detail.
    SampleBias = sample(61, "sample_bias", "sampleBias", sampling!(offset_x offset_y offset_z: INT, bias clamp: SINGLE))
        .gradient();
    /// Samples at a level of detail.
    SampleLevel = sample(62, "sample_level", "sampleLevel", sampling!(offset_x offset_y offset_z: INT, level: SINGLE));
    /// Samples with the given derivatives.
    SampleGrad = sample(63, "sample_grad", "sampleGrad",
        sampling!(offset_x offset_y offset_z: INT, ddx_x ddx_y ddx_z ddy_x ddy_y ddy_z clamp: SINGLE));
    /// Samples the outcome of comparing texels with a reference.
    SampleCmp = sample(64, "sample_cmp", "sampleCmp", sampling!(offset_x offset_y offset_z: INT, reference clamp: SINGLE))
        .over(REAL).gradient();
    /// Samples a comparison at the first level.
    SampleCmpLevelZero = sample(65, "sample_cmp_level_zero", "sampleCmpLevelZero",
        sampling!(offset_x offset_y offset_z: INT, reference: SINGLE)).over(REAL);
    /// Reads a texel. `level` is the mip level or the sample, and undefined for a writable texture with neither.
    TextureLoad = load(66, "texture_load", "textureLoad", of!(texture: HANDLE, level x y z offset_x offset_y offset_z: INT));
    /// Writes a texel.
    TextureStore = write(67, "texture_store", "textureStore", of!(texture: HANDLE, x y z: INT, r g b a: T, mask: BYTE))
        .over(NARROW);
    /// Reads four values of a buffer: at an element, at a byte, or at an element and an offset into it.
    BufferLoad = load(68, "buffer_load", "bufferLoad", of!(buffer: HANDLE, index offset: INT));
    /// Writes the values in the mask to a buffer.
    BufferStore = write(69, "buffer_store", "bufferStore", of!(buffer: HANDLE, index offset: INT, x y z w: T, mask: BYTE))
        .over(NARROW);
    /// Increments a buffer's counter (`step` 1) and gives what it was, or decrements it (255) and gives what it is.
    BufferUpdateCounter = write(70, "buffer_update_counter", "bufferUpdateCounter", of!(buffer: HANDLE, step: BYTE))
        .gives(U32);
    /// Whether the access that gave a status touched only mapped tiles.
    CheckAccessFullyMapped = query(71, "check_access_fully_mapped", "checkAccessFullyMapped", of!(status: INT))
        .over(WORD).gives(Bool);
    /// The size along each coordinate at a mip level, and last the number of levels or samples.
    GetDimensions = query(72, "get_dimensions", "getDimensions", of!(resource: HANDLE, level: INT))
        .returns(Returns::Struct("Dimensions", 4, U32));
    /// One channel of each of the four texels that filtering would blend.
    TextureGather = sample(73, "texture_gather", "textureGather", sampling!(offset_x offset_y: INT, channel: NUMERAL));
    /// Gathers, and compares each value with a reference.
    TextureGatherCmp = sample(74, "texture_gather_cmp", "textureGatherCmp",
        sampling!(offset_x offset_y: INT, channel: NUMERAL, reference: SINGLE));
    /// The position of a multisampled texture's sample.
    Texture2DMSGetSamplePosition = query(75, "texture_2d_ms_get_sample_position", "texture2DMSGetSamplePosition",
        of!(texture: HANDLE, sample: INT)).returns(POSITION);
    /// The position of a sample of the render target.
    RenderTargetGetSamplePosition = query(76, "render_target_get_sample_position", "renderTargetGetSamplePosition",
        of!(sample: INT)).returns(POSITION).only_in(PIXEL);
    /// How many samples the render target has.
    RenderTargetGetSampleCount = query(77, "render_target_get_sample_count", "renderTargetGetSampleCount", of!())
        .gives(U32).only_in(PIXEL);
    /// Combines a value of a resource with another, and gives what it was. `operation` counts add, and, or, xor,
    /// signed minimum and maximum, unsigned minimum and maximum, and exchange.
    AtomicBinOp = write(78, "atomic_bin_op", "atomicBinOp", of!(resource: HANDLE, operation: NUMERAL, x y z: INT, value: T))
        .maps(ATOMIC);
    /// Replaces a value of a resource if it is the expected one, and gives what it was.
    AtomicCompareExchange = write(79, "atomic_compare_exchange", "atomicCompareExchange",
        of!(resource: HANDLE, x y z: INT, expected value: T)).maps(ATOMIC);
    /// The bits of `mode` wait for the group (1), and order resources for the device (2) or the group (4) and
    /// groupshared memory (8).
    Barrier = write(80, "barrier", "barrier", of!(mode: NUMERAL));
    /// The level of detail that sampling would use.
    CalculateLOD = query(81, "calculate_lod", "calculateLOD", of!(texture sampler: HANDLE, x y z: SINGLE, clamped: FLAG))
        .maps(Scalars::of(&[F32])).gradient();
    /// Discards the pixel if the condition holds. The lane goes on as a helper.
    Discard = write(82, "discard", "discard", of!(condition: BOOL)).only_in(PIXEL);
    /// The horizontal derivative, one for the quad.
    DerivCoarseX = unary(83, "deriv_coarse_x", REAL).gradient();
    /// The vertical derivative, one for the quad.
    DerivCoarseY = unary(84, "deriv_coarse_y", REAL).gradient();
    /// The horizontal derivative in this lane's row.
    DerivFineX = unary(85, "deriv_fine_x", REAL).gradient();
    /// The vertical derivative in this lane's column.
    DerivFineY = unary(86, "deriv_fine_y", REAL).gradient();
    /// Interpolates an input at an offset from the pixel's centre, in sixteenths.
    EvalSnapped = pure(87, "eval_snapped", "evalSnapped", of!(element: INPUT, row: INT, column: BYTE, x y: INT))
        .maps(REAL).only_in(PIXEL);
    /// Interpolates an input at a sample.
    EvalSampleIndex = pure(88, "eval_sample_index", "evalSampleIndex", of!(element: INPUT, row: INT, column: BYTE, sample: INT))
        .maps(REAL).only_in(PIXEL);
    /// Interpolates an input at the centroid.
    EvalCentroid = pure(89, "eval_centroid", "evalCentroid", of!(element: INPUT, row: INT, column: BYTE))
        .maps(REAL).only_in(PIXEL);
    /// `SV_SampleIndex`.
    SampleIndex = system(90, "sample_index", "sampleIndex", of!()).only_in(PIXEL);
    /// `SV_Coverage` as an input.
    Coverage = system(91, "coverage", "coverage", of!()).only_in(PIXEL);
    /// `SV_InnerCoverage`.
    InnerCoverage = system(92, "inner_coverage", "innerCoverage", of!()).only_in(PIXEL);
    /// A component of `SV_DispatchThreadID`.
    ThreadId = system(93, "thread_id", "threadId", of!(component: NUMERAL)).only_in(GROUPS);
    /// A component of `SV_GroupID`.
    GroupId = system(94, "group_id", "groupId", of!(component: NUMERAL)).only_in(GROUPS);
    /// A component of `SV_GroupThreadID`.
    ThreadIdInGroup = system(95, "thread_id_in_group", "threadIdInGroup", of!(component: NUMERAL)).only_in(GROUPS);
    /// `SV_GroupIndex`.
    FlattenedThreadIdInGroup = system(96, "flattened_thread_id_in_group", "flattenedThreadIdInGroup", of!())
        .only_in(GROUPS);
    /// Adds a vertex, made of the outputs as they are now, to a stream.
    EmitStream = write(97, "emit_stream", "emitStream", of!(stream: BYTE)).only_in(GEOMETRY);
    /// Ends the strip of a stream.
    CutStream = write(98, "cut_stream", "cutStream", of!(stream: BYTE)).only_in(GEOMETRY);
    /// `SV_GSInstanceID`.
    GSInstanceID = system(100, "gs_instance_id", "gsInstanceID", of!()).only_in(GEOMETRY);
    /// The double that has these bits.
    MakeDouble = pure(101, "make_double", "makeDouble", of!(low high: INT)).maps(Scalars::of(&[F64]));
    /// The low and the high bits of a double.
    SplitDouble = pure(102, "split_double", "splitDouble", of!(value: T)).over(Scalars::of(&[F64]))
        .returns(Returns::Struct("splitdouble", 2, U32));
    /// In a patch function, reads one scalar of what the hull shader gave for a control point.
    LoadOutputControlPoint = pure(103, "load_output_control_point", "loadOutputControlPoint",
        of!(element: OUTPUT, row: INT, column: BYTE, vertex: INT)).maps(NARROW).only_in(HULL);
    /// Reads one scalar of a patch constant.
    LoadPatchConstant = pure(104, "load_patch_constant", "loadPatchConstant", of!(element: THIRD, row: INT, column: BYTE))
        .maps(NARROW).only_in(DOMAIN);
    /// A component of `SV_DomainLocation`.
    DomainLocation = pure(105, "domain_location", "domainLocation", of!(component: BYTE)).maps(Scalars::of(&[F32]))
        .only_in(DOMAIN);
    /// Writes one scalar of a patch constant.
    StorePatchConstant = write(106, "store_patch_constant", "storePatchConstant",
        of!(element: THIRD, row: INT, column: BYTE, value: T)).over(NARROW).only_in(HULL);
    /// `SV_OutputControlPointID`.
    OutputControlPointID = system(107, "output_control_point_id", "outputControlPointID", of!()).only_in(HULL);
    /// `SV_PrimitiveID` before the rasterizer.
    PrimitiveID = system(108, "primitive_id", "primitiveID", of!()).only_in(&[Stage::Hull, Stage::Domain, Stage::Geometry]);

    /// Whether this is the first active lane.
    WaveIsFirstLane = wave(110, "wave_is_first_lane", "waveIsFirstLane", of!()).gives(Bool);
    /// The number of this lane.
    WaveGetLaneIndex = Form { reads_memory: true, ..wave(111, "wave_get_lane_index", "waveGetLaneIndex", of!()) }
        .effects(Effects::Read).gives(U32);
    /// How many lanes a wave has.
    WaveGetLaneCount = wave(112, "wave_get_lane_count", "waveGetLaneCount", of!()).effects(Effects::Pure).gives(U32);
    /// Whether the condition holds in any active lane.
    WaveAnyTrue = wave(113, "wave_any_true", "waveAnyTrue", of!(condition: BOOL)).gives(Bool);
    /// Whether the condition holds in every active lane.
    WaveAllTrue = wave(114, "wave_all_true", "waveAllTrue", of!(condition: BOOL)).gives(Bool);
    /// Whether every active lane has the same value.
    WaveActiveAllEqual = wave(115, "wave_active_all_equal", "waveActiveAllEqual", of!(value: T)).over(ANY).gives(Bool);
    /// The mask of the active lanes in which the condition holds.
    WaveActiveBallot = wave(116, "wave_active_ballot", "waveActiveBallot", of!(condition: BOOL)).returns(MASK);
    /// The value that a lane has.
    WaveReadLaneAt = wave(117, "wave_read_lane_at", "waveReadLaneAt", of!(value: T, lane: INT)).maps(ANY);
    /// The value that the first active lane has.
    WaveReadLaneFirst = wave(118, "wave_read_lane_first", "waveReadLaneFirst", of!(value: T)).maps(ANY);
    /// The sum (0), product (1), minimum (2) or maximum (3) over the active lanes.
    WaveActiveOp = wave(119, "wave_active_op", "waveActiveOp", of!(value: T, operation unsigned: BYTE)).maps(ANY);
    /// The and (0), or (1) or exclusive or (2) over the active lanes.
    WaveActiveBit = wave(120, "wave_active_bit", "waveActiveBit", of!(value: T, operation: BYTE)).maps(INTEGER);
    /// The sum (0) or product (1) over the active lanes before this one.
    WavePrefixOp = wave(121, "wave_prefix_op", "wavePrefixOp", of!(value: T, operation unsigned: BYTE)).maps(NUMBER);
    /// The value that a lane of this quad has.
    QuadReadLaneAt = wave(122, "quad_read_lane_at", "quadReadLaneAt", of!(value: T, lane: INT)).maps(ANY).only_in(QUADS);
    /// The value of the lane across x (0), across y (1) or on the diagonal (2).
    QuadOp = wave(123, "quad_op", "quadOp", of!(value: T, direction: BYTE)).maps(NUMBER).only_in(QUADS);
    /// The bits of a float as a half.
    LegacyF32ToF16 = pure(130, "legacy_f32_to_f16", "legacyF32ToF16", of!(value: SINGLE)).gives(U32);
    /// The half in the low 16 bits, as a float.
    LegacyF16ToF32 = pure(131, "legacy_f16_to_f32", "legacyF16ToF32", of!(value: INT)).gives(F32);
    /// In how many active lanes the condition holds.
    WaveAllBitCount = wave(135, "wave_all_bit_count", "waveAllOp", of!(condition: BOOL)).gives(U32);
    /// In how many active lanes before this one the condition holds.
    WavePrefixBitCount = wave(136, "wave_prefix_bit_count", "wavePrefixOp", of!(condition: BOOL)).gives(U32);

    /// The value of an input at one of the triangle's vertices.
    AttributeAtVertex = pure(137, "attribute_at_vertex", "attributeAtVertex", of!(element: INPUT, row: INT, column vertex: BYTE))
        .maps(NARROW).only_in(PIXEL).since(1);
    /// `SV_ViewID`.
    ViewID = system(138, "view_id", "viewID", of!()).since(1)
        .only_in(&[Stage::Vertex, Stage::Hull, Stage::Domain, Stage::Geometry, Stage::Pixel, Stage::Mesh]);
    /// Reads the values in the mask from a structured or byte-address buffer.
    RawBufferLoad = load(139, "raw_buffer_load", "rawBufferLoad",
        of!(buffer: HANDLE, index offset: INT, mask: BYTE, alignment: NUMERAL)).over(NUMBER).since(2);
    /// Writes the values in the mask to a structured or byte-address buffer.
    RawBufferStore = write(140, "raw_buffer_store", "rawBufferStore",
        of!(buffer: HANDLE, index offset: INT, x y z w: T, mask: BYTE, alignment: NUMERAL)).over(NUMBER).since(2);
    /// The number that the application gave the instance.
    InstanceID = traced(141, "instance_id", "instanceID", of!()).only_of(U32).only_in(ray::WITH_PRIMITIVE);
    /// The instance's place in its acceleration structure.
    InstanceIndex = traced(142, "instance_index", "instanceIndex", of!()).only_of(U32).only_in(ray::WITH_PRIMITIVE);
    /// The face of a triangle, or what `dx.report_hit` was given.
    HitKind = traced(143, "hit_kind", "hitKind", of!()).only_of(U32).only_in(ray::WITH_PRIMITIVE);
    /// The flags that the ray was traced with.
    RayFlags = traced(144, "ray_flags", "rayFlags", of!()).only_of(U32).only_in(ray::WITH_RAY);
    /// This thread's place in the launch.
    DispatchRaysIndex = traced(145, "dispatch_rays_index", "dispatchRaysIndex", of!(component: BYTE))
        .only_of(U32).only_in(ray::STAGES);
    /// The size of the launch.
    DispatchRaysDimensions = traced(146, "dispatch_rays_dimensions", "dispatchRaysDimensions", of!(component: BYTE))
        .only_of(U32).only_in(ray::STAGES);
    /// Where the ray starts.
    WorldRayOrigin = traced(147, "world_ray_origin", "worldRayOrigin", of!(component: BYTE))
        .only_of(F32).only_in(ray::WITH_RAY);
    /// Where the ray points.
    WorldRayDirection = traced(148, "world_ray_direction", "worldRayDirection", of!(component: BYTE))
        .only_of(F32).only_in(ray::WITH_RAY);
    /// Where the ray starts, in the instance's space.
    ObjectRayOrigin = traced(149, "object_ray_origin", "objectRayOrigin", of!(component: BYTE))
        .only_of(F32).only_in(ray::WITH_PRIMITIVE);
    /// Where the ray points, in the instance's space.
    ObjectRayDirection = traced(150, "object_ray_direction", "objectRayDirection", of!(component: BYTE))
        .only_of(F32).only_in(ray::WITH_PRIMITIVE);
    /// The instance's transform, of three rows of four.
    ObjectToWorld = traced(151, "object_to_world", "objectToWorld", of!(row: INT, column: BYTE))
        .only_of(F32).only_in(ray::WITH_PRIMITIVE);
    /// The inverse of the instance's transform.
    WorldToObject = traced(152, "world_to_object", "worldToObject", of!(row: INT, column: BYTE))
        .only_of(F32).only_in(ray::WITH_PRIMITIVE);
    /// The least distance of a hit.
    RayTMin = traced(153, "ray_t_min", "rayTMin", of!()).only_of(F32).only_in(ray::WITH_RAY);
    /// The distance of the hit, or the greatest that one may still have.
    RayTCurrent = query(154, "ray_t_current", "rayTCurrent", of!()).effects(Effects::Read).only_of(F32)
        .only_in(ray::WITH_RAY).since(3);
    /// Rejects the hit. It does not return.
    IgnoreHit = write(155, "ignore_hit", "ignoreHit", of!()).only_in(&[Stage::AnyHit]).since(3);
    /// Commits the hit, and ends the search. It does not return.
    AcceptHitAndEndSearch = write(156, "accept_hit_and_end_search", "acceptHitAndEndSearch", of!())
        .only_in(&[Stage::AnyHit]).since(3);
    /// The primitive's place in its geometry.
    PrimitiveIndex = traced(161, "primitive_index", "primitiveIndex", of!())
        .only_of(U32).only_in(ray::WITH_PRIMITIVE);
    /// Adds the dot product of two pairs of halves to a float.
    Dot2AddHalf = pure(162, "dot2_add_half", "dot2AddHalf", of!(sum: T, ax ay bx by: HALF))
        .computes(Scalars::of(&[F32])).since(4);
    /// Adds the dot product of two sets of four signed bytes.
    Dot4AddI8Packed = pure(163, "dot4_add_i8_packed", "dot4AddPacked", of!(sum a b: T)).maps(WORD).since(4);
    /// Adds the dot product of two sets of four unsigned bytes.
    Dot4AddU8Packed = pure(164, "dot4_add_u8_packed", "dot4AddPacked", of!(sum a b: T)).maps(WORD).since(4);
    /// The mask of the active lanes that have the same value.
    WaveMatch = wave(165, "wave_match", "waveMatch", of!(value: T)).over(NUMBER).returns(MASK).since(5);
    /// The sum (0), and (1), or (2), exclusive or (3) or product (4) over the lanes of a mask before this one.
    WaveMultiPrefixOp = wave(166, "wave_multi_prefix_op", "waveMultiPrefixOp",
        of!(value: T, mask_x mask_y mask_z mask_w: INT, operation unsigned: BYTE)).maps(NUMBER).since(5);
    /// In how many lanes of a mask before this one the condition holds.
    WaveMultiPrefixBitCount = wave(167, "wave_multi_prefix_bit_count", "waveMultiPrefixBitCount",
        of!(condition: BOOL, mask_x mask_y mask_z mask_w: INT)).gives(U32).since(5);
    /// Says how many vertices and primitives the group gives. It comes once, before any of them.
    SetMeshOutputCounts = write(168, "set_mesh_output_counts", "setMeshOutputCounts", of!(vertices primitives: INT))
        .only_in(MESH).since(5);
    /// Gives a primitive its vertices. For a line, `c` is 0.
    EmitIndices = write(169, "emit_indices", "emitIndices", of!(primitive a b c: INT)).only_in(MESH).since(5);
    /// Writes one scalar of an output for a vertex of the mesh.
    StoreVertexOutput = write(171, "store_vertex_output", "storeVertexOutput",
        of!(element: OUTPUT, row: INT, column: BYTE, value: T, vertex: INT)).over(NARROW).only_in(MESH).since(5);
    /// Writes one scalar of an output for a primitive of the mesh.
    StorePrimitiveOutput = write(172, "store_primitive_output", "storePrimitiveOutput",
        of!(element: THIRD, row: INT, column: BYTE, value: T, primitive: INT)).over(NARROW).only_in(MESH).since(5);
    /// Records in a feedback texture what `dx.sample` would touch.
    WriteSamplerFeedback = feedback(174, "write_sampler_feedback", "writeSamplerFeedback",
        of!(feedback texture sampler: HANDLE, x y z w clamp: SINGLE)).gradient().only_in(PIXEL);
    /// Records what `dx.sample_bias` would touch.
    WriteSamplerFeedbackBias = feedback(175, "write_sampler_feedback_bias", "writeSamplerFeedbackBias",
        of!(feedback texture sampler: HANDLE, x y z w bias clamp: SINGLE)).gradient().only_in(PIXEL);
    /// Records what `dx.sample_level` would touch.
    WriteSamplerFeedbackLevel = feedback(176, "write_sampler_feedback_level", "writeSamplerFeedbackLevel",
        of!(feedback texture sampler: HANDLE, x y z w level: SINGLE));
    /// Records what `dx.sample_grad` would touch.
    WriteSamplerFeedbackGrad = feedback(177, "write_sampler_feedback_grad", "writeSamplerFeedbackGrad",
        of!(feedback texture sampler: HANDLE, x y z w ddx_x ddx_y ddx_z ddy_x ddy_y ddy_z clamp: SINGLE));
    /// A new ray query, as a number.
    AllocateRayQuery = advance(178, "allocate_ray_query", "allocateRayQuery", of!(flags: NUMERAL))
        .effects(Effects::Allocate).gives(U32);
    /// Starts a ray query anew.
    RayQueryTraceRayInline = advance(179, "ray_query_trace_ray_inline", "rayQuery_TraceRayInline",
        of!(query: INT, scene: HANDLE, flags mask: INT, x y z t_min direction_x direction_y direction_z t_max: SINGLE));
    /// Goes on to a ray query's next candidate, and gives whether there is one.
    RayQueryProceed = advance(180, "ray_query_proceed", "rayQuery_Proceed", of!(query: INT)).only_of(Bool);
    /// Ends a ray query's search.
    RayQueryAbort = advance(181, "ray_query_abort", "rayQuery_Abort", of!(query: INT));
    /// Commits the triangle that is a ray query's candidate.
    RayQueryCommitNonOpaqueTriangleHit =
        advance(182, "ray_query_commit_non_opaque_triangle_hit", "rayQuery_CommitNonOpaqueTriangleHit", of!(query: INT));
    /// Commits the procedural primitive that is a ray query's candidate.
    RayQueryCommitProceduralPrimitiveHit = advance(183, "ray_query_commit_procedural_primitive_hit",
        "rayQuery_CommitProceduralPrimitiveHit", of!(query: INT, t: SINGLE));
    /// `CommittedStatus` of a ray query.
    RayQueryCommittedStatus = state(184, "ray_query_committed_status", U32);
    /// `CandidateType` of a ray query.
    RayQueryCandidateType = state(185, "ray_query_candidate_type", U32);
    /// `CandidateObjectToWorld3x4` of a ray query.
    RayQueryCandidateObjectToWorld3x4 = state_matrix(186, "ray_query_candidate_object_to_world_3x4");
    /// `CandidateWorldToObject3x4` of a ray query.
    RayQueryCandidateWorldToObject3x4 = state_matrix(187, "ray_query_candidate_world_to_object_3x4");
    /// `CommittedObjectToWorld3x4` of a ray query.
    RayQueryCommittedObjectToWorld3x4 = state_matrix(188, "ray_query_committed_object_to_world_3x4");
    /// `CommittedWorldToObject3x4` of a ray query.
    RayQueryCommittedWorldToObject3x4 = state_matrix(189, "ray_query_committed_world_to_object_3x4");
    /// `CandidateProceduralPrimitiveNonOpaque` of a ray query.
    RayQueryCandidateProceduralPrimitiveNonOpaque =
        state(190, "ray_query_candidate_procedural_primitive_non_opaque", Bool);
    /// `CandidateTriangleFrontFace` of a ray query.
    RayQueryCandidateTriangleFrontFace = state(191, "ray_query_candidate_triangle_front_face", Bool);
    /// `CommittedTriangleFrontFace` of a ray query.
    RayQueryCommittedTriangleFrontFace = state(192, "ray_query_committed_triangle_front_face", Bool);
    /// `CandidateTriangleBarycentrics` of a ray query.
    RayQueryCandidateTriangleBarycentrics = state_vector(193, "ray_query_candidate_triangle_barycentrics");
    /// `CommittedTriangleBarycentrics` of a ray query.
    RayQueryCommittedTriangleBarycentrics = state_vector(194, "ray_query_committed_triangle_barycentrics");
    /// `RayFlags` of a ray query.
    RayQueryRayFlags = state(195, "ray_query_ray_flags", U32);
    /// `WorldRayOrigin` of a ray query.
    RayQueryWorldRayOrigin = state_vector(196, "ray_query_world_ray_origin");
    /// `WorldRayDirection` of a ray query.
    RayQueryWorldRayDirection = state_vector(197, "ray_query_world_ray_direction");
    /// `RayTMin` of a ray query.
    RayQueryRayTMin = state(198, "ray_query_ray_t_min", F32);
    /// `CandidateTriangleRayT` of a ray query.
    RayQueryCandidateTriangleRayT = state(199, "ray_query_candidate_triangle_ray_t", F32);
    /// `CommittedRayT` of a ray query.
    RayQueryCommittedRayT = state(200, "ray_query_committed_ray_t", F32);
    /// `CandidateInstanceIndex` of a ray query.
    RayQueryCandidateInstanceIndex = state(201, "ray_query_candidate_instance_index", U32);
    /// `CandidateInstanceID` of a ray query.
    RayQueryCandidateInstanceID = state(202, "ray_query_candidate_instance_id", U32);
    /// `CandidateGeometryIndex` of a ray query.
    RayQueryCandidateGeometryIndex = state(203, "ray_query_candidate_geometry_index", U32);
    /// `CandidatePrimitiveIndex` of a ray query.
    RayQueryCandidatePrimitiveIndex = state(204, "ray_query_candidate_primitive_index", U32);
    /// `CandidateObjectRayOrigin` of a ray query.
    RayQueryCandidateObjectRayOrigin = state_vector(205, "ray_query_candidate_object_ray_origin");
    /// `CandidateObjectRayDirection` of a ray query.
    RayQueryCandidateObjectRayDirection = state_vector(206, "ray_query_candidate_object_ray_direction");
    /// `CommittedInstanceIndex` of a ray query.
    RayQueryCommittedInstanceIndex = state(207, "ray_query_committed_instance_index", U32);
    /// `CommittedInstanceID` of a ray query.
    RayQueryCommittedInstanceID = state(208, "ray_query_committed_instance_id", U32);
    /// `CommittedGeometryIndex` of a ray query.
    RayQueryCommittedGeometryIndex = state(209, "ray_query_committed_geometry_index", U32);
    /// `CommittedPrimitiveIndex` of a ray query.
    RayQueryCommittedPrimitiveIndex = state(210, "ray_query_committed_primitive_index", U32);
    /// `CommittedObjectRayOrigin` of a ray query.
    RayQueryCommittedObjectRayOrigin = state_vector(211, "ray_query_committed_object_ray_origin");
    /// `CommittedObjectRayDirection` of a ray query.
    RayQueryCommittedObjectRayDirection = state_vector(212, "ray_query_committed_object_ray_direction");
    /// The geometry's place in its acceleration structure.
    GeometryIndex = traced(213, "geometry_index", "geometryIndex", of!())
        .only_of(U32).only_in(ray::WITH_PRIMITIVE).since(5);
    /// `CandidateInstanceContributionToHitGroupIndex` of a ray query.
    RayQueryCandidateInstanceContributionToHitGroupIndex =
        state(214, "ray_query_candidate_instance_contribution_to_hit_group_index", U32);
    /// `CommittedInstanceContributionToHitGroupIndex` of a ray query.
    RayQueryCommittedInstanceContributionToHitGroupIndex =
        state(215, "ray_query_committed_instance_contribution_to_hit_group_index", U32);
    /// Widens each byte of a word, as unsigned (0) or signed (1).
    Unpack4x8 = pure(219, "unpack_4x8", "unpack4x8", of!(mode: BYTE, packed: INT)).over(PACKABLE).returns(Returns::Four)
        .since(6);
    /// Packs four bytes: truncated (0), or clamped as unsigned (1) or signed (2).
    Pack4x8 = pure(220, "pack_4x8", "pack4x8", of!(mode: BYTE, x y z w: T)).over(PACKABLE).gives(U32).since(6);
    /// Whether this lane only helps with derivatives.
    IsHelperLane = query(221, "is_helper_lane", "isHelperLane", of!()).effects(Effects::Read).maps(Scalars::BOOL).since(6);
    /// Whether the condition holds in any (0) or every (1) lane of the quad.
    QuadVote = wave(222, "quad_vote", "quadVote", of!(condition: T, operation: BYTE)).maps(Scalars::BOOL).only_in(QUADS)
        .since(7);
    /// Gathers the bits of four whole texels.
    TextureGatherRaw = sample(223, "texture_gather_raw", "textureGatherRaw", sampling!(offset_x offset_y: INT))
        .over(INTEGER).since(7);
    /// Samples a comparison at a level of detail.
    SampleCmpLevel = sample(224, "sample_cmp_level", "sampleCmpLevel",
        sampling!(offset_x offset_y offset_z: INT, reference level: SINGLE)).over(REAL).since(7);
    /// Writes a sample of a multisampled texture.
    TextureStoreSample = write(225, "texture_store_sample", "textureStoreSample",
        of!(texture: HANDLE, x y z: INT, r g b a: T, mask: BYTE, sample: INT)).over(NARROW).since(7);
    /// HLSL's `Barrier` on kinds of memory.
    BarrierByMemoryType = write(244, "barrier_by_memory_type", "barrierByMemoryType", of!(memory semantics: NUMERAL))
        .since(8);
    /// HLSL's `Barrier` on a writable resource.
    BarrierByMemoryHandle =
        write(245, "barrier_by_memory_handle", "barrierByMemoryHandle", of!(resource: HANDLE, semantics: NUMERAL)).since(8);
    /// Samples a comparison with the given derivatives.
    SampleCmpGrad = sample(254, "sample_cmp_grad", "sampleCmpGrad",
        sampling!(offset_x offset_y offset_z: INT, reference ddx_x ddx_y ddx_z ddy_x ddy_y ddy_z clamp: SINGLE))
        .over(REAL).since(8);
    /// Samples a comparison with a bias added to the level of detail.
    SampleCmpBias = sample(255, "sample_cmp_bias", "sampleCmpBias",
        sampling!(offset_x offset_y offset_z: INT, reference bias clamp: SINGLE)).over(REAL).gradient().since(8);
    /// `SV_StartVertexLocation`.
    StartVertexLocation = system(256, "start_vertex_location", "startVertexLocation", of!()).only_in(VERTEX).since(8);
    /// `SV_StartInstanceLocation`.
    StartInstanceLocation = system(257, "start_instance_location", "startInstanceLocation", of!()).only_in(VERTEX).since(8);
}
