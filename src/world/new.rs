//! `ares world new`

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ares_wid::Problem;
use ares_wid::generator::{Recipe, generate, parse_amount};
use ares_wid::world::World;

use crate::output;

/// Behind an alias, clap takes the `Option` for the value and not for a flag that may be left out.
type Amount = Option<u32>;

#[derive(clap::Args)]
pub struct Args {
    /// The file to write, which must not exist [default: standard output]
    output: Option<PathBuf>,
    #[arg(long, value_name = "N", default_value_t = Recipe::default().rows, help = "Rows of grids")]
    rows: i32,
    #[arg(long, value_name = "N", default_value_t = Recipe::default().cols, help = "Columns of grids")]
    cols: i32,
    /// The same seed and flags give the same world
    #[arg(long, value_name = "N", default_value_t = Recipe::default().seed)]
    seed: u64,
    /// Grids on fire
    #[arg(long, value_name = "on|off|N", default_value = "on", value_parser = parse_amount)]
    fire: Amount,
    /// Killer grids
    #[arg(long, value_name = "on|off|N", default_value = "on", value_parser = parse_amount)]
    killer: Amount,
    /// Charging grids
    #[arg(long, value_name = "on|off|N", default_value = "on", value_parser = parse_amount)]
    charging: Amount,
    /// People to bury [default: one for every three grids]
    #[arg(long, value_name = "N")]
    survivors: Option<u32>,
    /// The most agents that any rubble needs
    #[arg(long, value_name = "N", default_value_t = Recipe::default().max_lift)]
    max_lift: u32,
    /// Only normal, empty grids
    #[arg(long, conflicts_with_all = ["seed", "fire", "killer", "charging", "survivors", "max_lift"])]
    blank: bool,
}

pub fn run(args: Args) -> Result<()> {
    let Args { output, rows, cols, seed, fire, killer, charging, survivors, max_lift, blank } =
        args;
    let recipe = Recipe { rows, cols, seed, fire, killer, charging, survivors, max_lift };
    let world = if blank { World::blank(rows, cols) } else { generate(&recipe) };
    let world = world.map_err(|cause| Problem::new("the new world", cause))?;
    let Some(file) = output else { return output::verbatim(&world.to_toml()) };
    create(&file, &world.to_toml())?;
    output::text(&(super::headline(&file.to_string_lossy(), &world) + "\n"))
}

fn create(path: &Path, text: &str) -> Result<()> {
    let mut file = File::create_new(path).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => Problem::new(path.display(), "it exists; name another file"),
        _ => Problem::new(path.display(), format!("cannot write it: {error}")),
    })?;
    file.write_all(text.as_bytes()).with_context(|| format!("cannot write {}", path.display()))
}
