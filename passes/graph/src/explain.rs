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
            let (earlier, later) = (&plan[..place], &plan[place + 1..]);
            let reasons = pass.establishes.iter().filter_map(|fact| {
                let user = |list: fn(&Pass) -> &[Fact]| later.iter().find(|other| list(other).contains(fact));
                let purpose = (goal.lowering.milestones().contains(fact).then(|| "the goal needs".to_owned()))
                    .or_else(|| Some(format!("{} needs", user(|other| other.needs)?.name)))
                    .or_else(|| {
                        Some(format!("{} wants", user(|other| other.wants).filter(|_| goal.optimization > 0)?.name))
                    })
                    .or_else(|| {
                        (!pass.precedes.is_empty()).then(|| format!("must hold before {}", quoted(pass.precedes)))
                    })?;
                let since = earlier.iter().skip_while(|other| !other.establishes.contains(fact));
                let undone = since.filter(|other| other.destroys.contains(fact)).last();
                Some(format!(
                    "'{fact}', which {purpose}{}",
                    undone.map(|by| format!(" and {} has destroyed", by.name)).unwrap_or_default()
                ))
            });
            format!("{}: for {}", pass.name, reasons.collect::<Vec<_>>().join("; "))
        };
        plan.iter().enumerate().map(line).collect()
    }
}
