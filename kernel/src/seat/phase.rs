//! Where an agent is in its game, and who is behind its seat.

use std::net::TcpListener;
use std::time::Duration;

use super::budget::Budget;
use crate::process::Process;

pub enum Phase {
    /// It has not sent `CONNECT`. A framed agent may not even have connected to its port yet.
    Connecting(Option<Listener>),
    ReadingBriefing,
    BetweenTurns,
    /// The game does not wait for an agent that overran or keeps stalling.
    InTurn {
        is_awaited: bool,
    },
    /// Its output has ended, and its exit status should follow.
    HungUp,
    /// It has been told that its game is over.
    Leaving,
    /// It has failed in the midst of its work, and is paused until the round is over.
    Halted,
    /// It has left the game, and has been asked where its code stands.
    PrintingStack,
    Gone,
}

pub enum Listener {
    Own(TcpListener),
    /// Other processes could connect to this port too.
    Shared(TcpListener),
}

pub enum Peer {
    /// Nobody has taken the seat.
    Vacant,
    Process(Box<Metered>),
    /// It connected by itself. Each turn has this wall-clock limit, or else that of the rules.
    Remote(Option<Duration>),
    Person,
}

/// A process that the kernel started, with what it has left to spend.
pub struct Metered {
    pub process: Process,
    pub budget: Budget,
    pub sleep_bank: Duration,
}

impl Phase {
    pub fn is_in_turn(&self) -> bool {
        matches!(self, Self::InTurn { .. })
    }

    pub fn takes_input(&self) -> bool {
        matches!(self, Self::Connecting(_) | Self::InTurn { .. })
    }

    pub fn has_left(&self) -> bool {
        matches!(self, Self::Leaving | Self::Halted | Self::PrintingStack | Self::Gone)
    }
}

impl Peer {
    pub fn is_process(&self) -> bool {
        matches!(self, Self::Process(_))
    }

    pub fn process(&mut self) -> Option<&mut Process> {
        match self {
            Self::Process(metered) => Some(&mut metered.process),
            _ => None,
        }
    }
}
