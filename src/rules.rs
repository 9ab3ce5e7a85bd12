//! `ares rules`

use anyhow::Result;

use crate::options::RulesOptions;
use crate::output;

/// Inspect the rules in force
#[derive(clap::Subcommand)]
pub enum Command {
    /// Print every rule, as a commented rules file
    #[command(
        after_help = "Example:\n  ares rules show --rules ares-2014 --set game.agents=3 > world_rules.toml"
    )]
    Show {
        #[command(flatten)]
        rules: RulesOptions,
        /// Print the rules as one JSON document
        #[arg(long)]
        json: bool,
    },
}

pub fn run(Command::Show { rules, json }: Command) -> Result<()> {
    let rules = rules.load()?;
    if json { output::json(&rules) } else { output::verbatim(&rules.to_toml()) }
}
