//! The structural operations, and the keys of their properties.

use crate::linkage::*;
use crate::stage::*;
use crate::verify::{declarations, linkage, memory, stage, values};
use hlsl_ir::inline_spirv::{self, SPIRV_DECORATIONS};
use hlsl_ir::property::{Flag, Key, Literal, NAME, Number, Numbers, Reference, TYPE, Text, Word};
use hlsl_ir::{Effects, OpInfo, Space, control, operations};
use hlsl_resource_dialect::{ALIGNMENT, OPERATION};

/// The operation may be rewritten in ways that change a float's rounding, its NaNs or the sign of its zero.
pub const FAST: Key<Flag> = Key::new("fast");
/// The format of `printf`.
pub const FORMAT: Key<Text> = Key::new("format");
/// The scalars of a constant.
pub const VALUE: Key<Literal> = Key::new("value");
/// Which part of a composite.
pub const PART: Key<Number> = Key::new("part");
/// The components that a shuffle chooses.
pub const LANES: Key<Numbers> = Key::new("lanes");
/// The declaration that an operation refers to.
pub const SYMBOL: Key<Reference> = Key::new("symbol");
/// The memory that a global is in.
pub const SPACE: Key<Word<Space>> = Key::new("space");
/// The scalars that a global starts with.
pub const INITIAL: Key<Literal> = Key::new("initial");
/// Matrices are stored row by row.
pub const ROW_MAJOR: Key<Flag> = Key::new("row_major");
/// The number by which Vulkan knows a specialization constant.
pub const CONSTANT_ID: Key<Number> = Key::new("id");
/// The number of a SPIR-V storage class.
pub const STORAGE_CLASS: Key<Number> = Key::new("storage_class");

const fn write(name: &'static str) -> OpInfo {
    OpInfo::new(name).effects(Effects::Write).results(0)
}

