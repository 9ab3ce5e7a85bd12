//! `ares completions`

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::output;

/// Print a script that lets a shell complete commands and flags
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(ares completions bash)")]
pub struct Args {
    /// The shell that will read the script
    shell: Shell,
}

pub fn run(Args { shell }: Args) -> Result<()> {
    let whole = crate::Cli::command();
    // The generator would offer hidden commands too.
    let public = whole.get_subcommands().filter(|command| !command.is_hide_set()).cloned();
    let mut script = Vec::new();
    clap_complete::generate(
        shell,
        &mut clap::Command::new("ares").subcommands(public),
        "ares",
        &mut script,
    );
    output::verbatim(&String::from_utf8(script)?)
}
