//! `hlsl-translate`: between the IR and other formats.

use crate::files::{self, STANDARD_STREAM};
use crate::program::{Failure, VERSION, parse_own_arguments, read_settings, report_diagnostic};
use clap::{Args, Parser};
use hlsl_mlir::command_line::CommandLine;
use hlsl_mlir::translate::{self, Format, Kernels, Printing, Selection};
use hlsl_mlir::{Extension, FileIncludes, Output, Source};
use serde_json::json;

pub const PROGRAM: &str = "hlsl-translate";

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
    pipeline: crate::webgpu::PipelineFlags,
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
    fn import(&self, flags: &[String], extension: Extension) -> Result<(Output, Option<String>), Failure> {
        let has = |name| CommandLine::without(name, flags.to_vec()) != flags;
        if self.import.import_dxil && (has("T") || has("E")) {
            return Err(Failure::new("a container states its own profile and entry point, so it takes no -T or -E"));
        }
        // Only HLSL needs a profile. For the others, the newest lets every flag pass.
        let profile = (!self.import.import_hlsl).then(|| "-Tcs_6_8".to_owned());
        let flags: Vec<_> = profile.into_iter().chain(flags.iter().cloned()).collect();
        let (settings, named) = read_settings(PROGRAM, &flags, extension)?;
        let format = match self.kernels {
            Some(_) => Format::Ir(Printing::Bytecode),
            None => self.format().unwrap_or(Format::Ir(self.printing())),
        };
        let mut selection = Selection::default();
        selection.profile = has("T").then_some(settings.options.profile);
        selection.kernel = has("E").then(|| settings.source.entry_point.clone());
        #[cfg(feature = "naga")]
        let pipeline = self.pipeline.pipeline(selection.kernel.clone(), selection.profile);

        let file = files::read(&self.input)?;
        let (source, settings) = (file.source(), &settings);
        let output = match self.import {
            Import { import_dxil: true, .. } => translate::from_dxil(source, settings, format),
            Import { import_llvm: true, .. } => translate::from_llvm(source, &selection, settings, format),
            #[cfg(feature = "gpu")]
            Import { import_gpu: true, .. } => translate::from_gpu(source, &selection, settings, format),
            #[cfg(feature = "naga")]
            Import { import_wgsl: true, .. } => translate::from_wgsl(source, &pipeline, settings, format),
            #[cfg(feature = "naga")]
            Import { import_spirv: true, .. } => translate::from_spirv(source, &pipeline, settings, format),
            _ => translate::from_hlsl(source, settings, &mut FileIncludes, format),
        };
        Ok((output?, named))
    }
}

/// Writes a shader for each kernel of a module, and their list. A file that would not change is not touched.
fn write_kernels(module: Source<'_>, extension: Extension, format: Format, folder: &str) -> Result<(), Failure> {
    let ending = match format {
        Format::Dxil => "dxil",
        Format::Spirv => "spv",
        _ => return Err(Failure::new("--kernels needs --export-dxil or --export-spirv")),
    };
    let Kernels { shaders, dispatches, .. } = translate::kernels(module, extension, format)?;
    if let Some((name, _)) = shaders.iter().find(|(name, _)| name.contains(['/', '\\'])) {
        return Err(Failure::new(format!("the kernel '{name}' cannot give its name to a file")));
    }
    let (mut kernels, mut outputs) = (Vec::new(), Vec::new());
    for (name, shader) in shaders {
        let (file, reflection) = (format!("{name}.{ending}"), shader.reflection());
        let reflection = reflection.map_err(|error| Failure::new(format!("'{file}': {error}")))?;
        kernels.push(json!({ "name": name, "file": file, "reflection": reflection }));
        outputs.push((format!("{folder}/{file}"), shader.bytes));
    }
    let dispatches: Vec<_> =
        dispatches.iter().map(|run| json!({ "kernel": run.kernel, "groups": run.groups })).collect();
    let list = format!("{:#}\n", json!({ "version": 1, "kernels": kernels, "dispatches": dispatches }));
    outputs.push((format!("{folder}/kernels.json"), list.into_bytes()));
    outputs.retain(|(path, contents)| !files::has_contents(path.as_ref(), &contents[..]));
    files::create_folder(folder.as_ref())?;
    files::write_together(&outputs, &[module.name])
}

pub fn run(arguments: &[String], extension: Extension) -> Result<(), Failure> {
    let Some((arguments, flags)) = parse_own_arguments::<Arguments>(PROGRAM, arguments)? else { return Ok(()) };
    #[cfg(feature = "naga")]
    if arguments.pipeline != Default::default() && !(arguments.import.import_wgsl || arguments.import.import_spirv) {
        return Err(Failure::new("the flags of a pipeline are for --import-wgsl and --import-spirv"));
    }
    let kernels = arguments.kernels.as_deref().zip(arguments.format());
    let (output, named) = match arguments.format().filter(|_| arguments.import == Import::default()) {
        None => arguments.import(&flags, extension)?,
        Some(format) => {
            if let Some(flag) = flags.first() {
                return Err(Failure::new(format!(
                    "'{flag}' is for an import; an export takes its options from the IR"
                )));
            }
            let module = files::read(&arguments.input)?;
            if let Some((folder, _)) = kernels {
                return write_kernels(module.source(), extension, format, folder);
            }
            (translate::from_ir(module.source(), extension, format)?, None)
        }
    };
    output.warnings.iter().for_each(report_diagnostic);
    if let Some((folder, format)) = kernels {
        let module = Source { name: &arguments.input, contents: &output.bytes };
        return write_kernels(module, extension, format, folder);
    }
    let headers = output.dependencies.iter().map(|header| header.path.as_str());
    let inputs: Vec<_> = headers.chain([arguments.input.as_str()]).collect();
    let path = arguments.output.as_deref().or(named.as_deref()).unwrap_or(STANDARD_STREAM);
    files::write_together(&[(path, &output.bytes)], &inputs)
}
