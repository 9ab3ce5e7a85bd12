//! `ares compare`

use std::collections::BTreeSet;
use std::fmt::{self, Write};
use std::path::Path;

use anyhow::Result;
use ares_files::system::quoted;
use ares_grader::compare::{self, Comparison, Verdict};
use ares_grader::practice::Game;
use ares_kernel::TeamSpec;

use crate::output::{self, count};
use crate::practice_flags::PracticeFlags;

/// Did my change help? Play two versions on the same worlds
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ares compare last-week my-team --seeds 20")]
pub struct Args {
    /// The version to beat: a folder, a zip, a source file or program, or builtin:NAME
    old: TeamSpec,
    /// The changed version
    new: TeamSpec,
    #[command(flatten)]
    practice: PracticeFlags,
    /// Print the comparison as one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let specs = [&args.old, &args.new];
    let comparison =
        args.practice.play(&specs, |terms, options| compare::run(specs, terms, options))?;
    if args.json {
        return output::json(&comparison);
    }
    let mut text = String::new();
    describe(&mut text, &comparison)?;
    describe_games(&mut text, &comparison)?;
    output::text(&text)
}

/// Names the seeds, and the game in which the new version fell furthest behind.
fn describe_games(out: &mut String, Comparison { old, new, .. }: &Comparison) -> fmt::Result {
    let Some(first) = new.games.first() else { return Ok(()) };
    writeln!(out, "\nThe seeds, from game 1 on:")?;
    for world in &new.games.iter().map(|game| &game.world).collect::<BTreeSet<_>>() {
        let games = new.games.iter().filter(|game| game.world == **world);
        let seeds = Vec::from_iter(games.map(|game| game.seed.to_string()));
        writeln!(out, "  {}: {}", output::name(world), seeds.join(" "))?;
    }
    let folder = Path::new(&first.replay).parent().unwrap_or(Path::new(".")).display();
    writeln!(out, "Each game has a replay in {folder}.")?;
    let change = |(old, new): &(&Game, &Game)| new.score - old.score;
    let lost = old.games.iter().zip(&new.games).filter(|(old, new)| new.points < old.points);
    if let Some((old, new)) = lost.min_by(|one, other| change(one).total_cmp(&change(other))) {
        let (world, points) = (output::name(&new.world), count(new.points, "point"));
        writeln!(
            out,
            "The new version lost most on {world}, seed {}, with {points} against {}. To watch both:",
            new.seed, old.points
        )?;
        for Game { replay, .. } in [old, new] {
            writeln!(out, "  ares view {}", quoted(replay))?;
        }
    }
    Ok(())
}

fn describe(out: &mut String, comparison: &Comparison) -> fmt::Result {
    let Comparison { old, new, seeds, .. } = comparison;
    let by_world = old.by_world.iter().zip(&new.by_world).map(|(old, new)| old.zip(*new));
    let scores = by_world.zip(comparison.worlds.iter().map(|world| output::name(world)));
    let mut rows = vec![["old", "new", "change", "world"].map(str::to_owned).into()];
    for (scores, world) in scores.chain([(Some((old.score, new.score)), "(all)".to_owned())]) {
        rows.push(match scores.map(|(old, new)| (100.0 * old, 100.0 * new)) {
            Some((old, new)) => vec![
                format!("{old:.1}%"),
                format!("{new:.1}%"),
                format!("{:+.1}", new - old),
                world,
            ],
            None => vec!["-".into(), "-".into(), "-".into(), world + ", where nobody can score"],
        });
    }
    *out += &output::table(rows);
    let (change, played) = (100.0 * comparison.difference, count(*seeds as u64, "seed"));
    write!(out, "\nThe change is {change:+.1} percentage points, on {played} for each world")?;
    match comparison.interval.map(|ends| ends.map(|end| 100.0 * end)) {
        Some([low, high]) => writeln!(out, " (95% interval: {low:+.1} to {high:+.1}).")?,
        None => writeln!(out, ". One seed cannot show how much of that is luck.")?,
    }
    for (name, version) in [("old", old), ("new", new)] {
        for problem in &version.problems {
            writeln!(out, "The {name} version: {problem}; see `ares check`.")?;
        }
    }
    match comparison.verdict {
        Verdict::Better => writeln!(out, "The new version is better on these worlds."),
        Verdict::Worse => writeln!(out, "The new version is worse on these worlds."),
        Verdict::Same => writeln!(out, "No difference: both scored the same in every game."),
        Verdict::CannotTell => {
            writeln!(out, "Cannot tell yet; try more seeds, such as --seeds {}.", 4 * seeds)
        }
    }
}
