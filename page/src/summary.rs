//! What a viewer needs of all rounds, whichever it shows. A summary only adds to those before it.

use std::collections::BTreeSet;

use ares_protocol::{AgentId, Energy, Location, Name};
use ares_wid::escape;
use ares_wid::film::{AgentFrame, DrawnSet, Film, Frame, Report, ReportKind, Statistics, words};
use ares_wid::game::{Event, Status};
use ares_wid::outcome::{Ending, Lapse};
use serde::Serialize;

use crate::ReplayError;
use crate::ground::{Ground, GroundChanges};
use crate::head::Head;

/// Up to this round, each is a sample. Later samples lie as many times further apart.
const EXACT_ROUNDS: u32 = 200;

#[derive(Default, Serialize)]
pub struct Summary {
    #[serde(flatten)]
    pub ground: GroundChanges,
    standings: Vec<Standing>,
    news: Vec<News>,
    samples: Vec<Sample>,
    /// Who left the game, when and why.
    ends: Vec<(AgentId, u32, String)>,
    /// The sets that are drawn for the first time.
    sets: Vec<(AgentId, String)>,
    /// The names of badges that an agent has gained in play for the first time.
    gains: Vec<Name>,
    ending: Option<String>,
}

/// It holds from its round on.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Standing {
    round: u32,
    buried_alive: u64,
    buried_dead: u64,
    saved_alive: u64,
    saved_dead: u64,
    carried: u64,
    /// By team.
    scores: Vec<u64>,
}

#[derive(Serialize)]
struct News {
    round: u32,
    kind: NewsKind,
    at: Location,
    by: Vec<AgentId>,
    text: String,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum NewsKind {
    Overrun,
    #[serde(untagged)]
    Reported(ReportKind),
}

/// By agent: its energy, and since the sample before, its longest turn and the messages that it sent.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Sample {
    round: u32,
    energy: Vec<Energy>,
    cpu_us: Vec<u64>,
    sent: Vec<usize>,
}

/// Reads each round once, in order.
#[derive(Default)]
pub struct Summarizer {
    summary: Summary,
    ground: Ground,
    /// The figures of the last standing.
    figures: Option<(Statistics, u64, Vec<u64>)>,
    sample: Sample,
    next_sample: u32,
    sets: BTreeSet<(AgentId, String)>,
    /// By agent, the names of the badges that it started with.
    first_badges: Vec<Vec<Name>>,
    gains: BTreeSet<Name>,
}

impl Summarizer {
    pub fn begin(&mut self, film: &Film) -> Result<Head, ReplayError> {
        let start = film.frame(0)?;
        if start.agents.is_empty() {
            return Err(ReplayError::NoAgents);
        }
        let names = |agent: &AgentFrame| agent.badges.iter().map(|it| it.name.clone()).collect();
        self.first_badges = start.agents.iter().map(names).collect();
        self.note_standing(&start);
        Ok(Head::new(film, &start, self.ground.open(film.world())))
    }

    pub fn note(
        &mut self,
        film: &Film,
        round: u32,
        (agents, sets): &(Vec<AgentFrame>, Vec<DrawnSet>),
    ) -> Result<(), ReplayError> {
        let events = events_of(film, round)?;
        self.ground.note(film, round, &events);
        // A whole frame costs as much as the map is large, and only these events change the figures.
        let is_counted = |event: &Event| {
            Report::of(event).is_some_and(|report| report.kind != ReportKind::Dig)
                || matches!(event, Event::Restacked { .. })
                || matches!(event, Event::Pinned { badge, .. } if film.is_dead_load(badge))
        };
        if events.iter().any(is_counted) {
            self.note_standing(&film.frame(round)?);
        }
        self.note_news(film, round, agents);
        self.note_sample(round, agents);
        for set in sets.iter().map(|set| (set.agent, escape::text(&set.name))) {
            if self.sets.insert(set.clone()) {
                self.summary.sets.push(set);
            }
        }
        for (agent, first) in agents.iter().zip(&self.first_badges) {
            let gained = agent.badges.iter().map(|it| &it.name).filter(|it| !first.contains(it));
            self.summary.gains.extend(gained.filter(|&it| self.gains.insert(it.clone())).cloned());
            self.summary.ends.extend(end_of(agent, round).map(|why| (agent.id, round, why)));
        }
        Ok(())
    }

