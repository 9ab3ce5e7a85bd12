//! `ares rules`

use std::path::PathBuf;

use anyhow::Result;
use ares_grader::course::Search;

use crate::finding::RulesOptions;
use crate::receipt::Receipt;
use crate::{options, output};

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
    /// Print the rules in plain prose for students, as Markdown
    #[command(after_help = "Example:\n  ares rules handout --out HANDOUT.md")]
    Handout {
        #[command(flatten)]
        rules: RulesOptions,
        /// Write this file instead, which is left as it was if the rules are wrong
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
        #[command(flatten)]
        receipt: Receipt,
    },
    /// Print the JSON Schema of a rules file, for editors
    #[command(after_help = "Example:\n  ares rules schema > rules.schema.json")]
    Schema {
        /// The schema is JSON with or without this
        #[arg(long, hide = true)]
        json: bool,
    },
}

pub fn run(command: Command) -> Result<()> {
    match command {
        Command::Show { rules, json } => {
            let rules = rules.load(&Search::default())?.rules;
            if json { output::json(&rules) } else { output::verbatim(&rules.to_toml()) }
        }
        Command::Handout { rules, out, receipt } => {
            let found = rules.load(&Search::default().new_file(out.as_deref()))?;
            let handout = ares_studio::handout::handout(&found.rules)?;
            let Some(file) = out else { return receipt.of_text(&handout) };
            options::refuse_to_overwrite(&file, found.file)?;
            ares_wid::disk::write(&file, handout)?;
            output::progress(&format!("wrote {}", file.display()));
            receipt.of_file(&file, "")
        }
        Command::Schema { .. } => output::json(&ares_wid::rules::Rules::schema()),
    }
}
