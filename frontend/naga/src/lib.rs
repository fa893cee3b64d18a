//! Imports WGSL and SPIR-V, through naga's IR, into the `hlsl` and `resource` dialects.
//!
//! | In naga | Becomes |
//! |---|---|
//! | A matrix of C columns | A matrix of C rows, so products take their factors in the other order |
//! | A storage buffer | A byte-address buffer, accessed at WGSL's offsets |
//! | A uniform buffer, or the immediates | A constant buffer of `uint4` rows, accessed at WGSL's offsets |
//! | A pointer or a handle | Nothing until it is used, where it is computed anew |
//! | An entry point | A function with semantics, which calls it |

mod buffer;
mod expression;
mod function;
mod interface;
mod math;
mod operator;
mod packing;
mod pipeline;
mod place;
mod ray;
mod start;
mod statement;
mod subgroup;
mod text;
mod texture;
mod types;
mod unit;

pub use naga;
pub use pipeline::{Pipeline, Register};

use hlsl_ir::{Error, OwnedModule, Result};
use hlsl_language::{Options, Stage};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use std::borrow::Cow;
use text::{Text, describe};

type Expression = naga::Handle<naga::Expression>;

/// Imports one entry point of WGSL. `name` is the file's.
pub fn import_wgsl(name: &str, wgsl: &str, pipeline: &Pipeline, options: &Options) -> Result<OwnedModule> {
    let module = naga::front::wgsl::parse_str(wgsl).map_err(|error| {
        let labels = error.labels().chain(error.notes().map(|note| (naga::Span::UNDEFINED, note)));
        let place = error.labels().next().map(|(span, _)| span);
        Text::new(name, wgsl).error(place, error.message().to_owned(), labels)
    })?;
    import_module(&module, name, wgsl, pipeline, options)
}

/// Imports one entry point of SPIR-V. As in wgpu, its clip space is taken to be WebGPU's.
pub fn import_spirv(words: &[u32], pipeline: &Pipeline, options: &Options) -> Result<OwnedModule> {
    use naga::front::spv;
    let reading = spv::Options { adjust_coordinate_space: false, strict_capabilities: false, ..Default::default() };
    let module = spv::Frontend::new(words.iter().copied(), &reading).parse();
    let module = module.map_err(|error| Error::at(None, format!("cannot read the SPIR-V: {}", describe(&error))))?;
    import_module(&module, "", "", pipeline, options)
}

/// Validates a module and imports one entry point. `text` is what its spans point into, and may be empty.
pub fn import_module(
    module: &naga::Module,
    name: &str,
    text: &str,
    pipeline: &Pipeline,
    options: &Options,
) -> Result<OwnedModule> {
    let text = Text::new(name, text);
    let info = Validator::new(ValidationFlags::all(), Capabilities::all())
        .validate(module)
        .map_err(|error| text.error(error.spans().last().map(|(span, _)| *span), describe(error.as_inner()), []))?;
    let index = choose_entry_point(module, pipeline)?;
    let ((module, info), index) = if module.overrides.is_empty() && pipeline.overrides.is_empty() {
        ((Cow::Borrowed(module), Cow::Borrowed(&info)), index)
    } else {
        let (entry, values) = (&module.entry_points[index], pipeline.overrides.clone().into_iter().collect());
        let entry = Some((entry.stage, entry.name.as_str()));
        // This leaves only the chosen entry point.
        let resolved = naga::back::pipeline_constants::process_overrides(module, &info, entry, &values);
        (resolved.map_err(|error| Error::at(None, describe(&error)))?, 0)
    };
    let owned = OwnedModule::new();
    unit::Unit::new(owned.module(), &module, &info, &text, pipeline, options).import(index)?;
    if cfg!(debug_assertions) {
        owned.module().verify()?;
    }
    Ok(owned)
}

fn stage_of(entry: &naga::EntryPoint) -> Option<Stage> {
    match entry.stage {
        naga::ShaderStage::Vertex => Some(Stage::Vertex),
        naga::ShaderStage::Fragment => Some(Stage::Pixel),
        naga::ShaderStage::Compute => Some(Stage::Compute),
        _ => None,
    }
}

fn choose_entry_point(module: &naga::Module, pipeline: &Pipeline) -> Result<usize> {
    let all = &module.entry_points;
    let fits = |&index: &usize| {
        pipeline.entry_point.as_ref().is_none_or(|name| *name == all[index].name)
            && pipeline.profile.is_none_or(|profile| Some(profile.stage) == stage_of(&all[index]))
    };
    let fitting: Vec<_> = (0..all.len()).filter(fits).collect();
    let names = |indices: &[usize]| Vec::from_iter(indices.iter().map(|&index| all[index].name.as_str())).join(", ");
    match fitting[..] {
        [only] => Ok(only),
        [] if all.is_empty() => Err(Error::at(None, "there is no entry point")),
        [] => {
            let stage = pipeline.profile.map(|profile| format!(" for {profile}")).unwrap_or_default();
            let name = pipeline.entry_point.as_ref().map(|name| format!(" '{name}'")).unwrap_or_default();
            let known = names(&Vec::from_iter(0..all.len()));
            Err(Error::at(None, format!("there is no entry point{name}{stage}; the module has {known}")))
        }
        _ => (fitting.iter().copied().find(|&index| all[index].name == "main"))
            .ok_or_else(|| Error::at(None, format!("choose an entry point with -E: {}", names(&fitting)))),
    }
}
