//! The kernel: agent processes and sockets, the CPU meter, the sandbox and the turn loop.
//!
//! Internal to ARES. It never sees the hidden world, which stays in the WID process.
//!
//! ```text
//!            link                 control (closes when the kernel dies)
//!   WID <----------> kernel <-------------------------------> keeper --- agent --- its children
//!                      ^                                                   |
//!                      +------------ stdin, stdout, stderr or TCP ---------+
//! ```

mod agents;
mod briefings;
mod config;
mod confinement;
mod context;
mod disk;
mod event;
mod failure;
mod game;
mod limits;
mod live;
mod machine;
mod names;
mod person;
mod process;
mod rerun;
mod seat;
pub mod stamps;
mod startup;
mod system;
mod team;
mod team_copy;
mod warm;
mod wid;
mod written_files;

pub use config::{Config, Listen, LiveControls};
pub use confinement::Confinement;
pub use event::{GameEvent, LogLine};
pub use failure::{Blame, Failure, FailureKind, Frame, Sign, Stage, Traceback};
pub use game::{observe, play};
pub use limits::most_waiting;
pub use live::{LiveGame, LiveLink};
pub use machine::{SandboxMode, report_machine};
pub use names::unused_name;
pub use person::{HumanLink, Person};
pub use process::job::try_command;
pub use rerun::{Difference, Rerun, rerun};
pub use seat::{ProtocolStats, Refused, Silence};
pub use system::{Core, Machine, keep, memory_kills, on_core, program};
pub use team::{BuildError, Manifest, NamedSpec, NoStart, Team, TeamSpec, Toolchain};
pub use team::{Unportable, find_program, find_program_in, run_line};
pub use warm::ForkServers;
pub use written_files::WrittenFiles;

/// The hidden subcommand under which the program starts itself again in another role.
pub const INTERNAL: &str = "internal";

/// Runs one game or build on this thread. Its loop limits its own reads, so tokio need not.
fn block_on<T>(work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(tokio::task::unconstrained(work))
}
