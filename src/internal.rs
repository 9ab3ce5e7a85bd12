//! The roles in which the program starts itself again. They are no part of its interface.

use std::io::BufReader;

use anyhow::Result;
use ares_files::system::raw_streams;
use ares_runner::doctor;

#[derive(clap::Parser)]
pub enum Role {
    Wid,
    Keeper,
    Probe,
    #[command(name = ares_grader::grades::gradescope::SUBCOMMAND)]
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
    Line {
        line: String,
    },
}

pub fn run(role: Role) -> Result<()> {
    ares_kernel::program::restore_name();
    match role {
        Role::Wid => {
            Ok(raw_streams().and_then(|(input, output)| ares_wid::server::serve(input, output))?)
        }
        Role::Keeper => ares_kernel::keep(),
        Role::Task { out, index } => {
            ares_grader::tournament::slurm::task(&out, index, &ares_files::system::interruption()?)
        }
        Role::Gradescope { root, work } => ares_grader::grades::gradescope::run(&root, &work),
        Role::Line { line } => {
            // It must outlast the Ctrl-Break that asks its agent for a stack.
            ares_files::system::interruption()?;
            std::process::exit(ares_kernel::run_line(&line))
        }
        Role::Probe => ares_kernel::report_machine(),
        Role::Agent { name } if name == doctor::SPINNER => {
            let (input, output) = raw_streams()?;
            Ok(doctor::spin(BufReader::new(input), output)?)
        }
        Role::Agent { name } => {
            let seed = std::env::var("ARES_SEED")?.parse()?;
            let (input, output) = raw_streams()?;
            Ok(ares_teams::run(&name, seed, BufReader::new(input), output)?)
        }
    }
}
