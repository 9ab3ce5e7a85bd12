//! One game in a few sentences: who died when, and who was left. It names no place.

use ares_wid::families::People;
use ares_wid::game::EnergyUse;
use ares_wid::outcome::{AgentOutcome, Ending, Fate};
use itertools::Itertools;

use crate::plan::Plan;
use crate::scoring::played::TeamGame;
use crate::text::count;

/// With more rounds in which people died, neighbouring rounds are told together.
const MOST_SPANS: usize = 6;

pub fn sentences(plan: &Plan, game: TeamGame<'_>) -> Vec<String> {
    let sentences = [people(plan, game), prizes(plan, game), energy(game), agents(plan, game)];
    sentences.into_iter().flatten().chain([ending(game)]).collect()
}

/// The cause of a dead agent's death, without the place that the outcome adds.
pub fn cause_of_death(agent: &AgentOutcome) -> &str {
    let reason = agent.reason.as_deref().unwrap_or_default();
    reason.split_once(" at ").map_or(reason, |(cause, _)| cause)
}

fn was(number: u64) -> &'static str {
    if number == 1 { "was" } else { "were" }
}

fn people(plan: &Plan, game: TeamGame<'_>) -> Vec<String> {
    let (slot, outcome) = (&game.played.slot, &game.played.outcome);
    let (all, team) = (outcome.survivors, &outcome.teams[game.side]);
    let People { noun, rescued, died } = plan.rules[slot.rules].rules.people_in_words();
    let everyone = plan.worlds[slot.world].people;
    if everyone == 0 {
        return Vec::new();
    }
    let (own, left) = (team.saved_alive, all.buried_alive);
    let by_opponent = all.saved_alive.saturating_sub(own);
    let mut sentences =
        vec![format!("{own} of {} {} {rescued} alive.", count(everyone, noun), was(own))];
    if by_opponent > 0 {
        sentences.push(format!("{by_opponent} counted for the other team."));
    }
    if left > 0 {
        sentences.push(format!("{left} {} left behind, still alive.", was(left)));
    }
    let history = game.played.history.as_ref();
    let at_start = history.map_or(0, |history| history.dead_at_start);
    if at_start > 0 {
        sentences.push(format!("{at_start} {} dead from the start.", was(at_start)));
    }
    let dead = (all.saved_dead + all.buried_dead).saturating_sub(at_start);
    match history {
        _ if dead == 0 => {}
        Some(history) => {
            sentences.push(format!("{dead} {died}: {}.", rounds(&history.perished, dead)));
        }
        None => sentences.push(format!("{dead} {} dead at the end.", was(dead))),
    }
    sentences
}

/// When the `dead` died. A replay has no round for those who died off the map.
fn rounds(perished: &[(u32, u64)], dead: u64) -> String {
    let people = |rounds: &[(u32, u64)]| rounds.iter().map(|&(_, people)| people).sum::<u64>();
    let span = |rounds: &[(u32, u64)]| match rounds {
        [(first, _), .., (last, _)] => format!("{} in rounds {first} to {last}", people(rounds)),
        _ => format!("{} in round {}", people(rounds), rounds[0].0),
    };
    let spans = perished.chunks(perished.len().div_ceil(MOST_SPANS).max(1)).map(span);
    let carried = dead.saturating_sub(people(perished));
    spans.chain((carried > 0).then(|| format!("{carried} while being carried"))).join(", ")
}

fn prizes(plan: &Plan, game: TeamGame<'_>) -> Vec<String> {
    let Some(history) = &game.played.history else { return Vec::new() };
    let prizes = plan.rules[game.played.slot.rules].rules.prizes();
    let told = prizes.filter_map(|prize| {
        Some(match *history.prizes_left.get(prize.noun)? {
            0 => format!("No {} was left.", prize.noun),
            left => format!("{} {} not {}.", count(left, prize.noun), was(left), prize.taken),
        })
    });
    told.collect()
}

fn energy(game: TeamGame<'_>) -> Vec<String> {
    let told = |EnergyUse { spent, least }| match least {
        Some(least) => format!("You spent {spent} energy, and the cheapest rescue takes {least}."),
        None => format!("You spent {spent} energy."),
    };
    Vec::from_iter(game.played.outcome.teams[game.side].energy.map(told))
}

/// Those that were lost, in the order of their rounds. Agents with one fate share a sentence.
fn agents(plan: &Plan, game: TeamGame<'_>) -> Vec<String> {
    let roles = plan.rules[game.played.slot.rules].rules.roles();
    let lost = game.agents().enumerate().filter(|(_, agent)| agent.status != Fate::Alive);
    let lost = lost.map(|(index, agent)| {
        let what = if agent.status == Fate::Dead { cause_of_death(agent) } else { "" };
        let role = roles.get(index).map(|role| format!(" ({role})")).unwrap_or_default();
        ((agent.round.unwrap_or(0), what), format!("{}{role}", agent.id))
    });
    let sentence = |((round, cause), names): ((u32, &str), Vec<String>)| {
        let who = format!("Agent{} {}", if names.len() > 1 { "s" } else { "" }, names.join(", "));
        match (round, cause) {
            (0, "") => format!("{who} crashed at start-up."),
            (_, "") => format!("{who} crashed in round {round}."),
            _ if names.len() > 1 => format!("{who} died in round {round}: each {cause}."),
            _ => format!("{who} {cause} and died in round {round}."),
        }
    };
    lost.into_group_map().into_iter().sorted().map(sentence).collect()
}

fn ending(game: TeamGame<'_>) -> String {
    let outcome = &game.played.outcome;
    let (alive, all) = (game.agents_that_are(Fate::Alive).count(), game.agents().count());
    let when = match outcome.ending {
        Ending::RoundLimit => format!("Time ran out after round {}", outcome.rounds),
        _ => format!("The game ended in round {}", outcome.rounds),
    };
    format!("{when}, with {alive} of {} left.", count(all as u64, "agent"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_rounds_are_told_in_spans_that_leave_nobody_out() {
        assert_eq!(
            rounds(&[(4, 1), (9, 3)], 6),
            "1 in round 4, 3 in round 9, 2 while being carried"
        );
        assert_eq!(
            rounds(&Vec::from_iter((1..=7).map(|round| (round, 2))), 14),
            "4 in rounds 1 to 2, 4 in rounds 3 to 4, 4 in rounds 5 to 6, 2 in round 7"
        );
    }
}
