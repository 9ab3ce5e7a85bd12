//! `ares hunt`

use std::path::PathBuf;

use anyhow::Result;
use ares_studio::contender::Contender;
use ares_studio::hunt::{Hunt, Trial};
use ares_wid::Problem;
use ares_wid::world::World;
use serde_json::json;

use crate::options::{Confinement, RulesOptions};
use crate::output::{self, count};

/// Search for a world that breaks a team, and shrink it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ares hunt --team my-team --out trap.toml")]
pub struct Args {
    /// The team to break
    #[arg(long, value_name = "SPEC")]
    team: String,
    /// A world counts if the team fails on it, or gets at most half of this team's score [default: a built-in team that suits the rules]
    #[arg(long, value_name = "SPEC")]
    baseline: Option<String>,
    #[command(flatten)]
    rules: RulesOptions,
    /// The most worlds to try
    #[arg(long, value_name = "N", default_value = "200", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    tries: u32,
    /// Another seed searches other worlds
    #[arg(long, value_name = "N", default_value = "1")]
    seed: u64,
    /// Write the world to this new file [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    confinement: Confinement,
    /// Print the find as one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    if let Some(file) = args.out.as_ref().filter(|file| file.exists()) {
        return Err(Problem::new(file.display(), "this is already there; name another file").into());
    }
    let (rules, conditions) = (args.rules.load()?, args.confinement.conditions()?);
    let baseline =
        args.baseline.clone().unwrap_or(format!("builtin:{}", rules.leading_family().team));
    let (team, baseline) =
        (Contender::new(&args.team, &conditions)?, Contender::new(&baseline, &conditions)?);
    let play =
        |who: &Contender, world: &World| who.play(world, &rules, world.seed.unwrap_or_default());
    let max_lift = rules.rubble.max_lift.unwrap_or(u32::MAX).min(rules.game.agents);
    let hunt = Hunt {
        team: &|world| play(&team, world),
        reference: &|world| play(&baseline, world),
        seed: args.seed,
        tries: args.tries,
        max_lift,
    };

    let Some(found) = hunt.find()? else {
        let nothing = format!(
            "None of {} broke the team. Try more, or a stronger --baseline.\n",
            count(args.tries, "world")
        );
        return if args.json {
            output::json(&json!({ "version": 1, "found": false }))
        } else {
            output::text(&nothing)
        };
    };
    output::progress(&format!(
        "found a {} x {} world; shrinking it",
        found.world.rows(),
        found.world.cols()
    ));
    let Trial { mut world, team: own, reference } = hunt.shrink(&found)?;
    world.description = match &own.failure {
        Some(reason) => format!(
            "Here an agent of {} {}.",
            team.name(),
            reason.lines().next().unwrap_or_default()
        ),
        None => {
            let deaths = if own.agents_dead > 0 {
                format!(", and loses {}", count(own.agents_dead as u64, "agent"))
            } else {
                String::new()
            };
            format!(
                "Here {} scores {} against the {} of {}{deaths}.",
                team.name(),
                own.score,
                reference.score,
                baseline.name()
            )
        }
    };
    world.description = ares_wid::plain::text(&world.description);
    let text = world.to_toml();
    args.out.iter().try_for_each(|file| output::file(file, &text))?;
    match (args.json, &args.out) {
        (true, _) => output::json(&json!({
            "version": 1, "found": true, "rows": world.rows(), "cols": world.cols(), "score": own.score,
            "baseline_score": reference.score, "failure": own.failure, "world": text,
        })),
        (false, Some(file)) => output::text(&format!(
            "{} is {} x {}. {}\n",
            file.display(),
            world.rows(),
            world.cols(),
            world.description
        )),
        (false, None) => output::text(&text),
    }
}
