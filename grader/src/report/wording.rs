//! What a tournament's games are played for, in the words of its rules' families.

use ares_wid::families::People;
use ares_wid::rules::Rules;
use itertools::Itertools;

use crate::plan::Plan;

fn has_people(plan: &Plan) -> bool {
    plan.worlds.iter().any(|world| world.people > 0)
}

/// What a team has done that wins every point, as in "every survivor was rescued alive".
pub fn aim(plan: &Plan) -> String {
    let of_rules = |rules: &Rules| {
        let People { noun, rescued, .. } = rules.people_in_words();
        let alive = if rules.score.alive > rules.score.dead || rules.score.life > 0 {
            " alive"
        } else {
            ""
        };
        let people = has_people(plan).then(|| format!("every {noun} was {rescued}{alive}"));
        let prizes = rules.prizes().map(|it| format!("every {} was {}", it.noun, it.taken));
        let agents = (rules.score.agent_alive > 0).then(|| "no agent was lost".to_owned());
        let energy = rules.score.by_energy.then(|| "no energy was wasted".to_owned());
        people.into_iter().chain(prizes).chain(agents).chain(energy).collect_vec()
    };
    let parts = plan.rules.iter().flat_map(|entry| of_rules(&entry.rules)).unique();
    parts.reduce(|one, other| format!("{one} and {other}")).unwrap_or("all were won".to_owned())
}

/// What `rules` give points for, as in "1 for each survivor rescued alive".
pub fn worth(plan: &Plan, rules: &Rules) -> String {
    let (People { noun, rescued, .. }, score) = (rules.people_in_words(), &rules.score);
    let people = [
        (has_people(plan) && (score.alive > 0 || score.life == 0))
            .then(|| format!("{} for each {noun} {rescued} alive", score.alive)),
        (has_people(plan) && score.life > 0).then(|| {
            format!("{} for each unit of life energy that a {rescued} {noun} has left", score.life)
        }),
        (has_people(plan) && score.dead > 0).then(|| format!("{} if dead", score.dead)),
    ];
    let prizes = rules.prizes().map(|prize| (prize.worth)(rules));
    let agents =
        (score.agent_alive > 0).then(|| format!("{} for each agent left alive", score.agent_alive));
    let energy =
        score.by_energy.then(|| "times the least energy possible over the energy spent".to_owned());
    people.into_iter().flatten().chain(prizes).chain(agents).chain(energy).join(", ")
}

/// The title of a column that counts each world's people. `None` if no world has any.
pub fn people(plan: &Plan) -> Option<String> {
    let nouns = plan.rules.iter().map(|entry| format!("{}s", entry.rules.people_in_words().noun));
    has_people(plan).then(|| nouns.unique().join(" or "))
}
