//! Which registers or bindings are taken.

use std::ops::Range;

/// A set of numbers. Neighbours are merged, so that the usual run of thousands is one range to search.
#[derive(Default)]
pub struct Occupancy(Vec<Range<u64>>);

impl Occupancy {
    pub fn take(&mut self, mut range: Range<u64>) {
        let first = self.0.partition_point(|taken| taken.end < range.start);
        let end = self.0.partition_point(|taken| taken.start <= range.end);
        for touching in &self.0[first..end] {
            range = range.start.min(touching.start)..range.end.max(touching.end);
        }
        self.0.splice(first..end, [range]);
    }

    /// Where the first `length` free numbers in a row start, from `start` on.
    pub fn first_free(&self, mut start: u64, length: u64) -> u64 {
        for taken in &self.0[self.0.partition_point(|taken| taken.end <= start)..] {
            if taken.start >= start.saturating_add(length) {
                break;
            }
            start = taken.end;
        }
        start
    }
}
