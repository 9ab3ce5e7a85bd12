//! The autograder at work: from one submission to `results.json`.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, bail, ensure};
use ares_kernel::Machine;
use ares_runner::RunOptions;
use ares_wid::outcome::{AgentOutcome, Fate};
use ares_wid::{Setting, escape};
use itertools::Itertools;
use serde_json::{Value, json};

use super::{Assignment, COURSE, NO_MARK};
use crate::grades::curve::hundredths;
use crate::grades::marks;
use crate::intake::{self, Hints};
use crate::plan::{EntryKind, Plan, Scoring, Start, StartOverrides};
use crate::report::disclosure::OwnFiles;
use crate::report::losses::Losses;
use crate::report::{refusals, story};
use crate::results::Results;
use crate::results::folder::Folder;
use crate::results::record::Record;
use crate::scoring::played::{Played, games_by_entry};
use crate::scoring::standings;
use crate::submission::without_cure;
use crate::tournament;

/// Different failures that a student is told of.
const MOST_FAILURES: usize = 5;

/// `root` is Gradescope's `/autograder`. `work` is an empty folder.
pub fn run(root: &Path, work: &Path) -> Result<()> {
    let mut result = grade(root, work).unwrap_or_else(|fault| {
        tell_instructor(&format!("{fault:#}"));
        json!({
            "score": 0,
            "output": format!("{NO_MARK}: the autograder could not grade your work. Please tell your instructor."),
        })
    });
    // Gradescope's default format is HTML, which would take a compiler's `List<String>` for a tag.
    result["output_format"] = "text".into();
    result["test_output_format"] = "text".into();
    result["stdout_visibility"] = "hidden".into();
    ares_files::disk::write_private(
        &root.join("results/results.json"),
        escape::json(&result)?.as_bytes(),
    )
}

/// Gradescope shows stdout to the staff alone. A hidden test would hide the total from students.
fn tell_instructor(text: &str) {
    // The mark must be written even if nobody reads this.
    let _ = writeln!(io::stdout(), "{}", escape::text(text));
}

fn grade(root: &Path, work: &Path) -> Result<Value> {
    let course: Assignment = serde_json::from_slice(&fs::read(root.join("source").join(COURSE))?)?;
    let (confinement, setup) = (&course.plan.confinement, Setting::Setup);
    let sandbox = Machine::this_one()?.sandbox_report(confinement.sandbox);
    if confinement.sandbox.accept(&sandbox).is_err() {
        bail!(
            "No student code was run, because this container cannot hide the worlds from it: {}. \
             Grade the exported submissions with `ares tournament`, or accept the risk and make \
             the zip with {} auto.",
            sandbox.gaps.first().map_or("", String::as_str),
            Setting::Sandbox
        );
    }
    if let Some(folder) = confinement.environment.iter().find(|folder| !folder.exists()) {
        bail!("The course's environment {} is missing; make it with {setup}.", folder.display());
    }
    let results = with_baseline(play(&course, root, work)?, &course);
    let team = &results.standings.teams[0];
    let held = |why: &str| format!("The team is held: {why}. To install something, use {setup}.");
    // No agent has run, so the reason holds nothing hidden, and its author may be able to cure it.
    if let Start::Held(reason) = &results.plan.entries[0].start {
        tell_instructor(&held(reason));
        let reason = escape::text(&without_cure(reason));
        let output = format!(
            "{NO_MARK}: your team could not start: {reason}.\nIf you cannot cure this, tell your instructor."
        );
        return Ok(json!({ "score": 0, "output": output }));
    }
    ensure!(!team.held, held(&team.problems.join("; ")));

    let mark = hundredths(course.curve.mark(team.score));
    let mut output = vec![
        format!("Your score is {}, which earns {mark}.", team.score),
        marks::in_words(course.plan.scoring, course.points, &course.curve),
        "This mark is before any late penalty, and before any change by your grader.".to_owned(),
    ];
    output.extend(points(&results));
    output.extend(troubles(&results));
    let mut details = team.problems.clone();
    details.extend(sandbox.gaps.iter().map(|gap| format!("Sandbox: {gap}.")));
    let mut worlds = Vec::new();
    let games = results.games_in_order().swap_remove(0);
    let is_weighted = !course.plan.worlds.iter().map(|world| world.weight).all_equal();
    let mut stories = Vec::new();
    for (number, (world, score)) in (1..).zip(course.plan.worlds.iter().zip(&team.by_world)) {
        let unnamed = format!("World {number}");
        details.push(format!("{unnamed} is {}.", world.name));
        let score = score.map_or("does not count".to_owned(), |score| score.to_string());
        let name = if course.plan.reveal { &world.name } else { &unnamed };
        let weight = if is_weighted { format!(", weight {}", world.weight) } else { String::new() };
        worlds.push(format!("{name}: {score}{weight}"));
        for &game in games.iter().filter(|game| game.played.slot.world + 1 == number) {
            let Losses { offered, won, .. } = Losses::of(&results.plan, &[game]);
            let story = story::sentences(&results.plan, game).join(" ");
            stories.push(format!("{name}, {won} of {offered} points. {story}"));
        }
    }
    if !stories.is_empty() {
        output.push("\nYour games:".to_owned());
        output.append(&mut stories);
    }
    tell_instructor(&details.join("\n"));
    Ok(json!({
        "score": mark,
        "output": escape::text(&output.join("\n")),
        "tests": [
            { "name": "Tournament", "score": mark, "max_score": course.points, "output": worlds.join("\n"), "output_format": "text" },
        ],
        "leaderboard": [{ "name": "Score", "value": team.score }],
    }))
}

