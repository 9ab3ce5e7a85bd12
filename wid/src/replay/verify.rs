//! Plays a replay's commands again, and compares everything that it claims.

use super::{Entry, Reader, RoundRecord, TurnRecord};
use crate::game::{ENGINE, Game, Orders};
use crate::outcome::Outcome;
use crate::{Problem, Session};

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
    let mut again = Session::from_header(&reader.header, reader.world.clone());
    if again.header().start != reader.header.start {
        return Err(disagreement(&mut reader, "the game does not start as recorded"));
    }
    while let Some(entry) = reader.next_entry()? {
        let round = again.game().round() + 1;
        let fault = match entry {
            Entry::Result(claimed) if claimed.clone().with_remarks(&[]) != again.outcome() => {
                "the recorded result is not what its rounds give"
            }
            Entry::Result(outcome) => match reader.next_entry()? {
                Some(_) => "the replay goes on after its result",
                None => return Ok(Verified { outcome: *outcome, cut_short: false }),
            },
            Entry::Round(record) if !allows(again.game(), &record) => {
                &format!("the rules do not allow round {round} as recorded")
            }
            Entry::Round(record) => {
                let (turns, interventions) = (record.turns.clone(), record.interventions.clone());
                if again.play_holding_mail(turns, interventions).0.record == record {
                    continue;
                }
                &format!("round {round} does not play out as recorded")
            }
        };
        return Err(disagreement(&mut reader, fault));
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
