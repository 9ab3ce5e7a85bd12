//! The reference team for spreading fire.
//!
//! It rescues as `blackboard` does. While the fires that threaten people are few enough to put
//! out, it puts them out first. Once they are too many, it defends only the site at hand.

mod fire_map;

use ares_protocol::json::Reply;
use ares_protocol::{Action, AgentId, Briefing, Fact, GridKind, Location, Turn, Welcome};
use serde::{Deserialize, Serialize};

use crate::blackboard::{Blackboard, Entry};
use crate::facts::{self, places};
use crate::path::{Path, Pricing};
use crate::rescuer::Rescuer;
use crate::rules::number;
use crate::strategy::{self, Draft, Strategy};
use crate::{Agent, mail};
use fire_map::{FireMap, State};

/// With more threatening fires than this for each teammate, the team stops fighting them. The first
/// number holds while there is time to dig afterwards, and the second later.
const FIRES_EACH: (usize, usize) = (8, 1);

#[derive(Serialize, Deserialize)]
enum Note {
    Board(Entry),
    Fire(Location, State),
}

struct Firefighter {
    me: Rescuer,
    board: Blackboard,
    fire_map: FireMap,
    hydrants: Vec<Location>,
    range: u32,
    water: u32,
    capacity: u32,
}

pub fn new_agent(welcome: &Welcome, briefing: &Briefing, seed: u64) -> Box<dyn Agent> {
    if !facts::fire_changes(&briefing.map) {
        return strategy::new_agent::<Blackboard>(welcome, briefing, seed);
    }
    Box::new(Firefighter {
        me: Rescuer::new(welcome, &without_fire(briefing)),
        board: Blackboard::default(),
        fire_map: FireMap::new(briefing, number(briefing, "fire.harm")),
        hydrants: places(&briefing.map.facts, &["hydrant"]).collect(),
        range: number(briefing, "fire.range"),
        water: 0,
        capacity: 0,
    })
}

/// The map from which to judge what can ever be reached: fires go out, and walls stay.
fn without_fire(briefing: &Briefing) -> Briefing {
    let mut lasting = briefing.clone();
    let map = &mut lasting.map;
    for cell in map.grids.iter_mut().filter(|cell| cell.kind == GridKind::Fire) {
        cell.kind = GridKind::Normal;
    }
    for at in places(&briefing.map.facts, &["wall"]) {
        map.grids[(at.row * map.cols + at.col) as usize].kind = GridKind::Killer;
    }
    lasting
}

impl Agent for Firefighter {
    fn turn(&mut self, turn: &Turn) -> Reply {
        self.me.learn(turn);
        self.read_mail(turn);
        let news = self.fire_map.see(&mut self.me.belief, &turn.facts);
        self.fire_map.mark(&mut self.me.belief);
        let litres = |key| facts::badge(turn, "tank", key);
        (self.water, self.capacity) = (litres("water"), litres("capacity"));

        let mut board = Draft { notes: Vec::new(), to: None };
        let action = self.survive().or_else(|| self.fight());
        let action = action.unwrap_or_else(|| self.board.decide(&mut self.me, &mut board));
        let is_free = self.me.belief.rules.mail_is_free;
        let news = news.into_iter().filter(|_| is_free).map(|(at, state)| Note::Fire(at, state));
        let notes = board.notes.into_iter().map(Note::Board).chain(news).collect();
        let message = strategy::message_of(&mut self.me, &Draft { notes, to: None });
        self.me.belief.rules.reply(action, message)
    }

    fn set_team(&mut self, team: &[AgentId]) {
        self.me.belief.team = team.to_vec();
    }
}

impl Firefighter {
    fn read_mail(&mut self, turn: &Turn) {
        for (from, notes) in mail::read::<Vec<Note>>(turn, &self.me.belief.team) {
            for note in notes {
                match note {
                    Note::Board(entry) => self.board.hear(&mut self.me, from, entry),
                    Note::Fire(at, state) => _ = self.fire_map.note(&mut self.me.belief, at, state),
                }
            }
        }
    }

    /// Smoke underfoot is doused if there is water, which also saves whoever lies beneath.
    fn survive(&self) -> Option<Action> {
        let at = self.me.belief.at;
        let can_douse = self.fire_map.is_alight(at) && self.water > 0 && self.me.belief.round > 1;
        can_douse.then(|| extinguish(at)).or_else(|| self.me.belief.escape())
    }

    fn fight(&mut self) -> Option<Action> {
        let belief = &self.me.belief;
        let mut fires: Vec<_> =
            self.fire_map.alight().filter(|&at| self.fire_map.threatens(belief, at)).collect();
        let has_time = belief.rules.decay == 0 && belief.round <= belief.rules.rounds / 4;
        let each = if has_time { FIRES_EACH.0 } else { FIRES_EACH.1 };
        if fires.len() > each * belief.team.len() {
            let site = self.me.site().filter(|_| self.water > 0)?;
            fires.retain(|&at| at.distance(site) <= 1 && at.distance(belief.at) <= self.reach());
        }
        if fires.is_empty() || self.capacity == 0 || self.me.is_digging() && self.water == 0 {
            return None;
        }
        let is_at_hydrant = self.hydrants.iter().any(|at| at.distance(belief.at) <= 1);
        let wish = if is_at_hydrant && self.water <= self.capacity / 4 {
            Fact::new("refill").into()
        } else if self.water == 0 {
            self.approach(&self.hydrants, 1)?
        } else {
            self.aim(&fires).map(extinguish).or_else(|| self.approach(&fires, self.reach()))?
        };
        self.me.belief.first_look().or_else(|| self.me.battery.approve(&self.me.belief, wish))
    }

    /// It sprays only what it can see, or it would never learn that a fire is out.
    fn reach(&self) -> u32 {
        self.range.min(self.me.belief.rules.sight)
    }

    /// Teammates that stand together take different fires.
    fn aim(&self, fires: &[Location]) -> Option<Location> {
        let belief = &self.me.belief;
        let near = fires.iter().filter(|at| at.distance(belief.at) <= self.reach());
        let near: Vec<_> = near.copied().collect();
        let place = belief.team.iter().position(|&id| id == belief.id)?;
        near.get(place * near.len() / belief.team.len()).copied()
    }

    /// A move towards the nearest cell that is within `reach` of one of `goals`.
    fn approach(&self, goals: &[Location], reach: u32) -> Option<Action> {
        let belief = &self.me.belief;
        let is_near = |at: Location| goals.iter().any(|goal| goal.distance(at) <= reach);
        let mut way = Path::cheapest(belief, belief.at, Pricing::Timely, |cell| is_near(cell.at))?;
        Some(Action::Move { direction: way.next_move(belief)? })
    }
}

fn extinguish(at: Location) -> Action {
    Fact::placed("extinguish", at).into()
}
