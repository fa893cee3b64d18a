//! Translates between the IR and other formats.

use clap::{Args, Parser};
use hlsl_mlir::{CommandLine, FileIncludes, Format, Output, Printing, Product, Selection};
use hlsl_tools::files::{self, STANDARD_STREAM};
use hlsl_tools::{Failure, VERSION, parse_own_arguments, read_command_line};
use std::process::ExitCode;

const PROGRAM: &str = "hlsl-translate";

/// Translates HLSL, DXIL and LLVM IR to the IR, and the IR to DXIL, LLVM IR or SPIR-V.
#[derive(Parser)]
#[command(name = PROGRAM, version = VERSION, after_help = "\
An import also takes the flags of 'hlslc --help'. --import-dxil and --import-llvm may be given together with an export:
  hlsl-translate --import-dxil --export-spirv -fvk-t-shift 16 all shader.dxil -o shader.spv")]
#[command(group = clap::ArgGroup::new("translation").required(true).multiple(true))]
struct Arguments {
    #[command(flatten)]
    import: Import,
    #[command(flatten)]
    export: Export,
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
#[group(multiple = false)]
struct Import {
    /// Read HLSL
    #[arg(long, group = "translation", conflicts_with = "Export")]
    import_hlsl: bool,
    /// Read a DXIL container
    #[arg(long, group = "translation")]
    import_dxil: bool,
    /// Read compute kernels in LLVM IR, as text or bitcode
    #[arg(long, group = "translation")]
    import_llvm: bool,
}

#[derive(Args)]
#[group(multiple = false)]
struct Export {
    /// Write the text of the LLVM module that goes into a DXIL container
    #[arg(long, group = "translation")]
    export_llvm: bool,
    /// Write a signed DXIL container
    #[arg(long, group = "translation")]
    export_dxil: bool,
    /// Write a SPIR-V binary
    #[arg(long, group = "translation")]
    export_spirv: bool,
}

impl Arguments {
    fn format(&self) -> Option<Format> {
        let Export { export_llvm, export_dxil, export_spirv } = self.export;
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

    /// Gives the output, and the file that `-Fo` names.
    fn import(&self, flags: &[String]) -> Result<(Output, Option<String>), Failure> {
        let has = |name| flags.iter().any(|flag| flag.get(1..2) == Some(name));
        if self.import.import_dxil && (has("T") || has("E")) {
            return Err(Failure::new("a container states its own profile and entry point, so it takes no -T or -E"));
        }
        let profile = (!self.import.import_hlsl).then(|| "-Tcs_6_8".to_owned());
        let flags: Vec<_> = profile.into_iter().chain(flags.iter().cloned()).collect();
        let CommandLine { settings, files: named, .. } = read_command_line(PROGRAM, &flags)?;
        let (file, product) =
            (files::read(&self.input)?, self.format().map_or(Product::Ir(self.printing()), Product::Exported));
        let output = if self.import.import_dxil {
            hlsl_mlir::translate_dxil(file.source(), &settings.options, product)
        } else if self.import.import_llvm {
            let (profile, kernel) =
                (has("T").then_some(settings.options.profile), has("E").then_some(settings.source.entry_point));
            hlsl_mlir::translate_llvm(file.source(), &Selection { profile, kernel }, &settings.options, product)
        } else {
            hlsl_mlir::import(file.source(), &settings, &mut FileIncludes, self.printing())
        };
        Ok((output?, named.object))
    }
}

fn run(arguments: Vec<String>) -> Result<(), Failure> {
    let Some((arguments, flags)) = parse_own_arguments::<Arguments>(PROGRAM, &arguments)? else { return Ok(()) };
    let Import { import_hlsl, import_dxil, import_llvm } = arguments.import;
    let (output, path) =
        match (arguments.format().filter(|_| !(import_hlsl || import_dxil || import_llvm)), flags.first()) {
            (None, _) => arguments.import(&flags)?,
            (Some(format), None) => (hlsl_mlir::export(files::read(&arguments.input)?.source(), format)?, None),
            (Some(_), Some(flag)) => {
                return Err(Failure::new(format!(
                    "'{flag}' is for an import; an export takes its options from the IR"
                )));
            }
        };
    output.warnings.iter().for_each(hlsl_tools::report_diagnostic);
    files::write(arguments.output.or(path).as_deref().unwrap_or(STANDARD_STREAM), &output.bytes)
}

fn main() -> ExitCode {
    hlsl_tools::main(PROGRAM, run)
}
