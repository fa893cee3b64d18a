//! `hlsl-opt`: MLIR's driver with the passes of the graph, and what it can tell about them.

mod counts;
mod flags;
mod passes;
mod report;

use crate::files::{self, STANDARD_STREAM};
use crate::program::{Failure, VERSION};
use flags::Flags;
use hlsl_ir::opt::Driver;
use hlsl_mlir::Extension;
use passes::GraphPasses;

pub const PROGRAM: &str = "hlsl-opt";

pub fn run(arguments: Vec<String>, extension: Extension) -> Result<(), Failure> {
    let (flags, mut arguments) = Flags::take(arguments)?;
    arguments.insert(0, PROGRAM.to_owned());
    let graph = extension.graph().without(&flags.disabled).map_err(|error| Failure::new(error.to_string()))?;
    let passes = &*Box::leak(Box::new(GraphPasses::new(graph, flags)));
    let driver =
        Driver::new(&arguments, format!("{PROGRAM} {VERSION}").leak(), flags::HELP, extension.dialects(), passes);
    if passes.flags.print_graph {
        return files::write(&driver.output, passes.graph.to_dot().as_bytes());
    }
    if passes.flags.print_passes {
        return files::write(&driver.output, passes.graph.describe().as_bytes());
    }
    let input = driver.input.as_deref().map(files::read).transpose()?.unwrap_or_default();
    let outcome = driver.run(&input.name, &input.contents);
    // The report is most wanted when a pass has failed.
    if let Some(path) = &passes.flags.report {
        files::write_together(&[(path, report::page(&input, &passes.steps.borrow()))], &[&input.name])?;
    }
    // As with `mlir-opt`, the output may replace the input.
    match outcome {
        Ok(output) => files::write(&driver.output, &output),
        Err(output) if driver.output == STANDARD_STREAM => {
            files::write(&driver.output, &output).and(Err(Failure::Reported))
        }
        Err(_) => Err(Failure::Reported),
    }
}
