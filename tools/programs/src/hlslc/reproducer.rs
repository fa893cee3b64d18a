//! `--reproducer`: one file that holds all that a report of a bug needs.

use crate::files::{self, Input};
use crate::hlslc::PROGRAM;
use crate::program::{Failure, VERSION};
use hlsl_mlir::FileIncludes;
use hlsl_mlir::command_line::CommandLine;

/// Writes the version, the arguments and the preprocessed source. It runs before the compilation, which may never end.
pub(crate) fn write(path: &str, arguments: &[String], command: &CommandLine, input: &Input) -> Result<(), Failure> {
    if command.input.as_deref() == Some(path) {
        return Err(Failure::new(format!("the reproducer would replace the input, '{path}'")));
    }
    let heading = format!("// {PROGRAM} {VERSION}\n// arguments: {arguments:?}\n");
    // If it is the preprocessor that fails, the main file is the best that can be had.
    let preprocessed = hlsl_mlir::preprocess(input.source(), &command.settings, &mut FileIncludes);
    let source = preprocessed.as_ref().map_or(&input.contents, |output| &output.bytes);
    files::write(path, &[heading.as_bytes(), source].concat())
}
