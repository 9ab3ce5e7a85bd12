//! The counts of agents and people, and the scores.

use ares_protocol::TeamId;
use ares_wid::game::Status;
use ratatui::style::Stylize;
use ratatui::text::Line;

use super::labelled;
use crate::player::Player;
use crate::theme::{self, inline};

const TEAMS_LISTED: usize = 4;

impl Player {
    pub(in crate::player) fn statistics(&self) -> Vec<Line<'static>> {
        let (agents, figures) = (&self.frame.agents, self.frame.statistics);
        let living = agents.iter().filter(|agent| agent.status == Status::Alive).count() as u64;
        let row = |label: &str, alive: u64, dead: u64| {
            labelled(label, format!("{:>6} {alive:>6} {dead:>6}", alive + dead))
        };
        let mut lines = vec![
            labelled("", format!("{:>6} {:>6} {:>6}", "all", "alive", "dead").fg(theme::FAINT)),
            row("agents", living, agents.len() as u64 - living),
        ];
        let (buried, saved, carried) = (figures.buried, figures.saved, self.frame.carried);
        let (alive, dead) = (buried.alive + saved.alive, buried.dead + saved.dead);
        if alive + dead + carried > 0 || self.film.bonus() == 0 {
            lines.push(labelled(
                "people",
                format!("{:>6} {alive:>6} {dead:>6}", alive + dead + carried),
            ));
            lines.push(row(" buried", buried.alive, buried.dead));
            // Kept while it is 0, so that the panels below stay still.
            if carried > 0 || !self.roles.all.is_empty() {
                lines.push(Line::from(vec![
                    " carried".fg(theme::FAINT),
                    format!("{carried:>6}").into(),
                ]));
            }
            lines.push(row(" saved", saved.alive, saved.dead));
        }
        if self.film.bonus() > 0 {
            let won: u64 = self.frame.teams.iter().map(|team| team.saved.bonus).sum();
            lines.push(labelled(
                "points",
                format!("{:>6} {won:>6} won", self.film.bonus().max(won)),
            ));
        }
        for (index, team) in self.frame.teams.iter().enumerate().take(TEAMS_LISTED) {
            let name = format!("{:<15.15}", inline(&team.name))
                .fg(theme::team(TeamId::from_index(index)))
                .bold();
            lines.push(Line::from(vec![
                name,
                " score".fg(theme::FAINT),
                format!(" {:>6}", team.score).bold(),
            ]));
        }
        lines
    }
}