fn play(course: &Assignment, root: &Path, work: &Path) -> Result<Results> {
    let out = work.join("games");
    let (folder, lock) = Folder::claim(&out)?;
    let confinement =
        course.plan.confinement.clone().hiding([root.join("source"), root.join("results")]);
    let mut plan =
        Plan { entries: Vec::new(), scoring: Scoring::Raw, confinement, ..course.plan.clone() };
    let (store, run) = (folder.submissions(), course.manifest.run.as_deref());
    let hints = Hints { run, root: None, sdk: Some(plan.sdk()) };
    let submission =
        intake::gather_one(&root.join("submission"), hints, &store, folder.workspace()?.path())?;
    let overrides = StartOverrides { fallback: course.manifest.clone(), ..Default::default() };
    plan.add(EntryKind::Student, submission, &store, overrides);
    folder.write_worlds(&plan, &course.worlds)?;
    folder.write_plan(&plan)?;
    drop(lock);
    tournament::resume(&out, None, &RunOptions::quiet())
}

/// Scores the games as the tournament did, against the baseline's recorded ones.
fn with_baseline(mut results: Results, course: &Assignment) -> Results {
    let baseline = results.plan.entries.len();
    results.plan.entries.extend(course.plan.entries.iter().cloned());
    results.plan.scoring = course.plan.scoring;
    for (mut slot, outcome) in course.baseline_games.iter().cloned() {
        slot.entries = vec![baseline];
        results.games.push(Played { slot, outcome, sides: Vec::new(), history: None });
    }
    results.standings = standings::rank(&results.plan, &results.games);
    results
}

/// Where the points that were on offer went.
fn points(results: &Results) -> Vec<String> {
    let games = results.games_in_order().swap_remove(0);
    if games.is_empty() {
        return Vec::new();
    }
    let Losses { offered, won, lost } = Losses::of(&results.plan, &games);
    let lost = lost.iter().map(|(what, points)| format!("Lost {points}: {what}."));
    let total = format!("\nIn all your games you won {won} of the {offered} points on offer.");
    [total].into_iter().chain(lost).collect()
}

/// What an agent printed could spell out a hidden world, so students get none of its words.
fn troubles(results: &Results) -> Vec<String> {
    if let Start::Failed(reason) = &results.plan.entries[0].start {
        return vec![format!("Your team could not play: {reason}")];
    }
    let games = games_by_entry(&results.plan, &results.games).swap_remove(0);
    let trouble = |what: &str, befell: &dyn Fn(&AgentOutcome) -> bool| {
        let count = games.iter().filter(|game| game.agents().any(befell)).count();
        (count > 0).then(|| format!("In {count} of {} games an agent {what}.", games.len()))
    };
    let troubles = [
        trouble("crashed or broke the protocol", &|agent| agent.status == Fate::Failed),
        trouble("ran out of CPU", &|agent| agent.overruns > 0),
        trouble("went silent in its turn", &|agent| agent.stalls > 0),
    ];
    let (folder, plan) = (&results.folder, &results.plan);
    let own_files = OwnFiles::read(&folder.copy_of(&plan.entries[0]));
    let records = games.iter().filter_map(|game| Record::load(folder, plan, &game.played.slot));
    let failures = records.flat_map(|record| record.failures.into_values());
    let told = BTreeSet::from_iter(failures.map(|it| format!("An agent {}", own_files.tell(&it))));
    let refused = refusals::of(&games, false).into_iter().map(|refused| {
        let first = refused.why.map(|why| format!(" The first: {why}.")).unwrap_or_default();
        format!("{}.{first}", refused.what)
    });
    let troubles = troubles.into_iter().flatten();
    troubles.chain(told.into_iter().take(MOST_FAILURES)).chain(refused).collect()
}
