//! Entry points and stage variables: the keys of their properties, and where errors about them point.

use hlsl_ir::property::{Any, Flag, Key, Number, Numbers, OfType, Reference, Text, Word};
use hlsl_ir::{Type, TypeKind};
use hlsl_language::{Domain, InputPrimitive, Partitioning, Stage, Topology, keywords};

keywords! {
    /// Which way a stage variable's value goes.
    pub enum Direction {
        Input = "input",
        Output = "output",
    }
}

keywords! {
    /// What a stage variable has a value for, if not simply for the invocation.
    pub enum Group {
        /// Each vertex of a geometry shader's primitive, of a patch or of a mesh.
        Vertex = "vertex",
        /// Each primitive of a mesh.
        Primitive = "primitive",
        /// Each primitive of a mesh, as the numbers of its vertices. It has no semantic.
        Indices = "indices",
        /// The patch as a whole: what a patch-constant function gives, and all that a domain shader takes beside its
        /// control points.
        Patch = "patch",
    }
}

/// The name by which the application knows an entry point.
pub const ENTRY_NAME: Key<Text> = Key::new("name");
/// The kind of shader that an entry point is.
pub const STAGE: Key<Word<Stage>> = Key::new("stage");
/// `[numthreads]`.
pub const THREADS: Key<Numbers> = Key::new("threads");
/// The arguments of `[WaveSize]`: the least size, then perhaps the greatest, then perhaps the preferred one.
pub const WAVE_SIZE: Key<Numbers> = Key::new("wave_size");
/// `[earlydepthstencil]`.
pub const EARLY_DEPTH_STENCIL: Key<Flag> = Key::new("early_depth_stencil");
/// A list of the words of [`FragmentTest`](hlsl_language::FragmentTest)s, which only SPIR-V has.
pub const FRAGMENT_TESTS: Key<Any> = Key::new("fragment_tests");
/// `[WaveOpsIncludeHelperLanes]`.
pub const WAVE_OPS_INCLUDE_HELPER_LANES: Key<Flag> = Key::new("wave_ops_include_helper_lanes");
/// The text of the root signature, which only DXIL has.
pub const ROOT_SIGNATURE: Key<Text> = Key::new("root_signature");
/// A struct with a member for each parameter of the function, and then one for its result.
pub const SIGNATURE: Key<OfType> = Key::new("signature");
/// A function that runs first, to give the statics their values.
pub const INITIALIZER: Key<Reference> = Key::new("initializer");
/// A function that gives an array of planes. The distance of the position from each becomes an `SV_ClipDistance`.
pub const CLIP_PLANES: Key<Reference> = Key::new("clip_planes");
/// What a geometry shader takes.
pub const INPUT_PRIMITIVE: Key<Word<InputPrimitive>> = Key::new("input_primitive");
/// The kind of a geometry shader's streams, or the `[outputtopology]` of a hull or mesh shader.
pub const TOPOLOGY: Key<Word<Topology>> = Key::new("topology");
/// `[maxvertexcount]`, `[outputcontrolpoints]`, or the length of a mesh shader's `vertices`.
pub const OUTPUT_VERTICES: Key<Number> = Key::new("output_vertices");
/// The length of a mesh shader's `indices` and `primitives`.
pub const OUTPUT_PRIMITIVES: Key<Number> = Key::new("output_primitives");
/// The length of the patch that a hull or domain shader takes, if it takes one.
pub const INPUT_VERTICES: Key<Number> = Key::new("input_vertices");
/// A geometry shader's `[instance]`.
pub const INSTANCES: Key<Number> = Key::new("instances");
/// `[domain]`.
pub const DOMAIN: Key<Word<Domain>> = Key::new("domain");
/// `[partitioning]`.
pub const PARTITIONING: Key<Word<Partitioning>> = Key::new("partitioning");
/// The bits of the `float` in `[maxtessfactor]`.
pub const MAX_TESS_FACTOR_BITS: Key<Number> = Key::new("max_tess_factor_bits");
/// `[patchconstantfunc]`.
pub const PATCH_FUNCTION: Key<Reference> = Key::new("patch_function");
/// As [`SIGNATURE`], for the [`PATCH_FUNCTION`].
pub const PATCH_SIGNATURE: Key<OfType> = Key::new("patch_signature");

/// Whether a stage variable is an input or an output.
pub const DIRECTION: Key<Word<Direction>> = Key::new("direction");
/// A semantic without its index, in the letter case of the source.
pub const SEMANTIC: Key<Text> = Key::new("semantic");
/// The semantic index of each row of a stage variable.
pub const SEMANTIC_INDICES: Key<Numbers> = Key::new("indices");
/// A dictionary of [decorations](crate::decoration).
pub const DECORATIONS: Key<Any> = Key::new("decorations");
/// What a stage variable has a value for, if not simply for the invocation.
pub const GROUP: Key<Word<Group>> = Key::new("group");
/// How many vertices or primitives a stage variable has a value for.
pub const COUNT: Key<Number> = Key::new("count");
/// The stream of a geometry shader, counted in the order of the parameters.
pub const STREAM: Key<Number> = Key::new("stream");
/// A list of the names of stage variables.
pub const VARIABLES: Key<Any> = Key::new("variables");

/// How many [`SEMANTIC_INDICES`] a scalar, vector or matrix takes, or an array of them.
pub fn semantic_rows(ty: Type<'_>, row_major: bool) -> u64 {
    let leaf = ty.without_arrays();
    let rows = match leaf.kind() {
        TypeKind::Matrix { rows, columns, .. } => u64::from(if row_major { rows } else { columns }),
        _ => 1,
    };
    rows * (ty.scalar_count() / leaf.scalar_count())
}

/// What the location of an entry point or of a buffer calls the [place](hlsl_ir::Location::place_of) of a member of a
/// struct. A signature is a struct too.
pub fn member_place_name(structure: &str, member: &str) -> String {
    [structure, ".", member].concat()
}

/// For DXIL a stage variable has the location of its function, as DXC's errors have. That location calls the place of
/// its declaration by this name, if it is a parameter.
pub const PARAMETER_PLACE: &str = "parameter";
/// As [`PARAMETER_PLACE`], for a member of a struct.
pub const MEMBER_PLACE: &str = "member";

/// An error about a stage variable, with a note at its declaration if its location is elsewhere.
pub fn declaration_error(location: hlsl_ir::Location<'_>, text: impl Into<String>) -> hlsl_ir::Error {
    let error = hlsl_ir::Error::new(location, text);
    match location.place_of(PARAMETER_PLACE).or(location.place_of(MEMBER_PLACE)) {
        Some(place) => error.note(place, "it is declared here"),
        None => error,
    }
}
