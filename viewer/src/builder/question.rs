//! A question that one key answers, in a box over the screen.

use std::path::PathBuf;

use ratatui::Frame;
use ratatui::widgets::Padding;

use super::file::Clash;
use crate::theme;

pub enum Question {
    Unsaved,
    Overwrite(PathBuf, Clash),
    Recover(PathBuf),
    LayerKind { is_below: bool },
}

impl Question {
    pub fn draw(&self, frame: &mut Frame<'_>) {
        let text = match self {
            Self::Unsaved => "This world has unsaved changes. Save them?",
            Self::Overwrite(path, Clash::ChangedOnDisk) => {
                &format!("{} has changed on disk since it was read.", path.display())
            }
            Self::Overwrite(path, _) => &format!("{} already exists.", path.display()),
            Self::Recover(_) => {
                "The builder was stopped with unsaved changes to this world. Bring them back?"
            }
            Self::LayerKind { is_below: false } => "What goes above the chosen layer?",
            Self::LayerKind { is_below: true } => "What goes below the chosen layer?",
        };
        let cancel = ("Esc", "cancel");
        let keys: &[_] = match self {
            Self::Unsaved => &[(" y", "save"), ("n", "throw them away"), cancel],
            Self::Overwrite(..) => &[(" y", "overwrite it"), ("n", "choose another name"), cancel],
            Self::Recover(_) => {
                &[(" y", "recover"), ("n", "delete them"), ("Esc", "decide next time")]
            }
            Self::LayerKind { .. } => {
                &[(" r", "rubble"), ("v", "survivor"), ("g", "group"), cancel]
            }
        };
        let panel = theme::panel("Question", true).title_bottom(theme::hints(keys));
        let inner = theme::popup(frame, panel.padding(Padding::new(1, 1, 1, 0)), 60, 6);
        frame.render_widget(theme::wrapped(theme::inline(text)), inner);
    }
}
