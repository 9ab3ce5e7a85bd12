//! Makes an agent's observations from its briefing and its turns. It never sees the game itself.

pub mod layout;
mod mask;
mod memory;
mod write;

use std::cmp::Reverse;

use ares_protocol::{ActionResult, AgentId, Energy, Fact, GridView, Location, Turn, Welcome};
use ares_wid::rules::{Recharge, Rules};

use crate::actions::read_speech;
use crate::system;
use layout::ROLES;
pub use layout::{LEADS, Layout};
use memory::Lead;
pub use memory::Memory;

pub struct Observer {
    pub at: Location,
    pub memory: Memory,
    id: AgentId,
    rules: ToldRules,
    round: u32,
    energy: Energy,
    /// The whole team in order of id, the agent itself included.
    team: Vec<Teammate>,
    /// The agent's place in `team`.
    rank: usize,
    /// The cells on which this turn shows other agents.
    crowds: Vec<Crowd>,
    has_looked: bool,
    has_enough_diggers: bool,
    badges: Badges,
    nearest_leads: [Option<Lead>; LEADS],
    richest_lead: Option<Lead>,
}

/// The rules that observations need. The briefing tells them all.
struct ToldRules {
    rounds: u32,
    full_energy: Energy,
    recharges_anywhere: bool,
    sight: u32,
    earshot: u32,
    hunter_health: u32,
}

struct Teammate {
    id: AgentId,
    /// Its last known place, and the round in which that was learnt.
    place: Option<(Location, u32)>,
    /// Its last word, and the round in which that was heard.
    word: Option<(usize, u32)>,
}

struct Crowd {
    at: Location,
    mates: u32,
    rivals: u32,
}

#[derive(Default)]
struct Badges {
    is_refused: bool,
    water: u32,
    capacity: u32,
    is_loaded: bool,
    role: Option<&'static str>,
    damage: u32,
}

impl Observer {
    pub fn new(rules: &Rules, welcome: &Welcome, team: &[AgentId], memory: Memory) -> Self {
        Self {
            at: welcome.at,
            memory,
            id: welcome.id,
            rules: ToldRules {
                rounds: rules.game.rounds,
                full_energy: rules.energy.max.max(welcome.energy),
                recharges_anywhere: rules.energy.recharge == Recharge::Anywhere,
                sight: rules.observe.sight,
                earshot: rules.roles.earshot,
                hunter_health: rules.dungeon.hunter_health_max,
            },
            round: 1,
            energy: welcome.energy,
            team: team.iter().map(|&id| Teammate { id, place: None, word: None }).collect(),
            rank: team.partition_point(|&id| id < welcome.id),
            crowds: Vec::new(),
            has_looked: false,
            has_enough_diggers: false,
            badges: Badges::default(),
            nearest_leads: [None; LEADS],
            richest_lead: None,
        }
    }

    pub fn update(&mut self, layout: &Layout, turn: &Turn) {
        let has_moved = self.at != turn.at;
        (self.round, self.energy, self.at) = (turn.round, turn.energy, turn.at);
        // Mail comes first, so that a teammate in view is placed where it is now.
        self.read_mail(layout, turn);
        self.read_result(turn.result.as_ref());
        if layout.has_family() {
            self.badges = Badges::of(&turn.facts);
            self.memory.see_features(layout, self.at, self.rules.sight, &turn.facts);
        }
        if layout.has_roles {
            self.memory.hear_calls(self.at, self.rules.earshot, &turn.facts);
        }
        let leads_changed = std::mem::take(&mut self.memory.leads_changed);
        if leads_changed {
            let richest = self.memory.leads.iter().min_by_key(|lead| Reverse(lead.life));
            self.richest_lead = richest.copied();
        }
        if leads_changed || has_moved {
            self.find_nearest_leads();
        }
    }

    /// The place of the nearest lead for 0, of the next for 1, and so on.
    pub fn lead(&self, rank: usize) -> Option<Location> {
        self.nearest_leads[rank].map(|lead| lead.at)
    }

