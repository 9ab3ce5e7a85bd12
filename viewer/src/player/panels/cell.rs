//! The cell under the cursor: as it is, and as an agent has been told it.

use ares_protocol::Location;
use ares_wid::film::{Eyes, Film, Frame, Known};
use ratatui::style::Stylize;
use ratatui::text::Line;

use crate::features;
use crate::theme::{self, labelled, listed};
use crate::tiles::layer_line;

pub fn panel(
    film: &Film,
    frame: &Frame,
    at: Location,
    eyes: Option<&Eyes>,
    hides_truth: bool,
) -> (String, Vec<Line<'static>>) {
    let mut lines = if hides_truth { Vec::new() } else { true_lines(frame, at) };
    if let Some(eyes) = eyes {
        let known = eyes.grid(film, at);
        let names_kind = hides_truth || known.kind() != frame.world[at].kind;
        lines.push(Line::from(format!("Told to agent {}:", eyes.agent)).fg(theme::ACCENT));
        lines.extend(told_lines(known, names_kind));
    }
    (format!("Cell {}", film.places().name(at)), lines)
}

fn true_lines(frame: &Frame, at: Location) -> Vec<Line<'static>> {
    let cell = &frame.world[at];
    let danger = if cell.kind.is_deadly() { " (deadly)" } else { "" };
    let mut lines = vec![labelled("kind", format!("{}{danger}", cell.kind.name()))];
    lines.push(labelled("cost", format!("{} to enter", cell.move_cost)));
    lines.extend(frame.world.features.at(at).iter().map(features::line));
    let agents = listed(frame.agents_at(at).map(|agent| agent.id));
    lines.push(labelled("agents", if agents.is_empty() { "none".to_owned() } else { agents }));
    lines.push(labelled("stack", if cell.stack.is_empty() { "empty" } else { "from the top:" }));
    lines.extend(cell.layers().map(layer_line));
    lines
}

fn told_lines(known: Known, names_kind: bool) -> Vec<Line<'static>> {
    let cost = known.briefed.move_cost.map_or("hidden".to_owned(), |cost| cost.to_string());
    let mut lines = vec![labelled("map", format!("cost {cost}, life {}", known.briefed.survivors))];
    lines.extend(names_kind.then(|| labelled("kind", known.kind().name())));
    lines.extend(known.sighted.map(|round| labelled("sighted", format!("round {round}"))));
    lines.extend(known.features.iter().map(features::line));
    let top_line = |top: Option<_>| top.map_or_else(|| labelled("top", "nothing"), layer_line);
    lines.extend(known.public_top.map(top_line));
    let Some(seen) = known.seen else { return [lines, vec![labelled("seen", "never")]].concat() };
    let manner = if seen.observed { "afar" } else { "seen" };
    lines.push(labelled(manner, format!("round {}, cost {}", seen.round, seen.move_cost)));
    lines.extend(known.public_top.is_none().then(|| top_line(seen.top)));
    let signals = seen.signals.filter(|signals| !signals.is_empty());
    lines.extend(signals.map(|signals| labelled("signals", listed(signals))));
    lines
}
