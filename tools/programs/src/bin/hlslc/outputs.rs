//! The files of one run. All their contents are made before the first is written.

use hlsl_mlir::{Action, CommandLine, Output, Settings};
use hlsl_tools::Failure;
use hlsl_tools::files::{self, Input, STANDARD_STREAM};

/// Names, and what they get.
type Outputs<'c> = Vec<(&'c str, Vec<u8>)>;

pub fn write(command: &CommandLine, input: &Input, output: Output) -> Result<(), Failure> {
    let (files, pdb) = (&command.files, pdb_path(&command.settings, &output));
    let mut outputs = Outputs::new();
    if command.show_includes {
        outputs.push((STANDARD_STREAM, output.include_report().into_bytes()));
    }
    let only_dependencies = Some(STANDARD_STREAM).filter(|_| command.action == Action::ListDependencies);
    if let Some(path) = files.dependencies.as_deref().or(only_dependencies) {
        outputs.push((path, output.make_rule(command.main_output(), &input.name).into_bytes()));
    }
    match command.action {
        Action::ListDependencies => {}
        Action::Preprocess => outputs.extend(files.preprocessed.as_deref().map(|path| (path, output.bytes))),
        _ => add_products(command, input, &pdb, output, &mut outputs)?,
    }
    if command.action != Action::ReadObject && outputs.iter().any(|(path, _)| *path == input.name) {
        return Err(Failure::new(format!("the output would replace the input, '{}'", input.name)));
    }
    outputs.iter().try_for_each(|(path, contents)| files::write(path, contents))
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
    if let Some(path) = &files.listing {
        outputs.push((path, output.listing().map_err(unreadable)?.into_bytes()));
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
