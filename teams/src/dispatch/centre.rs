//! A centre tells the other centres what its role has found, and its role what they tell it.

use std::collections::VecDeque;

use ares_protocol::json::Reply;
use ares_protocol::{Action, AgentId, Turn};

use super::board::{Board, Report};
use super::radio::{Radio, Role};
use crate::Agent;

pub struct Centre {
    radio: Radio,
    board: Board,
    for_centres: VecDeque<Report>,
    for_field: VecDeque<Report>,
    /// The field hears each report twice, since a message can be dropped in a busy round.
    to_repeat: Vec<Report>,
}

impl Centre {
    pub fn new(radio: Radio) -> Self {
        Self {
            radio,
            board: Board::default(),
            for_centres: VecDeque::new(),
            for_field: VecDeque::new(),
            to_repeat: Vec::new(),
        }
    }
}

impl Agent for Centre {
    fn turn(&mut self, turn: &Turn) -> Reply {
        let Role::Centre(service) = self.radio.role() else { return Reply::default() };
        self.for_field.extend(self.to_repeat.drain(..));
        for (from, message) in self.radio.messages(turn) {
            let is_ours = self.radio.role_of(from) == Some(Role::Field(service));
            for report in message.reports.into_iter().filter(|&report| self.board.store(report)) {
                self.to_repeat.push(report);
                // Its own role has heard its own reports once already.
                if is_ours { &mut self.for_centres } else { &mut self.for_field }.push_back(report);
            }
        }
        let mut queues = [(true, &mut self.for_centres), (false, &mut self.for_field)];
        // With room for one message only, they alternate.
        queues.rotate_left(turn.round as usize % 2);
        let waiting = queues.into_iter().filter(|(_, queue)| !queue.is_empty());
        let messages = waiting.take(self.radio.capacity()).filter_map(|(to_centres, queue)| {
            let is_for = |role| match role {
                Role::Centre(_) => to_centres,
                Role::Field(theirs) => !to_centres && theirs == service,
            };
            self.radio.write(is_for, None, queue)
        });
        self.radio.rules.reply(Action::Sleep, messages)
    }

    fn set_team(&mut self, team: &[AgentId]) {
        self.radio.set_team(team);
    }
}
