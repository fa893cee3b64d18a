//! `--reproducer`: one file that holds all that a report of a bug needs.

use crate::files::{self, Input};
use crate::hlslc::PROGRAM;
use crate::program::{Failure, VERSION};
use hlsl_mlir::FileIncludes;
use hlsl_mlir::command_line::CommandLine;

/// Writes the version, the arguments and the preprocessed source. It runs before the compilation, which may never end.
pub(crate) fn write(path: &str, arguments: &[String], command: &CommandLine, input: &Input) -> Result<(), Failure> {
    let heading = format!("// {PROGRAM} {VERSION}\n// arguments: {arguments:?}\n");
    // If it is the preprocessor that fails, the main file is the best that can be had.
    let preprocessed = hlsl_mlir::preprocess(input.source(), &command.settings, &mut FileIncludes);
    let source = preprocessed.as_ref().map_or(&input.contents, |output| &output.bytes);
    let headers = preprocessed.iter().flat_map(|output| &output.dependencies).map(|header| header.path.as_str());
    let inputs: Vec<_> = headers.chain([input.name.as_str()]).collect();
    files::write_together(&[(path, [heading.as_bytes(), source].concat())], &inputs)
}
