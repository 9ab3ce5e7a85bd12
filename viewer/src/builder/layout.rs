//! Draws the builder.

use ares_wid::world::Start;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Clear, Paragraph};

use super::input::KEYS;
use super::{Builder, Dialog};
use crate::{features, help, map, theme, tiles};

/// Leaves a 16 x 16 map three columns for each cell in a terminal of 80.
const NARROW_SIDE: u16 = 28;
const WIDE_SIDE: u16 = 44;
const SMALLEST: (u16, u16) = (44, 12);
const BRUSH_HINTS: [(&str, &str); 7] = [
    ("n", "normal"),
    ("c", "charging"),
    ("f", "fire"),
    ("x", "killer"),
    ("m", "cost"),
    ("p", "start"),
    ("e", "feature"),
];
const HINTS: [(&str, &str); 6] = [
    ("?", "keys"),
    ("r v g", "add a layer"),
    ("R", "random fill"),
    ("u", "undo"),
    ("s", "save"),
    ("q", "quit"),
];

impl Builder {
    pub(super) fn draw_screen(&mut self, frame: &mut Frame<'_>) {
        let Some(area) = theme::begin_screen(frame, SMALLEST) else { return };
        let (line, rest) = (Constraint::Length(1), Constraint::Fill(1));
        let key = self.legend(area.width);
        let key_height = Constraint::Length((key.height() as u16).min(area.height / 6));
        let [title, body, legend, brushes, foot] =
            Layout::vertical([line, rest, key_height, line, line]).areas(area);
        let side = Constraint::Length(if area.width < 120 { NARROW_SIDE } else { WIDE_SIDE });
        let [ground, side] = Layout::horizontal([rest, side]).spacing(1).areas(body);

        frame.render_widget(self.title(), title);
        self.draw_map(frame, ground);
        self.draw_side(frame, side);
        frame.render_widget(key, legend);
        frame.render_widget(self.brush_line(), brushes);
        self.draw_dialog(frame, foot);
    }

