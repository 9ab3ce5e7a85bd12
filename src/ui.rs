//! `ares ui`

use std::path::{Path, PathBuf};

use anyhow::Result;
use ares_ui::Server;
use ares_wid::Problem;

use crate::options::{self, ConfinementFlags};
use crate::output;

/// Run, watch and score teams in a browser
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  ares ui\n  ares ui my-course --port 8000 --no-open")]
pub struct Args {
    /// The folder with your teams and worlds
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// The port, on this machine alone; 0 picks a free one [default: 8742, or the next that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    confinement: ConfinementFlags,
}

pub fn run(Args { folder, port, no_open, confinement }: Args) -> Result<()> {
    std::env::set_current_dir(&folder).map_err(|error| {
        Problem::new(folder.display(), format!("cannot open this folder: {error}"))
    })?;
    options::renew_handout_in(Path::new("."));
    let interrupted = ares_files::system::interruption()?;
    let server = Server::bind(port, confinement.into())?;
    output::progress(&format!("listening on {}", server.url()));
    if !no_open && server.open_browser().is_err() {
        output::progress("Open that address in a browser.");
    }
    output::progress("Ctrl-C stops the app.");
    server.serve(&interrupted)
}
