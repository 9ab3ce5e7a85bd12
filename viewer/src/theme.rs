//! Colours. Screens are drawn in full colour, and then adapted to what the terminal has.

use ares_protocol::TeamId;
use ratatui::buffer::Buffer;
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType};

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

/// An ink that can be read on this ground.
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

/// Keys and what they do, for the foot of a screen.
pub fn hints<'a>(keys: &[(&'a str, &'a str)]) -> Line<'a> {
    keys.iter()
        .flat_map(|&(key, what)| {
            [key.fg(ACCENT).bold(), Span::from(format!(" {what}  ")).fg(FAINT)]
        })
        .collect()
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
        if !variable("NO_COLOR").is_empty()
            || variable("TERM") == "dumb"
            || variable("TERM").starts_with("vt")
        {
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
