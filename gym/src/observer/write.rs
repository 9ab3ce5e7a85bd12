//! Writes an observation, in the order of [`Layout::names`].

use ares_protocol::Location;

use super::layout::{MATES, RIVALS, ROLES, RUBBLE, crowd_level, share, value_of};
use super::{Layout, Observer};

/// The part of the vector that is still to be filled.
struct Cursor<'a>(&'a mut [f32]);

impl Cursor<'_> {
    fn put<const N: usize>(&mut self, values: [f32; N]) {
        let next = self.0.split_off_mut(..N).expect("the layout has room for the whole vector");
        next.copy_from_slice(&values);
    }
}

impl Observer {
    pub fn write(&self, layout: &Layout, observation: &mut [f32]) {
        let window_size = layout.side() * layout.side() * layout.channels;
        let (vector, window) = observation.split_at_mut(observation.len() - window_size);
        let mut vector = Cursor(vector);
        self.write_own(layout, &mut vector);
        self.write_far_cells(&mut vector);
        self.write_teammates(layout, &mut vector);
        self.write_window(layout, window);
    }

    fn write_own(&self, layout: &Layout, vector: &mut Cursor<'_>) {
        let position = |index: i32, count: i32| share(index as u32, count as u32 - 1);
        vector.put([
            share(self.energy.0, self.rules.full_energy.0),
            share(self.round - 1, self.rules.rounds),
            position(self.at.row, self.memory.rows),
            position(self.at.col, self.memory.cols),
            position(self.rank as i32, self.team.len() as i32),
            self.has_looked.into(),
            self.has_enough_diggers.into(),
        ]);
        let badges = &self.badges;
        if layout.has_family() {
            vector.put([badges.is_refused.into()]);
        }
        if layout.has_fire {
            vector.put([share(badges.water, badges.capacity)]);
        }
        if layout.has_roles {
            vector.put([badges.is_loaded.into()]);
            vector.put(ROLES.map(|role| (badges.role == Some(role)).into()));
        }
        if layout.has_dungeon {
            vector.put([share(badges.damage, self.rules.hunter_health)]);
        }
    }

    fn write_far_cells(&self, vector: &mut Cursor<'_>) {
        for lead in self.nearest_leads.iter().chain([&self.richest_lead]) {
            vector.put(self.place(lead.map(|lead| lead.at)));
            vector.put(lead.map_or([0.0; 2], |lead| {
                let rubble = self.memory.cell(lead.at)[RUBBLE];
                [share(lead.life, self.memory.most_life), value_of(rubble)]
            }));
        }
        for places in &self.memory.landmarks {
            vector.put(self.place(places.iter().copied().min_by_key(|&at| self.at.distance(at))));
        }
    }

    fn write_teammates(&self, layout: &Layout, vector: &mut Cursor<'_>) {
        let freshness = |round: u32| 1.0 / (1 + self.round - round) as f32;
        for mate in self.team[self.rank + 1..].iter().chain(&self.team[..self.rank]) {
            vector.put(self.place(mate.place.map(|(at, _)| at)));
            vector.put([mate.place.map_or(0.0, |(_, round)| freshness(round))]);
            for word in 1..=layout.words {
                let heard = mate.word.filter(|&(last, _)| last == word);
                vector.put([heard.map_or(0.0, |(_, round)| freshness(round))]);
            }
        }
    }

    fn write_window(&self, layout: &Layout, window: &mut [f32]) {
        self.memory.write_window(self.at, window);
        let radius = layout.radius as i32;
        for crowd in self.crowds.iter().filter(|it| self.at.distance(it.at) <= radius as u32) {
            let row = (crowd.at.row - self.at.row + radius) as usize;
            let col = (crowd.at.col - self.at.col + radius) as usize;
            let cell = &mut window[(row * layout.side() + col) * layout.channels..];
            cell[MATES] = value_of(crowd_level(crowd.mates));
            cell[RIVALS] = value_of(crowd_level(crowd.rivals));
        }
    }

    /// `near`, `down` and `right`.
    fn place(&self, cell: Option<Location>) -> [f32; 3] {
        let Some(cell) = cell else { return [0.0; 3] };
        let moves = self.at.distance(cell) as f32;
        let (down, right) = ((cell.row - self.at.row) as f32, (cell.col - self.at.col) as f32);
        [1.0 / (1.0 + moves), down / moves.max(1.0), right / moves.max(1.0)]
    }
}
