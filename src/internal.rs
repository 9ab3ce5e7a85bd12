//! The roles in which the program starts itself again. They are no part of its interface.

use std::fs::File;
use std::io::{self, BufReader};
use std::os::fd::AsFd;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Role {
    Wid,
    Keeper,
    Probe,
    #[command(name = ares_grader::grades::gradescope::ROLE)]
    Gradescope {
        root: std::path::PathBuf,
        work: std::path::PathBuf,
    },
    #[command(name = ares_grader::tournament::slurm::TASK)]
    Task {
        out: std::path::PathBuf,
        index: usize,
    },
    Agent {
        name: String,
    },
}

pub fn run(role: Role) -> Result<()> {
    ares_kernel::program::restore_name();
    // The standard streams would split one message into several writes at its line ends.
    let input = || io::stdin().as_fd().try_clone_to_owned().map(File::from);
    let output = || io::stdout().as_fd().try_clone_to_owned().map(File::from);
    match role {
        Role::Wid => Ok(ares_wid::server::serve(input()?, output()?)?),
        Role::Keeper => ares_kernel::keep(),
        Role::Task { out, index } => {
            ares_grader::tournament::slurm::task(&out, index, &crate::options::interruption()?)
        }
        Role::Gradescope { root, work } => ares_grader::grades::gradescope::run(&root, &work),
        Role::Probe => ares_kernel::report_machine(),
        Role::Agent { name } => {
            let seed = std::env::var("ARES_SEED")?.parse()?;
            Ok(ares_teams::run(&name, seed, BufReader::new(input()?), output()?)?)
        }
    }
}
