//! Runs passes on IR, as `mlir-opt` does.

use hlsl_ir::opt::{Driver, Passes};
use hlsl_ir::{Error, Module};
use hlsl_mlir::language::{Keyword, Options};
use hlsl_mlir::pipeline::{self, DIALECTS};
use hlsl_pass_graph::{Facts, Goal, Lowering, PassGraph};
use hlsl_tools::files::{self, STANDARD_STREAM};
use hlsl_tools::{Failure, VERSION};
use std::process::ExitCode;

const PROGRAM: &str = "hlsl-opt";

struct GraphPasses(PassGraph);

/// A stray line outside `module {…}` makes MLIR's parser wrap the whole shader in a second module.
fn options_of(module: Module<'_>) -> hlsl_ir::Result<Options> {
    match module.body().ops().find(|op| op.name() == "builtin.module") {
        Some(inner) => Err(Error::new(inner.location(), "a shader's module cannot hold another module")),
        None => hlsl_dialect::options(module),
    }
}

impl Passes for GraphPasses {
    fn describe(&self) -> Vec<(&'static str, &'static str)> {
        self.0.passes().iter().map(|pass| (pass.name, pass.summary)).collect()
    }

    fn run(&self, pass: usize, module: Module<'_>) -> hlsl_ir::Result {
        let pass = &self.0.passes()[pass];
        pipeline::guard(pass.name, || self.0.run_checked(pass, module, &options_of(module)?))
    }

    fn plan(&self, goal: &str, module: Module<'_>) -> hlsl_ir::Result<Vec<usize>> {
        let refuse = |text: String| Error::new(module.location(), text);
        let lowering = Lowering::from_word(goal).ok_or_else(|| refuse(format!("'{goal}' is not a goal")))?;
        let mut options = options_of(module)?;
        let goal = Goal { lowering, optimization: options.optimization };
        let plan = self.0.plan(Facts::of(module)?, goal).map_err(|error| refuse(error.to_string()))?;
        // The goal overrides the module's target, so that one `resource` module can go to either.
        if let Some(target) = lowering.target().filter(|&target| target != options.target) {
            options.target = target;
            hlsl_dialect::set_options(module, &options);
        }
        Ok(plan
            .iter()
            .filter_map(|planned| self.0.passes().iter().position(|pass| pass.name == planned.name))
            .collect())
    }
}

fn run(mut arguments: Vec<String>) -> Result<(), Failure> {
    arguments.insert(0, PROGRAM.to_owned());
    let passes = Box::leak(Box::new(GraphPasses(pipeline::graph())));
    let driver = Driver::new(&arguments, format!("{PROGRAM} {VERSION}").leak(), DIALECTS, passes);
    if driver.print_pass_graph {
        return files::write(&driver.output, passes.0.to_dot().as_bytes());
    }
    let input = driver.input.as_deref().map(files::read).transpose()?.unwrap_or_default();
    match driver.run(&input.name, &input.contents) {
        Ok(output) => files::write(&driver.output, &output),
        Err(output) if driver.output == STANDARD_STREAM => {
            files::write(&driver.output, &output).and(Err(Failure::Reported))
        }
        Err(_) => Err(Failure::Reported),
    }
}

fn main() -> ExitCode {
    hlsl_tools::main(PROGRAM, |arguments| pipeline::on_large_stack(|| run(arguments)))
}
