//! `ares world`

mod check;
mod new;
mod show;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use ares_files::disk;
use ares_files::load;
use ares_grader::course::Search;
use ares_viewer::builder::Builder;
use ares_viewer::terminal;
use ares_wid::Problem;
use ares_wid::world::{ParsedWorld, World};
use serde_json::json;

use crate::json_files::JsonFlag;
use crate::options::RulesFlags;
use crate::output::{self, count};

/// Generate, build, inspect and convert worlds
#[derive(clap::Subcommand)]
pub enum Command {
    /// Generate a town after an earthquake, a test world or a blank world
    #[command(after_help = "Example:\n  ares world new town.toml --rows 20 --cols 30 --seed 7")]
    New(new::Args),
    /// Build or change a world in the terminal
    #[command(after_help = "Example:\n  ares world edit village")]
    Edit {
        /// A world file, a shipped world, or a .toml file to create [default: a blank world]
        world: Option<PathBuf>,
        #[command(flatten)]
        rules: RulesFlags,
    },
    /// Draw a world and count what is in it
    #[command(after_help = "Example:\n  ares world show village")]
    Show {
        /// A world file, or the name of a shipped world
        world: PathBuf,
        /// Print the figures as one JSON document
        #[arg(long)]
        json: bool,
    },
    /// Warn of what would spoil a game under the rules, and show what a team can score
    #[command(after_help = "Example:\n  ares world check maze.toml --set game.agents=3")]
    Check(check::Args),
    /// Write a world of any format in the native one
    #[command(after_help = "Example:\n  ares world convert Maze1.world maze.toml")]
    Convert {
        /// A world file, or the name of a shipped world
        world: PathBuf,
        /// The file to write [default: standard output]
        output: Option<PathBuf>,
        #[command(flatten)]
        json_flag: JsonFlag,
    },
}

pub fn run(command: Command) -> Result<()> {
    match command {
        Command::New(args) => new::run(args),
        Command::Edit { world, rules } => edit(world.as_deref(), rules),
        Command::Show { world, json } => {
            let loaded = open(&world)?;
            let found = crate::options::mention_rules(&Search::default().worlds([&world]));
            let places = found.map(|found| found.rules.places(loaded.world.rows()));
            show::run(&loaded, places.unwrap_or_default(), json)
        }
        Command::Check(args) => check::run(args),
        Command::Convert { world, output, json_flag } => {
            convert(&world, output.as_deref(), &json_flag)
        }
    }
}

fn edit(world: Option<&Path>, rules: RulesFlags) -> Result<()> {
    // A name with no ending that is no file is that of a shipped world.
    let search = |world: Option<&Path>| {
        Search::default().new_file(world.filter(|it| it.exists() || it.extension().is_some()))
    };
    let found = rules.load(&search(world))?;
    let builder = Builder::open(world, found.rules.rules)?.with_rules_of_each_file(move |world| {
        let found = rules.find(&search(Some(world)))?;
        let name = Vec::from_iter([found.describe()].into_iter().chain(found.warnings));
        Ok((found.rules.rules, name.join("; ")))
    });
    terminal::require("without one, use ares world new and a text editor")?;
    let interrupted = ares_files::system::interruption()?;
    builder.guard(|builder| terminal::run(builder, &interrupted))
}

fn open(world: &Path) -> Result<ParsedWorld, Problem> {
    load::world(world).inspect(|loaded| loaded.warnings.iter().for_each(output::warn))
}

fn figures(loaded: &ParsedWorld) -> serde_json::Value {
    let (world, census) = (&loaded.world, loaded.world.census());
    let mut figures = json!({
        "name": loaded.name(),
        "description": world.description,
        "rows": world.rows(),
        "cols": world.cols(),
        "survivors": census.people(),
        "survivors_alive": census.alive,
        "rubble": census.rubble,
    });
    if !world.features.is_empty() {
        figures["features"] = json!(feature_counts(world));
    }
    figures
}

fn feature_counts(world: &World) -> BTreeMap<&str, u64> {
    let mut counts = BTreeMap::new();
    world.features.iter().for_each(|(_, fact)| *counts.entry(&*fact.name).or_default() += 1);
    counts
}

fn headline(name: &str, world: &World) -> String {
    let census = world.census();
    let (people, rubble) = (count(census.people(), "survivor"), count(census.rubble, "layer"));
    let (name, rows, cols) = (output::name(name), world.rows(), world.cols());
    format!("{name}: {rows} x {cols} cells, {people} ({} alive), {rubble} of rubble", census.alive)
}

fn convert(world: &Path, to: Option<&Path>, json_flag: &JsonFlag) -> Result<()> {
    let text = open(world)?.world.to_readable_toml(world.display())?;
    crate::options::mention_rules(&Search::default().new_file(to.or(Some(world))));
    let Some(to) = to else { return json_flag.of_text(&text) };
    ares_files::disk::refuse_to_overwrite(to, [world])?;
    disk::write(to, text)?;
    json_flag.of_file(to, "")
}
