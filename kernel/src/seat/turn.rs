//! What a seat collects in a round, and holds back while its agent is still in an earlier turn.

use ares_protocol::{Fact, Turn};
use ares_wid::families::is_news;
use ares_wid::replay::{DrawingBuffer, TurnRecord};

use super::turn_end::TurnEnd;
use crate::limits::BACKLOG_BYTES;

#[derive(Default)]
pub struct TurnState {
    pub record: TurnRecord,
    pub end: TurnEnd,
    pub drawings: DrawingBuffer,
    pub output_bytes: usize,
    /// What the agent will be told once it has ended the turn that it is in.
    held: Option<Turn>,
}

impl TurnState {
    /// Joins `turn` to what is held: the latest result, the news that still holds, and the latest mail
    /// that fits. Says whether older mail was dropped.
    pub fn hold(&mut self, mut turn: Turn) -> bool {
        let mut last_dropped = None;
        if let Some(Turn { result, mut mail, mut facts, .. }) = self.held.take() {
            let is_outdated = |old: &Fact| {
                turn.facts.iter().any(|new| (new.at, &new.name) == (old.at, &old.name))
            };
            facts.retain(|old| is_news(old) && !is_outdated(old));
            turn.facts.append(&mut facts);
            mail.append(&mut turn.mail);
            let mut bytes = 0;
            last_dropped = mail.iter().rposition(|mail| {
                bytes += mail.payload.0.len() + 64 + 16 * mail.to.len();
                bytes > BACKLOG_BYTES / 2
            });
            mail.drain(..last_dropped.map_or(0, |last| last + 1));
            turn = Turn { result: turn.result.or(result), mail, ..turn };
        }
        self.held = Some(turn);
        last_dropped.is_some()
    }

    pub fn take_held(&mut self) -> Option<Turn> {
        self.held.take()
    }
}
