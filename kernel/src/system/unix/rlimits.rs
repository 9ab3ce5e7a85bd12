//! The limits that a process inherits. ARES sets them, so that no mark depends on a shell.

use nix::libc::{RLIM_INFINITY as UNLIMITED, rlim_t};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::stat::{Mode, umask};

use crate::limits::{MIB, Resources};

const OPEN_FILES: u64 = 1024;
const STACK_BYTES: u64 = 8 * MIB;

/// Below these hard limits, an agent could fail where it would work under another shell.
const LEAST: &[(Resource, rlim_t)] = &[
    (Resource::RLIMIT_STACK, STACK_BYTES),
    (Resource::RLIMIT_NOFILE, OPEN_FILES),
    // Java and Node reserve far more addresses than they use.
    (Resource::RLIMIT_AS, 16 << 30),
    (Resource::RLIMIT_DATA, 16 << 30),
    (Resource::RLIMIT_FSIZE, Resources::BUILD.scratch_bytes),
    (Resource::RLIMIT_CPU, 600),
    #[cfg(target_os = "linux")]
    (Resource::RLIMIT_NPROC, 1024),
];

/// Raises this process's limits as far as it may, and says whether all are then high enough.
pub fn lift() -> bool {
    let mut are_enough = true;
    for &(resource, least) in LEAST {
        // Linux takes no unlimited number of open files.
        let wanted = if resource == Resource::RLIMIT_NOFILE { least } else { UNLIMITED };
        let hard = || getrlimit(resource).map_or(UNLIMITED, |(_, hard)| hard);
        if hard() < wanted {
            let _ = setrlimit(resource, wanted, wanted);
        }
        let _ = setrlimit(resource, hard(), hard());
        are_enough &= hard() >= least;
    }
    are_enough
}

/// Each agent takes some six descriptors, and the usual soft limit is 1,024.
pub fn raise_open_file_limit() {
    if let Ok((soft, hard)) = getrlimit(Resource::RLIMIT_NOFILE) {
        // macOS refuses more than 10,240.
        let _ = setrlimit(Resource::RLIMIT_NOFILE, hard.min(10_240).max(soft), hard);
    }
}

/// Follows [`lift`], in the process that becomes the agent.
pub fn set_for_agent(resources: &Resources, is_sandboxed: bool) -> nix::Result<()> {
    umask(Mode::S_IWGRP | Mode::S_IWOTH);
    // An agent may raise this one itself, as it can on its author's computer.
    let (_, most_stack) = getrlimit(Resource::RLIMIT_STACK)?;
    setrlimit(Resource::RLIMIT_STACK, STACK_BYTES.min(most_stack), most_stack)?;
    let limits = of_agent(resources, is_sandboxed)?;
    limits.into_iter().try_for_each(|(resource, most)| setrlimit(resource, most, most))
}

/// The limits that an agent cannot raise.
pub fn of_agent(resources: &Resources, is_sandboxed: bool) -> nix::Result<Vec<(Resource, rlim_t)>> {
    let mut limits = vec![(Resource::RLIMIT_CORE, 0), (Resource::RLIMIT_NOFILE, OPEN_FILES)];
    if is_sandboxed {
        limits.push((Resource::RLIMIT_FSIZE, resources.scratch_bytes));
    }
    if cfg!(target_os = "linux") && is_sandboxed {
        // This bounds memory between two checks. It is loose because it counts unused thread stacks.
        let stacks = (STACK_BYTES + MIB) * resources.threads;
        limits.push((Resource::RLIMIT_DATA, 2 * resources.memory_bytes + stacks));
    }
    for (resource, most) in &mut limits {
        *most = getrlimit(*resource)?.1.min(*most);
    }
    Ok(limits)
}