    /// The features on the map follow in lines of their own.
    fn legend(&self, width: u16) -> Text<'static> {
        let mut classic = tiles::legend(self.view, self.survey.scale);
        classic.extend([start_mark(), " start".fg(theme::FAINT)]);
        let entries = self.survey.features.iter().map(|kind| features::entry(kind));
        [classic].into_iter().chain(features::wrap(entries, width)).collect()
    }

    fn title(&self) -> Line<'static> {
        let (world, census) = (self.draft.world(), self.survey.census);
        let state = if self.is_unsaved() { " (unsaved)" } else { "" };
        let (rows, cols, people) = (world.rows(), world.cols(), census.people());
        let figures = format!("  {rows} x {cols}  survivors {people}  rubble {}", census.rubble);
        theme::inline(&self.file.name()).bold() + state.fg(theme::ACCENT) + figures.fg(theme::FAINT)
    }

    fn draw_map(&mut self, frame: &mut Frame<'_>, area: Rect) {
        let world = self.draft.world();
        map::draw(frame.buffer_mut(), area, &mut self.camera, world, Default::default(), |at| {
            let mut tile = self.view.tile_at(world, at, self.survey.scale);
            // A start is a mark, since as an occupant it would hide the fire or the move cost beneath it.
            if self.survey.starts.contains(&at) {
                tile.marks.retain(|mark| mark.content != map::BARE);
                tile.marks.insert(0, start_mark());
            }
            tile
        });
    }

    fn draw_side(&self, frame: &mut Frame<'_>, area: Rect) {
        let bullet = |(_, cause): &(_, String)| {
            fold(vec!["!".fg(theme::BAD).bold(), cause.clone().into()], area.width - 2)
        };
        let warnings: Text = self.survey.advice.iter().flat_map(bullet).collect();
        let height = (warnings.height() as u16 + 2).min(area.height / 2);
        let [cell, below] =
            Layout::vertical([Constraint::Fill(1), Constraint::Length(height)]).areas(area);
        if warnings.height() == 0 {
            return self.draw_cell(frame, area);
        }
        self.draw_cell(frame, cell);
        let panel = theme::panel(format!("Warnings: {}", self.survey.advice.len()), false);
        let panel = panel.title_bottom(theme::hints(&[(" w", "go to the next")]));
        frame.render_widget(Paragraph::new(warnings).block(panel), below);
    }

    fn draw_cell(&self, frame: &mut Frame<'_>, area: Rect) {
        let (world, at) = (self.draft.world(), self.camera.cursor);
        let (cell, placed) = (&world[at], world.features.at(at));
        let mut panel = theme::panel(format!("Cell {at}"), false);
        if cell.stack.len() + placed.len() > 0 {
            panel = panel.title_bottom(theme::hints(&[(" [ ]", "choose"), ("Enter", "edit")]));
        }
        let inner = panel.inner(area);
        frame.render_widget(panel, area);

        let mut facts =
            vec![Line::from(format!("{}, move cost {}", cell.kind.name(), cell.move_cost))];
        let starts = world.starts.iter().filter(|start| start.at == at);
        facts.extend(
            starts.flat_map(|start| fold(vec![start_mark(), describe(start).into()], inner.width)),
        );
        let heading = match cell.stack.len() {
            0 => "no layers".to_owned(),
            _ => format!("people {}, life {}", cell.people(), cell.life()),
        };
        facts.extend([Line::from(heading).fg(theme::FAINT), Line::default()]);
        let height = Constraint::Length((facts.len() as u16).min(inner.height / 2 + 1));
        let [top, stack] = Layout::vertical([height, Constraint::Fill(1)]).areas(inner);
        frame.render_widget(Text::from(facts), top);

        let items = cell.layers().map(tiles::layer_line).chain(placed.iter().map(features::line));
        let items = items.map(|line| fold(line.spans, inner.width - 2));
        theme::choices(frame, stack, items, self.depth);
    }

    fn brush_line(&self) -> Line<'static> {
        let keys: &[_] = match (&self.brush, &self.stroke) {
            (None, _) => &BRUSH_HINTS,
            (_, Some(_)) => &[("pen down:", "moving paints"), ("d", "pen up")],
            (_, None) => &[("Space click", "paint"), ("d", "pen down"), ("Esc", "put away")],
        };
        let mut line = Line::from("Brush: ");
        if let Some(brush) = &self.brush {
            line.extend([format!(" {} ", brush.name()).reversed().bold(), "  ".into()]);
        }
        line.extend(theme::hints(keys));
        line
    }

    fn draw_dialog(&self, frame: &mut Frame<'_>, foot: Rect) {
        match (&self.dialog, &self.notice) {
            (Some(Dialog::Help), _) => help::draw(frame, &KEYS),
            (Some(Dialog::Features(picker)), _) => picker.draw(frame),
            (Some(Dialog::Form(form)), _) => form.draw(frame),
            (Some(Dialog::Prompt(prompt)), _) => prompt.draw(frame, foot),
            (Some(Dialog::Question(question)), _) => question.draw(frame),
            (None, Some(Ok(text))) => {
                frame.render_widget(theme::inline(text).fg(theme::GOOD), foot)
            }
            (None, Some(Err(cause))) => {
                // A long message grows upwards, since its end often holds the cause.
                let lines = fold(vec!["!".into(), theme::inline(cause).into()], foot.width);
                let height = (lines.len() as u16).min(foot.y);
                let area = Rect { y: foot.bottom() - height, height, ..foot };
                frame.render_widget(Clear, area);
                frame.render_widget(Paragraph::new(lines).style(theme::BASE.fg(theme::BAD)), area);
            }
            (None, None) => frame.render_widget(theme::hints(&HINTS), foot),
        }
    }
}

fn start_mark() -> Span<'static> {
    "@".fg(theme::ACCENT).bold()
}

fn describe(start: &Start) -> String {
    let limits =
        [("team", start.team.map(|team| team.0)), ("agent", start.agent), ("count", start.count)];
    let named =
        limits.into_iter().filter_map(|(name, figure)| Some(format!(", {name} {}", figure?)));
    named.fold("start".to_owned(), |text, limit| text + &limit)
}

/// Breaks between words, and indents every line but the first.
fn fold(spans: Vec<Span<'_>>, width: u16) -> Vec<Line<'static>> {
    let (mut lines, mut line) = (Vec::new(), Line::default());
    for span in &spans {
        for word in span.content.split_whitespace() {
            let word = Span::styled(word.to_owned(), span.style);
            if line.width() > 0 {
                if line.width() + 1 + word.width() > width.into() {
                    lines.push(std::mem::replace(&mut line, Line::from(" ")));
                }
                line.push_span(" ");
            }
            line.push_span(word);
        }
    }
    lines.push(line);
    lines
}
