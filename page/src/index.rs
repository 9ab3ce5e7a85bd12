//! What the page needs of the whole game, whichever round it shows.

use std::collections::{BTreeMap, BTreeSet};

use ares_protocol::{AgentId, Energy, Location, Name, TeamId};
use ares_wid::escape;
use ares_wid::film::{AgentFrame, Film, Frame, Moment, Report, ReportKind, Statistics};
use ares_wid::game::{Event, Status};
use ares_wid::outcome::Ending;
use serde::Serialize;

use super::ground::Ground;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PageIndex {
    name: String,
    description: String,
    date: u64,
    /// As text, since JavaScript would round a large number.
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
    has_bonus: bool,
    /// The names of the badges that agents gain in play.
    gains: BTreeSet<Name>,
    teams: Vec<String>,
    agents: Vec<Agent>,
    sets: Vec<(AgentId, String)>,
    moments: BTreeMap<&'static str, Vec<u32>>,
    /// Each with the round from which it holds.
    standings: Vec<(u32, Standing)>,
    news: Vec<News>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Agent {
    team: TeamId,
    role: Option<&'static str>,
    /// The names of the badges that it starts with.
    first_badges: Vec<Name>,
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
    kind: ReportKind,
    at: Location,
    text: String,
}

impl PageIndex {
    pub fn new(film: &Film, first: &Frame, last: &Frame) -> Self {
        let (header, world) = (film.header(), film.world());
        let first_badges = |id: AgentId| first.agents[id.index()].badges.iter();
        let agent = |agent: &AgentFrame| Agent {
            team: agent.team,
            role: film.role(agent.id),
            first_badges: first_badges(agent.id).map(|badge| badge.name.clone()).collect(),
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
            has_bonus: film.bonus() > 0,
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
    pub fn note_events(&mut self, film: &Film, round: u32, events: &[Event]) {
        self.ground.note(film, round, events);
        for event in events {
            if let Event::Pinned { agent, badge } = event
                && !self.agents[agent.index()].first_badges.contains(&badge.name)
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
    let Report { kind, by, words, at } = Report::of(event)?;
    let agent = by.first().and_then(|id| frame.agents.get(id.index()));
    let mut text = match by.as_slice() {
        [] => words,
        [only] => format!("Agent {only} {words}"),
        several => {
            let ids = Vec::from_iter(several.iter().map(ToString::to_string));
            format!("Agents {} {words}", ids.join(", "))
        }
    };
    if kind == ReportKind::Death
        && let Status::Failed { reason, .. } = &agent?.status
    {
        text += &format!(": {}", escape::text(reason.lines().next().unwrap_or_default()));
    }
    Some(News { round: frame.round, kind, at: at.or(agent.map(|agent| agent.at))?, text })
}
