//! How messages and viewers write a place. Files and the protocol always have rows and columns.

use ares_protocol::{Action, Command, Fact, Location, text};

use crate::rules::{Notation, Rules};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Places {
    /// The row in which y is 0, if places are written as (x, y).
    pub bottom_row: Option<i32>,
}

impl Rules {
    /// For a world of so many rows.
    pub fn places(&self, rows: i32) -> Places {
        Places { bottom_row: (self.game.places == Notation::XY).then(|| rows - 1) }
    }
}

impl Places {
    pub fn name(self, at: Location) -> String {
        match self.bottom_row {
            Some(_) => format!("({}, {})", at.col, self.row_label(at.row)),
            None => at.to_string(),
        }
    }

    /// As a fact is displayed, with its place written in this way.
    pub fn describe(self, fact: &Fact) -> String {
        let Some(at) = fact.at else { return fact.to_string() };
        fact.to_string().replacen(&at.to_string(), &self.name(at), 1)
    }

    /// Appends a command as the `text` dialect has it, unless that would show a row and a column
    /// where places are written as (x, y).
    pub fn write_command(self, command: &Command, out: &mut Vec<u8>) {
        let placed = match command {
            _ if self.bottom_row.is_none() => None,
            Command::Act(Action::Observe { at }) => Some(("observe", *at)),
            Command::Act(Action::Family(fact)) => fact.at.map(|at| (fact.name.as_ref(), at)),
            _ => None,
        };
        match placed {
            Some((name, at)) => {
                out.extend(format!("{} {}\n", name.to_uppercase(), self.name(at)).bytes())
            }
            None => text::write_command(command, out),
        }
    }

    /// The place that a person means by two numbers.
    pub fn read(self, first: i32, second: i32) -> Location {
        match self.bottom_row {
            Some(_) => Location::new(self.row_label(second), first),
            None => Location::new(first, second),
        }
    }

    /// The number that stands beside a row of a map.
    pub fn row_label(self, row: i32) -> i32 {
        self.bottom_row.map_or(row, |bottom| bottom.saturating_sub(row))
    }
}
