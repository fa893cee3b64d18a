//! From HLSL source to the `hlsl` dialect: [`import`] preprocesses, parses, checks and emits.
//!
//! Emission reads only the typed tree, and cannot fail. It emits every resource, since unused ones take bindings too,
//! and otherwise only what the entry points reach.

mod addressed;
mod debug;
mod declaration;
mod entry_point;
mod expression;
mod function;
mod inline_spirv;
mod member_locations;
mod method;
mod module;
mod node;
mod parts;
mod place;
mod ray;
mod root_signature;
mod statement;
mod types;

pub use root_signature::import_root_signature;

use hlsl_ir::OwnedModule;
use hlsl_syntax::{Diagnostics, Includes, Input, Interner, SourceMap};

/// What a source file gives.
pub struct Imported<T> {
    /// There is one exactly when no diagnostic is an error.
    pub product: Option<T>,
    pub diagnostics: Diagnostics,
    /// Renders the diagnostics, and finds the source line of an operation's location.
    pub sources: SourceMap,
}

/// Runs the whole front end. It recurses as deeply as the source nests, up to the parser's limit.
pub fn import(input: Input<'_>, includes: &mut dyn Includes) -> Imported<OwnedModule> {
    let arena = bumpalo::Bump::new();
    let interner = Interner::new(&arena);
    let (mut sources, mut diagnostics) = (SourceMap::default(), Diagnostics::default());
    let unit = hlsl_syntax::parse(input, includes, &interner, &mut sources, &mut diagnostics);
    let mut program = match diagnostics.has_errors() {
        true => None,
        false => hlsl_sema::check(&unit, &interner, input.source_options, input.options, &mut diagnostics),
    };
    for entry_point in program.iter_mut().flat_map(|program| &mut program.entry_points) {
        entry_point.root_signature =
            root_signature::of_shader(entry_point.root_signature, &unit, input.options, &mut diagnostics);
    }
    let subobjects = program.as_ref().map_or(&[][..], |program| &program.subobjects);
    root_signature::check_subobjects(subobjects, &unit, input.options, &mut diagnostics);
    (input.end_step)("check");
    let module = program.filter(|_| !diagnostics.has_errors()).map(|program| {
        let owned = OwnedModule::new();
        module::emit(owned.module(), &program, &sources, input.options);
        debug::finish(owned.module(), &sources, input.options);
        owned
    });
    (input.end_step)("emit");
    Imported { product: module, diagnostics, sources }
}
