//! The look that all screens share. They are drawn in full colour, and then adapted to the terminal.

use ares_protocol::TeamId;
use ratatui::Frame;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Block, BorderType, Clear, List, ListItem, ListState, Paragraph, Wrap};

pub const BACKGROUND: Color = Color::from_u32(0x14171c);
pub const TEXT: Color = Color::from_u32(0xdde1e6);
pub const FAINT: Color = Color::from_u32(0x8b94a1);
pub const BORDER: Color = Color::from_u32(0x49525f);
pub const ACCENT: Color = Color::from_u32(0xffd166);
pub const GOOD: Color = Color::from_u32(0x7dff9b);
pub const BAD: Color = Color::from_u32(0xff7b72);
pub const RUBBLE: Color = Color::from_u32(0xd9b38c);
pub const BASE: Style = Style::new().fg(TEXT).bg(BACKGROUND);

const TEAMS: [u32; 6] = [0x5cc8ff, 0xff8fd0, 0xffe066, 0xb9a0ff, 0x7ff0d8, 0xffb27a];

pub fn team(team: TeamId) -> Color {
    Color::from_u32(TEAMS[team.index() % TEAMS.len()])
}

/// `share` of the way from one colour to the other.
pub fn blend(from: Color, to: Color, share: f64) -> Color {
    let (Color::Rgb(r, g, b), Color::Rgb(r2, g2, b2)) = (from, to) else { return to };
    let mix = |from: u8, to: u8| {
        (f64::from(from) + (f64::from(to) - f64::from(from)) * share.clamp(0.0, 1.0)) as u8
    };
    Color::Rgb(mix(r, r2), mix(g, g2), mix(b, b2))
}

/// A text colour that can be read on this background.
pub fn against(ground: Color) -> Color {
    let Color::Rgb(red, green, blue) = ground else { return TEXT };
    let is_light = 3 * u32::from(red) + 6 * u32::from(green) + u32::from(blue) > 1400;
    blend(ground, if is_light { BACKGROUND } else { Color::Rgb(255, 255, 255) }, 0.85)
}

pub fn panel<'a>(title: impl Into<String>, focused: bool) -> Block<'a> {
    let (border, kind) =
        if focused { (ACCENT, BorderType::Thick) } else { (BORDER, BorderType::Rounded) };
    Block::bordered()
        .border_type(kind)
        .border_style(border)
        .title(format!(" {} ", title.into()).fg(TEXT).bold())
}

/// Paints the background, and returns the whole area unless it is less than `width` x `height`.
pub fn begin_screen(frame: &mut Frame<'_>, (width, height): (u16, u16)) -> Option<Rect> {
    let area = frame.area();
    frame.buffer_mut().set_style(area, BASE);
    if area.width >= width && area.height >= height {
        return Some(area);
    }
    let request = format!("Make the window at least {width} x {height}, or press q.");
    frame.render_widget(wrapped(request), area);
    None
}

/// Draws `panel` over the middle of the screen, and returns the space inside it.
pub fn popup(frame: &mut Frame<'_>, panel: Block<'_>, width: u16, height: u16) -> Rect {
    let area = frame.area().centered(Constraint::Max(width), Constraint::Max(height));
    frame.render_widget(Clear, area);
    frame.render_widget(panel.clone().style(BASE), area);
    panel.inner(area)
}

/// A list with a pointer at the chosen item.
pub fn choices<'a>(
    frame: &mut Frame<'_>,
    area: Rect,
    items: impl Iterator<Item = impl Into<ListItem<'a>>>,
    chosen: usize,
) {
    let list = List::new(items).highlight_symbol("> ").highlight_style(Style::new().bold());
    frame.render_stateful_widget(list, area, &mut ListState::default().with_selected(Some(chosen)));
}

pub fn wrapped<'a>(text: impl Into<Text<'a>>) -> Paragraph<'a> {
    Paragraph::new(text).wrap(Wrap { trim: true })
}

pub fn accented(text: impl Into<String>) -> Span<'static> {
    text.into().fg(ACCENT).bold()
}

/// A mark or a key with its meaning, for a legend or a line of hints.
pub fn explained(mark: Span<'static>, meaning: &str) -> Line<'static> {
    vec![mark, format!(" {meaning}  ").fg(FAINT)].into()
}

pub fn hints(keys: &[(&str, &str)]) -> Line<'static> {
    keys.iter().flat_map(|&(key, what)| explained(accented(key), what)).collect()
}

pub fn labelled<'a>(label: &str, value: impl Into<Span<'a>>) -> Line<'a> {
    vec![format!("{label:<7} ").fg(FAINT), value.into()].into()
}

pub fn listed<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// Students' text, made safe and kept to one line.
pub fn inline(text: &str) -> String {
    ares_wid::escape::text(text).replace('\n', "\\n").replace('\t', "  ")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Palette {
    None,
    /// SSH does not pass `COLORTERM` on, and 256 colours are always there.
    Indexed,
    Full,
}

impl Palette {
    pub fn of_this_terminal() -> Self {
        let variable = |name| std::env::var(name).unwrap_or_default();
        let term = variable("TERM");
        if !variable("NO_COLOR").is_empty() || term == "dumb" || term.starts_with("vt") {
            Self::None
        } else if matches!(variable("COLORTERM").as_str(), "truecolor" | "24bit") {
            Self::Full
        } else {
            Self::Indexed
        }
    }

    pub fn adapt(self, buffer: &mut Buffer) {
        let adapted = |color| match (self, color) {
            (Self::None, _) => Color::Reset,
            (Self::Indexed, Color::Rgb(r, g, b)) => {
                Color::Indexed(anstyle_lossy::rgb_to_xterm(anstyle::RgbColor(r, g, b)).index())
            }
            _ => color,
        };
        for cell in &mut buffer.content {
            (cell.fg, cell.bg) = (adapted(cell.fg), adapted(cell.bg));
        }
    }
}
