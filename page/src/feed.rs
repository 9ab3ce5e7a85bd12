//! A game in pieces, for a viewer that shows it while it is played.

use ares_protocol::AgentId;
use ares_wid::film::Film;
use serde::Serialize;

use crate::ReplayError;
use crate::chunk::RoundChunk;
use crate::head::{Briefing, Head};
use crate::summary::{Summarizer, Summary};

#[derive(Default, Serialize)]
pub(crate) struct Piece {
    pub head: Option<Head>,
    pub summary: Option<Summary>,
    pub chunk: Option<RoundChunk>,
    pub briefing: Option<(Option<AgentId>, Briefing)>,
}

/// Each piece only adds to those before it. `film.js` puts them together.
#[derive(Default)]
pub struct Feed {
    pub(crate) summarizer: Summarizer,
    next_round: u32,
    briefings_sent: usize,
    has_ended: bool,
}

impl Feed {
    pub fn new() -> Self {
        Self::default()
    }

    /// The next piece as JSON, or `None` until the film has gained something.
    pub fn next(&mut self, film: &Film) -> Result<Option<String>, ReplayError> {
        let head = (self.next_round == 0).then(|| self.summarizer.begin(film)).transpose()?;
        let chunk = self.next_chunk(film)?;
        let outcome = film.outcome().filter(|_| self.next_round > film.rounds() && !self.has_ended);
        let piece = if chunk.is_some() || outcome.is_some() {
            self.has_ended = outcome.is_some();
            let summary = Some(self.summarizer.take(film, outcome.map(|it| it.ending)));
            Piece { head, summary, chunk, briefing: None }
        } else if let Some(&owner) = Briefing::owners(film).get(self.briefings_sent) {
            self.briefings_sent += 1;
            Piece { briefing: Some((owner, Briefing::of(film, owner))), ..Piece::default() }
        } else {
            return Ok(None);
        };
        Ok(Some(serde_json::to_string(&piece)?))
    }

    /// The rounds that have not been packed yet, or as many of them as fill a chunk.
    pub(crate) fn next_chunk(&mut self, film: &Film) -> Result<Option<RoundChunk>, ReplayError> {
        let mut chunk = None::<RoundChunk>;
        while self.next_round <= film.rounds() && !chunk.as_ref().is_some_and(RoundChunk::is_full) {
            let cast = film.cast(self.next_round)?;
            self.summarizer.note(film, self.next_round, &cast)?;
            chunk.get_or_insert_default().add(film, self.next_round, &cast)?;
            self.next_round += 1;
        }
        Ok(chunk)
    }
}

/// The first round in which an agent acts otherwise, stands elsewhere or has other energy in the
/// two games. Only the rounds that both have are compared.
pub fn first_difference(one: &Film, other: &Film) -> Option<u32> {
    if one.header().start.agents != other.header().start.agents {
        return Some(0);
    }
    let play = |film: &Film, round| {
        let record = film.record(round).ok()??;
        let actions = Vec::from_iter(record.turns.into_iter().map(|turn| turn.orders.action));
        Some((actions, record.agents))
    };
    (1..=one.rounds().min(other.rounds())).find(|&round| play(one, round) != play(other, round))
}
