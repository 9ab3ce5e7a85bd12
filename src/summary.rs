//! A game's result in a student's words.

use std::collections::BTreeSet;
use std::fmt::{self, Write};
use std::path::Path;

use anyhow::Result;
use ares_wid::film::words;
use ares_wid::game::EnergyUse;
use ares_wid::outcome::{AgentOutcome, Fate, Outcome, TeamOutcome};
use ares_wid::remarks::{DropCount, Unfinished};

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

/// Says what has become of the files that the agents wrote.
pub fn tell_of_files(outcome: &Outcome, kept_in: Option<&Path>) {
    let agents = outcome.teams.iter().flat_map(|team| &team.agents);
    let names = BTreeSet::from_iter(agents.flat_map(|agent| &agent.remarks.files));
    let first = Vec::from_iter(names.iter().take(MOST_NAMED).map(|name| output::name(name)));
    let names = first.join(", ");
    match kept_in.map(Path::display) {
        Some(folder) if first.is_empty() => {
            output::warn(format!("no agent wrote a file that could be kept in {folder}"))
        }
        Some(folder) => output::progress(&format!(
            "the agents wrote {names}; each agent's files are in {folder}"
        )),
        None if first.is_empty() => {}
        None => output::warn(format!(
            "what the agents wrote ({names}) does not fit in the temporary folder; add --keep-files DIR"
        )),
    }
}

/// A line for each kind of command that had no effect.
pub fn describe_drops(out: &mut String, indent: &str, drops: &[DropCount]) -> fmt::Result {
    for DropCount { kind, count, round, why } in drops {
        let (what, first) = (kind.in_words(*count), if *count > 1 { ", first" } else { "," });
        writeln!(out, "{indent}{what}{first} in round {round}: {}", output::name(why))?;
    }
    Ok(())
}

fn describe(out: &mut String, outcome: &Outcome) -> fmt::Result {
    let people = outcome.survivors;
    let total = people.saved_alive + people.saved_dead + people.buried_alive + people.buried_dead;
    let why = words::ending(outcome.ending, total);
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
    let drops = DropCount::sum(team.agents.iter().flat_map(|agent| &agent.remarks.dropped));
    if !drops.is_empty() {
        writeln!(out, "  Some commands had no effect. The agents' logs have each case.")?;
    }
    describe_drops(out, "    ", &drops)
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
        let turns = count(agent.stalls, "turn");
        format!("waited in {turns}, which ARES then ended; `ares check` helps to find out why")
    });
    let unfinished = agent.remarks.unfinished.as_ref().map(Unfinished::in_words);
    let late = agent.remarks.after_last_turn.as_ref();
    let late = late.map(|why| format!("failed after the last turn, which changes no score: {why}"));
    [overran, stalled, end, unfinished, late].into_iter().flatten()
}