    /// What has been noted since the last call. With an `ending`, it is the game's last summary.
    pub fn take(&mut self, film: &Film, ending: Option<Ending>) -> Summary {
        let mut summary = std::mem::take(&mut self.summary);
        summary.ground = std::mem::take(&mut self.ground.changes);
        if let Some(ending) = ending {
            summary.ending = Some(format!("The end: {}", words::ending(ending, film.people())));
            let rest = std::mem::take(&mut self.sample);
            summary.samples.extend((!rest.energy.is_empty()).then_some(rest));
        }
        summary
    }

    fn note_standing(&mut self, frame: &Frame) {
        let scores = Vec::from_iter(frame.teams.iter().map(|team| team.score));
        let figures = Some((frame.statistics, frame.carried, scores.clone()));
        if self.figures == figures {
            return;
        }
        self.figures = figures;
        let Statistics { buried, saved } = frame.statistics;
        self.summary.standings.push(Standing {
            round: frame.round,
            buried_alive: buried.alive,
            buried_dead: buried.dead,
            saved_alive: saved.alive,
            saved_dead: saved.dead,
            carried: frame.carried,
            scores,
        });
    }

    fn note_news(&mut self, film: &Film, round: u32, agents: &[AgentFrame]) {
        for (_, report) in of_round(film.reports(), round) {
            let agent = report.by.first().and_then(|id| agents.get(id.index()));
            let Some(at) = report.at.or(agent.map(|agent| agent.at)) else { continue };
            let mut text = report.sentence();
            if report.kind == ReportKind::Death
                && let Some(Status::Failed { reason, .. }) = agent.map(|agent| &agent.status)
            {
                text += &format!(": {}", escape::text(reason.lines().next().unwrap_or_default()));
            }
            let (kind, by) = (NewsKind::Reported(report.kind), report.by.clone());
            self.summary.news.push(News { round, kind, at, by, text });
        }
        let late = Vec::from_iter(agents.iter().filter(|agent| agent.turn.lapse.is_some()));
        if let Some(first) = late.first() {
            let are_stalls = late.iter().all(|agent| agent.turn.lapse == Some(Lapse::Stall));
            let words = if are_stalls { "stalled" } else { "ran out of time" };
            let by = Vec::from_iter(late.iter().map(|agent| agent.id));
            let text = Report::sentence_of(&by, words);
            self.summary.news.push(News { round, kind: NewsKind::Overrun, at: first.at, by, text });
        }
    }

    fn note_sample(&mut self, round: u32, agents: &[AgentFrame]) {
        let sample = &mut self.sample;
        sample.round = round;
        sample.energy = agents.iter().map(|agent| agent.energy).collect();
        sample.cpu_us.resize(agents.len(), 0);
        sample.sent.resize(agents.len(), 0);
        for (index, agent) in agents.iter().enumerate() {
            sample.cpu_us[index] = sample.cpu_us[index].max(agent.turn.cpu_us);
            sample.sent[index] += agent.turn.orders.messages.len();
        }
        if round >= self.next_sample {
            self.next_sample = round + 1 + round / EXACT_ROUNDS;
            self.summary.samples.push(std::mem::take(sample));
        }
    }
}

fn of_round<T>(all: &[(u32, T)], round: u32) -> &[(u32, T)] {
    let until = |round| all.partition_point(|(when, _)| *when < round);
    &all[until(round)..until(round + 1)]
}

/// A round is read again only where a rule family may have added to the events that the film lists.
fn events_of(film: &Film, round: u32) -> Result<Vec<Event>, ReplayError> {
    if film.header().rules.is_classic() {
        return Ok(of_round(film.events(), round).iter().map(|(_, event)| event.clone()).collect());
    }
    Ok(film.record(round)?.map(|record| record.events).unwrap_or_default())
}

/// Why the agent left the game, if it did so in `round`.
fn end_of(agent: &AgentFrame, round: u32) -> Option<String> {
    match &agent.status {
        Status::Dead { round: when, cause } if *when == round => Some(format!("died: {cause}")),
        Status::Failed { round: when, reason } if *when == round => {
            Some(format!("failed: {}", escape::text(reason)))
        }
        _ => None,
    }
}
