//! Events in words, the same in every viewer.

use std::collections::BTreeMap;

use ares_protocol::{AgentId, Location};
use serde::Serialize;

use super::Film;
use crate::game::Event;

/// Reads as "agents `by`, `words`, at `at`".
pub struct Report {
    pub kind: ReportKind,
    pub by: Vec<AgentId>,
    pub words: String,
    /// `None` for what befalls an agent, wherever it stands.
    pub at: Option<Location>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ReportKind {
    Dig,
    /// Living people are saved, or points are won in another way.
    Rescue,
    /// Dead people are taken out.
    Recovery,
    /// Buried people die.
    Loss,
    /// An agent dies or fails.
    Death,
    /// A feature is gone that a rule family speaks of, such as a door.
    Change,
}

impl Report {
    /// `None` for an event that only changes the map or a badge.
    pub fn of(event: &Event) -> Option<Self> {
        use ReportKind::*;
        let (kind, by, words, at) = match event {
            Event::Dug { at, by } => (Dig, by.clone(), "lifted rubble".to_owned(), Some(*at)),
            Event::Saved { at, by, people, alive, .. } => {
                let (kind, state) = if *alive { (Rescue, "alive") } else { (Recovery, "dead") };
                (kind, by.clone(), format!("saved {people} {state}"), Some(*at))
            }
            Event::Perished { at, people } => {
                (Loss, Vec::new(), format!("{people} died buried"), Some(*at))
            }
            Event::Died { agent, cause } => (Death, vec![*agent], format!("died: {cause}"), None),
            Event::Failed { agent } => (Death, vec![*agent], "failed".to_owned(), None),
            Event::Scored { agent, points } => {
                (Rescue, vec![*agent], format!("scored {points}"), None)
            }
            _ => return None,
        };
        Some(Self { kind, by, words, at })
    }

    /// Without the place.
    pub fn sentence(&self) -> String {
        Self::sentence_of(&self.by, &self.words)
    }

    pub fn sentence_of(agents: &[AgentId], words: &str) -> String {
        let ids = Vec::from_iter(agents.iter().map(AgentId::to_string)).join(", ");
        match agents.len() {
            0 => words.to_owned(),
            1 => format!("Agent {ids} {words}"),
            _ => format!("Agents {ids} {words}"),
        }
    }
}

impl Film {
    /// What happened, in words, each with its round.
    pub fn reports(&self) -> &[(u32, Report)] {
        &self.reports
    }

    /// Puts the events of a round into words, before the film takes them in.
    pub(super) fn report(&mut self, round: u32, events: &[Event]) {
        for &(name, words) in self.header.rules.families().flat_map(|family| family.gone) {
            for at in self.losses_of(name, round, events) {
                let (kind, words) = (ReportKind::Change, words.to_owned());
                self.reports.push((round, Report { kind, by: Vec::new(), words, at: Some(at) }));
            }
        }
        self.reports.extend(events.iter().filter_map(|event| Some((round, Report::of(event)?))));
    }

    /// Where a feature left the map. One that moves is removed and put again, and moves come after
    /// the agents' deeds, so the losses are the first removals.
    fn losses_of(&self, name: &str, round: u32, events: &[Event]) -> Vec<Location> {
        let (mut removals, mut arrivals) = (Vec::new(), 0);
        let mut is_taken = BTreeMap::new();
        for event in events {
            match event {
                Event::Removed { at, feature } if *feature == name => {
                    is_taken.insert(*at, false);
                    removals.push(*at);
                }
                Event::Put { feature } if feature.name == name => {
                    let Some(at) = feature.at else { continue };
                    let stood =
                        || self.features_after(round - 1, at).iter().any(|it| it.name == name);
                    let is_new = !is_taken.insert(at, true).unwrap_or_else(stood);
                    arrivals += usize::from(is_new && !removals.is_empty());
                }
                _ => {}
            }
        }
        removals.truncate(removals.len().saturating_sub(arrivals));
        removals
    }
}
