//! Runs a compute shader, or draws with a vertex and a pixel shader, on Vulkan and with data from a few readable lines.
//!
//! ```text
//! dispatch 2
//! Input  = 1.5 2 3 4
//! Output = uint 0*8
//! ```
//!
//! A [`Script`] names resources as the HLSL does. Their bindings, descriptor kinds and layouts are read from the
//! module. `docs/hlsl-run.md` describes the format.

mod contents;
mod drawing;
mod format;
mod job;
mod number;
mod picture;
mod reflect;
mod script;
mod vulkan;

pub use picture::Picture;
pub use script::Script;

use hlsl_language::Stage;
use job::{Job, Work};
use reflect::Shader;

/// Something wrong with a script, a module or the device.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// The line and column in the script's text, counted from 1, where it has one.
    pub place: Option<(usize, usize)>,
    pub message: String,
}

impl Error {
    fn new(message: impl Into<String>) -> Self {
        Self { place: None, message: message.into() }
    }
}

/// What a run gave.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The name of the device.
    pub device: String,
    /// A line for each resource that the shader can write, in the script's order and syntax.
    pub results: String,
    /// The same for each render target that the script names.
    pub targets: String,
    /// The first render target, if it has the format `rgba8`.
    pub picture: Option<Picture>,
    /// The statements that name nothing in the module. The optimiser removes unused resources, so this is no error.
    pub warnings: Vec<Error>,
}

/// Runs the compute entry point of `module` once. The module must be valid: drivers do not check it.
pub fn run(module: &[u32], script: &Script) -> Result<Outcome, Error> {
    run_in_order(&[Step { module: module.to_vec(), groups: None }], script)
}

/// One dispatch of several.
#[derive(Clone, Debug)]
pub struct Step {
    pub module: Vec<u32>,
    /// Without any, the script decides.
    pub groups: Option<[u32; 3]>,
}

/// Runs compute shaders one after another. Each finds in a resource what the last left in that of the same name.
pub fn run_in_order(steps: &[Step], script: &Script) -> Result<Outcome, Error> {
    if let Some(word) = &script.drawing_word {
        return Err(word.error(format!("'{}' is for drawing, and this is a compute shader", word.text)));
    }
    let mut shaders = Vec::new();
    for step in steps {
        let mut shader = Shader::read(&step.module, Stage::Compute)?;
        script.apply_declarations(&mut shader.variables);
        shaders.push([shader]);
    }
    let mut done = None::<(Job<'_>, String)>;
    for (step, shaders) in steps.iter().zip(&shaders) {
        let mut job = Job::new(&shaders[0].variables, script)?;
        let earlier = done.map(|(earlier, _)| job.take_over(earlier));
        let device =
            vulkan::execute(shaders, &mut job, Work::Dispatch(step.groups.or(script.groups).unwrap_or([1; 3])))?;
        job.add(earlier.unwrap_or_default());
        done = Some((job, device));
    }
    done.map(|(job, device)| job.outcome(device)).ok_or_else(|| Error::new("there is nothing to run"))
}

/// Draws a list of triangles once, with Direct3D's conventions. The modules must be valid.
pub fn draw(vertex: &[u32], pixel: &[u32], script: &Script) -> Result<Outcome, Error> {
    if script.groups.is_some() {
        return Err(Error::new("'dispatch' is for compute shaders; use 'draw' and 'screen'"));
    }
    let shaders = [Shader::read(vertex, Stage::Vertex)?, Shader::read(pixel, Stage::Pixel)?];
    let mut variables = drawing::variables(&shaders)?;
    script.apply_declarations(&mut variables);
    let mut job = Job::new(&variables, script)?;
    let work = drawing::work(&job, script)?;
    let device = vulkan::execute(&shaders, &mut job, work)?;
    Ok(job.outcome(device))
}
