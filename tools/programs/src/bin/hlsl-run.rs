//! Compiles a compute shader, runs it on Vulkan and prints what it wrote.

use clap::Parser;
use hlsl_mlir::{FileIncludes, Source};
use hlsl_runner::Script;
use hlsl_tools::files::{self, STANDARD_STREAM};
use hlsl_tools::{Failure, VERSION, parse_own_arguments, read_command_line, report};
use std::process::ExitCode;

const PROGRAM: &str = "hlsl-run";

/// What comes before the user's flags. The shifts keep `t0`, `u0`, `b0` and `s0` from sharing a binding.
const DEFAULT_FLAGS: &str =
    "-spirv -T cs_6_8 -fspv-target-env=vulkan1.2 -fvk-t-shift 128 all -fvk-u-shift 256 all -fvk-s-shift 384 all";

/// Compiles a compute shader, runs it on Vulkan and prints each resource that it can write.
#[derive(Parser)]
#[command(name = PROGRAM, version = VERSION, after_help = "\
The data is in the shader's comments, or in the file of --data:
  // hlsl-run: Input = 1 2.5 -3 4
  // hlsl-run: Output = 0*4
  // hlsl-run: dispatch 2 1 1

It also takes the flags of 'hlslc --help'. The profile is cs_6_8 unless -T says otherwise.")]
struct Arguments {
    /// Read the data from this file, and not from the shader's comments
    #[arg(long, value_name = "FILE")]
    data: Option<String>,
    /// Name the device on standard error
    #[arg(long)]
    print_device: bool,
    /// The shader, or - for standard input
    input: String,
}

/// Prints an error or a warning of the runner, with the line of `data` that it is about.
fn report_at(data: Source<'_>, severity: &str, error: &hlsl_runner::Error) {
    let Some((line, column)) = error.place else { return report(format_args!("{PROGRAM}: {severity}: {error}")) };
    let text = String::from_utf8_lossy(data.contents);
    let text = text.lines().nth(line - 1).unwrap_or_default();
    report(format_args!("{}:{line}:{column}: {severity}: {error}\n{text}\n{:>column$}", data.name, "^"));
}

fn run(arguments: Vec<String>) -> Result<(), Failure> {
    let Some((arguments, flags)) = parse_own_arguments::<Arguments>(PROGRAM, &arguments)? else { return Ok(()) };
    let flags: Vec<_> = DEFAULT_FLAGS.split(' ').map(str::to_owned).chain(flags).collect();
    let command = read_command_line(PROGRAM, &flags)?;
    let shader = files::read(&arguments.input)?;
    let file = arguments.data.as_deref().map(files::read).transpose()?;

    let data = file.as_ref().unwrap_or(&shader).source();
    let fail = |error| {
        report_at(data, "error", &error);
        Failure::Reported
    };
    let parse = if file.is_some() { Script::parse } else { Script::from_comments };
    let script = parse(&String::from_utf8_lossy(data.contents)).map_err(fail)?;

    let output = hlsl_mlir::compile(shader.source(), &command.settings, &mut FileIncludes)?;
    output.warnings.iter().for_each(report);
    if let Some(path) = &command.output {
        files::write(path, &output.bytes)?;
    }
    let words: Vec<_> = output.bytes.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes)).collect();
    let outcome = hlsl_runner::run(&words, &script).map_err(fail)?;
    outcome.warnings.iter().for_each(|warning| report_at(data, "warning", warning));
    if arguments.print_device {
        report(format_args!("{PROGRAM}: running on {}", outcome.device));
    }
    files::write(STANDARD_STREAM, outcome.results.as_bytes())
}

fn main() -> ExitCode {
    hlsl_tools::main(PROGRAM, run)
}
