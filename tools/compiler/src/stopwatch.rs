//! The time that each step of a compilation takes, for `-ftime-report`.

use std::cell::RefCell;
use std::time::Instant;

/// One that was not asked to run never reads the clock.
pub(crate) struct Stopwatch {
    start: Option<Instant>,
    ends: RefCell<Vec<(&'static str, Instant)>>,
}

impl Stopwatch {
    pub(crate) fn new(runs: bool) -> Self {
        Self { start: runs.then(Instant::now), ends: RefCell::default() }
    }

    /// Notes that a step has ended, which began when the one before it did.
    pub(crate) fn end_step(&self, name: &'static str) {
        self.ends.borrow_mut().extend(self.start.map(|_| (name, Instant::now())));
    }

    /// A line for each step in order, and one for all of them.
    pub(crate) fn report(self) -> Option<String> {
        let (start, ends) = (self.start?, self.ends.into_inner());
        let total = ends.last()?.1 - start;
        let starts = std::iter::once(start).chain(ends.iter().map(|&(_, end)| end));
        let steps = ends.iter().zip(starts).map(|(&(name, end), start)| (name, end - start));
        let lines = steps.chain([("total", total)]).map(|(name, time)| {
            format!("{:10.3} ms {:5.1}%  {name}\n", 1e3 * time.as_secs_f64(), 1e2 * time.div_duration_f64(total))
        });
        Some(lines.collect())
    }
}
