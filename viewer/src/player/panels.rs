//! What stands beside the map.

use ares_protocol::{Action, ActionResult, Command, Fact, Payload, TeamId};
use ares_wid::film::{AgentFrame, Eyes, Known};
use ares_wid::game::{Event, Status};
use ares_wid::outcome::Lapse;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::symbols::Marker;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Axis, Chart, Dataset, GraphType, Paragraph, Wrap};

use super::Player;
use crate::features;
use crate::theme::{self, inline};
use crate::tiles::{kind_name, layer_line};

const TEAMS_LISTED: usize = 4;
const NEIGHBOURS_LISTED: usize = 3;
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

fn labelled<'a>(label: &str, value: impl Into<Span<'a>>) -> Line<'a> {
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

/// Its mark names it.
fn neighbour_line(feature: &Fact) -> Line<'static> {
    let mut line = features::line(feature);
    line.spans[1] = feature.at.map_or(" ".to_owned(), |at| format!(" {at} ")).into();
    line
}

/// What lies on the grid that the agent stands on or has observed.
fn findings(result: &ActionResult) -> Vec<Line<'static>> {
    let (grid, signals) = match result {
        ActionResult::Move(seen) | ActionResult::Dig(seen) | ActionResult::Save(seen) => {
            (&seen.here, &seen.signals)
        }
        ActionResult::Observe { grid: Some(grid), signals } => (grid, signals),
        _ => return Vec::new(),
    };
    let lines =
        grid.top.map(|top| vec![layer_line(top.layer), labelled("signals", listed(signals))]);
    lines.unwrap_or_default()
}

fn sense_line(sense: &Fact) -> Line<'static> {
    let place = sense.at.map(|at| format!("{at} ")).unwrap_or_default();
    let name = format!(" {} {place}", inline(&sense.name));
    vec!["!".fg(theme::ACCENT).bold(), name.into(), features::figures(sense).fg(theme::FAINT)]
        .into()
}

fn mail_line(mail: &ares_protocol::Mail) -> Line<'static> {
    labelled(&format!("from {}", mail.from), payload(&mail.payload))
}

