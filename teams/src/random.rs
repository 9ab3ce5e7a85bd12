//! The team that acts at random. It ignores its percepts, and so may walk into a fire.

use ares_protocol::json::Reply;
use ares_protocol::{Action, Direction, Turn};

use crate::Agent;
use crate::dice::Dice;

pub struct Random(pub Dice);

impl Agent for Random {
    fn turn(&mut self, turn: &Turn) -> Reply {
        let direction = Direction::AROUND[self.0.below(Direction::AROUND.len())];
        let action = match self.0.below(8) {
            0 | 1 => Action::Move { direction },
            2 | 3 => Action::Dig,
            4 | 5 => Action::Save,
            6 => Action::Sleep,
            _ => Action::Observe { at: turn.at.step(direction) },
        };
        Reply { action: Some(action), ..Reply::default() }
    }
}
