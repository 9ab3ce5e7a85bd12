//! `ares compare`

use std::fmt::{self, Write};

use anyhow::Result;
use ares_grader::compare::{self, Comparison, Verdict};
use ares_kernel::TeamSpec;

use crate::output::{self, count};
use crate::practice_flags::PracticeFlags;

/// Did my change help? Play two versions of a team on the same worlds and seeds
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
    output::text(&text)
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
        None => writeln!(out, ", which gives no interval.")?,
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
