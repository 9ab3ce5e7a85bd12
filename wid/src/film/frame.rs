//! The game as it stood after one round.

use std::collections::BTreeMap;
use std::sync::Arc;

use ares_protocol::{Action, AgentId, Energy, Fact, Location, Mail, Shape, TeamId};

use super::Film;
use super::report::Report;
use crate::Places;
use crate::game::{Event, Rescues, Status, recipients};
use crate::replay::{RoundRecord, TurnRecord};
use crate::source::json_cause;
use crate::world::{Census, Start, World};

pub struct Frame {
    /// 0 is the start.
    pub round: u32,
    pub world: World,
    pub agents: Vec<AgentFrame>,
    pub teams: Vec<TeamFrame>,
    pub statistics: Statistics,
    /// The people whom a rule family has taken off the map. Until their rescue they count as buried.
    pub carried: u64,
    /// Of this round.
    pub events: Vec<Event>,
    /// Of the agents still in the game, or leaving it in this round.
    pub drawings: Vec<DrawnSet>,
}

pub struct AgentFrame {
    pub id: AgentId,
    pub team: TeamId,
    pub at: Location,
    pub energy: Energy,
    pub status: Status,
    /// What the rule families say of it.
    pub badges: Vec<Fact>,
    /// What it did in this round, with its CPU and its log.
    pub turn: TurnRecord,
    /// What came of that, in words.
    pub result: String,
    /// Whether a rule family refused its command.
    pub is_refused: bool,
    /// What it was handed as this round began. All who got one message share it.
    pub mail: Vec<Arc<Mail>>,
}

pub struct TeamFrame {
    pub name: String,
    pub saved: Rescues,
    pub score: u64,
}

/// The statistics of appendix B of the paper.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Statistics {
    pub buried: Census,
    pub saved: Rescues,
}

pub struct DrawnSet {
    pub agent: AgentId,
    pub name: String,
    pub shapes: Vec<Shape>,
}

impl Film {
    /// One round in full. `None` for round 0, and for rounds still to come.
    pub fn record(&self, round: u32) -> Result<Option<RoundRecord>, String> {
        let Some(line) = self.lines.get((round as usize).wrapping_sub(1)) else { return Ok(None) };
        let record = serde_json::from_str(line)
            .map_err(|error| format!("round {round} is damaged: {}", json_cause(&error)))?;
        Ok(Some(RoundRecord { scores: self.scores[round as usize].clone(), ..record }))
    }

    pub fn frame(&self, round: u32) -> Result<Frame, String> {
        let round = round.min(self.rounds());
        let world = self.world_after(round);
        let (record, previous) = (self.record(round)?, self.record(round.saturating_sub(1))?);
        let agents = self.agents(round, record.as_ref(), previous.as_ref())?;
        let (saved, teams) = self.teams(round, &agents);
        let on_map = world.census();
        let carried = self.people.saturating_sub(on_map.people() + saved.alive + saved.dead);
        let badges = agents.iter().flat_map(|agent| &agent.badges);
        let dead = badges.filter(|badge| self.is_dead_load(badge)).count() as u64;
        let buried = on_map + Census { alive: carried.saturating_sub(dead), dead, rubble: 0 };
        Ok(Frame {
            round,
            statistics: Statistics { buried, saved },
            carried,
            world,
            teams,
            drawings: self.drawings(round, &agents),
            agents,
            events: record.map(|record| record.events).unwrap_or_default(),
        })
    }

    pub fn places(&self) -> Places {
        self.header.rules.places(self.world().rows())
    }

    /// Whether a badge shows that its agent carries a dead person.
    pub fn is_dead_load(&self, badge: &Fact) -> bool {
        self.header.rules.families().any(|family| (family.is_dead_load)(badge))
    }

    /// The parts of a frame that do not grow with the map.
    pub fn cast(&self, round: u32) -> Result<(Vec<AgentFrame>, Vec<DrawnSet>), String> {
        let agents = self.agents(
            round,
            self.record(round)?.as_ref(),
            self.record(round.saturating_sub(1))?.as_ref(),
        )?;
        let drawings = self.drawings(round, &agents);
        Ok((agents, drawings))
    }

