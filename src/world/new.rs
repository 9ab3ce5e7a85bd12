//! `ares world new`

use std::path::PathBuf;

use anyhow::Result;
use ares_files::disk;
use ares_grader::course::{Course, Search};
use ares_wid::Problem;
use ares_wid::generator::{
    DISTRICT, Recipe, TERRAIN, WORLD_KINDS, generate_for, of_kind, parse_amount,
};
use ares_wid::rules::Rules;
use ares_wid::world::World;
use clap::builder::PossibleValuesParser;

use crate::json_files::JsonFlag;
use crate::options;
use crate::options::RulesFlags;

/// Behind an alias, clap takes this `Option` for the value and not for a flag that may be left out.
type Amount = Option<u32>;

const TOWN: &str = WORLD_KINDS[0];

#[derive(clap::Args)]
pub struct Args {
    /// The file to write, which must not exist [default: standard output]
    output: Option<PathBuf>,
    /// The kind of world. All but the town take only --seed [default: district in a course of districts, terrain in a path assignment, else town]
    #[arg(long = "family", value_name = "KIND", value_parser = PossibleValuesParser::new(WORLD_KINDS))]
    kind: Option<String>,
    #[command(flatten)]
    rules: RulesFlags,
    /// Rows of cells [default: 16, or what suits the rules]
    #[arg(long, value_name = "N")]
    rows: Option<i32>,
    /// Columns of cells [default: 16, or what suits the rules]
    #[arg(long, value_name = "N")]
    cols: Option<i32>,
    /// The same seed and flags give the same world [default: a fresh one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Cells on fire [default: on]
    #[arg(long, value_name = "on|off|N", value_parser = parse_amount)]
    fire: Option<Amount>,
    /// Killer cells [default: on]
    #[arg(long, value_name = "on|off|N", value_parser = parse_amount)]
    killer: Option<Amount>,
    /// Charging cells [default: on]
    #[arg(long, value_name = "on|off|N", value_parser = parse_amount)]
    charging: Option<Amount>,
    /// People to bury [default: one for every three cells]
    #[arg(long, value_name = "N")]
    survivors: Option<u32>,
    #[arg(long, value_name = "N", help = with_default("The most agents that any rubble needs", Recipe::default().max_lift))]
    max_lift: Option<u32>,
    /// Only normal, empty cells
    #[arg(long, conflicts_with_all = ["kind", "seed", "fire", "killer", "charging", "survivors", "max_lift"])]
    blank: bool,
    #[command(flatten)]
    json_flag: JsonFlag,
}

fn with_default(help: &str, default: impl std::fmt::Display) -> String {
    format!("{help} [default: {default}]")
}

impl Args {
    fn world(&self, rules: &Rules, has_districts: bool) -> Result<World, String> {
        let usual_kind = match self.blank {
            false if rules.is_path() => TERRAIN,
            false if has_districts && self.town_flag().is_none() => DISTRICT,
            _ => TOWN,
        };
        let kind = self.kind.as_deref().unwrap_or(usual_kind);
        if kind != TOWN {
            return match self.town_flag() {
                Some(flag) => Err(format!("{flag} shapes a town, and {kind} takes only --seed")),
                None => of_kind(kind, options::seed_or_fresh(self.seed), rules)
                    .map_err(|error| error.to_string()),
            };
        }
        let usual = Recipe::suiting(rules);
        let (rows, cols) = (self.rows.unwrap_or(usual.rows), self.cols.unwrap_or(usual.cols));
        if self.blank {
            return World::blank(rows, cols).map_err(|error| error.to_string());
        }
        let recipe = Recipe {
            rows,
            cols,
            seed: options::seed_or_fresh(self.seed),
            fire: self.fire.flatten(),
            killer: self.killer.flatten(),
            charging: self.charging.flatten(),
            survivors: self.survivors,
            max_lift: self.max_lift.unwrap_or(usual.max_lift),
        };
        generate_for(&recipe, rules).map_err(|error| error.to_string())
    }

    /// The first flag given that only a town takes.
    fn town_flag(&self) -> Option<&'static str> {
        let flags = [
            ("--rows", self.rows.is_some()),
            ("--cols", self.cols.is_some()),
            ("--fire", self.fire.is_some()),
            ("--killer", self.killer.is_some()),
            ("--charging", self.charging.is_some()),
            ("--survivors", self.survivors.is_some()),
            ("--max-lift", self.max_lift.is_some()),
        ];
        flags.into_iter().find_map(|(flag, given)| given.then_some(flag))
    }
}

pub fn run(args: Args) -> Result<()> {
    let found = args.rules.load(&Search::default().new_file(args.output.as_deref()))?;
    let has_districts = found.course.as_ref().is_some_and(Course::has_districts);
    let world = args.world(&found.rules, has_districts);
    let world = world.map_err(|cause| Problem::new("the new world", cause))?;
    let text = world.to_readable_toml("the new world")?;
    let Some(file) = args.output else { return args.json_flag.of_text(&text) };
    disk::write_new(&file, text)?;
    args.json_flag.of_file(&file, &(super::headline(&file.to_string_lossy(), &world) + "\n"))
}

#[cfg(test)]
mod tests {
    use clap::{Args as _, FromArgMatches};

    use super::*;

    fn world(flags: &str) -> Result<World, String> {
        let command = Args::augment_args(clap::Command::new("new").no_binary_name(true));
        Args::from_arg_matches(&command.get_matches_from(flags.split(' ')))
            .unwrap()
            .world(&Rules::default(), false)
    }

    #[test]
    fn a_test_world_takes_a_seed_and_no_flag_of_the_town() {
        assert!(
            world("--family weak-group --seed 9")
                == Ok(of_kind("weak-group", 9, &Rules::default()).unwrap())
        );
        for flag in ["rows", "cols", "fire", "killer", "charging", "survivors", "max-lift"] {
            assert!(world(&format!("--family town --seed 1 --{flag} 4")).is_ok());
            let refusal = world(&format!("--family weak-group --{flag} 4")).unwrap_err();
            assert!(refusal.starts_with(&format!("--{flag} shapes a town")), "{refusal}");
        }
    }
}
