//! Counts what was dropped or refused of an agent's, and logs it without flooding its log.

use ares_wid::game::{DropKind, Dropped};
use ares_wid::remarks::DropCount;

use crate::process::Log;

/// Different notes that can be followed at once.
const MOST_SERIES: usize = 16;
const WHY_CHARS: usize = 300;

#[derive(Default)]
pub struct Drops {
    counts: Vec<DropCount>,
    series: Vec<Series>,
    /// Notes of this round for which there was no room.
    unlogged: u64,
}

/// One note that came in each of some rounds in a row. Only the first was logged.
struct Series {
    dropped: Dropped,
    repeats: u64,
    rounds: (u32, u32),
}

impl Drops {
    pub fn add(&mut self, dropped: Dropped, log: &mut Log) {
        let (kind, round) = (dropped.kind(), log.round());
        match self.counts.iter_mut().find(|known| known.kind == kind) {
            Some(known) => known.count += 1,
            None => {
                let why = dropped.to_string().chars().take(WHY_CHARS).collect();
                self.counts.push(DropCount { kind, count: 1, round, why });
            }
        }
        if kind == DropKind::Unreadable {
            // Such a line is most often one of the agent's prints, which a log keeps whole.
            log.note(dropped);
        } else if let Some(series) = self.series.iter_mut().find(|it| it.dropped == dropped) {
            series.repeats += 1;
            series.rounds.1 = round;
        } else if self.series.len() < MOST_SERIES {
            log.note(&dropped);
            self.series.push(Series { dropped, repeats: 0, rounds: (round, round) });
        } else {
            self.unlogged += 1;
        }
    }

    /// Sums up each series that had no note in `round` or later.
    pub fn end_series_before(&mut self, round: u32, log: &mut Log) {
        for Series { dropped, repeats, rounds } in
            self.series.extract_if(.., |series| series.rounds.1 < round)
        {
            let when = match rounds {
                _ if repeats == 0 => continue,
                (first, last) if first == last => format!("in round {first}"),
                (first, last) => format!("in rounds {first} to {last}"),
            };
            log.note(format_args!("{} times {when}, {dropped}", repeats + 1));
        }
        if let more @ 1.. = std::mem::take(&mut self.unlogged) {
            log.note(format_args!("{more} more commands were dropped in this round"));
        }
    }

    pub fn finish(&mut self, log: &mut Log) -> Vec<DropCount> {
        self.end_series_before(u32::MAX, log);
        DropCount::sum(&self.counts)
    }
}
