//! Translates between the IR and other formats.

use clap::{Args, Parser};
use hlsl_mlir::{CommandLine, FileIncludes, Format, Kernels, Output, Printing, Product, Selection, Source};
use hlsl_tools::files::{self, STANDARD_STREAM};
use hlsl_tools::{Failure, VERSION, parse_own_arguments, read_command_line};
use serde_json::json;
use std::path::Path;
use std::process::ExitCode;

const PROGRAM: &str = "hlsl-translate";

/// Translates HLSL and other inputs to the IR, and the IR to DXIL, LLVM IR or SPIR-V.
#[derive(Parser)]
#[command(name = PROGRAM, version = VERSION, after_help = "\
An import also takes the flags of 'hlslc --help'. Any but --import-hlsl may be given together with an export:
  hlsl-translate --import-dxil --export-spirv -fvk-t-shift 16 all shader.dxil -o shader.spv")]
#[command(group = clap::ArgGroup::new("translation").required(true).multiple(true))]
struct Arguments {
    #[command(flatten)]
    import: Import,
    #[command(flatten)]
    export: Export,
    /// Export each compute entry point as a shader of its own, into a folder with kernels.json
    #[arg(long, value_name = "FOLDER", requires = "Export", conflicts_with = "output")]
    kernels: Option<String>,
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
    #[cfg(feature = "naga")]
    #[command(flatten)]
    pipeline: hlsl_tools::webgpu::PipelineFlags,
}

#[derive(Args, Default, PartialEq)]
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
    /// Read gpu.func kernels in upstream MLIR
    #[cfg(feature = "gpu")]
    #[arg(long, group = "translation")]
    import_gpu: bool,
    /// Read WGSL
    #[cfg(feature = "naga")]
    #[arg(long, group = "translation")]
    import_wgsl: bool,
    /// Read a SPIR-V binary
    #[cfg(feature = "naga")]
    #[arg(long, group = "translation")]
    import_spirv: bool,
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
        let product = match self.format() {
            _ if self.kernels.is_some() => Product::Ir(Printing::Bytecode),
            Some(format) => Product::Exported(format),
            None => Product::Ir(self.printing()),
        };
        let (file, options) = (files::read(&self.input)?, &settings.options);
        let kernel = has("E").then(|| settings.source.entry_point.clone());
        let selection = &Selection { profile: has("T").then_some(options.profile), kernel };
        let output = match self.import {
            Import { import_dxil: true, .. } => hlsl_mlir::translate_dxil(file.source(), options, product),
            Import { import_llvm: true, .. } => hlsl_mlir::translate_llvm(file.source(), selection, options, product),
            #[cfg(feature = "gpu")]
            Import { import_gpu: true, .. } => hlsl_mlir::translate_gpu(file.source(), selection, options, product),
            #[cfg(feature = "naga")]
            Import { import_wgsl: true, .. } => {
                hlsl_mlir::webgpu::translate_wgsl(file.source(), &self.pipeline.pipeline(selection), options, product)
            }
            #[cfg(feature = "naga")]
            Import { import_spirv: true, .. } => {
                let (words, pipeline) = (hlsl_tools::dxil::words(&file.contents), self.pipeline.pipeline(selection));
                hlsl_mlir::webgpu::translate_spirv(file.source().name, &words, &pipeline, options, product)
            }
            _ => hlsl_mlir::import(file.source(), &settings, &mut FileIncludes, self.printing()),
        };
        Ok((output?, named.object))
    }
}

/// Writes a shader for each kernel of a module, and then their list.
fn write_kernels(module: Source<'_>, format: Format, folder: &Path) -> Result<(), Failure> {
    let extension = match format {
        Format::Dxil => "dxil",
        Format::Spirv => "spv",
        _ => return Err(Failure::new("--kernels needs --export-dxil or --export-spirv")),
    };
    let Kernels { shaders, dispatches, .. } = hlsl_mlir::export_kernels(module, format)?;
    if let Some((name, _)) = shaders.iter().find(|(name, _)| name.contains(['/', '\\'])) {
        return Err(Failure::new(format!("the kernel '{name}' cannot give its name to a file")));
    }
    files::create_folder(folder)?;
    let mut kernels = Vec::new();
    for (name, shader) in &shaders {
        let (file, reflection) = (format!("{name}.{extension}"), shader.reflection());
        files::update(&folder.join(&file), || &*shader.bytes)?;
        let reflection = reflection.map_err(|error| Failure::new(format!("'{file}': {error}")))?;
        kernels.push(json!({ "name": name, "file": file, "reflection": reflection }));
    }
    let dispatches: Vec<_> =
        dispatches.iter().map(|run| json!({ "kernel": run.kernel, "groups": run.groups })).collect();
    let list = format!("{:#}\n", json!({ "version": 1, "kernels": kernels, "dispatches": dispatches }));
    files::update(&folder.join("kernels.json"), || list.as_bytes())
}

fn run(arguments: Vec<String>) -> Result<(), Failure> {
    let Some((arguments, flags)) = parse_own_arguments::<Arguments>(PROGRAM, &arguments)? else { return Ok(()) };
    #[cfg(feature = "naga")]
    if arguments.pipeline != Default::default() && !(arguments.import.import_wgsl || arguments.import.import_spirv) {
        return Err(Failure::new("the flags of a pipeline are for --import-wgsl and --import-spirv"));
    }
    let (output, path) = match (arguments.format().filter(|_| arguments.import == Import::default()), flags.first()) {
        (None, _) => arguments.import(&flags)?,
        (Some(_), None) if arguments.kernels.is_some() => (files::read(&arguments.input)?.contents.into(), None),
        (Some(format), None) => (hlsl_mlir::export(files::read(&arguments.input)?.source(), format)?, None),
        (Some(_), Some(flag)) => {
            return Err(Failure::new(format!("'{flag}' is for an import; an export takes its options from the IR")));
        }
    };
    output.warnings.iter().for_each(hlsl_tools::report_diagnostic);
    match arguments.kernels.as_ref().zip(arguments.format()) {
        Some((folder, format)) => {
            write_kernels(Source { name: &arguments.input, contents: &output.bytes }, format, folder.as_ref())
        }
        None => files::write(arguments.output.or(path).as_deref().unwrap_or(STANDARD_STREAM), &output.bytes),
    }
}

fn main() -> ExitCode {
    hlsl_tools::main(PROGRAM, run)
}
