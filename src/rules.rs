//! `ares rules`

use std::path::PathBuf;

use anyhow::Result;
use ares_grader::course::Search;
use ares_studio::handout::{Handout, OwnText};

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
        /// Write this file instead, keeping your own text in it; it is left as it was if the rules are wrong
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
            let found = rules.load_for_handout(&Search::default().new_file(out.as_deref()))?;
            let handout = Handout::of(&found)?;
            let Some(file) = out else {
                return json_flag.of_text(&handout.with(&OwnText::default())?);
            };
            ares_files::disk::refuse_to_overwrite(&file, found.file.clone())?;
            handout.write(&file)?.into_iter().for_each(output::warn);
            output::progress(&format!("wrote {}", file.display()));
            json_flag.of_file(&file, "")
        }
        Command::Schema { .. } => output::json(&ares_wid::rules::Rules::schema()),
    }
}