operations! {
    /// The operations of the `hlsl` dialect that are not intrinsics.
    pub enum Hlsl in Hlsl {
        /// Makes a function the start of a shader. The `signature` is a struct with a member for each parameter, and
        /// then one for the result, whose decorations give directions and semantics. The `initializer` runs first. A
        /// function with no parameters and no result needs no signature. A hull shader's `patch_function` runs once for
        /// the patch, after all control points, and starts with statics of its own. An exported function is an entry
        /// point of the stage `library`. A node of a work graph is described by its `node`.
        EntryPoint = OpInfo::declaration("entry_point")
            .properties(&[
                SYMBOL.required(),
                ENTRY_NAME.required(),
                STAGE.required(),
                THREADS.optional(),
                WAVE_SIZE.optional(),
                EARLY_DEPTH_STENCIL.optional(),
                FRAGMENT_TESTS.optional(),
                WAVE_OPS_INCLUDE_HELPER_LANES.optional(),
                INPUT_PRIMITIVE.optional(),
                INPUT_VERTICES.optional(),
                TOPOLOGY.optional(),
                OUTPUT_VERTICES.optional(),
                OUTPUT_PRIMITIVES.optional(),
                INSTANCES.optional(),
                DOMAIN.optional(),
                PARTITIONING.optional(),
                MAX_TESS_FACTOR_BITS.optional(),
                PATCH_FUNCTION.optional(),
                PATCH_SIGNATURE.optional(),
                ROOT_SIGNATURE.optional(),
                SIGNATURE.optional(),
                INITIALIZER.optional(),
                CLIP_PLANES.optional(),
                LINK_NAME.optional(),
                PATCH_LINK_NAME.optional(),
                PARAMETERS.optional(),
                crate::NODE.optional(),
            ])
            .verify(stage::entry_point)
            .verify_reference(stage::entry_point_function),
        /// An input or output of the stage: a scalar, vector or matrix, or an array of them. It has a semantic index for
        /// each of its rows: one for a vector, and for a matrix one for each column, or with `row_major` each row.
        /// In a `group` with a `count`, the type is that of one vertex or primitive.
        StageVariable = OpInfo::declaration("stage_variable")
            .properties(&[
                NAME.required(),
                TYPE.required(),
                DIRECTION.required(),
                SEMANTIC.required(),
                SEMANTIC_INDICES.required(),
                GROUP.optional(),
                COUNT.optional(),
                STREAM.optional(),
                DECORATIONS.optional(),
                OWNER.optional(),
            ])
            .verify(stage::stage_variable),
        /// A variable outside functions. One that is `private` or `constant` starts as its `initial` value, or as zero.
        /// One that is `groupshared` starts undefined, and so does the `payload`, except in a mesh shader.
        /// One in the space `spirv` has a `storage_class`. Those of different units are one if they have the same `link_name`.
        Global = OpInfo::declaration("global")
            .properties(&[
                NAME.required(), TYPE.required(), SPACE.required(), INITIAL.optional(), STORAGE_CLASS.optional(),
                SPIRV_DECORATIONS.optional(),
                PERSISTENT.optional(), OWNER.optional(), LINK_NAME.optional(),
            ])
            .verify(declarations::global),
        /// A scalar that a Vulkan application may set when it makes the pipeline, and its default.
        SpecializationConstant = OpInfo::declaration("specialization_constant")
            .properties(&[NAME.required(), TYPE.required(), VALUE.required(), CONSTANT_ID.required()])
            .verify(declarations::specialization_constant),

        /// A function that another unit or library defines. Its `signature` is as an entry point's, and names the
        /// member for the result `return`.
        External = OpInfo::declaration("external")
            .properties(&[NAME.required(), LINK_NAME.required(), SIGNATURE.optional(), control::RESULT.optional()])
            .verify(linkage::external),
        Subobject = hlsl_ir::subobject::SUBOBJECT,
        /// Calls an external function with a value for each parameter. It gives the new value of each that is `out` or
        /// `inout`, and then the result. Expanding the entry points makes it of `hlsl.call`.
        CallExternal = write("call_external")
            .list("arguments")
            .results_between(0, usize::MAX)
            .properties(&[SYMBOL.required()])
            .verify_reference(linkage::call_external),
        /// The value of a parameter of an exported function or a ray-tracing stage, once its entry point is expanded.
        Parameter = OpInfo::new("parameter")
            .effects(Effects::Read)
            .properties(&[INDEX.required()])
            .verify(linkage::parameter),
        /// Gives such a parameter that is `out` or `inout` its last value, just before the function ends.
        SetParameter = write("set_parameter")
            .operands(&["value"])
            .properties(&[INDEX.required()])
            .verify(linkage::set_parameter),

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
        DebugVariable = hlsl_ir::debug::RECORD,
        /// A SPIR-V instruction, by its opcode. Its `fields` are words, strings in brackets, and `"value"` or
        /// `"reference"` for each operand. It may read and write any memory whose address an instruction has had.
        InlineSpirv = inline_spirv::INSTRUCTION,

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

        /// The value of an input, for the `ui32` `vertex` if it has one for each.
        LoadInput = OpInfo::new("load_input")
            .optional_operands(&["vertex"])
            .properties(&[SYMBOL.required()])
            .verify_reference(stage::load_input),
        /// In a patch-constant function, what the hull shader gave for a control point.
        LoadOutput = OpInfo::new("load_output")
            .operands(&["vertex"])
            .properties(&[SYMBOL.required()])
            .verify_reference(stage::load_output),
        /// Sets an output. Components that are undefined need not be written. A hull shader sets its own control point.
        /// A mesh shader names the `vertex` or primitive. With a `ui32` `path`, it sets only the element, row or component
        /// that this leads to.
        StoreOutput = write("store_output")
            .operands(&["value"])
            .optional_operands(&["vertex"])
            .indices("path")
            .properties(&[SYMBOL.required()])
            .verify_reference(stage::store_output),
        /// A pointer to an array with an element for each vertex or primitive, whose members that are not structs are the
        /// `variables`, in order. Expanding an entry point makes it, and lowering to `resource` removes it.
        StageMemory = OpInfo::new("stage_memory").properties(&[VARIABLES.required()]).verify(stage::stage_memory),
        /// `Append` of a geometry shader. The stream is its `ui32` number, which must fold to a constant. Lowering to
        /// `resource` turns it into `hlsl.store_output` and `hlsl.emit_vertex`.
        Append = write("append").operands(&["stream", "vertex"]).verify(|op| stage::unsigned(op, 1)),
        /// Adds a vertex, made of the outputs as they are now, to a stream. After lowering to `resource` the stream is a
        /// constant. The outputs are undefined afterwards.
        EmitVertex = write("emit_vertex").operands(&["stream"]).verify(|op| stage::unsigned(op, 1)),
        /// `RestartStrip`. The stream is as for `hlsl.emit_vertex`.
        RestartStrip = write("restart_strip").operands(&["stream"]).verify(|op| stage::unsigned(op, 1)),
        /// `SetMeshOutputCounts`.
        SetMeshOutputCounts = write("set_mesh_output_counts")
            .operands(&["vertices", "primitives"])
            .verify(|op| stage::unsigned(op, 2)),
        /// Waits for the group, and launches groups of mesh shaders with the struct that `payload` points to. After
        /// lowering to `resource`, that is the module's one global in the space `payload`.
        DispatchMesh = write("dispatch_mesh").operands(&["x", "y", "z", "payload"]).verify(stage::dispatch_mesh),
    }
}
