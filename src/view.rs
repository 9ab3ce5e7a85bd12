//! `ares view`

use std::path::PathBuf;

use anyhow::Result;
use ares_files::disk;
use ares_files::load;
use ares_viewer::player::Player;
use ares_viewer::{ReplayError, terminal};
use ares_wid::Problem;

use crate::json_files::JsonFlag;
use crate::output;

/// Watch a replay in the terminal, or write it as a page
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  ares view game.ares\n  ares view game.ares --html game.html")]
#[command(mut_arg("json", |json| json.requires("html")))]
pub struct Args {
    /// A file written by `ares run --replay`, or one of a tournament's
    replay: PathBuf,
    /// Write one page that works offline, instead
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    json_flag: JsonFlag,
}

pub fn run(Args { replay, html, json_flag }: Args) -> Result<()> {
    let film = load::film(&replay)?;
    let damaged = |error: ReplayError| Problem::new(replay.display(), error.to_string());
    let Some(page) = html else {
        terminal::require("write a page with --html FILE instead")?;
        return terminal::run(
            &mut Player::new(film).map_err(damaged)?,
            &*ares_files::system::interruption()?,
        );
    };
    ares_files::disk::refuse_to_overwrite(&page, [&replay])?;
    let html = ares_viewer::page::html(&film).map_err(damaged)?;
    disk::write(&page, &html)?;
    output::progress(&format!("wrote {}; open it in a browser", page.display()));
    json_flag.of_file(&page, "")
}
