//! The passes of a graph, as MLIR's driver runs them.

use super::counts::Counts;
use super::flags::Flags;
use super::report::Step;
use crate::program::report;
use hlsl_ir::opt::Passes;
use hlsl_ir::{Error, Module, Result};
use hlsl_mlir::language::{Keyword, Options};
use hlsl_pass_graph::{Facts, Goal, Lowering, PassGraph};
use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

pub struct GraphPasses {
    pub graph: PassGraph,
    pub flags: Flags,
    /// For the report.
    pub steps: RefCell<Vec<Step>>,
}

/// A stray line outside `module {…}` makes MLIR's parser wrap the whole shader in a second module.
fn options_of(module: Module<'_>) -> Result<Options> {
    match module.body().ops().find(|op| op.name() == "builtin.module") {
        Some(inner) => Err(Error::new(inner.location(), "a shader's module cannot hold another module")),
        None => hlsl_dialect::options(module),
    }
}

impl GraphPasses {
    pub fn new(graph: PassGraph, flags: Flags) -> Self {
        Self { graph, flags, steps: RefCell::default() }
    }
}

impl Passes for GraphPasses {
    fn describe(&self) -> Vec<(&'static str, &'static str)> {
        self.graph.passes().iter().map(|pass| (pass.name, pass.summary)).collect()
    }

    fn run(&self, pass: usize, module: Module<'_>) -> Result {
        let (pass, options, mut steps) = (&self.graph.passes()[pass], options_of(module)?, self.steps.borrow_mut());
        let reports = self.flags.report.is_some();
        if reports && steps.is_empty() {
            steps.push(Step::input(module));
        }
        let before = self.flags.print_counts.then(|| Counts::of(module));
        let mut time = Default::default();
        let run = || {
            self.graph.check_around(pass, module, &options, || {
                let start = Instant::now();
                (pass.run)(module, &options).inspect(|()| time = start.elapsed())
            })
        };
        // The driver would catch a panic too, but could not name the pass.
        let outcome =
            catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|payload| Err(Error::from_panic(pass.name, &*payload)));
        if reports {
            steps.push(Step::after(pass, time, outcome.as_ref().map(|()| module)));
        }
        if let (Some(before), Ok(())) = (before, &outcome) {
            report(before.compare(pass.name, &Counts::of(module)));
        }
        outcome
    }

    fn plan(&self, goal: &str, module: Module<'_>) -> Result<Vec<usize>> {
        let refuse = |text: String| Error::new(module.location(), text);
        let lowering = Lowering::from_word(goal).ok_or_else(|| refuse(format!("'{goal}' is not a goal")))?;
        let mut options = options_of(module)?;
        let goal = Goal { lowering, optimization: options.optimization };
        let plan = self.graph.plan(Facts::of(module)?, goal).map_err(|error| refuse(error.to_string()))?;
        if self.flags.explain {
            self.graph.explain(&plan, goal).iter().for_each(report);
        }
        // The goal overrides the module's target, so that one `resource` module can go to either.
        if let Some(target) = lowering.target().filter(|&target| target != options.target) {
            options.target = target;
            hlsl_dialect::set_options(module, &options);
        }
        let place = |name| self.graph.passes().iter().position(|pass| pass.name == name);
        Ok(plan.iter().filter_map(|planned| place(planned.name)).collect())
    }
}
