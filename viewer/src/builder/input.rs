//! What each key, and the mouse, does.

use std::path::PathBuf;

use ares_protocol::GridKind;
use ares_wid::families::Feature;
use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};

use super::brush::{Brush, Stroke};
use super::figures::new_layer;
use super::picker::Picker;
use super::question::Question;
use super::saving::Leave;
use super::tasks::Task;
use super::{Ask, Builder, Dialog};
use crate::camera;
use crate::prompt::{Answer, Prompt, is_ctrl_c, read_location};
use crate::tiles::{self, View};

pub const KEYS: [(&str, &str); 37] = [
    camera::KEYS[0],
    camera::KEYS[1],
    camera::KEYS[2],
    camera::KEYS[3],
    tiles::KEY,
    ("l", "go to a location"),
    ("w", "go to the next warning"),
    ("n c", "brush: normal, charging"),
    ("f x", "brush: fire, killer"),
    ("m", "brush: a move cost"),
    ("p", "brush: start place on/off"),
    ("y", "brush: copy of this cell"),
    ("e", "brush: a feature"),
    ("E", "brush: erase features"),
    ("Esc", "put the brush away"),
    ("Space", "paint this cell"),
    ("d", "pen down: moving paints"),
    ("click drag", "paint, or choose a cell"),
    ("right click", "choose a cell"),
    ("r", "add rubble on top"),
    ("v", "add a survivor on top"),
    ("g", "add a group on top"),
    ("[ ]", "choose a layer or feature"),
    ("a b", "insert above, below it"),
    ("Enter", "change it"),
    ("Delete", "remove it"),
    ("t", "start for a team or agent"),
    ("i", "description, seed, limits"),
    ("u", "undo (Ctrl-Z)"),
    ("U", "redo (Ctrl-Y)"),
    ("R", "random fill"),
    ("N", "blank world of any size"),
    ("Z", "resize"),
    ("o", "open another world"),
    ("s", "save (Ctrl-S)"),
    ("S", "save under another name"),
    ("q", "quit (Ctrl-C)"),
];

/// The plain key that a key with Ctrl stands for.
fn without_control(key: &KeyEvent) -> KeyCode {
    match key.code {
        _ if !key.modifiers.contains(KeyModifiers::CONTROL) => key.code,
        KeyCode::Char('z') => KeyCode::Char('u'),
        KeyCode::Char('y') => KeyCode::Char('U'),
        KeyCode::Char('s') => KeyCode::Char('s'),
        KeyCode::Char('c') => KeyCode::Char('q'),
        _ => KeyCode::Null,
    }
}

impl Builder {
    pub(super) fn take(&mut self, event: &Event) -> Result<(), String> {
        if let Event::Key(key) = event {
            self.notice = None;
            if let Some(dialog) = self.dialog.take() {
                return self.press_in(dialog, key);
            }
        }
        match event {
            _ if self.dialog.is_some() => Ok(()),
            _ if self.camera.handle(event) => self.paint_on(),
            Event::Key(key) => self.press(without_control(key)),
            Event::Mouse(mouse) => self.point(mouse),
            _ => Ok(()),
        }
    }

    fn press(&mut self, key: KeyCode) -> Result<(), String> {
        let was_painting = self.stroke.take().is_some();
        self.draft.end_step();
        let at = self.camera.cursor;
        self.view = View::for_key(key).unwrap_or(self.view);
        if let Some(layer) = key.as_char().and_then(new_layer) {
            self.begin(Task::Insert(0, layer));
        }
        match key {
            KeyCode::Char('n') => self.pick(Brush::Kind(GridKind::Normal)),
            KeyCode::Char('c') => self.pick(Brush::Kind(GridKind::Charging)),
            KeyCode::Char('f') => self.pick(Brush::Kind(GridKind::Fire)),
            KeyCode::Char('x') => self.pick(Brush::Kind(GridKind::Killer)),
            KeyCode::Char('p') => self.pick(Brush::Start),
            KeyCode::Char('y') => {
                let world = self.draft.world();
                self.pick(Brush::Copy(world[at].clone(), world.features.at(at).to_vec()));
            }
            KeyCode::Char('e') => self.dialog = Some(Dialog::Features(Picker::new(&self.rules))),
            KeyCode::Char('E') => self.pick(Brush::Eraser),
            KeyCode::Char('m') => self.begin(Task::Cost),
            KeyCode::Char('d') if !was_painting => self.put_pen_down()?,
            KeyCode::Char(' ') => {
                let painted = self.put_pen_down();
                self.stroke = None;
                painted?;
            }
            KeyCode::Esc => self.brush = None,

            KeyCode::Char('[') => self.depth = self.depth.saturating_sub(1),
            KeyCode::Char(']') => self.depth += 1,
            KeyCode::Char(side @ ('a' | 'b')) => {
                self.chosen_layer()?;
                self.dialog = Some(Dialog::Question(Question::LayerKind { is_below: side == 'b' }));
            }
            KeyCode::Enter => match self.chosen_feature() {
                Some(kind) if kind.form.keys.is_empty() => {
                    return Err(format!("{} has no figures to change", kind.form.name));
                }
                Some(kind) => self.begin(Task::Adjust(kind)),
                None => {
                    let layer = self.draft.world()[at].stack[self.chosen_layer()?].layer;
                    self.begin(Task::Modify(layer));
                }
            },
            KeyCode::Delete | KeyCode::Backspace => match self.chosen_feature() {
                Some(kind) => self
                    .draft
                    .change_features(at, |facts| facts.retain(|it| it.name != kind.form.name))?,
                None => {
                    let index = self.chosen_layer()?;
                    self.draft.change_cell(at, |cell| _ = cell.stack.remove(index))?;
                }
            },

            KeyCode::Char('t') => self.begin(Task::Start),
            KeyCode::Char('i') => self.begin(Task::Settings),
            KeyCode::Char('R') => self.begin(Task::Fill),
            KeyCode::Char('N') => self.begin(Task::Blank),
            KeyCode::Char('Z') => self.begin(Task::Resize),
            KeyCode::Char('u') => self.draft.undo()?,
            KeyCode::Char('U') => self.draft.redo()?,
            KeyCode::Char('w') => self.go_to_warning()?,
            KeyCode::Char('l') => self.ask(Ask::Location, "Go to row and column"),
            KeyCode::Char('o') => self.ask(Ask::Open, "Open file or shipped world"),
            KeyCode::Char('s') => self.save()?,
            KeyCode::Char('S') => self.ask_for_name(),
            KeyCode::Char('q') => self.leave(Leave::Quit)?,
            KeyCode::Char('?') => self.dialog = Some(Dialog::Help),
            _ => {}
        }
        Ok(())
    }

