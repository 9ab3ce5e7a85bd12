//! The street plan from the briefing, and the search for the best place to go.

use ares_protocol::{Briefing, GridKind, Location};

use crate::facts::{self, places};

/// The toll of a grid that cannot be entered.
pub const CLOSED: u8 = u8::MAX;
/// A search looks at no more grids than this, so a turn is short on any map.
const HORIZON: usize = 6000;

pub struct Town {
    rows: i32,
    cols: i32,
    /// The rounds that it takes to enter each grid, with a closed border all round.
    tolls: Vec<u8>,
    kinds: Vec<GridKind>,
    pub refuges: Vec<Location>,
    pub hydrants: Vec<Location>,
    /// The kinds of feature that block, and may come and go.
    pub obstacles: Vec<String>,
    /// Whether a grid that burns may stop burning.
    pub fire_changes: bool,
}

pub struct Route {
    pub goal: Location,
    /// The next one is last.
    pub steps: Vec<Location>,
    /// In rounds, with the expected waits.
    pub length: u32,
}

impl Town {
    pub fn new(briefing: &Briefing) -> Self {
        let map = &briefing.map;
        let blocking =
            |fixed| facts::obstacles(map).filter(move |it| it.1 == fixed).map(|(kind, _)| kind);
        let area = ((map.rows + 2) * (map.cols + 2)) as usize;
        let mut town = Self {
            rows: map.rows,
            cols: map.cols,
            tolls: vec![CLOSED; area],
            kinds: vec![GridKind::Killer; area],
            refuges: places(&map.facts, &["refuge"]).collect(),
            hydrants: places(&map.facts, &["hydrant"]).collect(),
            obstacles: blocking(false).map(str::to_owned).collect(),
            fire_changes: facts::fire_changes(map),
        };
        for (at, grid) in map.located() {
            let index = town.index(at);
            let stays_deadly =
                grid.kind.is_deadly() && !(grid.kind == GridKind::Fire && town.fire_changes);
            (town.tolls[index], town.kinds[index]) =
                (if stays_deadly { CLOSED } else { 1 }, grid.kind);
        }
        for at in places(&map.facts, &Vec::from_iter(blocking(true))) {
            let index = town.index(at);
            town.tolls[index] = CLOSED;
        }
        town
    }

    /// Every place off the map is on the border.
    fn index(&self, at: Location) -> usize {
        ((at.row.clamp(-1, self.rows) + 1) * (self.cols + 2) + at.col.clamp(-1, self.cols) + 1)
            as usize
    }

    fn place(&self, index: usize) -> Location {
        Location {
            row: index as i32 / (self.cols + 2) - 1,
            col: index as i32 % (self.cols + 2) - 1,
        }
    }

    pub fn contains(&self, at: Location) -> bool {
        (0..self.rows).contains(&at.row) && (0..self.cols).contains(&at.col)
    }

    pub fn is_open(&self, at: Location) -> bool {
        self.tolls[self.index(at)] != CLOSED
    }

    /// As it was briefed.
    pub fn kind(&self, at: Location) -> GridKind {
        self.kinds[self.index(at)]
    }

    /// To the goal with the least sum of length and price. `goals` have their prices beside them,
    /// `elsewhere` prices any grid, and `hindrances` are tolls.
    pub fn best_route(
        &self,
        from: Location,
        hindrances: &[(Location, u8)],
        goals: &[(Location, u32)],
        elsewhere: &dyn Fn(Location) -> Option<u32>,
    ) -> Option<Route> {
        let mut tolls = self.tolls.clone();
        for &(at, toll) in hindrances {
            let index = self.index(at);
            tolls[index] = tolls[index].max(toll);
        }
        // Each is 1 more than the price, so that the empty table costs nothing to make.
        let mut prices = vec![0; tolls.len()];
        for &(at, price) in goals {
            let known = &mut prices[self.index(at)];
            *known = if *known == 0 { price + 1 } else { (price + 1).min(*known) };
        }
        let width = self.cols as isize + 2;
        let around = [-width, 1, width, -1, -width - 1, 1 - width, width + 1, width - 1];
        let (start, mut came_from) = (self.index(from), vec![0; tolls.len()]);
        // A toll is the same from every side, so the first way to a grid is the best.
        let (mut by_length, mut best) = (vec![vec![start]], None::<(u32, usize, u32)>);
        let (tolls, mut length, mut looked_at) = (tolls.as_mut_slice(), 0, 0);
        tolls[start] = CLOSED;
        while length < by_length.len()
            && looked_at < HORIZON
            && best.is_none_or(|(sum, ..)| sum > length as u32)
        {
            for index in std::mem::take(&mut by_length[length]) {
                looked_at += 1;
                let price = match prices[index] {
                    0 => elsewhere(self.place(index)),
                    listed => Some(listed - 1),
                };
                if let Some(price) = price
                    && best.is_none_or(|(sum, ..)| length as u32 + price < sum)
                {
                    best = Some((length as u32 + price, index, length as u32));
                }
                for offset in &around {
                    let next = (index as isize + *offset) as usize;
                    if tolls[next] != CLOSED {
                        let further = length + tolls[next] as usize;
                        if by_length.len() <= further {
                            by_length.resize(further + 1, Vec::new());
                        }
                        by_length[further].push(next);
                        (tolls[next], came_from[next]) = (CLOSED, index);
                    }
                }
            }
            length += 1;
        }
        let (_, goal, length) = best?;
        let back = std::iter::successors(Some(goal), |&index| Some(came_from[index]));
        let steps = back.take_while(|&index| index != start).map(|index| self.place(index));
        Some(Route { goal: self.place(goal), steps: steps.collect(), length })
    }
}
