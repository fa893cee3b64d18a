//! `hlslc`: the compiler, with DXC's command line.

mod batch;
mod cache;
mod edits;
mod help;
mod outputs;
mod reproducer;

use crate::files::{self, Input, STANDARD_STREAM};
use crate::program::{Failure, VERSION, read_command_line, report_diagnostic};
use cache::Cache;
use hlsl_mlir::command_line::{Action, CommandLine};
use hlsl_mlir::{Extension, FileIncludes, Output};

pub const PROGRAM: &str = "hlslc";

fn print(text: &str) -> Result<(), Failure> {
    files::write(STANDARD_STREAM, text.as_bytes())
}

/// Does the work that gives the main product.
fn translate(command: &CommandLine, inputs: &[Input], cache: Option<&Cache>) -> Result<Output, hlsl_mlir::Error> {
    let (source, settings) = (inputs[0].source(), &command.settings);
    match command.action {
        Action::Preprocess | Action::ListDependencies => hlsl_mlir::preprocess(source, settings, &mut FileIncludes),
        Action::ReadObject => hlsl_mlir::object::load(source, settings),
        Action::EmitModule => hlsl_mlir::emit_module(source, settings, &mut FileIncludes),
        Action::Link => hlsl_mlir::link(&inputs.iter().map(Input::source).collect::<Vec<_>>(), settings),
        _ if let Some(cache) = cache => {
            cache.compile(source, &cache::key(&[source.contents]), settings).map(|(program, _)| program.output)
        }
        _ => hlsl_mlir::compile(source, settings, &mut FileIncludes),
    }
}

/// Reports why there is no output, to the file of `-Fe` if there is one that can be written.
fn refuse(command: &CommandLine, inputs: &[Input], error: hlsl_mlir::Error) -> Failure {
    let Some(path) = &command.files.messages else { return error.into() };
    let names: Vec<_> = inputs.iter().map(|input| input.name.as_str()).collect();
    match files::write_together(&[(path, outputs::messages(command, &error.diagnostics))], &names) {
        Ok(()) => Failure::Reported,
        Err(failure) => {
            error.diagnostics.iter().for_each(report_diagnostic);
            failure
        }
    }
}

pub fn run(arguments: Vec<String>, extension: Extension) -> Result<(), Failure> {
    if arguments.is_empty() {
        return Err(Failure::new("no input file; see 'hlslc --help'"));
    }
    let mut command = read_command_line(PROGRAM, &arguments)?;
    command.settings.extension = extension;
    match command.action {
        Action::Help => return print(&help::text()),
        Action::Version => return print(&format!("{PROGRAM} {VERSION}\n")),
        Action::Completions(shell) => return print(&help::completions(shell)),
        _ => {}
    }
    if let Some(path) = &command.batch.file {
        return batch::run(&command, path, &arguments);
    }
    if command.action == Action::EmitModule && command.files.object.is_none() && command.files.header.is_none() {
        return Err(Failure::new("--emit-module needs -Fo or -Fh"));
    }
    let path = command.input.as_deref().ok_or_else(|| Failure::new("no input file"))?;
    let paths = std::iter::once(path).chain(command.units.iter().skip(1).map(String::as_str));
    let inputs = paths.map(files::read).collect::<Result<Vec<_>, _>>()?;
    let input = &inputs[0];
    if let Some(path) = &command.files.reproducer {
        reproducer::write(path, &arguments, &command, input)?;
    }
    // The times of an earlier run would be of no use.
    let folder = command.cache.folder.as_ref().filter(|_| !command.settings.time_report);
    let cache = folder.map(|folder| Cache::open(folder.as_ref(), command.cache.size, false)).transpose()?;
    let mut output = translate(&command, &inputs, cache.as_ref()).map_err(|error| refuse(&command, &inputs, error))?;
    if command.files.messages.is_none() {
        output.warnings.iter().for_each(report_diagnostic);
    }
    edits::apply(&command.edits, &input.name, &mut output.bytes)?;
    outputs::write(&command, input, output)
}
