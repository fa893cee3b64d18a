//! The compiler, with DXC's command line.

use hlsl_mlir::{CommandLine, FileIncludes};
use hlsl_tools::files::{self, STANDARD_STREAM};
use hlsl_tools::{Failure, VERSION, read_command_line, report};
use std::process::ExitCode;

const PROGRAM: &str = "hlslc";

const INTRODUCTION: &str = "\
Compiles HLSL to signed DXIL or to SPIR-V.

Usage: hlslc -T PROFILE [FLAG...] -Fo OUTPUT INPUT

Flags are DXC's, and begin with - or /. As a file, - is standard input or standard output.

";

fn run(arguments: Vec<String>) -> Result<(), Failure> {
    if arguments.is_empty() {
        return Err(Failure::new("no input file; see 'hlslc --help'"));
    }
    let command = read_command_line(PROGRAM, &arguments)?;
    if command.help {
        return files::write(STANDARD_STREAM, (INTRODUCTION.to_owned() + &CommandLine::describe_flags()).as_bytes());
    }
    if command.version {
        return files::write(STANDARD_STREAM, format!("{PROGRAM} {VERSION}\n").as_bytes());
    }
    let path = command.input.as_deref().ok_or_else(|| Failure::new("no input file"))?;
    if path != STANDARD_STREAM && command.output.as_deref() == Some(path) {
        return Err(Failure::new(format!("the output would replace the input, '{path}'")));
    }
    let input = files::read(path)?;
    let output = hlsl_mlir::compile(input.source(), &command.settings, &mut FileIncludes)?;
    output.warnings.iter().for_each(report);
    match &command.output {
        Some(path) => files::write(path, &output.bytes)?,
        None if command.settings.warnings.silenced => {}
        None => {
            report(format_args!("{PROGRAM}: warning: nothing is written without -Fo; listings are not supported yet"))
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    hlsl_tools::main(PROGRAM, run)
}
