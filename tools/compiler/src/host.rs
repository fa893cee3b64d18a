//! For a build system, or another host that compiles many shaders and keeps the results.
//!
//! Beside these, an [`Includes`] can keep each header as a [`SourceFile`], so that it is read and lexed once.

pub use hlsl_syntax::{SourceFile, decode};

use crate::compile::compile_with;
use crate::{Error, Includes, Output, Settings, Source};
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// Address space, of which only what is touched costs memory. It holds the deepest tree that the parser accepts.
const STACK_SIZE: usize = 512 << 20;

/// Does what [`compile`](crate::compile()) does. After the front end, `known` gets bytes that identify the
/// program and its options within this release. If it gives the output of an earlier call that got the same, the rest
/// is skipped.
pub fn compile_unless_known(
    source: Source<'_>,
    settings: &Settings,
    includes: &mut dyn Includes,
    known: &mut dyn FnMut(&[u8]) -> Option<Output>,
) -> Result<Output, Error> {
    let has_lines = settings.options.describes_sources();
    compile_with(source, settings, includes, |module| known(&module.fingerprint(has_lines)))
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

/// A dependency file for Make or Ninja.
pub fn make_rule<'p>(target: &str, sources: impl IntoIterator<Item = &'p str>) -> String {
    let escape = |path: &str| path.replace(' ', "\\ ").replace('#', "\\#").replace('$', "$$");
    format!("{}: {}\n", escape(target), sources.into_iter().map(escape).collect::<Vec<_>>().join(" \\\n "))
}
