//! Writes an observation, in the order of [`Layout::names`].

use ares_protocol::Location;

use super::layout::{MATES, RIVALS, ROLES, RUBBLE, crowd_level, share, value_of};
use super::{Layout, Observer};

/// The part of the vector that is still to be filled. It starts as zeros.
struct Cursor<'a>(&'a mut [f32]);

impl<'a> Cursor<'a> {
    #[inline(always)]
    fn take(&mut self, count: usize) -> &'a mut [f32] {
        self.0.split_off_mut(..count).expect("the layout has room for the whole vector")
    }

    #[inline(always)]
    fn put<const N: usize>(&mut self, values: [f32; N]) {
        self.take(N).copy_from_slice(&values);
    }
}

impl Observer {
    pub fn write(&self, layout: &Layout, observation: &mut [f32]) {
        let window_size = layout.side() * layout.side() * layout.channels;
        let (vector, window) = observation.split_at_mut(observation.len() - window_size);
        vector.fill(0.0);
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
        let [first, second, third] = self.nearest_leads;
        for lead in [first, second, third, self.richest_lead] {
            let values = vector.take(5);
            if let Some(lead) = lead {
                let [near, down, right] = self.place(lead.at);
                let life = share(lead.life, self.memory.most_life);
                let rubble = value_of(self.memory.cell(lead.at)[RUBBLE]);
                values.copy_from_slice(&[near, down, right, life, rubble]);
            }
        }
        for places in &self.memory.landmarks {
            let values = vector.take(3);
            if let Some(&nearest) = places.iter().min_by_key(|&&at| self.at.distance(at)) {
                values.copy_from_slice(&self.place(nearest));
            }
        }
    }

    fn write_teammates(&self, layout: &Layout, vector: &mut Cursor<'_>) {
        let freshness = |round: u32| 1.0 / (1 + self.round - round) as f32;
        for mates in [&self.team[self.rank + 1..], &self.team[..self.rank]] {
            for mate in mates {
                let (values, words) = (vector.take(4), vector.take(layout.words));
                if let Some((at, round)) = mate.place {
                    let [near, down, right] = self.place(at);
                    values.copy_from_slice(&[near, down, right, freshness(round)]);
                }
                if let Some((word, round)) = mate.word {
                    words[word - 1] = freshness(round);
                }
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
    #[inline(always)]
    fn place(&self, cell: Location) -> [f32; 3] {
        let (down, right) = (cell.row - self.at.row, cell.col - self.at.col);
        let moves = down.abs().max(right.abs());
        let divisor = moves.max(1) as f32;
        [1.0 / (1 + moves) as f32, down as f32 / divisor, right as f32 / divisor]
    }
}
