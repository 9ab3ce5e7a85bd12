//! `ares serve`

use std::net::{IpAddr, Ipv4Addr};
use std::num::NonZeroUsize;
use std::path::PathBuf;

/// Take a class's uploads all term, with a ladder and a final
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  ares serve spring --roster roster.csv\n  \
                  ares serve spring --staff-link you@example.edu\n  \
                  ares serve spring --backup spring.sqlite\n\n\
                  The server runs on Linux, and keeps all its state in COURSE/server.",
    group = clap::ArgGroup::new("action").required(true),
)]
pub struct Args {
    /// The course's folder
    #[arg(value_name = "COURSE")]
    pub course: PathBuf,
    /// Who is in which team: a CSV file with name, email and team, or Canvas's export of a group set
    #[arg(long, value_name = "FILE", group = "action")]
    pub roster: Option<PathBuf>,
    #[command(flatten)]
    pub serving: Serving,
    /// Only print a fresh link for the member of staff with this email or login
    #[arg(long, value_name = "EMAIL", group = "action", conflicts_with = "Serving")]
    pub staff_link: Option<String>,
    /// Only copy the database, with every upload, into this file; the server may be running
    #[arg(long, value_name = "FILE", group = "action", conflicts_with = "Serving")]
    pub backup: Option<PathBuf>,
    /// Only delete COURSE/server for good: all names, uploads, games and marks
    #[arg(long, group = "action", conflicts_with = "Serving")]
    pub delete_data: bool,
    /// Print the result, or where the server listens, as one JSON document
    #[arg(long)]
    pub json: bool,
}

#[derive(clap::Args)]
pub struct Serving {
    /// The port; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 8800)]
    pub port: u16,
    /// The address to listen on; without a proxy in front, nothing is encrypted
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    pub bind: IpAddr,
    /// Where students reach the server through a proxy, such as https://ares.example.edu
    #[arg(long, value_name = "URL")]
    pub url: Option<String>,
    /// The header in which a proxy names the user; the proxy must also send COURSE/server/proxy-secret as X-Ares-Proxy
    #[arg(long, value_name = "NAME")]
    pub user_header: Option<String>,
    /// Games at a time, or the final's tasks with --slurm [default: all cores]
    #[arg(long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Play the ladder's and the final's games on Slurm; the nodes must see COURSE and this program
    #[arg(long)]
    pub slurm: bool,
    /// Pass an option to sbatch, as in --sbatch=--time=2:00:00; repeats
    #[arg(long, value_name = "OPTION", requires = "slurm", allow_hyphen_values = true)]
    pub sbatch: Vec<String>,
}
