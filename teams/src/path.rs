//! Cheapest paths over the map as an agent believes it to be.

use ares_protocol::{Direction, Energy, Location};

use crate::belief::{Belief, Cell};
use crate::search::Search;

/// Which figure stands in for a move cost that the agent has not seen for itself.
#[derive(Clone, Copy, Debug)]
pub enum Pricing {
    Likely,
    Cautious,
    /// The likely cost, and the worth of the round that the move takes.
    Timely,
}

impl Pricing {
    /// The energy that it takes to enter `cell`, the round's upkeep included.
    pub fn of(self, cell: &Cell, belief: &Belief) -> Energy {
        belief.rules.upkeep
            + match self {
                Self::Likely => cell.move_cost,
                Self::Cautious => cell.cautious_cost,
                Self::Timely => cell.move_cost + belief.rules.round_price(),
            }
    }
}

/// The price of a way. Ties go to fewer moves, and then to the first cell in reading order.
type Cost = (u64, u32, Location);

impl Belief {
    /// The cells that the agent can reach from `from` and live, the cheapest first.
    pub fn search(
        &self,
        from: Location,
        pricing: Pricing,
    ) -> Search<Cost, impl FnMut(Cost, Location) -> Option<Cost>> {
        let capacity = self.capacity();
        Search::new(self.cells.size(), [(from, (0, 0, from))], move |(price, moves, _), at| {
            let cell = &self.cells[at];
            let is_safe = !cell.kind.is_deadly() && Pricing::Likely.of(cell, self) < capacity;
            is_safe.then(|| (price + u64::from(pricing.of(cell, self).0), moves + 1, at))
        })
    }
}

#[derive(Clone, Debug)]
pub struct Path {
    pub goal: Location,
    pricing: Pricing,
    /// Each cell still to enter, with the price that was planned for it. The next one is last.
    steps: Vec<(Location, Energy)>,
}

impl Path {
    /// The way to the goal that takes least energy to reach, and of several such the shortest.
    pub fn cheapest(
        belief: &Belief,
        from: Location,
        pricing: Pricing,
        is_goal: impl Fn(&Cell) -> bool,
    ) -> Option<Self> {
        let mut search = belief.search(from, pricing);
        let (goal, _) = search.find(|&(at, _)| is_goal(&belief.cells[at]))?;
        let steps = search.steps_back(goal).map(|at| (at, pricing.of(&belief.cells[at], belief)));
        Some(Self { goal, pricing, steps: steps.collect() })
    }

    pub fn energy(&self) -> Energy {
        self.steps.iter().fold(Energy::ZERO, |sum, &(_, price)| sum + price)
    }

    pub fn moves(&self) -> u32 {
        self.steps.len() as u32
    }

    /// Where to go next. `None` calls for a new path: the agent has arrived or strayed, or the
    /// next cell has turned out worse than planned.
    pub fn next_move(&mut self, belief: &Belief) -> Option<Direction> {
        self.steps.pop_if(|(at, _)| *at == belief.at);
        let &(next, planned) = self.steps.last()?;
        let cell = &belief.cells[next];
        if cell.kind.is_deadly() || self.pricing.of(cell, belief) > planned {
            return None;
        }
        belief.at.towards(next)
    }
}

#[cfg(test)]
mod tests {
    use ares_protocol::{ActionResult, GridKind, GridView, Surroundings, Turn};

    use super::*;

    fn to_charger(belief: &Belief, pricing: Pricing) -> Option<Path> {
        Path::cheapest(belief, belief.at, pricing, |cell| cell.kind == GridKind::Charging)
    }

    /// Walks to the charging cell, and gives the cells entered and the energy planned.
    fn walk(drawing: &[&str], pricing: Pricing) -> Option<(Vec<(i32, i32)>, u32)> {
        let mut belief = Belief::drawn(drawing);
        let mut path = to_charger(&belief, pricing)?;
        let (energy, mut entered) = (path.energy().0, Vec::new());
        while let Some(direction) = path.next_move(&belief) {
            belief.at = belief.at.step(direction);
            entered.push(belief.at.into());
        }
        assert_eq!(belief.at, path.goal);
        Some((entered, energy))
    }

    #[test]
    fn goes_round_what_is_costly_or_deadly() {
        let detour = Some((vec![(1, 0), (2, 1), (1, 2), (0, 2)], 4));
        assert_eq!(walk(&["19C", "1F1", "111"], Pricing::Likely), detour);
    }

    #[test]
    fn picks_the_cheapest_goal_and_not_the_closest() {
        let way = Some((vec![(0, 1), (0, 2), (0, 3)], 3));
        assert_eq!(walk(&["111C", "9FFF", "CFFF"], Pricing::Likely), way);
    }

    #[test]
    fn takes_the_shorter_of_two_equally_cheap_ways() {
        assert_eq!(walk(&["10C", "000", "000"], Pricing::Likely), Some((vec![(0, 1), (0, 2)], 1)));
    }

    #[test]
    fn finds_no_way_through_fire_or_round_the_edge() {
        assert_eq!(walk(&["1FC", "1F1"], Pricing::Likely), None);
    }

    #[test]
    fn needs_no_move_on_the_goal() {
        assert_eq!(walk(&["C1"], Pricing::Likely), Some((vec![], 0)));
    }

    #[test]
    fn caution_prefers_known_ground() {
        assert_eq!(walk(&["1?C", "F5F"], Pricing::Likely), Some((vec![(0, 1), (0, 2)], 3)));
        assert_eq!(walk(&["1?C", "F5F"], Pricing::Cautious), Some((vec![(1, 1), (0, 2)], 6)));
    }

    #[test]
    fn a_cell_that_would_take_all_energy_ends_the_path_and_bars_the_way() {
        let mut belief = Belief::drawn(&["1?C"]);
        let mut path = to_charger(&belief, Pricing::Likely).unwrap();
        let view = |col, cost| GridView {
            at: Location::new(0, col),
            kind: GridKind::Normal,
            move_cost: Energy(cost),
            agents: vec![],
            top: None,
        };
        let seen = Surroundings { here: view(0, 1), signals: vec![], around: vec![view(1, 100)] };
        let result = Some(ActionResult::Move(seen));
        belief.learn(&Turn { energy: Energy(100), result, ..Turn::default() });
        assert_eq!(path.next_move(&belief), None);
        assert!(to_charger(&belief, Pricing::Likely).is_none());
    }
}
