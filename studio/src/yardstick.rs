//! The ceiling and the planner, as a tournament scores teams against them.

use ares_grader::plan::Scoring;
use ares_grader::yardstick::Yardstick;

use crate::{ceiling, planner};

pub fn of(scoring: Scoring) -> Option<Yardstick> {
    match scoring {
        Scoring::Ceiling => Some(Yardstick { suits: |_| Ok(()), points: ceiling::bound }),
        Scoring::Planner => Some(Yardstick {
            suits: planner::suits,
            points: |world, rules, seed| planner::plan(world, rules, seed).score,
        }),
        Scoring::Raw | Scoring::Share | Scoring::Baseline => None,
    }
}
