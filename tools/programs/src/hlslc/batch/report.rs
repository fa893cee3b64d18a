//! What a batch tells its user: progress, each distinct diagnostic once, and a summary.

use super::job::Job;
use crate::hlslc::cache::Origin;
use crate::program::report;
use indicatif::{ProgressBar, ProgressStyle};
use std::cmp::Reverse;
use std::collections::HashMap;
use std::time::{Duration, Instant};

/// How many permutations are named under a diagnostic, and in the list of the slowest.
const NAMED: usize = 5;

/// The first few of a list, in order, and its length.
struct Few<T> {
    first: Vec<T>,
    count: usize,
}

impl<T> Default for Few<T> {
    fn default() -> Self {
        Self { first: Vec::new(), count: 0 }
    }
}

impl<T: Ord> Few<T> {
    fn add(&mut self, item: T) {
        self.first.insert(self.first.partition_point(|other| *other < item), item);
        self.first.truncate(NAMED);
        self.count += 1;
    }
}

pub struct Report {
    start: Instant,
    /// It is drawn only on a terminal.
    progress: ProgressBar,
    /// For each text, the jobs that gave it, with its place among their messages.
    messages: HashMap<String, Few<(usize, usize)>>,
    slowest: Few<(Reverse<Duration>, usize)>,
    /// By [`Origin`].
    succeeded: [usize; 3],
    pub failed: usize,
}

impl Report {
    pub fn new(jobs: usize) -> Self {
        let style =
            ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}({eta} left)").expect("the template is valid");
        let progress = ProgressBar::new(jobs as u64).with_style(style);
        Self {
            start: Instant::now(),
            progress,
            messages: HashMap::new(),
            slowest: Few::default(),
            succeeded: [0; 3],
            failed: 0,
        }
    }

    /// Records a job, which has failed unless it has an origin.
    pub fn add(&mut self, index: usize, origin: Option<Origin>, time: Duration, messages: Vec<String>) {
        for (place, text) in messages.into_iter().enumerate() {
            self.messages.entry(text).or_default().add((index, place));
        }
        if origin == Some(Origin::Compiled) {
            self.slowest.add((Reverse(time), index));
        }
        match origin {
            Some(origin) => self.succeeded[origin as usize] += 1,
            None => {
                self.failed += 1;
                self.progress.set_message(format!("{} failed ", self.failed));
            }
        }
        self.progress.inc(1);
    }

    /// Reports the messages in the order of the jobs, whichever thread was first, and gives the summary.
    pub fn finish(&self, path: &str, job: impl Fn(usize) -> Job) -> String {
        self.progress.finish_and_clear();
        let mut messages: Vec<_> = self.messages.iter().collect();
        messages.sort_by_key(|(_, jobs)| jobs.first[0]);
        for (text, jobs) in messages {
            report(text);
            let named = jobs.first.iter().map(|&(index, _)| job(index));
            named.for_each(|job| report(format_args!("{path}:{}: note: in {}", job.line, job.title())));
            if jobs.count > NAMED {
                report(format_args!("note: and in {} more", jobs.count - NAMED));
            }
        }
        let ([compiled, shared, unchanged], failed) = (self.succeeded, self.failed);
        let (count, seconds) = (compiled + shared + unchanged + failed, self.start.elapsed().as_secs_f64());
        let mut summary = format!(
            "{count} in {seconds:.2} s: {compiled} compiled, {shared} known programs, {unchanged} unchanged, {failed} failed\n"
        );
        summary += if compiled > 0 { "The slowest:\n" } else { "" };
        for &(Reverse(time), index) in &self.slowest.first {
            summary += &format!("{:>9.1} ms  {}\n", time.as_secs_f64() * 1e3, job(index).title());
        }
        summary
    }
}
