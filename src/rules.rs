//! `ares rules`

use std::path::PathBuf;

use anyhow::Result;
use ares_grader::course::Search;

use crate::json_files::JsonFlag;
use crate::options::RulesFlags;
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
        rules: RulesFlags,
        /// Print the rules as one JSON document
        #[arg(long)]
        json: bool,
    },
    /// Print the rules in plain prose for students, as Markdown
    #[command(after_help = "Example:\n  ares rules handout --out HANDOUT.md")]
    Handout {
        #[command(flatten)]
        rules: RulesFlags,
        /// Write this file instead, which is left as it was if the rules are wrong
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
        #[command(flatten)]
        json_flag: JsonFlag,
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
            if json { output::json(&*rules) } else { output::verbatim(&rules.to_toml()) }
        }
        Command::Handout { rules, out, json_flag } => {
            let found = rules.load(&Search::default().new_file(out.as_deref()))?;
            let handout = ares_studio::handout::handout(&found.rules)?;
            let Some(file) = out else { return json_flag.of_text(&handout) };
            ares_files::disk::refuse_to_overwrite(&file, found.file)?;
            ares_files::disk::write(&file, handout)?;
            output::progress(&format!("wrote {}", file.display()));
            json_flag.of_file(&file, "")
        }
        Command::Schema { .. } => output::json(&ares_wid::rules::Rules::schema()),
    }
}
