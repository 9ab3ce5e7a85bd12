//! Dijkstra's search over the cells of a map, for the teams, the ceiling and the planner.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use ares_protocol::{Direction, Location};

use crate::cells::Cells;

/// An iterator over the cells that can be reached, each with its cost, the cheapest first.
pub struct Search<Cost, Enter> {
    enter: Enter,
    /// The first move back to a start, for each cell that has been seen. `StayPut` on a start.
    ways_back: Cells<Option<Direction>>,
    queue: Queue<Cost>,
}

impl<Cost: Copy + Ord, Enter: FnMut(Cost, Location) -> Option<Cost>> Search<Cost, Enter> {
    /// `enter` takes the cost so far and a next cell. It returns the cost with that cell, or `None`
    /// if the cell is closed. A cost may be a tuple, to break ties or to carry more along.
    ///
    /// `enter` is asked once for each cell, from its cheapest neighbour. That finds the cheapest
    /// way, because in ARES a cell costs the same from every side.
    pub fn new(
        size: (i32, i32),
        starts: impl IntoIterator<Item = (Location, Cost)>,
        enter: Enter,
    ) -> Self {
        let mut ways_back = Cells::filled(size, None);
        let mut queue = Queue { sorted: VecDeque::new(), others: BinaryHeap::new() };
        for (at, cost) in starts {
            if ways_back[at].replace(Direction::StayPut).is_none() {
                queue.push(cost, at);
            }
        }
        Self { enter, ways_back, queue }
    }

    /// The first move from `at` back to its start.
    pub fn way_back(&self, at: Location) -> Direction {
        self.ways_back[at].unwrap_or(Direction::StayPut)
    }

    /// The cells to enter on the way to `goal`, from the last to the first.
    pub fn steps_back(&self, goal: Location) -> impl Iterator<Item = Location> {
        std::iter::successors(Some(goal), |&at| Some(at.step(self.way_back(at))))
            .take_while(|&at| self.way_back(at) != Direction::StayPut)
    }
}

impl<Cost: Copy + Ord, Enter: FnMut(Cost, Location) -> Option<Cost>> Iterator
    for Search<Cost, Enter>
{
    type Item = (Location, Cost);

    fn next(&mut self) -> Option<Self::Item> {
        let (cost, at) = self.queue.pop()?;
        for back in &Direction::AROUND {
            let (down, right) = back.offset();
            let next = Location { row: at.row - down, col: at.col - right };
            if let Some(unseen @ None) = self.ways_back.get_mut(next) {
                *unseen = Some(*back);
                if let Some(cost) = (self.enter)(cost, next) {
                    self.queue.push(cost, next);
                }
            }
        }
        Some((at, cost))
    }
}

/// A priority queue. On even ground the costs arrive in order, and then it needs no heap.
struct Queue<Cost> {
    sorted: VecDeque<(Cost, Location)>,
    others: BinaryHeap<Reverse<(Cost, Location)>>,
}

impl<Cost: Ord> Queue<Cost> {
    fn push(&mut self, cost: Cost, at: Location) {
        while let Some(higher) = self.sorted.pop_back_if(|(last, _)| *last > cost) {
            self.others.push(Reverse(higher));
        }
        self.sorted.push_back((cost, at));
    }

    fn pop(&mut self) -> Option<(Cost, Location)> {
        match (self.sorted.front(), self.others.peek()) {
            (Some((first, _)), Some(Reverse((other, _)))) if first <= other => {
                self.sorted.pop_front()
            }
            (_, None) => self.sorted.pop_front(),
            _ => self.others.pop().map(|Reverse(entry)| entry),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Dice;

    /// Costs are right if no neighbour offers a lower one, and each is that of a real way.
    #[test]
    fn finds_the_cheapest_way_to_every_open_cell_on_random_maps() {
        for seed in 0..200 {
            let mut dice = Dice::new(seed);
            let size = (dice.within(1, 9) as i32, dice.within(1, 9) as i32);
            let mut prices = Cells::filled(size, None);
            for at in Location::rectangle(0..size.0, 0..size.1) {
                prices[at] = Some(dice.below(9)).filter(|&price| price < 6);
            }
            let starts = [(Location::new(0, 0), 0), (Location::new(size.0 - 1, 0), 0)];
            let mut search = Search::new(size, starts, |cost, at| Some(cost + prices[at]?));
            let found: Vec<_> = search.by_ref().collect();
            assert!(found.is_sorted_by_key(|&(_, cost)| cost));
            let mut costs = Cells::filled(size, None);
            for &(at, cost) in &found {
                assert_eq!(costs[at].replace(cost), None);
            }
            for (at, cost) in found {
                assert_eq!(
                    search.steps_back(at).map(|at| prices[at]).sum::<Option<_>>(),
                    Some(cost)
                );
                for next in at.square(1) {
                    if let Some(Some(price)) = prices.get(next) {
                        assert!(costs[next].unwrap() <= cost + price, "seed {seed}, {next}");
                    }
                }
            }
        }
    }
}
