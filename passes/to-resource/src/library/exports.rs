//! Applies `-exports` and `-export-shaders-only` to the entry points.
//!
//! ```text
//! entry_point @f name("f") link_name("?f@@YAXXZ")    =>    entry_point @f name("g") link_name("?g@@YAXXZ")
//! ```

use hlsl_dialect::{ENTRY_NAME, Hlsl, INITIALIZER, LINK_NAME, SIGNATURE, STAGE, SYMBOL, unmangled};
use hlsl_ir::{Builder, Error, Module, Op, Result};
use hlsl_language::{Export, Options, Stage, Target, VulkanEnvironment};
use rustc_hash::FxHashMap;

fn is_function(entry_point: &Op<'_>) -> bool {
    entry_point.get(STAGE) == Stage::Library
}

pub(super) fn select(module: Module<'_>, options: &Options) -> Result {
    let entry_points = || module.declarations(Hlsl::EntryPoint);
    if !options.exports.is_empty() {
        let candidates: Vec<_> = entry_points().collect();
        for (index, export) in options.exports.iter().enumerate() {
            if !options.exports[..index].contains(export) {
                add_export(module, &candidates, export, options)?;
            }
        }
        candidates.into_iter().for_each(Op::erase);
    }
    // Vulkan cannot link, so beside shaders an exported function would only make the module invalid.
    let is_for_vulkan = options.target == Target::Spirv && options.vulkan.environment != VulkanEnvironment::Universal15;
    if options.export_shaders_only || is_for_vulkan && !entry_points().all(|op| is_function(&op)) {
        entry_points().filter(is_function).for_each(Op::erase);
    }
    if entry_points().next().is_none() {
        // To the passes, the functions of a module without entry points would all be wanted.
        module.functions().for_each(Op::erase);
    }
    refuse_namesakes(module)
}

fn add_export<'c>(module: Module<'c>, candidates: &[Op<'c>], export: &Export, options: &Options) -> Result {
    let is_named = |op: &&Op<'c>| [Some(op.get(ENTRY_NAME)), op.try_get(LINK_NAME)].contains(&Some(&export.function));
    if !candidates.iter().any(|op| is_named(&op)) {
        return Err(Error::new(
            module.location(),
            format!("-exports names '{}', but there is no such function to export", export.function),
        ));
    }
    for &original in candidates.iter().filter(is_named) {
        let link_name = original.try_get(LINK_NAME).map(|old| match old.find('@') {
            _ if export.name.starts_with('?') => export.name.clone(),
            Some(end) => format!("?{}{}", export.name, &old[end..]),
            None => export.name.clone(),
        });
        let builder = Builder::before(original);
        let name =
            |op: Op<'c>| op.with(ENTRY_NAME, unmangled(&export.name)).with_optional(LINK_NAME, link_name.as_deref());
        name(builder.create_like(original, &[], &[]));
        // As in DXC, naming a shader exports its function too, where that can do without its stage.
        let can_be_called =
            matches!(original.get(STAGE), Stage::Vertex | Stage::Hull | Stage::Domain | Stage::Pixel | Stage::Compute);
        if can_be_called && options.target == Target::Dxil && link_name.is_some() {
            name(builder.create(Hlsl::EntryPoint, &[], &[]))
                .with(SYMBOL, original.get(SYMBOL))
                .with(STAGE, Stage::Library)
                .with_optional(SIGNATURE, original.try_get(SIGNATURE))
                .with_optional(INITIALIZER, original.try_get(INITIALIZER));
        }
    }
    Ok(())
}

/// Functions differ by their parameters too, and shaders only by their names.
fn refuse_namesakes(module: Module<'_>) -> Result {
    let mut taken = FxHashMap::default();
    for op in module.declarations(Hlsl::EntryPoint) {
        let name = op.get(ENTRY_NAME);
        let key = op.try_get(LINK_NAME).filter(|_| is_function(&op)).unwrap_or(name);
        if let Some(other) = taken.insert(key, op) {
            return Err(op
                .error(format!("two exports have the name '{name}'"))
                .note(other.location(), "this is the other"));
        }
    }
    Ok(())
}
