//! Functions, variables and the entry point.

use super::{FunctionId, LocalId, SpirvDecoration, Statement, Type};
use hlsl_language::{Constant, Domain, InputPrimitive, Normalization, Partitioning, Stage, Topology};
use hlsl_syntax::Span;

/// A function, a method or an instance of a template.
#[derive(Clone, Debug)]
pub struct Function<'a> {
    /// Qualified. Overloads and instances share it.
    pub name: &'a str,
    pub span: Span,
    /// The struct of a method that is not static. Its object is passed by reference, before the parameters.
    pub this: Option<Type>,
    pub parameters: Vec<Parameter<'a>>,
    pub result: Type,
    pub result_row_major: bool,
    pub result_precise: bool,
    pub result_interface: Interface<'a>,
    /// Control may reach the end of a function that has a result, which is then undefined.
    pub body: Option<&'a [Statement<'a>]>,
    /// The mangled name of a function that a library shows to others, or takes from them.
    pub link_name: Option<&'a str>,
}

impl<'a> Function<'a> {
    /// Its name without its namespaces and structs.
    pub fn short_name(&self) -> &'a str {
        unqualified(self.name)
    }
}

pub(crate) fn unqualified(name: &str) -> &str {
    name.rsplit("::").next().unwrap_or(name)
}

/// A parameter of a [`Function`]. Its name and type are those of its local.
#[derive(Clone, Copy, Debug)]
pub struct Parameter<'a> {
    pub local: LocalId,
    pub direction: Direction,
    pub purpose: Purpose,
    pub row_major: bool,
    pub interface: Interface<'a>,
}

/// What a parameter of an entry point or of a patch-constant function is to its stage. In other functions it has no
/// meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Plain,
    /// An array: a geometry shader's primitive, an `InputPatch`, or a mesh shader's `vertices`.
    PerVertex,
    /// An array: a mesh shader's `primitives`.
    PerPrimitive,
    /// An array: a mesh shader's `indices`.
    Indices,
    Payload,
    /// An array: an `OutputPatch`.
    OutputPatch,
    /// A `uint` that stands for a geometry shader's stream of such vertices.
    Stream(Type),
}

/// An `in` parameter is a variable that starts with the argument's value. The others are passed by reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    In,
    Out,
    InOut,
}

#[derive(Clone, Copy, Debug)]
pub struct Local<'a> {
    /// Empty for a variable that the checker made.
    pub name: &'a str,
    pub span: Span,
    pub ty: Type,
    pub precise: bool,
}

/// How a parameter, result or member meets the pipeline when it belongs to an entry point.
#[derive(Clone, Copy, Debug, Default)]
pub struct Interface<'a> {
    /// As written, with its index: `TEXCOORD3`.
    pub semantic: Option<&'a str>,
    /// Where the attribute or the semantic that places it is written.
    pub span: Option<Span>,
    pub interpolation: Interpolation,
    /// `[[vk::location]]`.
    pub location: Option<u32>,
    /// `[[vk::index]]`.
    pub index: Option<u32>,
    /// `[[vk::builtin]]`.
    pub builtin: Option<&'a str>,
    /// `[[vk::ext_decorate]]`. A member has them in a buffer too.
    pub decorations: &'a [SpirvDecoration<'a>],
}

