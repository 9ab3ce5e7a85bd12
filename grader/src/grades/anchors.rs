//! Signs that marks reward less work than the instructor may think, or work that is not the team's.

use std::collections::HashSet;

use super::marks::Marks;
use crate::copies;
use crate::results::{Results, Standing};

pub fn warnings(results: &Results, marks: &Marks) -> Vec<String> {
    let copies = copies::find(&results.folder, &results.plan);
    let kept = kept_starter(&copies.kept_starter, marks);
    kept.into_iter().chain(copies.warnings()).chain(easy_worlds(results)).collect()
}

fn kept_starter(names: &[String], marks: &Marks) -> Option<String> {
    let names = HashSet::<&String>::from_iter(names);
    let keepers = marks.teams.iter().filter(|team| names.contains(&team.name));
    let earned = keepers
        .filter_map(|team| Some(format!("{} gets {} of {}", team.name, team.mark?, marks.points)));
    let earned = Vec::from_iter(earned).join(", ");
    (!earned.is_empty()).then(|| {
        format!("for keeping the starter agent, {earned}; a `curve` sets what its score earns")
    })
}

fn easy_worlds(results: &Results) -> Vec<String> {
    let plan = &results.plan;
    let working = Vec::from_iter(results.working_teams());
    let is_full = |team: &Standing, world: usize| {
        if plan.scoring.is_capped() {
            return team.by_world[world].is_some_and(|score| score >= 1.0);
        }
        let games = results.games_of(results.entry_of(team));
        games.filter(|(game, _)| game.slot.world == world).all(|(game, side)| {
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
             a tournament with --weight {name}=0 leaves it out"
        )
    };
    worlds.map(|(_, world)| warning(&world.name)).collect()
}
