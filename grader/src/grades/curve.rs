//! Which curve counts for a tournament, and what the teams that it names scored.

use anyhow::{Result, bail};
use ares_runner::RunOptions;
use serde::Serialize;

use super::policy::Policy;
use crate::plan::{Curve, Scoring, built_in};
use crate::results::Results;
use crate::scoring::marking::Marking;
pub use crate::scoring::marking::hundredths;
use crate::scoring::standings::Standings;

/// A team that the curve names.
#[derive(Serialize)]
pub struct AnchorMark {
    pub name: String,
    pub score: f64,
    pub mark: f64,
}

/// The file's own curve, else the course's, else a straight line.
pub(super) fn marking(results: &Results, policy: &Policy) -> Result<(Marking, Vec<AnchorMark>)> {
    let Results { plan, standings, .. } = results;
    let (mut warnings, mut anchors) = (Vec::new(), Vec::new());
    let curve = match (&policy.curve, &plan.curve) {
        (Some(own), _) => {
            own.get_ref().check_scale(plan.scoring).map_err(|cause| policy.problem(own, cause))?;
            own.get_ref().clone()
        }
        (None, Some(of_course)) if policy.follows_the_course => of_course.out_of(policy.points),
        (None, of_course) => {
            warnings.extend(of_course.as_ref().map(|_| {
                "a grades file of version 1 with no `curve` gives marks in proportion to the \
                 score; for the curve that the course handed out, write `version = 2` in it"
                    .to_owned()
            }));
            Curve::straight(top_score(standings), policy.points)
        }
    };
    let mut marking = Marking::new(&curve, plan.scoring, |name| {
        let score = score_of(name, results, policy, &mut warnings)?;
        anchors.push(AnchorMark { name: name.to_owned(), score, mark: 0.0 });
        anyhow::Ok(score)
    })?;
    for anchor in &mut anchors {
        anchor.mark = hundredths(marking.mark(anchor.score));
    }
    marking.warnings.append(&mut warnings);
    Ok((marking, anchors))
}

/// Raw scores have no natural top, so a straight line ends at the best of them.
fn top_score(standings: &Standings) -> f64 {
    let best = standings.teams.iter().find(|team| !team.held).map(|team| team.score);
    best.filter(|&best| standings.scoring == Scoring::Raw && best > 0.0).unwrap_or(1.0)
}

fn score_of(
    name: &str,
    results: &Results,
    policy: &Policy,
    warnings: &mut Vec<String>,
) -> Result<f64> {
    let Standings { anchors, teams, .. } = &results.standings;
    if let Some(anchor) = anchors.iter().find(|anchor| anchor.name == name) {
        return Ok(anchor.score);
    }
    let cause = match (built_in(name), teams.iter().find(|team| team.name == name)) {
        (Some(_), _) if results.plan.head_to_head => {
            "which would play alone, while the class played head to head"
        }
        (Some(_), _) => {
            warnings.push(format!(
                "{name} did not play in the tournament, so it played the same games just now; \
                 another release of ARES may give it another score"
            ));
            let options = RunOptions { jobs: None, ..RunOptions::quiet() };
            return Ok(results.play_anchor(name, 0.0, &options)?.score);
        }
        (None, Some(team)) if !team.held => return Ok(team.score),
        (None, Some(_)) => "which is held, and has no score yet",
        (None, None) => "which is neither a built-in team nor a team of the standings",
    };
    let cause = format!("the curve names {name:?}, {cause}");
    match &policy.curve {
        Some(curve) => bail!(policy.problem(curve, cause)),
        None => bail!(cause),
    }
}
