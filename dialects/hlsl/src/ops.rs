//! The structural operations, and the keys of their properties.

use crate::verify::{declarations, memory, values};
use hlsl_ir::property::{Any, Flag, Key, Literal, NAME, Number, Numbers, OfType, Reference, TYPE, Text, Word};
use hlsl_ir::{Effects, OpInfo, Space, control, operations};
use hlsl_language::{Stage, keywords};
use hlsl_resource_dialect::{ALIGNMENT, OPERATION};

keywords! {
    /// Which way a stage variable's value goes.
    pub enum Direction {
        Input = "input",
        Output = "output",
    }
}

/// The operation may be rewritten in ways that change a float's rounding, its NaNs or the sign of its zero.
pub const FAST: Key<Flag> = Key::new("fast");
/// The format of `printf`.
pub const FORMAT: Key<Text> = Key::new("format");
pub const VALUE: Key<Literal> = Key::new("value");
/// Which part of a composite.
pub const PART: Key<Number> = Key::new("part");
pub const LANES: Key<Numbers> = Key::new("lanes");
/// The declaration that an operation refers to.
pub const SYMBOL: Key<Reference> = Key::new("symbol");
pub const SPACE: Key<Word<Space>> = Key::new("space");
pub const INITIAL: Key<Literal> = Key::new("initial");
/// Matrices are stored row by row.
pub const ROW_MAJOR: Key<Flag> = Key::new("row_major");
/// The number by which Vulkan knows a specialization constant.
pub const CONSTANT_ID: Key<Number> = Key::new("id");

/// The name by which the application knows an entry point.
pub const ENTRY_NAME: Key<Text> = Key::new("name");
pub const STAGE: Key<Word<Stage>> = Key::new("stage");
/// `[numthreads]`.
pub const THREADS: Key<Numbers> = Key::new("threads");
/// The arguments of `[WaveSize]`: the least size, then perhaps the greatest, then perhaps the preferred one.
pub const WAVE_SIZE: Key<Numbers> = Key::new("wave_size");
pub const EARLY_DEPTH_STENCIL: Key<Flag> = Key::new("early_depth_stencil");
pub const WAVE_OPS_INCLUDE_HELPER_LANES: Key<Flag> = Key::new("wave_ops_include_helper_lanes");
/// The text of the root signature, which only DXIL has.
pub const ROOT_SIGNATURE: Key<Text> = Key::new("root_signature");
pub const SIGNATURE: Key<OfType> = Key::new("signature");
pub const INITIALIZER: Key<Reference> = Key::new("initializer");

pub const DIRECTION: Key<Word<Direction>> = Key::new("direction");
/// A semantic without its index, in the letter case of the source.
pub const SEMANTIC: Key<Text> = Key::new("semantic");
/// The semantic index of each row of a stage variable.
pub const SEMANTIC_INDICES: Key<Numbers> = Key::new("indices");
/// A dictionary of [decorations](crate::decoration).
pub const DECORATIONS: Key<Any> = Key::new("decorations");

const fn write(name: &'static str) -> OpInfo {
    OpInfo::new(name).effects(Effects::Write).results(0)
}

