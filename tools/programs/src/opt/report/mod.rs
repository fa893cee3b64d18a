//! `--report`: one page with the source beside the IR after each pass. The page's script draws it from JSON, and
//! puts all text in as text, so nothing in a shader is read as HTML.

mod listing;

use super::counts::Counts;
use crate::files::{self, Input};
use hlsl_ir::{Error, Module};
use hlsl_pass_graph::{Fact, Pass};
use listing::Line;
use serde_json::{Value, json};
use similar::{Algorithm, ChangeTag};
use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

const PAGE: &str = include_str!("page.html");
/// After this, the rest of a comparison is marked more coarsely.
const DIFF_TIME: Duration = Duration::from_secs(2);

/// The input, or what a pass made of it.
#[derive(Default)]
pub struct Step {
    pass: Option<Pass>,
    time: Duration,
    operations: usize,
    lines: Vec<Line>,
    error: Option<String>,
}

impl Step {
    pub fn input(module: Module<'_>) -> Self {
        Self { operations: Counts::of(module).total(), lines: listing::lines(module), ..Self::default() }
    }

    pub fn after(pass: &Pass, time: Duration, outcome: Result<Module<'_>, &Error>) -> Self {
        let failed = |error: &Error| Self { error: Some(error.to_string()), ..Self::default() };
        Self { pass: Some(*pass), time, ..outcome.map_or_else(failed, Self::input) }
    }

    fn describe(&self, before: &Self) -> Value {
        let facts = |list: fn(&Pass) -> &[Fact]| Vec::from_iter(self.pass.iter().flat_map(list).map(Fact::to_string));
        json!({
            "name": self.pass.map_or("input", |pass| pass.name),
            "summary": self.pass.map_or("The module as it was read", |pass| pass.summary),
            "needs": facts(|pass| pass.needs),
            "wants": facts(|pass| pass.wants),
            "establishes": facts(|pass| pass.establishes),
            "destroys": facts(|pass| pass.destroys),
            "precedes": facts(|pass| pass.precedes),
            "microseconds": self.time.as_micros() as u64,
            "operations": self.operations,
            "error": self.error,
            "lines": if self.error.is_none() { changes(&before.lines, &self.lines) } else { Vec::new() },
        })
    }
}

/// The lines of both, each as its mark, its text and its origin.
fn changes(old: &[Line], new: &[Line]) -> Vec<Value> {
    let [old_shapes, new_shapes] = [old, new].map(|lines| Vec::from_iter(lines.iter().map(Line::shape)));
    let runs = similar::capture_diff_slices_deadline(
        Algorithm::Patience,
        &old_shapes,
        &new_shapes,
        Some(Instant::now() + DIFF_TIME),
    );
    let describe = |change: similar::Change<String>| {
        let line = change.new_index().map(|index| &new[index]).or(change.old_index().map(|index| &old[index]))?;
        let mark = match change.tag() {
            ChangeTag::Equal => "same",
            ChangeTag::Insert => "added",
            ChangeTag::Delete => "removed",
        };
        Some(json!([mark, line.text, line.origin]))
    };
    runs.iter().flat_map(|run| run.iter_changes(&old_shapes, &new_shapes)).filter_map(describe).collect()
}

/// The files that operations point into. One that cannot be read is left out.
fn sources<'s>(input: &Input, steps: &'s [Step]) -> BTreeMap<&'s str, String> {
    let origins = steps.iter().flat_map(|step| &step.lines).filter_map(|line| line.origin.as_ref());
    let names: BTreeSet<_> = origins.map(|(file, _)| file.as_str()).collect();
    let read = |name: &'s str| {
        let is_file = std::path::Path::new(name).is_file();
        let contents = if name == input.name {
            input.contents.clone()
        } else {
            is_file.then(|| files::read(name).ok())??.contents
        };
        Some((name, hlsl_mlir::host::decode(&contents).into_owned()))
    };
    names.into_iter().filter_map(read).collect()
}

pub fn page(input: &Input, steps: &[Step]) -> String {
    let described: Vec<_> =
        steps.iter().zip(steps.iter().take(1).chain(steps)).map(|(step, before)| step.describe(before)).collect();
    let data = json!({ "sources": sources(input, steps), "steps": described });
    // Without a `<`, nothing can end the element that holds it.
    PAGE.replace("/* data */", &data.to_string().replace('<', "\\u003c"))
}
