//! Symbols for new declarations.

use rustc_hash::FxHashSet;

/// The symbols that are taken.
pub(crate) struct Names(FxHashSet<String>);

impl Names {
    pub fn new<'n>(taken: impl Iterator<Item = &'n str>) -> Self {
        Self(taken.map(str::to_owned).collect())
    }

    /// Takes a name, with as many underscores after it as make it new.
    pub fn unique(&mut self, mut name: String) -> String {
        while !self.0.insert(name.clone()) {
            name.push('_');
        }
        name
    }
}
