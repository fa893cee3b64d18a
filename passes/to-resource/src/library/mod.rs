//! The part of expanding entry points that only libraries need.

mod boundary;
mod exports;
mod statics;

pub(crate) use boundary::wrap_with_arguments;

use crate::names::Names;
use hlsl_ir::{Module, Result};
use hlsl_language::Options;

/// Settles what a library exports, how it calls other libraries, and which of its statics outlive a call.
pub(crate) fn prepare(module: Module<'_>, options: &Options, names: &mut Names) -> Result {
    if options.profile.is_library() {
        exports::select(module, options)?;
        statics::keep_between_calls(module, names)?;
    }
    boundary::wrap_externals(module, options, names)
}
