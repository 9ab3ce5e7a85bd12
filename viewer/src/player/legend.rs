//! What the marks on the map mean.

use ares_protocol::TeamId;
use ratatui::style::{Color, Stylize};
use ratatui::text::Line;

use super::Player;
use crate::{features, theme, tiles};

fn agent_entry(mark: String, colour: Color, meaning: &str) -> Line<'static> {
    vec![mark.fg(theme::BACKGROUND).bg(colour).bold(), format!(" {meaning}  ").fg(theme::FAINT)]
        .into()
}

impl Player {
    /// The grids and agents, and below them whatever the rule families add.
    pub(super) fn legend(&self, width: u16) -> Vec<Line<'static>> {
        let (mut first, team) = (tiles::legend(self.view, self.scale), theme::team(TeamId(1)));
        if self.roles.all.is_empty() {
            first.extend(agent_entry("@1".to_owned(), team, "agent"));
        }
        first.extend(agent_entry("×3".to_owned(), team, "several"));
        let roles = self.roles.all.iter().map(|role| {
            let colour = if self.frame.teams.len() == 1 { role.colour } else { team };
            agent_entry(role.letter.to_string(), colour, role.name)
        });
        let kinds = self.film.header().rules.features().map(features::entry);
        [vec![first], features::wrap(roles.chain(kinds), width)].concat()
    }
}
