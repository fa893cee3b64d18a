//! Joins modules of the `hlsl` dialect into one, which is then lowered as if it had come from one source.
//!
//! 1. `merge` moves the declarations of all units into the new module. What the application or other units can name
//!    becomes one declaration; all else is renamed apart.
//! 2. `functions` binds each external function to its definition, keeps the entry points that are asked for and what
//!    they reach, and gives them one initializer.

mod adapter;
mod functions;
mod merge;
mod uniforms;

use hlsl_dialect::Hlsl;
use hlsl_ir::{Module, Op, Result};
use hlsl_language::Options;
use rustc_hash::FxHashMap;

/// A module to link, which is left in pieces.
#[derive(Clone, Copy, Debug)]
pub struct Unit<'c> {
    /// What errors call it.
    pub name: &'c str,
    /// In the context of the module that is to be filled.
    pub module: Module<'c>,
    /// It was read from DXIL, which has lost the signs of integers and the orientations of matrices.
    pub is_from_dxil: bool,
}

/// Fills an empty module from units in the same context. For the profile of a shader, `entry_point` names it.
pub fn link<'c>(module: Module<'c>, units: &[Unit<'c>], entry_point: &str, options: &Options) -> Result {
    hlsl_dialect::set_options(module, options);
    let mut linker = Linker { module, units, options, origins: FxHashMap::default() };
    linker.merge()?;
    linker.bind_functions(entry_point)?;
    linker.settle_debug_information();
    Ok(())
}

struct Linker<'a, 'c> {
    module: Module<'c>,
    units: &'a [Unit<'c>],
    options: &'a Options,
    /// The unit that each declaration comes from.
    origins: FxHashMap<Op<'c>, Unit<'c>>,
}

impl<'c> Linker<'_, 'c> {
    /// An error about two declarations of one thing. `complaint` reads on into the names of their units.
    fn conflict(&self, first: Op<'c>, second: Op<'c>, complaint: &str) -> hlsl_ir::Error {
        let (earlier, later) = (self.origins[&first].name, self.origins[&second].name);
        (second.error(format!("{complaint} '{earlier}' and '{later}'")))
            .note(first.location(), format!("'{earlier}' has it here"))
    }

    fn settle_debug_information(&self) {
        if self.options.describes_sources() {
            let mut sources = Vec::new();
            for file in self.units.iter().flat_map(|unit| unit.module.sources()) {
                if !sources.contains(&file) {
                    sources.push(file);
                }
            }
            self.module.set_sources(sources);
        }
        if !self.options.describes_variables() {
            self.module.body().walk(&mut |op| {
                if op.is(Hlsl::DebugVariable) {
                    op.erase();
                }
            });
        }
    }
}

fn rename_references(module: Module<'_>, names: &FxHashMap<&str, &str>) {
    module.body().walk(&mut |op| {
        for (key, old) in op.references() {
            op.set(key, names.get(old).unwrap_or(&old));
        }
    });
}
