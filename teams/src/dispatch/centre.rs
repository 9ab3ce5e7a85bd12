//! A centre tells the other centres what its role has found, and its role what they tell it.

use std::collections::VecDeque;

use ares_protocol::json::Reply;
use ares_protocol::{Action, AgentId, Turn};

use super::board::{Board, Report};
use super::radio::{Radio, Staff};
use crate::Agent;

pub struct Centre {
    radio: Radio,
    board: Board,
    for_centres: VecDeque<Report>,
    for_field: VecDeque<Report>,
    /// The field hears each report twice, since a busy round can drown a message out.
    to_repeat: Vec<Report>,
}

impl Centre {
    pub fn new(radio: Radio) -> Self {
        let (board, for_centres, for_field, to_repeat) = Default::default();
        Self { radio, board, for_centres, for_field, to_repeat }
    }
}

impl Agent for Centre {
    fn turn(&mut self, turn: &Turn) -> Reply {
        let Staff::Centre(service) = self.radio.post() else { return Reply::default() };
        self.for_field.extend(self.to_repeat.drain(..));
        for (from, letter) in self.radio.letters(turn) {
            let is_ours = self.radio.post_of(from) == Some(Staff::Field(service));
            for report in letter.reports.into_iter().filter(|&report| self.board.pin(report)) {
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
            let is_for = |post| match post {
                Staff::Centre(_) => to_centres,
                Staff::Field(theirs) => !to_centres && theirs == service,
            };
            self.radio.write(is_for, None, queue)
        });
        self.radio.rules.reply(Action::Sleep, messages)
    }

    fn set_team(&mut self, team: &[AgentId]) {
        self.radio.set_team(team);
    }
}
