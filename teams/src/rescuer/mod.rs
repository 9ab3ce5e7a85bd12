//! What every reference agent can do by itself: walk to a site, dig with whoever is there, wait
//! for more agents, and stay alive. Whom to help, and how to agree on it, is left to the team.

mod acting;

use std::collections::{BTreeMap, BTreeSet};

use ares_protocol::{Briefing, Location, Turn, Welcome};
use serde::{Deserialize, Serialize};

use crate::battery::Battery;
use crate::belief::{Belief, Finding};
use crate::cells::Cells;
use crate::leads::{Leads, Pool};
use crate::path::{Path, Pricing};

/// Rounds to wait for one more teammate before giving the site up, and for how long it is then avoided.
pub const PATIENCE: u32 = 14;
const AVOID_ROUNDS: u32 = 25;

/// How far away a teammate can be of help, and how late it may be.
pub const FARTHEST_HELP: u32 = 20;
pub const LATENESS: u32 = 8;

/// Rounds between searches once one has found nothing.
const SEARCH_PAUSE: u32 = 5;

/// The most news for one message.
const MOST_NEWS: usize = 16;

/// Rubble that is too heavy for those who stand on it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Shortage {
    pub finding: Finding,
    pub missing: u32,
}

impl Shortage {
    pub fn site(&self) -> Location {
        self.finding.at
    }

    /// An order that all agents share, so that two crews never wait for each other.
    pub fn urgency(&self) -> (u32, Location) {
        (self.finding.life, self.finding.at)
    }
}

/// The agent's time at one layer of rubble.
#[derive(Clone, Copy)]
struct Wait {
    layer: u32,
    since: u32,
    /// The most teammates seen there, and the round in which the last of them came.
    teammates: u32,
    last_arrival: u32,
    /// Enough agents were there, and yet the layer stayed.
    tried: bool,
}

pub struct Rescuer {
    pub belief: Belief,
    pub battery: Battery,
    site: Option<Location>,
    path: Option<Path>,
    wait: Option<Wait>,
    /// Sites given up, each until a round.
    avoided: BTreeMap<Location, u32>,
    /// Whether any safe way leads to a cell.
    reachable: Cells<bool>,
    next_search: u32,
    /// The round by which promised help should have come.
    help_due: u32,
    /// Cells that it has found empty, or emptied, and told nobody of.
    untold: BTreeSet<Location>,
    /// The best of its own map, until that is passed on.
    untold_leads: Option<Leads>,
    pool: Pool,
}

impl Rescuer {
    pub fn new(welcome: &Welcome, briefing: &Briefing) -> Self {
        let mut belief = Belief::new(welcome, briefing);
        let (leads, mut pool) = (Leads::of(briefing, &belief), Pool::default());
        if let Some(leads) = &leads {
            pool.add(&mut belief, leads);
        }
        let mut reachable = Cells::filled(belief.cells.size(), false);
        for (at, _) in belief.search(belief.at, Pricing::Likely) {
            reachable[at] = !belief.cells[at].kind.is_deadly();
        }
        Self {
            untold_leads: leads,
            pool,
            belief,
            battery: Battery::default(),
            site: None,
            path: None,
            wait: None,
            avoided: BTreeMap::new(),
            reachable,
            next_search: 0,
            help_due: 0,
            untold: BTreeSet::new(),
        }
    }

    pub fn learn(&mut self, turn: &Turn) {
        let places = [Some(turn.at), self.site];
        let had_life = places.map(|at| at.filter(|&at| self.belief.cells[at].life > 0));
        self.belief.learn(turn);
        self.untold
            .extend(had_life.iter().flatten().filter(|&&at| self.belief.cells[at].life == 0));
        let layer = self.belief.here().top.map(|top| top.id);
        self.wait.take_if(|wait| Some(wait.layer) != layer);
    }

