//! One agent's state and turn.

use ares_protocol::{Action, ActionResult, AgentId, Command, Fact, Mail, Payload};
use ares_wid::Places;
use ares_wid::film::{AgentFrame, Film, Frame};
use ares_wid::game::Status;
use ares_wid::outcome::Lapse;
use ares_wid::reason::last_words;
use ratatui::style::Stylize;
use ratatui::text::Line;

use crate::features;
use crate::player::pilot::Pilot;
use crate::theme::{self, inline, labelled, listed};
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

/// A feature's line, with its place instead of its name, which its mark already tells.
fn neighbour_line(feature: &Fact, places: Places) -> Line<'static> {
    let mut line = features::line(feature);
    line.spans[1] = feature.at.map_or(" ".to_owned(), |at| format!(" {} ", places.name(at))).into();
    line
}

/// What lies on the cell that the agent stands on or has observed.
fn findings(result: &ActionResult) -> Vec<Line<'static>> {
    let (cell, signals) = match result {
        ActionResult::Move(seen) | ActionResult::Dig(seen) | ActionResult::Save(seen) => {
            (&seen.here, &seen.signals)
        }
        ActionResult::Observe { grid: Some(cell), signals } => (cell, signals),
        _ => return Vec::new(),
    };
    let Some(top) = cell.top else { return Vec::new() };
    vec![layer_line(top.layer), labelled("signals", listed(signals))]
}

fn sense_line(sense: &Fact, places: Places) -> Line<'static> {
    let place = sense.at.map(|at| places.name(at) + " ").unwrap_or_default();
    let name = format!(" {} {place}", inline(&sense.name));
    vec![theme::accented("!"), name.into(), features::figures(sense).fg(theme::FAINT)].into()
}

fn mail_line(mail: &Mail) -> Line<'static> {
    labelled(&format!("from {}", mail.from), payload(&mail.payload))
}

pub fn panel(
    film: &Film,
    frame: &Frame,
    id: AgentId,
    pilot: Option<&Pilot>,
) -> (String, Vec<Line<'static>>) {
    let (agent, pilot) = (&frame.agents[id.index()], pilot.filter(|pilot| pilot.agent() == id));
    let team = &frame.teams[agent.team.index()];
    let places = film.places();
    let mut lines = state_lines(agent, places);
    lines.extend(pilot.map(|_| labelled("score", team.score.to_string())));
    if frame.round > 0 && agent.played_in(frame.round) {
        lines.extend(command_lines(agent, places));
        // A person needs what the coming turn brings, and not what the last one did.
        if let Some(pilot) = pilot
            && let Some(coming) = pilot.turn_after(frame.round)
        {
            lines.extend(coming.result.iter().flat_map(findings));
            lines.extend(
                pilot.neighbours().take(NEIGHBOURS_LISTED).map(|it| neighbour_line(it, places)),
            );
            lines.extend(pilot.senses(frame).into_iter().map(|it| sense_line(it, places)));
            lines.extend(coming.mail.iter().map(mail_line));
        } else {
            lines.extend(turn_lines(film, agent));
        }
    }
    (format!("Agent {id} of {:.14}", inline(&team.name)), lines)
}

fn state_lines(agent: &AgentFrame, places: Places) -> Vec<Line<'static>> {
    let mut lines =
        vec![labelled("place", format!("{}, energy {}", places.name(agent.at), agent.energy))];
    let fate = match &agent.status {
        Status::Alive => String::new(),
        Status::Dead { round, cause } => format!("Died in round {round}: {cause}"),
        Status::Failed { round, reason } => {
            format!("Failed in round {round}: {}", error_first(reason))
        }
    };
    lines.extend(fate.lines().map(|line| Line::from(inline(line)).fg(theme::BAD)));
    for badge in &agent.badges {
        let figures = match badge.values.values().collect::<Vec<_>>().as_slice() {
            [only] => inline(&only.to_string()),
            _ => features::figures(badge),
        };
        lines.push(labelled(&inline(&badge.name), figures.fg(theme::ACCENT)));
    }
    lines
}

fn command_lines(agent: &AgentFrame, places: Places) -> [Line<'static>; 2] {
    let command = match &agent.turn.orders.action {
        None => "none".to_owned(),
        Some(Action::Family(command)) => places.describe(command),
        Some(action) => {
            let mut written = Vec::new();
            places.write_command(&Command::Act(action.clone()), &mut written);
            String::from_utf8_lossy(written.trim_ascii_end()).into_owned()
        }
    };
    let result = inline(&agent.result).fg(if agent.is_refused { theme::BAD } else { theme::TEXT });
    [labelled("command", inline(&command)), labelled("result", result)]
}

/// The CPU time, mail and log of the agent's turn.
fn turn_lines(film: &Film, agent: &AgentFrame) -> Vec<Line<'static>> {
    let turn = &agent.turn;
    let (used, budget) = (turn.cpu_us as f64 / 1000.0, film.header().rules.turn.cpu_ms);
    let filled = ((6.0 * used / f64::from(budget)).round() as usize).min(6);
    let cpu = format!("{}{} {used:.1}/{budget} ms", "█".repeat(filled), "░".repeat(6 - filled));
    let cpu = cpu.fg(if used > budget.into() { theme::BAD } else { theme::TEXT });
    let is_metered = film.header().agents[agent.id.index()].metered;
    let mut lines = vec![labelled("CPU", if is_metered { cpu } else { "not metered".into() })];
    let lapse = turn.lapse.map(|lapse| match lapse {
        Lapse::Overrun => "stopped: out of CPU",
        Lapse::Overdrawn => "past its budget",
        Lapse::Stall => "silent for too long",
    });
    lines.extend(lapse.map(|lapse| labelled("", lapse.fg(theme::BAD).bold())));
    lines.extend(agent.mail.iter().map(|mail| mail_line(mail)));
    for message in &turn.orders.messages {
        let to = listed(message.to.iter().flat_map(|to| film.roster().named(to)));
        let label = format!("to {}", if message.to.is_empty() { "all" } else { &to });
        lines.push(labelled(&label, payload(&message.payload)));
    }
    let logged = |line| Line::from(vec!["> ".fg(theme::FAINT), inline(line).into()]);
    lines.extend(turn.log.lines().map(logged));
    lines
}
