//! Expressions.
//!
//! Some are *places* ([`Expression::is_place`]), which name storage. A place that stands where a value is wanted is
//! read at that moment.

use super::{FunctionId, GlobalId, LocalId, Statement, Temporary, Type};
use hlsl_language::ray::RayValue;
use hlsl_language::{AtomicOperation, Constant, Intrinsic, Normalization};
use hlsl_syntax::Span;

#[derive(Clone, Copy, Debug)]
pub struct Expression<'a> {
    pub kind: ExpressionKind<'a>,
    pub ty: Type,
    pub span: Span,
}

type Operand<'a> = &'a Expression<'a>;

#[derive(Clone, Copy, Debug)]
pub enum ExpressionKind<'a> {
    /// The scalars of a value without resources: members and elements in order, matrices row by row.
    Constant(&'a [Constant]),
    /// Zero in every scalar, of any type. Resources inside are undefined.
    Zero,
    /// The value that a `StatementKind::Bind` has evaluated.
    Bound(Temporary),
    /// The value of a global resource, array of resources or specialization constant.
    Uniform(GlobalId),
    /// `ResourceDescriptorHeap[index]`, or `SamplerDescriptorHeap[index]` if the type is a sampler.
    Heap {
        index: Operand<'a>,
        globally_coherent: bool,
        normalization: Option<Normalization>,
    },

    // Places.
    Local(LocalId),
    /// A static or `groupshared` variable.
    Global(GlobalId),
    This,
    /// The place that a `StatementKind::Alias` has evaluated.
    Aliased(Temporary),
    /// The struct in a constant or texture buffer.
    Contents(Operand<'a>),
    /// An element of a structured or typed buffer, or a texel of a writable texture. The index is `uint`, or a vector
    /// of them. There is a `sample` exactly when the texture is multisampled.
    Element {
        resource: Operand<'a>,
        index: Operand<'a>,
        sample: Option<Operand<'a>>,
    },
    /// A value of any type at a `uint` offset into a byte-address buffer. `row_major` is as for a member.
    Bytes {
        resource: Operand<'a>,
        offset: Operand<'a>,
        row_major: bool,
    },
    /// A value at a `uint64_t` device address: `vk::RawBufferLoad` and `vk::RawBufferStore`.
    DeviceMemory {
        address: Operand<'a>,
        alignment: u32,
    },
    /// The record at a `uint` index among those of a node object.
    Record {
        records: Operand<'a>,
        index: Operand<'a>,
    },

    // Places when their base is one.
    Member {
        base: Operand<'a>,
        index: u32,
    },
    /// An element of an array, a component of a vector or a row of a matrix. The index is `int` or `uint`.
    Index {
        base: Operand<'a>,
        index: Operand<'a>,
    },
    /// Components of a vector or matrix, which are numbered row by row, as a scalar, vector or matrix.
    /// Truncations and changes of shape are swizzles too.
    Swizzle {
        base: Operand<'a>,
        components: &'a [u8],
    },
    /// Bits of the integer `base`, extended as the integer type of this expression is, which is as wide as `base`.
    BitField {
        base: Operand<'a>,
        offset: u32,
        width: u32,
    },

    /// Converts each component to another scalar type. The shape stays.
    Convert(Operand<'a>),
    /// A vector or matrix with one scalar, of its own scalar type, in every component.
    Splat(Operand<'a>),
    /// One operand, of exactly the right type, for each member of a struct, element of an array, or scalar of a vector
    /// or matrix (row by row).
    Construct(&'a [Operand<'a>]),
    /// An operator or intrinsic function, with its `in` arguments converted as its row asks. The values of its `out`
    /// parameters become `outputs`, for `Bound`. The row is an operation, or `NonUniformResourceIndex`.
    Intrinsic {
        intrinsic: Intrinsic,
        arguments: &'a [Operand<'a>],
        outputs: &'a [(Temporary, Type)],
    },
    /// The object of a method is the first argument. It and the `out` and `inout` arguments are places of exactly the
    /// parameter's type, with no swizzle or bit-field, to pass by reference: any copying is spelt out around the call.
    /// Only the object, and a `[[vk::ext_reference]]` parameter, can be outside the thread's own variables.
    Call {
        function: FunctionId,
        arguments: &'a [Operand<'a>],
    },
    Method(&'a MethodCall<'a>),
    /// Gives the value that the scalar place `target` had before. Signedness comes from the type of this expression,
    /// which `compare` and `value` have too; `target` is as wide, but may differ in sign.
    Atomic {
        operation: AtomicOperation,
        target: Operand<'a>,
        compare: Option<Operand<'a>>,
        value: Operand<'a>,
    },
    /// `Append` of a geometry shader's stream, which is a `uint`.
    Append {
        stream: Operand<'a>,
        vertex: Operand<'a>,
    },
    RestartStrip(Operand<'a>),
    /// Both are `uint`.
    SetMeshOutputCounts {
        vertices: Operand<'a>,
        primitives: Operand<'a>,
    },
    /// The counts are `uint`. The payload is a place, to pass by reference: a struct in a local or `groupshared` variable.
    DispatchMesh {
        groups: &'a [Operand<'a>; 3],
        payload: Operand<'a>,
    },
    /// The arguments are the operands of the operation of the `hlsl` dialect. A ray query is a `uint`.
    Ray {
        operation: RayOperation,
        arguments: &'a [Operand<'a>],
    },
    /// The arguments are the operands of the operation of the `hlsl` dialect.
    Node {
        operation: NodeOperation,
        arguments: &'a [Operand<'a>],
    },
    Spirv(&'a super::SpirvInstruction<'a>),
    /// `printf`, with scalar and vector arguments.
    Print {
        format: &'a str,
        arguments: &'a [Operand<'a>],
    },

    /// Evaluates `value`, then the place `target`, which has the same type; stores; and gives the value.
    Assign {
        value: Operand<'a>,
        target: Operand<'a>,
    },
    /// Evaluates only the arm that the scalar `bool` chooses. The type may be any, and `void`.
    Conditional {
        condition: Operand<'a>,
        then: Operand<'a>,
        otherwise: Operand<'a>,
    },
    /// Runs statements that never jump, and then gives a value, unless the type is `void`.
    Sequence {
        statements: &'a [Statement<'a>],
        result: Option<Operand<'a>>,
    },
}

