//! What the functions of a library show to the outside.

use crate::{ENTRY_NAME, SIGNATURE, STAGE, decoration};
use hlsl_ir::property::{Flag, Key, Number, OfType, Text};
use hlsl_ir::{Member, Op, Space, Type, Types};
use hlsl_language::Stage;

/// The name by which units find one another's functions: DXC's mangled name, without its leading `\01`.
pub const LINK_NAME: Key<Text> = Key::new("link_name");
/// As [`LINK_NAME`], for a hull shader's patch function.
pub const PATCH_LINK_NAME: Key<Text> = Key::new("patch_link_name");
/// What the signature of an exported function or a ray-tracing stage becomes when its entry point is expanded.
pub const PARAMETERS: Key<OfType> = Key::new("parameters");
/// A place among the [`PARAMETERS`].
pub const INDEX: Key<Number> = Key::new("index");
/// The name of the entry point that a stage variable or payload belongs to, in a module that has several.
pub const OWNER: Key<Text> = Key::new("entry");
/// A static keeps its value between the calls that other libraries make, so it cannot become a local variable.
pub const PERSISTENT: Key<Flag> = Key::new("persistent");

/// Whether a stage variable or payload belongs to an entry point.
pub fn belongs_to(declaration: Op<'_>, entry_point: Op<'_>) -> bool {
    let is_shader = entry_point.get(STAGE) != Stage::Library;
    declaration.try_get(OWNER).is_none_or(|owner| is_shader && owner == entry_point.get(ENTRY_NAME))
}

/// The members of a signature: those for the parameters, and the one named `return` for the result.
pub fn split_signature(signature: Option<Type<'_>>) -> (Vec<Member<'_>>, Option<Member<'_>>) {
    let mut members: Vec<_> = signature.into_iter().flat_map(Type::each_member).collect();
    let result = members.pop_if(|last| last.name() == "return");
    (members, result)
}

/// Whether a member of a signature is `out` or `inout`.
pub fn is_written(parameter: Member<'_>) -> bool {
    [decoration::OUT, decoration::INOUT].iter().any(|name| parameter.decoration(name).is_some())
}

/// What `hlsl.call` passes to an external function.
pub fn parameter_types(external: Op<'_>) -> Types<'_> {
    let (parameters, _) = split_signature(external.try_get(SIGNATURE));
    let pointer = |ty| external.context().pointer(ty, Space::Function);
    parameters.into_iter().map(|member| if is_written(member) { pointer(member.ty) } else { member.ty }).collect()
}

/// Whether DXIL passes a member of a signature by its address. Scalars, vectors and matrices can go by value.
pub fn is_by_address(parameter: Member<'_>) -> bool {
    is_written(parameter) || parameter.ty.scalar().is_none()
}

/// Whether DXIL passes the matrices of a member of a signature row by row. By value it does, whatever is declared.
pub fn is_passed_by_rows(parameter: Member<'_>) -> bool {
    !is_by_address(parameter) || parameter.decoration(decoration::ROW_MAJOR).is_some()
}

/// The function's own name within a link name: `f` in `?f@@YAXXZ`. A name that is not mangled is its own.
pub fn unmangled(link_name: &str) -> &str {
    link_name.strip_prefix('?').and_then(|rest| rest.split('@').next()).unwrap_or(link_name)
}
