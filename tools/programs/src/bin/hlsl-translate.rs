//! Translates between the IR and other formats.

use clap::{Args, Parser};
use hlsl_mlir::{CommandLine, FileIncludes, Format, Printing};
use hlsl_tools::files::{self, STANDARD_STREAM};
use hlsl_tools::{Failure, VERSION, parse_own_arguments, read_command_line, report};
use std::process::ExitCode;

const PROGRAM: &str = "hlsl-translate";

/// Translates HLSL to the hlsl dialect, and lowered IR to DXIL, LLVM IR or SPIR-V.
#[derive(Parser)]
#[command(name = PROGRAM, version = VERSION, after_help = "--import-hlsl also takes the flags of 'hlslc --help'.")]
struct Arguments {
    #[command(flatten)]
    translation: Translation,
    /// Print the place in the source of each imported operation
    #[arg(long)]
    mlir_print_debuginfo: bool,
    /// Write the imported module as bytecode
    #[arg(long)]
    emit_bytecode: bool,
    /// The output file [default: standard output]
    #[arg(short, value_name = "FILE")]
    output: Option<String>,
    /// The input file, or - for standard input
    #[arg(default_value = STANDARD_STREAM)]
    input: String,
}

#[derive(Args)]
#[group(required = true, multiple = false)]
struct Translation {
    /// HLSL to the hlsl dialect
    #[arg(long)]
    import_hlsl: bool,
    /// The dx dialect to the text of an LLVM module
    #[arg(long)]
    export_llvm: bool,
    /// The dx dialect to a signed DXIL container
    #[arg(long)]
    export_dxil: bool,
    /// The spirv dialect to a SPIR-V binary
    #[arg(long)]
    export_spirv: bool,
}

impl Arguments {
    fn export(&self) -> Option<Format> {
        let Translation { export_llvm, export_dxil, export_spirv, .. } = self.translation;
        let formats = [(export_llvm, Format::Llvm), (export_dxil, Format::Dxil), (export_spirv, Format::Spirv)];
        formats.into_iter().find_map(|(chosen, format)| chosen.then_some(format))
    }

    fn printing(&self) -> Printing {
        match (self.emit_bytecode, self.mlir_print_debuginfo) {
            (true, _) => Printing::Bytecode,
            (false, true) => Printing::TextWithLocations,
            (false, false) => Printing::Text,
        }
    }
}

fn run(arguments: Vec<String>) -> Result<(), Failure> {
    let Some((arguments, flags)) = parse_own_arguments::<Arguments>(PROGRAM, &arguments)? else { return Ok(()) };
    let mut path = arguments.output.clone();
    let output = if let Some(format) = arguments.export() {
        if let Some(flag) = flags.first() {
            return Err(Failure::new(format!(
                "'{flag}' is for --import-hlsl; an export takes its options from the IR"
            )));
        }
        hlsl_mlir::export(files::read(&arguments.input)?.source(), format)?
    } else {
        let CommandLine { settings, files: hlsl_mlir::Files { object: output, .. }, .. } =
            read_command_line(PROGRAM, &flags)?;
        path = path.or(output);
        hlsl_mlir::import(files::read(&arguments.input)?.source(), &settings, &mut FileIncludes, arguments.printing())?
    };
    output.warnings.iter().for_each(hlsl_tools::report_diagnostic);
    files::write(path.as_deref().unwrap_or(STANDARD_STREAM), &output.bytes)
}

fn main() -> ExitCode {
    hlsl_tools::main(PROGRAM, run)
}
