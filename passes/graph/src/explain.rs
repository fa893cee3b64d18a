//! The graph and its plans, in words.

use crate::{Fact, Goal, Pass, PassGraph};

pub(crate) fn quoted<T: std::fmt::Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| format!("'{item}'")).collect::<Vec<_>>().join(", ")
}

impl PassGraph {
    /// Each pass, with what it declares.
    pub fn describe(&self) -> String {
        let mut text = String::new();
        for pass in self.passes() {
            text += &format!("{}: {}\n", pass.name, pass.summary);
            let lists = [pass.needs, pass.wants, pass.establishes, pass.destroys, pass.precedes];
            let verbs = ["needs", "wants", "establishes", "destroys", "precedes"];
            for (verb, facts) in verbs.into_iter().zip(lists).filter(|(_, facts)| !facts.is_empty()) {
                text += &format!("  {verb} {}\n", facts.iter().map(Fact::to_string).collect::<Vec<_>>().join(", "));
            }
        }
        text
    }

    /// A line for each pass of a plan, which says what it is there for.
    pub fn explain(&self, plan: &[&Pass], goal: Goal) -> Vec<String> {
        let line = |(place, pass): (usize, &&Pass)| {
            let reasons = pass.establishes.iter().filter_map(|&fact| {
                let purpose = purpose(pass, fact, &plan[place + 1..], goal)?;
                Some(match destroyer(fact, &plan[..place]) {
                    Some(other) => format!("'{fact}', which {purpose} and {} has destroyed", other.name),
                    None => format!("'{fact}', which {purpose}"),
                })
            });
            format!("{}: for {}", pass.name, reasons.collect::<Vec<_>>().join("; "))
        };
        plan.iter().enumerate().map(line).collect()
    }
}

/// What a fact that a pass establishes is good for, in words that read on from "which".
fn purpose(pass: &Pass, fact: Fact, later: &[&Pass], goal: Goal) -> Option<String> {
    if goal.lowering.milestones().contains(&fact) {
        Some("the goal needs".to_owned())
    } else if let Some(user) = later.iter().find(|other| other.needs.contains(&fact)) {
        Some(format!("{} needs", user.name))
    } else if let Some(user) = later.iter().find(|other| goal.optimization > 0 && other.wants.contains(&fact)) {
        Some(format!("{} wants", user.name))
    } else {
        (!pass.precedes.is_empty()).then(|| format!("must hold before {}", quoted(pass.precedes)))
    }
}

/// The last of these passes to destroy a fact, if one of them had established it.
fn destroyer<'p>(fact: Fact, earlier: &[&'p Pass]) -> Option<&'p Pass> {
    let first = earlier.iter().position(|pass| pass.establishes.contains(&fact))?;
    earlier[first..].iter().copied().rfind(|pass| pass.destroys.contains(&fact))
}
