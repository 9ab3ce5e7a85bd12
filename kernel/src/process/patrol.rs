//! Holds a process tree to its limits on processes, threads, memory and files.

use std::path::PathBuf;
use std::time::Duration;

use super::tree::Tree;
use super::{Plan, scratch};
use crate::limits::{MIB, Resources};
use crate::system;

/// Memory, processes and files can only grow by using CPU, so that is what a patrol follows.
const PATROL_EVERY: Duration = Duration::from_millis(5);

pub struct Patrol {
    resources: Resources,
    /// `None` where the system itself limits it.
    scratch: Option<PathBuf>,
    patrolled: Duration,
    pub peak_memory_bytes: u64,
}

impl Patrol {
    pub fn new(plan: &Plan) -> Self {
        Self {
            resources: plan.resources,
            scratch: (!plan.scratch_in_memory()).then(|| plan.scratch.clone()),
            patrolled: Duration::ZERO,
            peak_memory_bytes: 0,
        }
    }

    /// Says which limit is passed, if any.
    pub fn check(&mut self, tree: &Tree, clock: Duration) -> Option<String> {
        if clock < self.patrolled + PATROL_EVERY {
            return None;
        }
        self.patrolled = clock;
        let (members, most) = (tree.members(), self.resources);
        if members.len() > most.processes {
            return Some(format!("had more than the limit of {} processes", most.processes));
        }
        let footprints: Vec<_> = members.iter().map(|&pid| system::footprint(pid)).collect();
        if footprints.iter().map(|footprint| footprint.threads).sum::<u64>() > most.threads {
            return Some(format!("had more than the limit of {} threads", most.threads));
        }
        // The quick sum counts pages that forks share several times, so the slow one confirms it.
        let mut memory: u64 = footprints.iter().map(|footprint| footprint.memory_bytes).sum();
        if memory > most.memory_bytes {
            memory = members.iter().map(|&pid| system::share_of_memory(pid)).sum();
        }
        self.peak_memory_bytes = self.peak_memory_bytes.max(memory);
        if memory > most.memory_bytes {
            return Some(format!(
                "used more than the limit of {} MiB of memory",
                most.memory_bytes / MIB
            ));
        }
        scratch::check(self.scratch.as_deref()?, &members, most).err()
    }
}
