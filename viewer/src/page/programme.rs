//! What the page needs of the whole game, whichever round it shows.

use std::collections::{BTreeMap, BTreeSet};

use ares_protocol::{AgentId, Energy, Location, Name, TeamId};
use ares_wid::escape;
use ares_wid::film::{AgentFrame, Film, Frame, Moment, Statistics};
use ares_wid::game::{Event, Status};
use ares_wid::outcome::Ending;
use serde::Serialize;

use super::ground::Ground;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Programme {
    name: String,
    description: String,
    date: u64,
    /// JavaScript's numbers would round it.
    seed: String,
    rounds: u32,
    ending: Ending,
    budget_ms: u32,
    most_energy: Energy,
    rows: i32,
    cols: i32,
    #[serde(flatten)]
    ground: Ground,
    /// Whether a team can win points for anything but a rescue.
    has_prizes: bool,
    /// The names of the badges that agents gain in play.
    gains: BTreeSet<Name>,
    teams: Vec<String>,
    agents: Vec<Agent>,
    sets: Vec<(AgentId, String)>,
    moments: BTreeMap<&'static str, Vec<u32>>,
    /// From each round in which they changed.
    standings: Vec<(u32, Standing)>,
    news: Vec<News>,
}

#[derive(Serialize)]
struct Agent {
    team: TeamId,
    role: Option<&'static str>,
    /// The names of the badges that it starts with.
    outfit: Vec<Name>,
    metered: bool,
    /// When and why it left the game.
    end: Option<(u32, String)>,
}

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
struct Standing {
    buried_alive: u64,
    buried_dead: u64,
    /// Off the map, and not yet rescued.
    carried: u64,
    saved_alive: u64,
    saved_dead: u64,
    /// By team.
    scores: Vec<u64>,
    rescues: Vec<u64>,
}

#[derive(Serialize)]
struct News {
    round: u32,
    kind: &'static str,
    at: Location,
    text: String,
}

impl Programme {
    pub fn new(film: &Film, first: &Frame, last: &Frame) -> Self {
        let (header, world) = (film.header(), film.world());
        let outfit = |id: AgentId| first.agents[id.index()].badges.iter();
        let agent = |agent: &AgentFrame| Agent {
            team: agent.team,
            role: film.role(agent.id),
            outfit: outfit(agent.id).map(|badge| badge.name.clone()).collect(),
            metered: header.agents[agent.id.index()].metered,
            end: end(agent),
        };
        let moments =
            [("rescue", Moment::Rescue), ("death", Moment::Death), ("overrun", Moment::Overrun)];
        Self {
            name: escape::text(&header.world_name),
            description: escape::text(world.description.trim()),
            date: header.date,
            seed: header.seed.to_string(),
            rounds: film.rounds(),
            ending: film.outcome().map_or(Ending::Interrupted, |outcome| outcome.ending),
            budget_ms: header.rules.turn.cpu_ms,
            most_energy: header.rules.energy.max,
            rows: world.rows(),
            cols: world.cols(),
            ground: Ground::new(film),
            has_prizes: film.bonus() > 0,
            gains: BTreeSet::new(),
            teams: last.teams.iter().map(|team| escape::text(&team.name)).collect(),
            agents: last.agents.iter().map(agent).collect(),
            sets: film.set_names().map(|(agent, name)| (agent, escape::text(name))).collect(),
            moments: moments.map(|(name, moment)| (name, film.moments(moment))).into(),
            standings: Vec::new(),
            news: Vec::new(),
        }
    }

    /// Takes what the rule families did in each round, in order.
    pub fn note_deeds(&mut self, film: &Film, round: u32, deeds: &[Event]) {
        self.ground.note(film, round, deeds);
        for deed in deeds {
            if let Event::Pinned { agent, badge } = deed
                && !self.agents[agent.index()].outfit.contains(&badge.name)
            {
                self.gains.insert(badge.name.clone());
            }
        }
    }

    /// Takes the first frame and each one with events, in order.
    pub fn note(&mut self, frame: &Frame) {
        let Statistics { buried, saved } = frame.statistics;
        let standing = Standing {
            buried_alive: buried.alive,
            buried_dead: buried.dead,
            carried: frame.carried,
            saved_alive: saved.alive,
            saved_dead: saved.dead,
            scores: frame.teams.iter().map(|team| team.score).collect(),
            rescues: frame.teams.iter().map(|team| team.saved.alive + team.saved.dead).collect(),
        };
        if self.standings.last().is_none_or(|(_, last)| *last != standing) {
            self.standings.push((frame.round, standing));
        }
        self.news.extend(frame.events.iter().filter_map(|event| news(frame, event)));
    }
}

fn end(agent: &AgentFrame) -> Option<(u32, String)> {
    match &agent.status {
        Status::Alive => None,
        Status::Dead { round, cause } => Some((*round, format!("died: {cause}"))),
        Status::Failed { round, reason } => {
            Some((*round, format!("failed: {}", escape::text(reason))))
        }
    }
}

fn news(frame: &Frame, event: &Event) -> Option<News> {
    let who = |ids: &[AgentId]| {
        let numbers: Vec<_> = ids.iter().map(AgentId::to_string).collect();
        format!("{} {}", if ids.len() == 1 { "Agent" } else { "Agents" }, numbers.join(", "))
    };
    let (kind, at, text) = match event {
        Event::Dug { at, by } => ("dig", *at, format!("{} lifted rubble", who(by))),
        Event::Saved { at, by, people, alive, .. } => {
            let state = if *alive { "alive" } else { "dead" };
            ("rescue", *at, format!("{} took out {people} {state}", who(by)))
        }
        Event::Perished { at, people } => ("loss", *at, format!("{people} died while buried")),
        Event::Died { agent, .. } | Event::Failed { agent } => {
            let agent = frame.agents.get(agent.index())?;
            let (_, why) = end(agent)?;
            ("death", agent.at, format!("Agent {} {}", agent.id, why.lines().next()?))
        }
        Event::Scored { agent, points } => {
            let at = frame.agents.get(agent.index())?.at;
            ("rescue", at, format!("Agent {agent} scored {points}"))
        }
        _ => return None,
    };
    Some(News { round: frame.round, kind, at, text })
}
