//! What an agent remembers of each cell, kept in the form in which the window shows it.

use ares_protocol::{Energy, Fact, GridKind, GridView, Layer, Location, Map};
use ares_wid::rules::{Rules, SurvivorFigure};

use super::layout::{
    BLOCKED, CHARGING, CLASSIC_CHANNELS, COST, DEADLY, FULL, LIFE, Layout, PEOPLE, RUBBLE, SEEN,
    cost_level, feature_level, flag_level, rubble_level,
};
use crate::system;

#[derive(Clone, Copy)]
pub struct Lead {
    pub at: Location,
    pub life: u32,
}

#[derive(Clone)]
pub struct Memory {
    pub rows: i32,
    pub cols: i32,
    /// The largest life in the briefing, or 1.
    pub most_life: u32,
    /// Row by row.
    pub leads: Vec<Lead>,
    /// Set by any change to `leads`.
    pub leads_changed: bool,
    /// For each of the layout's landmarks, its cells row by row.
    pub landmarks: Vec<Vec<Location>>,
    /// How many cells a result has shown.
    pub cells_seen: u32,
    /// Each cell's channels, row by row. A border of blocked cells lets any window be copied whole.
    levels: Vec<u8>,
    life: Vec<u32>,
    border: i32,
    channels: usize,
}

impl Memory {
    pub fn new(layout: &Layout, rules: &Rules, map: &Map) -> Self {
        let (border, channels) = (layout.radius as i32, layout.channels);
        let mut off_map = vec![0; channels];
        off_map[BLOCKED] = FULL;
        let life = Vec::from_iter(map.grids.iter().map(|grid| grid.survivors));
        let mut memory = Self {
            rows: map.rows,
            cols: map.cols,
            most_life: life.iter().copied().fold(1, u32::max),
            leads: Vec::new(),
            leads_changed: true,
            landmarks: vec![Vec::new(); layout.landmarks.len()],
            cells_seen: 0,
            levels: off_map.repeat(((map.rows + 2 * border) * (map.cols + 2 * border)) as usize),
            life,
            border,
            channels,
        };
        let noise = match rules.briefing.survivors {
            SurvivorFigure::LifeEnergy => {
                u64::from(memory.most_life) * u64::from(rules.briefing.distortion_percent) / 100
            }
            _ => 0,
        };
        for (at, grid) in map.located() {
            let life = memory.life_level(grid.survivors);
            let cell = memory.cell_mut(at);
            cell[BLOCKED] = 0;
            cell[COST] = cost_level(grid.move_cost.map_or(1, |cost| cost.0));
            cell[LIFE] = life;
            memory.set_kind(at, grid.kind);
            if u64::from(grid.survivors) > noise {
                memory.leads.push(Lead { at, life: grid.survivors });
            }
        }
        memory.add_features(layout, &map.facts);
        memory.hear_tops(&map.facts);
        memory
    }

    pub fn contains(&self, at: Location) -> bool {
        (0..self.rows).contains(&at.row) && (0..self.cols).contains(&at.col)
    }

    /// The channels of a cell on the map, or of one beside it.
    pub fn cell(&self, at: Location) -> &[u8] {
        &self.levels[self.start_of(at)..][..self.channels]
    }

    pub fn prefetch(&self, centre: Location) {
        let corner = |by| self.start_of(Location::new(centre.row + by, centre.col + by));
        let width = (2 * self.border + 1) as usize * self.channels;
        let stride = (self.cols + 2 * self.border) as usize * self.channels;
        for start in (corner(-self.border)..corner(self.border)).step_by(stride) {
            system::prefetch(&self.levels[start..start + width]);
        }
        system::prefetch(&self.leads);
    }

    pub fn write_window(&self, centre: Location, window: &mut [f32]) {
        let width = (2 * self.border + 1) as usize * self.channels;
        let corner = Location::new(centre.row - self.border, centre.col - self.border);
        let stride = (self.cols + 2 * self.border) as usize * self.channels;
        system::copy_rows(&self.levels[self.start_of(corner)..], stride, width, window);
    }

    /// `signals` come with the agent's own cell and with an observed one.
    #[inline(always)]
    pub fn see(&mut self, view: &GridView, signals: Option<&[Energy]>, is_from_afar: bool) {
        let start = self.start_of(view.at);
        let cell = &mut self.levels[start..start + CLASSIC_CHANNELS];
        self.cells_seen += u32::from(cell[SEEN] == 0);
        (cell[SEEN], cell[RUBBLE], cell[PEOPLE]) = (FULL, 0, 0);
        if !is_from_afar {
            cell[COST] = cost_level(view.move_cost.0);
        }
        let (had_life, old_kind) = (cell[LIFE] > 0, [cell[DEADLY], cell[CHARGING]]);
        if old_kind != kind_levels(view.kind) {
            self.set_kind(view.at, view.kind);
        }
        match view.top {
            Some(top) => self.see_top(view.at, top.layer, signals),
            None if had_life => self.set_life(view.at, 0),
            None => {}
        }
    }

    fn see_top(&mut self, at: Location, top: Layer, signals: Option<&[Energy]>) {
        let cell = self.cell_mut(at);
        (cell[RUBBLE], cell[PEOPLE]) = (rubble_level(top.lift()), flag_level(top.people() > 0));
        let sensed = signals.map(|all| all.iter().fold(Energy::ZERO, |sum, &one| sum + one).0);
        if sensed.is_some() || top.is_alive() {
            let life = sensed.unwrap_or(self.life[self.offset(at)]);
            self.set_life(at, life.max(top.life().0));
        }
    }

