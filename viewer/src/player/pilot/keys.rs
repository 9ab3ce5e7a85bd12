//! The keys of a person who plays.

use ares_protocol::{Action, Direction, Fact, Form, Location};
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::{Intent, aimed};
use crate::player::Player;
use crate::player::controls::Question;
use crate::player::panels::Panel;

pub const OBSERVE: Form = Form::placed("observe");

/// As they lie on the keyboard.
pub const PADS: [[&str; 3]; 2] = [["789", "456", "123"], ["uio", "jkl", "m,."]];
const WAYS: [[Direction; 3]; 3] = [
    [Direction::NorthWest, Direction::North, Direction::NorthEast],
    [Direction::West, Direction::StayPut, Direction::East],
    [Direction::SouthWest, Direction::South, Direction::SouthEast],
];
/// The viewer's own keys that still work.
const PASSED_ON: &str = "q?+-=0";

#[derive(Clone, PartialEq)]
pub enum Mode {
    Acting,
    /// A direction gives this command its place.
    Aiming(Fact),
    /// The cursor does.
    Pointing(Fact),
    /// The viewer has its usual keys.
    Looking,
}

#[derive(Clone)]
pub struct Binding {
    pub key: char,
    pub name: &'static str,
    deed: Deed,
}

#[derive(Clone)]
enum Deed {
    Act(Action),
    Command(Form),
    Say,
    Reveal,
}

/// A family's command gets its initial, else that as a capital, else any letter that is free.
pub fn bind(forms: &[Form]) -> Vec<Binding> {
    let mut bindings = Vec::from(
        [
            ('d', "dig", Deed::Act(Action::Dig)),
            ('s', "save", Deed::Act(Action::Save)),
            ('z', "sleep", Deed::Act(Action::Sleep)),
            ('x', "observe", Deed::Command(OBSERVE)),
            ('t', "talk", Deed::Say),
            ('v', "see all", Deed::Reveal),
        ]
        .map(|(key, name, deed)| Binding { key, name, deed }),
    );
    for &form in forms {
        let is_free = |key: &char| {
            direction(KeyCode::Char(*key)).is_none()
                && !PASSED_ON.contains(*key)
                && bindings.iter().all(|binding| binding.key != *key)
        };
        let initials = form.name.chars().take(1).flat_map(|it| [it, it.to_ascii_uppercase()]);
        if let Some(key) = initials.chain('a'..='z').chain('A'..='Z').find(is_free) {
            let before_talk = bindings.len() - 2;
            bindings
                .insert(before_talk, Binding { key, name: form.name, deed: Deed::Command(form) });
        }
    }
    bindings
}

fn direction(key: KeyCode) -> Option<Direction> {
    // Without Num Lock, the digit pad sends these.
    let key = match key {
        KeyCode::Home => '7',
        KeyCode::Up => '8',
        KeyCode::PageUp => '9',
        KeyCode::Left => '4',
        KeyCode::KeypadBegin => '5',
        KeyCode::Right => '6',
        KeyCode::End => '1',
        KeyCode::Down => '2',
        KeyCode::PageDown => '3',
        other => other.as_char()?,
    };
    let mut rows = PADS.iter().flat_map(|pad| pad.iter().zip(WAYS));
    rows.find_map(|(keys, ways)| Some(ways[keys.find(key)?]))
}

impl Player {
    /// Says whether the key was the pilot's.
    pub(in crate::player) fn steer(&mut self, key: &KeyEvent) -> bool {
        let Some(pilot) = &mut self.pilot else { return false };
        let is_passed_on = key.code.as_char().is_some_and(|key| PASSED_ON.contains(key));
        if is_passed_on || key.modifiers.contains(KeyModifiers::CONTROL) {
            return false;
        }
        match (pilot.mode.clone(), key.code, direction(key.code)) {
            (Mode::Looking, KeyCode::Esc, _) => {
                self.open(Panel::Agent);
                self.resume_playing()
            }
            (Mode::Looking, ..) | (Mode::Acting, KeyCode::Tab | KeyCode::BackTab, _) => {
                return false;
            }
            (Mode::Acting, KeyCode::Esc, _) => pilot.mode = Mode::Looking,
            (_, KeyCode::Esc, _) => self.resume_playing(),
            (Mode::Acting, _, Some(direction)) => {
                self.intend(Intent::Act(Action::Move { direction }))
            }
            (Mode::Acting, code, None) => {
                let bound = pilot.bindings.iter().find(|it| Some(it.key) == code.as_char());
                bound.map(|it| it.deed.clone()).into_iter().for_each(|deed| self.perform(deed));
            }
            (Mode::Aiming(command), _, Some(way)) => self.intend(Intent::Towards(command, way)),
            (Mode::Aiming(command), KeyCode::Tab, _) => pilot.mode = Mode::Pointing(command),
            (Mode::Pointing(_), _, Some(way)) => {
                let to = self.camera.cursor.step(way);
                if self.frame.world.contains(to) {
                    (self.camera.cursor, self.follows) = (to, false);
                }
            }
            (_, KeyCode::Enter, _) => drop(self.aim_at(self.camera.cursor)),
            _ => {}
        }
        true
    }

    /// Says whether a command was waiting for its place.
    pub(in crate::player) fn aim_at(&mut self, at: Location) -> bool {
        let mode = self.pilot.as_ref().map(|pilot| pilot.mode.clone());
        let Some(Mode::Aiming(command) | Mode::Pointing(command)) = mode else { return false };
        self.intend(Intent::Act(aimed(command, at)));
        true
    }

    fn perform(&mut self, deed: Deed) {
        match deed {
            Deed::Act(action) => self.intend(Intent::Act(action)),
            Deed::Say => {
                self.ask(Question::Message, "Say (@2 first for agent 2 alone):", String::new())
            }
            Deed::Reveal => self.toggle_eyes(),
            Deed::Command(Form { name, placed, keys: [] }) => self.begin(Fact::new(name), placed),
            Deed::Command(Form { name, keys, .. }) => {
                self.pilot.iter_mut().for_each(|pilot| pilot.draft = Some(Fact::new(name)));
                let keys = keys.iter().map(|key| match key.words {
                    [] => format!("{} N", key.name),
                    words => format!("{} {}", key.name, words.join("|")),
                });
                let question = format!("{name} with ({}):", keys.collect::<Vec<_>>().join(", "));
                self.ask(Question::Figures, &question, String::new());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_command_has_a_key_of_its_own() {
        let names = ["attack", "load", "lift", "dive", "quench"];
        let keys: String = bind(&names.map(Form::bare)).iter().map(|binding| binding.key).collect();
        assert_eq!(keys, "dszxaLbDQtv");
    }
}
