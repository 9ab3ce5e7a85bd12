//! Signs that marks reward less work than the instructor may think, or work that is not the team's.

use std::collections::HashSet;

use super::entrants::Entrant;
use crate::copies;
use crate::results::Results;
use ares_wid::Setting;

/// `marks` has the name and mark of each team that has one, out of `points`.
pub fn warnings(
    results: &Results,
    teams: &[Entrant<'_>],
    marks: &[(&str, f64)],
    points: f64,
) -> Vec<String> {
    let copies = copies::find(&results.folder, &results.plan);
    let kept = kept_starter(&copies.kept_starter, marks, points);
    kept.into_iter().chain(copies.warnings()).chain(easy_worlds(results, teams)).collect()
}

fn kept_starter(names: &[String], marks: &[(&str, f64)], points: f64) -> Option<String> {
    let names = HashSet::<&str>::from_iter(names.iter().map(String::as_str));
    let keepers = marks.iter().filter(|(name, _)| names.contains(name));
    let earned = keepers.map(|(name, mark)| format!("{name} gets {mark} of {points}"));
    let earned = Vec::from_iter(earned).join(", ");
    (!earned.is_empty()).then(|| {
        format!("for keeping the starter agent, {earned}; a `curve` sets what its score earns")
    })
}

fn easy_worlds(results: &Results, teams: &[Entrant<'_>]) -> Vec<String> {
    let plan = &results.plan;
    let working = Vec::from_iter(teams.iter().filter(|team| team.standing.score > 0.0));
    let is_full = |team: &Entrant<'_>, world: usize| {
        if plan.scoring.is_capped() {
            return team.standing.by_world[world].is_some_and(|score| score >= 1.0);
        }
        team.games.iter().filter(|(game, _)| game.slot.world == world).all(|&(game, side)| {
            let most = plan.most_points(world, game.slot.rules);
            most > 0.0 && game.outcome.teams[side].score as f64 >= most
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
