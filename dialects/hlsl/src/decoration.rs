//! The decorations of a struct's members. A stage variable has those of its interface too.

pub use hlsl_resource_dialect::decoration::*;

/// A unit: the member is a base class.
pub const BASE: &str = "base";
/// A list: the name and then the width of each bit-field that the member holds, from its lowest bit up.
pub const BIT_FIELDS: &str = "bit_fields";
/// A unit: the member, or each element of it, is declared as a vector of one component.
pub const VECTOR_OF_ONE: &str = "vector_of_one";
/// A unit: the member is `precise`.
pub const PRECISE: &str = "precise";
/// A text: the semantic as written, with its index.
pub const SEMANTIC: &str = "semantic";
/// A unit, in an entry point's signature: the parameter is `out`.
pub const OUT: &str = "out";
/// A unit, in an entry point's signature: the parameter is `inout`.
pub const INOUT: &str = "inout";
/// A unit, in a signature: an array with an element for each vertex. It is a geometry shader's primitive, the patch
/// that a hull or domain shader takes, or with `out` a mesh shader's `vertices`.
pub const PER_VERTEX: &str = "per_vertex";
/// A unit, in a signature, with `out`: a mesh shader's `primitives`.
pub const PER_PRIMITIVE: &str = "per_primitive";
/// A unit, in a signature, with `out`: a mesh shader's `indices`.
pub const INDICES: &str = "indices";
/// A unit, in a signature: a mesh shader's `payload`.
pub const PAYLOAD: &str = "payload";
/// A unit, in a patch function's signature: the `OutputPatch`, an array.
pub const OUTPUT_PATCH: &str = "output_patch";
/// A type, in a signature: the parameter is a geometry shader's stream of such vertices. Its own type is `ui32`, the
/// stream's number.
pub const STREAM: &str = "stream";
/// An integer, on every member of a `[raypayload]` struct: its [`PayloadAccess`](hlsl_language::ray::PayloadAccess).
pub const PAYLOAD_ACCESS: &str = "payload_access";
/// A unit: the interpolation modifier `linear`.
pub const LINEAR: &str = "linear";
/// A unit: `nointerpolation`.
pub const NO_INTERPOLATION: &str = "no_interpolation";
/// A unit: `noperspective`.
pub const NO_PERSPECTIVE: &str = "no_perspective";
/// A unit: `centroid`.
pub const CENTROID: &str = "centroid";
/// A unit: `sample`.
pub const SAMPLE: &str = "sample";
/// An integer: `[[vk::location]]`.
pub const LOCATION: &str = "location";
/// An integer: `[[vk::index]]`.
pub const INDEX: &str = "index";
/// A text: `[[vk::builtin]]`.
pub const BUILTIN: &str = "builtin";
/// A list, as for the property `spirv_decorations`: `[[vk::ext_decorate]]`.
pub const SPIRV: &str = "spirv";

/// An integer, on a stage variable: the register that it has in a Direct3D signature. It is heeded where all of the
/// signature's variables have one.
pub const REGISTER: &str = "register";
/// An integer: its first component in that register.
pub const COLUMN: &str = "column";
/// A unit, on a stage variable: its interpolation modifiers are those of a struct around it.
pub const INHERITED: &str = "inherited";

/// The interpolation modifiers.
pub const INTERPOLATION: [&str; 5] = [LINEAR, NO_INTERPOLATION, NO_PERSPECTIVE, CENTROID, SAMPLE];