    /// Starts to fetch from memory what the next update and observation will read.
    pub fn prefetch(&self) {
        system::prefetch(std::slice::from_ref(self));
        system::prefetch(&self.team);
        self.memory.prefetch(self.at);
    }

    pub fn beside(&self, offset: Location) -> Location {
        Location::new(self.at.row + offset.row, self.at.col + offset.col)
    }

    pub fn teammates(&self) -> impl Iterator<Item = AgentId> {
        self.team.iter().map(|mate| mate.id).filter(|&id| id != self.id)
    }

    fn teammate_mut(&mut self, id: AgentId) -> Option<&mut Teammate> {
        self.team.iter_mut().find(|mate| mate.id == id)
    }

    fn read_mail(&mut self, layout: &Layout, turn: &Turn) {
        for mail in &turn.mail {
            if let Some((word, at)) = read_speech(&mail.payload)
                && (1..=layout.words).contains(&word)
                && self.memory.contains(at)
                && let Some(mate) = self.teammate_mut(mail.from)
            {
                (mate.place, mate.word) = (Some((at, turn.round)), Some((word, turn.round)));
            }
        }
    }

    fn read_result(&mut self, result: Option<&ActionResult>) {
        self.crowds.clear();
        (self.has_looked, self.has_enough_diggers) = (false, false);
        match result {
            Some(ActionResult::Move(seen) | ActionResult::Dig(seen) | ActionResult::Save(seen)) => {
                let lift = seen.here.top.map_or(0, |top| top.layer.lift()) as usize;
                self.has_looked = true;
                self.has_enough_diggers = (1..=seen.here.agents.len()).contains(&lift);
                self.see(&seen.here, Some(&seen.signals), false);
                for view in &seen.around {
                    self.see(view, None, false);
                }
            }
            Some(ActionResult::Observe { grid: Some(view), signals }) => {
                self.see(view, Some(signals), true);
            }
            _ => {}
        }
    }

    #[inline(always)]
    fn see(&mut self, view: &GridView, signals: Option<&[Energy]>, is_from_afar: bool) {
        self.memory.see(view, signals, is_from_afar);
        if !view.agents.is_empty() {
            self.see_agents(view);
        }
    }

    fn see_agents(&mut self, view: &GridView) {
        let (own, round) = (self.id, self.round);
        let mut crowd = Crowd { at: view.at, mates: 0, rivals: 0 };
        for &id in view.agents.iter().filter(|&&id| id != own) {
            match self.teammate_mut(id) {
                Some(mate) => {
                    mate.place = Some((view.at, round));
                    crowd.mates += 1;
                }
                None => crowd.rivals += 1,
            }
        }
        if crowd.mates + crowd.rivals > 0 {
            self.crowds.push(crowd);
        }
    }

    fn find_nearest_leads(&mut self) {
        // A key is a distance and then an index, so the map's order settles ties.
        let mut nearest = [u64::MAX; LEADS];
        for (index, lead) in (0..).zip(&self.memory.leads) {
            let mut new = u64::from(self.at.distance(lead.at)) << 32 | index;
            for kept in &mut nearest {
                (*kept, new) = (new.min(*kept), new.max(*kept));
            }
        }
        self.nearest_leads = nearest.map(|key| self.memory.leads.get(key as u32 as usize).copied());
    }
}

impl Badges {
    fn of(facts: &[Fact]) -> Self {
        let mut badges = Self::default();
        for fact in facts.iter().filter(|fact| fact.at.is_none()) {
            let number = |key| fact.number(key).unwrap_or(0);
            match &*fact.name {
                "refused" => badges.is_refused = true,
                "tank" => (badges.water, badges.capacity) = (number("water"), number("capacity")),
                "load" => badges.is_loaded = true,
                "role" => badges.role = ROLES.into_iter().find(|&it| fact.word("name") == Some(it)),
                "arms" => badges.damage = number("damage"),
                _ => {}
            }
        }
        badges
    }
}
