//! What stands beside the map.

use ares_protocol::{Command, Payload, TeamId};
use ares_wid::film::{AgentFrame, Known};
use ares_wid::game::{Event, Status};
use ares_wid::outcome::Lapse;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::symbols::Marker;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Axis, Chart, Dataset, GraphType, Paragraph, Wrap};

use super::Player;
use crate::theme::{self, inline};
use crate::tiles::{kind_name, layer_line};

const TEAMS_LISTED: usize = 4;
const MESSAGES_LISTED: usize = 200;
const PAYLOAD_CHARS: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Panel {
    Agent,
    Grid,
    Rescues,
    Messages,
    Drawings,
}

impl Panel {
    pub const ALL: [Self; 5] =
        [Self::Agent, Self::Grid, Self::Rescues, Self::Messages, Self::Drawings];

    pub fn after(self, steps: usize) -> Self {
        Self::ALL[(self as usize + steps) % Self::ALL.len()]
    }
}

fn fact<'a>(label: &str, value: impl Into<Span<'a>>) -> Line<'a> {
    Line::from(vec![format!("{label:<7} ").fg(theme::FAINT), value.into()])
}

fn listed<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

fn crew(agents: &[ares_protocol::AgentId]) -> String {
    agents.iter().map(|id| format!("@{id}")).collect::<Vec<_>>().join(" ")
}

fn payload(payload: &Payload) -> String {
    inline(&String::from_utf8_lossy(&payload.0).chars().take(PAYLOAD_CHARS).collect::<String>())
}

impl Player {
    pub(super) fn statistics(&self) -> Vec<Line<'static>> {
        let (agents, figures) = (&self.frame.agents, self.frame.statistics);
        let living = agents.iter().filter(|agent| agent.status == Status::Alive).count() as u64;
        let row = |label: &str, alive: u64, dead: u64| {
            fact(label, format!("{:>6} {alive:>6} {dead:>6}", alive + dead))
        };
        let mut lines = vec![
            fact("", format!("{:>6} {:>6} {:>6}", "all", "alive", "dead").fg(theme::FAINT)),
            row("agents", living, agents.len() as u64 - living),
            row(
                "people",
                figures.buried.alive + figures.saved.alive,
                figures.buried.dead + figures.saved.dead,
            ),
            row(" buried", figures.buried.alive, figures.buried.dead),
            row(" saved", figures.saved.alive, figures.saved.dead),
        ];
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

    pub(super) fn draw_panel(&mut self, frame: &mut Frame<'_>, panel: Panel, area: Rect) {
        let agent = &self.frame.agents[self.agent.index()];
        let (title, lines) = match panel {
            Panel::Agent => (
                format!(
                    "Agent {} of {:.14}",
                    agent.id,
                    inline(&self.frame.teams[agent.team.index()].name)
                ),
                self.monitor_lines(agent),
            ),
            Panel::Grid => (format!("Grid {}", self.camera.cursor), self.grid_lines()),
            Panel::Messages => ("Messages".to_owned(), self.message_lines()),
            Panel::Rescues => ("Rescues".to_owned(), Vec::new()),
            Panel::Drawings => (self.sets.title(), Vec::new()),
        };
        let mut block = theme::panel(title, panel == self.panel);
        let inner = block.inner(area);
        let text = Paragraph::new(lines).wrap(Wrap { trim: false });
        let overflow = u16::try_from(text.line_count(inner.width))
            .unwrap_or(u16::MAX)
            .saturating_sub(inner.height);
        let mut scroll = 0;
        if panel == self.panel {
            self.scroll = self.scroll.min(overflow);
            scroll = self.scroll;
        }
        if scroll < overflow {
            block = block.title_bottom(
                Line::from(if panel == self.panel { " more: PgDn " } else { " more " })
                    .right_aligned(),
            );
        }
        frame.render_widget(block, area);
        match panel {
            Panel::Rescues => self.draw_plot(frame, inner),
            Panel::Drawings => self.sets.draw(frame, inner, &self.film),
            _ => frame.render_widget(text.scroll((scroll, 0)), inner),
        }
    }

    fn monitor_lines(&self, agent: &AgentFrame) -> Vec<Line<'static>> {
        let (turn, rules) = (&agent.turn, &self.film.header().rules);
        let mut lines = vec![fact("place", format!("{}, energy {}", agent.at, agent.energy))];
        let fate = match &agent.status {
            Status::Alive => String::new(),
            Status::Dead { round, cause } => format!("Died in round {round}: {cause}"),
            Status::Failed { round, reason } => format!("Failed in round {round}: {reason}"),
        };
        lines.extend(fate.lines().map(|line| Line::from(inline(line)).fg(theme::BAD)));
        if self.frame.round == 0 || !agent.played_in(self.frame.round) {
            return lines;
        }