    /// The sites that turned out empty since it was last asked.
    pub fn news(&mut self) -> Vec<Finding> {
        let untold = std::iter::from_fn(|| self.untold.pop_first());
        untold.take(MOST_NEWS).map(|at| self.belief.finding(at)).collect()
    }

    /// The best of its map, once, if each agent has a map of its own.
    pub fn leads(&mut self) -> Option<Leads> {
        Some(self.untold_leads.take()?.shortened(self.belief.rules.max_bytes))
    }

    /// Adds a teammate's map to its own, and drops a site that it chose without it.
    pub fn pool(&mut self, leads: &Leads) {
        self.pool.add(&mut self.belief, leads);
        if !self.is_on_site() {
            self.set_site(None);
        }
    }

    pub fn site(&self) -> Option<Location> {
        self.site
    }

    pub fn set_site(&mut self, site: Option<Location>) {
        if site != self.site {
            (self.site, self.wait, self.help_due) = (site, None, 0);
        }
    }

    /// Makes it wait at its site for a teammate who is due in `round`.
    pub fn expect_help(&mut self, round: u32) {
        self.help_due = self.help_due.max(round.saturating_add(LATENESS));
    }

    /// The moves that it takes to reach `site`, if that is near enough to be of help there.
    pub fn walk(&self, site: Location) -> Option<u32> {
        if self.belief.at.distance(site) > FARTHEST_HELP {
            return None;
        }
        let way =
            Path::cheapest(&self.belief, self.belief.at, Pricing::Timely, |cell| cell.at == site)?;
        Some(way.moves())
    }

    pub fn give_up(&mut self) {
        let until = self.belief.round + AVOID_ROUNDS;
        self.avoided.extend(self.site.map(|site| (site, until)));
        self.set_site(None);
    }

    pub fn can_reach(&self, at: Location) -> bool {
        self.reachable.get(at) == Some(&true)
    }

    /// Whether the team could rescue somebody there.
    pub fn is_feasible(&self, site: Location) -> bool {
        self.can_reach(site) && {
            let cell = &self.belief.cells[site];
            self.belief.worth(cell) > 0 && cell.need.unwrap_or(1) as usize <= self.belief.team.len()
        }
    }

    /// Feasible, and not given up lately.
    pub fn is_open(&self, site: Location) -> bool {
        let is_avoided = self.avoided.get(&site).is_some_and(|&until| self.belief.round < until);
        !is_avoided && self.is_feasible(site)
    }

    pub fn may_search(&self) -> bool {
        self.belief.round >= self.next_search
    }

    pub fn search_later(&mut self) {
        if self.may_search() {
            self.next_search = self.belief.round + SEARCH_PAUSE;
        }
    }

    /// How many teammates on the agent's cell have a lower id.
    pub fn rank(&self) -> u32 {
        self.belief.company.partition_point(|&id| id < self.belief.id) as u32
    }

    pub fn is_on_site(&self) -> bool {
        self.site == Some(self.belief.at) && self.is_feasible(self.belief.at)
    }

    /// On its site with enough teammates to lift the top layer.
    pub fn is_digging(&self) -> bool {
        self.is_on_site() && self.belief.here().lift() <= self.belief.here().teammates
    }

    pub fn shortage(&self) -> Option<Shortage> {
        let here = self.belief.here();
        let missing = here.lift().saturating_sub(here.teammates);
        (self.is_on_site() && missing > 0)
            .then(|| Shortage { finding: self.belief.finding(here.at), missing })
    }

    /// The shortage, once it is this agent's turn to report it: lower ids go first, and
    /// teammates next door get a moment to arrive.
    pub fn shortage_to_tell(&self) -> Option<Shortage> {
        self.shortage().filter(|shortage| {
            let grace = if self.belief.neighbours >= shortage.missing { 2 } else { 0 };
            self.waited() >= grace + 2 * self.rank()
        })
    }

    /// The rounds spent at the present layer.
    pub fn waited(&self) -> u32 {
        self.wait.map_or(0, |wait| self.belief.round - wait.since)
    }
}
