//! What the instructor's report shows.

use std::collections::{BTreeMap, BTreeSet};

use ares_wid::outcome::{Fate, Protection};
use ares_wid::reason;
use ares_wid::rules::Rules;
use itertools::Itertools;
use minijinja::{Value, context};

use super::axis::Axis;
use super::highlights::Highlights;
use super::pages::Pages;
use super::{feedback, no_points, wording};
use crate::copies;
use crate::plan::Scoring;
use crate::results::{Results, TeamResult};
use crate::scoring::played::{TeamGame, lasted_a_round};
use crate::scoring::standings::Standing;
use crate::scoring::statistics::mean;

/// Different last lines of one team's crashed agents.
const MOST_LAST_WORDS: usize = 3;

pub fn page(
    results: &Results,
    teams: &[TeamResult<'_>],
    highlights: &[Highlights<'_>],
    pages: &Pages,
) -> Value {
    let Results { plan, standings, games, .. } = results;
    let offered = |world: usize| {
        (0..plan.rules.len())
            .map(|rules| plan.most_points(world, rules) as u64)
            .unique()
            .join(" or ")
    };
    let worlds = plan.worlds.iter().enumerate().map(|(index, world)| {
        let class = column(results, |standing| standing.by_world[index]);
        context! { name => world.name, people => world.people, offered => offered(index), weight => world.weight, ..class }
    });
    let rules = plan.rules.iter().enumerate().map(|(index, entry)| {
        let (class, rules) = (column(results, |standing| standing.by_rules[index]), &entry.rules);
        context! {
            name => entry.name,
            changes => changes(rules),
            agents => rules.game.agents,
            cpu_ms => rules.turn.cpu_ms,
            worth => wording::worth(plan, rules),
            ..class
        }
    });
    let copies = copies::find(&results.folder, plan);
    let kept_starter = BTreeSet::from_iter(&copies.kept_starter);
    let row = |(team, highlights): (&TeamResult<'_>, _)| {
        let kept_starter = kept_starter.contains(&team.standing.name);
        context! { kept_starter, ..row(results, team, highlights, pages) }
    };
    let never_played =
        |team: &&TeamResult<'_>| !team.standing.held && !team.agents().any(lasted_a_round);
    context! {
        failed => teams.iter().filter(never_played).count(),
        scoring => plan.scoring,
        aim => wording::aim(plan),
        people => wording::people(plan),
        head_to_head => plan.head_to_head,
        reveal => plan.reveal,
        baseline => plan.baseline().map(|entry| plan.entries[entry].name()),
        anchors => standings.anchors,
        seeds => standings.seeds,
        warnings => standings.warnings,
        games => games.len(),
        games_depending_on_timing => games.iter().filter(|game| game.outcome.depends_on_timing).count(),
        worlds => worlds.collect::<Value>(),
        rules => rules.collect::<Value>(),
        axis => Axis::reaching(highest(standings.teams.iter().map(|team| team.interval[1]).chain(standings.anchors.iter().map(|it| it.interval[1])))),
        teams => teams.iter().zip(highlights).map(row).collect::<Value>(),
        notes => teams_by_note(teams),
        protections => protections(results),
        copies,
    }
}

/// How the teams that played did in one world, or under one rule set.
fn column(results: &Results, score: impl Fn(&Standing) -> Option<f64>) -> Value {
    let scores = || results.standings.teams.iter().filter(|team| team.games > 0).filter_map(&score);
    let best = highest(scores());
    let darkest = if results.plan.scoring == Scoring::Share || best == 0.0 { 1.0 } else { best };
    let if_scored = |figure: f64| scores().next().map(|_| figure);
    context! { mean => if_scored(mean(scores())), best => if_scored(best), darkest }
}

fn highest(scores: impl Iterator<Item = f64>) -> f64 {
    scores.fold(0.0, f64::max)
}

fn row(
    results: &Results,
    team: &TeamResult<'_>,
    highlights: &Highlights<'_>,
    pages: &Pages,
) -> Value {
    let describe = |game: TeamGame<'_>| {
        context! {
            world => results.plan.worlds[game.played.slot.world].name,
            points => game.points(),
            replay => results.replay(game),
            page => pages.of(results, game),
        }
    };
    let highlights = highlights.iter().copied();
    let timed = team.games.iter().copied().find(|game| game.played.outcome.depends_on_timing);
    let submission = &team.entry.submission;
    context! {
        feedback => feedback::path(team),
        origin => submission.origin,
        late => submission.late,
        absent => !team.entry.plays(),
        overruns => team.total(TeamGame::overruns),
        stalls => team.total(TeamGame::stalls),
        no_points => no_points::reasons(team),
        last_words => last_words(team),
        first_timed => timed.map(describe),
        highlights => highlights.map(|(why, game)| context! { why, ..describe(game) }).collect::<Value>(),
        ..Value::from_serialize(team.standing)
    }
}

fn last_words<'a>(team: &TeamResult<'a>) -> Vec<&'a str> {
    let crashed = team.games.iter().flat_map(|game| game.agents_that_are(Fate::Failed));
    let lines = crashed.filter_map(|agent| reason::last_words(agent.reason.as_deref()?));
    lines.unique().take(MOST_LAST_WORDS).collect()
}

/// A whole class tends to get the same few notes.
fn teams_by_note<'a>(teams: &[TeamResult<'a>]) -> BTreeMap<&'a str, Vec<&'a str>> {
    let notes = teams.iter().flat_map(|team| {
        team.entry.submission.notes.iter().map(|note| (note.as_str(), team.entry.name()))
    });
    BTreeMap::from_iter(notes.into_group_map())
}

/// There are several if the games were played on different machines.
fn protections(results: &Results) -> Vec<(&Protection, usize)> {
    let mut found = Vec::<(&Protection, usize)>::new();
    for game in &results.games {
        let protection = &game.outcome.protection;
        match found.iter_mut().find(|(seen, _)| *seen == protection) {
            Some((_, games)) => *games += 1,
            None => found.push((protection, 1)),
        }
    }
    found
}

/// Each rule that differs from the built-in default.
fn changes(rules: &Rules) -> Vec<String> {
    let defaults = Rules::default().by_key();
    let changed = rules.by_key().into_iter().filter(|(key, value)| defaults[key] != *value);
    changed.map(|(key, value)| format!("{key} = {value}")).collect()
}
