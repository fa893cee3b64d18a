//! From each kind of input to the SPIR-V that the runner takes.

use super::Arguments;
use super::dxil::Translator;
use crate::files;
use crate::program::{Failure, report_diagnostic};
use hlsl_mlir::builder::Dispatch;
use hlsl_mlir::language::{Stage, Target};
use hlsl_mlir::object::Container;
use hlsl_mlir::translate::{self, Format};
use hlsl_mlir::{FileIncludes, Output, Settings, Source};
use hlsl_runner::{Script, Step};

/// The vertex shader of a pixel shader that has none: one triangle that covers the screen.
const WHOLE_SCREEN: &str = "
void main(uint vertex : SV_VertexID, out float4 coordinate : TEXCOORD, out float4 position : SV_Position) {
  coordinate = float4((vertex << 1) & 2, vertex & 2, 0, 1);
  position = float4(coordinate.xy * float2(2, -2) + float2(-1, 1), 0, 1);
}";

const SPIRV_MAGIC: [u8; 4] = 0x0723_0203_u32.to_le_bytes();
const BYTECODE_MAGIC: &[u8] = b"ML\xefR";

pub fn is_wgsl(name: &str) -> bool {
    name.ends_with(".wgsl")
}

pub fn is_compiled(source: Source<'_>) -> bool {
    Container::is_one(source.contents) || source.contents.starts_with(&SPIRV_MAGIC)
}

pub fn is_ir(source: Source<'_>) -> bool {
    source.name.ends_with(".mlir") || source.contents.starts_with(BYTECODE_MAGIC)
}

/// Makes the SPIR-V of the shaders of one run.
pub struct Compiler<'a> {
    arguments: &'a Arguments,
    translator: Translator,
    script: &'a mut Script,
}

impl<'a> Compiler<'a> {
    pub(super) fn new(arguments: &'a Arguments, settings: &Settings, script: &'a mut Script) -> Self {
        Self { arguments, translator: Translator::new(settings), script }
    }

    pub fn compile(&mut self, source: Source<'_>, settings: &Settings) -> Result<Vec<u32>, Failure> {
        if is_compiled(source) {
            return self.words(source);
        }
        let mut settings = settings.clone();
        settings.options.target = if self.arguments.through_dxil { Target::Dxil } else { Target::Spirv };
        let output = match is_wgsl(source.name) {
            #[cfg(feature = "naga")]
            true => self.compile_wgsl(source, &settings)?,
            _ => hlsl_mlir::compile(source, &settings, &mut FileIncludes)?,
        };
        output.warnings.iter().for_each(report_diagnostic);
        self.words(Source { contents: &output.bytes, ..source })
    }

    fn format(&self) -> Format {
        if self.arguments.through_dxil { Format::Dxil } else { Format::Spirv }
    }

    /// The SPIR-V of a shader that is compiled for either target.
    fn words(&mut self, shader: Source<'_>) -> Result<Vec<u32>, Failure> {
        let words = |bytes: &[u8]| bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        Ok(match Container::is_one(shader.contents) {
            true => words(&self.translator.translate(shader, self.script)?),
            false => words(shader.contents),
        })
    }

    /// `main`, which is the default of `-E`, also stands for the only entry point of the stage.
    #[cfg(feature = "naga")]
    fn compile_wgsl(&self, source: Source<'_>, settings: &Settings) -> Result<Output, Failure> {
        let entry_point = Some(settings.source.entry_point.clone()).filter(|name| name != "main");
        let pipeline = self.arguments.pipeline.pipeline(entry_point, Some(settings.options.profile));
        Ok(translate::from_wgsl(source, &pipeline, settings, self.format())?)
    }

    /// The kernels of a module of the `hlsl` dialect or of upstream's `gpu`, in the order in which they run.
    pub fn kernels(&mut self, module: Source<'_>, settings: &Settings) -> Result<Vec<Step>, Failure> {
        let imported = import(module, settings)?;
        let module = imported.as_ref().map_or(module, |output| Source { contents: &output.bytes, ..module });
        let kernels = translate::kernels(module, settings.extension, self.format())?;
        let step = |dispatch: &Dispatch| {
            let (_, shader) =
                kernels.shaders.iter().find(|(name, _)| *name == dispatch.kernel).expect("each is compiled");
            Ok(Step { module: self.words(Source { contents: &shader.bytes, ..module })?, groups: dispatch.groups })
        };
        kernels.dispatches.iter().map(step).collect()
    }

    /// `name` is that of a function, or beside a container that of another container.
    pub fn vertex_shader(
        &mut self,
        shader: Source<'_>,
        pixel: &Settings,
        name: Option<&str>,
    ) -> Result<Vec<u32>, Failure> {
        let mut settings = pixel.clone();
        settings.options.profile.stage = Stage::Vertex;
        // The file's warnings came with the pixel shader.
        settings.warnings.silenced = true;
        match name {
            Some(path) if Container::is_one(shader.contents) => self.compile(files::read(path)?.source(), &settings),
            Some(name) => {
                name.clone_into(&mut settings.source.entry_point);
                self.compile(shader, &settings)
            }
            None => {
                settings.source = Default::default();
                self.compile(Source { name: "<whole screen>", contents: WHOLE_SCREEN.as_bytes() }, &settings)
            }
        }
    }
}

/// The `hlsl` dialect for a module of another. Only `hlsl` has entry points, and bytecode spells their name too, though
/// apart from the dialect's.
#[cfg(feature = "gpu")]
fn import(module: Source<'_>, settings: &Settings) -> Result<Option<Output>, Failure> {
    let name: &[u8] = if module.contents.starts_with(BYTECODE_MAGIC) { b"entry_point\0" } else { b"hlsl.entry_point" };
    if module.contents.windows(name.len()).any(|word| word == name) {
        return Ok(None);
    }
    Ok(Some(translate::from_gpu(module, &Default::default(), settings, Format::Ir(translate::Printing::Bytecode))?))
}

#[cfg(not(feature = "gpu"))]
fn import(_: Source<'_>, _: &Settings) -> Result<Option<Output>, Failure> {
    Ok(None)
}
