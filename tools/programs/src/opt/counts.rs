//! How many operations of each kind a module has.

use hlsl_ir::Module;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct Counts(BTreeMap<String, usize>);

impl Counts {
    pub fn of(module: Module<'_>) -> Self {
        let mut counts = BTreeMap::new();
        module.body().walk(&mut |op| *counts.entry(op.name()).or_default() += 1);
        Self(counts.into_iter().map(|(name, count)| (name.to_owned(), count)).collect())
    }

    pub fn total(&self) -> usize {
        self.0.values().sum()
    }

    /// The totals before and after a pass, and a line for each count that it has changed.
    pub fn compare(&self, pass: &str, after: &Self) -> String {
        let mut text = format!("{pass}: {} -> {} operations", self.total(), after.total());
        for name in self.0.keys().chain(after.0.keys()).collect::<BTreeSet<_>>() {
            let [old, new] = [self, after].map(|counts| counts.0.get(name).copied().unwrap_or(0));
            if old != new {
                text += &format!("\n  {name}: {old} -> {new}");
            }
        }
        text
    }
}
