//! `ares world check`

use std::path::PathBuf;

use anyhow::Result;
use ares_files::disk;
use ares_files::load;
use ares_grader::course::Search;
use ares_studio::{ceiling, planner};
use ares_wid::{GameSpec, Problem};

use crate::options;
use crate::options::RulesFlags;
use crate::output::{self, count};

#[derive(clap::Args)]
pub struct Args {
    /// A world file, or the name of a shipped world
    world: PathBuf,
    #[command(flatten)]
    rules: RulesFlags,
    /// The game's seed, which draws the start places [default: the world's, else 1]
    #[arg(long, value_name = "N", value_parser = options::seed())]
    seed: Option<u64>,
    /// Keep the planner's game as a replay
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Print the figures and the warnings as one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let loaded = load::world(&args.world)?;
    let found = args.rules.load(&Search::default().worlds([&args.world]))?;
    let game = GameSpec::new(&loaded.name(), loaded.world.clone(), &found.rules, args.seed);

    let ceiling = ceiling::bound(&game);
    let mut warnings = loaded.advice_under(&found.rules);
    if ceiling == 0 {
        let cause = "no team can score here under these rules, so leave it out of a tournament";
        warnings.push(Problem::new(args.world.display(), cause));
    }
    warnings.iter().for_each(output::warn);
    let least = planner::least_energy(&game);
    let plan = planner::supports(&game.rules).map(|()| planner::plan(&game));
    if let Some(path) = &args.replay {
        let plan = plan.as_ref().map_err(|why| Problem::new("--replay", why))?;
        disk::refuse_to_overwrite(path, found.file.iter().chain([&args.world]))?;
        disk::refuse_to_record_over(path)?;
        disk::write_with(path, |file| planner::write_replay(file, plan, &game))?;
    }
    if args.json {
        let mut document = super::figures(&loaded);
        document["warnings"] = warnings.iter().map(Problem::to_string).collect();
        document["ceiling"] = ceiling.into();
        document["planner"] = plan.ok().map(|plan| plan.score).into();
        least.iter().for_each(|&least| document["least_energy"] = least.into());
        return output::json(&document);
    }
    let verdict = if ceiling == 0 { "nobody can score" } else { "playable" };
    let (ceiling, planner) = match plan {
        Ok(plan) => (
            ceiling.to_string(),
            format!("a team that knows the whole world scores {}", plan.score),
        ),
        Err(why) => (format!("{ceiling}, which is all that there is to win"), why.to_string()),
    };
    let best = match least {
        Some(least) => {
            format!("least energy: the cheapest rescue from this seed's start takes {least}")
        }
        None => format!("planner: {planner}"),
    };
    output::text(&format!(
        "{}; {verdict}, with {}\nceiling: no team can score more than {ceiling}\n{best}\n",
        super::headline(&loaded.name(), &loaded.world),
        count(warnings.len() as u64, "warning"),
    ))
}
