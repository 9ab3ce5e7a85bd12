//! The plan of the town: streets, the blocks between them, and rivers with their bridges.

use ares_protocol::{Energy, Location};

use super::{Recipe, best, random_rank};
use crate::luck::{Luck, Purpose};

/// A town narrower than this has no river.
const NARROWEST_WITH_RIVER: i32 = 9;
const GRIDS_BETWEEN_RIVERS: i32 = 48;
const WIDEST_BLOCK: u32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ground {
    Street,
    Crossing,
    Park,
    Houses,
    /// Taller buildings, which fall as heavier rubble on more people.
    Towers,
    River,
}

impl Ground {
    pub fn move_cost(self) -> Energy {
        Energy(match self {
            Self::Street | Self::Crossing => 1,
            Self::Park => 2,
            Self::Houses => 3,
            Self::Towers => 5,
            Self::River => 8,
        })
    }

    pub fn is_street(self) -> bool {
        matches!(self, Self::Street | Self::Crossing)
    }

    pub fn is_built(self) -> bool {
        matches!(self, Self::Houses | Self::Towers)
    }
}

/// What a row or a column runs through. Each is numbered along its side of the map.
#[derive(Clone, Copy)]
enum Strip {
    Street(u32),
    Blocks { number: u32, off_centre: u32 },
}

pub(super) struct Town {
    rows: Vec<Strip>,
    cols: Vec<Strip>,
    grounds: Vec<Ground>,
    pub start: Location,
}

impl Town {
    pub fn plan(recipe: &Recipe) -> Self {
        let luck = recipe.luck(Purpose::Streets);
        let (rows, cols) = (strips(recipe.rows, luck.with(0)), strips(recipe.cols, luck.with(1)));
        let zoning = recipe.luck(Purpose::Blocks);
        let grounds = rows.iter().flat_map(|&row| cols.iter().map(move |&col| (row, col)));
        let grounds = grounds.map(|(row, col)| zone(row, col, zoning)).collect();
        let mut town = Self { rows, cols, grounds, start: Location::default() };
        town.carve_rivers(recipe.luck(Purpose::Rivers));

        let centre = Location::new(recipe.rows / 2, recipe.cols / 2);
        let streets = town.grounds().filter(|(_, ground)| ground.is_street()).map(|(at, _)| at);
        let central = best(streets, 1, |at| (at.distance(centre), random_rank(luck.at(at))));
        town.start = central.first().copied().unwrap_or(centre);
        town
    }

    pub fn ground(&self, at: Location) -> Ground {
        self.grounds[self.offset(at)]
    }

    /// Row by row.
    pub fn grounds(&self) -> impl Iterator<Item = (Location, Ground)> {
        let cols = self.cols.len() as i32;
        let places = (0..).map(move |offset| Location::new(offset / cols, offset % cols));
        places.zip(self.grounds.iter().copied())
    }

    /// Luck that all the cells of one block share.
    pub fn block_luck(&self, luck: Luck, at: Location) -> Luck {
        let number = |(Strip::Street(number) | Strip::Blocks { number, .. })| number;
        luck.with(number(self.rows[at.row as usize])).with(number(self.cols[at.col as usize]))
    }

    /// How far a cell lies from the middle of its block, in half cells.
    pub fn distance_from_heart(&self, at: Location) -> u32 {
        let off_centre = |strip| match strip {
            Strip::Street(_) => WIDEST_BLOCK,
            Strip::Blocks { off_centre, .. } => off_centre,
        };
        off_centre(self.rows[at.row as usize]) + off_centre(self.cols[at.col as usize])
    }

    fn offset(&self, at: Location) -> usize {
        at.row as usize * self.cols.len() + at.col as usize
    }

    fn carve_rivers(&mut self, luck: Luck) {
        let (rows, cols) = (self.rows.len() as i32, self.cols.len() as i32);
        if rows.min(cols) < NARROWEST_WITH_RIVER {
            return;
        }
        let southward = if rows == cols { luck.within(0..=1) == 0 } else { rows < cols };
        let (course, width) =
            if southward { (self.rows.clone(), cols) } else { (self.cols.clone(), rows) };
        let rivers = (width / GRIDS_BETWEEN_RIVERS).max(1);
        let valley = width / rivers;
        for river in 0..rivers {
            let banks = (river * valley + valley / 5, (river + 1) * valley - 1 - valley / 5);
            for (along, across, ground) in meander(&course, banks, luck.with(river as u32)) {
                let at = if southward { (along, across) } else { (across, along) };
                let offset = self.offset(at.into());
                self.grounds[offset] = ground;
            }
        }
    }
}

/// Streets with three to five cells between them. A side of three or more has at least one.
fn strips(length: i32, luck: Luck) -> Vec<Strip> {
    let mut strips = Vec::new();
    for number in 0.. {
        let widths =
            if number == 0 { 1..=(length as u32 / 2).clamp(1, 3) } else { 3..=WIDEST_BLOCK };
        let width = luck.with(number).within(widths);
        let strip =
            |step: u32| Strip::Blocks { number, off_centre: (2 * step + 1).abs_diff(width) };
        strips.extend((0..width).map(strip));
        strips.push(Strip::Street(number));
        if strips.len() >= length as usize {
            break;
        }
    }
    strips.truncate(length as usize);
    strips
}

fn zone(row: Strip, col: Strip, luck: Luck) -> Ground {
    match (row, col) {
        (Strip::Street(_), Strip::Street(_)) => Ground::Crossing,
        (Strip::Street(_), _) | (_, Strip::Street(_)) => Ground::Street,
        (Strip::Blocks { number: row, .. }, Strip::Blocks { number: col, .. }) => {
            match luck.with(row).with(col).within(0..=9) {
                0..2 => Ground::Park,
                2..7 => Ground::Houses,
                _ => Ground::Towers,
            }
        }
    }
}

/// One river's cells, as (along, across, ground). Its bends leave no gap for a diagonal move.
fn meander(course: &[Strip], (left, right): (i32, i32), luck: Luck) -> Vec<(i32, i32, Ground)> {
    let mut across = luck.within(left as u32..=right as u32) as i32;
    let mut grids = Vec::new();
    for (along, &strip) in (0..).zip(course) {
        // The earthquake left every second bridge standing, and some of the others.
        if let Strip::Street(number) = strip
            && (number % 2 == 0 || luck.with(0).with(number).within(0..=2) == 0)
        {
            grids.push((along, across, Ground::Street));
            continue;
        }
        grids.push((along, across, Ground::River));
        let drift = if luck.with(1).with(along as u32 / 6).within(0..=1) == 0 { -1 } else { 1 };
        let bends = luck.with(2).with(along as u32).within(0..=2) == 0;
        if bends && (left..=right).contains(&(across + drift)) {
            across += drift;
            grids.push((along, across, Ground::River));
        }
    }
    grids
}
