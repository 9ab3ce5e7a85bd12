//! All that depends on the operating system. A port adds a folder that gives the names below.
//!
//! | job | interface |
//! |---|---|
//! | start | [`ProcessTree::start`] from a [`ProcessSpec`], and its [`Streams`] |
//! | pause | [`ProcessTree::pause`] and [`ProcessTree::resume`] |
//! | measure | [`ProcessTree::cpu`], [`ProcessTree::activity`] and [`ProcessTree::usage`] |
//! | kill | [`ProcessTree::kill`], and [`ProcessTree::exit`] for how it ended |
//! | debug | [`ProcessTree::ask_for_stack`], [`ProcessTree::is_in_a_debugger`] and [`ProcessTree::written_files`] |
//! | confine | the [`Grant`]s of the spec, as far as [`probe`] finds that the machine can |

mod conventions;
mod spec;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
use unix as os;
#[cfg(windows)]
use windows as os;

pub use conventions::Conventions;
pub use os::{
    Duplex, METER_ROUNDING, PROCESS_TREE_GAP, ProcessTree, Reader, WITHOUT_A_SANDBOX,
    copy_for_build, cores, keep, lift_limits, make_unlistable, memory_kills, on_core,
    prepare_for_other_users, probe, program, raise_open_file_limit, restore_run_bits,
    rust_build_script, system_paths, temp_allows_programs,
};
pub use spec::*;

/// Where work runs. Only Linux follows this wish.
#[derive(Clone, Copy)]
pub enum Core {
    Any,
    /// A core for this worker alone, if there are exactly as many cores as workers.
    Own {
        worker: usize,
        workers: usize,
    },
}

/// The kernel's ends of a new process's streams.
pub struct Streams {
    /// Its stdin and stdout, or the socket that it inherits. `None` if it must connect to a port.
    pub duplex: Option<Duplex>,
    pub stderr: Reader,
    /// Its own port 6001, on a system that can give it one.
    pub port: Option<std::net::TcpListener>,
}
