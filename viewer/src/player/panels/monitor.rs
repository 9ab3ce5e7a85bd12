//! One agent's state and turn.

use ares_protocol::{Action, ActionResult, Command, Fact, Mail, Payload, text};
use ares_wid::film::AgentFrame;
use ares_wid::game::Status;
use ares_wid::outcome::Lapse;
use ares_wid::reason::last_words;
use ratatui::style::Stylize;
use ratatui::text::Line;

use super::{labelled, listed};
use crate::features;
use crate::player::Player;
use crate::theme::{self, inline};
use crate::tiles::layer_line;

const NEIGHBOURS_LISTED: usize = 3;
const PAYLOAD_CHARS: usize = 400;

fn payload(payload: &Payload) -> String {
    inline(&String::from_utf8_lossy(&payload.0).chars().take(PAYLOAD_CHARS).collect::<String>())
}

/// A stack trace can push the error itself out of the panel, so that is repeated above it.
fn error_first(reason: &str) -> String {
    match (reason.split_once('\n'), last_words(reason)) {
        (Some((cause, rest)), Some(error)) if !rest.starts_with(&format!("| {error}")) => {
            format!("{cause}\n{error}\n{rest}")
        }
        _ => reason.to_owned(),
    }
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

fn mail_line(mail: &Mail) -> Line<'static> {
    labelled(&format!("from {}", mail.from), payload(&mail.payload))
}

impl Player {
    /// What a family has told the person who plays, beside badges and features.
    pub(in crate::player) fn senses(&self) -> Vec<&Fact> {
        let Some(pilot) = &self.pilot else { return Vec::new() };
        pilot.senses(self.frame.round, &self.frame.agents[pilot.agent().index()].badges)
    }

    pub(super) fn monitor_lines(&self, agent: &AgentFrame) -> Vec<Line<'static>> {
        let (turn, rules) = (&agent.turn, &self.film.header().rules);
        let mut lines = vec![labelled("place", format!("{}, energy {}", agent.at, agent.energy))];
        let fate = match &agent.status {
            Status::Alive => String::new(),
            Status::Dead { round, cause } => format!("Died in round {round}: {cause}"),
            Status::Failed { round, reason } => {
                format!("Failed in round {round}: {}", error_first(reason))
            }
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
        turn.orders
            .action
            .clone()
            .into_iter()
            .for_each(|action| text::write_command(&Command::Act(action), &mut command));
        let command = match &turn.orders.action {
            None => "none".to_owned(),
            Some(Action::Family(command)) => command.to_string(),
            Some(_) => String::from_utf8_lossy(command.trim_ascii_end()).into_owned(),
        };
        let result =
            inline(&agent.result).fg(if agent.is_refused { theme::BAD } else { theme::TEXT });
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
        lines.extend(agent.mail.iter().map(|mail| mail_line(mail)));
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
}
