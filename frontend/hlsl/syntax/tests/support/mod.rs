//! Sources that live in memory.

use hlsl_language::{Options, SourceOptions};
use hlsl_syntax::warning::Level;
use hlsl_syntax::{Diagnostics, Includes, Input, SourceMap};
use std::io;

/// The first file is the main one.
pub struct Files<'f>(pub &'f [(&'f str, &'f str)]);

impl Includes for Files<'_> {
    fn read(&mut self, path: &str) -> io::Result<Vec<u8>> {
        let file = self.0.iter().find(|(name, _)| *name == path);
        file.map(|(_, text)| text.as_bytes().to_vec()).ok_or(io::ErrorKind::NotFound.into())
    }
}

/// Runs a phase, and returns its result with the rendered diagnostics.
pub fn run<T>(
    (name, bytes): (&str, &[u8]),
    source_options: &SourceOptions,
    phase: impl FnOnce(Input<'_>, &mut SourceMap, &mut Diagnostics) -> T,
) -> (T, String) {
    let (mut sources, mut diagnostics) = (SourceMap::default(), Diagnostics::default());
    let result = phase(
        Input { name, bytes, source_options, options: &Options::default(), end_step: &|_| {} },
        &mut sources,
        &mut diagnostics,
    );
    let shown = diagnostics.iter().filter(|diagnostic| sources.pragma_level(diagnostic) != Some(Level::Ignored));
    (result, shown.map(|diagnostic| sources.explain(diagnostic).render(Default::default()) + "\n").collect())
}

/// The first line of each error and warning.
pub fn headlines(rendered: &str) -> Vec<&str> {
    rendered.lines().filter(|line| line.contains("error: ") || line.contains("warning: ")).collect()
}
