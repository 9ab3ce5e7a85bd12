//! `ares new`

use std::path::PathBuf;

use anyhow::Result;
use ares_files::system::quoted;
use ares_grader::course::{Kit, Search};
use ares_teams::kit::LANGUAGES;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::json_files::JsonFlag;

/// Start a team: a starter agent and a small SDK
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ares new my-team --lang java\n\n\
                        In a path course it gives a stub, and an SDK with no path finder.")]
pub struct Args {
    /// The folder to make
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The team's language
    #[arg(long, value_name = "LANGUAGE", default_value = "python", ignore_case = true, value_parser = language())]
    lang: String,
    #[command(flatten)]
    json_flag: JsonFlag,
}

/// Other names for a kit. The C kit's README says how to build it as C++.
const ALIASES: [(&str, &str); 4] =
    [("py", "python"), ("javascript", "js"), ("c++", "c"), ("cpp", "c")];

fn language() -> impl TypedValueParser<Value = String> {
    let aliases = ALIASES.map(|(alias, _)| PossibleValue::new(alias).hide(true));
    let names = LANGUAGES.map(PossibleValue::new).into_iter().chain(aliases);
    PossibleValuesParser::new(names).map(|typed| typed.to_lowercase())
}

pub fn run(Args { folder, lang, json_flag }: Args) -> Result<()> {
    let alias = ALIASES.into_iter().find(|(alias, _)| *alias == lang);
    let kit = alias.map_or(lang.as_str(), |(_, kit)| kit);
    let Kit { files, is_path } = Kit::for_team_in(&folder, kit);
    ares_files::disk::write_all_new(&folder, &files, &[])?;
    crate::options::mention_rules(&Search::default().output(Some(&folder)));
    let more = if kit == "c" && lang != kit { ", which says how to build it as C++" } else { "" };
    // A folder's name must reach the shell, and then `--team`, as just that.
    let path = folder.to_string_lossy();
    let path = if path.starts_with('-') || path.starts_with("cmd:") || path.starts_with("builtin:")
    {
        format!("./{path}")
    } else {
        path.into_owned()
    };
    let team = quoted(&path);
    let what = if is_path { " for the path assignment, with no path finder" } else { "" };
    let advice = format!(
        "Made a {kit} team{what}; start with its README.md{more}. Then:\n  ares run --team {team} --watch\n  ares check {team}\n"
    );
    json_flag.of_folder(&folder, &files, &advice)
}
