//! A game as something to watch. Its frames show what was recorded, so a replay from before a
//! correction still shows what happened then. A replay does not hold who got each message or what
//! an agent perceived, so those two follow today's rules.

mod changes;
mod check;
mod eyes;
mod frame;
mod report;
pub mod words;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

use ares_protocol::{AgentId, Energy, Location, Roster};
use serde::Deserialize;
use serde_json::value::RawValue;

pub use eyes::{Eyes, Known, Sighting};
pub use frame::{AgentFrame, DrawnSet, Frame, Statistics, TeamFrame};
pub use report::{Report, ReportKind};

use changes::Changes;

use crate::game::Event;
use crate::outcome::{Lapse, Outcome};
use crate::replay::{self, Header, Reader, Scorer};
use crate::source::json_cause;
use crate::world::{Grid, World};
use crate::{Problem, Session};

/// Opening only skims each round and keeps its line, which a frame then reads in full.
pub struct Film {
    header: Header,
    outcome: Option<Outcome>,
    /// Before the first round.
    world: World,
    roster: Roster,
    /// The start by today's rules, for [`Eyes`] alone.
    restarted: OnceLock<Session>,
    people: u64,
    /// By round from 0, and then by team.
    scores: Vec<Vec<u64>>,
    scorer: Option<Scorer>,
    roles: Vec<&'static str>,
    /// By round, from round 1.
    lines: Vec<Box<str>>,
    bytes: usize,
    /// Round by round, and within a round by agent.
    traces: Vec<Trace>,
    /// The rescues, deaths and the like, each with its round.
    events: Vec<(u32, Event)>,
    reports: Vec<(u32, Report)>,
    changes: Changes,
    /// The rounds in which each cell lost a layer.
    removals: BTreeMap<Location, Vec<u32>>,
    /// What each person has lost by the end of each round, from round 0.
    weakening: Vec<Energy>,
    lapses: Vec<u32>,
    /// Each time that a set was swapped: the round, and where its shapes stand in that line.
    swaps: BTreeMap<AgentId, BTreeMap<String, Vec<Swap>>>,
}

type Swap = (u32, Range<usize>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    Rescue,
    /// Of an agent, failures included.
    Death,
    /// Any turn that was cut off.
    Overrun,
}

#[derive(Clone, Copy)]
struct Trace {
    at: Location,
    look: Option<Look>,
}

/// As much of an action as tells what the agent saw by it.
#[derive(Clone, Copy, Deserialize)]
struct Look {
    #[serde(rename = "type")]
    verb: Verb,
    at: Option<Location>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Verb {
    Move,
    Dig,
    Save,
    Observe,
    #[serde(other)]
    Blind,
}

#[derive(Deserialize)]
struct Skimmed<'a> {
    #[serde(default, borrow)]
    turns: Vec<SkimmedTurn<'a>>,
    #[serde(default)]
    events: Vec<Event>,
    #[serde(default)]
    agents: Vec<(Location, Energy)>,
    #[serde(default)]
    scores: Vec<u64>,
    result: Option<Box<Outcome>>,
}

#[derive(Deserialize)]
struct SkimmedTurn<'a> {
    action: Option<Look>,
    lapse: Option<Lapse>,
    #[serde(default, borrow)]
    drawings: BTreeMap<Cow<'a, str>, &'a RawValue>,
}

impl Film {
    pub fn read(mut reader: Reader) -> Result<Self, Problem> {
        let film = Self::new(reader.header.clone(), reader.world.clone());
        let mut film = film.map_err(|cause| reader.problem(cause))?;
        while let Some(line) = reader.next_line()? {
            let pushed = film.push(line);
            pushed.map_err(|cause| reader.problem(cause))?;
        }
        Ok(film)
    }

    /// For a game under way, from the first line of its replay.
    pub fn begin(header_line: &[u8]) -> Result<Self, String> {
        let (header, world) = replay::read_header(header_line)?;
        Self::new(header, world)
    }

    fn new(header: Header, world: World) -> Result<Self, String> {
        let mut film = Self {
            outcome: None,
            world,
            roster: header.roster(),
            restarted: OnceLock::new(),
            people: 0,
            scores: vec![header.start.scores.clone()],
            scorer: Scorer::of(&header),
            roles: header.rules.roles(),
            lines: Vec::new(),
            bytes: 0,
            traces: Vec::new(),
            events: Vec::new(),
            reports: Vec::new(),
            changes: Changes::default(),
            removals: BTreeMap::new(),
            weakening: vec![Energy::ZERO],
            lapses: Vec::new(),
            swaps: BTreeMap::new(),
            header,
        };
        let start = &film.header.start;
        film.header.check_head_count(start.agents.len(), start.agents.len())?;
        film.check_state(&start.events, &start.agents, &start.scores)?;
        for event in &start.events {
            film.changes.take(0, event.clone());
        }
        film.world = film.world_after(0);
        film.people = film.world.census().people();
        Ok(film)
    }

