//! Signs that marks reward less work than the instructor may think, or work that is not the team's.

use std::collections::HashSet;

use ares_wid::Setting;
use itertools::Itertools;

use super::policy::{POLICY, Policy};
use crate::copies;
use crate::results::{Results, TeamResult};

/// `marks` has the name and mark of each team that has one, out of `points`.
pub fn of_marks(
    results: &Results,
    teams: &[TeamResult<'_>],
    marks: &[(String, f64)],
    points: f64,
) -> Vec<String> {
    let copies = copies::find(&results.folder, &results.plan);
    let kept = kept_starter(&copies.kept_starter, marks, points);
    kept.into_iter().chain(copies.warnings()).chain(easy_worlds(results, teams)).collect()
}

/// The instructor may have forgotten the rule for late work.
pub fn late_for_free(policy: &Policy, teams: &[TeamResult<'_>]) -> Option<String> {
    let late = teams.iter().filter(|team| team.entry.submission.late);
    let names = late.map(|team| &team.standing.name).join(", ");
    (!names.is_empty() && policy.late_terms().penalty.is_none()).then(|| {
        format!("handed in late, which costs nothing as {POLICY} has no rule for it: {names}")
    })
}

fn kept_starter(names: &[String], marks: &[(String, f64)], points: f64) -> Option<String> {
    let names = HashSet::<_>::from_iter(names);
    let keepers = marks.iter().filter(|(name, _)| names.contains(name));
    let earned = keepers.map(|(name, mark)| format!("{name} gets {mark} of {points}")).join(", ");
    (!earned.is_empty()).then(|| {
        format!("for keeping the starter agent, {earned}; the curve sets what its score earns")
    })
}

fn easy_worlds(results: &Results, teams: &[TeamResult<'_>]) -> Vec<String> {
    let plan = &results.plan;
    let working = Vec::from_iter(teams.iter().filter(|team| team.standing.score > 0.0));
    let is_full = |team: &TeamResult<'_>, world: usize| {
        if plan.scoring.is_capped() {
            return team.standing.by_world[world].is_some_and(|score| score >= 1.0);
        }
        team.games.iter().filter(|game| game.played.slot.world == world).all(|game| {
            let most = plan.most_points(world, game.played.slot.rules);
            most > 0.0 && game.points() as f64 >= most
        })
    };
    let worlds = plan.worlds.iter().enumerate().filter(|&(index, world)| {
        world.weight > 0.0 && working.len() > 1 && working.iter().all(|team| is_full(team, index))
    });
    let warning = |name: &str| {
        format!(
            "every working team scores full points on {name}, so it tells none apart; \
             a tournament with {} {name}=0 leaves it out",
            Setting::Weight
        )
    };
    worlds.map(|(_, world)| warning(&world.name)).collect()
}
