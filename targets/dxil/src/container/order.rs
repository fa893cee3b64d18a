//! The order of a signature's records.
//!
//! DXC sorts them with `std::sort`, by a key that has ties, and its validator compares the bytes. Up to 16 records, every
//! C++ library leaves ties in the order of declaration. Beyond that each has its own order, and this is the one of
//! GCC's, which DXC is built with on Linux: a quicksort down to short runs, and then a stable sort.

const LONGEST_RUN: usize = 16;

pub(super) fn sort_as_dxc<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    split_into_runs(items, &key);
    items.sort_by_key(key);
}

fn split_into_runs<T, K: Ord>(items: &mut [T], key: &impl Fn(&T) -> K) {
    if items.len() > LONGEST_RUN {
        items.swap(0, pivot(items, key));
        let boundary = partition(items, key);
        let (lower, upper) = items.split_at_mut(boundary);
        split_into_runs(lower, key);
        split_into_runs(upper, key);
    }
}

/// The median of the second, the middle and the last item.
fn pivot<T, K: Ord>(items: &[T], key: &impl Fn(&T) -> K) -> usize {
    let (second, middle, last) = (1, items.len() / 2, items.len() - 1);
    let is_less = |left: usize, right: usize| key(&items[left]) < key(&items[right]);
    let (low, high) = if is_less(second, middle) { (second, middle) } else { (middle, second) };
    match (is_less(high, last), is_less(low, last)) {
        (true, _) => high,
        (false, true) => last,
        (false, false) => low,
    }
}

/// Hoare's partition around the first item, which stays where it is. Gives the start of the upper part.
fn partition<T, K: Ord>(items: &mut [T], key: &impl Fn(&T) -> K) -> usize {
    let pivot = key(&items[0]);
    let (mut left, mut right) = (1, items.len() - 1);
    loop {
        while key(&items[left]) < pivot {
            left += 1;
        }
        while pivot < key(&items[right]) {
            right -= 1;
        }
        if left >= right {
            return left;
        }
        items.swap(left, right);
        (left, right) = (left + 1, right - 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The numbers below `count`, sorted by their quotient.
    fn order(count: u32, divisor: u32) -> Vec<u32> {
        let mut numbers: Vec<_> = (0..count).collect();
        sort_as_dxc(&mut numbers, |number| number / divisor);
        numbers
    }

    #[test]
    fn few_records_keep_their_order() {
        assert!(order(16, 4).is_sorted());
    }

    #[test]
    fn many_records_are_ordered_as_by_gcc() {
        assert_eq!(order(20, 4), [1, 2, 3, 0, 4, 5, 6, 7, 10, 11, 9, 8, 12, 13, 14, 15, 16, 17, 18, 19]);
    }
}
