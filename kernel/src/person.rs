//! An agent that a person plays. It has no process and no connection, so nobody else can take it.

use std::sync::Mutex;
use std::sync::mpsc::{Receiver, Sender};

use ares_protocol::{AgentId, Command, Turn};

pub struct Person {
    pub agent: AgentId,
    turns: Sender<Turn>,
    answers: Mutex<Receiver<Vec<Command>>>,
}

impl Person {
    /// Each of `turns` is to be answered with that turn's commands.
    pub fn new(agent: AgentId, turns: Sender<Turn>, answers: Receiver<Vec<Command>>) -> Self {
        Self { agent, turns, answers: Mutex::new(answers) }
    }

    /// Hands over its turn, and says whether it has one.
    pub(crate) fn ask(&self, turns: &[Option<Turn>]) -> bool {
        turns[self.agent.index()].clone().is_some_and(|turn| self.turns.send(turn).is_ok())
    }

    pub(crate) fn answer(&self) -> Option<Vec<Command>> {
        self.answers.lock().ok()?.try_recv().ok()
    }
}
