//! Units, and linking them.
//!
//! A unit is the bytecode of a module as the front end gives it. The front end depends a little on the target (a source
//! can test `__spirv__`), so it runs for both, and a unit carries the other target's module wherever that differs.

use crate::compile::with_imported;
use crate::host::on_large_stack;
use crate::pipeline::{self, guard, lower_and_write};
use crate::{Error, Includes, Output, Settings, Source};
use hlsl_dxil::Container;
use hlsl_ir::{Attribute, Module, OwnedModule, Printing};
use hlsl_language::{Denormals, Options, Target};
use hlsl_link::Unit;

/// It goes up with each change to the `hlsl` or `resource` dialect that makes old units mean something else.
const VERSION: u32 = 1;

const VERSION_ATTRIBUTE: &str = "hlsl.version";
/// The text of the module for the target that the unit's options do not name.
const OTHER_MODULE: &str = "hlsl.other_target";
/// Why there is no such module.
const OTHER_ERROR: &str = "hlsl.other_target_error";

/// Translates HLSL to a unit, which [`link`] takes for either target. The source must be valid for the target of
/// `settings`. Where it is not for the other one, linking for that says so.
pub fn emit_module(source: Source<'_>, settings: &Settings, includes: &mut dyn Includes) -> Result<Output, Error> {
    let Options { target, exports, export_shaders_only, .. } = &settings.options;
    if settings.only_root_signature || *export_shaders_only || !exports.is_empty() {
        let text = "a unit needs the profile of a shader or library, and its exports are chosen when it is linked";
        return Err(Error::without_place(text));
    }
    let mut own = settings.clone();
    own.source.is_unit = true;
    let mut other = own.clone();
    other.options.target = if *target == Target::Dxil { Target::Spirv } else { Target::Dxil };
    other.warnings.silenced = true;
    let other = with_imported(
        source,
        &other,
        |input| hlsl_emit::import(input, includes),
        |owned| {
            hlsl_dialect::set_options(owned.module(), &own.options);
            Ok(Output::new(owned.module().print(Printing::TextWithLocations)))
        },
    );
    let finish = |owned: &mut OwnedModule| {
        let (module, context) = (owned.module(), owned.module().context());
        pipeline::verify(module, "the front end")?;
        match &other {
            Ok(other) if other.bytes == module.print(Printing::TextWithLocations) => {}
            Ok(other) => module.set_attribute(OTHER_MODULE, context.text(&String::from_utf8_lossy(&other.bytes))),
            Err(error) => module.set_attribute(OTHER_ERROR, context.text(&error.to_string())),
        }
        module.set_attribute(VERSION_ATTRIBUTE, context.integer(VERSION.into()));
        Ok(Output::new(module.print(Printing::Bytecode)))
    };
    let mut output = with_imported(source, &own, |input| hlsl_emit::import(input, includes), finish)?;
    for dependency in other.into_iter().flat_map(|other| other.dependencies) {
        if output.dependencies.iter().all(|known| known.path != dependency.path) {
            output.dependencies.push(dependency);
        }
    }
    Ok(output)
}

/// Joins units into the shader or library that `settings` ask for. Any module of the `hlsl` dialect is a unit, as text
/// or as bytecode, and so is a DXIL library.
pub fn link(units: &[Source<'_>], settings: &Settings) -> Result<Output, Error> {
    let linked = on_large_stack(|| {
        guard("the linker", || {
            let mut owned = OwnedModule::new();
            let settings = join(owned.module(), units, settings)?;
            owned.release_erased();
            lower_and_write(&mut owned, &settings, &|_| {})
        })
    });
    linked.map_err(|error| {
        let file = error.message.position.as_ref().map(|position| position.file.as_str());
        let unit = units.iter().copied().find(|unit| Some(unit.name) == file);
        Error::of_ir(error, unit.unwrap_or(Source::NONE))
    })
}

/// Gives the settings with what the units add to them.
fn join<'c>(module: Module<'c>, sources: &[Source<'c>], settings: &Settings) -> hlsl_ir::Result<Settings> {
    let refuse = |text: String| hlsl_ir::Error::new(module.location(), text);
    if sources.is_empty() || settings.only_root_signature {
        return Err(refuse("linking needs units, and the profile of a shader or library".to_owned()));
    }
    let (mut units, mut settings) = (Vec::<Unit<'c>>::new(), settings.clone());
    for &source in sources {
        let unit = read(module, source, &settings)?;
        let options = &mut settings.options;
        let own = hlsl_dialect::options(unit.module)?;
        // It decides what `half` and `min16float` are.
        if own.native_16bit != options.native_16bit && (options.native_16bit || !units.is_empty()) {
            let other = units.first().map_or_else(|| "the link".to_owned(), |first| format!("'{}'", first.name));
            return Err(refuse(format!("only one of {other} and '{}' has -enable-16bit-types", unit.name)));
        }
        options.native_16bit = own.native_16bit;
        options.legacy_semantics |= own.legacy_semantics;
        if options.denormals == Denormals::Any {
            options.denormals = own.denormals;
        }
        units.push(unit);
    }
    settings.check().map_err(|error| refuse(error.to_string()))?;
    hlsl_link::link(module, &units, &settings.source.entry_point, &settings.options)?;
    Ok(settings)
}

fn read<'c>(beside: Module<'c>, source: Source<'c>, settings: &Settings) -> hlsl_ir::Result<Unit<'c>> {
    let (options, dialects) = (&settings.options, settings.extension.dialects());
    let Source { name, contents } = source;
    let refuse = |text: String| Err(hlsl_ir::Error::new(beside.location(), format!("'{name}' {text}")));
    if Container::is_one(contents) {
        // The importer has a context of its own, and bytecode is the way out of it.
        let bytecode = match hlsl_llvm::import_dxil(contents, options) {
            Ok(imported) => imported.module().print(Printing::Bytecode),
            Err(error) => return refuse(format!("cannot be linked: {error}")),
        };
        return Ok(Unit { name, module: beside.parse_beside(dialects, &bytecode, name)?, is_from_dxil: true });
    }
    let unit = |module| Unit { name, module, is_from_dxil: false };
    let module = match beside.parse_beside(dialects, contents, name) {
        Ok(_) if contents.is_empty() => return refuse("is empty".to_owned()),
        Ok(module) => module,
        Err(error) => {
            let text = format!("'{name}' is not a unit that this release can read: {}", error.message.text);
            // Bytecode has no lines.
            let position = error.message.position.filter(|position| position.line > 0);
            return Err(hlsl_ir::Error::at(position, text));
        }
    };
    if let Some(version) = module.attribute(VERSION_ATTRIBUTE).filter(|version| version.as_number() != Some(VERSION)) {
        let version = version.as_integer().unwrap_or_default();
        return refuse(format!("is a unit of version {version}, and this release reads version {VERSION}"));
    }
    let is_for_other = hlsl_dialect::options(module)?.target != options.target;
    let other = |attribute| module.attribute(attribute).and_then(Attribute::as_text).filter(|_| is_for_other);
    match (other(OTHER_MODULE), other(OTHER_ERROR)) {
        (Some(text), _) => beside.parse_beside(dialects, text.as_bytes(), name).map(unit),
        (_, Some(errors)) => refuse(format!("did not compile for this target:\n{errors}")),
        _ => Ok(unit(module)),
    }
}
