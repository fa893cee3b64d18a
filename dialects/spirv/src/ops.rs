//! The declarations and the control flow, and the keys of all properties.

use crate::Storage;
use crate::verify::{control as restrictions, declarations};
use hlsl_ir::debug::{ARGUMENT, VARIABLE};
use hlsl_ir::property::{Any, Flag, Key, Literal, NAME, Number, Numbers, Reference, TYPE, Text, Word};
use hlsl_ir::{Effects, OpInfo, Rest, control, operations};
use hlsl_language::keywords;

keywords! {
    /// Which lanes an operation across a subgroup combines.
    pub enum GroupOperation {
        Reduce = "Reduce",
        ExclusiveScan = "ExclusiveScan",
        PartitionedExclusiveScan = "PartitionedExclusiveScanNV",
    }
}

/// The decoration `RelaxedPrecision`.
pub const RELAXED_PRECISION: Key<Flag> = Key::new("relaxed_precision");
/// The decoration `NoContraction`.
pub const NO_CONTRACTION: Key<Flag> = Key::new("no_contraction");
/// The decoration `NonUniform`.
pub const NON_UNIFORM: Key<Flag> = Key::new("non_uniform");
/// The literal operands of an instruction: parts, lanes or a member.
pub const INDICES: Key<Numbers> = Key::new("indices");
pub const GROUP_OPERATION: Key<Word<GroupOperation>> = Key::new("operation");
/// The memory operand `Aligned`.
pub const ALIGNED: Key<Number> = Key::new("aligned");
pub const FORMAT: Key<Text> = Key::new("format");

pub const SYMBOL: Key<Reference> = Key::new("symbol");
pub const VALUE: Key<Literal> = Key::new("value");
pub const INITIAL: Key<Literal> = Key::new("initial");
pub const STORAGE: Key<Word<Storage>> = Key::new("storage");
/// A list of [`Annotation`](crate::Annotation)s.
pub const DECORATIONS: Key<Any> = Key::new("decorations");
pub const SPEC_ID: Key<Number> = Key::new("id");
pub const ENTRY_NAME: Key<Text> = Key::new("name");
/// The name in a function's `LinkageAttributes`.
pub const LINK_NAME: Key<Text> = Key::new("link_name");
/// An execution model, as the grammar spells it.
pub const MODEL: Key<Text> = Key::new("model");
/// A list of [`Annotation`](crate::Annotation)s.
pub const MODES: Key<Any> = Key::new("modes");
/// A list of the names of global variables.
pub const INTERFACE: Key<Any> = Key::new("interface");

operations! {
    /// The operations of the `spirv` dialect that are not one instruction in a block.
    pub enum Spirv in Spirv {
        /// Makes a function the start of a shader. The `interface` names its global variables; before SPIR-V 1.4 only
        /// the inputs and outputs among them are written.
        EntryPoint = OpInfo::declaration("EntryPoint")
            .properties(&[SYMBOL.required(), ENTRY_NAME.required(), MODEL.required(), MODES.required(), INTERFACE.required()])
            .verify(declarations::entry_point)
            .verify_reference(declarations::entry_point_function),
        /// A variable outside functions, by the type that it holds. The symbol is its `OpName`.
        GlobalVariable = OpInfo::declaration("GlobalVariable")
            .properties(&[NAME.required(), TYPE.required(), STORAGE.required(), INITIAL.optional(), DECORATIONS.optional()])
            .verify(declarations::global_variable),
        /// A scalar that the application may set, with its `SpecId` and its default.
        SpecConstant = OpInfo::declaration("SpecConstant")
            .properties(&[NAME.required(), TYPE.required(), VALUE.required(), SPEC_ID.required()])
            .verify(declarations::spec_constant),
        /// A pointer to a global variable.
        AddressOf = OpInfo::new("address_of").properties(&[SYMBOL.required()]).verify_reference(declarations::address_of),
        /// The value of a specialization constant.
        Specialized = OpInfo::new("specialized").properties(&[SYMBOL.required()]).verify_reference(declarations::specialized),
        /// A constant, by the bits of each of its scalars. Export moves it out of the function.
        Constant = OpInfo::new("Constant").properties(&[VALUE.required()]).verify(declarations::constant),
        /// Any value at all.
        Undef = OpInfo::new("Undef").verify(declarations::undefined),
        /// A local variable. Export moves it to the function's first block.
        Variable = OpInfo::new("Variable")
            .effects(Effects::Allocate)
            .properties(&[RELAXED_PRECISION.optional()])
            .verify(declarations::variable),
        /// `DebugPrintf` of `NonSemantic.DebugPrintf`.
        DebugPrintf = OpInfo::new("DebugPrintf")
            .effects(Effects::Write)
            .list("values")
            .results(0)
            .properties(&[FORMAT.required()]),
        /// Tells a debugger what a variable of the source, or its part at the `indices`, holds from here on: the
        /// operand, what the operand points to, or nothing that is known.
        DebugVariable = OpInfo::new("debug_variable")
            .effects(Effects::Record)
            .list("holder")
            .results(0)
            .properties(&[VARIABLE.required(), TYPE.required(), ARGUMENT.optional(), INDICES.optional()]),
        /// Any instruction, as for `hlsl.inline_spirv`. Export moves a capability, an extension or an execution mode to
        /// its own section; a mode has no field for its entry point.
        Inline = hlsl_ir::inline_spirv::INSTRUCTION,

        /// A function. Only one that is exported under a `link_name` has parameters or a result.
        Func = control::FUNC
            .properties(&[NAME.required(), control::RESULT.optional(), LINK_NAME.optional()])
            .verify(restrictions::function),
        If = control::IF,
        Loop = control::LOOP,
        Switch = control::SWITCH,
        Yield = control::YIELD,
        /// Leaves the innermost loop, or a switch with no other switch or loop in between, and gives it its results.
        /// Nothing leaves a `continuing` region.
        Break = control::BREAK.verify(restrictions::exit),
        /// Leaves the body of the innermost loop for its `continuing` region.
        Continue = control::CONTINUE.verify(restrictions::exit),
        /// Leaves the function, from anywhere but a `continuing` region.
        Return = control::RETURN.verify(restrictions::exit),
        /// Ends the invocation, from anywhere but a `continuing` region.
        Kill = OpInfo { name: "Kill", ..control::RETURN }.verify(restrictions::exit),
        /// Ends an any-hit shader by rejecting the hit, from anywhere but a `continuing` region.
        IgnoreIntersection = OpInfo { name: "IgnoreIntersectionKHR", ..control::RETURN }.verify(restrictions::exit),
        /// Ends an any-hit shader and the search by committing the hit, from anywhere but a `continuing` region.
        TerminateRay = OpInfo { name: "TerminateRayKHR", ..control::RETURN }.verify(restrictions::exit),
        /// Ends a task shader by launching groups of mesh shaders, from anywhere but a `continuing` region.
        EmitMeshTasks = OpInfo { name: "EmitMeshTasksEXT", rest: Rest::None, ..control::RETURN }
            .operands(&["x", "y", "z", "payload"])
            .verify(restrictions::emit_mesh_tasks),
        Unreachable = control::UNREACHABLE,
    }
}
