//! What has happened so far, in words.

use ares_protocol::AgentId;
use ares_wid::game::Event;
use ratatui::style::Stylize;
use ratatui::text::Line;

use super::labelled;
use crate::player::Player;
use crate::theme;

const MESSAGES_LISTED: usize = 200;

fn crew(agents: &[AgentId]) -> String {
    agents.iter().map(|id| format!("@{id}")).collect::<Vec<_>>().join(" ")
}

impl Player {
    /// The latest first.
    pub(super) fn message_lines(&self) -> Vec<Line<'static>> {
        let tell = |(round, event): &(u32, Event)| {
            let news = match event {
                Event::Dug { at, by } => format!("{} dug at {at}", crew(by)).fg(theme::RUBBLE),
                Event::Saved { at, by, people, alive: true, .. } => {
                    format!("{} saved {people} at {at}", crew(by)).fg(theme::GOOD)
                }
                Event::Saved { at, by, people, .. } => {
                    format!("{} took out {people} dead at {at}", crew(by)).into()
                }
                Event::Perished { at, people } => {
                    format!("{people} died buried at {at}").fg(theme::FAINT)
                }
                Event::Died { agent, cause } => format!("@{agent} {cause}").fg(theme::BAD),
                Event::Failed { agent } => format!("@{agent} failed").fg(theme::BAD),
                Event::Scored { agent, points } => {
                    format!("@{agent} scored {points}").fg(theme::GOOD)
                }
                _ => return None,
            };
            Some(Line::from(vec![format!("{round:>4} ").fg(theme::FAINT), news]))
        };
        let header = self.film.header();
        let date = std::time::UNIX_EPOCH + std::time::Duration::from_secs(header.date.min(1 << 36));
        let past =
            self.film.events().iter().rev().skip_while(|(round, _)| *round > self.frame.round);
        let facts = [
            labelled("played", humantime::format_rfc3339_seconds(date).to_string()),
            labelled("seed", header.seed.to_string()),
        ];
        facts.into_iter().chain(past.filter_map(tell).take(MESSAGES_LISTED)).collect()
    }
}
