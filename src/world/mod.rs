//! `ares world`

mod check;
mod new;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Write};
use std::io::Write as _;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ares_protocol::{GridKind, Layer, Location};
use ares_viewer::builder::Builder;
use ares_viewer::terminal;
use ares_wid::Problem;
use ares_wid::families::Feature;
use ares_wid::world::{Loaded, World, symbol};
use serde_json::json;

use crate::options::{self, RulesOptions};
use crate::output::{self, count};

const SOLID: char = '█';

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
        rules: RulesOptions,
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
    },
}

pub fn run(command: Command) -> Result<()> {
    match command {
        Command::New(args) => new::run(args),
        Command::Edit { world, rules } => edit(world.as_deref(), &rules),
        Command::Show { world, json } => show(&open(&world)?, json),
        Command::Check(args) => check::run(args),
        Command::Convert { world, output: None } => {
            output::verbatim(&open(&world)?.world.to_toml())
        }
        Command::Convert { world, output: Some(file) } => convert(&world, &file),
    }
}

fn edit(world: Option<&Path>, rules: &RulesOptions) -> Result<()> {
    let builder = Builder::open(world, rules.load()?)?;
    terminal::require("without one, use ares world new and a text editor")?;
    let interrupted = options::interruption()?;
    builder.guard(|builder| terminal::run(builder, &interrupted))
}

fn open(world: &Path) -> Result<Loaded, Problem> {
    Loaded::open(world).inspect(|loaded| loaded.warnings.iter().for_each(output::warn))
}

fn figures(loaded: &Loaded) -> serde_json::Value {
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
    format!("{name}: {rows} x {cols} grids, {people} ({} alive), {rubble} of rubble", census.alive)
}

fn show(loaded: &Loaded, json: bool) -> Result<()> {
    if json {
        return output::json(&figures(loaded));
    }
    let mut text = headline(&loaded.name(), &loaded.world) + "\n";
    if !loaded.world.description.is_empty() {
        writeln!(text, "{}", loaded.world.description)?;
    }
    draw(&mut text, &loaded.world)?;
    output::text(&text)
}

fn draw(out: &mut String, world: &World) -> fmt::Result {
    let starts: BTreeSet<Location> = world.starts.iter().map(|start| start.at).collect();
    write!(out, "\n    ")?;
    (0..world.cols()).try_for_each(|col| write!(out, "{:>3}", col % 100))?;
    for (at, _) in world.grids() {
        if at.col == 0 {
            write!(out, "\n{:>4}", at.row)?;
        }
        write!(out, "{:>3}", glyph(world, at, starts.contains(&at)))?;
    }
    writeln!(
        out,
        "\n\n1-9 people (+ for more)   # rubble   @ start   C charging   F fire   X killer"
    )?;
    let entry = |(name, count): (&str, u64)| {
        Some(format!("{} {name} ({count})", mark(Feature::named(name)?)))
    };
    let legend: Vec<_> = feature_counts(world).into_iter().filter_map(entry).collect();
    legend.chunks(4).try_for_each(|entries| writeln!(out, "{}", entries.join("   ")))
}

/// As in a world's file, but a solid obstacle is filled in, since `#` is rubble here.
fn mark(feature: &Feature) -> char {
    if feature.blocks && feature.glyph == ' ' { SOLID } else { feature.symbol }
}

fn glyph(world: &World, at: Location, is_start: bool) -> String {
    let (grid, feature) = (&world[at], world.features.uppermost(at).map(|(kind, _)| mark(kind)));
    let ground = match grid.kind {
        GridKind::Normal => is_start.then_some('@'),
        kind => Some(symbol(kind)),
    };
    let content = match grid.people() {
        0 => matches!(grid.top(), Some(Layer::Rubble { .. })).then_some('#'),
        people => char::from_digit(people, 10).or(Some('+')),
    };
    match (ground, feature, content) {
        (None, None, None) => ".".to_owned(),
        (None, Some(SOLID), None) => String::from_iter([SOLID; 3]),
        _ => [ground, feature, content].into_iter().flatten().collect(),
    }
}

fn convert(world: &Path, to: &Path) -> Result<()> {
    let text = open(world)?.world.to_toml();
    if to
        .canonicalize()
        .is_ok_and(|target| world.canonicalize().is_ok_and(|source| source == target))
    {
        return Err(Problem::new(
            to.display(),
            "this is the world being converted; name another file",
        )
        .into());
    }
    let mut file = std::fs::File::create(to)
        .map_err(|error| Problem::new(to.display(), format!("cannot write it: {error}")))?;
    file.write_all(text.as_bytes()).with_context(|| format!("cannot write {}", to.display()))
}
