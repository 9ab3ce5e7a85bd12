//! Plays a replay's commands again, and compares everything that it claims.

use super::{Entry, Reader, RoundRecord, TurnRecord};
use crate::Problem;
use crate::Session;
use crate::game::{ENGINE, Game, Orders};
use crate::outcome::Outcome;

#[derive(Debug)]
pub struct Verified {
    pub outcome: Outcome,
    /// The file ends before its result, and `outcome` is the standing at its last whole round.
    pub cut_short: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error(transparent)]
    Unreadable(#[from] Problem),
    #[error("{0}")]
    Disagrees(Problem),
}

pub fn verify(mut reader: Reader) -> Result<Verified, Refusal> {
    let header = reader.header.clone();
    let mut again = Session::resume(header.game(reader.world.clone()), header);

    while let Some(entry) = reader.next_entry()? {
        let record = match entry {
            Entry::Round(record) => record,
            Entry::Result(claimed) => {
                let outcome = again.outcome();
                if *claimed != outcome {
                    return Err(disagreement(
                        &mut reader,
                        "the recorded result is not what its rounds give",
                    ));
                }
                if reader.next_entry()?.is_some() {
                    return Err(disagreement(&mut reader, "the replay goes on after its result"));
                }
                return Ok(Verified { outcome, cut_short: false });
            }
        };
        let round = again.game().round() + 1;
        if !allows(again.game(), &record) {
            return Err(disagreement(
                &mut reader,
                &format!("the rules do not allow round {round} as recorded"),
            ));
        }
        let events = again.play_holding_mail(&record.turns, &record.interventions).0.events;
        if again.record(record.turns.clone(), record.interventions.clone(), events) != record {
            return Err(disagreement(
                &mut reader,
                &format!("round {round} does not play out as recorded"),
            ));
        }
    }
    Ok(Verified { outcome: again.outcome(), cut_short: true })
}

fn allows(game: &Game, round: &RoundRecord) -> bool {
    game.ending().is_none()
        && round.interventions.iter().all(|feature| game.admits(feature))
        && round.turns.iter().zip(game.agents()).all(|(TurnRecord { orders, .. }, agent)| {
            if agent.is_alive() {
                orders.are_allowed(&game.rules().communication)
            } else {
                *orders == Orders::default()
            }
        })
}

fn disagreement(reader: &mut Reader, what: &str) -> Refusal {
    if let Some(damage) = reader.damage() {
        return Refusal::Unreadable(damage);
    }
    Refusal::Disagrees(reader.problem(match reader.header.engine {
        ENGINE => format!("{what}; the replay has been altered"),
        other => format!(
            "{what}; it was played by engine revision {other} and this is revision {ENGINE}, so \
             verify it with the release that played it"
        ),
    }))
}
