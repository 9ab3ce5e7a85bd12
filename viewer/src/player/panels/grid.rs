//! The grid under the cursor: as it is, and as an agent has been told it.

use ares_wid::film::{Eyes, Known};
use ratatui::style::Stylize;
use ratatui::text::Line;

use super::{labelled, listed};
use crate::player::Player;
use crate::tiles::layer_line;
use crate::{features, theme};

impl Player {
    pub(super) fn grid_lines(&self) -> Vec<Line<'static>> {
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
            labelled("kind", format!("{}{danger}", grid.kind.name())),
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
            lines.push(labelled("kind", kind.name()));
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
}
