//! The project's dialects and passes, for programs that work on the IR themselves.

use crate::Extension;
use hlsl_ir::{DialectTable, Error, Module, OwnedModule, Result};
use hlsl_language::Options;
use hlsl_pass_graph::{Check, Facts, Goal, Pass, PassGraph};
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

pub static DIALECTS: &[&DialectTable] =
    &[&hlsl_dialect::DIALECT, &hlsl_resource_dialect::DIALECT, &hlsl_dx_dialect::DIALECT, &hlsl_spirv_dialect::DIALECT];

pub(crate) const PASSES: &[&[Pass]] =
    &[hlsl_transforms::PASSES, hlsl_to_resource::PASSES, hlsl_to_dx::PASSES, hlsl_to_spirv::PASSES];

pub(crate) const CHECKS: &[&[Check]] =
    &[hlsl_transforms::CHECKS, hlsl_to_resource::CHECKS, hlsl_to_dx::CHECKS, hlsl_to_spirv::CHECKS];

/// Address space, of which only what is touched costs memory. It holds the deepest tree that the parser accepts.
const STACK_SIZE: usize = 512 << 20;

/// Every pass, with the tests of their facts.
pub fn graph() -> PassGraph {
    Extension::NONE.graph()
}

/// Runs a step of a compilation, and turns a panic into an error that names the step.
pub fn guard<T>(step: &str, action: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(action)).unwrap_or_else(|payload| Err(Error::from_panic(step, &*payload)))
}

/// Runs recursive work on a stack of its own, since the caller's may be small. It stays on the caller's thread.
/// Calls within it use the same stack, so a loop around many compilations touches its pages only once.
pub fn on_large_stack<T>(action: impl FnOnce() -> T) -> T {
    thread_local!(static IS_ON_IT: Cell<bool> = const { Cell::new(false) });

    // Where none can be had, the caller's stack still holds any ordinary shader.
    let stack = (!IS_ON_IT.get()).then(|| corosensei::stack::DefaultStack::new(STACK_SIZE).ok()).flatten();
    let Some(mut stack) = stack else { return action() };
    IS_ON_IT.set(true);
    let outcome = corosensei::on_stack(&mut stack, || catch_unwind(AssertUnwindSafe(action)));
    IS_ON_IT.set(false);
    outcome.unwrap_or_else(|payload| resume_unwind(payload))
}

/// Lowers a freshly imported module to the dialect of its target. Debug builds check each pass's work.
pub(crate) fn lower(
    module: &mut OwnedModule,
    options: &Options,
    extension: Extension,
    end_step: &dyn Fn(&'static str),
) -> Result {
    let graph = extension.graph();
    let goal = Goal { lowering: options.target.into(), optimization: options.optimization };
    let plan = graph.plan(Facts::default(), goal).map_err(|error| Error::internal("the planner", error))?;
    if cfg!(debug_assertions) {
        verify(module.module(), "the front end")?;
    }
    end_step("plan");
    for pass in plan {
        guard(pass.name, || {
            if cfg!(debug_assertions) {
                graph.run_checked(pass, module.module(), options)?;
                verify(module.module(), pass.name)?;
            } else {
                (pass.run)(module.module(), options)?;
            }
            module.release_erased();
            Ok(())
        })?;
        end_step(pass.name);
    }
    Ok(())
}

/// Blames a step for IR that does not verify.
pub(crate) fn verify(module: Module<'_>, step: &str) -> Result {
    module.verify().map_err(|mut error| {
        error.message.text = Error::internal(step, &error.message.text).message.text;
        error
    })
}
