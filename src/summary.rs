//! A game's result in a student's words.

use std::fmt::{self, Write};

use anyhow::Result;
use ares_wid::game::EnergyUse;
use ares_wid::outcome::{AgentOutcome, Ending, Fate, Outcome, TeamOutcome};

use crate::output::{self, count};

/// A longer list of agents with the same story is cut short.
const MOST_NAMED: usize = 12;

pub fn print(outcome: &Outcome, json: bool) -> Result<()> {
    if json {
        return output::json(outcome);
    }
    let mut text = String::new();
    describe(&mut text, outcome)?;
    output::text(&text)
}

fn describe(out: &mut String, outcome: &Outcome) -> fmt::Result {
    let people = outcome.survivors;
    let total = people.saved_alive + people.saved_dead + people.buried_alive + people.buried_dead;
    let why = match outcome.ending {
        Ending::RoundLimit => "time was up",
        Ending::NobodyLeft if total == 0 => "nothing was left to win",
        Ending::NobodyLeft => "nobody was left to save",
        Ending::NoAgents => "no agent was left",
        Ending::Interrupted => "it was interrupted",
    };
    let (world, rounds) = (output::name(&outcome.world), count(outcome.rounds, "round"));
    writeln!(out, "{world}, seed {}: the game ended after {rounds}, when {why}.", outcome.seed)?;
    if total > 0 {
        writeln!(
            out,
            "Of {}, {} saved alive and {} taken out dead; still buried are {} alive and {} dead.",
            count(total, "survivor"),
            people.saved_alive,
            people.saved_dead,
            people.buried_alive,
            people.buried_dead
        )?;
    }
    outcome.teams.iter().try_for_each(|team| describe_team(out, team, total > 0))?;
    if outcome.depends_on_timing {
        writeln!(
            out,
            "\nSome turn was cut off, so the same game may go differently another time."
        )?;
    }
    writeln!(out, "\ndigest {}", outcome.digest)
}

fn describe_team(out: &mut String, team: &TeamOutcome, has_survivors: bool) -> fmt::Result {
    write!(out, "\nTeam {} scored {}", output::name(&team.name), team.score)?;
    if has_survivors {
        write!(out, ": {} saved alive, {} dead", team.saved_alive, team.saved_dead)?;
        team.bonus
            .iter()
            .try_for_each(|&bonus| write!(out, ", {} besides", count(bonus, "point")))?;
    }
    writeln!(out, ".")?;
    if let Some(EnergyUse { spent, least: Some(least) }) = team.energy {
        writeln!(out, "  It spent {spent} energy; the least possible for the rescue is {least}.")?;
    }
    let living = team.agents.iter().filter(|agent| agent.status == Fate::Alive).count();
    let slowest = team
        .agents
        .iter()
        .filter(|agent| agent.metered)
        .map(|agent| agent.max_turn_cpu_ms)
        .reduce(f64::max);
    let cpu = slowest.map_or("they were not metered".to_owned(), |ms| {
        format!("the longest turn took {ms:.1} ms of CPU")
    });
    writeln!(
        out,
        "  {living} of {} alive at the end; {cpu}.",
        count(team.agents.len() as u64, "agent")
    )?;

    // Five copies of one program tend to fail in one way, which is told once.
    let mut stories = Vec::<(String, Vec<String>)>::new();
    for agent in &team.agents {
        for story in stories_of(agent) {
            match stories.iter_mut().find(|(told, _)| *told == story) {
                Some((_, ids)) => ids.push(agent.id.to_string()),
                None => stories.push((story, vec![agent.id.to_string()])),
            }
        }
    }
    for (story, ids) in stories {
        let who = match ids.len() {
            1 => format!("Agent {}", ids[0]),
            ..=MOST_NAMED => format!("Agents {}", ids.join(", ")),
            all => format!("Agents {} and {} more", ids[..MOST_NAMED].join(", "), all - MOST_NAMED),
        };
        writeln!(out, "  {who} {}", story.replace('\n', "\n    "))?;
    }
    Ok(())
}

fn stories_of(agent: &AgentOutcome) -> impl Iterator<Item = String> {
    let verb = if agent.status == Fate::Dead { "died" } else { "failed" };
    let end = agent
        .round
        .zip(agent.reason.as_ref())
        .map(|(round, reason)| format!("{verb} in round {round}: {reason}"));
    let overran = (agent.overruns > 0)
        .then(|| format!("ran out of CPU in {}", count(agent.overruns, "turn")));
    let stalled = (agent.stalls > 0).then(|| {
        format!(
            "went silent in {} without ending it: is END_TURN sent, and the output flushed?",
            count(agent.stalls, "turn")
        )
    });
    [overran, stalled, end].into_iter().flatten()
}
