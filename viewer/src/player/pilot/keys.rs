//! The keys of a person who plays.

use ares_protocol::{Action, Direction, Form};
use ratatui::crossterm::event::KeyCode;

pub const OBSERVE: Form = Form::placed("observe");

/// The two blocks of keys that give directions, row by row.
pub const PADS: [[&str; 3]; 2] = [["789", "456", "123"], ["uio", "jkl", "m,."]];
const WAYS: [[Direction; 3]; 3] = [
    [Direction::NorthWest, Direction::North, Direction::NorthEast],
    [Direction::West, Direction::StayPut, Direction::East],
    [Direction::SouthWest, Direction::South, Direction::SouthEast],
];
/// The viewer's own keys that still work.
pub const PASSED_ON: &str = "q?+-=0";

#[derive(Clone)]
pub struct Binding {
    pub key: char,
    pub name: &'static str,
    pub effect: Effect,
}

#[derive(Clone)]
pub enum Effect {
    Act(Action),
    Command(Form),
    Say,
    ToggleEyes,
}

/// A family's command gets its initial, else that as a capital, else any letter that is free.
pub fn bind(forms: &[Form]) -> Vec<Binding> {
    let mut bindings = Vec::from(
        [
            ('d', "dig", Effect::Act(Action::Dig)),
            ('s', "save", Effect::Act(Action::Save)),
            ('z', "sleep", Effect::Act(Action::Sleep)),
            ('x', "observe", Effect::Command(OBSERVE)),
            ('t', "talk", Effect::Say),
            ('v', "see all", Effect::ToggleEyes),
        ]
        .map(|(key, name, effect)| Binding { key, name, effect }),
    );
    for &form in forms {
        let is_free = |key: &char| {
            direction(KeyCode::Char(*key)).is_none()
                && !PASSED_ON.contains(*key)
                && bindings.iter().all(|binding| binding.key != *key)
        };
        let initials = form.name.chars().take(1).flat_map(|it| [it, it.to_ascii_uppercase()]);
        if let Some(key) = initials.chain('a'..='z').chain('A'..='Z').find(is_free) {
            let binding = Binding { key, name: form.name, effect: Effect::Command(form) };
            let before_talk = bindings.len() - 2;
            bindings.insert(before_talk, binding);
        }
    }
    bindings
}

pub fn direction(key: KeyCode) -> Option<Direction> {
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
