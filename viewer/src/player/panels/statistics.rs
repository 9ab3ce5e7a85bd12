//! The counts of agents and people, and the scores.

use ares_protocol::TeamId;
use ares_wid::film::{Film, Frame};
use ares_wid::game::Status;
use ratatui::style::Stylize;
use ratatui::text::Line;

use crate::theme::{self, inline, labelled};

const TEAMS_LISTED: usize = 4;

pub fn panel(film: &Film, frame: &Frame) -> (String, Vec<Line<'static>>) {
    let living = frame.agents.iter().filter(|agent| agent.status == Status::Alive).count() as u64;
    let row = |label: &str, alive: u64, dead: u64| {
        labelled(label, format!("{:>6} {alive:>6} {dead:>6}", alive + dead))
    };
    let mut lines = vec![labelled("", "   all  alive   dead".fg(theme::FAINT))];
    lines.push(row("agents", living, frame.agents.len() as u64 - living));
    let (buried, saved, carried) = (frame.statistics.buried, frame.statistics.saved, frame.carried);
    let (alive, dead) = (buried.alive + saved.alive, buried.dead + saved.dead);
    if alive + dead > 0 || film.bonus() == 0 {
        lines.push(row("people", alive, dead));
        lines.push(row(" buried", buried.alive, buried.dead));
        // This row stays while it is 0, so that the panels below do not jump.
        if carried > 0 || !film.roles().is_empty() {
            lines.push(vec![" carried".fg(theme::FAINT), format!("{carried:>6}").into()].into());
        }
        lines.push(row(" saved", saved.alive, saved.dead));
    }
    if film.bonus() > 0 {
        let won: u64 = frame.teams.iter().map(|team| team.saved.bonus).sum();
        lines.push(labelled("points", format!("{:>6} {won:>6} won", film.bonus().max(won))));
    }
    for (index, team) in frame.teams.iter().enumerate().take(TEAMS_LISTED) {
        let colour = theme::team(TeamId::from_index(index));
        let name = format!("{:<15.15}", inline(&team.name)).fg(colour).bold();
        let score = format!(" {:>6}", team.score).bold();
        lines.push(vec![name, " score".fg(theme::FAINT), score].into());
    }
    (format!("World {} x {}", frame.world.rows(), frame.world.cols()), lines)
}