    /// Takes the replay's next line.
    pub fn push(&mut self, line: &[u8]) -> Result<(), String> {
        let line = std::str::from_utf8(line).map_err(|error| error.to_string())?;
        let mut skimmed: Skimmed<'_> =
            serde_json::from_str(line).map_err(|error| json_cause(&error))?;
        if let Some(outcome) = skimmed.result {
            self.finish(*outcome);
            return Ok(());
        }
        if let Some(scorer) = &mut self.scorer {
            skimmed.scores = scorer.scores_after(&skimmed.events);
        }
        self.check(&skimmed, line.len())?;
        self.scores.push(skimmed.scores);
        let round = self.rounds() + 1;
        for (index, (turn, (at, _))) in skimmed.turns.into_iter().zip(skimmed.agents).enumerate() {
            self.traces.push(Trace { at, look: turn.action });
            if turn.lapse.is_some() && self.lapses.last() != Some(&round) {
                self.lapses.push(round);
            }
            for (set, shapes) in turn.drawings {
                let start = shapes.get().as_ptr().addr() - line.as_ptr().addr();
                let sets = self.swaps.entry(AgentId::from_index(index)).or_default();
                sets.entry(set.into_owned())
                    .or_default()
                    .push((round, start..start + shapes.get().len()));
            }
        }
        self.report(round, &skimmed.events);
        let mut weakening = self.weakening[round as usize - 1];
        for event in skimmed.events {
            let Some(event) = self.changes.take(round, event) else { continue };
            match event {
                Event::Weakened { each } => {
                    weakening += each;
                    continue;
                }
                Event::Dug { at, .. } | Event::Saved { at, .. } => {
                    self.removals.entry(at).or_default().push(round)
                }
                _ => {}
            }
            self.events.push((round, event));
        }
        self.weakening.push(weakening);
        self.bytes += line.len();
        self.lines.push(line.into());
        Ok(())
    }

    pub fn finish(&mut self, outcome: Outcome) {
        self.outcome = Some(outcome);
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    /// `None` while the game goes on, and for a replay that was cut short.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.outcome.as_ref()
    }

    /// Before the first round, with rubble as the rules lowered it.
    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    /// How many people the world began with.
    pub fn people(&self) -> u64 {
        self.people
    }

    /// The most points that the rule families give a team, rescues aside.
    pub fn bonus(&self) -> u64 {
        self.header.start.most_bonus
    }

    /// The role of each agent of a team, in order. Empty where all are alike.
    pub fn roles(&self) -> &[&'static str] {
        &self.roles
    }

    pub fn role(&self, agent: AgentId) -> Option<&'static str> {
        self.roles.get(self.roster().member(agent)?.number as usize - 1).copied()
    }

    /// Each team's points, by round from 0.
    pub fn scores(&self) -> &[Vec<u64>] {
        &self.scores
    }

    pub fn rounds(&self) -> u32 {
        self.lines.len() as u32
    }

    /// What was dug, rescued and scored and who died, each with its round.
    pub fn events(&self) -> &[(u32, Event)] {
        &self.events
    }

    /// The rounds in which this happened, in order.
    pub fn moments(&self, moment: Moment) -> Vec<u32> {
        let rounds_of = |kind| {
            self.reports.iter().filter(|(_, it)| it.kind == kind).map(|(round, _)| *round).collect()
        };
        match moment {
            Moment::Rescue => rounds_of(ReportKind::Rescue),
            Moment::Death => rounds_of(ReportKind::Death),
            Moment::Overrun => self.lapses.clone(),
        }
    }

    /// What each buried person has lost by the end of `round`.
    pub fn weakening(&self, round: u32) -> Energy {
        self.weakening[round.min(self.rounds()) as usize]
    }

    fn events_until(&self, round: u32) -> &[(u32, Event)] {
        &self.events[..self.events.partition_point(|(when, _)| *when <= round)]
    }

    fn world_after(&self, round: u32) -> World {
        let mut world = self.world.clone();
        let stacked = self.world.grids().filter(|(_, grid)| !grid.stack.is_empty());
        for at in stacked.map(|(at, _)| at).chain(self.changes.grids()) {
            world[at] = self.grid_after(round, at);
        }
        self.changes.update_features(round, &mut world.features);
        world
    }

    /// `at` is on the map.
    pub fn grid_after(&self, round: u32, at: Location) -> Grid {
        let mut grid = self.world()[at].clone();
        grid.kind = self.changes.kind(round, at).unwrap_or(grid.kind);
        let since = self.changes.restack(round, at, &mut grid.stack);
        let removed_by = |round| {
            self.removals.get(&at).map_or(0, |rounds| rounds.partition_point(|&when| when <= round))
        };
        grid.stack.truncate(grid.stack.len().saturating_sub(removed_by(round) - removed_by(since)));
        grid.weaken(self.weakening(round) - self.weakening(since));
        grid
    }
}
