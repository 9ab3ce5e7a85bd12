//! Events in words, the same in every viewer.

use ares_protocol::{AgentId, Location};
use serde::Serialize;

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
}
