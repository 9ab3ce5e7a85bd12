//! An agent that a person plays. It has no process and no connection, so nobody else can take it.

use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, Sender};

use ares_protocol::{AgentId, Command, Turn};

/// The kernel's end of the link to a person.
pub struct Person {
    pub agent: AgentId,
    turns: Sender<Turn>,
    answers: Mutex<Receiver<Vec<Command>>>,
}

/// The front end's end of that link. It answers each turn with that turn's commands.
pub struct HumanLink {
    pub agent: AgentId,
    pub turns: Receiver<Turn>,
    pub answers: Sender<Vec<Command>>,
}

impl Person {
    pub fn new(agent: AgentId) -> (Self, HumanLink) {
        let (turn_sender, turns) = mpsc::channel();
        let (answers, answer_receiver) = mpsc::channel();
        let person = Self { agent, turns: turn_sender, answers: Mutex::new(answer_receiver) };
        (person, HumanLink { agent, turns, answers })
    }

    /// Sends the person their turn, and says whether they have one.
    pub fn ask(&self, turns: &[Option<Turn>]) -> bool {
        turns[self.agent.index()].clone().is_some_and(|turn| self.turns.send(turn).is_ok())
    }

    pub fn answer(&self) -> Option<Vec<Command>> {
        self.answers.lock().ok()?.try_recv().ok()
    }
}
