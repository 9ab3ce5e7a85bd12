//! How an agent kept to the protocol, and how it failed. None of it enters a replay.

use ares_protocol::{Command, SyntaxError};

use crate::Failure;

const MOST_REFUSED: usize = 64;
const LINE_BYTES: usize = 400;

#[derive(Clone, Debug, Default)]
pub struct ProtocolStats {
    /// The first line of each kind that was no command.
    pub refused: Vec<Refused>,
    /// The first time that the kernel gave up waiting.
    pub silence: Option<Silence>,
    /// The round of its latest action or message.
    pub last_command: Option<u32>,
    pub has_ended_a_turn: bool,
    /// 0 if it used too little CPU to be sampled.
    pub peak_memory_bytes: u64,
    pub failure: Option<Failure>,
}

#[derive(Clone, Debug)]
pub struct Refused {
    pub round: u32,
    pub line: String,
    /// `None` before `CONNECT`.
    pub error: Option<SyntaxError>,
}

#[derive(Clone, Debug)]
pub struct Silence {
    /// 0 before `CONNECT`.
    pub round: u32,
    pub had_commanded: bool,
    /// What it had written of a line with no end.
    pub unfinished: String,
}

fn shortened(line: &[u8]) -> String {
    String::from_utf8_lossy(&line[..line.len().min(LINE_BYTES)]).trim_end().to_owned()
}

/// Prints that differ only in their figures must not crowd out a misspelt command.
fn kind_of(line: &[u8]) -> impl Iterator<Item = &u8> {
    line.iter().take(LINE_BYTES).filter(|byte| byte.is_ascii_alphabetic()).take(12)
}

impl ProtocolStats {
    pub(super) fn add_command(&mut self, round: u32, command: &Command) {
        match command {
            Command::Act(_) | Command::Send(_) => self.last_command = Some(round),
            Command::EndTurn => self.has_ended_a_turn = true,
            _ => {}
        }
    }

    pub(super) fn add_refused(&mut self, round: u32, line: &[u8], error: Option<&SyntaxError>) {
        let is_alike = |known: &Refused| {
            known.error.as_ref() == error && kind_of(known.line.as_bytes()).eq(kind_of(line))
        };
        if self.refused.len() < MOST_REFUSED && !self.refused.iter().any(is_alike) {
            self.refused.push(Refused { round, line: shortened(line), error: error.cloned() });
        }
    }

    pub(super) fn add_silence(&mut self, round: u32, unfinished: &[u8]) {
        let had_commanded = self.last_command == Some(round);
        let unfinished = shortened(unfinished);
        self.silence.get_or_insert(Silence { round, had_commanded, unfinished });
    }
}
