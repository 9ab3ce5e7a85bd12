//! Shows a person who plays which keys there are.

use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

use super::keys::{Binding, PADS};
use super::{Mode, Pilot};
use crate::theme;

impl Pilot {
    pub fn key_lines(&self, width: u16) -> Vec<Line<'static>> {
        let pad = |(row, note): (usize, &'static str)| {
            let keys =
                |pad: [&str; 3]| pad[row].chars().flat_map(|key| [key, ' ']).collect::<String>();
            let pads = PADS.map(|pad| format!(" {}", keys(pad)).fg(theme::ACCENT).bold());
            pads.into_iter().chain([note.fg(theme::FAINT)]).collect::<Line<'_>>()
        };
        let entry = |Binding { key, name, .. }: &Binding| -> [Span<'static>; 2] {
            [format!(" {key} ").fg(theme::ACCENT).bold(), format!("{name:<11}").into()]
        };
        let rows = self.bindings.chunks(usize::from(width / 14).max(1));
        let notes = [" move, as do", " the arrows;", " 5 and k stay"].into_iter().enumerate();
        notes.map(pad).chain(rows.map(|row| row.iter().flat_map(entry).collect())).collect()
    }

    pub fn state(&self) -> &'static str {
        if self.is_asked { "◆ your turn" } else { "◇ playing" }
    }

    pub fn hints(&self) -> Line<'static> {
        let (cancel, quit) = (("Esc", "cancel"), ("q", "quit"));
        let keys: &[_] = match self.mode {
            Mode::Acting => &[("Esc", "look around"), ("Tab", "panel"), ("+ -", "zoom"), quit],
            Mode::Looking => {
                &[("Esc", "play on"), ("?", "keys"), (", .", "step"), ("Enter", "inspect"), quit]
            }
            Mode::Aiming(_) => &[("a direction", "next to you"), ("Tab", "further off"), cancel],
            Mode::Pointing(_) => &[("arrows", "move the cursor"), ("Enter", "there"), cancel],
        };
        let mut line = theme::hints(keys);
        if let Mode::Aiming(command) | Mode::Pointing(command) = &self.mode {
            line.spans.insert(0, format!("{} where?  ", command.name).bold());
        }
        line
    }
}