impl Player {
    pub(super) fn statistics(&self) -> Vec<Line<'static>> {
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
        if alive + dead + carried > 0 || self.bonus == 0 {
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
        if self.bonus > 0 {
            let won: u64 = self.frame.teams.iter().map(|team| team.saved.bonus).sum();
            lines.push(labelled("points", format!("{:>6} {won:>6} won", self.bonus.max(won))));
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
            Panel::Rescues if self.bonus > 0 => ("Points".to_owned(), Vec::new()),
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

    /// What a family has told the person who plays, beside badges and features.
    pub(super) fn senses(&self) -> Vec<&Fact> {
        let Some(pilot) = &self.pilot else { return Vec::new() };
        pilot.senses(self.frame.round, &self.frame.agents[pilot.agent().index()].badges)
    }

    fn monitor_lines(&self, agent: &AgentFrame) -> Vec<Line<'static>> {
        let (turn, rules) = (&agent.turn, &self.film.header().rules);
        let mut lines = vec![labelled("place", format!("{}, energy {}", agent.at, agent.energy))];
        let fate = match &agent.status {
            Status::Alive => String::new(),
            Status::Dead { round, cause } => format!("Died in round {round}: {cause}"),
            Status::Failed { round, reason } => format!("Failed in round {round}: {reason}"),
        };
        lines.extend(fate.lines().map(|line| Line::from(inline(line)).fg(theme::BAD)));
        let badges = agent.badges.iter().map(|badge| {
            let figures = match badge.values.values().collect::<Vec<_>>().as_slice() {
                [only] => inline(&only.to_string()),
                _ => features::figures(badge),
            };
            labelled(&inline(&badge.name), figures.fg(theme::ACCENT))
        });
        lines.extend(badges);
        let pilot = self.pilot.as_ref().filter(|pilot| pilot.agent() == agent.id);
        if pilot.is_some() {
            lines.push(labelled("score", self.frame.teams[agent.team.index()].score.to_string()));
        }
        if self.frame.round == 0 || !agent.played_in(self.frame.round) {
            return lines;
        }

        let mut command = Vec::new();
        turn.orders.action.clone().into_iter().for_each(|action| {
            ares_protocol::text::write_command(&Command::Act(action), &mut command)
        });
        let command = match &turn.orders.action {
            None => "none".to_owned(),
            Some(Action::Family(command)) => command.to_string(),
            Some(_) => String::from_utf8_lossy(command.trim_ascii_end()).into_owned(),
        };
        let is_refused = self.frame.events.iter().any(
            |event| matches!(event, Event::Refused { agent: refused, .. } if *refused == agent.id),
        );
        let result = inline(&agent.result).fg(if is_refused { theme::BAD } else { theme::TEXT });
        lines.extend([labelled("command", inline(&command)), labelled("result", result)]);
        // A person needs what the coming turn brings, and not what the last one did.
        if let Some(pilot) = pilot
            && let Some(coming) = pilot.fresh_turn(self.frame.round)
        {
            lines.extend(coming.result.iter().flat_map(findings));
            lines
                .extend(pilot.neighbours().into_iter().take(NEIGHBOURS_LISTED).map(neighbour_line));
            lines.extend(self.senses().into_iter().map(sense_line));
            lines.extend(coming.mail.iter().map(mail_line));
            return lines;
        }
        let (used, budget) = (turn.cpu_us as f64 / 1000.0, rules.turn.cpu_ms);
        let filled = ((6.0 * used / f64::from(budget)).round() as usize).min(6);
        let cpu = format!("{}{} {used:.1}/{budget} ms", "█".repeat(filled), "░".repeat(6 - filled));
        lines.push(match self.film.header().agents[agent.id.index()].metered {
            true => {
                labelled("CPU", cpu.fg(if used > budget.into() { theme::BAD } else { theme::TEXT }))
            }
            false => labelled("CPU", "not metered"),
        });
        lines.extend(turn.lapse.map(|lapse| {
            let what = match lapse {
                Lapse::Overrun => "stopped: out of CPU",
                Lapse::Overdrawn => "past its budget",
                Lapse::Stall => "silent for too long",
            };
            labelled("", what.fg(theme::BAD).bold())
        }));
        lines.extend(agent.mail.iter().map(mail_line));
        lines.extend(turn.orders.messages.iter().map(|message| {
            let to = listed(message.to.iter().flat_map(|to| self.film.roster().named(to)));
            labelled(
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
        let truth = if self.hides_truth() { Vec::new() } else { self.true_grid_lines() };
        truth
            .into_iter()
            .chain(self.eyes.iter().flat_map(|eyes| self.told_grid_lines(eyes)))
            .collect()
    }

    fn true_grid_lines(&self) -> Vec<Line<'static>> {
        let (at, grid) = (self.camera.cursor, &self.frame.world[self.camera.cursor]);
        let danger = if grid.kind.is_deadly() { " (deadly)" } else { "" };
        let mut lines = vec![
            labelled("kind", format!("{}{danger}", kind_name(grid.kind))),
            labelled("cost", format!("{} to enter", grid.move_cost)),
        ];
        lines.extend(self.frame.world.features.at(at).iter().map(features::line));
        let agents: Vec<_> = self.agents_at(at).map(|agent| agent.id).collect();
        lines.push(labelled(
            "agents",
            if agents.is_empty() { "none".to_owned() } else { listed(agents) },
        ));
        lines
            .push(labelled("stack", if grid.stack.is_empty() { "empty" } else { "from the top:" }));
        lines.extend(grid.layers().map(layer_line));
        lines
    }

    fn told_grid_lines(&self, eyes: &Eyes) -> Vec<Line<'static>> {
        let (known, mut lines) = (eyes.grid(&self.film, self.camera.cursor), Vec::new());
        let (kind, Known { briefed, seen, features, sighted }) = (known.kind(), known);
        let cost = briefed.move_cost.map_or("hidden".to_owned(), |cost| cost.to_string());
        lines.push(Line::from(format!("Told to agent {}:", eyes.agent)).fg(theme::ACCENT));
        lines.push(labelled("map", format!("cost {cost}, life {}", briefed.survivors)));
        if self.hides_truth() || kind != self.frame.world[self.camera.cursor].kind {
            lines.push(labelled("kind", kind_name(kind)));
        }
        lines.extend(sighted.map(|round| labelled("sighted", format!("round {round}"))));
        lines.extend(features.iter().map(features::line));
        let Some(seen) = seen else { return [lines, vec![labelled("seen", "never")]].concat() };
        lines.push(labelled(
            if seen.observed { "afar" } else { "seen" },
            format!("round {}, cost {}", seen.round, seen.move_cost),
        ));
        lines.push(seen.top.map_or_else(|| labelled("top", "nothing"), layer_line));
        lines.extend(
            seen.signals
                .filter(|signals| !signals.is_empty())
                .map(|signals| labelled("signals", listed(signals))),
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

    fn draw_plot(&self, frame: &mut Frame<'_>, area: Rect) {
        // Rescues are counted in people, unless there are other points to add them to.
        let score = &self.film.header().rules.score;
        let worth =
            |alive: bool| if self.bonus > 0 { score.per_person(alive) } else { alive.into() };
        let mut curves = vec![vec![(0.0, 0.0)]; self.frame.teams.len()];
        let mut extend = |team: usize, round: u32, people: u32| {
            let (_, saved) = curves[team][curves[team].len() - 1];
            curves[team].extend([(round.into(), saved), (round.into(), saved + f64::from(people))]);
        };
        for (round, event) in
            self.film.events().iter().take_while(|(round, _)| *round <= self.frame.round)
        {
            match event {
                Event::Saved { people, alive, teams, .. } => {
                    let gain = people.saturating_mul(worth(*alive));
                    teams.iter().for_each(|team| extend(team.index(), *round, gain));
                }
                Event::Scored { agent, points } => {
                    extend(self.frame.agents[agent.index()].team.index(), *round, *points)
                }
                _ => {}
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
            + self.frame.statistics.saved.dead
            + self.frame.carried;
        let most =
            people.saturating_mul(worth(true).max(worth(false)).into()).saturating_add(self.bonus);
        frame.render_widget(
            Chart::new(datasets.collect())
                .x_axis(axis(self.last_round().into()))
                .y_axis(axis(most))
                .style(theme::BASE),
            area,
        );
    }
}