        let mut command = Vec::new();
        turn.orders.action.into_iter().for_each(|action| {
            ares_protocol::text::write_command(&Command::Act(action), &mut command)
        });
        let command = String::from_utf8_lossy(command.trim_ascii_end()).into_owned();
        lines.extend([
            fact("command", if command.is_empty() { "none".to_owned() } else { command }),
            fact("result", agent.result.clone()),
        ]);
        let (used, budget) = (turn.cpu_us as f64 / 1000.0, rules.turn.cpu_ms);
        let filled = ((6.0 * used / f64::from(budget)).round() as usize).min(6);
        let cpu = format!("{}{} {used:.1}/{budget} ms", "█".repeat(filled), "░".repeat(6 - filled));
        lines.push(match self.film.header().agents[agent.id.index()].metered {
            true => {
                fact("CPU", cpu.fg(if used > budget.into() { theme::BAD } else { theme::TEXT }))
            }
            false => fact("CPU", "not metered"),
        });
        lines.extend(turn.lapse.map(|lapse| {
            let what = match lapse {
                Lapse::Overrun => "stopped: out of CPU",
                Lapse::Overdrawn => "past its budget",
                Lapse::Stall => "silent for too long",
            };
            fact("", what.fg(theme::BAD).bold())
        }));
        lines.extend(
            agent
                .mail
                .iter()
                .map(|mail| fact(&format!("from {}", mail.from), payload(&mail.payload))),
        );
        lines.extend(turn.orders.messages.iter().map(|message| {
            let to = listed(message.to.iter().flat_map(|to| self.film.roster().named(to)));
            fact(
                &format!("to {}", if message.to.is_empty() { "all" } else { &to }),
                payload(&message.payload),
            )
        }));
        lines.extend(
            turn.log
                .lines()
                .map(|line| Line::from(vec!["> ".fg(theme::FAINT), inline(line).into()])),
        );
        lines
    }

    fn grid_lines(&self) -> Vec<Line<'static>> {
        let (at, grid) = (self.camera.cursor, &self.frame.world[self.camera.cursor]);
        let danger = if grid.kind.is_deadly() { " (deadly)" } else { "" };
        let mut lines = vec![
            fact("kind", format!("{}{danger}", kind_name(grid.kind))),
            fact("cost", format!("{} to enter", grid.move_cost)),
        ];
        let agents: Vec<_> = self.agents_at(at).map(|agent| agent.id).collect();
        lines.push(fact(
            "agents",
            if agents.is_empty() { "none".to_owned() } else { listed(agents) },
        ));
        lines.push(fact("stack", if grid.stack.is_empty() { "empty" } else { "from the top:" }));
        lines.extend(grid.layers().map(layer_line));
        let Some(eyes) = &self.eyes else { return lines };

        let Known { briefed, seen } = eyes.grid(&self.film, at);
        let cost = briefed.move_cost.map_or("hidden".to_owned(), |cost| cost.to_string());
        lines.push(Line::from(format!("Told to agent {}:", eyes.agent)).fg(theme::ACCENT));
        lines.push(fact("map", format!("cost {cost}, life {}", briefed.survivors)));
        let Some(seen) = seen else { return [lines, vec![fact("seen", "never")]].concat() };
        lines.push(fact(
            if seen.observed { "afar" } else { "seen" },
            format!("round {}, cost {}", seen.round, seen.move_cost),
        ));
        lines.push(seen.top.map_or_else(|| fact("top", "nothing"), layer_line));
        lines.extend(
            seen.signals
                .filter(|signals| !signals.is_empty())
                .map(|signals| fact("signals", listed(signals))),
        );
        lines
    }

    /// The latest first.
    fn message_lines(&self) -> Vec<Line<'static>> {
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
                Event::Weakened { .. } => return None,
            };
            Some(Line::from(vec![format!("{round:>4} ").fg(theme::FAINT), news]))
        };
        let header = self.film.header();
        let date = std::time::UNIX_EPOCH + std::time::Duration::from_secs(header.date.min(1 << 36));
        let past =
            self.film.events().iter().rev().skip_while(|(round, _)| *round > self.frame.round);
        let facts = [
            fact("played", humantime::format_rfc3339_seconds(date).to_string()),
            fact("seed", header.seed.to_string()),
        ];
        facts.into_iter().chain(past.filter_map(tell).take(MESSAGES_LISTED)).collect()
    }

    fn draw_plot(&self, frame: &mut Frame<'_>, area: Rect) {
        let mut curves = vec![vec![(0.0, 0.0)]; self.frame.teams.len()];
        let mut extend = |team: usize, round: u32, people: u32| {
            let (_, saved) = curves[team][curves[team].len() - 1];
            curves[team].extend([(round.into(), saved), (round.into(), saved + f64::from(people))]);
        };
        for (round, event) in
            self.film.events().iter().take_while(|(round, _)| *round <= self.frame.round)
        {
            if let Event::Saved { people, alive: true, teams, .. } = event {
                teams.iter().for_each(|team| extend(team.index(), *round, *people));
            }
        }
        (0..self.frame.teams.len()).for_each(|team| extend(team, self.frame.round, 0));
        let datasets = curves.iter().enumerate().map(|(team, points)| {
            Dataset::default()
                .marker(Marker::Braille)
                .graph_type(GraphType::Line)
                .style(theme::team(TeamId::from_index(team)))
                .data(points)
        });
        let axis = |most: u64| {
            Axis::default()
                .bounds([0.0, most.max(1) as f64])
                .labels(["0".to_owned(), most.to_string()])
                .style(theme::FAINT)
        };
        let people = self.frame.statistics.buried.people()
            + self.frame.statistics.saved.alive
            + self.frame.statistics.saved.dead;
        frame.render_widget(
            Chart::new(datasets.collect())
                .x_axis(axis(self.last_round().into()))
                .y_axis(axis(people))
                .style(theme::BASE),
            area,
        );
    }
}
