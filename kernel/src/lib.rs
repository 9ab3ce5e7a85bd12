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

mod briefings;
mod config;
mod confinement;
mod failure;
mod game;
mod hall;
mod limits;
mod live;
mod lobby;
mod machine;
mod names;
mod person;
mod process;
pub mod program;
mod rerun;
mod seat;
mod system;
mod team;
mod wid;

use std::os::unix::process::CommandExt;
use std::process::Command;

pub use config::{Config, Listen, LiveControls};
pub use confinement::Confinement;
pub use failure::{Blame, Failure, FailureKind, Frame, Sign, Stage, Traceback};
pub use game::{News, observe, play};
pub use limits::most_waiting;
pub use live::{LiveGame, LiveLink};
pub use machine::{Machine, SandboxMode, report_machine};
pub use names::unused_name;
pub use person::{HumanLink, Person};
pub use process::job::try_command;
pub use process::keeper::keep;
pub use rerun::{Difference, Rerun, rerun};
pub use seat::{Conduct, Refused, Silence};
pub use system::memory_kills;
pub use team::{BuildError, Manifest, NamedSpec, NoStart, Team, TeamSpec, Toolchain};

/// The hidden subcommand under which the program starts itself again in another role.
pub const INTERNAL: &str = "internal";

/// One game or job wants one thread. Its loop limits its own reads, so tokio need not.
fn block_on<T>(work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(tokio::task::unconstrained(work))
}

fn own_command(role: &str) -> std::io::Result<Command> {
    let mut command = Command::new(program::running()?);
    command.arg0(program::installed()?).args([INTERNAL, role]);
    // A group of its own, so that Ctrl-C reaches only the kernel, which then tidies up.
    command.process_group(0);
    Ok(command)
}