    fn agents(
        &self,
        round: u32,
        record: Option<&RoundRecord>,
        previous: Option<&RoundRecord>,
    ) -> Result<Vec<AgentFrame>, String> {
        let mut agents = Vec::new();
        for (index, &start) in self.header.start.agents.iter().enumerate() {
            let id = AgentId::from_index(index);
            let place_after =
                |record: Option<&RoundRecord>| record.map_or(start, |record| record.agents[index]);
            let (at, energy) = place_after(record);
            let turn = record.map(|record| record.turns[index].clone()).unwrap_or_default();
            let result = record
                .map(|record| {
                    result(
                        id,
                        &turn,
                        place_after(previous),
                        (at, energy),
                        &record.events,
                        self.places(),
                    )
                })
                .unwrap_or_default();
            agents.push(AgentFrame {
                id,
                team: self.roster.member(id).expect("the roster is made of these agents").team,
                at,
                energy,
                status: Status::Alive,
                badges: self.changes.badges(round, id),
                turn,
                result,
                is_refused: record
                    .iter()
                    .flat_map(|record| &record.events)
                    .any(|event| matches!(event, Event::Refused { agent, .. } if *agent == id)),
                mail: Vec::new(),
            });
        }
        for &(when, ref event) in self.events_until(round) {
            match *event {
                Event::Died { agent, cause } => {
                    agents[agent.index()].status = Status::Dead { round: when, cause }
                }
                Event::Failed { agent } => {
                    let reason = self
                        .record(when)?
                        .and_then(|mut record| record.turns[agent.index()].orders.failure.take());
                    agents[agent.index()].status =
                        Status::Failed { round: when, reason: reason.unwrap_or_default() };
                }
                _ => {}
            }
        }
        if let Some(previous) = previous {
            self.hand_out_mail(previous, round, &mut agents);
        }
        Ok(agents)
    }

    fn hand_out_mail(&self, previous: &RoundRecord, round: u32, agents: &mut [AgentFrame]) {
        let mut heard = BTreeMap::new();
        for event in &previous.events {
            if let Event::Heard { from, message, by } = event {
                heard.insert((*from, *message), by.clone());
            }
        }
        for (from, turn) in (0..).map(AgentId::from_index).zip(&previous.turns) {
            for (index, message) in (0..).zip(&turn.orders.messages) {
                let mail = Arc::new(Mail {
                    from,
                    to: message.to.clone(),
                    payload: message.payload.clone(),
                });
                let reach = self.header.rules.communication.reach;
                let addressed = || recipients(&self.roster, reach, from, message).0;
                for to in heard.remove(&(from, index)).unwrap_or_else(addressed) {
                    if agents[to.index()].played_in(round) {
                        agents[to.index()].mail.push(Arc::clone(&mail));
                    }
                }
            }
        }
    }

    fn teams(&self, round: u32, agents: &[AgentFrame]) -> (Rescues, Vec<TeamFrame>) {
        let team = |((name, _), &score): ((&str, _), &u64)| TeamFrame {
            name: name.to_owned(),
            saved: Rescues::default(),
            score,
        };
        let mut teams: Vec<_> =
            self.roster.teams().zip(&self.scores[round as usize]).map(team).collect();
        let mut saved = Rescues::default();
        for (_, event) in self.events_until(round) {
            match event {
                Event::Saved { people, alive, teams: credited, .. } => {
                    saved.add(*people, *alive);
                    credited.iter().for_each(|team| teams[team.index()].saved.add(*people, *alive));
                }
                Event::Scored { agent, points } => {
                    teams[agents[agent.index()].team.index()].saved.bonus += u64::from(*points)
                }
                _ => {}
            }
        }
        (saved, teams)
    }

