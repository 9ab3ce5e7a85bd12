//! How the map is coloured, how agents are marked on it, and the legend for both.

use ares_protocol::{AgentId, TeamId};
use ares_wid::film::{AgentFrame, Film};
use ares_wid::game::Status;
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span};

use crate::tiles::{self, Scale, View};
use crate::{features, theme};

const ROLE_COLOURS: [u32; 6] = [0xf2f4f8, 0xff9d94, 0x6cb6ff, 0xffe066, 0xb9a0ff, 0x7ff0d8];

pub struct MapStyle {
    pub view: View,
    pub scale: Scale,
    roles: Vec<Role>,
}

struct Role {
    name: &'static str,
    letter: char,
    /// Only where one team plays alone, since colours otherwise tell the teams apart.
    colour: Option<Color>,
}

fn agent_mark(text: impl ToString, colour: Color) -> Span<'static> {
    text.to_string().fg(theme::BACKGROUND).bg(colour).bold()
}

impl MapStyle {
    pub fn new(film: &Film) -> Self {
        let is_one_team = film.roster().teams().count() == 1;
        let mut roles = Vec::<Role>::new();
        for &name in film.roles() {
            if roles.iter().all(|role| role.name != name) {
                let is_free = |letter: &char| roles.iter().all(|role| role.letter != *letter);
                let letter = name.chars().find(is_free).unwrap_or('@');
                let colour = Color::from_u32(ROLE_COLOURS[roles.len() % ROLE_COLOURS.len()]);
                roles.push(Role { name, letter, colour: is_one_team.then_some(colour) });
            }
        }
        Self { view: View::default(), scale: Scale::of(film.world()), roles }
    }

    /// The mark for the agents on one cell. That of the `chosen` agent is underlined.
    pub fn occupant(
        &self,
        agents: &[&AgentFrame],
        chosen: AgentId,
        film: &Film,
    ) -> Option<Span<'static>> {
        let first = agents.iter().find(|agent| agent.id == chosen).or(agents.first())?;
        let role = self.roles.iter().find(|role| Some(role.name) == film.role(first.id));
        let text = match agents {
            [only] if only.status != Status::Alive => format!("✖{}", only.id),
            [only] => format!("{}{}", role.map_or('@', |role| role.letter), only.id),
            _ => format!("×{}", agents.len()),
        };
        let colour = match role.and_then(|role| role.colour) {
            _ if agents.iter().any(|agent| agent.team != first.team) => theme::TEXT,
            Some(colour) if agents.len() == 1 => colour,
            _ => theme::team(first.team),
        };
        let mark = agent_mark(text, colour);
        Some(if first.id == chosen { mark.underlined() } else { mark })
    }

    /// The cells and agents, and below them whatever the rule families add.
    pub fn legend(&self, film: &Film, width: u16) -> Vec<Line<'static>> {
        let (mut first, team) = (tiles::legend(self.view, self.scale), theme::team(TeamId(1)));
        if self.roles.is_empty() {
            first.extend(theme::explained(agent_mark("@1", team), "agent"));
        }
        first.extend(theme::explained(agent_mark("×3", team), "several"));
        let roles = self.roles.iter().map(|role| {
            theme::explained(agent_mark(role.letter, role.colour.unwrap_or(team)), role.name)
        });
        let kinds = film.header().rules.features().map(features::entry);
        [vec![first], features::wrap(roles.chain(kinds), width)].concat()
    }
}
