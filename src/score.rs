//! `ares score`

use std::fmt::{self, Write};
use std::path::Path;

use anyhow::Result;
use ares_files::system::quoted;
use ares_grader::expected_mark::{self, ExpectedMark};
use ares_grader::plan::{FULL_MARK, Scoring};
use ares_kernel::TeamSpec;

use crate::output::{self, count};
use crate::practice_flags::PracticeFlags;

/// What mark would I get? Play a team on the practice worlds
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ares score my-team --replays games")]
pub struct Args {
    /// A folder, a zip, a source file or program, or builtin:NAME
    team: TeamSpec,
    #[command(flatten)]
    practice: PracticeFlags,
    /// Print the score, the mark and the games as one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(Args { team, practice, json }: Args) -> Result<()> {
    let expected = practice.play(&[&team], |terms, options| {
        if terms.rules.are_a_guess() {
            options.warn(["no course was found, so this is not its mark; run this in the folder \
                           that your instructor handed out"]);
        }
        expected_mark::run(&team, terms, options)
    })?;
    if json {
        return output::json(&expected);
    }
    let mut text = table(&expected);
    describe(&mut text, &expected)?;
    output::text(&text)
}

fn percent(score: f64) -> String {
    Scoring::Share.show(score)
}

fn table(ExpectedMark { score, by_world, anchors, worlds, .. }: &ExpectedMark) -> String {
    let names = anchors.iter().map(|anchor| anchor.name.as_str());
    let heading = ["your team"].into_iter().chain(names).chain(["world"]);
    let mut rows = vec![Vec::from_iter(heading.map(str::to_owned))];
    for (index, world) in worlds.iter().enumerate() {
        let columns = [by_world].into_iter().chain(anchors.iter().map(|anchor| &anchor.by_world));
        let scores = columns.map(|column| column[index].map_or("-".to_owned(), percent));
        rows.push(scores.chain([output::name(world)]).collect());
    }
    let scores = [*score].into_iter().chain(anchors.iter().map(|anchor| anchor.score));
    rows.push(scores.map(percent).chain(["(all)".to_owned()]).collect());
    output::table(rows)
}

fn describe(out: &mut String, expected: &ExpectedMark) -> fmt::Result {
    let ExpectedMark { score, mark, games, .. } = expected;
    writeln!(out, "\n{}", expected.curve_in_words.replace(". ", ".\n"))?;
    write!(out, "\nYour score is {} in {}", percent(*score), count(games.len() as u64, "game"))?;
    if let Some([low, high]) = expected.interval.map(|ends| ends.map(percent)) {
        write!(out, " (95% interval: {low} to {high})")?;
    }
    writeln!(out, ".\nExpected mark: {mark:.1} of {FULL_MARK}.")?;
    if let Some([low, high]) = expected.mark_interval.filter(|[low, high]| high - low >= 1.0) {
        writeln!(out, "With other luck it could be from {low:.0} to {high:.0}.")?;
    }
    writeln!(out, "Your real mark comes from other worlds, so it may differ.")?;
    if games.iter().any(|game| game.energy.is_some()) {
        let rescues = games.iter().filter(|game| game.points > 0).count();
        let cheapest = games.iter().filter(|game| game.score >= 1.0).count();
        writeln!(
            out,
            "A game's score is the least energy over the energy spent. Your agent saved the \
             survivor in {}, and spent the least in {cheapest}.",
            count(rescues as u64, "game")
        )?;
    }
    for problem in &expected.problems {
        writeln!(out, "Your team: {problem}; see `ares check`.")?;
    }
    if let Some(worst) = games.iter().min_by(|one, other| one.score.total_cmp(&other.score)) {
        let folder = Path::new(&worst.replay).parent().unwrap_or(Path::new(".")).display();
        let replay = quoted(&worst.replay);
        let are_equal = games.iter().all(|game| game.score == worst.score);
        let which = if are_equal { "one" } else { "your worst" };
        writeln!(out, "\nEach game has a replay in {folder}. To watch {which}:")?;
        writeln!(out, "  ares view {replay}")?;
    }
    Ok(())
}