    fn drawings(&self, round: u32, agents: &[AgentFrame]) -> Vec<DrawnSet> {
        let mut drawings = Vec::new();
        for (&agent, sets) in
            self.swaps.iter().filter(|(agent, _)| agents[agent.index()].played_in(round))
        {
            for (name, swaps) in sets {
                let Some((when, place)) =
                    swaps[..swaps.partition_point(|(when, _)| *when <= round)].last()
                else {
                    continue;
                };
                let shapes: Vec<_> =
                    serde_json::from_str(&self.lines[*when as usize - 1][place.clone()])
                        .unwrap_or_default();
                if !shapes.is_empty() {
                    drawings.push(DrawnSet { agent, name: name.clone(), shapes });
                }
            }
        }
        drawings
    }

    /// Every set that is ever drawn, so that a list of them stays still during play.
    pub fn set_names(&self) -> impl Iterator<Item = (AgentId, &str)> {
        self.swaps
            .iter()
            .flat_map(|(&agent, sets)| sets.keys().map(move |name| (agent, name.as_str())))
    }
}

impl AgentFrame {
    /// Whether it was still in the game as `round` began.
    pub fn played_in(&self, round: u32) -> bool {
        match self.status {
            Status::Alive => true,
            Status::Dead { round: last, .. } | Status::Failed { round: last, .. } => round <= last,
        }
    }
}

fn result(
    id: AgentId,
    turn: &TurnRecord,
    (from, had): (Location, Energy),
    (at, has): (Location, Energy),
    events: &[Event],
    places: Places,
) -> String {
    let deed = events.iter().find_map(|event| match event {
        Event::Dug { by, .. } | Event::Saved { by, .. } if by.contains(&id) => {
            Report::of(event).map(|report| report.words)
        }
        Event::Refused { agent, why } if *agent == id => {
            Some(format!("refused: {}", why.replace('_', " ")))
        }
        _ => None,
    });
    let what = deed.unwrap_or_else(|| match &turn.orders.action {
        Some(Action::Family(_)) => "done".to_owned(),
        Some(Action::Move { .. }) if at != from => format!("entered {}", places.name(at)),
        Some(Action::Move { .. }) => "stayed put".to_owned(),
        Some(Action::Dig) => "nothing was lifted".to_owned(),
        Some(Action::Save) => "nobody lay on top".to_owned(),
        Some(Action::Sleep) => "slept".to_owned(),
        Some(Action::Observe { at }) => format!("looked at {}", places.name(*at)),
        None if turn.orders.messages.is_empty() => "did nothing".to_owned(),
        None => "sent mail".to_owned(),
    });
    let error = if turn.orders.has_error { ", had an error" } else { "" };
    format!("{what}{error}, energy {:+}", i64::from(has.0) - i64::from(had.0))
}

impl Frame {
    /// An agent that leaves the game in this round still counts, where it happened.
    pub fn agents_at(&self, at: Location) -> impl Iterator<Item = &AgentFrame> {
        self.agents.iter().filter(move |agent| agent.at == at && agent.played_in(self.round))
    }

    /// Why the game would not admit a feature that a person drops in at `at`.
    pub fn objection_to_drop(&self, at: Location) -> Option<String> {
        if let Some(agent) = self.agents_at(at).find(|agent| agent.status == Status::Alive) {
            return Some(format!("agent {} stands there", agent.id));
        }
        let obstacle = self.world.features.obstacle(at).map(|it| format!("a {} is there", it.name));
        obstacle.or_else(|| (!self.world.is_open(at)).then(|| "the cell is deadly".to_owned()))
    }

    /// As a world to start a new game from, with the living agents' places kept for them.
    pub fn to_world(&self, film: &Film) -> World {
        let living = self.agents.iter().filter(|agent| agent.status == Status::Alive);
        // An obstacle may have come to share an agent's cell, where no agent can start.
        let living = living.filter(|agent| self.world.is_open(agent.at));
        let start = |agent: &AgentFrame| {
            let number = film.roster().member(agent.id).map(|member| member.number);
            Start { team: Some(agent.team), agent: number, ..Start::open(agent.at) }
        };
        let mut world = self.world.clone();
        world.starts = living.map(start).collect();
        world.scatter &= !film.header().rules.dungeon.on;
        world
    }
}
