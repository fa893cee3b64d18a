//! The files of one run. All their contents are made before the first is written.

use crate::files::{self, Input, STANDARD_STREAM};
use crate::program::Failure;
use hlsl_mlir::command_line::{Action, CommandLine};
use hlsl_mlir::host::make_rule;
use hlsl_mlir::{Diagnostic, Output, Settings};

/// Names, and what they get.
type Outputs<'c> = Vec<(&'c str, Vec<u8>)>;

pub fn write(command: &CommandLine, input: &Input, mut output: Output) -> Result<(), Failure> {
    let (files, pdb) = (&command.files, pdb_path(&command.settings, &output));
    let mut outputs = Outputs::new();
    if command.show_includes {
        outputs.push((STANDARD_STREAM, output.include_report().into_bytes()));
    }
    outputs.extend(output.time_report.clone().map(|report| (STANDARD_STREAM, report.into_bytes())));
    let only_dependencies = Some(STANDARD_STREAM).filter(|_| command.action == Action::ListDependencies);
    if let Some(path) = files.dependencies.as_deref().or(only_dependencies) {
        let rule = match command.action {
            Action::Link => make_rule(command.main_output(), command.units.iter().map(String::as_str)),
            _ => output.make_rule(command.main_output(), &input.name),
        };
        outputs.push((path, rule.into_bytes()));
    }
    outputs.extend(files.messages.as_deref().map(|path| (path, messages(command, &output.warnings).into_bytes())));

    let dependencies = std::mem::take(&mut output.dependencies);
    let mut inputs: Vec<_> = dependencies.iter().map(|dependency| dependency.path.as_str()).collect();
    inputs.extend(command.units.iter().map(String::as_str));
    // A container may be edited in place.
    let is_edited = command.action == Action::ReadObject && files.object.is_some();
    inputs.extend((!is_edited).then_some(input.name.as_str()));
    match command.action {
        Action::ListDependencies => {}
        Action::Preprocess => outputs.extend(files.preprocessed.as_deref().map(|path| (path, output.bytes))),
        _ => add_products(command, input, &pdb, output, &mut outputs)?,
    }
    files::write_together(&outputs, &inputs)
}

/// What the file of `-Fe` gets.
pub fn messages(command: &CommandLine, diagnostics: &[Diagnostic]) -> String {
    diagnostics.iter().map(|diagnostic| diagnostic.render(command.diagnostics) + "\n").collect()
}

/// Where `-Fd` wants the PDB. In a folder, it has the name by which the container refers to it.
pub fn pdb_path(settings: &Settings, output: &Output) -> Option<String> {
    let path = settings.options.debug.pdb.as_ref()?;
    let in_folder = path.strip_suffix(['/', '\\']).zip(output.pdb.as_ref());
    Some(in_folder.map_or_else(|| path.clone(), |(folder, pdb)| format!("{folder}/{}", pdb.name)))
}

/// The object, and what is derived from it.
fn add_products<'c>(
    command: &'c CommandLine,
    input: &Input,
    pdb: &'c Option<String>,
    output: Output,
    outputs: &mut Outputs<'c>,
) -> Result<(), Failure> {
    let files = &command.files;
    let unreadable = |error| Failure::new(format!("'{}': {error}", input.name));
    // As DXC does, a run that is to give nothing else prints the listing.
    let is_idle = !files.names_a_product() && pdb.is_none() && command.edits.verify_root_signature.is_none();
    let listing = files
        .listing
        .as_deref()
        .or(is_idle.then_some(STANDARD_STREAM).filter(|_| !command.settings.only_root_signature));
    if let Some(path) = listing {
        outputs.push((path, output.listing().map_err(unreadable)?.into_bytes()));
    }
    if let Some(path) = &files.header {
        outputs.push((path, header(command, &output).into_bytes()));
    }
    if let Some(path) = &files.reflection {
        outputs.push((path, output.reflection().map_err(unreadable)?.to_json().into_bytes()));
    }
    let mut add = |path: &'c Option<String>, what: &str, contents: &dyn Fn() -> Option<Vec<u8>>| {
        let Some(path) = path else { return Ok(()) };
        let lacking = || Failure::new(format!("the shader has no {what} to write to '{path}'"));
        contents().map(|contents| outputs.push((path, contents))).ok_or_else(lacking)
    };
    add(&files.reflection_part, "reflection part", &|| output.reflection_parts())?;
    add(&files.root_signature, "root signature", &|| output.root_signature())?;
    add(&files.hash, "hash", &|| output.part(*b"HASH"))?;
    add(pdb, "debug information", &|| {
        output.pdb.as_ref().map(|pdb| pdb.bytes.clone()).or_else(|| output.part(*b"ILDB"))
    })?;
    add(&files.private_data, "private data", &|| output.part(*b"PRIV"))?;
    if command.edits.extract_root_signature {
        return add(&files.object, "root signature", &|| output.root_signature());
    }
    outputs.extend(files.object.as_deref().map(|path| (path, output.bytes)));
    Ok(())
}

/// The object as an array in C, after its listing in a group that is skipped.
fn header(command: &CommandLine, output: &Output) -> String {
    let default = format!("g_{}", command.settings.source.entry_point);
    let name = command.header_variable.as_ref().unwrap_or(&default);
    let listing = output.listing().map(|listing| format!("#if 0\n{listing}\n#endif\n\n")).unwrap_or_default();
    let row = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:#04x}")).collect::<Vec<_>>().join(", ");
    let rows = output.bytes.chunks(12).map(row).collect::<Vec<_>>().join(",\n  ");
    format!("{listing}const unsigned char {name}[] = {{\n  {rows}\n}};\n")
}