/// The interpolation modifiers that were written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Interpolation {
    pub linear: bool,
    pub no_interpolation: bool,
    pub no_perspective: bool,
    pub centroid: bool,
    pub sample: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Global<'a> {
    pub name: &'a str,
    pub span: Span,
    pub ty: Type,
    pub precise: bool,
    pub storage: Storage<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum Storage<'a> {
    /// A variable of each thread. It starts as `initial` (laid out as in `ExpressionKind::Constant`), or as zero.
    /// A `constant` one is never written.
    Static { initial: Option<&'a [Constant]>, constant: bool },
    GroupShared {
        /// It is the same variable as those of its name in other units.
        is_linked: bool,
    },
    /// A variable of inline SPIR-V, with the number of its storage class.
    Spirv { class: u32, decorations: &'a [SpirvDecoration<'a>] },
    /// A resource or an array of them. `cbuffer`, `tbuffer` and `$Globals` are constant or texture buffers of a struct
    /// of their members, and resources declared inside them or inside uniform structs are globals of their own.
    Resource(Binding<'a>),
    /// `[[vk::constant_id]]`, when the target is SPIR-V.
    SpecializationConstant { id: u32, default: Constant },
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Binding<'a> {
    /// The number in `register(…)`, whose class suits the type.
    pub register: Option<u32>,
    pub space: Option<u32>,
    pub globally_coherent: bool,
    pub normalization: Option<Normalization>,
    /// Whether this is a `cbuffer`, a `tbuffer` or `$Globals`, whose members the source names directly.
    pub is_block: bool,
    /// Whether the source declares it inside a struct.
    pub is_member: bool,
    /// The arguments of `[[vk::binding]]`.
    pub vulkan_binding: Option<u32>,
    pub vulkan_set: Option<u32>,
    /// `[[vk::counter_binding]]`.
    pub counter_binding: Option<u32>,
    /// `[[vk::push_constant]]`, when the target is SPIR-V. The global is a constant buffer of the declared struct.
    pub push_constant: bool,
    /// `[[vk::shader_record_ext]]` or `[[vk::shader_record_nv]]`, when the target is SPIR-V.
    pub shader_record: bool,
    /// `[[vk::combinedImageSampler]]`.
    pub combined_image_sampler: bool,
    /// `[[vk::input_attachment_index]]`.
    pub input_attachment: Option<u32>,
    /// `[[vk::image_format]]`, as written: `rgba8`.
    pub image_format: Option<&'a str>,
    /// `[[vk::ext_decorate]]`.
    pub decorations: &'a [SpirvDecoration<'a>],
}

#[derive(Clone, Debug)]
pub struct EntryPoint<'a> {
    pub function: FunctionId,
    pub stage: Stage,
    /// `[numthreads]`, which every compute, mesh, amplification and node shader has.
    pub threads: Option<[u32; 3]>,
    pub wave_size: Option<WaveSize>,
    /// `[earlydepthstencil]`.
    pub early_depth_stencil: bool,
    /// When the target is SPIR-V.
    pub fragment_tests: &'a [hlsl_language::FragmentTest],
    /// `[WaveOpsIncludeHelperLanes]`.
    pub wave_ops_include_helper_lanes: bool,
    /// `[RootSignature]`, not yet parsed.
    pub root_signature: Option<hlsl_syntax::ast::Text<'a>>,
    /// `[clipplanes]`.
    pub clip_planes: &'a [&'a super::Expression<'a>],
    pub primitives: Primitives,
    pub node: Option<hlsl_language::node::Node>,
}

/// What a geometry, hull, domain or mesh shader takes and gives. The others have none of it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Primitives {
    pub input_primitive: Option<InputPrimitive>,
    /// The length of the patch that a hull, domain or geometry shader takes, if it takes one.
    pub input_vertices: Option<u32>,
    /// The kind of a geometry shader's streams, or `[outputtopology]`.
    pub topology: Option<Topology>,
    /// `[maxvertexcount]`, `[outputcontrolpoints]`, or the length of a mesh shader's `vertices`.
    pub output_vertices: Option<u32>,
    /// The length of a mesh shader's `indices` and `primitives`.
    pub output_primitives: Option<u32>,
    /// `[instance]`.
    pub instances: Option<u32>,
    pub domain: Option<Domain>,
    pub partitioning: Option<Partitioning>,
    pub max_tess_factor: Option<f32>,
    /// `[patchconstantfunc]`. It is reached, as the entry point is.
    pub patch_function: Option<FunctionId>,
}

/// The arguments of `[WaveSize]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WaveSize {
    pub minimum: u32,
    pub maximum: Option<u32>,
    pub preferred: Option<u32>,
}

/// A part of a ray-tracing pipeline. Its kind says which of the two lists holds its fields.
#[derive(Clone, Debug)]
pub struct Subobject<'a> {
    pub name: &'a str,
    pub span: Span,
    pub kind: hlsl_language::SubobjectKind,
    pub numbers: Vec<u32>,
    pub texts: Vec<hlsl_syntax::ast::Text<'a>>,
}