operations! {
    /// The operations of the `hlsl` dialect that are not intrinsics.
    pub enum Hlsl in Hlsl {
        /// Makes a function the start of a shader. The `signature` is a struct with a member for each parameter, and
        /// then one for the result, whose decorations give directions and semantics. The `initializer` runs first. A
        /// function with no parameters and no result needs no signature.
        EntryPoint = OpInfo::declaration("entry_point")
            .properties(&[
                SYMBOL.required(),
                ENTRY_NAME.required(),
                STAGE.required(),
                THREADS.optional(),
                WAVE_SIZE.optional(),
                EARLY_DEPTH_STENCIL.optional(),
                WAVE_OPS_INCLUDE_HELPER_LANES.optional(),
                ROOT_SIGNATURE.optional(),
                SIGNATURE.optional(),
                INITIALIZER.optional(),
            ])
            .verify(declarations::entry_point)
            .verify_reference(declarations::entry_point_function),
        /// An input or output of the stage: a scalar, vector or matrix, or an array of them. It has a semantic index for
        /// each of its rows: one for a vector, and for a matrix one for each column, or with `row_major` each row.
        StageVariable = OpInfo::declaration("stage_variable")
            .properties(&[
                NAME.required(),
                TYPE.required(),
                DIRECTION.required(),
                SEMANTIC.required(),
                SEMANTIC_INDICES.required(),
                DECORATIONS.optional(),
            ])
            .verify(declarations::stage_variable),
        /// A variable outside functions. One that is `private` or `constant` starts as its `initial` value, or as zero.
        /// One that is `groupshared` starts undefined.
        Global = OpInfo::declaration("global")
            .properties(&[NAME.required(), TYPE.required(), SPACE.required(), INITIAL.optional()])
            .verify(declarations::global),
        /// A scalar that a Vulkan application may set when it makes the pipeline, and its default.
        SpecializationConstant = OpInfo::declaration("specialization_constant")
            .properties(&[NAME.required(), TYPE.required(), VALUE.required(), CONSTANT_ID.required()])
            .verify(declarations::specialization_constant),

        Func = control::FUNC,
        /// Calls a function. A pointer argument may point into any space, whichever the parameter names.
        Call = OpInfo::new("call")
            .effects(Effects::Write)
            .list("arguments")
            .results_between(0, 1)
            .properties(&[SYMBOL.required()])
            .verify_reference(declarations::call),
        If = control::IF,
        Loop = control::LOOP,
        Switch = control::SWITCH,
        Scope = control::SCOPE,
        Yield = control::YIELD,
        Break = control::BREAK,
        Continue = control::CONTINUE,
        Return = control::RETURN,
        Fallthrough = control::FALLTHROUGH,
        Unreachable = control::UNREACHABLE,
        /// Turns the lane into a helper lane, which goes on running but writes nothing.
        Discard = write("discard"),

        /// A constant of any type that holds only numbers: members and elements in order, and matrices row by row.
        Constant = OpInfo::new("constant").properties(&[VALUE.required()]).verify(values::constant),
        /// Any value at all, such as that of a variable before its first store.
        Undefined = OpInfo::new("undefined").verify(values::undefined),
        /// The value of a specialization constant.
        Specialized = OpInfo::new("specialized").properties(&[SYMBOL.required()]).verify_reference(declarations::specialized),
        /// A composite from its parts: a vector's components, a matrix's rows, an array's elements or a struct's members.
        Construct = OpInfo::new("construct").list("parts").verify(values::construct),
        /// One part of a composite.
        Extract = OpInfo::new("extract").operands(&["composite"]).properties(&[PART.required()]).verify(values::extract),
        /// A composite with one part replaced.
        Insert = OpInfo::new("insert")
            .operands(&["composite", "value"])
            .properties(&[PART.required()])
            .verify(values::insert),
        /// The component, row or element at an index that need not be constant. Out of range, it is undefined.
        Index = OpInfo::new("index").operands(&["composite", "index"]).verify(values::index),
        /// A vector of chosen components. Those of the `second` vector are numbered after those of the first.
        Shuffle = OpInfo::new("shuffle")
            .operands(&["vector"])
            .optional_operands(&["second"])
            .properties(&[LANES.required()])
            .verify(values::shuffle),
        /// A vector or matrix with one scalar in every component.
        Splat = OpInfo::new("splat").operands(&["scalar"]).verify(values::splat),
        /// Converts each component to another scalar type. A float is truncated toward zero, an integer is extended as
        /// its own sign says, and anything but zero is true.
        Cast = OpInfo::new("cast").operands(&["value"]).properties(&[FAST.optional()]).verify(values::cast),
        /// Gives its operand, and takes `fast` from all that goes into computing it.
        Precise = OpInfo::new("precise").operands(&["value"]).verify(values::identity),
        /// `NonUniformResourceIndex`: gives its operand. A resource indexed by what is computed from it may differ
        /// between lanes.
        NonUniform = OpInfo::new("non_uniform").operands(&["index"]).verify(values::identity),

        /// A local variable, which is new and undefined each time that this runs.
        Variable = OpInfo::new("variable").effects(Effects::Allocate).verify(memory::variable),
        /// A pointer to a global.
        AddressOf = OpInfo::new("address_of").properties(&[SYMBOL.required()]).verify_reference(declarations::address_of),
        /// A pointer to the struct in a constant or texture buffer.
        BufferContents = OpInfo::new("buffer_contents").operands(&["buffer"]).verify(memory::buffer_contents),
        /// A pointer to an element of a structured or typed buffer, or to a texel. The index is `ui32`, or a vector of them.
        BufferElement = OpInfo::new("buffer_element")
            .operands(&["resource", "index"])
            .optional_operands(&["sample"])
            .verify(memory::buffer_element),
        /// A pointer to a value of any type at a `ui32` offset into a byte-address buffer.
        BufferBytes = OpInfo::new("buffer_bytes")
            .operands(&["buffer", "offset"])
            .properties(&[ROW_MAJOR.optional()])
            .verify(memory::buffer_bytes),
        /// A pointer to a value of any type at a `ui64` device address. Only Vulkan has this.
        DeviceMemory = OpInfo::new("device_memory")
            .operands(&["address"])
            .properties(&[ALIGNMENT.required()])
            .verify(memory::device_memory),
        /// A pointer to a member of a struct.
        Member = OpInfo::new("member").operands(&["pointer"]).properties(&[PART.required()]).verify(memory::member),
        /// A pointer to an element of an array, a row of a matrix or a component of a vector.
        Element = OpInfo::new("element").operands(&["pointer", "index"]).verify(memory::element),
        /// Reads a value of any type.
        Load = OpInfo::new("load").effects(Effects::Read).operands(&["pointer"]).verify(memory::load),
        /// Reads from a resource, and gives the `ui32` residency status too.
        LoadWithStatus = OpInfo::new("load_with_status")
            .effects(Effects::Read)
            .operands(&["pointer"])
            .results(2)
            .verify(memory::load_with_status),
        /// Writes a value of any type.
        Store = write("store").operands(&["pointer", "value"]).verify(memory::store),
        /// Changes a scalar in group-shared memory or in a resource atomically, and gives what it was. The value is as
        /// wide as the scalar, and its own type decides whether `min` and `max` are signed.
        Atomic = write("atomic")
            .operands(&["pointer", "value"])
            .optional_operands(&["comparison"])
            .results(1)
            .properties(&[OPERATION.required()])
            .verify(memory::atomic),
        /// The value of an input.
        LoadInput = OpInfo::new("load_input").properties(&[SYMBOL.required()]).verify_reference(declarations::load_input),
        /// Sets an output. Components that are undefined need not be written.
        StoreOutput = write("store_output")
            .operands(&["value"])
            .properties(&[SYMBOL.required()])
            .verify_reference(declarations::store_output),
    }
}
