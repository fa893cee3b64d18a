//! `hlsl-run`: compiles shaders, runs them on Vulkan, and prints or saves what they wrote.

mod compiler;
mod dxil;

use crate::files::{self, STANDARD_STREAM};
use crate::program::{Failure, VERSION, parse_own_arguments, read_settings, report};
use clap::Parser;
use compiler::{Compiler, is_compiled, is_ir, is_wgsl};
use hlsl_mlir::language::Stage;
use hlsl_mlir::object::Container;
use hlsl_mlir::reflection::Reflection;
use hlsl_mlir::{Extension, Settings, Source};
use hlsl_runner::{Picture, Script, Step};

pub const PROGRAM: &str = "hlsl-run";

/// What comes before the user's flags. The shifts keep `t0`, `u0`, `b0` and `s0` from sharing a binding.
const DEFAULT_FLAGS: &str =
    "-spirv -fspv-target-env=vulkan1.2 -fvk-t-shift 128 all -fvk-u-shift 256 all -fvk-s-shift 384 all";

/// Runs a compute shader or draws with a pixel shader, on Vulkan, and prints each resource that it can write.
#[derive(Parser)]
#[command(name = PROGRAM, version = VERSION, after_help = "\
The data is in the shader's comments, or in the file of --data:
  // hlsl-run: Input = 1 2.5 -3 4
  // hlsl-run: Output = 0*4
  // hlsl-run: dispatch 2 1 1

It also takes the flags of 'hlslc --help'. Unless -T says otherwise, the profile is ps_6_8 with --png or --vertex, and
else cs_6_8. When drawing, -E names the pixel shader.")]
struct Arguments {
    /// Read the data from this file, and not from the shader's comments
    #[arg(long, value_name = "FILE")]
    data: Option<String>,
    /// Draw with this function, or this DXIL container, as the vertex shader [default: one triangle over the whole screen]
    #[arg(long, value_name = "NAME")]
    vertex: Option<String>,
    /// Save SV_Target as a picture
    #[arg(long, value_name = "FILE")]
    png: Option<String>,
    /// Fill a texture from a picture
    #[arg(long, value_name = "NAME=PNG")]
    texture: Vec<String>,
    /// Compile to DXIL, and run that
    #[arg(long)]
    through_dxil: bool,
    /// Name the device on standard error
    #[arg(long)]
    print_device: bool,
    /// The shader, as HLSL, WGSL in a .wgsl file, IR in a .mlir file, a DXIL container or SPIR-V, or - for standard input
    input: String,
    #[cfg(feature = "naga")]
    #[command(flatten)]
    pipeline: crate::webgpu::PipelineFlags,
}

/// The text of a file, with the line breaks of any system.
fn text_of(data: Source<'_>) -> String {
    String::from_utf8_lossy(data.contents).trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

/// Prints an error or a warning of the runner, with the line of `data` that it is about.
fn report_at(data: Source<'_>, severity: &str, error: &hlsl_runner::Error) {
    let Some((line, column)) = error.place else { return report(format_args!("{PROGRAM}: {severity}: {error}")) };
    let text = text_of(data);
    let text = text.lines().nth(line - 1).unwrap_or_default();
    report(format_args!("{}:{line}:{column}: {severity}: {error}\n{text}\n{:>column$}", data.name, "^"));
}

/// The stage of a container, or else the one that the flags name.
fn stage_of(shader: Source<'_>, settings: &Settings) -> Stage {
    let reflection = Container::is_one(shader.contents).then(|| Reflection::of_object(shader.contents).ok()).flatten();
    reflection.and_then(|reflection| reflection.profile).unwrap_or(settings.options.profile).stage
}

fn add_texture(script: &mut Script, argument: &str) -> Result<(), Failure> {
    let expected = || Failure::new(format!("invalid value '{argument}' for --texture: expected NAME=PNG"));
    let (name, path) = argument.split_once('=').ok_or_else(expected)?;
    let picture = Picture::from_png(&files::read(path)?.contents);
    script.set_texture(name, picture.map_err(|error| Failure::new(format!("cannot read '{path}': {error}")))?);
    Ok(())
}

pub fn run(arguments: &[String], extension: Extension) -> Result<(), Failure> {
    let Some((arguments, flags)) = parse_own_arguments::<Arguments>(PROGRAM, arguments)? else { return Ok(()) };
    let draws = arguments.png.is_some() || arguments.vertex.is_some();
    let profile = if draws { "-Tps_6_8" } else { "-Tcs_6_8" };
    let flags: Vec<_> = DEFAULT_FLAGS.split(' ').chain([profile]).map(str::to_owned).chain(flags).collect();
    let (mut settings, object) = read_settings(PROGRAM, &flags, extension)?;
    // The DXIL of WGSL counts on Direct3D's `SV_Position.w`.
    settings.options.vulkan.dx_position_w |= is_wgsl(&arguments.input);
    let shader = files::read(&arguments.input)?;
    let stage = stage_of(shader.source(), &settings);
    if stage != Stage::Pixel && (draws || stage != Stage::Compute) {
        return Err(Failure::new("-T must name a compute shader or, to draw, a pixel shader; see --vertex"));
    }
    let file = arguments.data.as_deref().map(files::read).transpose()?;

    let own = if is_compiled(shader.source()) { Source { contents: b"", ..shader.source() } } else { shader.source() };
    let data = file.as_ref().map_or(own, |file| file.source());
    let fail = |error| {
        report_at(data, "error", &error);
        Failure::Reported
    };
    let parse = if file.is_some() { Script::parse } else { Script::from_comments };
    let mut script = parse(&text_of(data)).map_err(fail)?;
    arguments.texture.iter().try_for_each(|argument| add_texture(&mut script, argument))?;

    let mut compiler = Compiler::new(&arguments, &settings, &mut script);
    let steps = match is_ir(shader.source()) && stage == Stage::Compute {
        true => compiler.kernels(shader.source(), &settings)?,
        false => vec![Step { module: compiler.compile(shader.source(), &settings)?, groups: None }],
    };
    let words = &steps[0].module;
    let outcome = if stage == Stage::Pixel {
        let vertex = compiler.vertex_shader(shader.source(), &settings, arguments.vertex.as_deref())?;
        hlsl_runner::draw(&vertex, words, &script)
    } else {
        hlsl_runner::run_in_order(&steps, &script)
    };
    let outcome = outcome.map_err(fail)?;
    outcome.warnings.iter().for_each(|warning| report_at(data, "warning", warning));
    if arguments.print_device {
        report(format_args!("{PROGRAM}: running on {}", outcome.device));
    }

    let mut outputs = Vec::new();
    outputs.extend(object.as_deref().map(|path| (path, words.iter().flat_map(|word| word.to_le_bytes()).collect())));
    let mut printed = outcome.results;
    match &arguments.png {
        Some(path) => {
            let picture =
                outcome.picture.ok_or_else(|| Failure::new("--png needs an SV_Target with the format rgba8"))?;
            outputs.push((path, picture.to_png().map_err(fail)?));
        }
        None => printed += &outcome.targets,
    }
    outputs.push((STANDARD_STREAM, printed.into_bytes()));
    files::write_together(&outputs, &[&shader.name, data.name])
}
