//! The most people whose work fits a budget that grows round by round.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

/// Parts of a person. Each item's part is rounded up, so that rounding cannot lower the bound.
const PARTS: u128 = 1 << 24;

/// A layer of people. Items are ordered by their work for each person.
#[derive(Clone, Copy)]
pub struct Item {
    pub people: u128,
    pub work: u128,
    pub deadline: u32,
}

impl Ord for Item {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.work * other.people).cmp(&(other.work * self.people))
    }
}

impl PartialOrd for Item {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Item {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Item {}

/// Turns the running totals of one stack's work into shares, as even for each person as they can
/// be while the shares down to any layer stay within its total.
pub fn share_out(mut stack: Vec<Item>) -> Vec<Item> {
    let mut shared = 0;
    for index in 0..stack.len() {
        let mut people = 0;
        let shares = stack[index..].iter().map(|deeper| {
            people += deeper.people;
            (deeper.work - shared) * stack[index].people / people
        });
        stack[index].work = shares.min().unwrap_or(0);
        shared += stack[index].work;
    }
    stack
}

/// Items may be taken in part. At each deadline, the most work for each person is dropped until the rest fits.
pub fn most_people(mut items: Vec<Item>, budget: impl Fn(u32) -> u128) -> u64 {
    items.sort_by_key(|item| item.deadline);
    let (mut taken, mut total) = (BinaryHeap::new(), 0);
    for item in items {
        taken.push((item, item.work));
        total += item.work;
        while total > budget(item.deadline)
            && let Some((costliest, kept)) = taken.pop()
        {
            let dropped = kept.min(total - budget(item.deadline));
            total -= dropped;
            taken.extend((dropped < kept).then_some((costliest, kept - dropped)));
        }
    }
    let parts = taken.into_iter().map(|(item, kept)| match item.work {
        0 => item.people * PARTS,
        work => (item.people * PARTS * kept).div_ceil(work),
    });
    (parts.sum::<u128>() / PARTS) as u64
}