    fn ask(&mut self, purpose: Ask, question: &str) {
        self.dialog = Some(Dialog::Prompt(Prompt::new(purpose, question, "")));
    }

    fn press_in(&mut self, dialog: Dialog, key: &KeyEvent) -> Result<(), String> {
        let code = if is_ctrl_c(key) { KeyCode::Esc } else { key.code };
        match dialog {
            Dialog::Help => {}
            Dialog::Features(_) if code == KeyCode::Esc => {}
            Dialog::Features(mut picker) => match picker.press(code) {
                Some(kind) => self.begin(Task::Paint(kind)),
                None => self.dialog = Some(Dialog::Features(picker)),
            },
            Dialog::Question(question) => self.answer(question, code)?,
            Dialog::Prompt(mut prompt) => match prompt.press(key) {
                Answer::Pending => self.dialog = Some(Dialog::Prompt(prompt)),
                Answer::Given(text) if !text.is_empty() => self.follow(prompt.purpose, &text)?,
                _ => {}
            },
            Dialog::Form(mut form) => match form.press(key) {
                Answer::Pending => self.dialog = Some(Dialog::Form(form)),
                Answer::Cancelled => {}
                Answer::Given(_) => {
                    if let Err(cause) = self.finish(&mut form) {
                        form.error = cause;
                        self.dialog = Some(Dialog::Form(form));
                    }
                }
            },
        }
        Ok(())
    }

    fn follow(&mut self, purpose: Ask, text: &str) -> Result<(), String> {
        let path = PathBuf::from(text);
        match purpose {
            Ask::Open => self.leave(Leave::Open(path)),
            Ask::SaveAs if path.extension().is_none() && !path.exists() => {
                self.save_as(path.with_extension("toml"))
            }
            Ask::SaveAs => self.save_as(path),
            Ask::Location => {
                let at = read_location(text, self.draft.world(), Default::default());
                self.camera.cursor =
                    at.ok_or("write a row and a column on the map, such as 0 3")?;
                Ok(())
            }
        }
    }

    fn point(&mut self, mouse: &MouseEvent) -> Result<(), String> {
        match (mouse.kind, self.camera.cell_at(mouse.column, mouse.row)) {
            (MouseEventKind::Down(button), Some(at)) => {
                (self.camera.cursor, self.stroke, self.notice) = (at, None, None);
                if button == MouseButton::Left && self.brush.is_some() {
                    self.put_pen_down()?;
                }
            }
            (MouseEventKind::Drag(_), Some(at)) => {
                self.camera.cursor = at;
                self.paint_on()?;
            }
            (MouseEventKind::Up(_), _) => self.stroke = None,
            _ => {}
        }
        Ok(())
    }

    /// Turns to the view that shows what the brush does.
    pub(super) fn pick(&mut self, brush: Brush) {
        self.view = if matches!(brush, Brush::Cost(_)) { View::Cost } else { View::Terrain };
        self.brush = Some(brush);
    }

    fn put_pen_down(&mut self) -> Result<(), String> {
        self.brush.as_ref().ok_or("choose a brush first: n, c, f, x, m, p, y or e")?;
        self.stroke = Some(Stroke::begin(&mut self.draft, self.camera.cursor));
        self.paint_on()
    }

    fn paint_on(&mut self) -> Result<(), String> {
        match (&mut self.stroke, &self.brush) {
            (Some(stroke), Some(brush)) => stroke.reach(self.camera.cursor, brush, &mut self.draft),
            _ => Ok(()),
        }
    }

    /// The chosen layer's index in the stack, which counts from the bottom.
    fn chosen_layer(&self) -> Result<usize, &'static str> {
        let height = self.draft.world()[self.camera.cursor].stack.len();
        height.checked_sub(self.depth + 1).ok_or(match height {
            0 => "this cell has no layers; r, v and g add one",
            _ => "a feature is chosen; [ chooses a layer",
        })
    }

    fn chosen_feature(&self) -> Option<&'static Feature> {
        let (world, at) = (self.draft.world(), self.camera.cursor);
        let index = self.depth.checked_sub(world[at].stack.len())?;
        Feature::named(&world.features.at(at).get(index)?.name)
    }

    /// Also shows its text, since a small terminal has no room for all warnings.
    fn go_to_warning(&mut self) -> Result<(), &'static str> {
        self.refresh_survey();
        let advice = &mut self.survey.advice;
        let (at, cause) = advice.first().cloned().ok_or("there are no warnings")?;
        advice.rotate_left(1);
        self.camera.cursor = at.unwrap_or(self.camera.cursor);
        self.notice = Some(Err(cause));
        Ok(())
    }
}