    /// A turn lists all that can change within `sight`, so what it leaves out is gone.
    pub fn see_features(&mut self, layout: &Layout, from: Location, sight: u32, facts: &[Fact]) {
        for at in self.within(from, sight) {
            for channel in layout.changing_channels() {
                if self.cell(at)[channel] > 0 {
                    self.set_feature(layout, at, channel, 0);
                }
            }
        }
        self.add_features(layout, facts);
        self.hear_tops(facts);
        for fact in facts {
            match (&*fact.name, fact.at) {
                ("blaze", Some(at)) => self.set_kind(at, GridKind::Fire),
                ("doused" | "ashes", Some(at)) if self.cell(at)[DEADLY] > 0 => {
                    self.set_kind(at, GridKind::Normal);
                }
                _ => {}
            }
        }
    }

    /// Under the survey family, every top layer is told.
    fn hear_tops(&mut self, facts: &[Fact]) {
        for top in facts.iter().filter(|fact| fact.name == "top") {
            let Some(at) = top.at else { continue };
            let cell = self.cell_mut(at);
            cell[RUBBLE] = rubble_level(top.number("agents").unwrap_or(0));
            cell[PEOPLE] = flag_level(matches!(top.word("layer"), Some("survivor" | "group")));
            if top.number("people") == Some(0) {
                self.set_life(at, 0);
            }
        }
    }

    pub fn hear_calls(&mut self, from: Location, earshot: u32, facts: &[Fact]) {
        for at in self.within(from, earshot) {
            self.set_life(at, 0);
        }
        for at in facts.iter().filter(|fact| fact.name == "call").filter_map(|fact| fact.at) {
            self.set_life(at, self.most_life);
        }
    }

    fn add_features(&mut self, layout: &Layout, facts: &[Fact]) {
        for fact in facts {
            if let Some(at) = fact.at
                && let Some(channel) = layout.channel_of(&fact.name)
            {
                self.set_feature(layout, at, channel, feature_level(fact));
            }
        }
    }

    fn set_feature(&mut self, layout: &Layout, at: Location, channel: usize, level: u8) {
        let cell = self.cell_mut(at);
        cell[channel] = level;
        let is_blocked = layout.feature_channels().any(|(it, kind)| kind.blocks && cell[it] > 0);
        cell[BLOCKED] = flag_level(is_blocked);
        if let Some(landmark) = layout.landmarks.iter().position(|&it| it == channel) {
            set_member(&mut self.landmarks[landmark], at, level > 0);
        }
    }

    fn set_kind(&mut self, at: Location, kind: GridKind) {
        let (cell, [deadly, charging]) = (self.cell_mut(at), kind_levels(kind));
        cell[DEADLY] = deadly;
        if std::mem::replace(&mut cell[CHARGING], charging) != charging {
            // Chargers are the first landmark under any rules.
            set_member(&mut self.landmarks[0], at, charging > 0);
        }
    }

    fn set_life(&mut self, at: Location, life: u32) {
        let offset = self.offset(at);
        if life == 0 && self.life[offset] == 0 {
            return;
        }
        self.life[offset] = life;
        self.cell_mut(at)[LIFE] = self.life_level(life);
        match (self.leads.binary_search_by_key(&at, |lead| lead.at), life) {
            (Ok(index), 0) => drop(self.leads.remove(index)),
            (Ok(index), _) if self.leads[index].life == life => return,
            (Ok(index), _) => self.leads[index].life = life,
            (Err(_), 0) => return,
            (Err(index), _) => self.leads.insert(index, Lead { at, life }),
        }
        self.leads_changed = true;
    }

    fn life_level(&self, life: u32) -> u8 {
        let scaled = u64::from(life.min(self.most_life)) * u64::from(FULL);
        scaled.div_ceil(self.most_life.into()) as u8
    }

    /// The cells of the map within `reach` moves.
    fn within(&self, centre: Location, reach: u32) -> impl Iterator<Item = Location> + use<> {
        let span = |middle: i32, size: i32| {
            (middle - reach as i32).max(0)..(middle + reach as i32 + 1).min(size)
        };
        Location::rectangle(span(centre.row, self.rows), span(centre.col, self.cols))
    }

    fn offset(&self, at: Location) -> usize {
        (at.row * self.cols + at.col) as usize
    }

    fn start_of(&self, at: Location) -> usize {
        let width = self.cols + 2 * self.border;
        ((at.row + self.border) * width + at.col + self.border) as usize * self.channels
    }

    fn cell_mut(&mut self, at: Location) -> &mut [u8] {
        let start = self.start_of(at);
        &mut self.levels[start..][..self.channels]
    }
}

/// `deadly` and `charging`.
fn kind_levels(kind: GridKind) -> [u8; 2] {
    [flag_level(kind.is_deadly()), flag_level(kind == GridKind::Charging)]
}

/// Keeps `places` in order.
fn set_member(places: &mut Vec<Location>, at: Location, is_member: bool) {
    match (places.binary_search(&at), is_member) {
        (Ok(index), false) => drop(places.remove(index)),
        (Err(index), true) => places.insert(index, at),
        _ => {}
    }
}
