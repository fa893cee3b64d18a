//! Which registers or bindings are taken.

use std::ops::Range;

/// A set of numbers. Neighbours are merged, so that the usual run of thousands is one range to search.
#[derive(Default)]
pub struct Occupancy(Vec<Range<u64>>);

impl Occupancy {
    /// Adds numbers to the set. Some may be in it already.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_gap_that_is_long_enough_is_found() {
        let mut occupancy = Occupancy::default();
        [6..8, 0..1, 2..3, 3..4, 12..13, 7..10].into_iter().for_each(|range| occupancy.take(range));
        assert_eq!(occupancy.0, [0..1, 2..4, 6..10, 12..13]);
        assert_eq!([1, 2, 3, u64::MAX].map(|length| occupancy.first_free(0, length)), [1, 4, 13, 13]);
        assert_eq!([5, 7].map(|start| occupancy.first_free(start, 1)), [5, 10]);
    }
}