impl<'a> Expression<'a> {
    /// The expression that this one selects a part of, through any number of steps, or else itself.
    pub fn root(&self) -> &Self {
        use ExpressionKind::*;
        let mut root = self;
        while let Member { base, .. } | Index { base, .. } | Swizzle { base, .. } | BitField { base, .. } = root.kind {
            root = base;
        }
        root
    }

    pub fn is_place(&self) -> bool {
        use ExpressionKind::*;
        matches!(
            self.root().kind,
            Local(_)
                | Global(_)
                | This
                | Aliased(_)
                | Contents(_)
                | Element { .. }
                | Bytes { .. }
                | DeviceMemory { .. }
                | Record { .. }
        )
    }
}

/// An intrinsic of ray tracing, or a method of `RayQuery`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RayOperation {
    Value(RayValue),
    Trace,
    CallShader,
    ReportHit,
    IgnoreHit,
    AcceptHitAndEndSearch,
    AllocateQuery { flags: u32 },
    TraceInline { flags: u32 },
    Proceed,
    Abort,
    CommitTriangle,
    CommitProcedural,
    QueryValue { value: RayValue, committed: bool },
}

/// An intrinsic of work graphs, or a method of a node object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeOperation {
    Element,
    Allocate,
    Complete,
    IncrementCount {
        per_thread: bool,
    },
    Count,
    FinishSharing,
    IsValid,
    RemainingRecursion,
    /// For records or, when the target is DXIL, for a writable resource.
    Barrier,
}

/// A method of a resource. Those that only read or write a place (`Store`, `Append`, a plain `Load` of a buffer) are
/// spelt with places instead.
#[derive(Clone, Copy, Debug)]
pub struct MethodCall<'a> {
    pub method: Method,
    pub resource: Operand<'a>,
    /// In the order of evaluation. No role is there twice.
    pub operands: &'a [(Role, Operand<'a>)],
    /// Receives the `uint` residency status, for `Bound`.
    pub status: Option<Temporary>,
}

impl<'a> MethodCall<'a> {
    pub fn operand(&self, role: Role) -> Option<Operand<'a>> {
        self.operands.iter().find(|operand| operand.0 == role).map(|operand| operand.1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Gives an element, or any type from a byte-address buffer. A read-only texture has a `Level` or a `SampleIndex`.
    /// A subpass input has the `Coordinate` 0 and no `Level`.
    Load,
    /// Gives a texel, or a `float` if there is a `Comparison`. `SampleCmpLevelZero` has the constant `Level` 0.
    Sample,
    /// Gives one component of four texels.
    Gather {
        component: u32,
    },
    GatherRaw,
    /// `CalculateLevelOfDetail`, as a `float`.
    LevelOfDetail {
        clamped: bool,
    },
    /// A `uint` for each axis (two for a cube) and for the layers, at `Level` if there is one. For a buffer, the number
    /// of elements, or of bytes in a byte-address buffer.
    Size,
    LevelCount,
    SampleCount,
    /// The size of an element of a structured buffer.
    Stride,
    /// The `float2` position of `SampleIndex`.
    SamplePosition,
    /// Gives the count before.
    IncrementCounter,
    /// Gives the count after.
    DecrementCounter,
    WriteFeedback,
}

/// What an operand of a method means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The texture whose sampling a feedback texture records.
    Texture,
    Sampler,
    /// The axes and the layer: `float` with a sampler, and otherwise `uint`. For a buffer, the index or byte offset.
    Coordinate,
    Comparison,
    Bias,
    /// `float` with a sampler, and otherwise `uint`.
    Level,
    GradientX,
    GradientY,
    /// An `int` for each axis. A gather has only number 0, or 0 to 3.
    Offset(u8),
    Clamp,
    /// A `uint`.
    SampleIndex,
}
