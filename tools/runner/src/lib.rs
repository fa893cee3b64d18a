//! Runs a SPIR-V compute shader on Vulkan, with data from a few readable lines.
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
mod format;
mod job;
mod number;
mod reflect;
mod script;
mod vulkan;

pub use script::Script;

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
pub struct Outcome {
    /// The name of the device.
    pub device: String,
    /// A line for each resource that the shader can write, in the script's order and syntax.
    pub results: String,
    /// The statements that name nothing in the module. The optimiser removes unused resources, so this is no error.
    pub warnings: Vec<Error>,
}

/// Runs the compute entry point of `module` once. The module must be valid: drivers do not check it.
pub fn run(module: &[u32], script: &Script) -> Result<Outcome, Error> {
    let shader = reflect::Shader::read(module)?;
    let mut job = job::Job::new(&shader, script)?;
    let device = vulkan::dispatch(module, &shader, &mut job)?;
    Ok(Outcome { device, results: job.results(), warnings: job.warnings })
}
