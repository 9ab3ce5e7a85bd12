//! The ceiling and the planner, as a tournament scores teams against them.

use ares_grader::plan::Scoring;
use ares_grader::tournament::score_reference::ScoreReference;

use crate::{ceiling, planner};

pub fn of(scoring: Scoring) -> Option<ScoreReference> {
    match scoring {
        Scoring::Ceiling => Some(ScoreReference { suits: |_| Ok(()), points: ceiling::bound }),
        Scoring::Planner => Some(ScoreReference {
            suits: |rules| planner::supports(rules).map_err(|error| error.to_string()),
            points: |game| planner::plan(game).score,
        }),
        Scoring::Raw | Scoring::Share | Scoring::Baseline => None,
    }
}
